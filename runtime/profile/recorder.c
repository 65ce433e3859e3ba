/* Turns events into tallies and spans. The host's side of each is timed here, and a GPU's by the
 * timers in timing.c. */
#include "profile/recorder.h"

#include "core/clock.h"
#include "core/region.h"
#include "profile/code.h"
#include "profile/frames.h"
#include "profile/functions.h"
#include "profile/notify.h"
#include "profile/time_report.h"
#include "profile/timing.h"

#include <stdio.h>

enum {
    DEPTH_LIMIT = 16,
    LONG_WAIT = 1000000, /* after which the cost of reading timers cannot be seen */
    PAIRS = EVENT_LAUNCH | EVENT_UPLOAD | EVENT_DOWNLOAD | EVENT_REGION_BEGIN | EVENT_WAIT |
            EVENT_OPEN | EVENT_FAULT,
    RECORDED = PAIRS | PAIRS << 1 | EVENT_SHUT_DOWN | EVENT_SHUT_DOWN_END | EVENT_DRAINED |
               EVENT_PROGRAM_END,
};

/* An event that has begun on this thread. */
typedef struct {
    EventKind kind;
    Tally *tally;
    int64_t start;
    uint64_t bytes;
    Timer *timer;
    const char *variable; /* of a fault: the first that it moved, and from where */
    Device *device;
} Frame;

_Static_assert(sizeof(Frame[DEPTH_LIMIT]) <= FRAME_ROOM, "the frames must fit");

static Frame *frames(void) {
    return thread_frames(FRAMES_OF_RECORDER);
}

static THREAD_LOCAL size_t depth;
static THREAD_LOCAL uint64_t expected_traffic;

static const Device *devices[LEDGER_DEVICE_LIMIT];
static bool reports_time;

bool gangway_is_recording;

void gangway_expect_traffic(double bytes) {
    expected_traffic = bytes > 0 && bytes < 0x1p62 ? (uint64_t)bytes : 0;
}

static Frame *enclosing(EventKind kind) {
    for (size_t i = smaller_size(depth, DEPTH_LIMIT); i > 0; i--)
        if (frames()[i - 1].kind == kind)
            return &frames()[i - 1];
    return NULL;
}

static uint32_t device_number(Device *device) {
    if (!device)
        return 0;
    uint32_t number = 1;
    while (number < ledger->device_count && devices[number] != device)
        number++;
    if (number < ledger->device_count)
        return number;
    const DeviceOperations *operations = device->operations;
    char label[64];
    (void)snprintf(label, sizeof label, device->shares_memory ? "%s" : "%s %d", operations->name,
                   device->number);
    devices[number] = device;
    ledger->devices[number] = (LedgerDevice){
        .label = ledger_text(label),
        .model = ledger_text(device->description.name),
        .number = device->number,
        .target = operations->target,
        .processors = device->description.processors,
        .bandwidth = operations->bandwidth ? operations->bandwidth(device->number) : 0};
    ledger->device_count++;
    return number;
}

static Tally *tally_of(const Event *event, TallyKind kind, const char *name) {
    const GangwaySource source = event->source ? *event->source : (GangwaySource){0};
    const Frame *region = kind == TALLY_REGION ? NULL : enclosing(EVENT_REGION_BEGIN);
    return ledger_tally(&(TallyKey){.kind = kind,
                                    .device = device_number(event->device),
                                    .parent = region ? tally_number(region->tally) : 0,
                                    .file = ledger_text(source.file),
                                    .function = ledger_text(source.function),
                                    .name = ledger_text(name),
                                    .line = source.line,
                                    .loop_line = source.loop_line});
}

static Tally *kernel_tally(const Event *event) {
    Tally *tally = tally_of(event, TALLY_KERNEL, event->kernel->name);
    for (size_t i = 0; i < 3; i++) {
        const uint32_t size = event->shape->grid[i];
        if (tally->count == 0 || size < tally->least_grid[i])
            tally->least_grid[i] = size;
        if (size > tally->most_grid[i])
            tally->most_grid[i] = size;
        if (event->shape->block[i] > tally->block[i])
            tally->block[i] = event->shape->block[i];
    }
    return tally;
}

static Tally *tally_for(const Event *event) {
    switch (event->kind) {
    case EVENT_LAUNCH:
        return kernel_tally(event);
    case EVENT_UPLOAD:
        return tally_of(event, TALLY_UPLOAD, event->variable);
    case EVENT_DOWNLOAD:
        return tally_of(event, TALLY_DOWNLOAD, event->variable);
    case EVENT_REGION_BEGIN:
        return tally_of(event, TALLY_REGION, region_name(event->region));
    case EVENT_WAIT:
        return tally_of(event, TALLY_WAIT, "wait");
    default:
        return tally_of(event, TALLY_OPENING, "opening the device");
    }
}

