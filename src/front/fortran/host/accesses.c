/* What a host statement reads, writes and calls, for hoisting. Whatever is not listed here is an
 * obstacle, and so is any refusal. A plain scalar variable lies in no array, and is left out. */
#include "front/fortran/host/host.h"
#include "front/fortran/lower/objects.h"

#include <string.h>

typedef enum { AS_VALUE, AS_ADDRESS, AS_TARGET } Use;

typedef struct {
    FFront *front;
    FScope *scope;
    IrOutline *node;
    bool is_exact;    /* a subscript has its value before the statement */
    StringList loops; /* the implied do loops of an output list that are open, as guards */
    size_t calls;
    size_t records, others; /* accesses to dummies of derived type, and to all but dummy scalars */
} Reader;

static void read_term(Reader *reader, const FTerm *term, Use use);

static void obstruct(const Reader *reader, const char *reason) {
    if (reader->node->obstacle == NULL)
        reader->node->obstacle = reason;
}

/* ---- Designators ---- */

static bool is_scalar_dummy(const FSymbol *symbol) {
    return symbol->shape.rank == 0 && symbol->type.category < F_DERIVED &&
           (symbol->attributes & (F_DUMMY | F_POINTER)) == F_DUMMY;
}

static bool may_be_kept(const FSymbol *symbol) {
    const FAttributes attributes = symbol->attributes;
    return symbol->kind == F_VARIABLE &&
           (symbol->shape.kind != F_SCALAR || symbol->type.category >= F_CHARACTER ||
            symbol->selector != NULL || (attributes & (F_DUMMY | F_VALUE)) == F_DUMMY ||
            (attributes & (F_POINTER | F_EQUIVALENCED | F_IN_COMMON)) != 0);
}

static bool is_own(const Reader *reader, const FSymbol *symbol) {
    return symbol->scope != NULL && f_scope_unit(symbol->scope) == f_scope_unit(reader->scope);
}

static bool has_pointer(const FTerm *designator) {
    for (; designator != NULL; designator = designator->base)
        if (f_link_attributes(designator) & F_POINTER)
            return true;
    return false;
}

static IrHostAccess access_to(const Reader *reader, const FTerm *designator, IrHoistAction action) {
    const FSymbol *root = f_root_symbol(designator);
    const FStatement *home = root->scope == NULL ? NULL : f_scope_statement(root->scope);
    const bool is_local = root->selector == NULL && !f_lives_forever(root) &&
                          (root->attributes & (F_DUMMY | F_EQUIVALENCED)) == 0 &&
                          !has_pointer(designator);
    return (IrHostAccess){action, .whole = f_whole_span(reader->scope, designator),
                          .declared_at = home == NULL ? 0 : f_statement_order(home),
                          .is_automatic =
                              is_own(reader, root) && (is_local || is_scalar_dummy(root))};
}

/* Returns whether they can be evaluated once more, before the statement. */
static bool read_subscripts(Reader *reader, const FTerm *designator) {
    const size_t calls = reader->calls;
    for (const FTerm *part = designator; part != NULL; part = part->base)
        FOR_EACH (operand, part->operands)
            read_term(reader, *operand, AS_VALUE);
    return reader->is_exact && reader->calls == calls;
}

static void read_designator(Reader *reader, const FTerm *designator, Use use) {
    const FSymbol *root = f_root_symbol(designator);
    const bool is_exact = read_subscripts(reader, designator);
    if (root->attributes & (F_VOLATILE | F_CODIMENSION))
        obstruct(reader, "a volatile variable or a coarray");
    if (use != AS_ADDRESS && designator->type.category >= F_DERIVED)
        obstruct(reader, "the use of a whole derived type");
    if (use == AS_ADDRESS || !may_be_kept(root))
        return;
    const bool is_record = root->shape.rank == 0 && (root->attributes & F_DUMMY) != 0 &&
                           designator->kind == F_TERM_COMPONENT && designator->base->base == NULL &&
                           (f_link_attributes(designator) & (F_POINTER | F_ALLOCATABLE)) == 0;
    reader->records += is_record;
    reader->others += !is_record && !is_scalar_dummy(root) && (root->attributes & F_IN_COMMON) == 0;
    IrHostAccess access =
        access_to(reader, designator, use == AS_TARGET ? IR_HOIST_WRITES : IR_HOIST_READS);
    access.exact = is_exact ? f_exact_span(reader->scope, designator, reader->loops) : NULL;
    LIST_APPEND(&reader->node->accesses, access);
}

