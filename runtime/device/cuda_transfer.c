/* Copies between the host and a CUDA device. The driver copies pageable memory slowly, and holds
 * the host until earlier work is done, so such memory goes piece by piece through pinned buffers.
 */
#include "core/failure.h"
#include "device/cuda_state.h"
#include "device/host_copy.h"

#include <stdlib.h>

enum {
    SMALL_COPY = 64 << 10, /* the driver takes an upload of this size without waiting */
    PIECE_SIZE = 4 << 20,
    LARGE_PIECE_SIZE = 16 << 20, /* the threads wait for one another less often */
    LARGE_COPY = 128 << 20,
    BUFFER_SIZE_STEP = 4,
    BUFFER_LIMIT = 32, /* of each size, and of no more bytes than the next */
    BUFFER_BYTES_LIMIT = 128 << 20,
    PITCH_LIMIT = INT32_MAX,
};

/* A pinned buffer. A device's list has the one that was taken longest ago first. */
typedef struct Staging {
    struct Staging *next;
    Address address;
    size_t size;
    CudaEvent *done; /* with its last use */
    Stream *stream;  /* of that use */
    bool is_held;    /* by the host, which has yet to read it */
} Staging;

typedef struct {
    const Transfer *whole;
    size_t limit; /* of a piece's bytes */
    size_t row, column;
} Pieces;

static bool next_piece(Pieces *pieces, Transfer *piece) {
    const Transfer *whole = pieces->whole;
    if (pieces->row >= whole->height || whole->width == 0)
        return false;
    const size_t offset = pieces->row * whole->pitch + pieces->column;
    *piece =
        (Transfer){whole->device + offset, whole->host + offset,
                   smaller_size(whole->width - pieces->column, pieces->limit), 1, whole->pitch};
    if (whole->width <= pieces->limit && whole->pitch <= PITCH_LIMIT)
        piece->height = smaller_size(whole->height - pieces->row, pieces->limit / whole->width);
    pieces->column += piece->width;
    if (pieces->column == whole->width) {
        pieces->column = 0;
        pieces->row += piece->height;
    }
    return true;
}

static Pieces staged_pieces(const Transfer *whole) {
    const bool is_large = whole->width * whole->height >= LARGE_COPY;
    return (Pieces){.whole = whole, .limit = is_large ? LARGE_PIECE_SIZE : PIECE_SIZE};
}

/* Both sides must be memory that the driver knows. */
static void submit_rows(Device *device, Stream *stream, const RowCopy *rows) {
    const CudaRowCopy copy = {
        {.type = CUDA_MEMORY_UNIFIED, .address = rows->source, .pitch = rows->source_pitch},
        {.type = CUDA_MEMORY_UNIFIED,
         .address = rows->destination,
         .pitch = rows->destination_pitch},
        rows->width,
        rows->height};
    cuda_check(device,
               rows->height == 1
                   ? gangway_cuda.copy(rows->destination, rows->source, rows->width, stream)
                   : gangway_cuda.copy_rows(&copy, stream),
               "copying data");
}

/* ---- Memory that the program has pinned ---- */

typedef enum { HOST_PAGEABLE, HOST_PINNED, HOST_PARTLY_PINNED } HostMemory;

/* The driver's number for the allocation or registration that holds this byte, or 0. */
static uint64_t buffer_at(Address address) {
    CudaMemoryType type = CUDA_MEMORY_UNKNOWN;
    uint64_t buffer = 0;
    CudaPointerAttribute asked[] = {CUDA_POINTER_MEMORY_TYPE, CUDA_POINTER_BUFFER_ID};
    void *answers[] = {&type, &buffer};
    if (gangway_cuda.pointer_attributes(COUNT_OF(asked), asked, answers, address) != CUDA_SUCCESS)
        return 0;
    return type == CUDA_MEMORY_UNKNOWN ? 0 : buffer + 1;
}

