/* The table of MPI's calls that take buffers or complete operations. */
#include "mpi/wrappers.h"

#define BOTH(name, handler, details)                                                               \
    INTERPOSE(MPI_##name, handler, details) INTERPOSE(PMPI_##name, handler, details)

#define ONE(symbol, ...)                                                                           \
    static const Call call_##symbol = {.name = "MPI_" #symbol, __VA_ARGS__};                       \
    BOTH(symbol, start_operation, &call_##symbol)

/* With its large-count form. */
#define STARTS(name, ...) ONE(name, __VA_ARGS__) ONE(name##_c, .is_large = true, __VA_ARGS__)

/* A blocking call, and its twin whose request is the word `request`. */
#define PAIR(name, twin, request, ...)                                                             \
    STARTS(name, __VA_ARGS__) STARTS(twin, .result = (request), __VA_ARGS__)

/* The same, and the persistent form. That of a collective has hints before its request. */
#define MESSAGE(name, twin, buffer)                                                                \
    PAIR(name, twin, 7, .buffers = {buffer(1)})                                                    \
    STARTS(name##_init, .result = 7, .is_persistent = true, .buffers = {buffer(1)})
#define COLLECTIVE(name, twin, last, ...)                                                          \
    PAIR(name, twin, (last) + 1, .communicator = (last), __VA_ARGS__)                              \
    STARTS(name##_init, .result = (last) + 2, .is_persistent = true, .communicator = (last),       \
           __VA_ARGS__)                                                                            \
    INTERPOSE(MPIX_##name##_init, start_operation, &call_##name##_init)                            \
    INTERPOSE(PMPIX_##name##_init, start_operation, &call_##name##_init)

/* A collective that has a form among the neighbours in a topology. */
#define EXCHANGE(name, lower, last, ...)                                                           \
    COLLECTIVE(name, I##lower, last, __VA_ARGS__)                                                  \
    COLLECTIVE(Neighbor_##lower, Ineighbor_##lower, last, .is_among_neighbours = true, __VA_ARGS__)

/* A buffer's members, by the words that describe it. */
#define AT(start, number, kind) .word = (start), .count = (number), .type = (kind)
#define NEXT_TO(start) AT(start, (start) + 1, (start) + 2)
#define BYTES(start, number) AT(start, number, 0), .layout = LAYOUT_BYTES
#define PER_PEER(start) NEXT_TO(start), .layout = LAYOUT_PER_PEER
#define PLACED(start, how) AT(start, (start) + 1, (start) + 3), .places = (start) + 2, .layout = how
#define VARYING(start) PLACED(start, LAYOUT_VARYING)
#define MIXED(start) PLACED(start, LAYOUT_MIXED)

#define ROOT .users = USED_BY_ROOT
#define MEMBERS .users = USED_BY_MEMBERS
#define OTHERS .users = USED_BY_OTHERS

/* clang-format off */
#define IN(...) {__VA_ARGS__}
#define OUT(...) {__VA_ARGS__, .is_result = true}
/* clang-format on */
#define SENT(start) IN(NEXT_TO(start))
#define RECEIVED(start) OUT(NEXT_TO(start))
#define TO_PEER(start) IN(NEXT_TO(start), .peer = (start) + 3)
#define FROM_PEER(start) OUT(NEXT_TO(start), .peer = (start) + 3)
#define REDUCED(how) IN(AT(1, 3, 4), .layout = (how)), OUT(AT(2, 3, 4), .layout = (how))

/* NOLINTBEGIN(readability-function-size): each takes all the words */
MESSAGE(Send, Isend, TO_PEER)
MESSAGE(Ssend, Issend, TO_PEER)
MESSAGE(Rsend, Irsend, TO_PEER)
MESSAGE(Bsend, Ibsend, TO_PEER)
MESSAGE(Recv, Irecv, FROM_PEER)
PAIR(Mrecv, Imrecv, 5, .buffers = {RECEIVED(1)})
PAIR(Sendrecv, Isendrecv, 12, .buffers = {TO_PEER(1), FROM_PEER(6)})
PAIR(Sendrecv_replace, Isendrecv_replace, 9, .buffers = {RECEIVED(1)})
STARTS(Buffer_attach, .buffers = {OUT(BYTES(1, 2))}, .owner = 1, .cannot_stage = true)
STARTS(Pack, .buffers = {SENT(1), OUT(BYTES(4, 5))})
STARTS(Unpack, .buffers = {IN(BYTES(1, 2)), RECEIVED(4)})
STARTS(Reduce_local, .buffers = {REDUCED(LAYOUT_COUNTED)})
ONE(Psend_init, .buffers = {IN(AT(1, 3, 4), .layout = LAYOUT_PARTITIONED)}, .result = 9,
    .is_persistent = true, .is_large = true, .cannot_stage = true)
ONE(Precv_init, .buffers = {OUT(AT(1, 3, 4), .layout = LAYOUT_PARTITIONED)}, .result = 9,
    .is_persistent = true, .is_large = true, .cannot_stage = true)

COLLECTIVE(Bcast, Ibcast, 5, .root = 4, .buffers = {IN(NEXT_TO(1), ROOT), OUT(NEXT_TO(1), OTHERS)})
COLLECTIVE(Reduce, Ireduce, 7, .root = 6,
           .buffers = {IN(AT(1, 3, 4), MEMBERS), OUT(AT(2, 3, 4), ROOT)})
COLLECTIVE(Allreduce, Iallreduce, 6, .buffers = {REDUCED(LAYOUT_COUNTED)})
COLLECTIVE(Scan, Iscan, 6, .buffers = {REDUCED(LAYOUT_COUNTED)})
COLLECTIVE(Exscan, Iexscan, 6, .buffers = {REDUCED(LAYOUT_COUNTED)})
COLLECTIVE(Reduce_scatter, Ireduce_scatter, 6, .buffers = {REDUCED(LAYOUT_SHARES)})
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, 6, .buffers = {REDUCED(LAYOUT_EVEN_SHARES)})
COLLECTIVE(Gather, Igather, 8, .root = 7,
           .buffers = {IN(NEXT_TO(1), MEMBERS), OUT(PER_PEER(4), ROOT)})
COLLECTIVE(Gatherv, Igatherv, 9, .root = 8,
           .buffers = {IN(NEXT_TO(1), MEMBERS), OUT(VARYING(4), ROOT)})
COLLECTIVE(Scatter, Iscatter, 8, .root = 7,
           .buffers = {IN(PER_PEER(1), ROOT), OUT(NEXT_TO(4), MEMBERS)})
COLLECTIVE(Scatterv, Iscatterv, 9, .root = 8,
           .buffers = {IN(VARYING(1), ROOT), OUT(NEXT_TO(5), MEMBERS)})
EXCHANGE(Allgather, allgather, 7, .buffers = {SENT(1), OUT(PER_PEER(4))})
EXCHANGE(Allgatherv, allgatherv, 8, .buffers = {SENT(1), OUT(VARYING(4))})
EXCHANGE(Alltoall, alltoall, 7, .buffers = {IN(PER_PEER(1)), OUT(PER_PEER(4))})
EXCHANGE(Alltoallv, alltoallv, 9, .buffers = {IN(VARYING(1)), OUT(VARYING(5))})
EXCHANGE(Alltoallw, alltoallw, 9, .buffers = {IN(MIXED(1)), OUT(MIXED(5))})

#define IN_EPOCH(window) .epoch = (window), .cannot_stage = true

ONE(Win_create, .buffers = {OUT(BYTES(1, 2))}, .result = 6, .is_large = true, .cannot_stage = true)
BOTH(Win_create_c, start_operation, &call_Win_create)
ONE(Win_attach, .buffers = {OUT(BYTES(2, 3))}, .owner = 1, .is_large = true, .cannot_stage = true)
STARTS(Put, .buffers = {SENT(1)}, IN_EPOCH(8))
STARTS(Get, .buffers = {RECEIVED(1)}, IN_EPOCH(8))
STARTS(Accumulate, .buffers = {SENT(1)}, IN_EPOCH(9))
STARTS(Get_accumulate, .buffers = {SENT(1), RECEIVED(4)}, IN_EPOCH(12))
ONE(Fetch_and_op, .buffers = {IN(AT(1, 0, 3)), OUT(AT(2, 0, 3))}, IN_EPOCH(7))
ONE(Compare_and_swap, .buffers = {IN(AT(1, 0, 4)), IN(AT(2, 0, 4)), OUT(AT(3, 0, 4))}, IN_EPOCH(7))
STARTS(Rput, .buffers = {SENT(1)}, .result = 9)
STARTS(Rget, .buffers = {RECEIVED(1)}, .result = 9, .cannot_stage = true)
STARTS(Raccumulate, .buffers = {SENT(1)}, .result = 10)
STARTS(Rget_accumulate, .buffers = {SENT(1), RECEIVED(4)}, .result = 13, .cannot_stage = true)

#define FILE_CALLS(verb, buffer)                                                                   \
    PAIR(File_##verb, File_i##verb, 5, .buffers = {buffer(2)})                                     \
    PAIR(File_##verb##_all, File_i##verb##_all, 5, .buffers = {buffer(2)})                         \
    PAIR(File_##verb##_shared, File_i##verb##_shared, 5, .buffers = {buffer(2)})                   \
    PAIR(File_##verb##_at, File_i##verb##_at, 6, .buffers = {buffer(3)})                           \
    PAIR(File_##verb##_at_all, File_i##verb##_at_all, 6, .buffers = {buffer(3)})                   \
    STARTS(File_##verb##_ordered, .buffers = {buffer(2)})                                          \
    STARTS(File_##verb##_all_begin, .buffers = {buffer(2)}, .epoch = 1)                            \
    STARTS(File_##verb##_at_all_begin, .buffers = {buffer(3)}, .epoch = 1)                         \
    STARTS(File_##verb##_ordered_begin, .buffers = {buffer(2)}, .epoch = 1)                        \
    BOTH(File_##verb##_all_end, end_epoch, 1)                                                      \
    BOTH(File_##verb##_at_all_end, end_epoch, 1)                                                   \
    BOTH(File_##verb##_ordered_end, end_epoch, 1)

FILE_CALLS(read, RECEIVED)
FILE_CALLS(write, SENT)

#define TAKES(name, handler, ...) BOTH(name, handler, (&(const Handles){__VA_ARGS__}))
#define SEVERAL .count = 1, .handles = 2

TAKES(Start, start_requests, .handles = 1)
TAKES(Startall, start_requests, SEVERAL)
TAKES(Wait, complete_handles, .handles = 1)
TAKES(Test, complete_handles, .handles = 1, .flag = 2)
TAKES(Waitall, complete_handles, SEVERAL)
TAKES(Testall, complete_handles, SEVERAL, .flag = 3)
TAKES(Waitany, complete_handles, SEVERAL, .indices = 3)
TAKES(Testany, complete_handles, SEVERAL, .indices = 3, .flag = 4)
TAKES(Waitsome, complete_handles, SEVERAL, .index_count = 3, .indices = 4)
TAKES(Testsome, complete_handles, SEVERAL, .index_count = 3, .indices = 4)
TAKES(Request_get_status, complete_handles, .handles = 1, .takes_value = true, .flag = 2)
TAKES(Request_free, free_request, .handles = 1)
TAKES(Win_free, complete_handles, .handles = 1)
BOTH(Win_fence, end_epoch, 2)
BOTH(Win_complete, end_epoch, 1)
BOTH(Win_unlock_all, end_epoch, 1)
BOTH(Win_flush_all, end_epoch, 1)
BOTH(Type_free, free_type, NULL)
/* NOLINTEND(readability-function-size) */
