/* A short inner loop whose iterations all update one place stays with its thread. */
// no-remark: collapse(2)
#include <stdio.h>

enum { CELLS = 50000, FACES = 6 };
static int totals[CELLS];

int main(void) {
#pragma acc parallel loop copy(totals)
    for (int cell = 0; cell < CELLS; cell++) {
#pragma acc loop
        for (int face = 0; face < FACES; face++) {
#pragma acc atomic
            totals[cell] += cell + face;
        }
    }
    long sum = 0;
    for (int cell = 0; cell < CELLS; cell++)
        sum += totals[cell];
    printf("%ld\n", sum);
    return 0;
}
