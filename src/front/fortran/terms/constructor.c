/* Array constructors, with their implied do loops, and structure constructors. */
#include "front/fortran/terms/resolver.h"

#include <glib.h>
#include <string.h>

/* Folded steps of implied do loops, each of which costs kilobytes. A statement can do with a loop
 * instead, but for characters, so the long loops of a file's statements share one allowance. */
enum { MOST_STEPS = 4 * F_FOLDED_LIMIT, MOST_FREE_STEPS = 256 };

typedef struct {
    FType type;
    bool has_type;
    bool converts; /* the type was written */
    size_t steps;  /* of implied do loops, so far */
} Constructor;

static const FTerm *item_value(Constructor *constructor, FScope *scope, const FSyntax *syntax) {
    const FTerm *item = f_resolve(scope, syntax);
    if (!constructor->has_type) {
        constructor->type = item->type;
        constructor->type.is_polymorphic = false;
        constructor->has_type = true;
    }
    const FType type = constructor->type;
    if (!constructor->converts &&
        (item->type.category != type.category || item->type.kind != type.kind))
        f_refuse(syntax->position, "'%s' is %s, in an array constructor of %s", f_spelling(syntax),
                 f_type_text(item->type), f_type_text(type));
    return f_convert(type, item);
}

static const FTerm *loop_range(FScope *scope, const FSyntax *loop) {
    FTerm *triplet = f_new_term(F_TERM_TRIPLET, f_plain_type(F_INTEGER, 8), 1, loop->position);
    FOR_EACH (part, loop->base->operands) {
        LIST_APPEND(&triplet->operands,
                    *part == NULL ? NULL
                                  : f_resolve_integer(scope, *part, "a bound of an implied do"));
    }
    int64_t step = 0;
    if (f_integer_value(LIST_AT(triplet->operands, 2), &step) && step == 0)
        f_refuse(loop->position, "the step of an implied do cannot be zero");
    return triplet;
}

static FTermList resolve_items(Constructor *constructor, FScope *scope, FSyntaxList items);

static const FTerm *loop_term(Constructor *constructor, FScope *scope, const FSyntax *syntax) {
    FScope *inner = f_index_scope(scope, syntax->text, syntax->position);
    const FTermList items = resolve_items(constructor, inner, syntax->operands);
    FTerm *loop = f_new_term(F_TERM_IMPLIED_DO, constructor->type, 1, syntax->position);
    loop->syntax = syntax;
    loop->symbol = f_lookup(inner, syntax->text, syntax->position);
    loop->base = loop_range(scope, syntax);
    loop->operands = items;
    return loop;
}

static FTermList resolve_items(Constructor *constructor, FScope *scope, FSyntaxList items) {
    FTermList terms = {0};
    FOR_EACH (item, items) {
        LIST_APPEND(&terms, (*item)->form == F_SYNTAX_IMPLIED_DO
                                ? loop_term(constructor, scope, *item)
                                : item_value(constructor, scope, *item));
    }
    return terms;
}

static bool add_elements(const FTerm *item, FTermList *elements) {
    const FTerm *value = f_constant_value(item);
    if (value == NULL ||
        (value->rank > 0 && elements->count + value->operands.count > F_FOLDED_LIMIT))
        return false;
    for (size_t index = 0; index < (value->rank == 0 ? 1 : value->operands.count); index++)
        LIST_APPEND(elements, f_element_of(value, index));
    return true;
}

static bool may_take_steps(Constructor *constructor, const FScope *scope, const FSyntax *loop,
                           size_t steps) {
    constructor->steps += steps;
    const bool needs_values = loop->is_in_initializer || constructor->type.category == F_CHARACTER;
    return constructor->steps <= MOST_FREE_STEPS ||
           (needs_values ? constructor->steps <= MOST_STEPS : f_spend_folding_steps(scope, steps));
}

/* Resolves the loop's items anew for each value, in a scope where its index is a constant. */
static bool unroll(Constructor *constructor, FScope *scope, const FSyntax *loop,
                   FTermList *elements) {
    const FTermList range = loop_range(scope, loop)->operands;
    int64_t first = 0;
    int64_t last = 0;
    int64_t step = 1;
    if (!f_integer_value(LIST_AT(range, 0), &first) || !f_integer_value(LIST_AT(range, 1), &last) ||
        (LIST_AT(range, 2) != NULL && !f_integer_value(range.items[2], &step)))
        return false;
    const __int128_t trips = ((__int128_t)last - first + step) / step;
    if (trips > F_FOLDED_LIMIT || !may_take_steps(constructor, scope, loop, (size_t)MAX(trips, 0)))
        return false;
    FScope *inner = f_index_scope(scope, loop->text, loop->position);
    FSymbol *index = f_lookup(inner, loop->text, loop->position);
    index->kind = F_CONSTANT;
    for (int64_t trip = 0; trip < trips; trip++) {
        index->value = f_integer_term(index->type.kind, (int64_t)(first + (__int128_t)trip * step));
        if (elements->count >= F_FOLDED_LIMIT)
            return false;
        FOR_EACH (item, loop->operands) {
            if (!((*item)->form == F_SYNTAX_IMPLIED_DO
                      ? unroll(constructor, inner, *item, elements)
                      : add_elements(item_value(constructor, inner, *item), elements)))
                return false;
        }
    }
    return true;
}

