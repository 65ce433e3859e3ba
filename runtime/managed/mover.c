/* Moves pages between the host and a mirror, in batches. A page that comes home is filled while
 * it is still guarded, so that no other thread can see it half done: through /proc/self/mem, or
 * backstage if it is one of many. */
#include "core/clock.h"
#include "core/failure.h"
#include "device/host_copy.h"
#include "managed/backstage.h"
#include "managed/groups.h"
#include "managed/mirror.h"
#include "managed/twins.h"
#include "memory/transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* With more stretches than RUN_LIMIT, one kernel that copies pages beats a copy for each. */
enum { SLICE_PAGES = 32, RUN_LIMIT = 16, FEWEST_BACKSTAGE_PAGES = 64 };

void mover_start(Mirror *mirror) {
    Device *device = mirror->device;
    for (size_t i = 0; i < COUNT_OF(mirror->mover.batches); i++) {
        Batch *batch = &mirror->mover.batches[i];
        batch->stream = device->operations->create_stream(device, false);
        batch->buffer = device->operations->allocate(device, MEMORY_MAPPED_HOST,
                                                     BATCH_PAGES * (HEAP_PAGE + sizeof(Address)));
        if (!batch->buffer)
            fail(device->caller, "out of page-locked host memory for managed memory's transfers");
        batch->device = pointer_to(batch->buffer + (size_t)BATCH_PAGES * HEAP_PAGE);
    }
}

static void await_stream(Device *device, Stream *stream) {
    const char *fault = device->operations->finish(device, stream);
    if (fault)
        device_faulted(device, fault);
}

void mirror_drain(const Mirror *mirror) {
    Device *device = mirror->device;
    for (Queue *queue = &device->queues.synchronous; device->is_open && queue; queue = queue->next)
        await_stream(device, queue->stream);
}

/* How many of these pages follow one another. */
static size_t run_length(const Address *pages, size_t count) {
    size_t length = 1;
    while (length < count && pages[length] == pages[0] + length * HEAP_PAGE)
        length++;
    return length;
}

/* ---- The host's side ---- */

typedef struct {
    const Batch *batch;
    int memory_file; /* -1 to fill the buffer */
    atomic_int error;
} HostWork;

/* How many of these pages one copy can take. */
static size_t host_run_length(const HostPage *pages, size_t count) {
    size_t length = 1;
    while (length < count && !pages[0].twin && !pages[length].twin &&
           pages[length].is_guarded == pages[0].is_guarded &&
           pages[length].address == pages[0].address + length * HEAP_PAGE)
        length++;
    return length;
}

static void copy_slice(void *context, size_t slice) {
    HostWork *work = context;
    const Batch *batch = work->batch;
    const size_t end = smaller_size((slice + 1) * SLICE_PAGES, batch->count);
    for (size_t i = slice * SLICE_PAGES, length = 0; i < end; i += length) {
        const HostPage *host = &batch->host[i];
        length = host_run_length(host, end - i);
        const Address buffer = batch->buffer + i * HEAP_PAGE;
        const size_t size = length * HEAP_PAGE;
        if (work->memory_file < 0) {
            copy_past_caches(buffer, host->address, size);
        } else if (host->twin) {
            merge_changes(pointer_to(host->address), pointer_to(buffer), host->twin, size);
            memcpy(host->twin, pointer_to(buffer), size);
        } else if (!host->is_guarded) {
            copy_past_caches(host->address, buffer, size);
        } else if (pwrite(work->memory_file, pointer_to(buffer), size, (off_t)host->address) !=
                   (ssize_t)size) {
            work->error = errno ? errno : EIO;
        }
    }
}

static void copy_on_host(const Batch *batch, int memory_file) {
    HostWork work = {.batch = batch, .memory_file = memory_file};
    host_share(copy_slice, &work, (batch->count + SLICE_PAGES - 1) / SLICE_PAGES);
    if (work.error)
        fail(NULL, "cannot write managed memory through /proc/self/mem: %s", strerror(work.error));
}

/* ---- The device's side ---- */

static void copy_on_device(Device *device, const Batch *batch, bool is_sending) {
    size_t runs = 0;
    for (size_t i = 0; i < batch->count; i += run_length(batch->device + i, batch->count - i))
        runs++;
    if (runs > RUN_LIMIT) {
        const PageCopy copy = {address_of(batch->device), batch->count, batch->buffer, is_sending};
        device->operations->copy_pages(device, batch->stream, &copy);
        return;
    }
    for (size_t i = 0, length = 0; i < batch->count; i += length) {
        length = run_length(batch->device + i, batch->count - i);
        const Address buffer = batch->buffer + i * HEAP_PAGE;
        device->operations->copy(device, batch->stream, is_sending ? batch->device[i] : buffer,
                                 is_sending ? buffer : batch->device[i], length * HEAP_PAGE);
    }
}

