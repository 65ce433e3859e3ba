// Structures: nesting, padding, assignment, initializers and compound literals.
#include "../parts/support.h"
#include <stddef.h>

typedef struct { float x, y; } Point;
typedef struct Particle {
    char tag;
    double mass;
    Point path[3];
    short counts[2][3];
    struct { long id; };
} Particle;

enum { COUNT = 3001 };
static Particle particles[COUNT], copies[COUNT];
static long out[COUNT];

int main(void) {
    const Particle model = {'m', 2.0, {{1, 2}, {3, 4}}, {{5}, {6, 7}}, {8}};
#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++) {
        particles[i] = model;
        particles[i].mass += i;
        particles[i].path[i % 3] = (Point){.y = i};
        Particle *self = &particles[i];
        self->counts[i % 2][i % 3]++;
        (*self).id *= i;
    }
    for (int i = 0; i < COUNT; i++) {
        const Particle *p = &particles[i];
        out[i] = p->tag + p->mass + 3 * p->path[0].x + 5 * p->path[2].y + 7 * p->counts[1][1] + p->id;
    }
    SHOW(long, out, "array of structures");

#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        copies[COUNT - 1 - i] = i % 2 ? particles[i] : model;
    for (int i = 0; i < COUNT; i++)
        out[i] = copies[i].id + copies[i].path[1].y;
    SHOW(long, out, "whole-structure copies");

#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++) {
        struct Local { int first; Point point; int rest[4]; };
        struct Local designated = {.rest = {[2] = i, 9}, .point.y = 3};
        struct Local elided = {1, 2, i, 4};
        struct Local zeroed = {0};
        int sparse[] = {[4] = i, [1] = 2, 3};
        Point swap = designated.point;
        designated.point = elided.point;
        elided.point = swap;
        out[i] = designated.first + designated.rest[1] + 2 * designated.rest[2] + designated.rest[3] +
                 3 * designated.point.y + 5 * elided.point.y + elided.rest[0] + elided.rest[3] +
                 zeroed.rest[i % 4] + sparse[i % 5] + sizeof sparse + (int[]){4, 5, 6}[i % 3];
    }
    SHOW(long, out, "initializers");

    struct { int scale; int values[COUNT]; long total; } box = {.scale = 3};
#pragma acc parallel loop copy(box)
    for (int i = 0; i < COUNT; i++)
        box.values[i] = box.scale * i;
#pragma acc serial
    box.total = box.values[COUNT - 1] + sizeof(Particle) * 1000000 + offsetof(Particle, counts) * 10000;
    SHOW(int, box.values, "array member");
    printf("scalar member and layout: %ld\n", box.total);
    return 0;
}
