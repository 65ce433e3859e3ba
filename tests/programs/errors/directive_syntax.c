// Directives that cannot be read. Every one is reported, in one run.
void malformed(int n, double *a) {
#pragma acc paralel loop // error: paralel
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc parallel loop copyinn(a[0:n]) // error: copyinn
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc parallel loop copy(a[0:n] // error: copy
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc parallel loop reduction(n) // error: reduction
    for (int i = 0; i < 9; i++)
        n += i;
#pragma acc parallel loop num_gangs // error: num_gangs
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc parallel default(shared) // error: default
    a[0] = 0;
#pragma acc data copy(a[0:n]) collapse(2) // error: collapse
    a[0] = 0;
#pragma acc enter data copyout(a[0:n]) // error: copyout
#pragma acc update // error: update
#pragma acc parallel loop seq gang // error: seq
    for (int i = 0; i < n; i++)
        a[i] = 0;
}

int main(void) {
    return 0;
}
