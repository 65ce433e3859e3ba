/* The wording of each fault: what happened, where the other side is, and what mends it. */
#include "check/state.h"

#include <inttypes.h>

static const char *verb(bool stores) {
    return stores ? "writes" : "reads";
}

static const Site *writer_at(const Area *area, size_t offset) {
    return site_numbered(area->cells[offset >> area->shift].writer);
}

/* ---- On the device ---- */

static bool is_kernel(const Touch *touch) {
    return touch->site->kind == SITE_KERNEL;
}

static const char *actor(const Touch *touch) {
    if (touch->site->routine)
        return touch->site->routine;
    return is_kernel(touch) || touch->name  ? "the device"
           : touch->site->kind == SITE_HOST ? "MPI"
                                            : "the transfer";
}

static const char *name_of(const Touch *touch) {
    return is_kernel(touch) ? touch->site->shape.name
           : touch->name    ? touch->name
                            : area_name(touch->area);
}

static Text seen_from(const Site *site, Address base, Address address) {
    Shape shape = site->shape;
    shape.base = base;
    return shape_element(&shape, address, true);
}

static Text touched(const Touch *touch, size_t offset) {
    if (is_kernel(touch) && !touch->area->is_row)
        return seen_from(touch->site, touch->base, address_of(device_bytes(touch->area)) + offset);
    return touch->name ? text_of("%s", touch->name) : element_text(touch->area, offset);
}

/* Most faults happen again and again, so a kernel's access remembers its own. */
static bool is_first(Site *site, Fault fault, const char *name, Text *place) {
    if (site->kind == SITE_KERNEL && (site->reported >> fault & 1))
        return false;
    site->reported |= 1U << fault;
    *place = site_text(site);
    return is_new(fault, place->text, name);
}

void report_stale_on_device(const Touch *touch, size_t offset) {
    Text place;
    if (!is_first(touch->site, FAULT_STALE, name_of(touch), &place))
        return;
    const Site *writer = writer_at(touch->area, offset);
    const Text cause =
        writer->kind == SITE_HOST
            ? text_of("the host wrote it at %s, after it was copied", site_text(writer).text)
            : text_of("a library or a transfer changed the host's copy since it was mapped at %s",
                      site_text(touch->area->origin).text);
    print_fault(place.text,
                "%s reads %s, which is newer on the host\n  %s\n"
                "  add 'update device(%s)' between the two",
                actor(touch), touched(touch, offset).text, cause.text,
                section_text(touch->area).text);
}

static Text discard_text(const Site *discard) {
    return text_of("the device wrote it at %s, and it left the device at %s without being copied",
                   site_text(discard->writer).text, site_text(discard).text);
}

/* Which of them dropped the values is not kept, and 'exit data' takes no copy clause. */
static Text discard_remedy(const Area *area) {
    const Text section = section_text(area);
    return text_of("use 'copy(%s)' there in place of copyin, or 'copyout(%s)' in place of create "
                   "or delete",
                   section.text, section.text);
}

static Text creation_remedy(const Area *area) {
    const Text section = section_text(area);
    return text_of("use 'copyin(%s)' in place of create, or 'copy(%s)' in place of copyout",
                   section.text, section.text);
}

static Text undefined_text(const Area *area, const Site *writer) {
    const Text section = section_text(area);
    if (area->kind == AREA_ALLOCATED)
        return text_of("it is in memory from acc_malloc\n  fill it first, in a kernel or with "
                       "acc_memcpy_to_device");
    if (area->kind != AREA_MAPPED)
        return text_of("it is private, or from malloc, and nothing has been stored to it\n"
                       "  assign it first, or use 'firstprivate' to start with the host's values");
    if (writer->kind == SITE_GARBAGE)
        return text_of("it was copied to the host at %s, though nothing had written it\n  %s",
                       site_text(writer).text, creation_remedy(area).text);
    const Text origin = site_text(area->origin);
    if (writer->kind == SITE_HOST)
        return text_of("it was created at %s, and the host wrote its own copy at %s\n"
                       "  add 'update device(%s)' after that",
                       origin.text, site_text(writer).text, section.text);
    return text_of("it was created at %s, with no copy from the host\n"
                   "  %s, or add 'update device(%s)'",
                   origin.text, creation_remedy(area).text, section.text);
}

