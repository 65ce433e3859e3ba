/* Plain questions about libclang's cursors and types. */
#include "front/c/syntax.h"

#include <string.h>

enum CXCursorKind kind_of(CXCursor cursor) {
    return clang_getCursorKind(cursor);
}

bool is_null(CXCursor cursor) {
    return clang_isInvalid(kind_of(cursor)) != 0;
}

const char *take_string(CXString string) {
    const char *text = clang_getCString(string);
    const char *copy = text == NULL ? "" : arena_string(text, strlen(text));
    clang_disposeString(string);
    return copy;
}

const char *name_of(CXCursor cursor) {
    return take_string(clang_getCursorSpelling(cursor));
}

static enum CXChildVisitResult collect_child(CXCursor child, CXCursor parent, void *list) {
    (void)parent;
    LIST_APPEND((CursorList *)list, child);
    return CXChildVisit_Continue;
}

/* libclang numbers a bit cast among the statements. */
static bool is_expression(CXCursor cursor) {
    return clang_isExpression(kind_of(cursor)) || kind_of(cursor) == CXCursor_BuiltinBitCastExpr;
}

static enum CXChildVisitResult collect_operand(CXCursor child, CXCursor parent, void *list) {
    return is_expression(child) ? collect_child(child, parent, list) : CXChildVisit_Continue;
}

static enum CXVisitorResult collect_field(CXCursor field, void *list) {
    LIST_APPEND((CursorList *)list, field);
    return CXVisit_Continue;
}

CursorList children_of(CXCursor cursor) {
    CursorList children = {0};
    clang_visitChildren(cursor, collect_child, &children);
    return children;
}

CursorList operands_of(CXCursor cursor) {
    CursorList operands = {0};
    clang_visitChildren(cursor, collect_operand, &operands);
    return operands;
}

static enum CXChildVisitResult keep_operand(CXCursor child, CXCursor parent, void *last) {
    (void)parent;
    if (is_expression(child))
        *(CXCursor *)last = child;
    return CXChildVisit_Continue;
}

CXCursor last_operand(CXCursor cursor) {
    CXCursor last = clang_getNullCursor();
    clang_visitChildren(cursor, keep_operand, &last);
    return last;
}

bool has_child(CXCursor cursor, enum CXCursorKind kind) {
    const CursorList children = children_of(cursor);
    FOR_EACH (child, children)
        if (kind_of(*child) == kind)
            return true;
    return false;
}

CursorList fields_of(CXType record) {
    CursorList fields = {0};
    clang_Type_visitFields(record, collect_field, &fields);
    return fields;
}

bool is_implicit(CXCursor cursor) {
    if (kind_of(cursor) != CXCursor_UnexposedExpr)
        return false;
    const CXCursor operand = last_operand(cursor);
    return !is_null(operand) &&
           clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(operand));
}

CXCursor strip(CXCursor cursor) {
    while (kind_of(cursor) == CXCursor_ParenExpr || is_implicit(cursor))
        cursor = last_operand(cursor);
    return cursor;
}

static bool starts_with(CXCursor cursor, const char *text) {
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getSpellingLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), &file, NULL, NULL,
                              &offset);
    const char *contents =
        file == NULL ? NULL
                     : clang_getFileContents(clang_Cursor_getTranslationUnit(cursor), file, NULL);
    return contents != NULL && strncmp(contents + offset, text, strlen(text)) == 0;
}

/* The view wraps each _Generic in a choice whose condition is the number of the association. */
CXCursor chosen_operand(CXCursor cursor) {
    if (kind_of(cursor) != CXCursor_UnexposedExpr)
        return clang_getNullCursor();
    const CursorList operands = operands_of(cursor);
    int64_t choice = 0;
    if (operands.count != 3 || !starts_with(cursor, "__builtin_choose_expr") ||
        !evaluate_integer(operands.items[0], &choice))
        return clang_getNullCursor();
    const CXCursor chosen = operands.items[choice != 0 ? 1 : 2];
    if (kind_of(chosen) != CXCursor_GenericSelectionExpr)
        return chosen;
    const CursorList associations = operands_of(chosen);
    return (size_t)choice < associations.count ? associations.items[choice] : clang_getNullCursor();
}

CXCursor named_declaration(CXCursor expression) {
    const CXCursor name = strip(expression);
    return kind_of(name) == CXCursor_DeclRefExpr ? clang_getCursorReferenced(name)
                                                 : clang_getNullCursor();
}

