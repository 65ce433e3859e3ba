// The kernels of examples/d2q37, under the stopwatch.
#include "../../examples/d2q37/kernels.c"
#include "../../examples/d2q37/one_rank.c"
#include "problems.h"

#include <stdlib.h>

void d2q37_solve(const Boltzmann *flow, Stopwatch *watch) {
    const int size = Q * flow->width * flow->height, edges = 2 * CROSSING * flow->height;
    double *now = flow->now, *next = flow->next, *leaving = allocate(edges, sizeof *leaving);
    Lattice lattice = {flow->width, flow->height, flow->tau, flow->gravity, now, next, leaving};

#pragma acc data copy(now[0:size], next[0:size]) create(leaving[0:edges])
    while (next_repetition(watch)) {
        for (int step = 0; step < flow->steps; step++) {
            if (flow->only_propagates)
                propagate(&lattice, HALO, lattice.width - HALO, AT_ONCE);
            else
                take_step(&lattice);
        }
    }
    free(leaving);
}
