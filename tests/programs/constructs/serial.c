// The serial construct keeps program order, whatever its loops are marked.
#include "../parts/support.h"

static long a[N];

int main(void) {
    FILL(long, a, 2);
    long total = 5, largest = 0;
    int position = -1;
#pragma acc serial copy(position)
    {
        for (int i = 1; i < N; i++)
            a[i] += a[i - 1];
        int low = 0, high = N;
        while (low < high) {
            const int middle = (low + high) / 2;
            if (a[middle] < 123456)
                low = middle + 1;
            else
                high = middle;
        }
        position = low;
    }
    SHOW(long, a, "prefix sums, found at %d", position);

#pragma acc serial loop reduction(+:total) reduction(max:largest)
    for (int i = 0; i < N; i++) {
        total += a[i];
        largest = a[i] % 997 > largest ? a[i] % 997 : largest;
    }
    printf("serial loop: %ld %ld\n", total, largest);

    int window[3] = {1, 2, 3}, scratch;
#pragma acc serial firstprivate(window) private(scratch)
    {
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            a[i] = window[i % 3] + i;
        scratch = a[N - 1] % 100;
#pragma acc loop vector
        for (int i = 0; i < N; i++)
            a[i] -= scratch;
    }
    SHOW(long, a, "one loop after another");

#pragma acc serial reduction(+:total)
    total += a[7];
    printf("reduction on the construct: %ld\n", total);
    return 0;
}
