/* Emits iterations of a parallel nest, one at a time or several side by side.
 *
 * The iterations are independent, so their statements may be interleaved in any way that keeps the
 * order within each. A batch does all its loads for one statement before any of its stores, which
 * keeps several loads in flight and lets neighbouring iterations share them, with no need to know
 * whether pointers alias. Only a reduction's variable is common to them: from its first mention to
 * its last, each iteration runs alone. */
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

IrExpressionList unflatten(IrStatement *output, const IrExpression *number,
                           IrExpressionList trips) {
    IrExpressionList numbers = ir_list(trips.count, trips.items);
    for (size_t index = trips.count - 1; index > 0; index--) {
        const IrExpression *rest =
            ir_save(output, "rest", size_quotient(number, trips.items[index]));
        numbers.items[index] = size_difference(number, size_product(rest, trips.items[index]));
        number = rest;
    }
    numbers.items[0] = number;
    return numbers;
}

static bool is_only_read(IrStatement *body, const IrVariable *variable) {
    return !ir_has_variable(ir_escaping_variables(body), variable) &&
           !ir_has_variable(ir_assigned_variables(body), variable);
}

static const IrExpression *bind_index(IrStatement *output, const IrLoop *loop, IrStatement *body,
                                      const IrExpression *number) {
    const IrExpression *value = ir_far_index_at(loop, number);
    if (value->kind == IR_INTEGER && is_only_read(body, loop->index)) {
        ir_substitute_all(body, loop->index, value);
        return value;
    }
    value = ir_save(output, loop->index->name, value);
    ir_rename(body, loop->index, value->variable);
    return value;
}

static IrExpressionList bind_indices(IrStatement *output, LoopList loops, IrStatement *body,
                                     IrExpressionList numbers) {
    IrExpressionList indices = {0};
    for (size_t index = 0; index < numbers.count; index++) {
        LIST_APPEND(&indices, bind_index(output, loops.items[index], body, numbers.items[index]));
    }
    return indices;
}

void emit_iteration(IrStatement *output, LoopList loops, IrStatement *body,
                    IrExpressionList numbers, bool is_last_use) {
    IrStatement *copy = is_last_use ? body : ir_clone(body);
    bind_indices(output, loops, copy, numbers);
    ir_append(output, copy);
}

static void flatten(Strand *strand, IrStatement *statement) {
    if (statement->kind != IR_BLOCK || statement->block.exit != NULL) {
        LIST_APPEND(&strand->statements, statement);
        return;
    }
    FOR_EACH (local, statement->block.locals) {
        LIST_APPEND(&strand->locals, *local);
    }
    FOR_EACH (child, statement->block.statements) {
        flatten(strand, *child);
    }
}

Strand flat_strand(IrStatement *body) {
    Strand strand = {.escaping = ir_escaping_variables(body)};
    flatten(&strand, body);
    return strand;
}

typedef struct {
    IrExpressionList loads, values;
    bool takes_address;
} Loads;

/* Finds the outermost loads that are always evaluated. */
static bool find_load(const IrExpression *expression, void *context) {
    Loads *found = context;
    const bool is_conditional = ir_is_conditional(expression);
    if (is_conditional) {
        ir_visit_expression(expression->operands.items[0], find_load, context);
        return false;
    }
    if (ir_is_place(expression) && ir_place_variable(expression) == NULL) {
        LIST_APPEND(&found->loads, expression);
    }
    return !ir_is_place(expression) && expression->kind != IR_ADDRESS;
}

static const IrExpression *use_loaded(const IrExpression *expression, void *context) {
    Loads *found = context;
    for (size_t index = 0; index < found->loads.count; index++) {
        if (expression == found->loads.items[index]) {
            return found->values.items[index];
        }
        found->takes_address |=
            expression->kind == IR_ADDRESS && ir_place_variable(expression->operands.items[0]) ==
                                                  found->values.items[index]->variable;
    }
    return expression;
}

static void load_ahead(IrStatement *output, IrStatement *statement) {
    if (statement->kind != IR_IF && statement->kind != IR_ASSIGN) {
        return;
    }
    const IrExpression **value =
        statement->kind == IR_IF ? &statement->branch.condition : &statement->assign.value;
    Loads found = {0};
    ir_visit_expression(*value, find_load, &found);
    FOR_EACH (load, found.loads) {
        LIST_APPEND(&found.values, ir_save(output, "loaded", *load));
    }
    const IrExpression *rewritten = ir_rewrite(*value, use_loaded, &found);
    *value = found.takes_address ? *value : rewritten;
}

