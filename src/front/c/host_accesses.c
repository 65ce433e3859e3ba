/* What a host statement reads, writes and calls, for hoisting. Only listed kinds of expression are
 * understood; any other is an obstacle. A plain scalar variable lies in no array, and is left out.
 */
#include "front/c/lower.h"

#include <string.h>

enum { LARGEST_SCALAR = 32 }; /* the runtime keeps nothing this small */

typedef enum { AS_VALUE, AS_ADDRESS, AS_TARGET } Use;

/* How often each has been met so far. What a place adds says when its address can be taken. */
typedef struct {
    size_t hazards; /* loads and divisions, which may fault */
    size_t calls;
    size_t statics; /* scalars that a call could change */
    size_t unborn;  /* variables that the statement itself declares */
} Counts;

/* An access that is exact unless the rest of the statement interferes. */
typedef struct {
    size_t index;
    bool survives_calls, is_argument;
} Claim;

typedef struct {
    CFront *front;
    IrOutline *node;
    Counts counts;
    LIST(Claim) claims;
    size_t stores;
    size_t condition_depth, call_depth;
    bool lends_scalar; /* takes the address of a scalar variable */
} Reader;

static void read_expression(Reader *reader, CXCursor expression, Use use);

static void obstruct(Reader *reader, const char *reason) {
    if (reader->node->obstacle == NULL)
        reader->node->obstacle = reason;
}

/* ---- Places ---- */

bool is_keepable(CXCursor variable) {
    const CXType type = type_of(variable);
    const long long size =
        is_array(type) || type.kind == CXType_Record ? clang_Type_getSizeOf(type) : 0;
    return is_variable(variable) && !is_pointer_variable(variable) &&
           (size < 0 || size > LARGEST_SCALAR);
}

static const IrHostSpan *span_of(const CFront *front, const char *text) {
    if (text == NULL)
        return NULL;
    IrHostSpan *span = NEW(IrHostSpan);
    span->address = arena_format("(long)%s", address_text(front, text));
    span->size = arena_format("(long)sizeof(%s)", text);
    return span;
}

static IrHostAccess variable_access(const CFront *front, CXCursor variable, const char *text) {
    const bool is_local = is_function(clang_getCursorLexicalParent(variable));
    const bool has_address = type_of(variable).kind != CXType_IncompleteArray &&
                             clang_Cursor_getStorageClass(variable) != CX_SC_Register;
    return (IrHostAccess){.whole = has_address ? span_of(front, text) : NULL,
                          .declared_at = is_local ? name_token(front, variable) : 0,
                          .is_automatic = clang_Cursor_hasVarDeclGlobalStorage(variable) != 1};
}

IrHostAccess write_to_variable(const CFront *front, CXCursor variable) {
    IrHostAccess access = variable_access(front, variable, name_of(variable));
    access.action = IR_HOIST_WRITES;
    return access;
}

/* The name of the variable whose own bytes hold the place, or a null cursor. */
static CXCursor root_of(CXCursor place) {
    place = strip(place);
    const CXCursor named = clang_getCursorReferenced(place);
    if (kind_of(place) == CXCursor_DeclRefExpr)
        return is_variable(named) && !is_reference(type_of(named)) && !is_pointer_variable(named)
                   ? place
                   : clang_getNullCursor();
    const CursorList operands = operands_of(place);
    if (operands.count == 0)
        return clang_getNullCursor();
    const CXType base = type_of(strip(operands.items[0]));
    const bool is_inside = kind_of(place) == CXCursor_MemberRefExpr
                               ? kind_of(named) == CXCursor_FieldDecl &&
                                     !is_reference(type_of(named)) && !is_pointer_like(base)
                               : kind_of(place) == CXCursor_ArraySubscriptExpr && is_array(base);
    return is_inside ? root_of(operands.items[0]) : clang_getNullCursor();
}

