// The 3-D heat equation in CUDA. A thread takes two neighbouring cells in each of several planes
// and keeps that column in registers. It rewrites the cells of the x faces, to keep stores whole.
#include "device.cuh"

constexpr int block_width = 32;
constexpr int block_height = 4;
constexpr int planes = 5;

// `width` is in pairs of cells.
static __global__ void step(int width, int ny, double rate, const double2 *__restrict__ in,
                            double2 *__restrict__ out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int j = blockIdx.y * blockDim.y + threadIdx.y;
    if (j == 0 || j == ny - 1)
        return;
    const int plane = width * ny;
    const int first = (blockIdx.z * planes + 1) * plane + j * width + i;
    double2 column[planes + 2];
#pragma unroll
    for (int k = 0; k < planes + 2; k++)
        column[k] = in[first + (k - 1) * plane];
#pragma unroll
    for (int k = 0; k < planes; k++) {
        const int cell = first + k * plane;
        const double2 below = column[k], here = column[k + 1], above = column[k + 2];
        const double2 south = in[cell - width], north = in[cell + width];
        const double x = here.x + rate * (in[cell - 1].y + here.y + south.x + north.x + below.x +
                                          above.x - 6.0 * here.x);
        const double y = here.y + rate * (here.x + in[cell + 1].x + south.y + north.y + below.y +
                                          above.y - 6.0 * here.y);
        out[cell] = {i == 0 ? here.x : x, i == width - 1 ? here.y : y};
    }
}

void heat_solve(const Heat *heat, Stopwatch *watch) {
    const size_t cells = static_cast<size_t>(heat->nx) * heat->ny * heat->nz;
    const DeviceArray<double> field(heat->field, cells), spare(heat->spare, cells);
    const int width = whole_tiles(heat->nx, 2);
    const dim3 block(block_width, block_height);
    const dim3 grid(whole_tiles(width, block_width), whole_tiles(heat->ny, block_height),
                    whole_tiles(heat->nz - 2, planes));
    while (next_repetition(watch)) {
        for (int done = 0; done < heat->steps; done += 2) {
            step<<<grid, block>>>(width, heat->ny, heat->rate, field.pairs(), spare.pairs());
            step<<<grid, block>>>(width, heat->ny, heat->rate, spare.pairs(), field.pairs());
        }
        wait_for_device();
    }
    field.download(heat->field);
}
