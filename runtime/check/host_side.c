/* Judges the accesses to host memory that a thread's view could not settle. */
#include "check/state.h"

#include "core/host_memory.h"

_Atomic uint64_t gangway_check_version;
THREAD_LOCAL Address gangway_check_stack_mark;

/* An access, and what it finds out for the instruction's view. */
typedef struct {
    Address start, end;
    HostAction action;
    Address code;     /* or 0 */
    Address clear[2]; /* holds the access; no other area or promise lies in it */
    Area *area;       /* the last that it met */
    size_t met;       /* how many areas and promises */
    bool is_settled;  /* there is no more to learn of that area from this instruction */
} Visit;

static size_t overlap(const Visit *visit, const Area *area, size_t *offset) {
    const Address start = visit->start > area->host ? visit->start : area->host;
    *offset = host_offset(area, start);
    return smaller_size(visit->end, area->host + area->size) - start;
}

/* ---- Loads ---- */

/* The bytes of which the host has an older value, going by the cells. */
static uint8_t outdated_bytes(const Portion *portion) {
    const Cell *cell = portion->cell;
    const bool is_discarded = gangway_check_site_kinds[cell->writer] == SITE_DISCARD;
    return portion->mask & (cell->undefined ^ cell->newer) & (is_discarded ? 0xff : cell->newer);
}

/* Code with no hooks has stored to the host's copy. It may have stored some values that were there
 * already, so no more is claimed of any byte. */
static bool excuse_unseen_stores(Area *area) {
    if (area->is_misread)
        return false;
    bool has_changed = false;
    FOR_EACH_PORTION(portion, area, area->lead, area->size) {
        const uint8_t outdated = outdated_bytes(&portion);
        has_changed |=
            outdated && (differences(area, &portion, host_bytes(area), area->snapshot) & outdated);
    }
    FOR_EACH_PORTION(portion, area, area->lead, has_changed ? area->size : 0) {
        const uint8_t outdated = outdated_bytes(&portion);
        portion.cell->undefined |= outdated;
        portion.cell->newer |= outdated;
    }
    area->is_misread = !has_changed;
    return has_changed;
}

static uint8_t garbage_bytes(const Area *area, const Portion *portion) {
    const Cell *cell = portion->cell;
    if (gangway_check_site_kinds[cell->writer] != SITE_GARBAGE)
        return 0;
    return cell->undefined & ~cell->newer & poisoned(area, portion, host_bytes(area));
}

static void judge_host_load(Visit *visit, Area *area) {
    size_t offset = 0;
    const size_t size = overlap(visit, area, &offset);
    const size_t unit =
        smaller_size(size, area->element_size ? area->element_size : sizeof(double));
    Range garbage = {0};
    FOR_EACH_PORTION(portion, area, offset, size) {
        Cell *cell = portion.cell;
        const uint8_t outdated = outdated_bytes(&portion);
        if ((outdated & cell->newer) &&
            !(differences(area, &portion, host_bytes(area), device_bytes(area)) & outdated)) {
            cell->newer &= (uint8_t)~outdated;
        } else if (outdated) {
            if (differences(area, &portion, host_bytes(area), area->snapshot) & outdated)
                area->is_misread = false;
            if (!excuse_unseen_stores(area)) {
                report_stale_on_host(area, portion.offset, visit->code);
                visit->is_settled = true;
                return;
            }
        } else if (extend_run(&garbage, area, &portion, garbage_bytes(area, &portion), unit)) {
            report_stale_on_host(area, garbage.start, visit->code);
            visit->is_settled = true;
            return;
        }
    }
}

/* ---- Stores ---- */

static SiteId storing_site(const Visit *visit) {
    return visit->code ? host_site(program_caller(visit->code))->id : 0;
}

static void judge_host_store(const Visit *visit, Area *area) {
    size_t offset = 0;
    const size_t size = overlap(visit, area, &offset);
    const SiteId site = storing_site(visit);
    area->is_orphan = false;
    if (area->kind == AREA_MAPPED)
        memcpy(area->snapshot + offset, device_bytes(area) + offset, size);
    FOR_EACH_PORTION(portion, area, offset, size) {
        const uint8_t unsure =
            visit->action == HOST_MAY_STORE ? portion.cell->newer & portion.mask : 0;
        note_host_store(portion.cell, portion.mask, site);
        portion.cell->undefined |= unsure;
        portion.cell->newer |= unsure;
    }
}

/* ---- Managed memory has one value, but kernels that are still queued may be using it ---- */

static void judge_managed(Visit *visit, const Area *area) {
    size_t offset = 0;
    const size_t size = overlap(visit, area, &offset);
    FOR_EACH_PORTION(portion, area, offset, size) {
        const Cell *cell = portion.cell;
        const Work *writer =
            cell->written_mask & portion.mask ? unordered_work(cell->written) : NULL;
        const bool meets_reader = visit->action != HOST_LOADS && (cell->read_mask & portion.mask);
        const Work *work = writer || !meets_reader ? writer : unordered_work(cell->read);
        if (work) {
            report_early_on_host(element_text(area, portion.offset), area_name(area), visit->action,
                                 work, writer != NULL, visit->code);
            visit->is_settled = true;
            return;
        }
    }
}

/* ---- Finding what an access meets ---- */

