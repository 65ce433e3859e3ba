// Designators that name ranges, members of anonymous members, and characters of a string.
#include "../parts/support.h"

typedef struct {
    int x, y;
} Point;

typedef struct {
    char name[6];
    union {
        float real;
        struct {
            int low, high;
        };
    };
    int last;
} Record;

static int a[N];

int main(void) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        const Point points[4] = {[0 ... 3] = {1, i}, [1] = {5, 2}};
        const int row[6] = {[0 ... 3] = i, [1] = 5, 6};
        a[i] = points[i % 4].x * 3 + points[i % 4].y + row[i % 6];
    }
    SHOW(int, a, "ranges");
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        const Record record = {.low = i, 2, 3, .name = "ab"};
        a[i] = record.low + 10 * record.high + 100 * record.last + record.name[i % 6];
    }
    SHOW(int, a, "anonymous members");
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        static const Record record = {.name = "abcd", .name[1] = 'z', .high = 4};
        a[i] = record.name[i % 6] + record.high;
    }
    SHOW(int, a, "a replaced character");
    return 0;
}
