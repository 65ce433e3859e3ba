/* What the checker's files share. One lock guards all of it; it is taken after a device's, and is
 * held for the whole of a kernel. */
#ifndef GANGWAY_CHECK_STATE_H
#define GANGWAY_CHECK_STATE_H

#include "check/checker.h"
#include "check/contract.h"
#include "check/names.h"
#include "check/reports.h"
#include "memory/runs.h"

enum { POISON_BYTE = 0xff };

/* ---- checker.c ---- */

/* A thread may take it again. */
void check_lock(void);
void check_unlock(void);
bool is_inside_runtime(void); /* this thread has that lock, or a device's */

extern bool has_unchecked_kernels;

/* ---- sites.c ---- */

/* A place in the program. Sites last for good, and own their texts. */
typedef struct Site {
    Node node;
    SiteKind kind;
    SiteId id;
    const char *file; /* null: look `code` up */
    int line;
    Address code;
    const char *routine;       /* of the API, or null */
    const struct Site *writer; /* of a discard: whose values it dropped */
    uint32_t flags;            /* of a kernel's access: a set of GangwayAccessFlag */
    uint32_t reported;         /* likewise: a bit for each Fault */
    Shape shape;               /* likewise */
} Site;

/* A copy that outlives the library that the text came from. Equal texts share one. */
const char *lasting_text(const char *text);

void sites_start(LineFinder *finder);
Site *kernel_site(const GangwayAccess *access);
Site *host_site(Address code);

/* Of the directive, or of this thread's call of the routine. */
Site *directive_site(const GangwaySource *source);

/* One of the last two kinds, for a directive. */
Site *derived_site(SiteKind kind, const Site *directive, const Site *writer);

const Site *site_numbered(SiteId id);

/* "file:line" */
Text site_text(const Site *site);
bool is_in_fortran(const Site *site); /* or may be */

/* The program's own call that led to the code, which this thread is running. */
Address program_caller(Address code);
Text code_text(Address code);

/* The runtime's own, and MPI's, whose buffers are judged when it is given them. */
bool is_ignored_code(Address code);

/* ---- areas.c ---- */

typedef enum {
    AREA_MAPPED,
    AREA_LEFT,      /* the host's side of a mapping that is gone, while reading it is a fault */
    AREA_ALLOCATED, /* by acc_malloc */
    AREA_SCRATCH,   /* the runtime's */
    AREA_LOCAL,     /* a stretch of a kernel's stack or heap */
    AREA_MANAGED,   /* a block of the managed heap */
} AreaKind;

/* A range of device memory with its cells. Offsets count from `lead` bytes before it, where the
 * first cell starts. */
typedef struct Area {
    Node by_device, by_host;
    AreaKind kind;
    Address device, host; /* with no host side, 0 */
    size_t size, lead, element_size;
    unsigned shift; /* a cell has 1 << shift bytes */
    Cell *cells;
    uint8_t *snapshot; /* null if nothing is compared */
    Device *owner;
    Mapping *mapping;
    const char *name;
    const Site *origin;
    bool is_row; /* of an array of pointers, where it has the index `row` */
    int64_t row;
    Shape *shape;     /* as a kernel saw it, or null */
    bool is_private;  /* each gang has its own */
    bool is_captured; /* the program asked for a copy that goes its own way */
    bool is_misread;  /* the host has read an outdated value, and no excuse was found */
    bool is_orphan;   /* its host memory was freed */
} Area;

/* Some bytes of one cell. */
typedef struct {
    Cell *cell;
    size_t offset, size;
    uint8_t mask;
} Portion;

static inline Portion portion_at(const Area *area, size_t offset, size_t end) {
    const size_t size =
        smaller_size(end - offset, (((offset >> area->shift) + 1) << area->shift) - offset);
    return (Portion){&area->cells[offset >> area->shift], offset, size,
                     mask_of(offset, size, area->shift)};
}

#define FOR_EACH_PORTION(portion, area, start, bytes)                                              \
    for (Portion portion = portion_at(area, start, (start) + (bytes)); portion.size > 0;           \
         portion = portion_at(area, portion.offset + portion.size, (start) + (bytes)))

static inline uint8_t *device_bytes(const Area *area) {
    return pointer_to(area->device - area->lead);
}

