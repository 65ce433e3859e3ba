#!/usr/bin/env bash
# Which programs get the heap of managed memory, and what becomes of their true faults.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >rows.c <<'END'
void fill(int **rows) {
#pragma acc parallel loop
    for (int i = 0; i < 2; i++)
        rows[i][0] = i + 5;
}
END
cat >main.c <<'END'
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
void fill(int **rows);
static int **rows;
static void caught(int number) {
    printf(" caught %d %d", number, rows[1][0]);
    exit(0);
}
int main(int count, char **words) {
    const char how = count > 1 ? words[1][0] : 0;
    rows = malloc(2 * sizeof *rows);
    rows[0] = malloc(4);
    rows[1] = valloc(4096);
    if (how == 'h' || how == 'p')
        signal(SIGSEGV, caught);
    fill(rows);
    printf("%d", rows[0][0]);
    fflush(stdout);
    if (how == 'p') {
        char *own = valloc(4096);
        mprotect(own, 4096, PROT_NONE);
        *(volatile char *)own = 1;
    }
    if (how)
        *(volatile int *)(long)(count - 2) = 1;
}
END
gcc -c main.c
gwc -acc=emulate -gpu=managed -fPIC -c rows.c
gwc main.o rows.o -o managed
prints 5 ./managed
prints '5 caught 11 6' ./managed handled
prints '5 caught 11 6' ./managed protected
prints 139 bash -c '{ ./managed unhandled >/dev/null; echo $?; } 2>/dev/null'
strip managed
prints 5 ./managed

gwc -acc=emulate -c rows.c -o plain.o
gwc main.o plain.o -o plain
readelf -d plain >needs
lacks libgangway_heap needs
gwc -gpu=managed main.o plain.o -o mixed
refuses 'compile every file with -gpu=managed' ./mixed
refuses 'not possible with -static' gwc -static main.o rows.o -o never

gwc -shared rows.o -o librows.so
gwc main.o "$PWD/librows.so" -o shared
prints 5 ./shared
gcc main.o "$PWD/librows.so" -o foreign
refuses "needs Gangway's malloc" ./foreign
prints 5 env "LD_PRELOAD=$(ldd librows.so | awk '/libgangway_heap/ { print $3 }')" ./foreign
