/* A claim shares pages with the device in rounds, until one finds nothing new and loses nothing;
 * then it takes from the host those that may be written. What was granted in the current epoch
 * needs no second look, so a launch usually costs one comparison for each root. */
#include "managed/claims.h"

#include "core/failure.h"
#include "core/module.h"
#include "managed/groups.h"
#include "managed/loans.h"
#include "managed/plain.h"
#include "managed/snapshots.h"
#include "managed/strips.h"
#include "managed/twins.h"
#include "managed/whole.h"
#include "memory/hoist.h"

#include <stdlib.h>

enum { SMALL_GRANT_BITS = 8 };

/* Pages of one block, or a whole group. */
typedef struct {
    SpanUse *use; /* may be null for pages */
    Pages pages;
    bool is_group;
    Access access;
} Need;

typedef struct {
    Mirror *mirror;
    Region *region; /* null without a kernel */
    const Roots *roots;
    uint32_t flags;
    Pages extra;
    const SpanUse *fellow; /* of all marked roots, if the kernel may store pointers */
    bool is_full;
} Claim;

static Need *needs;
static size_t need_count, need_capacity;
static bool is_claiming;

static void add_need(Need need) {
    needs = make_room(needs, need_count, &need_capacity, sizeof need);
    needs[need_count++] = need;
}

/* ---- What is needed ---- */

static void need_group(Claim *claim, Span *span, Address address, const char *name) {
    SpanUse *use = groups_mark(span, address, claim->fellow, name);
    if (claim->flags & GANGWAY_KERNEL_STORES_POINTERS)
        claim->fellow = use;
    const Need *last = need_count ? &needs[need_count - 1] : NULL;
    if (!last || !last->is_group || last->use->group != use->group)
        add_need((Need){use, .is_group = true,
                        .access = claim->flags & GANGWAY_KERNEL_WRITES_ANYWHERE ? ACCESS_WRITE
                                                                                : ACCESS_READ});
}

static bool leads_on(const Claim *claim, const Root *root) {
    return (claim->flags & GANGWAY_KERNEL_STORES_POINTERS) ||
           ((claim->flags & GANGWAY_KERNEL_LOADS_POINTERS) && (root->use & GANGWAY_LEADS_ON));
}

static Access access_of(const Root *root) {
    return root->use & GANGWAY_MAY_WRITE ? ACCESS_WRITE : ACCESS_READ;
}

static void need_block(Claim *claim, const Root *root, Address address) {
    Span *span = managed_span_at(address);
    if (!span)
        return;
    add_need((Need){use_of(span, root->name), block_pages(span, address), false, access_of(root)});
    if (is_routine_global(span))
        hoist_host_writes(span->start, span->block_size);
    if (leads_on(claim, root))
        need_group(claim, span, address, root->name);
}

static void need_target(Address pointer, void *context) {
    Claim *claim = context;
    Span *span = managed_span_at(pointer);
    if (!span || is_routine_global(span))
        loans_reach((Range){pointer, pointer + 1});
    if (!span)
        return;
    need_group(claim, span, pointer, NULL);
    const Address ahead = block_ahead(span, pointer);
    span = ahead ? managed_span_at(ahead) : NULL;
    if (span)
        need_group(claim, span, ahead, NULL);
}

static void need_root(Claim *claim, const Root *root) {
    if (root->size > 0) {
        const Range bytes = {root->address, root->address + root->size};
        if (root->use & GANGWAY_LEADS_ON && claim->flags & GANGWAY_KERNEL_LOADS_POINTERS)
            loans_search(bytes);
        if (claim->flags & GANGWAY_KERNEL_STORES_POINTERS)
            loans_show(bytes);
        return;
    }
    need_block(claim, root, root->address);
    const Span *span = root->is_sure ? NULL : managed_span_at(root->address);
    if (span && block_ahead(span, root->address))
        need_block(claim, root, block_ahead(span, root->address));
}

static void need_global(const GangwayGlobal *global, void *context) {
    const Claim *claim = context;
    const Mapping *mapping =
        present_holding(&claim->mirror->device->table, address_of(*global->address), 1);
    if (mapping && global->role == GANGWAY_VARIABLE_WITH_POINTERS)
        loans_search((Range){mapping->host, mapping_end(mapping)});
}