/* `before` has the counts from before the place's operands were read. */
static void add_access(Reader *reader, CXCursor place, Use use, Counts before) {
    const CXType type = type_of(place);
    if (use == AS_ADDRESS || is_array(type) || type.kind == CXType_FunctionProto ||
        type.kind == CXType_FunctionNoProto || type.kind == CXType_Void)
        return;
    const Counts now = reader->counts;
    const CXCursor root = root_of(place);
    const CXCursor variable = clang_getCursorReferenced(root);
    reader->counts.hazards++;
    if (!is_null(root) && !is_keepable(variable))
        return;
    IrHostAccess access =
        is_null(root) ? (IrHostAccess){0}
                      : variable_access(reader->front, variable, cursor_text(reader->front, root));
    access.action = use == AS_TARGET ? IR_HOIST_WRITES : IR_HOIST_READS;
    const bool is_safe = now.hazards == before.hazards;
    if (now.calls == before.calls && now.unborn == before.unborn &&
        (is_safe || reader->condition_depth == 0) && (is_null(root) || access.whole != NULL) &&
        !clang_Cursor_isBitField(clang_getCursorReferenced(place))) {
        access.exact = span_of(reader->front, cursor_text(reader->front, place));
        LIST_APPEND(&reader->claims,
                    (Claim){reader->node->accesses.count, is_safe && now.statics == before.statics,
                            reader->call_depth > 0});
    }
    LIST_APPEND(&reader->node->accesses, access);
}

static void read_operands(Reader *reader, CXCursor cursor) {
    const CursorList operands = operands_of(cursor);
    FOR_EACH (operand, operands)
        read_expression(reader, *operand, AS_VALUE);
}

static void read_name(Reader *reader, CXCursor name, Use use) {
    const CXCursor variable = clang_getCursorReferenced(name);
    const Counts before = reader->counts;
    if (!is_variable(variable))
        return;
    const CXType type = type_of(variable);
    const bool is_local = is_function(clang_getCursorLexicalParent(variable));
    reader->counts.unborn += is_local && name_token(reader->front, variable) >= reader->node->order;
    if (kind_of(variable) == CXCursor_UnexposedDecl) {
        obstruct(reader, "a structured binding");
    } else if (is_reference(type) || (type.kind == CXType_Record)) {
        add_access(reader, name, use, before);
    } else if (!is_array(type) || is_pointer_variable(variable)) {
        reader->counts.statics += clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 &&
                                  !clang_isConstQualifiedType(type);
        reader->lends_scalar |= use == AS_ADDRESS;
    }
}

/* The object before the dot or the arrow, if any. */
static void read_object(Reader *reader, CXCursor member, Use use) {
    const CXCursor object = last_operand(member);
    if (!is_null(object))
        read_expression(reader, object, is_pointer_like(type_of(object)) ? AS_VALUE : use);
}

/* ---- Calls ---- */

static CursorList call_arguments(CXCursor call) {
    CursorList arguments = {0};
    for (int index = 0; index < clang_Cursor_getNumArguments(call); index++)
        LIST_APPEND(&arguments, clang_Cursor_getArgument(call, (unsigned)index));
    return arguments;
}

static bool is_stream(CXCursor value) {
    const char *name = name_of(named_declaration(value));
    return is_in_system_header(named_declaration(value)) && is_any(name, " cout cerr clog ");
}

/* A pointer may lead to a string, or to where %n stores. */
static void read_printed(Reader *reader, CXCursor argument) {
    const CXCursor value = strip(argument);
    const CXType type = type_of(value);
    read_expression(reader, argument, AS_VALUE);
    if (!is_pointer_like(type) || kind_of(value) == CXCursor_StringLiteral ||
        strstr(type_text(type), "_IO_FILE") != NULL)
        return;
    const CXCursor root = is_array(type) ? root_of(value) : clang_getNullCursor();
    IrHostAccess access = is_null(root)
                              ? (IrHostAccess){0}
                              : variable_access(reader->front, clang_getCursorReferenced(root),
                                                cursor_text(reader->front, root));
    const bool is_text =
        target_of(type).kind == CXType_Char_S || target_of(type).kind == CXType_Char_U;
    access.action = is_text ? IR_HOIST_READS : IR_HOIST_WRITES;
    LIST_APPEND(&reader->node->accesses, access);
}