/* A record, without what its components lead to. */
static void add_record(const Reader *reader, const FTerm *record, IrHoistAction action) {
    IrHostAccess access = access_to(reader, record, action);
    access.is_automatic = false;
    LIST_APPEND(&reader->node->accesses, access);
}

/* ---- Calls ---- */

static FSymbolList declared_variables(FScope *scope, FStatementList statements) {
    FSymbolList symbols = {0};
    FOR_EACH (statement, statements) {
        if ((*statement)->kind != F_DECLARE && (*statement)->kind != F_COMMON)
            continue;
        if ((*statement)->problem != NULL)
            f_abandon();
        FOR_EACH (entity, (*statement)->declaration->entities) {
            FSymbol *symbol =
                entity->name[0] == '/' ? NULL : f_lookup(scope, entity->name, entity->position);
            if (symbol != NULL && symbol->kind == F_VARIABLE && symbol->scope == scope)
                LIST_APPEND(&symbols, symbol);
        }
    }
    return symbols;
}

/* What the bounds of a procedure's variables read, before any statement can announce it. */
static Reader read_bounds(FFront *front, FScope *scope) {
    Reader reader = {front, scope, .node = NEW(IrOutline)};
    const FSymbolList variables = declared_variables(scope, f_scope_unit(scope)->statements);
    FOR_EACH (variable, variables) {
        const FShape shape = (*variable)->shape;
        read_term(&reader, (*variable)->type.length, AS_VALUE);
        for (int axis = 0; shape.kind <= F_ASSUMED_SHAPE && axis < shape.rank; axis++) {
            read_term(&reader, shape.bounds[axis].lower, AS_VALUE);
            read_term(&reader, shape.bounds[axis].upper, AS_VALUE);
        }
    }
    return reader;
}

/* gfortran must hand over the data where it is: kept data of a copy would outlive the copy. */
static void pass_by_reference(Reader *reader, const FTerm *actual, const FSymbol *dummy) {
    const bool is_exact = read_subscripts(reader, actual);
    const bool takes_strides = dummy->shape.kind >= F_ASSUMED_SHAPE;
    if ((dummy->attributes & (F_CONTIGUOUS | F_POINTER)) == F_CONTIGUOUS &&
        !f_is_simply_contiguous(actual))
        obstruct(reader, arena_format("a copy of the argument %s", f_term_text(actual)));
    IrHostAccess access = access_to(reader, actual, IR_HOIST_PASSES);
    access.whole = NULL;
    access.exact = is_exact && reader->loops.count == 0
                       ? f_passed_span(reader->scope, actual, takes_strides)
                       : NULL;
    LIST_APPEND(&reader->node->accesses, access);
}

static void read_argument(Reader *reader, const FTerm *actual, const FSymbol *dummy,
                          bool reads_records) {
    const FSymbol *root = f_root_symbol(actual);
    const FAttributes intent = dummy->attributes & (F_INTENT_IN | F_INTENT_OUT);
    const bool is_record = actual->type.category >= F_DERIVED;
    if (dummy->kind != F_VARIABLE || (root != NULL && root->kind == F_ROUTINE))
        return;
    if (root == NULL || root->kind != F_VARIABLE || (dummy->attributes & F_VALUE)) {
        if (actual->rank > 0 && (root == NULL || actual->kind != F_TERM_SYMBOL))
            obstruct(reader, arena_format("a copy of the argument %s", f_term_text(actual)));
        if (root == NULL || root->kind == F_VARIABLE)
            read_term(reader, actual, AS_VALUE);
    } else if (intent == F_INTENT_OUT && (is_record || (dummy->attributes & F_ALLOCATABLE))) {
        obstruct(reader, arena_format("the intent(out) argument %s", f_term_text(actual)));
    } else if (is_scalar_dummy(dummy)) {
        read_term(reader, actual, intent == F_INTENT_IN ? AS_VALUE : AS_TARGET);
    } else {
        pass_by_reference(reader, actual, dummy);
        if (reads_records && is_record && actual->rank == 0)
            add_record(reader, actual, IR_HOIST_READS);
        if ((dummy->attributes & (F_ALLOCATABLE | F_POINTER)) && intent != F_INTENT_IN &&
            actual->kind == F_TERM_COMPONENT) /* its descriptor may change */
            add_record(reader, actual->base, IR_HOIST_WRITES);
    }
}

