// OpenACC loops, a cuBLAS call and a CUDA kernel work in turn on the same device arrays. They share
// one queue, so they run in order, and the host waits only once.
#include "clamp.h"

#include <cublas_v2.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { ORDER = 512, ELEMENTS = ORDER * ORDER, QUEUE = 1 };

static const double limit = 100.0;

static double left[ELEMENTS], right[ELEMENTS], product[ELEMENTS];

// Small integers keep every sum exact, in whatever order it is taken.
static double left_element(int row, int column) {
    return (row * 7 + column * column) % 11 - 5;
}

static double right_element(int row, int column) {
    return (row * row + column * 3) % 13 - 6;
}

static void check_blas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
        exit(EXIT_FAILURE);
    }
}

static void check_cuda(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        exit(EXIT_FAILURE);
    }
}

// Leaves the clamped product in `product`, and returns the sum of its elements.
static double compute(cublasHandle_t blas, cudaStream_t stream) {
    const double one = 1.0;
    const double zero = 0.0;
    double sum = 0.0;
#pragma acc data create(left, right) copyout(product) copy(sum)
    {
        // cuBLAS stores a matrix column by column.
#pragma acc parallel loop collapse(2) async(QUEUE)
        for (int column = 0; column < ORDER; column++) {
            for (int row = 0; row < ORDER; row++) {
                left[column * ORDER + row] = left_element(row, column);
                right[column * ORDER + row] = right_element(row, column);
            }
        }

#pragma acc host_data use_device(left, right, product)
        {
            check_blas(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, ORDER, ORDER, ORDER, &one, left,
                                   ORDER, right, ORDER, &zero, product, ORDER));
            check_cuda(clamp_on_stream(product, ELEMENTS, limit, stream));
        }

#pragma acc parallel loop reduction(+ : sum) async(QUEUE)
        for (int index = 0; index < ELEMENTS; index++)
            sum += product[index];
#pragma acc wait(QUEUE)
    }
    return sum;
}

static double expected_element(int row, int column) {
    double value = 0.0;
    for (int inner = 0; inner < ORDER; inner++)
        value += left_element(row, inner) * right_element(inner, column);
    if (value > limit)
        return limit;
    return value < -limit ? -limit : value;
}

int main(void) {
    cudaStream_t stream = acc_get_cuda_stream(QUEUE);
    if (stream == NULL) {
        fprintf(stderr, "This example needs an NVIDIA GPU.\n");
        return EXIT_FAILURE;
    }
    check_cuda(cudaSetDevice(acc_get_device_num(acc_device_nvidia)));
    cublasHandle_t blas = NULL;
    check_blas(cublasCreate(&blas));
    check_blas(cublasSetStream(blas, stream));
    const double sum = compute(blas, stream);
    check_blas(cublasDestroy(blas));

    int wrong = 0;
    double expected_sum = 0.0;
    for (int index = 0; index < ELEMENTS; index++) {
        const double expected = expected_element(index % ORDER, index / ORDER);
        wrong += product[index] != expected;
        expected_sum += expected;
    }
    printf("%d of %d elements are wrong. The sum is %.0f, and should be %.0f.\n", wrong, ELEMENTS,
           sum, expected_sum);
    return wrong == 0 && sum == expected_sum ? EXIT_SUCCESS : EXIT_FAILURE;
}
