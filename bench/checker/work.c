/* Kinds of work whose cost under -acc=check differs. Runs the one that is named, and prints its
 * result, its processor seconds and its peak memory in kilobytes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { SIDE = 1000, COUNT = 1 << 22, ORDER = 400, BODIES = 3000 };

static double laplace(void) {
    static double now[SIDE][SIDE], next[SIDE][SIDE];
    double change = 0;
    for (int i = 0; i < SIDE; i++)
        now[i][0] = 100;
#pragma acc data copy(now) create(next)
    for (int sweep = 0; sweep < 40; sweep++) {
        change = 0;
#pragma acc parallel loop collapse(2)
        for (int i = 1; i < SIDE - 1; i++)
            for (int j = 1; j < SIDE - 1; j++)
                next[i][j] = 0.25 * (now[i + 1][j] + now[i - 1][j] + now[i][j + 1] + now[i][j - 1]);
#pragma acc parallel loop collapse(2) reduction(max : change)
        for (int i = 1; i < SIDE - 1; i++)
            for (int j = 1; j < SIDE - 1; j++) {
                change = fmax(fabs(next[i][j] - now[i][j]), change);
                now[i][j] = next[i][j];
            }
    }
    return change;
}

/* With no data region, so each step maps and copies everything. */
static double copies(void) {
    static float x[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = (float)(i % 7);
    for (int step = 0; step < 10; step++) {
#pragma acc parallel loop copyin(x) copy(y)
        for (int i = 0; i < COUNT; i++)
            y[i] += 2 * x[i];
    }
    return y[COUNT - 2];
}

static double product(void) {
    static double a[ORDER][ORDER], b[ORDER][ORDER], c[ORDER][ORDER];
    for (int i = 0; i < ORDER * ORDER; i++)
        a[i / ORDER][i % ORDER] = b[i % ORDER][i / ORDER] = i % 5;
#pragma acc parallel loop collapse(2) copyin(a, b) copyout(c)
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++) {
            double sum = 0;
            for (int k = 0; k < ORDER; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    return c[7][9];
}

static double nbody(void) {
    static float place[BODIES][3], pull[BODIES];
    for (int i = 0; i < 3 * BODIES; i++)
        place[i / 3][i % 3] = (float)(i * 37 % 1009);
#pragma acc parallel loop copyin(place) copyout(pull)
    for (int i = 0; i < BODIES; i++) {
        float sum = 0;
        for (int j = 0; j < BODIES; j++) {
            const float x = place[j][0] - place[i][0], y = place[j][1] - place[i][1],
                        z = place[j][2] - place[i][2], square = x * x + y * y + z * z + 1;
            sum += x / (square * sqrtf(square));
        }
        pull[i] = sum;
    }
    return pull[5];
}

static double histogram(void) {
    static unsigned char bytes[4 * COUNT];
    static int bins[256];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(i * 2654435761U >> 24);
#pragma acc parallel loop copyin(bytes) copy(bins)
    for (unsigned i = 0; i < sizeof bytes; i++) {
#pragma acc atomic
        bins[bytes[i]]++;
    }
    return bins[3];
}

/* Host code that works on mapped data. */
static double host(void) {
    static double a[COUNT];
#pragma acc data copyin(a)
    for (int step = 0; step < 10; step++)
        for (int i = 1; i < COUNT - 1; i++)
            a[i] = 0.5 * a[i + 1] + step;
    return a[9];
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        double (*run)(void);
    } kinds[] = {{"laplace", laplace}, {"copies", copies},       {"product", product},
                 {"nbody", nbody},     {"histogram", histogram}, {"host", host}};
    for (size_t i = 0; count == 2 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(words[1], kinds[i].name) != 0)
            continue;
        const double result = kinds[i].run();
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("%.5g %.4f %ld\n", result,
               (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
               usage.ru_maxrss);
        return EXIT_SUCCESS;
    }
    return EXIT_FAILURE;
}
