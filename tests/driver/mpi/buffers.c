// Makes each MPI call on host arrays, then on their device copies, and compares the results.
// Runs on three ranks. NV_ACC_NOTIFY shows what each call moved.
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORED MPI_STATUSES_IGNORE

enum { N = 20000 };
static int rank, left, right;
static int counts[] = {1, 2, 3}, places[] = {20, 10, 0};
static MPI_Request requests[4];

static void blocking(int *in, int *out) {
    if (rank == 0)
        MPI_Send(in, 5, MPI_INT, 1, 0, WORLD);
    if (rank == 1) // the message is shorter than its buffer
        MPI_Recv(out, 9, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(in, 4, MPI_INT, left, 1, out + 10, 4, MPI_INT, right, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(out + 20, 3, MPI_INT, left, 2, right, 2, WORLD, MPI_STATUS_IGNORE);
}

static void complete(int way) {
    int flag = 0, index = 0, count = 0, indices[2];
    switch (way) {
    case 0: MPI_Wait(requests, MPI_STATUS_IGNORE); break;
    case 1: MPI_Waitall(1, requests, IGNORED); break;
    case 2: MPI_Waitany(1, requests, &index, MPI_STATUS_IGNORE); break;
    case 3: MPI_Waitsome(1, requests, &count, indices, IGNORED); break;
    case 4: while (!flag) MPI_Test(requests, &flag, MPI_STATUS_IGNORE); break;
    case 5: while (!flag) MPI_Testall(1, requests, &flag, IGNORED); break;
    case 6: while (!flag) MPI_Testany(1, requests, &index, &flag, MPI_STATUS_IGNORE); break;
    case 7: while (!count) MPI_Testsome(1, requests, &count, indices, IGNORED); break;
    }
}

static void waits(int *in, int *out) {
    for (int way = 0; way < 8; way++) {
        MPI_Irecv(out + 10 * way, 10, MPI_INT, left, 0, WORLD, requests);
        MPI_Isend(in + way, 10, MPI_INT, right, 0, WORLD, requests + 1);
        complete(way);
        MPI_Wait(requests + 1, MPI_STATUS_IGNORE);
    }
}

// Each round sends what the last one received.
static void persistent(int *in, int *out) {
    MPI_Recv_init(out, 10, MPI_INT, left, 0, WORLD, requests);
    MPI_Send_init(in, 10, MPI_INT, right, 0, WORLD, requests + 1);
    for (int way = 0; way < 8; way++) {
        MPI_Startall(2, requests);
        complete(way);
        MPI_Wait(requests + 1, MPI_STATUS_IGNORE);
        MPI_Reduce_local(out, in, 10, MPI_INT, MPI_SUM);
    }
    MPI_Request_free(requests);
    MPI_Request_free(requests + 1);
}

static void freed(int *in, int *out) {
    MPI_Issend(in, N, MPI_INT, right, 0, WORLD, requests);
    MPI_Request_free(requests);
    MPI_Barrier(WORLD);
    MPI_Bcast(out, N, MPI_INT, 1, WORLD); // would take the send's copy, if that had been given back
    MPI_Recv(out, N, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
}

// Two halos lie in each other's gaps. The second round's type may get the first one's handle.
static void derived(int *in, int *out) {
    for (int round = 0; round < 2; round++) {
        MPI_Datatype face;
        MPI_Type_create_subarray(3, (int[]){4, 5, 6}, (int[]){3, 2 + round, 1}, (int[]){1, 1, 0},
                                 MPI_ORDER_C, MPI_INT, &face);
        MPI_Type_commit(&face);
        MPI_Irecv(out, 2, face, left, 0, WORLD, requests);
        MPI_Irecv(out + 5, 2, face, right, 1, WORLD, requests + 1);
        MPI_Isend(in + 4, 2, face, right, 0, WORLD, requests + 2);
        MPI_Isend(in + 1, 2, face, left, 1, WORLD, requests + 3);
        MPI_Type_free(&face);
        MPI_Waitall(4, requests, IGNORED);
    }
}

static void absolute(int *in, int *out) {
    MPI_Aint addresses[2];
    MPI_Datatype pair;
    MPI_Get_address(out + 7, addresses);
    MPI_Get_address(out + 2, addresses + 1);
    MPI_Type_create_hindexed(2, (int[]){2, 3}, addresses, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Sendrecv(in, 5, MPI_INT, left, 0, MPI_BOTTOM, 1, pair, right, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&pair);
}

// The halo that has no neighbour is filled by other means while its receive is pending.
static void edges(int *in, int *out) {
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    MPI_Irecv(out + 10, 2, MPI_INT, MPI_PROC_NULL, 0, WORLD, requests);
    MPI_Ineighbor_alltoall(in, 2, MPI_INT, out, 2, MPI_INT, line, requests + 1);
    MPI_Reduce_local(in, out + 10, 2, MPI_INT, MPI_SUM);
    if (rank == 0)
        MPI_Reduce_local(in, out, 2, MPI_INT, MPI_SUM);
    MPI_Waitall(2, requests, IGNORED);
    MPI_Neighbor_allgatherv(in, 1, MPI_INT, out + 20, (int[]){1, 1}, places, MPI_INT, line);
    MPI_Comm_free(&line);
}

static void reductions(int *in, int *out) {
    MPI_Reduce(in, rank == 1 ? out : NULL, 4, MPI_INT, MPI_SUM, 1, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, out + 10, 4, MPI_INT, MPI_SUM, WORLD);
    MPI_Scan(in, out + 20, 4, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter(in, out + 30, counts, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(in, out + 40, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Iallreduce(in, out + 50, 4, MPI_INT, MPI_MAX, WORLD, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

// Only the root's arguments for the whole array mean anything.
static void rooted(int *in, int *out) {
    const MPI_Datatype type = rank == 1 ? MPI_INT : MPI_DATATYPE_NULL;
    const int *own_counts = rank == 1 ? counts : NULL, *own_places = rank == 1 ? places : NULL;
    MPI_Gather(in, 2, MPI_INT, out, 2, type, 1, WORLD);
    MPI_Gatherv(in, counts[rank], MPI_INT, out + 10, own_counts, own_places, type, 1, WORLD);
    MPI_Scatter(in, 2, type, out + 40, 2, MPI_INT, 1, WORLD);
    MPI_Scatterv(in, own_counts, own_places, type, out + 50, counts[rank], MPI_INT, 1, WORLD);
}

static void everyone(int *in, int *out) {
    const int mine[] = {counts[rank], counts[rank], counts[rank]}, bytes[] = {80, 40, 0};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, 2, MPI_INT, WORLD);
    MPI_Allgatherv(in, counts[rank], MPI_INT, out + 10, counts, places, MPI_INT, WORLD);
    MPI_Alltoall(in, 2, MPI_INT, out + 40, 2, MPI_INT, WORLD);
    MPI_Alltoallv(in, counts, places, MPI_INT, out + 50, mine, places, MPI_INT, WORLD);
    MPI_Alltoallw(in, counts, bytes, types, out + 80, mine, bytes, types, WORLD);
}

static void two_groups(int *in, int *out) {
    MPI_Comm half, bridge;
    MPI_Comm_split(WORLD, rank == 0, rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank == 0, 0, &bridge);
    const int root = rank == 0 ? 0 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Igather(in, 2, MPI_INT, out, 2, MPI_INT, root, bridge, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
}

static void packed(int *in, int *out) {
    int position = 0;
    MPI_Pack(in, 5, MPI_INT, out, 40, &position, WORLD);
    position = 0;
    MPI_Unpack(out, 40, &position, out + 20, 5, MPI_INT, WORLD);
}

static void files(int *in, int *out) {
    MPI_File file;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, 40 * rank, in, 10, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at_all_begin(file, 40 * rank + 4, out, 9, MPI_INT);
    MPI_File_read_at_all_end(file, out, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

// The forms of MPI 4 move the same bytes as the older ones that stand in for them.
static void newer(int *in, int *out) {
#if MPI_VERSION >= 4
    MPI_Allgatherv_c(in, counts[rank], MPI_INT, out, (MPI_Count[]){1, 2, 3},
                     (MPI_Aint[]){20, 10, 0}, MPI_INT, WORLD);
    MPI_Scan_init(in, out + 30, 4, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests);
    MPI_Start(requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Request_free(requests);
#else
    MPI_Allgatherv(in, counts[rank], MPI_INT, out, counts, places, MPI_INT, WORLD);
    MPI_Scan(in, out + 30, 4, MPI_INT, MPI_SUM, WORLD);
#endif
}

static void window(int *in, int *out) {
    MPI_Win window;
    MPI_Win_allocate(40, 4, MPI_INFO_NULL, WORLD, &in, &window);
    MPI_Win_fence(0, window);
    MPI_Get(out, 10, MPI_INT, 0, 0, 10, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void overrun(int *in, int *out) {
    MPI_Bcast(out + 1, N, MPI_INT, 0, WORLD);
}

static int agrees(const char *name, void call(int *, int *)) {
    static int in[N], out[N], expected[N];
    for (int on_device = 0; on_device < 2; on_device++) {
        memcpy(expected, out, sizeof out);
        for (int i = 0; i < N; i++)
            in[i] = 1000 * rank + i, out[i] = -in[i] - 1;
#pragma acc data copyin(in) copy(out) if(on_device)
#pragma acc host_data use_device(in, out) if(on_device)
        call(in, out);
    }
    if (memcmp(expected, out, sizeof out) == 0)
        return 1;
    printf("%s differs on rank %d\n", name, rank);
    return 0;
}

#define AGREES(call) agrees(#call, call)

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    left = (rank + 2) % 3, right = (rank + 1) % 3;
    acc_set_device_num(rank % acc_get_num_devices(acc_device_nvidia), acc_device_nvidia);
    if (argc > 1) {
        void (*call)(int *, int *) = strcmp(argv[1], "window") == 0 ? window : overrun;
        call(NULL, acc_malloc(N * sizeof(int)));
        return MPI_Finalize();
    }
    int passed = AGREES(blocking) + AGREES(waits) + AGREES(persistent) + AGREES(freed) +
                 AGREES(derived) + AGREES(absolute) + AGREES(edges) + AGREES(reductions) +
                 AGREES(rooted) + AGREES(everyone) + AGREES(two_groups) + AGREES(packed) +
                 AGREES(files) + AGREES(newer);
    MPI_Allreduce(MPI_IN_PLACE, &passed, 1, MPI_INT, MPI_MIN, WORLD);
    if (rank == 0)
        printf("%d agree\n", passed);
    MPI_Finalize();
}
