// Reductions of every arithmetic type, whose identities for min and max all differ.
#include "../parts/support.h"
#include <limits.h>
#include <stdbool.h>

static int a[N];

#define REDUCE(type, smallest, largest)                                                            \
    do {                                                                                           \
        type sum = 1, low = largest, high = smallest, mask = (type)-1;                             \
        _Pragma("acc parallel loop reduction(+:sum) reduction(min:low) reduction(max:high) reduction(&:mask)") \
        for (int i = 0; i < N; i++) {                                                              \
            const type top = largest - a[i] / 2, bottom = smallest + a[i] / 2;                     \
            sum += i % 500 == 0;                                                                   \
            low = top < low ? top : low;                                                           \
            high = bottom > high ? bottom : high;                                                  \
            mask &= (type)~(a[i] & 5);                                                             \
        }                                                                                          \
        printf(#type ": %lld %lld %lld %lld\n", (long long)sum, (long long)low, (long long)high,   \
               (long long)mask);                                                                   \
    } while (0)

int main(void) {
    FILL(int, a, 2);
    REDUCE(char, CHAR_MIN, CHAR_MAX);
    REDUCE(signed char, SCHAR_MIN, SCHAR_MAX);
    REDUCE(unsigned char, 0, UCHAR_MAX);
    REDUCE(short, SHRT_MIN, SHRT_MAX);
    REDUCE(unsigned short, 0, USHRT_MAX);
    REDUCE(int, INT_MIN, INT_MAX);
    REDUCE(unsigned, 0, UINT_MAX);
    REDUCE(long, LONG_MIN, LONG_MAX);
    REDUCE(unsigned long long, 0, ULLONG_MAX);

    bool any = false, all = true, counted = false;
    unsigned char wrapped = 0;
    long wide = 0;
    double real_any = 0;
#pragma acc parallel loop reduction(||:any, real_any) reduction(&&:all) reduction(+:counted, wrapped, wide)
    for (int i = 0; i < N; i++) {
        any = any || i == 12345;
        real_any = real_any || a[i] == 99;
        all = all && a[i] < 100;
        counted += i < 256;
        wrapped += a[i];
        wide += (long)a[i] << 33;
    }
    printf("mixed sizes: %d %g %d %d %d %ld\n", any, real_any, all, counted, wrapped, wide);
    return 0;
}
