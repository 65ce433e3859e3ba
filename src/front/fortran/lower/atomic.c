/* The atomic construct (OpenACC 3.3, section 2.12). Any update that reads its place is accepted,
 * whatever else it computes. The place is recognized among the terms, so its subscripts are
 * evaluated once. */
#include "front/directive/atomic_step.h"
#include "front/fortran/lower/flow.h"
#include "ir/build.h"
#include "ir/walk.h"

typedef struct {
    const FTerm *target, *value; /* of one type */
    Position position;
} Assignment;

static char *bare_spelling(const FTerm *term) {
    g_auto(GStrv) words = g_strsplit_set(f_spelling(term->syntax), " \t", -1);
    return g_strjoinv("", words);
}

/* A subscript that calls a function is the same if it is written the same. */
static bool is_same_place(const FTerm *term, const FTerm *place) {
    if (f_same_term(term, place))
        return true;
    if (term->kind != place->kind || term->syntax == NULL || place->syntax == NULL)
        return false;
    g_autofree char *left = bare_spelling(term);
    g_autofree char *right = bare_spelling(place);
    return g_ascii_strcasecmp(left, right) == 0;
}

/* Returns the term itself if it does not read the place. */
static const FTerm *replaced(const FTerm *term, const FTerm *place, const FTerm *replacement) {
    if (term == NULL || is_same_place(term, place))
        return term == NULL ? NULL : replacement;
    FTerm *copy = arena_copy(term, sizeof *term);
    copy->base = replaced(term->base, place, replacement);
    copy->operands = (FTermList){0};
    bool differs = copy->base != term->base;
    FOR_EACH (operand, term->operands) {
        const FTerm *new_operand = replaced(*operand, place, replacement);
        differs |= new_operand != *operand;
        LIST_APPEND(&copy->operands, new_operand);
    }
    return differs ? copy : term;
}

static const FTerm *unconverted(const FTerm *term) {
    while (term->kind == F_TERM_CONVERT || term->kind == F_TERM_PARENTHESES)
        term = term->operands.items[0];
    return term;
}

static _Noreturn void refuse_form(Position position, const char *kind, const char *forms) {
    f_refuse(position, "the statement of 'atomic %s' must have a form such as %s", kind, forms);
}

static Assignment read_assignment(FLowering *lowering, const FStatement *statement) {
    if (statement->problem != NULL)
        f_refuse(statement->position, "%s", statement->problem);
    if (statement->kind != F_ASSIGN)
        f_refuse(statement->position, "'atomic' applies only to assignments");
    f_place_label(lowering, statement);
    const FTerm *target = f_resolve(lowering->scope, statement->target);
    const FTerm *value = f_resolve(lowering->scope, statement->value);
    const FSymbol *root = f_root_symbol(target);
    if (root == NULL || root->kind != F_VARIABLE || target->rank > 0 || value->rank > 0 ||
        target->type.category > F_LOGICAL)
        f_refuse(statement->position, "'atomic' applies only to scalar numbers and logicals");
    return (Assignment){target, f_convert(target->type, value), statement->position};
}

static const IrExpression *stored_value(FLowering *lowering, const FTerm *term) {
    return f_stored_form(term->type, f_value(lowering, term));
}

static const FTerm *term_for(FLowering *lowering, const FTerm *like, const IrExpression *place) {
    return f_stand_in(lowering, (FStorage){like->type, .place = place, .is_contiguous = true},
                      like->position);
}

/* The value as one expression in `old`, which is known only within the step. */
static const IrExpression *new_value(FLowering *lowering, const FTerm *term, IrVariable *old) {
    IrStatement *steps = ir_block(term->position);
    IrStatement *block = f_switch_block(lowering, steps);
    const IrExpression *value = stored_value(lowering, term);
    lowering->block = block;
    FOR_EACH (local, steps->block.locals)
        LIST_APPEND(&block->block.locals, *local);
    const IrStatementList statements = steps->block.statements;
    for (size_t index = 0; index < statements.count; index++) {
        IrStatement *step = statements.items[index];
        if (!ir_has_variable(ir_free_variables(step), old)) {
            ir_append(block, step);
            continue;
        }
        const IrExpression *place = step->kind == IR_ASSIGN ? step->assign.place : NULL;
        if (place == NULL || place->kind != IR_VARIABLE || !place->variable->is_temporary)
            f_refuse(term->position, "'atomic' can update only by an operator, or by an "
                                     "intrinsic such as 'max' or 'iand'");
        for (size_t later = index + 1; later < statements.count; later++)
            ir_substitute_all(statements.items[later], place->variable, step->assign.value);
        value = ir_substitute(value, place->variable, step->assign.value);
    }
    return value;
}

