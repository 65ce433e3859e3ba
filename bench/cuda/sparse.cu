// The sparse product in CUDA. A few lanes share a row, and each has several entries in flight.
#include "device.cuh"

constexpr int threads = 128;
constexpr int lanes = 8;
constexpr int batch = 4;

static __global__ void multiply(const int *__restrict__ row_start, const int *__restrict__ column,
                                const double *__restrict__ value, const double *__restrict__ x,
                                double *__restrict__ y) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = thread / lanes, lane = thread % lanes;
    const int end = row_start[row + 1];
    double sum = 0.0;
    for (int first = row_start[row] + lane; first < end; first += lanes * batch) {
        int columns[batch];
        double values[batch];
#pragma unroll
        for (int slot = 0; slot < batch; slot++) {
            const int entry = first + slot * lanes;
            columns[slot] = entry < end ? column[entry] : -1;
            values[slot] = entry < end ? value[entry] : 0.0;
        }
#pragma unroll
        for (int slot = 0; slot < batch; slot++)
            sum += values[slot] * (columns[slot] >= 0 ? x[columns[slot]] : 0.0);
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    if (lane == 0)
        y[row] = sum;
}

void sparse_solve(const Sparse *matrix, Stopwatch *watch) {
    const int rows = matrix->rows, entries = matrix->row_start[rows];
    const int blocks = whole_tiles(rows, threads / lanes);
    const DeviceArray<int> row_start(matrix->row_start, rows + 1), column(matrix->column, entries);
    const DeviceArray<double> value(matrix->value, entries), x(matrix->x, rows), y(rows);
    while (next_repetition(watch)) {
        for (int product = 0; product < matrix->products; product++)
            multiply<<<blocks, threads>>>(row_start.data, column.data, value.data, x.data, y.data);
        wait_for_device();
    }
    y.download(matrix->y);
}
