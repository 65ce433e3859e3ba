/* Keeps one IrHostObject for each variable of the host program. */
#include "front/fortran/lower/objects.h"

#include "front/fortran/lower/overlays.h"

#include <inttypes.h>

bool f_lives_forever(const FSymbol *variable) {
    return variable->module != NULL || (variable->attributes & (F_SAVE | F_IN_COMMON)) != 0;
}

bool f_is_read_only(const FSymbol *variable) {
    return (variable->attributes & (F_INTENT_IN | F_INTENT_OUT | F_POINTER | F_VALUE)) ==
               F_INTENT_IN &&
           variable->type.category != F_DERIVED;
}

static bool has_component(const FTerm *designator, FAttributes attributes) {
    for (const FTerm *part = designator; part != NULL; part = part->base)
        if (part->component != NULL && (part->component->attributes & attributes) != 0)
            return true;
    return false;
}

static bool has_subscripts(const FTerm *designator) {
    for (const FTerm *part = designator; part != NULL; part = part->base)
        if (part->kind == F_TERM_ELEMENT)
            return true;
    return false;
}

/* A region reaches arrays and records through pointers, and knows a mere component by its name. */
static bool floats(const FTerm *selector, const IrHostObject *root) {
    if (selector->rank > 0 || selector->type.category == F_DERIVED)
        return false;
    if (selector->kind == F_TERM_COMPONENT)
        return (selector->component->attributes & F_POINTER) != 0;
    return root->is_floating || has_component(selector, F_POINTER | F_ALLOCATABLE) ||
           (f_root_symbol(selector)->attributes & F_POINTER) != 0 ||
           (root->is_address_taken && (root->is_dummy || root->may_be_member));
}

/* An associate name. Where a pointer or an allocatable is on the way, the bytes are not really in
 * the root, which is just one way to them. */
static void place_in_selector(IrHostObject *object, const FTerm *selector, IrHostObject *root) {
    root->is_never_pointed_at = false;
    if (root->storage == NULL) {
        root->storage = root;
        root->end = INT64_MAX;
    }
    const FBytes bytes = f_designated_bytes(selector);
    const bool is_placed = !root->is_estimated && bytes.is_known;
    object->storage = root->storage;
    object->start = root->start + (is_placed ? bytes.start : 0);
    object->end = is_placed ? root->start + bytes.end : root->end;
    object->is_estimated = !is_placed || selector->kind != F_TERM_SYMBOL;
    object->is_address_taken = root->is_address_taken || has_component(selector, F_POINTER);
    object->is_element = root->is_element || has_subscripts(selector);
    object->is_floating = floats(selector, root);
    object->is_dummy = root->is_dummy;
    const FTerm *last = selector->kind == F_TERM_ELEMENT ? selector->base : selector;
    if (last->kind == F_TERM_COMPONENT && last->type.category != F_DERIVED)
        object->member = last->component->name;
}

/* Procedures may give one place in a block to variables of different sizes. */
static void place_in_common(IrHostObject *object, const FSymbol *variable) {
    const FCommonPlace place = f_common_place(variable);
    if (place.block == NULL)
        return;
    object->storage = g_intern_string(place.block);
    object->start = place.bytes.start;
    object->end = MAX(object->end, place.bytes.end);
    object->is_estimated = !place.bytes.is_known;
}

static IrHostObject *new_object(FShared *shared, const FSymbol *variable) {
    const Clause *clause = f_declare_clause(shared->program, variable);
    const bool is_device_pointer = clause != NULL && clause->action == IR_DATA_DEVICEPTR;
    IrHostObject *object = NEW(IrHostObject);
    object->name = variable->name;
    object->is_static = f_lives_forever(variable);
    object->may_be_member = variable->selector != NULL;
    object->is_dummy = (variable->attributes & F_DUMMY) != 0;
    object->is_declared = clause != NULL && !is_device_pointer;
    object->is_device_pointer = is_device_pointer;
    object->is_never_pointed_at =
        variable->selector == NULL && variable->type.category != F_DERIVED &&
        (variable->attributes & (F_TARGET | F_POINTER | F_EQUIVALENCED | F_IN_COMMON)) == 0;
    object->is_address_taken = (variable->attributes & (F_TARGET | F_POINTER)) != 0;
    /* Fortran 2018, 15.5.2.13. An array of that kind is reached through a pointer. */
    object->is_floating = object->is_dummy && variable->shape.rank == 0 &&
                          (variable->attributes & (F_TARGET | F_VALUE)) == F_TARGET &&
                          (variable->attributes & (F_INTENT_IN | F_INTENT_OUT)) != F_INTENT_IN;
    const FSymbol *selected = variable->selector == NULL ? NULL : f_root_symbol(variable->selector);
    if (selected != NULL && selected->kind == F_VARIABLE)
        place_in_selector(object, variable->selector, f_host_object(shared, selected, false));
    return object;
}

IrHostObject *f_host_object(FShared *shared, const FSymbol *variable, bool is_descriptor) {
    static GHashTable *objects;
    if (objects == NULL)
        objects = g_hash_table_new(g_str_hash, g_str_equal);
    char *key = variable->linker_name == NULL
                    ? arena_format("%p %d", (const void *)variable, is_descriptor)
                    : arena_format("%s %" PRId64 " %d", variable->linker_name, variable->offset,
                                   is_descriptor);
    IrHostObject *object = g_hash_table_lookup(objects, key);
    const bool is_new = object == NULL;
    if (is_new) {
        object = new_object(shared, variable);
        g_hash_table_insert(objects, key, object);
    } else if (variable->common != NULL) {
        object->is_declared |= f_declare_clause(shared->program, variable) != NULL;
    }
    if (!is_descriptor && (variable->common != NULL || is_new))
        place_in_common(object, variable);
    return object;
}
