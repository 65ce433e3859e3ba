/* Hands each event to the listeners that want it. */
#include "profile/event.h"

#include "profile/notify.h"

uint32_t wanted_events;
static Listener *listeners;

static void add_listener(Listener *listener) {
    listener->next = listeners;
    listeners = listener;
    wanted_events |= listener->kinds;
}

void events_start(void) {
    add_listener(notify_listener());
}

void event_emit(const Event *event) {
    for (const Listener *listener = listeners; listener; listener = listener->next)
        if (listener->kinds & event->kind)
            listener->receive(event);
}