/* Whether it is a standard stream, or one after `<<` with numbers, strings and manipulators. */
static bool read_insertion(Reader *reader, CXCursor value) {
    value = strip(value);
    if (kind_of(value) != CXCursor_CallExpr)
        return is_stream(value);
    const CXCursor callee = clang_getCursorReferenced(value);
    const CursorList arguments = call_arguments(value);
    if (strcmp(name_of(callee), "operator<<") != 0 || !is_in_std(callee) ||
        !is_in_system_header(callee) || arguments.count != 2 ||
        !read_insertion(reader, arguments.items[0]))
        return false;
    const CXCursor item = strip(arguments.items[1]);
    const CXCursor named = clang_getCursorReferenced(item);
    if (is_arithmetic(type_of(item)) || kind_of(item) == CXCursor_StringLiteral)
        read_expression(reader, item, AS_VALUE);
    else if (kind_of(item) == CXCursor_CallExpr && is_in_std(named) &&
             is_any(name_of(named), " setw setprecision setfill "))
        read_expression(reader, call_arguments(item).items[0], AS_VALUE);
    else
        return kind_of(named) == CXCursor_FunctionDecl && is_in_std(named) &&
               kind_of(item) == CXCursor_DeclRefExpr;
    return true;
}

/* A clock stores its reading through a null pointer, or to a variable that is never kept. */
static bool read_clock(Reader *reader, CursorList arguments) {
    FOR_EACH (argument, arguments) {
        CXCursor value = strip(*argument);
        while (kind_of(value) == CXCursor_CStyleCastExpr)
            value = strip(last_operand(value));
        if (clang_getCursorUnaryOperatorKind(value) == CXUnaryOperator_AddrOf) {
            reader->stores++;
            read_expression(reader, last_operand(value), AS_TARGET);
        } else if (is_pointer_like(type_of(value))) {
            return false;
        } else {
            read_expression(reader, value, AS_VALUE);
        }
    }
    return true;
}

static bool is_in_chrono(CXCursor declaration) {
    for (CXCursor scope = declaration; clang_isDeclaration(kind_of(scope));
         scope = clang_getCursorSemanticParent(scope))
        if (kind_of(scope) == CXCursor_Namespace && strcmp(name_of(scope), "chrono") == 0)
            return is_in_std(scope) && is_in_system_header(declaration);
    return false;
}

/* A duration or a time point, which holds one number. */
static bool is_time(CXType type) {
    if (!is_std_class(type, "duration") && !is_std_class(type, "time_point"))
        return false;
    return is_std_class(type, "time_point") ||
           is_arithmetic(clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, 0)));
}

/* Any part of std::chrono that takes times and numbers. An operator may change its first. */
static bool read_time_call(Reader *reader, CXCursor call, CXCursor callee) {
    const CursorList arguments = call_arguments(call);
    const bool is_method =
        kind_of(callee) == CXCursor_CXXMethod && !clang_CXXMethod_isStatic(callee);
    const bool stores = is_method && !clang_CXXMethod_isConst(callee);
    const CXCursor first = is_method ? strip(operands_of(call).items[0]) : clang_getNullCursor();
    if (is_method && (int)arguments.count == clang_Cursor_getNumArguments(callee)) {
        if (stores || is_pointer_like(type_of(last_operand(first))))
            return false;
        read_object(reader, first, AS_VALUE);
    }
    reader->stores += stores;
    FOR_EACH (argument, arguments) {
        if (!is_time(type_of(*argument)) && !is_arithmetic(type_of(*argument)))
            return false;
        read_expression(reader, *argument,
                        stores && argument == arguments.items ? AS_TARGET : AS_VALUE);
    }
    return true;
}

