/* Follows the device's copy through the runtime's own actions, and the host's through a digest. */
#include "memory/currency.h"

#include "core/failure.h"
#include "managed/managed.h"

#include <string.h>

/* A common block of both modules, so other programs pay for no digest. */
__attribute__((weak, visibility("default"))) extern int32_t gangway_module_in_use;

/* Errands read this much of the host's memory at every use, and then ever more rarely. */
static const uint64_t thorough_bytes = UINT64_C(1) << 30;
static atomic_uint_fast64_t compared_bytes;

_Thread_local bool is_in_statement;

static bool is_followed(const Mapping *mapping) {
    return &gangway_module_in_use && mapping->block && !mapping->is_leaving;
}

static const char *name_of(const Mapping *mapping) {
    return mapping->name ? mapping->name : "an array";
}

/* ---- The host's copy ---- */

/* One to one in each argument, so a change of one word always shows. */
static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return state ^ state >> 29;
}

static uint64_t host_digest(const Mapping *mapping) {
    const unsigned char *bytes = pointer_to(mapping->host);
    uint64_t lanes[4] = {0};
    uint64_t words[4];
    size_t done = 0;
    if (is_managed())
        managed_open(mapping->host, mapping->size, ACCESS_READ);
    for (; done + sizeof words <= mapping->size; done += sizeof words) {
        memcpy(words, bytes + done, sizeof words);
        for (size_t lane = 0; lane < 4; lane++)
            lanes[lane] = mix(lanes[lane], words[lane]);
    }
    uint64_t digest = mix(mix(mix(lanes[0], lanes[1]), lanes[2]), lanes[3]);
    for (; done < mapping->size; done++)
        digest = mix(digest, bytes[done]);
    return digest;
}

static void remember_host(Mapping *mapping) {
    mapping->currency.digest = host_digest(mapping);
    mapping->currency.has_digest = true;
    mapping->currency.uses = 0;
}

static bool has_host_changed(Device *device, Mapping *mapping, bool must_look) {
    Currency *currency = &mapping->currency;
    queues_await_host(device, mapping->host, mapping->size, NULL);
    if (!currency->has_digest) {
        remember_host(mapping);
        return currency->is_fetched;
    }
    const uint64_t earlier_uses = currency->uses++;
    if (!must_look && compared_bytes > thorough_bytes && (currency->uses & earlier_uses) != 0)
        return false;
    compared_bytes += mapping->size;
    const uint64_t known = currency->digest;
    currency->digest = host_digest(mapping);
    return currency->digest != known;
}

/* ---- Reports ---- */

/* A program is told once of each kind. */
static void report(atomic_flag *has_warned, const GangwaySource *source, const char *action,
                   const Mapping *mapping, const char *trouble) {
    if (atomic_flag_test_and_set(has_warned))
        return;
    static const char remedy[] = "to work on the host's copy, do without the module here; to work "
                                 "on the device's, use host_data and 'update'";
    if (source->file)
        warn("%s:%d: this statement, through cutensorEx, %s the device's copy of %s, %s\n  %s",
             source->file, source->line, action, name_of(mapping), trouble, remedy);
    else
        warn("%s, through nvlamath, %s the device's copy of %s (present since %s:%d), %s\n  %s",
             source->function, action, name_of(mapping),
             mapping->source.file ? mapping->source.file : "a routine's call", mapping->source.line,
             trouble, remedy);
}

static void report_lost_result(const Mapping *mapping, const char *trouble) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (mapping->currency.has_unread_result)
        report(&has_warned, &mapping->currency.writer, "wrote only", mapping, trouble);
}

/* ---- The runtime's actions ---- */

void currency_note_creation(Mapping *mapping) {
    mapping->currency = (Currency){.is_blank = mapping->block != NULL};
    if (is_followed(mapping))
        remember_host(mapping);
}

void currency_note_removal(const Mapping *mapping) {
    report_lost_result(mapping, "which ends before anything has read it");
}

void currency_note_transfer(Mover *mover, Mapping *mapping, size_t size, Direction direction) {
    Currency *currency = &mapping->currency;
    Queue *queue = mover->region->queue;
    Device *device = mover->region->device;
    if (direction == TO_DEVICE && size >= currency->result_size)
        report_lost_result(mapping, "which the host's replaces before anything has read it");
    const bool is_whole = size == mapping->size;
    /* After a part has moved, neither copy can stand for the other. */
    *currency =
        (Currency){.is_device_newer = !is_whole, .is_fetched = direction == TO_HOST && is_whole};
    if (!is_whole || !is_followed(mapping) ||
        (direction == TO_HOST && queue != &device->queues.synchronous))
        return;
    mover_flush(mover);
    queues_await_host(device, mapping->host, mapping->size, NULL);
    if (direction == TO_HOST)
        queue_finish(queue);
    remember_host(mapping);
}

/* ---- Errands ---- */

static void copy_whole(Device *device, Mapping *mapping, Direction direction) {
    Region region = {
        .device = device, .queue = &device->queues.synchronous, .construct = GANGWAY_DATA};
    Mover mover = {.region = &region};
    mover_add_range(&mover, mapping, mapping->host, mapping->size, direction, mapping->name);
    mover_flush(&mover);
    queue_finish(region.queue);
}

static bool is_device_newer(const Device *device, const Mapping *mapping) {
    return mapping->currency.is_device_newer ||
           (mapping->is_reachable && device->table.stray_launch > mapping->agreed_at);
}

void errand_prepare(Errand *errand, Device *device, Mapping *mapping, size_t size, bool reads) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    Currency *currency = &mapping->currency;
    currency->result_size = size;
    currency->has_unread_result = false;
    if (!is_followed(mapping)) {
        errand->has_device_data = true;
        return;
    }
    const bool keeps_values = reads || size < mapping->size;
    const bool is_newer = is_device_newer(device, mapping);
    const bool has_changed = has_host_changed(
        device, mapping, !is_newer && (currency->is_fetched || (keeps_values && !reads)));
    if (is_newer && has_changed && reads)
        report(&has_warned, device->caller, "reads", mapping,
               "though the host has changed its own too");
    if (keeps_values && !is_newer &&
        (has_changed || (currency->is_blank && reads && !mapping->is_kept))) {
        copy_whole(device, mapping, TO_DEVICE);
        currency->is_fetched = true;
        currency->result_size = size;
    }
    errand->has_device_data |= keeps_values && (is_newer || currency->is_blank);
    errand->has_host_data |= currency->is_fetched;
}

void errand_finish(const Errand *errand, Device *device, Mapping *mapping, bool is_main) {
    present_note_change(&device->table, mapping, &device->queues.synchronous);
    mapping->currency.is_device_newer = true;
    mapping->currency.is_fetched = false;
    if (errand->has_host_data && !errand->has_device_data) {
        copy_whole(device, mapping, TO_HOST);
    } else if (is_main) {
        mapping->currency.has_unread_result = true;
        mapping->currency.writer = *device->caller;
    }
}
