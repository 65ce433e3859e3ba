/* do loops. Fortran fixes the trip count on entry, and an IR loop evaluates its limit and step in
 * every iteration. They are saved only where the body may change them, since a saved bound would
 * come between the loops of a nest. */
#include "front/fortran/lower/flow.h"
#include "ir/build.h"
#include "ir/walk.h"

enum { FIRST, LAST, STEP };

FRange f_lower_range(FLowering *lowering, FType type, const FControl *control) {
    const FSyntax *const parts[] = {control->first, control->last, control->step};
    FRange range = {0};
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        const FTerm *term =
            parts[index] != NULL ? f_resolve(lowering->scope, parts[index]) : f_integer_term(4, 1);
        if (term->rank > 0)
            f_refuse(term->position, "the bounds of a loop must be scalars");
        range.terms[index] = f_convert(type, term);
        range.values[index] = f_value(lowering, range.terms[index]);
    }
    if (control->step != NULL && ir_is_integer(range.values[STEP], 0))
        f_refuse(control->step->position, "the step of a loop cannot be zero");
    return range;
}

/* With a step of unknown sign, the loop runs until the index has the value that it ends with. */
void f_set_range(IrLoop *loop, const FRange *range) {
    const IrType *type = loop->index->type->size < 4 ? ir_int32() : loop->index->type;
    loop->first = ir_convert(loop->index->type, range->values[FIRST]);
    loop->limit = ir_convert(type, range->values[LAST]);
    loop->step = ir_convert(type, range->values[STEP]);
    if (loop->step->kind == IR_INTEGER) {
        loop->comparison = loop->step->integer > 0 ? IR_LESS_EQUAL : IR_GREATER_EQUAL;
        return;
    }
    const IrExpression *span = size_sum(size_difference(loop->limit, loop->first), loop->step);
    const IrExpression *trips = size_greatest(size_quotient(span, loop->step), ir_size(0));
    loop->comparison = IR_NOT_EQUAL;
    loop->limit = ir_convert(type, size_sum(loop->first, size_product(trips, loop->step)));
}

IrStatement *f_range_loop(IrVariable *index, const FRange *range, Position position) {
    IrStatement *statement = ir_loop(index, NULL, IR_LESS_EQUAL, NULL, NULL, position);
    f_set_range(statement->loop, range);
    return statement;
}

static bool promises_independence(const FLowering *lowering, IrLoopMode mode) {
    const IrConstruct *construct = lowering->construct;
    if (construct != NULL ? construct->kind == IR_SERIAL
                          : lowering->function->has_directive && lowering->function->level == 0)
        return false;
    return mode == IR_LOOP_INDEPENDENT ||
           (mode == IR_LOOP_DEFAULT && (construct == NULL || construct->kind != IR_KERNELS));
}

static bool mentions_any(const IrExpression *value, IrVariableList variables) {
    FOR_EACH (variable, variables)
        if (!ir_type_is_aggregate((*variable)->type) && ir_mentions(value, *variable))
            return true;
    return false;
}

void f_fix_range(FLowering *lowering, IrLoop *loop, FRange range) {
    const bool is_promised = promises_independence(lowering, loop->clauses.mode);
    for (size_t index = 0; index < COUNT_OF(range.values); index++) {
        const IrExpression *value = range.values[index];
        if (value->kind == IR_INTEGER)
            continue;
        const bool is_aliased =
            f_involves(range.terms[index], F_POINTER | F_TARGET | F_EQUIVALENCED);
        if (ir_mentions(value, loop->index) ||
            (is_promised ? mentions_any(value, ir_assigned_variables(loop->body))
                         : f_may_change(loop->body, value, is_aliased)))
            range.values[index] = ir_save(lowering->block, "bound", value);
    }
    f_set_range(loop, &range);
}

/* A loop of one iteration carries the clauses of a loop that is not counted. */
static void keep_clauses(FLowering *lowering, const FStatement *statement, IrLoopClauses clauses) {
    if (clauses.mode == IR_LOOP_UNMARKED)
        return;
    if (promises_independence(lowering, clauses.mode) || clauses.collapse > 1)
        f_refuse(statement->position, "a parallel loop must count with an integer; 'seq' would "
                                      "make this loop sequential");
    IrLoop *once = build_loop(lowering->block, ir_size(0), ir_size(1), ir_size(1))->loop;
    once->clauses = (IrLoopClauses){.mode = IR_LOOP_SEQ,
                                    .position = clauses.position,
                                    .collapse = 1,
                                    .privates = clauses.privates,
                                    .reductions = clauses.reductions};
    lowering->block = ir_append(once->body, ir_block(statement->position));
}

static void lower_while(FLowering *lowering, FStatement *statement) {
    FTarget *target = f_open_target(lowering, statement);
    IrStatement *repeat = f_emit(lowering, ir_statement(IR_REPEAT, statement->position));
    lowering->block = repeat->nested.body = ir_block(statement->position);
    if (statement->value != NULL) {
        const IrExpression *goes_on =
            f_value(lowering, f_resolve_condition(lowering->scope, statement->value));
        if (!ir_is_integer(goes_on, 1))
            ir_append(build_if(lowering->block, ir_unary(IR_NOT, goes_on)),
                      ir_leave(target->exit, statement->position));
    }
    target->cycle = f_emit(lowering, ir_block(statement->position));
    f_lower_statements(lowering, target->cycle, statement->body);
}

