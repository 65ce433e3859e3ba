// Prints the rate of the driver's own copy within the device, in bytes read and written a second.
//
// usage: copy MEGABYTES
#include "../memory/clock.h"

#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    const size_t bytes = argc == 2 ? strtoul(argv[1], NULL, 10) << 20 : 0;
    void *from = acc_malloc(bytes), *to = acc_malloc(bytes);
    if (from == NULL || to == NULL) {
        fputs("copy: the device has no room\n", stderr);
        return EXIT_FAILURE;
    }
    double *values = from;
#pragma acc parallel loop deviceptr(values)
    for (size_t i = 0; i < bytes / sizeof *values; i++)
        values[i] = (double)i;
    double best = INFINITY;
    for (int repetition = 0; repetition < 4; repetition++) {
        const double start = seconds_now();
        for (int pass = 0; pass < 10; pass++)
            acc_memcpy_device_async(to, from, bytes, 1);
        acc_wait(1);
        best = fmin(best, (seconds_now() - start) / 10);
    }
    printf("%.0f\n", 2.0 * (double)bytes / best);
    return EXIT_SUCCESS;
}
