// Thermal lattice Boltzmann flow on the D2Q37 lattice: the command line, the time loop and the
// report. README.md describes the flows.
#define _POSIX_C_SOURCE 200809L
#include "flows.h"
#include "ranks.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST_SIDE = 40000, MOST_STEPS = 1000000000 };

typedef struct {
    Flow flow;
    int nx, ny, steps;
    FILE *picture; // on the first rank
    bool wants_picture;
} Request;

static Ranks ranks;

// Every rank must call it.
static _Noreturn void refuse(const char *format, ...) {
    if (ranks.own == 0) {
        va_list values;
        va_start(values, format);
        fputs("d2q37: ", stderr);
        vfprintf(stderr, format, values);
        fputs("\nusage: d2q37 rayleigh-taylor|shear-wave NX NY STEPS [PICTURE.ppm]\n", stderr);
        va_end(values);
    }
    stop_ranks();
    exit(EXIT_FAILURE);
}

static bool on_any_rank(bool condition) {
    return sum_over_ranks(condition) > 0.0;
}

static int read_number(const char *name, const char *text, int lowest, int highest) {
    char *end = NULL;
    const long number = strtol(text, &end, 10);
    if (*end != '\0' || number < lowest || number > highest)
        refuse("%s is '%s'; it must be a whole number from %d to %d", name, text, lowest, highest);
    return (int)number;
}

static Request read_request(int argc, char **argv) {
    if (argc != 5 && argc != 6)
        refuse("it takes 4 or 5 arguments, not %d", argc - 1);
    const bool is_wave = strcmp(argv[1], "shear-wave") == 0;
    if (!is_wave && strcmp(argv[1], "rayleigh-taylor") != 0)
        refuse("there is no flow named '%s'", argv[1]);
    Request request = {.flow = is_wave ? SHEAR_WAVE : RAYLEIGH_TAYLOR, .wants_picture = argc == 6};
    request.nx = read_number("NX", argv[2], 2 * HALO * ranks.count, LARGEST_SIDE);
    request.ny = read_number("NY", argv[3], 2 * HALO, LARGEST_SIDE);
    request.steps = read_number("STEPS", argv[4], 1, MOST_STEPS);
    const bool opens = request.wants_picture && ranks.own == 0;
    request.picture = opens ? fopen(argv[5], "wb") : NULL;
    const char *reason = strerror(errno);
    if (on_any_rank(opens && request.picture == NULL))
        refuse("cannot write %s: %s", argv[5], reason);
    return request;
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (on_any_rank(memory == NULL))
        refuse("there is no memory for an array of %.1f GB", 1e-9 * (double)(count * size));
    return memory;
}

static size_t field_size(const Lattice *lattice) {
    return Q * (size_t)lattice->width * (size_t)lattice->height;
}

static size_t edges_size(const Lattice *lattice) {
    return 2 * CROSSING * (size_t)lattice->height;
}

