/* The values that data statements give (Fortran 2018, 8.6.7). A variable gets none if any set that
 * names it is beyond this file: one with a substring or a component among its objects. Elements
 * that no statement names are zero, as they are in gfortran's static storage. */
#include "front/fortran/names/scope.h"

typedef struct {
    FSymbol *variable;
    FTermList elements;
    int64_t lower[F_RANK_LIMIT], extents[F_RANK_LIMIT];
} Filling;

typedef struct {
    FScope *scope;
    const FDataSet *set;
    LIST(Filling *) fillings;
    GHashTable *by_name; /* Filling */
    GHashTable *failed;  /* names */
    size_t next_value;
    int64_t repeats;
    const FTerm *value;
} Reader;

static int64_t constant_integer(const FTerm *term, int64_t otherwise) {
    int64_t value = otherwise;
    if (term != NULL && !f_integer_value(term, &value))
        f_refuse(term->position, "a data statement needs a constant here");
    return value;
}

static int64_t written_integer(FScope *scope, const FSyntax *syntax, int64_t otherwise) {
    return constant_integer(syntax == NULL ? NULL : f_resolve(scope, syntax), otherwise);
}

static const FTerm *take_value(Reader *reader, Position position) {
    while (reader->repeats <= 0) {
        if (reader->next_value == reader->set->values.count)
            f_refuse(position, "this data statement has too few values");
        const FSyntax *syntax = reader->set->values.items[reader->next_value++];
        reader->repeats = 1;
        if (syntax->form == F_SYNTAX_BINARY && syntax->operation == F_MULTIPLY) {
            reader->repeats = written_integer(reader->scope, LIST_AT(syntax->operands, 0), 1);
            syntax = LIST_AT(syntax->operands, 1);
        }
        reader->value = f_resolve(reader->scope, syntax);
    }
    reader->repeats--;
    return reader->value;
}

static Filling *filling_of(Reader *reader, FSymbol *variable) {
    Filling *filling = f_table_find(reader->by_name, variable->name);
    if (filling != NULL)
        return filling;
    const FShape shape = variable->shape;
    if (variable->kind != F_VARIABLE || shape.kind > F_EXPLICIT)
        f_refuse(variable->position, "'%s' cannot be in a data statement", variable->name);
    filling = NEW(Filling);
    filling->variable = variable;
    for (uint8_t axis = 0; axis < shape.rank; axis++) {
        filling->lower[axis] = constant_integer(shape.bounds[axis].lower, 1);
        const int64_t upper = constant_integer(shape.bounds[axis].upper, 0);
        filling->extents[axis] = MAX(upper - filling->lower[axis] + 1, 0);
    }
    const int64_t size = f_extents_product(shape.rank, filling->extents);
    if (size > F_SPREAD_LIMIT)
        f_refuse(variable->position, "an initialized array may have at most %d elements",
                 F_SPREAD_LIMIT);
    filling->elements.items = arena_allocate((size_t)size * sizeof(const FTerm *));
    filling->elements.count = (size_t)size;
    f_table_set(&reader->by_name, variable->name, filling);
    LIST_APPEND(&reader->fillings, filling);
    return filling;
}

/* Fills what the first `rank` subscripts select, the last of them slowest. */
static void fill(Reader *reader, Filling *filling, const FTerm *object, uint8_t rank,
                 int64_t offset) {
    if (rank == 0) {
        LIST_AT(filling->elements, (size_t)offset) = f_initial_value(
            filling->variable->type, (FShape){0}, take_value(reader, object->position));
        return;
    }
    const int64_t lower = filling->lower[rank - 1];
    const int64_t extent = filling->extents[rank - 1];
    const FTerm *subscript =
        object->kind == F_TERM_ELEMENT ? LIST_AT(object->operands, rank - 1U) : NULL;
    int64_t range[] = {lower, lower + extent - 1, 1};
    if (subscript != NULL && subscript->kind != F_TERM_TRIPLET)
        range[0] = range[1] = constant_integer(subscript, 0);
    else if (subscript != NULL)
        for (size_t part = 0; part < COUNT_OF(range); part++)
            range[part] = constant_integer(LIST_AT(subscript->operands, part), range[part]);
    for (int64_t at = range[0]; range[2] > 0 ? at <= range[1] : at >= range[1]; at += range[2]) {
        if (at < lower || at >= lower + extent)
            f_refuse(object->position, "this subscript is out of bounds");
        fill(reader, filling, object, (uint8_t)(rank - 1), offset * extent + at - lower);
    }
}

