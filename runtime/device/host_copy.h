/* Copies within host memory on several threads; one alone is far slower than a GPU's link. */
#ifndef GANGWAY_DEVICE_HOST_COPY_H
#define GANGWAY_DEVICE_HOST_COPY_H

#include "core/public.h"

typedef struct {
    Address destination, source;
    size_t destination_pitch, source_pitch;
    size_t width, height;
} RowCopy;

/* Returns when it is done. Any thread may call it. The two sides must not overlap. */
void host_copy(const RowCopy *rows);

/* On this thread, for bytes that no core will read soon. */
void copy_past_caches(Address destination, Address source, size_t size);

/* Does each slice of some work once, on the same threads. */
typedef void SliceWork(void *context, size_t slice);
void host_share(SliceWork *work, void *context, size_t slices);

#endif
