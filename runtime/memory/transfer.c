/* Cuts sections into the transfers that a device can do, around attached pointers. */
#include "memory/transfer.h"

#include "check/checker.h"
#include "core/failure.h"
#include "managed/managed.h"
#include "memory/currency.h"
#include "memory/hooks.h"
#include "memory/unmapped.h"

#include <stdlib.h>
#include <string.h>

/* With more attached pointers than this, one transfer through a buffer beats one for each gap. */
enum { GAP_LIMIT = 4 };

/* A section as runs of `width` bytes, repeated along each axis. The fastest axis comes first. */
typedef struct {
    size_t width;
    size_t axis_count;
    struct {
        size_t count, pitch;
    } axes[RANK_LIMIT];
} Layout;

void report_data(EventKind kind, const Queue *queue, const char *name, Address host,
                 Address device_address, size_t bytes) {
    if (event_is_wanted(kind))
        event_emit(&(Event){.kind = kind,
                            .source = queue->device->caller,
                            .device = queue->device,
                            .queue = queue->number,
                            .stream = queue->stream,
                            .variable = name,
                            .host = host,
                            .device_address = device_address,
                            .bytes = bytes});
}

bool submit_transfer(Queue *queue, const Transfer *transfer, Direction direction,
                     const char *name) {
    Device *device = queue->device;
    const size_t bytes = transfer->height * transfer->width;
    const bool uploads = direction == TO_DEVICE;
    bool reads_later = false;
    report_data(uploads ? EVENT_UPLOAD : EVENT_DOWNLOAD, queue, name, transfer->host,
                transfer->device, bytes);
    if (uploads)
        reads_later = device->operations->upload(device, queue_submit(queue), transfer);
    else
        device->operations->download(device, queue_submit(queue), transfer);
    report_data(uploads ? EVENT_UPLOAD_END : EVENT_DOWNLOAD_END, queue, name, transfer->host,
                transfer->device, bytes);
    return reads_later;
}

static Transfer one_run(Address device, Address host, size_t size) {
    return (Transfer){.device = device, .host = host, .width = size, .height = 1, .pitch = size};
}

void upload_snapshot(Queue *queue, Address device_address, const void *host, size_t size,
                     const char *name) {
    if (size == 0)
        return;
    Device *device = queue->device;
    const Transfer transfer = one_run(device_address, address_of(host), size);
    queues_await_host(device, transfer.host, size, NULL);
    if (is_managed())
        managed_open(transfer.host, size, ACCESS_READ);
    if (is_checked(device))
        check_overwritten(device_address, size);
    if (submit_transfer(queue, &transfer, TO_DEVICE, name))
        queue_finish(queue);
}

void download_now(Queue *queue, void *buffer, Address device_address, size_t size,
                  const char *name) {
    const Transfer transfer = one_run(device_address, address_of(buffer), size);
    submit_transfer(queue, &transfer, TO_HOST, name);
    queue_finish(queue);
}

void transfer_bytes(Region *region, const Transfer *transfer, Direction direction,
                    const char *name) {
    Device *device = region->device;
    Queue *queue = region->queue;
    const size_t span = (transfer->height - 1) * transfer->pitch + transfer->width;
    /* An upload may read at once, so it must wait even for its own queue's downloads. */
    queues_await_host(device, transfer->host, span, direction == TO_HOST ? queue : NULL);
    const bool may_be_guarded =
        is_managed() &&
        managed_open(transfer->host, span, direction == TO_HOST ? ACCESS_WRITE : ACCESS_READ);
    pin_block(queue, transfer->host, span, name);
    if (is_checked(device))
        check_transfer(queue, transfer, direction, name);
    region->touches_host |= submit_transfer(queue, transfer, direction, name);
    if (direction == TO_HOST) {
        queue_note_download(queue, transfer->host, span);
        region->touches_host = true;
    }
    if (may_be_guarded)
        queue_finish(queue);
}

/* ---- Attached pointers ---- */

static Attachment *attachment_before(Node *node, Address end) {
    return node && node->key < end ? OWNER_OF(node, Attachment, node) : NULL;
}

