/* Reductions. Each thread or gang works on a copy that starts as the operator's identity. Copies
 * are combined by shuffles within a block, and then by the gang that finishes last, always in the
 * same order, so a result does not depend on timing. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

#include <math.h>

/* For an array of at most this many elements, the whole last gang works on each in turn. */
enum { FEW_ELEMENTS = 16 };

static const IrExpression *greatest(const IrType *type) {
    if (type->kind == IR_TYPE_REAL) {
        return ir_real(type, INFINITY);
    }
    const IrType *bits = ir_integer_type(type->size, false);
    const IrExpression *ones = ir_unary(IR_COMPLEMENT, ir_integer(bits, 0));
    return ir_convert(type,
                      ir_binary(IR_SHIFT_RIGHT, ones, ir_integer(ir_int32(), type->is_signed)));
}

static const IrExpression *identity(IrOperator operation, const IrType *type) {
    switch (operation) {
    case IR_MULTIPLY:
    case IR_AND:
        return ir_constant(type, 1);
    case IR_BIT_AND:
        return ir_convert(type, ir_size(-1));
    case IR_MINIMUM:
        return greatest(type);
    case IR_MAXIMUM:
        return type->kind == IR_TYPE_REAL ? ir_real(type, -INFINITY)
                                          : ir_unary(IR_COMPLEMENT, greatest(type));
    default:
        return ir_constant(type, 0);
    }
}

static const IrExpression *combined(IrOperator operation, const IrExpression *left,
                                    const IrExpression *right) {
    const bool is_logical = operation == IR_AND || operation == IR_OR;
    const IrType *type = is_logical ? ir_bool() : left->type->size < 4 ? ir_int32() : left->type;
    return ir_convert(left->type,
                      ir_binary(operation, ir_convert(type, left), ir_convert(type, right)));
}

/* Something to do for each pair of like scalars in two objects. */
typedef struct Pairing Pairing;
struct Pairing {
    void (*emit)(const Pairing *pairing, IrStatement *output, const IrExpression *left,
                 const IrExpression *right);
    IrOperator operation;
    Lowering *lowering;
    Group inner, outer;
    IrVariable *gang; /* the variable that `right` depends on */
    const IrExpression *gangs;
    const Accumulator *accumulator;
};

static void pair_elements(const Pairing *pairing, IrStatement *output, const IrExpression *left,
                          const IrExpression *right, const IrExpression *count, IrLevels levels);

static void pair_places(const Pairing *pairing, IrStatement *output, const IrExpression *left,
                        const IrExpression *right) {
    const IrType *type = left->type;
    if (type->kind == IR_TYPE_ARRAY) {
        pair_elements(pairing, output, ir_address(left), ir_address(right), ir_size(type->count),
                      0);
    } else if (type->kind == IR_TYPE_RECORD) {
        FOR_EACH (field, type->fields) {
            pair_places(pairing, output, ir_field(left, *field), ir_field(right, *field));
        }
    } else {
        pairing->emit(pairing, output, left, right);
    }
}

static void pair_elements(const Pairing *pairing, IrStatement *output, const IrExpression *left,
                          const IrExpression *right, const IrExpression *count, IrLevels levels) {
    if (count == NULL) {
        pair_places(pairing, output, left, right);
        return;
    }
    IrLoop *loop = build_loop(output, ir_size(0), count, ir_size(1))->loop;
    loop->levels = levels;
    pair_places(pairing, loop->body, ir_index(left, ir_use(loop->index)),
                ir_index(right, ir_use(loop->index)));
}

static void emit_identity(const Pairing *pairing, IrStatement *output, const IrExpression *left,
                          const IrExpression *right) {
    (void)right;
    build_assign(output, left, identity(pairing->operation, left->type));
}

static Accumulator privatize_section(IrStatement *setup, IrStatement *code, IrReduction reduction) {
    IrVariable *variable = reduction.item.variable;
    const bool is_pointer = variable->type->kind == IR_TYPE_POINTER;
    const IrExpression *base = is_pointer ? ir_use(variable) : ir_address(ir_use(variable));
    const IrExpression *lower = reduction.item.lower == NULL ? ir_size(0) : reduction.item.lower;
    const IrExpression *count = size_greatest(reduction.item.length, ir_size(0));
    const IrExpression *partial = build_array(setup, variable, base->type->element, count);
    IrVariable *origin =
        ir_save(setup, variable->name, ir_address(ir_index(partial, ir_unary(IR_NEGATE, lower))))
            ->variable;
    if (is_pointer) {
        ir_rename(code, variable, origin);
    } else {
        relocate_variable(code, variable, origin);
    }
    return (Accumulator){reduction.operation, ir_address(ir_index(base, lower)), partial,
                         .count = count};
}

