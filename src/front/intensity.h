/* -Minfo=intensity: arithmetic operations for each access of an array, counted in the source as it
 * is written. Subscripts and loop headers have no operations, and both sides of a branch count. */
#ifndef GANGWAY_FRONT_INTENSITY_H
#define GANGWAY_FRONT_INTENSITY_H

#include "support/diagnostic.h"

/* One pass through some code. Its most deeply nested loops are taken to outweigh all the rest. */
typedef struct {
    uint32_t depth; /* of those loops */
    uint32_t operations, accesses;
    bool has_calls;  /* of procedures, whose work is not counted */
    bool is_unknown; /* some of it could not be read */
} LoopWork;

void add_loop_work(LoopWork *sum, LoopWork part);

/* Remarks on a loop with this body, and returns the loop's work for what is round it. */
LoopWork remark_on_loop(const char *procedure, Position position, LoopWork body);

#endif
