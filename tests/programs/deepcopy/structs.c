// Deep copy of structs whose members point into the heap. The driver test deepcopy.sh checks that
// nothing of 800000 bytes, which no region reaches, is ever mapped.
// flags: -gpu=deepcopy
// sources: ../parts/deep_elsewhere.c
// remark: Generating deep copy(mesh)
#include "../parts/deep_mesh.h"

#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 6, N = 10, UNUSED = 100000 };

typedef struct Node {
    int value;
    struct Node *next, *previous;
} Node;

static double *numbers(int count, double first) {
    double *values = malloc(count * sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = first + i;
    return values;
}

static Mesh make_mesh(void) {
    Mesh mesh = {CELLS, calloc(CELLS, sizeof(Cell)), {numbers(N, 0), numbers(N, 100)}};
    double *shared = numbers(N, 1);
    for (int i = 0; i < CELLS; i++)
        mesh.cells[i] = (Cell){N, i == 4 ? NULL : numbers(N, i), shared, numbers(UNUSED, 0)};
    mesh.ghosted = numbers(N + 2, 0) + 1;
    mesh.named = numbers(N, 7);
    return mesh;
}

static void sweep(Mesh *mesh) {
#pragma acc parallel loop present(mesh[0:1])
    for (int i = 0; i < mesh->count; i++)
        for (int j = 0; mesh->cells[i].values && j < mesh->cells[i].n; j++)
            mesh->cells[i].values[j] += mesh->cells[i].weights[j] + mesh->faces[i % 2][j];
}

static void by_another_name(double *values) {
#pragma acc parallel loop present(values[0:N])
    for (int j = 0; j < N; j++)
        values[j] *= 2;
}

static void structured(void) {
    Mesh mesh = make_mesh();
#pragma acc data copy(mesh)
    {
        sweep(&mesh);
#pragma acc update self(mesh)
        printf("%g\n", mesh.cells[5].values[9]);
        mesh.cells[0].weights[9] = 1000;
        double *spare = mesh.faces[0];
        mesh.faces[0] = mesh.faces[1];
        mesh.faces[1] = spare;
#pragma acc update device(mesh)
        sweep(&mesh);
        shift(&mesh);
        by_another_name(mesh.named);
    }
    printf("%g %g %g %g\n", mesh.cells[5].values[9], mesh.ghosted[-1], mesh.named[1],
           mesh.cells[1].unused[5]);
}

static void unstructured(void) {
    Mesh *mesh = malloc(sizeof *mesh);
    *mesh = make_mesh();
#pragma acc enter data copyin(mesh[0:1])
    sweep(mesh);
    by_another_name(mesh->named);
#pragma acc exit data copyout(mesh[0:1])
    printf("%g %g\n", mesh->cells[2].values[3], mesh->named[2]);
    const int is_separate = acc_get_device_type() != acc_device_host;
    printf("left: %d\n", is_separate && (acc_is_present(mesh->cells[2].values, 8) ||
                                         acc_is_present(mesh->named, 8)));
}

static void without_clauses(void) {
    const Mesh mesh = make_mesh();
    int *order = malloc(N * sizeof *order);
    for (int j = 0; j < N; j++)
        order[j] = N - 1 - j;
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < N; j++)
                mesh.cells[i].values[j] += mesh.named[order[j]];
    }
    printf("%g\n", mesh.cells[3].values[0]);
}

static void results_only(void) {
    Cell cells[2] = {{N, numbers(N, 0), NULL, numbers(UNUSED, 3)}, {N, numbers(N, 0)}};
#pragma acc parallel loop copyout(cells)
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < N; j++)
            cells[i].values[j] = i + j;
    printf("%g %g\n", cells[1].values[9], cells[0].unused[0]);
}

static void ring(int count) {
    Node *first = calloc(1, sizeof *first), *last = first;
    for (int i = 1; i < count; i++) {
        Node *node = malloc(sizeof *node);
        *node = (Node){i, first, last};
        last = last->next = node;
    }
    first->previous = last;
    long sum = 0;
#pragma acc serial copy(sum)
    {
        Node *node = first;
        do {
            sum += node->previous->value;
            node = node->next;
        } while (node != first);
        first->previous->value = -1;
    }
    printf("%ld %d\n", sum, last->value);
}

int main(void) {
    structured();
    unstructured();
    without_clauses();
    results_only();
    ring(5000);
    return 0;
}
