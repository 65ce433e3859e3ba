/* Works out which bytes a call's buffer covers, and makes them usable by MPI. Managed memory is
 * held on the host, since MPI moves data behind the guards' back: from another process, or by a
 * network card. Device memory is given a copy on the host, unless MPI is CUDA-aware. */
#include "mpi/wrappers.h"

#include <stdlib.h>

/* A buffer of one call. It is made of parts, each a number of elements of one type. */
typedef struct {
    const Call *call;
    const Buffer *buffer;
    const Address *words;
    Group group; /* if the layout or the root needs it */
    int peers;
} View;

typedef struct {
    intptr_t offset;
    int64_t count;
    Address type; /* 0 for bytes */
} Part;

typedef struct {
    intptr_t start, end; /* from the buffer's address */
} Reach;

/* MPI_IN_PLACE is 1 or -1. The count and the type that go with it need not be valid. */
static bool is_in_place(Address address) {
    return address == 1 || address == UINTPTR_MAX;
}

static Address word_at(const View *view, uint8_t word) {
    return view->words[word - 1];
}

static int64_t element_at(const View *view, uint8_t word, int index, bool is_wide) {
    const void *array = pointer_to(word_at(view, word));
    return is_wide ? ((const int64_t *)array)[index] : ((const int *)array)[index];
}

static int64_t one_count(const View *view) {
    if (!view->buffer->count)
        return 1;
    const Address count = word_at(view, view->buffer->count);
    return view->call->is_large ? (int64_t)count : (int)count;
}

static int64_t count_for(const View *view, int rank) {
    if (view->buffer->layout == LAYOUT_EVEN_SHARES)
        return one_count(view);
    return element_at(view, view->buffer->count, rank, view->call->is_large);
}

/* In place, the result's buffer first holds the shares of all. */
static int64_t share_count(const View *view) {
    if (view->buffer->is_result && !is_in_place(view->words[0]))
        return count_for(view, view->group.rank);
    int64_t count = 0;
    for (int rank = 0; rank < view->group.size; rank++)
        count += count_for(view, rank);
    return count;
}

static Part peer_part(const View *view, int peer) {
    const Buffer *buffer = view->buffer;
    const bool is_mixed = buffer->layout == LAYOUT_MIXED;
    const bool is_wide = view->call->is_large || (is_mixed && view->call->is_among_neighbours);
    Part part = {.count = count_for(view, peer), .type = word_at(view, buffer->type)};
    if (part.count <= 0)
        return part;
    part.offset = element_at(view, buffer->places, peer, is_wide);
    if (is_mixed)
        part.type = load_handle(pointer_to(part.type), (size_t)peer);
    else
        part.offset *= shape_of(part.type).step;
    return part;
}

static Part neighbour_part(const View *view, int index) {
    if (lacks_neighbour(word_at(view, view->call->communicator), index))
        return (Part){0};
    if (view->buffer->places)
        return peer_part(view, index);
    Part part = {.count = one_count(view), .type = word_at(view, view->buffer->type)};
    if (part.count > 0)
        part.offset = index * part.count * shape_of(part.type).step;
    return part;
}

static int part_count(const View *view) {
    const bool is_split =
        view->buffer->layout == LAYOUT_PER_PEER && view->call->is_among_neighbours;
    return view->buffer->places || is_split ? view->peers : 1;
}

static Part part_at(const View *view, int index) {
    const Buffer *buffer = view->buffer;
    if (view->call->is_among_neighbours && buffer->layout != LAYOUT_COUNTED)
        return neighbour_part(view, index);
    switch (buffer->layout) {
    case LAYOUT_BYTES:
        return (Part){.count = one_count(view)};
    case LAYOUT_COUNTED:
        return (Part){0, one_count(view), word_at(view, buffer->type)};
    case LAYOUT_PARTITIONED:
        return (Part){0, one_count(view) * (int)word_at(view, buffer->count - 1),
                      word_at(view, buffer->type)};
    case LAYOUT_PER_PEER:
        return (Part){0, one_count(view) * view->peers, word_at(view, buffer->type)};
    case LAYOUT_SHARES:
    case LAYOUT_EVEN_SHARES:
        return (Part){0, share_count(view), word_at(view, buffer->type)};
    default:
        return peer_part(view, index);
    }
}

