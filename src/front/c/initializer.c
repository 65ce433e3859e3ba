/* Initializers. libclang shows a list as it was written, so C's rules for designators and missing
 * braces (C17 6.7.9) are applied here, giving a tree that is then stored or made a constant. */
#include "front/c/lower.h"
#include "ir/build.h"

#include <string.h>

typedef struct Part {
    CXType type;
    CXCursor value;            /* null: it is given by its parts */
    LIST(struct Part *) parts; /* by element or field; a null one is not mentioned */
} Part;

typedef struct {
    Lowering *lowering;
    CursorList items;
    size_t next;
} Reader;

static void read_part(Reader *reader, Part *part);

static Part *new_part(CXType type) {
    Part *part = NEW(Part);
    *part = (Part){.type = type, .value = clang_getNullCursor()};
    return part;
}

static bool is_complex(CXType type) {
    return type.kind == CXType_Complex || is_std_class(type, "complex");
}

static bool is_union(CXType type) {
    return kind_of(clang_getTypeDeclaration(type)) == CXCursor_UnionDecl;
}

static CursorList named_fields(CXType record) {
    const CursorList fields = fields_of(record);
    CursorList named = {0};
    FOR_EACH (field, fields)
        if (!clang_Cursor_isBitField(*field) || name_of(*field)[0] != '\0')
            LIST_APPEND(&named, *field);
    return named;
}

static size_t part_count(CXType type) {
    if (is_complex(type))
        return 2;
    if (type.kind == CXType_Record)
        return is_union(type) ? 1 : named_fields(type).count;
    return type.kind == CXType_ConstantArray ? (size_t)clang_getArraySize(type) : SIZE_MAX;
}

static Part *part_at(Part *whole, size_t index) {
    const CXType type = whole->type;
    if (is_union(type))
        whole->parts.count = MIN(whole->parts.count, index + 1);
    while (whole->parts.count <= index)
        LIST_APPEND(&whole->parts, NULL);
    if (whole->parts.items[index] == NULL)
        whole->parts.items[index] =
            new_part(is_array(type)                ? target_of(type)
                     : type.kind == CXType_Complex ? clang_getElementType(type)
                     : is_complex(type)            ? sequence_element(type)
                                                   : type_of(named_fields(type).items[index]));
    return whole->parts.items[index];
}

static bool is_designated(CXCursor item) {
    return kind_of(item) == CXCursor_UnexposedExpr && type_of(item).kind == CXType_Void &&
           children_of(item).count > 1;
}

static bool is_anonymous_member(CXCursor field) {
    return clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type_of(field))) != 0;
}

/* The index of the field, or of the anonymous member that holds it; SIZE_MAX if there is none. */
static size_t field_index(CXType record, CXCursor wanted) {
    const CursorList fields = named_fields(record);
    FOR_EACH (field, fields)
        if (clang_equalCursors(*field, wanted) ||
            (is_anonymous_member(*field) && field_index(type_of(*field), wanted) != SIZE_MAX))
            return (size_t)(field - fields.items);
    return SIZE_MAX;
}

static size_t designated_index(const Reader *reader, const Part *whole, CXCursor designator) {
    int64_t element = 0;
    if (is_array(whole->type) && evaluate_integer(designator, &element))
        return (size_t)element;
    const size_t index = field_index(whole->type, clang_getCursorReferenced(designator));
    if (index == SIZE_MAX)
        refuse(reader->lowering, designator, "this designator is not supported in device code");
    return index;
}

static void read_members(Reader *reader, Part *whole, size_t index, bool is_braced);
static size_t read_designated(Reader *reader, Part *whole, const CXCursor *path, size_t length);

/* The path is the designators that remain, and then the value. */
static void read_along(Reader *reader, Part *part, const CXCursor *path, size_t length) {
    if (length > 1) {
        read_members(reader, part, read_designated(reader, part, path, length) + 1, false);
    } else {
        reader->items.items[reader->next] = path[0];
        read_part(reader, part);
    }
}

/* Reads `[first ... last] = value`, which gives each element a part of its own. */
static size_t read_range(Reader *reader, Part *whole, const CXCursor *path, size_t length) {
    const size_t last = designated_index(reader, whole, path[1]);
    if (!is_pure(path[length - 1]))
        refuse(reader->lowering, path[length - 1],
               "in device code, the value for a range of elements cannot have side effects");
    for (size_t index = designated_index(reader, whole, path[0]); index < last; index++) {
        Reader single = {.lowering = reader->lowering};
        LIST_APPEND(&single.items, path[length - 1]);
        read_along(&single, part_at(whole, index), path + 2, length - 2);
    }
    read_along(reader, part_at(whole, last), path + 2, length - 2);
    return last;
}