static bool read_container_call(Reader *reader, CXCursor call, CXCursor callee, Use use) {
    const CXType container = type_of(clang_getCursorSemanticParent(callee));
    const CursorList arguments = call_arguments(call);
    const Use object_use = is_plain_vector(container) ? AS_VALUE : AS_ADDRESS;
    const Counts before = reader->counts;
    if (!is_plain_vector(container) && !is_std_class(container, "array"))
        return false;
    if (strcmp(name_of(callee), "operator[]") == 0 && arguments.count == 2) {
        read_expression(reader, arguments.items[0], object_use);
        read_expression(reader, arguments.items[1], AS_VALUE);
        add_access(reader, call, use, before);
        return true;
    }
    if (!is_any(name_of(callee), " size empty data "))
        return false;
    read_object(reader, strip(operands_of(call).items[0]), object_use);
    return true;
}

static bool read_swap(Reader *reader, CursorList arguments) {
    const CXType type = type_of(arguments.items[0]);
    if (type.kind != CXType_Pointer && !is_arithmetic(type) && !is_plain_vector(type))
        return false;
    reader->stores++;
    FOR_EACH (argument, arguments)
        read_expression(reader, *argument, AS_TARGET);
    return true;
}

/* The result refers to one of the numbers, so reading them all covers reading it. */
static bool read_choice(Reader *reader, CursorList arguments, Use use) {
    FOR_EACH (argument, arguments) {
        if (!is_arithmetic(type_of(*argument)))
            return false;
        read_expression(reader, *argument, AS_VALUE);
    }
    return use != AS_TARGET;
}

static bool read_library_call(Reader *reader, CXCursor call, CXCursor callee, Use use) {
    const char *name = name_of(callee);
    const CursorList arguments = call_arguments(call);
    if (strcmp(name, "operator<<") == 0) {
        reader->node->prints = true;
        return read_insertion(reader, call);
    }
    if (kind_of(callee) == CXCursor_CXXMethod)
        return read_container_call(reader, call, callee, use);
    if (strcmp(name, "swap") == 0 && is_in_std(callee) && arguments.count == 2)
        return read_swap(reader, arguments);
    if (is_any(name, " min max clamp ") && is_in_std(callee))
        return read_choice(reader, arguments, use);
    if (is_any(name, " clock time gettimeofday clock_gettime omp_get_wtime "))
        return read_clock(reader, arguments);
    if (!is_any(name, " printf fprintf puts fputs putchar putc fputc fflush "))
        return false;
    reader->node->prints = true;
    FOR_EACH (argument, arguments)
        read_printed(reader, *argument);
    return true;
}

static bool has_form_of_place(CXCursor expression) {
    const enum CXCursorKind kind = kind_of(strip(expression));
    return kind == CXCursor_DeclRefExpr || kind == CXCursor_MemberRefExpr ||
           kind == CXCursor_ArraySubscriptExpr || kind == CXCursor_UnaryOperator;
}

/* A reference is bound to a place of its own type, and otherwise to a temporary. */
static void read_bound(Reader *reader, CXType type, CXCursor value) {
    const CXType target = without_reference(type);
    const bool is_place = has_form_of_place(value) || kind_of(strip(value)) == CXCursor_CallExpr;
    const bool is_bound =
        is_reference(type) && is_place && same_type(target, type_of(strip(value)));
    if (is_reference(type) && target.kind == CXType_Record && !has_form_of_place(value))
        obstruct(reader, "a temporary object");
    read_expression(reader, value, is_bound ? AS_ADDRESS : AS_VALUE);
}

static bool is_plain_value(CXType type) {
    return !is_reference(type) &&
           (type.kind != CXType_Record || clang_isPODType(type) || is_time(type));
}

