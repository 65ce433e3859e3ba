/* Schedules a nest that reads along one loop and writes along another. The lanes follow the stores,
 * and a block first reads a square tile of each such array along its rows, into shared memory. */
#include "ir/build.h"
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

enum {
    TILE_SIDE = 32,
    STRANDS = 8,
    MOST_TILE_BYTES = 32 /* for one iteration */,
    SHORTEST_SIDE = 24
};

static bool steps_through(const NestAccess *access, const IrLoop *loop) {
    const IrExpression *stride = access->closed == NULL ? NULL : stride_along(access, loop);
    return stride != NULL && ir_is_integer(stride, 1);
}

static bool leaps(const NestAccess *access, const IrLoop *loop) {
    const IrExpression *stride = stride_along(access, loop);
    return stride != NULL && (stride->kind != IR_INTEGER || stride->integer >= SHORTEST_SIDE);
}

/* The place of the loop along which all the stores step through memory, or the count if none. */
static size_t storing_loop(LoopList loops, NestAccessList accesses) {
    for (size_t index = 0; index < loops.count; index++) {
        size_t stores = 0;
        size_t steps = 0;
        FOR_EACH (access, accesses) {
            stores += access->is_stored;
            steps += access->is_stored && steps_through(access, loops.items[index]);
        }
        if (stores > 0 && steps == stores) {
            return index;
        }
    }
    return loops.count;
}

/* A load is made early, by another thread, so nothing in its iteration may come before it. The
 * replacement goes by the place's spelling, so that must hold for each mention. */
static bool can_stage(const NestAccess *access, NestAccessList accesses, const IrLoop *lanes,
                      const IrLoop *across) {
    bool can = access->is_sure && !ir_type_is_aggregate(access->place->type) &&
               steps_through(access, across) && leaps(access, lanes);
    FOR_EACH (other, accesses) {
        can &= !ir_equal(other->place, access->place) ||
               (!other->is_stored && !other->is_addressed && !other->follows_effects);
    }
    return can;
}

static ReplacementList loads_to_stage(NestAccessList accesses, const IrLoop *lanes,
                                      const IrLoop *across) {
    ReplacementList staged = {0};
    int64_t bytes = 0;
    FOR_EACH (access, accesses) {
        bool is_new = true;
        FOR_EACH (known, staged) {
            is_new &= !ir_equal(known->place, access->place);
        }
        const IrType *type = access->place->type;
        if (is_new && bytes + type->size <= MOST_TILE_BYTES &&
            can_stage(access, accesses, lanes, across)) {
            bytes += type->size;
            LIST_APPEND(
                &staged,
                (Replacement){access->place, build_query("staged", type, IR_LIST(access->closed))});
        }
    }
    return staged;
}

const IrExpression *stage_transposes(Plan *plan, IrLoop *nest, IrStatement *host) {
    (void)host;
    const LoopList loops = nest_loops(nest);
    if (loops.count < 2 || nest->batch <= 1 || ir_contains(nest_body(nest), IR_ATOMIC)) {
        return NULL;
    }
    const NestAccessList accesses = nest_accesses(plan->launch, nest);
    const size_t last = loops.count - 1;
    move_inward(loops, storing_loop(loops, accesses), last);
    const IrLoop *lanes = loops.items[last];
    ReplacementList staged = {0};
    for (size_t index = 0; index < last && staged.count == 0; index++) {
        staged = loads_to_stage(accesses, lanes, loops.items[index]);
        move_inward(loops, index, staged.count > 0 ? last - 1 : index);
    }
    const IrLoop *across = loops.items[last - 1];
    if (staged.count == 0 || storing_loop(loops, accesses) != last ||
        !ir_is_integer(lanes->step, 1) || !ir_is_integer(across->step, 1)) {
        return NULL;
    }
    replace_places(nest_body(nest), staged);
    shape_for_staging(
        plan->launch,
        (IrStaging){IR_STAGES_TRANSPOSES, {TILE_SIDE, TILE_SIDE / STRANDS}, {1, STRANDS}});
    FOR_EACH (load, staged) {
        LIST_APPEND(&plan->notes, arena_format("%s is transposed in tiles, through shared memory",
                                               ir_expression_text(load->place)));
    }
    return ir_binary(IR_AND, has_trips(plan, lanes, SHORTEST_SIDE),
                     has_trips(plan, across, SHORTEST_SIDE));
}
