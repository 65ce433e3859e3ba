// devices: emulate nvidia
// fails: values is not present
// A section with no elements counts as present for as long as it is mapped, as on a rank with no
// share of an array.
#include <stdio.h>

static int scatter(double *values, const int *first, int count) {
    int stores = 0;
#pragma acc parallel loop copyin(first[0:4]) reduction(+:stores)
    for (int row = 0; row < 4; row++) {
        for (int i = first[row]; i < count; i++) {
            values[2 * i + row] = 1;
            stores++;
        }
    }
#pragma acc parallel loop present(values)
    for (int i = 0; i < count; i++)
        values[i] += 1;
    return stores;
}

int main(int argc, char **argv) {
    (void)argv;
    static double storage[1];
    const int first[4] = {0}, count = argc - 1;
    double *values = storage;
#pragma acc enter data copyin(values[0:count])
#pragma acc data copy(values[0:count])
    printf("%d\n", scatter(values, first, count));
    printf("%d\n", scatter(values, first, count));
#pragma acc exit data delete(values[0:count])
#pragma acc data create(values[0:count])
    printf("%d\n", scatter(values, first, count));
    fflush(stdout);
    printf("%d\n", scatter(values, first, count));
}
