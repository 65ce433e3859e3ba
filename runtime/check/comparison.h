/* -gpu=autocompare: the CPU runs each kernel first, on copies of the device memory that it touches.
 * The GPU then runs it, and its memory is compared with the copies. */
#ifndef GANGWAY_CHECK_COMPARISON_H
#define GANGWAY_CHECK_COMPARISON_H

#include "check/names.h"
#include "core/region.h"

/* Whether this thread is between gangway_compare_next and the GPU's launch. */
extern THREAD_LOCAL bool has_comparison;

/* In place of gangway_launch_cpu. */
void compare_run_on_cpu(GangwayRegion *region, const GangwayKernel *kernel, GangwayCpuEntry *entry,
                        int64_t gangs, const void *arguments);

/* After the GPU's launch; expects the device's lock. */
void compare_results(Queue *queue);

/* ---- differences.c ---- */

/* A place in the source that the CPU's run stored from. */
typedef struct {
    const GangwayAccess *access;
    Shape shape;
} Storer;

/* A block of device memory, as the CPU's run left it. */
typedef struct {
    Address device;
    size_t size;
    uint8_t *bytes;
    uint16_t *storers; /* for each byte that a store began at, its number from 1; or null */
    Shape shape;       /* of the first access to it */
    const char *name;  /* of its mapping, or null */
    bool is_on_host;   /* the host can read it where it is */
} Copy;

void read_tolerances(void);

/* Reports the first element of the copy that differs from the GPU's bytes by too much. */
void report_difference(const GangwayKernel *kernel, const Copy *copy, const uint8_t *on_gpu,
                       const Storer *storers);

#endif
