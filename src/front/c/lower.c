/* The state of one lowering: its current block, and how it gives up on a statement. All memory is
 * in the arena and no libclang frame is ever active, so a long jump leaves nothing behind. */
#include "front/c/lower.h"

#include <string.h>

Lowering *new_lowering(CFront *front, CXCursor extent) {
    Lowering *lowering = NEW(Lowering);
    *lowering = (Lowering){.front = front, .extent = extent, .places = new_cursor_map()};
    lowering->block = ir_block(position_of(front, extent));
    return lowering;
}

Position here(const Lowering *lowering, CXCursor cursor) {
    const Position position = position_of(lowering->front, cursor);
    return position.file != NULL ? position : lowering->block->position;
}

const char *lowering_name(const Lowering *lowering) {
    return lowering->construct != NULL ? lowering->construct->procedure : lowering->function->name;
}

bool is_inside(const Lowering *lowering, CXCursor cursor) {
    const size_t start = view_start(lowering->front, cursor);
    return start != NOT_IN_VIEW && start >= view_start(lowering->front, lowering->extent) &&
           start < view_end(lowering->front, lowering->extent);
}

void abandon(Lowering *lowering) {
    lowering->has_failed = true;
    longjmp(*lowering->recovery, 1);
}

/* A fault inside a library is laid at the user's call. */
static _Noreturn void report_with_calls(Lowering *lowering, Position position, const char *text) {
    const Lowering *level = lowering;
    const char *library = NULL;
    for (; level->function != NULL && level->function->is_library && level->caller != NULL;
         level = level->caller) {
        position = level->function->first_call;
        library = level->function->name;
    }
    if (library != NULL)
        report_error(position, "'%s' cannot run on a device: %s", library, text);
    else
        report_error(position, "%s", text);
    for (; level->function != NULL && level->caller != NULL; level = level->caller) {
        const IrFunction *caller = level->caller->function;
        report_note(level->function->first_call, "'%s' is called here, from %s",
                    level->function->name,
                    caller != NULL ? arena_format("'%s'", caller->name) : "a compute construct");
    }
    abandon(lowering);
}

void refuse(Lowering *lowering, CXCursor cursor, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(format, arguments);
    va_end(arguments);
    report_with_calls(lowering, here(lowering, cursor), text);
}

void refuse_at(Lowering *lowering, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(format, arguments);
    va_end(arguments);
    report_with_calls(lowering, position, text);
}

/* libclang is silent about the uses of a declaration that it has rejected. */
void refuse_unreadable(Lowering *lowering, CXCursor cursor) {
    const CFront *front = lowering->front;
    if (has_parse_errors(front, cursor, true))
        abandon(lowering);
    const ParseError *cause = NULL;
    FOR_EACH (error, front->errors)
        if (cause == NULL || (clang_File_isEqual(error->file, front->view_file) &&
                              error->offset <= view_end(front, cursor)))
            cause = error;
    if (cause != NULL)
        report_error(cause->position, "%s", cause->message);
    refuse(lowering, cursor, "this code depends on a declaration that has errors");
}

typedef struct {
    const CFront *front;
    CXCursor declaration;
} Guess;

/* libclang reads a type name that it has rejected as int, and such an enumerator as its position.
 */
static enum CXChildVisitResult find_guess(CXCursor cursor, CXCursor parent, void *context) {
    (void)parent;
    if (kind_of(cursor) != CXCursor_TypeRef && kind_of(cursor) != CXCursor_DeclRefExpr)
        return CXChildVisit_Recurse;
    Guess *guess = context;
    const CXCursor declaration = clang_getCursorReferenced(cursor);
    const enum CXCursorKind kind = kind_of(declaration);
    const CXCursor whole = kind == CXCursor_EnumConstantDecl
                               ? clang_getCursorSemanticParent(declaration)
                               : declaration;
    if (kind == CXCursor_EnumConstantDecl
            ? has_parse_errors(guess->front, whole, false)
            : kind_of(cursor) == CXCursor_TypeRef && clang_isInvalidDeclaration(whole)) {
        guess->declaration = whole;
        return CXChildVisit_Break;
    }
    const bool has_written_type = is_variable(declaration) || kind == CXCursor_TypedefDecl;
    const CursorList parts = has_written_type ? children_of(declaration) : (CursorList){0};
    FOR_EACH (part, parts)
        if (kind_of(*part) == CXCursor_TypeRef &&
            find_guess(*part, declaration, guess) == CXChildVisit_Break)
            return CXChildVisit_Break;
    return CXChildVisit_Continue;
}

void require_readable(Lowering *lowering, CXCursor code) {
    if (has_parse_errors(lowering->front, code, true))
        abandon(lowering);
    Guess guess = {.front = lowering->front};
    if (lowering->front->errors.count > 0 && clang_visitChildren(code, find_guess, &guess) != 0)
        refuse_unreadable(lowering, guess.declaration);
}

static void run_step(Lowering *lowering, Step *step, const void *argument) {
    jmp_buf recovery;
    lowering->recovery = &recovery;
    if (setjmp(recovery) == 0)
        step(lowering, argument);
    lowering->recovery = NULL;
}

void attempt(Lowering *lowering, Step *step, const void *argument) {
    jmp_buf *const recovery = lowering->recovery;
    IrStatement *const block = lowering->block;
    const Control control = lowering->control;
    const size_t depth = lowering->depth;
    run_step(lowering, step, argument);
    lowering->recovery = recovery;
    lowering->block = block;
    lowering->control = control;
    lowering->depth = depth;
    /* One fault is enough to tell about a function of the library. */
    if (recovery != NULL && lowering->has_failed && lowering->function != NULL &&
        lowering->function->is_library)
        abandon(lowering);
}

void emit(Lowering *lowering, IrStatement *statement) {
    ir_append(lowering->block, statement);
}

const IrExpression *new_temporary(Lowering *lowering, const char *name, const IrType *type) {
    return ir_use(ir_temporary(lowering->block, name, type));
}

const IrExpression *keep(Lowering *lowering, const IrExpression *value) {
    const bool is_fixed = value->kind == IR_INTEGER || value->kind == IR_REAL ||
                          (value->kind == IR_VARIABLE && value->variable->is_temporary);
    return is_fixed ? value : ir_save(lowering->block, "value", value);
}

IrStatement *enter_block(Lowering *lowering, IrStatement *block) {
    IrStatement *previous = lowering->block;
    lowering->block = block;
    return previous;
}

void splice_block(Lowering *lowering, const IrStatement *block) {
    FOR_EACH (local, block->block.locals)
        LIST_APPEND(&lowering->block->block.locals, *local);
    FOR_EACH (statement, block->block.statements)
        emit(lowering, *statement);
}
