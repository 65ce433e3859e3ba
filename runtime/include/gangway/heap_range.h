/* Where the heap lies in a program with managed memory. Kernels have these numbers built in.
 * Linux maps nothing near it, whatever the limit on the stack. */
#ifndef GANGWAY_HEAP_RANGE_H
#define GANGWAY_HEAP_RANGE_H

#define GANGWAY_HEAP_BITS 40
#define GANGWAY_HEAP_START (0x43ULL << GANGWAY_HEAP_BITS)
#define GANGWAY_IS_IN_HEAP(address)                                                                \
    ((address) >> GANGWAY_HEAP_BITS == GANGWAY_HEAP_START >> GANGWAY_HEAP_BITS)

#endif
