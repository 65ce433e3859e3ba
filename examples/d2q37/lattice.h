// The D2Q37 lattice: its velocities, its equilibrium, and the kernels of one time step.
//
// A field is f[population][x][y], with HALO more cells on each side. The time step is 1, and the
// cells are SPACING wide.
#ifndef D2Q37_LATTICE_H
#define D2Q37_LATTICE_H

// How far the port to the GPU has come. Stages 0 to 3 need -gpu=managed.
#define NO_LOOP 0
#define WITH_PROPAGATE 1
#define WITH_BC 2
#define WITH_COLLIDE 3
#define WITH_DATA 4
#ifndef STAGE
#define STAGE WITH_DATA
#endif

#ifdef _OPENACC
#include <openacc.h>
#define AT_ONCE acc_async_sync
#else
#define AT_ONCE 0
#endif

enum { Q = 37, HALO = 3 };

#define SPACING 1.19697977039307435897

// The weights, named for their shells.
#define W00 0.23315066913235250229
#define W10 0.10730609154221900241
#define W11 0.05766785988879488203
#define W20 0.01420821615845075026
#define W21 0.00535304900051377523
#define W22 0.00101193759267357548
#define W30 0.00024530102775771735
#define W31 0.00028341425299419822

// Sorted by ex, then ey. So Q - 1 - p is the opposite of p, and p - 2 ey[p] its mirror image.
// clang-format off
static const int ex[Q] = {
            -3, -3, -3,
        -2, -2, -2, -2, -2,
    -1, -1, -1, -1, -1, -1, -1,
     0,  0,  0,  0,  0,  0,  0,
     1,  1,  1,  1,  1,  1,  1,
         2,  2,  2,  2,  2,
             3,  3,  3};
static const int ey[Q] = {
            -1,  0,  1,
        -2, -1,  0,  1,  2,
    -3, -2, -1,  0,  1,  2,  3,
    -3, -2, -1,  0,  1,  2,  3,
    -3, -2, -1,  0,  1,  2,  3,
        -2, -1,  0,  1,  2,
            -1,  0,  1};
static const double weight[Q] = {
              W31, W30, W31,
         W22, W21, W20, W21, W22,
    W31, W21, W11, W10, W11, W21, W31,
    W30, W20, W10, W00, W10, W20, W30,
    W31, W21, W11, W10, W11, W21, W31,
         W22, W21, W20, W21, W22,
              W31, W30, W31};
// clang-format on

// 15 populations cross an edge from the column next to it, 8 from the second and 3 from the third.
enum { SECOND_COLUMN = 15, THIRD_COLUMN = 23, CROSSING = 26 };

#pragma acc routine seq
static inline int crossing_depth(int slot) {
    return (slot >= SECOND_COLUMN) + (slot >= THIRD_COLUMN);
}

// The population that crosses towards the left. Its opposite crosses towards the right.
#pragma acc routine seq
static inline int crossing_population(int slot) {
    return slot - (slot >= THIRD_COLUMN ? THIRD_COLUMN : slot >= SECOND_COLUMN ? SECOND_COLUMN : 0);
}

// The expansion to fourth order, for a population with this weight and velocity.
#pragma acc routine seq
static inline double equilibrium(double w, double cx, double cy, double density, double ux,
                                 double uy, double temperature) {
    const double s = cx * ux + cy * uy, s2 = s * s;
    const double c2 = cx * cx + cy * cy, u2 = ux * ux + uy * uy;
    const double t = temperature - 1.0;
    const double second = s2 - u2 + t * (c2 - 2.0);
    const double third = s * (s2 - 3.0 * u2 + 3.0 * t * (c2 - 4.0));
    const double fourth = s2 * s2 - 6.0 * s2 * u2 + 3.0 * u2 * u2 +
                          6.0 * t * (s2 * (c2 - 6.0) + u2 * (4.0 - c2)) +
                          3.0 * t * t * (c2 * c2 - 8.0 * c2 + 8.0);
    return w * density * (1.0 + s + 0.5 * second + (1.0 / 6.0) * third + (1.0 / 24.0) * fourth);
}

typedef struct {
    int width, height; // with the halo
    double tau;        // the relaxation time
    double gravity;    // downwards
    double *now, *next;
    double *leaving, *arriving; // [towards the left, towards the right][CROSSING][height]
} Lattice;

// The kernels run on an OpenACC queue, or AT_ONCE. Those with `from` and `to` take these columns.
void pack_edges(const Lattice *lattice, double *leaving, int queue);
void unpack_halos(const Lattice *lattice, const double *arriving, int queue);
void propagate(const Lattice *lattice, int from, int to, int queue);
void bc(const Lattice *lattice, int from, int to, int queue);
void collide(const Lattice *lattice, int from, int to, int queue);

// Makes these columns of `next` from `now`, whose halos must be filled if they are within reach.
static inline void advance_columns(const Lattice *lattice, int from, int to, int queue) {
    propagate(lattice, from, to, queue);
    bc(lattice, from, to, queue);
    collide(lattice, from, to, queue);
}

static inline void swap_fields(Lattice *lattice) {
    double *newest = lattice->next;
    lattice->next = lattice->now;
    lattice->now = newest;
}

#endif
