// The ranks that share the lattice, each with a slab of its columns. one_rank.c and mpi_ranks.c
// each define these functions.
#ifndef D2Q37_RANKS_H
#define D2Q37_RANKS_H

#include "lattice.h"

#include <stdint.h>

typedef struct {
    int own, count;
} Ranks;

// Also gives each rank its GPU.
Ranks start_ranks(void);
void stop_ranks(void);

void take_step(Lattice *lattice);

double sum_over_ranks(double value);
uint64_t sum_bits_over_ranks(uint64_t bits);

// Adds all ranks' arrays into the first rank's.
void merge_on_first_rank(float *values, int count);

#endif
