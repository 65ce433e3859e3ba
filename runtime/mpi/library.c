/* Questions to the MPI library. There are two binary interfaces: Open MPI's, whose handles are
 * pointers, and that of MPICH and its relatives, whose handles are ints. */
#include "mpi/wrappers.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t handle_size;
    Address own_communicator, null_request;
    int root, nobody;     /* MPI_ROOT, MPI_PROC_NULL */
    int cartesian, graph; /* MPI_CART, MPI_GRAPH */
} Interface;

static Interface found = {sizeof(int), 0x44000001, 0x2c000000, -3, -1, 2, 1};

/* Room for an MPI_Status of any library. */
typedef struct {
    int64_t words[8];
} Status;

/* Calls PMPI_name, whose arguments are all integers or pointers. */
#define ASK(name, ...)                                                                             \
    __extension__({                                                                                \
        static Function *_Atomic known;                                                            \
        call_with_words(next_function(&known, "PMPI_" #name),                                      \
                        (const Address[WORD_COUNT]){__VA_ARGS__});                                 \
    })

static void find_interface(void) {
    const void *own = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_self");
    const void *null_request = dlsym(RTLD_DEFAULT, "ompi_request_null");
    if (own)
        found =
            (Interface){sizeof(void *), address_of(own), address_of(null_request), -4, -2, 1, 2};
}

static const Interface *interface(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_interface);
    return &found;
}

Address load_handle(const void *handles, size_t index) {
    const size_t size = interface()->handle_size;
    Address handle = 0;
    memcpy(&handle, (const char *)handles + index * size, size);
    return handle;
}

void store_null_request(void *request) {
    memcpy(request, &interface()->null_request, interface()->handle_size);
}

static Awareness awareness;

static void find_awareness(void) {
    /* These switch the ability on in HPE's MPICH and in MVAPICH. */
    static const char *const switches[] = {"MPICH_GPU_SUPPORT_ENABLED", "MV2_USE_CUDA"};
    awareness = services->awareness();
    if (awareness != AWARENESS_UNKNOWN)
        return;
    const void *symbol = dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
    int (*query)(void) = NULL;
    memcpy((void *)&query, (const void *)&symbol, sizeof query);
    if (query) {
        awareness = query() ? AWARENESS_ON : AWARENESS_OFF;
        return;
    }
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        const char *value = getenv(switches[i]);
        if (value && strcmp(value, "1") == 0)
            awareness = AWARENESS_ON;
    }
}

Awareness cuda_awareness(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_awareness);
    return awareness;
}

/* ---- Communicators ---- */

Group group_of(Address communicator) {
    Group group = {0};
    int is_between_groups = 0;
    ASK(Comm_test_inter, communicator, address_of(&is_between_groups));
    ASK(Comm_rank, communicator, address_of(&group.rank));
    ASK(Comm_size, communicator, address_of(&group.size));
    group.is_between_groups = is_between_groups;
    group.peers = group.size;
    if (is_between_groups)
        ASK(Comm_remote_size, communicator, address_of(&group.peers));
    return group;
}

bool is_root(const Group *group, int root) {
    return root == (group->is_between_groups ? interface()->root : group->rank);
}

bool is_nobody(int rank) {
    return rank == interface()->nobody;
}

bool lacks_neighbour(Address communicator, int index) {
    int topology = 0;
    int ranks[2] = {0};
    ASK(Topo_test, communicator, address_of(&topology));
    if (topology == interface()->cartesian)
        ASK(Cart_shift, communicator, (Address)index / 2, 1, address_of(&ranks[0]),
            address_of(&ranks[1]));
    return is_nobody(ranks[index % 2]);
}

int neighbour_count(Address communicator, bool is_outgoing) {
    int topology = 0;
    int counts[2] = {0};
    ASK(Topo_test, communicator, address_of(&topology));
    if (topology == interface()->cartesian) {
        ASK(Cartdim_get, communicator, address_of(counts));
        return 2 * counts[0];
    }
    if (topology == interface()->graph) {
        ASK(Graph_neighbors_count, communicator, (Address)group_of(communicator).rank,
            address_of(counts));
        return counts[0];
    }
    int is_weighted = 0;
    ASK(Dist_graph_neighbors_count, communicator, address_of(&counts[0]), address_of(&counts[1]),
        address_of(&is_weighted));
    return counts[is_outgoing];
}

/* ---- Datatypes ---- */

TypeShape shape_of(Address type) {
    TypeShape shape = {0};
    intptr_t marker = 0;
    ASK(Type_get_extent, type, address_of(&marker), address_of(&shape.step));
    ASK(Type_get_true_extent, type, address_of(&shape.lower), address_of(&shape.extent));
    ASK(Type_size_x, type, address_of(&shape.size));
    return shape;
}

void unpack_element(const void *packed, int size, Address buffer, Address type) {
    int position = 0;
    ASK(Unpack, address_of(packed), (Address)size, address_of(&position), buffer, 1, type,
        interface()->own_communicator);
}

/* ---- Requests ---- */

bool is_complete(Address request) {
    int flag = 0;
    Status status = {0};
    ASK(Request_get_status, request, address_of(&flag), address_of(&status));
    return flag;
}

bool finish_if_complete(Address request) {
    if (!is_complete(request))
        return false;
    ASK(Request_free, address_of(&request));
    return true;
}

void *zeroed_memory(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        services->fail("MPI", "there is no host memory for the record of a buffer");
    return memory;
}
