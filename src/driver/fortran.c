/* The first half of a Fortran compilation. With OpenACC the front end reads every file, since one
 * with no directive may allocate a declared variable, or define procedures that regions elsewhere
 * call. gfortran then compiles the original or the host text, and writes the modules. */
#include "driver/fortran.h"

#include "driver/fortran_options.h"
#include "driver/fortran_source.h"
#include "driver/module_files.h"
#include "driver/parts.h"
#include "front/fortran/syntax/source.h"

#include <glib.h>
#include <string.h>

static bool run_on_original(const Compilation *compilation, StringList command, bool preprocesses,
                            const char *messages) {
    const char *path = compilation->input->text;
    bool has_markers = has_option(compilation->options, "-fpreprocessed");
    const char *copy = is_preprocessed(compilation) ? unindented_source(compilation) : NULL;
    if (copy != NULL) { /* the source's own folder is searched first */
        g_autofree char *folder = g_path_get_dirname(path);
        StringList words = {0};
        ADD(&words, command.items[0], "-I", arena_format("%s", folder));
        for (size_t index = 1; index < command.count; index++)
            ADD(&words, command.items[index]);
        command = words;
    }
    ADD(&command, has_markers ? "-fpreprocessed" : NULL, preprocesses ? "-cpp" : NULL, "-x",
        preprocesses ? "f95-cpp-input" : "f95", copy != NULL ? copy : path);
    Streams streams = {.input = compilation->saved_input, .errors = messages};
    return finish_job(start_command(command, streams, path)) &&
           (copy == NULL || restore_source_name(compilation));
}

/* gfortran writes a rule for make only if it preprocesses, which would change what some files mean.
 * So the rule has a run of its own, after the compilation, whose modules are thrown away. */
static bool write_dependencies(const Compilation *compilation) {
    const char *file = dependency_file(compilation);
    if (file == NULL)
        return true;
    const char *real_folder = compilation->options->module_directory;
    const char *folder = scratch_path("modules");
    const char *rule = scratch_path("rule");
    const char *messages = scratch_path("messages");
    g_mkdir_with_parents(folder, 0700);
    StringList command = fortran_command(compilation, 0, folder);
    if (real_folder != NULL)
        ADD(&command, "-I", real_folder);
    add_dependency_options(&command, compilation);
    ADD(&command, "-MF", rule, "-fsyntax-only", "-w");
    bool succeeded = run_on_original(compilation, command, true, messages);
    if (compilation->options->is_dry_run)
        return succeeded;
    if (!g_file_test(rule, G_FILE_TEST_EXISTS)) {
        show_messages(messages);
        return false;
    }
    g_autoptr(GString) text = g_string_new(read_file(rule).bytes);
    g_string_replace(text, arena_format("%s/", folder),
                     real_folder != NULL ? arena_format("%s/", real_folder) : "", 0);
    return write_file(file, text->str, text->len) && restore_source_name(compilation);
}

static bool compile_original(const Compilation *compilation) {
    const Options *options = compilation->options;
    bool preprocesses = is_preprocessed(compilation);
    StringList command =
        fortran_command(compilation, ROLE_DIAGNOSTIC | ROLE_SIDE_OUTPUT, options->module_directory);
    if (preprocesses)
        add_dependency_options(&command, compilation);
    add_output(&command, compilation, compilation->output);
    return run_on_original(compilation, command, preprocesses, NULL) &&
           (preprocesses || write_dependencies(compilation));
}

/* The preprocessor's warnings are kept in `messages`, since gfortran may come to repeat them. */
static Bytes read_source(const Compilation *compilation, const char *messages) {
    if (!is_preprocessed(compilation)) {
        return read_file(compilation->saved_input != NULL ? compilation->saved_input
                                                          : compilation->input->text);
    }
    const char *path = scratch_path("preprocessed");
    StringList command = fortran_command(compilation, ROLE_DIAGNOSTIC, NULL);
    ADD(&command, "-E", "-fno-working-directory", "-o", path);
    if (run_on_original(compilation, command, true, messages))
        return read_file(path);
    show_messages(messages);
    return (Bytes){0};
}

/* Two files may have one name and one text, and differ in what their include lines bring. */
static IrUnit *new_fortran_unit(const Compilation *compilation, const FSource *source) {
    g_autoptr(GString) whole = g_string_new("");
    FOR_EACH (line, source->lines)
        g_string_append_c(g_string_append_len(whole, line->text, line->length), '\n');
    return new_unit(compilation, (Bytes){whole->str, whole->len});
}

/* It starts with a marker that names the user's file. gfortran loses a byte of the second line
 * unless that is a marker too. */
static Bytes host_text(const IrUnit *unit, const FFront *front) {
    g_autoptr(GString) text = g_string_new(line_marker(unit->path));
    g_string_append(text, line_marker(unit->path));
    size_t length = 0;
    const char *body = print_fortran_host_text(front, &length);
    g_string_append_len(text, body, (gssize)length);
    return (Bytes){arena_copy(text->str, text->len + 1), text->len};
}

