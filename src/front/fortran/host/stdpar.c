/* -stdpar: each outermost do concurrent of host code becomes the body of a kernels construct. Not
 * of a parallel one, since the language keeps a scalar that one iteration sets, and since a loop
 * that must stay in order then still runs the loops in it one after another.
 *
 * Nothing in the source asks for a device, so a valid program must not fail for what a device
 * lacks. A loop is therefore first lowered into a unit that is thrown away. */
#include "front/fortran/host/concurrent.h"
#include "support/severity.h"

typedef struct {
    FFront front; /* with a unit of its own */
    FScope *scope;
    FStatement *region;
    FUnit *procedure;
    bool is_pure;
} Rehearsal;

static FFront throwaway_front(const FFront *front) {
    const FShared *shared = front->shared;
    IrUnit *unit = ir_new_unit(shared->unit->id, shared->unit->path, shared->unit->targets);
    unit->is_managed = shared->unit->is_managed;
    return (FFront){.source = front->source,
                    .shared = f_new_shared(shared->program, unit, shared->options),
                    .site_of = g_hash_table_new(NULL, NULL)};
}

/* The first error that the action would report, or null. */
static const char *rehearse(FAction *action, Rehearsal *rehearsal) {
    begin_trial();
    f_attempt(action, rehearsal);
    return end_trial();
}

static void rehearse_region(void *context) {
    Rehearsal *rehearsal = context;
    f_lower_construct(&rehearsal->front, rehearsal->scope, rehearsal->region, NULL);
}

/* With separate memory the host's data may be stale, so there the refusal stands. */
static bool stays_on_host(const FFront *front, FScope *scope, FStatement *region) {
    if (!front->shared->options->shares_memory)
        return false;
    Rehearsal rehearsal = {throwaway_front(front), scope, .region = region};
    const char *fault = rehearse(rehearse_region, &rehearsal);
    if (fault == NULL)
        return false;
    report_warning(region->position, "this 'do concurrent' runs sequentially on the host: %s",
                   fault);
    remark(f_scope_unit(scope)->name, region->position, "Loop stays on the host: %s", fault);
    return true;
}

static FStatement *region_round(FStatement *inner) {
    Directive *directive = NEW(Directive);
    *directive = (Directive){.kind = DIRECTIVE_KERNELS,
                             .form = directive_form(DIRECTIVE_KERNELS),
                             .position = inner->position};
    FStatement *region = NEW(FStatement);
    *region = (FStatement){.kind = F_DIRECTIVE,
                           .position = inner->position,
                           .text = inner->text,
                           .owner = inner->owner,
                           .unit = inner->unit,
                           .directive = directive,
                           .is_implied = true};
    LIST_APPEND(&region->body, inner);
    return region;
}

static void imply_region(const FFront *front, FScope *scope, FStatement **place) {
    FStatement *inner = *place;
    FStatement *region = region_round(inner);
    f_check_calls_in_blocks(scope, inner);
    if (stays_on_host(front, scope, region))
        return;
    region->label = inner->label;
    remark(inner->unit->name, inner->position, "Generating a compute construct for do concurrent");
    inner->label = 0;
    inner->owner = *place = region;
}

/* The statement, or what its loop directive governs. */
static bool is_concurrent(const FStatement *statement) {
    if (statement->kind == F_DIRECTIVE && statement->directive->kind == DIRECTIVE_LOOP &&
        statement->body.count > 0)
        statement = statement->body.items[0];
    return statement->kind == F_CONCURRENT && statement->problem == NULL;
}

static void imply_among(const FFront *front, FScope *scope, FStatementList statements) {
    FOR_EACH (item, statements) {
        FStatement *statement = *item;
        if (is_concurrent(statement)) {
            imply_region(front, scope, item);
        } else if (statement->kind != F_DIRECTIVE || !directive_is_compute(statement->directive)) {
            imply_among(front, f_scope_inside(scope, statement), statement->body);
            imply_among(front, scope, statement->else_body);
        }
    }
}

typedef struct {
    FScope *scope;
    const char *reason; /* why the unit's loops are no constructs, or null */
} Question;

static void find_reason(void *context) {
    Question *question = context;
    FUnit *unit = f_scope_unit(question->scope);
    if (unit->attributes & F_ELEMENTAL)
        question->reason = "is elemental";
    else if (unit->kind >= F_SUBROUTINE && unit->kind <= F_MODULE_PROCEDURE &&
             f_routine_directive(question->scope,
                                 f_unit_symbol(f_scope_program(question->scope), unit)) != NULL)
        question->reason = "has a routine directive";
}

static bool remark_on_loop(FStatement *statement, void *context) {
    const Question *question = context;
    if (statement->kind == F_CONCURRENT)
        remark(statement->unit->name, statement->position,
               "Loop runs where its procedure is called, since that %s", question->reason);
    return statement->kind != F_CONCURRENT;
}

void f_imply_regions(const FFront *front, FScope *scope) {
    const FUnit *unit = f_scope_unit(scope);
    Question question = {scope, NULL};
    f_attempt_quietly(find_reason, &question);
    if (question.reason == NULL)
        imply_among(front, scope, unit->statements);
    else
        f_visit_statements(unit->statements, remark_on_loop, &question);
}

/* ---- Pure procedures ---- */

/* That of a `module procedure` is in its interface. */
static bool is_pure(const Rehearsal *rehearsal) {
    const FSymbol *symbol = f_unit_symbol(rehearsal->front.shared->program, rehearsal->procedure);
    return ((rehearsal->procedure->attributes | symbol->attributes) & F_PURE) != 0;
}

static void rehearse_routine(void *context) {
    Rehearsal *rehearsal = context;
    rehearsal->is_pure = is_pure(rehearsal);
    if (rehearsal->is_pure)
        f_export_routine(rehearsal->front.shared, rehearsal->procedure);
}

void f_export_pure_procedure(const FFront *front, FUnit *procedure) {
    if ((procedure->attributes & F_PURE) == 0 && procedure->kind != F_MODULE_PROCEDURE)
        return;
    if (procedure->host != NULL && procedure->host->kind != F_SUBMODULE)
        return;
    Rehearsal rehearsal = {throwaway_front(front), .procedure = procedure};
    const char *fault = rehearse(rehearse_routine, &rehearsal);
    if (rehearsal.is_pure && fault == NULL)
        f_export_routine(front->shared, procedure);
    else if (rehearsal.is_pure)
        remark(procedure->name, procedure->position, "No device code for this pure procedure: %s",
               fault);
}
