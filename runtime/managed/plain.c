/* Marks plain spans, and outdates the marks. */
#include "managed/plain.h"

#include "core/device.h"

atomic_uint_fast64_t managed_mappings_made;

/* The one lock covers every device's table. */
void plain_consider(Span *span) {
    const uint64_t stamp = plain_stamp();
    if (span->plain_at == stamp || is_routine_global(span))
        return;
    for (const Device *device = device_first(); device; device = device->next)
        if (present_overlapping(&device->table, span->start, span->end))
            return;
    span->plain_at = stamp;
}

void plain_note_mapping(Address host, size_t size) {
    const Range statics = range_overlap(static_zone, (Range){host, host + size});
    if (is_heap_address(host) || statics.start < statics.end)
        managed_mappings_made++;
}
