// The loops of one time step.
#include "lattice.h"

void pack_edges(const Lattice *lattice, double *leaving, int queue) {
    const int width = lattice->width, height = lattice->height;
    double(*f)[width][height] = (void *)lattice->now;
    double(*edge)[CROSSING][height] = (void *)leaving;

#if STAGE >= WITH_PROPAGATE
#pragma acc parallel loop collapse(2) async(queue)
#endif
    for (int slot = 0; slot < CROSSING; slot++) {
        for (int y = 0; y < height; y++) {
            const int depth = crossing_depth(slot), p = crossing_population(slot);
            edge[0][slot][y] = f[p][HALO + depth][y];
            edge[1][slot][y] = f[Q - 1 - p][width - HALO - 1 - depth][y];
        }
    }
}

void unpack_halos(const Lattice *lattice, const double *arriving, int queue) {
    const int width = lattice->width, height = lattice->height;
    double(*f)[width][height] = (void *)lattice->now;
    const double(*edge)[CROSSING][height] = (const void *)arriving;

#if STAGE >= WITH_PROPAGATE
#pragma acc parallel loop collapse(2) async(queue)
#endif
    for (int slot = 0; slot < CROSSING; slot++) {
        for (int y = 0; y < height; y++) {
            const int depth = crossing_depth(slot), p = crossing_population(slot);
            f[p][width - HALO + depth][y] = edge[0][slot][y];
            f[Q - 1 - p][HALO - 1 - depth][y] = edge[1][slot][y];
        }
    }
}

// Each site gathers the populations that move to it.
void propagate(const Lattice *lattice, int from, int to, int queue) {
    const int width = lattice->width, height = lattice->height;
    double(*now)[width][height] = (void *)lattice->now;
    double(*next)[width][height] = (void *)lattice->next;

#if STAGE >= WITH_PROPAGATE
#pragma acc parallel loop collapse(3) async(queue)
#endif
    for (int p = 0; p < Q; p++)
        for (int x = from; x < to; x++)
            for (int y = HALO; y < height - HALO; y++)
                next[p][x][y] = now[p][x - ex[p]][y - ey[p]];
}

// The walls are mirrors: what would come from behind one is the reflection of what went into it.
void bc(const Lattice *lattice, int from, int to, int queue) {
    const int width = lattice->width, height = lattice->height;
    const int bottom = HALO, top = height - HALO - 1;
    double(*now)[width][height] = (void *)lattice->now;
    double(*next)[width][height] = (void *)lattice->next;

#if STAGE >= WITH_BC
#pragma acc parallel loop collapse(3) async(queue)
#endif
    for (int p = 0; p < Q; p++) {
        for (int x = from; x < to; x++) {
            for (int row = 0; row < HALO; row++) {
                const int mirror = p - 2 * ey[p], source = x - ex[p];
                if (ey[p] > row)
                    next[p][x][bottom + row] = now[mirror][source][bottom + ey[p] - 1 - row];
                if (-ey[p] > row)
                    next[p][x][top - row] = now[mirror][source][top + ey[p] + 1 + row];
            }
        }
    }
}

// Relaxes each site towards its equilibrium. Gravity shifts that equilibrium's velocity, and its
// temperature so that the energy gained is the work done.
void collide(const Lattice *lattice, int from, int to, int queue) {
    const int width = lattice->width, height = lattice->height;
    const double tau = lattice->tau, rate = 1.0 / tau, gravity = lattice->gravity;
    const double heating = 0.5 * tau * (1.0 - tau) * gravity * gravity;
    double(*f)[width][height] = (void *)lattice->next;

#if STAGE >= WITH_COLLIDE
#pragma acc parallel loop collapse(2) async(queue)
#endif
    for (int x = from; x < to; x++) {
        for (int y = HALO; y < height - HALO; y++) {
            double density = 0.0, flow_x = 0.0, flow_y = 0.0, energy = 0.0;
            for (int p = 0; p < Q; p++) {
                const double cx = SPACING * ex[p], cy = SPACING * ey[p];
                density += f[p][x][y];
                flow_x += cx * f[p][x][y];
                flow_y += cy * f[p][x][y];
                energy += (cx * cx + cy * cy) * f[p][x][y];
            }
            const double volume = 1.0 / density, ux = flow_x * volume, uy = flow_y * volume;
            const double temperature = 0.5 * (energy * volume - ux * ux - uy * uy);
            for (int p = 0; p < Q; p++) {
                const double target =
                    equilibrium(weight[p], SPACING * ex[p], SPACING * ey[p], density, ux,
                                uy - tau * gravity, temperature + heating);
                f[p][x][y] += rate * (target - f[p][x][y]);
            }
        }
    }
}
