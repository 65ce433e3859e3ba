// A kernel whose arguments exceed the 4 KB that every GPU takes. Each launch has its own values.
// flags: -acc=gpu,emulate -O0
#include <stdio.h>

#define FOUR(STEP, name) STEP(name##0) STEP(name##1) STEP(name##2) STEP(name##3)
#define SIXTEEN(STEP, name) FOUR(STEP, name##0) FOUR(STEP, name##1) FOUR(STEP, name##2) FOUR(STEP, name##3)
#define ROW(STEP, name) SIXTEEN(STEP, name##0) SIXTEEN(STEP, name##1) SIXTEEN(STEP, name##2)
#define ALL(STEP) ROW(STEP, a) ROW(STEP, b) ROW(STEP, c) ROW(STEP, d) ROW(STEP, e) ROW(STEP, f)
#define DECLARE(name) __int128 name = next++;
#define ADD(name) + (int)name

int main(void) {
    static int sums[2][3];
    int next = 0;
#pragma acc data copyout(sums)
    {
        for (int round = 0; round < 2; round++) {
            ALL(DECLARE)
            char odd = 1;
#pragma acc parallel loop async(round)
            for (int i = 0; i < 3; i++)
                sums[round][i] = i * odd ALL(ADD);
        }
#pragma acc wait
    }
    printf("%d %d\n", sums[0][0], sums[1][2]);
    return 0;
}
