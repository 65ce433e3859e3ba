// A ring of MPI ranks. The halos travel while the GPU works on the columns that do not need them.
#include "ranks.h"

#include <mpi.h>

#ifdef _OPENACC
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name)
#define nvtxRangePop()
#endif

#if STAGE < WITH_COLLIDE
#error "the queues of the halo exchange need all kernels on the GPU: use STAGE 3 or 4"
#endif

enum { BULK_QUEUE = 1, EDGE_QUEUE };

static int left, right;

// The ranks on one node take its GPUs in turn.
static void choose_device(void) {
#ifdef _OPENACC
    MPI_Comm node;
    int rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank);
    MPI_Comm_free(&node);
    const acc_device_t type = acc_get_device_type();
    acc_set_device_num(rank % acc_get_num_devices(type), type);
    acc_init(type);
#endif
}

Ranks start_ranks(void) {
    Ranks ranks;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.own);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
    left = (ranks.own + ranks.count - 1) % ranks.count;
    right = (ranks.own + 1) % ranks.count;
    choose_device();
    return ranks;
}

void stop_ranks(void) {
    MPI_Finalize();
}

static void exchange(double *leaving, double *arriving, int count) {
    MPI_Request requests[4];
    nvtxRangePushA("halo exchange");
#pragma acc host_data use_device(leaving, arriving)
    {
        MPI_Irecv(arriving, count, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(arriving + count, count, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(leaving, count, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(leaving + count, count, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[3]);
        MPI_Waitall(4, requests, (MPI_Status[4]){0});
    }
    nvtxRangePop();
}

void take_step(Lattice *lattice) {
    const int first = HALO, end = lattice->width - HALO;
    pack_edges(lattice, lattice->leaving, EDGE_QUEUE);
    advance_columns(lattice, first + HALO, end - HALO, BULK_QUEUE);
#pragma acc wait(EDGE_QUEUE)
    exchange(lattice->leaving, lattice->arriving, CROSSING * lattice->height);
    unpack_halos(lattice, lattice->arriving, EDGE_QUEUE);
    advance_columns(lattice, first, first + HALO, EDGE_QUEUE);
    advance_columns(lattice, end - HALO, end, EDGE_QUEUE);
#pragma acc wait
    swap_fields(lattice);
}

double sum_over_ranks(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

uint64_t sum_bits_over_ranks(uint64_t bits) {
    MPI_Allreduce(MPI_IN_PLACE, &bits, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return bits;
}

void merge_on_first_rank(float *values, int count) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Reduce(rank == 0 ? MPI_IN_PLACE : values, values, count, MPI_FLOAT, MPI_SUM, 0,
               MPI_COMM_WORLD);
}