void report_undefined(const Touch *touch, size_t offset) {
    Text place;
    if (!is_first(touch->site, FAULT_UNDEFINED, name_of(touch), &place))
        return;
    const Site *writer = writer_at(touch->area, offset);
    if (writer->kind == SITE_DISCARD)
        print_fault(place.text,
                    "%s reads %s, whose newer value was lost\n  %s\n"
                    "  %s; or put one data construct round both",
                    actor(touch), touched(touch, offset).text, discard_text(writer).text,
                    discard_remedy(touch->area).text);
    else
        print_fault(place.text, "%s reads %s, which was never initialized on the device\n  %s",
                    actor(touch), touched(touch, offset).text,
                    undefined_text(touch->area, writer).text);
}

static Text iteration_text(const Level *level) {
    if (!level->loop)
        return text_of("gang %" PRId64, level->indices[0]);
    Text text = text_of("%s", "");
    for (size_t i = 0; i < COUNT_OF(level->indices) && level->loop->indices[i]; i++)
        text = text_of("%s%s%s=%" PRId64, text.text, i ? ", " : " ", level->loop->indices[i],
                       level->indices[i]);
    return text_of("%siteration%s", text.text[0] ? "" : "an ", text.text);
}

static Text loop_text(const Level *level) {
    return text_of("%s:%" PRIu32, level->loop->file, level->loop->line);
}

static Text race_remedy(const Touch *touch, const Level *level, const Site *other,
                        bool both_store) {
    const char *name = name_of(touch);
    const uint32_t flags = touch->site->flags | other->flags;
    if (flags & GANGWAY_ACCESS_ATOMIC)
        return text_of("put 'atomic' on both, or move one to another construct");
    if (!level->loop && (flags & GANGWAY_ACCESS_UPDATES) && touch->site->line == other->line)
        return text_of("every gang runs this: move it to a 'serial' construct, or add 'atomic'");
    if (!level->loop)
        return text_of("gangs do not wait for each other: give each loop a construct of its own, "
                       "or use 'kernels'");
    if (flags & GANGWAY_ACCESS_UPDATES)
        return text_of("add 'atomic update' before it, or a 'reduction' of %s to the loop", name);
    if (both_store)
        return text_of("add 'private(%s)' to the loop if it is a temporary; else use 'loop seq'",
                       name);
    return text_of("the loop is not independent: use 'loop seq', or write to another array");
}

/* A race shows in several pairs of accesses, and is one fault for its loop and its variable. */
void report_race(const Touch *touch, size_t offset, bool stores, const Level *level,
                 const Site *other, bool other_stores) {
    Text place;
    if (!is_first(touch->site, FAULT_RACE, name_of(touch), &place))
        return;
    const Text scope = level->loop ? loop_text(level) : site_text(current_work()->site);
    if (!is_new(FAULT_RACE_IN_LOOP, scope.text, name_of(touch)))
        return;
    print_fault(place.text, "race: %s %s %s\n  another %s at %s %s it at %s\n  %s",
                iteration_text(level).text, verb(stores), touched(touch, offset).text,
                level->loop ? "iteration of the loop" : "gang of the construct", scope.text,
                verb(other_stores), site_text(other).text,
                race_remedy(touch, level, other, stores && other_stores).text);
}

void report_carried(Site *site, const Level *level, const Site *writer) {
    Text place;
    const char *name = site->shape.name;
    if (!is_first(site, FAULT_RACE, name, &place) ||
        !is_new(FAULT_RACE_IN_LOOP, loop_text(level).text, name))
        return;
    print_fault(place.text,
                "race: %s reads %s\n  another iteration of the loop at %s writes it at %s\n"
                "  the loop is not independent: use 'loop seq', or 'atomic capture' with copy(%s)",
                iteration_text(level).text, name, loop_text(level).text, site_text(writer).text,
                name);
}

