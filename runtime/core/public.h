/* The library's public headers, marked for export. Runtime sources include them only through this
 * file, so that what they declare is visible and nothing else is. */
#ifndef GANGWAY_CORE_PUBLIC_H
#define GANGWAY_CORE_PUBLIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
#include "acc_callback.h"
#include "gangway/interface.h"
#include "openacc.h"
#pragma GCC visibility pop

/* A host or device address. The runtime orders and subtracts addresses of unrelated objects, which
 * C allows only for integers. */
typedef uintptr_t Address;

static inline Address address_of(const void *pointer) {
    return (Address)pointer;
}

static inline void *pointer_to(Address address) {
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline size_t smaller_size(size_t first, size_t second) {
    return first < second ? first : second;
}

static inline size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

/* An index into a table of 2^bits entries. */
static inline size_t hash_to_bits(uint64_t key, unsigned bits) {
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
