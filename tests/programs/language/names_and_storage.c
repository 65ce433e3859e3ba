// Names that mean something to CUDA, C++ or OpenACC, shadowing, and each storage class.
#include "../parts/support.h"

static int out[N];
int global_scale = 3;
static const int table[5] = {2, 3, 5, 7, 11};
static const double global_constant = 4.0;

static void reserved_words(void) {
    int threadIdx = 1, blockDim = 2, new = 3, class = 4, this = 5, template = 6, warpSize = 7;
    int gang = 8, vector[2] = {9, 10}, copy = 11, min = 12, float2 = 13, größe = 14;
    struct { int private, operator; } namespace = {15, 16};
#pragma acc parallel loop gang vector copyin(vector) firstprivate(gang, copy)
    for (int blockIdx = 0; blockIdx < N; blockIdx++) {
        const int delete = blockIdx % 2, true = 17;
        out[blockIdx] = threadIdx + blockDim * new + class * this + template * warpSize + gang +
                        vector[delete] * copy + min * float2 + größe + namespace.private * namespace.operator + true;
    }
    SHOW(int, out, "reserved words");
}

static void shadowing(void) {
    int x = 5;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int sum = x;
        {
            int x = sum + i;
            for (int i = 0; i < 3; i++) {
                double global_scale = x + i;
                sum += global_scale;
            }
        }
        typedef short x;
        enum { N = 4 };
        out[i] = (x)(sum * global_scale) + N;
    }
    SHOW(int, out, "shadowing");
}

static void storage(const int parameter, register int fast) {
    static int calls;
    static const char digits[] = "31415";
    volatile int changing = 2;
    calls++;
#pragma acc parallel loop
    for (register int i = 0; i < N; i++) {
        static const int inner[3] = {100, 200, 300};
        out[i] = table[i % 5] * global_scale + global_constant + digits[i % 5] + inner[i % 3] +
                 calls + changing + parameter * fast;
    }
    SHOW(int, out, "storage classes, call %d", calls);
}

static int recurse(int depth) {
    int local[33];
#pragma acc parallel loop copyout(local)
    for (int i = 0; i < 33; i++)
        local[i] = depth * i;
    return depth == 0 ? 0 : recurse(depth - 1) * 2 + local[32];
}

int main(void) {
    reserved_words();
    shadowing();
    storage(1, 2);
    global_scale = 9;
    storage(3, 4);
    printf("region in a recursive function: %d\n", recurse(4));
    return 0;
}