static bool is_work(EventKind kind) {
    return (kind & (EVENT_LAUNCH | EVENT_UPLOAD | EVENT_DOWNLOAD)) != 0;
}

/* The two halves of a data construct count as one execution. */
static bool counts(const Event *event) {
    return !event->region || !(region_of_const(event->region)->flags & GANGWAY_REGION_CLOSES);
}

static void begin(const Event *event) {
    if (depth == 0)
        functions_pause();
    Frame frame = {.kind = event->kind, .bytes = event->bytes};
    if (event->kind == EVENT_LAUNCH) {
        frame.bytes = expected_traffic;
        expected_traffic = 0;
    }
    if (event->kind == EVENT_OPEN && gangway_is_recording)
        prepare_to_describe_calls();
    if (event->kind != EVENT_FAULT) {
        ledger_lock();
        frame.tally = tally_for(event);
        frame.tally->count += counts(event);
        frame.tally->bytes += frame.bytes;
        ledger_unlock();
    }
    Frame *fault = event->kind == EVENT_DOWNLOAD ? enclosing(EVENT_FAULT) : NULL;
    if (fault) {
        if (fault->bytes == 0) {
            fault->variable = event->variable;
            fault->device = event->device;
        }
        fault->bytes += event->bytes;
    }
    frame.start = clock_now();
    if (depth < DEPTH_LIMIT && is_work(event->kind) && !event->device->shares_memory &&
        event->interval.end == 0)
        frame.timer = timing_start(event);
    if (depth < DEPTH_LIMIT)
        frames()[depth] = frame;
    depth++;
}

/* A fault that moves nothing only notes the host's first store to a page. */
static void end_fault(const Frame *frame, int64_t now) {
    if (frame->bytes == 0)
        return;
    ledger_lock();
    Tally *tally = ledger_tally(&(TallyKey){.kind = TALLY_MIGRATION,
                                            .device = device_number(frame->device),
                                            .name = ledger_text(frame->variable),
                                            .code = ledger_text(describe_calls())});
    tally->count++;
    tally->bytes += frame->bytes;
    tally_add_time(tally, now - frame->start);
    ledger_add_span(tally, SPAN_ON_THREAD, thread_number(), frame->start, now, frame->bytes);
    ledger_unlock();
}

static void end_on_host(const Frame *frame, int64_t now) {
    ledger_lock();
    if (frame->kind == EVENT_LAUNCH)
        timing_note_work(frame->tally, (Interval){frame->start, now});
    else
        tally_add_time(frame->tally, now - frame->start);
    ledger_add_span(frame->tally, SPAN_ON_THREAD, thread_number(), frame->start, now, frame->bytes);
    ledger_unlock();
}

static void end(const Event *event) {
    if (depth == 0 || --depth >= DEPTH_LIMIT)
        return;
    const Frame *frame = &frames()[depth];
    if (frame->timer)
        timing_stop(event, frame->timer, frame->tally, frame->bytes);
    const int64_t now = clock_now();
    if (frame->kind == EVENT_FAULT)
        end_fault(frame, now);
    else if (event->interval.end != 0)
        timing_enter_finished(event, frame->tally);
    else if (!frame->timer)
        end_on_host(frame, now);
    if (frame->kind == EVENT_WAIT && now - frame->start > LONG_WAIT)
        timing_collect(event->device, false);
    if (depth == 0)
        functions_resume();
}

static void receive(const Event *event) {
    if (!ledger)
        return;
    if (event->kind & PAIRS)
        begin(event);
    else if (event->kind & PAIRS << 1)
        end(event);
    else if (event->kind & (EVENT_DRAINED | EVENT_SHUT_DOWN_END))
        timing_collect(event->device, true);
    else if (event->kind == EVENT_PROGRAM_END && reports_time)
        print_time_report();
}

void recorder_report_at_end(void) {
    if (!ledger)
        ledger_open(NULL);
    reports_time = true;
    events_listen(LISTENER_RECORDER, receive, RECORDED);
}

/* Before the program's own constructors, and after its destructors. */
__attribute__((constructor(101))) static void start_for_gwprof(void) {
    const char *folder = secure_getenv(LEDGER_FOLDER_VARIABLE);
    if (!folder)
        return;
    ledger_open(folder);
    thread_number();
    gangway_is_recording = ledger != NULL;
    events_listen(LISTENER_RECORDER, receive, RECORDED);
}

__attribute__((destructor(101))) static void note_end(void) {
    if (ledger)
        ledger->end = clock_now();
}
