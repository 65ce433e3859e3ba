/* The declare directive. Static data is present from the start, or from its procedure's first call,
 * and other data while the procedure runs. An allocatable's device copy comes and goes with the
 * host's, at each allocate and deallocate statement that names it. */
#include "front/directive/meaning.h"
#include "front/fortran/host/host.h"
#include "front/fortran/lower/objects.h"

#include <string.h>

typedef struct {
    const Clause *clause;
    const FTerm *designator;
    FSymbol *variable;
} Declared;

typedef LIST(Declared) DeclaredList;

typedef struct {
    FScope *scope;
    DeclaredList statics, scoped, allocatables;
} Declaration;

static bool is_outside_procedures(const FUnit *unit) {
    return unit->kind == F_MODULE || unit->kind == F_SUBMODULE || unit->kind == F_BLOCK_DATA;
}

static bool only_creates(IrDataAction action) {
    return action == IR_DATA_CREATE || action == IR_DATA_COPYIN ||
           action == IR_DATA_DEVICE_RESIDENT || action == IR_DATA_LINK;
}

static bool follows_allocation(const FSymbol *variable, const Clause *clause) {
    return clause != NULL && only_creates(clause->action) && clause->action != IR_DATA_LINK &&
           (variable->attributes & (F_ALLOCATABLE | F_POINTER)) != 0;
}

bool f_follows_allocation(const FFront *front, const FSymbol *variable) {
    return follows_allocation(variable, f_declare_clause(front->shared->program, variable));
}

static void sort_item(const Clause *clause, const FTerm *designator, void *context) {
    Declaration *declaration = context;
    const FUnit *unit = f_scope_unit(declaration->scope);
    if (f_names_constant(designator))
        return;
    const Declared declared = {clause, designator, f_root_symbol(designator)};
    const FSymbol *variable = declared.variable;
    if (variable == NULL ||
        (designator->kind != F_TERM_SYMBOL &&
         (designator->kind != F_TERM_ELEMENT || designator->base->kind != F_TERM_SYMBOL)))
        f_refuse(designator->position, "'%s' in 'declare' must be a variable",
                 f_term_text(designator));
    if (is_outside_procedures(unit) && !only_creates(clause->action))
        f_refuse(clause->position, "'%s' in 'declare' must be inside a procedure", clause->name);
    const bool follows = follows_allocation(variable, clause);
    const bool is_static = f_lives_forever(variable) || unit->kind == F_PROGRAM;
    if (is_outside_procedures(unit) || (is_static && only_creates(clause->action) && !follows))
        LIST_APPEND(&declaration->statics, declared);
    else if (!follows || (variable->attributes & F_DUMMY) != 0)
        LIST_APPEND(&declaration->scoped, declared);
    else if (!is_static && (variable->attributes & F_ALLOCATABLE) != 0)
        LIST_APPEND(&declaration->allocatables, declared);
}

static void add_declared(FSite *site, void *context) {
    const DeclaredList *list = context;
    FOR_EACH (declared, *list) {
        IrDataItem item = clause_item(declared->clause);
        if (is_outside_procedures(f_scope_unit(site->lowering.scope)))
            f_add_static_item(site, item, declared->variable);
        else
            f_add_item(site, item, declared->designator);
    }
}

static void add_deletions(FSite *site, void *context) {
    const DeclaredList *list = context;
    site->lowering.construct->finalizes = true;
    FOR_EACH (declared, *list)
        f_add_item(site, (IrDataItem){.action = IR_DATA_DELETE},
                   f_symbol_term(declared->variable, site->statement->position));
}

static const FSite *lower_declare(FFront *front, FScope *scope, FStatement *statement,
                                  const FSite *outer) {
    FShared *shared = front->shared;
    Declaration declaration = {.scope = scope};
    f_for_each_item(scope, statement, CLAUSE_DATA, sort_item, &declaration);
    if (declaration.statics.count > 0)
        f_place_site(front, f_new_site(shared, scope, statement, IR_DECLARE, NULL),
                     is_outside_procedures(f_scope_unit(scope)) ? F_BEFORE_MAIN : F_ONCE,
                     add_declared, &declaration.statics);
    if (declaration.allocatables.count > 0)
        f_place_site(front, f_new_site(shared, scope, statement, IR_EXIT_DATA, NULL), F_AT_RETURNS,
                     add_deletions, &declaration.allocatables);
    const FSite *site =
        declaration.scoped.count == 0
            ? NULL
            : f_place_site(front, f_new_site(shared, scope, statement, IR_DATA, outer),
                           F_FOR_PROCEDURE, add_declared, &declaration.scoped);
    return site != NULL ? site : outer;
}

const FSite *f_lower_declares(FFront *front, FScope *scope) {
    const FUnit *unit = f_scope_unit(scope);
    const FSite *outer = NULL;
    const FStatement *declare = NULL;
    FOR_EACH (item, unit->statements) {
        if ((*item)->kind == F_DIRECTIVE && (*item)->directive->kind == DIRECTIVE_DECLARE) {
            declare = *item;
            outer = lower_declare(front, scope, *item, outer);
        }
    }
    FOR_EACH (item, unit->statements)
        if (declare != NULL && (*item)->kind == F_ENTRY)
            report_error((*item)->position,
                         "'entry' is not supported in a procedure with 'declare'");
    return outer;
}

/* ---- Allocation ---- */

typedef struct {
    FFront *front;
    FScope *scope;
    const FSyntax *object;
    DeclaredList found;
    bool frees, has_source;
} Allocation;

static void find_declared(void *context) {
    Allocation *allocation = context;
    const FSyntax *name = allocation->object;
    name = name->form == F_SYNTAX_APPLY ? name->base : name;
    FSymbol *variable = name->form == F_SYNTAX_NAME
                            ? f_lookup(allocation->scope, name->text, name->position)
                            : NULL;
    bool follows = variable != NULL && f_follows_allocation(allocation->front, variable);
    FOR_EACH (carrier, allocation->front->carriers)
        follows |= *carrier == variable && allocation->frees;
    if (follows)
        LIST_APPEND(&allocation->found, (Declared){.variable = variable});
}

static void add_allocated(FSite *site, void *context) {
    const Allocation *allocation = context;
    FOR_EACH (declared, allocation->found) {
        const bool has_values =
            allocation->has_source || declared->variable->type.category == F_DERIVED;
        f_add_item(site, (IrDataItem){.action = has_values ? IR_DATA_COPYIN : IR_DATA_CREATE},
                   f_symbol_term(declared->variable, site->statement->position));
    }
}

/* A name that cannot be looked up here is in no declare directive that the compiler has seen. */
void f_follow_allocation(FFront *front, FScope *scope, FStatement *statement) {
    Allocation allocation = {
        .front = front, .scope = scope, .frees = statement->kind == F_DEALLOCATE};
    FOR_EACH (operand, statement->operands) {
        allocation.object = *operand;
        if ((*operand)->keyword == NULL)
            f_attempt_quietly(find_declared, &allocation);
        else
            allocation.has_source |= strcmp((*operand)->keyword, "source") == 0;
    }
    if (allocation.found.count == 0)
        return;
    if (statement->kind == F_ALLOCATE)
        f_place_site(front, f_new_site(front->shared, scope, statement, IR_ENTER_DATA, NULL),
                     F_AFTER_STATEMENT, add_allocated, &allocation);
    else
        f_place_site(front, f_new_site(front->shared, scope, statement, IR_EXIT_DATA, NULL),
                     F_BEFORE_STATEMENT, add_deletions, &allocation.found);
}