/* Batches overlap, so each has the time since the one before, and its variables share that. */
static void report_batch(Mirror *mirror, const Batch *batch) {
    const EventKind kind = mirror->mover.is_sending ? EVENT_UPLOAD : EVENT_DOWNLOAD;
    if (!event_is_wanted(kind))
        return;
    const int64_t start = mirror->mover.reported_until;
    mirror->mover.reported_until = clock_now();
    const int64_t page_time = (mirror->mover.reported_until - start) / (int64_t)batch->count;
    for (size_t i = 0, length = 0; i < batch->count; i += length) {
        const Address host = mirror_to_host(mirror, batch->device[i]);
        const char *name = name_of_page(host);
        length = 1;
        while (i + length < batch->count &&
               name_of_page(mirror_to_host(mirror, batch->device[i + length])) == name)
            length++;
        Event event = {kind,
                       mirror->device->caller,
                       mirror->device,
                       GANGWAY_ASYNC_SYNC,
                       .variable = name,
                       .host = host,
                       .device_address = batch->device[i],
                       .bytes = length * HEAP_PAGE,
                       .interval = {start + (int64_t)i * page_time,
                                    start + (int64_t)(i + length) * page_time}};
        event_emit(&event);
        event.kind = mirror->mover.is_sending ? EVENT_UPLOAD_END : EVENT_DOWNLOAD_END;
        event_emit(&event);
    }
}

/* ---- Batches ---- */

static void complete(Mirror *mirror, Batch *batch) {
    if (!batch->is_in_flight)
        return;
    await_stream(mirror->device, batch->stream);
    if (!mirror->mover.is_sending)
        copy_on_host(batch, mirror->mover.memory_file);
    report_batch(mirror, batch);
    batch->is_in_flight = false;
    batch->count = 0;
}

static void dispatch(Mirror *mirror) {
    PageMover *mover = &mirror->mover;
    Batch *batch = &mover->batches[mover->current];
    if (mover->is_sending)
        copy_on_host(batch, -1);
    copy_on_device(mirror->device, batch, mover->is_sending);
    batch->is_in_flight = true;
    mover->current ^= 1;
    complete(mirror, &mover->batches[mover->current]);
}

void mover_finish(Mirror *mirror) {
    PageMover *mover = &mirror->mover;
    if (!mover->is_busy)
        return;
    if (mover->batches[mover->current].count > 0)
        dispatch(mirror);
    complete(mirror, &mover->batches[mover->current ^ 1]);
    backstage_return(&mover->backstage);
    if (!mover->is_sending)
        close(mover->memory_file);
    mover->is_busy = false;
}

/* The file is opened each time, since the program may fork, or close what it does not know. */
static void begin(Mirror *mirror, bool is_sending) {
    PageMover *mover = &mirror->mover;
    mover_finish(mirror);
    mirror_drain(mirror);
    mover->reported_until = clock_now();
    mover->is_busy = true;
    mover->is_sending = is_sending;
    if (is_sending)
        return;
    mover->memory_file = open("/proc/self/mem", O_WRONLY | O_CLOEXEC);
    if (mover->memory_file < 0)
        fail(NULL, "managed memory needs /proc/self/mem: %s", strerror(errno));
}

static void prepare(Mirror *mirror, bool is_sending) {
    if (!mirror->mover.is_busy || mirror->mover.is_sending != is_sending)
        begin(mirror, is_sending);
}

static void add_pages(Mirror *mirror, Pages pages, HostPage host, bool is_sending) {
    PageMover *mover = &mirror->mover;
    prepare(mirror, is_sending);
    for (Page page = pages.first; page < pages.end; page++, host.address += HEAP_PAGE) {
        Batch *batch = &mover->batches[mover->current];
        batch->device[batch->count] = mirror->base + page * HEAP_PAGE;
        batch->host[batch->count] = host;
        if (++batch->count == BATCH_PAGES)
            dispatch(mirror);
    }
}

void mover_send(Mirror *mirror, Pages pages, Address source) {
    add_pages(mirror, pages, (HostPage){.address = source}, true);
}

void mover_fetch(Mirror *mirror, Pages pages, Access access) {
    prepare(mirror, false);
    const Address place = pages.end - pages.first >= FEWEST_BACKSTAGE_PAGES
                              ? backstage_take(&mirror->mover.backstage, pages, access)
                              : 0;
    const HostPage host = {place ? place : page_address(pages.first), .is_guarded = !place};
    add_pages(mirror, pages, host, false);
}

void mover_fetch_to(Mirror *mirror, Page page, Address destination) {
    add_pages(mirror, (Pages){page, page + 1}, (HostPage){.address = destination}, false);
}

void mover_merge(Mirror *mirror, Page page, unsigned char *twin) {
    add_pages(mirror, (Pages){page, page + 1}, (HostPage){page_address(page), .twin = twin}, false);
}

/* ---- Within the device ---- */

/* Waits for the transfers and the device's work. */
static const Batch *idle_batch(Mirror *mirror) {
    mover_finish(mirror);
    mirror_drain(mirror);
    return &mirror->mover.batches[0];
}

void mover_clear(Mirror *mirror, Pages pages) {
    Device *device = mirror->device;
    Stream *stream = idle_batch(mirror)->stream;
    device->operations->zero(device, stream, mirror->base + pages.first * HEAP_PAGE,
                             (pages.end - pages.first) * HEAP_PAGE);
    await_stream(device, stream);
}

void mover_duplicate(Mirror *mirror, Address destination, Address source, size_t count) {
    Device *device = mirror->device;
    Stream *stream = idle_batch(mirror)->stream;
    device->operations->copy(device, stream, destination, source, count * HEAP_PAGE);
    await_stream(device, stream);
}

const uint8_t *mover_compare(Mirror *mirror, Address first, Address second, size_t count) {
    Device *device = mirror->device;
    const Batch *batch = idle_batch(mirror);
    memset(pointer_to(batch->buffer), true, count);
    device->operations->compare_pages(device, batch->stream,
                                      &(PageComparison){first, second, count, batch->buffer});
    await_stream(device, batch->stream);
    return pointer_to(batch->buffer);
}
