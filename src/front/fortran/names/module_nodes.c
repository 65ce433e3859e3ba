/* Reads the nested lists that a module file is made of. */
#include "front/fortran/names/module_file.h"

enum { DEPTH_LIMIT = 4096 };

static void give_up(FNodeReader *reader) {
    reader->is_damaged = true;
    reader->next = "";
}

bool f_accept_mark(FNodeReader *reader, char mark) {
    while (g_ascii_isspace(*reader->next))
        reader->next++;
    if (*reader->next != mark)
        return false;
    reader->next++;
    return true;
}

bool f_list_goes_on(FNodeReader *reader) {
    if (f_accept_mark(reader, ')'))
        return false;
    if (*reader->next == '\0')
        give_up(reader);
    return !reader->is_damaged;
}

/* After the opening quote. A quote inside is doubled, and lines may break anywhere. */
static const char *read_string(FNodeReader *reader) {
    const char *end = strchr(reader->next, '\'');
    while (end != NULL && end[1] == '\'')
        end = strchr(end + 2, '\'');
    if (end == NULL) {
        give_up(reader);
        return "";
    }
    char *text = arena_allocate((size_t)(end - reader->next) + 1);
    size_t length = 0;
    for (const char *next = reader->next; next < end; next += *next == '\'' ? 2 : 1)
        if (*next != '\n')
            text[length++] = *next;
    reader->next = end + 1;
    return text;
}

static FNode read_node(FNodeReader *reader, int depth) {
    FNode node = {.text = ""};
    if (depth > DEPTH_LIMIT) {
        give_up(reader);
    } else if (f_accept_mark(reader, '(')) {
        while (f_list_goes_on(reader))
            LIST_APPEND(&node.items, read_node(reader, depth + 1));
    } else if (f_accept_mark(reader, '\'')) {
        node.text = read_string(reader);
    } else {
        const size_t length = strcspn(reader->next, " \t\r\n()'");
        node.text = arena_string(reader->next, length);
        reader->next += length;
        if (length == 0)
            give_up(reader);
    }
    return node;
}

FNode f_read_node(FNodeReader *reader) {
    return read_node(reader, 0);
}

void f_skip_list(FNodeReader *reader) {
    size_t depth = 0;
    bool is_quoted = false;
    for (const char *next = reader->next; *next != '\0'; next++) {
        is_quoted ^= *next == '\'';
        depth += !is_quoted && *next == '(';
        if (!is_quoted && *next == ')' && --depth == 0) {
            reader->next = next + 1;
            return;
        }
    }
    give_up(reader);
}

const FNode *f_node_at(const FNode *list, size_t index) {
    static const FNode empty = {.text = ""};
    return index < list->items.count ? &list->items.items[index] : &empty;
}

const char *f_text_at(const FNode *list, size_t index) {
    return f_node_at(list, index)->text;
}

int64_t f_number_at(const FNode *list, size_t index) {
    return g_ascii_strtoll(f_text_at(list, index), NULL, 10);
}

bool f_node_has(const FNode *list, const char *word) {
    FOR_EACH (item, list->items)
        if (strcmp(item->text, word) == 0)
            return true;
    return false;
}
