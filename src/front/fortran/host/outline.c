/* The outline of a host procedure with compute constructs: its control flow, and what each
 * statement may read, write and observe. */
#include "front/fortran/host/host.h"
#include "front/fortran/lower/objects.h"

typedef struct {
    FFront *front;
    FScope *scope;
    const FStatement *statement;
    IrOutline *node;
} Effects;

static bool note_term(const FTerm *term, void *context) {
    const Effects *effects = context;
    IrOutline *node = effects->node;
    node->touches_everything |= term->kind == F_TERM_CALL;
    if (term->kind == F_TERM_INTRINSIC)
        node->touches_everything |= term->intrinsic->class != F_CLASS_ELEMENTAL &&
                                    term->intrinsic->class != F_CLASS_INQUIRY &&
                                    term->operands.count == 0;
    if (term->kind == F_TERM_SYMBOL && term->symbol->kind == F_VARIABLE) {
        node->touches_everything |= (term->symbol->attributes & F_VOLATILE) != 0;
        node->touches_memory |= term->rank > 0 || term->type.category == F_DERIVED ||
                                (term->symbol->attributes & (F_POINTER | F_DUMMY)) != 0;
        LIST_APPEND(&node->reads, f_host_object(effects->front->shared, term->symbol, false));
    }
    return true;
}

static void note_write(const Effects *effects, const FSyntax *syntax) {
    const FTerm *target = f_resolve(effects->scope, syntax);
    const FSymbol *root = f_root_symbol(target);
    /* Assigning a derived type may run a defined assignment or a final procedure. */
    effects->node->touches_everything |= root == NULL || target->type.category == F_DERIVED;
    if (root != NULL)
        LIST_APPEND(&effects->node->writes, f_host_object(effects->front->shared, root, false));
}

static void note_effects(void *context) {
    const Effects *effects = context;
    const FStatement *statement = effects->statement;
    const FSyntaxList expressions =
        statement->kind == F_CASE ? (FSyntaxList){0} : f_expressions(statement);
    FOR_EACH (syntax, expressions) {
        const FTerm *term = f_resolve(effects->scope, *syntax);
        effects->node->touches_everything |= term->type.category == F_DERIVED;
        f_visit_term(term, note_term, context);
    }
    if (statement->kind == F_ASSIGN)
        note_write(effects, statement->target);
    FOR_EACH (control, statement->controls)
        note_write(effects, control->index);
}

static IrOutline *new_node(IrOutlineKind kind, Position position) {
    IrOutline *node = NEW(IrOutline);
    node->kind = kind;
    node->position = position;
    return node;
}

static bool is_understood(const FStatement *statement, IrOutlineKind *kind) {
    static const struct {
        FStatementKind statement;
        IrOutlineKind outline;
    } kinds[] = {{F_ASSIGN, IR_OUTLINE_STATEMENT}, {F_CONTINUE, IR_OUTLINE_STATEMENT},
                 {F_IF, IR_OUTLINE_BRANCH},        {F_SELECT, IR_OUTLINE_BRANCH},
                 {F_CASE, IR_OUTLINE_BRANCH},      {F_DO, IR_OUTLINE_LOOP},
                 {F_DO_WHILE, IR_OUTLINE_LOOP},    {F_CYCLE, IR_OUTLINE_JUMP},
                 {F_EXIT, IR_OUTLINE_JUMP},        {F_ASSOCIATE, IR_OUTLINE_BRANCH}};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (kinds[index].statement == statement->kind) {
            *kind = kinds[index].outline;
            return statement->problem == NULL;
        }
    }
    const bool repeats = statement->kind == F_CONCURRENT || statement->kind == F_FORALL;
    *kind = repeats                     ? IR_OUTLINE_LOOP
            : statement->body.count > 0 ? IR_OUTLINE_BRANCH
                                        : IR_OUTLINE_STATEMENT;
    return false;
}

/* Nothing may stand between the parts of a construct, or inside one that allows no calls. */
static bool accepts_call(const FStatement *statement) {
    const FStatement *owner = statement->owner;
    if (statement->text == NULL || statement->kind == F_CASE || statement->kind == F_GUARD)
        return false;
    for (const FStatement *outer = owner; outer != NULL; outer = outer->owner)
        if (outer->kind == F_WHERE || outer->kind == F_FORALL || outer->kind == F_CONCURRENT ||
            (outer->kind == F_DIRECTIVE && !outer->directive->form->is_construct))
            return false;
    if (statement->offset != 0)
        return statement->text->label == 0;
    const bool is_else_if = statement->kind == F_IF && owner != NULL && owner->kind == F_IF &&
                            owner->else_body.count == 1 && owner->else_body.items[0] == statement &&
                            g_ascii_strncasecmp(statement->text->text, "else", 4) == 0;
    return !is_else_if;
}

