// Prints four rates in GB/s, each the best of three: `update` of 1 GB from malloc to the device and
// back, then the link's own in both directions, which is the driver's copy of its pinned memory.
#include "clock.h"

#include <dlfcn.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 1 << 30, REPETITIONS = 3 };

typedef void Copy(char *host);

static int (*driver_copy)(void *destination, const void *source, size_t size);
static int (*driver_wait)(void);
static void *device;

static void update_device(char *host) {
#pragma acc update device(host[0:SIZE])
}

static void update_self(char *host) {
#pragma acc update self(host [0:SIZE])
}

static void link_to_device(char *host) {
    if (driver_copy(device, host, SIZE) != 0 || driver_wait() != 0)
        exit(EXIT_FAILURE);
}

static void link_to_host(char *host) {
    if (driver_copy(host, device, SIZE) != 0 || driver_wait() != 0)
        exit(EXIT_FAILURE);
}

static void print_rate(Copy *copy, char *host) {
    double best = 0;
    copy(host);
    for (int i = 0; i < REPETITIONS; i++) {
        const double start = seconds_now();
        copy(host);
        const double rate = SIZE / (seconds_now() - start) / 1e9;
        best = rate > best ? rate : best;
    }
    printf("%.1f ", best);
}

int main(void) {
    char *host = malloc(SIZE);
    if (!host)
        return EXIT_FAILURE;
    for (int i = 0; i < SIZE; i += 4096)
        memset(host + i, i / 4096 % 101, 4096);
    device = acc_create(host, SIZE);
    print_rate(update_device, host);
    memset(host, -1, SIZE);
    print_rate(update_self, host);
    for (int i = 0; i < SIZE; i += 61)
        if (host[i] != i / 4096 % 101)
            return EXIT_FAILURE;

    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    void *pinned = NULL;
    if (!driver)
        return EXIT_FAILURE;
    int (*allocate)(void **, size_t, unsigned) = dlsym(driver, "cuMemHostAlloc");
    driver_copy = dlsym(driver, "cuMemcpy");
    driver_wait = dlsym(driver, "cuCtxSynchronize");
    if (allocate(&pinned, SIZE, 0) != 0)
        return EXIT_FAILURE;
    print_rate(link_to_device, pinned);
    print_rate(link_to_host, pinned);
    printf("\n");
}
