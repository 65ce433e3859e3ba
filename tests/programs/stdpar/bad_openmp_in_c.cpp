// flags: -mp=gpu
#pragma omp declare target // error: 'declare target' is supported only in a Fortran procedure
int counter;
#pragma omp end declare target

void refusals(float *a, int n) {
#pragma omp target teams loop map(a[0:n]) depend(out: n) // error: 'depend' is supported only in Fortran
    for (int i = 0; i < n; i++) {
#pragma omp barrier // error: 'barrier' is not supported in a target region
    }
#pragma omp barrier
}
