// Index helpers and accessors do not hide the accesses from the analysis.
// remark: Loop is parallelizable
// remark: Generating implicit reduction(max:largest)
// no-remark: prevents parallelization
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int rows, columns;
} Shape;

static inline int offset(Shape shape, int row, int column) {
    return row * shape.columns + column;
}

static inline double *cell(double *grid, Shape shape, int row, int column) {
    return &grid[offset(shape, row, column)];
}

static double larger(double left, double right) {
    if (left > right)
        return left;
    return right;
}

static void store(double *place, double value) {
    *place = value;
}

int main(int count, char **arguments) {
    (void)arguments;
    Shape shape = {300 + count, 200 + count};
    int size = shape.rows * shape.columns;
    double *grid = malloc(size * sizeof *grid);
    double largest = 0;
#pragma acc kernels copyout(grid[0:size])
    for (int i = 0; i < shape.rows; i++)
        for (int j = 0; j < shape.columns; j++) {
            store(cell(grid, shape, i, j), (i * 7 + j * 3) % 1009);
            largest = larger(largest, *cell(grid, shape, i, j));
        }
    double sum = 0;
    for (int i = 0; i < size; i++)
        sum += grid[i];
    printf("%.0f %.0f\n", sum, largest);
    free(grid);
    return 0;
}