static Accumulator privatize_whole(IrStatement *setup, IrStatement *code, IrReduction reduction) {
    IrVariable *variable = reduction.item.variable;
    const IrType *type = variable->type;
    if (type->kind != IR_TYPE_ARRAY) {
        IrVariable *partial = ir_temporary(setup, variable->name, type);
        ir_rename(code, variable, partial);
        return (Accumulator){reduction.operation, ir_use(variable), .partial = ir_use(partial)};
    }
    const IrExpression *count =
        type->count == IR_UNKNOWN_COUNT ? variable->element_count : ir_size(type->count);
    const IrExpression *partial = build_array(setup, variable, type->element, count);
    ir_rename(code, variable, partial->operands.items[0]->variable);
    return (Accumulator){reduction.operation, ir_address(ir_use(variable)), partial,
                         .count = count};
}

Accumulator privatize(IrStatement *setup, IrStatement *code, IrReduction reduction) {
    const Accumulator accumulator = reduction.item.length == NULL
                                        ? privatize_whole(setup, code, reduction)
                                        : privatize_section(setup, code, reduction);
    const Pairing pairing = {.emit = emit_identity, .operation = reduction.operation};
    pair_elements(&pairing, setup, accumulator.partial, accumulator.partial, accumulator.count, 0);
    return accumulator;
}

static void emit_group_total(const Pairing *pairing, IrStatement *output,
                             const IrExpression *target, const IrExpression *partial) {
    /* The lanes of a worker all hold that worker's copy, which must count once. */
    const IrExpression *counts = size_is_equal(index_in_group(pairing->inner.scope), ir_size(0));
    const IrExpression *total = ir_save(
        output, "total", ir_select(counts, partial, identity(pairing->operation, partial->type)));
    const IrExpression *other = ir_use(ir_temporary(output, "other", total->type));
    group_call(output, "reduce", pairing->outer,
               IR_LIST(total, other, combined(pairing->operation, total, other)));
    lower_for_device(
        pairing->lowering, output,
        ir_assign(target, combined(pairing->operation, target, total), output->position),
        pairing->outer);
}

void combine_in_group(Lowering *lowering, IrStatement *output, const Accumulator *accumulator,
                      Group inner, Group outer) {
    /* Neighbouring workers need not have arrays of one length. */
    outer.mask = accumulator->count == NULL ? outer.mask : NULL;
    const Pairing pairing = {.emit = emit_group_total,
                             .operation = accumulator->operation,
                             .lowering = lowering,
                             .inner = inner,
                             .outer = outer};
    pair_elements(&pairing, output, accumulator->target, accumulator->partial, accumulator->count,
                  0);
}

static void emit_copy(const Pairing *pairing, IrStatement *output, const IrExpression *left,
                      const IrExpression *right) {
    (void)pairing;
    build_assign(output, left, right);
}

static const IrExpression *value_before(const Accumulator *accumulator,
                                        const IrExpression *target) {
    const IrExpression *stored =
        target->type->kind != IR_TYPE_COMPLEX ? ir_volatile(target) : target;
    return accumulator->knows_start == NULL
               ? stored
               : ir_select(accumulator->knows_start, accumulator->start, stored);
}

/* Other gangs wrote the partial results, so they are read as volatile, past any cache. */
static void emit_gang_total(const Pairing *pairing, IrStatement *output, const IrExpression *target,
                            const IrExpression *partial) {
    const bool is_word = partial->type->kind != IR_TYPE_COMPLEX;
    const IrExpression *total =
        ir_save(output, "total", identity(pairing->operation, target->type));
    IrLoop *loop = build_loop(output, ir_size(0), pairing->gangs, ir_size(1))->loop;
    if (pairing->outer.scope != SCOPE_THREAD) {
        loop->levels = IR_VECTOR;
        loop->batch = 4;
        LIST_APPEND(&loop->clauses.reductions, (IrReduction){.item.variable = total->variable,
                                                             .operation = pairing->operation});
    }
    partial = ir_substitute(partial, pairing->gang, ir_use(loop->index));
    const IrExpression *value =
        is_word ? ir_volatile(partial)
                : ir_binary(IR_MAKE_COMPLEX, ir_volatile(ir_part(partial, false)),
                            ir_volatile(ir_part(partial, true)));
    build_assign(loop->body, total, combined(pairing->operation, total, value));
    build_assign(output, target,
                 combined(pairing->operation, value_before(pairing->accumulator, target), total));
}

/* One gang's copy in the array of all: a place, or with a count, a pointer. */
static const IrExpression *slot_of(const IrExpression *slots, const Accumulator *accumulator,
                                   const IrExpression *gang) {
    return accumulator->count == NULL
               ? ir_index(slots, gang)
               : ir_address(ir_index(slots, size_product(gang, accumulator->count)));
}