static bool may_dispatch(const FTerm *call) {
    const FSyntax *name = call->syntax;
    name = name != NULL && name->form == F_SYNTAX_APPLY ? name->base : name;
    FOR_EACH (operand, call->operands)
        if (*operand != NULL && (*operand)->type.is_polymorphic)
            return name == NULL || name->form != F_SYNTAX_NAME;
    return false;
}

static bool read_own_call(Reader *reader, const FTerm *call) {
    FProgram *program = reader->front->shared->program;
    FSymbol *procedure = call->symbol;
    if (procedure->procedure_kind > F_INTERNAL_PROCEDURE || may_dispatch(call) || call->rank > 0 ||
        call->type.category == F_DERIVED || reader->front->reads_bounds)
        return false;
    FScope *scope = f_definition(program, procedure, call->position);
    FUnit *unit = scope == NULL ? NULL : f_scope_unit(scope);
    if (unit == NULL || unit->source != reader->front->source)
        return false;
    const FSymbol *result = f_result(f_unit_symbol(program, unit), call->position);
    if (result != NULL && (result->attributes & F_POINTER) != 0)
        return false; /* the caller reads its target */
    const FSymbolList dummies = f_dummies(f_unit_symbol(program, unit), call->position);
    reader->front->reads_bounds = true;
    const Reader bounds = read_bounds(reader->front, scope);
    reader->front->reads_bounds = false;
    if (bounds.others > 0 || bounds.node->obstacle != NULL || dummies.count != call->operands.count)
        return false;
    for (size_t index = 0; index < dummies.count; index++) {
        const FTerm *actual = call->operands.items[index];
        if (actual != NULL && actual->rank > 0 && dummies.items[index]->shape.kind == F_SCALAR)
            return false; /* elemental */
        if (actual != NULL)
            read_argument(reader, actual, dummies.items[index], bounds.records > 0);
    }
    LIST_APPEND(&reader->node->callees, f_procedure_of(reader->front, unit));
    return true;
}

static void read_term(Reader *reader, const FTerm *term, Use use) {
    if (term == NULL || term->kind == F_TERM_CONSTANT)
        return;
    if (term->kind == F_TERM_CALL) {
        reader->calls++;
        if (strcmp(term->symbol->name, "omp_get_wtime") != 0 && !read_own_call(reader, term))
            obstruct(reader, arena_format("the call of %s", term->symbol->name));
        return;
    }
    if (term->kind >= F_TERM_SYMBOL && term->kind <= F_TERM_PART && f_root_symbol(term) != NULL) {
        read_designator(reader, term, use);
        return;
    }
    const FIntrinsicClass class =
        term->kind == F_TERM_INTRINSIC ? term->intrinsic->class : F_CLASS_ELEMENTAL;
    const bool was_exact = reader->is_exact;
    reader->is_exact &= term->kind != F_TERM_IMPLIED_DO;
    read_term(reader, term->base, AS_VALUE);
    FOR_EACH (operand, term->operands)
        read_term(reader, *operand,
                  class == F_CLASS_SUBROUTINE                                   ? AS_TARGET
                  : class == F_CLASS_INQUIRY && operand == term->operands.items ? AS_ADDRESS
                                                                                : AS_VALUE);
    reader->is_exact = was_exact;
}

/* ---- Statements ---- */

