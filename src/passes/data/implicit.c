/* Makes an item for each array, record and pointer's target that a construct uses without a visible
 * clause. Its section is the bounding box of the accesses. */
#include "passes/data/implicit.h"

#include "analysis/clauses.h"
#include "analysis/footprint.h"
#include "analysis/scalars.h"
#include "ir/dump.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/data/sharing.h"

#include <string.h>

typedef struct {
    const Region *region;
    IrConstruct *construct;
    Trace trace;
    IrVariableList used;
    bool goes_anywhere; /* some access is through a pointer that could not be followed */
} Inference;

/* A pointer that escapes matters only if something may come back through it. */
static AccessSet accesses_to(const Inference *inference, Origin object) {
    AccessSet found = {0};
    FOR_EACH (access, inference->trace.accesses) {
        const Origins origins = location_origins(&access->location);
        if (has_origin(&origins, object) && (!access->is_escape || inference->goes_anywhere)) {
            LIST_APPEND(&found, access);
        }
    }
    return found;
}

/* The accesses through the pointers that these accesses load from an array. */
static AccessSet accesses_to_rows(const Inference *inference, AccessSet table) {
    AccessSet found = {0};
    FOR_EACH (access, inference->trace.accesses) {
        const Symbol *row = find_symbol(access->location.base.variable);
        bool is_row = false;
        FOR_EACH (load, table) {
            is_row |=
                row != NULL && row->table != NULL && row->table == (*load)->location.base.variable;
        }
        if (is_row) {
            LIST_APPEND(&found, access);
        }
    }
    return found;
}

static bool has_write(AccessSet accesses) {
    FOR_EACH (access, accesses) {
        if ((*access)->is_write) {
            return true;
        }
    }
    return false;
}

static const IrExpression *span(Polynomial low, Polynomial high) {
    return polynomial_expression(
        polynomial_add(polynomial_subtract(high, low), polynomial_constant(1)));
}

static const char *c_section_text(const Footprint *box) {
    const char *text = "";
    FOR_EACH (side, box->sides) {
        const IrExpression *first = polynomial_expression(side->range.shown_low);
        text = arena_format(
            "%s[%s:%s]", text, ir_is_integer(first, 0) ? "" : ir_expression_text(first),
            ir_expression_text(span(side->range.shown_low, side->range.shown_high)));
    }
    return text;
}

static const char *bound_text(Polynomial distance, const IrExpression *lower) {
    WrapList wraps = {0};
    return ir_expression_text(polynomial_expression(
        lower == NULL ? distance : polynomial_add(distance, polynomial_of(lower, &wraps))));
}

/* All of a dimension is a colon, unless the program has plain names for its bounds. */
static const char *fortran_range_text(const Range *range, const IrSubscript *subscript) {
    const char *text = arena_format("%s:%s", bound_text(range->shown_low, subscript->lower),
                                    bound_text(range->shown_high, subscript->lower));
    WrapList wraps = {0};
    const bool is_whole =
        subscript->extent != NULL && range->shown_low.count == 0 &&
        polynomial_equal(polynomial_add(range->shown_high, polynomial_constant(1)),
                         polynomial_of(subscript->extent, &wraps));
    return is_whole && strchr(text, '(') != NULL ? ":" : text;
}

/* A flat box has no notation. */
static const char *fortran_section_text(const Footprint *box, const IrExpression *model) {
    const char *text = "";
    for (size_t i = 0; i < box->sides.count && box->sides.count == model->subscripts.count; i++) {
        text = arena_format(
            "%s%c%s%s", text, i == 0 ? '(' : ',',
            fortran_range_text(&box->sides.items[i].range, &model->subscripts.items[i]),
            i + 1 == box->sides.count ? ")" : "");
    }
    return text;
}

static void add_box(IrDataItem *item, const Footprint *box, const Access *model) {
    const bool is_fortran = ir_notation()->is_fortran;
    item->element_size = ir_size(box->element->size);
    item->is_unsure |= !box->is_tight;
    item->text = arena_format("%s%s", item->text,
                              is_fortran ? fortran_section_text(box, model->location.path.items[0])
                                         : c_section_text(box));
    for (size_t i = 0; i < box->sides.count; i++) {
        const BoxSide *side = &box->sides.items[is_fortran ? box->sides.count - 1 - i : i];
        const Range *range = &side->range;
        const IrExpression *first = polynomial_expression(range->low);
        const IrExpression *length = span(range->low, range->high);
        if (!ir_is_integer(first, 0)) {
            first = ir_select(range->condition, first, ir_size(0));
        }
        LIST_APPEND(&item->ranges,
                    (IrRange){safe_expression(first),
                              safe_expression(ir_select(range->condition, length, ir_size(0))),
                              ir_binary(IR_MULTIPLY, side->stride, item->element_size), false});
    }
}

