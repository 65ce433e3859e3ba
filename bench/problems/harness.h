// What every benchmark program shares: the command line, the stopwatch and the verdict.
//
// A program is harness.c, one problem (set-up and check) and one version of that problem's loops.
#ifndef GANGWAY_BENCH_HARNESS_H
#define GANGWAY_BENCH_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { SIZE_SMALL, SIZE_FULL, SIZE_COUNT } Size;

typedef struct Stopwatch Stopwatch;

// Ends the repetition in progress and starts the next, or returns false after the last. The first
// repetition is a warm-up. The device must have finished its work before each call.
bool next_repetition(Stopwatch *watch);

// Leaves out of the current repetition's time everything that it has done so far.
void restart_repetition(Stopwatch *watch);

// How many repetitions have run, the warm-up included.
int repetitions_run(const Stopwatch *watch);

// Zeroed memory. Exits with a message when there is none.
void *allocate(size_t count, size_t element_size);

// A number in [0, 1) with 24 bits that looks random, and depends only on `index`.
double scattered(uint64_t index);

// Whether a result is within `tolerance` of its reference. Prints both when it is not.
bool expect_near(const char *what, double result, double reference, double tolerance);

// Defined by each problem: sets up `kernel`, runs the linked version and checks its result.
bool run_problem(const char *kernel, Size size, Stopwatch *watch);

#ifdef __cplusplus
}
#endif

#endif