/* Returns the index of the part that the first designator names. */
static size_t read_designated(Reader *reader, Part *whole, const CXCursor *path, size_t length) {
    if (length > 2 && is_array(whole->type) &&
        strstr(text_between(path[0], path[0], path[1]), "...") != NULL)
        return read_range(reader, whole, path, length);
    const size_t index = designated_index(reader, whole, path[0]);
    const CursorList fields = named_fields(whole->type);
    const bool is_reached =
        is_array(whole->type) ||
        clang_equalCursors(LIST_AT(fields, index), clang_getCursorReferenced(path[0]));
    read_along(reader, part_at(whole, index), path + is_reached, length - is_reached);
    return index;
}

static void read_members(Reader *reader, Part *whole, size_t index, bool is_braced) {
    const size_t count = part_count(whole->type);
    while (reader->next < reader->items.count) {
        const CXCursor item = reader->items.items[reader->next];
        if (is_designated(item) && is_braced) {
            const CursorList path = children_of(item);
            index = read_designated(reader, whole, path.items, path.count) + 1;
        } else if (!is_designated(item) && index < count) {
            read_part(reader, part_at(whole, index++));
        } else if (is_braced) {
            reader->next++; /* excess, of which the host compiler warns */
        } else {
            return;
        }
    }
}

/* Whether the item gives the whole of an object of this type. */
static bool is_whole_value(CXType type, CXCursor item) {
    if (is_array(type))
        return kind_of(strip(item)) == CXCursor_StringLiteral && is_integer(target_of(type));
    return type.kind != CXType_Record || is_complex(type) || same_type(type, type_of(item));
}

/* Inside a list, libclang shows the arguments of a constructor and not its call. */
static bool calls_constructor(CXType type, CXCursor item) {
    const CursorList values = operands_of(item);
    const bool is_list = kind_of(item) == CXCursor_InitListExpr;
    return has_constructors(type) && !is_complex(type) &&
           (is_list ? values.count != 1 || !same_type(type, type_of(values.items[0]))
                    : !same_type(type, type_of(item)));
}

static void require_aggregate(const Reader *reader, CXType type, CXCursor item) {
    if (bases_of(type).count > 0 &&
        (kind_of(item) != CXCursor_InitListExpr || operands_of(item).count > 0))
        refuse(reader->lowering, item,
               "in device code, '%s' needs a constructor for this, since it has a base",
               type_text(type));
}

static void read_part(Reader *reader, Part *part) {
    const CXCursor item = reader->items.items[reader->next];
    part->value = clang_getNullCursor();
    if (calls_constructor(part->type, item)) {
        part->value = item;
        reader->next++;
    } else if (kind_of(item) == CXCursor_InitListExpr) {
        Reader inner = {reader->lowering, operands_of(item), 0};
        const CXCursor first = inner.items.count > 0 ? inner.items.items[0] : item;
        reader->next++;
        part->parts.count = 0;
        if (inner.items.count == 1 && !is_designated(first) && is_whole_value(part->type, first) &&
            (kind_of(first) != CXCursor_InitListExpr || part->type.kind != CXType_Record)) {
            read_part(&inner, part);
        } else if (is_array(part->type) || part->type.kind == CXType_Record ||
                   is_complex(part->type)) {
            require_aggregate(reader, part->type, item);
            read_members(&inner, part, 0, true);
        }
    } else if (is_whole_value(part->type, item)) {
        part->value = item;
        part->parts.count = 0;
        reader->next++;
    } else {
        require_aggregate(reader, part->type, item);
        read_members(reader, part, 0, false);
    }
}

static Part *read_initializer(Lowering *lowering, CXType type, CXCursor value) {
    Part *whole = new_part(type);
    const CXCursor bare = strip(value);
    if (kind_of(bare) != CXCursor_InitListExpr || is_reference(type)) {
        whole->value = value;
        return whole;
    }
    Reader reader = {.lowering = lowering};
    LIST_APPEND(&reader.items, bare);
    read_part(&reader, whole);
    return whole;
}

/* ---- Storing ---- */

const IrExpression *enter_element_loop(Lowering *lowering, const IrExpression *array,
                                       Position position) {
    const IrExpression *count = array->type->count != IR_UNKNOWN_COUNT
                                    ? ir_size(array->type->count)
                                    : array->variable->element_count;
    IrStatement *loop = build_loop(lowering->block, ir_size(0), count, ir_size(1));
    loop->position = position;
    loop->loop->is_generated = true;
    enter_block(lowering, loop->loop->body);
    return ir_index(ir_address(array), ir_use(loop->loop->index));
}

static int64_t bytes_in_fields(const IrType *record) {
    int64_t end = 0;
    FOR_EACH (field, record->fields)
        end = (*field)->offset < end && (*field)->bit_width == 0
                  ? INT64_MAX
                  : (*field)->offset + (*field)->type->size;
    return end;
}

