/* Pieces: the stretches of host memory that a directive's items name. An item has one piece, and
 * an indirect one has another for each row. They are listed in the device's present table, so all
 * calls expect its lock. */
#ifndef GANGWAY_MEMORY_PIECE_H
#define GANGWAY_MEMORY_PIECE_H

#include "core/region.h"

enum { RANK_LIMIT = 16 };

typedef struct Piece {
    GangwayData *item;
    Address base, start, end;
    Address pointer;            /* where `base` is kept on the host, or 0 */
    const GangwayRange *ranges; /* those of the item that apply to this piece */
    int64_t rank;
    size_t element_size; /* 0: whichever mapping the base leads to */
    bool is_row;
    bool holds_pointers;    /* so it is copied in, whatever its clause */
    bool is_repeat;         /* another piece copies its bytes */
    size_t descriptor_size; /* the bytes after its pointer that go along when that is attached */
    bool holds_rows;        /* its elements are pointers to other pieces */

    Mapping *mapping;  /* null while it is absent */
    struct Kept *kept; /* that lends the new mapping its memory, or null */
    bool is_new;       /* this directive makes its mapping */
    bool is_attached;
} Piece;

/* What a data action asks for. */
typedef struct {
    bool counts; /* changes a reference count */
    bool creates, copies_in, copies_out;
} ActionTraits;

extern const ActionTraits action_traits[GANGWAY_LINK + 1];

static inline const ActionTraits *traits_of(const GangwayData *item) {
    return &action_traits[item->action];
}

static inline bool has_flag(const GangwayData *item, uint32_t flags) {
    return (item->flags & flags) != 0;
}

/* The target of a pointer in a record has a known extent, even if the record's section is a guess.
 */
static inline bool is_unsure(const Piece *piece) {
    return has_flag(piece->item, GANGWAY_DATA_UNSURE) && !piece->item->reach;
}

static inline const char *item_name(const GangwayData *item) {
    return item->name ? item->name : "the data";
}

static inline bool is_structured(const Region *region) {
    return region->construct == GANGWAY_COMPUTE || region->construct == GANGWAY_DATA;
}

/* A new entry at the end of the table's list, which may move. */
Piece *pieces_append(PresentTable *table);

/* Lists the item's pieces, or only its first. An empty section or a null base has none. */
void pieces_add(Device *device, GangwayData *item, bool with_rows);

bool item_is_empty(const GangwayData *item); /* or its base is null */
bool item_has_rows(const GangwayData *item);

/* The bytes of an item that is one valid piece; false for any other. Needs no lock. */
bool item_measure(const GangwayData *item, Address *start, Address *end);

/* A hash of an indirect item's bounds and of all the row pointers that it passes through. */
uint64_t item_digest(const GangwayData *item);

/* A hash of the whole words in this stretch of host memory. */
uint64_t words_digest(Address start, size_t size);

/* For `enter data` and `exit data`: lists the further mappings that a located member of a common
 * block spans, as pieces that are only counted. */
void pieces_add_spanned(PresentTable *table);

/* A hash of a piece's place and shape. */
uint64_t piece_digest(const Piece *piece);

/* Finds the mapping that holds the piece, or the first of several that span it in one block. A
 * piece with no size takes that of its mapping. */
bool piece_locate(const PresentTable *table, Piece *piece);

/* Whether the address is in memory that this runtime or another library allocated there. */
bool is_device_address(Device *device, Address address);

__attribute__((noreturn, cold)) void fail_absent(Device *device, const Piece *piece);

/* Fails if any byte of a piece that could not be located is present. */
void refuse_partly_present(Device *device, const Piece *piece);

#endif
