// A histogram in OpenMP. Each thread counts into its own copy of the bins.
#include "problems.h"

void histogram_solve(const Histogram *histogram, Stopwatch *watch) {
    const int n = histogram->n, bins = histogram->bins;
    const float *samples = histogram->samples;
    int *counts = histogram->counts;

    while (next_repetition(watch)) {
        for (int pass = 0; pass < histogram->passes; pass++) {
            for (int bin = 0; bin < bins; bin++)
                counts[bin] = 0;
#pragma omp parallel for reduction(+:counts[0:bins])
            for (int i = 0; i < n; i++)
                counts[(int)(samples[i] * (float)bins)]++;
        }
    }
}
