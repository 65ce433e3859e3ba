// Inner reductions over rows of every length, which get different numbers of lanes.
#include "../parts/support.h"

enum { ROWS = 301, LONGEST = 300 };
static int start[ROWS + 1], column[ROWS * LONGEST];
static double value[ROWS * LONGEST], x[100], y[ROWS];

static void sparse(int rows, int shortest, int spread) {
    for (int row = 0; row < rows; row++)
        start[row + 1] = start[row] + shortest + pattern(row, 4) * spread / 100;
#pragma acc parallel loop copyin(start, column, value, x) copy(y)
    for (int row = 0; row < rows; row++) {
        double sum = row;
#pragma acc loop reduction(+:sum)
        for (int entry = start[row]; entry < start[row + 1]; entry++)
            sum += value[entry] * x[column[entry]];
        y[row] += sum;
    }
    SHOW(double, y, "%d sparse rows of %d + up to %d", rows, shortest, spread);
}

static void dense(int rows, int length) {
    double grand = 0;
#pragma acc parallel loop reduction(+:grand) copyin(value) copy(y)
    for (int row = 0; row < rows; row++) {
        double sum = 0, least = 1000;
#pragma acc loop reduction(+:sum) reduction(min:least)
        for (int j = 0; j < length; j++) {
            sum += value[row * length + j];
            least = value[row * length + j] < least ? value[row * length + j] : least;
        }
        y[row] = sum - least;
        grand += sum;
    }
    SHOW(double, y, "%d dense rows of %d, total %.0f", rows, length, grand);
}

int main(void) {
    FILL(int, column, 5);
    FILL(double, value, 6);
    FILL(double, x, 7);
    sparse(ROWS, 0, 0);
    sparse(ROWS, 0, 4);
    sparse(ROWS, 27, 0);
    sparse(33, 0, LONGEST);
    sparse(1, 257, 0);
    sparse(0, 5, 0);
    const int lengths[] = {0, 1, 3, 8, 31, 33, 257};
    for (int i = 0; i < 7; i++)
        dense(lengths[i] > 30 ? 35 : ROWS, lengths[i]);
    dense(2, N);
    return 0;
}
