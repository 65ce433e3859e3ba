/* Prints statements, each marked with the user's line. */
#include "back/printer.h"
#include "ir/walk.h"

static void put_block(Printer *printer, const IrBlock *block) {
    const Position opening = printer->position;
    put(printer, "{\n");
    printer->depth++;
    FOR_EACH (local, block->locals) {
        put_line(printer, "%s;", declaration(printer, *local));
    }
    FOR_EACH (statement, block->statements) {
        put_statement(printer, *statement);
    }
    printer->position = opening;
    if (block->exit != NULL) {
        put_line(printer, "label_%u:;", block->exit->id);
    }
    printer->depth--;
    put_line(printer, "}");
}

static void put_routine_call(Printer *printer, const IrCall *call) {
    const bool is_bound = printer->kind == TEXT_GPU && call->function->bound != NULL;
    const IrFunction *callee = is_bound ? call->function->bound : call->function;
    const char *separator = "";
    put(printer, "%s(", function_name(printer, callee));
    if (printer->kind == TEXT_CPU && callee->level == IR_GANG) {
        put(printer, "gw_gang");
        separator = ", ";
    }
    for (size_t index = 0; index < call->arguments.count; index++) {
        const IrExpression *argument = call->arguments.items[index];
        const bool is_typed =
            index < callee->parameters.count && !ir_type_is_aggregate(argument->type);
        put(printer, "%s", separator);
        put_value(printer, is_typed ? ir_convert(callee->parameters.items[index]->type, argument)
                                    : argument);
        separator = ", ";
    }
    put(printer, ")");
}

static void put_call(Printer *printer, const IrCall *call) {
    if (call->result != NULL) {
        begin_store(printer, call->result);
    }
    if (call->function != NULL) {
        put_routine_call(printer, call);
    } else {
        put_intrinsic(printer, call->intrinsic, call->result == NULL ? NULL : call->result->type,
                      call->arguments);
    }
    if (call->result != NULL) {
        end_store(printer, call->result);
    }
    put(printer, ";\n");
}

static void put_loop(Printer *printer, const IrLoop *loop) {
    if (loop->levels != 0) {
        put(printer, "_Pragma(\"omp simd");
        FOR_EACH (reduction, loop->clauses.reductions) {
            put(printer, " reduction(%s:%s)", ir_operator_text(reduction->operation),
                variable_name(reduction->item.variable));
        }
        put(printer, "\") ");
    }
    const char *index = variable_name(loop->index);
    put(printer, "%sfor (%s = ",
        loop->stays_rolled  ? "GW_ROLLED "
        : loop->is_unrolled ? "GW_UNROLLED "
                            : "",
        index);
    put_value(printer, loop->first);
    put(printer, "; ");
    put_value(printer, ir_convert(loop->limit->type, ir_use(loop->index)));
    put(printer, " %s ", ir_operator_text(loop->comparison));
    put_value(printer, loop->limit);
    put(printer, "; %s += ", index);
    put_value(printer, loop->step);
    put(printer, ") ");
    put_block(printer, &loop->body->block);
}

static void put_branch(Printer *printer, const IrStatement *statement) {
    put(printer, "if (");
    put_value(printer, statement->branch.condition);
    put(printer, ") ");
    put_block(printer, &statement->branch.then_body->block);
    if (statement->branch.else_body->block.statements.count > 0) {
        start_line(printer);
        put(printer, "else ");
        put_block(printer, &statement->branch.else_body->block);
    }
}

/* NVRTC has no case ranges, so a value within one is replaced by the range's first. */
static bool fold_range(IrStatement *statement, void *context) {
    const IrExpression **values = context;
    if (statement->kind == IR_CASE && statement->choice.low != NULL &&
        statement->choice.high != NULL &&
        !ir_equal(statement->choice.low, statement->choice.high)) {
        const IrExpression *is_within =
            ir_binary(IR_AND, ir_binary(IR_GREATER_EQUAL, values[0], statement->choice.low),
                      ir_binary(IR_LESS_EQUAL, values[0], statement->choice.high));
        values[1] = ir_select(is_within, statement->choice.low, values[1]);
    }
    return statement->kind != IR_SWITCH;
}

static void put_switch(Printer *printer, const IrStatement *statement) {
    const IrExpression *given_and_folded[] = {statement->nested.value, statement->nested.value};
    ir_visit_statements(statement->nested.body, fold_range, given_and_folded);
    put(printer, "switch (");
    put_value(printer, given_and_folded[1]);
    put(printer, ") ");
    put_block(printer, &statement->nested.body->block);
}

static void put_case(Printer *printer, const IrStatement *statement) {
    if (statement->choice.low == NULL) {
        put(printer, "default:;\n");
        return;
    }
    put(printer, "case ");
    put_value(printer, statement->choice.low);
    put(printer, ":;\n");
}

void put_statement(Printer *printer, const IrStatement *statement) {
    if (statement->kind != IR_BLOCK) {
        stand_at(printer, statement->position);
    }
    start_line(printer);
    switch (statement->kind) {
    case IR_BLOCK:
        put_block(printer, &statement->block);
        break;
    case IR_ASSIGN:
        begin_store(printer, statement->assign.place);
        put_value(printer, statement->assign.value);
        end_store(printer, statement->assign.place);
        put(printer, ";\n");
        break;
    case IR_CALL:
        put_call(printer, &statement->call);
        break;
    case IR_IF:
        put_branch(printer, statement);
        break;
    case IR_LOOP:
        put_loop(printer, statement->loop);
        break;
    case IR_REPEAT:
        put(printer, "for (;;) ");
        put_block(printer, &statement->nested.body->block);
        break;
    case IR_SWITCH:
        put_switch(printer, statement);
        break;
    case IR_CASE:
        put_case(printer, statement);
        break;
    case IR_LABEL:
        put(printer, "label_%u:;\n", statement->label->id);
        break;
    case IR_LEAVE:
    case IR_GOTO:
        put(printer, "goto label_%u;\n", statement->label->id);
        break;
    case IR_RETURN:
        put(printer, "return ");
        if (statement->result != NULL) {
            put_value(printer, statement->result);
        }
        put(printer, ";\n");
        break;
    case IR_LAUNCH:
        put_launch(printer, statement);
        break;
    case IR_CACHE:
        put(printer, ";\n");
        break;
    case IR_ALLOCATE:
    case IR_ATOMIC:
        internal_error(statement->position, "a statement was not lowered");
    }
}
