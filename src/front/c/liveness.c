/* Whether host code can read the value that a compute construct leaves in a local variable. One
 * walk in source order knows at each point whether the variable surely holds some other value. */
#include "front/c/state.h"

typedef struct {
    const CFront *front;
    CXCursor variable;
    size_t construct; /* where it starts in the view */
    bool is_aggregate;
    bool is_live;
} Search;

static bool names_variable(const Search *search, CXCursor expression) {
    return clang_equalCursors(named_declaration(expression), search->variable) != 0;
}

static bool holds_construct(const Search *search, CXCursor statement) {
    return view_start(search->front, statement) <= search->construct &&
           search->construct < view_end(search->front, statement);
}

static bool is_loop(CXCursor statement) {
    const enum CXCursorKind kind = kind_of(statement);
    return kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt ||
           kind == CXCursor_CXXForRangeStmt;
}

/* Any other use may take the variable's address. */
static bool only_reads(CXCursor user) {
    const enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(user);
    return (is_implicit(user) && !clang_isConstQualifiedType(type_of(user))) ||
           kind_of(user) == CXCursor_CompoundAssignOperator ||
           kind_of(user) == CXCursor_BinaryOperator || type_of(user).kind == CXType_Void ||
           (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec);
}

/* Returns whether the variable holds another value afterwards, given whether it does before. */
static bool walk(Search *search, CXCursor node, CXCursor user, bool is_replaced) {
    const enum CXCursorKind kind = kind_of(node);
    if (kind == CXCursor_IfStmt && view_start(search->front, node) == search->construct)
        return false;
    if (kind == CXCursor_DeclRefExpr && names_variable(search, node))
        search->is_live |= !is_replaced || search->is_aggregate || !only_reads(user);
    const CursorList children = children_of(node);
    if (!search->is_aggregate && kind == CXCursor_BinaryOperator &&
        clang_getCursorBinaryOperatorKind(node) == CXBinaryOperator_Assign &&
        names_variable(search, children.items[0])) {
        walk(search, children.items[1], node, is_replaced);
        return true;
    }
    const bool is_around = clang_isStatement(kind) && holds_construct(search, node);
    if ((is_around && is_loop(node)) || kind == CXCursor_LabelStmt || kind == CXCursor_CaseStmt ||
        kind == CXCursor_DefaultStmt || kind == CXCursor_LambdaExpr)
        is_replaced = false;
    FOR_EACH (child, children) {
        const bool after =
            walk(search, *child, kind == CXCursor_ParenExpr ? user : node, is_replaced);
        const bool starts_loop = kind == CXCursor_ForStmt && children.count == 4 &&
                                 child == children.items && !is_around;
        is_replaced = kind == CXCursor_CompoundStmt || starts_loop ? after : is_replaced && after;
        if (search->is_live)
            break;
    }
    return is_replaced && !(is_around && kind != CXCursor_CompoundStmt);
}

bool is_dead_after(const CFront *front, CXCursor function, CXCursor construct, CXCursor variable) {
    const CXType type = type_of(variable);
    if (clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 || is_reference(type) ||
        clang_isVolatileQualifiedType(type) || has_parse_errors(front, function, false) ||
        !clang_equalCursors(clang_getCursorSemanticParent(variable), function) ||
        (type.kind == CXType_Record && !clang_isPODType(type)))
        return false;
    Search search = {front, variable, view_start(front, construct),
                     .is_aggregate = (is_array(type) && !is_pointer_variable(variable)) ||
                                     type.kind == CXType_Record};
    walk(&search, function_body(function), function, true);
    return !search.is_live;
}
