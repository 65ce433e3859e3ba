// Sections with offsets, of no length, of several ranks, and found again through other pointers.
#include "../parts/support.h"

static int a[N], grid[40][33], cube[6][7][8];

static void through_parameter(int *part, int count) {
#pragma acc parallel loop present(part[0:count])
    for (int i = 0; i < count; i++)
        part[i] += 1000;
#pragma acc parallel loop present(part)
    for (int i = 0; i < count; i++)
        part[i] *= 2;
}

// Empty sections leave no mapping, and a loop with no iterations needs none.
static void scatter(int n, int *values, const int *order) {
#pragma acc enter data copyin(values[0:n], order[0:n])
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        values[order[i]] = i;
#pragma acc parallel loop default(present)
    for (int i = 0; i < n; i++)
        values[i] += order[i];
#pragma acc exit data copyout(values[0:n]) delete(order[0:n])
}

int main(void) {
    FILL(int, a, 1);
    int *p = a;
    FOR_EACH_TRIP_COUNT(n) {
        const int first = (N - n) / 2;
#pragma acc parallel loop copy(p[first:n])
        for (int i = first; i < first + n; i++)
            p[i] += i;
        SHOW(int, a, "%d elements from %d", n, first);
    }

#pragma acc parallel loop copyout(a[101:300])
    for (int i = 101; i < 401; i++)
        a[i] = -i;
    SHOW(int, a, "copyout leaves the rest alone");

    int *centre = a + 500;
#pragma acc parallel loop copy(centre[-200:401])
    for (int i = -200; i <= 200; i++)
        centre[i] += 3;
    SHOW(int, a, "negative lower bound");

    int length = 2000;
#pragma acc data copy(p[1000:length])
    {
        length = 1;
        p = NULL;
        through_parameter(a + 1500, 257);
    }
    SHOW(int, a, "bounds and base are read on entry");

#pragma acc parallel loop copy(p[0:0])
    for (int i = 0; i < length - 1; i++)
        p[i] = 0;

#pragma acc data copy(a[0:100], a[200:100])
    {
        through_parameter(a, 100);
        through_parameter(a + 200, 100);
    }
    SHOW(int, a, "two sections of one array");

#pragma acc parallel loop collapse(2) copy(grid[3:30][:], cube[2:3][0:7][0:8])
    for (int i = 3; i < 33; i++)
        for (int j = 0; j < 33; j++) {
            grid[i][j] = i * j;
            if (i < 6 && j < 7)
                cube[i - 1][j][7] = i + j;
        }
    SHOW(int, grid, "rows");
    SHOW(int, cube, "planes");

#pragma acc parallel loop copy(grid[7][2:20])
    for (int j = 2; j < 22; j++)
        grid[7][j] = -1;
    SHOW(int, grid, "part of a row");
    scatter(0, a, (int[]){0});
    scatter(3, a, (int[]){2, 0, 1});
    printf("scattered: %d %d %d\n", a[0], a[1], a[2]);
    return 0;
}
