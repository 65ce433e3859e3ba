/* The outline of a host function: its control flow, what each statement may observe, and where its
 * variables end. host_accesses.c says what a statement reads and writes. */
#include "front/c/lower.h"

#include <string.h>

/* A block, or the header of a statement, as far as it has been read. */
typedef struct Scope {
    struct Scope *outer;
    CursorList variables;
    bool has_unseen_objects; /* which end with it */
    bool ends_break, ends_continue;
} Scope;

typedef struct {
    CFront *front;
    bool has_destructors; /* leaving a scope may run code that cannot be seen */
    Scope *scope;
    IrProcedure *procedure;
} Outliner;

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
    (void)parent;
    IrOutline *node = context;
    const enum CXCursorKind kind = kind_of(cursor);
    const CXCursor variable =
        kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : cursor;
    node->touches_everything |= is_opaque(cursor);
    node->touches_memory |= kind == CXCursor_ArraySubscriptExpr || kind == CXCursor_MemberRefExpr ||
                            clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref ||
                            (is_variable(variable) && is_reference(type_of(variable)));
    return CXChildVisit_Recurse;
}

static void add_effects(IrOutline *node, CXCursor code) {
    note_effect(code, code, node);
    clang_visitChildren(code, note_effect, node);
}

static bool only_calls(CXCursor statement) {
    IrOutline arguments = {0};
    clang_visitChildren(statement, note_effect, &arguments);
    return kind_of(statement) == CXCursor_CallExpr && type_of(statement).kind == CXType_Void &&
           !arguments.touches_everything;
}

/* ---- The ends of variables ---- */

static enum CXChildVisitResult find_literal(CXCursor cursor, CXCursor parent, void *context) {
    (void)parent;
    (void)context;
    return kind_of(cursor) == CXCursor_CompoundLiteralExpr ? CXChildVisit_Break
                                                           : CXChildVisit_Recurse;
}

static void note_objects(const Outliner *outliner, const IrOutline *node, CXCursor code) {
    Scope *scope = outliner->scope;
    const bool declares = kind_of(code) == CXCursor_DeclStmt || is_variable(code);
    scope->has_unseen_objects |=
        node->obstacle != NULL && (declares || clang_visitChildren(code, find_literal, NULL));
    if (is_variable(code))
        LIST_APPEND(&scope->variables, code);
    const CursorList parts =
        kind_of(code) == CXCursor_DeclStmt ? children_of(code) : (CursorList){0};
    FOR_EACH (part, parts)
        LIST_APPEND(&scope->variables, *part);
}

static bool ends_with_scope(CXCursor variable) {
    return is_keepable(variable) && clang_Cursor_hasVarDeclGlobalStorage(variable) != 1;
}

static bool is_hidden(const Scope *inner, const Scope *home, CXCursor variable) {
    for (; inner != home; inner = inner->outer)
        FOR_EACH (other, inner->variables)
            if (strcmp(name_of(*other), name_of(variable)) == 0)
                return true;
    return name_of(variable)[0] == '\0';
}

/* The node leaves the scopes from the innermost up to this one, which it stays in. */
static void leave_scopes(const Outliner *outliner, IrOutline *node, const Scope *kept) {
    for (const Scope *scope = outliner->scope; scope != kept; scope = scope->outer) {
        if (scope->has_unseen_objects)
            node->obstacle = "the end of an object's life";
        FOR_EACH (variable, scope->variables) {
            if (!ends_with_scope(*variable))
                continue;
            if (is_hidden(outliner->scope, scope, *variable) || node->callees.count > 0)
                node->obstacle = arena_format("the end of %s", name_of(*variable));
            LIST_APPEND(&node->accesses, write_to_variable(outliner->front, *variable));
        }
    }
}

static void outline_jump(const Outliner *outliner, IrOutline *node, CXCursor statement) {
    const Scope *target = outliner->scope;
    while (target != NULL &&
           !(kind_of(statement) == CXCursor_BreakStmt ? target->ends_break : target->ends_continue))
        target = target->outer;
    node->touches_everything = outliner->has_destructors;
    leave_scopes(outliner, node, target);
}

/* ---- Statements ---- */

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
        .order = token,
        .accepts_call = !follows_pragma(&front->source, token)};
    LIST_APPEND(&front->call_points, (CallPoint){node, token, .needs_braces = needs_braces});
    return node;
}