/* A stand-in for an iteration past the end changes nothing but its own locals. */
static void emit_guarded(IrStatement *output, const Strand *strand, IrStatement *statement,
                         const IrExpression *is_real, bool is_in_step) {
    const IrExpression *place = statement->kind == IR_ASSIGN ? statement->assign.place : NULL;
    const bool is_own = place != NULL && ir_has_variable(strand->locals, ir_place_variable(place));
    if (is_real == NULL || (is_in_step && is_own)) {
        ir_append(output, statement);
    } else if (is_in_step && place != NULL && place->kind == IR_VARIABLE &&
               place->variable->is_temporary && !ir_loads(statement->assign.value)) {
        build_assign(output, place, ir_select(is_real, statement->assign.value, place));
    } else {
        ir_append(build_if(output, is_real), statement);
    }
}

/* An iteration's index as the first iteration's plus a constant; null if it is not that. */
static const IrExpression *from_first(const IrLoop *loop, const IrExpression *first_index,
                                      const IrExpression *first, const IrExpression *number) {
    if (ir_equal(number, first)) {
        return first_index;
    }
    if (number->kind != IR_BINARY || number->operation != IR_ADD ||
        !ir_equal(number->operands.items[0], first) ||
        number->operands.items[1]->kind != IR_INTEGER ||
        (!ir_is_integer(loop->step, 1) && !ir_is_integer(loop->step, -1)) ||
        number->type != first_index->type) {
        return NULL;
    }
    return ir_binary(loop->step->integer > 0 ? IR_ADD : IR_SUBTRACT, first_index,
                     number->operands.items[1]);
}

/* Neighbours' addresses then differ by constants, as far as the device's compiler can see. */
static void bind_beside_first(IrStatement *output, LoopList loops, IrStatement *body,
                              const Iteration *first, IrExpressionList first_indices,
                              const Iteration *iteration) {
    for (size_t index = 0; index < first_indices.count; index++) {
        const IrLoop *loop = loops.items[index];
        const IrExpression *number = iteration->numbers.items[index];
        const IrExpression *value =
            from_first(loop, first_indices.items[index], first->numbers.items[index], number);
        if (value == NULL || !is_only_read(body, loop->index)) {
            bind_index(output, loop, body, number);
        } else {
            ir_substitute_all(body, loop->index, value);
        }
    }
}

/* The place past the last statement that must run together with this one, which may be the first to
 * mention a variable that the iterations have in common. */
static size_t end_of_update(const Strand *strand, IrVariableList common, size_t step, size_t end) {
    for (; common.count > 0 && step < end; step++) {
        const IrVariableList mentioned = ir_free_variables(strand->statements.items[step]);
        FOR_EACH (variable, common) {
            for (size_t later = end;
                 ir_has_variable(mentioned, *variable) && later < strand->statements.count;
                 later++) {
                const IrVariableList others = ir_free_variables(strand->statements.items[later]);
                end = ir_has_variable(others, *variable) ? later + 1 : end;
            }
        }
    }
    return end;
}

static bool has_address_from(IrStatement *statement, IrVariableList variables) {
    Loads found = {0};
    ir_visit_all(statement, find_load, &found);
    bool has = false;
    FOR_EACH (load, found.loads) {
        FOR_EACH (variable, variables) {
            has |= ir_mentions(*load, *variable);
        }
    }
    return has;
}

/* In a long batch, a real temporary for every iteration at once would not fit in registers. Returns
 * the place past the statement that such temporaries lead up to. */
static size_t end_of_arithmetic(const Strand *strand, size_t step) {
    IrVariableList assigned = {0};
    for (; step + 1 < strand->statements.count; step++) {
        const IrStatement *statement = strand->statements.items[step];
        const IrExpression *place = statement->kind == IR_ASSIGN ? statement->assign.place : NULL;
        if (place == NULL || place->kind != IR_VARIABLE || place->type->kind != IR_TYPE_REAL ||
            !ir_has_variable(strand->locals, place->variable) ||
            ir_has_variable(strand->escaping, place->variable)) {
            break;
        }
        LIST_APPEND(&assigned, place->variable);
        if (has_address_from(strand->statements.items[step + 1], assigned)) {
            break;
        }
    }
    return step + 1;
}

