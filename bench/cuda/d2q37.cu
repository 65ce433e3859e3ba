// D2Q37 in CUDA. The lattice's constants are folded into fully unrolled code, `collide` keeps a
// site in registers, and both large kernels walk the field as one line so that stores are aligned.
#include "../../examples/d2q37/lattice.h"
#include "device.cuh"

#include <utility>

constexpr int threads = 256;
constexpr int collide_threads = 128;
constexpr int copies = 4;     // By each thread of `shift`.
constexpr int alignment = 32; // In elements.

struct Velocity {
    int x, y;
};

// As the tables of lattice.h, which device code cannot read.
__host__ __device__ constexpr Velocity velocity(int p) {
    return p < 3    ? Velocity{-3, p - 1}
           : p < 8  ? Velocity{-2, p - 5}
           : p < 29 ? Velocity{(p - 8) / 7 - 1, (p - 8) % 7 - 3}
           : p < 34 ? Velocity{2, p - 31}
                    : Velocity{3, p - 35};
}

static __device__ double weight_of(Velocity e) {
    const int square = e.x * e.x + e.y * e.y;
    return square == 0   ? W00
           : square == 1 ? W10
           : square == 2 ? W11
           : square == 4 ? W20
           : square == 5 ? W21
           : square == 8 ? W22
           : square == 9 ? W30
                         : W31;
}

// The grid's y is the population, and its z the depth of the halo.
static __global__ void wrap(int width, int height, double *f) {
    const int y = blockIdx.x * threads + threadIdx.x, p = blockIdx.y, depth = blockIdx.z;
    const int direction = velocity(p).x, nx = width - 2 * HALO;
    if (y >= height || abs(direction) <= depth)
        return;
    const int x = direction < 0 ? width - HALO + depth : HALO - 1 - depth;
    const int cell = (p * width + x) * height + y;
    f[cell] = f[cell + (direction < 0 ? -nx : nx) * height];
}

// It also writes some halo cells, whose values reach no result.
static __global__ void shift(int width, int height, const double *__restrict__ now,
                             double *__restrict__ next) {
    const int p = blockIdx.y;
    const int distance = velocity(p).x * height + velocity(p).y;
    const int start = (p * width + HALO) * height / alignment * alignment;
    const int end = (p * width + width - HALO) * height;
    const int first = start + blockIdx.x * copies * threads + threadIdx.x;
    double values[copies];
#pragma unroll
    for (int copy = 0; copy < copies; copy++)
        if (first + copy * threads < end)
            values[copy] = now[first + copy * threads - distance];
#pragma unroll
    for (int copy = 0; copy < copies; copy++)
        if (first + copy * threads < end)
            next[first + copy * threads] = values[copy];
}

static __global__ void reflect(int width, int height, const double *__restrict__ now,
                               double *__restrict__ next) {
    const int item = blockIdx.x * threads + threadIdx.x, p = blockIdx.y;
    const int x = HALO + item / HALO, row = item % HALO;
    const Velocity e = velocity(p);
    if (x >= width - HALO || abs(e.y) <= row)
        return;
    const int bottom = HALO, top = height - HALO - 1;
    const int to = e.y > 0 ? bottom + row : top - row;
    const int from = e.y > 0 ? bottom + e.y - 1 - row : top + e.y + 1 + row;
    next[(p * width + x) * height + to] = now[((p - 2 * e.y) * width + x - e.x) * height + from];
}

static __device__ double target(Velocity e, double density, double ux, double uy, double t) {
    const double cx = SPACING * e.x, cy = SPACING * e.y;
    const double s = cx * ux + cy * uy, s2 = s * s;
    const double c2 = cx * cx + cy * cy, u2 = ux * ux + uy * uy;
    const double second = s2 - u2 + t * (c2 - 2.0);
    const double third = s * (s2 - 3.0 * u2 + 3.0 * t * (c2 - 4.0));
    const double fourth = s2 * s2 - 6.0 * s2 * u2 + 3.0 * u2 * u2 +
                          6.0 * t * (s2 * (c2 - 6.0) + u2 * (4.0 - c2)) +
                          3.0 * t * t * (c2 * c2 - 8.0 * c2 + 8.0);
    return weight_of(e) * density *
           (1.0 + s + 0.5 * second + (1.0 / 6.0) * third + (1.0 / 24.0) * fourth);
}

// `stride` equals the plane's size. If nvcc knew that, it would keep 37 addresses in registers.
static __global__ void __launch_bounds__(collide_threads, 4)
    relax(int width, int height, int stride, double rate, double fall, double heating,
          double *field) {
    const int start = HALO * height / alignment * alignment, plane = width * height;
    const int site = start + blockIdx.x * collide_threads + threadIdx.x;
    const int x = site / height, y = site % height;
    if (x < HALO || x >= width - HALO || y < HALO || y >= height - HALO)
        return;
    double f[Q];
#pragma unroll
    for (int p = 0; p < Q; p++)
        f[p] = field[p * plane + site];
    double density = 0.0, flow_x = 0.0, flow_y = 0.0, energy = 0.0;
#pragma unroll
    for (int p = 0; p < Q; p++) {
        const double cx = SPACING * velocity(p).x, cy = SPACING * velocity(p).y;
        density += f[p];
        flow_x += cx * f[p];
        flow_y += cy * f[p];
        energy += (cx * cx + cy * cy) * f[p];
    }
    const double volume = 1.0 / density, ux = flow_x * volume, uy = flow_y * volume;
    const double t = 0.5 * (energy * volume - ux * ux - uy * uy) + heating - 1.0;
    // Opposite populations share most terms.
#pragma unroll
    for (int turn = 0; turn < Q; turn++) {
        const int p = turn % 2 == 0 ? turn / 2 : Q - 1 - turn / 2;
        field[p * stride + site] =
            f[p] + rate * (target(velocity(p), density, ux, uy - fall, t) - f[p]);
    }
}

static void launch_shift(const Boltzmann *flow, const double *now, double *next) {
    const int line = (flow->width - 2 * HALO) * flow->height + alignment;
    const dim3 grid(covering_tiles(line, copies * threads), Q);
    shift<<<grid, threads>>>(flow->width, flow->height, now, next);
}

static void launch_step(const Boltzmann *flow, double *now, double *next) {
    const int width = flow->width, height = flow->height, nx = width - 2 * HALO;
    const double tau = flow->tau, fall = tau * flow->gravity;
    const double heating = 0.5 * (1.0 - tau) * fall * flow->gravity;
    const dim3 halos(covering_tiles(height, threads), Q, HALO);
    const dim3 walls(covering_tiles(HALO * nx, threads), Q);
    const int blocks = covering_tiles(nx * height + alignment, collide_threads);
    wrap<<<halos, threads>>>(width, height, now);
    launch_shift(flow, now, next);
    reflect<<<walls, threads>>>(width, height, now, next);
    relax<<<blocks, collide_threads>>>(width, height, width * height, 1.0 / tau, fall, heating,
                                       next);
}

void d2q37_solve(const Boltzmann *flow, Stopwatch *watch) {
    const size_t size = static_cast<size_t>(Q) * flow->width * flow->height;
    const DeviceArray<double> even(flow->now, size), odd(size);
    double *now = even.data, *next = odd.data;
    while (next_repetition(watch)) {
        for (int step = 0; step < flow->steps; step++) {
            if (flow->only_propagates) {
                launch_shift(flow, now, next);
            } else {
                launch_step(flow, now, next);
                std::swap(now, next);
            }
        }
        wait_for_device();
    }
    even.download(flow->now);
    odd.download(flow->next);
}
