/* Prints events in the form that scripts written for NVIDIA's compilers parse. The emulated GPU
 * gives the same lines as a real one. */
#include "profile/notify.h"

#include "core/region.h"
#include "core/settings.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    EventKind kind;
    uint32_t bit; /* of NV_ACC_NOTIFY */
    const char *title;
} Line;

static const Line lines[] = {
    {EVENT_LAUNCH, 1, "launch"},
    {EVENT_UPLOAD, 2, "upload CUDA data"},
    {EVENT_DOWNLOAD, 2, "download CUDA data"},
    {EVENT_REGION_BEGIN, 4, "Enter"},
    {EVENT_REGION_END, 4, "Leave"},
    {EVENT_WAIT, 8, "wait"},
    {EVENT_CREATE, 16, "create CUDA data"},
    {EVENT_DELETE, 16, "delete CUDA data"},
    {EVENT_PIN, 16, "pin CUDA data"},
};

static const struct {
    const char *name, *subject;
} constructs[] = {
    [GANGWAY_COMPUTE] = {"parallel", " compute region"},
    [GANGWAY_DATA] = {"data", " data region"},
    [GANGWAY_ENTER_DATA] = {"enter data", " enter data construct"},
    [GANGWAY_EXIT_DATA] = {"exit data", " exit data construct"},
    [GANGWAY_UPDATE] = {"update", " update construct"},
    [GANGWAY_HOST_DATA] = {"host_data", " host_data construct"},
    [GANGWAY_WAIT] = {"wait", " wait construct"},
};

const char *region_name(const GangwayRegion *region) {
    const Region *state = region_of_const(region);
    return state->flags & GANGWAY_REGION_KERNELS  ? "kernels"
           : state->flags & GANGWAY_REGION_SERIAL ? "serial"
                                                  : constructs[state->construct].name;
}

static const char *subject_of(const Event *event) {
    if (event->kind == EVENT_LAUNCH)
        return event->device->shares_memory ? " CPU kernel" : " CUDA kernel";
    if (event->kind == EVENT_REGION_BEGIN || event->kind == EVENT_REGION_END)
        return constructs[region_of_const(event->region)->construct].subject;
    return "";
}

static void print_sizes(const char *name, const uint32_t sizes[3]) {
    (void)fprintf(stderr, " %s=%" PRIu32, name, sizes[0]);
    if (sizes[1] > 1 || sizes[2] > 1)
        (void)fprintf(stderr, "x%" PRIu32, sizes[1]);
    if (sizes[2] > 1)
        (void)fprintf(stderr, "x%" PRIu32, sizes[2]);
}

static void print_shape(const GangwayShape *shape) {
    (void)fprintf(stderr, " num_gangs=%" PRIu64 " num_workers=%" PRIu32 " vector_length=%" PRIu32,
                  (uint64_t)shape->grid[0] * shape->grid[1] * shape->grid[2], shape->workers,
                  shape->vector_length);
    print_sizes("grid", shape->grid);
    print_sizes("block", shape->block);
}

static void print_event(const Event *event) {
    const Line *line = lines;
    while (line->kind != event->kind)
        line++;
    const GangwaySource source = event->source ? *event->source : (GangwaySource){0};
    flockfile(stderr);
    (void)fprintf(stderr, "%s%s  file=%s function=%s line=%d device=%d", line->title,
                  subject_of(event), source.file ? source.file : "-",
                  source.function ? source.function : "-", source.line, event->device->number);
    if (event->queue >= 0)
        (void)fprintf(stderr, " queue=%" PRId64, event->queue);
    if (event->shape)
        print_shape(event->shape);
    if (event->bytes)
        (void)fprintf(stderr, " variable=%s bytes=%zu", event->variable ? event->variable : "-",
                      event->bytes);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
}

void notify_start(void) {
    uint32_t kinds = 0;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (settings()->notify & lines[i].bit)
            kinds |= lines[i].kind;
    events_listen(LISTENER_NOTIFY, print_event, kinds);
}
