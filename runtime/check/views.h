/* What one access of a kernel last learned of the area that it uses. */
#ifndef GANGWAY_CHECK_VIEWS_H
#define GANGWAY_CHECK_VIEWS_H

#include "check/state.h"

/* The arrays of bytes are biased, so that a device address indexes them. In an area with one side,
 * both are the device's memory itself. */
typedef struct __attribute__((may_alias)) View {
    Address start;
    size_t span; /* of the addresses at which the whole access fits; 0 if it has no area */
    Address base, base_mask;
    Address cells, host, snapshot;
    Address previous; /* of its last load */
    Area *area;       /* null for constants */
    Site *site;
    struct View *next;
    SiteId id;
    uint8_t shift;
    uint8_t whole_shift; /* the same if it is a plain load or store of one cell; else 0 */
    bool is_private, is_listed;
} View;

_Static_assert(sizeof(View) <= sizeof(((GangwayAccess *)0)->runtime), "a view has no room");

static inline View *view_of(GangwayAccess *access) {
    return (View *)access->runtime;
}

/* Judges the access in full. The touch lacks its offset and unit. */
void touch_area(const GangwayAccess *access, Touch touch, Address address);

#endif
