/* Elements, sections, substrings, components and parts. One that is a constant scalar of intrinsic
 * type is folded; other parts of constants stay designators, which keeps their bounds. */
#include "front/fortran/terms/resolver.h"

#include <glib.h>
#include <string.h>

static const FTerm *folded(const FTerm *designator) {
    const FTerm *value = designator->rank == 0 && designator->type.category != F_DERIVED
                             ? f_constant_value(designator)
                             : NULL;
    return value != NULL ? value : designator;
}

/* gfortran takes a real subscript too, as old programs have them. */
static const FTerm *subscript_value(FScope *scope, const FSyntax *syntax, uint8_t greatest_rank) {
    if (syntax == NULL)
        return NULL;
    const FTerm *term = f_resolve(scope, syntax);
    if (term->type.category == F_REAL)
        term = f_convert(f_default_type(f_scope_options(scope), F_INTEGER), term);
    if (term->type.category != F_INTEGER)
        f_refuse(syntax->position, "the subscript '%s' is %s, not an integer", f_spelling(syntax),
                 f_type_text(term->type));
    if (term->rank > greatest_rank)
        f_refuse(syntax->position, "the subscript '%s' cannot have rank %d", f_spelling(syntax),
                 term->rank);
    return term;
}

static const FTerm *resolve_subscript(FScope *scope, const FSyntax *syntax) {
    if (syntax->keyword != NULL)
        f_refuse(syntax->position, "a subscript cannot have the keyword '%s'", syntax->keyword);
    if (syntax->form != F_SYNTAX_RANGE)
        return subscript_value(scope, syntax, 1);
    FTerm *triplet = f_new_term(F_TERM_TRIPLET, f_plain_type(F_INTEGER, 8), 1, syntax->position);
    triplet->syntax = syntax;
    FOR_EACH (part, syntax->operands)
        LIST_APPEND(&triplet->operands, subscript_value(scope, *part, 0));
    int64_t step = 0;
    if (f_integer_value(LIST_AT(triplet->operands, 2), &step) && step == 0)
        f_refuse(syntax->position, "the stride of a section cannot be zero");
    return triplet;
}

static const FTerm *element_term(FScope *scope, const FTerm *base, const FSyntax *syntax) {
    if (syntax->operands.count != base->rank)
        f_refuse(syntax->position, "'%s' has rank %d, but %zu subscript%s",
                 f_spelling(syntax->base), base->rank, syntax->operands.count,
                 syntax->operands.count == 1 ? "" : "s");
    FTerm *term = f_new_term(F_TERM_ELEMENT, base->type, 0, syntax->position);
    term->base = base;
    FOR_EACH (operand, syntax->operands) {
        const FTerm *subscript = resolve_subscript(scope, *operand);
        LIST_APPEND(&term->operands, subscript);
        term->rank += subscript->rank;
    }
    const uint8_t outer_rank = base->kind == F_TERM_COMPONENT ? base->base->rank : 0;
    if (outer_rank > 0 && term->rank > 0)
        f_refuse(syntax->position, "only one part of '%s' may be an array", f_spelling(syntax));
    term->rank += outer_rank;
    return folded(term);
}

static FType substring_type(const FTerm *whole, const FTerm *first, const FTerm *last) {
    int64_t from = 1;
    int64_t to = 0;
    if (first != NULL && last != NULL && first->kind == F_TERM_SYMBOL &&
        last->kind == F_TERM_SYMBOL && first->symbol == last->symbol)
        return f_character_type(1);
    const bool is_known = (first == NULL || f_integer_value(first, &from)) &&
                          f_integer_value(last != NULL ? last : whole->type.length, &to);
    const __int128_t length = (__int128_t)to - from + 1;
    return f_character_type(is_known ? (int64_t)CLAMP(length, 0, INT64_MAX) : -1);
}

static const FTerm *substring_term(FScope *scope, const FTerm *base, const FSyntax *syntax) {
    const FSyntax *range = syntax->operands.count == 1 ? syntax->operands.items[0] : NULL;
    if (base->type.category != F_CHARACTER)
        f_refuse(syntax->position, "'%s' is not an array", f_spelling(syntax->base));
    if (range == NULL || range->form != F_SYNTAX_RANGE || LIST_AT(range->operands, 2) != NULL)
        f_refuse(syntax->position, "a substring of '%s' is written (first:last)",
                 f_spelling(syntax->base));
    const FTerm *first = subscript_value(scope, range->operands.items[0], 0);
    const FTerm *last = subscript_value(scope, range->operands.items[1], 0);
    FTerm *term = f_new_term(F_TERM_SUBSTRING, substring_type(base, first, last), base->rank,
                             syntax->position);
    term->base = base;
    term->operands = F_TERMS(first, last);
    return folded(term);
}

const FTerm *f_subscripted(FScope *scope, const FTerm *base, const FSyntax *syntax) {
    const bool is_array = base->kind == F_TERM_COMPONENT
                              ? base->component->shape.rank > 0
                              : base->kind == F_TERM_SYMBOL && base->rank > 0;
    return is_array ? element_term(scope, base, syntax) : substring_term(scope, base, syntax);
}

static const FTerm *component_term(const FTerm *object, const FComponent *component,
                                   Position position) {
    const uint8_t rank = component->shape.rank > 0 ? component->shape.rank : object->rank;
    if (object->rank > 0 && (component->attributes & (F_POINTER | F_ALLOCATABLE)) != 0)
        f_refuse(position, "the pointer or allocatable '%s' cannot be selected from an array",
                 component->name);
    FTerm *term = f_new_term(F_TERM_COMPONENT, component->type, rank, position);
    term->base = object;
    term->component = component;
    return term;
}

static const FTerm *inquiry_member(FScope *scope, const FTerm *object, const FSyntax *member) {
    const bool is_imaginary = strcmp(member->text, "im") == 0;
    if (object->type.category == F_COMPLEX && (is_imaginary || strcmp(member->text, "re") == 0)) {
        FTerm *part = f_new_term(F_TERM_PART, f_plain_type(F_REAL, object->type.kind), object->rank,
                                 member->position);
        part->base = object;
        part->integer = is_imaginary;
        return folded(part);
    }
    if (strcmp(member->text, "kind") == 0 ||
        (object->type.category == F_CHARACTER && strcmp(member->text, "len") == 0))
        return f_intrinsic_term(f_scope_options(scope), member->text, F_TERMS(object),
                                member->position);
    return NULL;
}

const FTerm *f_member_term(FScope *scope, const FTerm *object, const FSyntax *member,
                           bool is_subscripted) {
    if (object->type.category != F_DERIVED)
        return inquiry_member(scope, object, member);
    const FComponentList path =
        f_find_component(object->type.derived, member->text, member->position);
    if (path.count == 0)
        return NULL;
    const FTerm *term = object;
    FOR_EACH (component, path)
        term = component_term(term, *component, member->position);
    if ((term->component->attributes & F_EXTERNAL) != 0)
        f_refuse(member->position, "the procedure pointer '%s' is not supported in device code",
                 f_spelling(member));
    if (!is_subscripted && object->rank > 0 && term->component->shape.rank > 0)
        f_refuse(member->position, "only one part of '%s' may be an array", f_spelling(member));
    return folded(term);
}
