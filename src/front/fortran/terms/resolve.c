/* From syntax to terms: decides what each form of expression stands for. */
#include "front/fortran/terms/resolver.h"

static bool is_data(const FSymbol *symbol) {
    return symbol->kind == F_VARIABLE || symbol->kind == F_CONSTANT;
}

static const FTerm *resolve_name(FScope *scope, const FSyntax *syntax) {
    FSymbol *symbol = f_variable(scope, syntax->text, syntax->position);
    if (!is_data(symbol))
        f_refuse(syntax->position, "'%s' is a %s, not a value", syntax->text,
                 symbol->kind == F_TYPE_NAME ? "type" : "procedure");
    return f_symbol_term(symbol, syntax->position);
}

static _Noreturn void refuse_member(const FTerm *object, const FSyntax *member) {
    f_refuse(member->position, "'%s' is %s, which has no component '%s'", f_spelling(member->base),
             f_type_text(object->type), member->text);
}

static const FTerm *resolve_member(FScope *scope, const FSyntax *syntax) {
    const FTerm *object = f_resolve(scope, syntax->base);
    const FTerm *term = f_member_term(scope, object, syntax, false);
    if (term == NULL)
        refuse_member(object, syntax);
    return term;
}

static const FTerm *written_as(const FTerm *term, const FSyntax *syntax) {
    FTerm *copy = f_copy_term(term);
    copy->syntax = syntax;
    copy->position = syntax->position;
    return copy;
}

static bool has_range(FSyntaxList operands) {
    FOR_EACH (operand, operands) {
        if ((*operand)->form == F_SYNTAX_RANGE)
            return true;
    }
    return false;
}

static const FTerm *apply_name(FScope *scope, const FSyntax *syntax) {
    const FSyntax *name = syntax->base;
    FSymbol *symbol = f_lookup(scope, name->text, name->position);
    if (symbol != NULL && is_data(symbol) &&
        (symbol->shape.rank > 0 || has_range(syntax->operands)))
        return f_subscripted(scope, written_as(f_symbol_term(symbol, name->position), name),
                             syntax);
    if (symbol == NULL && has_range(syntax->operands))
        f_refuse(name->position, "'%s' is not declared as an array", name->text);
    return f_named_reference(scope, symbol, name->text, f_resolve_actuals(scope, syntax->operands),
                             true, syntax->position);
}

static const FTerm *resolve_apply(FScope *scope, const FSyntax *syntax) {
    const FSyntax *base = syntax->base;
    if (base->form == F_SYNTAX_NAME)
        return apply_name(scope, syntax);
    if (base->form != F_SYNTAX_MEMBER)
        return f_subscripted(scope, f_resolve(scope, base), syntax);
    const FTerm *object = f_resolve(scope, base->base);
    const FTerm *member = f_member_term(scope, object, base, true);
    if (member != NULL)
        return f_subscripted(scope, written_as(member, base), syntax);
    if (object->type.category != F_DERIVED ||
        f_find_binding(object->type.derived, base->text, base->position) == NULL)
        refuse_member(object, base);
    return f_bound_reference(object, base->text, f_resolve_actuals(scope, syntax->operands), true,
                             syntax->position);
}

static const FTerm *defined_operation(FScope *scope, const FSyntax *syntax, FTermList operands) {
    const FTerm *call = f_defined_operation(scope, arena_format("operator(%s)", syntax->text),
                                            operands, syntax->position);
    if (call != NULL)
        return call;
    f_conforming_rank(operands, syntax->position);
    const char *first = f_type_text(LIST_AT(operands, 0)->type);
    if (operands.count == 1)
        f_refuse(syntax->position, "the operator %s is not defined for %s", syntax->text, first);
    f_refuse(syntax->position, "the operator %s is not defined for %s and %s", syntax->text, first,
             f_type_text(LIST_AT(operands, 1)->type));
}

