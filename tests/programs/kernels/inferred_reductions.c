// The forms of reduction that `kernels` finds without a clause.
// flags: -lm
// remark: Generating implicit reduction(+:sum)
// remark: Generating implicit reduction(+:count)
// remark: Generating implicit reduction(*:product)
// remark: Generating implicit reduction(max:high)
// remark: Generating implicit reduction(min:low)
// remark: Generating implicit reduction(max:peak)
// remark: Generating implicit reduction(min:valley)
// no-remark: prevents parallelization
#include "../parts/support.h"
#include <math.h>

enum { ROWS = 67, COLUMNS = 131 };
static double a[N], matrix[ROWS][COLUMNS], totals[ROWS];

int main(void) {
    FILL(double, a, 1);
    FILL(double, matrix, 2);
    FOR_EACH_TRIP_COUNT(n) {
        double sum = 3, reversed = 4, difference = 5, product = 3, high = -500, low = 500;
        int count = 6, peak = -500, valley = 500;
#pragma acc kernels
        for (int i = 0; i < n; i++) {
            sum += a[i];
            reversed = 2 * a[i] + reversed;
            difference -= a[i];
            product *= i % 2000 == 0 ? 2 : 1;
            if (a[i] > 50)
                count++;
        }
#pragma acc kernels
        for (int i = 0; i < n; i++) {
            const int value = a[i];
            high = fmax(high, -a[i] - 1);
            low = fmin(a[i] + 1, low);
            if (value - 200 > peak)
                peak = value - 200;
            valley = value + 7 < valley ? value + 7 : valley;
        }
        printf("%d trips: %.0f %.0f %.0f %.0f %d %.0f %.0f %d %d\n", n, sum, reversed, difference,
               product, count, high, low, peak, valley);
    }

    double grand = 0, row;
#pragma acc kernels
    for (int i = 0; i < ROWS; i++) {
        row = 0;
        for (int j = 0; j < COLUMNS; j++)
            row += matrix[i][j];
        totals[i] = row;
        grand += row;
    }
    SHOW(double, totals, "rows, then their total %.0f", grand);

    double mean = 0;
#pragma acc kernels
    {
        for (int i = 0; i < N; i++)
            mean += a[i];
        mean = floor(mean / N);
        for (int i = 0; i < N; i++)
            a[i] -= mean;
    }
    SHOW(double, a, "used later in the construct, %.0f", mean);
    return 0;
}
