/* Character scalars: a pointer and a length. The shorter of two is padded with blanks. */
#include "front/fortran/lower/arrays.h"

#include <string.h>

static const IrExpression *code_of(int32_t character) {
    return ir_integer(ir_int32(), character);
}

/* The code of the character at an offset, from 0 to 255. */
static const IrExpression *code_at(const FStorage *string, const IrExpression *offset) {
    if (string->base->kind == IR_STRING && offset->kind == IR_INTEGER && offset->integer >= 0 &&
        offset->integer < (int64_t)string->base->string.length) {
        return code_of((uint8_t)string->base->string.bytes[offset->integer]);
    }
    return ir_convert(ir_int32(),
                      ir_convert(ir_integer_type(1, false), ir_index(string->base, offset)));
}

static const IrExpression *padded_code_at(const FStorage *string, const IrExpression *offset) {
    return ir_select(size_is_less(offset, string->length), code_at(string, offset), code_of(' '));
}

#define FOR_CHARACTERS(nest, lowering, length)                                                     \
    F_FOR_ELEMENTS (nest, lowering, 1, &(length), F_IN_ORDER, (lowering)->block->position)

FStorage f_character_constant(const FTerm *constant) {
    const IrType *pointer = ir_pointer_type(f_ir_type(constant->type, constant->position));
    char *bytes = arena_allocate(constant->length + 1);
    for (size_t index = 0; index < constant->length; index++) {
        bytes[index] = constant->string[index];
    }
    return (FStorage){.type = constant->type,
                      .base = ir_convert(pointer, ir_string(bytes, constant->length + 1)),
                      .length = ir_size((int64_t)constant->length),
                      .is_contiguous = true};
}

void f_copy_characters(FLowering *lowering, const FStorage *target, const FStorage *source) {
    const bool pads = !ir_equal(target->length, source->length);
    FOR_CHARACTERS (nest, lowering, target->length) {
        const IrExpression *offset = nest.counters[0];
        build_assign(lowering->block, ir_index(target->base, offset),
                     pads ? padded_code_at(source, offset) : code_at(source, offset));
    }
}

const IrExpression *f_character_order(FLowering *lowering, const FStorage *left,
                                      const FStorage *right) {
    const IrExpression *length = size_greatest(left->length, right->length);
    if (ir_is_integer(length, 1)) {
        return ir_binary(IR_SUBTRACT, padded_code_at(left, ir_size(0)),
                         padded_code_at(right, ir_size(0)));
    }
    const IrExpression *order = ir_save(lowering->block, "order", code_of(0));
    FOR_CHARACTERS (nest, lowering, length) {
        build_assign(build_if(lowering->block, ir_binary(IR_EQUAL, order, code_of(0))), order,
                     ir_binary(IR_SUBTRACT, padded_code_at(left, nest.counters[0]),
                               padded_code_at(right, nest.counters[0])));
    }
    return order;
}

static FStorage part_of(const FStorage *string, const IrExpression *offset,
                        const IrExpression *length) {
    return (FStorage){.type = string->type,
                      .base = ir_address(ir_index(string->base, offset)),
                      .length = length,
                      .is_contiguous = true};
}

/* Keeps the first position that matches, or the last. */
static void note_match(FLowering *lowering, const IrExpression *found, const IrExpression *matches,
                       const IrExpression *offset, const IrExpression *is_backward) {
    const IrExpression *is_open = ir_binary(IR_OR, is_backward, size_is_equal(found, ir_size(0)));
    build_assign(build_if(lowering->block, ir_binary(IR_AND, is_open, matches)), found,
                 size_sum(offset, ir_size(1)));
}

static const IrExpression *nonblank_position(FLowering *lowering, const FStorage *string,
                                             bool is_last) {
    const IrExpression *found = ir_save(lowering->block, "position", ir_size(0));
    FOR_CHARACTERS (nest, lowering, string->length) {
        note_match(lowering, found,
                   ir_binary(IR_NOT_EQUAL, code_at(string, nest.counters[0]), code_of(' ')),
                   nest.counters[0], ir_boolean(is_last));
    }
    return found;
}

const FArray *f_lower_trim(FLowering *lowering, const FTerm *call) {
    const FStorage string = f_scalar(lowering, f_argument(call, 0));
    return f_scalar_array(part_of(&string, ir_size(0), nonblank_position(lowering, &string, true)));
}

/* ---- Elemental operations ---- */

typedef FStorage Operation(FLowering *lowering, const FTerm *call, const FStorage *const *operands);

static FStorage integer_result(const FTerm *call, const IrExpression *value) {
    return f_scalar_of(call->type, ir_convert(f_ir_type(call->type, call->position), value));
}

static FStorage to_code(FLowering *lowering, const FTerm *call, const FStorage *const *operands) {
    (void)lowering;
    return integer_result(call, code_at(operands[0], ir_size(0)));
}

static FStorage from_code(FLowering *lowering, const FTerm *call, const FStorage *const *operands) {
    const FStorage result = f_temporary(lowering, call->type, 0, NULL, ir_size(1));
    build_assign(lowering->block, ir_index(result.base, ir_size(0)), operands[0]->place);
    return result;
}

static FStorage trimmed_length(FLowering *lowering, const FTerm *call,
                               const FStorage *const *operands) {
    return integer_result(call, nonblank_position(lowering, operands[0], true));
}

