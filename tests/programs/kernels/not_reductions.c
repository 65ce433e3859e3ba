// Loops that look like reductions and would be wrong as such.
#include "../parts/support.h"

enum { COUNT = 5003 };
static int a[COUNT], b[COUNT];

int main(void) {
    FILL(int, a, 1);
    int sum = 0;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++) {
        sum += a[i];
        b[i] = sum;
    }
    SHOW(int, b, "a running sum is read, %d", sum);

    unsigned hash = 1;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++) {
        hash *= 31;
        hash += a[i];
    }
    printf("two operators: %u\n", hash);

    int alternating = 0;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        alternating = a[i] - alternating;
    printf("subtracted from: %d\n", alternating);

    int best = -1, where = -1;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        if (a[i] > best) {
            best = a[i];
            where = i;
        }
    printf("the place of the maximum: %d %d\n", best, where);

    int other = 0;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        if (a[i] > other)
            other = a[i] - 30;
    printf("compares one value and stores another: %d\n", other);

    int capped = 0;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        if (capped < 10000)
            capped += a[i];
    printf("a condition on the sum: %d\n", capped);

    int truncated = 0;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        truncated += (a[i] - 50) * 0.25;
    printf("rounded at each step: %d\n", truncated);

    signed char narrow = 0;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        if (a[i] * 2 > narrow)
            narrow = a[i] * 2;
    printf("a maximum that wraps: %d\n", narrow);

    int reset = 0, kept = 0;
#pragma acc kernels
    for (int i = 0; i < COUNT; i++) {
        reset += a[i];
        if (a[i] == 0)
            reset = 0;
    }
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        if (a[i] % 2)
            b[kept++] = i;
    SHOW(int, b, "reset %d, compaction of %d", reset, kept);
    return 0;
}
