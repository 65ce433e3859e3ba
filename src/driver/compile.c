/* The first half of a compilation: preprocess once, and if there are directives, run the front end
 * and the passes. A file with none is the host compiler's alone. fortran.c has Fortran's way. */
#include "driver/compile.h"

#include "driver/checking.h"
#include "driver/cuda_fortran.h"
#include "driver/fortran.h"
#include "driver/header_search.h"
#include "driver/parts.h"
#include "front/c/front.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

enum { UNIT_ID_LENGTH = 16 };

typedef struct {
    Compilation compilation;
    StringList definitions; /* macros that this file turned out to need */
    Bytes text;
} Source;

bool is_source(const Argument *argument) {
    return argument->role == ROLE_INPUT && argument->language < LANGUAGE_HEADER;
}

StringList user_command(const Compilation *compilation, Roles roles) {
    /* gcc and g++ take both of their languages, and the name that was called decides for .h. */
    Language language = compilation->options->language;
    if (language == LANGUAGE_FORTRAN || compilation->input->language == LANGUAGE_FORTRAN)
        language = compilation->input->language;
    StringList command = host_command(compilation->options, language);
    add_list(&command, words_with(compilation->options, roles));
    return command;
}

/* -E or -M as the line has it, with its -o. */
static void add_text_output(StringList *command, const Options *options) {
    FOR_EACH (argument, options->arguments) {
        bool names_language = after_prefix(argument->text, "-x") != NULL ||
                              after_prefix(argument->text, "--language") != NULL;
        if (argument->role == ROLE_WHOLE_LINE && !names_language)
            ADD(command, argument->text, argument->value);
    }
}

void add_output(StringList *command, const Compilation *compilation, const char *output) {
    const Options *options = compilation->options;
    if (options->mode == MODE_PREPROCESS) {
        add_text_output(command, options);
        return;
    }
    if (options->mode == MODE_SYNTAX) {
        ADD(command, "-fsyntax-only");
        return;
    }
    if (is_source(compilation->input))
        add_host_hooks(command, options, compilation->input->language);
    ADD(command, options->mode == MODE_ASSEMBLY ? "-S" : "-c", "-o", output);
    if (!has_option(options, "-dumpbase") && !has_option(options, "-dumpdir"))
        ADD(command, "-dumpdir", "", "-dumpbase", compilation->side_name);
}

const char *dependency_file(const Compilation *compilation) {
    const Options *options = compilation->options;
    if (!has_option(options, "-MD") && !has_option(options, "-MMD"))
        return NULL;
    StringList named = option_values(options, "-MF");
    if (named.count > 0)
        return named.items[named.count - 1];
    return arena_format("%s.d", options->output != NULL ? without_suffix(options->output)
                                                        : compilation->side_name);
}

void add_dependency_options(StringList *command, const Compilation *compilation) {
    const Options *options = compilation->options;
    add_list(command, words_with(options, ROLE_DEPENDENCY));
    const char *file = dependency_file(compilation);
    if (file == NULL)
        return;
    if (find_option(options, "-MF") == NULL)
        ADD(command, "-MF", file);
    if (find_option(options, "-MT") == NULL && find_option(options, "-MQ") == NULL) {
        const char *stem = without_suffix(base_name(compilation->input->text));
        ADD(command, "-MQ", options->output != NULL ? options->output : arena_format("%s.o", stem));
    }
}

static Job start_on_original(const Source *source, StringList command, const char *messages) {
    const Argument *input = source->compilation.input;
    add_list(&command, source->definitions);
    if (input->named_language != NULL)
        ADD(&command, "-x", input->named_language);
    ADD(&command, input->text);
    Streams streams = {.input = source->compilation.saved_input, .errors = messages};
    return start_command(command, streams, input->text);
}

static bool compile_original(const Source *source, bool writes_dependencies) {
    const Compilation *compilation = &source->compilation;
    StringList command =
        user_command(compilation, ROLE_LANGUAGE | ROLE_CODE | ROLE_DIAGNOSTIC | ROLE_SIDE_OUTPUT);
    if (writes_dependencies)
        add_dependency_options(&command, compilation);
    add_output(&command, compilation, compilation->output);
    return finish_job(start_on_original(source, command, NULL));
}

