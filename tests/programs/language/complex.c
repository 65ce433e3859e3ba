// Complex arithmetic, functions and reductions, in both precisions.
// flags: -lm
#include "../parts/support.h"
#include <complex.h>
#include <math.h>

static double complex z[N], w[N];
static float complex small[N];
static long out[N];

int main(void) {
    for (int i = 0; i < N; i++)
        z[i] = CMPLX(pattern(i, 1) + 1, pattern(i, 2) - 50);
    const double complex shift = 2 - 3 * I;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        w[i] = z[i] * z[i] - conj(z[i]) * 2 + shift;
        w[i] *= I;
        __imag__ w[i] += 1;
        small[i] = -z[i] + (float)i;
    }
    SHOW(double, w, "arithmetic");
    SHOW(float, small, "conversion to float");

#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        const double complex quotient = z[i] * shift / z[i], root = csqrt(z[i] * z[i]);
        out[i] = lround(creal(quotient) + 10 * cimag(quotient)) + lround(cimag(root)) +
                 lround(cabs(z[i]) * cabs(z[i])) + lround(creal(cexp(clog(z[i])))) +
                 (carg(z[i]) > 0) + (z[i] == conj(z[i])) + (int)z[i] + (long)crealf(small[i] / 2);
    }
    SHOW(long, out, "division, functions and comparison");

    FOR_EACH_TRIP_COUNT(n) {
        double complex sum = 1 + I, turn = 2 + 3 * I;
        float complex small_sum = 1;
#pragma acc parallel loop reduction(+:sum, small_sum) reduction(*:turn)
        for (int i = 0; i < n; i++) {
            sum += z[i];
            small_sum += i % 3 * I;
            turn *= I;
        }
        printf("%d trips: %.0f %.0f, %.0f %.0f, %.0f %.0f\n", n, creal(sum), cimag(sum), creal(turn),
               cimag(turn), crealf(small_sum), cimagf(small_sum));
    }
    return 0;
}