static void read_syntax(Reader *reader, const FSyntax *syntax, Use use);

/* Its elements are announced one by one, in a loop with an index of its own. */
static void read_implied_do(Reader *reader, const FSyntax *loop) {
    const bool was_exact = reader->is_exact;
    const size_t calls = reader->calls;
    const char *bounds = NULL;
    read_syntax(reader, loop->base, AS_VALUE);
    FOR_EACH (bound, loop->base->operands)
        if (*bound != NULL)
            bounds = bounds == NULL ? f_spelling(*bound)
                                    : arena_format("%s,%s", bounds, f_spelling(*bound));
    const FType index = f_variable(reader->scope, loop->text, loop->position)->type;
    reader->is_exact &= reader->calls == calls && index.category == F_INTEGER &&
                        !f_clashes_with_spans(arena_format("%s=%s", loop->text, bounds));
    LIST_APPEND(&reader->loops, arena_format("block\ninteger(%d)::%s\ndo %s=%s", index.kind,
                                             loop->text, loop->text, bounds));
    FOR_EACH (operand, loop->operands)
        read_syntax(reader, *operand, AS_VALUE);
    reader->loops.count--;
    reader->is_exact = was_exact;
}

static void read_syntax(Reader *reader, const FSyntax *syntax, Use use) {
    if (syntax == NULL || syntax->form == F_SYNTAX_STAR)
        return;
    if (syntax->form == F_SYNTAX_IMPLIED_DO) {
        read_implied_do(reader, syntax);
    } else if (syntax->form == F_SYNTAX_RANGE) {
        FOR_EACH (operand, syntax->operands)
            read_syntax(reader, *operand, AS_VALUE);
    } else {
        read_term(reader, f_resolve(reader->scope, syntax), use);
    }
}

static bool is_text_variable(const Reader *reader, const FSyntax *syntax) {
    const FTerm *term = syntax->form == F_SYNTAX_STAR ? NULL : f_resolve(reader->scope, syntax);
    return term != NULL && term->type.category == F_CHARACTER && f_root_symbol(term) != NULL;
}

/* A namelist stands where a format would. */
static bool read_output(Reader *reader, const FStatement *statement) {
    const bool has_unit = statement->kind != F_PRINT;
    reader->node->prints = true;
    const FSyntaxList expressions = f_expressions(statement);
    for (size_t index = 0; index < expressions.count; index++) {
        const FSyntax *syntax = expressions.items[index];
        const char *keyword = syntax->keyword != NULL ? syntax->keyword : "";
        const bool is_unit = strcmp(keyword, "unit") == 0 || (has_unit && index == 0 && !*keyword);
        const bool may_be_format = !*keyword && index == (has_unit ? 1 : 0);
        if (strcmp(keyword, "nml") == 0 || strcmp(keyword, "asynchronous") == 0 ||
            (may_be_format && syntax->form == F_SYNTAX_NAME &&
             f_lookup(reader->scope, syntax->text, syntax->position) == NULL) ||
            (may_be_format && syntax->form == F_SYNTAX_NAME &&
             f_lookup(reader->scope, syntax->text, syntax->position)->is_implicit))
            return false;
        const bool is_stored =
            g_str_has_prefix(keyword, "io") || (is_unit && is_text_variable(reader, syntax));
        read_syntax(reader, syntax, is_stored ? AS_TARGET : AS_VALUE);
    }
    return true;
}

static bool is_plain_variable(const Reader *reader, const FSyntax *syntax) {
    return syntax->keyword == NULL && syntax->form == F_SYNTAX_NAME &&
           f_resolve(reader->scope, syntax)->type.category < F_DERIVED;
}

static bool read_allocation(Reader *reader, const FStatement *statement) {
    reader->is_exact = false;
    FOR_EACH (item, statement->operands) {
        const FSyntax *object = *item;
        const bool has_bounds = object->form == F_SYNTAX_APPLY && object->keyword == NULL;
        if (!is_plain_variable(reader, has_bounds ? object->base : object) ||
            statement->type != NULL)
            return false;
        FOR_EACH (bound, object->operands)
            read_syntax(reader, *bound, AS_VALUE);
        if (statement->kind == F_DEALLOCATE)
            read_syntax(reader, object, AS_TARGET);
    }
    return true;
}