static Text waiting_text(const Work *work, bool stores) {
    const int64_t own = current_work()->timeline ? current_work()->queue : -1;
    return text_of("the %s at %s %s it on queue %" PRId64 ", which has not been waited for\n"
                   "  add 'wait(%" PRId64 ")' %s",
                   work->is_kernel ? "kernel" : "transfer", site_text(work->site).text,
                   verb(stores), work->queue, work->queue,
                   own >= 0 ? "to this directive, or use the same queue" : "before this");
}

/* All the accesses of one kernel lack the same wait. */
void report_early(const Touch *touch, size_t offset, bool stores, const Work *work,
                  bool other_stores) {
    Text place;
    if (!is_first(touch->site, FAULT_EARLY, name_of(touch), &place))
        return;
    if (is_kernel(touch) &&
        !is_new(FAULT_EARLY_IN_KERNEL, site_text(current_work()->site).text, name_of(touch)))
        return;
    print_fault(place.text, "%s %s %s before the wait that it needs\n  %s", actor(touch),
                verb(stores), touched(touch, offset).text, waiting_text(work, other_stores).text);
}

void report_overwritten(const Touch *touch, size_t offset, bool uploads) {
    if (!is_new_for(address_of(touch->site) + uploads, touch->area))
        return;
    print_note(site_text(touch->site).text,
               "copying to the %s overwrites %s, which the %s wrote at %s and which was never "
               "copied; 'update %s(%s)' before this would keep it",
               uploads ? "device" : "host", element_text(touch->area, offset).text,
               uploads ? "device" : "host", site_text(writer_at(touch->area, offset)).text,
               uploads ? "self" : "device", section_text(touch->area).text);
}

/* ---- Where there is no memory ---- */

static const char *site_verb(const Site *site) {
    return verb(site->flags & GANGWAY_ACCESS_STORES);
}

static Text range_text(const Site *site, Address base, Range range) {
    Shape shape = site->shape;
    shape.base = base;
    if (shape.rank == 0)
        return text_of("%zu bytes", (size_t)(range.end - range.start));
    return text_of("%s to %s", shape_element(&shape, range.start, false).text,
                   shape_element(&shape, range.end - 1, false).text);
}

void report_outside(Site *site, Address base, Address address, const Area *area) {
    Text place;
    if (!is_first(site, FAULT_OUTSIDE, site->shape.name, &place))
        return;
    const Text element = seen_from(site, base, address);
    const Text range = range_text(site, base, (Range){area->device, area->device + area->size});
    if (area->kind == AREA_MAPPED)
        print_fault(place.text,
                    "the device %s %s, which is outside the mapped section\n"
                    "  only %s were mapped, at %s\n"
                    "  widen the section of %s in that data clause, or correct the subscript",
                    site_verb(site), element.text, range.text, site_text(area->origin).text,
                    area->name ? area->name : site->shape.name);
    else
        print_fault(place.text,
                    "the device %s %s, which is outside its allocation\n  that has only %s\n"
                    "  allocate more, or correct the subscript",
                    site_verb(site), element.text, range.text);
}

void report_beyond_private(Site *site, Address base, Address address, Range range) {
    Text place;
    if (is_first(site, FAULT_OUTSIDE, site->shape.name, &place))
        print_fault(place.text,
                    "the device %s %s, which is outside a private variable\n  that has only %s\n"
                    "  widen it or its section in 'private', or correct the subscript",
                    site_verb(site), seen_from(site, base, address).text,
                    range_text(site, base, range).text);
}

