/* Counts the operations and accesses of C and C++ loops. A template is counted as written. */
#include "front/intensity.h"

#include "front/c/lower.h"

#include <string.h>

typedef struct {
    const CFront *front;
    const char *function;
    bool is_in_address; /* where arithmetic only finds an element */
} Place;

static LoopWork work_of(Place place, CXCursor cursor);

static bool is_loop(CXCursor cursor) {
    const enum CXCursorKind kind = kind_of(cursor);
    return kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt ||
           kind == CXCursor_CXXForRangeStmt;
}

static bool calls_operator(CXCursor cursor, const char *spaced_list) {
    const char *name = kind_of(cursor) == CXCursor_CallExpr ? name_of(cursor) : "";
    return g_str_has_prefix(name, "operator") && is_any(name + strlen("operator"), spaced_list);
}

/* A class's operator() that gives a reference is taken for a subscript. */
static bool selects_element(CXCursor cursor) {
    return kind_of(cursor) == CXCursor_ArraySubscriptExpr ||
           clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref ||
           calls_operator(cursor, " [] ") ||
           (calls_operator(cursor, " () ") &&
            is_reference(clang_getCursorResultType(clang_getCursorReferenced(cursor))));
}

/* The operand that an element or member is selected from. */
static CXCursor container_of(CXCursor cursor) {
    if (kind_of(cursor) == CXCursor_CallExpr)
        return clang_Cursor_getArgument(cursor, 0);
    const CursorList operands = operands_of(cursor);
    return operands.count > 0 ? operands.items[0] : clang_getNullCursor();
}

/* a[i][j].x is one access. */
static bool is_access(CXCursor cursor) {
    cursor = strip(cursor);
    if (kind_of(cursor) == CXCursor_MemberRefExpr)
        return !is_null(container_of(cursor)) && is_access(container_of(cursor));
    return selects_element(cursor);
}

/* The accesses in the subscripts of an access, such as column[k] in x[column[k]]. */
static LoopWork work_in_subscripts(Place place, CXCursor access) {
    place.is_in_address = true;
    LoopWork sum = {0};
    access = strip(access);
    const CXCursor container = container_of(access);
    const CursorList operands = operands_of(access);
    FOR_EACH (operand, operands) {
        const bool is_container = clang_equalCursors(strip(*operand), strip(container));
        add_loop_work(&sum, is_container && is_access(*operand)
                                ? work_in_subscripts(place, *operand)
                                : work_of(place, *operand));
    }
    return sum;
}

static bool reads_and_writes(CXCursor cursor) {
    const enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    return kind_of(cursor) == CXCursor_CompoundAssignOperator ||
           (kind >= CXUnaryOperator_PostInc && kind <= CXUnaryOperator_PreDec) ||
           calls_operator(cursor, " += -= *= /= ");
}

static bool is_operation(CXCursor cursor) {
    const enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    if (reads_and_writes(cursor) ||
        (kind >= CXBinaryOperator_Mul && kind <= CXBinaryOperator_Shr) ||
        (kind >= CXBinaryOperator_And && kind <= CXBinaryOperator_Or))
        return type_of(cursor).kind != CXType_Pointer;
    return calls_operator(cursor, " + - * / ") ||
           (kind_of(cursor) == CXCursor_CallExpr &&
            (is_harmless_call(cursor) || is_any(name_of(cursor), " min max ")));
}

/* The elements that a range-based for goes through are an access of each iteration. */
static LoopWork work_of_loop(Place place, CXCursor loop) {
    const CursorList parts = children_of(loop);
    LoopWork body = {.accesses = kind_of(loop) == CXCursor_CXXForRangeStmt,
                     .is_unknown = has_parse_errors(place.front, loop, false)};
    FOR_EACH (part, parts) {
        const bool is_body =
            part == parts.items + (kind_of(loop) == CXCursor_DoStmt ? 0 : parts.count - 1);
        if (is_body)
            add_loop_work(&body, work_of(place, *part));
    }
    return remark_on_loop(place.function, position_of(place.front, loop), body);
}

static LoopWork work_of(Place place, CXCursor cursor) {
    const enum CXCursorKind kind = kind_of(cursor);
    if (is_loop(cursor))
        return work_of_loop(place, cursor);
    if (kind == CXCursor_UnaryExpr)
        return (LoopWork){0}; /* sizeof */
    if (clang_isExpression(kind) && is_access(cursor)) {
        LoopWork work = work_in_subscripts(place, cursor);
        work.accesses += !is_array(type_of(strip(cursor)));
        return work;
    }
    if (is_function(cursor) || kind == CXCursor_FunctionTemplate)
        place.function = name_of(cursor);
    const CursorList children = children_of(cursor);
    const bool has_child_access = children.count > 0 && clang_isExpression(kind) &&
                                  clang_isExpression(kind_of(children.items[0])) &&
                                  is_access(children.items[0]);
    if (has_child_access && clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_AddrOf)
        return work_in_subscripts(place, children.items[0]);
    const bool operates = is_operation(cursor);
    LoopWork sum = {.operations = operates && !place.is_in_address,
                    .accesses = has_child_access && reads_and_writes(cursor),
                    .has_calls = kind == CXCursor_CallExpr && !operates &&
                                 !is_in_std(clang_getCursorReferenced(cursor))};
    FOR_EACH (child, children)
        if (!clang_isDeclaration(kind_of(*child)) || view_start(place.front, *child) != NOT_IN_VIEW)
            add_loop_work(&sum, work_of(place, *child));
    return sum;
}

void remark_on_c_intensity(IrUnit *unit, const char *text, size_t length,
                           const CFrontOptions *options) {
    CFront front = {.unit = unit, .options = *options, .source = scan_source(text, length)};
    front.view = make_view(&front.source, front.sites, options->is_cplusplus);
    if (parse_view(&front))
        work_of((Place){.front = &front}, clang_getTranslationUnitCursor(front.parsed));
    dispose_parse(&front);
}
