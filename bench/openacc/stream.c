// Triad and dot product in OpenACC.
#include "problems.h"

static double triad_and_dot(int n, double scale, double *a, const double *b, const double *c) {
#pragma acc parallel loop present(a[0:n], b[0:n], c[0:n])
    for (int i = 0; i < n; i++)
        a[i] = b[i] + scale * c[i];

    double dot = 0.0;
#pragma acc parallel loop present(a[0:n], b[0:n]) reduction(+:dot)
    for (int i = 0; i < n; i++)
        dot += a[i] * b[i];
    return dot;
}

double stream_solve(const Stream *stream, Stopwatch *watch) {
    const int n = stream->n;
    double *a = stream->a;
    const double *b = stream->b, *c = stream->c;
    double total = 0.0;

#pragma acc data copyout(a[0:n]) copyin(b[0:n], c[0:n])
    while (next_repetition(watch)) {
        total = 0.0;
        for (int pass = 1; pass <= stream->passes; pass++)
            total += triad_and_dot(n, pass, a, b, c);
    }
    return total;
}
