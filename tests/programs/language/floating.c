// float and double: rounding, literals, conversions and special values, compared bit for bit.
#include "../parts/support.h"
#include <float.h>
#include <math.h>
#include <stdint.h>

static int in[N];
static int64_t out[9][N];

int main(void) {
    FILL(int, in, 3);
    const float third = 1.0f / 3.0f;
    const double zero = 0.0;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        union { double value; int64_t bits; } d;
        union { float value; int32_t bits; } f;
        d.value = in[i] / 7.0;
        out[0][i] = d.bits;
        f.value = third / (in[i] + 1);
        out[1][i] = f.bits;
        f.value = (float)(in[i] * 0.1);
        d.value = in[i] * 0.1f;
        out[2][i] = f.bits ^ d.bits;
        d.value = i % 3 == 0 ? 0x1.fffffffffffffp-1 : i % 3 == 1 ? 0.30000000000000004 : DBL_MAX;
        out[3][i] = d.bits;
        f.value = FLT_MIN / (in[i] + 2);
        d.value = DBL_MIN / (in[i] + 2);
        out[4][i] = f.bits + d.bits;
        out[5][i] = (int)((in[i] - 50) / 4.0) + (int64_t)(in[i] * 1e15) + (unsigned)(in[i] * 4e7) +
                    (int64_t)(float)(16777216 + i) + (int64_t)((double)(UINT64_MAX - i) / 4096);
        const double odd = i % 4 == 0 ? NAN : i % 4 == 1 ? -INFINITY : i % 4 == 2 ? -zero : 1 / zero;
        out[6][i] = (odd != odd) + 2 * (odd < 0) + 4 * !(odd >= 0) + 8 * (odd == 0) + 16 * !odd;
        out[7][i] = !!isnan(odd) + 2 * !!isinf(odd) + 4 * !!isfinite(odd) +
                    8 * (!isnan(odd) && signbit(odd)) + 16 * (odd == HUGE_VAL);
        out[8][i] = (int64_t)((1e17 + in[i]) - 1e17) + (fmax(odd, 1.0) == 1.0) + (fmin(2.0, odd) == 2.0);
    }
    const char *const labels[] = {"double division", "float division", "mixed precision",
                                  "literals", "subnormals", "conversions", "special values",
                                  "classification", "no reassociation"};
    for (int row = 0; row < 9; row++)
        SHOW(int64_t, out[row], "%s", labels[row]);
    return 0;
}
