// The kernels of examples/d2q37 in OpenMP, under the stopwatch.
#include "../../examples/d2q37/one_rank.c"
#include "../applications/kernels_openmp.c"
#include "problems.h"

#include <stdlib.h>

void d2q37_solve(const Boltzmann *flow, Stopwatch *watch) {
    const int edges = 2 * CROSSING * flow->height;
    double *now = flow->now, *next = flow->next, *leaving = allocate(edges, sizeof *leaving);
    Lattice lattice = {flow->width, flow->height, flow->tau, flow->gravity, now, next, leaving};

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
