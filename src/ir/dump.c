/* Writes the IR as text: exactly for dumps, and as a programmer would for messages. */
#include "ir/dump.h"

#include "ir/kernel.h"
#include "ir/notation.h"
#include "ir/walk.h"

#include <inttypes.h>

typedef enum { AS_C, AS_FORTRAN, EXACT } Style;

enum { BINDS_SELECT = 1, BINDS_PREFIX = 12, BINDS_POSTFIX = 13 };

static const char *text_within(const IrExpression *expression, Style style, int context);

static int binding(IrOperator operation) {
    static const int strengths[IR_MAKE_COMPLEX + 1] = {
        [IR_OR] = 2,          [IR_AND] = 3,        [IR_BIT_OR] = 4,        [IR_BIT_XOR] = 5,
        [IR_BIT_AND] = 6,     [IR_EQUAL] = 7,      [IR_NOT_EQUAL] = 7,     [IR_LESS] = 8,
        [IR_LESS_EQUAL] = 8,  [IR_GREATER] = 8,    [IR_GREATER_EQUAL] = 8, [IR_SHIFT_LEFT] = 9,
        [IR_SHIFT_RIGHT] = 9, [IR_ADD] = 10,       [IR_SUBTRACT] = 10,     [IR_MULTIPLY] = 11,
        [IR_DIVIDE] = 11,     [IR_REMAINDER] = 11,
    };
    return strengths[operation];
}

static const char *variable_text(const IrVariable *variable, Style style) {
    return style == EXACT ? arena_format("%s#%u", variable->name, variable->id) : variable->name;
}

static const char *call_text(const char *name, IrExpressionList arguments, Style style) {
    const char *text = "";
    FOR_EACH (argument, arguments) {
        text = arena_format("%s%s%s", text, argument == arguments.items ? "" : ",",
                            *argument == NULL ? "0" : text_within(*argument, style, 0));
    }
    return arena_format("%s(%s)", name, text);
}

static const char *element_text(const IrExpression *element, Style style) {
    const char *text = text_within(element->operands.items[0], style, BINDS_POSTFIX);
    FOR_EACH (subscript, element->subscripts) {
        const bool shows_stride = style == EXACT && !ir_is_integer(subscript->stride, 1);
        text = arena_format("%s[%s%s%s]", text, text_within(subscript->index, style, 0),
                            shows_stride ? " by " : "",
                            shows_stride ? text_within(subscript->stride, style, 0) : "");
    }
    return text;
}

static const char *field_text(const IrExpression *field, Style style) {
    const IrExpression *record = field->operands.items[0];
    while (record->kind == IR_FIELD && record->field->name[0] == '\0') {
        record = record->operands.items[0];
    }
    const bool is_pointed_at = record->kind == IR_ELEMENT && record->subscripts.count == 0;
    return arena_format(
        "%s%s%s",
        text_within(is_pointed_at ? record->operands.items[0] : record, style, BINDS_POSTFIX),
        is_pointed_at ? "->" : ".", field->field->name);
}

static const char *bracketed(const char *text, int strength, int context) {
    return strength < context ? arena_format("(%s)", text) : text;
}

static const char *prefixed(const char *prefix, const IrExpression *expression, Style style,
                            int context) {
    const char *operand = text_within(expression->operands.items[0], style, BINDS_PREFIX);
    return bracketed(arena_format("%s%s", prefix, operand), BINDS_PREFIX, context);
}

static const char *binary_text(const IrExpression *expression, Style style, int context) {
    const char *name = ir_operator_text(expression->operation);
    const int strength = binding(expression->operation);
    if (strength == 0) {
        return call_text(name, expression->operands, style);
    }
    return bracketed(arena_format("%s%s%s",
                                  text_within(expression->operands.items[0], style, strength), name,
                                  text_within(expression->operands.items[1], style, strength + 1)),
                     strength, context);
}

static bool has_counter(const IrExpression *index) {
    bool is_found = index->kind == IR_VARIABLE && index->variable->is_counter;
    FOR_EACH (operand, index->operands)
        is_found |= has_counter(*operand);
    return is_found;
}

static const char *fortran_subscripts(const IrExpression *element) {
    const char *text = "";
    for (size_t i = 0; i < element->subscripts.count; i++) {
        const IrExpression *index = element->subscripts.items[i].index;
        text = arena_format("%s%c%s%s", text, i == 0 ? '(' : ',',
                            has_counter(index) ? ":" : text_within(index, AS_FORTRAN, 0),
                            i + 1 == element->subscripts.count ? ")" : "");
    }
    return text;
}

