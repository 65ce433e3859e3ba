// The structured and dynamic reference counts: data moves only when both pass through zero.
// devices: emulate nvidia
#include "../parts/support.h"
#include <openacc.h>

static int a[N];

static void increment(void) {
#pragma acc parallel loop copy(a)
    for (int i = 0; i < N; i++)
        a[i]++;
}

static void report(const char *label) {
    printf("%s: %d, present %d\n", label, a[N - 1], acc_is_present(a, sizeof a) != 0);
}

int main(void) {
#pragma acc data copy(a)
    {
        a[N - 1] = 50;
#pragma acc data copy(a[10:N - 10])
        increment();
        report("an inner region copies nothing");
    }
    report("the outer region copies");

#pragma acc enter data copyin(a)
#pragma acc enter data create(a[5:5])
    increment();
#pragma acc exit data copyout(a)
    report("first of two exits");
#pragma acc exit data copyout(a)
    report("second of two exits");

    for (int i = 0; i < 3; i++) {
#pragma acc enter data copyin(a)
    }
    increment();
#pragma acc exit data copyout(a) finalize
    report("finalize");

#pragma acc data copy(a)
    {
        increment();
#pragma acc exit data copyout(a) finalize
        report("exit data inside a region");
    }
    report("the region ends");

#pragma acc data copy(a)
    {
#pragma acc enter data copyin(a)
        increment();
    }
    report("enter data outlives a region");
#pragma acc exit data delete(a)
    report("delete copies nothing");
#pragma acc exit data copyout(a)
    report("exit data on absent data");

#pragma acc enter data copyin(a)
    increment();
#pragma acc data present(a)
    {
#pragma acc exit data delete(a)
        report("present holds a count");
    }
    report("and gives it up");
    return 0;
}
