/* Stores that no hook sees. Every other value is the one that was there. */
void fill_plainly(double *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = i % 2;
}
