/* Statements of device code. Every kind that is not named here is refused. */
#include "front/c/lower.h"

#include <string.h>

void lower_into(Lowering *lowering, IrStatement *block, CXCursor statement) {
    IrStatement *outer = enter_block(lowering, block);
    if (kind_of(statement) == CXCursor_CompoundStmt) {
        const CursorList children = children_of(statement);
        FOR_EACH (child, children)
            lower_statement(lowering, *child);
    } else {
        lower_statement(lowering, statement);
    }
    enter_block(lowering, outer);
}

IrStatement *open_scope(Lowering *lowering, CXCursor statement) {
    IrStatement *scope = ir_append(lowering->block, ir_block(here(lowering, statement)));
    enter_block(lowering, scope);
    return scope;
}

void leave_unless(Lowering *lowering, const IrExpression *condition, IrStatement *block) {
    if (ir_is_integer(condition, 1))
        return;
    IrStatement *branch = ir_if(ir_unary(IR_NOT, condition), block->position);
    ir_append(branch->branch.then_body, ir_leave(block, block->position));
    emit(lowering, branch);
}

/* The parts in the parentheses of an if, switch or while: in C++, a statement and a declaration
 * may come before the expression. */
static CXCursor lower_preamble(Lowering *lowering, CursorList parts, size_t count) {
    for (size_t index = 0; index + 1 < count; index++) {
        if (clang_isDeclaration(kind_of(parts.items[index])))
            continue;
        lower_statement(lowering, parts.items[index]);
    }
    for (size_t index = 0; index + 1 < count; index++)
        if (clang_isDeclaration(kind_of(parts.items[index])))
            lower_declaration(lowering, parts.items[index]);
    return parts.items[count - 1];
}

/* Whether the last of an if's children follows an `else`, and not the closing parenthesis. */
static bool has_else(const Lowering *lowering, CXCursor statement, CursorList parts) {
    if (parts.count == 2 || !lowering->front->options.is_cplusplus)
        return parts.count > 2;
    if (!clang_isExpression(kind_of(parts.items[parts.count - 2])))
        return true;
    if (!clang_isExpression(kind_of(parts.items[parts.count - 3])))
        return false;
    const char *text =
        text_between(statement, parts.items[parts.count - 3], parts.items[parts.count - 2]);
    return strchr(text, ';') == NULL;
}

static void lower_if(Lowering *lowering, CXCursor statement) {
    const CursorList parts = children_of(statement);
    const size_t then_part = parts.count - 1 - has_else(lowering, statement, parts);
    if (then_part > 1)
        open_scope(lowering, statement);
    const IrExpression *condition =
        lower_condition(lowering, lower_preamble(lowering, parts, then_part));
    IrStatement *branch = ir_if(condition, here(lowering, statement));
    emit(lowering, branch);
    const bool is_library = lowering->function != NULL && lowering->function->is_library;
    if (!is_library || !ir_is_integer(condition, 0))
        lower_into(lowering, branch->branch.then_body, parts.items[then_part]);
    if (then_part + 1 < parts.count && (!is_library || !ir_is_integer(condition, 1)))
        lower_into(lowering, branch->branch.else_body, parts.items[then_part + 1]);
}

IrStatement *open_repeat(Lowering *lowering, Position position) {
    IrStatement *repeat = ir_statement(IR_REPEAT, position);
    repeat->nested.body = ir_block(position);
    emit(lowering, repeat);
    enter_block(lowering, repeat->nested.body);
    return repeat;
}

void lower_loop_body(Lowering *lowering, IrStatement *scope, IrStatement *block, CXCursor body) {
    const Control control = lowering->control;
    lowering->control.broken = scope;
    lowering->control.continued = block;
    lower_into(lowering, block, body);
    lowering->control = control;
}

static void lower_while(Lowering *lowering, CXCursor statement) {
    const CursorList parts = children_of(statement);
    IrStatement *scope = open_scope(lowering, statement);
    open_repeat(lowering, scope->position);
    leave_unless(lowering,
                 lower_condition(lowering, lower_preamble(lowering, parts, parts.count - 1)),
                 scope);
    lower_loop_body(lowering, scope, ir_append(lowering->block, ir_block(scope->position)),
                    parts.items[parts.count - 1]);
}