/* No call can name a variable before its initializer runs, so one follows: an unsure section may
 * have taken its bytes to the device while they were nobody's. */
static void announce_initialized(const Outliner *outliner, IrOutline *sequence, size_t known,
                                 CXCursor next) {
    const CursorList variables = outliner->scope->variables;
    for (size_t index = known; index < variables.count; index++) {
        const CXCursor variable = variables.items[index];
        if (!ends_with_scope(variable) || is_null(clang_Cursor_getVarDeclInitializer(variable)))
            continue;
        IrOutline *node =
            new_node(outliner, IR_OUTLINE_STATEMENT, first_token(outliner->front, next), false);
        node->accepts_call = true;
        LIST_APPEND(&node->accesses, write_to_variable(outliner->front, variable));
        LIST_APPEND(&sequence->children, node);
    }
}

static void outline_sequence(const Outliner *outer, IrOutline *node, CXCursor block,
                             bool ends_function) {
    Scope scope = {.outer = outer->scope};
    const Outliner outliner = {outer->front, outer->has_destructors, &scope, outer->procedure};
    const CursorList statements = children_of(block);
    bool runs_code_at_end = ends_function;
    size_t known = 0;
    FOR_EACH (statement, statements) {
        if (!follows_pragma(&outer->front->source, first_token(outer->front, *statement)))
            announce_initialized(&outliner, node, known, *statement);
        known = scope.variables.count;
        LIST_APPEND(&node->children, outline(&outliner, *statement, false));
        runs_code_at_end |= outer->has_destructors && kind_of(*statement) == CXCursor_DeclStmt &&
                            clang_visitChildren(*statement, find_destructor, NULL);
    }
    const Token *opening = token_at(&outer->front->source, first_token(outer->front, block));
    IrOutline *end = new_node(&outliner, IR_OUTLINE_STATEMENT, opening->partner, false);
    end->touches_everything = runs_code_at_end;
    end->accepts_call = true;
    end->returns = ends_function;
    leave_scopes(&outliner, end, ends_function ? NULL : scope.outer);
    LIST_APPEND(&node->children, end);
}

/* A loop's expressions are statements of its header. Nothing can follow the end of a statement
 * whose header declares objects. */
static void outline_header(const Outliner *outliner, IrOutline *node, CXCursor part,
                           bool is_first) {
    CFront *front = outliner->front;
    IrOutline *holder = node;
    add_effects(node, part);
    node->header_accepts_call &= !clang_isDeclaration(kind_of(part));
    if (node->kind == IR_OUTLINE_LOOP && kind_of(part) != CXCursor_DeclStmt) {
        holder = NEW(IrOutline);
        *holder = (IrOutline){.position = node->position,
                              .order = first_token(front, part),
                              .accepts_call = node->header_accepts_call};
        LIST_APPEND(&node->header, holder);
        LIST_APPEND(&front->call_points, (CallPoint){holder, holder->order, .is_in_header = true});
    }
    add_host_accesses(front, holder, part, is_first || holder != node);
    Scope *scope = outliner->scope;
    note_objects(outliner, holder, part);
    bool has_objects = clang_visitChildren(part, find_literal, NULL) || has_destructor(part) ||
                       clang_visitChildren(part, find_destructor, NULL);
    FOR_EACH (variable, scope->variables)
        has_objects |= ends_with_scope(*variable);
    if (has_objects) {
        node->obstacle = "an object in the header of a statement";
        node->is_sealed = true;
    }
    scope->has_unseen_objects = has_objects;
}

/* The statements that follow the header's closing parenthesis are children; the rest is its own. */
static void outline_control(const Outliner *outer, IrOutline *node, CXCursor statement) {
    const CFront *front = outer->front;
    const size_t keyword = first_token(front, statement);
    const size_t header_end = after_group(&front->source, find_token(&front->source, keyword, "("));
    const CursorList parts = children_of(statement);
    Scope scope = {outer->scope, .ends_break = kind_of(statement) != CXCursor_IfStmt,
                   .ends_continue = node->kind == IR_OUTLINE_LOOP};
    const Outliner outliner = {outer->front, outer->has_destructors, &scope, outer->procedure};
    node->header_accepts_call = true;
    FOR_EACH (part, parts) {
        const bool is_body = kind_of(statement) == CXCursor_DoStmt
                                 ? part == parts.items
                                 : first_token(front, *part) >= header_end;
        if (is_body)
            LIST_APPEND(&node->children, outline(&outliner, *part, true));
        else
            outline_header(&outliner, node, *part, part == parts.items);
    }
}