bool is_function(CXCursor declaration) {
    const enum CXCursorKind kind = kind_of(declaration);
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
           kind == CXCursor_Constructor || kind == CXCursor_Destructor ||
           kind == CXCursor_ConversionFunction;
}

bool is_variable(CXCursor declaration) {
    const enum CXCursorKind kind = kind_of(declaration);
    /* libclang does not expose structured bindings, but gives their types. */
    return kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl ||
           (kind == CXCursor_UnexposedDecl && type_of(declaration).kind != CXType_Invalid);
}

CXCursor initialized_declaration(CXCursor variable) {
    const CXCursor others[] = {clang_getCursorDefinition(variable),
                               clang_getCanonicalCursor(variable)};
    for (size_t index = 0; index < COUNT_OF(others); index++)
        if (!is_null(clang_Cursor_getVarDeclInitializer(others[index])))
            return others[index];
    return variable;
}

bool is_in_system_header(CXCursor cursor) {
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) != 0;
}

bool is_in_std(CXCursor declaration) {
    for (CXCursor scope = clang_getCursorSemanticParent(declaration);
         clang_isDeclaration(kind_of(scope)); scope = clang_getCursorSemanticParent(scope))
        if (kind_of(scope) == CXCursor_Namespace && strcmp(name_of(scope), "std") == 0)
            return true;
    return false;
}

CXCursor function_body(CXCursor function) {
    const CursorList children = children_of(function);
    FOR_EACH (child, children)
        if (clang_isStatement(kind_of(*child)))
            return *child;
    return clang_getNullCursor();
}

CXCursor pattern_of(CXCursor declaration) {
    for (;;) {
        const CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
        if (is_null(pattern) || clang_equalCursors(pattern, declaration))
            return declaration;
        declaration = pattern;
    }
}

static bool has_own_effect(CXCursor cursor) {
    switch (kind_of(cursor)) {
    case CXCursor_BinaryOperator:
        return clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign;
    case CXCursor_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(cursor) <= CXUnaryOperator_PreDec;
    case CXCursor_CallExpr: /* INFINITY, HUGE_VAL and NAN are calls */
        return !is_any(name_of(cursor), " __builtin_inf __builtin_inff __builtin_huge_val "
                                        "__builtin_huge_valf __builtin_nan __builtin_nanf ");
    case CXCursor_CompoundAssignOperator:
    case CXCursor_StmtExpr:
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr:
    case CXCursor_CXXThrowExpr:
        return true;
    default:
        return false;
    }
}

static enum CXChildVisitResult find_effect(CXCursor child, CXCursor parent, void *context) {
    (void)parent;
    (void)context;
    return has_own_effect(child) ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool is_pure(CXCursor expression) {
    return !has_own_effect(expression) && clang_visitChildren(expression, find_effect, NULL) == 0;
}

bool evaluate_integer(CXCursor cursor, int64_t *value) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    const bool is_known = result != NULL && clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_known)
        *value = clang_EvalResult_isUnsignedInt(result)
                     ? (int64_t)clang_EvalResult_getAsUnsigned(result)
                     : clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_known;
}

bool evaluate_real(CXCursor cursor, double *value) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    const bool is_known = result != NULL && clang_EvalResult_getKind(result) == CXEval_Float;
    if (is_known)
        *value = clang_EvalResult_getAsDouble(result);
    clang_EvalResult_dispose(result);
    return is_known;
}

