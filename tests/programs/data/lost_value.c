// remark: 'found' is in no data clause, so the value stored here is discarded; copy(found)
// no-remark: 'twice' is in no data clause
// no-remark: 'kept' is in no data clause
#include <stdio.h>

int main(void) {
    int found = 0, kept = 0, twice = 0, values[100];
#pragma acc parallel loop copy(kept)
    for (int i = 0; i < 100; i++) {
        twice = 2 * i;
        values[i] = twice;
        if (twice == 42)
            found = kept = 1;
    }
    printf("%d %d %d\n", found, kept, values[99]);
    return twice;
}
