// What standard.f90 does, by calling cuBLAS and cuSOLVER directly. The handles and the workspace
// are made before the clock starts.
//
// usage: direct matmul|statement|dgetrf ORDER     prints the median time and a checksum
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RUNS = 9 };

#define CHECK(call)                                                                                \
    do {                                                                                           \
        if ((call) != 0) {                                                                         \
            fprintf(stderr, "direct: %s failed\n", #call);                                         \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

typedef struct {
    int n;
    size_t bytes;
    double *x, *y, *c, *d, *work;
    int *pivots, *info;
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
} Problem;

static void *device_memory(size_t bytes) {
    void *memory = NULL;
    CHECK(cudaMalloc(&memory, bytes));
    return memory;
}

static double *filled(const Problem *problem, double *host, int64_t seed) {
    for (int64_t j = 1; j <= problem->n; j++) {
        for (int64_t i = 1; i <= problem->n; i++) {
            const int64_t root = (i * 7919 + j * j * 31 + i * j * seed) % 1000003;
            host[i - 1 + (j - 1) * problem->n] = (double)(root * root % 1000003) / 1000003 - 0.5;
        }
    }
    double *matrix = device_memory(problem->bytes);
    CHECK(cudaMemcpy(matrix, host, problem->bytes, cudaMemcpyHostToDevice));
    return matrix;
}

static void multiply(const Problem *problem, cublasOperation_t turn, double alpha, double beta) {
    const int n = problem->n;
    if (beta != 0)
        CHECK(cudaMemcpyAsync(problem->d, problem->c, problem->bytes, cudaMemcpyDeviceToDevice, 0));
    CHECK(cublasDgemm(problem->blas, turn, CUBLAS_OP_N, n, n, n, &alpha, problem->x, n, problem->y,
                      n, &beta, problem->d, n));
}

static double now(void) {
    struct timespec time;
    CHECK(cudaDeviceSynchronize());
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double run(const Problem *problem, const char *name) {
    const int n = problem->n;
    if (problem->solver != NULL)
        CHECK(cudaMemcpy(problem->d, problem->x, problem->bytes, cudaMemcpyDeviceToDevice));
    const double start = now();
    if (problem->solver != NULL)
        CHECK(cusolverDnDgetrf(problem->solver, n, n, problem->d, n, problem->work, problem->pivots,
                               problem->info));
    else if (strcmp(name, "matmul") == 0)
        multiply(problem, CUBLAS_OP_N, 1, 0);
    else
        multiply(problem, CUBLAS_OP_T, 1.5, -0.25);
    return now() - start;
}

static void prepare_solver(Problem *problem) {
    const int n = problem->n;
    int count = 0;
    CHECK(cusolverDnCreate(&problem->solver));
    CHECK(cusolverDnDgetrf_bufferSize(problem->solver, n, n, problem->d, n, &count));
    problem->work = device_memory((size_t)count * sizeof(double));
    problem->pivots = device_memory((size_t)n * sizeof(int));
    problem->info = device_memory(sizeof(int));
}

static int compare(const void *first, const void *second) {
    const double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

int main(int count, char **arguments) {
    if (count != 3)
        return 1;
    const size_t n = strtoul(arguments[2], NULL, 10);
    Problem problem = {.n = (int)n, .bytes = n * n * sizeof(double)};
    double *host = malloc(problem.bytes);
    CHECK(host == NULL);
    problem.x = filled(&problem, host, 1);
    problem.d = device_memory(problem.bytes);
    if (strcmp(arguments[1], "dgetrf") == 0) {
        prepare_solver(&problem);
    } else {
        problem.y = filled(&problem, host, 2);
        problem.c = filled(&problem, host, 3);
        CHECK(cublasCreate(&problem.blas));
    }

    double seconds[RUNS];
    run(&problem, arguments[1]);
    for (size_t i = 0; i < RUNS; i++)
        seconds[i] = run(&problem, arguments[1]);
    qsort(seconds, RUNS, sizeof *seconds, compare);

    CHECK(cudaMemcpy(host, problem.d, problem.bytes, cudaMemcpyDeviceToHost));
    double checksum = 0;
    for (size_t i = 0; i < n; i++)
        checksum += fabs(host[i + i * n]) + fabs(host[i + (n - 1) * n]);
    printf("%.15e %.15e\n", seconds[RUNS / 2], checksum);
    free(host);
    return 0;
}
