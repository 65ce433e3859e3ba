// Variables that a region also reaches through a reference, or through a member that points at them.
#include <cstdio>

struct Field {
    int f[300];
};

struct Clock {
    int *now;
};

static void add_to(double *values, double &term, int count) {
#pragma acc kernels copy(values[0:count])
    for (int i = 0; i < count; i++)
        values[i] += term;
}

static void shift(Field &next, Field &old) {
#pragma acc kernels
    for (int i = 1; i < 300; i++)
        next.f[i] = old.f[i - 1] + 1;
}

int main() {
    double values[] = {1, 1, 1, 1, 1};
    add_to(values, values[2], 5);
    std::printf("%g %g %g %g %g\n", values[0], values[1], values[2], values[3], values[4]);

    static Field both;
    shift(both, both);
    std::printf("%d\n", both.f[299]);

    int time = 0, seen[3];
    Clock clock = {&time};
#pragma acc serial loop copy(time, seen) copyin(clock, clock.now[0:1])
    for (int i = 0; i < 3; i++) {
        time++;
        seen[i] = *clock.now;
    }
    std::printf("%d %d %d\n", seen[0], seen[1], seen[2]);
}