static bool read_call(Reader *reader, const FSyntax *call) {
    static const char *const clocks[] = {"system_clock",  "cpu_time", "date_and_time",
                                         "random_number", "flush",    NULL};
    const FSyntax *name = call->form == F_SYNTAX_APPLY ? call->base : call;
    const FSymbol *symbol =
        name->form == F_SYNTAX_NAME ? f_lookup(reader->scope, name->text, name->position) : NULL;
    const bool is_intrinsic =
        name->form == F_SYNTAX_NAME && (symbol == NULL || symbol->kind == F_INTRINSIC_NAME);
    if (is_intrinsic && g_strv_contains(clocks, name->text)) {
        FOR_EACH (operand, call->operands)
            read_syntax(reader, *operand, AS_TARGET);
    } else if (is_intrinsic && strcmp(name->text, "move_alloc") == 0) {
        if (call->operands.count != 2 || !is_plain_variable(reader, call->operands.items[0]) ||
            !is_plain_variable(reader, call->operands.items[1]))
            return false;
        read_syntax(reader, call->operands.items[1], AS_TARGET);
    } else {
        read_term(reader, f_resolve_call(reader->scope, call), AS_VALUE);
    }
    return true;
}

static bool read_assignment(Reader *reader, const FStatement *statement) {
    const FTerm *target = f_resolve(reader->scope, statement->target);
    const FTerm *value = f_resolve(reader->scope, statement->value);
    if (f_root_symbol(target) == NULL || f_defined_assignment(reader->scope, target, value) != NULL)
        return false;
    read_term(reader, value, AS_VALUE);
    read_term(reader, target, AS_TARGET);
    if (target->kind == F_TERM_COMPONENT && (f_link_attributes(target) & F_ALLOCATABLE))
        add_record(reader, target->base, IR_HOIST_WRITES); /* it may be allocated anew */
    return true;
}

/* A selector that is no plain variable has a temporary, which ends with the construct. */
static bool read_associations(Reader *reader, const FStatement *statement) {
    FOR_EACH (association, statement->associations) {
        const FTerm *selector = f_resolve(reader->scope, association->selector);
        if (f_root_symbol(selector) == NULL ? selector->rank > 0 : f_has_vector_subscript(selector))
            return false;
        read_term(reader, selector, f_root_symbol(selector) != NULL ? AS_ADDRESS : AS_VALUE);
    }
    return true;
}

static bool declares_only_scalars(const Reader *reader, FStatement *block) {
    FOR_EACH (statement, block->body)
        if ((*statement)->kind == F_USE)
            return false;
    const FSymbolList variables =
        declared_variables(f_scope_inside(reader->scope, block), block->body);
    FOR_EACH (variable, variables)
        if (may_be_kept(*variable))
            return false;
    return true;
}

static bool read_statement(Reader *reader, FStatement *statement) {
    switch (statement->kind) {
    case F_ASSIGN:
        return read_assignment(reader, statement);
    case F_POINTER_ASSIGN:
        read_syntax(reader, statement->value, AS_ADDRESS);
        return statement->target->form == F_SYNTAX_NAME;
    case F_CALL:
        return read_call(reader, statement->value);
    case F_ALLOCATE:
    case F_DEALLOCATE:
        return read_allocation(reader, statement);
    case F_PRINT:
        return read_output(reader, statement);
    case F_OTHER:
        return (g_strcmp0(statement->name, "write") == 0 ||
                g_strcmp0(statement->name, "flush") == 0) &&
               read_output(reader, statement);
    case F_ASSOCIATE:
        return read_associations(reader, statement);
    case F_BLOCK:
        return declares_only_scalars(reader, statement);
    case F_IF:
    case F_DO:
    case F_DO_WHILE:
    case F_SELECT: {
        const FSyntaxList expressions = f_expressions(statement);
        FOR_EACH (syntax, expressions)
            read_syntax(reader, *syntax, AS_VALUE);
        return true;
    }
    case F_CASE:
    case F_GUARD:
    case F_CYCLE:
    case F_EXIT:
    case F_CONTINUE:
    case F_RETURN:
        return true;
    default:
        return false;
    }
}

