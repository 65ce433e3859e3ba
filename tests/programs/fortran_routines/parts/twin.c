#pragma acc routine seq
double fortran_halved(double x);

#pragma acc routine seq
double from_c(const double *x, int n) {
    return fortran_halved(x[n - 1]) * 2;
}