/* The kernel may leave pointers to its unmanaged roots in the group. */
static void remember_outside_roots(const Claim *claim) {
    for (size_t i = 0; claim->fellow && i < claim->roots->count; i++)
        if (claim->roots->items[i].size > 0)
            outside_add(&claim->fellow->group->outside, claim->roots->items[i].address);
}

/* ---- Granting it ---- */

static Grant *grant_of(const Need *need) {
    if (need->is_group)
        return &need->use->group->grant;
    return need->use && need->use->span->block_count == 1 ? &need->use->grant : NULL;
}

static bool grant_covers(const Grant *grant, const Mirror *mirror, Access access) {
    return grant->mirror == mirror && grant->epoch == managed_epoch && grant->access >= access;
}

static bool is_granted(const Claim *claim, const Need *need) {
    const Grant *grant = grant_of(need);
    return grant && grant_covers(grant, claim->mirror, need->access);
}

static void share_pages(Claim *claim, Pages pages, Access access, bool has_strip) {
    if (!has_strip)
        strips_end(pages);
    claim->is_full = claim->is_full || !pages_share(claim->mirror, pages, access, groups_inspect);
    groups_follow();
}

/* A group is walked once in a round, however many roots lead to it. */
static bool repeats_group(size_t index, uint64_t round) {
    Group *group = needs[index].use->group;
    const bool repeats = group->round == round;
    group->round = round;
    return repeats;
}

static void share(Claim *claim, size_t index, uint64_t round) {
    const Need need = needs[index];
    if (!need.is_group) {
        const bool has_strip =
            grant_of(&need) && strips_claim(claim->mirror, need.use, need.access);
        if (!is_granted(claim, &need))
            share_pages(claim, need.pages, need.access, has_strip);
        return;
    }
    if (repeats_group(index, round))
        return;
    if (!is_granted(claim, &need))
        for (const SpanUse *use = need.use->group->first; use; use = use->next)
            share_pages(claim, span_pages(use->span), need.access, false);
    loans_reach(need.use->group->outside.image);
    loans_reach(need.use->group->outside.stack);
}

static void run_round(Claim *claim) {
    static uint64_t round;
    round++;
    need_count = 0;
    claim->fellow = NULL;
    for (size_t i = 0; i < exposure_count; i++)
        if (exposures[i].mirror == claim->mirror)
            add_need((Need){.pages = exposures[i].pages, .access = ACCESS_WRITE});
    if (claim->extra.end)
        add_need((Need){.pages = claim->extra, .access = ACCESS_WRITE});
    loans_begin_round(claim->region, claim->flags);
    for (size_t i = 0; i < claim->roots->count; i++)
        need_root(claim, &claim->roots->items[i]);
    if (claim->flags & GANGWAY_KERNEL_READS_GLOBAL_POINTERS)
        modules_visit_variables(need_global, claim);
    size_t done = 0;
    do {
        groups_follow();
        while (done < need_count)
            share(claim, done++, round);
    } while (loans_search_next(need_target, claim));
}

static void hand_over(const Claim *claim, const Need *need) {
    if (is_granted(claim, need))
        return;
    if (need->access == ACCESS_WRITE && !need->is_group && need->use)
        snapshot_consider(claim->mirror, need->use);
    if (need->access == ACCESS_WRITE && !need->is_group)
        pages_hand_over(claim->mirror, need->pages);
    if (need->access == ACCESS_WRITE && need->is_group)
        for (const SpanUse *use = need->use->group->first; use; use = use->next)
            pages_hand_over(claim->mirror, span_pages(use->span));
    if (grant_of(need))
        *grant_of(need) = (Grant){claim->mirror, managed_epoch, need->access};
}