/* A deleted feature, which gfortran still takes. */
static void lower_real_loop(FLowering *lowering, FStatement *statement, const FTerm *index) {
    const FRange range = f_lower_range(lowering, index->type, &statement->controls.items[0]);
    const IrExpression *place = f_place(lowering, index);
    const IrExpression *step = ir_save(lowering->block, "step", range.values[STEP]);
    const IrExpression *span =
        ir_binary(IR_ADD, ir_binary(IR_SUBTRACT, range.values[LAST], range.values[FIRST]), step);
    const IrExpression *trips =
        ir_save(lowering->block, "trips", ir_convert(ir_int64(), ir_binary(IR_DIVIDE, span, step)));
    build_assign(lowering->block, place, range.values[FIRST]);
    FTarget *target = f_open_target(lowering, statement);
    IrStatement *body = build_loop(lowering->block, ir_size(0), trips, ir_size(1))->loop->body;
    target->cycle = ir_append(body, ir_block(statement->position));
    f_lower_statements(lowering, target->cycle, statement->body);
    build_assign(body, place, ir_binary(IR_ADD, place, step));
}

static void lower_counted(FLowering *lowering, FStatement *statement, const FTerm *index,
                          IrLoopClauses clauses) {
    FJumps *jumps = lowering->jumps;
    const bool is_covered = clauses.mode == IR_LOOP_UNMARKED && jumps->covered_loops > 0;
    jumps->covered_loops = is_covered ? jumps->covered_loops - 1 : clauses.collapse - 1;
    const FRange range = f_lower_range(lowering, index->type, &statement->controls.items[0]);
    const IrExpression *place = f_place(lowering, index);
    /* The step past the last value may not fit a short index. */
    const IrType *type = place->type->size < 4 ? ir_int32() : place->type;
    const bool is_plain = place->kind == IR_VARIABLE && !place->is_volatile &&
                          place->variable->storage != IR_STORAGE_GLOBAL && place->type == type;
    IrVariable *variable =
        is_plain ? place->variable : ir_temporary(lowering->block, index->symbol->name, type);
    const IrExpression *value = ir_convert(place->type, ir_use(variable));
    IrStatement *loop = f_range_loop(variable, &range, statement->position);
    loop->loop->clauses = clauses;
    FTarget *target = f_open_target(lowering, statement);
    target->cycle = loop->loop->body;
    target->index = index->symbol;
    /* An index in memory follows a variable that counts, unless threads share the loop. */
    const bool follows = !is_plain && !is_covered &&
                         (clauses.mode == IR_LOOP_UNMARKED || clauses.mode == IR_LOOP_SEQ);
    if (!is_plain) {
        FStorage storage = f_variable_storage(index->type, variable);
        storage.place = value;
        f_bind_in_statement(lowering, index->symbol, &storage);
    }
    if (follows)
        build_assign(target->cycle, place, value);
    f_lower_statements(lowering, target->cycle, statement->body);
    if (!is_covered)
        f_fix_range(lowering, loop->loop, range);
    f_emit(lowering, loop);
    if (follows)
        build_assign(lowering->block, place, value);
}

static const FTerm *resolve_index(FLowering *lowering, const FStatement *statement) {
    const FTerm *index = f_resolve(lowering->scope, statement->controls.items[0].index);
    if (index->kind != F_TERM_SYMBOL || index->symbol->kind != F_VARIABLE || index->rank > 0 ||
        (index->type.category != F_INTEGER && index->type.category != F_REAL))
        f_refuse(statement->position, "the index of a loop must be an integer variable");
    for (const FTarget *target = lowering->jumps->target; target != NULL; target = target->outer)
        if (target->index == index->symbol)
            f_refuse(statement->position, "'%s' is the index of a loop round this one",
                     index->symbol->name);
    return index;
}

static void lower_loop(FLowering *lowering, FStatement *statement, IrLoopClauses clauses) {
    lowering->loop_depth++;
    if (statement->kind == F_CONCURRENT) {
        f_lower_concurrent(lowering, statement, clauses);
        return;
    }
    const FTerm *index = statement->kind == F_DO ? resolve_index(lowering, statement) : NULL;
    if (index != NULL && index->type.category == F_INTEGER) {
        lower_counted(lowering, statement, index, clauses);
        return;
    }
    lowering->jumps->covered_loops = 0;
    keep_clauses(lowering, statement, clauses);
    if (index != NULL)
        lower_real_loop(lowering, statement, index);
    else
        lower_while(lowering, statement);
}

void f_lower_loop(FLowering *lowering, FStatement *statement) {
    lower_loop(lowering, statement, (IrLoopClauses){.collapse = 1});
}

void f_lower_marked_loop(FLowering *lowering, FStatement *directive) {
    FStatement *loop = directive->body.count > 0 ? directive->body.items[0] : NULL;
    if (loop == NULL ||
        (loop->kind != F_DO && loop->kind != F_DO_WHILE && loop->kind != F_CONCURRENT))
        f_refuse(directive->position, "'%s' must be followed by a 'do' loop",
                 directive->directive->form->name);
    if (loop->problem != NULL)
        f_refuse(loop->position, "%s", loop->problem);
    f_place_label(lowering, loop);
    const IrLoopClauses clauses = f_lower_loop_clauses(lowering, directive);
    lowering->block = f_emit(lowering, ir_block(loop->position));
    lower_loop(lowering, loop, clauses);
}