static void visit_area(Visit *visit, Area *area) {
    visit->met++;
    visit->area = area;
    if (area->kind == AREA_MANAGED) {
        judge_managed(visit, area);
    } else if (area->is_captured) {
        visit->is_settled = true;
    } else if (visit->action == HOST_FREES && area->kind == AREA_LEFT) {
        area_destroy(area);
    } else if (visit->action == HOST_FREES) {
        area->is_orphan = true;
    } else if (visit->action != HOST_LOADS) {
        judge_host_store(visit, area);
    } else if (!area->is_orphan) {
        judge_host_load(visit, area);
    }
}

static void visit_areas(Visit *visit) {
    for (size_t list = 0; list < host_list_count(); list++) {
        Area *area = area_from_host(list, visit->start, &visit->clear[0]);
        if (area && area->kind == AREA_MANAGED && !has_unfinished_work())
            continue;
        while (area && area->host < visit->end) {
            const Address end = area->host + area->size;
            visit_area(visit, area);
            area = end < visit->end ? area_from_host(list, end, NULL) : NULL;
        }
        visit->clear[1] = smaller_size(visit->clear[1], area ? area->host : UINTPTR_MAX);
    }
}

static Text promised_element(const Promise *promise, Address address) {
    address = address > promise->start ? address : promise->start;
    for (size_t list = 0; list < host_list_count(); list++) {
        const Area *area = area_from_host(list, address, NULL);
        if (area && area->host <= address)
            return element_text(area, host_offset(area, address));
    }
    if (promise->shape)
        return shape_element(promise->shape, address + promise->displacement, false);
    if (promise->end - promise->start <= 2 * sizeof(double))
        return text_of("%s", promise->name);
    return text_of("byte %zu of %s", (size_t)(address - promise->start), promise->name);
}

static void visit_promises(Visit *visit) {
    const Promise *promise =
        conflicting_promise(visit->start, visit->end, visit->action != HOST_LOADS, visit->clear);
    if (!promise)
        return;
    visit->met += 2;
    report_early_on_host(promised_element(promise, visit->start), promise->name, visit->action,
                         &promise->work, promise->is_written, visit->code);
}

/* A real GPU's memory is out of the host's reach. */
static void visit_device_memory(Visit *visit) {
    const Area *below = area_below(visit->start);
    const Area *above = area_above(visit->start);
    const Address end = below ? below->device + below->size : 0;
    if (end > visit->start && below->kind != AREA_LOCAL) {
        visit->met += 2;
        report_device_address(below, device_offset(below, visit->start), visit->code);
    }
    if (end <= visit->start && end > visit->clear[0])
        visit->clear[0] = end;
    visit->clear[1] = smaller_size(visit->clear[1], above ? above->device : UINTPTR_MAX);
}

void judge_promises(Address start, size_t size, bool stores) {
    visit_promises(&(Visit){start, start + size, stores ? HOST_STORES : HOST_LOADS, .code = 0});
}

void judge_host(Address start, size_t size, HostAction action, Address code) {
    Visit visit = {start, start + size, action, code, .clear = {0, UINTPTR_MAX}};
    visit_promises(&visit);
    visit_areas(&visit);
}

/* An instruction that is at fault is not asked about the same area again. */
static void renew_view(HostView *view, const Visit *visit) {
    const Area *area = visit->area;
    *view = (HostView){visit->code, gangway_check_version, visit->clear[0],
                       .size = visit->clear[1] - visit->clear[0]};
    if (visit->met == 0)
        return;
    if (visit->met > 1 || visit->action > HOST_STORES ||
        (area->kind == AREA_MANAGED && !visit->is_settled) || area->is_orphan) {
        view->size = 0;
        return;
    }
    view->start = area->host > visit->clear[0] ? area->host : visit->clear[0];
    view->size = smaller_size(area->host + area->size, visit->clear[1]) - view->start;
    if (visit->is_settled)
        return;
    view->origin = address_of(host_bytes(area));
    view->cells = area->cells;
    view->shift = (uint8_t)area->shift;
    view->snapshot = area->snapshot;
    view->device = area->kind == AREA_MAPPED ? device_bytes(area) : area->snapshot;
    view->site = visit->action == HOST_STORES ? storing_site(visit) : 0;
}

void gangway_check_host(HostView *view, Address code, Address start, size_t size,
                        HostAction action) {
    if (is_inside_runtime())
        return;
    check_lock();
    Visit visit = {start, start + size, action, code, .clear = {0, UINTPTR_MAX}};
    if (action == HOST_FREES || !is_ignored_code(code)) {
        begin_work(NULL, NULL, false);
        visit_promises(&visit);
        visit_areas(&visit);
        visit_device_memory(&visit);
    }
    renew_view(view, &visit);
    check_unlock();
}

/* ---- The stack ---- */

void mark_stack(const Area *area) {
    if (area->host >= address_of(__builtin_frame_address(0)) && area->host < thread_stack().end &&
        (!gangway_check_stack_mark || area->host < gangway_check_stack_mark))
        gangway_check_stack_mark = area->host;
}

void gangway_check_return(Address frame) {
    if (is_inside_runtime() || frame < thread_stack().start)
        return;
    check_lock();
    const Address lowest = gangway_check_stack_mark;
    gangway_check_stack_mark = 0;
    for (size_t list = 0; list < host_list_count(); list++) {
        for (Area *area, *next = area_from_host(list, lowest, NULL);
             (area = next) && area->host < thread_stack().end;) {
            next = area_from_host(list, area->host + area->size, NULL);
            if (area->kind == AREA_LEFT && area->host < frame)
                area_destroy(area);
            else if (area->kind == AREA_LEFT)
                mark_stack(area);
        }
    }
    check_unlock();
}
