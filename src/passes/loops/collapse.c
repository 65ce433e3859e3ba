/* Brings collapsed nests into the form that later passes rely on: perfect, and rectangular. */
#include "passes/loops/collapse.h"

#include "analysis/effects.h"
#include "ir/walk.h"

IrStatementList covered_loops(IrStatement *loop) {
    IrStatementList loops = {0};
    for (uint32_t left = loop->loop->clauses.collapse; loop != NULL && left > 0; left--) {
        LIST_APPEND(&loops, loop);
        loop = ir_sole_loop(loop->loop->body);
    }
    return loops;
}

void split_nest(IrLoop *outermost, uint32_t count, IrLoop *next, IrLoopMode mode) {
    IrLoopClauses *clauses = &outermost->clauses;
    if (next != NULL && next->clauses.mode == IR_LOOP_UNMARKED) {
        next->clauses.mode = mode;
        next->clauses.position = clauses->position;
        next->clauses.collapse = clauses->collapse - count;
    }
    clauses->collapse = count;
    clauses->tile = (IrExpressionList){0};
}

static void flatten(IrStatement *statement, IrStatementList *list) {
    if (statement->kind != IR_BLOCK) {
        LIST_APPEND(list, statement);
        return;
    }
    FOR_EACH (child, statement->block.statements) {
        flatten(*child, list);
    }
}

static bool bounds_mention(const IrLoop *loop, const IrVariable *variable) {
    return ir_mentions(loop->first, variable) || ir_mentions(loop->limit, variable) ||
           ir_mentions(loop->step, variable);
}

/* Whether running the statements again in each iteration of the inner loop changes nothing. */
static bool can_repeat(IrStatementList statements, IrStatement *inner) {
    bool stores_anywhere = false;
    IrVariableList changed = stored_through(inner, &stores_anywhere);
    const IrVariableList assigned = ir_assigned_variables(inner);
    FOR_EACH (variable, assigned) {
        ir_add_variable(&changed, *variable);
    }
    IrVariableList read = {0};
    FOR_EACH (item, statements) {
        const IrStatement *statement = *item;
        if (statement->kind != IR_ASSIGN || statement->assign.place->kind != IR_VARIABLE ||
            (stores_anywhere && ir_loads(statement->assign.value))) {
            return false;
        }
        const IrVariable *target = statement->assign.place->variable;
        ir_add_mentioned(&read, statement->assign.value);
        if (ir_type_is_aggregate(target->type) || ir_has_variable(read, target) ||
            ir_has_variable(changed, target) || bounds_mention(inner->loop, target) ||
            ir_has_variable(ir_escaping_variables(inner), target)) {
            return false;
        }
    }
    FOR_EACH (variable, read) {
        if (ir_has_variable(changed, *variable)) {
            return false;
        }
    }
    return true;
}

static bool gather_locals(IrStatement *statement, void *locals) {
    if (statement->kind == IR_BLOCK) {
        FOR_EACH (local, statement->block.locals) {
            ir_add_variable(locals, *local);
        }
    }
    return statement->kind == IR_BLOCK;
}

static bool sink_into_last(IrStatement *body, IrStatementList statements) {
    IrStatement *inner = statements.items[--statements.count];
    if (inner->kind != IR_LOOP || jumps_out(inner) || !can_repeat(statements, inner)) {
        return false;
    }
    for (size_t i = 0; i < statements.count; i++) {
        ir_insert(inner->loop->body, i, statements.items[i]);
    }
    IrVariableList locals = {0};
    ir_visit_statements(body, gather_locals, &locals);
    body->block = (IrBlock){.locals = locals};
    ir_append(body, inner);
    return true;
}

static IrLoop *only_loop(IrStatementList statements) {
    IrLoop *found = NULL;
    FOR_EACH (statement, statements) {
        if ((*statement)->kind == IR_LOOP && found != NULL) {
            return NULL;
        }
        found = (*statement)->kind == IR_LOOP ? (*statement)->loop : found;
    }
    return found;
}

static void report_split(const IrStatement *loop, const char *procedure, const char *reason) {
    if (procedure != NULL) {
        remark(procedure, loop->position, "Collapsing only %u of the loops: %s",
               loop->loop->clauses.collapse, reason);
    }
}

void perfect_nest(IrStatement *loop, const char *procedure) {
    const IrLoopClauses *clauses = &loop->loop->clauses;
    IrStatement *body = loop->loop->body;
    for (uint32_t count = 1; count < clauses->collapse; count++) {
        IrStatementList statements = {0};
        flatten(body, &statements);
        if (ir_sole_loop(body) == NULL &&
            (statements.count == 0 || !sink_into_last(body, statements))) {
            split_nest(loop->loop, count, only_loop(statements),
                       clauses->mode == IR_LOOP_SEQ ? IR_LOOP_SEQ : IR_LOOP_AUTO);
            report_split(loop, procedure, "the code between them must run only once");
            return;
        }
        body = ir_sole_loop(body)->loop->body;
    }
}

void split_uneven_nest(IrStatement *loop, const char *procedure) {
    const IrStatementList loops = covered_loops(loop);
    for (uint32_t count = 1; count < loops.count; count++) {
        for (uint32_t outer = 0; outer < count; outer++) {
            if (bounds_mention(loops.items[count]->loop, loops.items[outer]->loop->index)) {
                split_nest(loop->loop, count, loops.items[count]->loop, loop->loop->clauses.mode);
                report_split(loop, procedure, "the bounds of the next depend on an outer index");
                return;
            }
        }
    }
}
