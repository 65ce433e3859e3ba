// All-pairs gravity in CUDA, with the correctly rounded square root and division kept. Bodies pass
// through shared memory in tiles, as 16-byte records.
#include "device.cuh"

constexpr int threads = 512;

static __global__ void accelerate(Bodies bodies) {
    __shared__ float4 tile[threads];
    const int i = blockIdx.x * threads + threadIdx.x;
    const float x = bodies.x[i], y = bodies.y[i], z = bodies.z[i];
    float sum_x = 0.0F, sum_y = 0.0F, sum_z = 0.0F;
    for (int j = threadIdx.x; j < bodies.n; j += threads) {
        __syncthreads();
        tile[threadIdx.x] = {bodies.x[j], bodies.y[j], bodies.z[j], bodies.mass[j]};
        __syncthreads();
#pragma unroll 8
        for (int slot = 0; slot < threads; slot++) {
            const float4 other = tile[slot];
            const float dx = other.x - x, dy = other.y - y, dz = other.z - z;
            const float inverse = 1.0F / sqrtf(dx * dx + dy * dy + dz * dz + bodies.softening);
            const float pull = other.w * inverse * inverse * inverse;
            sum_x += pull * dx;
            sum_y += pull * dy;
            sum_z += pull * dz;
        }
    }
    bodies.ax[i] = sum_x;
    bodies.ay[i] = sum_y;
    bodies.az[i] = sum_z;
}

void nbody_solve(const Bodies *bodies, Stopwatch *watch) {
    const int n = bodies->n;
    const int blocks = whole_tiles(n, threads);
    const DeviceArray<float> x(bodies->x, n), y(bodies->y, n), z(bodies->z, n);
    const DeviceArray<float> mass(bodies->mass, n), ax(n), ay(n), az(n);
    const Bodies resident = {n,      bodies->passes, bodies->softening, x.data,  y.data,
                             z.data, mass.data,      ax.data,           ay.data, az.data};
    while (next_repetition(watch)) {
        for (int pass = 0; pass < bodies->passes; pass++)
            accelerate<<<blocks, threads>>>(resident);
        wait_for_device();
    }
    ax.download(bodies->ax);
    ay.download(bodies->ay);
    az.download(bodies->az);
}
