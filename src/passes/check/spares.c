/* Under -acc=routineseq a front end exports procedures that have no directive. These, and whatever
 * only they call, are spares: one that cannot run on a device is dropped, with a remark. */
#include "ir/walk.h"
#include "passes/check/check.h"
#include "support/severity.h"

#include <glib.h>

static bool is_offered(const IrFunction *function) {
    return function->is_exported && !function->has_directive;
}

static void reach(IrFunction *function, GHashTable *reached);

static bool reach_callee(IrStatement *statement, void *reached) {
    if (statement->kind == IR_CALL)
        reach(statement->call.function, reached);
    return true;
}

static void reach(IrFunction *function, GHashTable *reached) {
    if (function == NULL || !g_hash_table_add(reached, function))
        return;
    reach(function->bound, reached);
    if (function->body != NULL)
        ir_visit_statements(function->body, reach_callee, reached);
}

/* The functions that constructs and exported routines lead to. */
static GHashTable *functions_in_use(const IrUnit *unit, bool counts_offered) {
    GHashTable *reached = g_hash_table_new(NULL, NULL);
    FOR_EACH (construct, unit->constructs) {
        if ((*construct)->body != NULL)
            ir_visit_statements((*construct)->body, reach_callee, reached);
    }
    FOR_EACH (function, unit->functions) {
        if ((*function)->is_exported && (counts_offered || (*function)->has_directive))
            reach(*function, reached);
    }
    return reached;
}

typedef struct {
    GHashTable *sound;
    const IrFunction *unsound_callee;
} Calls;

static bool find_unsound_callee(IrStatement *statement, void *context) {
    Calls *calls = context;
    const IrFunction *callee = statement->kind == IR_CALL ? statement->call.function : NULL;
    if (callee != NULL && !g_hash_table_contains(calls->sound, callee))
        calls->unsound_callee = callee;
    return true;
}

static void withdraw(IrFunction *function, const char *reason) {
    if (is_offered(function))
        remark(function->name, function->position, "No device version for other files: %s", reason);
    function->is_exported = false;
}

static bool withdraw_callers(const IrUnit *unit, GHashTable *needed, GHashTable *sound) {
    bool has_changed = false;
    FOR_EACH (function, unit->functions) {
        Calls calls = {.sound = sound};
        if ((*function)->body != NULL && !g_hash_table_contains(needed, *function))
            ir_visit_statements((*function)->body, find_unsound_callee, &calls);
        if (calls.unsound_callee != NULL && g_hash_table_remove(sound, *function)) {
            withdraw(*function, arena_format("it calls '%s'", calls.unsound_callee->name));
            has_changed = true;
        }
    }
    return has_changed;
}

void check_routines(IrUnit *unit, bool has_spares, RoutineCheck *check, const void *context) {
    FOR_EACH (function, unit->functions) /* -stdpar offers pure procedures */
        has_spares |= is_offered(*function);
    g_autoptr(GHashTable) needed = functions_in_use(unit, false);
    g_autoptr(GHashTable) sound = g_hash_table_new(NULL, NULL);
    FOR_EACH (item, unit->functions) {
        IrFunction *function = *item;
        const bool is_spare = has_spares && !g_hash_table_contains(needed, function);
        if (is_spare)
            begin_trial();
        check(function, context);
        const char *fault = is_spare ? end_trial() : NULL;
        if (fault != NULL)
            withdraw(function, fault);
        else
            g_hash_table_add(sound, function);
        if (is_offered(function) && function->level != 0)
            withdraw(function, "its loops need a 'routine' directive with their level");
    }
    if (!has_spares)
        return;
    while (withdraw_callers(unit, needed, sound))
        continue;
    g_autoptr(GHashTable) used = functions_in_use(unit, true);
    size_t kept = 0;
    FOR_EACH (function, unit->functions) {
        if (g_hash_table_contains(used, *function))
            unit->functions.items[kept++] = *function;
    }
    unit->functions.count = kept;
}
