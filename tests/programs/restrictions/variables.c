#include <complex.h>

struct Mixed {
    int count;
    float weight;
};

void run(int *pointer, int n) {
    int x = 0;
    double complex z = 0;
    struct Mixed mixed = {0};
#pragma acc parallel private(x) firstprivate(x) // error: 'x' cannot be in both 'private' and
    x = 1;
#pragma acc parallel loop reduction(+:x) reduction(*:x) // error: 'reduction(+)' and 'reduction(*)'
    for (int i = 0; i < n; i++)
        x += i;
#pragma acc parallel loop reduction(max:z) // error: 'max' does not apply to 'z'
    for (int i = 0; i < n; i++)
        z = i;
#pragma acc parallel loop reduction(|:mixed) // error: '|' does not apply to 'mixed'
    for (int i = 0; i < n; i++)
        mixed.count |= i;
#pragma acc parallel loop reduction(+:pointer) // error: 'pointer'
    for (int i = 0; i < n; i++)
        pointer[0] += i;
#pragma acc parallel loop gang reduction(+:x)
    for (int i = 0; i < n; i++) {
#pragma acc loop vector reduction(max:x) // error: on the enclosing construct
        for (int j = 0; j < n; j++)
            x = j > x ? j : x;
    }
#pragma acc parallel vector_length(0) // error: 'vector_length'
    x = 1;
}