/* Null where Fortran writes what C does. It has no sign for an address or a pointer's target. */
static const char *fortran_text(const IrExpression *expression, int context) {
    static const char *const functions[IR_MAKE_COMPLEX + 1] = {
        [IR_REMAINDER] = "mod", [IR_BIT_AND] = "iand",      [IR_BIT_OR] = "ior",
        [IR_BIT_XOR] = "ieor",  [IR_SHIFT_LEFT] = "shiftl", [IR_SHIFT_RIGHT] = "shifta"};
    const IrExpression *const *operands = expression->operands.items;
    if (expression->kind == IR_BINARY && functions[expression->operation] != NULL)
        return call_text(functions[expression->operation], expression->operands, AS_FORTRAN);
    if (expression->kind == IR_SELECT)
        return call_text("merge", IR_LIST(operands[1], operands[2], operands[0]), AS_FORTRAN);
    if (expression->kind != IR_ELEMENT && expression->kind != IR_FIELD &&
        expression->kind != IR_ADDRESS)
        return NULL;
    const char *base = text_within(operands[0], AS_FORTRAN, context);
    if (expression->kind == IR_FIELD && expression->field->inquiry != NULL)
        return arena_format("%s(%s,%u)", expression->field->inquiry, base,
                            expression->field->dimension);
    if (expression->kind == IR_FIELD && expression->field->name[0] != '\0')
        return arena_format("%s%%%s", base, expression->field->name);
    return expression->kind == IR_ELEMENT
               ? arena_format("%s%s", base, fortran_subscripts(expression))
               : base;
}

static const char *text_within(const IrExpression *expression, Style style, int context) {
    const IrExpression *const *operands = expression->operands.items;
    const char *special = style == AS_FORTRAN ? fortran_text(expression, context) : NULL;
    if (special != NULL)
        return special;
    switch (expression->kind) {
    case IR_INTEGER:
        return arena_format("%" PRId64, expression->integer);
    case IR_REAL:
        return arena_format("%Lg", expression->real);
    case IR_STRING:
        return "\"...\"";
    case IR_VARIABLE:
        return variable_text(expression->variable, style);
    case IR_ELEMENT:
        return expression->subscripts.count == 0 ? prefixed("*", expression, style, context)
                                                 : element_text(expression, style);
    case IR_FIELD:
        return field_text(expression, style);
    case IR_PART:
        return call_text(expression->integer == 0 ? "creal" : "cimag", expression->operands, style);
    case IR_ADDRESS:
        return operands[0]->type->kind == IR_TYPE_ARRAY ? text_within(operands[0], style, context)
                                                        : prefixed("&", expression, style, context);
    case IR_UNARY:
        return prefixed(ir_operator_text(expression->operation), expression, style, context);
    case IR_BINARY:
        return binary_text(expression, style, context);
    case IR_SELECT:
        return bracketed(arena_format("%s?%s:%s", text_within(operands[0], style, BINDS_SELECT + 1),
                                      text_within(operands[1], style, 0),
                                      text_within(operands[2], style, BINDS_SELECT)),
                         BINDS_SELECT, context);
    case IR_CONVERT:
    case IR_TRANSLATE:
        return style != EXACT
                   ? text_within(operands[0], style, context)
                   : call_text(ir_type_text(expression->type), expression->operands, style);
    case IR_INTRINSIC:
        return call_text(expression->intrinsic->name, expression->operands, style);
    case IR_INITIALIZER:
        break;
    }
    return call_text("initializer", expression->operands, style);
}

const char *ir_expression_text(const IrExpression *expression) {
    return text_within(expression, ir_notation()->is_fortran ? AS_FORTRAN : AS_C, 0);
}

static const char *exact(const IrExpression *expression) {
    return expression == NULL ? "-" : text_within(expression, EXACT, 0);
}

static const char *declaration_text(const IrVariable *variable) {
    return arena_format("%s: %s", variable_text(variable, EXACT), ir_type_text(variable->type));
}

static const char *loop_text(const IrLoop *loop) {
    static const char *const modes[] = {"", " marked", " seq", " auto", " independent"};
    const char *text = arena_format(
        "for %s = %s, %s %s, step %s%s collapse(%u)%s%s levels(%u) guard(%s)",
        variable_text(loop->index, EXACT), exact(loop->first), ir_operator_text(loop->comparison),
        exact(loop->limit), exact(loop->step), modes[loop->clauses.mode], loop->clauses.collapse,
        loop->is_parallel ? " parallel" : "", loop->needs_guard ? " if guarded" : "", loop->levels,
        exact(loop->guard));
    FOR_EACH (item, loop->clauses.privates) {
        text = arena_format("%s private(%s)", text, variable_text(item->variable, EXACT));
    }
    FOR_EACH (reduction, loop->clauses.reductions) {
        text = arena_format("%s reduction(%s:%s)", text, ir_operator_text(reduction->operation),
                            variable_text(reduction->item.variable, EXACT));
    }
    FOR_EACH (variable, loop->last_values) {
        text = arena_format("%s last(%s)", text, variable_text(*variable, EXACT));
    }
    return text;
}

