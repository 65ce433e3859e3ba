/* The arena: blocks are carved from the front, and never returned. */
#include "support/memory.h"

#include <glib.h>
#include <stdalign.h>
#include <string.h>

/* The address sanitizer sees an overrun only if each allocation is a block of its own. */
#ifdef GANGWAY_GUARDS_ARENA
enum { LARGEST_CARVED = 0 };
#else
enum { LARGEST_CARVED = 1 << 16 };
#endif

enum { BLOCK_SIZE = 1 << 18, FIRST_CAPACITY = 4 };

/* Keeps every block reachable, so that leak checkers see only real leaks. */
static GSList *blocks;

static char *new_block(size_t size) {
    char *block = g_malloc0(size);
    blocks = g_slist_prepend(blocks, block);
    return block;
}

void *arena_allocate(size_t size) {
    static char *next;
    static size_t room;
    const size_t rounded = (MAX(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (rounded > LARGEST_CARVED) {
        return new_block(MAX(size, 1));
    }
    if (rounded > room) {
        next = new_block(BLOCK_SIZE);
        room = BLOCK_SIZE;
    }
    char *result = next;
    next += rounded;
    room -= rounded;
    return result;
}

void *arena_copy(const void *source, size_t size) {
    void *copy = arena_allocate(size);
    return size == 0 ? copy : memcpy(copy, source, size);
}

char *arena_string(const char *text, size_t length) {
    char *copy = arena_allocate(length + 1);
    return length == 0 ? copy : memcpy(copy, text, length);
}

char *arena_format_list(const char *format, va_list arguments) {
    char *text = g_strdup_vprintf(format, arguments);
    char *copy = arena_string(text, strlen(text));
    g_free(text);
    return copy;
}

char *arena_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(format, arguments);
    va_end(arguments);
    return text;
}

void *list_with_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * count;
    void *grown = arena_allocate(*capacity * item_size);
    return count == 0 ? grown : memcpy(grown, items, count * item_size);
}
