// Each form of loop header, at each edge of a warp and a block.
#include "../parts/support.h"

static int a[N + 8];

int main(void) {
    FOR_EACH_TRIP_COUNT(n) {
        int outside;
        const int stride = n % 5 + 2, backwards = -stride;
        FILL(int, a, 1);
#pragma acc data copy(a)
        {
#pragma acc parallel loop
            for (int i = 0; i < n; ++i)
                a[i] += 1;
#pragma acc parallel loop
            for (outside = 1; outside <= n; outside = outside + 1)
                a[outside] *= 2;
#pragma acc parallel loop
            for (int i = n - 1; i >= 0; i--)
                a[i] += i;
#pragma acc parallel loop
            for (int i = n; 0 < i; i -= 3)
                a[i] ^= 0x55;
#pragma acc parallel loop
            for (long i = -5; n - 5 > i; i += stride)
                a[i + 5] -= 7;
#pragma acc parallel loop
            for (int i = n; i > 1; i += backwards)
                a[i] *= 3;
#pragma acc parallel loop
            for (size_t i = n; i > 0; --i)
                a[i - 1] += 11;
#pragma acc parallel loop
            for (unsigned i = 2; i < (unsigned)n; i = 4 + i)
                a[i] = -a[i];
#pragma acc parallel loop
            for (int i = 0; i != n; i++)
                a[i] += 13;
#pragma acc parallel loop
            for (int i = n + 5; i < 3; i++)
                a[i] = 0;
        }
        SHOW(int, a, "%d trips", n);
    }
    return 0;
}
