/* Reads pointers and gfortran's descriptors out of records, by their layouts. */
#include "memory/walk.h"

#include "core/failure.h"
#include "managed/heap.h"
#include "memory/hoist.h"
#include "memory/unsure.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_SIZE = 4096, ADDRESS_BITS = 47, SHOWN_LINKS = 8 };

typedef struct {
    Address data;
    int64_t offset, element_length, type, span;
    struct {
        int64_t stride, lower, upper;
    } axes[];
} Descriptor;

/* ---- Which members regions follow ---- */

static pthread_mutex_t keys_lock = PTHREAD_MUTEX_INITIALIZER;
static Tree program_keys;

void gangway_follows(const uint64_t *keys, size_t count) {
    pthread_mutex_lock(&keys_lock);
    for (size_t i = 0; i < count; i++)
        if (!tree_find(&program_keys, keys[i]))
            tree_insert(&program_keys, allocate(sizeof(Node)), keys[i], 0);
    pthread_mutex_unlock(&keys_lock);
}

static bool is_followed(const GangwayReach *reach, uint64_t key) {
    bool is_listed = key == 0;
    for (int64_t i = 0; i < reach->key_count; i++)
        is_listed |= reach->keys[i] == key;
    if (is_listed || !reach->takes_program_keys)
        return is_listed;
    pthread_mutex_lock(&keys_lock);
    is_listed = tree_find(&program_keys, key) != NULL;
    pthread_mutex_unlock(&keys_lock);
    return is_listed;
}

/* ---- Listing links ---- */

static size_t member_size(const GangwayMember *member) {
    if (member->kind == GANGWAY_MEMBER_RECORD)
        return (size_t)member->target->size;
    return member->rank == 0
               ? sizeof(Address)
               : sizeof(Descriptor) + member->rank * sizeof(((Descriptor *)0)->axes[0]);
}

size_t link_descriptor_size(const Link *link) {
    return member_size(link->member) - sizeof(Address);
}

static void list_links(Walk *walk, const GangwayLayout *layout, Address record, size_t parent) {
    const bool is_reached = parent == NO_LINK || walk->links[parent].is_followed;
    for (int64_t i = 0; i < layout->member_count; i++) {
        const GangwayMember *member = &layout->members[i];
        const bool follows = is_reached && is_followed(walk->reach, member->key);
        for (int64_t j = 0; j < member->count && (follows || walk->lists_all); j++) {
            const Address slot = record + (size_t)member->offset + (size_t)j * member_size(member);
            if (member->kind == GANGWAY_MEMBER_RECORD) {
                list_links(walk, member->target, slot, parent);
                continue;
            }
            Address value = 0;
            hoist_host_reads(slot, sizeof value);
            memcpy(&value, pointer_to(slot), sizeof value);
            if (value < PAGE_SIZE || value >> ADDRESS_BITS != 0)
                continue;
            walk->links = make_room(walk->links, walk->count, &walk->capacity, sizeof(Link));
            const size_t anchor = is_reached ? walk->count : walk->links[parent].anchor;
            walk->links[walk->count++] = (Link){member, slot, value, parent, anchor, follows};
        }
    }
}

void walk_records(Walk *walk, const GangwayLayout *layout, Range range, size_t parent) {
    const size_t size = (size_t)layout->size;
    queues_await_host(walk->device, range.start, range_size(range), NULL);
    for (Address record = range.start; record + size <= range.end; record += size) {
        walk->records++;
        list_links(walk, layout, record, parent);
    }
}

static const Descriptor *descriptor_of(const Link *link) {
    return pointer_to(link->slot);
}

/* The bytes that a stride of 1 stands for. gfortran does not always set an allocatable's span. */
static int64_t stride_unit(const Link *link) {
    return link->member->kind == GANGWAY_MEMBER_POINTER ? descriptor_of(link)->span
                                                        : descriptor_of(link)->element_length;
}