const FTerm *f_resolve_constructor(FScope *scope, const FSyntax *syntax) {
    Constructor constructor = {.has_type = syntax->type != NULL, .converts = syntax->type != NULL};
    if (constructor.has_type)
        constructor.type = f_resolve_type(scope, syntax->type, syntax->position);
    const FTermList items = resolve_items(&constructor, scope, syntax->operands);
    if (!constructor.has_type)
        f_refuse(syntax->position, "an empty array constructor needs a type");
    FTermList elements = {0};
    bool is_constant = true;
    FOR_EACH (item, items) {
        is_constant = is_constant && ((*item)->kind == F_TERM_IMPLIED_DO
                                          ? unroll(&constructor, scope, (*item)->syntax, &elements)
                                          : add_elements(*item, &elements));
    }
    if (is_constant)
        return f_folded_vector(constructor.type, elements);
    FTerm *array = f_new_term(F_TERM_ARRAY, constructor.type, 1, syntax->position);
    array->operands = items;
    return array;
}

static bool is_parent(const FDerived *derived, const FComponent *component) {
    return derived->parent != NULL && component == derived->components.items[0];
}

/* In the order that values with no keyword follow: inherited ones first. */
static void add_component_names(const FDerived *derived, StringList *names, Position position) {
    f_complete(derived, position);
    FOR_EACH (component, derived->components) {
        if (is_parent(derived, *component))
            add_component_names(derived->parent, names, position);
        else
            LIST_APPEND(names, (*component)->name);
    }
}

/* Removes the value with this keyword, and returns it. */
static const FTerm *take_value(FActualList values, const char *name) {
    FOR_EACH (value, values) {
        if (value->term != NULL && strcmp(value->keyword, name) == 0) {
            const FTerm *term = value->term;
            value->term = NULL;
            return term;
        }
    }
    return NULL;
}

static const FTerm *component_value(const FComponent *component, const FTerm *value) {
    if (value == NULL || f_is_null_pointer(value))
        return NULL;
    if ((component->attributes & F_POINTER) != 0)
        return value;
    if (value->rank != 0 && value->rank != component->shape.rank)
        f_refuse(value->position, "'%s' has rank %d, but the component '%s' has rank %d",
                 f_term_text(value), value->rank, component->name, component->shape.rank);
    if ((component->attributes & F_ALLOCATABLE) == 0 && f_constant_value(value) != NULL)
        return f_initial_value(component->type, component->shape, value);
    return f_convert(component->type, value);
}

static const FTerm *build_structure(const FDerived *derived, FActualList values,
                                    Position position) {
    FTerm *term = f_new_term(F_TERM_STRUCTURE, (FType){.category = F_DERIVED, .derived = derived},
                             0, position);
    FOR_EACH (each, derived->components) {
        const FComponent *component = *each;
        const FTerm *value = take_value(values, component->name);
        if (value == NULL)
            value = is_parent(derived, component)
                        ? build_structure(derived->parent, values, position)
                        : component->initializer;
        if (value == NULL && (component->attributes & (F_ALLOCATABLE | F_POINTER)) == 0)
            f_refuse(position, "the component '%s' of '%s' is given no value", component->name,
                     derived->name);
        LIST_APPEND(&term->operands, component_value(component, value));
    }
    return term;
}

const FTerm *f_structure_term(const FDerived *derived, FActualList actuals, Position position) {
    StringList names = {0};
    add_component_names(derived, &names, position);
    if (actuals.count > names.count)
        f_refuse(position, "'%s' has only %zu components", derived->name, names.count);
    FActualList values = {0};
    FOR_EACH (actual, actuals) {
        const bool is_whole_parent = values.count == 0 && derived->parent != NULL &&
                                     actual->term->type.derived == derived->parent;
        const char *name =
            is_whole_parent ? derived->components.items[0]->name : LIST_AT(names, values.count);
        LIST_APPEND(&values,
                    (FActual){actual->keyword != NULL ? actual->keyword : name, actual->term});
    }
    const FTerm *term = build_structure(derived, values, position);
    FOR_EACH (value, values) {
        if (value->term != NULL)
            f_refuse(value->term->position, "'%s' has no component '%s' that still needs a value",
                     derived->name, value->keyword);
    }
    return term;
}