static inline const uint8_t *host_bytes(const Area *area) {
    return pointer_to(area->host - area->lead);
}

static inline size_t device_offset(const Area *area, Address address) {
    return address - area->device + area->lead;
}

static inline size_t host_offset(const Area *area, Address address) {
    return address - area->host + area->lead;
}

/* Whether its two sides can be compared. */
static inline bool has_two_sides(const Area *area) {
    return area->kind == AREA_MAPPED && !area->is_orphan && !area->is_captured;
}

/* The mask of the portion's bytes that differ between two of the area's arrays. */
uint8_t differences(const Area *area, const Portion *portion, const uint8_t *left,
                    const uint8_t *right);
uint8_t poisoned(const Area *area, const Portion *portion, const uint8_t *bytes);

/* Its bytes are undefined, if its kind can tell. One with a host side must then be listed. */
Area *area_create(const Area *model);
void area_list_on_host(Area *area);
void area_destroy(Area *area);
void area_leave_device(Area *area); /* makes it AREA_LEFT */
void area_narrow(Area *area);       /* to cells of 4 bytes */

Area *area_at_device(Address address);
Area *area_below(Address address); /* the last that starts at or before it */
Area *area_above(Address address); /* the first that starts after it */

/* Each device has two lists, in which no areas overlap. Gives the first area of one list that ends
 * after the host address, or null. Raises `*previous_end`, if given, to the end of one before. */
size_t host_list_count(void);
size_t host_list_of(const Area *area);
Area *area_from_host(size_t list, Address address, Address *previous_end);

void forget_stamps(void);

/* Makes host threads renew their views. */
static inline void change_version(void) {
    gangway_check_version++;
}

/* ---- lifetimes.c ---- */

/* The area that has this device address, made if the runtime knows the memory; else null. */
Area *area_for(Device *device, Address address);
Area *local_area_for(Address address);

const char *area_name(const Area *area);
/* Whether the shape calls the data what its clause did. Another name, such as a dummy argument's,
 * may start anywhere in it. */
bool has_own_name(const Area *area, const Shape *shape);

Text element_text(const Area *area, size_t offset);
Text section_text(const Area *area); /* as a clause would name all of it */

/* ---- order.c: the order among queues and the host ---- */

typedef struct Timeline Timeline;

typedef struct {
    Timeline *timeline; /* null if it is synchronous */
    int64_t queue;
    uint64_t serial;
    Stamp first, last;
    const Site *site;
    bool is_kernel;
} Work;

/* Host bytes that queued work will read or write. */
typedef struct {
    Address start, end;
    size_t width, pitch; /* of its rows */
    Work work;
    const char *name;
    bool is_written, is_result;
    Shape *shape;         /* or null; it takes device addresses, */
    Address displacement; /* which lie this far from the host's */
} Promise;

/* Round each kernel, transfer or other access. With no queue, it is the host's. */
void begin_work(const Queue *queue, const Site *site, bool is_kernel);
void end_work(void);
const Work *current_work(void);

/* The work that made the stamp, if the current one does not follow it; else null. */
const Work *unordered_work(Stamp stamp);
bool has_unfinished_work(void);
void forget_works(void);

/* By the current work, unless it is synchronous. The shape may be null. */
void promise_bytes(Promise promise, const Shape *shape);

/* One that an access by the current work conflicts with, or null. Narrows `clear`, which holds the
 * access, to a range with no such promise. */
const Promise *conflicting_promise(Address start, Address end, bool stores, Address clear[2]);

/* ---- iterations.c: the order within a kernel ---- */

typedef struct {
    Stamp begin, iteration;  /* of the whole loop, and of the iteration in hand */
    const GangwayLoop *loop; /* null for the gangs */
    int64_t indices[3];
    size_t reductions; /* that were listed before it */
} Level;

typedef struct {
    Stamp clock;
    Stamp horizon;          /* all that is older comes before the current work */
    Stamp start;            /* of the current work */
    Stamp begin, iteration; /* of the innermost level */
    Device *device;         /* that is running a checked kernel, or null */
} Moment;

extern Moment now __attribute__((visibility("hidden")));

Stamp tick(void);
void start_levels(void);

