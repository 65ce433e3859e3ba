// Parallel loops inside sequential loops, and scalar code between the nests of one construct.
// remark: Loop is parallelizable
#include "../parts/support.h"

enum { SIDE = 45, WIDTH = 1031 };
static int rows[SIDE][WIDTH], a[WIDTH], b[WIDTH];
static int left[SIDE][SIDE], right[SIDE][SIDE], product[SIDE][SIDE];

int main(void) {
    FILL(int, rows, 1);
    FILL(int, a, 2);
    FILL(int, left, 3);
    FILL(int, right, 4);
#pragma acc kernels
    for (int i = 1; i < SIDE; i++)
        for (int j = 1; j < WIDTH - 1; j++)
            rows[i][j] = (rows[i - 1][j - 1] + rows[i - 1][j + 1]) % 1000;
    SHOW(int, rows, "each row from the one before");
#pragma acc kernels
    for (int i = 0; i < SIDE; i++)
        for (int j = 1; j < WIDTH; j++)
            rows[i][j] += rows[i][j - 1];
    SHOW(int, rows, "sequential along each row");

#pragma acc kernels
    for (int step = 0; step < 6; step++) {
        for (int i = 1; i < WIDTH - 1; i++)
            b[i] = (a[i - 1] + a[i + 1] + step) % 1000;
        b[0] = b[WIDTH - 2];
        b[WIDTH - 1] = b[1];
        for (int i = 0; i < WIDTH; i++)
            a[i] = b[i];
    }
    SHOW(int, a, "time steps with boundary statements");

    int passes = 0, largest = 1000;
#pragma acc kernels
    while (largest > 10) {
        largest = 0;
        for (int i = 0; i < WIDTH; i++) {
            a[i] /= 2;
            if (a[i] > largest)
                largest = a[i];
        }
        passes++;
    }
    SHOW(int, a, "a while on a reduction, %d passes", passes);

    int count;
#pragma acc kernels
    {
        count = 500 + b[7] % 100;
        const int scale = b[8] + 1;
        if (count % 2 == 0)
            count++;
        if (count > 400)
            for (int i = 0; i < count; i++)
                a[i] = scale * i;
        else
            a[0] = -1;
    }
    SHOW(int, a, "a bound computed on the device, %d", count);

#pragma acc kernels
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) {
            product[i][j] = 0;
            for (int k = 0; k < SIDE; k++)
                product[i][j] += left[i][k] * right[k][j];
        }
    SHOW(int, product, "matrix product");
#pragma acc kernels
    for (int k = 0; k < SIDE - 1; k++)
        for (int i = k + 1; i < SIDE; i++)
            for (int j = k + 1; j < SIDE; j++)
                left[i][j] = (left[i][j] + left[i][k] * left[k][j]) % 101;
    SHOW(int, left, "elimination");
    return 0;
}
