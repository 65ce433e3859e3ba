/* do concurrent: a collapsed nest of independent loops, with the first index innermost. */
#include "analysis/common_writes.h"
#include "front/fortran/lower/flow.h"
#include "ir/build.h"
#include "ir/walk.h"

typedef struct {
    IrStatement *outermost, *body;
    IrStatementList loops; /* and their indices, from the innermost out */
    IrVariableList indices;
} Nest;

/* ---- Local variables ---- */

static FStorage local_like(FLowering *lowering, const FSymbol *symbol, const FStorage *outer) {
    if (symbol->shape.rank == 0 && symbol->type.category != F_CHARACTER) {
        FSymbol *twin = arena_copy(symbol, sizeof *symbol);
        twin->attributes &= F_POINTER | F_TARGET;
        twin->value = NULL;
        return *f_declare_local(lowering, twin);
    }
    const IrExpression *extents[F_RANK_LIMIT] = {0};
    for (uint8_t axis = 0; axis < outer->rank; axis++)
        extents[axis] = outer->axes[axis].extent;
    FStorage local = f_temporary(lowering, outer->type, outer->rank, extents, outer->length);
    IrDimension *axes = arena_allocate((outer->rank + 1U) * sizeof *axes);
    for (uint8_t axis = 0; axis < outer->rank; axis++)
        axes[axis] = (IrDimension){outer->axes[axis].lower, extents[axis], local.axes[axis].stride};
    local.axes = axes;
    local.variable->name = symbol->name;
    return local;
}

static void localize(FLowering *lowering, const FSyntax *name, bool is_initialized) {
    FSymbol *symbol = f_variable(lowering->scope, name->text, name->position);
    if ((symbol->attributes & F_POINTER) != 0 && (is_initialized || symbol->shape.rank > 0))
        f_refuse(name->position, "in device code, declare the pointer '%s' in a block instead",
                 symbol->name);
    const bool needs_outer =
        is_initialized || symbol->shape.rank > 0 || symbol->type.category == F_CHARACTER;
    const FStorage *outer = needs_outer ? f_storage(lowering, symbol, name->position) : NULL;
    const FStorage local = local_like(lowering, symbol, outer);
    if (is_initialized)
        f_copy_storage(lowering, &local, outer);
    f_bind_in_statement(lowering, symbol, &local);
}

static void lower_iteration(FLowering *lowering, FStatement *statement, const IrExpression *mask) {
    if (mask == NULL && statement->value != NULL)
        mask = f_value(lowering, f_resolve_condition(lowering->scope, statement->value));
    if (mask != NULL)
        lowering->block = build_if(lowering->block, mask);
    FOR_EACH (locality, statement->localities)
        for (size_t index = 0; locality->kind <= F_LOCAL_INIT && index < locality->names.count;
             index++)
            localize(lowering, locality->names.items[index], locality->kind == F_LOCAL_INIT);
    const FSyntaxList outputs = lowering->construct != NULL
                                    ? f_scratch_outputs(lowering->scope, statement)
                                    : (FSyntaxList){0};
    FOR_EACH (name, outputs) {
        localize(lowering, *name, false);
        remark(lowering->construct->procedure, statement->position,
               "Generating implicit local(%s): each iteration fills it for itself", (*name)->text);
    }
    f_lower_statements(lowering, lowering->block, statement->body);
}

/* ---- Arrays that all iterations write ---- */

typedef struct {
    FLowering *lowering;
    const FSyntax *name;
    IrVariableList variables;
} Settled;

static void add_shared(void *context) {
    Settled *settled = context;
    const Position position = settled->name->position;
    FSymbol *symbol = f_variable(settled->lowering->scope, settled->name->text, position);
    if (symbol->shape.rank > 0 || symbol->type.category >= F_CHARACTER)
        ir_add_variable(&settled->variables,
                        f_storage(settled->lowering, symbol, position)->variable);
}

/* Iterations may all write one array before they read it (Fortran 2018, 11.1.7.5). Such a loop is
 * left to the passes, which give each its own copy, or keep the order. */
