/* MPI moves data behind the guards' back: from another process, or by a network card. Its calls
 * therefore hold their buffers until the operation is complete. No mpi.h is needed, since handles
 * are only passed on and compared. Fortran's bindings call the same functions. */
#include "heap/heap.h"

#include <dlfcn.h>
#include <string.h>

/* Words are counted from 1 here, so that 0 is none. With no count, the whole block is held. */
typedef struct {
    uint8_t word, count, type;
    bool counts_bytes;
} Buffer;

enum { BUFFER_LIMIT = 3 };

typedef struct {
    Buffer buffers[BUFFER_LIMIT];
    uint8_t result; /* points to a new handle; the holds last until that is freed */
    uint8_t owner;  /* is a handle, and the same holds for it */
    uint8_t epoch;  /* is a window; the holds last until all its operations are completed */
} Call;

typedef struct Pending {
    struct Pending *next;
    Address handle;
    bool is_in_epoch;
    Hold hold;
} Pending;

static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;
static Pending *_Atomic pending;

/* Open MPI's handles are pointers, and those of MPICH and its relatives are ints. */
static size_t handle_size(void) {
    static atomic_size_t size;
    if (!size)
        size = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") ? sizeof(void *) : sizeof(int);
    return size;
}

static Address load_handle(const void *handles, size_t index) {
    Address handle = 0;
    memcpy(&handle, (const char *)handles + index * handle_size(), handle_size());
    return handle;
}

/* ---- Starting operations ---- */

static void measure_type(Function *function, Address type, intptr_t *lower, intptr_t *extent) {
    ((int (*)(Address, intptr_t *, intptr_t *))function)(type, lower, extent);
}

/* The bytes that `count` elements span, from `*offset`. */
static size_t span_of(int count, Address type, intptr_t *offset) {
    static Function *_Atomic get_extent;
    static Function *_Atomic get_true_extent;
    intptr_t lower = 0;
    intptr_t step = 0;
    intptr_t extent = 0;
    if (count <= 0)
        return 0;
    measure_type(next_function(&get_extent, "PMPI_Type_get_extent"), type, &lower, &step);
    measure_type(next_function(&get_true_extent, "PMPI_Type_get_true_extent"), type, offset,
                 &extent);
    const intptr_t reach = (count - 1) * step;
    *offset += reach < 0 ? reach : 0;
    return (size_t)(extent + (reach < 0 ? -reach : reach));
}

/* An address from host_data becomes the host's, so that any MPI library can take it. A network
 * card registers a buffer for writing, even to send it. */
static Hold hold_buffer(const Buffer *buffer, Address *words) {
    /* MPI_BOTTOM is null. The type that goes with MPI_IN_PLACE need not be valid. */
    if (!buffer->word || (words[buffer->word - 1] && words[buffer->word - 1] + 1 < HEAP_PAGE))
        return (Hold){0};
    intptr_t offset = 0;
    size_t size = SIZE_MAX;
    if (buffer->counts_bytes)
        size = words[buffer->count - 1];
    else if (buffer->count)
        size = span_of((int)words[buffer->count - 1], words[buffer->type - 1], &offset);
    Address *start = &words[buffer->word - 1];
    const Hold hold = hold_bytes(*start + (Address)offset, size, ACCESS_WRITE);
    *start = hold.start - (Address)offset;
    return hold;
}

static void keep_hold(Hold *hold, Address handle, bool is_in_epoch) {
    Pending *entry = __libc_malloc(sizeof *entry);
    if (!entry)
        heap_failed("there is no memory for the heap's records");
    pthread_mutex_lock(&pending_lock);
    *entry = (Pending){pending, handle, is_in_epoch, *hold};
    pending = entry;
    pthread_mutex_unlock(&pending_lock);
}

static intptr_t start_operation(Function *function, Address *words, const Call *call) {
    if (!is_managed)
        return call_with_words(function, words);
    Hold holds[BUFFER_LIMIT];
    for (size_t i = 0; i < BUFFER_LIMIT; i++)
        holds[i] = hold_buffer(&call->buffers[i], words);
    const int error = (int)call_with_words(function, words);
    for (size_t i = 0; i < BUFFER_LIMIT; i++) {
        if (holds[i].is_held && !error && call->result)
            keep_hold(&holds[i], load_handle(pointer_to(words[call->result - 1]), 0), false);
        else if (holds[i].is_held && !error && (call->owner || call->epoch))
            keep_hold(&holds[i], load_handle(&words[call->owner + call->epoch - 1], 0),
                      call->epoch);
        else
            release_bytes(&holds[i]);
    }
    return error;
}

