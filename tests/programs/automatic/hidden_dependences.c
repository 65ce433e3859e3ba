// Dependences that hide behind temporaries, wrapping, calls, unions and control flow.
// remark: Loop carried dependence of a prevents parallelization
// remark: Loop carried dependence of carry prevents parallelization
// remark: Loop carried dependence of counter prevents parallelization
// remark: Scalar last value needed after loop for found
// remark: Loop with multiple exits
#include "../parts/support.h"

enum { COUNT = 3000 };
static int a[2 * COUNT], b[2 * COUNT], counter[1];
static union {
    int words[COUNT];
    short halves[2 * COUNT];
} both;

static void shift(int *target, int i) {
    for (int k = 0; k < 2; k++)
        if (i + k < COUNT)
            target[i + k] = (target[i + k] * 3 + i) % 1009;
}

static int next(int *count) {
    for (int k = 0; k < 3; k++)
        *count += k;
    return *count;
}

static void based_on_restrict(int n, int *restrict p) {
    const int *q = p + 1;
#pragma acc kernels
    for (int i = 0; i < n; i++)
        p[i] = q[i] + i % 7;
}

#define KERNELS _Pragma("acc kernels")
#define CASE(name, ...)                                                                            \
    do {                                                                                           \
        FILL(int, a, 1);                                                                           \
        FILL(int, b, 2);                                                                           \
        KERNELS for (int i = 0; i < n; i++){__VA_ARGS__};                                          \
        SHOW(int, a, name " %d %d", carry, found);                                                 \
    } while (0)

int main(int argc, char **argv) {
    (void)argv;
    const int n = COUNT + 1 - argc, zero = argc - 1;
    const unsigned large = 0x80000000u + (unsigned)zero;
    int carry = 1, found = -1;
    CASE("narrowed", a[(unsigned char)i] = (a[(unsigned char)i] * 3 + i) % 1009;);
    CASE("wrapped", unsigned at = (unsigned)i * large * 2; a[at] = (a[at] * 3 + i) % 1009;);
    CASE("halved", a[i / 2] = (a[i / 2] * 3 + i) % 1009;);
    CASE("masked", a[i & 1023] = (a[i & 1023] * 3 + i) % 1009;);
    CASE("periodic", a[i] = a[(i + 1) % n] + 1;);
    CASE("chosen", int at = i; if (b[i] > 50) at = i + 1; a[at] = (a[at] * 3 + i) % 1009;);
    CASE("switched", int at = i; switch (b[i] % 3) {
        case 0: at++; /* falls through */
        case 1: a[at] = (a[at] * 3 + i) % 1009;
    });
    CASE("skipped", int at = i + 1; do { if (b[i] > 50) break; at = i; } while (0); a[at] = i;);
    CASE("searched", int at = i; while (b[at] < 90 && at < n) at++; a[at] = i;);
    CASE("jumped", int at = i + 1; if (b[i] > 50) goto store; at = i; store: a[at] = i;);
    CASE("picked", int *p = b[i] > 50 ? a : a + 1; p[i] = i;);
    CASE("reloaded", b[0] = i % 2; a[i + b[0]] = i;);
    CASE("called", shift(a, i););
    CASE("counted", a[i] = next(counter););
    CASE("carried", a[i] = carry; carry = b[i];);
    CASE("prefixed", int sum = carry + b[i]; carry = sum; a[i] = sum;);
    CASE("truncated", carry += b[i] % 2 - 0.5;);
    CASE("stale", int old = carry; for (int k = 0; k < 3; k++) carry = old + k;);
    CASE("continued", if (b[i] > 50) continue; found = i;);
    CASE("stopped", if (b[i] == 99 && i > 1000) break; a[i] = i;);
    CASE("overlaid", both.words[i] = both.halves[i] + 1; a[i] = both.words[i];);
    based_on_restrict(n, a);
    SHOW(int, a, "based on a restricted pointer");
    return 0;
}
