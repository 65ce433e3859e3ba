// bind gives a routine another body on the device, and acc_on_device tells where code runs.
// devices: emulate nvidia
#include <openacc.h>
#include <stdio.h>

#pragma acc routine seq nohost
int device_version(int x) {
    return x + 1000;
}

#pragma acc routine seq bind(device_version)
int by_identifier(int x) {
    return x + 1;
}

#pragma acc routine seq bind("device_version")
int by_string(int x) {
    return x + 2;
}

#pragma acc routine seq
static int place(void) {
    return 10 * !!acc_on_device(acc_device_not_host) + !!acc_on_device(acc_device_host);
}

int main(void) {
    int out[3];
#pragma acc serial copyout(out)
    {
        out[0] = by_identifier(10);
        out[1] = by_string(20);
        out[2] = place();
    }
    printf("device: %d %d %d\n", out[0], out[1], out[2]);
    printf("host: %d %d %d\n", by_identifier(10), by_string(20), place());
    return 0;
}