static IrVariableList common_among(IrStatement *body, IrVariableList variables) {
    IrVariableList common = {0};
    FOR_EACH (variable, variables) {
        if (!declares(body, *variable)) {
            LIST_APPEND(&common, *variable);
        }
    }
    return common;
}

/* A stand-in's locals equal those of the first iteration only until it skips a branch, or its share
 * of an update. */
static void interleave(IrStatement *output, IrStatement *body, const Strand *strands,
                       const Iteration *iterations, size_t count) {
    const IrVariableList common = common_among(body, ir_assigned_variables(body));
    const bool is_pointed_at = common_among(body, ir_escaping_variables(body)).count > 0;
    const IrStatementList statements = strands[0].statements;
    bool has_stand_ins = false;
    for (size_t index = 0; index < count; index++) {
        has_stand_ins |= iterations[index].is_real != NULL;
    }
    bool is_in_step = true;
    for (size_t step = 0, end = 0; step < statements.count; step = end) {
        const size_t loaded = count > LONG_BATCH ? end_of_arithmetic(strands, step) : step + 1;
        end = is_pointed_at ? statements.count : end_of_update(strands, common, step, loaded);
        for (size_t index = 0; is_in_step && index < count * (loaded - step); index++) {
            load_ahead(output, strands[index % count].statements.items[step + index / count]);
        }
        is_in_step &= !has_stand_ins || end == step + 1;
        for (size_t turn = 0; turn < count; turn++) {
            for (size_t next = step; next < end; next++) {
                emit_guarded(output, &strands[turn], strands[turn].statements.items[next],
                             iterations[turn].is_real, is_in_step);
            }
        }
        is_in_step &= !has_stand_ins || statements.items[step]->kind == IR_ASSIGN;
    }
}

void emit_batch(IrStatement *output, LoopList loops, IrStatement *body, const Iteration *iterations,
                size_t count) {
    Strand *strands = arena_allocate(count * sizeof(Strand));
    IrExpressionList first_indices = {0};
    for (size_t index = 0; index < count; index++) {
        IrStatement *copy = ir_clone(body);
        if (index == 0) {
            first_indices = bind_indices(output, loops, copy, iterations[0].numbers);
        } else {
            bind_beside_first(output, loops, copy, iterations, first_indices, &iterations[index]);
        }
        strands[index] = flat_strand(copy);
        FOR_EACH (local, strands[index].locals) {
            LIST_APPEND(&output->block.locals, *local);
        }
    }
    interleave(output, body, strands, iterations, count);
}

static IrExpressionList with_number(IrExpressionList numbers, size_t place,
                                    const IrExpression *number) {
    IrExpressionList changed = ir_list(numbers.count, numbers.items);
    changed.items[place] = number;
    return changed;
}

void emit_whole_batch(IrStatement *output, LoopList loops, IrStatement *body,
                      IrExpressionList numbers, Run run) {
    const IrExpression *first = LIST_AT(numbers, run.place);
    const IrExpression *last = size_sum(first, ir_size((run.count - 1) * run.spacing));
    const IrStatement *choice =
        ir_append(output, ir_if(size_is_less(last, run.trips), output->position));
    Iteration *iterations = arena_allocate((size_t)run.count * sizeof(Iteration));
    const IrType *index_type = loops.items[run.place]->index->type;
    const IrType *type = index_type->size < 4 ? ir_int32() : index_type;
    const IrExpression *start = ir_convert(type, first);
    if (run.spacing > 1 && type == ir_int32()) {
        start =
            ir_save(choice->branch.then_body, "start", build_query("opaque", type, IR_LIST(start)));
    }
    for (int64_t index = 0; index < run.count; index++) {
        const IrExpression *number =
            ir_binary(IR_ADD, start, ir_integer(type, index * run.spacing));
        iterations[index].numbers = with_number(numbers, run.place, number);
    }
    emit_batch(choice->branch.then_body, loops, body, iterations, (size_t)run.count);

    IrLoop *rest =
        build_loop(choice->branch.else_body, first, run.trips, ir_size(run.spacing))->loop;
    rest->stays_rolled = true;
    emit_iteration(rest->body, loops, body, with_number(numbers, run.place, ir_use(rest->index)),
                   true);
}
