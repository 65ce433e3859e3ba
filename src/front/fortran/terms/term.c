/* Makes terms, and answers simple questions about them. */
#include "front/fortran/terms/resolver.h"

#include <inttypes.h>

FTerm *f_new_term(FTermKind kind, FType type, uint8_t rank, Position position) {
    FTerm *term = NEW(FTerm);
    term->kind = kind;
    term->type = type;
    term->rank = rank;
    term->position = position;
    return term;
}

FTerm *f_copy_term(const FTerm *term) {
    return arena_copy(term, sizeof *term);
}

FTermList f_term_list(size_t count, const FTerm *const *items) {
    return (FTermList){arena_copy(items, count * sizeof(const FTerm *)), count, count};
}

FTermList f_absent_terms(size_t count) {
    return (FTermList){arena_allocate(count * sizeof(const FTerm *)), count, count};
}

const FTerm *f_integer_term(uint8_t kind, int64_t value) {
    return f_whole_constant(f_plain_type(F_INTEGER, kind), value);
}

const FTerm *f_symbol_term(FSymbol *symbol, Position position) {
    if (symbol->kind == F_CONSTANT && symbol->value == NULL)
        f_refuse(position, "the value of the constant '%s' cannot be worked out", symbol->name);
    if (symbol->kind == F_CONSTANT && symbol->value->kind == F_TERM_CONSTANT) {
        FTerm *value = f_copy_term(symbol->value);
        value->position = position;
        return value;
    }
    FTerm *term = f_new_term(F_TERM_SYMBOL, symbol->type, symbol->shape.rank, position);
    term->symbol = symbol;
    if (symbol->kind == F_CONSTANT && symbol->type.category == F_CHARACTER)
        term->type.length = symbol->value->type.length;
    return term;
}

const FTerm *f_parenthesized(const FTerm *term) {
    const FTerm *value = f_constant_value(term);
    if (value != NULL)
        return value;
    FTerm *whole = f_new_term(F_TERM_PARENTHESES, term->type, term->rank, term->position);
    whole->operands = F_TERMS(term);
    return whole;
}

bool f_is_null_pointer(const FTerm *term) {
    return term->kind == F_TERM_INTRINSIC && term->intrinsic->formula == F_FORMULA_DISASSOCIATED;
}

static bool is_folded(const FTerm *term) {
    if (term->kind != F_TERM_STRUCTURE)
        return term->kind == F_TERM_CONSTANT ||
               (term->kind == F_TERM_ARRAY && term->extents != NULL);
    FOR_EACH (operand, term->operands) {
        if (*operand != NULL && !is_folded(*operand))
            return false;
    }
    return true;
}

static bool is_selection(const FTerm *term) {
    return term->kind == F_TERM_COMPONENT || term->kind == F_TERM_ELEMENT ||
           term->kind == F_TERM_SUBSTRING || term->kind == F_TERM_PART;
}

const FTerm *f_constant_value(const FTerm *term) {
    if (term == NULL || is_folded(term))
        return term;
    if (term->kind == F_TERM_SYMBOL)
        return term->symbol->kind == F_CONSTANT ? f_constant_value(term->symbol->value) : NULL;
    return is_selection(term) ? f_selected_constant(term) : NULL;
}

bool f_integer_value(const FTerm *term, int64_t *value) {
    if (term == NULL || term->kind != F_TERM_CONSTANT || term->type.category != F_INTEGER)
        return false;
    *value = term->integer;
    return true;
}

FSymbol *f_root_symbol(const FTerm *term) {
    while (is_selection(term))
        term = term->base;
    return term->kind == F_TERM_SYMBOL ? term->symbol : NULL;
}

void f_visit_term(const FTerm *term, FTermVisitor *visit, void *context) {
    if (term == NULL || !visit(term, context))
        return;
    f_visit_term(term->base, visit, context);
    FOR_EACH (operand, term->operands)
        f_visit_term(*operand, visit, context);
}

const char *f_term_text(const FTerm *term) {
    int64_t value = 0;
    if (term->syntax != NULL)
        return f_spelling(term->syntax);
    if (f_integer_value(term, &value))
        return arena_format("%" PRId64, value);
    switch (term->kind) {
    case F_TERM_SYMBOL:
        return term->symbol->name;
    case F_TERM_COMPONENT:
        return arena_format("%s%%%s", f_term_text(term->base), term->component->name);
    case F_TERM_ELEMENT:
    case F_TERM_SUBSTRING:
        return arena_format("%s(...)", f_term_text(term->base));
    case F_TERM_CONVERT:
    case F_TERM_PARENTHESES:
        return f_term_text(LIST_AT(term->operands, 0));
    case F_TERM_CALL:
        return arena_format("%s(...)", term->symbol->name);
    case F_TERM_INTRINSIC:
        return arena_format("%s(...)", term->intrinsic->name);
    default:
        return "...";
    }
}
