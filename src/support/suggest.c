/* Finds the name that a misspelt word was meant to be. */
#include "support/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 32 };

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

/* Insertions, deletions, replacements and swaps of neighbours; letter case is free. */
static size_t edit_distance(const char *word, const char *name) {
    const size_t rows = strlen(word);
    const size_t columns = strlen(name);
    if (rows >= LONGEST_WORD || columns >= LONGEST_WORD)
        return LONGEST_WORD;
    size_t cost[LONGEST_WORD][LONGEST_WORD] = {{0}};
    for (size_t row = 0; row <= rows; row++) {
        for (size_t column = 0; column <= columns; column++) {
            if (row == 0 || column == 0) {
                cost[row][column] = row + column;
                continue;
            }
            const bool differs =
                tolower((unsigned char)word[row - 1]) != tolower((unsigned char)name[column - 1]);
            size_t best = smaller(cost[row - 1][column], cost[row][column - 1]) + 1;
            best = smaller(best, cost[row - 1][column - 1] + differs);
            if (row > 1 && column > 1 && word[row - 1] == name[column - 2] &&
                word[row - 2] == name[column - 1])
                best = smaller(best, cost[row - 2][column - 2] + 1);
            cost[row][column] = best;
        }
    }
    return cost[rows][columns];
}

const char *suggest_spelling(const char *word, StringList candidates) {
    const char *best = NULL;
    size_t least = smaller(strlen(word) / 3, 3) + 1 + (strlen(word) == 5);
    FOR_EACH (candidate, candidates) {
        const size_t distance = edit_distance(word, *candidate);
        if (distance < least) {
            least = distance;
            best = *candidate;
        }
    }
    return best == NULL ? "" : arena_format("; did you mean '%s'?", best);
}
