// Another library writes a block on the device while the host uses the rest of its page. On the
// emulated GPU, a plain store stands for that library's kernel.
// flags: -gpu=managed -acc=emulate
#include <stdio.h>
#include <stdlib.h>

static void library(int *device, int value) {
    device[0] = value;
}

int main(void) {
    int *block = calloc(4, sizeof *block), *neighbour = calloc(4, sizeof *neighbour);
#pragma acc host_data use_device(block)
    {
        neighbour[0] = 5;
        library(block, neighbour[0] + 1);
    }
    printf("%d %d\n", block[0], neighbour[0]);
}
