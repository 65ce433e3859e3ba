/* Prepares array expressions, and puts them in memory where something needs that. Scalar operands
 * stay inside the loops unless the assignment could change them: that keeps nests perfect, and
 * costs no kernel to fetch them. */
#include "front/fortran/lower/arrays.h"
#include "ir/walk.h"

FArray *f_new_array(const FTerm *term, FElementMaker *element) {
    FArray *array = NEW(FArray);
    *array = (FArray){.type = term->type,
                      .rank = term->rank,
                      .position = term->position,
                      .element = element,
                      .term = term};
    return array;
}

void f_add_operand(FArray *array, const FArray *operand) {
    LIST_APPEND(&array->operands, operand);
    array->is_costly |= operand != NULL && operand->is_costly;
    array->is_ordered |= operand != NULL && operand->is_ordered;
}

FArray *f_scalar_array(FStorage scalar) {
    FArray *array = NEW(FArray);
    *array = (FArray){.type = scalar.type,
                      .length = scalar.length,
                      .is_present = scalar.is_present,
                      .scalar = scalar};
    return array;
}

FStorage f_element(FLowering *lowering, const FArray *array, FCounters counters) {
    return array->rank == 0 ? array->scalar : array->element(lowering, array, counters);
}

const IrExpression *f_element_value(FLowering *lowering, const FArray *array, FCounters counters) {
    const FStorage element = f_element(lowering, array, counters);
    if (element.place == NULL) {
        f_refuse(array->position, "an array of characters is not supported here in device code");
    }
    return f_scalar_value(&element);
}

void f_conform(const IrExpression **extents, const FArray *array) {
    for (size_t axis = 0; array != NULL && axis < array->rank; axis++) {
        const IrExpression *known = extents[axis];
        const IrExpression *extent = array->extents[axis];
        if (known != NULL && known->kind == IR_INTEGER && extent->kind == IR_INTEGER &&
            MAX(known->integer, 0) != MAX(extent->integer, 0)) {
            f_refuse(array->position, "the shapes of the arrays in this statement differ");
        }
        if (known == NULL || (extent->kind == IR_INTEGER && array->is_present == NULL)) {
            extents[axis] = extent;
        }
    }
}

/* An optional argument may be absent, so its shape counts last. */
static void take_shape(FArray *array) {
    FOR_EACH (operand, array->operands) {
        if (*operand != NULL && (*operand)->is_present == NULL) {
            f_conform(array->extents, *operand);
        }
    }
    FOR_EACH (operand, array->operands) {
        if (array->extents[0] == NULL) {
            f_conform(array->extents, *operand);
        }
    }
}

static const FStorage **operand_elements(FLowering *lowering, const FArray *array,
                                         FCounters counters) {
    const FStorage **elements = arena_allocate((array->operands.count + 1) * sizeof *elements);
    for (size_t index = 0; index < array->operands.count; index++) {
        if (array->operands.items[index] != NULL) {
            const FStorage element = f_element(lowering, array->operands.items[index], counters);
            elements[index] = arena_copy(&element, sizeof element);
        }
    }
    return elements;
}

static FStorage operated_element(FLowering *lowering, const FArray *array, FCounters counters) {
    return f_operate(lowering, array->term, operand_elements(lowering, array, counters));
}

static const IrExpression *result_length(FLowering *lowering, const FArray *array) {
    const FTerm *term = array->term;
    const FArray *first = LIST_AT(array->operands, 0);
    int64_t length = 0;
    if (f_integer_value(term->type.length, &length)) {
        return ir_size(MAX(length, 0));
    }
    if (term->kind == F_TERM_BINARY) {
        return size_sum(first->length, LIST_AT(array->operands, 1)->length);
    }
    if (term->kind == F_TERM_CALL) {
        f_refuse(term->position, "in device code, the result of '%s' needs a constant length",
                 term->symbol->name);
    }
    if (term->kind == F_TERM_CONVERT && term->type.length != NULL) {
        return size_greatest(f_size_value(lowering, term->type.length), ir_size(0));
    }
    return first->length != NULL ? first->length : ir_size(1);
}

static const FArray *operation_array(FLowering *lowering, const FTerm *term) {
    FArray *array = f_new_array(term, operated_element);
    array->is_elemental = true;
    array->is_costly = term->kind == F_TERM_CALL;
    array->is_ordered = term->kind == F_TERM_CALL && (term->symbol->attributes & F_PURE) == 0;
    FOR_EACH (operand, term->operands) {
        f_add_operand(array, f_prepare(lowering, *operand));
    }
    take_shape(array);
    array->length = term->type.category == F_CHARACTER ? result_length(lowering, array) : NULL;
    return array;
}

static const FArray *designator_array(FLowering *lowering, const FTerm *term) {
    FArray *array = f_reference_array(f_reference(lowering, term));
    array->term = term;
    if (array->extents[array->rank - 1] == NULL) {
        f_refuse(term->position, "the size of the assumed-size array '%s' is not known",
                 f_term_text(term));
    }
    return array;
}

static const FArray *held_scalar(FLowering *lowering, const FTerm *term) {
    const FStorage scalar = f_scalar(lowering, term);
    const bool is_held = lowering->holding != F_HOLD_NOTHING && scalar.is_present == NULL &&
                         term->kind != F_TERM_CONSTANT &&
                         (scalar.place == NULL || f_reads_memory(scalar.place));
    return f_scalar_array(is_held ? f_scalar_copy(lowering, &scalar) : scalar);
}

