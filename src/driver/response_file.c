/* Reading and writing response files. */
#include "driver/response_file.h"

#include <glib.h>
#include <string.h>

enum { MAX_RESPONSE_FILES = 2000 }; /* gcc's limit; it stops a file that names itself */

static const char *read_word(const char **cursor) {
    g_autoptr(GString) word = g_string_new("");
    const char *text = *cursor;
    char quote = '\0';
    for (; *text != '\0' && (quote != '\0' || !g_ascii_isspace(*text)); text++) {
        if (*text == '\\' && text[1] != '\0')
            g_string_append_c(word, *++text);
        else if (*text == quote)
            quote = '\0';
        else if (quote == '\0' && (*text == '"' || *text == '\''))
            quote = *text;
        else
            g_string_append_c(word, *text);
    }
    *cursor = text;
    return arena_string(word->str, word->len);
}

static void expand(StringList *words, const char *word, int *files) {
    g_autofree char *contents = NULL;
    if (word[0] != '@' || !g_file_get_contents(word + 1, &contents, NULL, NULL)) {
        LIST_APPEND(words, word);
        return;
    }
    if (++*files > MAX_RESPONSE_FILES) {
        report_error(NO_POSITION, "'%s': more than %d response files; does one name itself?", word,
                     MAX_RESPONSE_FILES);
        return;
    }
    const char *unmarked = after_prefix(contents, "\xEF\xBB\xBF");
    const char *text = unmarked != NULL ? unmarked : contents;
    while (*text != '\0' && *files <= MAX_RESPONSE_FILES) {
        if (g_ascii_isspace(*text))
            text++;
        else
            expand(words, read_word(&text), files);
    }
}

StringList expand_response_files(StringList words) {
    StringList expanded = {0};
    int files = 0;
    FOR_EACH (word, words)
        expand(&expanded, *word, &files);
    return expanded;
}

const char *response_file_text(StringList words) {
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH (word, words) {
        g_string_append_c(text, '"');
        for (const char *letter = *word; *letter != '\0'; letter++) {
            if (strchr("\\\"'", *letter) != NULL)
                g_string_append_c(text, '\\');
            g_string_append_c(text, *letter);
        }
        g_string_append(text, "\"\n");
    }
    return arena_string(text->str, text->len);
}
