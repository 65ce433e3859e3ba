/* The steps of the Fortran front end: read the lines, parse the statements, then walk the host code
 * and lower each construct and routine that it meets. */
#include "front/fortran/host/concurrent.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "support/severity.h"

static bool note_loop(IrStatement *statement, void *context) {
    if (statement->kind == IR_LOOP && statement->loop->clauses.mode != IR_LOOP_UNMARKED) {
        const Position position = statement->loop->clauses.position;
        g_hash_table_add(context, arena_format("%s:%u", position.file, position.line));
    }
    return true;
}

static void warn_of_host_loops(const FFront *front) {
    const IrUnit *unit = front->shared->unit;
    g_autoptr(GHashTable) lowered = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (function, unit->functions)
        if ((*function)->body != NULL)
            ir_visit_statements((*function)->body, note_loop, lowered);
    FOR_EACH (construct, unit->constructs)
        if ((*construct)->body != NULL)
            ir_visit_statements((*construct)->body, note_loop, lowered);
    FOR_EACH (loop, front->host_loops) {
        const Position position = (*loop)->directive->position;
        if (!g_hash_table_contains(lowered, arena_format("%s:%u", position.file, position.line)))
            report_warning(position, "this 'loop' runs sequentially on the host: no compute "
                                     "construct in this file contains or calls it");
    }
}

typedef struct {
    FShared *shared;
    FUnit *unit;
} Offer;

static void export_offer(void *context) {
    const Offer *offer = context;
    f_export_routine(offer->shared, offer->unit);
}

/* For -acc=routineseq, once all that the file needs for itself has been lowered. */
static void offer_procedures(FShared *shared, FUnit *unit) {
    if (unit->kind >= F_SUBROUTINE && unit->kind <= F_MODULE_PROCEDURE && unit->end != NULL) {
        begin_trial();
        f_attempt(export_offer, &(Offer){shared, unit});
        const char *fault = end_trial();
        if (fault != NULL)
            remark(unit->name, unit->position, "No device version for other files: %s", fault);
    }
    FOR_EACH (procedure, unit->procedures)
        offer_procedures(shared, *procedure);
}

FFront *read_fortran_source(IrUnit *unit, const char *text, size_t length,
                            const FOptions *options) {
    ir_set_notation(&ir_fortran_notation);
    FFront *front = NEW(FFront);
    front->source = f_read_source(unit->path, text, length, options);
    front->site_of = g_hash_table_new(NULL, NULL);
    if (!front->source->is_incomplete)
        front->units = f_parse_source(front->source);
    front->shared = f_new_shared(f_new_program(front->units, options), unit, options);
    FOR_EACH (item, front->units)
        f_make_plain_loops(front, *item);
    return front;
}

FFront *read_fortran_unit(IrUnit *unit, const char *text, size_t length, const FOptions *options) {
    const size_t errors = error_count();
    FFront *front = read_fortran_source(unit, text, length, options);
    FOR_EACH (item, front->units)
        f_read_host_unit(front, *item);
    for (size_t index = 0; options->exports_all && index < front->units.count; index++)
        offer_procedures(front->shared, front->units.items[index]);
    if (error_count() == errors)
        f_outline_procedures(front);
    if (error_count() == errors && front->host_loops.count > 0)
        warn_of_host_loops(front);
    return front;
}

bool fortran_is_rewritten(const FFront *front) {
    const IrUnit *unit = front->shared->unit;
    return unit->constructs.count > 0 || unit->functions.count > 0 ||
           front->entered_locals.count > 0 || front->plain_loops.count > 0 ||
           front->source->has_conditional_lines ||
           (front->host_atomics.count > 0 && front->shared->options->has_openmp);
}

FModuleOutputList fortran_module_outputs(const FFront *front) {
    FModuleOutputList outputs = {0};
    FOR_EACH (unit, front->units)
        if ((*unit)->kind == F_MODULE)
            LIST_APPEND(&outputs, (FModuleOutput){arena_format("%s.mod", (*unit)->name),
                                                  f_supplement(front->shared->program, *unit)});
    return outputs;
}
