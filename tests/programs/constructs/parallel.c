// The parallel construct: several loops, code between them, and scalars that are firstprivate.
// remark: Generating copyin(a
// remark: Generating copyout(b
// remark: #pragma acc loop gang
#include "../parts/support.h"

static int a[N], b[N], c[N];

int main(void) {
    FILL(int, a, 1);
    FOR_EACH_TRIP_COUNT(n) {
#pragma acc parallel copyin(a[0:n]) copyout(b[0:n]) copy(c)
        {
            int scale = n % 7;
            scale += 2;
#pragma acc loop
            for (int i = 0; i < n; i++)
                b[i] = a[i] * scale;
            scale *= 5;
#pragma acc loop gang vector
            for (int i = 0; i < n / 2; i++)
                c[i] += a[i] + scale;
        }
        SHOW(int, b, "first of two loops, %d trips", n);
        SHOW(int, c, "second of two loops, %d trips", n);
    }

    for (int choice = 0; choice < 2; choice++) {
#pragma acc parallel
        {
            if (choice) {
#pragma acc loop gang
                for (int i = 0; i < 257; i++)
                    c[i] += 1;
            } else {
#pragma acc loop gang vector
                for (int i = 0; i < N; i++)
                    c[i] *= 2;
            }
        }
        SHOW(int, c, "loops under a condition, %d", choice);
    }

    // With the same static schedule, an iteration belongs to the same gang in both loops.
#pragma acc parallel num_gangs(8)
    {
#pragma acc loop gang(static:1)
        for (int i = 0; i < 257; i++)
            b[i] = a[i] + 1;
#pragma acc loop gang(static:1)
        for (int i = 0; i < 257; i++)
            c[i] = 2 * b[i];
    }
    SHOW(int, c, "matching static schedules");

    int result = 0;
#pragma acc parallel num_gangs(1) num_workers(4) vector_length(32) copy(result)
    result += a[5] + 1;
    printf("one gang, no loop: %d\n", result);
#pragma acc parallel
    {
    }
    return 0;
}
