// Every integer type: promotions, wrap-around, division, shifts and conversions.
#include "../parts/support.h"
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

enum Colour { RED = -2, GREEN, BLUE = 70000 };

static int in[N];
static char plain[N];
static signed char tiny[N];
static unsigned char byte[N];
static short half[N];
static unsigned short word[N];
static unsigned whole[N];
static long wide[N];
static unsigned long long huge[N];
static bool truth[N];
static enum Colour colour[N];

int main(void) {
    FILL(int, in, 1);
    const signed char minus = -7;
    const unsigned short large = 65000;
    const long long far = -(1LL << 40) - 3;
    const bool yes = true;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        plain[i] = (char)(in[i] * 5);
        tiny[i] = (signed char)(in[i] * minus);
        byte[i] = (unsigned char)~in[i];
        half[i] = (short)(i * 37 - large);
        word[i] = (unsigned short)(large + i);
        whole[i] = 0u - (unsigned)i * 2654435761u;
        wide[i] = far * in[i] + i;
        huge[i] = ULLONG_MAX / (unsigned)(i + 1) * 0x9e3779b97f4a7c15ull;
        truth[i] = (in[i] & 6) << 8;
        colour[i] = in[i] % 3 == 0 ? RED : in[i] % 3 == yes ? GREEN : BLUE;
    }
    SHOW(char, plain, "char");
    SHOW(signed char, tiny, "signed char");
    SHOW(unsigned char, byte, "unsigned char");
    SHOW(short, half, "short");
    SHOW(unsigned short, word, "unsigned short");
    SHOW(unsigned, whole, "unsigned");
    SHOW(long, wide, "long");
    SHOW(unsigned long long, huge, "unsigned long long");
    SHOW(bool, truth, "bool");
    SHOW(enum Colour, colour, "enum");

    static int64_t out[8][N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        const int v = in[i] - 50;
        out[0][i] = v / 7 * 1000 + v % 7 + v / 8 * 100000 + v % -8 * 10;
        out[1][i] = (v >> 2) + (int64_t)((unsigned)v >> 2) + ((int64_t)1 << (i & 31) << 20);
        out[2][i] = ((unsigned)v < 10u) + 2 * (v < 10L) + 4 * (plain[i] < 0) + 8 * (colour[i] < 0);
        out[3][i] = byte[i] + byte[i] - (tiny[i] & 0xff) + -word[i] + !half[i];
        out[4][i] = whole[i] * whole[i] + (whole[i] + (int64_t)whole[i]);
        out[5][i] = (int64_t)(huge[i] >> 3) / (wide[i] | 1) + (int64_t)(huge[i] % 1000003u);
        out[6][i] = (int64_t)INT_MIN + '\377' + '\n' + 0x80000000 + 017 + (LLONG_MIN < far);
        out[7][i] = sizeof tiny[i] + 10 * sizeof(tiny[i] + tiny[i]) + 100 * sizeof 'a' +
                    1000 * _Alignof(long);
    }
    const char *const labels[] = {"division",      "shifts",  "comparisons", "promotions",
                                  "unsigned wrap", "64 bits", "literals",    "sizeof"};
    for (int row = 0; row < 8; row++)
        SHOW(int64_t, out[row], "%s", labels[row]);
    return 0;
}
