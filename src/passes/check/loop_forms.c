/* The form of loops with directives (2.9): a trip count that is known on entry, and for collapse
 * and tile, a nest that is deep enough, tight and rectangular (2.9.1, 2.9.8). */
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/check/check.h"
#include "support/severity.h"

typedef LIST(const IrLabel *) LabelList;

typedef struct {
    LabelList inside;
    const IrStatement *jump;
} JumpSearch;

static bool collect_label(IrStatement *statement, void *context) {
    if (statement->kind == IR_LABEL)
        LIST_APPEND((LabelList *)context, statement->label);
    else if (statement->kind == IR_BLOCK && statement->block.exit != NULL)
        LIST_APPEND((LabelList *)context, statement->block.exit);
    return true;
}

static bool find_jump(IrStatement *statement, void *context) {
    JumpSearch *search = context;
    bool leaves = statement->kind == IR_RETURN;
    if (statement->kind == IR_LEAVE || statement->kind == IR_GOTO) {
        leaves = true;
        FOR_EACH (label, search->inside)
            leaves = leaves && *label != statement->label;
    }
    if (leaves && search->jump == NULL)
        search->jump = statement;
    return true;
}

static const IrStatement *jump_out_of(IrStatement *body) {
    JumpSearch search = {0};
    ir_visit_statements(body, collect_label, &search.inside);
    ir_visit_statements(body, find_jump, &search);
    return search.jump;
}

/* A variable of the list whose value the expression uses, or null. */
static const IrVariable *uses_any(const IrExpression *expression, IrVariableList variables) {
    FOR_EACH (variable, variables) {
        if (!ir_type_is_aggregate((*variable)->type) && ir_mentions(expression, *variable))
            return *variable;
    }
    return NULL;
}

/* What the body assigns, but for its own copies. */
static IrVariableList changed_by_body(const IrLoop *loop) {
    IrVariableList assigned = ir_assigned_variables(loop->body);
    IrVariableList changed = {0};
    FOR_EACH (variable, assigned) {
        bool is_private = false;
        FOR_EACH (item, loop->clauses.privates)
            is_private = is_private || item->variable == *variable;
        if (!is_private || *variable == loop->index)
            LIST_APPEND(&changed, *variable);
    }
    return changed;
}

/* Why the loop's trip count is not known on entry, or null. */
static const char *uncounted_because(const IrStatement *statement, Position *position) {
    const IrLoop *loop = statement->loop;
    const IrStatement *jump = jump_out_of(loop->body);
    *position = jump != NULL ? jump->position : statement->position;
    if (jump != NULL)
        return arena_format("'%s' cannot leave a parallel loop",
                            jump->kind == IR_LEAVE  ? ir_notation()->leave
                            : jump->kind == IR_GOTO ? "goto"
                                                    : "return");
    IrVariableList changed = changed_by_body(loop);
    if (ir_has_variable(changed, loop->index))
        return arena_format("a parallel loop cannot change its index '%s' in its body",
                            loop->index->name);
    LIST_APPEND(&changed, loop->index);
    const IrVariable *variable = uses_any(loop->limit, changed);
    if (variable == NULL)
        variable = uses_any(loop->step, changed);
    if (variable != NULL)
        return arena_format("the trip count of a parallel loop cannot depend on '%s', which the "
                            "loop changes",
                            variable->name);
    return ir_is_integer(loop->step, 0) ? "the step of a parallel loop cannot be zero" : NULL;
}

typedef struct {
    IrStatementList loops;
    const IrStatement *intervening; /* the first of the user's statements beside them */
    bool has_preparations;          /* the front end's statements that work out a loop's bounds */
} Contents;

static bool is_preparation(IrStatement *statement) {
    IrVariableList assigned = ir_assigned_variables(statement);
    return assigned.count == 1 && assigned.items[0]->is_temporary;
}

static void find_contents(Contents *contents, IrStatement *statement) {
    if (statement->kind == IR_BLOCK) {
        FOR_EACH (child, statement->block.statements)
            find_contents(contents, *child);
    } else if (statement->kind == IR_LOOP) {
        LIST_APPEND(&contents->loops, statement);
    } else if (contents->loops.count == 0 && is_preparation(statement)) {
        contents->has_preparations = true;
    } else if (statement->kind != IR_CACHE && contents->intervening == NULL) {
        contents->intervening = statement;
    }
}

static const char *nest_clause(const IrLoopClauses *clauses) {
    return clauses->tile.count > 0 ? "'tile'" : arena_format("'collapse(%u)'", clauses->collapse);
}

