/* Moves kept data between the host and its device, and tracks where the true values are. */
#include "memory/kept.h"

#include "core/failure.h"
#include "memory/hooks.h"
#include "memory/unsure.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_ALIGNMENT = 16, FIRST_REACH = 4096, REACH_GROWTH = 8 };

static Queue *queue_of(const Kept *kept) {
    return &kept->device->queues.synchronous;
}

/* Host and device addresses are aligned alike, so that data of any type may come to lie in it. */
Kept *kept_create(Device *device, Range range) {
    Queue *queue = &device->queues.synchronous;
    const size_t offset = range.start % WIDEST_ALIGNMENT;
    Block *block = pool_try_allocate(&device->memory, offset + range_size(range), queue);
    if (!block)
        return NULL;
    block->users = 1;
    if (device->operations->poison)
        device->operations->poison(device, queue_submit(queue), block->address, block->size);
    return duplicate(&(Kept){.range = range,
                             .device = device,
                             .block = block,
                             .displacement = block->address + offset - range.start,
                             .reach = FIRST_REACH},
                     sizeof(Kept));
}

void kept_absorb(Kept *kept, Kept *part) {
    const Address start = part->range.start;
    kept->device->operations->copy(kept->device, queue_submit(queue_of(kept)),
                                   start + kept->displacement, start + part->displacement,
                                   range_size(part->range));
    for (Range rest = part->range, run; runs_next(&part->valid, &rest, &run);)
        runs_add(&kept->valid, run);
    for (Range rest = part->range, run; runs_next(&part->owed, &rest, &run);)
        runs_add(&kept->owed, run);
}

void kept_destroy(Kept *kept) {
    if (--kept->block->users == 0)
        pool_release(&kept->device->memory, kept->block, queue_of(kept));
    runs_clear(&kept->valid);
    runs_clear(&kept->owed);
    runs_clear(&kept->guessed);
    free(kept->original);
    free(kept);
}

/* ---- Transfers ---- */

/* Joins runs of one width at even distances into one transfer. */
typedef struct {
    const Kept *kept;
    Region *region;
    Direction direction;
    Transfer pending;
} Gatherer;

static void gatherer_flush(Gatherer *gatherer) {
    if (gatherer->pending.height > 0)
        transfer_bytes(gatherer->region, &gatherer->pending, gatherer->direction,
                       gatherer->kept->name);
    gatherer->pending.height = 0;
}

static void gather(Gatherer *gatherer, Range run) {
    Transfer *pending = &gatherer->pending;
    const size_t width = range_size(run);
    if (pending->height == 1 && pending->width == width && run.start - pending->host <= INT32_MAX)
        pending->pitch = run.start - pending->host;
    if (pending->height > 0 && pending->width == width &&
        run.start == pending->host + pending->height * pending->pitch) {
        pending->height++;
        return;
    }
    gatherer_flush(gatherer);
    *pending = (Transfer){.device = run.start + gatherer->kept->displacement,
                          .host = run.start,
                          .width = width,
                          .height = 1,
                          .pitch = width};
}

static unsigned char *original_at(const Kept *kept, Address host) {
    return kept->original + (host - kept->range.start);
}

static void bring_changes_home(const Kept *kept, Range run) {
    unsigned char *now = allocate(range_size(run));
    download_now(queue_of(kept), now, run.start + kept->displacement, range_size(run), kept->name);
    queues_await_host(kept->device, run.start, range_size(run), NULL);
    unsure_store_changes(pointer_to(run.start), now, original_at(kept, run.start), range_size(run));
    memcpy(original_at(kept, run.start), now, range_size(run));
    free(now);
}

/* A host that reads here and there gets few bytes, and one that goes on gets ever more. */
static Range widened(Kept *kept, Range range) {
    const size_t reach = kept->reach;
    kept->reach = smaller_size(reach * REACH_GROWTH, range_size(kept->range));
    return (Range){range.start - smaller_size(reach, range.start), range.end + reach};
}

