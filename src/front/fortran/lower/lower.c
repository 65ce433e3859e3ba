/* Starts lowerings, and keeps their current block. */
#include "front/fortran/lower/arrays.h"
#include "ir/walk.h"

FShared *f_new_shared(FProgram *program, IrUnit *unit, const FOptions *options) {
    FShared *shared = NEW(FShared);
    *shared = (FShared){.program = program,
                        .unit = unit,
                        .options = options,
                        .functions = g_hash_table_new(NULL, NULL),
                        .constants = g_hash_table_new(NULL, NULL),
                        .globals = g_hash_table_new(NULL, NULL)};
    return shared;
}

void f_start_lowering(FLowering *lowering, FShared *shared, FScope *scope, Position position) {
    *lowering = (FLowering){.shared = shared,
                            .scope = scope,
                            .block = ir_block(position),
                            .bindings = g_hash_table_new(NULL, NULL)};
}

IrStatement *f_emit(FLowering *lowering, IrStatement *statement) {
    return ir_append(lowering->block, statement);
}

IrStatement *f_enter_block(FLowering *lowering, Position position) {
    IrStatement *outer = lowering->block;
    lowering->block = f_emit(lowering, ir_block(position));
    return outer;
}

IrStatement *f_enter_if(FLowering *lowering, const IrExpression *condition) {
    IrStatement *outer = lowering->block;
    if (condition != NULL && !ir_is_integer(condition, true)) {
        lowering->block = build_if(outer, condition);
    }
    return outer;
}

const IrExpression *f_hold(FLowering *lowering, const IrExpression *value) {
    const bool is_held = lowering->holding == F_HOLD_ALL ||
                         (lowering->holding == F_HOLD_LOADS && f_reads_memory(value));
    return is_held ? build_value(lowering->block, "held", value) : value;
}
