// Pointers with no `restrict`: parallel when they are apart, and in serial order when they overlap.
// remark: Loop is parallelizable
#include "../parts/support.h"

enum { COUNT = 3001 };
static int pool[3 * COUNT];

static void add(int n, int *out, const int *left, const int *right) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        out[i] = (left[i] + right[i]) % 1000;
}

static void scale(int n, int *out, const int *factor) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        out[i] = out[i] * *factor % 1000 + 1;
}

static void smear(int n, int *words, const unsigned char *bytes) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        words[i] = bytes[i] + 1;
}

static void restricted(int n, int *restrict out, const int *restrict in) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        out[i] = in[n - 1 - i];
}

static void beside_global(const int *in) {
#pragma acc kernels
    for (int i = 1; i < COUNT; i++)
        pool[i] = in[i - 1] + 1;
}

int main(void) {
    const int offsets[] = {COUNT, COUNT - 1, 257, 1, 0, -1, 1 - COUNT, -COUNT};
    int *middle = pool + COUNT;
    for (int resident = 1; resident >= 0; resident--) {
        FILL(int, pool, 1);
        for (int i = 0; i < 8; i++) {
#pragma acc data copy(pool) if(resident)
            add(COUNT, middle + offsets[i], middle, middle);
            SHOW(int, pool, "resident %d, offset %d", resident, offsets[i]);
        }
#pragma acc data copy(pool) if(resident)
        {
            scale(COUNT, pool, &pool[2 * COUNT]);
            scale(COUNT, pool, &pool[1500]);
        }
        SHOW(int, pool, "resident %d, a factor inside the array", resident);
#pragma acc data copy(pool) if(resident)
        smear(COUNT, middle, (unsigned char *)middle);
        SHOW(int, pool, "resident %d, through another type", resident);
#pragma acc data copy(pool) if(resident)
        {
            restricted(COUNT, pool, middle);
            beside_global(middle);
            beside_global(pool);
        }
        SHOW(int, pool, "resident %d, restrict and a global", resident);
    }
    return 0;
}
