// gang, worker and vector in each arrangement, with sizes that do not divide the trip counts.
#include "../parts/support.h"

enum { X = 19, Y = 7, Z = 67 };
static int a[X][Y][Z];

#define PRAGMA(text) _Pragma(#text)
#define NEST(construct, outer, middle, inner)                                                      \
    PRAGMA(acc construct loop outer)                                                               \
    for (int i = 0; i < X; i++)                                                                    \
        PRAGMA(acc loop middle)                                                                    \
        for (int j = 0; j < Y; j++)                                                                \
            PRAGMA(acc loop inner)                                                                 \
            for (int k = 0; k < Z; k++)                                                            \
                a[i][j][k] += i * 1000 + j * 100 + k;                                              \
    SHOW(int, a, #construct " " #outer " / " #middle " / " #inner)

int main(void) {
    NEST(parallel, gang, worker, vector);
    NEST(parallel, gang worker, seq, vector);
    NEST(parallel, gang, worker vector, seq);
    NEST(parallel, gang worker vector, seq, seq);
    NEST(parallel, seq, seq, gang vector);
    NEST(parallel, worker num_gangs(1), vector, seq);
    NEST(parallel, independent, independent, independent);
    NEST(parallel, auto, auto, auto);
    NEST(parallel, gang(static:2), seq, worker);
    NEST(parallel, gang(static:*), vector, seq);
    NEST(kernels, gang(5), worker(2), vector(32));
    NEST(kernels, independent gang(num:3), seq, independent vector(length:64));
    NEST(kernels, seq, gang, vector);
    NEST(serial, gang, worker, vector);
    return 0;
}
