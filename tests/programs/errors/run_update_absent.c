// update of data that has left the device.
// devices: emulate nvidia
// fails: velocity
// stderr: run_update_absent.c:11
#include <stdio.h>

int main(void) {
    static float velocity[100];
#pragma acc enter data copyin(velocity)
#pragma acc exit data delete(velocity)
#pragma acc update self(velocity[0:10])
    printf("not reached: %f\n", velocity[0]);
    return 0;
}
