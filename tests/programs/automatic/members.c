// Arrays and bounds that are reached through members are judged and copied like plain ones.
// remark: Generating implicit copyin(in->data[:
// remark: Generating implicit copyout(out->data[:
// remark: matrix->rows is written at line
// no-remark: Loop carried dependence of model
#include "../parts/support.h"

typedef struct {
    int rows, columns;
    int *data;
} Matrix;

typedef struct {
    struct {
        int rows, columns;
    } size;
    Matrix *matrix;
    unsigned char *pixels;
    struct {
        int count;
        double *values;
    } series;
} Model;

typedef struct {
    double position[3], speed;
} Particle;

static int x[N], y[N];
static unsigned char bytes[N];
static double reals[N];
static Particle particles[1000];

static void transpose(Matrix *out, const Matrix *in) {
#pragma acc kernels
    for (int i = 0; i < in->rows; i++)
        for (int j = 0; j < in->columns; j++)
            out->data[j * in->rows + i] = in->data[i * in->columns + j];
}

static void nested(Model model) {
#pragma acc kernels
    {
        for (int i = 0; i < model.size.rows; i++)
            for (int j = 0; j < model.size.columns; j++) {
                model.matrix->data[i * model.matrix->columns + j] += j;
                model.pixels[i * model.size.columns + j] = (unsigned char)(i + j);
            }
        for (int i = 0; i < model.series.count; i++)
            model.series.values[i] = 2 * i;
    }
}

static void shrinking(Matrix *matrix, int *out) {
#pragma acc kernels copy(out[:N])
    for (int i = 0; i < matrix->rows; i++) {
        out[i] = matrix->rows;
        matrix->rows -= i % 2;
    }
}

static void advance(int n, Particle *all) {
#pragma acc kernels
    for (int i = 1; i < n; i++)
        for (int axis = 0; axis < 3; axis++)
            all[i].position[axis] += all[i - 1].speed * axis;
}

static void through_rows(int rows, int columns, int **table) {
#pragma acc kernels loop independent
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            table[i][j] += i + j;
}

int main(void) {
    FILL(int, y, 1);
    Matrix from = {67, 131, y}, to = {131, 67, x};
    transpose(&to, &from);
    SHOW(int, x, "transposed");
    nested((Model){{60, 50}, &to, bytes, {N, reals}});
    SHOW(int, x, "nested");
    SHOW(unsigned char, bytes, "bytes");
    SHOW(double, reals, "reals");
    shrinking(&to, y);
    SHOW(int, y, "shrunk to %d", to.rows);
    FILL(double, particles, 2);
    advance(1000, particles);
    SHOW(double, particles, "advanced");
    int *table[67];
    for (int i = 0; i < 67; i++)
        table[i] = x + 140 * i;
    through_rows(67, 131, table);
    SHOW(int, x, "rows");
    return 0;
}
