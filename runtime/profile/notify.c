/* Prints events in the form that scripts written for NVIDIA's compilers parse. The emulated GPU
 * gives the same lines as a real one. */
#include "profile/notify.h"

#include "core/region.h"
#include "core/settings.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

/* A line goes out in one write, so that those of several ranks do not mix. */
typedef struct {
    char text[1024];
    size_t length;
} Fields;

__attribute__((format(printf, 2, 3))) static void add(Fields *fields, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(fields->text + fields->length, sizeof fields->text - fields->length, format,
                    values);
    va_end(values);
    fields->length = strlen(fields->text);
}

static void add_sizes(Fields *fields, const char *name, const uint32_t sizes[3]) {
    add(fields, " %s=%" PRIu32, name, sizes[0]);
    if (sizes[1] > 1 || sizes[2] > 1)
        add(fields, "x%" PRIu32, sizes[1]);
    if (sizes[2] > 1)
        add(fields, "x%" PRIu32, sizes[2]);
}

static void add_shape(Fields *fields, const GangwayShape *shape) {
    add(fields, " num_gangs=%" PRIu64 " num_workers=%" PRIu32 " vector_length=%" PRIu32,
        (uint64_t)shape->grid[0] * shape->grid[1] * shape->grid[2], shape->workers,
        shape->vector_length);
    add_sizes(fields, "grid", shape->grid);
    add_sizes(fields, "block", shape->block);
}

static void print_event(const Event *event) {
    const Line *line = lines;
    while (line->kind != event->kind)
        line++;
    const GangwaySource source = event->source ? *event->source : (GangwaySource){0};
    Fields fields = {0};
    if (event->queue >= 0)
        add(&fields, " queue=%" PRId64, event->queue);
    if (event->kernel && event->shape->grid[0] == 0) /* a library chooses its own grids */
        add(&fields, " routine=%s", event->kernel->name);
    else if (event->shape)
        add_shape(&fields, event->shape);
    if (event->bytes)
        add(&fields, " variable=%.700s bytes=%zu", event->variable ? event->variable : "-",
            event->bytes);
    (void)fprintf(stderr, "%s%s  file=%s function=%s line=%d device=%d%s\n", line->title,
                  subject_of(event), source.file ? source.file : "-",
                  source.function ? source.function : "-", source.line, event->device->number,
                  fields.text);
}

void notify_start(void) {
    uint32_t kinds = 0;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (settings()->notify & lines[i].bit)
            kinds |= lines[i].kind;
    events_listen(LISTENER_NOTIFY, print_event, kinds);
}
