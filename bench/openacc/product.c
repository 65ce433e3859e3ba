// A matrix product in OpenACC, as the textbook writes it.
#include "problems.h"

void product_solve(const Product *product, Stopwatch *watch) {
    const int n = product->n;
    const double *a = product->a, *b = product->b;
    double *c = product->c;

#pragma acc data copyin(a[0:n * n], b[0:n * n]) copyout(c[0:n * n])
    while (next_repetition(watch)) {
        for (int pass = 0; pass < product->passes; pass++) {
#pragma acc parallel loop collapse(2)
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < n; j++) {
                    double sum = 0.0;
#pragma acc loop reduction(+:sum)
                    for (int k = 0; k < n; k++)
                        sum += a[i * n + k] * b[k * n + j];
                    c[i * n + j] = sum;
                }
            }
        }
    }
}