static bool shares_scratch(FLowering *lowering, const FStatement *statement, const Nest *nest,
                           IrReductionList reductions) {
    const IrVariableList written = commonly_written(nest->body, nest->indices);
    Settled settled = {.lowering = lowering};
    FOR_EACH (reduction, reductions)
        ir_add_variable(&settled.variables, reduction->item.variable);
    FOR_EACH (locality, statement->localities)
        for (size_t index = 0;
             written.count > 0 && locality->kind == F_SHARED && index < locality->names.count;
             index++) {
            settled.name = locality->names.items[index];
            f_attempt_quietly(add_shared, &settled);
        }
    FOR_EACH (variable, written)
        if (!ir_has_variable(settled.variables, *variable))
            return true;
    return false;
}

static void add_reductions(FLowering *lowering, const FStatement *statement,
                           IrLoopClauses *clauses) {
    FOR_EACH (locality, statement->localities)
        for (size_t index = 0; locality->kind == F_REDUCE && index < locality->names.count; index++)
            LIST_APPEND(
                &clauses->reductions,
                f_lower_reduce_item(lowering, locality->names.items[index], locality->operation));
}

/* ---- The nest ---- */

/* The indices are bound to those of the newest nest. */
static Nest new_nest(FLowering *lowering, FStatement *statement, const FRange *ranges) {
    FScope *inside = f_scope_inside(lowering->scope, statement);
    Nest nest = {.body = ir_block(statement->position)};
    IrStatement *body = nest.body;
    FOR_EACH (control, statement->controls) {
        FSymbol *index = f_variable(inside, control->index->text, control->index->position);
        IrVariable *variable = f_declare_local(lowering, index)->place->variable;
        nest.outermost = f_range_loop(variable, ranges++, statement->position);
        nest.outermost->loop->body = body;
        body = ir_block(statement->position);
        ir_append(body, nest.outermost);
        LIST_APPEND(&nest.loops, nest.outermost);
        LIST_APPEND(&nest.indices, variable);
    }
    return nest;
}

/* The element of a flat array that belongs to the nest's iteration. */
static const IrExpression *own_element(const Nest *nest, const FStorage *array) {
    const IrExpression *offset = ir_size(0);
    for (size_t index = nest->loops.count; index-- > 0;) {
        const IrLoop *loop = nest->loops.items[index]->loop;
        offset =
            size_sum(size_product(offset, ir_trip_count(loop)),
                     size_quotient(size_difference(ir_use(loop->index), loop->first), loop->step));
    }
    return ir_index(array->base, offset);
}

/* Evaluates the mask in a nest of its own. */
static FStorage save_mask(FLowering *lowering, FStatement *statement, const FRange *ranges,
                          IrLoopClauses clauses) {
    const Nest nest = new_nest(lowering, statement, ranges);
    const IrExpression *count = ir_size(1);
    FOR_EACH (loop, nest.loops)
        count = size_product(count, ir_trip_count((*loop)->loop));
    const FType type = {.category = F_LOGICAL, .kind = 1};
    const FStorage mask = f_temporary(lowering, type, 1, &count, NULL);
    IrStatement *const block = f_switch_block(lowering, nest.body);
    const FTerm *test =
        f_resolve_condition(f_scope_inside(lowering->scope, statement), statement->value);
    const IrExpression *value = f_stored_form(type, f_value(lowering, test));
    build_assign(lowering->block, own_element(&nest, &mask), value);
    lowering->block = block;
    f_emit(lowering, nest.outermost)->loop->clauses = (IrLoopClauses){
        .mode = clauses.mode == IR_LOOP_UNMARKED ? IR_LOOP_UNMARKED : IR_LOOP_INDEPENDENT,
        .position = clauses.position,
        .collapse = clauses.mode == IR_LOOP_UNMARKED ? 1 : (uint32_t)nest.loops.count};
    return mask;
}

/* The mask is evaluated for all iterations before any runs (11.1.7.4.2). That takes a second nest,
 * and gangs do not wait for each other between two. */
