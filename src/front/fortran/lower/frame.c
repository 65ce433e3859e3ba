/* The variables of routines, blocks and expanded procedures. Each is declared when a statement
 * first uses it, but in its frame's prologue, so that bounds are evaluated on entry, in whatever
 * order they need each other, and a declaration that nothing uses cannot fail. */
#include "front/fortran/lower/flow.h"
#include "ir/build.h"

FJumps *f_jumps(FLowering *lowering) {
    if (lowering->jumps == NULL)
        lowering->jumps = NEW(FJumps);
    return lowering->jumps;
}

FFrame *f_open_frame(FLowering *lowering, FScope *scope, FPassedList passed, Position position) {
    FJumps *jumps = f_jumps(lowering);
    FFrame *frame = NEW(FFrame);
    *frame = (FFrame){jumps->frame, scope, .prologue = ir_block(position), .passed = passed};
    FOR_EACH (item, passed)
        LIST_APPEND(&frame->hidden, (FBound){item->dummy, f_bind(lowering, item->dummy, NULL)});
    jumps->frame = frame;
    return frame;
}

void f_close_frame(FLowering *lowering) {
    const FFrame *frame = lowering->jumps->frame;
    FOR_EACH (hidden, frame->hidden)
        f_bind(lowering, hidden->symbol, hidden->storage);
    lowering->jumps->frame = frame->outer;
}

void f_bind_in_statement(FLowering *lowering, const FSymbol *symbol, const FStorage *storage) {
    FJumps *jumps = f_jumps(lowering);
    LIST_APPEND(&jumps->hidden, (FBound){symbol, f_bind(lowering, symbol, storage)});
}

FStorage f_variable_storage(FType type, IrVariable *variable) {
    return (FStorage){type, .place = ir_use(variable), .is_contiguous = true, .variable = variable};
}

static FSymbol *new_symbol(FType type, uint8_t rank, Position position) {
    FSymbol *symbol = NEW(FSymbol);
    *symbol = (FSymbol){.kind = F_VARIABLE, .name = "value", .position = position, .type = type};
    if (rank > 0)
        symbol->shape = (FShape){F_DEFERRED_SHAPE, rank, arena_allocate(rank * sizeof(FBounds))};
    return symbol;
}

const FTerm *f_stand_in(FLowering *lowering, FStorage storage, Position position) {
    FTerm *term = f_new_term(F_TERM_SYMBOL, storage.type, storage.rank, position);
    term->symbol = new_symbol(storage.type, storage.rank, position);
    term->symbol->type.length = term->type.length = NULL;
    f_bind(lowering, term->symbol, &storage);
    return term;
}

static const FStorage *declare(FLowering *lowering, FFrame *frame, FSymbol *symbol) {
    if ((symbol->attributes & F_SAVE) != 0)
        return f_static_storage(lowering, symbol, symbol->position);
    LIST_APPEND(&frame->hidden, (FBound){symbol, NULL});
    return f_declare_local(lowering, symbol);
}

static const FPassed *find_passed(const FFrame *frame, const FSymbol *symbol) {
    FOR_EACH (passed, frame->passed)
        if (passed->dummy == symbol)
            return passed;
    return NULL;
}

const FStorage *f_frame_storage(FLowering *lowering, FSymbol *symbol) {
    if (symbol->kind != F_VARIABLE || (symbol->attributes & F_IN_COMMON) != 0)
        return NULL;
    for (FFrame *frame = f_jumps(lowering)->frame; frame != NULL; frame = frame->outer) {
        const FPassed *passed = find_passed(frame, symbol);
        if (passed == NULL && (frame->scope == NULL || symbol->scope != frame->scope))
            continue;
        IrStatement *outer = f_switch_block(lowering, frame->prologue);
        const FStorage *storage =
            passed != NULL ? f_receive(lowering, passed) : declare(lowering, frame, symbol);
        lowering->block = outer;
        return storage;
    }
    return NULL;
}

static void initialize_outputs(FLowering *lowering, const FFrame *frame) {
    FOR_EACH (passed, frame->passed) {
        FSymbol *dummy = passed->dummy;
        const FAttributes kind =
            dummy->attributes & (F_INTENT_IN | F_INTENT_OUT | F_RESULT | F_POINTER);
        if ((kind != F_INTENT_OUT && kind != F_RESULT) || dummy->type.category != F_DERIVED ||
            dummy->shape.kind == F_ASSUMED_SIZE)
            continue;
        const FStorage *storage = f_storage(lowering, dummy, dummy->position);
        IrStatement *outer = f_enter_if(lowering, storage->is_present);
        f_give_defaults(lowering, storage, dummy->position);
        lowering->block = outer;
    }
}

void f_lower_in_frame(FLowering *lowering, IrStatement *body, FStatementList statements) {
    IrStatement *outer = f_switch_block(lowering, body);
    initialize_outputs(lowering, lowering->jumps->frame);
    lowering->block = outer;
    f_lower_statements(lowering, body, statements);
}