const FArray *f_prepare(FLowering *lowering, const FTerm *term) {
    if (term == NULL) {
        return NULL;
    }
    if (term->rank == 0) {
        return held_scalar(lowering, term);
    }
    if (f_is_designator(term)) {
        return designator_array(lowering, term);
    }
    if (f_is_elemental_operation(term)) {
        return operation_array(lowering, term);
    }
    if (term->kind == F_TERM_ARRAY) {
        return f_constructor_array(lowering, term);
    }
    if (term->kind == F_TERM_INTRINSIC) {
        return f_array_intrinsic(lowering, term);
    }
    if (term->kind != F_TERM_CALL) {
        f_refuse(term->position, "'%s' has no value", f_term_text(term));
    }
    const FStorage result = f_lower_call(lowering, term);
    const FArray *array = f_storage_array(lowering, &result);
    /* A pointer result may lead anywhere, so it is read before anything is assigned. */
    return result.is_allocated != NULL ? f_evaluated(lowering, array) : array;
}

/* ---- Arrays in memory ---- */

void f_copy_elements(FLowering *lowering, const FArray *target, const FArray *source,
                     const FArray *mask) {
    const IrExpression *extents[F_RANK_LIMIT] = {0};
    f_conform(extents, target);
    f_conform(extents, source);
    F_FOR_ELEMENTS (nest, lowering, target->rank, extents,
                    source->is_ordered ? F_IN_ORDER : F_ANY_ORDER, target->position) {
        IrStatement *outer = f_enter_if(
            lowering, mask == NULL ? NULL : f_element_value(lowering, mask, nest.counters));
        const FStorage value = f_element(lowering, source, nest.counters);
        const FStorage place = f_element(lowering, target, nest.counters);
        f_assign_scalar(lowering, &place, &value);
        lowering->block = outer;
    }
}

const FArray *f_evaluated(FLowering *lowering, const FArray *array) {
    const FStorage storage =
        f_brief_temporary(lowering, array->type, array->rank, array->extents, array->length);
    const FArray *copy = f_storage_array(lowering, &storage);
    f_copy_elements(lowering, copy, array, NULL);
    return copy;
}

const FArray *f_cheapened(FLowering *lowering, const FArray *array) {
    return array->is_costly ? f_evaluated(lowering, array) : array;
}

FStorage f_array_storage(FLowering *lowering, const FArray *array, bool *is_copy) {
    FStorage storage;
    *is_copy = array->reference == NULL || !f_section_storage(array->reference, &storage);
    if (*is_copy) {
        storage = f_temporary(lowering, array->type, array->rank, array->extents, array->length);
        f_copy_elements(lowering, f_storage_array(lowering, &storage), array, NULL);
    }
    return storage;
}

static FStorage materialized_scalar(FLowering *lowering, const FTerm *term, bool *is_copy) {
    const FStorage scalar = f_scalar(lowering, term);
    const bool is_own = f_is_designator(term) || term->kind == F_TERM_CALL ||
                        term->kind == F_TERM_STRUCTURE ||
                        (term->kind == F_TERM_CONSTANT && scalar.place == NULL);
    const FStorage storage =
        is_own ? f_in_memory(lowering, &scalar) : f_scalar_copy(lowering, &scalar);
    *is_copy = !f_is_designator(term) || storage.place != scalar.place;
    return storage;
}

FStorage f_materialize(FLowering *lowering, const FTerm *term, bool *is_copy) {
    bool ignored = false;
    is_copy = is_copy != NULL ? is_copy : &ignored;
    if (term->rank == 0) {
        return materialized_scalar(lowering, term, is_copy);
    }
    if (f_is_designator(term)) {
        return f_array_storage(lowering, f_reference_array(f_reference(lowering, term)), is_copy);
    }
    const FStorage storage = term->kind == F_TERM_CALL && !f_is_elemental_operation(term)
                                 ? f_lower_call(lowering, term)
                             : term->kind == F_TERM_ARRAY && f_constant_value(term) != NULL
                                 ? *f_folded_storage(lowering, f_constant_value(term))
                                 : f_array_storage(lowering, f_prepare(lowering, term), is_copy);
    *is_copy = true;
    return storage;
}

void f_copy_storage(FLowering *lowering, const FStorage *target, const FStorage *source) {
    f_copy_elements(lowering, f_storage_array(lowering, target), f_storage_array(lowering, source),
                    NULL);
}

void f_store_back(FLowering *lowering, const FTerm *designator, const FStorage *source) {
    f_copy_elements(lowering, f_reference_array(f_reference(lowering, designator)),
                    f_storage_array(lowering, source), NULL);
}

void f_for_each_element(FLowering *lowering, FTermList terms, FElementVisitor *visit,
                        void *context) {
    FArray all = {.position = lowering->block->position};
    FOR_EACH (term, terms) {
        const bool is_scalar = *term != NULL && (*term)->rank == 0;
        f_add_operand(&all, is_scalar ? f_scalar_array(f_materialize(lowering, *term, NULL))
                                      : f_prepare(lowering, *term));
        all.rank = *term != NULL ? MAX(all.rank, (*term)->rank) : all.rank;
    }
    take_shape(&all);
    F_FOR_ELEMENTS (nest, lowering, all.rank, all.extents, F_IN_ORDER_ROLLED, all.position) {
        const FStorage **elements = operand_elements(lowering, &all, nest.counters);
        for (size_t index = 0; index < terms.count; index++) {
            const FTerm *term = terms.items[index];
            if (term != NULL && term->rank > 0) {
                const FStorage element = f_is_designator(term)
                                             ? *elements[index]
                                             : f_scalar_copy(lowering, elements[index]);
                elements[index] = arena_copy(&element, sizeof element);
            }
        }
        visit(lowering, elements, context);
    }
}
