// The second file of several_files.c. Its region must stay on the same line as that file's, and
// in a function of the same name.
#include "shared_region.h"

static const int modulus = 1009;

static void work(int *data) {
#pragma acc parallel loop present(data[0:N])
    for (int i = 0; i < N; i++)
        data[i] %= modulus;
}

void other_file(int *data) {
    work(data);
    scale_all(data, 3);
}
