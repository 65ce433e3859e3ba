// Loops over columns with work arrays, on the device and then on the host. The values are whole
// numbers, so the two must agree exactly.
// remark: The loops that fill and read flux are fused, and it needs no memory
// remark: The private array upper is kept in shared memory
// remark: The private array narrow is kept in shared memory
// remark: fill and read falling are fused
// remark: fill and read scaled are fused
// remark: The private array before is kept in shared memory
// remark: The private array table is kept in shared memory
// no-remark: fill and read before
// no-remark: fill and read running
// no-remark: array moved is kept
#include <stdio.h>
#include <string.h>

enum { COLUMNS = 32768 + 5, MOST = 64, CELLS = COLUMNS * 20 };
static int in[CELLS], out[CELLS], first[CELLS];

#define AT(k) ((k) * COLUMNS + i)

static void sweeps(int on, int levels, const int *in, int *out) {
    int flux[MOST + 1];
    long upper[MOST];
    short narrow[2 * MOST];
#pragma acc parallel loop private(flux, upper, narrow) copyin(in[0:CELLS]) copy(out[0:CELLS]) if (on)
    for (int i = 0; i < COLUMNS; i++) {
        flux[0] = 3;
        for (int k = 1; k < levels; k++) {
            const int cell = AT(k), step = in[cell] - in[cell - COLUMNS];
            flux[k] = step * step;
        }
        flux[levels] = i % 5;
        upper[0] = flux[1] + flux[0];
        narrow[0] = 1;
        for (int k = 1; k < levels; k++) {
            upper[k] = flux[k + 1] - 2 * flux[k] + upper[k - 1];
            narrow[k] = (short)(k % 3 == 0 ? in[AT(k)] : k + 1 < levels ? in[AT(k + 1)] : upper[k]);
        }
        for (int k = levels - 2; k >= 0; k--)
            upper[k] += narrow[k] + upper[k + 1];
        for (int k = 0; k < levels; k++)
            out[AT(k)] += (int)upper[levels - 1 - k];
    }
}

// A later store hides an element, a scalar changes after the loop, and the loops run downward.
static void downward(int on, int levels, const int *in, int *out) {
#pragma acc parallel loop copyin(in[0:CELLS]) copy(out[0:CELLS]) if (on)
    for (int i = 0; i < COLUMNS; i++) {
        int falling[levels + 2], scaled[MOST], scale = i % 7, sum = 0, k;
        for (k = levels; k > 0; k--) {
            falling[k + 1] = in[AT(k - 1)] * scale;
            scaled[k] = scale + k;
        }
        falling[3] = -1;
        falling[0] = falling[1] = 2;
        scale += k + 1;
        for (k = levels - 1; k >= 0; k--) {
            if (k == 4)
                continue;
            sum = (3 * sum + falling[k] - scale * falling[k + 2] + scaled[k + 1]) % 1009;
        }
        out[i] = sum + k;
    }
}

// The first loop's loads are overwritten before its results are read.
static void in_place(int on, int levels, const int *in, int *out) {
#pragma acc parallel loop copyin(in[0:CELLS]) copy(out[0:CELLS]) if (on)
    for (int i = 0; i < COLUMNS; i++) {
        int before[levels], running[levels], total = 0, k;
        for (k = 0; k < levels; k++) {
            total += in[AT(k)];
            running[k] = total;
        }
        for (k = 0; k < levels; k++)
            before[k] = out[AT(k)] + in[AT(k)];
        for (k = 1; k < levels; k += 2)
            total += in[AT(k)] > 4 ? running[k - 1] : k;
        total += k;
        for (k = 1; k < levels; k++)
            out[AT(k)] = before[k - 1] + total;
    }
}

static void shapes(int on, int levels, const int *in, int *out) {
    long total = 0;
#pragma acc parallel loop collapse(2) reduction(+ : total) copyin(in[0:CELLS]) if (on)
    for (int row = 0; row < COLUMNS / 13; row++) {
        for (int place = 0; place < 13; place++) {
            const int i = 13 * row + place;
            double table[2][levels];
            for (int k = 0; k < levels; k++)
                table[0][k] = in[AT(k)], table[1][k] = k;
            for (int k = 0; k < i % (levels + 1); k++)
                total += (long)table[in[i] % 2][k];
        }
    }
#pragma acc parallel loop copyin(in[0:CELLS]) copy(out[0:CELLS]) if (on)
    for (int i = 0; i < COLUMNS; i++) {
        int moved[levels + 1];
        for (int k = 0; k < levels; k++)
            (moved + 1)[k] = in[AT(k)];
        for (int k = 0; k < levels; k++)
            out[AT(k)] = moved[levels - k] + (int)(total % 1000);
    }
}

static void compare(const char *name, void (*run)(int, int, const int *, int *)) {
    static const int sizes[] = {2, 9, 10, 20};
    printf("%s:", name);
    for (int size = 0; size < 4; size++) {
        memcpy(first, in, sizeof in);
        memcpy(out, in, sizeof in);
        run(1, sizes[size], in, first);
        run(0, sizes[size], in, out);
        printf(" %s", memcmp(first, out, sizeof out) == 0 ? "same" : "DIFFERENT");
    }
    puts("");
}

int main(void) {
    for (unsigned cell = 0; cell < CELLS; cell++)
        in[cell] = (int)(cell * 2654435761U >> 20) % 10;
    compare("sweeps", sweeps);
    compare("downward", downward);
    compare("in place", in_place);
    compare("shapes", shapes);
}