/* A box that is not tight could leave a row, so it is made flat. */
static Footprint box_of(AccessSet accesses) {
    const Footprint box = find_footprint(accesses, false);
    return box.unbounded == NULL && !box.is_tight && box.sides.count > 1
               ? find_footprint(accesses, true)
               : box;
}

static void expect_present(IrDataItem *item) {
    item->action = IR_DATA_PRESENT;
    item->text = item->name;
    item->ranges.count = 0;
    item->element_size = ir_size(0);
    item->is_unsure = false;
}

static void give_up(IrDataItem *item, const Access *access) {
    expect_present(item);
    item->unknown_extent =
        access->is_escape || access->location.is_wild
            ? arena_format("the compiler cannot follow the pointer at line %u",
                           access->position.line)
            : arena_format("the compiler finds no bounds for %s at line %u",
                           ir_expression_text(access->place), access->position.line);
}

/* Goes on through arrays of pointers, as a[0:n][0:m] does in a clause. */
static void infer_section(const Inference *inference, IrDataItem *item, AccessSet accesses) {
    for (;;) {
        const AccessSet rows =
            has_write(accesses) ? (AccessSet){0} : accesses_to_rows(inference, accesses);
        const Footprint box = rows.count > 0 ? find_footprint(accesses, true) : box_of(accesses);
        if (box.unbounded != NULL) {
            give_up(item, box.unbounded);
            return;
        }
        add_box(item, &box, LIST_AT(accesses, 0));
        if (rows.count == 0) {
            item->action = !has_write(accesses) ? IR_DATA_COPYIN
                           : box.is_overwritten ? IR_DATA_COPYOUT
                                                : IR_DATA_COPY;
            return;
        }
        item->ranges.items[item->ranges.count - 1].is_indirect = true;
        accesses = rows;
    }
}

static bool is_known_at_entry(const Inference *inference, const IrExpression *expression) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, expression);
    const IrVariableList assigned = ir_assigned_variables(inference->construct->body);
    FOR_EACH (variable, mentioned) {
        if ((*variable)->storage != IR_STORAGE_CAPTURED || ir_has_variable(assigned, *variable)) {
            return false;
        }
    }
    return expression == NULL || !ir_loads(expression);
}

/* A reduction stores to all of its section, whichever elements the loop touches. */
static bool take_reduced_section(const Inference *inference, IrDataItem *item) {
    const IrReduction *reduction = any_reduction(inference->construct, item->variable);
    if (reduction == NULL || reduction->item.length == NULL ||
        !is_known_at_entry(inference, reduction->item.lower) ||
        !is_known_at_entry(inference, reduction->item.length)) {
        return false;
    }
    const IrPrivate *section = &reduction->item;
    item->action = IR_DATA_COPY;
    item->text = section->text;
    item->element_size = ir_size(item->variable->type->element->size);
    LIST_APPEND(&item->ranges, (IrRange){section->lower == NULL ? ir_size(0) : section->lower,
                                         section->length, item->element_size, false});
    return true;
}

static IrDataItem new_item(const Inference *inference, IrVariable *variable) {
    return (IrDataItem){.text = variable->name,
                        .name = variable->name,
                        .position = inference->construct->position,
                        .object = variable->object,
                        .is_implicit = true,
                        .variable = variable};
}

static const IrHostValue *host_value_of(const IrConstruct *construct, const IrVariable *variable) {
    FOR_EACH (value, construct->host_values) {
        if (value->variable == variable) {
            return value;
        }
    }
    return NULL;
}

/* The input that a host value's path starts with, and whether the construct still uses that or a
 * pointer on the way, and so may load the value again. */
static const IrVariable *path_start(const Inference *inference, const IrVariable *variable,
                                    bool *is_still_used) {
    for (const IrHostValue *value;
         (value = host_value_of(inference->construct, variable)) != NULL;) {
        IrVariableList mentioned = {0};
        ir_add_mentioned(&mentioned, value->place);
        variable = mentioned.items[0];
        *is_still_used |= ir_has_variable(inference->used, variable);
    }
    return variable;
}

