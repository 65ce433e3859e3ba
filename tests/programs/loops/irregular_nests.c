// Triangular, ragged and imperfect nests, and bounds read from arrays.
// remark: With fewer than 32768 outer iterations: #pragma acc loop vector
#include "../parts/support.h"

enum { SIDE = 131 };
static int a[SIDE][SIDE], lengths[SIDE], first[SIDE], last[SIDE];

int main(void) {
    FILL(int, lengths, 2);
#pragma acc parallel loop
    for (int i = 0; i < SIDE; i++)
#pragma acc loop
        for (int j = 0; j < i; j++)
            a[i][j] += i + j;
    SHOW(int, a, "lower triangle");

#pragma acc kernels
    for (int i = 0; i < SIDE; i++)
        for (int j = i; j < SIDE; j += i + 1)
            a[i][j] -= j;
    SHOW(int, a, "start and step from the outer index");

#pragma acc parallel loop gang
    for (int i = 0; i < SIDE; i++)
#pragma acc loop vector
        for (int j = 0; j < lengths[i] - 20; j++)
            a[i][j] *= 2;
    SHOW(int, a, "ragged, some rows empty");

#pragma acc parallel loop
    for (int i = 0; i < SIDE; i++) {
        first[i] += a[i][0] + 1;
#pragma acc loop
        for (int j = 0; j < SIDE; j++)
            a[i][j] += first[i];
        last[i] += a[i][SIDE - 1];
    }
    SHOW(int, a, "imperfect");
    SHOW(int, first, "the statement before ran once");
    SHOW(int, last, "the statement after ran once");

#pragma acc parallel loop
    for (int i = 0; i < SIDE; i++) {
#pragma acc loop seq
        for (int j = 1; j < SIDE; j++) {
            a[i][j] = (a[i][j] + a[i][j - 1]) % 1000;
            if (a[i][j] > 950)
                break;
        }
    }
    SHOW(int, a, "seq with a break");

#pragma acc parallel loop auto num_gangs(1)
    for (int i = 1; i < SIDE; i++)
        lengths[i] += lengths[i - 1];
    SHOW(int, lengths, "auto with a dependence");

    const int rows = SIDE - (lengths[0] & 1);
#pragma acc parallel loop
    for (int i = 0; i < rows; i++) {
        int steps = 0;
#pragma acc loop reduction(+ : steps)
        for (int j = 0; j < 40; j++)
            for (int rest = i + j; rest > 0; rest /= 2)
                steps++;
        first[i] = steps;
    }
    SHOW(int, first, "a short loop of long iterations");
    return 0;
}
