/* The one stream of events that every report listens to. With no listener, an event costs a load
 * and a branch. */
#ifndef GANGWAY_PROFILE_EVENT_H
#define GANGWAY_PROFILE_EVENT_H

#include "device/operations.h"

typedef enum {
    EVENT_LAUNCH = 1,
    EVENT_UPLOAD = 2,
    EVENT_DOWNLOAD = 4,
    EVENT_REGION_BEGIN = 8,
    EVENT_REGION_END = 16,
    EVENT_WAIT = 32,
    EVENT_CREATE = 64,
    EVENT_DELETE = 128,
    EVENT_PIN = 1 << 14,
} EventKind;

typedef struct {
    EventKind kind;
    const GangwaySource *source; /* may be null */
    const Device *device;
    int64_t queue;
    GangwayConstruct construct; /* regions */
    const GangwayShape *shape;  /* launches; a CPU's grid is its gangs, and its block its threads */
    const char *variable;       /* data; may be null */
    Address host, device_address;
    size_t bytes;
} Event;

/* Listeners are called on the program's threads, perhaps with a device's lock held. */
typedef struct Listener {
    uint32_t kinds; /* a set of EventKind */
    void (*receive)(const Event *event);
    struct Listener *next;
} Listener;

extern uint32_t wanted_events;

static inline bool event_is_wanted(EventKind kind) {
    return __builtin_expect((wanted_events & kind) != 0, 0);
}

/* Starts the listeners that the environment asks for. Called once, before any event. */
void events_start(void);
void event_emit(const Event *event);

#endif
