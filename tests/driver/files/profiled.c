// Copies t in every step. With an argument it then dies: by a fault, or by the signal it names.
#include <nvToolsExt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 1000 };
static double t[N], u[N];

__attribute__((noinline)) static void observe(void) {
    usleep(2000);
}

int main(int count, char **arguments) {
    nvtxRangePushA("</script><b>\"all\"\\ \033 \xff");
    for (int step = 0; step < 10; step++) {
        nvtxRangePushA("step");
#pragma acc parallel loop copy(t) copyin(u) async(1)
        for (int i = 0; i < N; i++)
            t[i] += u[i] + 1;
#pragma acc wait
        observe();
        nvtxRangePop();
    }
    printf("%g\n", t[0]);
    fflush(stdout);
    if (count > 1 && atoi(arguments[1]) == 0)
        *(volatile int *)NULL = 0;
    if (count > 1 && kill(getppid(), atoi(arguments[1])) == 0)
        pause();
    nvtxRangePop();
    return 0;
}
