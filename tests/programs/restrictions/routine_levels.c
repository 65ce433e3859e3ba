#pragma acc routine worker
void by_workers(float *a, int n) {
#pragma acc loop gang // error: 'gang' loop cannot be nested inside the 'worker' routine
    for (int i = 0; i < n; i++)
        a[i] = 0;
}

#pragma acc routine seq
void alone(float *a, int n) {
#pragma acc loop vector // error: 'seq' routine 'alone'
    for (int i = 0; i < n; i++)
        a[i] = 0;
    by_workers(a, n); // error: 'by_workers' is a 'worker' routine
}

#pragma acc routine vector
int find(float *a, int n) {
#pragma acc loop vector
    for (int i = 0; i < n; i++)
        if (a[i] == 0)
            return i; // error: 'return' cannot leave a parallel loop
    return -1;
}

void run(float *a, int n) {
#pragma acc parallel loop gang worker copy(a[0:n])
    for (int i = 0; i < n; i++)
        by_workers(a, n); // error: cannot be called inside a 'worker' loop
#pragma acc parallel loop gang(dim:1) copy(a[0:n])
    for (int i = 0; i < n; i++) {
#pragma acc loop gang(dim:2) // error: 'gang(dim:2)' loop cannot be nested inside a 'gang' loop
        for (int j = 0; j < n; j++)
            a[j] = 0;
    }
#pragma acc kernels loop vector copy(a[0:n])
    for (int i = 0; i < n; i++) {
#pragma acc loop gang // error: 'gang' loop cannot be nested inside a 'vector' loop
        for (int j = 0; j < n; j++)
            a[j] = 0;
    }
}
