/* Each thread keeps the events that it has begun, since they say which construct and which clause
 * a later one is part of. */
#include "profile/tool_events.h"

#include "core/region.h"
#include "device/cuda.h"
#include "profile/callbacks.h"
#include "profile/event.h"
#include "profile/frames.h"

enum { DEPTH_LIMIT = 8, OPENACC_VERSION = 202211 };

typedef struct {
    EventKind kind;
    const GangwayRegion *region;
    const GangwayData *items;
    size_t item_count;
    void *tool_info;
} Frame;

_Static_assert(sizeof(Frame[DEPTH_LIMIT]) <= FRAME_ROOM, "the frames must fit");

static Frame *frames(void) {
    return thread_frames(FRAMES_OF_TOOLS);
}

static THREAD_LOCAL size_t depth;
static atomic_bool has_ended;

static const struct {
    EventKind kind;
    acc_event_t event; /* the next value is its end */
} plain_events[] = {
    {EVENT_LAUNCH, acc_ev_enqueue_launch_start},
    {EVENT_UPLOAD, acc_ev_enqueue_upload_start},
    {EVENT_DOWNLOAD, acc_ev_enqueue_download_start},
    {EVENT_WAIT, acc_ev_wait_start},
    {EVENT_OPEN, acc_ev_device_init_start},
    {EVENT_SHUT_DOWN, acc_ev_device_shutdown_start},
    {EVENT_CREATE, acc_ev_create},
    {EVENT_DELETE, acc_ev_delete},
    {EVENT_ALLOCATE, acc_ev_alloc},
    {EVENT_FREE, acc_ev_free},
    {EVENT_FAILURE, acc_ev_error},
    {EVENT_PROGRAM_END, acc_ev_runtime_shutdown},
};

static const struct {
    acc_event_t event;
    acc_construct_t construct;
} regions[] = {
    [GANGWAY_COMPUTE] = {acc_ev_compute_construct_start, acc_construct_parallel},
    [GANGWAY_DATA] = {acc_ev_enter_data_start, acc_construct_data},
    [GANGWAY_ENTER_DATA] = {acc_ev_enter_data_start, acc_construct_enter_data},
    [GANGWAY_EXIT_DATA] = {acc_ev_exit_data_start, acc_construct_exit_data},
    [GANGWAY_UPDATE] = {acc_ev_update_start, acc_construct_update},
    [GANGWAY_HOST_DATA] = {acc_ev_none, acc_construct_host_data},
    [GANGWAY_WAIT] = {acc_ev_none, acc_construct_wait},
};

static const Frame *enclosing(uint32_t kinds) {
    for (size_t i = smaller_size(depth, DEPTH_LIMIT); i > 0; i--)
        if (frames()[i - 1].kind & kinds)
            return &frames()[i - 1];
    return NULL;
}

/* `kind` is no end. A data directive's actions are the directive's own event. */
static acc_event_t event_of(EventKind kind, const Region *region) {
    if (kind == EVENT_REGION_BEGIN && region)
        return region->flags & GANGWAY_REGION_CLOSES ? acc_ev_exit_data_start
                                                     : regions[region->construct].event;
    if (kind & (EVENT_ENTER | EVENT_EXIT) && region && region->construct == GANGWAY_COMPUTE)
        return kind == EVENT_ENTER ? acc_ev_enter_data_start : acc_ev_exit_data_start;
    for (size_t i = 0; i < COUNT_OF(plain_events); i++)
        if (plain_events[i].kind == kind)
            return plain_events[i].event;
    return acc_ev_none;
}

static acc_construct_t construct_of(EventKind kind, const GangwaySource *source,
                                    const Region *region) {
    if (!source || !source->file)
        return acc_construct_runtime_api;
    if (!region && (kind == EVENT_DOWNLOAD || kind == EVENT_DELETE || kind == EVENT_WAIT))
        return acc_construct_data; /* the one that hoisting puts round a loop */
    if (!region)
        return kind == EVENT_OPEN                                 ? acc_construct_init
               : depth > 0 && frames()[0].kind == EVENT_SHUT_DOWN ? acc_construct_shutdown
                                                                  : acc_construct_declare;
    return region->flags & GANGWAY_REGION_KERNELS  ? acc_construct_kernels
           : region->flags & GANGWAY_REGION_SERIAL ? acc_construct_serial
                                                   : regions[region->construct].construct;
}

/* Data is implicit in a compute construct unless one of its clauses has that name. */
static bool is_implicit_data(const char *variable, const Region *region) {
    const Frame *actions = enclosing(EVENT_ENTER | EVENT_EXIT);
    for (size_t i = 0; actions && i < actions->item_count; i++)
        if (actions->items[i].name == variable)
            return (actions->items[i].flags & GANGWAY_DATA_IMPLICIT) != 0;
    return region && region->construct == GANGWAY_COMPUTE;
}