typedef struct {
    Reader reader;
    FStatement *statement;
    const FSite *site;
    bool is_understood;
} Task;

static void run_statement_task(void *context) {
    Task *task = context;
    FStatement *statement = task->statement;
    task->is_understood = statement->problem == NULL && statement->labels.count == 0 &&
                          read_statement(&task->reader, statement);
}

static const char *statement_text(const FStatement *statement) {
    const FSyntax *call = statement->kind == F_CALL ? statement->value : NULL;
    call = call != NULL && call->form == F_SYNTAX_APPLY ? call->base : call;
    if (call != NULL && call->text != NULL)
        return arena_format("the call of %s", call->text);
    if (statement->kind == F_OTHER && statement->name != NULL)
        return arena_format("the %s statement", statement->name);
    return statement->kind == F_STOP   ? "the stop"
           : statement->kind == F_GOTO ? "a goto"
                                       : "a statement that the compiler does not follow";
}

static void run(Task *task, FAction *action, const char *obstacle) {
    if (!f_attempt_quietly(action, task) || !task->is_understood)
        obstruct(&task->reader, obstacle);
    task->reader.front->reads_bounds = false;
}

void f_add_host_accesses(FFront *front, FScope *scope, FStatement *statement, IrOutline *node) {
    run(&(Task){{front, scope, node, .is_exact = true}, .statement = statement}, run_statement_task,
        statement_text(statement));
}

static void run_site_task(void *context) {
    Task *task = context;
    const FStatement *statement = task->statement;
    FOR_EACH (clause, statement->directive->clauses)
        if ((clause->kind == CLAUSE_IF || clause->kind == CLAUSE_SELF) &&
            clause->arguments.count > 0)
            read_syntax(&task->reader,
                        f_parse_phrase(statement->text, &clause->arguments.items[0].phrase),
                        AS_VALUE);
    task->reader.is_exact = task->site->guard == NULL;
    FOR_EACH (term, task->site->host_terms)
        read_term(&task->reader, *term, AS_VALUE);
    task->is_understood = true;
}

void f_add_site_accesses(FFront *front, FScope *scope, const FSite *site, IrOutline *node) {
    run(&(Task){{front, scope, node, .is_exact = true}, site->statement, .site = site},
        run_site_task, "a clause");
}

static void run_return_task(void *context) {
    Task *task = context;
    const Reader *reader = &task->reader;
    const FSymbolList variables =
        declared_variables(reader->scope, f_scope_unit(reader->scope)->statements);
    FOR_EACH (item, variables) {
        FSymbol *variable = *item;
        const FAttributes attributes = variable->attributes;
        if (!may_be_kept(variable) || f_lives_forever(variable) ||
            (attributes & (F_POINTER | F_RESULT)) || (attributes & (F_DUMMY | F_VALUE)) == F_DUMMY)
            continue;
        const FDerived *derived = variable->type.derived;
        if (variable->type.category >= F_DERIVED &&
            (variable->type.is_polymorphic ||
             f_complete(derived, variable->position)->has_allocatable || derived->is_finalizable))
            return;
        IrHostAccess access =
            access_to(reader, f_symbol_term(variable, variable->position), IR_HOIST_WRITES);
        access.is_automatic = true;
        LIST_APPEND(&reader->node->accesses, access);
    }
    task->is_understood = true;
}

void f_add_return_accesses(FFront *front, FScope *scope, IrOutline *node) {
    node->returns = true;
    if (f_scope_statement(scope) != NULL) /* a construct's names may hide the unit's */
        node->obstacle = "a return from a construct";
    else if (f_scope_unit(scope)->kind != F_PROGRAM)
        run(&(Task){.reader = {front, scope, node, .is_exact = true}}, run_return_task,
            "the end of a local variable");
}
