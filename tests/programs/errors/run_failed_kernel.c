// A kernel that stops on an assertion ends the program, and the message cites the file.
// devices: emulate nvidia
// fails: run_failed_kernel.c
#include <assert.h>
#include <stdio.h>

int main(void) {
    static int values[1000];
#pragma acc parallel loop
    for (int i = 0; i < 1000; i++) {
        assert(i != 777);
        values[i] = i;
    }
    printf("not reached: %d\n", values[0]);
    return 0;
}