/* What every gang does with its copies, and what the last then does. */
typedef struct {
    IrStatement *stores, *totals;
} Combination;

static const IrExpression *all_gangs(void) {
    return size_product(gang_count(0), size_product(gang_count(1), gang_count(2)));
}

static void combine_in_order(Lowering *lowering, Combination code, const Accumulator *accumulator,
                             Group group) {
    const IrLevels lanes = group.scope == SCOPE_THREAD ? 0 : IR_VECTOR;
    const IrExpression *count = accumulator->count;
    const IrType *element =
        count == NULL ? accumulator->partial->type : accumulator->partial->type->element;
    const IrExpression *slots = request_scratch(lowering, "reduction", element,
                                                count == NULL ? ir_size(1) : count, SCOPE_BLOCK);
    pair_elements(&(Pairing){.emit = emit_copy}, code.stores,
                  slot_of(slots, accumulator, gang_number()), accumulator->partial, count, lanes);

    const bool is_few =
        count == NULL || (count->kind == IR_INTEGER && count->integer <= FEW_ELEMENTS);
    const Pairing pairing = {.emit = emit_gang_total,
                             .operation = accumulator->operation,
                             .outer = is_few ? group : ONE_THREAD,
                             .gang =
                                 ir_new_variable("gang", ir_int64(), IR_STORAGE_LOCAL, NO_POSITION),
                             .gangs = all_gangs(),
                             .accumulator = accumulator};
    pair_elements(&pairing, code.totals, accumulator->target,
                  slot_of(slots, accumulator, ir_use(pairing.gang)), count, is_few ? 0 : lanes);
}

static bool is_real_extreme(const Accumulator *accumulator) {
    return accumulator->count == NULL && accumulator->partial->type->kind == IR_TYPE_REAL &&
           (accumulator->operation == IR_MINIMUM || accumulator->operation == IR_MAXIMUM);
}

/* A minimum is kept as the maximum of the negatives. */
static const IrExpression *as_maximum(const Accumulator *accumulator, const IrExpression *value) {
    return accumulator->operation == IR_MINIMUM ? ir_unary(IR_NEGATE, value) : value;
}

/* No order can change an extreme, so blocks keep it in one word, and the last has nothing to add
 * up. Both parts are for one thread. */
static void combine_extreme(const Lowering *lowering, Combination code,
                            const Accumulator *accumulator) {
    const IrType *real = ir_real_type(8);
    const IrExpression *target = accumulator->target;
    const IrExpression *word = build_call(lowering->host, "wide_counter",
                                          ir_pointer_type(ir_integer_type(8, false)), NO_ARGUMENTS);
    build_call(code.stores, "offer_maximum", ir_void(),
               IR_LIST(word, as_maximum(accumulator, ir_convert(real, accumulator->partial))));
    const IrExpression *total =
        as_maximum(accumulator, build_call(code.totals, "take_maximum", real, IR_LIST(word)));
    build_assign(code.totals, target,
                 combined(accumulator->operation, value_before(accumulator, target),
                          ir_convert(target->type, total)));
}

static void lower_combination(Lowering *lowering, IrStatement *output, IrStatement *for_group,
                              IrStatement *for_one, Group group) {
    lower_for_device(lowering, output, for_group, group);
    if (for_one->block.statements.count > 0) {
        lower_for_device(lowering, on_first_thread(lowering, output, group), for_one, ONE_THREAD);
    }
}

void combine_gangs(Lowering *lowering, IrStatement *output, AccumulatorList accumulators,
                   Group group) {
    const Combination ordered = {ir_block(output->position), ir_block(output->position)};
    const Combination extremes = {ir_block(output->position), ir_block(output->position)};
    FOR_EACH (accumulator, accumulators) {
        if (group.scope == SCOPE_BLOCK && lowering->watch == NULL && is_real_extreme(accumulator)) {
            combine_extreme(lowering, extremes, accumulator);
        } else {
            combine_in_order(lowering, ordered, accumulator, group);
        }
    }
    lower_combination(lowering, output, ordered.stores, extremes.stores, group);
    const IrExpression *counter = build_call(
        lowering->host, "counter", ir_pointer_type(ir_integer_type(4, false)), NO_ARGUMENTS);
    const IrExpression *is_last =
        build_call(output, "arrives_last", ir_bool(), IR_LIST(counter, all_gangs()));
    IrStatement *last = build_if(output, is_last);
    lower_combination(lowering, last, ordered.totals, extremes.totals, group);
    if (lowering->processor == IR_ON_GPU) {
        const IrExpression *signal =
            build_call(lowering->host, "signal", counter->type, NO_ARGUMENTS);
        build_call(last, "announce", ir_void(), IR_LIST(signal));
    }
}
