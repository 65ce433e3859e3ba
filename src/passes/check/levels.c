/* The nesting of gang, worker and vector, in loops and through calls (2.9.2 to 2.9.4, 2.15.1).
 * Levels are compared by rank: seq 0, vector 1, worker 2, and gang(dim:d) 2 + d. */
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/check/check.h"
#include "support/severity.h"

enum { RANK_SEQ, RANK_VECTOR, RANK_WORKER, RANK_GANG, RANK_ANY = RANK_GANG + IR_GANG_DIMENSIONS };

static const char *const rank_names[] = {"seq",  "vector",      "worker",
                                         "gang", "gang(dim:2)", "gang(dim:3)"};

static int highest_rank(IrLevels levels, uint8_t gang_dimension) {
    if (levels & IR_GANG)
        return RANK_GANG + (gang_dimension > 1 ? gang_dimension - 1 : 0);
    if (levels & IR_WORKER)
        return RANK_WORKER;
    return levels & IR_VECTOR ? RANK_VECTOR : RANK_SEQ;
}

static int lowest_rank(const IrLoopClauses *clauses) {
    if (clauses->levels & IR_VECTOR)
        return RANK_VECTOR;
    return clauses->levels & IR_WORKER ? RANK_WORKER
                                       : highest_rank(clauses->levels, clauses->gang_dimension);
}

static int routine_rank(const IrFunction *function) {
    return highest_rank(function->level, function->gang_dimension);
}

static int statement_rank(const IrStatement *statement) {
    if (statement->kind == IR_LOOP)
        return highest_rank(statement->loop->clauses.levels,
                            statement->loop->clauses.gang_dimension);
    if (statement->kind == IR_CALL && statement->call.function != NULL)
        return routine_rank(statement->call.function);
    return RANK_SEQ;
}

static bool raise_rank(IrStatement *statement, void *context) {
    int *rank = context;
    if (statement_rank(statement) > *rank)
        *rank = statement_rank(statement);
    return true;
}

static bool raise_routine(IrFunction *function) {
    int rank = RANK_SEQ;
    ir_visit_statements(function->body, raise_rank, &rank);
    if (function->has_directive || rank <= routine_rank(function))
        return false;
    function->level = rank == RANK_VECTOR ? IR_VECTOR : IR_WORKER;
    if (rank >= RANK_GANG) {
        function->level = IR_GANG;
        function->gang_dimension = (uint8_t)(rank - RANK_GANG + 1);
    }
    return true;
}

/* Callers go by the routine's own level, so it covers that of the function bound to it. A CPU runs
 * the routine's own body, whose meaning only the gang level could change. */
static bool follow_binding(IrFunction *function) {
    const IrFunction *bound = function->bound;
    if (bound == NULL || routine_rank(bound) <= routine_rank(function))
        return false;
    if (bound->level == IR_GANG)
        report_error(function->position,
                     "'%s' is a '%s' routine, and cannot be bound to the '%s' routine '%s'",
                     function->name, rank_names[routine_rank(function)],
                     rank_names[routine_rank(bound)], bound->name);
    function->level = bound->level;
    function->gang_dimension = bound->gang_dimension;
    return true;
}

void infer_routine_levels(const IrUnit *unit) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (function, unit->functions)
            has_changed = raise_routine(*function) || follow_binding(*function) || has_changed;
    }
}

static void forget_levels(IrLoopClauses *clauses) {
    clauses->levels = 0;
    clauses->gang_dimension = 0;
    clauses->gangs = clauses->workers = clauses->vector_length = NULL;
}

static void report_nesting(const Scope *scope, const IrStatement *statement,
                           const IrLoopClauses *outer) {
    const char *level = rank_names[statement_rank(statement)];
    bool is_loop = statement->kind == IR_LOOP;
    Position position = is_loop ? statement->loop->clauses.position : statement->position;
    const char *what = is_loop ? arena_format("a '%s' loop cannot be nested", level)
                               : arena_format("'%s' is a '%s' routine, and cannot be called",
                                              statement->call.function->name, level);
    if (outer != NULL) {
        report_error(position, "%s inside a '%s' loop", what, rank_names[lowest_rank(outer)]);
        report_note(outer->position, "the enclosing loop is here; from the outside in, the order "
                                     "is gang, worker, vector");
    } else if (scope->function != NULL) {
        report_error(position, "%s inside the '%s' routine '%s'", what,
                     rank_names[routine_rank(scope->function)], scope->function->name);
        report_note(scope->function->position, "'%s routine %s' would allow it",
                    ir_notation()->sentinel, level);
    }
}

typedef struct {
    const Scope *scope;
    LIST(IrLoopClauses *) repeating;
} Nesting;

/* Older programs repeat levels in a kernels construct to ask for a grid of several dimensions,
 * which is what the compiler makes of such a nest anyway. */
static bool asks_for_grid(Nesting *nesting, IrStatement *statement, IrLoopClauses *outer) {
    if (!is_in_construct(nesting->scope, IR_KERNELS) || statement->kind != IR_LOOP ||
        outer == NULL ||
        (statement_rank(statement) > highest_rank(outer->levels, outer->gang_dimension) &&
         (statement->loop->clauses.levels & outer->levels) == 0))
        return false;
    IrLoopClauses *inner = &statement->loop->clauses;
    const char *text = "the levels of this loop overlap those of the loop round it, so the "
                       "compiler chooses both";
    remark(nesting->scope->construct->procedure, inner->position, "Note: %s", text);
    if (nesting->scope->strict)
        report_departure(inner->position, "%s", text);
    LIST_APPEND(&nesting->repeating, outer);
    LIST_APPEND(&nesting->repeating, inner);
    return true;
}

/* `outer` is the nearest enclosing loop that names a level. */
static void check_nesting(Nesting *nesting, IrStatement *statement, IrLoopClauses *outer) {
    const Scope *scope = nesting->scope;
    int allowed = scope->function != NULL ? routine_rank(scope->function) : RANK_ANY;
    if (outer != NULL)
        allowed = lowest_rank(outer) - 1;
    if (statement_rank(statement) > allowed && !asks_for_grid(nesting, statement, outer)) {
        report_nesting(scope, statement, outer);
        if (statement->kind == IR_LOOP)
            forget_levels(&statement->loop->clauses);
    }
    if (statement->kind == IR_LOOP && statement->loop->clauses.levels != 0)
        outer = &statement->loop->clauses;
    IrStatementList children = ir_children(statement);
    FOR_EACH (child, children)
        check_nesting(nesting, *child, outer);
}

void check_levels(const Scope *scope) {
    Nesting nesting = {.scope = scope};
    check_nesting(&nesting, scope->body, NULL);
    FOR_EACH (clauses, nesting.repeating)
        forget_levels(*clauses);
}
