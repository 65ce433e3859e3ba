/* Copies between the host and a device. None of them touches an attached pointer, on either side.
 * All calls expect the device's lock. */
#ifndef GANGWAY_MEMORY_TRANSFER_H
#define GANGWAY_MEMORY_TRANSFER_H

#include "memory/piece.h"
#include "profile/event.h"

typedef enum { TO_DEVICE, TO_HOST } Direction;

/* Joins copies that are neighbours on both sides, such as the rows of one allocation. Start it
 * with only a region, and end it with mover_flush. */
typedef struct {
    Region *region;
    Direction direction;
    const char *name;
    const Block *block;
    Address host, device;
    size_t size;
} Mover;

/* Copies those of the piece's own bytes that are present. */
void mover_add(Mover *mover, const Piece *piece, Direction direction);

/* Copies a range that the mapping holds. */
void mover_add_range(Mover *mover, Mapping *mapping, Address host, size_t size, Direction direction,
                     const char *name);
void mover_flush(Mover *mover);

/* The contiguous stretches of a piece's own bytes. */
typedef void RunVisitor(Address start, Address end, void *context);
void piece_visit_runs(const Piece *piece, RunVisitor *visit, void *context);
size_t piece_run_count(const Piece *piece);

/* Copies plain bytes in the region's queue. */
void transfer_bytes(Region *region, const Transfer *transfer, Direction direction,
                    const char *name);

/* The one way to the device's upload and download, which tells the profilers. It awaits nothing.
 * Returns whether an upload has yet to read the host's bytes. */
bool submit_transfer(Queue *queue, const Transfer *transfer, Direction direction, const char *name);

/* Waits for the queue, and reads the device's bytes into the runtime's own memory. */
void download_now(Queue *queue, void *buffer, Address device_address, size_t size,
                  const char *name);

/* The attachments of a mapping that have a byte in a range, in order. */
Attachment *first_attachment(const Mapping *mapping, Address start, Address end);
Attachment *next_attachment(const Mapping *mapping, const Attachment *attachment, Address end);

/* In a buffer that stands for the host range at `start`, replaces those bytes of the pointer at
 * `pointer` that the range has. */
void overlay_pointer(void *buffer, Address start, size_t size, Address pointer, Address value);

void report_data(EventKind kind, const Queue *queue, const char *name, Address host,
                 Address device_address, size_t bytes);

#endif