void kept_bring_home(Kept *kept, Range range, bool widens) {
    if (!runs_meet(&kept->owed, range))
        return;
    range = widens ? widened(kept, range) : range;
    Region region = {.device = kept->device, .queue = queue_of(kept)};
    Gatherer gatherer = {kept, &region, TO_HOST, {0}};
    for (Range rest = range, owed; runs_next(&kept->owed, &rest, &owed);) {
        for (Range part = owed, run; runs_next_gap(&kept->guessed, &part, &run);)
            gather(&gatherer, run);
        for (Range part = owed, run; runs_next(&kept->guessed, &part, &run);)
            bring_changes_home(kept, run);
    }
    gatherer_flush(&gatherer);
    queue_finish(region.queue);
    runs_remove(&kept->owed, range);
    kept->shape_count = 0;
}

void kept_give_up(Kept *kept, Range range) {
    kept_bring_home(kept, range, false);
    runs_remove(&kept->valid, range);
}

void kept_upload(Kept *kept, Region *region, Range range) {
    Gatherer gatherer = {kept, region, TO_DEVICE, {0}};
    for (Range rest = range, run; runs_next_gap(&kept->valid, &rest, &run);) {
        gather(&gatherer, run);
        runs_remove(&kept->guessed, run);
    }
    gatherer_flush(&gatherer);
    runs_add(&kept->valid, range);
}

static void upload_readable(Kept *kept, Region *region, Range run, bool keeps_original) {
    queues_await_host(kept->device, run.start, range_size(run), NULL);
    for (Address start = run.start; start < run.end;) {
        const Address end = unsure_readable_until(kept->device, start, run.end);
        const void *bytes = pointer_to(start);
        if (keeps_original)
            bytes = memcpy(original_at(kept, start), bytes, end - start);
        upload_snapshot(region->queue, start + kept->displacement, bytes, end - start, kept->name);
        start = unsure_next_page(end);
    }
    if (keeps_original)
        runs_add(&kept->guessed, run);
    else
        runs_remove(&kept->guessed, run);
}

/* Where no page can be read, the device must still agree with the original. */
static void upload_guess(Kept *kept, Region *region, Range run) {
    if (!kept->original)
        kept->original = allocate(range_size(kept->range));
    memset(original_at(kept, run.start), 0, range_size(run));
    kept->device->operations->zero(kept->device, queue_submit(region->queue),
                                   run.start + kept->displacement, range_size(run));
    upload_readable(kept, region, run, true);
}

void kept_upload_unsure(Kept *kept, Region *region, const Piece *piece) {
    const Range range = {piece->start, piece->end};
    const bool copies_out = traits_of(piece->item)->copies_out;
    /* Bytes that are owed and not guessed are surely the user's. Others need an original. */
    for (Range rest = range, plain; copies_out && runs_next_gap(&kept->guessed, &rest, &plain);)
        for (Range run; runs_next_gap(&kept->owed, &plain, &run);)
            runs_remove(&kept->valid, run);
    for (Range rest = range, run; runs_next_gap(&kept->valid, &rest, &run);) {
        if (copies_out)
            upload_guess(kept, region, run);
        else
            upload_readable(kept, region, run, false);
    }
    runs_add(&kept->valid, range);
}

/* ---- Debts ---- */

static void owe_run(Address start, Address end, void *context) {
    Kept *kept = context;
    runs_add(&kept->valid, (Range){start, end});
    runs_add(&kept->owed, (Range){start, end});
    runs_remove(&kept->guessed, (Range){start, end});
}

/* A section of many rows would take longer to enter than its kernel takes to run. */
static bool is_owed_already(Kept *kept, const Piece *piece) {
    const uint64_t digest = piece_digest(piece);
    for (size_t i = 0; i < smaller_size(kept->shape_count, OWED_SHAPE_COUNT); i++)
        if (kept->owed_shapes[i] == digest)
            return true;
    kept->owed_shapes[kept->shape_count++ % OWED_SHAPE_COUNT] = digest;
    return false;
}

void kept_owe(Kept *kept, const Piece *piece) {
    kept->reach = FIRST_REACH;
    if (is_unsure(piece)) {
        runs_add(&kept->valid, (Range){piece->start, piece->end});
        runs_add(&kept->owed, (Range){piece->start, piece->end});
    } else if (!is_owed_already(kept, piece)) {
        piece_visit_runs(piece, owe_run, kept);
    }
}