static void read_objects(Reader *reader, FScope *scope, FSyntaxList objects);

static void read_loop(Reader *reader, FScope *scope, const FSyntax *loop) {
    const FSyntaxList range = loop->base->operands;
    const int64_t first = written_integer(scope, LIST_AT(range, 0), 1);
    const int64_t last = written_integer(scope, LIST_AT(range, 1), 0);
    const int64_t step = written_integer(scope, LIST_AT(range, 2), 1);
    if (step == 0 || ((__int128_t)last - first) / step > F_SPREAD_LIMIT)
        f_refuse(loop->position, "this implied do is too long");
    FScope *inner = f_index_scope(scope, loop->text, loop->position);
    inner->index->kind = F_CONSTANT;
    for (int64_t at = first; step > 0 ? at <= last : at >= last; at += step) {
        inner->index->value = f_integer_term(inner->index->type.kind, at);
        read_objects(reader, inner, loop->operands);
    }
}

static void read_objects(Reader *reader, FScope *scope, FSyntaxList objects) {
    FOR_EACH (syntax, objects) {
        if ((*syntax)->form == F_SYNTAX_IMPLIED_DO) {
            read_loop(reader, scope, *syntax);
            continue;
        }
        const FTerm *object = f_resolve(scope, *syntax);
        const FTerm *whole = object->kind == F_TERM_ELEMENT ? object->base : object;
        if (whole->kind != F_TERM_SYMBOL)
            f_refuse(object->position, "only variables, elements and sections get values here");
        fill(reader, filling_of(reader, whole->symbol), object, whole->rank, 0);
    }
}

static void read_set(void *context) {
    Reader *reader = context;
    reader->next_value = 0;
    reader->repeats = 0;
    read_objects(reader, reader->scope, reader->set->objects);
}

static bool note_failure(const FSyntax *syntax, void *context) {
    Reader *reader = context;
    if (syntax->form == F_SYNTAX_NAME)
        f_table_set(&reader->failed, syntax->text, syntax);
    return true;
}

static void finish_filling(const Filling *filling) {
    FSymbol *variable = filling->variable;
    const FType type = variable->type;
    const FTerm *zero = NULL;
    if (type.category == F_INTEGER || type.category == F_LOGICAL)
        zero = f_whole_constant(type, 0);
    else if (type.category == F_REAL || type.category == F_COMPLEX)
        zero = f_number_constant(type, 0, 0);
    FOR_EACH (element, filling->elements) {
        if (*element == NULL && zero == NULL)
            return;
        if (*element == NULL)
            *element = zero;
    }
    variable->value =
        f_folded_array(type, variable->shape.rank, filling->extents, filling->elements);
}

void f_read_data(FScope *scope) {
    if (scope->has_read_data)
        return;
    scope->has_read_data = true;
    Reader reader = {.scope = scope};
    FOR_EACH (set, scope->data) {
        reader.set = set;
        if (f_attempt_quietly(read_set, &reader))
            continue;
        FOR_EACH (object, set->objects)
            f_visit_syntax(*object, note_failure, &reader);
    }
    FOR_EACH (statement, scope->unreadable)
        if ((*statement)->kind == F_DATA)
            return;
    FOR_EACH (filling, reader.fillings)
        if (f_table_find(reader.failed, (*filling)->variable->name) == NULL)
            finish_filling(*filling);
}
