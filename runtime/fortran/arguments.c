/* Reads integers and extents from C descriptors. It uses their layout alone, so that libgangway
 * does not need libgfortran. */
#include "fortran/arguments.h"

#include "core/failure.h"

#include <inttypes.h>
#include <limits.h>

#define FAIL(routine, ...) fail(&(GangwaySource){.function = (routine)}, __VA_ARGS__)

static int64_t load_integer(const char *routine, Argument argument, const void *address) {
    if ((argument->type & CFI_type_mask) != CFI_type_Integer)
        FAIL(routine, "an argument that must be an integer is of another type");
    switch (argument->elem_len) {
    case sizeof(int8_t):
        return *(const int8_t *)address;
    case sizeof(int16_t):
        return *(const int16_t *)address;
    case sizeof(int32_t):
        return *(const int32_t *)address;
    case sizeof(int64_t):
        return *(const int64_t *)address;
    default:
        FAIL(routine, "an integer argument has %zu bytes; the limit is 8", argument->elem_len);
    }
}

static int narrowed(const char *routine, int64_t value) {
    if (value < INT_MIN || value > INT_MAX)
        FAIL(routine, "the argument %" PRId64 " is out of range", value);
    return (int)value;
}

int64_t wide_integer(const char *routine, Argument argument) {
    if (argument->rank != 0)
        FAIL(routine, "an argument that must be one integer is an array");
    return load_integer(routine, argument, argument->base_addr);
}

int small_integer(const char *routine, Argument argument) {
    return narrowed(routine, wide_integer(routine, argument));
}

size_t byte_count(const char *routine, Argument argument) {
    const int64_t bytes = wide_integer(routine, argument);
    if (bytes < 0)
        FAIL(routine, "the number of bytes is negative: %" PRId64, bytes);
    return (size_t)bytes;
}

int integer_element(const char *routine, Argument vector, int index) {
    if (vector->rank != 1 || (vector->dim[0].extent >= 0 && index >= vector->dim[0].extent))
        FAIL(routine, "an argument must be a vector of at least %d integers", index + 1);
    const char *element = (const char *)vector->base_addr + index * vector->dim[0].sm;
    return narrowed(routine, load_integer(routine, vector, element));
}

static bool is_assumed_size(Argument data) {
    return data->rank > 0 && data->dim[data->rank - 1].extent == -1;
}

/* An empty section may have any extent below 1. */
static bool is_empty(Argument data) {
    for (int i = 0; i < data->rank - is_assumed_size(data); i++)
        if (data->dim[i].extent <= 0)
            return true;
    return !data->base_addr;
}

Extent extent_of(const char *routine, Argument data, Argument bytes) {
    if (is_empty(data))
        return (Extent){data->base_addr, 0};
    CFI_index_t size = (CFI_index_t)data->elem_len;
    for (int i = 0; i < data->rank; i++) {
        if (data->dim[i].extent != 1 && data->dim[i].sm != size)
            FAIL(routine, "the array is not contiguous; a directive can take such a section");
        size *= data->dim[i].extent;
    }
    if (bytes)
        return (Extent){data->base_addr, byte_count(routine, bytes)};
    if (is_assumed_size(data))
        FAIL(routine, "the size of an assumed-size array is not known; give the number of bytes");
    return (Extent){data->base_addr, (size_t)size};
}

int queue_or_sync(const char *routine, Argument queue) {
    return queue ? small_integer(routine, queue) : acc_async_sync;
}
