/* Inlines small functions, callees first, and drops the functions that are then unused. The point
 * is not the cost of a call, which the compilers downstream remove anyway, but that the analyses
 * see an accessor or an index helper as the access or the arithmetic that it is. */
#include "analysis/clauses.h"
#include "analysis/trace.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/inline/inline.h"
#include "passes/passes.h"

#include <glib.h>
#include <string.h>

/* In statements, after the function's own calls are inlined. */
enum {
    SMALL_FUNCTION = 48,
    SMALL_LIBRARY_FUNCTION = 160,
    LOOP_BODY = 1000,
    LARGEST_GROWTH = 20000
};

typedef struct {
    bool is_finished; /* until then, a call of it is recursion */
    bool is_inlined;
    IrVariableList globals, changed_globals;
    size_t size;
} Verdict;

typedef struct {
    GHashTable *verdicts;
    Verdict *own;          /* of the function whose calls are being inlined; null in a construct */
    IrVariableList steady; /* in a construct: the captured numbers that a callee may share */
    bool recurses;
    size_t growth;
    const IrConstruct *construct; /* whose body it is, or null */
} Inliner;

static void inline_in_body(Inliner *inliner, IrStatement *body);

static bool measure(IrStatement *statement, void *context) {
    Verdict *verdict = context;
    verdict->size += statement->kind != IR_BLOCK;
    const bool is_fortran = ir_notation()->is_fortran;
    const IrLoopMode mode =
        statement->kind == IR_LOOP ? statement->loop->clauses.mode : IR_LOOP_UNMARKED;
    /* In C, an array of run-time size would take scratch space that a routine gets another way. */
    if ((mode != IR_LOOP_UNMARKED && !(is_fortran && mode == IR_LOOP_SEQ)) ||
        (statement->kind == IR_ALLOCATE && !is_fortran) || statement->kind == IR_CACHE)
        verdict->is_inlined = false;
    return true;
}

static bool find_global(const IrExpression *expression, void *found) {
    if (expression->kind == IR_VARIABLE && expression->variable->storage == IR_STORAGE_GLOBAL)
        ir_add_variable(found, expression->variable);
    return true;
}

/* A lambda or a function object is usually the whole body of a loop. An automatic array comes from
 * the heap at each call, while in a kernel the launch can set memory aside for it. */
static size_t size_limit(const IrFunction *function) {
    if (strcmp(function->name, "operator()") == 0 || ir_contains(function->body, IR_ALLOCATE))
        return LOOP_BODY;
    return function->is_library ? SMALL_LIBRARY_FUNCTION : SMALL_FUNCTION;
}

static IrVariableList changed_variables(IrStatement *body) {
    IrVariableList changed = ir_assigned_variables(body);
    const IrVariableList escaping = ir_escaping_variables(body);
    FOR_EACH (variable, escaping)
        ir_add_variable(&changed, *variable);
    return changed;
}

/* The static numbers that the construct only reads, and of which it sees the same copy as a routine
 * does. In `parallel` and `serial`, one that is not declared is firstprivate. */
static IrVariableList steady_statics(const IrConstruct *construct) {
    const IrVariableList changed = changed_variables(construct->body);
    IrVariableList steady = {0};
    FOR_EACH (input, construct->inputs) {
        IrVariable *variable = input->variable;
        if (variable->object != NULL && !ir_type_is_aggregate(variable->type) &&
            variable->type->kind != IR_TYPE_POINTER && !ir_has_variable(changed, variable) &&
            (construct->kind == IR_KERNELS || variable->object->is_declared) &&
            find_private(construct->firstprivates, variable) == NULL)
            LIST_APPEND(&steady, variable);
    }
    return steady;
}

static IrVariable *captured_as(const Inliner *inliner, const IrVariable *global) {
    FOR_EACH (variable, inliner->steady) {
        if ((*variable)->object == global->object && (*variable)->type == global->type)
            return *variable;
    }
    return NULL;
}

/* A construct knows a static variable by its captured name, and must not get a second one. */
static bool can_name_globals(const Inliner *inliner, const Verdict *verdict) {
    FOR_EACH (global, verdict->globals) {
        if (inliner->own == NULL && (captured_as(inliner, *global) == NULL ||
                                     ir_has_variable(verdict->changed_globals, *global)))
            return false;
    }
    return true;
}

static IrStatement *expand_with_names(const Inliner *inliner, const IrStatement *call) {
    const Verdict *verdict = g_hash_table_lookup(inliner->verdicts, call->call.function);
    IrStatement *block = expand_call(call);
    FOR_EACH (global, verdict->globals) {
        if (inliner->own == NULL)
            ir_rename(block, *global, captured_as(inliner, *global));
    }
    return block;
}

