/* How gfortran stores things on a 64-bit host: each at its natural alignment, in the order of its
 * declaration. A pointer or allocatable is a pointer, or a descriptor if it is an array; a
 * polymorphic one is followed by a pointer to its type's table, and class(*) also by a length. The
 * lengths of deferred-length characters come after all the components of their type. */
#include "front/fortran/names/scope.h"

enum { WORD = 8, DESCRIPTOR_HEAD = 5 * WORD, DESCRIPTOR_DIMENSION = 3 * WORD };
enum { EXTENDED_KIND = 10, EXTENDED_SIZE = 16 }; /* of the host's long double */

static const int64_t size_limit = INT64_C(1) << 56;

typedef struct {
    int64_t size, alignment;
} Room;

/* Null if the IR lacks it. A record may still be incomplete. */
static const IrType *element_type(FType type) {
    const bool is_quadruple = type.kind == EXTENDED_SIZE;
    const int64_t size = type.kind == EXTENDED_KIND ? EXTENDED_SIZE : type.kind;
    switch (type.category) {
    case F_INTEGER:
    case F_LOGICAL:
        return ir_integer_type(size, true);
    case F_REAL:
        return is_quadruple ? NULL : ir_real_type(size);
    case F_COMPLEX:
        return is_quadruple ? NULL : ir_complex_type(ir_real_type(size));
    case F_CHARACTER:
        return size == 1 ? ir_integer_type(1, false) : NULL;
    case F_DERIVED:
        return ((const FDefinedType *)type.derived)->record;
    default:
        return NULL;
    }
}

const IrType *f_ir_type(FType type, Position position) {
    if (type.category == F_DERIVED)
        f_complete(type.derived, position);
    const IrType *element = element_type(type);
    if (element == NULL)
        f_refuse(position, "%s is not supported in OpenACC constructs", f_type_text(type));
    return element;
}

static int64_t descriptor_size(uint8_t rank) {
    return DESCRIPTOR_HEAD + (int64_t)rank * DESCRIPTOR_DIMENSION;
}

static void add_word(IrType *record, const char *name, int64_t offset) {
    ir_add_field(record, (IrField){.name = name, .type = ir_int64(), .offset = offset});
}

/* The word after the element length holds the rank and the type, which device code never needs. */
const IrType *f_descriptor_type(const IrType *element, uint8_t rank) {
    static const char *const parts[] = {"stride", "lbound", "ubound"};
    static GHashTable *known[F_RANK_LIMIT + 1];
    const IrType *pointer = ir_pointer_type(element);
    if (known[rank] == NULL)
        known[rank] = g_hash_table_new(NULL, NULL);
    IrType *record = g_hash_table_lookup(known[rank], pointer);
    if (record != NULL)
        return record;
    record = ir_record_type("descriptor", descriptor_size(rank), WORD);
    ir_add_field(record, (IrField){.name = "", .type = pointer});
    add_word(record, "offset", WORD);
    add_word(record, "element_length", (int64_t)2 * WORD);
    add_word(record, "span", (int64_t)4 * WORD);
    for (uint8_t axis = 0; axis < rank; axis++)
        for (int64_t part = 0; part < F_FIELDS_PER_DIMENSION; part++)
            ir_add_field(record, (IrField){.name = arena_format("%s%d", parts[part], axis + 1),
                                           .type = ir_int64(),
                                           .offset = descriptor_size(axis) + part * WORD,
                                           .inquiry = parts[part],
                                           .dimension = (uint8_t)(axis + 1)});
    g_hash_table_insert(known[rank], (void *)pointer, record);
    return record;
}

static bool is_indirect(FForm form) {
    return (form.attributes & (F_ALLOCATABLE | F_POINTER)) != 0;
}

static int64_t times(int64_t left, int64_t right, Position position) {
    int64_t product = 0;
    if (__builtin_mul_overflow(left, MAX(right, 0), &product) || product > size_limit)
        f_refuse(position, "this type or common block is larger than any memory");
    return product;
}