/* Warnings are left to the run that compiles or checks the original. */
static bool preprocess(Source *source) {
    const Compilation *compilation = &source->compilation;
    const char *path = scratch_path("preprocessed");
    StringList command = user_command(compilation, ROLE_LANGUAGE | ROLE_CODE);
    add_list(&command, source->definitions);
    ADD(&command, "-E", "-w");
    for (const char *const *option = c_preprocessor_options; *option != NULL; option++)
        ADD(&command, *option);
    add_dependency_options(&command, compilation);
    ADD(&command, "-x", compilation->input->language == LANGUAGE_CPLUSPLUS ? "c++" : "c",
        compilation->input->text, "-o", path);
    Streams streams = {.input = compilation->saved_input};
    if (!finish_job(start_command(command, streams, compilation->input->text)))
        return false;
    source->text = compilation->options->is_dry_run ? (Bytes){"", 0} : read_file(path);
    return source->text.bytes != NULL;
}

/* NVIDIA's C++ takes C's `restrict`. It is also a common name for a function, so it becomes a
 * keyword only in a file that uses it as one. */
static bool uses_bare_restrict(const Source *source) {
    return source->compilation.input->language == LANGUAGE_CPLUSPLUS &&
           g_regex_match_simple("^[^#\"\\n]*[*&] *(const +)?restrict +[A-Za-z_]",
                                source->text.bytes, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* The host text is compiled without warnings, since preprocessing and rewriting change them. They
 * come from this run instead. It cannot see the uses in clauses, so it judges nothing unused. */
static Job start_checking(const Source *source, const char *messages) {
    const Compilation *compilation = &source->compilation;
    StringList command = user_command(compilation, 0);
    if (isatty(STDERR_FILENO))
        ADD(&command, "-fdiagnostics-color=always");
    add_list(&command,
             words_with(compilation->options, ROLE_LANGUAGE | ROLE_CODE | ROLE_DIAGNOSTIC));
    ADD(&command, "-fsyntax-only", "-Wno-unknown-pragmas", "-Wno-unused-variable",
        "-Wno-unused-parameter", "-Wno-unused-but-set-variable", "-Wno-unused-but-set-parameter",
        "-Wno-unused-macros");
    return start_on_original(source, command, messages);
}

const char *unit_path(const Compilation *compilation) {
    return compilation->saved_input != NULL ? "<stdin>" : compilation->input->text;
}

IrUnit *new_unit(const Compilation *compilation, Bytes text) {
    StringList words = words_with(compilation->options, ROLE_LANGUAGE | ROLE_FORTRAN | ROLE_CODE);
    ADD(&words, compilation->input->text, arena_format("%u", compilation->targets));
    ADD(&words, compilation->options->passes.checks ? "check" : NULL,
        compilation->options->passes.compares ? "autocompare" : NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    FOR_EACH (word, words)
        g_checksum_update(checksum, (const guchar *)*word, (gssize)strlen(*word) + 1);
    g_checksum_update(checksum, text.bytes, (gssize)text.size);
    IrUnit *unit = ir_new_unit(arena_string(g_checksum_get_string(checksum), UNIT_ID_LENGTH),
                               unit_path(compilation), compilation->targets);
    if (ir_targets(unit, IR_ON_GPU)) {
        unit->is_managed = compilation->options->gpu.is_managed;
        unit->is_pinned = compilation->options->gpu.is_pinned;
        unit->is_checked = compilation->options->passes.checks;
        unit->is_compared = compilation->options->passes.compares;
        unit->is_strict = compilation->options->passes.strict;
    }
    return unit;
}

static CFrontOptions c_front_options(const Compilation *compilation) {
    CFrontOptions front = {
        .is_cplusplus = compilation->input->language == LANGUAGE_CPLUSPLUS,
        .strict = compilation->options->passes.strict,
        .exports_all = compilation->options->passes.exports_all,
        .compiler = user_command(compilation, ROLE_LANGUAGE | ROLE_CODE),
        .scratch_directory = scratch_directory(),
    };
    front.search_path = libclang_search_path(front.compiler, front.is_cplusplus);
    return front;
}

static bool translate(const void *context) {
    const Source *source = context;
    const Compilation *compilation = &source->compilation;
    const Options *options = compilation->options;
    const char *messages = scratch_path("messages");
    Job check = start_checking(source, messages);
    if (options->is_dry_run)
        return options->mode == MODE_SYNTAX || show_parts(compilation);

    const CFrontOptions front_options = c_front_options(compilation);
    size_t errors = error_count();
    IrUnit *unit = new_unit(compilation, source->text);
    const CFront *front = read_c_unit(unit, source->text.bytes, source->text.size, &front_options);
    if (front == NULL)
        return false;
    bool is_translated = run_passes(unit, &options->passes) && error_count() == errors;
    bool is_valid = finish_job(check);
    show_messages(messages);
    if (!is_translated || !is_valid)
        return false;
    flush_remarks(options->shows_remarks ? stderr : NULL);
    if (options->mode == MODE_SYNTAX)
        return true;
    Bytes host_text = {0};
    host_text.bytes = print_c_host_text(front, &host_text.size);
    return error_count() == errors && build_parts(compilation, unit, host_text, "");
}

static bool save_standard_input(Compilation *compilation) {
    Bytes bytes = read_file("/dev/stdin");
    compilation->saved_input = scratch_path("input");
    return bytes.bytes != NULL && write_file(compilation->saved_input, bytes.bytes, bytes.size);
}

static bool compile_source(const Compilation *compilation) {
    const Options *options = compilation->options;
    const char *path = compilation->input->text;
    Source source = {.compilation = *compilation};
    bool is_fortran = compilation->input->language == LANGUAGE_FORTRAN;
    bool is_translated =
        options->openacc && is_source(compilation->input) && options->mode != MODE_PREPROCESS;
    if (!is_fortran && !is_translated)
        return compile_original(&source, true);

    if (strcmp(path, "-") == 0 && !options->is_dry_run && !save_standard_input(&source.compilation))
        return false;
    if (is_fortran) {
        const bool succeeded = compile_fortran(&source.compilation);
        report_cuda_fortran(compilation, succeeded);
        return succeeded;
    }
    if (!preprocess(&source))
        return false;
    if (uses_bare_restrict(&source)) {
        ADD(&source.definitions, "-Drestrict=__restrict__");
        if (!preprocess(&source))
            return false;
    }
    const size_t errors = error_count();
    source.text.bytes = c_choose_directives(source.text.bytes, &source.text.size,
                                            !options->ignores_acc, options->offloads_openmp);
    if (error_count() > errors)
        return false;
    if (!options->is_dry_run && !options->passes.exports_all &&
        !c_has_directives(source.text.bytes, source.text.size))
        return compile_original(&source, false);
    const char *what = arena_format("the compiler, working on %s,", path);
    return finish_job(start_function(translate, &source, what));
}

/* It reads the file anew, so that it needs no OpenACC, and changes nothing about the object. */
static bool show_intensity(const void *context) {
    Source source = {.compilation = *(const Compilation *)context};
    const Compilation *compilation = &source.compilation;
    if (compilation->input->language == LANGUAGE_FORTRAN) {
        remark_on_fortran_file(compilation);
    } else if (preprocess(&source)) {
        const CFrontOptions options = c_front_options(compilation);
        ADD(&source.definitions, uses_bare_restrict(&source) ? "-Drestrict=__restrict__" : NULL);
        if (source.definitions.count == 0 || preprocess(&source))
            remark_on_c_intensity(new_unit(compilation, source.text), source.text.bytes,
                                  source.text.size, &options);
    }
    flush_remarks(stderr);
    return true;
}

bool compile_file(const Compilation *compilation) {
    const Options *options = compilation->options;
    if (!compile_source(compilation))
        return false;
    if (!options->shows_intensity || !is_source(compilation->input) || options->is_dry_run ||
        options->mode == MODE_PREPROCESS || strcmp(compilation->input->text, "-") == 0)
        return true;
    /* The rule for make has been written, and must not be again. */
    Options quiet = *options;
    quiet.arguments.items = NULL;
    quiet.arguments.count = quiet.arguments.capacity = 0;
    FOR_EACH (argument, options->arguments)
        if (argument->role != ROLE_DEPENDENCY)
            LIST_APPEND(&quiet.arguments, *argument);
    Compilation reading = *compilation;
    reading.options = &quiet;
    const char *what = arena_format("-Minfo=intensity, working on %s,", compilation->input->text);
    return finish_job(start_function(show_intensity, &reading, what));
}