/* The level in another of whose iterations the stamp was made; null if there is none, or if it has
 * a reduction on the address. */
const Level *level_apart(Stamp stamp, bool is_private, Address address);
bool is_unordered_slowly(Stamp stamp, bool is_private);

static inline bool is_unordered(Stamp stamp, bool is_private) {
    return stamp - now.horizon < now.iteration - now.horizon &&
           is_unordered_slowly(stamp, is_private);
}

static inline void stamp_load(Cell *cell, uint8_t mask, SiteId site, bool is_private) {
    if (cell->read >= now.iteration) {
        cell->read_mask |= mask;
    } else if (cell->read < now.begin && !is_unordered(cell->read, is_private)) {
        cell->read = now.clock;
        cell->reader = site;
        cell->read_mask = mask;
    }
}

static inline void stamp_store(Cell *cell, uint8_t mask) {
    cell->written_mask = cell->written >= now.iteration ? cell->written_mask | mask : mask;
    cell->written = now.clock;
}

static inline void note_device_store(Cell *cell, uint8_t mask, SiteId site) {
    cell->undefined &= (uint8_t)~mask;
    cell->newer |= mask;
    cell->writer = site;
}

/* ---- device_side.c ---- */

/* An access to device memory. */
typedef struct {
    Area *area;
    size_t offset, size;
    size_t unit; /* fewer undefined bytes in a row may be padding */
    Site *site;
    Address base;      /* of a kernel's access */
    const char *name;  /* of a value that the host fetches, or null */
    const void *value; /* to be stored, or null */
} Touch;

void judge_load(const Touch *touch);
void judge_store(const Touch *touch);

/* Just the part of those that concerns order. */
void judge_order(const Touch *touch, bool stores);

/* Adds the portion's bytes in the mask to a run of offsets, or starts another. Says whether the run
 * has `unit` bytes. */
bool extend_run(Range *run, const Area *area, const Portion *portion, uint8_t mask, size_t unit);

/* ---- views.c ---- */

void forget_views(void);

/* ---- host_side.c ---- */

/* Judges the current work's access to host memory; `code` is 0 unless it is the host's own. */
void judge_host(Address start, size_t size, HostAction action, Address code);
void judge_promises(Address start, size_t size, bool stores); /* just that part */

/* Notes an area that has left the device, if it is on this thread's stack. */
void mark_stack(const Area *area);

/* ---- transfers.c ---- */

void report_idle_transfers(void);
const char *result_name(Address host);

/* ---- faults.c ---- */

typedef enum {
    FAULT_STALE,
    FAULT_UNDEFINED,
    FAULT_OUTSIDE,
    FAULT_ABSENT,
    FAULT_RACE,
    FAULT_EARLY,
    FAULT_DEVICE_ADDRESS,
    FAULT_STALE_ON_HOST,
    FAULT_RACE_IN_LOOP,
    FAULT_EARLY_IN_KERNEL,
    FAULT_INFERENCE,
    FAULT_UNCHECKED,
    FAULT_LEFT_MAPPED,
} Fault;

static inline bool is_new_for(uint64_t key, const Area *area) {
    return is_new_key(hash_text(key, area_name(area)));
}

/* Each of these reports unless it has before. `offset` is that of the byte at fault. */
void report_stale_on_device(const Touch *touch, size_t offset);
void report_undefined(const Touch *touch, size_t offset);
void report_race(const Touch *touch, size_t offset, bool stores, const Level *level,
                 const Site *other, bool other_stores);
void report_early(const Touch *touch, size_t offset, bool stores, const Work *work,
                  bool other_stores);
void report_carried(Site *site, const Level *level, const Site *writer);
void report_overwritten(const Touch *touch, size_t offset, bool uploads);
void report_beyond_private(Site *site, Address base, Address address, Range range);
void report_outside(Site *site, Address base, Address address, const Area *area);
void report_absent(Site *site, Address base, Address address, bool is_host_memory);
void report_stale_on_host(const Area *area, size_t offset, Address code);
void report_early_on_host(Text element, const char *name, HostAction action, const Work *work,
                          bool other_stores, Address code);
void report_device_address(const Area *area, size_t offset, Address code);

#endif
