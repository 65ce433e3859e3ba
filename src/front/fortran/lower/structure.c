/* Values of derived types: structure constructors and default initialization. */
#include "front/fortran/lower/arrays.h"

static bool is_described(const FComponent *component) {
    return (component->attributes & (F_ALLOCATABLE | F_POINTER)) != 0;
}

static bool is_null(const FTerm *value) {
    return value == NULL || f_is_intrinsic_call(value, "null");
}

static bool has_default(FType type, Position position) {
    if (type.category != F_DERIVED) {
        return false;
    }
    const FDerived *derived = f_complete(type.derived, position);
    FOR_EACH (item, derived->components) {
        const FComponent *component = *item;
        if (component->initializer != NULL || (component->attributes & F_ALLOCATABLE) != 0 ||
            (!is_described(component) && has_default(component->type, position))) {
            return true;
        }
    }
    return false;
}

static void set_component(FLowering *lowering, const FStorage *record, const FComponent *component,
                          const FTerm *value, Position position) {
    value = value != NULL ? value : component->initializer;
    if (value == NULL && !is_described(component) && !has_default(component->type, position)) {
        return;
    }
    /* Device code cannot use such a component, so it needs no value. */
    if (is_null(value) && is_described(component) &&
        (component->field == NULL || component->type.is_polymorphic ||
         (component->attributes & F_EXTERNAL) != 0)) {
        return;
    }
    const FStorage storage = f_component_storage(record, component, position);
    if (!is_null(value) && (component->attributes & F_ALLOCATABLE) != 0) {
        f_refuse(position, "device code cannot allocate the component '%s'", component->name);
    }
    if (is_described(component)) {
        f_point_at(lowering, &storage, value);
    } else if (value == NULL) {
        f_give_defaults(lowering, &storage, position);
    } else {
        f_copy_elements(lowering, f_storage_array(lowering, &storage), f_prepare(lowering, value),
                        NULL);
    }
}

void f_give_defaults(FLowering *lowering, const FStorage *storage, Position position) {
    if (storage->type.category == F_DERIVED &&
        f_complete(storage->type.derived, position)->is_finalizable) {
        f_refuse(position, "device code cannot finalize an object of %s",
                 f_type_text(storage->type));
    }
    if (!has_default(storage->type, position)) {
        return;
    }
    const FArray *array = f_storage_array(lowering, storage);
    F_FOR_ELEMENTS (nest, lowering, array->rank, array->extents, F_IN_ORDER_ROLLED, position) {
        const FStorage record = f_element(lowering, array, nest.counters);
        FOR_EACH (component, storage->type.derived->components) {
            set_component(lowering, &record, *component, NULL, position);
        }
    }
}

/* Filling in a constant would take a kernel of its own. */
FStorage f_structure_value(FLowering *lowering, const FTerm *constructor) {
    const FTerm *folded = f_is_at_kernel_level(lowering) ? f_constant_value(constructor) : NULL;
    if (folded != NULL) {
        return *f_folded_storage(lowering, folded);
    }
    const FDerived *derived = f_complete(constructor->type.derived, constructor->position);
    const FStorage record = f_temporary(lowering, constructor->type, 0, NULL, NULL);
    for (size_t index = 0; index < derived->components.count; index++) {
        set_component(lowering, &record, derived->components.items[index],
                      f_argument(constructor, index), constructor->position);
    }
    return record;
}
