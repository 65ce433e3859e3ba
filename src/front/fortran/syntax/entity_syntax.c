/* Attributes, and the entities that a declaration lists (Fortran 2018, 8.2 and 8.5). */
#include "front/fortran/syntax/reading.h"

#include <string.h>

typedef enum { NOTHING, SHAPE, COSHAPE, BINDING_NAME, OTHER_NAME, TYPE_PARAMETER } Sequel;

static const struct {
    const char *pattern;
    FAttributes attributes;
    Sequel sequel;
} attribute_forms[] = {
    {"allocatable", F_ALLOCATABLE, NOTHING},
    {"pointer", F_POINTER, NOTHING},
    {"target", F_TARGET, NOTHING},
    {"contiguous", F_CONTIGUOUS, NOTHING},
    {"optional", F_OPTIONAL, NOTHING},
    {"value", F_VALUE, NOTHING},
    {"intent ( in )", F_INTENT_IN, NOTHING},
    {"intent ( out )", F_INTENT_OUT, NOTHING},
    {"intent ( in out )", F_INTENT_IN | F_INTENT_OUT, NOTHING},
    {"parameter", F_PARAMETER, NOTHING},
    {"save", F_SAVE, NOTHING},
    {"static", F_SAVE, NOTHING},
    {"automatic", 0, NOTHING},
    {"volatile", F_VOLATILE, NOTHING},
    {"asynchronous", 0, NOTHING},
    {"protected", 0, NOTHING},
    {"external", F_EXTERNAL, NOTHING},
    {"intrinsic", F_INTRINSIC, NOTHING},
    {"public", F_PUBLIC, NOTHING},
    {"private", F_PRIVATE, NOTHING},
    {"dimension", 0, SHAPE},
    {"codimension", F_CODIMENSION, COSHAPE},
    {"bind", F_BIND, BINDING_NAME},
    {"abstract", 0, NOTHING},
    {"extends", 0, OTHER_NAME},
    {"pass", 0, OTHER_NAME},
    {"nopass", F_NOPASS, NOTHING},
    {"deferred", F_DEFERRED, NOTHING},
    {"non_overridable", F_NON_OVERRIDABLE, NOTHING},
    {"kind", 0, TYPE_PARAMETER},
    {"len", 0, TYPE_PARAMETER},
};

FDeclaration *f_new_declaration(FReading *reading) {
    FDeclaration *declaration = NEW(FDeclaration);
    reading->statement->declaration = declaration;
    return declaration;
}

static FShapeSyntax read_shape(FCursor *cursor) {
    if (f_accept(cursor, "( .. )"))
        return (FShapeSyntax){.is_assumed_rank = true};
    const size_t after = f_after_group(cursor);
    const FShapeSyntax shape = {.dimensions = f_read_arguments(cursor)};
    cursor->at = after;
    return shape;
}

/* "(" "c" [ "," "name" "=" expression ] ")" */
const FSyntax *f_read_binding_name(FCursor *cursor) {
    f_expect(cursor, "( c");
    const FSyntax *name = f_accept(cursor, ", name =") ? f_read_expression(cursor) : NULL;
    f_expect(cursor, ")");
    return name;
}

bool f_accept_attribute(FCursor *cursor, FDeclaration *declaration, FShapeSyntax *shape) {
    size_t index = 0;
    while (index < COUNT_OF(attribute_forms) && !f_accept(cursor, attribute_forms[index].pattern))
        index++;
    if (index == COUNT_OF(attribute_forms))
        return false;
    declaration->attributes |= attribute_forms[index].attributes;
    const Sequel sequel = attribute_forms[index].sequel;
    if (sequel == SHAPE && f_peek(cursor) == '(') {
        *shape = read_shape(cursor);
    } else if (sequel == COSHAPE && f_peek(cursor) == '[') {
        cursor->at = f_after_group(cursor);
    } else if (sequel == BINDING_NAME) {
        declaration->binding_name = f_read_binding_name(cursor);
    } else if (sequel == OTHER_NAME && f_accept(cursor, "(")) {
        declaration->other_name = f_expect_name(cursor);
        f_expect(cursor, ")");
    } else if (sequel == TYPE_PARAMETER) {
        f_note_problem(cursor, "parameterized derived types are not supported");
    }
    return true;
}

