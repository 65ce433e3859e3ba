/* Designators: variables, components, elements, sections, substrings and complex parts. An element
 * of a section is always reached by subscripts of the array that the section is taken from. */
#include "analysis/polynomial.h"
#include "front/fortran/lower/arrays.h"

bool f_is_designator(const FTerm *term) {
    return term->kind == F_TERM_SYMBOL || term->kind == F_TERM_COMPONENT ||
           term->kind == F_TERM_ELEMENT || term->kind == F_TERM_SUBSTRING ||
           term->kind == F_TERM_PART;
}

static FStorage element_at(const FStorage *array, FCounters indices, Position position) {
    IrSubscriptList subscripts = {0};
    for (size_t axis = 0; axis < array->rank; axis++) {
        const IrDimension *dimension = &array->axes[axis];
        LIST_APPEND(&subscripts, (IrSubscript){indices[axis], dimension->lower, dimension->stride,
                                               dimension->extent});
    }
    const IrExpression *place = ir_at(ir_element(array->base, subscripts), position);
    if (array->type.category != F_CHARACTER) {
        return f_scalar_of(array->type, place);
    }
    return (FStorage){.type = array->type,
                      .base = ir_address(place),
                      .length = array->length,
                      .is_contiguous = true};
}

FStorage f_component_storage(const FStorage *record, const FComponent *component,
                             Position position) {
    if (component->field == NULL || (component->type.is_polymorphic && component->shape.rank > 0) ||
        (component->attributes & F_EXTERNAL) != 0) {
        f_refuse(position, "the component '%s' is not supported in device code, for its type",
                 component->name);
    }
    const IrExpression *place = ir_at(ir_field(record->place, component->field), position);
    if ((component->attributes & (F_ALLOCATABLE | F_POINTER)) != 0) {
        return f_described_storage(component->type, component->shape.rank, component->attributes,
                                   place);
    }
    return f_fixed_storage(component->type, component->shape, place, position);
}

static FStorage substring_of(const FStorage *string, const FStep *step) {
    const IrExpression *first = LIST_AT(step->values, 0);
    const IrExpression *last = LIST_AT(step->values, 1);
    const IrExpression *skipped = first == NULL ? ir_size(0) : size_difference(first, ir_size(1));
    const IrExpression *length = size_difference(last == NULL ? string->length : last, skipped);
    return (FStorage){
        .type = step->term->type,
        .base =
            ir_is_integer(skipped, 0) ? string->base : ir_address(ir_index(string->base, skipped)),
        .length =
            first != NULL && ir_equal(first, last) ? ir_size(1) : size_greatest(length, ir_size(0)),
        .is_contiguous = true};
}

static FStorage take_step(const FStorage *storage, const FStep *step) {
    const FTerm *term = step->term;
    switch (term->kind) {
    case F_TERM_COMPONENT:
        return f_component_storage(storage, term->component, term->position);
    case F_TERM_ELEMENT:
        return element_at(storage, step->values.items, term->position);
    case F_TERM_SUBSTRING:
        return substring_of(storage, step);
    default:
        return f_scalar_of(term->type,
                           ir_at(ir_part(storage->place, term->integer != 0), term->position));
    }
}

static FStep step_of(FLowering *lowering, const FTerm *term) {
    FStep step = {.term = term};
    FOR_EACH (operand, term->operands) {
        LIST_APPEND(&step.values,
                    *operand == NULL ? NULL : f_hold(lowering, f_value(lowering, *operand)));
    }
    return step;
}

/* What is held stays put when the pointer that led to it moves on. */
static FStorage held_target(FLowering *lowering, FStorage storage, FAttributes attributes) {
    if (lowering->holding != F_HOLD_ALL || storage.descriptor == NULL ||
        (attributes & F_POINTER) == 0) {
        return storage;
    }
    IrDimension *axes = arena_allocate(storage.rank * sizeof *axes);
    for (size_t axis = 0; axis < storage.rank; axis++) {
        axes[axis] = (IrDimension){f_hold(lowering, storage.axes[axis].lower),
                                   f_hold(lowering, storage.axes[axis].extent),
                                   f_hold(lowering, storage.axes[axis].stride)};
    }
    storage.axes = axes;
    storage.descriptor = NULL;
    storage.variable = NULL;
    if (storage.place != NULL) {
        storage.place = ir_dereference(f_hold(lowering, ir_address(storage.place)));
    } else {
        storage.base = f_hold(lowering, storage.base);
    }
    return storage;
}

/* A scalar, or a whole array. */
static FStorage unsectioned(FLowering *lowering, const FTerm *term) {
    if (!f_is_designator(term)) {
        return f_materialize(lowering, term, NULL);
    }
    if (term->kind == F_TERM_SYMBOL) {
        FStorage storage = *f_storage(lowering, term->symbol, term->position);
        if (storage.place != NULL) {
            storage.place = ir_at(storage.place, term->position);
        }
        return held_target(lowering, storage, term->symbol->attributes);
    }
    const FStorage base = unsectioned(lowering, term->base);
    const FStep step = step_of(lowering, term);
    return held_target(lowering, take_step(&base, &step),
                       term->kind == F_TERM_COMPONENT ? term->component->attributes : 0);
}

