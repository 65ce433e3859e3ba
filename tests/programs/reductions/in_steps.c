// Updates that take several statements. A thread that runs iterations side by side must not let one
// read the variable while another is in the middle of changing it.
#include <stdio.h>

enum { N = 10007, ROWS = 43, COLUMNS = 67, SHORT = 5 };

static int ones[N], grid[ROWS][COLUMNS];

static int add(int left, int right) {
    int total = left;
    total += right;
    return total;
}

static void add_to(int *total, int value) {
    const int before = *total;
    *total = before + value;
}

int main(void) {
    for (int i = 0; i < N; i++)
        ones[i] = grid[i % ROWS][i % COLUMNS] = 1;

    int direct = 0, called = 0, pointed = 0, tiled = 0, largest = 0, inner = 0;
#pragma acc parallel loop reduction(+:direct, called) reduction(max:largest)
    for (int i = 0; i < N; i++) {
        const int next = direct + ones[i];
        const int best = largest;
        direct = next;
        called = add(called, ones[i]);
        largest = i == 130 ? 7 : best;
    }
#pragma acc parallel loop reduction(+:pointed)
    for (int i = 0; i < N; i++)
        add_to(&pointed, ones[i]);
#pragma acc parallel loop collapse(2) reduction(+:tiled)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            tiled = add(tiled, grid[i][j]);
#pragma acc parallel loop gang vector reduction(+:inner)
    for (int i = 0; i < N - SHORT; i++) {
        int sum = 0;
#pragma acc loop reduction(+:sum)
        for (int k = 0; k < SHORT; k++)
            sum = add(sum, ones[i + k]);
        inner += sum;
    }
    printf("%d %d %d %d %d %d\n", direct, called, largest, pointed, tiled, inner);
}
