/* The outline of a host function with compute constructs: its control flow, and what each statement
 * may read, write and observe. */
#include "front/c/lower.h"

#include <string.h>

typedef struct {
    CFront *front;
    bool has_destructors; /* leaving a scope may run code that cannot be seen */
} Outliner;

typedef struct {
    CFront *front;
    IrOutline *node;
} Effects;

static IrOutline *outline(const Outliner *outliner, CXCursor statement, bool needs_braces);

static bool has_destructor(CXCursor cursor) {
    const CXType type = innermost_element(type_of(cursor));
    return kind_of(cursor) == CXCursor_VarDecl &&
           ((type.kind == CXType_Record && !clang_isPODType(type)) ||
            clang_Cursor_hasAttrs(cursor));
}

static enum CXChildVisitResult find_destructor(CXCursor cursor, CXCursor parent, void *context) {
    (void)parent;
    (void)context;
    return has_destructor(cursor) ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool is_opaque(CXCursor cursor) {
    switch (kind_of(cursor)) {
    case CXCursor_CallExpr:
        return !is_harmless_call(cursor);
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr:
    case CXCursor_CXXThrowExpr:
    case CXCursor_LambdaExpr:
        return true;
    case CXCursor_DeclStmt:
    case CXCursor_NullStmt:
        return false;
    default:
        return clang_isStatement(kind_of(cursor)) || clang_isVolatileQualifiedType(type_of(cursor));
    }
}

static enum CXChildVisitResult note_effect(CXCursor cursor, CXCursor parent, void *context) {
    const Effects *effects = context;
    IrOutline *node = effects->node;
    const enum CXCursorKind kind = kind_of(cursor);
    const CXCursor variable =
        kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : cursor;
    node->touches_everything |= is_opaque(cursor);
    node->touches_memory |= kind == CXCursor_ArraySubscriptExpr || kind == CXCursor_MemberRefExpr ||
                            clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref ||
                            (is_variable(variable) && is_reference(type_of(variable)));
    if (is_variable(variable)) {
        LIST_APPEND(&node->reads, host_object(effects->front, variable));
        if (!is_implicit(parent) || is_array(type_of(variable)))
            LIST_APPEND(&node->writes, host_object(effects->front, variable));
    }
    return CXChildVisit_Recurse;
}

static void add_effects(const Outliner *outliner, IrOutline *node, CXCursor code) {
    Effects effects = {outliner->front, node};
    note_effect(code, code, &effects);
    clang_visitChildren(code, note_effect, &effects);
}

/* A pragma must stay next to its statement. */
static bool follows_pragma(const Source *source, size_t token) {
    FOR_EACH (aside, source->asides)
        if (aside->kind == ASIDE_PRAGMA && aside->offset >= token_end(source, token - 1) &&
            aside->offset < token_at(source, token)->offset)
            return true;
    return false;
}

static IrOutline *new_node(const Outliner *outliner, IrOutlineKind kind, size_t token,
                           bool needs_braces) {
    CFront *front = outliner->front;
    IrOutline *node = NEW(IrOutline);
    *node = (IrOutline){
        .kind = kind,
        .position = source_position(&front->source, token_at(&front->source, token)->offset),
        .accepts_call = !follows_pragma(&front->source, token)};
    LIST_APPEND(&front->call_points, (CallPoint){node, token, .needs_braces = needs_braces});
    return node;
}

static void outline_sequence(const Outliner *outliner, IrOutline *node, CXCursor block,
                             bool ends_function) {
    const CursorList statements = children_of(block);
    bool runs_code_at_end = ends_function;
    FOR_EACH (statement, statements) {
        LIST_APPEND(&node->children, outline(outliner, *statement, false));
        runs_code_at_end |= outliner->has_destructors && kind_of(*statement) == CXCursor_DeclStmt &&
                            clang_visitChildren(*statement, find_destructor, NULL);
    }
    if (runs_code_at_end) {
        const Source *source = &outliner->front->source;
        IrOutline *end =
            new_node(outliner, IR_OUTLINE_STATEMENT,
                     token_at(source, first_token(outliner->front, block))->partner, false);
        end->touches_everything = end->accepts_call = true;
        LIST_APPEND(&node->children, end);
    }
}

/* The statements that follow the header's closing parenthesis are children; the rest is its own. */
static void outline_control(const Outliner *outliner, IrOutline *node, CXCursor statement) {
    const CFront *front = outliner->front;
    const size_t keyword = first_token(front, statement);
    const size_t header_end = after_group(&front->source, find_token(&front->source, keyword, "("));
    const CursorList parts = children_of(statement);
    node->header_accepts_call = true;
    FOR_EACH (part, parts) {
        const bool is_body = kind_of(statement) == CXCursor_DoStmt
                                 ? part == parts.items
                                 : first_token(front, *part) >= header_end;
        if (is_body) {
            LIST_APPEND(&node->children, outline(outliner, *part, true));
            continue;
        }
        add_effects(outliner, node, *part);
        node->header_accepts_call &= !clang_isDeclaration(kind_of(*part));
        if (clang_isExpression(kind_of(*part)))
            LIST_APPEND(&outliner->front->call_points,
                        (CallPoint){node, first_token(front, *part), .is_in_header = true});
    }
}

static void outline_site(const Outliner *outliner, IrOutline *node, CXCursor statement,
                         const Site *site) {
    const CursorList parts = children_of(statement);
    const CursorList operands = children_of(parts.items[1]);
    node->construct = site->latest;
    FOR_EACH (operand, operands)
        add_effects(outliner, node, *operand);
    if (site->has_statement && !directive_is_compute(site->directive))
        LIST_APPEND(&node->children, outline(outliner, parts.items[2], true));
    if (site->directive->kind == DIRECTIVE_ATOMIC)
        node->children.items[0]->accepts_call = false;
}

static IrOutlineKind outline_kind(CXCursor statement) {
    switch (kind_of(statement)) {
    case CXCursor_CompoundStmt:
    case CXCursor_LabelStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return IR_OUTLINE_SEQUENCE;
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
        return IR_OUTLINE_BRANCH;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        return IR_OUTLINE_LOOP;
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
        return IR_OUTLINE_JUMP;
    default:
        return IR_OUTLINE_STATEMENT;
    }
}

static IrOutline *outline(const Outliner *outliner, CXCursor statement, bool needs_braces) {
    const Site *site = site_of(outliner->front, statement);
    IrOutline *node =
        new_node(outliner, site != NULL ? IR_OUTLINE_CONSTRUCT : outline_kind(statement),
                 first_token(outliner->front, statement), needs_braces);
    if (site != NULL) {
        outline_site(outliner, node, statement, site);
    } else if (kind_of(statement) == CXCursor_CompoundStmt) {
        outline_sequence(outliner, node, statement, false);
    } else if (node->kind == IR_OUTLINE_SEQUENCE) {
        const CursorList parts = children_of(statement);
        LIST_APPEND(&node->children, outline(outliner, parts.items[parts.count - 1], needs_braces));
    } else if (node->kind == IR_OUTLINE_JUMP) {
        node->touches_everything = outliner->has_destructors;
    } else if (node->kind == IR_OUTLINE_STATEMENT) {
        add_effects(outliner, node, statement);
    } else {
        outline_control(outliner, node, statement);
    }
    return node;
}

/* Another thread would not wait for this one's kernels. */
static bool uses_threads(const CFront *front, CXCursor body) {
    const Token *opening = token_at(&front->source, first_token(front, body));
    FOR_EACH (aside, front->source.asides)
        if (aside->offset > opening->offset &&
            aside->offset < token_at(&front->source, opening->partner)->offset &&
            g_str_has_prefix(aside->text, "#pragma omp"))
            return true;
    return false;
}

void outline_procedure(CFront *front, CXCursor function) {
    const CXCursor body = function_body(function);
    if (kind_of(body) != CXCursor_CompoundStmt || has_parse_errors(front, function, false) ||
        uses_threads(front, body))
        return;
    const Outliner outliner = {front, clang_visitChildren(body, find_destructor, NULL) != 0};
    IrOutline *whole = NEW(IrOutline);
    whole->kind = IR_OUTLINE_SEQUENCE;
    outline_sequence(&outliner, whole, body, true);
    LIST_APPEND(&front->unit->procedures, (IrProcedure){name_of(function), whole});
}