static Slab make_slab(int nx, int ny) {
    const int first = nx * ranks.own / ranks.count, end = nx * (ranks.own + 1) / ranks.count;
    Lattice lattice = {.width = end - first + 2 * HALO, .height = ny + 2 * HALO};
    lattice.now = allocate(field_size(&lattice), sizeof(double));
    lattice.next = allocate(field_size(&lattice), sizeof(double));
    lattice.leaving = allocate(edges_size(&lattice), sizeof(double));
    lattice.arriving = allocate(edges_size(&lattice), sizeof(double));
    return (Slab){nx, ny, first, lattice};
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Returns the time of the steps. A terminal's progress line is rewritten in place.
static double take_steps(Lattice *lattice, int steps) {
    const bool on_terminal = isatty(STDERR_FILENO);
    const int interval = 1 + (steps - 1) / (on_terminal ? 100 : 10);
    const double start = seconds_now();
    for (int step = 1; step <= steps; step++) {
        take_step(lattice);
        if (ranks.own == 0 && (step % interval == 0 || step == steps))
            fprintf(stderr, "step %d of %d%c", step, steps,
                    on_terminal && step < steps ? '\r' : '\n');
    }
    return seconds_now() - start;
}

static double run(Lattice *lattice, int steps) {
#if STAGE == WITH_DATA
    const size_t size = field_size(lattice), edges = edges_size(lattice);
    double *now = lattice->now, *next = lattice->next;
    double *leaving = lattice->leaving, *arriving = lattice->arriving;
#pragma acc enter data copyin(now[0:size], next[0:size]) create(leaving[0:edges], arriving[0:edges])
#endif
    const double seconds = take_steps(lattice, steps);
#if STAGE == WITH_DATA
    now = lattice->now;
    next = lattice->next;
#pragma acc exit data copyout(now[0:size]) delete(next[0:size], leaving[0:edges], arriving[0:edges])
#endif
    return seconds;
}

static Totals measure_all(const Slab *slab) {
    const Totals own = measure(slab);
    Totals all = {.bits = sum_bits_over_ranks(own.bits)};
    all.mass = sum_over_ranks(own.mass);
    all.kinetic_energy = sum_over_ranks(own.kinetic_energy);
    all.shear_wave = sum_over_ranks(own.shear_wave);
    return all;
}

static void report(const Request *request, const Slab *slab, Totals first, Totals last,
                   double seconds) {
    const double sites = (double)slab->nx * slab->ny, k = wave_number(slab);
    printf("mass change     %.2e\n", last.mass / first.mass - 1.0);
    printf("kinetic energy  %.9e a site\n", last.kinetic_energy / sites);
    if (request->flow == SHEAR_WAVE)
        printf("viscosity       %.5f, in theory %.5f\n",
               log(first.shear_wave / last.shear_wave) / (k * k * request->steps),
               slab->lattice.tau - 0.5);
    printf("field checksum  %016" PRIx64 "\n", last.bits);
    printf("time            %.4f s, %.1f million sites a second\n", seconds,
           1e-6 * sites * request->steps / seconds);
}

// Warm fluid is red, cold fluid blue, and their mixture white.
static void put_pixel(FILE *file, double temperature) {
    const double warmth = fmax(-1.0, fmin(1.0, (temperature - 1.0) / TEMPERATURE_STEP));
    const int strong = (int)(255.0 - 80.0 * fabs(warmth));
    const int weak = (int)(255.0 - 220.0 * fabs(warmth));
    fputc(warmth > 0.0 ? strong : weak, file);
    fputc((strong + 3 * weak) / 4, file);
    fputc(warmth > 0.0 ? weak : strong, file);
}

static void draw(const Slab *slab, FILE *file) {
    const int nx = slab->nx, ny = slab->ny;
    float(*rows)[nx] = allocate((size_t)ny, sizeof *rows);
    for (int x = HALO; x < slab->lattice.width - HALO; x++)
        for (int row = 0; row < ny; row++)
            rows[row][slab->offset + x - HALO] =
                (float)fluid_at(&slab->lattice, x, HALO + ny - 1 - row).temperature;
    merge_on_first_rank(rows[0], nx * ny);
    if (file != NULL) {
        fprintf(file, "P6\n%d %d\n255\n", nx, ny);
        for (int row = 0; row < ny; row++)
            for (int column = 0; column < nx; column++)
                put_pixel(file, rows[row][column]);
    }
    free(rows);
    if (on_any_rank(file != NULL && fclose(file) != 0))
        refuse("cannot write the picture: %s", strerror(errno));
}

int main(int argc, char **argv) {
    ranks = start_ranks();
    const Request request = read_request(argc, argv);
    Slab slab = make_slab(request.nx, request.ny);
    start_flow(request.flow, &slab);
    const Totals first = measure_all(&slab);
    const double seconds = run(&slab.lattice, request.steps);
    const Totals last = measure_all(&slab);
    if (!isfinite(last.mass))
        refuse("the flow became unstable; try a finer lattice");
    if (ranks.own == 0)
        report(&request, &slab, first, last, seconds);
    if (request.wants_picture)
        draw(&slab, request.picture);
    stop_ranks();
    return EXIT_SUCCESS;
}
