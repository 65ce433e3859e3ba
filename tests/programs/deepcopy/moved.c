// An update cannot follow a component that was allocated anew, and says so.
// flags: -gpu=deepcopy
// devices: emulate nvidia
// fails: pairs[1].values has moved to memory that is not present
#include <stdlib.h>

int main(void) {
    struct {
        int *values;
    } pairs[2] = {{calloc(20, sizeof(int))}, {calloc(20, sizeof(int))}};
#pragma acc enter data copyin(pairs)
#pragma acc parallel loop
    for (int i = 0; i < 2; i++)
        pairs[i].values[0] = i;
    pairs[1].values = calloc(20, sizeof(int));
#pragma acc update device(pairs)
    return 0;
}
