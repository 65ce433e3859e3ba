// Bessel functions of any order, negative ones too, give what the C library gives, also at zero.
#include <math.h>
#include <stdio.h>

enum { ORDERS = 9, LOWEST = -4, VALUES = 4 };

static int differs(double got, double wanted, double tolerance) {
    return !(fabs(got - wanted) <= tolerance * (1 + fabs(wanted)));
}

int main(void) {
    const double values[VALUES] = {0, 0.5, -1.5, 7};
    double results[ORDERS][VALUES][4];
#pragma acc parallel loop collapse(2) copyin(values) copyout(results)
    for (int order = 0; order < ORDERS; order++)
        for (int index = 0; index < VALUES; index++) {
            const double x = values[index];
            results[order][index][0] = jn(LOWEST + order, x);
            results[order][index][1] = yn(LOWEST + order, fabs(x) + 1);
            results[order][index][2] = jnf(LOWEST + order, (float)x);
            results[order][index][3] = ynf(LOWEST + order, (float)fabs(x) + 1);
        }
    int wrong = 0;
    for (int order = 0; order < ORDERS; order++)
        for (int index = 0; index < VALUES; index++)
            for (int kind = 0; kind < 4; kind++) {
                const double x = values[index];
                const double wanted =
                    kind % 2 == 0 ? jn(LOWEST + order, x) : yn(LOWEST + order, fabs(x) + 1);
                wrong += differs(results[order][index][kind], wanted, kind < 2 ? 1e-11 : 1e-5);
            }
    printf("%d wrong\n", wrong);
    return 0;
}
