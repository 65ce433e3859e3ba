/* Attaching a pointer that has moved starts its count again, so one detach undoes it. */
// devices: emulate nvidia
#include <openacc.h>
#include <stdio.h>

enum { LENGTH = 1000 };
static int first[LENGTH], second[LENGTH];
static struct {
    int *values;
} holder;

static int *on_device(void) {
    int *seen = NULL;
    acc_memcpy_from_device(&seen, acc_deviceptr(&holder.values), sizeof seen);
    return seen;
}

int main(void) {
    holder.values = first;
#pragma acc enter data copyin(first, second, holder)
#pragma acc enter data attach(holder.values)
#pragma acc enter data attach(holder.values)
    holder.values = second;
#pragma acc enter data attach(holder.values)
    printf("attached: %d\n", on_device() == acc_deviceptr(second));
#pragma acc exit data detach(holder.values)
    printf("detached: %d\n", on_device() == second);
    return 0;
}
