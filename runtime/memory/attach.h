/* Attachment counters, and the stores to a device's pointers that go with them. All calls expect
 * the device's lock. */
#ifndef GANGWAY_MEMORY_ATTACH_H
#define GANGWAY_MEMORY_ATTACH_H

#include "core/region.h"

enum { POINTER_BATCH = 1024 };

/* Gathers stores to neighbouring pointers into one upload. */
typedef struct {
    Queue *queue;
    const Mapping *mapping;
    Address start;
    size_t count;
    Address values[POINTER_BATCH];
} PointerWriter;

static inline void writer_start(PointerWriter *writer, Queue *queue) {
    writer->queue = queue;
    writer->count = 0;
}

void writer_flush(PointerWriter *writer);

/* Attaches the pointer that is kept at this host address, and whose value leads to `target`.
 * The descriptor that follows it goes along. False if the pointer itself is absent. */
bool attach_pointer(PointerWriter *writer, Address pointer, Address value, Mapping *target,
                    size_t descriptor_size);

/* Null unless the pointer at this host address is attached. */
Attachment *attachment_in(const PresentTable *table, Address pointer);

/* Does nothing to a pointer that is not attached. */
void detach_pointer(PointerWriter *writer, Address pointer, bool finalizes);

#endif
