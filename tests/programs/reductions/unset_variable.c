/* A reduction variable that was never set starts at zero, with a warning. */
// remark: 'forgotten' has no value before the reduction
// no-remark: 'assigned' has no value
#include <stdio.h>
#include <string.h>

enum { LENGTH = 100000 };

__attribute__((noinline)) static void soil_stack(void) {
    char bytes[4096];
    memset(bytes, 0x55, sizeof bytes);
    __asm__ volatile("" : : "r"(bytes) : "memory");
}

__attribute__((noinline)) static void report(void) {
    double forgotten, assigned;
    assigned = 7;
#pragma acc parallel loop reduction(+ : forgotten, assigned)
    for (int i = 0; i < LENGTH; i++) {
        forgotten += 1;
        assigned += 2;
    }
    printf("%.0f %.0f\n", forgotten, assigned);
}

int main(void) {
    soil_stack();
    report();
    return 0;
}
