// The main function of every benchmark program. Prints the best time in seconds, and only if the
// result was right.
#define _POSIX_C_SOURCE 200809L
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_REPETITIONS = 100 };

struct Stopwatch {
    int wanted; // Timed repetitions, after the warm-up.
    int started;
    double start;
    double best;
};

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool next_repetition(Stopwatch *watch) {
    if (watch->started > 1)
        watch->best = fmin(watch->best, seconds_now() - watch->start);
    if (watch->started > watch->wanted)
        return false;
    watch->started++;
    restart_repetition(watch);
    return true;
}

void restart_repetition(Stopwatch *watch) {
    watch->start = seconds_now();
}

int repetitions_run(const Stopwatch *watch) {
    return watch->started;
}

void *allocate(size_t count, size_t element_size) {
    void *memory = calloc(count, element_size);
    if (memory == NULL) {
        fprintf(stderr, "out of memory for %zu elements of %zu bytes\n", count, element_size);
        exit(EXIT_FAILURE);
    }
    return memory;
}

double scattered(uint64_t index) {
    uint64_t bits = index + 1;
    for (int round = 0; round < 3; round++) {
        bits *= 6364136223846793005U;
        bits ^= bits >> 29U;
    }
    return (double)(bits >> 40U) / (1 << 24);
}

bool expect_near(const char *what, double result, double reference, double tolerance) {
    if (fabs(result - reference) <= tolerance)
        return true;
    fprintf(stderr, "wrong result: %s is %.17g, and should be %.17g\n", what, result, reference);
    return false;
}

static int usage(const char *program) {
    fprintf(stderr, "usage: %s KERNEL small|full REPETITIONS (1 to %d)\n", program,
            MAX_REPETITIONS);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return usage(argv[0]);
    const bool full = strcmp(argv[2], "full") == 0;
    char *end = NULL;
    const long repetitions = strtol(argv[3], &end, 10);
    if ((!full && strcmp(argv[2], "small") != 0) || *end != '\0' || repetitions < 1 ||
        repetitions > MAX_REPETITIONS)
        return usage(argv[0]);

    Stopwatch watch = {.wanted = (int)repetitions, .best = INFINITY};
    if (!run_problem(argv[1], full ? SIZE_FULL : SIZE_SMALL, &watch))
        return EXIT_FAILURE;
    printf("%.6f\n", watch.best);
    return EXIT_SUCCESS;
}
