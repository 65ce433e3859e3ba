/* A routine may be bound to one of another level. */
#include <stdio.h>

enum { ROWS = 500, COLUMNS = 700 };
static int cells[ROWS][COLUMNS], sums[ROWS], visits[ROWS];

#pragma acc routine worker nohost
static int shared_sum(const int *row) {
    int sum = 0;
#pragma acc loop worker reduction(+ : sum)
    for (int column = 0; column < COLUMNS; column++)
        sum += row[column];
    return sum;
}

#pragma acc routine seq bind(shared_sum)
static int row_sum(const int *row) {
    int sum = 0;
    for (int column = 0; column < COLUMNS; column++)
        sum += row[column];
    return sum;
}

#pragma acc routine seq nohost
static void visit_alone(int *count) {
    ++*count;
}

#pragma acc routine vector bind(visit_alone)
static void visit(int *count) {
    ++*count;
}

int main(void) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            cells[row][column] = row;
#pragma acc parallel loop gang
    for (int row = 0; row < ROWS; row++) {
        sums[row] = row_sum(cells[row]);
        visit(&visits[row]);
    }
    int wrong = 0;
    for (int row = 0; row < ROWS; row++)
        wrong += sums[row] != row * COLUMNS || visits[row] != 1;
    printf("%d wrong\n", wrong);
    return 0;
}
