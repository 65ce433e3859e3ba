// The whole lattice in one process.
#include "ranks.h"

Ranks start_ranks(void) {
#if STAGE > NO_LOOP
#pragma acc init
#endif
    return (Ranks){0, 1};
}

void stop_ranks(void) {
}

// The lattice is periodic in x, so what leaves on one side arrives on the other.
void take_step(Lattice *lattice) {
    pack_edges(lattice, lattice->leaving, AT_ONCE);
    unpack_halos(lattice, lattice->leaving, AT_ONCE);
    advance_columns(lattice, HALO, lattice->width - HALO, AT_ONCE);
    swap_fields(lattice);
}

double sum_over_ranks(double value) {
    return value;
}

uint64_t sum_bits_over_ranks(uint64_t bits) {
    return bits;
}

void merge_on_first_rank(float *values, int count) {
    (void)values;
    (void)count;
}