void zero_fill(Lowering *lowering, const IrExpression *place, Position position) {
    IrStatement *const block = lowering->block;
    const IrType *type = place->type;
    if (type->kind == IR_TYPE_ARRAY) {
        zero_fill(lowering, enter_element_loop(lowering, place, position), position);
        enter_block(lowering, block);
    } else if (type->kind != IR_TYPE_RECORD) {
        emit(lowering, ir_assign(place, ir_constant(type, 0), position));
    } else if (type->fields.count > 0 && type->fields.items[0]->offset == 0 &&
               bytes_in_fields(type) + type->alignment > type->size &&
               bytes_in_fields(type) <= type->size) {
        FOR_EACH (field, type->fields)
            zero_fill(lowering, ir_field(place, *field), position);
    } else { /* a union, or a class with a base */
        const IrExpressionList arguments =
            IR_LIST(convert(ir_pointer_type(ir_void()), ir_address(place)),
                    ir_integer(ir_int32(), 0), ir_size(type->size));
        emit(lowering,
             ir_call((IrCall){.intrinsic = ir_intrinsic("memset"), .arguments = arguments},
                     position));
    }
}

static bool is_complete(const Part *part) {
    if (part == NULL || !is_null(part->value))
        return part != NULL && !is_array(part->type);
    FOR_EACH (inner, part->parts)
        if (!is_complete(*inner))
            return false;
    return part->parts.count == part_count(part->type) && !is_union(part->type);
}

static const IrExpression *element_at(const IrExpression *array, int64_t index) {
    return ir_index(ir_address(array), ir_size(index));
}

static void store_value(Lowering *lowering, const IrExpression *place, int64_t first,
                        const Part *part) {
    const Position position = here(lowering, part->value);
    const CXCursor bare = strip(part->value);
    if (is_reference(part->type)) {
        emit(lowering,
             ir_assign(place, convert(place->type, lower_lasting_address(lowering, part->value)),
                       position));
    } else if (place->type->kind == IR_TYPE_ARRAY && kind_of(bare) == CXCursor_StringLiteral) {
        const IrExpression *text = lower_string(lowering, bare);
        for (size_t index = 0; index < MIN(text->string.length, part_count(part->type)); index++)
            emit(lowering,
                 ir_assign(element_at(place, first + (int64_t)index),
                           ir_integer(place->type->element, text->string.bytes[index]), position));
    } else if (place->type->kind == IR_TYPE_ARRAY) {
        refuse(lowering, part->value, "this initializer is not supported in device code");
    } else if (calls_constructor(part->type, part->value)) {
        construct_from_list(lowering, place, part->type, part->value);
    } else if (is_construction(bare) && same_type(type_of(bare), part->type)) {
        construct(lowering, place, bare, true);
    } else {
        const IrExpression *value = lower_value(lowering, part->value);
        emit(lowering, ir_assign(place, convert(place->type, value), position));
    }
}

/* Constructs the elements after the last that a list gives. */
static void construct_missing(Lowering *lowering, const IrExpression *array, int64_t first,
                              const Part *part, CXCursor where) {
    const int64_t stride = flat_count(lowering, target_of(part->type), where)->integer;
    if (part->parts.count >= part_count(part->type))
        return;
    IrStatement *loop =
        build_loop(lowering->block, ir_size(first + (int64_t)part->parts.count * stride),
                   ir_size(first + (int64_t)part_count(part->type) * stride), ir_size(1));
    loop->loop->is_generated = true;
    IrStatement *const block = enter_block(lowering, loop->loop->body);
    construct_by_default(lowering, ir_index(ir_address(array), ir_use(loop->loop->index)),
                         innermost_element(part->type), where);
    enter_block(lowering, block);
}

/* In an array, the part starts at the flat element `first` of the place. */
static void store_part(Lowering *lowering, const IrExpression *place, int64_t first,
                       const Part *part, CXCursor where) {
    const CXType type = part->type;
    if (place->type->kind == IR_TYPE_ARRAY && !is_array(type))
        place = element_at(place, first);
    if (!is_null(part->value))
        store_value(lowering, place, first, part);
    if (is_null(part->value) && bases_of(type).count > 0) {
        construct_by_default(lowering, place, type, where);
        return;
    }
    if (is_array(type) && is_null(part->value) && needs_construction(type))
        construct_missing(lowering, place, first, part, where);
    const CursorList fields = is_complex(type) ? (CursorList){0} : named_fields(type);
    const bool has_defaults = is_null(part->value) && (!is_union(type) || part->parts.count == 0);
    for (size_t index = 0; index < MAX(part->parts.count, fields.count); index++) {
        const Part *inner = index < part->parts.count ? part->parts.items[index] : NULL;
        if (is_array(type) && inner != NULL) {
            const int64_t stride = flat_count(lowering, target_of(type), where)->integer;
            store_part(lowering, place, first + (int64_t)index * stride, inner, where);
        } else if (is_complex(type) && inner != NULL) {
            store_part(lowering, ir_part(place, index == 1), 0, inner, where);
        } else if (inner != NULL) {
            store_part(lowering, select_field(lowering, place, fields.items[index], where), 0,
                       inner, where);
        } else if (has_defaults && index < fields.count) {
            initialize_member(lowering, place, fields.items[index], where);
        }
    }
}

