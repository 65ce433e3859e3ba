// remark: Generating implicit reduction(+:total)
// remark: Generating implicit reduction(+:weighted)
// no-remark: serial kernel
// Scalars that might have other names still get their reductions, and bounds their sections.
#include <cstdio>

static void add_up(double &total, const double *values, int &count) {
#pragma acc kernels
    for (int i = 0; i < count; i++)
        total += values[i];
}

static void number(int *places, int &count) {
#pragma acc kernels
    for (int i = 0; i < count; i++)
        places[i] = i;
}

static void clear(double *value) {
    *value = 0;
}

int main() {
    static double storage[5000];
    static int places[5000];
    double *values = storage, total = 0, weighted;
    int count = 5000;
    number(places, count);
    for (int i = 0; i < count; i++)
        values[i] = 1 + places[i] % 3;
    add_up(total, values, count);
    clear(&weighted);
#pragma acc parallel loop copy(weighted)
    for (int i = 0; i < count; i++)
        weighted += values[0] * values[i];
    std::printf("%g %g\n", total, weighted);
}
