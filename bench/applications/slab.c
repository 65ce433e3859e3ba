// Times the parts of one rank's step of examples/d2q37, for the model of its scaling. For 1, 2, 4
// and 8 ranks it prints that number, the bytes that a rank sends, and the seconds for packing, the
// bulk, the edges with unpacking, and a download, an upload and a host copy of those bytes.
//
// usage: slab NX NY
#include "../../examples/d2q37/lattice.h"
#include "../memory/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { QUEUE = 1, REPETITIONS = 10 };

static size_t edges_size(const Lattice *lattice) {
    return 2 * CROSSING * (size_t)lattice->height;
}

static void pack(const Lattice *lattice) {
    pack_edges(lattice, lattice->leaving, QUEUE);
}

static void bulk(const Lattice *lattice) {
    advance_columns(lattice, 2 * HALO, lattice->width - 2 * HALO, QUEUE);
}

static void edges(const Lattice *lattice) {
    unpack_halos(lattice, lattice->leaving, QUEUE);
    advance_columns(lattice, HALO, 2 * HALO, QUEUE);
    advance_columns(lattice, lattice->width - 2 * HALO, lattice->width - HALO, QUEUE);
}

static void download(const Lattice *lattice) {
    acc_update_self(lattice->leaving, edges_size(lattice) * sizeof(double));
}

static void upload(const Lattice *lattice) {
    acc_update_device(lattice->leaving, edges_size(lattice) * sizeof(double));
}

static void host_copy(const Lattice *lattice) {
    memcpy(lattice->arriving, lattice->leaving, edges_size(lattice) * sizeof(double));
}

static void print_best_time(void part(const Lattice *), const Lattice *lattice) {
    double best = INFINITY;
    for (int repetition = 0; repetition < REPETITIONS; repetition++) {
        const double start = seconds_now();
        part(lattice);
        acc_wait(QUEUE);
        best = fmin(best, seconds_now() - start);
    }
    printf(" %.9f", best);
}

static void fill_at_rest(double *f, size_t sites) {
#pragma acc parallel loop collapse(2) present(f[0:Q * sites])
    for (int p = 0; p < Q; p++)
        for (size_t site = 0; site < sites; site++)
            f[p * sites + site] = weight[p];
}

static void time_slab(int ranks, int nx, int ny) {
    Lattice lattice = {.width = nx / ranks + 2 * HALO, .height = ny + 2 * HALO, .tau = 0.8};
    const size_t sites = (size_t)lattice.width * (size_t)lattice.height;
    const size_t crossing = edges_size(&lattice);
    double *fields = malloc(2 * Q * sites * sizeof *fields);
    double *leaving = malloc(crossing * sizeof *leaving);
    lattice.arriving = malloc(crossing * sizeof *lattice.arriving);
    if (fields == NULL || leaving == NULL || lattice.arriving == NULL) {
        fputs("slab: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    lattice.now = fields;
    lattice.next = fields + Q * sites;
    lattice.leaving = leaving;
#pragma acc data create(fields[0:2 * Q * sites], leaving[0:crossing])
    {
        fill_at_rest(lattice.now, sites);
        printf("%d %zu", ranks, crossing * sizeof(double));
        void (*const parts[])(const Lattice *) = {pack, bulk, edges, download, upload, host_copy};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
            print_best_time(parts[i], &lattice);
        putchar('\n');
    }
    free(fields);
    free(leaving);
    free(lattice.arriving);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return EXIT_FAILURE;
    for (int ranks = 1; ranks <= 8; ranks *= 2)
        time_slab(ranks, atoi(argv[1]), atoi(argv[2]));
    return EXIT_SUCCESS;
}
