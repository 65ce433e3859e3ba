#!/usr/bin/env bash
# What managed memory moves, and what pinned memory locks.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >steps.c <<'END'
#include <stdio.h>
#include <stdlib.h>
enum { ROWS = 256, WIDTH = 8200, PLANES = 32 };
static double fixed[ROWS][WIDTH];
static void add(double (*a)[WIDTH]) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < WIDTH; j += 100)
            a[i][j] += 1;
}
static void phase(const char *name, double (*a)[WIDTH], int rows, int columns) {
    for (int step = 0; step < 6; step++) {
        fprintf(stderr, "phase %s\n", step == 5 ? name : "other");
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < columns; j++)
                a[i][j] += 1;
        add(a);
    }
    fputs("phase other\n", stderr);
}
static void sweep_planes(double (*a)[WIDTH]) {
    for (int step = 0; step < 3; step++) {
        fprintf(stderr, "phase %s\n", step == 2 ? "planes" : "other");
        for (int i = 0; i < ROWS / PLANES; i++)
            for (int j = 0; j < WIDTH; j += 100)
                for (int plane = 0; plane < PLANES; plane++)
                    a[plane * (ROWS / PLANES) + i][j] += 1;
        add(a);
    }
}
// The kernel changes one row, and in the last step undoes what the host did to it.
static double read_all(double (*a)[WIDTH]) {
    double sum = 0;
    for (int step = 0; step < 4; step++) {
        fprintf(stderr, "phase %s\n", step == 2 ? "halo" : "other");
        const double value = step < 3 ? step + 1 : 3;
        if (step == 3)
            a[50][0] = -100;
#pragma acc parallel loop
        for (int j = 0; j < WIDTH; j++)
            a[50][j] = value;
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < WIDTH; j += 100)
                sum += a[i][j];
    }
    return sum;
}
int main(void) {
    double(*a)[WIDTH] = calloc(1, sizeof fixed);
    phase("quiet", a, 0, 0);
    phase("static", fixed, 1, 1);
    phase("row", a, 1, WIDTH);
    sweep_planes(a);
    phase("column", a, ROWS, 1);
    for (int step = 0; step < 3; step++) {
        fprintf(stderr, "phase %s\n", step ? "temporary" : "other");
        double(*work)[WIDTH] = malloc(sizeof fixed);
        add(work);
        free(work);
    }
    fputs("phase untouched\n", stderr);
    double(*zeros)[WIDTH] = calloc(1, sizeof fixed);
    zeros[ROWS / 2][7] = 100;
    add(zeros);
    fputs("phase other\n", stderr);
    const double sum = read_all(calloc(1, sizeof fixed));
    printf("%g %g %g\n", a[0][0] + zeros[100][0] + zeros[ROWS / 2][7], a[ROWS / 2][4000], sum);
}
END
gwc -acc=emulate -gpu=managed -O1 steps.c -o steps
prints "137 24 738" sh -c 'NV_ACC_NOTIFY=2 ./steps 2>trace'

# moves PHASE LEAST MOST: its last step moves between these many pages, both ways together.
moves() {
    local pages
    pages=$(awk -v name="$1" '$1 == "phase" { counts = $2 == name }
        counts && /bytes=/ { sum += substr($NF, 7) } END { print sum / 4096 }' trace)
    ((pages >= $2 && pages <= $3)) || fail "the phase '$1' moves $pages pages"
}
moves quiet 0 0
moves temporary 0 0
moves untouched 512 1600
moves static 2 2
moves row 34 60
moves planes 8190 8210
downloads=$(sed -n '/^phase planes/,/^phase other/p' trace | grep -c '^download')
((downloads <= 30)) || fail "a sweep of many planes takes $downloads downloads"
moves halo 17 32
moves column 512 530

cat >pinned.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    char *idle = malloc(1 << 20);
    for (int round = 0; round < 2; round++) {
        int *a = calloc(1 << 18, sizeof *a);
        for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copy(a[0:1 << 18])
            for (int i = 0; i < 1 << 18; i++)
                a[i]++;
        }
        printf("%d", a[5]);
        free(a);
    }
    free(idle);
}
END
acc -c pinned.c
acc -gpu=pinned pinned.o -o pinned
prints_everywhere 33 ./pinned
prints 33 sh -c 'ACC_DEVICE_TYPE=emulate NV_ACC_NOTIFY=16 ./pinned 2>trace'
prints 2 grep -c '^pin CUDA data .* variable=a ' trace
