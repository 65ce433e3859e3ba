// Static and stack arrays work with no clauses: by name, by a pointer of unknown extent, and at the
// end of a chain that passes through the heap.
// flags: -gpu=mem:unified
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };

static double zeroed[N], initialized[N] = {1, 2, 3};
static const double constants[4] = {10, 20, 30, 40};
static int step;
double scale[2];
double *shared;
#pragma acc declare create(scale, shared)

typedef struct {
    double *target;
    const double *source;
} Link;

typedef struct {
    Link *link;
} Handle;

static void scatter(double *array, const int *places) {
#pragma acc parallel loop
    for (int i = 0; i < 10; i++)
        array[places[i]] += i;
}

#pragma acc routine seq
__attribute__((noinline)) static double scaled(int i, int depth) {
    return depth > 0 ? scaled(i, depth - 1) : scale[1] * shared[i];
}

// The loop's copies are hoisted, while other regions reach the same arrays through pointers.
static void hoisted(void) {
    double first[N] = {0}, second[N] = {0};
    Link *links = malloc(2 * sizeof *links);
    links[0] = (Link){first, second};
    links[1] = (Link){second, initialized};
    for (int pass = 0; pass < 3; pass++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            first[i] += second[i] + 1;
#pragma acc parallel loop
        for (int i = 0; i < 2; i++)
            links[i].target[i] += links[i].source[2] + first[5];
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            second[i] += first[i];
#pragma acc parallel loop
        for (int i = 0; i < 2; i++)
            links[i].target[i] *= 2;
    }
    printf("hoisted %g %g %g\n", first[0], second[1], second[N - 1]);
}

int main(void) {
    hoisted();
    double local[N] = {0};
    int places[10];
    for (int i = 0; i < 10; i++)
        places[i] = 300 * i;

    for (step = 0; step < 3; step++) {
#pragma acc kernels
        for (int i = 0; i < N; i++) {
            zeroed[i] += step;
            local[i] = zeroed[i] + initialized[i];
        }
        zeroed[1] *= 2;
    }
    printf("named %g %g %g\n", zeroed[1], local[1], local[N - 1]);

    scatter(zeroed, places);
    scatter(initialized, places);
    scatter(local, places);
    printf("unknown %g %g %g\n", zeroed[2700], initialized[2700], local[2700]);

    Link *links = malloc(3 * sizeof *links);
    links[0] = (Link){zeroed, constants};
    links[1] = (Link){initialized, constants + 1};
    links[2] = (Link){local, constants + 2};
    for (int pass = 0; pass < 2; pass++) {
#pragma acc parallel loop
        for (int i = 0; i < 3; i++)
            links[i].target[7] += links[i].source[1];
        local[7] += 0.5;
    }
    printf("linked %g %g %g\n", zeroed[7], initialized[7], local[7]);

#pragma acc data copy(local)
#pragma acc parallel loop
    for (int i = 0; i < 3; i++)
        links[i].target[8] = -i;
    printf("mapped %g %g\n", initialized[8], local[8]);

    Link on_stack = {calloc(N, sizeof(double)), constants};
    Handle *handles = malloc(2 * sizeof *handles);
    handles[0].link = handles[1].link = &on_stack;
#pragma acc parallel loop
    for (int i = 0; i < 2; i++)
        handles[i].link->target[i] = handles[i].link->source[i];
    printf("back %g %g\n", on_stack.target[0], on_stack.target[1]);

    double *rows[2] = {on_stack.target, malloc(N * sizeof(double))};
    scale[1] = 3;
    shared = rows[0];
#pragma acc update device(scale)
#pragma acc enter data copyin(shared[0:N])
    shared[1] = 21;
#pragma acc update device(shared[0:N])
#pragma acc parallel loop
    for (int i = 0; i < 2; i++)
        rows[1][i] = scaled(i, 1);
    printf("routine %g %g\n", rows[1][0], rows[1][1]);
}
