// Pointer arithmetic, casts, addresses of private variables and pointers into present data.
#include "../parts/support.h"
#include <stddef.h>

static int a[N], b[N], out[N];

int main(void) {
    FILL(int, a, 5);
    FILL(int, b, 6);
#pragma acc parallel loop copyin(a, b) copyout(out)
    for (int i = 0; i < N; i++) {
        const int *chosen = a[i] > 50 ? a : b, *end = chosen + (i + 4 < N ? i + 4 : N);
        int sum = 0;
        for (const int *p = &chosen[i]; p < end;)
            sum += *p++;
        const ptrdiff_t distance = end - chosen;
        *(out + i) = sum + (int)distance + end[-1];
    }
    SHOW(int, out, "walking");

#pragma acc parallel loop copyin(a) copyout(out)
    for (int i = 0; i < N; i++) {
        int first = 1, second = 2, local[4] = {0};
        int *target = a[i] % 2 ? &first : &second, **handle = &target, *table[2] = {local, &first};
        **handle += a[i];
        *table[i % 2] += 7;
        const void *opaque = i % 3 ? &a[i] : NULL;
        out[i] = first + 200 * second + local[0] + (opaque ? *(const unsigned char *)opaque : -1);
    }
    SHOW(int, out, "addresses of locals, void and null");

    int *middle = a + 100, *unused = NULL;
#pragma acc data copy(a)
    {
#pragma acc parallel loop
        for (int i = -100; i < N - 100; i++)
            middle[i] += unused == NULL ? i : 0;
    }
    SHOW(int, a, "a pointer into present data");

    int(*rows)[7] = (int(*)[7])b;
#pragma acc parallel loop copy(rows[0:N / 7])
    for (int i = 0; i < N / 7; i++) {
        int(*row)[7] = rows + i;
        (*row)[6] += **row;
    }
    SHOW(int, b, "pointer to array");

    int *front = a, *back = b;
#pragma acc data copy(a, b)
    for (int step = 0; step < 5; step++) {
#pragma acc parallel loop present(front[0:N], back[0:N])
        for (int i = 1; i < N - 1; i++)
            back[i] = (front[i - 1] + front[i + 1]) % 1000;
        int *swap = front;
        front = back;
        back = swap;
    }
    SHOW_N(front, N, "swapped buffers");

#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        const char *text = i % 2 ? "a \"quoted\" \\ %s\n" : "*/ nul\0inside \xe9";
        const char copy[8] = "abc";
        out[i] = text[i % 14] + copy[i % 8];
    }
    SHOW(int, out, "string literals");
    return 0;
}
