// The 3-D heat equation in OpenACC, with linearized subscripts and run-time sizes.
#include "problems.h"

static void step(int nx, int ny, int nz, double rate, const double *in, double *out) {
#pragma acc parallel loop collapse(3) present(in[0:nx * ny * nz], out[0:nx * ny * nz])
    for (int k = 1; k < nz - 1; k++) {
        for (int j = 1; j < ny - 1; j++) {
            for (int i = 1; i < nx - 1; i++) {
                const int cell = (k * ny + j) * nx + i;
                out[cell] =
                    in[cell] + rate * (in[cell - 1] + in[cell + 1] + in[cell - nx] + in[cell + nx] +
                                       in[cell - nx * ny] + in[cell + nx * ny] - 6.0 * in[cell]);
            }
        }
    }
}

void heat_solve(const Heat *heat, Stopwatch *watch) {
    const int nx = heat->nx, ny = heat->ny, nz = heat->nz;
    double *field = heat->field, *spare = heat->spare;

#pragma acc data copy(field[0:nx * ny * nz]) copyin(spare[0:nx * ny * nz])
    while (next_repetition(watch)) {
        for (int done = 0; done < heat->steps; done += 2) {
            step(nx, ny, nz, heat->rate, field, spare);
            step(nx, ny, nz, heat->rate, spare, field);
        }
    }
}
