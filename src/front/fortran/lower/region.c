/* The body of a compute construct. The index of a do loop in it is private to the thread that runs
 * the loop (OpenACC 3.3, 2.6.1), so each index starts as a local. What the finished body does with
 * it then decides whether it is a local of each loop, of the region, or the host's variable. */
#include "analysis/clauses.h"
#include "analysis/effects.h"
#include "analysis/scalars.h"
#include "front/fortran/lower/flow.h"
#include "ir/build.h"
#include "ir/walk.h"

typedef struct {
    FLowering *lowering;
    const FSyntax *name;
    FBoundList indices;
} Indices;

static bool is_given_by_clause(const Directive *directive, const char *name) {
    FOR_EACH (clause, directive->clauses) {
        const bool gives = clause->kind == CLAUSE_DATA || clause->kind == CLAUSE_FIRSTPRIVATE ||
                           clause->kind == CLAUSE_REDUCTION;
        FOR_EACH (argument, clause->arguments)
            if (gives && g_ascii_strcasecmp(argument->phrase.text, name) == 0)
                return true;
    }
    return false;
}

static void declare_index(void *context) {
    Indices *indices = context;
    FLowering *lowering = indices->lowering;
    const FSymbol *symbol =
        f_variable(lowering->scope, indices->name->text, indices->name->position);
    if (symbol->kind != F_VARIABLE || symbol->type.category != F_INTEGER ||
        symbol->shape.rank > 0 || is_given_by_clause(lowering->site->directive, symbol->name))
        return;
    FOR_EACH (known, indices->indices)
        if (known->symbol == symbol)
            return;
    IrVariable *variable = ir_new_variable(symbol->name, f_ir_type(symbol->type, symbol->position),
                                           IR_STORAGE_LOCAL, symbol->position);
    const FStorage storage = f_variable_storage(symbol->type, variable);
    const FBound index = {symbol, arena_copy(&storage, sizeof storage)};
    f_bind(lowering, symbol, index.storage);
    LIST_APPEND(&indices->indices, index);
}

static bool find_index(FStatement *statement, void *context) {
    Indices *indices = context;
    if (statement->kind == F_DO && statement->problem == NULL) {
        indices->name = statement->controls.items[0].index;
        f_attempt_quietly(declare_index, indices); /* it may be a block's own */
    }
    return true;
}

typedef struct {
    IrVariable *index;
    IrStatementList loops;
    bool is_used_outside; /* those loops */
    bool searches;        /* an outermost one may end early, for the host to read its index */
} Uses;

static void study_uses(Uses *uses, IrStatement *statement, bool is_in_loop) {
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots)
        uses->is_used_outside |= ir_mentions(**slot, uses->index);
    if (statement->kind == IR_LOOP && statement->loop->index == uses->index) {
        LIST_APPEND(&uses->loops, statement);
        uses->searches |= !is_in_loop && jumps_out(statement->loop->body);
        return;
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children)
        study_uses(uses, *child, is_in_loop || statement->kind == IR_LOOP);
}

static void use_host_variable(FLowering *lowering, const FBound *index) {
    IrStatement *body = lowering->construct->body;
    IrVariable *local = index->storage->variable;
    f_bind(lowering, index->symbol, NULL);
    const IrExpression *place =
        f_storage(lowering, (FSymbol *)index->symbol, body->position)->place;
    if (place->kind == IR_VARIABLE) {
        ir_rename(body, local, place->variable);
    } else {
        LIST_APPEND(&body->block.locals, local);
        ir_insert(body, 0, ir_assign(ir_use(local), place, body->position));
    }
}

static void settle_index(FLowering *lowering, const FBound *index) {
    IrConstruct *construct = lowering->construct;
    Uses uses = {.index = index->storage->variable};
    study_uses(&uses, construct->body, false);
    if (find_private(construct->privates, uses.index) == NULL &&
        ((uses.searches && construct->default_sharing != IR_DEFAULT_NONE) ||
         (uses.is_used_outside && scalar_use(construct->body, uses.index).is_exposed))) {
        use_host_variable(lowering, index);
        return;
    }
    for (size_t number = 0; !uses.is_used_outside && number < uses.loops.count; number++) {
        IrStatement *block = uses.loops.items[number];
        IrVariable *own = ir_local_like(uses.index);
        ir_rename(ir_wrap(block), uses.index, own);
        LIST_APPEND(&block->block.locals, own);
    }
    LIST_APPEND(&construct->body->block.locals, uses.index);
}

static void lower_body(FLowering *lowering, FStatement *site) {
    IrConstruct *construct = lowering->construct;
    Indices indices = {.lowering = lowering};
    f_collect_labels(lowering, site->body);
    f_visit_statements(site->body, find_index, &indices);
    construct->firstprivates = f_lower_privates(lowering, site, CLAUSE_FIRSTPRIVATE);
    if (construct->is_combined) {
        f_lower_marked_loop(lowering, site);
    } else {
        construct->privates = f_lower_privates(lowering, site, CLAUSE_PRIVATE);
        construct->reductions = f_lower_reductions(lowering, site);
        f_lower_statements(lowering, lowering->block, site->body);
    }
    if (lowering->has_failed)
        return;
    FOR_EACH (index, indices.indices)
        settle_index(lowering, index);
    IrPrivateList privates = {0};
    FOR_EACH (item, construct->privates)
        if (item->variable->storage != IR_STORAGE_LOCAL)
            LIST_APPEND(&privates, *item);
    construct->privates = privates;
}

void f_lower_region(FLowering *lowering) {
    lowering->construct->body = lowering->block;
    f_attempt_step(lowering, lower_body, (FStatement *)lowering->site);
}
