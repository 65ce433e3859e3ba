/* The present table: which host ranges have a copy on a device. All calls expect its lock.
 * No two mappings overlap on the host. Several may lie in one block, at their host distances. */
#ifndef GANGWAY_MEMORY_PRESENT_H
#define GANGWAY_MEMORY_PRESENT_H

#include "memory/pool.h"
#include "memory/runs.h"

typedef struct Mapping Mapping;

/* A pointer through which a thread named a mapping, and which need not point into it. Where one
 * pointer has named several, the thread's latest choice counts. */
typedef struct Base {
    Node node; /* keyed by the pointer, then by rank: the latest comes first */
    Mapping *mapping;
    const void *thread;
    size_t holds; /* constructs that are open */
    struct Base *next;
} Base;

/* A pointer whose device copy holds a device address. */
typedef struct {
    Node node;      /* keyed by the pointer's own host address */
    uint64_t count; /* 0 if it only keeps a faulting address from the host: see unmapped.c */
    Address host_value, device_value;
    bool is_deep;   /* made by deep copy */
    uint64_t shape; /* a hash of the descriptor that follows the pointer */
} Attachment;

/* Which copy has the latest values: see currency.h. */
typedef struct {
    bool is_blank;          /* the device's copy has been given no values */
    bool is_device_newer;   /* it may have changed since all of it last moved */
    bool is_fetched;        /* the program has had it on the host since */
    bool has_unread_result; /* of `result_size` bytes, from `writer` */
    bool has_digest;
    uint64_t digest, uses; /* of the host's copy; by errands, since it was made */
    size_t result_size;
    GangwaySource writer;
} Currency;

struct Mapping {
    Node by_host, by_device;
    Address host, device;
    size_t size;
    uint64_t structured, dynamic;
    Base base; /* heads a list */
    Tree attachments;
    Block *block; /* null if another library owns the memory */
    const char *name;
    GangwaySource source;

    bool is_mapped_by_program; /* only acc_unmap_data ends it */
    bool is_target;            /* of an attachment, now or earlier */
    bool is_reachable;         /* by a kernel that is not told of it */
    bool is_exposed;           /* other libraries may write it at any time */
    bool is_kept;              /* its memory outlives it: see kept.h */
    bool is_leaving, is_copied_out;
    bool has_faulting;       /* attachments with no count, now or earlier */
    struct Dormant *dormant; /* see deep.c */
    struct Area *area;       /* the checker's, or null */

    /* Launches are numbered from 1. The two copies were last equal after launch `agreed_at`. */
    uint64_t written_at, agreed_at;
    uint64_t stamp; /* new after each change that the runtime makes to the device's copy */
    Currency currency;
    Queue *last_user, *last_writer;
    Mark filled;             /* the end of the work that gave it its first values */
    Mark computed;           /* the start of the last compute construct that may write it */
    unsigned char *original; /* what was copied in, if only changed bytes may be copied out */
};

enum { PEEK_LINE_SIZE = 64, PEEK_LINE_COUNT = 251, CHECKED_ROWS_COUNT = 127 };

/* Device bytes that the host has read. */
typedef struct {
    Address host;
    uint64_t stamp, launches;
    unsigned char bytes[PEEK_LINE_SIZE];
} PeekedLine;

/* An indirect section whose rows were all found present and attached. */
typedef struct {
    uint64_t digest, link_version;
} CheckedRows;

typedef struct {
    uint64_t version;      /* changes whenever a mapping comes or goes */
    uint64_t link_version; /* changes whenever an attachment or its target does */
    uint64_t generation;   /* changes when the table is cleared */
    uint64_t clock;        /* for stamps and ranks */
    Tree by_host, by_device, bases;

    uint64_t launches, wild_launch; /* the last of all, and the last that may write anywhere */
    uint64_t stray_launch;          /* the last wild one that was no array statement's */

    struct Piece *pieces; /* of the directive in hand; kept so that a directive allocates nothing */
    size_t piece_count, piece_capacity;

    Runs empty_bases[2]; /* see empty.h: of `enter data`, and of data constructs */

    Tree dormant;
    struct Dormant *new_dormant, *old_dormant; /* of the directive in hand */
    Tree findings;                             /* see unmapped.c */

    PeekedLine lines[PEEK_LINE_COUNT];
    CheckedRows checked_rows[CHECKED_ROWS_COUNT];
} PresentTable;

static inline Address mapping_end(const Mapping *mapping) {
    return mapping->host + mapping->size;
}

static inline bool mapping_holds(const Mapping *mapping, Address start, Address end) {
    return mapping->host <= start && end <= mapping_end(mapping);
}

/* These two also serve for addresses outside the mapping. */
static inline Address mapping_to_device(const Mapping *mapping, Address host) {
    return host - mapping->host + mapping->device;
}

static inline Address mapping_to_host(const Mapping *mapping, Address device) {
    return device - mapping->device + mapping->host;
}

/* The mapping that holds all of these bytes, or null. */
static inline Mapping *present_holding(const PresentTable *table, Address host, size_t size) {
    Mapping *mapping = OWNER_OF(tree_floor(&table->by_host, host), Mapping, by_host);
    return mapping && mapping_holds(mapping, host, host + size) ? mapping : NULL;
}

/* The first mapping that has a byte in the range, or null. */
Mapping *present_overlapping(const PresentTable *table, Address start, Address end);

/* The mapping that holds this device address, or null. */
Mapping *present_at_device(const PresentTable *table, Address device);

/* The mapping that a pointer leads to (see gangway_translate), or null. */
Mapping *present_through(const PresentTable *table, Address host);

/* Adds a mapping like the model, whose addresses, size, block, name and source count. */
Mapping *present_add(PresentTable *table, const Mapping *model, Address base);

/* Frees the mapping, but not its block. */
void present_remove(PresentTable *table, Mapping *mapping);

/* Makes the pointer lead to this mapping, and says whether it may have led to another. With
 * `holds`, the choice is undone by the matching present_drop_base. */
bool present_choose_base(PresentTable *table, Mapping *mapping, Address base, bool holds);
void present_drop_base(PresentTable *table, Mapping *mapping, Address base);

/* The runtime changes the device's copy, in this queue's order. */
static inline void present_note_change(PresentTable *table, Mapping *mapping, Queue *queue) {
    mapping->stamp = ++table->clock;
    mapping->currency.is_blank = false;
    mapping->last_writer = queue;
}

/* The device's copy may differ from the host's, from now until after the next launch. */
static inline void present_note_write(PresentTable *table, Mapping *mapping, Queue *queue) {
    mapping->written_at = table->launches + 1;
    mapping->is_reachable = true;
    mapping->currency.is_device_newer = true;
    mapping->currency.is_blank = mapping->currency.is_fetched = false;
    mapping->currency.has_unread_result = false;
    mapping->last_writer = queue;
}

/* The number of the last launch that may have written the mapping. */
static inline uint64_t present_last_write(const PresentTable *table, const Mapping *mapping) {
    return mapping->is_reachable && table->wild_launch > mapping->written_at ? table->wild_launch
                                                                             : mapping->written_at;
}

/* The program has the device address, and may give it to other libraries. */
static inline void present_expose(PresentTable *table, Mapping *mapping) {
    present_note_write(table, mapping, mapping->last_writer);
    mapping->is_exposed = true;
}

/* As gangway_translate, but 0 if the data is absent. Counts it as written by the device. */
Address present_translate(PresentTable *table, Address host);

/* Forgets every mapping, and whatever was peeked. The pool frees their memory. */
void present_clear(PresentTable *table);

#endif
