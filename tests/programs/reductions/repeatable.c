// A sum that depends on its order gives the same bits each time, and is close to the serial sum.
// flags: -lm
#include "../parts/support.h"
#include <math.h>

static double a[N];

int main(void) {
    double reference = 0, first_named = 0, first_inferred = 0;
    for (int i = 0; i < N; i++) {
        a[i] = ldexp(1.0 / (pattern(i, 8) + 3), pattern(i, 9) % 30);
        reference += a[i];
    }
    int changes = 0;
#pragma acc data copyin(a)
    for (int run = 0; run < 8; run++) {
        double named = 0, inferred = 0;
#pragma acc parallel loop reduction(+:named)
        for (int i = 0; i < N; i++)
            named += a[i];
#pragma acc kernels
        for (int i = 0; i < N; i++)
            inferred += a[i];
        if (run == 0)
            first_named = named, first_inferred = inferred;
        changes += (named != first_named) + (inferred != first_inferred);
    }
    printf("results that changed: %d\n", changes);
    printf("close: %d %d\n", fabs(first_named / reference - 1) < 1e-12, fabs(first_inferred / reference - 1) < 1e-12);
    return 0;
}
