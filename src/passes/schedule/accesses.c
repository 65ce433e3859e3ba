/* Lists the memory accesses of a nest's body, with their addresses in terms of loop indices, so
 * that a schedule can have another thread make them. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "analysis/origins.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

#include <stdlib.h>

typedef struct {
    IrVariableList changing; /* in the kernel, but for the nest's indices */
    IrVariableList reassigned;
    ReplacementList known; /* the temporaries whose one assignment has been passed; null if stale */
    NestAccess context;
    bool has_failed;
    NestAccessList accesses;
} Walk;

static const IrExpression *close_variable(const IrExpression *expression, void *context) {
    Walk *walk = context;
    walk->has_failed |= expression->is_volatile;
    if (expression->kind != IR_VARIABLE) {
        return expression;
    }
    FOR_EACH (known, walk->known) {
        if (known->place->variable == expression->variable && known->replacement != NULL) {
            return known->replacement;
        }
    }
    const IrLoop *loop = walk->context.loop;
    walk->has_failed |= ir_has_variable(walk->changing, expression->variable) &&
                        (loop == NULL || loop->index != expression->variable);
    return expression;
}

static const IrExpression *closed_form(Walk *walk, const IrExpression *expression) {
    walk->has_failed = false;
    const IrExpression *closed = ir_rewrite(expression, close_variable, walk);
    return walk->has_failed || !ir_is_small(closed) ? NULL : closed;
}

static bool is_memory(const IrExpression *expression) {
    const IrVariable *variable = ir_is_place(expression) ? ir_place_variable(expression) : NULL;
    return ir_is_place(expression) && (variable == NULL || variable->storage == IR_STORAGE_GLOBAL);
}

static void add_access(Walk *walk, const IrExpression *place, NestAccess access) {
    if (is_memory(place)) {
        access.place = place;
        access.closed = closed_form(walk, place);
        LIST_APPEND(&walk->accesses, access);
    }
}

static bool note_load(const IrExpression *expression, void *context) {
    Walk *walk = context;
    if (expression->kind == IR_ADDRESS || is_memory(expression)) {
        NestAccess access = walk->context;
        access.is_addressed = expression->kind == IR_ADDRESS;
        add_access(walk, access.is_addressed ? expression->operands.items[0] : expression, access);
        return false;
    }
    const bool is_conditional = ir_is_conditional(expression);
    const bool was_sure = walk->context.is_sure;
    for (size_t index = 0; is_conditional && index < expression->operands.count; index++) {
        walk->context.is_sure = was_sure && index == 0;
        ir_visit_expression(expression->operands.items[index], note_load, walk);
    }
    walk->context.is_sure = was_sure;
    return !is_conditional;
}

static void note_slots(Walk *walk, IrStatement *statement) {
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        const bool is_stored =
            (statement->kind == IR_ASSIGN && *slot == &statement->assign.place) ||
            (statement->kind == IR_CALL && *slot == &statement->call.result) ||
            (statement->kind == IR_ATOMIC && *slot == &statement->atomic.place);
        if (is_stored) {
            NestAccess access = walk->context;
            access.is_stored = true;
            add_access(walk, **slot, access);
        } else {
            ir_visit_expression(**slot, note_load, walk);
        }
    }
}

static void note_definition(Walk *walk, const IrExpression *place, const IrExpression *value) {
    if (place->kind != IR_VARIABLE || ir_has_variable(walk->reassigned, place->variable) ||
        (place->type->kind != IR_TYPE_INTEGER && place->type->kind != IR_TYPE_POINTER)) {
        return;
    }
    const IrExpression *closed = closed_form(walk, value);
    if (closed != NULL) {
        LIST_APPEND(&walk->known, (Replacement){place, closed});
    }
}

typedef struct {
    const IrType *stored; /* null if unknown */
    bool is_found;
} Overwrite;

static bool find_overwritten(const IrExpression *expression, void *context) {
    Overwrite *overwrite = context;
    overwrite->is_found |=
        is_memory(expression) &&
        (overwrite->stored == NULL || types_may_alias(overwrite->stored, expression->type));
    return true;
}

/* After a store, a load would not give again the value that a temporary got from it. */
static void forget_overwritten(const Walk *walk, const IrStatement *store) {
    FOR_EACH (known, walk->known) {
        Overwrite overwrite = {store->kind == IR_ASSIGN ? store->assign.place->type : NULL, false};
        ir_visit_expression(known->replacement, find_overwritten, &overwrite);
        known->replacement = overwrite.is_found ? NULL : known->replacement;
    }
}

