// Laplace, step 1 of 3: the serial program. Jacobi sweeps find the steady temperature of a plate
// whose right and bottom edges are heated.
//
//     gwc -O2 laplace_serial.c -lm -o laplace && ./laplace
#include <math.h>
#include <stdio.h>
#include <sys/time.h>

#define ROWS 1000
#define COLUMNS 1000
#define MAX_SWEEPS 4000
#define TOLERANCE 0.01

static double temperature[ROWS + 2][COLUMNS + 2];
static double previous[ROWS + 2][COLUMNS + 2];

// The plate starts at zero. The right and bottom edges rise linearly to 100 and never change.
static void initialize(void) {
    for (int i = 0; i <= ROWS + 1; i++)
        previous[i][COLUMNS + 1] = (100.0 / ROWS) * i;
    for (int j = 0; j <= COLUMNS + 1; j++)
        previous[ROWS + 1][j] = (100.0 / COLUMNS) * j;
}

static void show_progress(int sweep) {
    printf("sweep %4d:", sweep);
    for (int i = ROWS - 5; i <= ROWS; i++)
        printf("  [%d,%d] %5.2f", i, i, temperature[i][i]);
    printf("\n");
}

int main(void) {
    int i, j;
    int sweep = 0;
    double change = 100.0;
    struct timeval start, stop;

    gettimeofday(&start, NULL);
    initialize();

    while (change > TOLERANCE && sweep < MAX_SWEEPS) {
        for (i = 1; i <= ROWS; i++) {
            for (j = 1; j <= COLUMNS; j++) {
                temperature[i][j] = 0.25 * (previous[i + 1][j] + previous[i - 1][j] +
                                            previous[i][j + 1] + previous[i][j - 1]);
            }
        }

        change = 0.0;
        for (i = 1; i <= ROWS; i++) {
            for (j = 1; j <= COLUMNS; j++) {
                change = fmax(fabs(temperature[i][j] - previous[i][j]), change);
                previous[i][j] = temperature[i][j];
            }
        }

        sweep++;
        if (sweep % 100 == 0) {
            show_progress(sweep);
        }
    }

    gettimeofday(&stop, NULL);
    printf("After %d sweeps the largest change was %f and the corner cell is %.2f.\n", sweep,
           change, previous[ROWS][COLUMNS]);
    printf("Total time was %f seconds.\n",
           (double)(stop.tv_sec - start.tv_sec) + 1e-6 * (double)(stop.tv_usec - start.tv_usec));
    return 0;
}
