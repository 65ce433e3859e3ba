/* gwc, gwc++ and gwfortran: decides what the command line asks for, and does it step by step.
 * Whatever has nothing to do with OpenACC, Fortran or linking goes to the host compiler whole. */
#include "driver/compile.h"
#include "driver/images.h"
#include "driver/link.h"
#include "driver/start_code.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Links under other compilers' names, such as nvc++ and pgf90, work too. */
static Language language_of_program(const char *program) {
    if (strstr(program, "++") != NULL)
        return LANGUAGE_CPLUSPLUS;
    return g_regex_match_simple("fortran|f77|f9[05]", program, G_REGEX_RAW, 0) ? LANGUAGE_FORTRAN
                                                                               : LANGUAGE_C;
}

static void print_version(const char *program) {
    printf("%s (Gangway) " GANGWAY_VERSION "\nHost compiler: ", program);
}

/* Headers alone are precompiled, and a line with nothing to link is a question for gcc. */
static bool links(const Options *options) {
    bool has_header = false;
    bool has_other = false;
    FOR_EACH (argument, options->arguments) {
        if (argument->role == ROLE_INPUT && argument->language == LANGUAGE_HEADER)
            has_header = true;
        else if (argument->role == ROLE_INPUT)
            has_other = true;
    }
    bool has_library = find_option(options, "-l") != NULL || find_option(options, "-Wl,") != NULL;
    return options->mode == MODE_LINK && (has_other || (has_library && !has_header));
}

static bool translates(const Options *options) {
    FOR_EACH (argument, options->arguments) {
        if (is_source(argument))
            return options->openacc && options->mode != MODE_PREPROCESS;
    }
    return false;
}

static bool has_fortran(const Options *options) {
    FOR_EACH (argument, options->arguments) {
        if (is_source(argument) && argument->language == LANGUAGE_FORTRAN)
            return true;
    }
    return false;
}

static bool is_question(const Options *options) {
    return find_option(options, "-print-") != NULL || find_option(options, "--print-") != NULL ||
           find_option(options, "--help=") != NULL || has_option(options, "-dumpversion") ||
           has_option(options, "-dumpfullversion") || has_option(options, "-dumpmachine");
}

static void hand_over(const Options *options) {
    StringList command = host_command(options, options->language);
    if (options->openacc && options->mode == MODE_PREPROCESS)
        ADD(&command, "-fopenacc"); /* expands the macros in directives */
    add_list(&command, words_with(options, ~(Roles)ROLE_FORTRAN));
    become_command(command);
}

/* Returns none after an error. */
static IrTargets choose_targets(const Options *options) {
    IrTargets targets = options->named_targets;
    if (targets == 0 || options->adds_default_targets)
        targets |= IR_TARGET_GPU | IR_TARGET_MULTICORE | IR_TARGET_HOST;
    if (!(targets & IR_TARGET_GPU))
        return targets;
    if (open_nvrtc() != NULL) {
        check_architectures(&options->gpu);
        return targets;
    }
    if (options->named_targets & IR_TARGET_GPU) {
        report_error(NO_POSITION, "-acc=gpu needs NVRTC, which was not found: %s",
                     how_to_get_nvrtc());
        return 0;
    }
    report_note(NO_POSITION,
                "NVRTC was not found, so this builds for the CPU only; gwinfo says how to get it");
    return targets & (IrTargets)~IR_TARGET_GPU;
}

