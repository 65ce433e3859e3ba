// Many live mappings, reused addresses, and transfers large enough to be split.
#include "../parts/support.h"

enum { BLOCKS = 300, LARGE = 9 * 1024 * 1024 + 13 };

static int *create(int count, int seed) {
    int *block = malloc(count * sizeof *block);
    FILL_N(block, count, seed);
#pragma acc enter data copyin(block[0:count])
    return block;
}

static long destroy(int *block, int count) {
    long sum = 0;
#pragma acc parallel loop present(block[0:count])
    for (int i = 0; i < count; i++)
        block[i] += i;
#pragma acc exit data copyout(block[0:count])
    for (int i = 0; i < count; i++)
        sum += block[i];
    free(block);
    return sum;
}

int main(void) {
    static int *blocks[BLOCKS];
    static long sums[BLOCKS];
    for (int b = 0; b < BLOCKS; b++)
        blocks[b] = create(b + 1, b);
    for (int step = 0; step < BLOCKS; step++) {
        const int b = step * 7 % BLOCKS;
        sums[b] = destroy(blocks[b], b + 1);
        if (b % 3 == 0)
            sums[b] += destroy(create(b + 1, 1), b + 1);
    }
    SHOW(long, sums, "released out of order");

    unsigned char *bytes = malloc(LARGE + 1), *odd = bytes + 1;
    FILL_N(odd, LARGE, 2);
#pragma acc parallel loop copy(odd[0:LARGE])
    for (int i = 0; i < LARGE; i += 4099)
        odd[i] += odd[LARGE - 1];
    SHOW_N(odd, LARGE, "large and unaligned");
    free(bytes);
    return 0;
}
