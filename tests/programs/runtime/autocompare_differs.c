// flags: -gpu=autocompare
// devices: emulate nvidia
// env: GANGWAY_COMPARE=rel=1e-3
// fails: autocompare_differs.c:27: fault: grid[2][5] is 2 on the GPU and 1 on the CPU
// stderr: it is stored at autocompare_differs.c:30, and is the first of 6 values beyond the tolerance
// stderr: autocompare_differs.c:32: fault: items[3].count is 1 on the GPU and 0 on the CPU
// stderr: autocompare_differs.c:36: fault: total is 20 on the GPU and 10 on the CPU
// stderr: autocompare_differs.c:39: fault: the GPU changed close[4], which the CPU's run
// stderr: gangway: 4 faults were found
#include <openacc.h>

#define ON_GPU acc_on_device(acc_device_not_host)

int main(void) {
    static double grid[4][8], close[10];
    struct {
        float weight;
        int count;
    } items[5];
    int total = 0;

#pragma acc parallel loop copy(close)
    for (int i = 0; i < 10; i++)
        close[i] = ON_GPU ? 1.0001 : 1;

    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop collapse(2) copy(grid)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 8; j++)
                grid[i][j] = 1 + (ON_GPU && i >= 2 && j >= 5);
    }
#pragma acc parallel loop copyout(items)
    for (int i = 0; i < 5; i++)
        items[i].count = ON_GPU && i == 3;

#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < 10; i++)
        total += 1 + ON_GPU;
#pragma acc parallel loop copy(close)
    for (int i = 0; i < 10; i++)
        if (close[i] > 0 && i == 4 && ON_GPU)
            close[i] = 0;
}
