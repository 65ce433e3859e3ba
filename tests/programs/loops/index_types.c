// Narrow, wide and pointer indices, and ranges at the limits of their types.
#include "../parts/support.h"
#include <limits.h>

static long a[N];

int main(void) {
#pragma acc parallel loop copy(a)
    for (signed char c = -128; c < 127; c++)
        a[c + 128] = c;
    SHOW(long, a, "signed char");
#pragma acc parallel loop copy(a)
    for (short s = 30000; s > -30000; s -= 3)
        a[(30000 - s) / 3] += s;
    SHOW(long, a, "short, range wider than the type");
#pragma acc parallel loop copy(a)
    for (int i = INT_MAX - N; i < INT_MAX; i++)
        a[INT_MAX - 1 - i] = i;
    SHOW(long, a, "up to INT_MAX");
#pragma acc parallel loop copy(a)
    for (int i = -2000000000; i < 2000000000; i += 200000)
        a[i / 200000 + 10000] = i;
    SHOW(long, a, "int, range wider than the type");
#pragma acc parallel loop copy(a)
    for (unsigned i = UINT_MAX; i > UINT_MAX - N; i--)
        a[UINT_MAX - i] = i;
    SHOW(long, a, "down from UINT_MAX");
    const long base = 5000000000L;
#pragma acc parallel loop copy(a)
    for (long i = base; i < base * N; i += base)
        a[i / base] = i;
    SHOW(long, a, "64-bit start and step");
#pragma acc parallel loop copy(a)
    for (long i = 0; i < N; i++)
        a[i] = i * i * i;
    SHOW(long, a, "a small range keeps 64-bit arithmetic");
#pragma acc parallel loop copy(a)
    for (unsigned long i = LONG_MAX - 100ul; i <= LONG_MAX + 100ul; i++)
        a[i - (LONG_MAX - 100ul)] = (long)(i >> 1);
    SHOW(long, a, "across LONG_MAX");
#pragma acc parallel loop copy(a)
    for (long *p = a; p < a + N; p += 2)
        *p = p - a;
    SHOW(long, a, "pointer");
    return 0;
}