/* attributes: { "," attribute } [ "::" ]. Without the colons, a comma leads to the entities. */
void f_read_attributes(FCursor *cursor, FDeclaration *declaration, FShapeSyntax *shape) {
    FCursor colons = *cursor;
    colons.at = f_find_outside(cursor, ":=/");
    if (!f_accept(&colons, "::")) {
        f_accept(cursor, ",");
        return;
    }
    while (f_accept(cursor, ","))
        if (!f_accept_attribute(cursor, declaration, shape))
            f_fail(cursor, "an attribute");
    f_expect(cursor, "::");
    cursor->at = colons.at;
}

const char *f_read_generic_name(FCursor *cursor) {
    static const char *const fixed_names[][2] = {
        {"assignment ( = )", "assignment(=)"},
        {"read ( formatted )", "read(formatted)"},
        {"read ( unformatted )", "read(unformatted)"},
        {"write ( formatted )", "write(formatted)"},
        {"write ( unformatted )", "write(unformatted)"},
    };
    for (size_t index = 0; index < COUNT_OF(fixed_names); index++)
        if (f_accept(cursor, fixed_names[index][0]))
            return fixed_names[index][1];
    FCursor ahead = *cursor;
    FOperator operation = F_DEFINED;
    const char *name =
        f_accept(&ahead, "operator (") ? f_accept_operator(&ahead, &operation) : NULL;
    if (name == NULL || !f_accept(&ahead, ")"))
        return f_expect_name(cursor);
    *cursor = ahead;
    return arena_format("operator(%s)", name);
}

static const FSyntax *read_old_initializer(FCursor *cursor, size_t start) {
    const FSyntaxList values = f_read_values(cursor);
    FSyntax *constructor = f_new_syntax(cursor, F_SYNTAX_CONSTRUCTOR, start);
    constructor->operands = values;
    return constructor;
}

/* entity: name [ shape ] [ coshape ] [ "*" length ] [ ( "=" | "=>" ) expression | "/" values "/" ]
 */
FEntity f_read_entity(FCursor *cursor, bool has_old_initializer) {
    FEntity entity = {.position = f_cursor_position(cursor)};
    entity.name = f_read_generic_name(cursor);
    if (f_peek(cursor) == '(')
        entity.shape = read_shape(cursor);
    if (f_peek(cursor) == '[') {
        f_note_problem(cursor, "coarrays are not supported");
        cursor->at = f_after_group(cursor);
    }
    if (f_accept(cursor, "*"))
        entity.length = f_read_star_length(cursor);
    const size_t start = cursor->at;
    cursor->is_in_initializer = true;
    if (f_accept(cursor, "=>") || f_accept(cursor, "="))
        entity.initializer = f_read_expression(cursor);
    else if (has_old_initializer && f_accept(cursor, "/"))
        entity.initializer = read_old_initializer(cursor, start);
    cursor->is_in_initializer = false;
    return entity;
}

static FEntity read_block_name(FCursor *cursor) {
    FEntity entity = {.position = f_cursor_position(cursor)};
    f_expect(cursor, "/");
    entity.name = arena_format("/%s/", f_expect_name(cursor));
    f_expect(cursor, "/");
    return entity;
}

/* After an entity that cannot be read, the next ones still get their names. */
void f_read_entities(FCursor *cursor, FDeclaration *declaration, FShapeSyntax shape) {
    do {
        const FCursor start = *cursor;
        FEntity entity = f_peek(cursor) == '/' ? read_block_name(cursor)
                                               : f_read_entity(cursor, declaration->type != NULL);
        if (entity.shape.dimensions.count == 0 && !entity.shape.is_assumed_rank)
            entity.shape = shape;
        if (entity.length != NULL &&
            (declaration->type == NULL || declaration->type->category != F_CHARACTER))
            f_note_problem(cursor, "only a character can have a length of its own");
        if (entity.name[0] != '\0')
            LIST_APPEND(&declaration->entities, entity);
        if (f_peek(cursor) != ',' && f_peek(cursor) != ')')
            f_expect_end(cursor);
        if (cursor->problem != NULL && f_peek(cursor) == '\0')
            cursor->at = f_find_outside(&start, ",");
    } while (f_accept(cursor, ","));
}
