// A false `if` or a true `self` runs on the host's data; `default` changes only what is implicit.
// devices: emulate nvidia
#include "../parts/support.h"

static int a[N];

int main(void) {
    for (int device = 0; device < 2; device++) {
        a[N - 1] = 0;
#pragma acc enter data copyin(a)
#pragma acc parallel loop if(device)
        for (int i = 0; i < N; i++)
            a[i] += 1;
#pragma acc kernels if(device * 256)
        for (int i = 0; i < N; i++)
            a[i] += 10;
#pragma acc serial if(device > 0)
        a[N - 1] += 100;
#pragma acc parallel loop self(!device)
        for (int i = 0; i < N; i++)
            a[i] += 1000;
        const int on_host = a[N - 1];
#pragma acc exit data copyout(a)
        printf("if(%d): host %d, device %d\n", device, on_host, a[N - 1]);
    }

    long sum = 1;
    int no = 0;
#pragma acc parallel loop if(no) present(a) reduction(+:sum)
    for (int i = 0; i < 100; i++)
        sum += i;
    printf("a false if needs no data: %ld\n", sum);

    a[0] = 1;
#pragma acc enter data copyin(a)
    a[0] = 2;
#pragma acc update self(a) if(no)
#pragma acc exit data copyout(a) if(no)
#pragma acc enter data copyin(a) if(no)
    printf("false if on update and exit data: %d\n", a[0]);
#pragma acc exit data copyout(a) if(!no)
    printf("false if on enter data: %d\n", a[0]);

    int flag = 1;
#pragma acc data copy(a) if(flag)
    {
        flag = 0;
#pragma acc serial default(present)
        a[0] = 7 + flag;
    }
    printf("the condition is read on entry: %d\n", a[0]);

    int scale = 3;
#pragma acc data copy(a) default(none)
#pragma acc parallel loop firstprivate(scale)
    for (int i = 0; i < N; i++) {
        const int local = i * scale;
        a[i] = local;
    }
    printf("default(none): %d\n", a[N - 1]);
    return 0;
}
