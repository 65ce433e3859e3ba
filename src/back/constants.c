/* Prints static constants. An array of numbers is a plain array. Anything else is a structure with
 * a member for each scalar in it, placed by padding. */
#include "back/printer.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    int64_t offset;
    const IrExpression *value;
} Leaf;

typedef LIST(Leaf) LeafList;

/* Bit-fields are gathered into the bytes that hold them. */
static void add_bits(LeafList *leaves, int64_t offset, const IrField *field,
                     const IrExpression *value) {
    const IrType *byte_type = ir_integer_type(1, false);
    for (uint32_t bit = 0; bit < field->bit_width; bit++) {
        const uint32_t place = field->bit_offset + bit;
        const int64_t byte = offset + place / 8;
        if (leaves->count == 0 || leaves->items[leaves->count - 1].offset != byte) {
            LIST_APPEND(leaves, (Leaf){byte, ir_integer(byte_type, 0)});
        }
        Leaf *leaf = &leaves->items[leaves->count - 1];
        const uint64_t is_set = ((uint64_t)value->integer >> bit) & 1U;
        leaf->value =
            ir_integer(byte_type, leaf->value->integer | (int64_t)(is_set << (place % 8)));
    }
}

static void add_leaves(LeafList *leaves, int64_t offset, const IrExpression *value) {
    if (value == NULL) {
        return;
    }
    const IrType *type = value->type;
    if (type->kind == IR_TYPE_COMPLEX) {
        const IrExpression *source = value->kind == IR_CONVERT ? value->operands.items[0] : value;
        const bool has_parts = source->type->kind == IR_TYPE_COMPLEX;
        add_leaves(leaves, offset,
                   ir_convert(type->element, has_parts ? ir_part(source, false) : source));
        add_leaves(leaves, offset + type->element->size,
                   has_parts ? ir_convert(type->element, ir_part(source, true)) : NULL);
        return;
    }
    if (value->kind != IR_INITIALIZER) {
        LIST_APPEND(leaves, (Leaf){offset, value});
        return;
    }
    for (size_t index = 0; index < value->operands.count; index++) {
        const IrExpression *part = value->operands.items[index];
        const IrField *field = type->kind == IR_TYPE_RECORD ? type->fields.items[index] : NULL;
        if (field == NULL) {
            add_leaves(leaves, offset + (int64_t)index * type->element->size, part);
        } else if (field->bit_width == 0) {
            add_leaves(leaves, offset + field->offset, part);
        } else if (part != NULL) {
            add_bits(leaves, offset + field->offset, field, part);
        }
    }
}

static void put_number_array(Printer *printer, const IrVariable *constant) {
    put(printer, "GW_CONSTANT %s = {", declaration(printer, constant));
    FOR_EACH (value, constant->initializer->operands) {
        put_value(printer, *value == NULL ? ir_size(0) : *value);
        put(printer, ",\n");
    }
    put(printer, "%s};\n", constant->initializer->operands.count == 0 ? "0" : "");
}

static int compare_leaves(const void *left, const void *right) {
    const int64_t difference = ((const Leaf *)left)->offset - ((const Leaf *)right)->offset;
    return (difference > 0) - (difference < 0);
}

static void put_structure(Printer *printer, const IrVariable *constant) {
    LeafList leaves = {0};
    add_leaves(&leaves, 0, constant->initializer);
    LIST_APPEND(&leaves, (Leaf){constant->type->size, ir_integer(ir_integer_type(1, false), 0)});
    qsort(leaves.items, leaves.count, sizeof(Leaf), compare_leaves);
    put(printer, "GW_CONSTANT struct __attribute__((packed, aligned(%" PRId64 "))) {\n",
        constant->type->alignment);
    int64_t end = 0;
    FOR_EACH (leaf, leaves) {
        if (leaf->offset > end) {
            put(printer, "char gap%" PRId64 "[%" PRId64 "];", end, leaf->offset - end);
        }
        put(printer, "%s at%" PRId64 ";\n", type_name(printer, leaf->value->type), leaf->offset);
        end = leaf->offset + leaf->value->type->size;
    }
    put(printer, "} %s = {\n", variable_name(constant));
    end = 0;
    FOR_EACH (leaf, leaves) {
        put(printer, "%s", leaf->offset > end ? "{0}, " : "");
        put_value(printer, leaf->value);
        put(printer, ",\n");
        end = leaf->offset + leaf->value->type->size;
    }
    put(printer, "};\n");
}

void put_constant(Printer *printer, const IrVariable *constant) {
    const IrType *type = constant->type;
    const bool holds_numbers =
        type->kind == IR_TYPE_ARRAY &&
        (type->element->kind == IR_TYPE_REAL || ir_type_is_integral(type->element));
    printer->is_in_constant = true;
    if (holds_numbers && constant->initializer != NULL &&
        constant->initializer->kind == IR_INITIALIZER) {
        put_number_array(printer, constant);
    } else {
        put_structure(printer, constant);
    }
    printer->is_in_constant = false;
}
