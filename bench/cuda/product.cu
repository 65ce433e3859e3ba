// A matrix product in CUDA. A block makes a tile of 128 x 128 and a thread 8 x 8 of it, in
// registers. Slices of both factors pass through shared memory, the next being loaded meanwhile.
#include "device.cuh"

constexpr int tile = 128;
constexpr int depth = 8;
constexpr int side = 16;               // Threads along each side of a tile.
constexpr int pairs = tile / side / 2; // A thread's pairs of rows, and of columns.
constexpr int threads = side * side;
constexpr int loads = tile * depth / 2 / threads;

// `a` is held transposed. The padding spreads the stores that do so over the banks.
struct __align__(16) Slice {
    double a[depth][tile + 2];
    double b[depth][tile];
};

struct Fetched {
    double2 a[loads], b[loads];
};

static __device__ double2 pair_at(const double *address) {
    return *reinterpret_cast<const double2 *>(address);
}

// `a` and `b` point at the slices' first elements.
static __device__ Fetched fetch(int n, const double *a, const double *b) {
    Fetched fetched;
#pragma unroll
    for (int load = 0; load < loads; load++) {
        const int first = 2 * (threadIdx.x + load * threads);
        fetched.a[load] = pair_at(&a[first / depth * n + first % depth]);
        fetched.b[load] = pair_at(&b[first / tile * n + first % tile]);
    }
    return fetched;
}

static __device__ void store(const Fetched &fetched, Slice &slice) {
#pragma unroll
    for (int load = 0; load < loads; load++) {
        const int first = 2 * (threadIdx.x + load * threads);
        slice.a[first % depth][first / depth] = fetched.a[load].x;
        slice.a[first % depth + 1][first / depth] = fetched.a[load].y;
        *reinterpret_cast<double2 *>(&slice.b[first / tile][first % tile]) = fetched.b[load];
    }
}

// A thread's pairs lie 2 * side apart, from `row` and `column`.
static __device__ void accumulate(const Slice &slice, int row, int column,
                                  double2 (&sums)[2 * pairs][pairs]) {
#pragma unroll
    for (int k = 0; k < depth; k++) {
        double2 left[pairs], right[pairs];
#pragma unroll
        for (int pair = 0; pair < pairs; pair++) {
            left[pair] = pair_at(&slice.a[k][row + 2 * side * pair]);
            right[pair] = pair_at(&slice.b[k][column + 2 * side * pair]);
        }
#pragma unroll
        for (int i = 0; i < 2 * pairs; i++) {
            const double factor = i % 2 == 0 ? left[i / 2].x : left[i / 2].y;
#pragma unroll
            for (int j = 0; j < pairs; j++) {
                sums[i][j].x += factor * right[j].x;
                sums[i][j].y += factor * right[j].y;
            }
        }
    }
}

static __global__ void __launch_bounds__(threads)
    multiply(int n, const double *__restrict__ a, const double *__restrict__ b,
             double *__restrict__ c) {
    __shared__ Slice slices[2];
    // A warp covers 4 x 8 threads' worth of the tile, so each shared load reads at most 128 bytes.
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const int row = 2 * (warp / 2 * 4 + lane / 8), column = 2 * (warp % 2 * 8 + lane % 8);
    a += blockIdx.y * tile * n;
    b += blockIdx.x * tile;
    double2 sums[2 * pairs][pairs] = {};
    Fetched fetched = fetch(n, a, b);
    for (int k = 0; k < n; k += depth) {
        Slice &slice = slices[k / depth % 2];
        store(fetched, slice);
        __syncthreads();
        if (k + depth < n)
            fetched = fetch(n, a + k + depth, b + (k + depth) * n);
        accumulate(slice, row, column, sums);
    }
    c += (blockIdx.y * tile + row) * n + blockIdx.x * tile + column;
#pragma unroll
    for (int i = 0; i < 2 * pairs; i++)
#pragma unroll
        for (int j = 0; j < pairs; j++)
            *reinterpret_cast<double2 *>(&c[(i / 2 * 2 * side + i % 2) * n + j * 2 * side]) =
                sums[i][j];
}

void product_solve(const Product *product, Stopwatch *watch) {
    const int n = product->n;
    const size_t elements = static_cast<size_t>(n) * n;
    const DeviceArray<double> a(product->a, elements), b(product->b, elements), c(elements);
    const dim3 grid(whole_tiles(n, tile), whole_tiles(n, tile));
    while (next_repetition(watch)) {
        for (int pass = 0; pass < product->passes; pass++)
            multiply<<<grid, threads>>>(n, a.data, b.data, c.data);
        wait_for_device();
    }
    c.download(product->c);
}
