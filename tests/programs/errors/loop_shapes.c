// Loop directives with too few loops after them.
int main(void) {
    static int a[100][100];
    int k = 0;
#pragma acc parallel loop collapse(3) // error: collapse
    for (int i = 0; i < 100; i++)
        for (int j = 0; j < 100; j++)
            a[i][j] = 0;
#pragma acc parallel loop // error: loop
    a[0][0] = k;
    return 0;
}