Attachment *first_attachment(const Mapping *mapping, Address start, Address end) {
    if (!mapping->attachments.root)
        return NULL;
    return attachment_before(tree_ceiling(&mapping->attachments, start - sizeof(void *) + 1), end);
}

Attachment *next_attachment(const Mapping *mapping, const Attachment *attachment, Address end) {
    return attachment_before(tree_next(&mapping->attachments, &attachment->node), end);
}

void overlay_pointer(void *buffer, Address start, size_t size, Address pointer, Address value) {
    const unsigned char *bytes = (const unsigned char *)&value;
    for (size_t i = 0; i < sizeof value; i++)
        if (pointer + i - start < size)
            ((unsigned char *)buffer)[pointer + i - start] = bytes[i];
}

static bool has_many_attachments(const Mapping *mapping, Address start, Address end) {
    const Attachment *attachment = first_attachment(mapping, start, end);
    for (int i = 0; attachment && i < GAP_LIMIT; i++)
        attachment = next_attachment(mapping, attachment, end);
    return attachment != NULL;
}

static void copy_through_buffer(Queue *queue, const Mapping *mapping, Address host, size_t size,
                                Direction direction, const char *name) {
    queues_await_host(queue->device, host, size, NULL);
    void *buffer = direction == TO_DEVICE ? duplicate(pointer_to(host), size) : allocate(size);
    if (direction == TO_HOST)
        download_now(queue, buffer, mapping_to_device(mapping, host), size, name);
    for (const Attachment *attachment = first_attachment(mapping, host, host + size); attachment;
         attachment = next_attachment(mapping, attachment, host + size)) {
        Address value = attachment->device_value;
        if (direction == TO_HOST)
            memcpy(&value, pointer_to(attachment->node.key), sizeof value);
        overlay_pointer(buffer, host, size, attachment->node.key, value);
    }
    if (direction == TO_HOST)
        memcpy(pointer_to(host), buffer, size);
    else
        upload_snapshot(queue, mapping_to_device(mapping, host), buffer, size, name);
    if (mapping->area)
        check_agreed(queue, mapping, host, size, direction);
    free(buffer);
}

/* ---- Runs ---- */

void mover_flush(Mover *mover) {
    if (mover->size == 0)
        return;
    const Transfer transfer = one_run(mover->device, mover->host, mover->size);
    transfer_bytes(mover->region, &transfer, mover->direction, mover->name);
    mover->size = 0;
}

static void add_run(Mover *mover, const Mapping *mapping, Address start, Address end,
                    Direction direction, const char *name) {
    if (start >= end)
        return;
    const Address device = mapping_to_device(mapping, start);
    const Address held_end = mover->host + mover->size;
    const bool joins = mover->size && mover->direction == direction && mover->name == name &&
                       mapping->block && mover->block == mapping->block &&
                       device - start == mover->device - mover->host && start <= held_end &&
                       mover->host <= end;
    if (joins) {
        start = start < mover->host ? start : mover->host;
        end = end > held_end ? end : held_end;
    } else {
        mover_flush(mover);
    }
    *mover = (Mover){.region = mover->region,
                     .direction = direction,
                     .name = name,
                     .block = mapping->block,
                     .host = start,
                     .device = mapping_to_device(mapping, start),
                     .size = end - start};
}

void mover_add_range(Mover *mover, Mapping *mapping, Address host, size_t size, Direction direction,
                     const char *name) {
    Region *region = mover->region;
    PresentTable *table = &region->device->table;
    const Address end = host + size;
    if (direction == TO_DEVICE)
        present_note_change(table, mapping, region->queue);
    if (direction == TO_DEVICE && mapping->has_faulting)
        unmapped_restore(table, mapping, host, end);
    if (size == mapping->size)
        mapping->agreed_at = table->launches;
    if (has_many_attachments(mapping, host, end)) {
        mover_flush(mover);
        copy_through_buffer(region->queue, mapping, host, size, direction, name);
        currency_note_transfer(mover, mapping, size, direction);
        return;
    }
    for (const Attachment *attachment = first_attachment(mapping, host, end); attachment;
         attachment = next_attachment(mapping, attachment, end)) {
        add_run(mover, mapping, host, attachment->node.key, direction, name);
        host = attachment->node.key + sizeof(void *);
    }
    add_run(mover, mapping, host, end, direction, name);
    currency_note_transfer(mover, mapping, size, direction);
}

