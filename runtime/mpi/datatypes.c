/* Which bytes a datatype consists of. Its gaps belong to kernels and to other messages, so an
 * upload must leave them alone. MPI itself shows where they are: ones are unpacked into zeros. */
#include "mpi/wrappers.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t offset, size; /* from the element's first byte */
} Run;

/* Kept until the program frees the type, after which its handle may be reused. */
typedef struct Pattern {
    struct Pattern *next;
    Address type;
    size_t count;
    Run runs[];
} Pattern;

static pthread_mutex_t patterns_lock = PTHREAD_MUTEX_INITIALIZER;
static Pattern *_Atomic patterns;

/* Returns how many runs of ones the mask has, and stores them unless `runs` is null. A zero follows
 * its last byte. */
static size_t find_runs(const char *mask, size_t extent, Run *runs) {
    size_t count = 0;
    for (const char *at = memchr(mask, 1, extent); at; count++) {
        const Run run = {(size_t)(at - mask), strlen(at)};
        if (runs)
            runs[count] = run;
        at = memchr(at + run.size, 1, extent - run.offset - run.size);
    }
    return count;
}

static Pattern *make_pattern(const char *call, Address type, const TypeShape *shape) {
    if (shape->size > INT_MAX)
        services->fail(call, "a datatype with gaps may hold at most 2 GB of device memory, unless "
                             "MPI is CUDA-aware");
    const size_t extent = (size_t)shape->extent;
    char *ones = memset(zeroed_memory((size_t)shape->size, 1), 1, (size_t)shape->size);
    char *mask = zeroed_memory(extent + 1, 1);
    unpack_element(ones, (int)shape->size, address_of(mask) - (Address)shape->lower, type);
    const size_t count = find_runs(mask, extent, NULL);
    Pattern *pattern = zeroed_memory(1, sizeof *pattern + count * sizeof(Run));
    pattern->type = type;
    pattern->count = find_runs(mask, extent, pattern->runs);
    free(ones);
    free(mask);
    return pattern;
}

/* MPI frees types of its own, so it is not called with the lock held. */
static const Pattern *pattern_of(const char *call, Address type, const TypeShape *shape) {
    pthread_mutex_lock(&patterns_lock);
    Pattern *pattern = patterns;
    while (pattern && pattern->type != type)
        pattern = pattern->next;
    pthread_mutex_unlock(&patterns_lock);
    if (pattern)
        return pattern;
    pattern = make_pattern(call, type, shape);
    pthread_mutex_lock(&patterns_lock);
    pattern->next = patterns;
    patterns = pattern;
    pthread_mutex_unlock(&patterns_lock);
    return pattern;
}

void add_elements(const char *call, Stage *stage, Address start, int64_t count, Address type) {
    const TypeShape shape = shape_of(type);
    const Address first = start + (Address)shape.lower;
    const bool is_dense = shape.size == shape.extent;
    if (is_dense && shape.step == shape.extent) {
        services->add_run(stage, first, (size_t)(count * shape.size));
        return;
    }
    const Pattern *pattern = is_dense ? NULL : pattern_of(call, load_handle(&type, 0), &shape);
    const Run whole = {0, (size_t)shape.size};
    const Run *runs = pattern ? pattern->runs : &whole;
    for (int64_t element = 0; element < count; element++)
        for (size_t i = 0; i < (pattern ? pattern->count : 1); i++)
            services->add_run(stage, first + (Address)(element * shape.step) + runs[i].offset,
                              runs[i].size);
}

static void forget_pattern(Address type) {
    pthread_mutex_lock(&patterns_lock);
    Pattern *rest = patterns;
    for (Pattern **link = &rest; *link;) {
        Pattern *pattern = *link;
        if (pattern->type == type) {
            *link = pattern->next;
            free(pattern);
        } else {
            link = &pattern->next;
        }
    }
    patterns = rest;
    pthread_mutex_unlock(&patterns_lock);
}

intptr_t free_type(Function *function, Address *words, const void *unused) {
    (void)unused;
    if (patterns && words[0])
        forget_pattern(load_handle(pointer_to(words[0]), 0));
    return call_with_words(function, words);
}