static const char *block_text(const IrBlock *block) {
    const char *text = block->exit == NULL ? "block" : arena_format("block #%u", block->exit->id);
    FOR_EACH (local, block->locals) {
        text = arena_format("%s (%s)", text, declaration_text(*local));
    }
    return text;
}

static const char *statement_text(const IrStatement *statement) {
    const IrCall *call = &statement->call;
    switch (statement->kind) {
    case IR_BLOCK:
        return block_text(&statement->block);
    case IR_ASSIGN:
        return arena_format("%s = %s", exact(statement->assign.place),
                            exact(statement->assign.value));
    case IR_CALL:
        return arena_format(
            "%s = call %s", exact(call->result),
            call_text(call->function != NULL ? call->function->name : call->intrinsic->name,
                      call->arguments, EXACT));
    case IR_IF:
        return arena_format("if %s", exact(statement->branch.condition));
    case IR_LOOP:
        return loop_text(statement->loop);
    case IR_REPEAT:
        return "repeat";
    case IR_SWITCH:
        return arena_format("switch %s", exact(statement->nested.value));
    case IR_CASE:
        return arena_format("case %s to %s", exact(statement->choice.low),
                            exact(statement->choice.high));
    case IR_LEAVE:
        return arena_format("leave #%u", statement->label->id);
    case IR_LABEL:
        return arena_format("label #%u", statement->label->id);
    case IR_GOTO:
        return arena_format("goto #%u", statement->label->id);
    case IR_RETURN:
        return arena_format("return %s", exact(statement->result));
    case IR_ALLOCATE:
        return arena_format("allocate %s[%s]", variable_text(statement->allocated, EXACT),
                            exact(statement->allocated->element_count));
    case IR_ATOMIC:
        return arena_format("atomic %s = %s", exact(statement->atomic.place),
                            exact(statement->atomic.value));
    case IR_CACHE:
        return arena_format("cache %s", exact(statement->cache.first));
    case IR_LAUNCH:
        break;
    }
    return "launch";
}

static void dump_statement(FILE *stream, const IrStatement *statement, int depth) {
    if (statement == NULL) {
        return;
    }
    (void)fprintf(stream, "%*s%s\n", 2 * depth, "", statement_text(statement));
    if (statement->kind == IR_LAUNCH) {
        dump_statement(stream, statement->launch->body, depth + 1);
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        dump_statement(stream, *child, depth + 1);
    }
}

static void dump_construct(FILE *stream, const IrConstruct *construct) {
    static const char *const handovers[] = {"value", "address", "copy", "nothing"};
    static const char *const sharings[] = {"undecided", "firstprivate", "deviceptr", "copy",
                                           "mapped"};
    (void)fprintf(stream, "%s at line %u, guard(%s)%s\n", ir_construct_name(construct->kind),
                  construct->position.line, exact(construct->guard),
                  construct->skips_wait ? ", skips its wait" : "");
    FOR_EACH (input, construct->inputs) {
        (void)fprintf(stream, "  input %s, by %s, %s\n", declaration_text(input->variable),
                      handovers[input->handover], sharings[input->variable->sharing]);
    }
    FOR_EACH (value, construct->host_values) {
        (void)fprintf(stream, "  host value %s = %s\n", declaration_text(value->variable),
                      exact(value->place));
    }
    FOR_EACH (item, construct->items) {
        (void)fprintf(stream, "  %s(%s) at %s", ir_data_action_name(item->action), item->text,
                      exact(item->base));
        FOR_EACH (range, item->ranges) {
            (void)fprintf(stream, " [%s : %s by %s]", exact(range->first), exact(range->length),
                          exact(range->stride));
        }
        (void)fputc('\n', stream);
    }
    dump_statement(stream, construct->body, 1);
}

void ir_dump_unit(FILE *stream, const IrUnit *unit) {
    FOR_EACH (function, unit->functions) {
        (void)fprintf(stream, "function %s: %s\n", (*function)->name,
                      ir_type_text((*function)->result_type));
        FOR_EACH (parameter, (*function)->parameters) {
            (void)fprintf(stream, "  parameter %s\n", declaration_text(*parameter));
        }
        dump_statement(stream, (*function)->body, 1);
    }
    FOR_EACH (construct, unit->constructs) {
        dump_construct(stream, *construct);
    }
}
