/* The outlines of a file's host procedures: their control flow, and what each statement may
 * observe. accesses.c says what a statement reads and writes. */
#include "front/fortran/host/host.h"

#include <string.h>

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
    }
    return true;
}

static void note_write(const Effects *effects, const FSyntax *syntax) {
    const FTerm *target = f_resolve(effects->scope, syntax);
    const FSymbol *root = f_root_symbol(target);
    /* Assigning a derived type may run a defined assignment or a final procedure. */
    effects->node->touches_everything |= root == NULL || target->type.category == F_DERIVED;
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

static void note_arguments(void *context) {
    const Effects *effects = context;
    IrOutline arguments = {0};
    const FTerm *call = f_resolve_call(effects->scope, effects->statement->value);
    FOR_EACH (argument, call->operands)
        if (*argument != NULL)
            f_visit_term(*argument, note_term, &(Effects){.node = &arguments});
    effects->node->only_calls = !arguments.touches_everything;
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
    if (statement->text == NULL || statement->kind == F_CASE || statement->kind == F_GUARD ||
        (statement->unit->attributes & F_PURE) != 0)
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
    const DirectiveKind kind = statement->directive->kind;
    node->is_sealed = site == NULL && statement->body.count > 0;
    node->obstacle = node->is_sealed ? "a directive in host code" : NULL;
    if (site != NULL)
        node->construct = site->lowering.construct;
    if (site != NULL && kind != DIRECTIVE_DECLARE)
        f_add_site_accesses(front, scope, site, node);
    if (!directive_is_compute(statement->directive) && site != NULL)
        LIST_APPEND(&node->children, outline_sequence(front, scope, statement->body));
    return node;
}

size_t f_statement_order(const FStatement *statement) {
    return statement->text == NULL ? 1 : statement->text->first_line + 1;
}

static void add_accesses(FFront *front, FScope *scope, FStatement *statement, IrOutline *node) {
    IrOutline *holder = node;
    /* A counted loop evaluates its bounds once, so the call before the loop serves its header. */
    node->header_accepts_call = statement->kind == F_DO && statement->problem == NULL;
    if (statement->kind == F_DO_WHILE && statement->value != NULL && statement->problem == NULL) {
        holder = new_node(IR_OUTLINE_STATEMENT, statement->position);
        holder->order = f_statement_order(statement);
        node->header_accepts_call = holder->accepts_call = accepts_call(statement);
        LIST_APPEND(&node->header, holder);
        LIST_APPEND(&front->call_points, (FCallPoint){holder, statement, .is_test = true});
    }
    f_add_host_accesses(front, scope, statement, holder);
    if (statement->kind == F_RETURN)
        f_add_return_accesses(front, scope, node);
    /* What these declare or compute ends where no call can stand. */
    node->is_sealed =
        node->obstacle != NULL && (statement->kind == F_BLOCK || statement->kind == F_ASSOCIATE);
}

/* No call can come before an else if, so the first if announces what its test may do. */
static void take_over_test(IrOutline *node, IrOutline *branch) {
    if (node->obstacle == NULL)
        node->obstacle = branch->callees.count > 0 ? "a call in an else if" : branch->obstacle;
    FOR_EACH (access, branch->accesses) {
        access->exact = NULL;
        LIST_APPEND(&node->accesses, *access);
    }
    branch->obstacle = NULL;
    branch->accesses.count = branch->callees.count = 0;
}

static IrOutline *outline_statement(FFront *front, FScope *scope, FStatement *statement) {
    IrOutlineKind kind = IR_OUTLINE_STATEMENT;
    const bool understands = is_understood(statement, &kind);
    IrOutline *node = new_node(kind, statement->position);
    node->touches_everything = !understands;
    if (understands && !f_attempt_quietly(note_effects, &(Effects){front, scope, statement, node}))
        node->touches_everything = true;
    add_accesses(front, scope, statement, node);
    if (statement->kind == F_CALL && node->callees.count == 1)
        f_attempt_quietly(note_arguments, &(Effects){front, scope, statement, node});
    const bool has_no_calls = statement->kind == F_WHERE || statement->kind == F_FORALL ||
                              statement->kind == F_CONCURRENT;
    if (statement->body.count > 0 && !has_no_calls)
        LIST_APPEND(&node->children,
                    outline_sequence(front, f_scope_inside(scope, statement), statement->body));
    if (statement->else_body.count > 0 && !has_no_calls) {
        IrOutline *rest = outline_sequence(front, scope, statement->else_body);
        LIST_APPEND(&node->children, rest);
        if (rest->children.count == 1 && statement->else_body.items[0]->kind == F_IF &&
            !rest->children.items[0]->accepts_call)
            take_over_test(node, rest->children.items[0]);
    }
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
        node->order = f_statement_order(statement);
        node->accepts_call = accepts_call(statement);
        if (node->accepts_call)
            LIST_APPEND(&front->call_points, (FCallPoint){node, .statement = statement});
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

IrProcedure *f_procedure_of(FFront *front, const FUnit *unit) {
    IrProcedure *procedure = g_hash_table_lookup(front->procedures, unit);
    if (procedure == NULL) {
        procedure = NEW(IrProcedure);
        procedure->name = unit->name;
        g_hash_table_insert(front->procedures, (FUnit *)unit, procedure);
    }
    return procedure;
}

/* Another thread would not wait for this one's kernels. */
static bool uses_threads(const FSource *source, const FUnit *unit) {
    const FText *last = unit->contains != NULL ? unit->contains : unit->end;
    const size_t first = unit->header != NULL ? unit->header->first_line : 0;
    for (size_t index = first; source->options->has_openmp && index < last->first_line; index++) {
        const FLine *line = &source->lines.items[index];
        const char *mark = memchr(line->text, '$', line->length);
        if (mark != NULL && line->text + line->length - mark > 3 &&
            g_ascii_strncasecmp(mark, "$omp", 4) == 0)
            return true;
    }
    return false;
}

typedef struct {
    FFront *front;
    FUnit *unit;
} Outlining;

static void outline_procedure(void *context) {
    FFront *front = ((Outlining *)context)->front;
    FUnit *unit = ((Outlining *)context)->unit;
    FScope *scope = f_unit_scope(front->shared->program, unit);
    const bool is_pure = (unit->attributes & F_PURE) != 0;
    IrOutline *body = outline_sequence(front, scope, unit->statements);
    IrOutline *end = new_node(IR_OUTLINE_STATEMENT, f_text_position(unit->end, 0));
    end->touches_everything = true;
    end->order = unit->end->first_line + 1;
    end->accepts_call = !is_pure && (unit->end->label == 0 || unit->contains == NULL);
    f_add_return_accesses(front, scope, end);
    LIST_APPEND(&body->children, end);
    LIST_APPEND(&front->call_points, (FCallPoint){end, .unit = unit});
    IrProcedure *procedure = f_procedure_of(front, unit);
    procedure->body = body;
    procedure->uses_threads = uses_threads(front->source, unit);
    procedure->obstacle = is_pure ? "it is pure" : NULL;
    LIST_APPEND(&front->shared->unit->procedures, procedure);
}

static void outline_units(FFront *front, FUnitList units) {
    FOR_EACH (item, units) {
        FUnit *unit = *item;
        if (unit->end != NULL && unit->problem == NULL && unit->kind != F_MODULE &&
            unit->kind != F_SUBMODULE && unit->kind != F_BLOCK_DATA)
            f_attempt_quietly(outline_procedure, &(Outlining){front, unit});
        outline_units(front, unit->procedures);
    }
}

void f_outline_procedures(FFront *front) {
    bool has_compute = false;
    FOR_EACH (construct, front->shared->unit->constructs)
        has_compute |= ir_is_compute(*construct);
    front->procedures = g_hash_table_new(NULL, NULL);
    f_set_outlining(front->shared->program, true);
    if (has_compute)
        outline_units(front, front->units);
    f_set_outlining(front->shared->program, false);
}
