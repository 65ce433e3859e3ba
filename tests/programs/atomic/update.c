// atomic update with every operator and in every form, on types of every size.
#include "../parts/support.h"

#define ATOMIC _Pragma("acc atomic update")

static int keys[N];

#define HISTOGRAM(type)                                                                            \
    do {                                                                                           \
        type bins[7] = {0};                                                                        \
        _Pragma("acc parallel loop copy(bins)") for (int i = 0; i < N; i++) {                      \
            _Pragma("acc atomic") bins[keys[i] % 7] += 3;                                          \
            ATOMIC bins[keys[i] % 5]--;                                                            \
        }                                                                                          \
        SHOW(type, bins, #type);                                                                   \
    } while (0)

int main(void) {
    FILL(int, keys, 1);
    HISTOGRAM(unsigned char);
    HISTOGRAM(short);
    HISTOGRAM(int);
    HISTOGRAM(unsigned long);
    HISTOGRAM(float);
    HISTOGRAM(double);

    unsigned product = 1, both = ~0u, either = 0, parity = 0;
    unsigned long left = 1, right = 1ul << 60;
    int up = 0, flipped = 5, mixed = 0;
    double halved = 1 << 30, inverted = 4;
    struct { char tag; long count; } record = {0};
#pragma acc parallel loop copy(product, both, either, parity, left, right, up, flipped, mixed, halved, inverted, record)
    for (int i = 0; i < N; i++) {
        ATOMIC product *= 2 * keys[i] + 1;
        ATOMIC both = both & ~(1u << keys[i] % 20);
        ATOMIC either = (1u << keys[i] % 21) | either;
        ATOMIC parity ^= i * keys[i];
        ATOMIC ++up;
        ATOMIC flipped = 100 - flipped;
        ATOMIC mixed += 1.75;
        ATOMIC record.count = record.count - keys[i] * 2;
        if (i % 1000 == 0) {
            ATOMIC left <<= 1;
            ATOMIC right = right >> 2;
            ATOMIC halved /= 2;
            ATOMIC inverted = 64 / inverted;
        }
    }
    printf("bits: %u %x %x %x %lu %lu\n", product, both, either, parity, left, right);
    printf("arithmetic: %d %d %d %ld %g %g\n", up, flipped, mixed, record.count, halved, inverted);

    int per_gang[33];
#pragma acc parallel loop gang copyout(per_gang)
    for (int g = 0; g < 33; g++) {
        int count = 0;
        ATOMIC count += 1000;
#pragma acc loop vector
        for (int i = 0; i < 257; i++)
            if (keys[i] > g) {
                ATOMIC count++;
            }
        per_gang[g] = count;
    }
    SHOW(int, per_gang, "on a gang's private variable");
    return 0;
}
