// Independent nests under bare `kernels`, with their implicit copies.
// flags: -lm
// remark: Loop is parallelizable
// remark: Generating implicit copyout(next[1:200][1:130])
// remark: Generating implicit reduction(max:change)
// remark: #pragma acc loop gang
// no-remark: prevents parallelization
#include "../parts/support.h"
#include <math.h>

static double previous[202][132], next[202][132];
static int cube[20][21][22], smooth[20][21][22], a[N], b[N];

int main(void) {
    int i, j;
    FILL(double, previous, 1);
    FILL(double, next, 2);
    for (int sweep = 0; sweep < 3; sweep++) {
#pragma acc kernels
        for (i = 1; i <= 200; i++)
            for (j = 1; j <= 130; j++)
                next[i][j] = previous[i + 1][j] + previous[i - 1][j] + previous[i][j + 1] + previous[i][j - 1];
        double change = 0.0;
#pragma acc kernels
        for (i = 1; i <= 200; i++)
            for (j = 1; j <= 130; j++) {
                change = fmax(fabs(next[i][j] - previous[i][j]), change);
                previous[i][j] = next[i][j];
            }
        SHOW(double, next, "Jacobi, change %.0f", change);
    }

    FILL(int, cube, 3);
#pragma acc kernels
    for (int x = 1; x < 21; x++)
        for (int y = 1; y < 20; y++)
            for (int z = 18; z > 0; z--)
                smooth[z][y][x] = cube[z - 1][y][x] + cube[z][y + 1][x] - cube[z][y][x - 1];
    SHOW(int, smooth, "unit stride outermost");

    FILL(int, a, 4);
    FOR_EACH_TRIP_COUNT(n) {
#pragma acc kernels
        {
            for (int k = 0; k < n; k++)
                b[k] = a[k] + k;
            for (int k = 0; k < n; k++)
                a[k] = b[n - 1 - k] % 100;
        }
        SHOW(int, a, "the second nest reads the first, %d trips", n);
    }
    return 0;
}
