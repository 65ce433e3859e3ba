/* What the wrappers of MPI's calls share. No mpi.h is needed: handles are only passed on and
 * compared, and the few constants are in library.c. Fortran's bindings call the same functions.
 *
 * A call's arguments are `words`. The tables count them from 1, so that 0 is none. */
#ifndef GANGWAY_MPI_WRAPPERS_H
#define GANGWAY_MPI_WRAPPERS_H

#include "heap/interpose.h"
#include "mpi/contract.h"

#pragma GCC visibility push(hidden)

static const MpiServices *const services = &gangway_mpi_services;

/* ---- library.c: questions to the MPI library ---- */

Address load_handle(const void *handles, size_t index);
void store_null_request(void *request);
Awareness cuda_awareness(void);

typedef struct {
    bool is_between_groups;
    int rank, size;
    int peers; /* the size of the group that data is exchanged with */
} Group;

Group group_of(Address communicator);
bool is_root(const Group *group, int root);
bool is_nobody(int rank);
int neighbour_count(Address communicator, bool is_outgoing);
bool lacks_neighbour(Address communicator, int index); /* at the edge of a grid */

/* An element's data lies in `extent` bytes from `lower`, and the next element `step` further. */
typedef struct {
    intptr_t lower, extent, step;
    int64_t size;
} TypeShape;

TypeShape shape_of(Address type);

/* Writes `size` packed bytes into one element at `buffer`. */
void unpack_element(const void *packed, int size, Address buffer, Address type);

/* Neither changes a request that is not complete. The second frees one that is. */
bool is_complete(Address request);
bool finish_if_complete(Address request);

/* Zeroed memory, which free takes. Fails if there is none. */
void *zeroed_memory(size_t count, size_t size);

/* ---- datatypes.c ---- */

/* Adds to the stage just the bytes that `count` elements at this address consist of. */
void add_elements(const char *call, Stage *stage, Address start, int64_t count, Address type);

/* The handler of MPI_Type_free. */
intptr_t free_type(Function *function, Address *words, const void *unused);

/* ---- buffers.c ---- */

typedef enum {
    LAYOUT_COUNTED,     /* `count` elements, or one if there is no such word */
    LAYOUT_BYTES,       /* `count` bytes */
    LAYOUT_PARTITIONED, /* `count` elements in each partition, whose number is the word before */
    LAYOUT_PER_PEER,    /* `count` elements for each peer */
    LAYOUT_VARYING,     /* a count and a place, in elements, for each peer */
    LAYOUT_MIXED,       /* a count, a place in bytes and a type for each peer */
    LAYOUT_SHARES,      /* a count for each rank, end to end; a result has only its own */
    LAYOUT_EVEN_SHARES, /* the same, with one count for all */
} Layout;

/* Which ranks of a rooted collective use a buffer. */
typedef enum { USED_BY_ALL, USED_BY_ROOT, USED_BY_MEMBERS, USED_BY_OTHERS } Users;

typedef struct {
    uint8_t word, count, places, type;
    uint8_t peer; /* the one rank that it goes to or comes from */
    bool is_result;
    Layout layout;
    Users users;
} Buffer;

enum { BUFFER_LIMIT = 3 };

typedef struct {
    const char *name;
    Buffer buffers[BUFFER_LIMIT];
    uint8_t communicator, root;
    uint8_t result; /* points to a new handle; the buffers are in use until that is freed */
    uint8_t owner;  /* is a handle, and the same holds for it */
    uint8_t epoch;  /* is a window or a file; they are in use until its operations are completed */
    bool is_persistent;
    bool is_large; /* its counts and places have 64 bits */
    bool is_among_neighbours;
    bool cannot_stage; /* there is no telling when its buffers are read and written */
} Call;

/* A buffer that MPI is using. */
typedef struct {
    Hold hold;    /* if it is managed */
    Stage *stage; /* if it is on a device; else null */
    bool is_result;
} Loan;

/* Replaces the buffer's word by an address that MPI can use. */
Loan lend_buffer(const Call *call, const Buffer *buffer, Address *words);

/* ---- operations.c: the handlers ---- */

intptr_t start_operation(Function *function, Address *words, const Call *call);

/* Where a call has its handles, and where it says which are complete. With none of the last three
 * words, all are. */
typedef struct {
    uint8_t count, handles;
    uint8_t flag, index_count, indices;
    bool takes_value; /* of one handle, instead of its address */
} Handles;

intptr_t start_requests(Function *function, Address *words, const Handles *handles);
intptr_t complete_handles(Function *function, Address *words, const Handles *handles);
intptr_t free_request(Function *function, Address *words, const Handles *handles);
intptr_t end_epoch(Function *function, Address *words, size_t word);

#pragma GCC visibility pop

#endif
