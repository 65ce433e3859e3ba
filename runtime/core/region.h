/* The runtime's part of a GangwayRegion. API routines use regions too, so that they and the
 * directives share one implementation. */
#ifndef GANGWAY_CORE_REGION_H
#define GANGWAY_CORE_REGION_H

#include "core/device.h"
#include "profile/event.h"

typedef struct __attribute__((may_alias)) {
    Device *device; /* open */
    Queue *queue;   /* null if the device shares the host's memory */
    GangwayConstruct construct;
    uint32_t flags;    /* a set of GangwayRegionFlag */
    bool touches_host; /* queued work reads or writes host memory, so its wait cannot be skipped */
    Block *scratch;    /* for the next launch, listed through `next` */
    struct HostBlock *host_scratch; /* the same, on a device that shares the host's memory */
    Block *lasting;                 /* until the region ends */
    struct HostBlock *host_lasting;
    const struct Finding *finding; /* pointers that its kernels must not follow */
    uint32_t counters_taken;       /* of the queue's, for the next launch */
    bool has_results;              /* that the next launch makes */
} Region;

_Static_assert(sizeof(Region) <= sizeof(((GangwayRegion *)0)->runtime), "a region has no room");

static inline Region *region_of(GangwayRegion *region) {
    return (Region *)region->runtime;
}

static inline const Region *region_of_const(const GangwayRegion *region) {
    return (const Region *)region->runtime;
}

/* Among its flags while it carries out a wait that the program asked for. */
enum { REGION_AWAITS_QUEUES = 2048 };

/* Emits an event of the region. Only those of its data actions have items. */
void region_emit(const GangwayRegion *region, EventKind kind, const GangwayData *items,
                 size_t count);

/* gangway_begin, on this device instead of the thread's current one. */
void region_begin_on(GangwayRegion *region, Device *device, const GangwaySource *source,
                     GangwayConstruct construct, uint32_t flags, int64_t async);

/* An async argument as a queue number, or GANGWAY_ASYNC_SYNC. Fails if it is not valid. */
int64_t queue_number_of(const GangwaySource *caller, int64_t async);

/* The calling thread's default queue. Setting it takes any async argument. */
int64_t default_queue(void);
void set_default_queue(const GangwaySource *caller, int64_t async);

/* The calling thread's current device, opened. */
Device *current_device(const GangwaySource *caller);

/* The device with this number among those of the current type, opened. Fails if there is none. */
Device *numbered_device(const GangwaySource *caller, int64_t number);

#endif
