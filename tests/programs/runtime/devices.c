// init, set and shutdown, and the device can be used again afterwards.
// env: ACC_NUM_CORES=3
#include "../parts/support.h"
#include <openacc.h>

static long triangle(void) {
    long sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < N; i++)
        sum += i;
    return sum;
}

#define FIRST 0

int main(void) {
#if defined(_OPENACC) && defined(__GANGWAY__)
    printf("macros are defined\n");
#endif
#pragma acc init
    const acc_device_t type = acc_get_device_type();
#pragma acc set device_num(FIRST)
    printf("devices: %d, number %d\n", acc_get_num_devices(type) >= 1, acc_get_device_num(type));
    printf("has a name: %d\n", acc_get_property_string(0, type, acc_property_name) != NULL);
    printf("no such type: %d\n", acc_get_num_devices(acc_device_radeon));
    printf("first run: %ld\n", triangle());
#pragma acc shutdown
    acc_init(type);
    printf("after a shutdown: %ld\n", triangle());
    return 0;
}