void report_absent(Site *site, Address base, Address address, bool is_host_memory) {
    Text place;
    const char *name = site->shape.name;
    if (!is_first(site, FAULT_ABSENT, name, &place))
        return;
    const Text construct = site_text(current_work()->site);
    const Text cause =
        is_host_memory
            ? text_of("the construct at %s follows a pointer to host memory", construct.text)
        : base == 0 ? text_of("the construct at %s follows a null pointer", construct.text)
                    : text_of("the construct at %s follows a pointer that is undefined, or whose "
                              "data was freed or deleted",
                              construct.text);
    const bool takes_section = !site->shape.is_fortran && site->shape.rank > 0;
    print_fault(place.text,
                "the device %s %s, which is not present\n  %s\n"
                "  add 'copy(%s%s)' after the clause for what holds the pointer, or 'attach' it",
                site_verb(site), seen_from(site, base, address).text, cause.text, name,
                takes_section ? "[0:length]" : "");
}

/* ---- On the host. With no code, it is a directive or a routine that uses host memory. ---- */

static bool is_first_on_host(Fault fault, Address code, const char *name, Text *place) {
    const Site *site = current_work()->site;
    const Address own = code ? program_caller(code) : address_of(site);
    if (!is_new_key(hash_text(own + fault, name)))
        return false;
    *place = code ? code_text(own) : site_text(site);
    return is_new(fault, place->text, name);
}

void report_stale_on_host(const Area *area, size_t offset, Address code) {
    Text place;
    if (!is_first_on_host(FAULT_STALE_ON_HOST, code, area_name(area), &place))
        return;
    const Site *writer = writer_at(area, offset);
    const Text element = element_text(area, offset);
    const Text section = section_text(area);
    if (writer->kind == SITE_GARBAGE)
        print_fault(place.text,
                    "the host reads %s, which was never initialized on the device\n"
                    "  it was created at %s, and copied to the host at %s with no value\n"
                    "  where it was created, %s; or copy only what is written",
                    element.text, site_text(area->origin).text, site_text(writer).text,
                    creation_remedy(area).text);
    else if (writer->kind == SITE_DISCARD)
        print_fault(place.text, "the host reads %s, which was newer on the device\n  %s\n  %s",
                    element.text, discard_text(writer).text, discard_remedy(area).text);
    else
        print_fault(place.text,
                    "the host reads %s, which is newer on the device\n"
                    "  the device wrote it at %s\n  add 'update self(%s)' between the two%s",
                    element.text, site_text(writer).text, section.text,
                    !code && current_work()->is_kernel ? ", or a 'present' clause here" : "");
}

void report_early_on_host(Text element, const char *name, HostAction action, const Work *work,
                          bool other_stores, Address code) {
    Text place;
    if (is_first_on_host(FAULT_EARLY, code, name, &place))
        print_fault(place.text, "%s %s %s before the wait that it needs\n  %s",
                    code ? "the host" : "the directive",
                    action == HOST_FREES ? "frees" : verb(action != HOST_LOADS), element.text,
                    waiting_text(work, other_stores).text);
}

void report_device_address(const Area *area, size_t offset, Address code) {
    Text place;
    if (is_first_on_host(FAULT_DEVICE_ADDRESS, code, area_name(area), &place))
        print_fault(place.text,
                    "the host uses %s through a device address\n  it is in device memory%s%s\n"
                    "  do this in a compute construct with 'deviceptr', or on the host's copy",
                    element_text(area, offset).text, area->origin ? ", mapped at " : "",
                    area->origin ? site_text(area->origin).text : "");
}

void gangway_check_inference(const char *file, uint32_t line, const char *clause, bool is_fault) {
    if (!now.device || !is_new_key(hash_text(address_of(file) + line, clause)))
        return;
    const Text place = text_of("%s:%" PRIu32, file, line);
    if (!is_new(FAULT_INFERENCE, place.text, clause))
        return;
    if (is_fault)
        print_fault(place.text,
                    "race: the iterations update one variable, and the loop has no reduction\n"
                    "  Gangway supplies one at %s, which the specification does not promise\n"
                    "  add '%s' to the loop",
                    place.text, clause);
    else
        print_note(place.text,
                   "the loop lacks '%s', which Gangway supplies; add it for other compilers",
                   clause);
}