/* The next loop of a nest, or null after an error. */
static IrStatement *next_in_nest(IrLoopClauses *clauses, const IrLoop *loop, size_t depth) {
    Contents contents = {0};
    find_contents(&contents, loop->body);
    const char *clause = nest_clause(clauses);
    if (contents.loops.count == 0) {
        report_error(clauses->position, "%s needs %u nested '%s' loops, but there %s only %zu",
                     clause, clauses->collapse, ir_notation()->loop, depth == 1 ? "is" : "are",
                     depth);
    } else if (contents.loops.count > 1) {
        report_error(contents.loops.items[1]->position,
                     "%s needs tightly nested loops, but this is a second loop at its depth",
                     clause);
    } else if (contents.intervening != NULL && !clauses->forces_collapse) {
        report_error(contents.intervening->position,
                     "%s needs tightly nested loops, but this statement is between them%s", clause,
                     clauses->tile.count > 0 ? "" : "; 'collapse(force:n)' allows that");
    } else if (contents.loops.items[0]->loop->clauses.mode != IR_LOOP_UNMARKED) {
        report_error(contents.loops.items[0]->loop->clauses.position,
                     "a loop that %s covers cannot have a 'loop' directive of its own", clause);
    } else {
        clauses->forces_collapse = clauses->forces_collapse || contents.has_preparations;
        return contents.loops.items[0];
    }
    return NULL;
}

static bool is_rectangular(const IrLoopClauses *clauses, IrStatementList outer,
                           const IrStatement *inner) {
    IrVariableList indices = {0};
    FOR_EACH (statement, outer)
        LIST_APPEND(&indices, (*statement)->loop->index);
    IrExpressionList bounds = IR_LIST(inner->loop->first, inner->loop->limit, inner->loop->step);
    FOR_EACH (bound, bounds) {
        const IrVariable *index = uses_any(*bound, indices);
        if (index != NULL) {
            report_error(inner->position,
                         "%s needs a rectangular nest, but the bounds of this loop depend on '%s'",
                         nest_clause(clauses), index->name);
            return false;
        }
    }
    return true;
}

static void cover_one_loop(IrLoopClauses *clauses) {
    clauses->collapse = 1;
    clauses->forces_collapse = false;
    clauses->tile = (IrExpressionList){0};
}

/* The loops that the directive covers, outermost first. */
static IrStatementList check_nest(IrStatement *statement) {
    IrLoopClauses *clauses = &statement->loop->clauses;
    IrStatementList nest = {0};
    LIST_APPEND(&nest, statement);
    while (nest.count < clauses->collapse) {
        IrStatement *inner = next_in_nest(clauses, nest.items[nest.count - 1]->loop, nest.count);
        if (inner != NULL &&
            (clauses->mode == IR_LOOP_SEQ || is_rectangular(clauses, nest, inner))) {
            LIST_APPEND(&nest, inner);
        } else {
            cover_one_loop(clauses);
            nest.count = 1;
        }
    }
    return nest;
}

/* Whether the directive promises independence. Any other loop is judged by the analysis. */
static bool is_promised_parallel(const Scope *scope, const IrLoopClauses *clauses) {
    return clauses->mode == IR_LOOP_INDEPENDENT ||
           (clauses->mode == IR_LOOP_DEFAULT && !is_in_construct(scope, IR_KERNELS));
}

static bool check_loop(IrStatement *statement, void *context) {
    const Scope *scope = context;
    if (statement->kind != IR_LOOP || statement->loop->clauses.mode == IR_LOOP_UNMARKED)
        return true;
    IrLoopClauses *clauses = &statement->loop->clauses;
    IrStatementList nest = check_nest(statement);
    bool has_one_thread = is_in_construct(scope, IR_SERIAL) ||
                          (scope->function != NULL && scope->function->level == 0);
    FOR_EACH (member, nest) {
        Position position = NO_POSITION;
        const char *reason =
            is_promised_parallel(scope, clauses) ? uncounted_because(*member, &position) : NULL;
        if (reason == NULL)
            continue;
        if (!has_one_thread) {
            report_error(position, "%s", reason);
            report_note(clauses->position,
                        "'seq' on this directive would make the loop sequential");
        } else if (scope->strict) {
            report_departure(position, "%s", reason);
        }
        clauses->mode = IR_LOOP_SEQ;
        clauses->levels = 0;
    }
    return true;
}

void check_loop_forms(const Scope *scope) {
    ir_visit_statements(scope->body, check_loop, (void *)scope);
}
