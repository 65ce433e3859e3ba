/* A claim gives a device all the managed memory that a kernel can reach, just before its launch.
 * All calls expect the lock. */
#ifndef GANGWAY_MANAGED_CLAIMS_H
#define GANGWAY_MANAGED_CLAIMS_H

#include "core/region.h"
#include "managed/mirror.h"

/* Where a construct's kernels start from. */
typedef struct {
    Address address;
    size_t size;  /* of unmanaged bytes that the kernels have a copy of; 0 for a managed block */
    Address base; /* the pointer by which they know the block */
    bool is_sure; /* the pointer leads to this block, wherever it points */
    uint32_t use; /* a set of GangwayUse */
    const char *name;
} Root;

typedef struct {
    Root *items;
    size_t count, capacity;
} Roots;

/* `flags` is a set of GangwayKernelFlag. */
void claim_for_kernel(Region *region, const Roots *roots, uint32_t flags);

/* For the program's own calls on the device: these pages, and all that host_data has exposed. */
void claim_for_program(Mirror *mirror, Pages pages);

/* Evicts something that neither a claim in progress nor host_data needs, if there is any. */
bool claim_make_room(Mirror *mirror);

#endif
