/* What the runtime is told of a place, so that it can name an element and read its value. */
#include "ir/dump.h"
#include "passes/watch/watch.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_LAYOUT = 2048 };

static const IrExpression *unconverted(const IrExpression *pointer) {
    while (pointer->kind == IR_CONVERT && pointer->operands.items[0]->type->kind == IR_TYPE_POINTER)
        pointer = pointer->operands.items[0];
    return pointer;
}

Path path_of(const IrExpression *place) {
    if (place->kind == IR_VARIABLE)
        return (Path){.variable = place->variable};
    const IrExpression *outer = unconverted(place->operands.items[0]);
    if (place->kind != IR_ELEMENT) {
        Path path = path_of(outer);
        if (path.element == NULL && place->kind == IR_FIELD)
            path.origin += place->field->offset;
        return path;
    }
    Path path =
        outer->kind == IR_ADDRESS ? path_of(outer->operands.items[0]) : (Path){.pointer = outer};
    if (path.element == NULL && place->subscripts.count > 0)
        path.element = place;
    return path;
}

/* The compiler reaches a mapped variable through a pointer of the same name. */
static const char *source_text(const Path *path, const IrExpression *expression) {
    const char *text = ir_expression_text(expression);
    if (path->pointer == NULL || path->pointer->kind != IR_VARIABLE ||
        !path->pointer->variable->is_temporary)
        return text;
    const char *name = path->pointer->variable->name;
    if (text[0] == '*' && strcmp(text + 1, name) == 0)
        return name;
    const char *arrow = arena_format("%s->", name);
    return g_str_has_prefix(text, arrow) ? arena_format("%s.%s", name, text + strlen(arrow)) : text;
}

const char *path_name(const Path *path, const IrExpression *place) {
    return source_text(path, path->element == NULL ? place : path->element->operands.items[0]);
}

const char *path_suffix(const Path *path, const IrExpression *place) {
    if (path->element == NULL)
        return "";
    const char *whole = ir_expression_text(place);
    const char *start = ir_expression_text(path->element);
    return g_str_has_prefix(whole, start) ? whole + strlen(start) : "";
}

static char letter_of(const IrType *type) {
    if (type->kind == IR_TYPE_REAL)
        return type->size == 4 ? 'f' : 'd';
    return (char)(type->size == 1 ? 'b' : type->size == 2 ? 'h' : type->size == 4 ? 'i' : 'l');
}

/* Puts each scalar's letter on its first byte, and blanks on the rest. */
static void paint(char *bytes, const IrType *type) {
    if (type->kind == IR_TYPE_RECORD) {
        FOR_EACH (field, type->fields) {
            if ((*field)->bit_width == 0)
                paint(bytes + (*field)->offset, (*field)->type);
        }
    } else if (type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_COMPLEX) {
        for (int64_t offset = 0; offset < type->size; offset += type->element->size)
            paint(bytes + offset, type->element);
    } else {
        for (int64_t offset = 0; offset < type->size; offset++)
            bytes[offset] = (char)(offset % 8 == 0 ? letter_of(type) : ' ');
    }
}

static int64_t letter_size(char letter) {
    return strchr("dl", letter) != NULL   ? 8
           : strchr("fi", letter) != NULL ? 4
                                          : 1 + (letter == 'h');
}

const char *layout_text(const IrType *type) {
    if (type->size > LONGEST_LAYOUT)
        return "";
    char *bytes = memset(arena_allocate((size_t)type->size + 1), '.', (size_t)type->size);
    paint(bytes, type);
    /* The members of a union overlap, and the first letter on the way counts. */
    size_t length = 0;
    for (int64_t offset = 0; offset < type->size; offset += letter_size(bytes[length - 1]))
        bytes[length++] = (char)(bytes[offset] == ' ' ? '.' : bytes[offset]);
    bytes[length] = '\0';
    return bytes;
}