static HostMemory classify(const Transfer *transfer) {
    const uint64_t first = buffer_at(transfer->host);
    if (first == 0)
        return HOST_PAGEABLE;
    const size_t span = (transfer->height - 1) * transfer->pitch + transfer->width;
    return buffer_at(transfer->host + span - 1) == first ? HOST_PINNED : HOST_PARTLY_PINNED;
}

static void copy_directly(Device *device, Stream *stream, const Transfer *transfer,
                          bool is_upload) {
    Pieces pieces = {.whole = transfer, .limit = SIZE_MAX};
    for (Transfer piece; next_piece(&pieces, &piece);)
        submit_rows(device, stream,
                    &(RowCopy){is_upload ? piece.device : piece.host,
                               is_upload ? piece.host : piece.device, piece.pitch, piece.pitch,
                               piece.width, piece.height});
}

/* ---- Pinned buffers ---- */

static Staging *create_buffer(Device *device, size_t size) {
    void *memory = NULL;
    cuda_check(device, gangway_cuda.allocate_host(&memory, size, CUDA_HOST_PORTABLE),
               "allocating pinned memory");
    Staging *buffer = allocate(sizeof *buffer);
    *buffer = (Staging){.address = address_of(memory), .size = size};
    cuda_check(device, gangway_cuda.create_event(&buffer->done, CUDA_EVENT_DISABLE_TIMING),
               "allocating pinned memory");
    return buffer;
}

/* Takes a buffer off the list: one that is idle or was last used on `writer`, else the oldest if
 * there may be no more. */
static Staging *reuse_buffer(Card *card, size_t size, const Stream *writer) {
    Staging **oldest = NULL;
    Staging **found = NULL;
    size_t busy = 0;
    for (Staging **link = &card->staging; *link && !found; link = &(*link)->next) {
        const Staging *buffer = *link;
        if (buffer->size != size || buffer->is_held)
            continue;
        if ((writer && buffer->stream == writer) ||
            gangway_cuda.test_event(buffer->done) != CUDA_NOT_READY)
            found = link;
        else if (busy++ == 0)
            oldest = link;
    }
    if (!found && busy >= smaller_size(BUFFER_LIMIT, BUFFER_BYTES_LIMIT / size))
        found = oldest;
    if (!found)
        return NULL;
    Staging *buffer = *found;
    *found = buffer->next;
    return buffer;
}

/* The buffer may still be in use: its writer must first wait for buffer->done. `writer` is the
 * stream that will write it, or null for the host. */
static Staging *take_buffer(Device *device, const Transfer *piece, const Stream *writer) {
    Card *card = device->state;
    size_t size = SMALL_COPY;
    while (size < piece->width * piece->height)
        size *= BUFFER_SIZE_STEP;
    Staging *buffer = reuse_buffer(card, size, writer);
    if (!buffer)
        buffer = create_buffer(device, size);
    Staging **end = &card->staging;
    while (*end)
        end = &(*end)->next;
    *end = buffer;
    buffer->next = NULL;
    return buffer;
}

static void mark_use(Device *device, Staging *buffer, Stream *stream) {
    buffer->stream = stream;
    cuda_check(device, gangway_cuda.record_event(buffer->done, stream), "copying data");
}

/* Rows lie end to end in a buffer. */
static RowCopy into_buffer(const Staging *buffer, Address source, const Transfer *piece) {
    return (RowCopy){buffer->address, source,       piece->width,
                     piece->pitch,    piece->width, piece->height};
}

static RowCopy out_of_buffer(const Staging *buffer, Address destination, const Transfer *piece) {
    return (RowCopy){destination,  buffer->address, piece->pitch,
                     piece->width, piece->width,    piece->height};
}

/* ---- Uploads ---- */

static bool is_small(const Transfer *transfer) {
    return transfer->height == 1 && transfer->width <= SMALL_COPY;
}