static void walk_axes(Walk *walk, size_t number, uint32_t axes, Address first) {
    const Link link = walk->links[number];
    if (axes == 0) {
        const GangwayLayout *layout = link.member->target;
        walk_records(walk, layout, (Range){first, first + (size_t)layout->size}, number);
        return;
    }
    const Descriptor *descriptor = descriptor_of(&link);
    const int64_t step = descriptor->axes[axes - 1].stride * stride_unit(&link);
    for (int64_t i = 0; i <= descriptor->axes[axes - 1].upper - descriptor->axes[axes - 1].lower;
         i++)
        walk_axes(walk, number, axes - 1, first + (Address)(i * step));
}

static bool is_first_visit(Walk *walk, Range range, const Link *link) {
    const uintptr_t tie =
        (address_of(link->member->target) * 31 + range.end) * 2 + link->is_followed;
    for (const Node *node = tree_ceiling(&walk->visited, range.start);
         node && node->key == range.start; node = tree_next(&walk->visited, node))
        if (node->tie == tie)
            return false;
    tree_insert(&walk->visited, allocate(sizeof(Node)), range.start, tie);
    return true;
}

/* A C pointer may be indexed either way, so all of its block counts as an array of its type. */
void walk_target(Walk *walk, size_t link, Range range) {
    const Link *own = &walk->links[link];
    const GangwayLayout *layout = own->member->target;
    if (!layout)
        return;
    const bool is_heap = own->member->kind == GANGWAY_MEMBER_HEAP;
    if (is_heap && own->value >= range.start)
        range.start += (own->value - range.start) % (size_t)layout->size;
    if (!is_first_visit(walk, range, own))
        return;
    if (is_heap)
        walk_records(walk, layout, range, link);
    else
        walk_axes(walk, link, own->member->rank, own->value);
}

/* ---- Targets ---- */

bool walk_can_read(Walk *walk, Address address) {
    if (address / PAGE_SIZE == walk->readable_page && address >= PAGE_SIZE)
        return true;
    if (unsure_readable_until(walk->device, address, address + 1) == address)
        return false;
    walk->readable_page = address / PAGE_SIZE;
    return true;
}

static bool measure_array(const Link *link, Range *range) {
    const Descriptor *descriptor = descriptor_of(link);
    int64_t low = 0;
    int64_t high = descriptor->element_length;
    bool is_wrong = high < link->member->target_size || stride_unit(link) <= 0;
    for (uint32_t i = 0; i < link->member->rank; i++) {
        int64_t reach = 0;
        is_wrong |=
            __builtin_sub_overflow(descriptor->axes[i].upper, descriptor->axes[i].lower, &reach) ||
            reach < 0;
        is_wrong |= __builtin_mul_overflow(reach, descriptor->axes[i].stride, &reach);
        is_wrong |= __builtin_mul_overflow(reach, stride_unit(link), &reach);
        int64_t *side = reach < 0 ? &low : &high;
        is_wrong |= __builtin_add_overflow(*side, reach, side);
    }
    *range = (Range){link->value + (Address)low, link->value + (Address)high};
    return !is_wrong && range->start < range->end;
}

/* A Fortran pointer that no region uses may be undefined. */
bool walk_measure(Walk *walk, const Link *link, Range *range) {
    const GangwayMember *member = link->member;
    if (member->kind == GANGWAY_MEMBER_HEAP)
        return heap_block_at(link->value, &range->start, &range->end) && range->start < range->end;
    *range = (Range){link->value, link->value + (size_t)member->target_size};
    if (member->rank > 0 ? !measure_array(link, range) : member->target_size == 0)
        return false;
    const bool is_sure = member->kind == GANGWAY_MEMBER_ALLOCATABLE &&
                         (link->parent == NO_LINK || walk->links[link->parent].is_followed);
    return is_sure || (!is_device_address(walk->device, link->value) &&
                       walk_can_read(walk, range->start) && walk_can_read(walk, range->end - 1));
}

