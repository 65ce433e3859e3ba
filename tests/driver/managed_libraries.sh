#!/usr/bin/env bash
# Managed memory in the hands of MPI and HDF5, where this machine has them.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >halo.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
enum { N = 30001 };
static void fill(int *a, int n, int value) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = value;
}
static long sum(const int *a, int n) {
    long total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < n; i++)
        total += a[i];
    return total;
}
int main(void) {
    int rank = 0, *a = malloc(3 * N * sizeof *a), *all = malloc(2 * N * sizeof *all);
    MPI_Request requests[2];
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    fill(a, 3 * N, rank + 1);
    MPI_Irecv(a, N, MPI_INT, !rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(a + 2 * N, N, MPI_INT, !rank, 0, MPI_COMM_WORLD, &requests[1]);
    fill(a + N, N, 10);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    long sums[4] = {sum(a, 3 * N)};

    MPI_Recv_init(a, N, MPI_INT, !rank, 0, MPI_COMM_WORLD, &requests[0]);
    for (int step = 0; step < 2; step++) {
        MPI_Start(&requests[0]);
        fill(a + N, N, step + 3);
        MPI_Send(a + N, N, MPI_INT, !rank, 0, MPI_COMM_WORLD);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        sums[1] += sum(a, N);
    }
    MPI_Request_free(&requests[0]);

    fill(all, 2 * N, rank + 1);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, N, MPI_INT, MPI_COMM_WORLD);
    sums[2] = sum(all, 2 * N);
#pragma acc host_data use_device(a, all)
    MPI_Allreduce(all, a, 2 * N, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    sums[3] = sum(a, 2 * N);
    if (rank == 0)
        printf("%g %g %g %g\n", 1.0 * sums[0] / N, 1.0 * sums[1] / N, 1.0 * sums[2] / N, 1.0 * sums[3] / N);
    MPI_Finalize();
}
END
cat >halo.f90 <<'END'
program halo
  use mpi
  implicit none
  real(8), allocatable :: a(:,:)
  integer :: rank, requests(2), error
  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  allocate(a(20001, 3))
  !$acc kernels
  a = rank + 1
  !$acc end kernels
  call mpi_irecv(a(1, 1), 20001, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(1), error)
  call mpi_isend(a(1, 3), 20001, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(2), error)
  !$acc kernels
  a(:, 2) = 10
  !$acc end kernels
  call mpi_waitall(2, requests, mpi_statuses_ignore, error)
  if (rank == 0) print '(f4.1)', sum(a) / 20001
  call mpi_finalize(error)
end program
END
if mpirun --version 2>/dev/null | grep -q 'Open MPI'; then
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_CC=gwc OMPI_FC=gwfortran
    mpicc -acc=emulate -gpu=managed halo.c -o c
    prints '13 7 3 6' mpirun --oversubscribe -n 2 ./c
    mpif90 -acc=emulate -gpu=managed halo.f90 -o fortran
    prints 13.0 mpirun --oversubscribe -n 2 ./fortran
fi

cat >file.c <<'END'
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
enum { N = 100000 };
int main(void) {
    int *a = malloc(N * sizeof *a), *b = malloc(N * sizeof *b), sum = 0;
    const hid_t file = H5Fcreate("data.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t set = H5Dcreate2(file, "a", H5T_NATIVE_INT, H5Screate_simple(1, &(hsize_t){N}, NULL),
                                 H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        b[i] = -(a[i] = i % 3);
    if (H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, a) < 0 ||
        H5Dread(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, b) < 0)
        return 1;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += b[i];
    printf("%d\n", sum);
}
END
if pkg-config --exists hdf5; then
    read -r -a flags < <(pkg-config --cflags --libs hdf5)
    gwc -acc=emulate -gpu=managed file.c "${flags[@]}" -o file
    prints 99999 ./file
fi
