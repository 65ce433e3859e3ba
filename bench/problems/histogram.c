// Set-up and check of the histogram. The samples have a triangular distribution, so the middle
// bins are the busiest. Each is made from the bin that it must fall in.
#include "problems.h"

#include <stdlib.h>

static const Histogram cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {.n = 1 << 23, .bins = 1024, .passes = 4},
    [SIZE_FULL] = {.n = 1 << 28, .bins = 1024, .passes = 50},
};

static void make_samples(int n, int bins, float *samples, int *counts) {
#pragma omp parallel for reduction(+ : counts[:bins])
    for (int i = 0; i < n; i++) {
        const uint64_t first = 2 * (uint64_t)i;
        const int bin = (int)(0.5 * (scattered(first) + scattered(first + 1)) * bins);
        samples[i] = (float)((bin + 0.125 * (1 + i % 7)) / bins);
        counts[bin]++;
    }
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    Histogram histogram = cases[size];
    float *samples = allocate((size_t)histogram.n, sizeof *samples);
    int *expected = allocate((size_t)histogram.bins, sizeof *expected);
    make_samples(histogram.n, histogram.bins, samples, expected);
    histogram.samples = samples;
    histogram.counts = allocate((size_t)histogram.bins, sizeof *histogram.counts);
    histogram_solve(&histogram, watch);
    int wrong = 0;
    for (int bin = 0; bin < histogram.bins; bin++)
        wrong += histogram.counts[bin] != expected[bin];
    free(samples);
    free(expected);
    free(histogram.counts);
    return expect_near("the number of wrong bins", wrong, 0, 0);
}
