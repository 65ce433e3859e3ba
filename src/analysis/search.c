/* Recognizes a search by its statements and scalars; see search.h. */
#include "analysis/search.h"

#include "analysis/effects.h"
#include "analysis/polynomial.h"
#include "analysis/scalars.h"
#include "analysis/structure.h"
#include "ir/build.h"
#include "ir/walk.h"

IrStatement *search_body(const SearchNest *search) {
    return LIST_AT(search->loops, search->loops.count - 1)->loop->body;
}

int64_t constant_trips(const IrLoop *loop) {
    IrLoop moved = *loop;
    int64_t span = 0;
    if (loop->index->type->is_signed && loop->limit->type->is_signed &&
        polynomial_is_constant(polynomial_of(size_difference(loop->limit, loop->first), NULL),
                               &span)) {
        moved.first = ir_size(0);
        moved.limit = ir_size(span);
    }
    const IrExpression *trips = ir_trip_count(&moved);
    return trips->kind == IR_INTEGER ? trips->integer : -1;
}

const IrExpression *stored_place(const SearchNest *search, const IrStatement *statement) {
    const IrExpression *place = statement->kind == IR_ASSIGN ? statement->assign.place
                                : statement->kind == IR_CALL ? statement->call.result
                                                             : NULL;
    return place == NULL || ir_has_variable(search->varying, ir_place_variable(place)) ? NULL
                                                                                       : place;
}

static bool contains_any(IrStatement *statement, const IrStatementKind *kinds, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (ir_contains(statement, kinds[index])) {
            return true;
        }
    }
    return false;
}

/* ---- The nest ---- */

static bool has_plain_statements(IrStatement *nest) {
    static const IrStatementKind refused[] = {IR_LABEL,    IR_GOTO,   IR_RETURN,
                                              IR_ALLOCATE, IR_ATOMIC, IR_CACHE};
    bool is_plain =
        !contains_any(nest, refused, COUNT_OF(refused)) && !statement_effects(nest).touches_world;
    const IrStatementList calls = statements_of_kind(nest, IR_CALL);
    FOR_EACH (statement, calls) {
        const IrFunction *callee = (*statement)->call.function;
        const Effects effects = callee == NULL ? (Effects){0} : function_effects(callee);
        is_plain &= callee == NULL ? ir_is_check(*statement)
                                   : callee->level == 0 && !effects.reads_memory &&
                                         !effects.writes_memory && !effects.has_atomics;
    }
    return is_plain;
}

static bool find_counters(IrStatement *nest, SearchNest *search) {
    const IrVariableList assigned = ir_assigned_variables(nest);
    FOR_EACH (item, assigned) {
        IrVariable *variable = *item;
        const bool is_own = variable == nest->loop->index || declares(nest, variable);
        if (!is_own && ir_type_is_aggregate(variable->type)) {
            continue;
        }
        LIST_APPEND(&search->varying, variable);
        if (is_own) {
            continue;
        }
        if (variable->type->kind != IR_TYPE_INTEGER || variable->type->size < 4 ||
            variable->type->size > 8) {
            return false;
        }
        LIST_APPEND(&search->counters, (SearchCounter){variable, 0});
        LIST_APPEND(&search->late, variable);
        LIST_APPEND(&search->steering, variable);
    }
    return search->counters.count > 0;
}

typedef struct {
    const SearchNest *search;
    bool is_found;
} LateSearch;

static bool is_late_itself(const SearchNest *search, IrStatement *statement) {
    bool is = stored_place(search, statement) != NULL ||
              (statement->kind == IR_LOOP && ir_has_variable(search->late, statement->loop->index));
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        is |= ir_mentions_any(**slot, search->late);
    }
    return is;
}

static bool find_late(IrStatement *statement, void *context) {
    LateSearch *found = context;
    found->is_found |= is_late_itself(found->search, statement);
    return !found->is_found;
}

static bool has_late_part(const SearchNest *search, IrStatement *statement) {
    LateSearch found = {search, false};
    ir_visit_statements(statement, find_late, &found);
    return found.is_found;
}

bool is_late(const SearchNest *search, IrStatement *statement) {
    return statement->kind == IR_BLOCK || statement->kind == IR_IF
               ? is_late_itself(search, statement)
               : has_late_part(search, statement);
}

/* The outermost late statements, in their order. */
static void collect_late(const SearchNest *search, IrStatement *statement, IrStatementList *found) {
    if (is_late(search, statement)) {
        LIST_APPEND(found, statement);
        return;
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        collect_late(search, *child, found);
    }
}

static IrStatementList late_statements(const SearchNest *search, IrStatement *body) {
    IrStatementList found = {0};
    collect_late(search, body, &found);
    return found;
}

static bool has_fixed_trips(const IrLoop *loop) {
    const IrType *index = loop->index->type;
    IrVariableList changing = ir_assigned_variables(loop->body);
    if (loop->step->kind != IR_INTEGER || loop->step->integer == 0 ||
        loop->step->integer != (int32_t)loop->step->integer || index->size < 4 ||
        loop->limit->type->kind != IR_TYPE_INTEGER || loop->limit->type->size < index->size ||
        loop->limit->type->size > 8 || loop->comparison == IR_NOT_EQUAL ||
        ir_has_variable(changing, loop->index) || jumps_out(loop->body)) {
        return false;
    }
    LIST_APPEND(&changing, loop->index);
    const bool descends = loop->comparison == IR_GREATER || loop->comparison == IR_GREATER_EQUAL;
    return descends == (loop->step->integer < 0) && !ir_mentions_any(loop->limit, changing);
}

