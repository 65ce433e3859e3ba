/* Options and libraries for checked programs. Their host code is compiled as for gcc's thread
 * sanitizer, whose hooks libgangway_check supplies. */
#include "driver/checking.h"

#include "driver/binary.h"
#include "driver/installation.h"

#include <glib.h>

static bool has_sanitizer(const Options *options, const char *pattern) {
    FOR_EACH (argument, options->arguments) {
        const char *names = after_prefix(argument->text, "-fsanitize=");
        if (names != NULL && g_regex_match_simple(pattern, names, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

static bool hooks_memory(const Options *options) {
    return has_sanitizer(options, "address|thread|leak");
}

void apply_checking(Options *options) {
    PassOptions *passes = &options->passes;
    passes->checks &= options->openacc;
    passes->compares &= !passes->checks;
    if (passes->compares && options->gpu.is_managed)
        report_error(NO_POSITION,
                     "-gpu=autocompare is not supported with managed memory%s; add -gpu=nomanaged, "
                     "or use -acc=check in its place",
                     options->stdpar ? ", which -stdpar turns on" : "");
    if (!passes->checks)
        return;
    if (hooks_memory(options))
        report_error(NO_POSITION, "-acc=check cannot be combined with the address, thread or leak "
                                  "sanitizer");
    /* A program may choose a CPU device, as it can under a plain -acc. */
    if (options->named_targets == 0 || options->adds_default_targets)
        options->named_targets |= IR_TARGET_MULTICORE;
    options->named_targets &= (IrTargets)~IR_TARGET_GPU;
    options->named_targets |= IR_TARGET_EMULATED | IR_TARGET_HOST;
    options->adds_default_targets = false;
    passes->never_hoists = true;
}

/* Copies that gcc would expand in line have no hooks, so they become calls. Reports need lines. */
void add_host_hooks(StringList *command, const Options *options, Language language) {
    if (!options->passes.checks)
        return;
    ADD(command, "-fsanitize=thread", "-U__SANITIZE_THREAD__", "-Wno-tsan", "-fno-lto", "-fno-plt",
        "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", "-mstringop-strategy=libcall");
    if (language != LANGUAGE_FORTRAN)
        ADD(command, "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset",
            "-fno-builtin-memcmp", "-fno-builtin-strcpy");
    if (find_option(options, "-g") == NULL || has_option(options, "-g0"))
        ADD(command, "-g1");
}

StringList checker_words(const Options *options, LinkFileList files) {
    StringList words = {0};
    const StringList symbols = split_words(
        has_sanitizer(options, "thread") ? "gangway_use_checker" : "gangway_use_checker __tsan_",
        " ");
    bool is_needed = options->passes.checks;
    const bool has_own_hooks = has_word(option_values(options, "-l"), "tsan");
    FOR_EACH (file, files)
        is_needed = is_needed || (!has_own_hooks && needs_symbol(file->path, symbols));
    if (!is_needed)
        return words;
    if (links_statically(options) || hooks_memory(options))
        report_error(NO_POSITION, "code from -acc=check cannot be linked with -static, or with the "
                                  "address, thread or leak sanitizer");
    ADD(&words, "-Wl,--push-state,--no-as-needed", installed_path("lib/libgangway_check.so"),
        "-Wl,--pop-state");
    return words;
}