static const Verdict *judge(GHashTable *verdicts, IrFunction *function) {
    Verdict *verdict = g_hash_table_lookup(verdicts, function);
    if (verdict != NULL)
        return verdict;
    verdict = NEW(Verdict);
    g_hash_table_insert(verdicts, function, verdict);
    if (function->body != NULL) {
        Inliner inliner = {.verdicts = verdicts, .own = verdict};
        inline_in_body(&inliner, function->body);
        verdict->is_inlined = !inliner.recurses && function->level == 0 && function->bound == NULL;
        ir_visit_statements(function->body, measure, verdict);
        ir_visit_all(function->body, find_global, &verdict->globals);
        verdict->changed_globals = changed_variables(function->body);
        if (verdict->size > size_limit(function))
            verdict->is_inlined = false;
    }
    verdict->is_finished = true;
    return verdict;
}

static bool matches_parameters(const IrCall *call) {
    IrVariableList parameters = call->function->parameters;
    if (call->arguments.count != parameters.count)
        return false;
    for (size_t index = 0; index < parameters.count; index++) {
        if (call->arguments.items[index]->type != parameters.items[index]->type)
            return false;
    }
    return call->result == NULL || call->result->type == call->function->result_type;
}

static bool takes_inline(Inliner *inliner, const IrStatement *statement) {
    if (statement->kind != IR_CALL || statement->call.function == NULL)
        return false;
    const Verdict *verdict = judge(inliner->verdicts, statement->call.function);
    inliner->recurses = inliner->recurses || !verdict->is_finished;
    if (!verdict->is_inlined || !can_name_globals(inliner, verdict) ||
        inliner->growth > LARGEST_GROWTH || !matches_parameters(&statement->call))
        return false;
    inliner->growth += verdict->size + 1;
    return true;
}

static void inline_in(Inliner *inliner, IrStatement *statement) {
    IrStatementList children = ir_children(statement);
    if (statement->kind != IR_BLOCK) {
        FOR_EACH (child, children)
            inline_in(inliner, *child);
        return;
    }
    statement->block.statements = (IrStatementList){0};
    FOR_EACH (child, children) {
        if (takes_inline(inliner, *child)) {
            append_flat(statement, expand_with_names(inliner, *child));
        } else {
            inline_in(inliner, *child);
            ir_append(statement, *child);
        }
    }
}

static void inline_in_body(Inliner *inliner, IrStatement *body) {
    inline_in(inliner, body);
    /* Fortran's front end leaves temporaries of its own: bounds, selectors, expanded calls. */
    const bool is_fortran = ir_notation()->is_fortran;
    if (inliner->growth == 0 && !is_fortran)
        return;
    const IrVariableList aliased = inliner->construct == NULL
                                       ? (IrVariableList){0}
                                       : scalars_with_other_names(inliner->construct);
    do
        fold_temporaries(body, aliased);
    while (is_fortran && decide_presence(body));
}

static void mark_used(GHashTable *used, IrFunction *function);

static bool mark_callee(IrStatement *statement, void *used) {
    if (statement->kind == IR_CALL)
        mark_used(used, statement->call.function);
    return true;
}

static void mark_used(GHashTable *used, IrFunction *function) {
    if (function == NULL || !g_hash_table_add(used, function))
        return;
    mark_used(used, function->bound);
    ir_visit_statements(function->body, mark_callee, used);
}

static void drop_unused_functions(IrUnit *unit) {
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    FOR_EACH (construct, unit->constructs)
        ir_visit_statements((*construct)->body, mark_callee, used);
    FOR_EACH (function, unit->functions) {
        if ((*function)->is_exported && (*function)->body != NULL)
            mark_used(used, *function);
    }
    size_t kept = 0;
    FOR_EACH (function, unit->functions) {
        if (g_hash_table_contains(used, *function))
            unit->functions.items[kept++] = *function;
    }
    unit->functions.count = kept;
}

void inline_calls(IrUnit *unit, const PassOptions *options) {
    (void)options;
    g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
    FOR_EACH (function, unit->functions)
        judge(verdicts, *function);
    FOR_EACH (construct, unit->constructs) {
        if ((*construct)->body == NULL)
            continue;
        Inliner inliner = {
            .verdicts = verdicts, .construct = *construct, .steady = steady_statics(*construct)};
        inline_in_body(&inliner, (*construct)->body);
        expose_closure_pointers((*construct)->body);
    }
    drop_unused_functions(unit);
}
