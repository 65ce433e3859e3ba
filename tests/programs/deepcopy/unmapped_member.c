// devices: emulate nvidia
// fails: the region follows rows[1].inner->values, which is not present
#include <stdlib.h>

typedef struct {
    double *values;
} Inner;

typedef struct {
    int n;
    Inner *inner;
} Row;

int main(void) {
    Row *rows = malloc(2 * sizeof *rows);
    for (int i = 0; i < 2; i++) {
        rows[i] = (Row){4, malloc(sizeof(Inner))};
        rows[i].inner->values = calloc(4, sizeof(double));
    }
#pragma acc parallel loop copy(rows[0:2], rows[0].inner[0:1], rows[1].inner[0:1], rows[0].inner->values[0:4])
    for (int i = 0; i < 2; i++)
        rows[i].inner->values[i] = 1;
    return 0;
}
