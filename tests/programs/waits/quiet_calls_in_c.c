// A call whose callee only launches kernels does not wait for them, but nothing can tell.
#include <stdio.h>

void add(int *a, int amount) {
    if (amount == 0)
        return;
#pragma acc parallel loop present(a[0:100])
    for (int i = 0; i < 100; i++)
        a[i] += amount;
}

static void add_both(int *a, int step) {
    add(a, step % 2);
    add(a, 10);
}

int main(void) {
    int a[100] = {0};
#pragma acc data copy(a)
    {
        for (int step = 1; step <= 40; step++) {
            add_both(a, step);
            if (step % 20 == 0)
                printf("after %d\n", step);
        }
        add(a, 1000);
        puts("done");
    }
    printf("%d\n", a[6]);
}
