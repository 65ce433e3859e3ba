/* From an offset in the preprocessed text to a place in the user's file. Preprocessing moves
 * tokens along their line, so a token is looked for again in the line as it was saved: the third
 * `a` here is the third `a` there. One that only a macro supplied gets the line's first column. */
#include "front/c/source.h"

#include <string.h>

enum { LONGEST_SEARCHED_LINE = 8192 };

typedef struct {
    StringList lines;
} Original;

static const Original *read_original(const Source *source, const char *path) {
    Original *original = g_hash_table_lookup(source->originals, path);
    if (original != NULL)
        return original;
    original = NEW(Original);
    g_hash_table_insert(source->originals, (char *)path, original);
    g_autofree char *contents = NULL;
    gsize length = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &contents, &length, NULL))
        return original;
    for (char *rest = arena_string(contents, length); rest != NULL;)
        LIST_APPEND(&original->lines, strsep(&rest, "\n"));
    return original;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (is_word_character(text[length]))
        length++;
    return MAX(length, 1);
}

/* Counts the word down in the text, and returns where it last stood, or null. */
static const char *count_down(const char *text, const char *end, const char *word, long *count) {
    const size_t length = word_length(word);
    const char *found = NULL;
    for (const char *at = text; at < end && *count != 0; at += word_length(at)) {
        if (at[0] == '/' && at[1] == '/')
            break;
        if (at[0] == '/' && at[1] == '*' && strstr(at, "*/") != NULL) {
            at = strstr(at, "*/") + 1;
        } else if (word_length(at) == length && memcmp(at, word, length) == 0) {
            found = at;
            --*count;
        }
    }
    return found;
}

/* Which occurrence of its word this is. Line markers may have cut its line into several. */
static long occurrence(const Source *source, const SourceLine *line, size_t offset) {
    const char *word = source->text + offset;
    long count = -1;
    for (const SourceLine *part = line; part->file == line->file && part->number == line->number;
         part--) {
        const char *start = source->text + part->offset;
        count_down(start, part == line ? word : start + strcspn(start, "\n"), word, &count);
        if (part == source->lines.items)
            break;
    }
    return -count;
}

static const SourceLine *line_at(const Source *source, size_t offset) {
    size_t low = 0;
    size_t high = source->lines.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (source->lines.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return &source->lines.items[low];
}

static bool is_continued(const char *line) {
    return g_str_has_suffix(line, "\\") || g_str_has_suffix(line, "\\\r");
}

Position source_position(const Source *source, size_t offset) {
    if (source->lines.count == 0)
        return NO_POSITION;
    const SourceLine *line = line_at(source, offset);
    const StringList saved = read_original(source, line->file)->lines;
    Position position = {line->file, line->number, 1};
    if (line->number == 0 || line->number > saved.count || offset < line->offset ||
        offset - line->offset > LONGEST_SEARCHED_LINE)
        return position;
    position.column += (uint32_t)strspn(saved.items[line->number - 1], " \t");
    long count = occurrence(source, line, offset);
    for (uint32_t number = line->number; number <= saved.count; number++) {
        const char *text = saved.items[number - 1];
        const char *found = count_down(text, text + strlen(text), source->text + offset, &count);
        if (found != NULL)
            position = (Position){line->file, number, (uint32_t)(found - text) + 1};
        if (count == 0 || !is_continued(text))
            break;
    }
    return position;
}