static const FTerm *resolve_operation(FScope *scope, const FSyntax *syntax) {
    const FOperator operation = syntax->operation;
    const FTerm *left = f_resolve(scope, LIST_AT(syntax->operands, 0));
    const FTerm *right =
        syntax->form == F_SYNTAX_BINARY ? f_resolve(scope, LIST_AT(syntax->operands, 1)) : NULL;
    if (!f_is_intrinsic_operation(operation, left, right))
        return defined_operation(scope, syntax,
                                 right == NULL ? F_TERMS(left) : F_TERMS(left, right));
    if (right == NULL)
        return f_unary_term(operation, left, syntax->position);
    const FTerm *term = f_binary_term(operation, left, right, syntax->position);
    const bool compares = operation >= F_EQUAL && operation <= F_GREATER_EQUAL;
    return compares ? f_convert(f_default_type(f_scope_options(scope), F_LOGICAL), term) : term;
}

static const FTerm *resolve_form(FScope *scope, const FSyntax *syntax) {
    switch (syntax->form) {
    case F_SYNTAX_NAME:
        return resolve_name(scope, syntax);
    case F_SYNTAX_APPLY:
        return resolve_apply(scope, syntax);
    case F_SYNTAX_MEMBER:
        return resolve_member(scope, syntax);
    case F_SYNTAX_UNARY:
    case F_SYNTAX_BINARY:
        return resolve_operation(scope, syntax);
    case F_SYNTAX_PARENTHESES:
        return f_parenthesized(f_resolve(scope, LIST_AT(syntax->operands, 0)));
    case F_SYNTAX_CONSTRUCTOR:
        return f_resolve_constructor(scope, syntax);
    case F_SYNTAX_RANGE:
    case F_SYNTAX_STAR:
    case F_SYNTAX_IMPLIED_DO:
        f_refuse(syntax->position, "'%s' cannot stand here, where a value is needed",
                 f_spelling(syntax));
    default:
        return f_resolve_literal(scope, syntax);
    }
}

const FTerm *f_resolve(FScope *scope, const FSyntax *syntax) {
    return written_as(resolve_form(scope, syntax), syntax);
}

const FTerm *f_resolve_integer(FScope *scope, const FSyntax *syntax, const char *role) {
    const FTerm *term = f_resolve(scope, syntax);
    if (term->type.category != F_INTEGER || term->rank != 0)
        f_refuse(syntax->position, "%s must be a scalar integer, but '%s' is %s%s", role,
                 f_spelling(syntax), term->rank > 0 ? "an array of " : "", f_type_text(term->type));
    return term;
}

const FTerm *f_resolve_condition(FScope *scope, const FSyntax *syntax) {
    const FTerm *term = f_resolve(scope, syntax);
    if (term->type.category != F_LOGICAL || term->rank != 0)
        f_refuse(syntax->position, "a condition must be a scalar logical, but '%s' is %s%s",
                 f_spelling(syntax), term->rank > 0 ? "an array of " : "", f_type_text(term->type));
    return term;
}

static const FTerm *resolve_subroutine(FScope *scope, const FSyntax *callee,
                                       FSyntaxList arguments) {
    if (callee->form == F_SYNTAX_NAME)
        return f_named_reference(scope, f_lookup(scope, callee->text, callee->position),
                                 callee->text, f_resolve_actuals(scope, arguments), false,
                                 callee->position);
    if (callee->form != F_SYNTAX_MEMBER)
        f_refuse(callee->position, "'%s' is not a subroutine", f_spelling(callee));
    const FTerm *object = f_resolve(scope, callee->base);
    if (f_member_term(scope, object, callee, true) != NULL || object->type.category != F_DERIVED)
        f_refuse(callee->position, "'%s' is not a subroutine", f_spelling(callee));
    return f_bound_reference(object, callee->text, f_resolve_actuals(scope, arguments), false,
                             callee->position);
}

const FTerm *f_resolve_call(FScope *scope, const FSyntax *syntax) {
    return written_as(syntax->form == F_SYNTAX_APPLY
                          ? resolve_subroutine(scope, syntax->base, syntax->operands)
                          : resolve_subroutine(scope, syntax, (FSyntaxList){0}),
                      syntax);
}
