// A region reaches a scalar by its name and through a pointer.
#include <stdio.h>

int main(void) {
    int x = 1, result = 0, *p = &x;
#pragma acc serial copy(x, result)
    {
        *p = 5;
        result = x;
    }
    printf("%d\n", result);
#pragma acc kernels
    {
        x = 6;
        result = p[0];
    }
    printf("%d\n", result);
#pragma acc kernels
    for (int i = 0; i < 10; i++) {
        x += i;
        result += *p;
    }
    printf("%d %d\n", x, result);
}
