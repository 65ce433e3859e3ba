// Reductions of arrays, sections, elements and structures.
#include "../parts/support.h"

static int keys[N];

static void section(int count, long *bins) {
#pragma acc parallel loop reduction(+:bins[2:count])
    for (int i = 0; i < N; i++)
        bins[2 + keys[i] % count] += i;
}

int main(void) {
    FILL(int, keys, 1);
    FOR_EACH_TRIP_COUNT(n) {
        int counts[10] = {5}, highest[2][3] = {{-9, -9, -9}, {-9, -9, 50}};
#pragma acc parallel loop reduction(+:counts) reduction(max:highest)
        for (int i = 0; i < n; i++) {
            counts[keys[i] % 10]++;
            if (-keys[i] > highest[i % 2][i % 3])
                highest[i % 2][i % 3] = -keys[i];
        }
        SHOW(int, counts, "array, %d trips", n);
        SHOW(int, highest, "two dimensions, %d trips", n);
    }

    long bins[104];
    FILL(long, bins, 2);
    section(1, bins);
    section(100, bins);
    SHOW(long, bins, "sections of run-time size");
#pragma acc parallel loop reduction(+:bins[3])
    for (int i = 0; i < N; i++)
        bins[3] += keys[i];
    SHOW(long, bins, "one element");

    struct { int count; double total; long squares; } moments = {1, 2, 3};
#pragma acc parallel loop reduction(+:moments)
    for (int i = 0; i < N; i++) {
        moments.count++;
        moments.total += keys[i];
        moments.squares += keys[i] * keys[i];
    }
    printf("structure: %d %.0f %ld\n", moments.count, moments.total, moments.squares);

    static int per_gang[33][4];
#pragma acc parallel loop gang
    for (int g = 0; g < 33; g++) {
        int local[4] = {g, g, g, g};
#pragma acc loop vector reduction(+:local)
        for (int i = 0; i < 257; i++)
            local[keys[g + i] % 4] += i;
        for (int k = 0; k < 4; k++)
            per_gang[g][k] = local[k];
    }
    SHOW(int, per_gang, "at the vector level");
    return 0;
}
