/* gcc has too many options to list, so it is asked; only about a suspect, since that takes time. */
#include "driver/unknown_options.h"

#include "support/suggest.h"

#include <glib.h>
#include <string.h>

/* If the compiler cannot be run, the step that needs it says so. */
static bool gcc_takes(const Options *options, const char *word) {
    const char *command[] = {
        compiler_of(options->language), word, "-###", "-E", "-x", "c", "/dev/null", NULL};
    const GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    int status = 0;
    return !g_spawn_sync(NULL, (char **)command, NULL, flags, NULL, NULL, NULL, NULL, &status,
                         NULL) ||
           status == 0;
}

/* Names are compared without their values first. */
static const char *suggestion(const char *word, StringList known) {
    const size_t length = strcspn(word, "=");
    const char *stem = arena_string(word, length + (word[length] == '='));
    const char *hint = suggest_spelling(word, known);
    return *hint != '\0' ? hint : suggest_spelling(stem, known);
}

static void remove_argument(Options *options, const char *word) {
    size_t kept = 0;
    FOR_EACH (argument, options->arguments) {
        if (argument->text != word)
            options->arguments.items[kept++] = *argument;
    }
    options->arguments.count = kept;
}

void judge_unlisted_options(Options *options, StringList unlisted, StringList known) {
    FOR_EACH (word, unlisted) {
        const char *hint = suggestion(*word, known);
        const bool is_suspect =
            *hint != '\0' || g_str_has_prefix(*word, "-M") || g_str_has_prefix(*word, "-K");
        if ((!is_suspect && !options->drops_unknown_options) || gcc_takes(options, *word))
            continue;
        if (options->drops_unknown_options) {
            report_warning(NO_POSITION, "unknown option '%s' is left out%s", *word, hint);
            remove_argument(options, *word);
        } else {
            report_error(NO_POSITION, "unknown option '%s'%s", *word,
                         *hint != '\0' ? hint : "; --help lists the main ones");
        }
    }
}