static Reach part_reach(const Part *part) {
    if (part->count <= 0)
        return (Reach){0};
    if (!part->type)
        return (Reach){0, part->count};
    const TypeShape shape = shape_of(part->type);
    if (shape.size == 0)
        return (Reach){0};
    const intptr_t first = part->offset + shape.lower;
    const intptr_t last = first + (part->count - 1) * shape.step;
    return first <= last ? (Reach){first, last + shape.extent}
                         : (Reach){last, first + shape.extent};
}

/* Its start is past its end if the buffer is empty. */
static Reach whole_reach(const View *view) {
    Reach whole = {INTPTR_MAX, INTPTR_MIN};
    for (int i = 0; i < part_count(view); i++) {
        const Part part = part_at(view, i);
        const Reach reach = part_reach(&part);
        if (reach.start == reach.end)
            continue;
        whole.start = reach.start < whole.start ? reach.start : whole.start;
        whole.end = reach.end > whole.end ? reach.end : whole.end;
    }
    return whole;
}

/* Kernels may be setting a boundary in the halo that is received from nobody. Between two groups,
 * the root's fellows name no rank as the root, and take no part. */
static bool is_used(const View *view) {
    if (view->buffer->peer)
        return !is_nobody((int)word_at(view, view->buffer->peer));
    if (view->buffer->users == USED_BY_ALL)
        return true;
    const int root = (int)word_at(view, view->call->root);
    if (view->buffer->users == USED_BY_ROOT)
        return is_root(&view->group, root);
    return root >= 0 && (view->buffer->users == USED_BY_MEMBERS || !is_root(&view->group, root));
}

static View view_of(const Call *call, const Buffer *buffer, const Address *words) {
    View view = {.call = call, .buffer = buffer, .words = words};
    if (call->is_among_neighbours) {
        view.peers = neighbour_count(word_at(&view, call->communicator), !buffer->is_result);
    } else if (call->communicator) {
        view.group = group_of(word_at(&view, call->communicator));
        view.peers = view.group.peers;
    }
    return view;
}

/* A library that does not say what it takes is given copies where they can be made. */
static bool needs_stage(const Call *call, Address start, size_t size) {
    const Awareness awareness = cuda_awareness();
    if (awareness == AWARENESS_ON || (!services->is_on_device(call->name, start) &&
                                      !services->is_on_device(call->name, start + size - 1)))
        return false;
    if (call->cannot_stage && awareness == AWARENESS_OFF)
        services->refuse(call->name, start);
    return !call->cannot_stage;
}

static void add_parts(const View *view, Stage *stage, Address base) {
    for (int i = 0; i < part_count(view); i++) {
        const Part part = part_at(view, i);
        const Reach reach = part_reach(&part);
        if (reach.start == reach.end)
            continue;
        if (part.type)
            add_elements(view->call->name, stage, base + (Address)part.offset, part.count,
                         part.type);
        else
            services->add_run(stage, base, (size_t)part.count);
    }
}

/* A hold turns a managed address from host_data into the host's. It is for writing, since a network
 * card registers a buffer for that even to send it. */
Loan lend_buffer(const Call *call, const Buffer *buffer, Address *words) {
    Loan loan = {.is_result = buffer->is_result};
    if (!buffer->word || is_in_place(words[buffer->word - 1]))
        return loan;
    const View view = view_of(call, buffer, words);
    const Reach reach = is_used(&view) ? whole_reach(&view) : (Reach){0};
    if (reach.start >= reach.end)
        return loan;
    Address *base = &words[buffer->word - 1];
    const size_t size = (size_t)(reach.end - reach.start);
    Stage *watch =
        services->open_watch(call->name, *base + (Address)reach.start, buffer->is_result);
    if (watch) {
        add_parts(&view, watch, *base);
        free(watch);
    }
    loan.hold = (Hold){.start = *base + (Address)reach.start, .size = size, .access = ACCESS_WRITE};
    services->hold(&loan.hold);
    Address start = loan.hold.start;
    if (!loan.hold.is_held && needs_stage(call, start, size)) {
        loan.stage = services->open_stage(call->name, loan.hold.start, size, &start);
        add_parts(&view, loan.stage, *base);
    }
    *base = start - (Address)reach.start;
    return loan;
}
