void fill_on_device(double *a, int n) {
#pragma acc parallel loop present(a[0:n])
    for (int i = 0; i < n; i++)
        a[i] = 3 * i;
}
