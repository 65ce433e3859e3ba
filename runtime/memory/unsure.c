/* Copies that neither fault on, nor overwrite, whatever lies next to the user's object. */
#include "memory/unsure.h"

#include "check/checker.h"
#include "core/failure.h"
#include "managed/managed.h"
#include "memory/hooks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PROBE_BATCH = 512 };

void unsure_locate(const PresentTable *table, Piece *piece) {
    Mapping *own = present_through(table, piece->base);
    const Address middle = piece->start + (piece->end - piece->start) / 2;
    const bool serves = own && mapping_end(own) != piece->base && own->host < piece->end &&
                        piece->start < mapping_end(own);
    const Address anchor = piece->start <= piece->base && piece->base < piece->end && !piece->is_row
                               ? piece->base
                               : middle;
    piece->mapping = serves ? own : present_holding(table, anchor, 1);
    if (piece->mapping)
        return;
    for (const Mapping *below; (below = present_overlapping(table, piece->start, anchor));)
        piece->start = mapping_end(below);
    const Mapping *above = present_overlapping(table, anchor, piece->end);
    if (above)
        piece->end = above->host;
}

Address unsure_next_page(Address address) {
    return round_up(address + 1, (size_t)sysconf(_SC_PAGESIZE));
}

/* The kernel reads one byte of each page on our behalf, and stops at a fault. */
Address unsure_readable_until(Device *device, Address start, Address end) {
    while (start < end) {
        struct iovec probes[PROBE_BATCH];
        char bytes[PROBE_BATCH];
        size_t count = 0;
        for (; count < PROBE_BATCH && start < end; start = unsure_next_page(start))
            probes[count++] = (struct iovec){pointer_to(start), 1};
        const ssize_t done =
            process_vm_readv(getpid(), &(struct iovec){bytes, count}, 1, probes, count, 0);
        if (done < 0 && errno != EFAULT)
            device_failed(device, "testing the bounds of an inferred section", strerror(errno));
        if (done < (ssize_t)count)
            return address_of(probes[done < 0 ? 0 : done].iov_base);
    }
    return end;
}

void unsure_copy_in(Mover *mover, const Piece *piece) {
    Queue *queue = mover->region->queue;
    Mapping *mapping = piece->mapping;
    const char *name = piece->item->name;
    const bool keeps_original = traits_of(piece->item)->copies_out && !piece->holds_rows;
    if (keeps_original && !mapping->original)
        mapping->original = allocate_zeroed(1, mapping->size);
    queues_await_host(queue->device, piece->start, piece->end - piece->start, NULL);
    if (is_managed())
        managed_open(piece->start, piece->end - piece->start, ACCESS_READ);
    for (Address start = piece->start; start < piece->end;) {
        const Address end = unsure_readable_until(queue->device, start, piece->end);
        if (keeps_original)
            memcpy(mapping->original + (start - mapping->host), pointer_to(start), end - start);
        else if (start < end)
            mover_add_range(mover, mapping, start, end - start, TO_DEVICE, name);
        start = unsure_next_page(end);
    }
    if (!keeps_original)
        return;
    mover_flush(mover);
    upload_snapshot(queue, mapping_to_device(mapping, piece->start),
                    mapping->original + (piece->start - mapping->host), piece->end - piece->start,
                    name);
    if (mapping->area)
        check_agreed(queue, mapping, piece->start, piece->end - piece->start, TO_DEVICE);
}

static uint64_t load_word(const unsigned char *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* A word that changed, and that the host still has as it was, is stored whole. */
void unsure_store_changes(unsigned char *host, const unsigned char *now,
                          const unsigned char *original, size_t size) {
    for (size_t done = 0; done < size;) {
        const size_t step =
            smaller_size(sizeof(uint64_t) - address_of(host + done) % 8, size - done);
        const bool is_word = step == sizeof(uint64_t);
        if (!is_word || load_word(now + done) != load_word(original + done)) {
            if (is_word && load_word(host + done) == load_word(original + done))
                memcpy(host + done, now + done, sizeof(uint64_t));
            else
                for (size_t i = done; i < done + step; i++)
                    if (now[i] != original[i])
                        host[i] = now[i];
        }
        done += step;
    }
}

void unsure_copy_out(Queue *queue, const Piece *piece) {
    const Mapping *mapping = piece->mapping;
    const Address start = piece->start > mapping->host ? piece->start : mapping->host;
    const size_t size = smaller_size(piece->end - start, mapping_end(mapping) - start);
    unsigned char *now = allocate(size);
    download_now(queue, now, mapping_to_device(mapping, start), size, piece->item->name);
    for (const Attachment *attachment = first_attachment(mapping, start, start + size); attachment;
         attachment = next_attachment(mapping, attachment, start + size)) {
        const Address pointer = attachment->node.key;
        overlay_pointer(now, start, size, pointer,
                        load_word(mapping->original + (pointer - mapping->host)));
    }
    queues_await_host(queue->device, start, size, NULL);
    unsure_store_changes(pointer_to(start), now, mapping->original + (start - mapping->host), size);
    if (mapping->area)
        check_agreed(queue, mapping, start, size, TO_HOST);
    free(now);
}
