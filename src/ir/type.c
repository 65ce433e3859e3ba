/* Makes types, each once. */
#include "ir/type.h"
#include "ir/notation.h"

#include <glib.h>
#include <inttypes.h>

static guint hash_type(gconstpointer key) {
    const IrType *type = key;
    return g_direct_hash(type->element) ^ ((guint)type->size * 31 + type->kind);
}

static gboolean same_type(gconstpointer left_key, gconstpointer right_key) {
    const IrType *left = left_key;
    const IrType *right = right_key;
    return left->kind == right->kind && left->size == right->size &&
           left->is_signed == right->is_signed && left->element == right->element &&
           left->count == right->count;
}

static const IrType *unique(IrType type) {
    static GHashTable *types;
    if (types == NULL) {
        types = g_hash_table_new(hash_type, same_type);
    }
    IrType *found = g_hash_table_lookup(types, &type);
    if (found == NULL) {
        found = arena_copy(&type, sizeof type);
        g_hash_table_add(types, found);
    }
    return found;
}

const IrType *ir_void(void) {
    return unique((IrType){.kind = IR_TYPE_VOID, .alignment = 1});
}

const IrType *ir_bool(void) {
    return unique((IrType){.kind = IR_TYPE_BOOL, .size = 1, .alignment = 1});
}

const IrType *ir_integer_type(int64_t size, bool is_signed) {
    return unique(
        (IrType){.kind = IR_TYPE_INTEGER, .size = size, .alignment = size, .is_signed = is_signed});
}

const IrType *ir_int32(void) {
    return ir_integer_type(4, true);
}

const IrType *ir_int64(void) {
    return ir_integer_type(8, true);
}

const IrType *ir_real_type(int64_t size) {
    return unique(
        (IrType){.kind = IR_TYPE_REAL, .size = size, .alignment = size, .is_signed = true});
}

const IrType *ir_complex_type(const IrType *part) {
    return unique((IrType){.kind = IR_TYPE_COMPLEX,
                           .size = 2 * part->size,
                           .alignment = part->alignment,
                           .element = part});
}

const IrType *ir_pointer_type(const IrType *target) {
    return unique((IrType){
        .kind = IR_TYPE_POINTER, .size = 8, .alignment = 8, .element = ir_type_element(target)});
}

/* No memory holds a type whose size this cuts. */
static int64_t capped_product(int64_t left, int64_t right) {
    int64_t product = 0;
    return __builtin_mul_overflow(left, right, &product) ? INT64_MAX / 4 : product;
}

const IrType *ir_array_type(const IrType *element, int64_t count) {
    if (element->kind == IR_TYPE_ARRAY) {
        const bool is_known = count != IR_UNKNOWN_COUNT && element->count != IR_UNKNOWN_COUNT;
        count = is_known ? capped_product(count, element->count) : IR_UNKNOWN_COUNT;
        element = element->element;
    }
    return unique(
        (IrType){.kind = IR_TYPE_ARRAY,
                 .size = count == IR_UNKNOWN_COUNT ? 0 : capped_product(count, element->size),
                 .alignment = element->alignment,
                 .element = element,
                 .count = count});
}

IrType *ir_record_type(const char *name, int64_t size, int64_t alignment) {
    static uint32_t records;
    IrType *type = NEW(IrType);
    *type = (IrType){.kind = IR_TYPE_RECORD,
                     .size = size,
                     .alignment = alignment,
                     .name = name,
                     .id = ++records};
    return type;
}

const IrField *ir_add_field(IrType *record, IrField field) {
    const IrField *copy = arena_copy(&field, sizeof field);
    LIST_APPEND(&record->fields, copy);
    return copy;
}

bool ir_type_is_integral(const IrType *type) {
    return type->kind == IR_TYPE_INTEGER || type->kind == IR_TYPE_BOOL;
}

bool ir_type_is_aggregate(const IrType *type) {
    return type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_RECORD;
}

bool ir_type_is_descriptor(const IrType *type) {
    return type->kind == IR_TYPE_RECORD && type->fields.count > 0 &&
           type->fields.items[type->fields.count - 1]->inquiry != NULL;
}

const IrType *ir_type_element(const IrType *type) {
    return type->kind == IR_TYPE_ARRAY ? type->element : type;
}

const char *ir_type_text(const IrType *type) {
    if (ir_notation()->is_fortran && (type->kind == IR_TYPE_REAL || type->kind == IR_TYPE_COMPLEX))
        return type->kind == IR_TYPE_REAL ? arena_format("real(%" PRId64 ")", type->size)
                                          : arena_format("complex(%" PRId64 ")", type->size / 2);
    switch (type->kind) {
    case IR_TYPE_VOID:
        return "void";
    case IR_TYPE_BOOL:
        return "bool";
    case IR_TYPE_INTEGER:
        return arena_format("%sint%" PRId64, type->is_signed ? "" : "u", type->size * 8);
    case IR_TYPE_REAL:
        return type->size == 4 ? "float" : type->size == 8 ? "double" : "long double";
    case IR_TYPE_COMPLEX:
        return arena_format("%s complex", ir_type_text(type->element));
    case IR_TYPE_POINTER:
        return arena_format("%s *", ir_type_text(type->element));
    case IR_TYPE_ARRAY:
        return type->count == IR_UNKNOWN_COUNT
                   ? arena_format("%s[]", ir_type_text(type->element))
                   : arena_format("%s[%" PRId64 "]", ir_type_text(type->element), type->count);
    case IR_TYPE_RECORD:
        break;
    }
    return type->name == NULL ? "record" : type->name;
}

bool ir_type_holds_pointers(const IrType *type) {
    type = ir_type_element(type);
    FOR_EACH (field, type->fields) {
        if (ir_type_holds_pointers((*field)->type)) {
            return true;
        }
    }
    return type->kind == IR_TYPE_POINTER;
}
