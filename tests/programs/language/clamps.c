// fmax and fmin with a constant on either side, against the same with a bound that is loaded.
#include <math.h>
#include <stdio.h>

enum { COUNT = 9 };

#define DIFFERS(one, other) ((one) != (other) && !(isnan(one) && isnan(other)))
#define WRONG(function, constant, loaded)                                                          \
    (DIFFERS(function(values[i], constant), function(values[i], loaded)) +                         \
     DIFFERS(function(constant, values[i]), function(loaded, values[i])))

int main(void) {
    const double values[COUNT] = {NAN, -INFINITY, -1.5, -1.0, -0.0, 0.0, 0x1p-1070, 2.5, INFINITY};
    double clamped[COUNT];
    int wrong = 0;
#pragma acc parallel loop reduction(+:wrong)
    for (int i = 0; i < COUNT; i++) {
        wrong += WRONG(fmax, -1.0, values[3]) + WRONG(fmax, 0.0, values[5]) +
                 WRONG(fmin, 0.0, values[5]) + WRONG(fmin, 2.5, values[7]) +
                 WRONG(fmax, (double)NAN, values[0]) + WRONG(fmin, HUGE_VAL, values[8]);
        clamped[i] = fmax(-1.0, fmin(1.0, values[i]));
    }
    printf("%d wrong:", wrong);
    for (int i = 0; i < COUNT; i++)
        printf(" %.3g", clamped[i]);
    printf("\n");
}
