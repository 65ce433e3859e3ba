// Column physics in OpenACC: each column has its own work arrays.
#include "problems.h"

static void mix(int columns, int levels, const double *shear, const double *temperature,
                double *mixed) {
    double mixing[MAX_LEVELS + 1], upper[MAX_LEVELS], value[MAX_LEVELS];

#pragma acc parallel loop private(mixing, upper, value)                                            \
    present(shear[0:columns * levels], temperature[0:columns * levels], mixed[0:columns * levels])
    for (int i = 0; i < columns; i++) {
        mixing[0] = 0.0;
        for (int k = 1; k < levels; k++) {
            const double lapse = temperature[k * columns + i] - temperature[(k - 1) * columns + i];
            mixing[k] = shear[k * columns + i] / (1.0 + lapse * lapse);
        }
        mixing[levels] = 0.0;

        upper[0] = mixing[1] / (1.0 + mixing[1]);
        value[0] = temperature[i] / (1.0 + mixing[1]);
        for (int k = 1; k < levels; k++) {
            const double pivot = 1.0 / (1.0 + mixing[k + 1] + mixing[k] * (1.0 - upper[k - 1]));
            upper[k] = mixing[k + 1] * pivot;
            value[k] = (temperature[k * columns + i] + mixing[k] * value[k - 1]) * pivot;
        }

        for (int k = levels - 2; k >= 0; k--)
            value[k] += upper[k] * value[k + 1];
        for (int k = 0; k < levels; k++)
            mixed[k * columns + i] = value[k];
    }
}

void columns_solve(const Columns *air, Stopwatch *watch) {
    const int cells = air->columns * air->levels;
    const double *shear = air->shear, *temperature = air->temperature;
    double *mixed = air->mixed;

#pragma acc data copyin(shear[0:cells], temperature[0:cells]) copyout(mixed[0:cells])
    while (next_repetition(watch)) {
        for (int pass = 0; pass < air->passes; pass++)
            mix(air->columns, air->levels, shear, temperature, mixed);
    }
}
