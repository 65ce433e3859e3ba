/* A walk from a record along the pointers in it, on the host. The walk lists links, and its user
 * says which of them to go through, so no chain is too long for it. Expects the device's lock. */
#ifndef GANGWAY_MEMORY_WALK_H
#define GANGWAY_MEMORY_WALK_H

#include "memory/piece.h"
#include "memory/runs.h"

#define NO_LINK SIZE_MAX

/* A pointer or descriptor that is not null. */
typedef struct {
    const GangwayMember *member;
    Address slot, value;
    size_t parent;    /* the link to the record that holds the slot, or NO_LINK */
    size_t anchor;    /* the first on the way to it that is not followed, which may be itself */
    bool is_followed; /* by the regions, as are all links on the way to it */
} Link;

typedef struct {
    Device *device;
    const GangwayReach *reach;
    const char *name; /* and address: of the root, for paths */
    Address root;
    int64_t lower, stride; /* as for gangway_check_reach */
    bool lists_all;        /* also the links that no region follows */
    Link *links;
    size_t count, capacity;
    size_t records;
    Tree visited;
    Address readable_page; /* the last that was found so */
} Walk;

/* Lists the links of the records that fill a range, or of one record. */
void walk_records(Walk *walk, const GangwayLayout *layout, Range range, size_t parent);

/* Lists those of the records in a link's target, which lies in `range`, unless it has been done. */
void walk_target(Walk *walk, size_t link, Range range);

/* The bytes that a link leads to; false if they are unknown, or if it is left over. */
bool walk_measure(Walk *walk, const Link *link, Range *range);

bool walk_can_read(Walk *walk, Address address);

/* The bytes after a link's pointer that describe its target. */
size_t link_descriptor_size(const Link *link);

/* Appends a path such as a%b(3)%c to zero-terminated text. */
void walk_path(const Walk *walk, size_t link, char *text, size_t room);

void walk_end(Walk *walk);

#endif
