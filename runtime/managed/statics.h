/* The program's static variables. The zeroed ones of the executable are managed, if its symbols
 * tell where each lies. */
#ifndef GANGWAY_MANAGED_STATICS_H
#define GANGWAY_MANAGED_STATICS_H

#include "core/host_memory.h"
#include "managed/heap.h"

extern Range static_zone;   /* whole pages; may be empty */
extern Range program_image; /* all the executable's segments */

/* Called while the program is loaded. */
void statics_start_at(Address start);

/* The variable at an address in the zone. */
Span *static_span_at(Address address);

/* The span, of the heap or of one static variable, that holds the address, or null. */
static inline Span *managed_span_at(Address address) {
    return range_holds(static_zone, address) ? static_span_at(address)
                                             : heap_span_at(program_heap, address);
}

/* The rest expect the lock. */

/* Whether routines reach this variable through a slot, which needs a mapping. */
bool is_routine_global(const Span *span);

/* The stretch of unmanaged static data that holds the address; empty if there is none. */
Range segment_at(Address address, bool *is_constant);

#endif