/* Macros wrap their statements in do { } while (0), which is no loop. */
static void lower_do(Lowering *lowering, CXCursor statement) {
    const CursorList parts = children_of(statement);
    IrStatement *scope = open_scope(lowering, statement);
    int64_t value = 1;
    if (is_pure(parts.items[1]) && evaluate_integer(parts.items[1], &value) && value == 0) {
        lower_loop_body(lowering, scope, scope, parts.items[0]);
        return;
    }
    open_repeat(lowering, scope->position);
    lower_loop_body(lowering, scope, ir_append(lowering->block, ir_block(scope->position)),
                    parts.items[0]);
    leave_unless(lowering, lower_condition(lowering, parts.items[1]), scope);
}

void refuse_hidden_start(Lowering *lowering, CXCursor statement, CXCursor first_part) {
    if (strchr(text_between(statement, clang_getNullCursor(), first_part), ';') != NULL)
        refuse(lowering, statement,
               "in device code, move the statement in these parentheses to the line before");
}

static void lower_switch(Lowering *lowering, CXCursor statement) {
    const CursorList parts = children_of(statement);
    refuse_hidden_start(lowering, statement, parts.items[0]);
    IrStatement *scope = open_scope(lowering, statement);
    const IrExpression *value =
        lower_value(lowering, lower_preamble(lowering, parts, parts.count - 1));
    IrStatement *choice = ir_statement(IR_SWITCH, scope->position);
    choice->nested.value = value->type->size < 4 ? convert(ir_int32(), value) : value;
    choice->nested.body = ir_block(scope->position);
    emit(lowering, choice);
    lowering->control.broken = scope;
    lowering->control.switch_type = choice->nested.value->type;
    lower_into(lowering, choice->nested.body, parts.items[parts.count - 1]);
}

static void lower_case(Lowering *lowering, CXCursor statement) {
    const CursorList parts = children_of(statement);
    const IrType *type = lowering->control.switch_type;
    if (type == NULL)
        refuse(lowering, statement, "a 'switch' cannot jump into a compute construct");
    IrStatement *choice = ir_statement(IR_CASE, here(lowering, statement));
    int64_t low = 0;
    int64_t high = 0;
    if (parts.count > 1) {
        if (!evaluate_integer(parts.items[0], &low) ||
            !evaluate_integer(parts.items[parts.count - 2], &high))
            refuse_unreadable(lowering, statement);
        choice->choice.low = ir_integer(type, low);
        choice->choice.high = ir_integer(type, high);
    }
    emit(lowering, choice);
    lower_statement(lowering, parts.items[parts.count - 1]);
}

static void lower_jump(Lowering *lowering, CXCursor statement, IrStatement *block,
                       const char *word) {
    if (block == NULL)
        refuse(lowering, statement, "'%s' cannot leave a compute construct", word);
    emit(lowering, ir_leave(block, here(lowering, statement)));
}

static IrLabel *label_for(Lowering *lowering, CXCursor labelled) {
    const size_t offset = file_offset(clang_getCursorLocation(labelled));
    FOR_EACH (known, lowering->labels)
        if (known->offset == offset)
            return known->label;
    IrLabel *label = ir_new_label(name_of(labelled));
    LIST_APPEND(&lowering->labels, (KnownLabel){offset, label});
    return label;
}

static void lower_goto(Lowering *lowering, CXCursor statement) {
    const CXCursor target = clang_getCursorReferenced(statement);
    if (lowering->construct != NULL && !is_inside(lowering, target))
        refuse(lowering, statement, "'goto' cannot leave a compute construct");
    IrStatement *jump = ir_statement(IR_GOTO, here(lowering, statement));
    jump->label = label_for(lowering, target);
    emit(lowering, jump);
}

static void lower_label(Lowering *lowering, CXCursor statement) {
    IrStatement *label = ir_statement(IR_LABEL, here(lowering, statement));
    label->label = label_for(lowering, statement);
    emit(lowering, label);
    const CursorList children = children_of(statement);
    lower_statement(lowering, children.items[children.count - 1]);
}

