// Laplace in CUDA: the same two nests a sweep. Rows are padded so that the interior is aligned, and
// a thread takes two neighbouring cells in each of several rows, loading all before it stores.
#include "reduction.cuh"

constexpr int rows = 4;
constexpr int line_cells = 16;

// Both kernels get pointers to the first interior cell, and sizes in pairs of cells.
static __global__ void average(int width, int pitch, const double2 *__restrict__ previous,
                               double2 *__restrict__ next) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= width)
        return;
    const int first = blockIdx.y * rows * pitch + column;
    double2 centre[rows + 2];
    double left[rows], right[rows];
#pragma unroll
    for (int row = 0; row < rows + 2; row++)
        centre[row] = previous[first + (row - 1) * pitch];
#pragma unroll
    for (int row = 0; row < rows; row++) {
        left[row] = previous[first + row * pitch - 1].y;
        right[row] = previous[first + row * pitch + 1].x;
    }
#pragma unroll
    for (int row = 0; row < rows; row++) {
        const double2 above = centre[row], here = centre[row + 1], below = centre[row + 2];
        next[first + row * pitch] = {0.25 * (below.x + above.x + here.y + left[row]),
                                     0.25 * (below.y + above.y + right[row] + here.x)};
    }
}

static __global__ void copy_back(int width, int pitch, double2 *__restrict__ previous,
                                 const double2 *__restrict__ next, volatile double *result) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int first = blockIdx.y * rows * pitch + column;
    double change = 0.0;
    if (column < width) {
        double2 before[rows], after[rows];
#pragma unroll
        for (int row = 0; row < rows; row++) {
            before[row] = previous[first + row * pitch];
            after[row] = next[first + row * pitch];
        }
#pragma unroll
        for (int row = 0; row < rows; row++) {
            change = fmax(change, fmax(fabs(after[row].x - before[row].x),
                                       fabs(after[row].y - before[row].y)));
            previous[first + row * pitch] = after[row];
        }
    }
    reduce_grid<Maximum>(change, result);
}

static double sweep(int n, int pitch, double2 *previous, double2 *next, ReductionResult &change) {
    const int width = whole_tiles(n, 2);
    // Small blocks spread a plate that fits in the cache over more multiprocessors.
    const int threads = n <= 2048 ? 128 : 512;
    const dim3 grid(covering_tiles(width, threads), whole_tiles(n, rows));
    average<<<grid, threads>>>(width, pitch / 2, previous, next);
    copy_back<<<grid, threads>>>(width, pitch / 2, previous, next, change.slot);
    return change.take();
}

void laplace_solve(Laplace *plate, Stopwatch *watch) {
    const int n = plate->n;
    const int pitch = covering_tiles(n + 2, line_cells) * line_cells;
    const size_t cells = static_cast<size_t>(pitch) * (n + 2) + line_cells;
    const size_t host_bytes = (n + 2) * sizeof(double), device_bytes = pitch * sizeof(double);
    const DeviceArray<double> previous(cells), next(cells);
    double *corner = previous.data + line_cells - 1;
    const int interior = (line_cells + pitch) / 2;
    ReductionResult change;

    while (next_repetition(watch)) {
        laplace_reset(plate);
        check(cudaMemcpy2D(corner, device_bytes, plate->previous, host_bytes, host_bytes, n + 2,
                           cudaMemcpyHostToDevice));
        wait_for_device();
        restart_repetition(watch);
        plate->sweeps = 0;
        do {
            plate->change =
                sweep(n, pitch, previous.pairs() + interior, next.pairs() + interior, change);
            plate->sweeps++;
        } while (plate->change > plate->tolerance && plate->sweeps < plate->max_sweeps);
        wait_for_device();
    }
    check(cudaMemcpy2D(plate->previous, host_bytes, corner, device_bytes, host_bytes, n + 2,
                       cudaMemcpyDeviceToHost));
}
