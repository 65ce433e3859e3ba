/* Lists of words, and the parts of file names. */
#include "driver/words.h"

#include <string.h>

void add_words(StringList *list, const char *const *words, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (words[index] != NULL)
            LIST_APPEND(list, words[index]);
    }
}

void add_list(StringList *list, StringList words) {
    add_words(list, words.items, words.count);
}

bool has_word(StringList list, const char *word) {
    FOR_EACH (item, list) {
        if (strcmp(*item, word) == 0)
            return true;
    }
    return false;
}

StringList split_words(const char *text, const char *separators) {
    StringList words = {0};
    for (text += strspn(text, separators); *text != '\0'; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        LIST_APPEND(&words, arena_string(text, length));
        text += length;
    }
    return words;
}

const char *after_prefix(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *file_suffix(const char *path) {
    const char *dot = strrchr(base_name(path), '.');
    return dot != NULL ? dot : path + strlen(path);
}

const char *without_suffix(const char *path) {
    return arena_string(path, (size_t)(file_suffix(path) - path));
}
