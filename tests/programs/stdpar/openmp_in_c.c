// flags: -mp=gpu
// devices: emulate nvidia
#include <omp.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };
#define ALL a[0:N]

int main(void) {
    const int device = omp_get_default_device(), host = omp_get_initial_device();
    int *a = calloc(N, sizeof *a), sum = 0, count = 0, last = 0;
#pragma omp target enter data map(to: ALL)
    printf("%d %d\n", omp_target_is_present(a, device), acc_is_present(a, N * sizeof *a));
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
        a[i] += i;
#pragma omp target map(tofrom: sum, count)
    {
#pragma omp teams loop reduction(+: sum)
        for (int i = 0; i < N; i++) {
            sum += a[i];
#pragma omp atomic
            count += 2;
        }
    }
    printf("%d %d %d\n", sum, count, a[N - 1]);

    int *copy = omp_target_alloc(N * sizeof *a, device);
#pragma omp target data use_device_ptr(a)
    omp_target_memcpy(copy, a, N * sizeof *a, 0, 0, device, device);
#pragma omp target teams loop is_device_ptr(copy)
    for (int i = 0; i < N; i++)
        copy[i] *= 3;
    omp_target_memcpy(&last, copy, sizeof last, 0, (N - 1) * sizeof last, host, device);
    omp_target_free(copy, device);

#pragma omp target exit data map(from: ALL) map(delete: last)
#pragma omp parallel for reduction(+: count) num_threads(2)
    for (int i = 0; i < N; i++)
        count += a[i];
    printf("%d %d %d\n", last, count, omp_target_is_present(a, device));
    free(a);
}
