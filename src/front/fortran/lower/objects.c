/* Keeps one IrHostObject for each variable of the host program. */
#include "front/fortran/lower/objects.h"

#include <inttypes.h>

bool f_lives_forever(const FSymbol *variable) {
    return variable->module != NULL || (variable->attributes & (F_SAVE | F_IN_COMMON)) != 0;
}

bool f_is_read_only(const FSymbol *variable) {
    return (variable->attributes & (F_INTENT_IN | F_INTENT_OUT | F_POINTER | F_VALUE)) ==
               F_INTENT_IN &&
           variable->type.category != F_DERIVED;
}

static IrHostObject *new_object(FShared *shared, const FSymbol *variable) {
    const Clause *clause = f_declare_clause(shared->program, variable);
    const bool is_device_pointer = clause != NULL && clause->action == IR_DATA_DEVICEPTR;
    IrHostObject *object = NEW(IrHostObject);
    object->name = variable->name;
    object->is_static = f_lives_forever(variable);
    object->may_be_member = variable->selector != NULL;
    object->is_declared = clause != NULL && !is_device_pointer;
    object->is_device_pointer = is_device_pointer;
    object->is_never_pointed_at =
        variable->selector == NULL && variable->type.category != F_DERIVED &&
        (variable->attributes & (F_TARGET | F_POINTER | F_EQUIVALENCED | F_IN_COMMON)) == 0;
    const FSymbol *selected = variable->selector == NULL ? NULL : f_root_symbol(variable->selector);
    if (selected != NULL && selected->kind == F_VARIABLE)
        f_host_object(shared, selected, false)->is_never_pointed_at = false;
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
    if (object == NULL) {
        object = new_object(shared, variable);
        g_hash_table_insert(objects, key, object);
    } else if (variable->common != NULL) {
        object->is_declared |= f_declare_clause(shared->program, variable) != NULL;
    }
    return object;
}
