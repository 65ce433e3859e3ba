/* The atomic construct (OpenACC 3.3, section 2.12). Any update that reads its place is accepted,
 * whatever else it computes. */
#include "front/c/lower.h"
#include "front/directive/atomic_step.h"

typedef struct {
    const IrExpression *place, *old;
} Replacement;

static const IrExpression *use_old_value(const IrExpression *expression, void *context) {
    const Replacement *replacement = context;
    return ir_equal(expression, replacement->place) ? replacement->old : expression;
}

static const IrExpression *unconverted(const IrExpression *value) {
    while (value->kind == IR_CONVERT)
        value = value->operands.items[0];
    return value;
}

/* Applies to `inner` the conversions that `value` applies to its own operand. */
static const IrExpression *converted_like(const IrExpression *value, const IrExpression *inner) {
    return value->kind == IR_CONVERT
               ? convert(value->type, converted_like(value->operands.items[0], inner))
               : inner;
}

static _Noreturn void refuse_form(Lowering *lowering, CXCursor statement, const char *kind,
                                  const char *forms) {
    refuse(lowering, statement, "the statement of 'atomic %s' must have a form such as %s", kind,
           forms);
}

static IrAtomic emit_atomic(Lowering *lowering, const IrExpression *place, bool reads,
                            const IrExpression *value, CXCursor statement) {
    if (ir_type_is_aggregate(place->type))
        refuse(lowering, statement, "'atomic' applies only to scalars");
    IrVariable *old = reads ? ir_temporary(lowering->block, "old", place->type) : NULL;
    if (value != NULL && reads)
        value = ir_rewrite(value, use_old_value, &(Replacement){place, ir_use(old)});
    return append_atomic_step(lowering->block, (IrAtomic){place, old, value},
                              here(lowering, statement));
}

static void emit_capture(Lowering *lowering, const IrExpression *place, const IrExpression *value,
                         CXCursor statement) {
    emit(lowering, ir_assign(place, convert(place->type, value), here(lowering, statement)));
}

static bool is_assignment(CXCursor statement) {
    return kind_of(statement) == CXCursor_BinaryOperator && is_update(statement);
}

static void lower_read(Lowering *lowering, CXCursor statement) {
    const Update read = is_assignment(statement) ? lower_update(lowering, statement) : (Update){0};
    if (read.place == NULL)
        refuse_form(lowering, statement, "read", "'v = x'");
    const IrExpression *source = unconverted(read.value);
    if (source->kind == IR_INTEGER || source->kind == IR_REAL) {
        emit_capture(lowering, read.place, source, statement);
        return;
    }
    if (!ir_is_place(source))
        refuse_form(lowering, statement, "read", "'v = x'");
    const IrAtomic atomic = emit_atomic(lowering, source, true, NULL, statement);
    emit_capture(lowering, read.place, converted_like(read.value, ir_use(atomic.old)), statement);
}

static void lower_write(Lowering *lowering, CXCursor statement) {
    if (!is_assignment(statement))
        refuse_form(lowering, statement, "write", "'x = expression'");
    const Update write = lower_update(lowering, statement);
    emit_atomic(lowering, write.place, false, write.value, statement);
}

static void lower_plain_update(Lowering *lowering, CXCursor statement) {
    static const char forms[] = "'x++', 'x += expression' or 'x = x * expression'";
    if (!is_update(statement))
        refuse_form(lowering, statement, "update", forms);
    const Update update = lower_update(lowering, statement);
    const IrAtomic atomic = emit_atomic(lowering, update.place, true, update.value, statement);
    if (is_assignment(statement) && !ir_mentions(atomic.value, atomic.old))
        refuse_form(lowering, statement, "update", forms);
}

static bool lower_capturing_pair(Lowering *lowering, CXCursor first, CXCursor second) {
    if (!is_update(first) || !is_update(second))
        return false;
    const Update earlier = lower_update(lowering, first);
    const Update later = lower_update(lowering, second);
    const bool takes_old =
        is_assignment(first) && ir_equal(unconverted(earlier.value), later.place);
    if (!takes_old && !(is_assignment(second) && ir_equal(unconverted(later.value), earlier.place)))
        return false;
    const Update *update = takes_old ? &later : &earlier;
    const IrAtomic atomic = emit_atomic(lowering, update->place, true, update->value, first);
    const Update *capture = takes_old ? &earlier : &later;
    emit_capture(lowering, capture->place,
                 converted_like(capture->value, takes_old ? ir_use(atomic.old) : atomic.value),
                 first);
    return true;
}

static void lower_capture(Lowering *lowering, CXCursor statement) {
    const CursorList parts = children_of(statement);
    if (kind_of(statement) == CXCursor_CompoundStmt && parts.count == 2 &&
        lower_capturing_pair(lowering, strip(parts.items[0]), strip(parts.items[1])))
        return;
    if (!is_assignment(statement) || !is_update(strip(parts.items[1])))
        refuse_form(lowering, statement, "capture",
                    "'v = x++', 'v = x += expression' or '{ v = x; x += expression; }'");
    const Update update = lower_update(lowering, strip(parts.items[1]));
    const IrExpression *place = lower_place(lowering, parts.items[0]);
    const IrAtomic atomic = emit_atomic(lowering, update.place, true, update.value, statement);
    emit_capture(lowering, place, update.yields_old ? ir_use(atomic.old) : atomic.value, statement);
}

/* An atomic step is also right where the `if` clause asks for none. */
void lower_atomic(Lowering *lowering, const Marker *marker) {
    const Directive *directive = marker->site->directive;
    CXCursor statement = marker->statement;
    while (kind_of(statement) == CXCursor_CompoundStmt && children_of(statement).count == 1)
        statement = children_of(statement).items[0];
    statement = strip(statement);
    open_scope(lowering, statement);
    FOR_EACH (condition, marker->operands)
        if (!is_pure(*condition))
            lower_effect(lowering, *condition);
    if (find_clause(directive, CLAUSE_READ) != NULL)
        lower_read(lowering, statement);
    else if (find_clause(directive, CLAUSE_WRITE) != NULL)
        lower_write(lowering, statement);
    else if (find_clause(directive, CLAUSE_CAPTURE) != NULL)
        lower_capture(lowering, statement);
    else
        lower_plain_update(lowering, statement);
}
