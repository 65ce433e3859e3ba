// A region in a header, compiled into both files of several_files.c.
#include "../../parts/support.h"

void other_file(int *data);

static inline void scale_all(int *data, int factor) {
#pragma acc parallel loop present(data[0:N])
    for (int i = 0; i < N; i++)
        data[i] *= factor;
}
