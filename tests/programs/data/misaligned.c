// Loops that invite wide loads and stores, on sections at every offset from an aligned address.
#include "../parts/support.h"

enum { LENGTH = 3001 };
static _Alignas(64) float source[LENGTH + 8], target[LENGTH + 8];
static _Alignas(64) char letters[LENGTH + 8];

static void add(int n, const float *in, float *out, char *text) {
#pragma acc parallel loop copyin(in[0:n]) copy(out[0:n], text[0:n])
    for (int i = 0; i < n; i++) {
        out[i] += in[i];
        text[i]++;
    }
}

int main(void) {
    FILL(float, source, 3);
    for (int from = 0; from < 4; from++) {
#pragma acc data copyin(source) copy(target, letters) if(from % 2)
        for (int to = 0; to < 4; to++)
            add(LENGTH - from - 2 * to, source + from, target + to, letters + from + to);
        SHOW(float, target, "floats from offset %d", from);
        SHOW(char, letters, "bytes from offset %d", from);
    }

    // Two parameters are one array, which is no dependence between iterations.
#pragma acc data copy(target)
    add(LENGTH, target, target, letters);
    SHOW(float, target, "in place");

    float *first = target, *second = target;
#pragma acc parallel loop copy(target)
    for (int i = 0; i < LENGTH; i++) {
        first[i] = i;
        source[i] = second[i] + 1;
        second[i] = 5;
        source[i] += first[i];
    }
    SHOW(float, source, "a store read back through another pointer");
    return 0;
}
