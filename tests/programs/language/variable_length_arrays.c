// Variable-length arrays as parameters, locals, typedefs and cast pointers.
#include "../parts/support.h"

static void transpose(int rows, int columns, double in[rows][columns], double out[columns][rows]) {
#pragma acc parallel loop collapse(2) copyin(in[0:rows][0:columns]) copyout(out[0:columns][0:rows])
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            out[j][i] = in[i][j];
}

static void locals(int rows, int columns) {
    double in[rows][columns], out[columns][rows];
    FILL(double, in, 7);
    transpose(rows, columns, in, out);
    SHOW(double, out, "parameters %d x %d", rows, columns);

    // The shape was fixed by the declaration, whatever happens to the variables later.
    const int height = rows, width = columns;
    rows = columns = 1;
#pragma acc kernels
    for (int i = 0; i < height; i++)
        for (int j = 0; j < width; j++)
            in[i][j] += sizeof in[0] + sizeof in / sizeof in[0] + rows;
    SHOW(double, in, "locals %d x %d", height, width);
}

static void cast(int nz, int ny, int nx) {
    typedef int Plane[ny][nx + 1];
    int *flat = malloc(nz * sizeof(Plane));
    const int count = nz * ny * (nx + 1);
    FILL_N(flat, count, 8);
    Plane *grid = (Plane *)flat;
#pragma acc parallel loop copy(grid[0:nz])
    for (int k = 0; k < nz; k++)
#pragma acc loop
        for (int j = 0; j < ny; j++)
            for (int i = 0; i < nx; i++)
                grid[k][j][i + 1] += grid[k][j][i];
    SHOW_N(flat, count, "typedef");
#pragma acc parallel loop copy(flat[0:count])
    for (int k = 0; k < nz; k++) {
        int(*view)[nx + 1] = (int(*)[nx + 1])flat + k * ny;
        view[ny - 1][nx] = -k;
    }
    SHOW_N(flat, count, "cast inside the region");
    free(flat);
}

int main(void) {
    locals(1, 1);
    locals(33, 257);
    locals(257, 31);
    cast(37, 19, 23);
    return 0;
}
