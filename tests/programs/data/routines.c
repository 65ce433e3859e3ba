// The data routines share the directives' present table and reference counts.
// devices: emulate nvidia
#include "../parts/support.h"
#include <openacc.h>

static int a[N];

static void increment(void) {
#pragma acc parallel loop present(a)
    for (int i = 0; i < N; i++)
        a[i]++;
}

static void report(const char *label) {
    printf("%s: %d %d, present %d\n", label, a[0], a[N - 1], acc_is_present(a, sizeof a) != 0);
}

int main(void) {
    const int *device = acc_copyin(a, sizeof a);
    printf("one mapping: %d\n", acc_create(a + 3, 8) == device + 3 && device != a);
    increment();
    acc_update_self(a, sizeof a[0]);
    report("update of one element");
    acc_copyout(a, sizeof a);
    report("first copyout");
#pragma acc exit data copyout(a)
    report("second, by directive");

#pragma acc enter data create(a)
    acc_create(a, sizeof a);
    acc_update_device(a, sizeof a);
    increment();
    acc_copyout_finalize(a, sizeof a);
    report("finalize");

    acc_copyin(a, 100 * sizeof a[0]);
    report("partly present");
    acc_delete(a, 100 * sizeof a[0]);
    printf("absent: %d\n", acc_deviceptr(a) == NULL);

    void *raw = acc_malloc(sizeof a);
    acc_map_data(a, raw, sizeof a);
#pragma acc update device(a)
#pragma acc data copy(a)
    increment();
    report("mapped");
    acc_unmap_data(a);
    acc_memcpy_from_device(a, raw, sizeof a);
    acc_free(raw);
    report("unmapped");
    return 0;
}