static bool is_same_file(const char *left, const char *right) {
    struct stat first;
    struct stat second;
    return stat(left, &first) == 0 && stat(right, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool check_languages(const Options *options) {
    size_t errors = error_count();
    FOR_EACH (argument, options->arguments) {
        if (options->stdpar && is_source(argument) && argument->language == LANGUAGE_CPLUSPLUS)
            report_error(NO_POSITION,
                         "%s: -stdpar is not supported for C++; use -acc for this file",
                         argument->text);
    }
    return error_count() == errors;
}

static bool check_output(const Options *options) {
    size_t errors = error_count();
    size_t sources = 0;
    FOR_EACH (argument, options->arguments) {
        sources += is_source(argument);
        if (argument->role == ROLE_INPUT && options->output != NULL &&
            is_same_file(argument->text, options->output))
            report_error(NO_POSITION, "input file '%s' is the same as output file", argument->text);
    }
    bool writes_each = options->mode == MODE_OBJECT || options->mode == MODE_ASSEMBLY;
    if (writes_each && options->output != NULL && sources > 1)
        report_error(NO_POSITION, "cannot specify '-o' with '-c' or '-S' with multiple files");
    return error_count() == errors;
}

/* gcc's rule: obj/a.o goes with obj/a.gcno, and `gcc a.c b.c -o app` writes app-a.gcno. */
static const char *side_name(const Options *options, const char *stem) {
    const char *output = options->output;
    if (output != NULL && (strcmp(output, "-") == 0 || strcmp(output, "/dev/null") == 0))
        output = NULL;
    if (options->mode != MODE_LINK)
        return output != NULL ? without_suffix(output) : stem;
    if (output == NULL)
        output = "a";
    bool is_namesake = count_inputs(options) == 1 && strcmp(base_name(output), stem) == 0;
    return is_namesake ? output : arena_format("%s-%s", output, stem);
}

static bool compile_input(const Options *options, Argument *input, IrTargets targets) {
    const char *stem = without_suffix(base_name(input->text));
    Compilation compilation = {.options = options,
                               .input = input,
                               .targets = targets,
                               .side_name = side_name(options, stem)};
    if (options->mode == MODE_LINK) {
        compilation.output = input->object = scratch_path(arena_format("%.100s.o", stem));
        return compile_file(&compilation);
    }
    if (options->output != NULL)
        compilation.output = options->output;
    else if (input->language == LANGUAGE_HEADER)
        compilation.output = arena_format("%s.gch", input->text);
    else
        compilation.output = arena_format("%s.%s", stem, options->mode == MODE_OBJECT ? "o" : "s");

    bool owns_output = is_source(input) && options->mode < MODE_SYNTAX && !options->is_dry_run;
    set_unfinished_output(owns_output ? compilation.output : NULL);
    StringList rule = {0};
    ADD(&rule, owns_output ? dependency_file(&compilation) : NULL);
    set_unfinished_companions(rule);
    bool succeeded = compile_file(&compilation) &&
                     (!owns_output || join_start_code(options, compilation.output));
    if (!succeeded && owns_output)
        remove_output(compilation.output);
    set_unfinished_output(NULL);
    set_unfinished_companions((StringList){0});
    return succeeded;
}

static bool link_inputs(Options *options) {
    if (!add_start_input(options))
        return false;
    if (!options->is_dry_run)
        set_unfinished_output(options->output != NULL ? options->output : "a.out");
    if (!link_output(options))
        return false;
    set_unfinished_output(NULL);
    return true;
}

static bool build(Options *options) {
    IrTargets targets = 0;
    if (translates(options)) {
        targets = choose_targets(options);
        if (targets == 0)
            return false;
    }
    if (options->is_dry_run)
        set_command_policy(COMMANDS_SHOW_ONLY);
    else if (options->is_verbose)
        set_command_policy(COMMANDS_SHOW_AND_RUN);
    if (!check_languages(options) || !check_output(options) || !begin_work())
        return false;
    bool succeeded = true;
    FOR_EACH (argument, options->arguments) {
        bool is_compiled =
            options->mode == MODE_LINK ? is_source(argument) : argument->role == ROLE_INPUT;
        if (is_compiled && !compile_input(options, argument, targets))
            succeeded = false;
    }
    return succeeded && (options->mode != MODE_LINK || link_inputs(options));
}

/* Whether there is more to do than the host compiler would. */
static bool needs_build(const Options *options) {
    const bool compiles =
        options->mode != MODE_LINK && options->mode != MODE_PREPROCESS && count_inputs(options) > 0;
    return links(options) || translates(options) || has_fortran(options) ||
           (compiles && (options->shows_intensity || wants_start_code(options)));
}

int main(int count, char **arguments) {
    const char *program = base_name(arguments[0]);
    Options options = {.language = language_of_program(program)};
    StringList words = {.items = (const char **)arguments + 1, .count = (size_t)count - 1};
    if (!parse_options(&options, words))
        return EXIT_FAILURE;
    if (options.shows_help) {
        print_help(program);
        return EXIT_SUCCESS;
    }
    if (options.shows_version) {
        print_version(program);
        StringList command = {0};
        ADD(&command, compiler_of(options.language), "--version");
        become_command(command);
        return EXIT_FAILURE;
    }
    if (options.is_verbose)
        fprintf(stderr, "Gangway version " GANGWAY_VERSION "\n");
    if (!is_question(&options) && needs_build(&options))
        return build(&options) ? EXIT_SUCCESS : EXIT_FAILURE;
    hand_over(&options);
    return EXIT_FAILURE;
}
