// Levels of parallelism in the wrong order.
int main(void) {
    static int a[100][100];
#pragma acc parallel loop vector
    for (int i = 0; i < 100; i++)
#pragma acc loop gang // error: gang
        for (int j = 0; j < 100; j++)
            a[i][j] = 0;
#pragma acc parallel loop worker
    for (int i = 0; i < 100; i++)
#pragma acc loop worker // error: worker
        for (int j = 0; j < 100; j++)
            a[i][j] = 0;
    return 0;
}