static bool saves_mask(const FLowering *lowering, const FStatement *statement, bool is_whole) {
    if (statement->value == NULL || !f_may_change_mask(statement))
        return false;
    const bool has_gangs = lowering->construct != NULL ? lowering->construct->kind == IR_PARALLEL
                                                       : lowering->function->level == IR_GANG;
    if (has_gangs || !is_whole)
        report_warning(statement->value->position,
                       "each iteration evaluates this mask as it starts, and may see what another "
                       "has written; 'kernels' would evaluate all of it first");
    return is_whole && !has_gangs;
}

/* The bounds are evaluated before the first iteration, which may change what they read. Gangs would
 * each do that at another time, so a parallel construct has to count on its promise. */
static void save_changing_bounds(const FLowering *lowering, IrStatement *block, const Nest *nest,
                                 FRange *ranges) {
    if (lowering->construct == NULL || lowering->construct->kind != IR_KERNELS)
        return;
    FOR_EACH (loop, nest->loops) {
        FRange *range = ranges + (loop - nest->loops.items);
        for (size_t part = 0; part < COUNT_OF(range->values); part++)
            if (f_reads_memory(range->values[part]) &&
                f_may_change(nest->body, range->values[part], false))
                range->values[part] = ir_save(block, "bound", range->values[part]);
        f_set_range((*loop)->loop, range);
    }
}

void f_lower_concurrent(FLowering *lowering, FStatement *statement, IrLoopClauses clauses) {
    FJumps *jumps = lowering->jumps;
    const uint32_t count = (uint32_t)statement->controls.count;
    const bool is_marked = clauses.mode != IR_LOOP_UNMARKED;
    const bool is_covered = !is_marked && jumps->covered_loops > 0;
    const bool may_be_parallel = lowering->construct != NULL || lowering->function->level != 0;
    if (!is_marked && !is_covered && may_be_parallel)
        clauses = (IrLoopClauses){.mode = IR_LOOP_INDEPENDENT, .position = statement->position};
    if (clauses.mode != IR_LOOP_UNMARKED) {
        clauses.mode = clauses.mode == IR_LOOP_DEFAULT ? IR_LOOP_INDEPENDENT : clauses.mode;
        clauses.is_concurrent = true;
        jumps->covered_loops = clauses.collapse = MAX(clauses.collapse, count);
        add_reductions(lowering, statement, &clauses);
    }
    jumps->covered_loops -= MIN(jumps->covered_loops, count);

    FScope *inside = f_scope_inside(lowering->scope, statement);
    const bool has_saved_mask =
        saves_mask(lowering, statement, !is_covered && clauses.collapse <= count);
    const bool freezes = has_saved_mask || (clauses.mode != IR_LOOP_INDEPENDENT && !is_covered);
    FRange *ranges = arena_allocate(count * sizeof *ranges);
    FOR_EACH (control, statement->controls) {
        FSymbol *index = f_variable(inside, control->index->text, control->index->position);
        FRange *range = ranges + (control - statement->controls.items);
        *range = f_lower_range(lowering, index->type, control);
        for (size_t part = 0; freezes && part < COUNT_OF(range->values); part++)
            range->values[part] = f_frozen_value(lowering, range->values[part]);
        f_open_target(lowering, statement)->index = index;
    }
    FStorage mask = {0};
    if (has_saved_mask)
        mask = save_mask(lowering, statement, ranges, clauses);
    const Nest nest = new_nest(lowering, statement, ranges);
    f_open_target(lowering, statement)->cycle = nest.body;
    lowering->scope = inside;
    IrStatement *const block = f_switch_block(lowering, nest.body);
    lower_iteration(lowering, statement,
                    mask.base != NULL ? f_loaded_form(mask.type, own_element(&nest, &mask)) : NULL);
    if (!is_covered)
        save_changing_bounds(lowering, block, &nest, ranges);
    clauses.has_scratch = !is_marked && clauses.mode == IR_LOOP_INDEPENDENT &&
                          shares_scratch(lowering, statement, &nest, clauses.reductions);
    clauses.mode = clauses.has_scratch ? IR_LOOP_AUTO : clauses.mode;
    ir_append(block, nest.outermost)->loop->clauses = clauses;
}
