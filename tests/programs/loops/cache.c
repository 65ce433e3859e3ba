// Sections in shared memory: windows that slide with the lanes, and sections that a gang shares.
// remark: Cached references to size [132] block of line
// remark: Cached references to size [3][130] block of plate
// remark: Cached references to size [5] block of weights
// remark: Cached references to size [1][150] block of plate
// remark: No copy of line is made in shared memory: the loop writes to it
// remark: No copy of in is made in shared memory: a store may change it
#include "../parts/support.h"

enum { ROWS = 37, WIDTH = 150 };
static int line[N], smooth[N], weights[5], plate[ROWS][WIDTH], next[ROWS][WIDTH];

static void windows(int n) {
    long total = 0;
#pragma acc parallel loop reduction(+:total)
    for (int i = 0; i < n; i++) {
#pragma acc cache(line[i - 2:5], weights[0:5])
        int sum = 0;
        for (int k = -2; k <= 2; k++)
            if (i + k >= 0 && i + k < n)
                sum += weights[k + 2] * line[i + k];
        sum += line[n - 1 - i]; // outside the section
        smooth[i] = sum;
        total += sum;
    }
    SHOW(int, smooth, "windows of %d, total %ld", n, total);
}

static void stencil(void) {
    int largest = 0;
#pragma acc parallel loop collapse(2) gang vector reduction(max:largest)
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < WIDTH - 1; j++) {
#pragma acc cache(plate[i - 1:3][j - 1:3])
            const int sum = plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1];
            next[i][j] = sum;
            largest = sum > largest ? sum : largest;
        }
    SHOW(int, next, "stencil, largest %d", largest);
#pragma acc kernels
    for (int i = 1; i < ROWS - 1; i++) {
#pragma acc loop vector(64)
        for (int j = 1; j <= WIDTH - 2; j++) {
#pragma acc cache(readonly: plate[i - 1:3][j - 1:3])
            next[i][j] += plate[i - 1][j - 1];
            next[i][j] -= plate[i + 1][j + 1];
        }
    }
    SHOW(int, next, "a vector loop in a gang loop");
}

static void rows(void) {
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
#pragma acc cache(plate[i:1][0:WIDTH])
#pragma acc loop vector
        for (int j = 0; j < WIDTH; j++) {
            int sum = 0;
            for (int k = 0; k <= j; k++)
                sum += plate[i][k];
            next[i][j] = sum;
        }
    }
    SHOW(int, next, "running sums");
}

static void changing(int *out, const int *in) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
#pragma acc cache(line[i:1])
        line[i]++;
    }
#pragma acc parallel loop copy(out[0:N], in[0:N])
    for (int i = 0; i < N; i++) {
#pragma acc cache(in[i:1])
        out[i] += 5;
        out[i] *= in[i] % 3;
    }
    SHOW(int, line, "sections that change");
}

int main(void) {
    FILL(int, line, 1);
    FILL(int, weights, 2);
    FILL(int, plate, 3);
    FOR_EACH_TRIP_COUNT(n)
        windows(n);
    stencil();
    rows();
    changing(line, line);
    return 0;
}
