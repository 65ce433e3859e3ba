/* How a GPU's code passes between a pointer's two forms under -gpu=managed. The runtime fills two
 * slots of each unit: how far the heap's mirror lies from the heap, and the address of a table of
 * windows on other memory. A pointer that leads to neither stays as it is. */
#ifndef GANGWAY_MANAGED_H
#define GANGWAY_MANAGED_H

#include <gangway/heap_range.h>

#ifdef __CUDACC__
#define GW_MANAGED_SLOT(name)                                                                      \
    extern "C" {                                                                                   \
    __constant__ void *name;                                                                       \
    }
#else
#define GW_MANAGED_SLOT(name) GW_SLOT(name)
#endif

/* The table has the heap's capacity, a count, then each window's host address, size and shift. A
 * pointer to the end of a window belongs to it only if it lies in no other. */
GW_INLINE gw_u64 gw_through_windows(gw_u64 address, const gw_u64 *table, bool to_device) {
    gw_u64 result = address;
    GW_ROLLED for (gw_u64 index = 0; address != 0 && index < table[1]; index++) {
        const gw_u64 *window = table + 2 + 3 * index;
        const gw_u64 other = to_device ? address + window[2] : address - window[2];
        const gw_u64 offset = (to_device ? address : other) - window[0];
        if (offset < window[1]) {
            return other;
        }
        result = offset == window[1] ? other : result;
    }
    return result;
}

GW_INLINE void *gw_to_device(const void *pointer, const void *shift, const void *table) {
    const gw_u64 address = (gw_u64)pointer;
    return (void *)(__builtin_expect(GANGWAY_IS_IN_HEAP(address), 1)
                        ? address + (gw_u64)shift
                        : gw_through_windows(address, (const gw_u64 *)table, true));
}

GW_INLINE void *gw_to_host(const void *pointer, const void *shift, const void *table) {
    const gw_u64 address = (gw_u64)pointer - (gw_u64)shift;
    return (void *)(address - GANGWAY_HEAP_START < *(const gw_u64 *)table
                        ? address
                        : gw_through_windows((gw_u64)pointer, (const gw_u64 *)table, false));
}

#endif