static bool is_implicit(EventKind kind, const Event *event, const Region *region) {
    switch (kind) {
    case EVENT_LAUNCH:
    case EVENT_REGION_BEGIN:
    case EVENT_SHUT_DOWN:
        return false;
    case EVENT_OPEN:
        return !is_initializing();
    case EVENT_WAIT:
        return !region || !(region->flags & REGION_AWAITS_QUEUES);
    case EVENT_ENTER:
    case EVENT_EXIT:
    case EVENT_FAILURE:
    case EVENT_PROGRAM_END:
        return true;
    default:
        return is_implicit_data(event->variable, region);
    }
}

/* `gangs` is where the launch's array goes. */
static void add_particulars(acc_event_info *details, const Event *event, size_t gangs[4]) {
    if (event->kernel) {
        const uint32_t *grid = event->shape->grid;
        gangs[0] = grid[2] > 1 ? 3 : grid[1] > 1 ? 2 : 1;
        for (size_t i = 0; i < 3; i++)
            gangs[i + 1] = grid[i];
        acc_launch_event_info *launch = &details->launch_event;
        launch->valid_bytes = sizeof *launch;
        launch->kernel_name = event->kernel->name;
        launch->num_gangs = gangs[1] * gangs[2] * gangs[3];
        launch->num_workers = event->shape->workers;
        launch->vector_length = event->shape->vector_length;
        launch->num_gangs_per_dim = gangs;
    } else if (event->message) {
        details->error_event.valid_bytes = sizeof details->error_event;
        details->error_event.error_code = event->error;
        details->error_event.error_message = event->message;
        details->error_event.runtime_info = 0;
    } else if (event->device_address) {
        acc_data_event_info *data = &details->data_event;
        data->valid_bytes = sizeof *data;
        data->var_name = event->variable;
        data->bytes = event->bytes;
        data->host_ptr = pointer_to(event->host);
        data->device_ptr = pointer_to(event->device_address);
    }
}

static void run(acc_callback_info *general, acc_event_info *details, const Event *event) {
    Device *device = event->device;
    acc_api_info api = {.valid_bytes = sizeof api, .device_type = general->device_type};
    int handle = 0;
    void *context = NULL;
    if (device && !device->shares_memory)
        api.device_api = acc_device_api_other;
    if (device && device->operations == &cuda_operations) {
        api.device_api = acc_device_api_cuda;
        if (device->state) {
            handle = cuda_device_of(device);
            context = cuda_context_of(device);
            api.device_handle = &handle;
            api.context_handle = (const void *)&context;
            api.async_handle = event->stream ? (const void *)&event->stream : NULL;
        }
    }
    callbacks_run(general, details, &api);
}

/* `frame` is null for an event that is not one of a pair. */
static void report(const Event *event, Frame *frame) {
    const bool ends = (event->kind & EVENT_ENDS) != 0;
    const EventKind kind = ends ? event->kind >> 1 : event->kind;
    const Frame *outer = enclosing(EVENT_REGION_BEGIN);
    const Region *region = outer ? region_of_const(outer->region) : NULL;
    const acc_event_t start = event_of(kind, region);
    if (start == acc_ev_none)
        return;
    const acc_event_t type = ends ? start + 1 : start;
    const GangwaySource *source = event->source ? event->source
                                  : outer       ? outer->region->source
                                                : NULL;
    acc_callback_info general = {.event_type = type,
                                 .valid_bytes = sizeof general,
                                 .version = OPENACC_VERSION,
                                 .device_type = event->device ? event->device->operations->type
                                                              : acc_device_none,
                                 .device_number = event->device ? event->device->number : -1,
                                 .thread_id = (int)thread_number(),
                                 .async = event->queue,
                                 .async_queue = event->queue,
                                 .src_file = source ? source->file : NULL,
                                 .func_name = source ? source->function : NULL,
                                 .line_no = source ? source->line : 0};
    acc_event_info details = {
        .other_event = {type, sizeof details.other_event, construct_of(kind, source, region),
                        is_implicit(kind, event, region), frame ? frame->tool_info : NULL}};
    size_t gangs[4];
    add_particulars(&details, event, gangs);
    run(&general, &details, event);
    if (frame)
        frame->tool_info = details.other_event.tool_info;
}

/* An end whose beginning came before the first registration is not reported. */
static void receive(const Event *event) {
    if (has_ended)
        return;
    if (event->kind & EVENT_BEGINNINGS) {
        if (depth++ >= DEPTH_LIMIT)
            return;
        frames()[depth - 1] =
            (Frame){event->kind, event->region, event->items, event->item_count, 0};
        report(event, &frames()[depth - 1]);
    } else if (!(event->kind & EVENT_ENDS)) {
        report(event, NULL);
        if (event->kind == EVENT_PROGRAM_END)
            has_ended = true;
    } else if (depth > 0) {
        if (depth <= DEPTH_LIMIT)
            report(event, &frames()[depth - 1]);
        depth--;
    }
}

void tool_events_start(void) {
    events_listen(LISTENER_TOOLS, receive, UINT32_MAX);
}
