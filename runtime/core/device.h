/* One device and all that the core keeps for it. A single lock guards the whole of it: each public
 * entry point takes it once, and everything below them expects it to be held. */
#ifndef GANGWAY_CORE_DEVICE_H
#define GANGWAY_CORE_DEVICE_H

#include "core/queue.h"
#include "device/operations.h"
#include "memory/pool.h"
#include "memory/present.h"

#include <pthread.h>
#include <stdatomic.h>

struct Device {
    const DeviceOperations *operations;
    int number;
    bool shares_memory;
    Description description;
    Device *next; /* all the devices that have been named; none is ever freed */

    pthread_mutex_t lock;
    bool has_managed_lock;
    const GangwaySource *caller;         /* on whose behalf the lock is held */
    const GangwaySource *last_directive; /* that held it; null once any module is unloaded */
    atomic_bool is_open;
    bool is_abandoned; /* the program is ending: late work must not write to its memory */
    void *state;       /* the kind's own; it outlives a shutdown */

    QueueSet queues;
    Pool memory, mapped;
    PresentTable table;
    atomic_uint_fast64_t declared;       /* the last declaration that is present here */
    uint64_t bound_table, bound_modules; /* the versions at which globals were last bound */
    Tree bindings;
    struct TimedWork *timed_work;  /* of a profile; null at first */
    struct Mirror *_Atomic mirror; /* of managed memory; null at first */
};

/* The device, which need not be open. The number must be valid. */
Device *device_get(const DeviceOperations *operations, int number);
Device *device_first(void);

void device_lock(Device *device, const GangwaySource *caller);
void device_unlock(Device *device);

/* Whether this thread has the lock, which only a tool's callback can find. */
bool device_is_held(const Device *device);

/* These take the lock. */
void device_open(Device *device, const GangwaySource *caller);
void device_shut_down(Device *device, const GangwaySource *caller);

bool is_exiting(void);

/* Whether this thread is in an init or set directive, or a routine that stands for one. */
bool is_initializing(void);

/* Reports a failed operation at the caller's line. */
__attribute__((noreturn, cold)) void device_failed(Device *device, const char *operation,
                                                   const char *reason);

/* Reports a fault in work that was started earlier, at the line of its launch. */
__attribute__((noreturn, cold)) void device_faulted(Device *device, const char *reason);

#endif
