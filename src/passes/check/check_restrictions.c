/* Checks each compute construct and routine against the restrictions that show in the IR. Section
 * numbers in this folder are those of OpenACC 3.3. */
#include "passes/check/check.h"
#include "passes/passes.h"

static void check_scope(const Scope *scope, bool runs_on_gpu) {
    if (scope->body == NULL)
        return;
    check_levels(scope);
    check_loop_forms(scope);
    check_clauses(scope);
    check_unset_privates(scope);
    check_lost_values(scope);
    if (runs_on_gpu)
        check_for_gpu(scope);
}

typedef struct {
    bool strict, has_gpu;
} Demands;

static void check_routine(IrFunction *function, const void *context) {
    const Demands *demands = context;
    Scope scope = {.function = function, .body = function->body, .strict = demands->strict};
    check_scope(&scope, demands->has_gpu && function->bound == NULL);
}

void check_restrictions(IrUnit *unit, const PassOptions *options) {
    bool has_gpu = (unit->targets & (IR_TARGET_GPU | IR_TARGET_EMULATED)) != 0;
    infer_routine_levels(unit);
    check_routines(unit, options->exports_all, check_routine, &(Demands){options->strict, has_gpu});
    FOR_EACH (construct, unit->constructs) {
        Scope scope = {
            .construct = *construct, .body = (*construct)->body, .strict = options->strict};
        check_scope(&scope, has_gpu);
    }
}