static bool check_syntax(const Compilation *compilation, Bytes text) {
    const char *path = scratch_path("host");
    StringList command = fortran_host_command(compilation, path);
    ADD(&command, "-fsyntax-only");
    return write_file(path, text.bytes, text.size) &&
           run_command(command, compilation->input->text);
}

static bool compile_rewritten(const Compilation *compilation, IrUnit *unit, const FFront *front,
                              size_t earlier_errors) {
    const Options *options = compilation->options;
    check_options_for_regions(options);
    if (!run_passes(unit, &options->passes) || error_count() > earlier_errors)
        return false;
    flush_remarks(options->shows_remarks ? stderr : NULL);
    Bytes text = host_text(unit, front);
    const char *companion = print_fortran_companion(front);
    if (error_count() > earlier_errors)
        return false;
    bool succeeded = options->mode == MODE_SYNTAX ? check_syntax(compilation, text)
                                                  : build_parts(compilation, unit, text, companion);
    return succeeded && write_dependencies(compilation);
}

/* A missing include file is left for gfortran to report. Should gfortran find it after all, the
 * directives have been passed over. */
static bool is_whole(const FSource *source, const IrUnit *unit) {
    if (source->is_incomplete)
        report_error(NO_POSITION, "%s: an include file was not found; name its folder with -I",
                     unit->path);
    return !source->is_incomplete;
}

static bool translate(const void *context) {
    const Compilation *compilation = context;
    const Options *options = compilation->options;
    const char *messages = scratch_path("messages");
    Bytes text = read_source(compilation, messages);
    if (text.bytes == NULL)
        return false;
    size_t errors = error_count();
    const FOptions *front_options = fortran_front_options(compilation);
    const FSource *source =
        f_read_source(unit_path(compilation), text.bytes, text.size, front_options);
    IrUnit *unit = new_fortran_unit(compilation, source);
    const FFront *front = read_fortran_unit(unit, text.bytes, text.size, front_options);
    ModuleFileList modules =
        note_module_files(fortran_module_outputs(front), options->module_directory);
    bool succeeded = false;
    if (fortran_is_rewritten(front) && options->mode != MODE_PREPROCESS) {
        show_messages(messages);
        succeeded = compile_rewritten(compilation, unit, front, errors);
    } else {
        flush_remarks(options->shows_remarks ? stderr : NULL);
        succeeded = error_count() == errors && compile_original(compilation);
    }
    if (succeeded && is_whole(source, unit) && complete_module_files(modules))
        return true;
    discard_module_files(modules);
    return false;
}

/* ---- Without OpenACC ---- */

/* Most files are plain to see, and are spared a second preprocessing. */
static bool may_have_concurrent(const Compilation *compilation) {
    g_autofree char *text = NULL;
    const char *path =
        compilation->saved_input != NULL ? compilation->saved_input : compilation->input->text;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple("concurrent|include", text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool rewrite_loops(const void *context) {
    const Compilation *compilation = context;
    const char *messages = scratch_path("messages");
    Bytes text = read_source(compilation, messages);
    if (text.bytes == NULL)
        return false;
    if (!g_regex_match_simple("concurrent|^[^!]*include", text.bytes,
                              G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE, 0))
        return compile_original(compilation);
    size_t errors = error_count();
    IrUnit *unit = new_unit(compilation, text);
    const FFront *front =
        read_fortran_source(unit, text.bytes, text.size, fortran_front_options(compilation));
    if (error_count() > errors || !fortran_is_rewritten(front))
        return error_count() == errors && compile_original(compilation);
    show_messages(messages);
    text = host_text(unit, front);
    const char *path = scratch_path("host");
    StringList command = fortran_host_command(compilation, path);
    add_output(&command, compilation, compilation->output);
    return write_file(path, text.bytes, text.size) &&
           run_command(command, compilation->input->text) && write_dependencies(compilation);
}

/* -M writes modules too, and so needs their supplements. */
bool compile_fortran(const Compilation *compilation) {
    if (!check_line_ends(compilation))
        return false;
    const Options *options = compilation->options;
    bool only_preprocesses = options->mode == MODE_PREPROCESS && !has_option(options, "-M") &&
                             !has_option(options, "-MM");
    const char *what = arena_format("the compiler, working on %s,", compilation->input->text);
    if (!options->openacc && options->mode != MODE_PREPROCESS && !options->is_dry_run &&
        may_have_concurrent(compilation))
        return finish_job(start_function(rewrite_loops, compilation, what));
    if (!options->openacc || only_preprocesses)
        return compile_original(compilation);
    if (options->is_dry_run)
        return options->mode < MODE_SYNTAX ? show_parts(compilation)
                                           : compile_original(compilation);
    return finish_job(start_function(translate, compilation, what));
}

void remark_on_fortran_file(const Compilation *compilation) {
    const Bytes text = read_source(compilation, scratch_path("messages"));
    if (text.bytes != NULL)
        remark_on_fortran_intensity(unit_path(compilation), text.bytes, text.size,
                                    fortran_front_options(compilation));
}
