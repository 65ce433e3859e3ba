// flags: -Minfo=intensity -acc=multicore
// remark: 17, Intensity = 0.80 (4 operations, 5 memory accesses, in its innermost loops)
// remark: 18, Intensity = 0.80 (4 operations, 5 memory accesses)
// remark: 21, Intensity = 0.50 (2 operations, 4 memory accesses)
// remark: 23, Intensity = 1.50 (3 operations, 2 memory accesses)
// remark: 26, Intensity = unbounded (2 operations, 0 memory accesses)
// remark: 28, Intensity = 0.00 (0 operations, 1 memory access, without calls)
#include <cmath>
#include <cstdio>
#include <vector>

static double a[8][8], b[8][8], x[8];
static int column[8];

int main() {
#pragma acc parallel loop
    for (int i = 1; i < 7; i++)
        for (int j = 1; j < 7; j++)
            a[i][j] = 0.25 * (b[i + 1][j] + b[i - 1][j] + b[i][j + 1] + b[i][j - 1]);
    std::vector<double> y(2);
    for (int i = 0; i < 2; i++)
        y[i] += 2 * x[column[i + 1]];
    for (int i = 0; i < 2; i++)
        y[i] = std::sqrt(3 * *(x + i) + 4);
    double sum = 0;
    while (sum < 3)
        sum = 2 * sum + 1;
    for (double value : y)
        printf("%g\n", value);
}