static void upload_piece(Device *device, Stream *stream, const Transfer *piece) {
    Staging *buffer = take_buffer(device, piece, NULL);
    const RowCopy packing = into_buffer(buffer, piece->host, piece);
    const RowCopy sending = out_of_buffer(buffer, piece->device, piece);
    cuda_check(device, gangway_cuda.finish_event(buffer->done), "copying data");
    host_copy(&packing);
    submit_rows(device, stream, &sending);
    mark_use(device, buffer, stream);
}

bool cuda_upload(Device *device, Stream *stream, const Transfer *transfer) {
    cuda_enter(device);
    const HostMemory memory = classify(transfer);
    if (memory == HOST_PINNED) {
        copy_directly(device, stream, transfer, true);
    } else if (memory == HOST_PAGEABLE && is_small(transfer)) {
        cuda_check(device,
                   gangway_cuda.upload(transfer->device, pointer_to(transfer->host),
                                       transfer->width, stream),
                   "copying data");
    } else {
        Pieces pieces = staged_pieces(transfer);
        for (Transfer piece; next_piece(&pieces, &piece);)
            upload_piece(device, stream, &piece);
    }
    return memory == HOST_PINNED;
}

/* ---- Downloads ---- */

typedef struct {
    const Device *device;
    Staging *buffer;
    RowCopy unpacking;
} Delivery;

static Delivery fetch_piece(Device *device, Stream *stream, const Transfer *piece) {
    Staging *buffer = take_buffer(device, piece, stream);
    const RowCopy receiving = into_buffer(buffer, piece->device, piece);
    cuda_check(device, gangway_cuda.follow_event(stream, buffer->done, 0), "copying data");
    submit_rows(device, stream, &receiving);
    return (Delivery){device, buffer, out_of_buffer(buffer, piece->host, piece)};
}

static void deliver_now(Device *device, const Delivery *delivery) {
    if (!delivery->buffer)
        return;
    cuda_check(device, gangway_cuda.finish_event(delivery->buffer->done), "copying data");
    host_copy(&delivery->unpacking);
    delivery->buffer->is_held = false;
}

/* The host empties one buffer while the device fills the next. */
static void download_now(Device *device, Stream *stream, const Transfer *transfer) {
    Pieces pieces = staged_pieces(transfer);
    Delivery previous = {0};
    for (Transfer piece; next_piece(&pieces, &piece);) {
        const Delivery delivery = fetch_piece(device, stream, &piece);
        delivery.buffer->is_held = true;
        mark_use(device, delivery.buffer, stream);
        deliver_now(device, &previous);
        previous = delivery;
    }
    deliver_now(device, &previous);
}

/* Runs on a thread of the driver's, in stream order, and so may not call the driver. */
static void deliver_later(void *argument) {
    Delivery *delivery = argument;
    if (!__atomic_load_n(&delivery->device->is_abandoned, __ATOMIC_RELAXED))
        host_copy(&delivery->unpacking);
    free(delivery);
}

static void download_later(Device *device, Stream *stream, const Transfer *transfer) {
    Pieces pieces = staged_pieces(transfer);
    for (Transfer piece; next_piece(&pieces, &piece);) {
        const Delivery delivery = fetch_piece(device, stream, &piece);
        cuda_check(
            device,
            gangway_cuda.call_host(stream, deliver_later, duplicate(&delivery, sizeof delivery)),
            "copying data");
        mark_use(device, delivery.buffer, stream);
    }
}

/* The host is about to wait for a synchronous download in any case. */
void cuda_download(Device *device, Stream *stream, const Transfer *transfer) {
    cuda_enter(device);
    const HostMemory memory = classify(transfer);
    if (memory == HOST_PINNED)
        copy_directly(device, stream, transfer, false);
    else if (stream != CUDA_LEGACY_STREAM)
        download_later(device, stream, transfer);
    else if (memory == HOST_PAGEABLE && is_small(transfer))
        cuda_check(device,
                   gangway_cuda.download(pointer_to(transfer->host), transfer->device,
                                         transfer->width, stream),
                   "copying data");
    else
        download_now(device, stream, transfer);
}
