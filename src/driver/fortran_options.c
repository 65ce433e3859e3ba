/* gfortran's rules for source forms, kinds and search paths. The front end must read a file just as
 * gfortran does, so the form and the preprocessing are decided here and told to both. */
#include "driver/fortran_options.h"

#include "driver/installation.h"

#include <glib.h>
#include <string.h>

enum { FIXED_LINE_LENGTH = 72 };

static bool is_among(const char *word, const char *names) {
    return word != NULL && has_word(split_words(names, " "), word);
}

/* Whether -fNAME is given, and no -fno-NAME after it. */
static bool is_on(const Options *options, const char *on, const char *off) {
    bool result = false;
    FOR_EACH (argument, options->arguments) {
        if (strcmp(argument->text, on) == 0 || strcmp(argument->text, off) == 0)
            result = strcmp(argument->text, on) == 0;
    }
    return result;
}

static bool has_flag(const Options *options, const char *name) {
    return is_on(options, arena_format("-f%s", name), arena_format("-fno-%s", name));
}

/* The number that ends the last option with this prefix; "none" counts as 0. */
static uint32_t number_after(const Options *options, const char *prefix, uint32_t otherwise) {
    const char *option = find_option(options, prefix);
    return option != NULL ? (uint32_t)g_ascii_strtoull(option + strlen(prefix), NULL, 10)
                          : otherwise;
}

bool is_fixed_form(const Compilation *compilation) {
    const Options *options = compilation->options;
    if (has_option(options, "-ffixed-form") || has_option(options, "-ffree-form"))
        return is_on(options, "-ffixed-form", "-ffree-form");
    return is_among(compilation->input->named_language, "f77 f77-cpp-input") ||
           is_among(file_suffix(compilation->input->text), ".f .for .ftn .fpp .F .FOR .FTN .FPP");
}

bool is_preprocessed(const Compilation *compilation) {
    const Options *options = compilation->options;
    const Argument *input = compilation->input;
    if (options->preprocessing != PREPROCESS_BY_NAME)
        return options->preprocessing == PREPROCESS_ALL;
    if (options->mode == MODE_PREPROCESS)
        return true;
    if (has_option(options, "-fpreprocessed"))
        return false;
    if (input->named_language != NULL)
        return is_among(input->named_language, "f77-cpp-input f95-cpp-input");
    return is_among(file_suffix(input->text), ".fpp .F .FOR .FTN .FPP .F90 .F95 .F03 .F08");
}

static void set_kinds(FOptions *front, const Options *options) {
    front->kind_for_real4 = (uint8_t)number_after(options, "-freal-4-real-", 4);
    front->kind_for_real8 = (uint8_t)number_after(options, "-freal-8-real-", 8);
    front->kind_for_integer4 = has_option(options, "-finteger-4-integer-8") ? 8 : 4;
    front->integer_kind = has_flag(options, "default-integer-8") ? 8 : front->kind_for_integer4;
    front->real_kind = front->kind_for_real4;
    front->double_kind = front->kind_for_real8;
    static const uint8_t wide_kinds[] = {16, 10, 8}; /* the narrowest that is named wins */
    for (size_t index = 0; index < COUNT_OF(wide_kinds); index++) {
        if (has_flag(options, arena_format("default-real-%u", wide_kinds[index]))) {
            front->real_kind = wide_kinds[index];
            front->double_kind = 16;
        }
    }
    if (has_flag(options, "default-double-8"))
        front->double_kind = 8;
}

/* The folder of omp_lib and the IEEE modules, or null. */
static const char *intrinsic_directory(void) {
    StringList query = {0};
    ADD(&query, fortran_compiler(), "-print-file-name=finclude");
    const char *answer = command_output(query);
    return answer != NULL ? arena_string(answer, strcspn(answer, "\n")) : NULL;
}

