/* Judges an access to device memory in full: its order, and whether it finds the right value. */
#include "check/state.h"

static size_t first_byte(const Area *area, const Portion *portion, uint8_t mask) {
    return (portion->offset >> area->shift << area->shift) + (size_t)__builtin_ctz(mask);
}

/* ---- Order ---- */

static bool are_atomic(const Site *site, SiteId other) {
    return site->flags & site_numbered(other)->flags & GANGWAY_ACCESS_ATOMIC;
}

/* Returns whether the two accesses are unordered, be that a fault or not. */
static bool judge_pair(const Touch *touch, const Portion *portion, bool stores, bool other_stores,
                       bool is_harmless) {
    const Area *area = touch->area;
    const Cell *cell = portion->cell;
    const Stamp stamp = other_stores ? cell->written : cell->read;
    const SiteId other = other_stores ? cell->writer : cell->reader;
    const uint8_t common = portion->mask & (other_stores ? cell->written_mask : cell->read_mask);
    if (!common || !is_unordered(stamp, area->is_private))
        return false;
    if (is_harmless || are_atomic(touch->site, other))
        return true;
    const size_t offset = first_byte(area, portion, common);
    const Level *level =
        level_apart(stamp, area->is_private, address_of(device_bytes(area)) + offset);
    if (level)
        report_race(touch, offset, stores, level, site_numbered(other), other_stores);
    else if (stamp < now.start && area->kind != AREA_SCRATCH)
        report_early(touch, offset, stores, unordered_work(stamp), other_stores);
    return true;
}

/* Several iterations may store one value, as with a flag. Whoever read it meanwhile saw that too.
 */
void judge_order(const Touch *touch, bool stores) {
    const Area *area = touch->area;
    const bool repeats =
        touch->value && memcmp(touch->value, device_bytes(area) + touch->offset, touch->size) == 0;
    FOR_EACH_PORTION(portion, area, touch->offset, touch->size) {
        const bool follows_store = judge_pair(touch, &portion, stores, true,
                                              repeats && portion.cell->written >= now.start);
        if (stores && !(follows_store && repeats))
            judge_pair(touch, &portion, true, false, false);
        if (!current_work()->timeline && !now.device)
            continue;
        if (stores)
            stamp_store(portion.cell, portion.mask);
        else
            stamp_load(portion.cell, portion.mask, touch->site->id, area->is_private);
    }
}

/* ---- Values ---- */

/* Whether code with no hooks may have written it. */
static bool is_exposed(const Area *area) {
    return !area->mapping || area->mapping->is_exposed || has_unchecked_kernels;
}

static void stop_claiming(Cell *cell, uint8_t mask) {
    cell->undefined |= mask;
    cell->newer |= mask;
}

/* The two copies of an attached pointer differ by design. */
static bool is_attached(const Area *area, size_t offset) {
    const Address host = address_of(host_bytes(area)) + offset;
    const Attachment *attachment = first_attachment(area->mapping, host, host + 1);
    return attachment &&
           memcmp(pointer_to(attachment->node.key), &attachment->host_value, sizeof(Address)) == 0;
}

static uint8_t stale_bytes(const Area *area, const Portion *portion) {
    Cell *cell = portion->cell;
    const uint8_t defined = portion->mask & ~cell->undefined;
    const uint8_t unequal =
        defined & differences(area, portion, host_bytes(area), device_bytes(area));
    const uint8_t newer = defined & cell->newer;
    if (newer && (differences(area, portion, host_bytes(area), area->snapshot) & newer)) {
        cell->newer &= (uint8_t)~newer;
        cell->writer = gangway_check_site_kinds[cell->writer] == SITE_KERNEL ? 0 : cell->writer;
    }
    const uint8_t stale = unequal & ~cell->newer;
    if (!stale)
        return 0;
    const bool is_hosts_doing =
        gangway_check_site_kinds[cell->writer] == SITE_HOST &&
        !(differences(area, portion, device_bytes(area), area->snapshot) & stale);
    if ((is_exposed(area) && !is_hosts_doing) ||
        is_attached(area, first_byte(area, portion, stale))) {
        stop_claiming(cell, defined);
        return 0;
    }
    return stale;
}

static uint8_t undefined_bytes(const Area *area, const Portion *portion) {
    Cell *cell = portion->cell;
    const uint8_t undefined = cell->undefined & ~cell->newer & portion->mask;
    if (!undefined || !is_exposed(area))
        return undefined;
    const bool is_discarded = gangway_check_site_kinds[cell->writer] == SITE_DISCARD &&
                              !differences(area, portion, device_bytes(area), area->snapshot);
    if (is_discarded || !(undefined & ~poisoned(area, portion, device_bytes(area))))
        return undefined;
    stop_claiming(cell, undefined);
    return 0;
}

bool extend_run(Range *run, const Area *area, const Portion *portion, uint8_t mask, size_t unit) {
    for (size_t i = 0; mask && i < portion->size && run->end - run->start < unit; i++) {
        const size_t offset = portion->offset + i;
        if (mask & mask_of(offset, 1, area->shift))
            *run = (Range){run->end == offset ? run->start : offset, offset + 1};
    }
    return run->end - run->start >= unit;
}

void judge_load(const Touch *touch) {
    const Area *area = touch->area;
    judge_order(touch, false);
    Range undefined = {0};
    FOR_EACH_PORTION(portion, area, touch->offset, touch->size) {
        const uint8_t stale = has_two_sides(area) ? stale_bytes(area, &portion) : 0;
        if (stale) {
            report_stale_on_device(touch, first_byte(area, &portion, stale));
            return;
        }
        if (extend_run(&undefined, area, &portion, undefined_bytes(area, &portion), touch->unit)) {
            report_undefined(touch, undefined.start);
            return;
        }
    }
}

void judge_store(const Touch *touch) {
    const Area *area = touch->area;
    judge_order(touch, true);
    if (has_two_sides(area))
        memcpy(area->snapshot + touch->offset, host_bytes(area) + touch->offset, touch->size);
    FOR_EACH_PORTION(portion, area, touch->offset, touch->size)
    note_device_store(portion.cell, portion.mask, touch->site->id);
}
