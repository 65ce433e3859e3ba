// An allocation larger than any device names the variable and the line.
// devices: emulate nvidia
// fails: enormous
// stderr: run_out_of_memory.c:13
#include <stdio.h>
#include <sys/mman.h>

int main(void) {
    const size_t bytes = (size_t)1 << 42;
    char *enormous = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (enormous == MAP_FAILED)
        return 2;
#pragma acc enter data create(enormous[0:bytes])
    printf("not reached\n");
    return 0;
}