static bool read_own_call(Reader *reader, CXCursor call, CXCursor definition) {
    const bool is_method = kind_of(definition) == CXCursor_CXXMethod;
    const CursorList arguments = call_arguments(call);
    const CXType result = clang_getCanonicalType(clang_getCursorResultType(definition));
    if ((!is_method && kind_of(definition) != CXCursor_FunctionDecl) ||
        (is_method && clang_CXXMethod_isVirtual(definition)) || !is_plain_value(result) ||
        (result.kind == CXType_Record && clang_Type_getSizeOf(result) > LARGEST_SCALAR) ||
        (int)arguments.count != clang_Cursor_getNumArguments(definition))
        return false;
    reader->call_depth++;
    if (is_method && kind_of(strip(operands_of(call).items[0])) == CXCursor_MemberRefExpr)
        read_object(reader, strip(operands_of(call).items[0]), AS_ADDRESS);
    bool is_understood = true;
    for (size_t index = 0; index < arguments.count; index++) {
        const CXCursor parameter = clang_Cursor_getArgument(definition, (unsigned)index);
        const CXType type = type_of(parameter);
        /* The bounds of a variable-length array are evaluated before the first statement. */
        const CursorList bounds = is_pointer_like(type) ? operands_of(parameter) : (CursorList){0};
        FOR_EACH (bound, bounds)
            is_understood &= cursor_text(reader->front, *bound) != NULL && is_pure(*bound) &&
                             strpbrk(cursor_text(reader->front, *bound), "[>.") == NULL;
        is_understood &= is_reference(type) || is_plain_value(type);
        read_bound(reader, type, arguments.items[index]);
    }
    reader->call_depth--;
    reader->counts.calls++;
    LIST_APPEND(&reader->node->callees, procedure_of(reader->front, definition));
    return is_understood;
}

/* The copies, assignments and default constructions that C has too. */
static bool read_trivial_call(Reader *reader, CXCursor call, CXCursor callee) {
    const CursorList arguments = call_arguments(call);
    if (!clang_isPODType(type_of(clang_getCursorSemanticParent(callee))))
        return false;
    const bool assigns = strcmp(name_of(callee), "operator=") == 0 && arguments.count == 2;
    reader->stores += assigns;
    FOR_EACH (argument, arguments)
        read_expression(reader, *argument,
                        assigns && argument == arguments.items ? AS_TARGET : AS_VALUE);
    return assigns || kind_of(callee) == CXCursor_Constructor;
}

static bool read_call(Reader *reader, CXCursor call, Use use) {
    const CXCursor callee = clang_getCursorReferenced(call);
    const CXCursor definition = clang_getCursorDefinition(callee);
    if (!is_function(callee))
        return false;
    if (is_in_chrono(callee))
        return read_time_call(reader, call, callee);
    if (clang_CXXMethod_isDefaulted(callee))
        return read_trivial_call(reader, call, callee);
    if (!is_null(definition) && view_start(reader->front, definition) != NOT_IN_VIEW)
        return read_own_call(reader, call, definition);
    if (!is_harmless_call(call))
        return is_in_system_header(clang_getCanonicalCursor(callee)) &&
               read_library_call(reader, call, callee, use);
    const CursorList arguments = call_arguments(call);
    bool takes_numbers = use != AS_TARGET;
    FOR_EACH (argument, arguments) {
        takes_numbers &= !is_pointer_like(type_of(*argument));
        read_expression(reader, *argument, AS_VALUE);
    }
    return takes_numbers;
}

/* ---- Expressions ---- */

static void read_conditionally(Reader *reader, CXCursor expression, Use use) {
    reader->condition_depth++;
    read_expression(reader, expression, use);
    reader->condition_depth--;
}

