// In host_data, a member stands for its device address also as macros spell it.
#include <openacc.h>
#include <stdio.h>

#define VALUES(vector) ((vector).values)
#define VALUES_AT(vector) ((vector)->values)

typedef struct {
    double *values;
} Vector;

static double x[9], y[9];

static const Vector *other(const Vector *vector) {
    static const Vector result = {y};
    return vector == NULL ? NULL : &result;
}

int main(void) {
    Vector vector = {x};
    const Vector *pointer = &vector;
#pragma acc data copy(x)
    {
        const double *const device = acc_deviceptr(x);
#pragma acc host_data use_device(vector.values, pointer->values)
        printf("%d %d %d %d\n", VALUES(vector) == device, VALUES_AT(pointer) == device,
               (*pointer).values == device, other(pointer)->values == y);
    }
    return 0;
}
