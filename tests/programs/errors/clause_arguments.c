// Clauses whose variables or values are of the wrong kind.
int main(int argc, char **argv) {
    static double a[100][100];
    double scalar = 0, real = 0;
#pragma acc data copy(scalar[0:10]) // error: scalar
    a[0][0] = scalar;
#pragma acc parallel loop reduction(&:real) // error: real
    for (int i = 0; i < 100; i++)
        real += i;
#pragma acc parallel loop collapse(argc) // error: collapse
    for (int i = 0; i < 100; i++)
        for (int j = 0; j < 100; j++)
            a[i][j] = 0;
    double *pointer = a[0];
#pragma acc enter data copyin(pointer[5:]) // error: pointer
#pragma acc parallel deviceptr(scalar) // error: scalar
    a[0][0] = scalar;
    return 0;
}
