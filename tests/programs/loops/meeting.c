// An unsigned index that counts down until it meets its limit, which may lie past zero.
#include "../parts/support.h"

static int a[N];

static void count_down(unsigned first, unsigned end) {
    unsigned i;
#pragma acc parallel loop copy(a)
    for (i = first; i != end; i--)
        a[i] += (int)i % 7 + 1;
    SHOW(int, a, "from %u to %u", first, end);
}

int main(void) {
    count_down(N - 1, -1u);
    count_down(-1u, -1u);
    count_down(900, 20);
    return 0;
}