/* ---- Completing them ---- */

/* Moves the entries for a handle to a list of the caller's, before MPI can reuse the handle. */
static Pending *take_entries(Address handle, bool only_in_epoch) {
    Pending *taken = NULL;
    Pending *rest = pending;
    for (Pending **link = &rest; *link;) {
        Pending *entry = *link;
        if (entry->handle == handle && (entry->is_in_epoch || !only_in_epoch)) {
            *link = entry->next;
            entry->next = taken;
            taken = entry;
        } else {
            link = &entry->next;
        }
    }
    pending = rest;
    return taken;
}

static void finish_entries(Pending *entries, bool is_complete) {
    for (Pending *next = NULL; entries; entries = next) {
        next = entries->next;
        if (is_complete)
            release_bytes(&entries->hold);
        else
            keep_hold(&entries->hold, entries->handle, entries->is_in_epoch);
        __libc_free(entries);
    }
}

/* A handle that is freed becomes the null one. A persistent request outlives its waits. */
static intptr_t free_handles(Function *function, Address *words, bool takes_count) {
    const int count = takes_count ? (int)words[0] : 1;
    const void *handles = pointer_to(words[takes_count]);
    if (!pending || count <= 0 || !handles)
        return call_with_words(function, words);
    Pending **taken = (Pending **)__libc_calloc((size_t)count, sizeof *taken);
    if (!taken)
        heap_failed("there is no memory for the heap's records");
    pthread_mutex_lock(&pending_lock);
    for (size_t i = 0; i < (size_t)count; i++)
        taken[i] = take_entries(load_handle(handles, i), false);
    pthread_mutex_unlock(&pending_lock);
    const intptr_t error = call_with_words(function, words);
    for (size_t i = 0; i < (size_t)count; i++)
        finish_entries(taken[i], taken[i] && taken[i]->handle != load_handle(handles, i));
    __libc_free((void *)taken);
    return error;
}

static intptr_t end_epoch(Function *function, Address *words, size_t word) {
    const intptr_t error = call_with_words(function, words);
    pthread_mutex_lock(&pending_lock);
    Pending *taken = take_entries(load_handle(&words[word - 1], 0), true);
    pthread_mutex_unlock(&pending_lock);
    finish_entries(taken, true);
    return error;
}

/* ---- The table ---- */

