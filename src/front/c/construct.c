/* Makes the construct for a directive in host code: its clauses, its data items, and its body if it
 * runs on a device. */
#include "front/c/lower.h"

/* The token that declares a local with no initializer, if nothing names the variable between there
 * and the construct; else 0. */
static size_t unset_declaration(const CFront *front, CXCursor variable, CXCursor statement) {
    if (kind_of(variable) != CXCursor_VarDecl || clang_Cursor_hasVarDeclGlobalStorage(variable))
        return 0;
    const CXType type = type_of(variable);
    const size_t name = name_token(front, variable);
    if (name == 0 || type.kind < CXType_Bool || type.kind > CXType_LongDouble ||
        !token_is_any(&front->source, name + 1, "; ,"))
        return 0;
    const size_t end = first_token(front, statement);
    for (size_t token = name + 1; token < end; token++)
        if (token_is(&front->source, token, name_of(variable)))
            return 0;
    return end > name ? name : 0;
}

static void start_at_zero(CFront *front, size_t name, const Phrase *reduced) {
    const size_t offset = token_end(&front->source, name);
    FOR_EACH (edit, front->edits)
        if (edit->offset == offset)
            return;
    LIST_APPEND(&front->edits, (Edit){.offset = offset, .text = " = 0"});
    report_warning(reduced->position,
                   "'%s' has no value before the reduction, whose result includes it; 0 is used",
                   reduced->text);
}

/* Programs forget that a reduction starts from the variable's own value. A serial build hides
 * that, since the host compiler takes zero; a variable that the runtime reads has stale bytes. */
static void start_unset_reductions(Lowering *lowering, const Marker *marker) {
    FOR_EACH (clause, marker->site->directive->clauses) {
        if (clause->kind != CLAUSE_REDUCTION)
            continue;
        FOR_EACH (argument, clause->arguments) {
            const CXCursor variable = named_declaration(operand_for(marker, &argument->phrase));
            const size_t name = unset_declaration(lowering->front, variable, marker->statement);
            if (name != 0)
                start_at_zero(lowering->front, name, &argument->phrase);
        }
    }
}

static void lower_compute(Lowering *lowering, const Marker *marker) {
    IrConstruct *construct = lowering->construct;
    start_unset_reductions(lowering, marker);
    construct->firstprivates = lower_privates(lowering, marker, CLAUSE_FIRSTPRIVATE);
    if (construct->is_combined) {
        lower_marked_loop(lowering, marker);
        return;
    }
    construct->privates = lower_privates(lowering, marker, CLAUSE_PRIVATE);
    construct->reductions = lower_reductions(lowering, marker);
    lower_into(lowering, construct->body, marker->statement);
}

/* Whether a declare directive names data that outlives its function. */
static bool declares_static_data(const Lowering *lowering, const Marker *marker) {
    bool is_static = true;
    FOR_EACH (clause, marker->site->directive->clauses) {
        const bool needs_scope = clause->action == IR_DATA_COPY ||
                                 clause->action == IR_DATA_COPYOUT ||
                                 clause->action == IR_DATA_PRESENT;
        if (needs_scope && marker->site->is_at_file_scope)
            report_error(clause->position, "'%s' in 'declare' must be inside a function",
                         clause->name);
        FOR_EACH (argument, clause->arguments) {
            const Designator designator =
                read_designator(&lowering->front->source, marker->site, clause, &argument->phrase);
            const CXCursor variable = named_declaration(operand_for(marker, &designator.base));
            is_static &= !needs_scope && clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 &&
                         (designator.bounds.count == 0 || !is_pointer_variable(variable));
        }
    }
    return is_static || marker->site->is_at_file_scope;
}

static void fill_construct(Lowering *lowering, const void *argument) {
    const Marker marker = read_marker(lowering, *(const CXCursor *)argument);
    IrConstruct *construct = lowering->construct;
    if (construct->kind == IR_DECLARE && !declares_static_data(lowering, &marker))
        construct->kind = IR_DATA;
    if (ir_is_compute(construct)) {
        require_readable(lowering, marker.cursor);
        construct->body = lowering->block;
    }
    lower_construct_clauses(lowering, &marker);
    lower_data_items(lowering, &marker);
    if (ir_is_compute(construct))
        lower_compute(lowering, &marker);
}

static void find_dead_inputs(const Lowering *lowering, CXCursor function) {
    const IrVariableList assigned = ir_assigned_variables(lowering->construct->body);
    FOR_EACH (capture, lowering->captures)
        FOR_EACH (input, lowering->construct->inputs)
            if (input->variable == capture->variable && ir_has_variable(assigned, input->variable))
                input->is_dead_after = is_dead_after(lowering->front, function, lowering->extent,
                                                     capture->declaration);
}

IrConstruct *lower_construct(CFront *front, CXCursor statement, CXCursor function,
                             IrConstruct *enclosing) {
    Lowering *lowering = new_lowering(front, statement);
    lowering->site = site_of(front, statement);
    lowering->self_class = enclosing_class(function);
    const Directive *directive = lowering->site->directive;
    IrConstruct *construct = ir_new_construct(
        front->unit, directive->form->construct,
        lowering->site->is_at_file_scope ? "(file scope)" : name_of(function), directive->position);
    construct->is_combined = directive->form->association == APPLIES_TO_LOOP;
    construct->enclosing = enclosing;
    lowering->construct = construct;
    attempt(lowering, fill_construct, &statement);
    if (lowering->has_failed) {
        front->unit->constructs.count--;
        return NULL;
    }
    if (construct->body != NULL)
        find_dead_inputs(lowering, function);
    return construct;
}
