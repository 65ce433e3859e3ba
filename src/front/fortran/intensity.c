/* Counts the operations and accesses of Fortran's loops. An array assignment is a loop too, whose
 * iteration is one element. */
#include "front/intensity.h"

#include "front/fortran/front.h"
#include "front/fortran/refusal.h"
#include "front/fortran/terms/term.h"

typedef struct {
    FScope *scope;
    const FStatement *statement;
    LoopWork work;
    bool is_on_arrays;
} Count;

static bool is_designator(const FTerm *term) {
    return term->kind == F_TERM_SYMBOL || term->kind == F_TERM_COMPONENT ||
           term->kind == F_TERM_ELEMENT || term->kind == F_TERM_PART ||
           term->kind == F_TERM_SUBSTRING;
}

static bool count_term(const FTerm *term, void *context);

/* a(i)%b(j) is one access, and its subscripts may hold more. */
static void count_designator(Count *count, const FTerm *term) {
    const uint32_t operations = count->work.operations;
    bool is_access = term->rank > 0;
    for (; term != NULL && is_designator(term); term = term->base) {
        is_access |= term->kind == F_TERM_ELEMENT;
        FOR_EACH (subscript, term->operands)
            if (*subscript != NULL)
                f_visit_term(*subscript, count_term, count);
    }
    count->work.operations = operations;
    count->work.accesses += is_access;
}

static bool count_term(const FTerm *term, void *context) {
    Count *count = context;
    if (is_designator(term)) {
        count_designator(count, term);
        return false;
    }
    if (term->kind == F_TERM_INTRINSIC && term->intrinsic->class == F_CLASS_INQUIRY)
        return false;
    count->is_on_arrays |= term->rank > 0;
    count->work.has_calls |= term->kind == F_TERM_CALL;
    count->work.operations +=
        term->kind == F_TERM_INTRINSIC ||
        (term->kind == F_TERM_BINARY && term->operation >= F_ADD && term->operation <= F_POWER);
    return true;
}

static void count_expressions(void *context) {
    Count *count = context;
    const FSyntaxList expressions = f_expressions(count->statement);
    FOR_EACH (syntax, expressions) {
        const FTerm *term = f_resolve(count->scope, *syntax);
        count->is_on_arrays |= term->rank > 0;
        f_visit_term(term, count_term, count);
    }
}

static LoopWork work_of_all(const char *procedure, FScope *scope, FStatementList statements);

static LoopWork work_of(const char *procedure, FScope *scope, FStatement *statement) {
    const FStatementKind kind = statement->kind;
    Count count = {scope, statement, {.has_calls = kind == F_CALL}, false};
    if (kind == F_ASSIGN || kind == F_IF || kind == F_WHERE || kind == F_SELECT)
        count.work.is_unknown |=
            statement->problem != NULL || !f_attempt_quietly(count_expressions, &count);
    if (kind == F_ASSIGN && count.is_on_arrays)
        return remark_on_loop(procedure, statement->position, count.work);
    if (statement->body.count > 0 && kind != F_TYPE && kind != F_INTERFACE) {
        FScope *inner = kind == F_DIRECTIVE ? scope : f_scope_inside(scope, statement);
        add_loop_work(&count.work, work_of_all(procedure, inner, statement->body));
    }
    if (kind != F_TYPE)
        add_loop_work(&count.work, work_of_all(procedure, scope, statement->else_body));
    const bool is_loop =
        kind == F_DO || kind == F_DO_WHILE || kind == F_CONCURRENT || kind == F_FORALL;
    return is_loop ? remark_on_loop(procedure, statement->position, count.work) : count.work;
}

static LoopWork work_of_all(const char *procedure, FScope *scope, FStatementList statements) {
    LoopWork sum = {0};
    FOR_EACH (statement, statements)
        add_loop_work(&sum, work_of(procedure, scope, *statement));
    return sum;
}

typedef struct {
    FProgram *program;
    FUnit *unit;
} Reading;

static void read_unit(void *context) {
    const Reading *reading = context;
    FUnit *unit = reading->unit;
    work_of_all(unit->name, f_unit_scope(reading->program, unit), unit->statements);
}

static void read_units(FProgram *program, FUnitList units) {
    FOR_EACH (unit, units) {
        if (!f_attempt_quietly(read_unit, &(Reading){program, *unit}))
            remark((*unit)->name, (*unit)->position,
                   "Intensity is unknown: the declarations could not be read");
        read_units(program, (*unit)->procedures);
    }
}

void remark_on_fortran_intensity(const char *path, const char *text, size_t length,
                                 const FOptions *options) {
    const FUnitList units = f_parse_source(f_read_source(path, text, length, options));
    read_units(f_new_program(units, options), units);
}
