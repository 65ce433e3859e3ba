// A parallel loop whose index must wrap round to end it has no trip count.
#include <stddef.h>

void fill(int *a, size_t n) {
#pragma acc parallel loop copy(a[0:n])
    for (size_t i = n - 1; i < n; i--) // error: towards it
        a[i] = 1;
#pragma acc parallel loop copy(a[0:n])
    for (unsigned char i = 250; i != 4; i++) // error: towards it
        a[i] = 3;
}