/* ---- Paths ---- */

typedef struct {
    char *text;
    size_t room;
    bool is_fortran;
    const char *separator; /* before the next member */
} Path;

__attribute__((format(printf, 2, 3))) static void append(const Path *path, const char *format,
                                                         ...) {
    const size_t used = strlen(path->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path->text + used, path->room - used, format, arguments);
    va_end(arguments);
}

static void append_members(Path *path, const GangwayLayout *layout, size_t offset) {
    for (int64_t i = 0; i < layout->member_count; i++) {
        const GangwayMember *member = &layout->members[i];
        const size_t inside = offset - (size_t)member->offset;
        if (inside >= (size_t)member->count * member_size(member))
            continue;
        if (member->name[0] != '\0') {
            append(path, "%s%s", path->separator, member->name);
            path->separator = path->is_fortran ? "%" : ".";
        }
        if (member->count > 1)
            append(path, path->is_fortran ? "(:)" : "[%zu]", inside / member_size(member));
        if (member->kind == GANGWAY_MEMBER_RECORD)
            append_members(path, member->target, inside % member_size(member));
        return;
    }
}

static void append_subscripts(const Path *path, const Link *link, int64_t distance) {
    const Descriptor *descriptor = descriptor_of(link);
    for (uint32_t i = 0; i < link->member->rank; i++) {
        const int64_t extent = descriptor->axes[i].upper - descriptor->axes[i].lower + 1;
        const int64_t step = descriptor->axes[i].stride * stride_unit(link);
        append(path, "%c%" PRId64 "%s", i == 0 ? '(' : ',',
               descriptor->axes[i].lower +
                   (step == 0 || extent <= 0 ? 0 : distance / step % extent),
               i + 1 == link->member->rank ? ")" : "");
    }
}

static void append_link(Path *path, const Walk *walk, size_t number, int depth) {
    const Link *link = &walk->links[number];
    const Link *parent = link->parent == NO_LINK ? NULL : &walk->links[link->parent];
    const GangwayLayout *layout = parent ? parent->member->target : walk->reach->layout;
    const int64_t distance = (int64_t)(link->slot - (parent ? parent->value : walk->root));
    const int64_t size = parent && parent->member->rank > 0 ? stride_unit(parent) : layout->size;
    const int64_t offset = (distance % size + size) % size;
    if (parent && depth < SHOWN_LINKS)
        append_link(path, walk, link->parent, depth + 1);
    else
        append(path, "%s%s", walk->name, parent ? "..." : "");
    const bool is_pointer = parent || walk->reach->root == GANGWAY_ROOT_POINTER;
    const bool is_array = walk->reach->root != GANGWAY_ROOT_SCALAR || distance != offset;
    path->separator = path->is_fortran ? "%" : ".";
    if (path->is_fortran && parent)
        append_subscripts(path, parent, distance - offset);
    else if (path->is_fortran && walk->stride != 0)
        append(path, "(%" PRId64 ")", walk->lower + (distance - offset) / size / walk->stride);
    else if (path->is_fortran && is_array)
        append(path, "(:)");
    else if (!path->is_fortran && is_pointer && distance == offset &&
             layout->members->name[0] != '\0')
        path->separator = "->";
    else if (!path->is_fortran && (parent || is_array))
        append(path, "[%" PRId64 "]", (distance - offset) / size);
    append_members(path, layout, (size_t)offset);
}

void walk_path(const Walk *walk, size_t link, char *text, size_t room) {
    append_link(&(Path){text, room, walk->reach->is_fortran, ""}, walk, link, 0);
}

static void free_nodes(Node *node) {
    if (!node)
        return;
    free_nodes(node->left);
    free_nodes(node->right);
    free(node);
}

void walk_end(Walk *walk) {
    free_nodes(walk->visited.root);
    free(walk->links);
}
