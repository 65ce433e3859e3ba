/* The attach and detach actions (OpenACC 3.3, section 2.7.2). */
#include "memory/attach.h"

#include "core/failure.h"
#include "memory/hoist.h"
#include "memory/hooks.h"
#include "memory/piece.h"

#include <stdlib.h>
#include <string.h>

void writer_flush(PointerWriter *writer) {
    if (writer->count == 0)
        return;
    upload_snapshot(writer->queue, mapping_to_device(writer->mapping, writer->start),
                    writer->values, writer->count * sizeof(Address), writer->mapping->name);
    writer->count = 0;
}

static void store(PointerWriter *writer, Mapping *mapping, Address pointer, Address value) {
    if (writer->count && (writer->count == POINTER_BATCH || writer->mapping != mapping ||
                          pointer != writer->start + writer->count * sizeof(Address)))
        writer_flush(writer);
    if (writer->count == 0) {
        writer->mapping = mapping;
        writer->start = pointer;
    }
    writer->values[writer->count++] = value;
    PresentTable *table = &writer->queue->device->table;
    present_note_change(table, mapping, writer->queue);
    table->link_version++;
}

static void store_descriptor(PointerWriter *writer, Mapping *mapping, Address pointer,
                             size_t size) {
    const Address end = pointer + sizeof(Address) + size;
    for (Address word = pointer + sizeof(Address); word < end && end <= mapping_end(mapping);
         word += sizeof(Address)) {
        Address value = 0;
        memcpy(&value, pointer_to(word), sizeof value);
        store(writer, mapping, word, value);
    }
}

static Attachment *attachment_at(const Mapping *mapping, Address pointer) {
    return OWNER_OF(tree_find(&mapping->attachments, pointer), Attachment, node);
}

Attachment *attachment_in(const PresentTable *table, Address pointer) {
    const Mapping *parent = present_holding(table, pointer, sizeof pointer);
    Attachment *attachment = parent ? attachment_at(parent, pointer) : NULL;
    return attachment && attachment->count > 0 ? attachment : NULL;
}

bool attach_pointer(PointerWriter *writer, Address pointer, Address value, Mapping *target,
                    size_t descriptor_size) {
    Mapping *parent = present_holding(&writer->queue->device->table, pointer, sizeof(Address));
    if (!parent)
        return false;
    if (parent->is_kept) /* so that no device address can come home with it */
        hoist_host_reads(parent->host, parent->size);
    target->is_target = true;
    target->is_reachable = true;
    const Address device_value = mapping_to_device(target, value);
    Attachment *attachment = attachment_at(parent, pointer);
    if (!attachment) {
        attachment = allocate_zeroed(1, sizeof *attachment);
        tree_insert(&parent->attachments, &attachment->node, pointer, 0);
    }
    const uint64_t shape = words_digest(pointer + sizeof(Address), descriptor_size);
    const bool is_reshaped = shape != attachment->shape;
    attachment->shape = shape;
    attachment->host_value = value;
    if (attachment->count > 0 && attachment->device_value == device_value) {
        attachment->count++;
        if (is_reshaped)
            store_descriptor(writer, parent, pointer, descriptor_size);
        return true;
    }
    attachment->count = 1; /* also for a pointer that has moved */
    attachment->device_value = device_value;
    store(writer, parent, pointer, device_value);
    store_descriptor(writer, parent, pointer, descriptor_size);
    return true;
}

void detach_pointer(PointerWriter *writer, Address pointer, bool finalizes) {
    Mapping *parent = present_holding(&writer->queue->device->table, pointer, sizeof(Address));
    /* A parent that is leaving keeps its attachments, which shield the host's pointers,
     * unless its memory is kept. */
    if (!parent || (parent->is_leaving && !parent->is_kept))
        return;
    Attachment *attachment = attachment_at(parent, pointer);
    if (!attachment || attachment->count == 0 || (--attachment->count > 0 && !finalizes))
        return;
    tree_remove(&parent->attachments, &attachment->node);
    free(attachment);
    Address value = 0;
    memcpy(&value, pointer_to(pointer), sizeof value);
    store(writer, parent, pointer, value);
}