static const IrExpression *back_argument(const FTerm *call, const FStorage *const *operands) {
    const FStorage *back = call->operands.count > 2 ? operands[2] : NULL;
    if (back == NULL) {
        return ir_boolean(false);
    }
    return ir_binary(IR_AND, back->is_present != NULL ? back->is_present : ir_boolean(true),
                     f_scalar_value(back));
}

static FStorage find_substring(FLowering *lowering, const FTerm *call,
                               const FStorage *const *operands) {
    const IrExpression *found = ir_save(lowering->block, "position", ir_size(0));
    const IrExpression *starts =
        size_sum(size_difference(operands[0]->length, operands[1]->length), ir_size(1));
    F_FOR_ELEMENTS (nest, lowering, 1, &starts, F_IN_ORDER_ROLLED, call->position) {
        const FStorage part = part_of(operands[0], nest.counters[0], operands[1]->length);
        note_match(lowering, found,
                   ir_binary(IR_EQUAL, f_character_order(lowering, &part, operands[1]), code_of(0)),
                   nest.counters[0], back_argument(call, operands));
    }
    return integer_result(call, found);
}

static FStorage find_by_set(FLowering *lowering, const FTerm *call,
                            const FStorage *const *operands) {
    const IrExpression *found = ir_save(lowering->block, "position", ir_size(0));
    F_FOR_ELEMENTS (nest, lowering, 1, &operands[0]->length, F_IN_ORDER_ROLLED, call->position) {
        const IrExpression *is_member = ir_save(lowering->block, "is_member", ir_boolean(false));
        FOR_CHARACTERS (set, lowering, operands[1]->length) {
            build_assign(lowering->block, is_member,
                         ir_binary(IR_OR, is_member,
                                   ir_binary(IR_EQUAL, code_at(operands[0], nest.counters[0]),
                                             code_at(operands[1], set.counters[0]))));
        }
        note_match(lowering, found,
                   f_is_intrinsic_call(call, "scan") ? is_member : ir_unary(IR_NOT, is_member),
                   nest.counters[0], back_argument(call, operands));
    }
    return integer_result(call, found);
}

static FStorage adjust(FLowering *lowering, const FTerm *call, const FStorage *const *operands) {
    const FStorage *string = operands[0];
    const bool to_right = f_is_intrinsic_call(call, "adjustr");
    const IrExpression *edge = nonblank_position(lowering, string, to_right);
    const IrExpression *shift = size_difference(edge, to_right ? string->length : ir_size(1));
    const FStorage result = f_temporary(lowering, call->type, 0, NULL, string->length);
    FOR_CHARACTERS (nest, lowering, string->length) {
        const IrExpression *offset = size_sum(nest.counters[0], shift);
        build_assign(lowering->block, ir_index(result.base, nest.counters[0]),
                     ir_select(size_is_less(offset, ir_size(0)), code_of(' '),
                               padded_code_at(string, offset)));
    }
    return result;
}

static FStorage concatenate(FLowering *lowering, const FTerm *term,
                            const FStorage *const *operands) {
    const FStorage result = f_temporary(lowering, term->type, 0, NULL,
                                        size_sum(operands[0]->length, operands[1]->length));
    const FStorage head = part_of(&result, ir_size(0), operands[0]->length);
    const FStorage tail = part_of(&result, operands[0]->length, operands[1]->length);
    f_copy_characters(lowering, &head, operands[0]);
    f_copy_characters(lowering, &tail, operands[1]);
    return result;
}

static FStorage with_length(FLowering *lowering, const FTerm *term, const FStorage *string) {
    const IrExpression *length =
        term->kind != F_TERM_CONVERT || term->type.length == NULL
            ? string->length
            : size_greatest(f_size_value(lowering, term->type.length), ir_size(0));
    if (ir_equal(length, string->length)) {
        return *string;
    }
    const FStorage result = f_temporary(lowering, term->type, 0, NULL, length);
    f_copy_characters(lowering, &result, string);
    return result;
}

static const struct {
    const char *name;
    Operation *operation;
    IrOperator comparison; /* if it has no operation */
} character_intrinsics[] = {
    {"achar", .operation = from_code},       {"adjustl", .operation = adjust},
    {"adjustr", .operation = adjust},        {"char", .operation = from_code},
    {"iachar", .operation = to_code},        {"ichar", .operation = to_code},
    {"index", .operation = find_substring},  {"len_trim", .operation = trimmed_length},
    {"lge", .comparison = IR_GREATER_EQUAL}, {"lgt", .comparison = IR_GREATER},
    {"lle", .comparison = IR_LESS_EQUAL},    {"llt", .comparison = IR_LESS},
    {"scan", .operation = find_by_set},      {"verify", .operation = find_by_set},
};

FStorage f_operate_on_characters(FLowering *lowering, const FTerm *term,
                                 const FStorage *const *operands) {
    if (term->kind != F_TERM_INTRINSIC) {
        return term->kind == F_TERM_BINARY ? concatenate(lowering, term, operands)
                                           : with_length(lowering, term, operands[0]);
    }
    for (size_t index = 0; index < COUNT_OF(character_intrinsics); index++) {
        if (strcmp(character_intrinsics[index].name, term->intrinsic->name) != 0) {
            continue;
        }
        if (character_intrinsics[index].operation != NULL) {
            return character_intrinsics[index].operation(lowering, term, operands);
        }
        return f_scalar_of(term->type,
                           ir_binary(character_intrinsics[index].comparison,
                                     f_character_order(lowering, operands[0], operands[1]),
                                     code_of(0)));
    }
    f_refuse(term->position, "the intrinsic '%s' is not supported on characters in device code",
             term->intrinsic->name);
}
