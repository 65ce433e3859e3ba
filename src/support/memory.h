/* The compiler's memory: one zeroed arena that lives until the process ends, and growable lists
 * in it. Nothing here is ever freed, so the IR may share pointers freely. */
#ifndef GANGWAY_SUPPORT_MEMORY_H
#define GANGWAY_SUPPORT_MEMORY_H

#include <assert.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index, first_argument)                                                  \
    __attribute__((format(printf, format_index, first_argument)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *arena_allocate(size_t size) __attribute__((returns_nonnull));
void *arena_copy(const void *source, size_t size) __attribute__((returns_nonnull));
char *arena_string(const char *text, size_t length);
char *arena_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *arena_format_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

#define NEW(Type) ((Type *)arena_allocate(sizeof(Type)))

/* A zeroed list is empty. Copies of a list share its items, so only one of them may grow. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

void *list_with_room(void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#define LIST_APPEND(list, ...)                                                                     \
    do {                                                                                           \
        __typeof__(*(list)->items) appended_item = __VA_ARGS__;                                    \
        (list)->items = list_with_room((list)->items, (list)->count, &(list)->capacity,            \
                                       sizeof(__typeof__(appended_item)));                         \
        (list)->items[(list)->count++] = appended_item;                                            \
    } while (0)

/* The item at an index that something other than the list's count vouches for. */
#define LIST_AT(list, index) ((list).items[(assert((index) < (list).count), (index))])

/* Runs with `item` pointing at each item in turn. The list must not grow meanwhile. */
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         (list).count > 0 && item < (list).items + (list).count; item++)

typedef LIST(const char *) StringList;

#endif
