// Implicit copies of pointers reach every element used, and no byte outside the array.
// remark: Generating implicit copyin(in[
// remark: Generating implicit copyout(out[
// remark: Generating implicit copy(some[
#include "../parts/support.h"
#include <sys/mman.h>
#include <unistd.h>

enum { COUNT = 16384 };

// An array with an unreadable page on each side.
static int *fenced(unsigned seed) {
    const size_t page = sysconf(_SC_PAGESIZE), bytes = COUNT * sizeof(int);
    char *start = mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(start + page, bytes, PROT_READ | PROT_WRITE);
    int *array = (int *)(start + page);
    FILL_N(array, COUNT, seed);
    return array;
}

static void whole(int n, const int *in, int *out) {
#pragma acc kernels
    for (int i = 1; i < n - 1; i++)
        out[i] = in[i - 1] + in[i + 1];
}

static void partly(int n, const int *in, int *some) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        if (in[i] > 50)
            some[i] = -1;
    SHOW_N(some, n, "written under a condition");
#pragma acc kernels
    for (int i = 0; i < n; i += 3)
        some[i] = -2;
    SHOW_N(some, n, "written with a stride");
#pragma acc kernels
    for (int i = 0; i < 128; i++)
        for (int j = 5; j < 100; j++)
            some[i * 128 + j] = i;
    SHOW_N(some, n, "part of each row");
#pragma acc kernels
    for (int i = 0; i < 128; i++)
        for (int j = 0; j <= i; j++)
            some[i * 128 + j] = j;
    SHOW_N(some, n, "a triangle");
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        if (in[i] % 2)
            continue;
        some[n - 1 - i] = i;
    }
    SHOW_N(some, n, "backwards, after a continue");
#pragma acc kernels
    {
        for (int i = 0; i < 100; i++)
            some[i] = 1;
        for (int i = n - 100; i < n; i++)
            some[i] = 2;
    }
    SHOW_N(some, n, "two ends");
}

int main(void) {
    int *in = fenced(1), *out = fenced(2);
    whole(COUNT, in, out);
    whole(2, NULL, NULL);
    whole(-5, NULL, NULL);
    SHOW_N(out, COUNT, "halo");
    partly(COUNT, in, out);

    static int known[COUNT];
    FILL(int, known, 3);
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        out[i] = (i > 0 ? known[i - 1] : 0) + (i + 1 < COUNT ? known[i + 1] : 0);
    SHOW_N(out, COUNT, "guarded, clipped to the array");
#pragma acc kernels
    for (int i = 0; i < COUNT; i++) {
        out[i] = known[i];
        known[i] = 0;
    }
    SHOW_N(out, COUNT, "read before it is written");

    static const int constants[4] = {1, 2, 3, 4};
    const int *read_only = constants;
#pragma acc kernels
    for (int i = 0; i < 4; i++)
        out[i] = read_only[i] + constants[out[i] % 4];
    SHOW_N(out, 4, "read-only memory is not copied back");

#pragma acc data copy(known[100:50])
#pragma acc kernels
    for (int i = 100; i < 150; i++)
        known[i] = i;
    SHOW(int, known, "only the part in use is present");
    return 0;
}