static void read_unary(Reader *reader, CXCursor expression, Use use) {
    const enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(expression);
    const CXCursor operand = last_operand(expression);
    const Counts before = reader->counts;
    const bool stores = kind <= CXUnaryOperator_PreDec;
    reader->stores += stores;
    read_expression(reader, operand,
                    stores                           ? AS_TARGET
                    : kind == CXUnaryOperator_AddrOf ? AS_ADDRESS
                    : kind >= CXUnaryOperator_Real   ? use
                                                     : AS_VALUE);
    if (kind == CXUnaryOperator_Deref)
        add_access(reader, expression, use, before);
}

static void read_binary(Reader *reader, CXCursor expression, Use use) {
    const enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(expression);
    const CursorList operands = operands_of(expression);
    const bool stores = kind >= CXBinaryOperator_Assign && kind < CXBinaryOperator_Comma;
    if (operands.count != 2 || kind <= CXBinaryOperator_PtrMemI) {
        obstruct(reader, "a pointer to a member");
        return;
    }
    reader->stores += stores;
    reader->counts.hazards += kind == CXBinaryOperator_Div || kind == CXBinaryOperator_Rem;
    read_expression(reader, operands.items[0], stores ? AS_TARGET : AS_VALUE);
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)
        read_conditionally(reader, operands.items[1], AS_VALUE);
    else
        read_expression(reader, operands.items[1], kind == CXBinaryOperator_Comma ? use : AS_VALUE);
}

/* As in (is_odd ? left : right).x, which need have no address. */
static bool is_member_of_value(CXCursor member) {
    const CursorList operands = operands_of(member);
    const CXCursor base = operands.count == 0 ? member : strip(operands.items[0]);
    return type_of(base).kind == CXType_Record && !has_form_of_place(base) &&
           kind_of(base) != CXCursor_CallExpr;
}

static bool read_parts(Reader *reader, CXCursor expression, Use use) {
    const Counts before = reader->counts;
    switch (kind_of(expression)) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_StringLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
    case CXCursor_CXXThisExpr:
        return true;
    case CXCursor_UnaryExpr: /* sizeof evaluates only the bounds of a variable-length array */
        return evaluate_integer(expression, &(int64_t){0});
    case CXCursor_DeclRefExpr:
        read_name(reader, expression, use);
        return true;
    case CXCursor_MemberRefExpr:
        if (is_member_of_value(expression))
            return false;
        read_object(reader, expression, AS_ADDRESS);
        if (kind_of(clang_getCursorReferenced(expression)) != CXCursor_EnumConstantDecl)
            add_access(reader, expression, use, before);
        return kind_of(clang_getCursorReferenced(expression)) == CXCursor_FieldDecl;
    case CXCursor_ArraySubscriptExpr:
        read_operands(reader, expression);
        add_access(reader, expression, use, before);
        return true;
    case CXCursor_UnaryOperator:
        read_unary(reader, expression, use);
        return true;
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        read_binary(reader, expression, use);
        return true;
    case CXCursor_ConditionalOperator: {
        const CursorList operands = operands_of(expression);
        read_expression(reader, operands.items[0], AS_VALUE);
        for (size_t index = 1; index < operands.count; index++)
            read_conditionally(reader, operands.items[index], use);
        return true;
    }
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
        read_operands(reader, expression);
        return use != AS_TARGET &&
               (type_of(expression).kind != CXType_Record || is_time(type_of(expression))) &&
               strchr(text_between(expression, clang_getNullCursor(), last_operand(expression)),
                      '&') == NULL;
    case CXCursor_InitListExpr:
        read_operands(reader, expression);
        return true;
    case CXCursor_CallExpr:
        return read_call(reader, expression, use);
    default:
        return false;
    }
}