/* ---- Sections ---- */

static Layout layout_of(const Piece *piece) {
    Layout layout = {.width = piece->element_size};
    if (piece->element_size == 0)
        return (Layout){.width = piece->end - piece->start};
    for (int64_t i = piece->rank - 1; i >= 0; i--) {
        const size_t count = (size_t)piece->ranges[i].length;
        const size_t pitch = (size_t)llabs(piece->ranges[i].stride);
        if (count == 1)
            continue;
        if (pitch <= layout.width) {
            layout.width += (count - 1) * pitch;
        } else {
            layout.axes[layout.axis_count].count = count;
            layout.axes[layout.axis_count++].pitch = pitch;
        }
    }
    return layout;
}

static void add_present_parts(Mover *mover, const Piece *piece, Address start, Address end,
                              Direction direction) {
    const PresentTable *table = &mover->region->device->table;
    while (start < end) {
        Mapping *mapping = piece->mapping && mapping_holds(piece->mapping, start, end)
                               ? piece->mapping
                               : present_overlapping(table, start, end);
        if (!mapping)
            return;
        start = start > mapping->host ? start : mapping->host;
        const size_t size = smaller_size(end - start, mapping_end(mapping) - start);
        mover_add_range(mover, mapping, start, size, direction, piece->item->name);
        start += size;
    }
}

/* Copies the runs along the fastest axis in one transfer, if nothing stands in the way. */
static bool add_rectangle(Mover *mover, const Piece *piece, const Layout *layout, Address start,
                          Direction direction) {
    Mapping *mapping = piece->mapping;
    const size_t count = layout->axes[0].count;
    const size_t pitch = layout->axes[0].pitch;
    const Address end = start + (count - 1) * pitch + layout->width;
    if (!mapping || pitch < layout->width || !mapping_holds(mapping, start, end) ||
        first_attachment(mapping, start, end))
        return false;
    mover_flush(mover);
    if (direction == TO_DEVICE)
        present_note_change(&mover->region->device->table, mapping, mover->region->queue);
    const Transfer transfer = {.device = mapping_to_device(mapping, start),
                               .host = start,
                               .width = layout->width,
                               .height = count,
                               .pitch = pitch};
    transfer_bytes(mover->region, &transfer, direction, piece->item->name);
    currency_note_transfer(mover, mapping, layout->width * count, direction);
    return true;
}

static void add_axes(Mover *mover, const Piece *piece, const Layout *layout, size_t axis_count,
                     Address start, Direction direction) {
    if (axis_count == 0) {
        add_present_parts(mover, piece, start, start + layout->width, direction);
        return;
    }
    if (axis_count == 1 && add_rectangle(mover, piece, layout, start, direction))
        return;
    for (size_t i = 0; i < layout->axes[axis_count - 1].count; i++)
        add_axes(mover, piece, layout, axis_count - 1,
                 start + i * layout->axes[axis_count - 1].pitch, direction);
}

void mover_add(Mover *mover, const Piece *piece, Direction direction) {
    const Layout layout = layout_of(piece);
    add_axes(mover, piece, &layout, layout.axis_count, piece->start, direction);
}

static void visit_axes(const Layout *layout, size_t axis_count, Address start, RunVisitor *visit,
                       void *context) {
    if (axis_count == 0) {
        visit(start, start + layout->width, context);
        return;
    }
    for (size_t i = 0; i < layout->axes[axis_count - 1].count; i++)
        visit_axes(layout, axis_count - 1, start + i * layout->axes[axis_count - 1].pitch, visit,
                   context);
}

void piece_visit_runs(const Piece *piece, RunVisitor *visit, void *context) {
    const Layout layout = layout_of(piece);
    visit_axes(&layout, layout.axis_count, piece->start, visit, context);
}

size_t piece_run_count(const Piece *piece) {
    const Layout layout = layout_of(piece);
    size_t count = 1;
    for (size_t i = 0; i < layout.axis_count; i++)
        count *= layout.axes[i].count;
    return count;
}