/* Whether an iteration has its own copy of all that it assigns, but for the counters, and gets only
 * scalars from the loops round it. */
static bool has_own_variables(const SearchNest *search, IrStatement *loop) {
    const IrVariableList assigned = ir_assigned_variables(loop->loop->body);
    const IrVariableList given = ir_free_variables(loop->loop->body);
    FOR_EACH (variable, given) {
        if (ir_has_variable(search->varying, *variable) &&
            !ir_has_variable(search->late, *variable) &&
            (ir_has_variable(assigned, *variable) || ir_type_is_aggregate((*variable)->type))) {
            return false;
        }
    }
    return !is_read_after(&(Region){.body = search->loops.items[0]}, loop, loop->loop->index);
}

static bool find_loops(IrStatement *loop, SearchNest *search) {
    for (;;) {
        LIST_APPEND(&search->loops, loop);
        if (!has_fixed_trips(loop->loop) || is_late_itself(search, loop) ||
            !has_own_variables(search, loop)) {
            return false;
        }
        const IrStatementList inside = late_statements(search, loop->loop->body);
        if (inside.count != 1 || inside.items[0]->kind != IR_LOOP) {
            return true;
        }
        loop = inside.items[0];
    }
}

/* ---- The innermost body ---- */

static void spread_lateness(SearchNest *search) {
    for (size_t known = 0; known != search->late.count;) {
        known = search->late.count;
        const IrStatementList statements = late_statements(search, search_body(search));
        FOR_EACH (statement, statements) {
            const IrVariableList assigned = ir_assigned_variables(*statement);
            FOR_EACH (variable, assigned) {
                if (ir_has_variable(search->varying, *variable)) {
                    ir_add_variable(&search->late, *variable);
                }
            }
        }
    }
}

static bool steers(const SearchNest *search, IrStatement *statement) {
    const IrVariableList assigned = ir_assigned_variables(statement);
    FOR_EACH (variable, assigned) {
        if (ir_has_variable(search->steering, *variable)) {
            return true;
        }
    }
    return false;
}

static void append_steering(const SearchNest *search, IrStatement *output, IrStatement *statement) {
    if (!steers(search, statement)) {
        return;
    }
    if (statement->kind == IR_IF) {
        const IrStatement *copy =
            ir_append(output, ir_if(statement->branch.condition, statement->position));
        append_steering(search, copy->branch.then_body, statement->branch.then_body);
        append_steering(search, copy->branch.else_body, statement->branch.else_body);
    } else if (statement->kind == IR_BLOCK && statement->block.exit == NULL) {
        IrStatement *copy = ir_append(output, ir_block(statement->position));
        copy->block.locals = statement->block.locals;
        FOR_EACH (child, statement->block.statements) {
            append_steering(search, copy, *child);
        }
    } else {
        ir_append(output, statement);
    }
}

static IrStatement *steering_view(const SearchNest *search, IrStatement *statement) {
    IrStatement *view = ir_block(statement->position);
    append_steering(search, view, statement);
    return view;
}

IrStatement *counting_part(const SearchNest *search, IrStatement *statement) {
    return ir_clone(steering_view(search, statement));
}

static bool note_steering(const IrExpression *expression, void *context) {
    SearchNest *search = context;
    if (expression->kind == IR_VARIABLE && ir_has_variable(search->late, expression->variable)) {
        ir_add_variable(&search->steering, expression->variable);
    }
    return true;
}

static bool find_risk(const IrExpression *expression, void *is_risky) {
    *(bool *)is_risky |= ir_may_trap(expression);
    return false;
}

/* The counting parts are tried with wrong counters at first, which must do no harm. */
static bool can_rehearse(SearchNest *search, IrStatementList statements) {
    static const IrStatementKind refused[] = {IR_LOOP, IR_REPEAT, IR_SWITCH, IR_CALL, IR_LEAVE};
    bool is_risky = false;
    for (size_t known = 0; known != search->steering.count;) {
        known = search->steering.count;
        FOR_EACH (statement, statements) {
            IrStatement *view = steering_view(search, *statement);
            ir_visit_all(view, note_steering, search);
            ir_visit_all(view, find_risk, &is_risky);
            is_risky |= contains_any(view, refused, COUNT_OF(refused));
        }
    }
    return !is_risky;
}

/* A late statement keeps the scalars that it reads as they were, but not arrays and records.
 * `awaited` has what the late statements so far mention. */
static bool can_wait(const SearchNest *search, IrStatement *statement, IrVariableList *awaited) {
    if (is_late(search, statement)) {
        const IrVariableList mentioned = ir_free_variables(statement);
        FOR_EACH (variable, mentioned) {
            ir_add_variable(awaited, *variable);
        }
        return !jumps_out(statement);
    }
    bool can = true;
    if (statement->kind == IR_BLOCK || statement->kind == IR_IF) {
        const IrStatementList children = ir_children(statement);
        FOR_EACH (child, children) {
            can &= can_wait(search, *child, awaited);
        }
        return can;
    }
    const IrVariableList assigned = ir_assigned_variables(statement);
    FOR_EACH (variable, assigned) {
        can &= !ir_type_is_aggregate((*variable)->type) || !ir_has_variable(*awaited, *variable);
    }
    return can;
}

bool describe_search(IrStatement *loop, SearchNest *search) {
    *search = (SearchNest){0};
    if (!has_plain_statements(loop) || !find_counters(loop, search) || !find_loops(loop, search)) {
        return false;
    }
    spread_lateness(search);
    return can_wait(search, search_body(search), &(IrVariableList){0}) &&
           can_rehearse(search, late_statements(search, search_body(search))) &&
           claim_slots(search);
}
