/* Most changes of single bytes only make a text unreadable. So most mutations here put another of
 * the text's words, or an extreme number, in a word's place, and the reading goes deep. */
#include "target.h"

#include <glib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t limit);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t limit, unsigned seed);

typedef struct {
    size_t start, end;
} Word;

static bool is_in_word(uint8_t byte) {
    return g_ascii_isalnum(byte) || byte == '_';
}

/* The first byte may hold options, and is in no word. */
static Word any_word(const uint8_t *bytes, size_t size, unsigned *seed) {
    Word word = {.start = 1 + (size_t)rand_r(seed) % (size - 1)};
    while (word.start < size && !is_in_word(bytes[word.start]))
        word.start++;
    word.end = word.start;
    while (word.start > 1 && is_in_word(bytes[word.start - 1]))
        word.start--;
    while (word.end < size && is_in_word(bytes[word.end]))
        word.end++;
    return word;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t limit, unsigned seed) {
    static const char *const numbers[] = {"",   "0",  "1",   "2",          "3",
                                          "-1", "16", "255", "2147483647", "9223372036854775807"};
    if (size < 2 || rand_r(&seed) % 4 == 0)
        return LLVMFuzzerMutate(bytes, size, limit);
    const Word old = any_word(bytes, size, &seed);
    const Word other = any_word(bytes, size, &seed);
    g_autofree char *text =
        rand_r(&seed) % 4 == 0
            ? g_strdup(numbers[(size_t)rand_r(&seed) % COUNT_OF(numbers)])
            : g_strndup((const char *)bytes + other.start, other.end - other.start);
    const size_t end = old.start + strlen(text);
    if (end + size - old.end > limit)
        return LLVMFuzzerMutate(bytes, size, limit);
    memmove(bytes + end, bytes + old.end, size - old.end);
    memcpy(bytes + old.start, text, end - old.start);
    return end + size - old.end;
}
