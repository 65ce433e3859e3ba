// The flows that the program sets up, and what it measures of them. All of it runs on the host.
#ifndef D2Q37_FLOWS_H
#define D2Q37_FLOWS_H

#include "lattice.h"

#include <stdint.h>

typedef enum { RAYLEIGH_TAYLOR, SHEAR_WAVE } Flow;

// One rank's part of a lattice of nx by ny sites, from column `offset`.
typedef struct {
    int nx, ny, offset;
    Lattice lattice;
} Slab;

typedef struct {
    double density, ux, uy, temperature;
} Fluid;

// The temperature of the Rayleigh-Taylor flow starts this far below 1 at the top, and above it at
// the bottom.
#define TEMPERATURE_STEP 0.1

// Sets the relaxation time, the gravity and the populations.
void start_flow(Flow flow, Slab *slab);

// x and y count the halo.
Fluid fluid_at(const Lattice *lattice, int x, int y);

// Sums over the slab's sites. `bits` changes with any bit of the field, but not with how it is cut.
typedef struct {
    double mass, kinetic_energy, shear_wave;
    uint64_t bits;
} Totals;

Totals measure(const Slab *slab);

// Of the shear wave.
double wave_number(const Slab *slab);

#endif