/* What a body that may be skipped or cut short defines does not hold after it. */
static void walk_statement(Walk *walk, IrStatement *statement, bool is_top_level) {
    note_slots(walk, statement);
    const NestAccess outside = walk->context;
    const size_t known = walk->known.count;
    const bool is_plain = statement->kind == IR_BLOCK && statement->block.exit == NULL;
    if (statement->kind == IR_LOOP && is_top_level) {
        walk->context.loop = statement->loop;
    } else if (statement->kind != IR_BLOCK) {
        walk->context.is_sure = false;
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        walk_statement(walk, *child, is_top_level && is_plain);
        walk->context.is_sure &= !jumps_out(*child);
        walk->known.count = (*child)->kind == IR_CASE ? known : walk->known.count;
    }
    walk->context.loop = outside.loop;
    walk->context.is_sure = outside.is_sure;
    walk->known.count = is_plain ? walk->known.count : known;
    if (children.count == 0) {
        const Effects effects = statement_effects(statement);
        walk->context.follows_effects |= effects.writes_memory || effects.has_atomics ||
                                         effects.touches_world || ir_is_check(statement);
        if (effects.writes_memory || effects.has_atomics) {
            forget_overwritten(walk, statement);
        }
    }
    if (statement->kind == IR_ASSIGN) {
        note_definition(walk, statement->assign.place, statement->assign.value);
    }
}

typedef struct {
    IrVariableList once, again;
} Assignments;

static bool count_assignments(IrStatement *statement, void *context) {
    Assignments *found = context;
    IrVariableList assigned = {0};
    if (statement->kind == IR_LOOP) {
        LIST_APPEND(&assigned, statement->loop->index);
    } else if (ir_children(statement).count == 0) {
        assigned = ir_assigned_variables(statement);
    }
    FOR_EACH (variable, assigned) {
        ir_add_variable(ir_has_variable(found->once, *variable) ? &found->again : &found->once,
                        *variable);
    }
    return true;
}

static bool add_locals(IrStatement *statement, void *list) {
    for (size_t index = 0; statement->kind == IR_BLOCK && index < statement->block.locals.count;
         index++) {
        ir_add_variable(list, statement->block.locals.items[index]);
    }
    return true;
}

NestAccessList nest_accesses(const IrLaunch *launch, IrLoop *nest) {
    IrStatement *body = nest_body(nest);
    Assignments assignments = {.again = ir_escaping_variables(launch->body)};
    Walk walk = {.changing = ir_escaping_variables(launch->body), .context.is_sure = true};
    ir_visit_statements(body, count_assignments, &assignments);
    walk.reassigned = assignments.again;
    FOR_EACH (variable, assignments.once) {
        ir_add_variable(&walk.changing, *variable);
        if (!declares(body, *variable)) {
            ir_add_variable(&walk.reassigned, *variable);
        }
    }
    ir_visit_statements(body, add_locals, &walk.changing);
    walk_statement(&walk, body, true);
    return walk.accesses;
}

const IrExpression *stride_along(const NestAccess *access, const IrLoop *loop) {
    const IrExpression *element = access->closed;
    while (element->kind == IR_FIELD || element->kind == IR_PART) {
        element = element->operands.items[0];
    }
    return element->kind != IR_ELEMENT ? ir_size(0)
                                       : likely_stride(element, loop->index, ir_block(NO_POSITION));
}

static const IrExpression *replace_place(const IrExpression *expression, void *context) {
    const ReplacementList *replacements = context;
    FOR_EACH (item, *replacements) {
        if (ir_equal(item->place, expression)) {
            return item->replacement;
        }
    }
    return expression;
}

static int compare_sizes(const void *left, const void *right) {
    return (int)ir_node_count(((const Replacement *)right)->place) -
           (int)ir_node_count(((const Replacement *)left)->place);
}

/* A place may be part of another, as off[i] is of a[off[i] + k]. So the largest go first, and wait
 * under a name of their own until all are found. */
void replace_places(IrStatement *statement, ReplacementList replacements) {
    if (replacements.count > 1) {
        qsort(replacements.items, replacements.count, sizeof(Replacement), compare_sizes);
    }
    ReplacementList names = {0};
    FOR_EACH (item, replacements) {
        const IrExpression *name =
            ir_use(ir_new_variable("place", item->place->type, IR_STORAGE_LOCAL, NO_POSITION));
        ReplacementList naming = {0};
        LIST_APPEND(&naming, (Replacement){item->place, name});
        ir_rewrite_all(statement, replace_place, &naming);
        LIST_APPEND(&names, (Replacement){name, item->replacement});
    }
    ir_rewrite_all(statement, replace_place, &names);
}
