/* Moves a variable into memory that a pointer leads to. */
#include "ir/build.h"
#include "ir/walk.h"

typedef struct {
    const IrVariable *array;
    const IrExpression *pointer;
} Relocation;

static const IrExpression *relocate_array(const IrExpression *expression, void *context) {
    const Relocation *relocation = context;
    if (expression->kind != IR_ADDRESS) {
        return expression;
    }
    const IrExpression *place = expression->operands.items[0];
    return place->kind == IR_VARIABLE && place->variable == relocation->array ? relocation->pointer
                                                                              : expression;
}

static void relocate_uses(IrStatement *statement, const IrVariable *variable,
                          const IrExpression *pointer) {
    if (variable->type->kind == IR_TYPE_ARRAY) {
        ir_rewrite_all(statement, relocate_array, &(Relocation){variable, pointer});
        return;
    }
    const IrExpression *place = ir_dereference(pointer);
    ir_substitute_all(statement, variable, variable->is_volatile ? ir_volatile(place) : place);
}

typedef struct {
    const IrVariable *variable;
    IrVariable *pointer;
} Move;

static void move_reductions(IrReductionList reductions, const Move *move) {
    FOR_EACH (reduction, reductions) {
        IrPrivate *item = &reduction->item;
        if (item->variable != move->variable) {
            continue;
        }
        const IrType *type = item->variable->type;
        if (item->length == NULL) {
            item->lower = ir_size(0);
            item->length = type->kind != IR_TYPE_ARRAY       ? ir_size(1)
                           : type->count == IR_UNKNOWN_COUNT ? item->variable->element_count
                                                             : ir_size(type->count);
        }
        item->variable = move->pointer;
    }
}

static bool move_loop_reductions(IrStatement *statement, void *move) {
    if (statement->kind == IR_LOOP) {
        move_reductions(statement->loop->clauses.reductions, move);
    }
    return true;
}

/* A loop's index must be a variable, so a loop over one in memory counts in a local instead. */
static bool localize_index(IrStatement *statement, void *context) {
    const Move *move = context;
    if (statement->kind != IR_LOOP || statement->loop->index != move->variable) {
        return true;
    }
    IrVariable *index = statement->loop->index;
    IrStatement *loop = ir_wrap(statement);
    IrVariable *local = ir_temporary(statement, index->name, index->type);
    loop->loop->index = local;
    ir_wrap(loop->loop->body);
    ir_insert(loop->loop->body, 0, ir_assign(ir_use(index), ir_use(local), loop->position));
    build_assign(loop->loop->body, ir_use(local), ir_use(index));
    build_assign(statement, ir_use(index), ir_use(local));
    return true;
}

void relocate_variable(IrStatement *statement, const IrVariable *variable, IrVariable *pointer) {
    Move move = {variable, pointer};
    ir_visit_statements(statement, localize_index, &move);
    ir_visit_statements(statement, move_loop_reductions, &move);
    relocate_uses(statement, variable, ir_use(pointer));
}

void relocate_reductions(IrReductionList reductions, const IrVariable *variable,
                         IrVariable *pointer) {
    move_reductions(reductions, &(Move){variable, pointer});
}
