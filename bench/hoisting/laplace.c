// Laplace with its progress report, under bare `kernels`. With DATA_REGION the program moves the
// data itself, and as little as it can; without, hoisting does. Prints the best time last.
#include <math.h>
#include <stdio.h>

enum { N = 1000, REPETITIONS = 4, EXPECTED_SWEEPS = 3372 };

static double next[N + 2][N + 2], previous[N + 2][N + 2];

double seconds_now(void);

static void reset(void) {
    for (int i = 0; i <= N + 1; i++)
        for (int j = 0; j <= N + 1; j++)
            previous[i][j] = i == N + 1 ? 100.0 / N * j : j == N + 1 ? 100.0 / N * i : 0.0;
}

static void show_progress(int sweep) {
    printf("sweep %4d:", sweep);
    for (int i = N - 5; i <= N; i++)
        printf(" %5.2f", next[i][i]);
    printf("\n");
}

static int solve(void) {
    int sweep = 0;
    double change = 100.0;
#ifdef DATA_REGION
#pragma acc data copy(previous) create(next)
#endif
    while (change > 0.01) {
#pragma acc kernels
        for (int i = 1; i <= N; i++)
            for (int j = 1; j <= N; j++)
                next[i][j] = 0.25 * (previous[i + 1][j] + previous[i - 1][j] + previous[i][j + 1] +
                                     previous[i][j - 1]);
        change = 0.0;
#pragma acc kernels
        for (int i = 1; i <= N; i++) {
            for (int j = 1; j <= N; j++) {
                change = fmax(fabs(next[i][j] - previous[i][j]), change);
                previous[i][j] = next[i][j];
            }
        }
        if (++sweep % 100 == 0) {
#ifdef DATA_REGION
#pragma acc update self(next [N - 5:6] [0:N + 2])
#endif
            show_progress(sweep);
        }
    }
    return sweep;
}

int main(void) {
    double best = INFINITY;
    for (int repetition = 0; repetition < REPETITIONS; repetition++) {
        reset();
        const double start = seconds_now();
        const int sweeps = solve();
        best = fmin(best, seconds_now() - start);
        if (sweeps != EXPECTED_SWEEPS || fabs(previous[N][N] - 99.87) > 0.005) {
            fprintf(stderr, "wrong result: %f after %d sweeps\n", previous[N][N], sweeps);
            return 1;
        }
    }
    printf("%.6f\n", best);
    return 0;
}
