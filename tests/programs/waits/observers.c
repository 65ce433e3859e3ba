// The host runs ahead of kernels in a loop, but not past anything that could tell.
#include <stdio.h>

static int a[1000];

static int calls;
static int goes_on(void) {
    printf("host asks %d\n", calls);
    return calls++ < 2;
}

static void leaves_early(void) {
    for (int step = 0; step < 5; step++) {
#pragma acc serial present(a)
        printf("device steps %d\n", ++a[0]);
        if (step == 1)
            return;
    }
}

int main(void) {
#pragma acc data copy(a)
    {
        for (int step = 0; step < 4; step++) {
#pragma acc serial
            printf("device %d\n", ++a[0]);
            switch (step) {
            case 0:
                continue;
            case 1:
                printf("host in case 1\n");
                break;
            default:
                if (step == 3)
                    printf("host in case 3\n");
            }
        }
        while (goes_on()) {
#pragma acc serial
            printf("device answers %d\n", ++a[0]);
        }
        leaves_early();
        printf("host is back\n");
    }
    printf("%d\n", a[0]);
    return 0;
}
