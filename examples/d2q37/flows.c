// Initial conditions and measurements.
#include "flows.h"

#include <math.h>
#include <string.h>

static const double pi = 3.14159265358979323846;

double wave_number(const Slab *slab) {
    return 2.0 * pi / (SPACING * slab->ny);
}

static double shear_profile(const Slab *slab, int row) {
    return cos(wave_number(slab) * SPACING * (row + 0.5));
}

// Cold, heavy fluid rests on warm fluid in hydrostatic balance, with a ripple between them.
static Fluid layered_fluid(const Slab *slab, int column, int row) {
    const double phase = 2.0 * pi * (column + 0.5) / slab->nx;
    const double ripple = slab->ny * (0.015 * cos(phase) + 0.005 * cos(3.0 * phase + 1.0));
    const double height = row + 0.5 - 0.5 * slab->ny;
    const double temperature = 1.0 - TEMPERATURE_STEP * tanh((height - ripple) / 2.0);
    const double pressure = exp(-slab->lattice.gravity * SPACING * height / temperature);
    return (Fluid){pressure / temperature, 0.0, 0.0, temperature};
}

void start_flow(Flow flow, Slab *slab) {
    Lattice *lattice = &slab->lattice;
    const int width = lattice->width, height = lattice->height;
    double(*f)[width][height] = (void *)lattice->now;
    lattice->tau = flow == SHEAR_WAVE ? 0.8 : 0.51;
    lattice->gravity = flow == SHEAR_WAVE ? 0.0 : 0.1 / (SPACING * slab->ny);
    for (int x = HALO; x < width - HALO; x++) {
        for (int y = HALO; y < height - HALO; y++) {
            const Fluid fluid = flow == SHEAR_WAVE
                                    ? (Fluid){1.0, 1e-3 * shear_profile(slab, y - HALO), 0.0, 1.0}
                                    : layered_fluid(slab, slab->offset + x - HALO, y - HALO);
            for (int p = 0; p < Q; p++)
                f[p][x][y] = equilibrium(weight[p], SPACING * ex[p], SPACING * ey[p], fluid.density,
                                         fluid.ux, fluid.uy, fluid.temperature);
        }
    }
}

Fluid fluid_at(const Lattice *lattice, int x, int y) {
    double(*f)[lattice->width][lattice->height] = (void *)lattice->now;
    double density = 0.0, flow_x = 0.0, flow_y = 0.0, energy = 0.0;
    for (int p = 0; p < Q; p++) {
        const double cx = SPACING * ex[p], cy = SPACING * ey[p];
        density += f[p][x][y];
        flow_x += cx * f[p][x][y];
        flow_y += cy * f[p][x][y];
        energy += (cx * cx + cy * cy) * f[p][x][y];
    }
    const double ux = flow_x / density, uy = flow_y / density;
    return (Fluid){density, ux, uy, 0.5 * (energy / density - ux * ux - uy * uy)};
}

static uint64_t site_bits(const Slab *slab, int x, int y) {
    double(*f)[slab->lattice.width][slab->lattice.height] = (void *)slab->lattice.now;
    uint64_t hash = (uint64_t)(slab->offset + x) << 32 | (uint64_t)y;
    for (int p = 0; p < Q; p++) {
        uint64_t bits = 0;
        memcpy(&bits, &f[p][x][y], sizeof bits);
        hash = (hash ^ hash >> 31 ^ bits) * 6364136223846793005U;
    }
    return hash;
}

// The mass is summed in extended precision, to show the lattice's rounding and not the sum's.
Totals measure(const Slab *slab) {
    const Lattice *lattice = &slab->lattice;
    Totals totals = {0};
    long double mass = 0.0L;
    for (int x = HALO; x < lattice->width - HALO; x++) {
        for (int y = HALO; y < lattice->height - HALO; y++) {
            const Fluid at = fluid_at(lattice, x, y);
            mass += at.density;
            totals.kinetic_energy += 0.5 * at.density * (at.ux * at.ux + at.uy * at.uy);
            totals.shear_wave += at.ux * shear_profile(slab, y - HALO);
            totals.bits += site_bits(slab, x, y);
        }
    }
    totals.mass = (double)mass;
    return totals;
}
