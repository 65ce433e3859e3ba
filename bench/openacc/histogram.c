// A histogram in OpenACC.
#include "problems.h"

void histogram_solve(const Histogram *histogram, Stopwatch *watch) {
    const int n = histogram->n, bins = histogram->bins;
    const float *samples = histogram->samples;
    int *counts = histogram->counts;

#pragma acc data copyin(samples[0:n]) copyout(counts[0:bins])
    while (next_repetition(watch)) {
        for (int pass = 0; pass < histogram->passes; pass++) {
#pragma acc parallel loop
            for (int bin = 0; bin < bins; bin++)
                counts[bin] = 0;
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
                const int bin = (int)(samples[i] * (float)bins);
#pragma acc atomic update
                counts[bin]++;
            }
        }
    }
}
