/* The present table's three indexes: by host address, by device address, and by base pointer. */
#include "memory/present.h"

#include "check/checker.h"
#include "core/failure.h"
#include "managed/plain.h"
#include "memory/currency.h"
#include "memory/deep.h"

#include <stdlib.h>

/* Chosen bases rank below this, the latest lowest, and dropped ones above it. */
static const uintptr_t middle_rank = UINTPTR_MAX / 2;

/* Its address names the thread. */
static THREAD_LOCAL char this_thread;

static Base *base_of(Node *node) {
    return OWNER_OF(node, Base, node);
}

Mapping *present_overlapping(const PresentTable *table, Address start, Address end) {
    if (start >= end)
        return NULL;
    Mapping *mapping = present_holding(table, start, 1);
    if (!mapping)
        mapping = OWNER_OF(tree_ceiling(&table->by_host, start), Mapping, by_host);
    return mapping && mapping->host < end ? mapping : NULL;
}

Mapping *present_at_device(const PresentTable *table, Address device) {
    Mapping *mapping = OWNER_OF(tree_floor(&table->by_device, device), Mapping, by_device);
    return mapping && device - mapping->device < mapping->size ? mapping : NULL;
}

/* This thread's latest choice for the pointer, else any thread's, else null. */
static Base *chosen_base(const PresentTable *table, Address pointer) {
    Node *first = tree_ceiling(&table->bases, pointer);
    if (!first || first->key != pointer)
        return NULL;
    for (Node *node = first; node && node->key == pointer; node = tree_next(&table->bases, node))
        if (base_of(node)->thread == &this_thread)
            return base_of(node);
    return base_of(first);
}

Mapping *present_through(const PresentTable *table, Address host) {
    const Base *base = chosen_base(table, host);
    return base ? base->mapping : present_holding(table, host, 0);
}

static Base *own_base(Mapping *mapping, Address pointer) {
    Base *base = &mapping->base;
    while (base && (base->node.key != pointer || base->thread != &this_thread))
        base = base->next;
    return base;
}

static void rank_first(PresentTable *table, Base *base, Address pointer) {
    tree_insert(&table->bases, &base->node, pointer, middle_rank - ++table->clock);
}

bool present_choose_base(PresentTable *table, Mapping *mapping, Address base, bool holds) {
    Base *chosen = chosen_base(table, base);
    if (!chosen && mapping_holds(mapping, base, base + 1))
        return false;
    if (chosen && chosen->mapping == mapping && chosen->thread == &this_thread) {
        chosen->holds += holds;
        return false;
    }
    Base *own = own_base(mapping, base);
    if (own) {
        tree_remove(&table->bases, &own->node);
    } else {
        own = allocate(sizeof *own);
        *own = (Base){.mapping = mapping, .thread = &this_thread, .next = mapping->base.next};
        mapping->base.next = own;
    }
    own->holds += holds;
    rank_first(table, own, base);
    return true;
}

void present_drop_base(PresentTable *table, Mapping *mapping, Address base) {
    Base *own = own_base(mapping, base);
    if (!own || own->holds == 0 || --own->holds > 0)
        return;
    const Node *rival = tree_next(&table->bases, &own->node);
    if (!rival || rival->key != base)
        return;
    tree_remove(&table->bases, &own->node);
    tree_insert(&table->bases, &own->node, base, middle_rank + ++table->clock);
}

Mapping *present_add(PresentTable *table, const Mapping *model, Address base) {
    Mapping *mapping = duplicate(model, sizeof *model);
    mapping->agreed_at = table->launches;
    mapping->stamp = ++table->clock;
    mapping->base = (Base){.mapping = mapping, .thread = &this_thread};
    tree_insert(&table->by_host, &mapping->by_host, mapping->host, 0);
    tree_insert(&table->by_device, &mapping->by_device, mapping->device, mapping->host);
    rank_first(table, &mapping->base, base);
    table->version++;
    plain_note_mapping(mapping->host, mapping->size);
    currency_note_creation(mapping);
    return mapping;
}

static void free_attachments(Node *node) {
    if (!node)
        return;
    free_attachments(node->left);
    free_attachments(node->right);
    free(OWNER_OF(node, Attachment, node));
}

void present_remove(PresentTable *table, Mapping *mapping) {
    if (mapping->area)
        check_unmapped(mapping);
    currency_note_removal(mapping);
    deep_forget(table, mapping);
    tree_remove(&table->by_host, &mapping->by_host);
    tree_remove(&table->by_device, &mapping->by_device);
    tree_remove(&table->bases, &mapping->base.node);
    for (Base *base = mapping->base.next, *next = NULL; base; base = next) {
        next = base->next;
        tree_remove(&table->bases, &base->node);
        free(base);
    }
    table->version++;
    table->link_version += mapping->is_target || mapping->attachments.root;
    free_attachments(mapping->attachments.root);
    free(mapping->original);
    free(mapping);
}

Address present_translate(PresentTable *table, Address host) {
    Mapping *mapping = present_through(table, host);
    /* A variable that merely follows a mapping is absent. */
    if (!mapping || mapping_end(mapping) == host)
        return 0;
    present_note_write(table, mapping, mapping->last_writer);
    return mapping_to_device(mapping, host);
}

/* Stamps are never reused, so no peeked line can match again. */
void present_clear(PresentTable *table) {
    while (table->by_host.root)
        present_remove(table, OWNER_OF(table->by_host.root, Mapping, by_host));
    deep_discard(table);
    for (size_t i = 0; i < COUNT_OF(table->empty_bases); i++)
        runs_clear(&table->empty_bases[i]);
    table->generation++;
}
