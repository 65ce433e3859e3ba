/* Keeps a list of callbacks for each event. A callback may change any list, so none is called with
 * the lock held, and a walk finds its next entry by serial number. */
#include "profile/callbacks.h"

#include "core/failure.h"
#include "profile/tool_events.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    acc_callback callback;
    uint64_t serial, references;
    bool is_disabled;
} Entry;

typedef struct {
    Entry *entries; /* by serial number */
    size_t count, capacity;
    bool is_disabled; /* for acc_ev_none: all events are */
} CallbackList;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CallbackList lists[acc_ev_last];
static uint64_t last_serial;
static THREAD_LOCAL bool is_disabled_here;
static THREAD_LOCAL acc_event_t running;

/* ---- Registration ---- */

static Entry *find_entry(const CallbackList *list, acc_callback callback) {
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].callback == callback)
            return &list->entries[i];
    return NULL;
}

static void add_reference(CallbackList *list, acc_callback callback) {
    Entry *entry = find_entry(list, callback);
    if (!entry) {
        list->entries = make_room(list->entries, list->count, &list->capacity, sizeof *entry);
        entry = &list->entries[list->count++];
        *entry = (Entry){.callback = callback, .serial = ++last_serial};
    }
    entry->references++;
    tool_events_start();
}

static void change(acc_event_t event, acc_callback callback, acc_register_t how, bool enables) {
    if (how == acc_toggle_per_thread && event == acc_ev_none && !callback)
        is_disabled_here = !enables;
    if ((unsigned)event >= acc_ev_last || (event == acc_ev_none && callback))
        return;
    pthread_mutex_lock(&lock);
    CallbackList *list = &lists[event];
    Entry *entry = find_entry(list, callback);
    if (how == acc_toggle && !callback)
        list->is_disabled = !enables;
    else if (how == acc_toggle && entry)
        entry->is_disabled = !enables;
    else if (how == acc_reg && enables && callback)
        add_reference(list, callback);
    else if (how == acc_reg && entry && --entry->references == 0)
        memmove(entry, entry + 1, (size_t)(list->entries + --list->count - entry) * sizeof *entry);
    pthread_mutex_unlock(&lock);
}

void acc_callback_register(acc_event_t event_type, acc_callback cb, acc_register_t info) {
    change(event_type, cb, info, true);
}

void acc_callback_unregister(acc_event_t event_type, acc_callback cb, acc_register_t info) {
    change(event_type, cb, info, false);
}

void acc_prof_register(acc_event_t event_type, acc_callback cb, acc_register_t info) {
    change(event_type, cb, info, true);
}

void acc_prof_unregister(acc_event_t event_type, acc_callback cb, acc_register_t info) {
    change(event_type, cb, info, false);
}

acc_query_fn acc_prof_lookup(const char *acc_query_fn_name) {
    (void)acc_query_fn_name;
    return NULL;
}

/* ---- Calling ---- */

static bool is_end(acc_event_t event) {
    return event == acc_ev_device_init_end || event == acc_ev_device_shutdown_end ||
           (event >= acc_ev_enter_data_end && event <= acc_ev_wait_end && event % 2 == 1);
}

/* The enabled callback that comes after `serial` in the event's direction, or null. */
static acc_callback next_callback(acc_event_t event, uint64_t *serial) {
    const CallbackList *list = &lists[event];
    const bool goes_back = is_end(event);
    acc_callback found = NULL;
    pthread_mutex_lock(&lock);
    const bool is_enabled = !list->is_disabled && !lists[acc_ev_none].is_disabled;
    for (size_t i = 0; is_enabled && !is_disabled_here && !found && i < list->count; i++) {
        const Entry *entry = &list->entries[goes_back ? list->count - 1 - i : i];
        if (!entry->is_disabled &&
            (goes_back ? entry->serial < *serial : entry->serial > *serial)) {
            found = entry->callback;
            *serial = entry->serial;
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}

/* What a callback does through the runtime makes no events of its own. */
void callbacks_run(acc_callback_info *general, acc_event_info *details, acc_api_info *api) {
    const acc_event_t event = general->event_type;
    if (running != acc_ev_none)
        return;
    running = event;
    uint64_t serial = is_end(event) ? UINT64_MAX : 0;
    for (acc_callback callback = NULL; (callback = next_callback(event, &serial));)
        callback(general, details, api);
    running = acc_ev_none;
}

acc_event_t running_callback(void) {
    return running;
}
