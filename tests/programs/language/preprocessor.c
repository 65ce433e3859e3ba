// Macros in and round directives, _Pragma, continuations and comments.
// flags: -DFROM_COMMAND_LINE=3
#include "../parts/support.h"

#define PRAGMA(text) _Pragma(#text)
#define PARALLEL_FOR(index, count, ...)                                                            \
    PRAGMA(acc parallel loop __VA_ARGS__) for (int index = 0; index < (count); index++)
#define TWICE(statement) statement statement
#define HALF (N / 2)
#define WHOLE(array) array[0:N]
#define CLAUSES copyin(WHOLE(a)) copy(WHOLE(b))
#define CONSTRUCT kernels
#define LARGER(x, y) ((x) > (y) ? (x) : (y))

static int a[N], b[N];

int main(void) {
    FILL(int, a, 9);
    PARALLEL_FOR(i, N, copyout(b)) b[i] = LARGER(a[i], 50) * FROM_COMMAND_LINE;
    SHOW(int, b, "_Pragma in a macro");

    TWICE(PARALLEL_FOR(i, HALF, copy(b[0:HALF])) { b[i] += i; })
    SHOW(int, b, "two regions on one line");

#pragma acc CONSTRUCT loop CLAUSES
    for (int i = 0; i < N; i++)
        b[i] -= a[i] + __LINE__;
    SHOW(int, b, "macros for a construct and clauses");

    long sum = 0;
    #  pragma   acc parallel /* a comment, with (brackets */ loop \
        copyin ( a [ 0 : N ] ) , \
        reduction( + : sum ) // and another
    // A comment between the directive and its loop.

    for (int i = 0; i < N; i++) {
#if FROM_COMMAND_LINE > 2
        sum += a[i];
#else
        sum -= a[i];
#endif
    }
    printf("spacing and comments: %ld\n", sum);

#if 0
#pragma acc this is never read
#endif
    printf("%s\n", "#pragma acc parallel is only text here");

    _Pragma("acc parallel loop copy(b[N > 5 ? 1 : 0 : N > 5 ? N - 1 : N])")
    for (int i = 1; i < N; i++) {
#pragma GCC unroll 2
        for (int j = 0; j < 4; j++)
            b[i] += j;
    }
    SHOW(int, b, "colons inside bounds");
    return 0;
}
