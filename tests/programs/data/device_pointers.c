// host_data, deviceptr, no_create and the routines that handle device addresses.
#include "../parts/support.h"
#include <openacc.h>

static int a[N], b[N];

static void add(int *device, int count, int amount) {
#pragma acc parallel loop deviceptr(device)
    for (int i = 0; i < count; i++)
        device[i] += amount;
}

int main(void) {
    int *p = b, absent[4] = {0};
#pragma acc data copy(a, p[0:N])
    {
#pragma acc host_data use_device(a, p)
        {
            add(a, N, 1);
            add(&a[N - 10], 10, 20);
            add(p + 1, N - 1, 300);
        }
        add(acc_deviceptr(&b[N - 1]), 1, 4000);
        printf("addresses map back: %d %d\n", acc_hostptr(acc_deviceptr(a + 9)) == a + 9, p == b);
        const int *const host_absent = absent, *const host_a = a;
#pragma acc host_data use_device(absent) if_present
        printf("if_present keeps the host's address: %d\n", absent == host_absent);
#pragma acc host_data use_device(a) if(absent[0])
        printf("so does a false if: %d\n", a == host_a);
#pragma acc parallel loop no_create(a, absent)
        for (int i = 0; i < N; i++)
            a[i] += i < 0 ? absent[0] : 50000;
    }
    printf("host_data: %d %d %d %d\n", a[0], a[N - 1], b[0], b[N - 1]);

    int *raw = acc_malloc(sizeof a), *other = acc_malloc(sizeof a);
    acc_memcpy_to_device(raw, a, sizeof a);
#pragma acc data deviceptr(raw)
#pragma acc kernels
    for (int i = 0; i < N; i++)
        raw[i] -= 50000;
    acc_memcpy_device(other, raw, sizeof a);
    add(other, N, 5);
    acc_memcpy_from_device(b, other, sizeof b);
    printf("acc_malloc: %d %d\n", b[0], b[N - 1]);
    acc_free(raw);
    acc_free(other);
    return 0;
}
