/* Naming the element at an address as the program would. */
#ifndef GANGWAY_CHECK_NAMES_H
#define GANGWAY_CHECK_NAMES_H

#include "core/public.h"

#pragma GCC visibility push(default)
#include "gangway/watch.h"
#pragma GCC visibility pop

typedef struct {
    char text[512];
} Text;

__attribute__((format(printf, 1, 2))) Text text_of(const char *format, ...);

enum { SHAPE_RANK_LIMIT = 15 };

/* How an access saw its array. */
typedef struct {
    const char *name, *suffix;
    Address base;
    int64_t origin, element_size;
    int rank;
    bool is_fortran, is_of_store;
    struct {
        int64_t lower, stride;
    } dimensions[SHAPE_RANK_LIMIT];
} Shape;

/* Takes what changes from one run of the access to the next; `words` is as for
 * gangway_check_access. */
void shape_update(Shape *shape, Address base, const int64_t *words);

/* The same for a new shape, which shares the access's texts. */
Shape shape_of_access(const GangwayAccess *access, Address base, const int64_t *words);

/* With the suffix, or without. */
Text shape_element(const Shape *shape, Address address, bool has_suffix);

/* A C section that covers the range, or just the name. */
Text shape_section(const Shape *shape, const char *name, Address start, Address end);

uint64_t hash_text(uint64_t hash, const char *text);

#endif
