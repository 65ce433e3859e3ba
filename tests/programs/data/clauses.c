// Which way each data clause copies, seen through a device with its own memory.
// devices: emulate nvidia
// remark: Generating copy(both
// remark: [if not already present]
// remark: Generating create(neither
// remark: Generating present(both
#include "../parts/support.h"

static int both[N], in[N], out[N], neither[N];

static void reset(void) {
    for (int i = 0; i < N; i++)
        both[i] = 1, in[i] = 2, out[i] = 3, neither[i] = 4;
}

static void change(void) {
#pragma acc parallel loop present(both, in, out, neither)
    for (int i = 0; i < N; i++) {
        neither[i] = in[i] * 10;
        out[i] = neither[i] + both[i];
        both[i] += 100;
        in[i] = -1;
    }
}

static void report(const char *label) {
    printf("%s: %d %d %d %d\n", label, both[N - 1], in[N - 1], out[N - 1], neither[N - 1]);
}

int main(void) {
    reset();
#pragma acc data copy(both) copyin(in) copyout(out) create(neither)
    {
        change();
        report("inside");
    }
    report("after");

    reset();
#pragma acc data pcopy(both) pcopyin(in) pcopyout(out) pcreate(neither)
    change();
    report("pcopy");

    reset();
#pragma acc data present_or_copy(both) present_or_copyin(in) present_or_copyout(out) present_or_create(neither)
    change();
    report("present_or_copy");

    reset();
#pragma acc enter data copyin(both, in) create(out, neither)
    change();
#pragma acc exit data copyout(both, out) delete(in, neither)
    report("enter and exit");

    reset();
#pragma acc data copyin(both, in) copyout(both, out) create(neither, out)
    change();
    report("one variable in two clauses");

    reset();
#pragma acc parallel loop copyin(readonly:in) copyout(zero:out) create(zero:neither)
    for (int i = 0; i < N; i++)
        out[i] += in[i] + neither[i];
    report("zero");
    return 0;
}