/* Reads the place, and unless `value` is null, stores that. */
static IrAtomic emit_exchange(FLowering *lowering, const FTerm *target, const FTerm *value,
                              Position position) {
    IrAtomic atomic = {.place = f_place(lowering, target)};
    atomic.old = ir_temporary(lowering->block, "old", atomic.place->type);
    if (value != NULL) {
        const FTerm *old = term_for(lowering, target, ir_use(atomic.old));
        atomic.value = new_value(lowering, replaced(value, target, old), atomic.old);
    }
    return append_atomic_step(lowering->block, atomic, position);
}

static void emit_capture(FLowering *lowering, const Assignment *capture, const FTerm *source,
                         const IrExpression *seen) {
    const FTerm *value = replaced(capture->value, source, term_for(lowering, source, seen));
    const IrExpression *stored = stored_value(lowering, value);
    f_emit(lowering, ir_assign(f_place(lowering, capture->target), stored, capture->position));
}

static void lower_read(FLowering *lowering, const Assignment *read) {
    const FTerm *source = unconverted(read->value);
    if (f_constant_value(source) != NULL) {
        build_assign(lowering->block, f_place(lowering, read->target),
                     stored_value(lowering, read->value));
        return;
    }
    if (f_root_symbol(source) == NULL)
        refuse_form(read->position, "read", "'v = x'");
    emit_capture(lowering, read, source,
                 ir_use(emit_exchange(lowering, source, NULL, read->position).old));
}

static void lower_write(FLowering *lowering, const Assignment *write) {
    const IrExpression *value = stored_value(lowering, write->value);
    append_atomic_step(lowering->block, (IrAtomic){f_place(lowering, write->target), NULL, value},
                       write->position);
}

static void lower_update(FLowering *lowering, const Assignment *update) {
    if (replaced(update->value, update->target, NULL) == update->value)
        refuse_form(update->position, "update", "'x = x + expression' or 'x = max(x, expression)'");
    emit_exchange(lowering, update->target, update->value, update->position);
}

static void lower_capture(FLowering *lowering, const Assignment *first, const Assignment *second) {
    const bool takes_old = is_same_place(unconverted(first->value), second->target);
    if (!takes_old && !is_same_place(unconverted(second->value), first->target))
        refuse_form(first->position, "capture", "'v = x' before or after 'x = x + expression'");
    const Assignment *update = takes_old ? second : first;
    const IrAtomic atomic = emit_exchange(lowering, update->target, update->value, first->position);
    emit_capture(lowering, takes_old ? first : second, update->target,
                 takes_old ? ir_use(atomic.old) : ir_save(lowering->block, "new", atomic.value));
}

/* An atomic step is also right where the `if` clause asks for none. */
void f_lower_atomic(FLowering *lowering, const FStatement *site) {
    const Directive *directive = site->directive;
    const bool captures = find_clause(directive, CLAUSE_CAPTURE) != NULL;
    if (site->body.count != (captures ? 2U : 1U))
        f_refuse(directive->position, "%s",
                 captures ? "'atomic capture' must be followed by two assignments"
                          : "'atomic' must be followed by one assignment");
    const Assignment first = read_assignment(lowering, site->body.items[0]);
    if (captures) {
        const Assignment second = read_assignment(lowering, site->body.items[1]);
        lower_capture(lowering, &first, &second);
    } else if (find_clause(directive, CLAUSE_READ) != NULL) {
        lower_read(lowering, &first);
    } else if (find_clause(directive, CLAUSE_WRITE) != NULL) {
        lower_write(lowering, &first);
    } else {
        lower_update(lowering, &first);
    }
}
