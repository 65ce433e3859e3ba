// `routine seq` in each spelling, callees with no directive, structures, pointers and recursion.
// flags: -lm
#include "../parts/support.h"
#include <math.h>

typedef struct { double x, y; } Point;
static int in[N];
static long out[N];
static const int primes[4] = {2, 3, 5, 7};

#pragma acc routine seq
static int declared_first(int x);

static int named(int x);
#pragma acc routine(named) seq

static int named(int x) {
    return declared_first(x) + primes[x % 4];
}

#pragma acc routine
static void divide(int x, int *quotient, int parts[2]) {
    if (x == 0)
        return;
    *quotient = x / 7;
    parts[1] = x % 7;
}

static inline Point rotate(Point p) {
    p.x = -p.x;
    return (Point){p.y, p.x};
}

static double length(const Point *p) {
    return round(hypot(p->x, p->y));
}

#pragma acc routine seq
static int divisor(int a, int b) {
    return b == 0 ? a : divisor(b, a % b);
}

#pragma acc routine seq
static int search(int n, const int values[n], int wanted) {
    for (int i = 0; i < n; i++)
        if (values[i] == wanted)
            return i;
    return -1;
}

static void bump(long *cell) {
    cell[0] += cell[-1] % 7;
}

int main(void) {
    FILL(int, in, 1);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int quotient = -1, parts[2] = {0, 9};
        divide(in[i], &quotient, parts);
        out[i] = named(in[i]) + 100 * quotient + parts[1] + named(2.9);
    }
    SHOW(long, out, "spellings and pointer arguments");
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        const Point p = {3 * in[i], 4 * in[i]}, q = rotate(rotate(p));
        out[i] = length(&q) + rotate(p).y + p.x;
    }
    SHOW(long, out, "inferred, with structures");
#pragma acc parallel loop copyin(in)
    for (int i = 0; i < N; i++)
        out[i] = divisor(i, in[i]) + (i % 2 && search(40, in, in[i]) > 5);
    SHOW(long, out, "recursion and early return");
#pragma acc kernels copy(out)
    for (int i = 1; i < N; i++)
        bump(&out[i]);
    SHOW(long, out, "a dependence inside a callee");
    printf("on the host: %d %d\n", named(5), divisor(12, 18));
    return 0;
}

static int declared_first(int x) {
    return x * x;
}
