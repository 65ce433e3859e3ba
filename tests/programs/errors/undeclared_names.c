// Names that do not exist, in clauses and in the body of a region.
int main(void) {
    static double a[100];
#pragma acc parallel loop copy(misspelt) // error: misspelt
    for (int i = 0; i < 100; i++)
        a[i] = 0;
#pragma acc update self(a[0:length]) // error: length
#pragma acc kernels
    for (int i = 0; i < 100; i++)
        a[i] = unknown; // error: unknown
    return 0;
}
