/* Adds up the work of statements, and words the remark. */
#include "front/intensity.h"

void add_loop_work(LoopWork *sum, LoopWork part) {
    if (part.depth > sum->depth) {
        *sum = part;
    } else if (part.depth == sum->depth) {
        sum->operations += part.operations;
        sum->accesses += part.accesses;
        sum->has_calls |= part.has_calls;
        sum->is_unknown |= part.is_unknown;
    }
}

LoopWork remark_on_loop(const char *procedure, Position position, LoopWork body) {
    const char *counts = arena_format(
        "%u operation%s, %u memory access%s%s%s", body.operations, body.operations == 1 ? "" : "s",
        body.accesses, body.accesses == 1 ? "" : "es",
        body.depth > 0 ? ", in its innermost loops" : "", body.has_calls ? ", without calls" : "");
    if (body.is_unknown)
        remark(procedure, position, "Intensity is unknown: a statement could not be read");
    else if (body.accesses == 0)
        remark(procedure, position, "Intensity = %s (%s)",
               body.operations > 0 ? "unbounded" : "0.00", counts);
    else
        remark(procedure, position, "Intensity = %.2f (%s)",
               (double)body.operations / body.accesses, counts);
    body.depth++;
    return body;
}