static IrOutline *outline_sequence(FFront *front, FScope *scope, FStatementList statements);

static IrOutline *outline_directive(FFront *front, FScope *scope, FStatement *statement) {
    const FSite *site = g_hash_table_lookup(front->site_of, statement);
    IrOutline *node =
        new_node(site != NULL ? IR_OUTLINE_CONSTRUCT : IR_OUTLINE_STATEMENT, statement->position);
    node->touches_everything = site == NULL && statement->body.count > 0;
    if (site != NULL)
        node->construct = site->lowering.construct;
    if (!directive_is_compute(statement->directive) && site != NULL)
        LIST_APPEND(&node->children, outline_sequence(front, scope, statement->body));
    return node;
}

static IrOutline *outline_statement(FFront *front, FScope *scope, FStatement *statement) {
    IrOutlineKind kind = IR_OUTLINE_STATEMENT;
    const bool understands = is_understood(statement, &kind);
    IrOutline *node = new_node(kind, statement->position);
    node->touches_everything = !understands;
    if (understands && !f_attempt_quietly(note_effects, &(Effects){front, scope, statement, node}))
        node->touches_everything = true;
    const bool has_no_calls = statement->kind == F_WHERE || statement->kind == F_FORALL ||
                              statement->kind == F_CONCURRENT;
    if (statement->body.count > 0 && !has_no_calls)
        LIST_APPEND(&node->children,
                    outline_sequence(front, f_scope_inside(scope, statement), statement->body));
    if (statement->else_body.count > 0 && !has_no_calls)
        LIST_APPEND(&node->children, outline_sequence(front, scope, statement->else_body));
    return node;
}

static IrOutline *outline_sequence(FFront *front, FScope *scope, FStatementList statements) {
    const bool has_cases = statements.count > 0 && (statements.items[0]->kind == F_CASE ||
                                                    statements.items[0]->kind == F_GUARD);
    IrOutline *sequence =
        new_node(has_cases ? IR_OUTLINE_BRANCH : IR_OUTLINE_SEQUENCE, NO_POSITION);
    FOR_EACH (item, statements) {
        FStatement *statement = *item;
        const bool is_directive = statement->kind == F_DIRECTIVE;
        if (!is_directive && !has_cases &&
            (!f_is_executable(statement) || f_defines_function(scope, statement)))
            continue;
        IrOutline *node = is_directive ? outline_directive(front, scope, statement)
                                       : outline_statement(front, scope, statement);
        node->accepts_call = accepts_call(statement);
        if (node->accepts_call)
            LIST_APPEND(&front->call_points, (FCallPoint){node, statement, NULL});
        LIST_APPEND(&sequence->children, node);
    }
    return sequence;
}

typedef struct {
    FScope *scope;
    const FStatement *statement;
    bool is_definition;
} FunctionSearch;

static void find_function(void *context) {
    FunctionSearch *search = context;
    const FSyntax *name = search->statement->target->base;
    const FSymbol *symbol = f_lookup(search->scope, name->text, name->position);
    search->is_definition = symbol != NULL && symbol->statement == search->statement;
}

bool f_defines_function(FScope *scope, const FStatement *statement) {
    FunctionSearch search = {scope, statement, false};
    if (statement->kind == F_ASSIGN && statement->owner == NULL && statement->target != NULL &&
        statement->target->form == F_SYNTAX_APPLY && statement->target->base->form == F_SYNTAX_NAME)
        f_attempt_quietly(find_function, &search);
    return search.is_definition;
}

void f_outline_procedure(FFront *front, FScope *scope) {
    const FUnit *unit = f_scope_unit(scope);
    if ((unit->attributes & F_PURE) != 0 || unit->end->label != 0)
        return;
    IrOutline *body = outline_sequence(front, scope, unit->statements);
    IrOutline *end = new_node(IR_OUTLINE_STATEMENT, f_text_position(unit->end, 0));
    end->touches_everything = true;
    end->accepts_call = true;
    LIST_APPEND(&body->children, end);
    LIST_APPEND(&front->call_points, (FCallPoint){end, NULL, unit});
    LIST_APPEND(&front->shared->unit->procedures, (IrProcedure){unit->name, body});
}