static int64_t constant_size(const FTerm *term, Position position) {
    int64_t value = 0;
    if (!f_integer_value(term, &value))
        f_refuse(position, "a component or a member of a common block needs a constant size");
    return value;
}

/* Of elements, or of characters. */
static int64_t count_of(FForm form, Position position) {
    int64_t count = 1;
    if (form.type.category == F_CHARACTER)
        count = times(count, constant_size(form.type.length, position), position);
    for (uint8_t axis = 0; axis < form.shape.rank; axis++) {
        const FBounds bounds = form.shape.bounds[axis];
        const int64_t upper = constant_size(bounds.upper, position);
        count = times(count, upper - constant_size(bounds.lower, position) + 1, position);
    }
    return count;
}

static Room room_for(FForm form, Position position) {
    const FType type = form.type;
    if (form.attributes & F_EXTERNAL)
        return (Room){WORD, WORD};
    if (is_indirect(form)) {
        const int64_t words = !type.is_polymorphic ? 0 : type.category == F_TYPELESS ? 2 : 1;
        return (Room){
            (form.shape.rank > 0 ? descriptor_size(form.shape.rank) : WORD) + words * WORD, WORD};
    }
    Room room = {0};
    if (type.category == F_DERIVED) {
        const IrType *record = f_complete(type.derived, position)->record;
        room = (Room){record->size, record->alignment};
    } else {
        room.alignment = type.kind == EXTENDED_KIND ? EXTENDED_SIZE : MAX(type.kind, 1);
        room.size = room.alignment * (type.category == F_COMPLEX ? 2 : 1);
    }
    room.size = times(room.size, count_of(form, position), position);
    return room;
}

static int64_t place(Room room, int64_t *end) {
    const int64_t offset = (*end + room.alignment - 1) / room.alignment * room.alignment;
    *end = MIN(offset + room.size, 2 * size_limit);
    return offset;
}

int64_t f_place_object(FForm form, int64_t *end, Position position) {
    return place(room_for(form, position), end);
}

static const IrType *field_type(FForm form, Position position) {
    const IrType *element = element_type(form.type);
    if (element == NULL || (form.attributes & F_EXTERNAL) != 0)
        return NULL;
    if (is_indirect(form))
        return form.shape.rank > 0 ? f_descriptor_type(element, form.shape.rank)
                                   : ir_pointer_type(element);
    if (form.shape.rank == 0 && form.type.category != F_CHARACTER)
        return element;
    return ir_array_type(element, count_of(form, position));
}

static FForm form_of(const FComponent *component) {
    return (FForm){component->type, component->shape, component->attributes};
}

static bool has_hidden_length(const FComponent *component) {
    return component->type.category == F_CHARACTER && component->type.length == NULL;
}

/* Fields are added last, so that a refusal leaves the record as it was. */
void f_lay_out(FDefinedType *type, Position position) {
    Room whole = {0, 1};
    FOR_EACH (component, type->components) {
        const Room room = room_for(form_of(*component), position);
        (*component)->offset = place(room, &whole.size);
        whole.alignment = MAX(whole.alignment, room.alignment);
    }
    FOR_EACH (component, type->components)
        if (has_hidden_length(*component))
            place((Room){WORD, WORD}, &whole.size);
    place((Room){0, whole.alignment}, &whole.size);
    type->record->size = times(whole.size, 1, position);
    type->record->alignment = whole.alignment;
    FOR_EACH (each, type->components) {
        FComponent *component = *each;
        const IrField field = {.name = component->name,
                               .type = field_type(form_of(component), position),
                               .offset = component->offset,
                               .is_allocatable = (component->attributes & F_ALLOCATABLE) != 0};
        if (field.type != NULL)
            component->field = ir_add_field(type->record, field);
    }
}
