/* Works subscripts out of an address, from the slowest dimension to the fastest. */
#include "check/names.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Text text_of(const char *format, ...) {
    Text text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    return text;
}

uint64_t hash_text(uint64_t hash, const char *text) {
    for (; text && *text; text++)
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    return (hash + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

void shape_update(Shape *shape, Address base, const int64_t *words) {
    shape->base = base;
    shape->origin = words[0];
    shape->element_size = words[1];
    for (int i = 0; i < shape->rank; i++) {
        shape->dimensions[i].lower = words[2 + 2 * i];
        shape->dimensions[i].stride = words[3 + 2 * i];
    }
}

Shape shape_of_access(const GangwayAccess *access, Address base, const int64_t *words) {
    Shape shape = {.name = access->name,
                   .suffix = access->suffix,
                   .rank = access->rank <= SHAPE_RANK_LIMIT && words ? (int)access->rank : 0,
                   .is_fortran = access->flags & GANGWAY_ACCESS_IN_FORTRAN,
                   .is_of_store = access->flags & GANGWAY_ACCESS_STORES};
    if (words)
        shape_update(&shape, base, words);
    return shape;
}

static int64_t quotient_down(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

/* Of equal strides, the later in Fortran is the slower. */
static int slowest_left(const Shape *shape, uint32_t done) {
    int slowest = -1;
    for (int i = 0; i < shape->rank; i++) {
        if (done >> i & 1)
            continue;
        if (slowest < 0 || llabs(shape->dimensions[i].stride) + shape->is_fortran >
                               llabs(shape->dimensions[slowest].stride))
            slowest = i;
    }
    return slowest;
}

static int64_t elements_before(const Shape *shape, Address address) {
    return quotient_down((int64_t)(address - shape->base) - shape->origin, shape->element_size);
}

Text shape_element(const Shape *shape, Address address, bool has_suffix) {
    if (shape->rank == 0 || shape->element_size <= 0)
        return text_of("%s", shape->name);
    int64_t indices[SHAPE_RANK_LIMIT] = {0};
    int64_t rest = elements_before(shape, address);
    uint32_t done = 0;
    for (int i; (i = slowest_left(shape, done)) >= 0; done |= 1U << i) {
        const int64_t stride = shape->dimensions[i].stride;
        indices[i] = stride == 0 ? 0 : rest / stride;
        rest -= indices[i] * stride;
    }
    Text text = text_of("%s", shape->name);
    for (int i = 0; i < shape->rank; i++) {
        const char *before = !shape->is_fortran ? "[" : i == 0 ? "(" : ",";
        const char *after = !shape->is_fortran ? "]" : i + 1 == shape->rank ? ")" : "";
        text = text_of("%s%s%" PRId64 "%s", text.text, before,
                       indices[i] + shape->dimensions[i].lower, after);
    }
    return text_of("%s%s", text.text, has_suffix ? shape->suffix : "");
}

Text shape_section(const Shape *shape, const char *name, Address start, Address end) {
    const int64_t stride = shape->rank > 0 ? shape->dimensions[0].stride : 0;
    if (shape->is_fortran || stride <= 0 || shape->element_size <= 0)
        return text_of("%s", name);
    const int64_t first = quotient_down(elements_before(shape, start), stride);
    const int64_t last = quotient_down(elements_before(shape, end - 1), stride);
    return text_of("%s[%" PRId64 ":%" PRId64 "]", name, first, last - first + 1);
}