void initialize(Lowering *lowering, const IrExpression *place, CXType type, CXCursor value) {
    const Part *whole = read_initializer(lowering, type, value);
    if (!is_complete(whole) && (is_null(whole->value) || place->type->kind == IR_TYPE_ARRAY))
        zero_fill(lowering, place, here(lowering, value));
    if (is_array(type) && place->type->kind == IR_TYPE_POINTER) /* it has a parameter's type */
        emit(lowering, ir_assign(place, lower_value(lowering, value), here(lowering, value)));
    else
        store_part(lowering, place, 0, whole, value);
}

/* ---- Constants ---- */

static bool add_constant(Lowering *lowering, const Part *part, IrExpressionList *values);

static const IrExpression *constant_scalar(Lowering *lowering, CXCursor value, const IrType *type) {
    const IrExpression *constant = is_pure(value) ? evaluate_constant(lowering, value) : NULL;
    if (type->kind == IR_TYPE_POINTER && kind_of(strip(value)) == CXCursor_StringLiteral)
        constant = lower_string(lowering, strip(value));
    return constant == NULL || ir_type_is_aggregate(type) ? NULL : convert(type, constant);
}

static bool add_elements(Lowering *lowering, const Part *part, const IrType *type,
                         IrExpressionList *values) {
    const size_t first = values->count;
    if (!is_null(part->value)) {
        if (kind_of(strip(part->value)) != CXCursor_StringLiteral)
            return false;
        const IrExpression *text = lower_string(lowering, strip(part->value));
        for (size_t index = 0; index < MIN(text->string.length, (size_t)type->count); index++)
            LIST_APPEND(values, ir_integer(type->element, text->string.bytes[index]));
    }
    const size_t string_end = values->count; /* a designator may replace a character */
    const size_t parts = part_count(part->type);
    const size_t stride = (size_t)type->count / MAX(parts, 1);
    for (size_t index = 0; index < part->parts.count; index++) {
        while (values->count < first + index * stride)
            LIST_APPEND(values, NULL);
        IrExpressionList inner = {0};
        if (part->parts.items[index] != NULL &&
            !add_constant(lowering, part->parts.items[index], &inner))
            return false;
        FOR_EACH (value, inner)
            if (first + index * stride < string_end)
                values->items[first + index] = *value;
            else
                LIST_APPEND(values, *value);
    }
    return true;
}

static const IrExpression *constant_record(Lowering *lowering, const Part *part,
                                           const IrType *type) {
    const CursorList fields = named_fields(part->type);
    if (!is_null(part->value) || fields.count != type->fields.count ||
        needs_construction(part->type))
        return NULL;
    IrExpressionList values = {0};
    FOR_EACH (inner, part->parts) {
        const IrType *inner_type = type->fields.items[values.count]->type;
        IrExpressionList one = {0};
        if (*inner != NULL && !add_constant(lowering, *inner, &one))
            return NULL;
        LIST_APPEND(&values, inner_type->kind == IR_TYPE_ARRAY ? ir_initializer(inner_type, one)
                             : one.count > 0                   ? one.items[0]
                                                               : NULL);
    }
    return ir_initializer(type, values);
}

/* Appends the part's value, or those of its elements; fails if one is not a constant. */
static bool add_constant(Lowering *lowering, const Part *part, IrExpressionList *values) {
    const IrType *type = find_type(lowering->front, part->type);
    if (type == NULL || type->kind == IR_TYPE_COMPLEX || is_reference(part->type))
        return false;
    if (type->kind == IR_TYPE_ARRAY)
        return type->count != IR_UNKNOWN_COUNT && add_elements(lowering, part, type, values);
    const IrExpression *value = type->kind == IR_TYPE_RECORD ? constant_record(lowering, part, type)
                                : is_null(part->value)
                                    ? ir_constant(type, 0)
                                    : constant_scalar(lowering, part->value, type);
    LIST_APPEND(values, value);
    return value != NULL;
}

const IrExpression *constant_initializer(Lowering *lowering, CXCursor declaration) {
    const CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    const CXType type = type_of(declaration);
    IrExpressionList values = {0};
    if (is_null(value) || has_constructors(innermost_element(type)) ||
        !add_constant(lowering, read_initializer(lowering, type, value), &values))
        return NULL;
    return is_array(type) ? ir_initializer(find_type(lowering->front, type), values)
                          : LIST_AT(values, 0);
}