/* Groups only grow, so they may hold much that the kernel can no longer reach. */
static void start_afresh(Claim *claim, bool has_tried) {
    Device *device = claim->mirror->device;
    if (has_tried)
        fail(device->caller,
             "out of memory on %s %d: the managed memory that this construct can reach does not "
             "fit\n  the device has %zu bytes, of which %zu are free",
             device->operations->name, device->number, device->description.memory,
             device->operations->free_memory(device) + claim->mirror->mapped_bytes);
    mover_finish(claim->mirror);
    twins_settle();
    mirror_evict_all(claim->mirror);
    groups_dissolve();
    claim->is_full = false;
}

/* A small block has no record of its own, so the latest grants are kept by their roots' hash. */
static bool has_small_block(const Mirror *mirror, const Span *span, Address address,
                            Access access) {
    static struct SmallGrant {
        Address address;
        Grant grant;
    } latest[1 << SMALL_GRANT_BITS];
    struct SmallGrant *known = &latest[hash_to_bits(address, SMALL_GRANT_BITS)];
    if (known->address == address && grant_covers(&known->grant, mirror, access))
        return true;
    if (!pages_are_in_place(mirror, block_pages(span, address), access))
        return false;
    *known = (struct SmallGrant){address, {mirror, managed_epoch, access}};
    return true;
}

/* Whether the device has all that the kernel needs of this root already. */
static bool is_in_place(const Claim *claim, const Root *root) {
    if (root->size > 0)
        return true;
    const Span *span = plain_span_at(root->address);
    if (!span || !span->use || (!root->is_sure && block_ahead(span, root->address)))
        return false;
    const Access access = access_of(root);
    if (span->block_count > 1)
        return has_small_block(claim->mirror, span, root->address, access);
    return !strips_claim(claim->mirror, span->use, access) &&
           grant_covers(&span->use->grant, claim->mirror, access);
}

/* True of most launches: the kernel reaches only its roots, and the host has left those alone. */
static bool needs_nothing(const Claim *claim) {
    const uint32_t pointers = GANGWAY_KERNEL_LOADS_POINTERS | GANGWAY_KERNEL_STORES_POINTERS |
                              GANGWAY_KERNEL_READS_GLOBAL_POINTERS;
    if (!claim->region || claim->flags & pointers || exposure_count > 0)
        return false;
    for (size_t i = 0; i < claim->roots->count; i++)
        if (!is_in_place(claim, &claim->roots->items[i]))
            return false;
    loans_begin_round(claim->region, claim->flags);
    return true;
}

static void make_claim(Claim *claim) {
    twins_settle();
    claim->mirror->claim++;
    whole_end_visits();
    if (needs_nothing(claim))
        return;
    is_claiming = true;
    bool has_tried = false;
    for (uint64_t epoch = 0; epoch != managed_epoch;) {
        epoch = managed_epoch;
        run_round(claim);
        if (claim->is_full) {
            start_afresh(claim, has_tried);
            has_tried = true;
        }
    }
    strips_send(claim->mirror);
    mover_finish(claim->mirror);
    for (size_t i = 0; i < need_count; i++)
        hand_over(claim, &needs[i]);
    is_claiming = false;
}

/* The result of an earlier kernel may still be on its way to a root. */
static void await_results(Device *device, const Roots *roots) {
    for (size_t i = 0; device->queues.write_count > 0 && i < roots->count; i++) {
        const Address address = roots->items[i].address;
        const Span *span = roots->items[i].size ? NULL : managed_span_at(address);
        if (span)
            queues_await_host(device,
                              span->first + span_block_index(span, address) * span->block_size,
                              span->block_size, NULL);
    }
}

void claim_for_kernel(Region *region, const Roots *roots, uint32_t flags) {
    Claim claim = {mirror_of(region->device), region, roots, flags, .is_full = false};
    await_results(region->device, roots);
    make_claim(&claim);
    remember_outside_roots(&claim);
    if (flags & GANGWAY_KERNEL_TRANSLATES && claim.mirror->windows)
        loans_publish(claim.mirror);
}

void claim_for_program(Mirror *mirror, Pages pages) {
    make_claim(&(Claim){.mirror = mirror, .roots = &(Roots){0}, .extra = pages});
}

bool claim_make_room(Mirror *mirror) {
    if (!is_claiming)
        claim_for_program(mirror, (Pages){0});
    return mirror_evict(mirror);
}