static void outline_site(const Outliner *outliner, IrOutline *node, CXCursor statement,
                         const Site *site) {
    const CursorList parts = children_of(statement);
    const CursorList operands = children_of(parts.items[1]);
    node->construct = site->latest;
    FOR_EACH (operand, operands)
        add_effects(node, *operand);
    add_clause_accesses(outliner->front, node, operands, site->condition != NULL);
    if (site->has_statement && !directive_is_compute(site->directive))
        LIST_APPEND(&node->children, outline(outliner, parts.items[2], true));
    if (site->directive->kind == DIRECTIVE_ATOMIC) {
        node->children.items[0]->accepts_call = false;
        node->obstacle = "an atomic construct";
        node->is_sealed = true;
    }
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
        outline_jump(outliner, node, statement);
    } else if (node->kind == IR_OUTLINE_STATEMENT) {
        add_effects(node, statement);
        node->only_calls = only_calls(statement);
        add_host_accesses(outliner->front, node, statement, true);
        note_objects(outliner, node, statement);
        node->returns = kind_of(statement) == CXCursor_ReturnStmt;
        if (node->returns)
            leave_scopes(outliner, node, NULL);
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

IrProcedure *procedure_of(CFront *front, CXCursor function) {
    IrProcedure *procedure = cursor_map_find(front->procedures, function);
    if (procedure == NULL) {
        procedure = NEW(IrProcedure);
        procedure->name = name_of(function);
        cursor_map_put(front->procedures, function, procedure);
    }
    return procedure;
}

/* Whether one of these words stands before the body of one of the function's declarations. */
static bool is_declared_with(const CFront *front, CXCursor function, const char *words) {
    const CXCursor declarations[] = {function, clang_getCanonicalCursor(function)};
    for (size_t index = 0; index < COUNT_OF(declarations); index++) {
        const size_t first = first_token(front, declarations[index]);
        const size_t end = find_token(&front->source, first, "{ ;");
        for (size_t token = first; first != 0 && token < end; token++)
            if (token_is_any(&front->source, token, words))
                return true;
    }
    return false;
}

static void describe_procedure(const CFront *front, IrProcedure *procedure, CXCursor function) {
    const bool is_instance = !clang_equalCursors(pattern_of(function), function);
    procedure->uses_threads = uses_threads(front, function_body(function));
    procedure->is_replaceable = clang_getCursorLinkage(function) == CXLinkage_External &&
                                (is_instance || clang_Cursor_isFunctionInlined(function));
    if (is_instance && !has_sites(front, function_body(function)))
        procedure->obstacle = "it is a template";
    else if (is_declared_with(front, function, "constexpr consteval"))
        procedure->obstacle = "it is constexpr";
}

void outline_procedure(CFront *front, CXCursor function) {
    const CXCursor body = function_body(function);
    IrProcedure *procedure = procedure_of(front, function);
    if (kind_of(body) != CXCursor_CompoundStmt || has_parse_errors(front, function, false) ||
        procedure->body != NULL || is_declared_with(front, function, "weak __weak__"))
        return;
    describe_procedure(front, procedure, function);
    Scope parameters = {0};
    for (int index = 0; index < clang_Cursor_getNumArguments(function); index++)
        LIST_APPEND(&parameters.variables, clang_Cursor_getArgument(function, (unsigned)index));
    const Outliner outliner = {front, clang_visitChildren(body, find_destructor, NULL) != 0,
                               &parameters, procedure};
    procedure->body = NEW(IrOutline);
    *procedure->body = (IrOutline){IR_OUTLINE_SEQUENCE, .order = first_token(front, body)};
    FOR_EACH (other, front->unit->procedures)
        if ((*other)->body->order == procedure->body->order)
            (*other)->obstacle = procedure->obstacle =
                "it is a template with several instantiations";
    outline_sequence(&outliner, procedure->body, body, true);
    LIST_APPEND(&front->unit->procedures, procedure);
}