static void read_expression(Reader *reader, CXCursor expression, Use use) {
    expression = strip(expression);
    const CXType type = type_of(expression);
    if (reader->node->obstacle != NULL)
        return;
    if (clang_isVolatileQualifiedType(type) || type.kind == CXType_Atomic)
        obstruct(reader, "a volatile or atomic access");
    else if (read_parts(reader, expression, use))
        return;
    else if (kind_of(expression) == CXCursor_CallExpr && name_of(expression)[0] != '\0')
        obstruct(reader, arena_format("the call of %s", name_of(expression)));
    else
        obstruct(reader, "an expression that the compiler does not follow");
}

/* ---- Statements ---- */

static void read_declaration(Reader *reader, CXCursor declaration) {
    const CXType type = type_of(declaration);
    const bool is_static = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1;
    if ((kind_of(declaration) != CXCursor_VarDecl &&
         kind_of(declaration) != CXCursor_TypedefDecl) ||
        clang_Cursor_hasAttrs(declaration) ||
        (!is_reference(type) && !is_plain_value(innermost_element(type)))) {
        obstruct(reader, arena_format("the declaration of %s", name_of(declaration)));
        return;
    }
    const CursorList operands = operands_of(declaration);
    reader->condition_depth += is_static;
    FOR_EACH (operand, operands)
        read_bound(reader, type, *operand);
    reader->condition_depth -= is_static;
}

static bool is_store(CXCursor code) {
    const enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(strip(code));
    const enum CXUnaryOperatorKind step = clang_getCursorUnaryOperatorKind(strip(code));
    return (kind >= CXBinaryOperator_Assign && kind < CXBinaryOperator_Comma) ||
           (step != CXUnaryOperator_Invalid && step <= CXUnaryOperator_PreDec) ||
           (kind_of(strip(code)) == CXCursor_CallExpr &&
            is_any(name_of(strip(code)), " swap operator= "));
}

/* An address that is taken before the statement must be the one that the statement uses. */
static void check_claims(const Reader *reader, bool is_steady) {
    const size_t calls = reader->counts.calls;
    FOR_EACH (claim, reader->claims) {
        const bool precedes_calls = calls == 0 || (calls == 1 && claim->is_argument);
        if (!is_steady || (!precedes_calls && (!claim->survives_calls || reader->lends_scalar)))
            reader->node->accesses.items[claim->index].exact = NULL;
    }
}

void add_host_accesses(CFront *front, IrOutline *node, CXCursor code, bool is_first) {
    Reader reader = {front, .node = node};
    const enum CXCursorKind kind = kind_of(code);
    if (kind == CXCursor_DeclStmt) {
        const CursorList declarations = children_of(code);
        FOR_EACH (declaration, declarations)
            read_declaration(&reader, *declaration);
    } else if (kind == CXCursor_ReturnStmt) {
        read_operands(&reader, code);
    } else if (clang_isExpression(kind)) {
        read_expression(&reader, code, AS_VALUE);
    } else if (kind != CXCursor_NullStmt) {
        obstruct(&reader, kind == CXCursor_GotoStmt
                              ? "a goto"
                              : "a statement that the compiler does not follow");
    }
    const bool ends_with_store =
        is_store(code) && (kind_of(strip(code)) != CXCursor_CallExpr || reader.counts.calls == 0);
    check_claims(&reader, is_first && reader.stores <= (ends_with_store ? 1 : 0));
}

/* Each operand is a cast to void. The host takes only the address of a record. */
void add_clause_accesses(CFront *front, IrOutline *node, CursorList operands, bool are_guarded) {
    Reader reader = {front, node, .condition_depth = are_guarded};
    FOR_EACH (cast, operands) {
        const CXCursor value = last_operand(strip(*cast));
        if (!is_null(value) && strstr(type_text(type_of(value)), "gangway_") == NULL)
            read_expression(&reader, value,
                            type_of(value).kind == CXType_Record ? AS_ADDRESS : AS_VALUE);
    }
    if (reader.counts.calls > 0 && reader.claims.count > 0)
        reader.stores++;
    check_claims(&reader, reader.stores == 0);
}
