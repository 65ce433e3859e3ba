// Pointer members: attached by data clauses and by hand, and restored when they come back.
#include "../parts/support.h"

typedef struct { int count; int *values; } Vector;
typedef struct { Vector parts[2]; Vector *extra; } Model;

static int first[N], second[N], third[N];

static void twice(int *values) {
#pragma acc parallel loop present(values[0:N])
    for (int i = 0; i < N; i++)
        values[i] *= 2;
}

int main(void) {
    FILL(int, first, 1);
    FILL(int, second, 2);
    Vector vector = {N, first}, extra = {N, third};
#pragma acc parallel loop copy(vector, vector.values[0:N])
    for (int i = 0; i < vector.count; i++)
        vector.values[i] += i;
    SHOW(int, first, "parent and member, pointer restored %d", vector.values == first);

#pragma acc data copy(vector.values[0:N])
    {
        twice(vector.values);
#pragma acc parallel loop present(vector.values[0:N])
        for (int i = 0; i < N; i++)
            vector.values[i] += 1;
    }
    SHOW(int, first, "member without its parent");

    Model storage = {{{N, first}, {N, second}}, &extra}, *model = &storage;
#pragma acc enter data copyin(model[0:1])
    for (int p = 0; p < 2; p++) {
#pragma acc enter data copyin(model->parts[p].values[0:N])
    }
#pragma acc enter data copyin(model->extra[0:1]) create(model->extra->values[0:model->extra->count])
#pragma acc parallel loop present(model[0:1])
    for (int i = 0; i < N; i++)
        model->extra->values[i] = model->parts[i % 2].values[i] + model->extra->count;
#pragma acc exit data copyout(model->extra->values[0:N])
#pragma acc exit data delete(model->extra[0:1], model->parts[0].values[0:N], model->parts[1].values[0:N])
#pragma acc exit data copyout(model[0:1])
    SHOW(int, third, "chains, pointers restored %d", storage.extra == &extra && storage.parts[1].values == second);

#pragma acc data copy(first, second) copyin(vector)
    for (int round = 0; round < 2; round++) {
        vector.values = round ? second : first;
#pragma acc enter data attach(vector.values)
#pragma acc parallel loop attach(vector.values)
        for (int i = 0; i < N; i++)
            vector.values[i] -= round + 1;
#pragma acc serial
        vector.values[0] = 77;
#pragma acc exit data detach(vector.values)
    }
    SHOW(int, first, "attached by hand");
    SHOW(int, second, "attached again elsewhere");
    return 0;
}
