// A section written as [first:last] that passes the end of its array gets a warning.
// remark: 'a[2:9]' in 'self' reaches outside an array of 10 elements
// no-remark: 'a[2:8]'
#include <stdio.h>

int main(void) {
    int a[10] = {[9] = 4};
#pragma acc update self(a[2:9]) if(0)
#pragma acc serial copy(a[2:8])
    a[9]++;
    printf("%d\n", a[9]);
    return 0;
}