#define BOTH(name, handler, details)                                                               \
    INTERPOSE(MPI_##name, handler, details) INTERPOSE(PMPI_##name, handler, details)
#define STARTS(name, ...) BOTH(name, start_operation, (&(const Call){__VA_ARGS__}))

/* A blocking call, and its twin whose request is the word `request`. */
#define PAIR(name, twin, request, ...)                                                             \
    STARTS(name, .buffers = {__VA_ARGS__})                                                         \
    STARTS(twin, .buffers = {__VA_ARGS__}, .result = (request))

#define TYPED(word, count, type)                                                                   \
    { word, count, type, false }
#define AT(word) TYPED(word, (word) + 1, (word) + 2)
#define WHOLE(word) TYPED(word, 0, 0)
#define BYTES(word, count)                                                                         \
    { word, count, 0, true }

/* NOLINTBEGIN(readability-function-size): each takes all the words */
PAIR(Send, Isend, 7, AT(1))
PAIR(Ssend, Issend, 7, AT(1))
PAIR(Rsend, Irsend, 7, AT(1))
PAIR(Bsend, Ibsend, 7, AT(1))
PAIR(Recv, Irecv, 7, AT(1))
PAIR(Mrecv, Imrecv, 5, AT(1))
PAIR(Sendrecv, Isendrecv, 12, AT(1), AT(6))
PAIR(Sendrecv_replace, Isendrecv_replace, 9, AT(1))
STARTS(Send_init, .buffers = {AT(1)}, .result = 7)
STARTS(Ssend_init, .buffers = {AT(1)}, .result = 7)
STARTS(Rsend_init, .buffers = {AT(1)}, .result = 7)
STARTS(Bsend_init, .buffers = {AT(1)}, .result = 7)
STARTS(Recv_init, .buffers = {AT(1)}, .result = 7)
STARTS(Buffer_attach, .buffers = {WHOLE(1)}, .owner = 1)

PAIR(Bcast, Ibcast, 6, AT(1))
PAIR(Reduce, Ireduce, 8, TYPED(1, 3, 4), AT(2))
PAIR(Allreduce, Iallreduce, 7, TYPED(1, 3, 4), AT(2))
PAIR(Scan, Iscan, 7, TYPED(1, 3, 4), AT(2))
PAIR(Exscan, Iexscan, 7, TYPED(1, 3, 4), AT(2))
PAIR(Reduce_scatter, Ireduce_scatter, 7, WHOLE(1), WHOLE(2))
PAIR(Reduce_scatter_block, Ireduce_scatter_block, 7, WHOLE(1), WHOLE(2))
PAIR(Gather, Igather, 9, AT(1), WHOLE(4))
PAIR(Gatherv, Igatherv, 10, AT(1), WHOLE(4))
PAIR(Scatter, Iscatter, 9, WHOLE(1), AT(4))
PAIR(Scatterv, Iscatterv, 10, WHOLE(1), AT(5))
PAIR(Allgather, Iallgather, 8, AT(1), WHOLE(4))
PAIR(Allgatherv, Iallgatherv, 9, AT(1), WHOLE(4))
PAIR(Alltoall, Ialltoall, 8, WHOLE(1), WHOLE(4))
PAIR(Alltoallv, Ialltoallv, 10, WHOLE(1), WHOLE(5))
PAIR(Alltoallw, Ialltoallw, 10, WHOLE(1), WHOLE(5))
PAIR(Neighbor_allgather, Ineighbor_allgather, 8, AT(1), WHOLE(4))
PAIR(Neighbor_allgatherv, Ineighbor_allgatherv, 9, AT(1), WHOLE(4))
PAIR(Neighbor_alltoall, Ineighbor_alltoall, 8, WHOLE(1), WHOLE(4))
PAIR(Neighbor_alltoallv, Ineighbor_alltoallv, 10, WHOLE(1), WHOLE(5))
PAIR(Neighbor_alltoallw, Ineighbor_alltoallw, 10, WHOLE(1), WHOLE(5))

STARTS(Win_create, .buffers = {BYTES(1, 2)}, .result = 6)
STARTS(Win_attach, .buffers = {BYTES(2, 3)}, .owner = 1)
STARTS(Put, .buffers = {AT(1)}, .epoch = 8)
STARTS(Get, .buffers = {AT(1)}, .epoch = 8)
STARTS(Accumulate, .buffers = {AT(1)}, .epoch = 9)
STARTS(Get_accumulate, .buffers = {AT(1), AT(4)}, .epoch = 12)
STARTS(Fetch_and_op, .buffers = {WHOLE(1), WHOLE(2)}, .epoch = 7)
STARTS(Compare_and_swap, .buffers = {WHOLE(1), WHOLE(2), WHOLE(3)}, .epoch = 7)
STARTS(Rput, .buffers = {AT(1)}, .result = 9)
STARTS(Rget, .buffers = {AT(1)}, .result = 9)
STARTS(Raccumulate, .buffers = {AT(1)}, .result = 10)
STARTS(Rget_accumulate, .buffers = {AT(1), AT(4)}, .result = 13)

#define FILE_CALLS(verb)                                                                           \
    PAIR(File_##verb, File_i##verb, 5, AT(2))                                                      \
    PAIR(File_##verb##_all, File_i##verb##_all, 5, AT(2))                                          \
    PAIR(File_##verb##_shared, File_i##verb##_shared, 5, AT(2))                                    \
    PAIR(File_##verb##_at, File_i##verb##_at, 6, AT(3))                                            \
    PAIR(File_##verb##_at_all, File_i##verb##_at_all, 6, AT(3))                                    \
    STARTS(File_##verb##_ordered, .buffers = {AT(2)})

FILE_CALLS(read)
FILE_CALLS(write)

BOTH(Wait, free_handles, false)
BOTH(Test, free_handles, false)
BOTH(Request_free, free_handles, false)
BOTH(Win_free, free_handles, false)
BOTH(Waitall, free_handles, true)
BOTH(Waitany, free_handles, true)
BOTH(Waitsome, free_handles, true)
BOTH(Testall, free_handles, true)
BOTH(Testany, free_handles, true)
BOTH(Testsome, free_handles, true)
BOTH(Win_fence, end_epoch, 2)
BOTH(Win_complete, end_epoch, 1)
BOTH(Win_unlock_all, end_epoch, 1)
BOTH(Win_flush_all, end_epoch, 1)
/* NOLINTEND(readability-function-size) */
