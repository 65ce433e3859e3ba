/* Makes statements and functions, and does the arithmetic of counted loops. */
#include "ir/statement.h"

#include <string.h>

IrLabel *ir_new_label(const char *name) {
    static uint32_t labels;
    IrLabel *label = NEW(IrLabel);
    *label = (IrLabel){name, ++labels};
    return label;
}

IrFunction *ir_new_function(const char *name, const IrType *result_type, Position position) {
    static uint32_t functions;
    IrFunction *function = NEW(IrFunction);
    *function = (IrFunction){
        .name = name, .id = ++functions, .position = position, .result_type = result_type};
    return function;
}

IrStatement *ir_statement(IrStatementKind kind, Position position) {
    IrStatement *statement = NEW(IrStatement);
    statement->kind = kind;
    statement->position = position;
    return statement;
}

IrStatement *ir_block(Position position) {
    return ir_statement(IR_BLOCK, position);
}

IrStatement *ir_assign(const IrExpression *place, const IrExpression *value, Position position) {
    IrStatement *statement = ir_statement(IR_ASSIGN, position);
    statement->assign.place = place;
    statement->assign.value = value;
    return statement;
}

IrStatement *ir_call(IrCall call, Position position) {
    IrStatement *statement = ir_statement(IR_CALL, position);
    statement->call = call;
    return statement;
}

IrStatement *ir_if(const IrExpression *condition, Position position) {
    IrStatement *statement = ir_statement(IR_IF, position);
    statement->branch.condition = condition;
    statement->branch.then_body = ir_block(position);
    statement->branch.else_body = ir_block(position);
    return statement;
}

IrStatement *ir_leave(IrStatement *block, Position position) {
    if (block->block.exit == NULL) {
        block->block.exit = ir_new_label("exit");
    }
    IrStatement *statement = ir_statement(IR_LEAVE, position);
    statement->label = block->block.exit;
    return statement;
}

IrStatement *ir_loop(IrVariable *index, const IrExpression *first, IrOperator comparison,
                     const IrExpression *limit, const IrExpression *step, Position position) {
    IrStatement *statement = ir_statement(IR_LOOP, position);
    statement->loop = NEW(IrLoop);
    *statement->loop = (IrLoop){.index = index,
                                .first = first,
                                .comparison = comparison,
                                .limit = limit,
                                .step = step,
                                .body = ir_block(position),
                                .clauses.collapse = 1};
    return statement;
}

IrStatement *ir_append(IrStatement *block, IrStatement *statement) {
    LIST_APPEND(&block->block.statements, statement);
    return statement;
}

void ir_insert(IrStatement *block, size_t index, IrStatement *statement) {
    IrStatementList *list = &block->block.statements;
    LIST_APPEND(list, statement);
    memmove(list->items + index + 1, list->items + index,
            (list->count - 1 - index) * sizeof(IrStatement *));
    list->items[index] = statement;
}

IrVariable *ir_temporary(IrStatement *block, const char *name, const IrType *type) {
    IrVariable *variable = ir_new_variable(name, type, IR_STORAGE_LOCAL, block->position);
    variable->is_temporary = true;
    LIST_APPEND(&block->block.locals, variable);
    return variable;
}

const IrExpression *ir_save(IrStatement *block, const char *name, const IrExpression *value) {
    const IrExpression *temporary = ir_use(ir_temporary(block, name, value->type));
    ir_append(block, ir_assign(temporary, value, block->position));
    return temporary;
}

IrStatement *ir_wrap(IrStatement *statement) {
    IrStatement *inner = arena_copy(statement, sizeof *statement);
    *statement = *ir_block(inner->position);
    return ir_append(statement, inner);
}

bool ir_may_start_past_limit(const IrLoop *loop) {
    return loop->index->type->is_signed && loop->limit->type->kind == IR_TYPE_INTEGER &&
           !loop->limit->type->is_signed &&
           (loop->first->kind != IR_INTEGER || loop->first->integer < 0);
}

const IrExpression *ir_trip_count(const IrLoop *loop) {
    const IrOperator comparison = loop->comparison;
    const IrExpression *first = ir_convert(ir_int64(), ir_convert(loop->limit->type, loop->first));
    const IrExpression *limit = ir_convert(ir_int64(), loop->limit);
    const IrExpression *step = ir_convert(ir_int64(), loop->step);
    if (comparison == IR_NOT_EQUAL) {
        return ir_binary(IR_MAXIMUM,
                         ir_binary(IR_DIVIDE, ir_binary(IR_SUBTRACT, limit, first), step),
                         ir_size(0));
    }
    const bool descends = comparison == IR_GREATER || comparison == IR_GREATER_EQUAL;
    const bool is_strict = comparison == IR_LESS || comparison == IR_GREATER;
    const IrExpression *span =
        descends ? ir_binary(IR_SUBTRACT, first, limit) : ir_binary(IR_SUBTRACT, limit, first);
    /* A loop that runs no iteration may have any step, which must not be divided by. */
    const IrExpression *pace =
        ir_binary(IR_MAXIMUM, descends ? ir_unary(IR_NEGATE, step) : step, ir_size(1));
    span = ir_binary(IR_ADD, span, ir_binary(IR_SUBTRACT, pace, ir_size(is_strict)));
    const IrExpression *trips = ir_binary(IR_MAXIMUM, ir_binary(IR_DIVIDE, span, pace), ir_size(0));
    return !descends && loop->limit->type->size >= 8 && ir_may_start_past_limit(loop)
               ? ir_select(ir_binary(IR_LESS, first, ir_size(0)), ir_size(0), trips)
               : trips;
}

const IrExpression *ir_index_at(const IrLoop *loop, const IrExpression *iteration) {
    const IrType *type = loop->index->type->size < 4 ? ir_int32() : loop->index->type;
    const IrExpression *distance =
        ir_binary(IR_MULTIPLY, ir_convert(type, iteration), ir_convert(type, loop->step));
    return ir_convert(loop->index->type,
                      ir_binary(IR_ADD, ir_convert(type, loop->first), distance));
}

const IrExpression *ir_far_index_at(const IrLoop *loop, const IrExpression *iteration) {
    const IrType *type = loop->index->type;
    const bool stays_positive = loop->first->kind == IR_INTEGER && loop->first->integer >= 0 &&
                                loop->step->kind == IR_INTEGER && loop->step->integer > 0;
    if (type->size != 4 || !type->is_signed || stays_positive) {
        return ir_index_at(loop, iteration);
    }
    const IrType *bits = ir_integer_type(4, false);
    const IrExpression *distance =
        ir_binary(IR_MULTIPLY, ir_convert(bits, iteration), ir_convert(bits, loop->step));
    return ir_convert(type, ir_binary(IR_ADD, ir_convert(bits, loop->first), distance));
}

IrStatement *ir_sole_loop(const IrStatement *block) {
    IrStatement *sole = NULL;
    FOR_EACH (item, block->block.statements) {
        const bool is_empty = (*item)->kind == IR_BLOCK && (*item)->block.statements.count == 0;
        if (!is_empty && sole != NULL) {
            return NULL;
        }
        sole = is_empty ? sole : *item;
    }
    if (sole != NULL && sole->kind == IR_BLOCK) {
        return ir_sole_loop(sole);
    }
    return sole != NULL && sole->kind == IR_LOOP ? sole : NULL;
}

bool ir_is_check(const IrStatement *statement) {
    return statement->kind == IR_CALL && statement->call.intrinsic != NULL &&
           statement->call.intrinsic->effect == IR_EFFECT_CHECK;
}
