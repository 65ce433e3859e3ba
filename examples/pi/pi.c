// Computes pi as the integral of 4 / (1 + t^2) from 0 to 1. One directive is the whole port: the
// compiler finds that the loop is a sum and runs it in parallel.
//
//     gwc -acc -Minfo=accel pi.c -o pi && ./pi
#include <stdio.h>
#include <sys/time.h>

#ifndef TERMS
#define TERMS 9223372036L
#endif

int main(void) {
    struct timeval start, stop;
    gettimeofday(&start, NULL);

    double sum = 0.0;
#pragma acc kernels
    for (long i = 0; i < TERMS; i++) {
        double t = (i + 0.05) / TERMS;
        sum += 4.0 / (1.0 + t * t);
    }

    gettimeofday(&stop, NULL);
    printf("pi = %.13f\n", sum / TERMS);
    printf("Total time was %f seconds.\n",
           (double)(stop.tv_sec - start.tv_sec) + 1e-6 * (double)(stop.tv_usec - start.tv_usec));
    return 0;
}
