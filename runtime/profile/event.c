/* Hands each event to the listeners that want it. */
#include "profile/event.h"

#include "core/failure.h"
#include "core/settings.h"
#include "profile/callbacks.h"
#include "profile/notify.h"
#include "profile/recorder.h"

#include <pthread.h>
#include <stdlib.h>

uint32_t wanted_events;

static struct {
    Listener *_Atomic receive;
    _Atomic uint32_t kinds;
} listeners[LISTENER_COUNT];

static THREAD_LOCAL bool is_starting;

static void end_program(void) {
    event_emit(&(Event){.kind = EVENT_PROGRAM_END, .queue = GANGWAY_ASYNC_SYNC});
}

void events_listen(ListenerPlace place, Listener *listener, uint32_t kinds) {
    listeners[place].receive = listener;
    listeners[place].kinds = kinds;
    __atomic_fetch_or(&wanted_events, kinds, __ATOMIC_RELEASE);
}

/* Devices register their exit handlers later, so theirs run first. */
static void start(void) {
    is_starting = true;
    notify_start();
    if (settings()->reports_time)
        recorder_report_at_end();
    callbacks_load_tools();
    if (atexit(end_program) != 0)
        fail(NULL, "out of host memory: cannot register an exit handler");
    is_starting = false;
}

/* A tool may call the runtime while it is being loaded. */
void events_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    stop_if_failing();
    if (!is_starting)
        pthread_once(&once, start);
}

void event_emit(const Event *event) {
    for (size_t i = 0; i < LISTENER_COUNT; i++) {
        const size_t place = event->kind & EVENT_ENDS ? LISTENER_COUNT - 1 - i : i;
        if (listeners[place].kinds & event->kind)
            listeners[place].receive(event);
    }
}

uint32_t thread_number(void) {
    static _Atomic uint32_t count;
    static THREAD_LOCAL uint32_t successor;
    if (successor == 0)
        successor = ++count;
    return successor - 1;
}
