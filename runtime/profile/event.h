/* The one stream of events that every report listens to. With no listener, an event costs a load
 * and a branch. */
#ifndef GANGWAY_PROFILE_EVENT_H
#define GANGWAY_PROFILE_EVENT_H

#include "device/operations.h"

#include <stdatomic.h>

/* An event that has an end is followed by it on the same thread, and such pairs nest. The end of a
 * launch or transfer says that the work was given to its queue, not that it is done. */
typedef enum {
    EVENT_LAUNCH = 1 << 0,
    EVENT_LAUNCH_END = 1 << 1,
    EVENT_UPLOAD = 1 << 2,
    EVENT_UPLOAD_END = 1 << 3,
    EVENT_DOWNLOAD = 1 << 4,
    EVENT_DOWNLOAD_END = 1 << 5,
    EVENT_REGION_BEGIN = 1 << 6,
    EVENT_REGION_END = 1 << 7,
    EVENT_WAIT = 1 << 8,
    EVENT_WAIT_END = 1 << 9,
    EVENT_ENTER = 1 << 10, /* a directive's data actions at its entry */
    EVENT_ENTER_END = 1 << 11,
    EVENT_EXIT = 1 << 12,
    EVENT_EXIT_END = 1 << 13,
    EVENT_OPEN = 1 << 14,
    EVENT_OPEN_END = 1 << 15,
    EVENT_SHUT_DOWN = 1 << 16,
    EVENT_SHUT_DOWN_END = 1 << 17,
    EVENT_FAULT = 1 << 18, /* host code touches managed memory that a device has */
    EVENT_FAULT_END = 1 << 19,

    EVENT_CREATE = 1 << 20,
    EVENT_DELETE = 1 << 21,
    EVENT_ALLOCATE = 1 << 22, /* the pool takes memory from the device */
    EVENT_FREE = 1 << 23,
    EVENT_DRAINED = 1 << 24, /* the program is ending, and the device has finished its work */
    EVENT_FAILURE = 1 << 25,
    EVENT_PROGRAM_END = 1 << 26,
    EVENT_PIN = 1 << 27,
} EventKind;

enum { EVENT_BEGINNINGS = 0x55555, EVENT_ENDS = EVENT_BEGINNINGS << 1 };

typedef struct {
    EventKind kind;
    const GangwaySource *source; /* may be null */
    Device *device;              /* null for a fault, a failure and the program's end */
    int64_t queue;
    Stream *stream;              /* of that queue, on a GPU; may be null */
    const GangwayRegion *region; /* regions */
    const GangwayData *items;    /* a directive's data actions */
    size_t item_count;
    const GangwayKernel *kernel; /* launches */
    const GangwayShape *shape;   /* a CPU's grid is its gangs, and its block its threads */
    const char *variable;        /* data; may be null */
    Address host, device_address;
    size_t bytes;
    Interval interval; /* of a transfer that is over already; else zeros */
    acc_error_t error; /* a failure */
    const char *message;
} Event;

/* Listeners are called on the program's threads, perhaps with a device's lock held. */
typedef void Listener(const Event *event);

extern uint32_t wanted_events __attribute__((visibility("hidden")));

static inline bool event_is_wanted(EventKind kind) {
    return __builtin_expect((__atomic_load_n(&wanted_events, __ATOMIC_RELAXED) & kind) != 0, 0);
}

/* Starts the listeners that the environment asks for, on the first call. */
void events_start(void);

/* In the order in which they hear of a beginning. The one that times the work is nearest to it. */
typedef enum { LISTENER_NOTIFY, LISTENER_TOOLS, LISTENER_RECORDER, LISTENER_COUNT } ListenerPlace;

/* `kinds` is a set of EventKind. */
void events_listen(ListenerPlace place, Listener *listener, uint32_t kinds);

void event_emit(const Event *event);

/* `kind` is EVENT_FAULT or its end. The downloads between the two are the migration. */
static inline void event_fault(EventKind kind) {
    if (event_is_wanted(kind))
        event_emit(&(Event){.kind = kind, .queue = GANGWAY_ASYNC_SYNC});
}

/* Threads are numbered from 0, as they first ask. */
uint32_t thread_number(void);

#endif