static void lower_return(Lowering *lowering, CXCursor statement) {
    if (lowering->function == NULL)
        refuse(lowering, statement, "'return' cannot leave a compute construct");
    const IrType *type = lowering->function->result_type;
    const CXCursor value = last_operand(statement);
    IrStatement *exit = ir_statement(IR_RETURN, here(lowering, statement));
    if (!is_null(value) && type == ir_void())
        lower_effect(lowering, value);
    else if (!is_null(value))
        exit->result = lowering->returns_reference ? lower_lasting_address(lowering, value)
                                                   : lower_value(lowering, value);
    else if (type != ir_void())
        exit->result = new_temporary(lowering, "undefined", type);
    if (exit->result != NULL && !ir_type_is_aggregate(type))
        exit->result = convert(type, exit->result);
    emit(lowering, exit);
}

static void lower_directive(Lowering *lowering, CXCursor statement) {
    const Marker marker = read_marker(lowering, statement);
    const Directive *directive = marker.site->directive;
    marker.site->was_seen = marker.site->was_lowered = true;
    if (directive->kind == DIRECTIVE_LOOP) {
        lower_marked_loop(lowering, &marker);
    } else if (directive->kind == DIRECTIVE_ATOMIC) {
        lower_atomic(lowering, &marker);
    } else if (directive->kind == DIRECTIVE_CACHE) {
        lower_cache(lowering, &marker);
        lower_statement(lowering, marker.statement);
    } else if (directive->kind != DIRECTIVE_DECLARE) { /* device code's own data is present */
        refuse_at(lowering, directive->position, "'%s' cannot be used inside %s",
                  directive->form->name,
                  lowering->construct != NULL ? "a compute construct" : "a device routine");
    }
}

static void lower_children(Lowering *lowering, CXCursor statement) {
    const CursorList children = children_of(statement);
    FOR_EACH (child, children) {
        if (clang_isDeclaration(kind_of(*child)))
            lower_declaration(lowering, *child);
        else if (!clang_isAttribute(kind_of(*child)))
            lower_statement(lowering, *child);
    }
}

static void lower_by_kind(Lowering *lowering, const void *argument) {
    const CXCursor statement = *(const CXCursor *)argument;
    if (++lowering->depth > LOWERING_DEPTH_LIMIT)
        refuse(lowering, statement, "statements nest deeper than the limit of %d",
               LOWERING_DEPTH_LIMIT);
    switch (kind_of(statement)) {
    case CXCursor_CompoundStmt:
        lower_into(lowering, open_scope(lowering, statement), statement);
        break;
    case CXCursor_DeclStmt:
    case CXCursor_NullStmt:
    case CXCursor_UnexposedStmt: /* one with attributes */
        lower_children(lowering, statement);
        break;
    case CXCursor_IfStmt:
        (site_of(lowering->front, statement) != NULL ? lower_directive : lower_if)(lowering,
                                                                                   statement);
        break;
    case CXCursor_ForStmt:
        lower_for(lowering, statement, NULL);
        break;
    case CXCursor_CXXForRangeStmt:
        lower_range_for(lowering, statement, NULL);
        break;
    case CXCursor_WhileStmt:
        lower_while(lowering, statement);
        break;
    case CXCursor_DoStmt:
        lower_do(lowering, statement);
        break;
    case CXCursor_SwitchStmt:
        lower_switch(lowering, statement);
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        lower_case(lowering, statement);
        break;
    case CXCursor_BreakStmt:
        lower_jump(lowering, statement, lowering->control.broken, "break");
        break;
    case CXCursor_ContinueStmt:
        lower_jump(lowering, statement, lowering->control.continued, "continue");
        break;
    case CXCursor_GotoStmt:
        lower_goto(lowering, statement);
        break;
    case CXCursor_LabelStmt:
        lower_label(lowering, statement);
        break;
    case CXCursor_ReturnStmt:
        lower_return(lowering, statement);
        break;
    case CXCursor_GCCAsmStmt:
        refuse(lowering, statement, "'asm' is not supported in device code");
    case CXCursor_CXXTryStmt:
        refuse(lowering, statement, "exceptions are not supported in device code");
    case CXCursor_IndirectGotoStmt:
        refuse(lowering, statement, "a computed 'goto' is not supported in device code");
    default:
        lower_effect(lowering, statement);
    }
}

void lower_statement(Lowering *lowering, CXCursor statement) {
    attempt(lowering, lower_by_kind, &statement);
}
