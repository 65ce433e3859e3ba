// Real minima and maxima over many gangs: signs, infinities, NaNs, and beside a sum.
#include <math.h>
#include <stdio.h>

enum { N = 70000 };
static double values[N];

#pragma acc routine seq
static double special(int which) {
    static const double table[] = {INFINITY, -HUGE_VAL, NAN};
    return table[which];
}

static void show(const char *title, double low, double high, int count) {
    float single = (float)high;
    double sum = 0;
#pragma acc parallel loop reduction(min:low) reduction(max:high, single) reduction(+:sum)
    for (int i = 0; i < count; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
        single = fmaxf(single, (float)values[i]);
        sum += 1;
    }
    printf("%s: %g %g %g %g\n", title, low, high, single, sum);
}

int main(void) {
    for (int i = 0; i < N; i++)
        values[i] = -2.5 - (i * 7919) % N;
    show("negative", INFINITY, -INFINITY, N);
    show("the start wins", -1e9, 3, N);
    show("no iteration", INFINITY, -INFINITY, 0);
    values[N / 2] = 4.25;
    show("both signs", INFINITY, -INFINITY, N);
    for (int i = 0; i < N - 2; i++)
        values[i] = NAN;
    show("mostly NaN", INFINITY, -INFINITY, N);
#pragma acc parallel loop copy(values)
    for (int i = 0; i < 3; i++)
        values[3000 * i] = special(i);
    show("infinite", 0, 0, N);
}
