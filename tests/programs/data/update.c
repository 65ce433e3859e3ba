// update moves just what it names: sections, elements, rows, rectangles and members.
// devices: emulate nvidia
// remark: Generating update self(a
#include "../parts/support.h"

static int a[10], grid[4][5];

static void report(const char *label, const int *values, int count) {
    printf("%s:", label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

int main(void) {
    struct { int first, second, rest[2]; } record = {0};
    int absent[2] = {8, 9};
#pragma acc data copyin(a, grid, record)
    {
#pragma acc serial
        {
            for (int i = 0; i < 10; i++)
                a[i] = i + 1;
            for (int i = 0; i < 20; i++)
                grid[i / 5][i % 5] = i + 1;
            record.first = record.second = record.rest[0] = record.rest[1] = 7;
        }
#pragma acc update self(a[1:2], a[9:0]) host(a[5])
        report("section and element", a, 10);
#pragma acc update self(a[8:])
        report("to the end", a, 10);
        a[0] = a[1] = a[2] = -1;
#pragma acc update device(a[:2])
#pragma acc update self(a)
        report("to the device and back", a, 10);
#pragma acc update self(grid[3:1][0:5])
        report("row", (int *)grid, 20);
#pragma acc update self(grid[0:2][1:2])
        report("rectangle", (int *)grid, 20);
#pragma acc update self(record.second, record.rest[1:1])
        printf("members: %d %d %d %d\n", record.first, record.second, record.rest[0], record.rest[1]);
#pragma acc update self(absent) if_present
        report("if_present", absent, 2);
    }
    return 0;
}