CXType type_of(CXCursor cursor) {
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

bool is_array(CXType type) {
    return type.kind == CXType_ConstantArray || type.kind == CXType_VariableArray ||
           type.kind == CXType_IncompleteArray;
}

bool is_reference(CXType type) {
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

bool is_pointer_like(CXType type) {
    return type.kind == CXType_Pointer || is_array(type);
}

bool is_integer(CXType type) {
    return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

bool is_arithmetic(CXType type) {
    return is_integer(type) || (type.kind >= CXType_Float && type.kind <= CXType_LongDouble);
}

CXType target_of(CXType type) {
    return clang_getCanonicalType(is_array(type) ? clang_getArrayElementType(type)
                                                 : clang_getPointeeType(type));
}

CXType without_reference(CXType type) {
    return is_reference(type) ? target_of(type) : type;
}

CXType innermost_element(CXType type) {
    while (is_array(type))
        type = target_of(type);
    return type;
}

bool same_type(CXType left, CXType right) {
    return left.kind == right.kind && left.kind != CXType_Invalid &&
           clang_equalTypes(clang_getUnqualifiedType(left), clang_getUnqualifiedType(right));
}

bool is_std_class(CXType type, const char *name) {
    if (type.kind != CXType_Record)
        return false;
    const CXCursor declaration = clang_getTypeDeclaration(type);
    return is_in_system_header(declaration) && strcmp(name_of(declaration), name) == 0 &&
           is_in_std(declaration);
}

const char *type_text(CXType type) {
    return take_string(clang_getTypeSpelling(type));
}

bool is_pointer_variable(CXCursor declaration) {
    const CXType type = type_of(declaration);
    if (!is_array(type))
        return without_reference(type).kind == CXType_Pointer;
    if (kind_of(declaration) != CXCursor_VarDecl)
        return kind_of(declaration) == CXCursor_ParmDecl;
    /* `auto` and `typeof` may have taken the type of an array parameter. */
    const CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    return kind_of(value) == CXCursor_UnexposedExpr
               ? is_implicit(value) && kind_of(strip(value)) != CXCursor_StringLiteral &&
                     kind_of(strip(value)) != CXCursor_InitListExpr &&
                     kind_of(strip(value)) != CXCursor_CallExpr
               : kind_of(value) == CXCursor_BinaryOperator ||
                     kind_of(value) == CXCursor_ConditionalOperator;
}

static guint hash_cursor(gconstpointer cursor) {
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean equal_cursors(gconstpointer left, gconstpointer right) {
    return clang_equalCursors(*(const CXCursor *)left, *(const CXCursor *)right) != 0;
}

GHashTable *new_cursor_map(void) {
    return g_hash_table_new(hash_cursor, equal_cursors);
}

void *cursor_map_find(GHashTable *map, CXCursor declaration) {
    const CXCursor key = clang_getCanonicalCursor(declaration);
    return g_hash_table_lookup(map, &key);
}

void cursor_map_put(GHashTable *map, CXCursor declaration, const void *value) {
    const CXCursor key = clang_getCanonicalCursor(declaration);
    g_hash_table_insert(map, arena_copy(&key, sizeof key), (void *)value);
}

bool is_template(CXCursor declaration) {
    const enum CXCursorKind kind = kind_of(declaration);
    return kind == CXCursor_FunctionTemplate || kind == CXCursor_ClassTemplate ||
           kind == CXCursor_ClassTemplatePartialSpecialization;
}

bool is_in_template(CXCursor declaration) {
    for (; clang_isDeclaration(kind_of(declaration));
         declaration = clang_getCursorSemanticParent(declaration))
        if (is_template(declaration))
            return true;
    return false;
}

bool is_closure(CXCursor declaration) {
    return kind_of(declaration) == CXCursor_ClassDecl &&
           g_str_has_prefix(name_of(declaration), "(lambda at ");
}

CXCursor lambda_in(CXCursor value) {
    while (clang_isExpression(kind_of(value)) && kind_of(value) != CXCursor_LambdaExpr &&
           operands_of(value).count == 1)
        value = last_operand(value);
    return kind_of(value) == CXCursor_LambdaExpr ? value : clang_getNullCursor();
}

/* libclang shows it as a node with no children and no extent. */
bool is_default_argument(CXCursor argument) {
    return kind_of(argument) == CXCursor_UnexposedExpr && is_null(last_operand(argument)) &&
           clang_Range_isNull(clang_getCursorExtent(argument));
}

size_t file_offset(CXSourceLocation location) {
    unsigned offset = 0;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

const char *text_from(CXSourceLocation start, CXCursor cursor) {
    CXFile file = NULL;
    unsigned end = 0;
    clang_getFileLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), &file, NULL, NULL,
                          &end);
    const char *contents =
        file == NULL ? NULL
                     : clang_getFileContents(clang_Cursor_getTranslationUnit(cursor), file, NULL);
    const size_t offset = file_offset(start);
    return contents == NULL || offset >= end ? "" : arena_string(contents + offset, end - offset);
}

const char *text_between(CXCursor parent, CXCursor previous, CXCursor cursor) {
    return text_from(is_null(previous) ? clang_getRangeStart(clang_getCursorExtent(parent))
                                       : clang_getRangeEnd(clang_getCursorExtent(previous)),
                     cursor);
}

bool is_any(const char *word, const char *spaced_list) {
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return strstr(spaced_list, spaced) != NULL;
}
