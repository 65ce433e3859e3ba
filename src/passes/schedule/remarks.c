/* Says how each loop is scheduled, in the words that users of other OpenACC compilers look for. */
#include "ir/dump.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

#include <inttypes.h>

typedef struct {
    const Plan *plan;
    IrProcessor processor;
    const char *when;
} Reporter;

static const char *sized(const char *level, const IrExpression *size) {
    return size != NULL && size->kind == IR_INTEGER
               ? arena_format("%s(%" PRId64 ")", level, size->integer)
               : level;
}

static const char *joined(const char *list, const char *separator, const char *item) {
    return arena_format("%s%s%s", list, list[0] == '\0' ? "" : separator, item);
}

static const char *gpu_schedule(const IrLaunch *launch, const IrLoop *loop) {
    static const IrLaunch unknown;
    const IrLaunch *sizes = launch == NULL ? &unknown : launch;
    const size_t dimension =
        loop->clauses.gang_dimension > 1 ? loop->clauses.gang_dimension - 1U : 0;
    const char *levels = "";
    const char *indices = "";
    if ((loop->levels & IR_GANG) != 0) {
        levels = sized("gang", sizes->gangs[dimension]);
        indices = arena_format("blockIdx.%c", "xyz"[dimension]);
    }
    if ((loop->levels & IR_WORKER) != 0) {
        levels = joined(levels, ", ", sized("worker", sizes->workers));
        indices = joined(indices, " ", "threadIdx.y");
    }
    if ((loop->levels & IR_VECTOR) != 0) {
        levels = joined(levels, ", ", sized("vector", sizes->lanes));
        indices = joined(indices, " ", "threadIdx.x");
    }
    const char *collapse =
        loop->clauses.collapse > 1 ? arena_format(" collapse(%u)", loop->clauses.collapse) : "";
    const char *text = arena_format("%s%s%s", levels, collapse, ir_comment(indices));
    if (loop->levels == IR_VECTOR && sizes->splits && sizes->workers == NULL) {
        text = joined(text, "\n",
                      "The vector length is chosen at each launch, from the loop's length");
    }
    if (loop->batch > 1) {
        text = arena_format("%s\nEach thread runs %u iterations side by side", text, loop->batch);
    }
    return text;
}

static const char *cpu_schedule(const IrLoop *loop) {
    const char *levels = (loop->levels & IR_GANG) != 0 ? "gang" : "";
    levels = (loop->levels & IR_VECTOR) != 0 ? joined(levels, ", ", "vector") : levels;
    const char *collapse =
        loop->clauses.collapse > 1 ? arena_format(" collapse(%u)", loop->clauses.collapse) : "";
    return arena_format("%s%s%s", levels, collapse, ir_comment("multicore"));
}

/* The outermost line of a nest gets the schedule, and the others their part in it. */
static void report_nest(const Reporter *reporter, IrStatement *statement) {
    IrLoop *loop = statement->loop;
    const bool on_gpu = reporter->processor == IR_ON_GPU;
    const char *procedure = reporter->plan->procedure;
    remark(procedure, statement->position, "%s%s loop %s", reporter->when, ir_notation()->sentinel,
           on_gpu ? gpu_schedule(reporter->plan->launch, loop) : cpu_schedule(loop));
    const LoopList loops = nest_loops(loop);
    FOR_EACH (member, loops) {
        const bool has_lanes =
            member == loops.items + loops.count - 1 && (loop->levels & IR_VECTOR) != 0;
        if (loops.count > 1 && has_lanes) {
            remark(procedure, (*member)->header_position,
                   "Collapsed with the loop at line %u; the vector lanes step through %s",
                   statement->position.line, (*member)->index->name);
        } else if ((*member)->header_position.line != statement->position.line) {
            remark(procedure, (*member)->header_position, "Collapsed with the loop at line %u",
                   statement->position.line);
        }
    }
}

static bool report_loop(IrStatement *statement, void *context) {
    const Reporter *reporter = context;
    if (statement->kind == IR_CACHE && reporter->processor == IR_ON_GPU) {
        remark(reporter->plan->procedure, statement->position,
               "No copy is made in shared memory: no lanes of a kernel share this section");
    }
    if (statement->kind != IR_LOOP || statement->loop->is_generated) {
        return true;
    }
    if (statement->loop->levels == 0) {
        const bool on_gpu = reporter->processor == IR_ON_GPU;
        remark(reporter->plan->procedure, statement->position, "%s%s loop seq%s", reporter->when,
               ir_notation()->sentinel, on_gpu ? "" : ir_comment("multicore"));
        if (statement->loop->batch > 1) {
            remark(reporter->plan->procedure, statement->position,
                   "%sIts %u iterations run side by side", reporter->when, statement->loop->batch);
        }
        return true;
    }
    report_nest(reporter, statement);
    ir_visit_statements(nest_body(statement->loop), report_loop, context);
    return false;
}

void report_schedule(const Plan *plan, IrProcessor processor, const char *when) {
    Reporter reporter = {plan, processor, when};
    ir_visit_statements(plan->body, report_loop, &reporter);
    FOR_EACH (note, plan->notes) {
        remark(plan->procedure, ir_sole_loop(plan->body)->position, "%s%s", when, *note);
    }
}