static void set_directories(FOptions *front, const Compilation *compilation) {
    const Options *options = compilation->options;
    StringList intrinsic = {0};
    ADD(&intrinsic, header_folder());
    add_list(&intrinsic, option_values(options, "-fintrinsic-modules-path"));
    ADD(&intrinsic, intrinsic_directory());

    front->include_directories = option_values(options, "-I");
    ADD(&front->include_directories, options->module_directory);
    add_list(&front->include_directories, intrinsic);

    g_autofree char *own = g_path_get_dirname(compilation->input->text);
    ADD(&front->module_directories, ".", arena_format("%s", own));
    add_list(&front->module_directories, front->include_directories);
}

const FOptions *fortran_front_options(const Compilation *compilation) {
    const Options *options = compilation->options;
    FOptions *front = NEW(FOptions);
    front->strict = options->passes.strict;
    front->stdpar = options->stdpar;
    front->offloads_openmp = options->offloads_openmp;
    front->ignores_acc = options->ignores_acc;
    front->shares_memory = options->gpu.is_managed ||
                           (compilation->targets & (IR_TARGET_GPU | IR_TARGET_EMULATED)) == 0;
    front->exports_all = options->passes.exports_all;
    front->is_fixed_form = is_fixed_form(compilation);
    front->line_length = front->is_fixed_form
                             ? number_after(options, "-ffixed-line-length-", FIXED_LINE_LENGTH)
                             : number_after(options, "-ffree-line-length-", 0);
    front->has_openmp = has_flag(options, "openmp") || has_flag(options, "openmp-simd");
    front->takes_d_lines = is_on(options, "-fd-lines-as-code", "-fd-lines-as-comments");
    front->backslash_escapes = has_flag(options, "backslash");
    front->implicit_none = has_flag(options, "implicit-none");
    front->external_suffix = is_on(options, "-fno-underscoring", "-funderscoring") ? "" : "_";
    set_kinds(front, options);
    set_directories(front, compilation);
    return front;
}

void check_options_for_regions(const Options *options) {
    FOR_EACH (argument, options->arguments) {
        if (is_among(argument->text, "-fpack-derived -fno-align-commons -fshort-enums -ff2c "
                                     "-fsecond-underscore -fmodule-private"))
            report_error(NO_POSITION, "'%s' is not supported with OpenACC", argument->text);
        if (is_among(argument->text, "-finit-local-zero -finit-real=zero -finit-integer=0 "
                                     "-finit-logical=false -fno-automatic"))
            report_warning(NO_POSITION,
                           "'%s' does not apply to the local variables of device routines",
                           argument->text);
    }
}

StringList fortran_command(const Compilation *compilation, Roles roles, const char *modules) {
    const Options *options = compilation->options;
    bool is_fixed = is_fixed_form(compilation);
    StringList command = user_command(compilation, 0);
    ADD(&command, "-fintrinsic-modules-path", header_folder(),
        is_fixed ? NULL : "-ffree-line-length-none");
    if (find_option(options, "-std=f") == NULL) /* as NVIDIA's compilers do */
        ADD(&command, "-fallow-argument-mismatch", "-fallow-leading-underscore");
    add_list(&command, words_with(options, ROLE_LANGUAGE | ROLE_FORTRAN | ROLE_CODE | roles));
    ADD(&command, is_fixed ? "-ffixed-form" : "-ffree-form");
    if (modules != NULL)
        ADD(&command, "-J", modules);
    return command;
}

/* The host text is in gfortran's own dialect, whatever standard the user's text keeps to. With
 * -fpreprocessed, the text's first line gives the name for debugging information and modules,
 * and the folder that is searched as the source's own. */
StringList fortran_host_command(const Compilation *compilation, const char *path) {
    StringList words = fortran_command(compilation, ROLE_DIAGNOSTIC | ROLE_SIDE_OUTPUT,
                                       compilation->options->module_directory);
    StringList command = {0};
    FOR_EACH (word, words) {
        if (after_prefix(*word, "-std=f") == NULL &&
            !is_among(*word, "-pedantic -pedantic-errors -Wpedantic"))
            ADD(&command, *word);
    }
    ADD(&command, "-fall-intrinsics", "-fpreprocessed", "-x", "f95", path);
    return command;
}
