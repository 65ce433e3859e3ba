/* Lists of words: command lines, and the values of options. */
#ifndef GANGWAY_DRIVER_WORDS_H
#define GANGWAY_DRIVER_WORDS_H

#include "support/diagnostic.h"

/* Appends the words that are not null. */
void add_words(StringList *list, const char *const *words, size_t count);
#define ADD(list, ...)                                                                             \
    add_words(list, (const char *const[]){__VA_ARGS__},                                            \
              COUNT_OF(((const char *const[]){__VA_ARGS__})))

void add_list(StringList *list, StringList words);
bool has_word(StringList list, const char *word);

/* The pieces between any of the separators, without empty ones. */
StringList split_words(const char *text, const char *separators);

/* What follows the prefix, or null if the text does not begin with it. */
const char *after_prefix(const char *text, const char *prefix);

const char *base_name(const char *path);
const char *file_suffix(const char *path); /* with its dot; empty if there is none */
const char *without_suffix(const char *path);

#endif
