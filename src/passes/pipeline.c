/* The passes in their order. The IR is verified after each, and dumped on request. */
#include "ir/dump.h"
#include "passes/passes.h"

#include <string.h>

typedef struct {
    const char *name;
    Pass *run;
    bool reports_errors; /* so it runs even after errors, for all of them to be seen at once */
} Step;

static const Step steps[] = {
    {"check", check_restrictions, true},
    {"inline", inline_calls, true},
    {"privates", localize_privates, true},
    {"invariants", hoist_invariant_loads, true},
    {"loops", resolve_loops, true},
    {"data", resolve_data, true},
    {"reaches", find_reaches, false},
    {"waits", skip_waits, false},
    {"hoist", hoist_data, false},
    {"fuse", fuse_nests, false},
    {"pointers", translate_pointers, false},
    {"kernels", form_kernels, false},
    {"schedule", schedule_loops, false},
    {"lower", lower_kernels, false},
};

static void inspect(const IrUnit *unit, const PassOptions *options, const char *step) {
    const char *wanted = options->dump_after;
    if (wanted != NULL && (strcmp(wanted, step) == 0 || strcmp(wanted, "all") == 0)) {
        (void)fprintf(stderr, "==== after %s\n", step);
        ir_dump_unit(stderr, unit);
    }
    ir_verify(unit, step);
}

bool run_passes(IrUnit *unit, const PassOptions *options) {
    const size_t earlier_errors = error_count();
    inspect(unit, options, "front");
    for (size_t index = 0; index < COUNT_OF(steps); index++) {
        if (steps[index].reports_errors || error_count() == earlier_errors) {
            steps[index].run(unit, options);
            inspect(unit, options, steps[index].name);
        }
    }
    return error_count() == earlier_errors;
}
