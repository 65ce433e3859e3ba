// A transpose in CUDA. Tiles turn in padded shared memory, so loads and stores are both coalesced.
// Neighbouring blocks write neighbouring tiles.
#include "device.cuh"

constexpr int tile = 32;
constexpr int block_height = 4;

static __global__ void turn(int rows, int columns, const double *__restrict__ in,
                            double *__restrict__ out) {
    __shared__ double held[tile][tile + 1];
    const int row = blockIdx.x * tile, column = blockIdx.y * tile;
    const int x = threadIdx.x, y = threadIdx.y;
#pragma unroll
    for (int line = 0; line < tile; line += block_height)
        held[line + y][x] = in[(row + line + y) * columns + column + x];
    __syncthreads();
#pragma unroll
    for (int line = 0; line < tile; line += block_height)
        out[(column + line + y) * rows + row + x] = held[x][line + y];
}

void transpose_solve(const Transpose *transpose, Stopwatch *watch) {
    const int rows = transpose->rows, columns = transpose->columns;
    const size_t elements = static_cast<size_t>(rows) * columns;
    const DeviceArray<double> in(transpose->in, elements), out(elements);
    const dim3 block(tile, block_height);
    const dim3 grid(whole_tiles(rows, tile), whole_tiles(columns, tile));
    while (next_repetition(watch)) {
        for (int pass = 0; pass < transpose->passes; pass++)
            turn<<<grid, block>>>(rows, columns, in.data, out.data);
        wait_for_device();
    }
    out.download(transpose->out);
}