static bool is_member_listed(const IrConstruct *construct, const IrDataItem *member) {
    for (; construct != NULL; construct = construct->enclosing) {
        FOR_EACH (item, construct->items) {
            if (item->is_member && item->object == member->object && !item->is_implicit &&
                (item->is_target || item->action == IR_DATA_DEVICEPTR) &&
                strcmp(item->name, member->name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void take_described(IrDataItem *item) {
    const IrVariable *variable = item->variable;
    const size_t rank = variable->shape.count;
    item->element_size = ir_size(variable->type->element->size);
    for (size_t i = 0; i < rank; i++) {
        const IrDimension *dimension = &variable->shape.items[rank - 1 - i];
        LIST_APPEND(&item->ranges,
                    (IrRange){ir_size(0), dimension->extent,
                              ir_binary(IR_MULTIPLY, dimension->stride, item->element_size),
                              false});
        item->text =
            arena_format("%s%c:%s", item->text, i == 0 ? '(' : ',', i + 1 == rank ? ")" : "");
    }
}

static void take_whole(IrDataItem *item, bool is_written) {
    const IrVariable *variable = item->variable;
    const IrType *type = variable->type;
    const bool is_array = type->kind == IR_TYPE_ARRAY;
    item->action = is_written && !variable->is_constant ? IR_DATA_COPY : IR_DATA_COPYIN;
    item->text = variable->name;
    item->ranges.count = 0;
    item->unknown_extent = NULL;
    item->is_unsure = false;
    if (variable->is_described) {
        take_described(item);
        return;
    }
    for (size_t i = 0;
         is_array && !ir_notation()->is_fortran && (i == 0 || i < variable->shape.count); i++) {
        item->text = arena_format("%s[:]", item->text);
    }
    item->element_size =
        is_array && type->count == IR_UNKNOWN_COUNT
            ? ir_binary(IR_MULTIPLY, variable->element_count, ir_size(type->element->size))
            : ir_size(type->size);
}

/* A pointer that is not followed this time, as by a loop with no iterations, need lead to nothing
 * that is present. An empty section leaves no mapping. */
static void expect_only_if_used(IrDataItem *item, AccessSet accesses) {
    const IrExpression *is_used = ir_boolean(false);
    FOR_EACH (access, accesses) {
        Range range;
        if (!find_range(polynomial_constant(0), (*access)->context, &range)) {
            return;
        }
        is_used = ir_equal(is_used, range.condition) ? is_used
                                                     : ir_binary(IR_OR, is_used, range.condition);
    }
    if (ir_is_small(is_used)) {
        item->base =
            ir_select(safe_expression(is_used), item->base, ir_integer(item->base->type, 0));
    }
}

static void add_target_item(Inference *inference, IrVariable *pointer) {
    IrConstruct *construct = inference->construct;
    const VisibleClauses visible = visible_clauses(construct, pointer);
    const IrPrivate *firstprivate = find_private(construct->firstprivates, pointer);
    const AccessSet accesses = accesses_to(inference, (Origin){pointer, true});
    if (visible.names_target || visible.names_variable || visible.is_device_pointer ||
        (firstprivate != NULL && firstprivate->length != NULL) ||
        !scalar_use(construct->body, pointer).is_exposed) {
        return;
    }
    IrDataItem item = new_item(inference, pointer);
    item.is_target = true;
    item.base = ir_use(pointer);
    const IrHostValue *member = host_value_of(construct, pointer);
    if (member != NULL) {
        bool is_still_used = false;
        item.object = path_start(inference, pointer, &is_still_used)->object;
        item.is_member = true;
        item.pointer = is_still_used ? ir_address(member->place) : NULL;
    }
    if ((member != NULL && is_member_listed(construct, &item)) ||
        (accesses.count == 0 && !lives_in_memory(inference->region, pointer))) {
        return;
    }
    if (lives_in_memory(inference->region, pointer)) {
        expect_present(&item);
        item.unknown_extent = "the construct takes the address of the pointer";
    } else if (!take_reduced_section(inference, &item)) {
        if (construct->default_sharing == IR_DEFAULT_PRESENT) {
            expect_present(&item);
        } else {
            infer_section(inference, &item, accesses);
            if (pointer->is_described && (item.ranges.count == 0 || item.is_unsure)) {
                take_whole(&item, has_write(accesses));
            }
        }
        if (item.action == IR_DATA_PRESENT && item.pointer == NULL) {
            expect_only_if_used(&item, accesses);
        }
    }
    LIST_APPEND(&construct->items, item);
}

/* A scalar that lies inside a mapped record is updated in the record's device copy. */
static bool changes_member_by_name(const IrConstruct *construct) {
    const IrVariableList assigned = ir_assigned_variables(construct->body);
    FOR_EACH (input, construct->inputs) {
        const IrVariable *variable = input->variable;
        if (variable->object != NULL && variable->object->may_be_member &&
            !ir_type_is_aggregate(variable->type) && ir_has_variable(assigned, variable)) {
            return true;
        }
    }
    return false;
}

static bool has_rows(const IrDataItem *item) {
    return item->ranges.count > 0 && item->ranges.items[0].is_indirect;
}

static void add_object_item(Inference *inference, IrVariable *variable) {
    IrConstruct *construct = inference->construct;
    const IrType *type = variable->type;
    const bool is_array = type->kind == IR_TYPE_ARRAY;
    const bool has_size = !is_array || type->count != IR_UNKNOWN_COUNT ||
                          variable->element_count != NULL || variable->is_described;
    const bool is_reduced = any_reduction(construct, variable) != NULL;
    const AccessSet accesses = accesses_to(inference, (Origin){variable, false});
    IrDataItem item = new_item(inference, variable);
    item.base = ir_address(ir_use(variable));
    if (is_array && take_reduced_section(inference, &item)) {
        LIST_APPEND(&construct->items, item);
        return;
    }
    const bool expects = construct->default_sharing == IR_DEFAULT_PRESENT &&
                         ir_type_is_aggregate(type) && !is_reduced;
    if (is_array && !is_reduced && !expects && accesses.count > 0) {
        infer_section(inference, &item, accesses);
    }
    if (has_size && !has_rows(&item) && (item.ranges.count == 0 || item.is_unsure)) {
        take_whole(&item, is_reduced || has_write(accesses) ||
                              (type->kind == IR_TYPE_RECORD && changes_member_by_name(construct)) ||
                              ir_has_variable(ir_assigned_variables(construct->body), variable));
    } else if (item.element_size == NULL) {
        expect_present(&item);
    }
    if (expects) {
        item.action = IR_DATA_PRESENT;
    } else if (variable->is_constant && item.action == IR_DATA_COPY && !has_rows(&item)) {
        item.action = IR_DATA_COPYIN;
    }
    LIST_APPEND(&construct->items, item);
}

/* A store to any row counts as one to all memory, unless the runtime is told better. */
static void find_unwritten_rows(const Inference *inference, IrVariable *table) {
    const AccessSet accesses =
        accesses_to(inference, (Origin){table, table->type->kind == IR_TYPE_POINTER});
    FOR_EACH (item, inference->construct->items) {
        if (item->object == table->object && !item->is_member && !item->is_implicit &&
            has_rows(item) && accesses.count > 0) {
            IrDataItem inferred = new_item(inference, table);
            infer_section(inference, &inferred, accesses);
            item->is_unwritten =
                inferred.action == IR_DATA_COPYIN && inferred.ranges.count == item->ranges.count;
        }
    }
}

void add_implicit_items(const Region *region, IrConstruct *construct) {
    Inference inference = {region, construct, trace_scope(region, construct->body, NULL),
                           .used = ir_free_variables(construct->body)};
    FOR_EACH (access, inference.trace.accesses) {
        inference.goes_anywhere |= location_origins(&access->location).is_anywhere;
    }
    FOR_EACH (reduction, construct->reductions) {
        ir_add_variable(&inference.used, reduction->item.variable);
    }
    FOR_EACH (item, inference.used) {
        IrVariable *variable = *item;
        if (variable->storage != IR_STORAGE_CAPTURED) {
            continue;
        }
        find_unwritten_rows(&inference, variable);
        if (variable->type->kind == IR_TYPE_POINTER) {
            add_target_item(&inference, variable);
        } else if (variable->sharing == IR_SHARING_MAPPED &&
                   !visible_clauses(construct, variable).names_variable) {
            add_object_item(&inference, variable);
        }
    }
}
