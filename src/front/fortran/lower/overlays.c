/* Works out the offsets of designators, and follows equivalence sets to a common block. */
#include "front/fortran/lower/overlays.h"

static const FBytes unknown = {0, INT64_MAX, false};

static bool element_size(FType type, Position position, int64_t *size) {
    int64_t length = 1;
    if (type.is_polymorphic ||
        (type.category == F_CHARACTER && !f_integer_value(type.length, &length)))
        return false;
    return !__builtin_mul_overflow(f_ir_type(type, position)->size, MAX(length, 0), size);
}

static FBytes whole_variable(const FTerm *term) {
    int64_t size = 0;
    if (!element_size(term->type, term->position, &size))
        return unknown;
    for (uint8_t axis = 0; axis < term->rank; axis++) {
        int64_t extent = 0;
        if (!f_constant_extent(term, axis, &extent) || __builtin_mul_overflow(size, extent, &size))
            return unknown;
    }
    return (FBytes){0, size, true};
}

static FBytes element_of(const FTerm *term, FBytes array) {
    int64_t size = 0;
    if (term->base->kind != F_TERM_SYMBOL || term->base->symbol->shape.kind != F_EXPLICIT ||
        !element_size(term->type, term->position, &size))
        return array;
    int64_t start = 0;
    int64_t stride = size;
    for (uint8_t axis = 0; axis < term->base->rank; axis++) {
        int64_t index = 0;
        int64_t lower = 0;
        int64_t extent = 0;
        if (!f_integer_value(LIST_AT(term->operands, axis), &index) ||
            !f_integer_value(term->base->symbol->shape.bounds[axis].lower, &lower) ||
            !f_constant_extent(term->base, axis, &extent) ||
            __builtin_sub_overflow(index, lower, &index) || index < 0 || index >= extent)
            return array;
        start += index * stride;
        stride *= extent;
    }
    return (FBytes){start, start + size, true};
}

static FBytes bytes_of(const FTerm *term) {
    if (term->kind == F_TERM_SYMBOL)
        return whole_variable(term);
    const FBytes outer = term->base == NULL ? unknown : bytes_of(term->base);
    if (outer.is_known && term->kind == F_TERM_ELEMENT)
        return element_of(term, outer);
    if (!outer.is_known || term->kind != F_TERM_COMPONENT || term->component->field == NULL ||
        outer.end - outer.start != f_ir_type(term->base->type, term->position)->size)
        return outer;
    const IrField *field = term->component->field;
    return (FBytes){outer.start + field->offset, outer.start + field->offset + field->type->size,
                    true};
}

typedef struct {
    const FTerm *designator;
    FBytes bytes;
} Measure;

static void measure(void *context) {
    Measure *result = context;
    result->bytes = bytes_of(result->designator);
}

FBytes f_designated_bytes(const FTerm *designator) {
    Measure result = {designator, unknown};
    f_attempt_quietly(measure, &result);
    return result.bytes;
}

static FCommonPlace placed_at(const char *block, int64_t offset, const FSymbol *variable) {
    const FBytes bytes = f_designated_bytes(f_symbol_term((FSymbol *)variable, variable->position));
    return (FCommonPlace){block,
                          bytes.is_known ? (FBytes){offset, offset + bytes.end, true} : unknown};
}

typedef struct {
    const FSymbol *variable;
    FSymbolList *visited;
    FCommonPlace place;
} Tie;

static FCommonPlace find_place(const FSymbol *variable, FSymbolList *visited);

static bool is_visited(const FSymbolList *visited, const FSymbol *variable) {
    FOR_EACH (item, *visited)
        if (*item == variable)
            return true;
    return false;
}

static bool names_variable(const FSyntax *object, const FSymbol *variable) {
    while (object->form == F_SYNTAX_APPLY)
        object = object->base;
    return object->form == F_SYNTAX_NAME && g_str_equal(object->text, variable->name);
}

static void follow_set(Tie *tie, FSyntaxList set, const FSyntax *own_object) {
    FScope *scope = tie->variable->scope;
    const FTerm *own = f_resolve(scope, own_object);
    FOR_EACH (object, set) {
        const FTerm *other = f_resolve(scope, *object);
        const FSymbol *root = f_root_symbol(other);
        if (tie->place.block != NULL || root == NULL || is_visited(tie->visited, root))
            continue;
        const FCommonPlace place = find_place(root, tie->visited);
        const FBytes here = f_designated_bytes(own);
        const FBytes there = f_designated_bytes(other);
        const bool is_known = place.bytes.is_known && here.is_known && there.is_known &&
                              own->type.category != F_CHARACTER;
        tie->place = is_known ? placed_at(place.block, place.bytes.start + there.start - here.start,
                                          tie->variable)
                              : (FCommonPlace){place.block, unknown};
    }
}

static void follow_sets(void *context) {
    Tie *tie = context;
    const FStatementList statements = f_scope_unit(tie->variable->scope)->statements;
    FOR_EACH (statement, statements) {
        if ((*statement)->kind != F_EQUIVALENCE)
            continue;
        FOR_EACH (set, (*statement)->operands)
            FOR_EACH (object, (*set)->operands)
                if (names_variable(*object, tie->variable))
                    follow_set(tie, (*set)->operands, *object);
    }
}

static FCommonPlace find_place(const FSymbol *variable, FSymbolList *visited) {
    if (variable->common != NULL)
        return placed_at(variable->linker_name, variable->offset, variable);
    Tie tie = {variable, visited, {NULL, unknown}};
    LIST_APPEND(visited, (FSymbol *)variable);
    if ((variable->attributes & F_EQUIVALENCED) != 0 && variable->scope != NULL)
        f_attempt_quietly(follow_sets, &tie);
    return tie.place;
}

FCommonPlace f_common_place(const FSymbol *variable) {
    FSymbolList visited = {0};
    return find_place(variable, &visited);
}
