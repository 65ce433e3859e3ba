// All-pairs gravity in OpenACC.
#include "problems.h"

#include <math.h>

void nbody_solve(const Bodies *bodies, Stopwatch *watch) {
    const int n = bodies->n;
    const float softening = bodies->softening;
    const float *x = bodies->x, *y = bodies->y, *z = bodies->z, *mass = bodies->mass;
    float *ax = bodies->ax, *ay = bodies->ay, *az = bodies->az;

#pragma acc data copyin(x[0:n], y[0:n], z[0:n], mass[0:n]) copyout(ax[0:n], ay[0:n], az[0:n])
    while (next_repetition(watch)) {
        for (int pass = 0; pass < bodies->passes; pass++) {
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
                float sum_x = 0.0F, sum_y = 0.0F, sum_z = 0.0F;
#pragma acc loop reduction(+:sum_x, sum_y, sum_z)
                for (int j = 0; j < n; j++) {
                    const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
                    const float inverse = 1.0F / sqrtf(dx * dx + dy * dy + dz * dz + softening);
                    const float pull = mass[j] * inverse * inverse * inverse;
                    sum_x += pull * dx;
                    sum_y += pull * dy;
                    sum_z += pull * dz;
                }
                ax[i] = sum_x;
                ay[i] = sum_y;
                az[i] = sum_z;
            }
        }
    }
}
