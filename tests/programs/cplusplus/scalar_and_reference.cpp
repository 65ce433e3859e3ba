// A region reaches a scalar by its name and by a reference.
#include <stdio.h>

int main() {
    int x = 1, result = 0;
    int &same = x;
#pragma acc kernels
    {
        same = 5;
        result = x;
    }
    printf("%d %d\n", result, x);
}
