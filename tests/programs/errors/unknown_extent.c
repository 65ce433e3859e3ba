// An implicit copy through a pointer, whose extent cannot be worked out, is never guessed.
// devices: emulate nvidia
// fails: table
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static int keys[100], out[100];
    int *table = calloc(10, sizeof *table);
#pragma acc parallel loop
    for (int i = 0; i < 100; i++)
        out[i] = table[keys[i]];
    printf("not reached: %d\n", out[0]);
    return 0;
}