FStorage f_scalar_designator(FLowering *lowering, const FTerm *term) {
    FStorage storage = unsectioned(lowering, term);
    const FSymbol *root = f_root_symbol(term);
    if (root != NULL && (root->attributes & F_VOLATILE) != 0 && storage.place != NULL) {
        storage.place = ir_volatile(storage.place);
    }
    return storage;
}

/* ---- Sections ---- */

static FSubscript full_subscript(const IrDimension *dimension) {
    return (FSubscript){dimension->lower, ir_size(1), dimension->extent, NULL, true, true};
}

static FReference *whole_reference(FStorage storage, const FTerm *part, Position position) {
    FReference *reference = NEW(FReference);
    *reference = (FReference){storage, part, .is_whole = true, .position = position};
    for (size_t axis = 0; axis < storage.rank; axis++) {
        reference->subscripts[axis] = full_subscript(&storage.axes[axis]);
    }
    return reference;
}

static const IrExpression *triplet_part(FLowering *lowering, const FTerm *triplet, size_t index) {
    const FTerm *part = LIST_AT(triplet->operands, index);
    return part == NULL ? NULL : f_hold(lowering, f_size_value(lowering, part));
}

/* The difference as a constant, for i and i + 2 and their like; else null. */
static const IrExpression *constant_distance(const IrExpression *first, const IrExpression *last) {
    int64_t distance = 0;
    return polynomial_is_constant(
               polynomial_subtract(polynomial_of(last, NULL), polynomial_of(first, NULL)),
               &distance)
               ? ir_size(distance)
               : NULL;
}

static FSubscript range_subscript(FLowering *lowering, const FTerm *triplet,
                                  const IrDimension *dimension) {
    const IrExpression *first = triplet_part(lowering, triplet, 0);
    const IrExpression *last = triplet_part(lowering, triplet, 1);
    const IrExpression *step = triplet_part(lowering, triplet, 2);
    FSubscript subscript = {.first = first != NULL ? first : dimension->lower,
                            .step = step != NULL ? step : ir_size(1),
                            .starts_at_lower = first == NULL || ir_equal(first, dimension->lower),
                            .ends_at_upper = last == NULL};
    if (ir_is_integer(subscript.step, 0) || (last == NULL && dimension->extent == NULL)) {
        f_refuse(triplet->position, "a section needs an upper bound, and a stride other than zero");
    }
    if (subscript.starts_at_lower && last == NULL && ir_is_integer(subscript.step, 1)) {
        return full_subscript(dimension);
    }
    if (last == NULL) {
        last = size_sum(dimension->extent, size_difference(dimension->lower, ir_size(1)));
    }
    const IrExpression *distance = constant_distance(subscript.first, last);
    const IrExpression *span =
        distance != NULL ? size_sum(distance, subscript.step)
                         : size_difference(last, size_difference(subscript.first, subscript.step));
    subscript.extent = ir_is_integer(subscript.step, -1) ? ir_unary(IR_NEGATE, span)
                                                         : size_quotient(span, subscript.step);
    subscript.ends_at_upper |= subscript.starts_at_lower && ir_is_integer(subscript.step, 1) &&
                               ir_equal(subscript.extent, dimension->extent);
    return subscript;
}

static FSubscript subscript_of(FLowering *lowering, const FTerm *term,
                               const IrDimension *dimension) {
    if (term->kind == F_TERM_TRIPLET) {
        return range_subscript(lowering, term, dimension);
    }
    if (term->rank == 0) {
        return (FSubscript){.first = f_hold(lowering, f_value(lowering, term))};
    }
    const FArray *vector = f_prepare(lowering, term);
    vector = lowering->holding == F_HOLD_NOTHING ? f_cheapened(lowering, vector)
                                                 : f_evaluated(lowering, vector);
    return (FSubscript){.extent = vector->extents[0], .vector = vector};
}

static bool has_section_subscript(const FTerm *term) {
    FOR_EACH (operand, term->operands) {
        if ((*operand)->kind == F_TERM_TRIPLET || (*operand)->rank > 0) {
            return true;
        }
    }
    return false;
}

static FReference *reference_of(FLowering *lowering, const FTerm *term) {
    if (term->kind == F_TERM_ELEMENT && has_section_subscript(term)) {
        FReference *reference =
            whole_reference(unsectioned(lowering, term->base), term->base, term->position);
        reference->is_whole = false;
        for (size_t axis = 0; axis < term->operands.count; axis++) {
            reference->subscripts[axis] =
                subscript_of(lowering, term->operands.items[axis], &reference->storage.axes[axis]);
        }
        return reference;
    }
    if (term->rank == 0) {
        return whole_reference(f_scalar_designator(lowering, term), term, term->position);
    }
    if (!f_is_designator(term) || term->kind == F_TERM_SYMBOL ||
        (term->kind == F_TERM_COMPONENT && term->base->rank == 0)) {
        return whole_reference(unsectioned(lowering, term), term, term->position);
    }
    FReference *reference = reference_of(lowering, term->base);
    reference->is_whole = false;
    LIST_APPEND(&reference->steps, step_of(lowering, term));
    return reference;
}

