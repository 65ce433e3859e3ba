// Two files whose regions have the same function name and line, and share a header's region.
// sources: parts/other_file.c
#include "parts/shared_region.h"

static int values[N];

static void work(int *data) {
#pragma acc parallel loop present(data[0:N])
    for (int i = 0; i < N; i++)
        data[i] += i;
}

int main(void) {
    FILL(int, values, 10);
#pragma acc data copy(values)
    {
        work(values);
        scale_all(values, 2);
        other_file(values);
    }
    SHOW(int, values, "both files");
    return 0;
}
