// The benchmark problems. The file of each problem's name in this folder sets it up and checks it;
// the files of that name in openacc/, openmp/ and cuda/ each define its solve function.
//
// A solve function moves the data to its device, runs the loops once for each repetition of the
// stopwatch, and leaves the results in host memory.
#ifndef GANGWAY_BENCH_PROBLEMS_H
#define GANGWAY_BENCH_PROBLEMS_H

#include "harness.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Jacobi sweeps over n x n cells and a border, until the change or the sweep limit is reached.
typedef struct {
    int n;
    int max_sweeps;
    double tolerance;
    double *previous; // The result.
    double *next;
    int sweeps;
    double change;
} Laplace;

void laplace_reset(const Laplace *plate);
void laplace_solve(Laplace *plate, Stopwatch *watch);

// The mean of 4 / (1 + t^2) over t = (i + 0.05) / terms.
double pi_solve(int64_t terms, Stopwatch *watch);

// Pass p computes a = b + p c, then a . b. Returns the sum of one repetition's dot products.
typedef struct {
    int n;
    int passes;
    double *a;
    const double *b;
    const double *c;
} Stream;

double stream_solve(const Stream *stream, Stopwatch *watch);

// Explicit steps of the heat equation on a box whose faces stay zero. The two arrays swap roles
// after each step and `steps` is even, so each repetition goes on from the last one's `field`.
typedef struct {
    int nx, ny, nz;
    int steps;
    double rate;
    double *field;
    double *spare;
} Heat;

void heat_solve(const Heat *heat, Stopwatch *watch);

// y = A x, for A in compressed sparse rows.
typedef struct {
    int rows;
    int products;
    const int *row_start;
    const int *column;
    const double *value;
    const double *x;
    double *y;
} Sparse;

void sparse_solve(const Sparse *matrix, Stopwatch *watch);

// The softened gravitational acceleration of each body by all bodies.
typedef struct {
    int n;
    int passes;
    float softening;
    const float *x, *y, *z, *mass;
    float *ax, *ay, *az;
} Bodies;

void nbody_solve(const Bodies *bodies, Stopwatch *watch);

// y += x, in many regions so small that their cost is the cost of starting them.
typedef struct {
    int n;
    int regions;
    const double *x;
    double *y;
} Launches;

void launches_solve(const Launches *launches, Stopwatch *watch);

// c = a b, for square matrices stored by rows.
typedef struct {
    int n;
    int passes;
    const double *a, *b;
    double *c;
} Product;

void product_solve(const Product *product, Stopwatch *watch);

// out[j][i] = in[i][j], where `in` has the given rows and columns.
typedef struct {
    int rows, columns;
    int passes;
    const double *in;
    double *out;
} Transpose;

void transpose_solve(const Transpose *transpose, Stopwatch *watch);

// Each pass clears the counts, then counts the samples, which lie in [0, 1), into equal bins.
typedef struct {
    int n;
    int bins;
    int passes;
    const float *samples;
    int *counts;
} Histogram;

void histogram_solve(const Histogram *histogram, Stopwatch *watch);

// One implicit step of vertical mixing in each column of an atmosphere: a tridiagonal system whose
// coefficients follow from the column's own shear and stability. Arrays are [level][column].
enum { MAX_LEVELS = 64 };

typedef struct {
    int columns, levels;
    int passes;
    const double *shear; // At the interface below each level.
    const double *temperature;
    double *mixed;
} Columns;

void columns_solve(const Columns *air, Stopwatch *watch);

// Steps of examples/d2q37, or just its `propagate` from `now` to `next`. The number of steps is
// even, so each repetition goes on from the last one's `now`.
typedef struct {
    int width, height; // With the halo.
    int steps;
    bool only_propagates;
    double tau, gravity;
    double *now, *next;
} Boltzmann;

void d2q37_solve(const Boltzmann *flow, Stopwatch *watch);

// The search of examples/observations. Observation n gets found[n] locations, which are numbered
// from 1, in row n of `numbers` and `distances`. Sorting the locations into boxes is not timed.
typedef struct {
    double longitude, latitude;
} Place;

typedef struct {
    int location_count, observation_count;
    int capacity; // Of a row.
    int passes;
    double radius;
    const Place *locations, *observations;
    int *found, *numbers;
    double *distances;
} Closeness;

void observations_solve(const Closeness *search, Stopwatch *watch);

#ifdef __cplusplus
}
#endif

#endif
