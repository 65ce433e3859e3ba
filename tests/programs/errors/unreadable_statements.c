// A statement that gcc takes and the analysis cannot read is refused, also without braces round it.
static int a[9];

int main(void) {
#pragma acc kernels
    for (int i = 0; i < 9; i++)
        a[i] = (int)1.0dd; // error: suffix
#pragma acc parallel loop
    for (int i = 0; i < 9; i++)
        a[i] = (int)2.0dd; // error: suffix
#pragma acc serial
    a[0] = (int)3.0dd; // error: suffix
#pragma acc serial
    {
        int next = 0;
        const int row[4] = {[0 ... 3] = next++}; // error: cannot have side effects
        a[0] = row[3];
    }
#pragma acc update self(a[0, 9]) // error: has a comma in its brackets
    return 0;
}