const FReference *f_reference(FLowering *lowering, const FTerm *term) {
    return reference_of(lowering, term);
}

static bool is_scalar(const FSubscript *subscript) {
    return subscript->step == NULL && subscript->vector == NULL;
}

static FStorage after_steps(const FReference *reference, FCounters indices) {
    FStorage element = element_at(&reference->storage, indices, reference->position);
    FOR_EACH (step, reference->steps) {
        element = take_step(&element, step);
    }
    return element;
}

/* A vector subscript stands at the lower bound. */
static FStorage first_element(const FReference *reference) {
    const IrExpression *indices[F_RANK_LIMIT] = {0};
    for (size_t axis = 0; axis < reference->storage.rank; axis++) {
        const FSubscript *subscript = &reference->subscripts[axis];
        indices[axis] =
            subscript->vector != NULL ? reference->storage.axes[axis].lower : subscript->first;
    }
    return after_steps(reference, indices);
}

static FStorage referenced_element(FLowering *lowering, const FArray *array, FCounters counters) {
    const FReference *reference = array->reference;
    const IrExpression *indices[F_RANK_LIMIT] = {0};
    for (size_t axis = 0; axis < reference->storage.rank; axis++) {
        const FSubscript *subscript = &reference->subscripts[axis];
        if (subscript->vector != NULL) {
            indices[axis] = f_element_value(lowering, subscript->vector, counters++);
        } else if (subscript->step != NULL) {
            indices[axis] = size_sum(size_product(*counters++, subscript->step), subscript->first);
        } else {
            indices[axis] = subscript->first;
        }
    }
    FStorage element = after_steps(reference, indices);
    element.is_present = array->is_present;
    return element;
}

FArray *f_reference_array(const FReference *reference) {
    if (reference->storage.rank == 0) {
        return f_scalar_array(reference->storage);
    }
    const FStorage first = first_element(reference);
    FArray *array = NEW(FArray);
    *array = (FArray){.type = first.type,
                      .position = reference->position,
                      .length = first.length,
                      .is_present = reference->is_whole ? reference->storage.is_present : NULL,
                      .element = referenced_element,
                      .reference = reference};
    for (size_t axis = 0; axis < reference->storage.rank; axis++) {
        const FSubscript *subscript = &reference->subscripts[axis];
        if (!is_scalar(subscript)) {
            array->extents[array->rank++] = subscript->extent;
            f_add_operand(array, subscript->vector);
        }
    }
    return array;
}

const FArray *f_storage_array(FLowering *lowering, const FStorage *storage) {
    return f_reference_array(whole_reference(*storage, NULL, lowering->block->position));
}

/* Full dimensions, then at most one range with no gaps, then only scalars. */
static bool is_surely_contiguous(const FReference *reference) {
    bool is_contiguous = reference->storage.is_contiguous && reference->steps.count == 0;
    bool is_full = true;
    for (size_t axis = 0; axis < reference->storage.rank; axis++) {
        const FSubscript *subscript = &reference->subscripts[axis];
        is_contiguous &= is_scalar(subscript) || (is_full && ir_is_integer(subscript->step, 1));
        is_full &= subscript->starts_at_lower && subscript->ends_at_upper;
    }
    return is_contiguous;
}

bool f_section_storage(const FReference *reference, FStorage *section) {
    const FStorage *whole = &reference->storage;
    if (reference->is_whole) {
        *section = *whole;
        return true;
    }
    *section = first_element(reference);
    section->base = section->place != NULL ? ir_address(section->place) : section->base;
    section->place = NULL;
    const int64_t outer_size = whole->base->type->element->size;
    const int64_t inner_size = section->base->type->element->size;
    if (inner_size == 0 || outer_size % inner_size != 0) {
        return false;
    }
    IrDimension *axes = arena_allocate(whole->rank * sizeof *axes);
    for (size_t axis = 0; axis < whole->rank; axis++) {
        const FSubscript *subscript = &reference->subscripts[axis];
        if (subscript->vector != NULL) {
            return false;
        }
        if (subscript->step != NULL) {
            const IrExpression *stride = size_product(whole->axes[axis].stride, subscript->step);
            axes[section->rank++] =
                (IrDimension){ir_size(1), subscript->extent,
                              size_product(stride, ir_size(outer_size / inner_size))};
        }
    }
    section->axes = axes;
    section->is_contiguous = is_surely_contiguous(reference);
    return true;
}
