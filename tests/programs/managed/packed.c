// flags: -gpu=managed -acc=emulate
struct __attribute__((packed)) Record {
    char tag;
    double *values;
};

void clear(struct Record *records, int n) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        records[i].values[0] = 0; // error: a pointer in a packed structure
}
