/* Finds the lowering of each intrinsic that is not an elemental function. */
#include "front/fortran/lower/products.h"

#include <string.h>

static const struct {
    const char *name;
    FArrayIntrinsic *lower;
} lowerings[] = {
    {"allocated", f_lower_allocated},
    {"associated", f_lower_associated},
    {"c_sizeof", f_lower_storage_size},
    {"cshift", f_lower_shift},
    {"dot_product", f_lower_product},
    {"eoshift", f_lower_shift},
    {"findloc", f_lower_location},
    {"is_contiguous", f_lower_is_contiguous},
    {"lbound", f_lower_bounds},
    {"len", f_lower_len},
    {"matmul", f_lower_matmul},
    {"maxloc", f_lower_location},
    {"minloc", f_lower_location},
    {"pack", f_lower_pack},
    {"present", f_lower_present},
    {"reshape", f_lower_reshape},
    {"shape", f_lower_bounds},
    {"size", f_lower_size},
    {"sizeof", f_lower_storage_size},
    {"spread", f_lower_spread},
    {"storage_size", f_lower_storage_size},
    {"transfer", f_lower_transfer},
    {"transpose", f_lower_transpose},
    {"trim", f_lower_trim},
    {"ubound", f_lower_bounds},
    {"unpack", f_lower_unpack},
};

const FTerm *f_argument(const FTerm *call, size_t index) {
    return index < call->operands.count ? call->operands.items[index] : NULL;
}

bool f_is_intrinsic_call(const FTerm *term, const char *name) {
    return term->kind == F_TERM_INTRINSIC && strcmp(term->intrinsic->name, name) == 0;
}

uint8_t f_dimension_argument(const FTerm *call, size_t index, uint8_t rank) {
    const FTerm *argument = f_argument(call, index);
    int64_t dimension = 1;
    if (argument != NULL && !f_integer_value(argument, &dimension) && rank > 1) {
        f_refuse(argument->position, "in device code, the 'dim' of '%s' must be a constant",
                 call->intrinsic->name);
    }
    if (dimension < 1 || dimension > rank) {
        f_refuse(call->position, "the 'dim' of '%s' must be between 1 and %u",
                 call->intrinsic->name, rank);
    }
    return (uint8_t)(dimension - 1);
}

_Noreturn static void refuse_intrinsic(const FTerm *call) {
    f_refuse(call->position, "the intrinsic '%s' is not supported in device code",
             call->intrinsic->name);
}

const FArray *f_array_intrinsic(FLowering *lowering, const FTerm *call) {
    if (f_is_reduction(call)) {
        return f_lower_reducer(lowering, call);
    }
    for (size_t index = 0; index < COUNT_OF(lowerings); index++) {
        if (f_is_intrinsic_call(call, lowerings[index].name)) {
            return lowerings[index].lower(lowering, call);
        }
    }
    refuse_intrinsic(call);
}

/* The arguments are from, frompos, len, to and topos. */
static void move_bits(FLowering *lowering, const FStorage *const *elements, void *context) {
    (void)context;
    const IrType *type = ir_integer_type(MAX(elements[0]->place->type->size, 4), false);
    const IrExpression *length = ir_convert(ir_int32(), elements[2]->place);
    const IrExpression *to_position = ir_convert(ir_int32(), elements[4]->place);
    IrStatement *outer = f_enter_if(lowering, size_is_less(ir_size(0), length));
    const IrExpression *ones =
        ir_binary(IR_SHIFT_RIGHT, ir_unary(IR_COMPLEMENT, ir_integer(type, 0)),
                  ir_binary(IR_SUBTRACT, ir_integer(ir_int32(), type->size * 8), length));
    const IrExpression *bits =
        ir_binary(IR_BIT_AND, ones,
                  ir_binary(IR_SHIFT_RIGHT, ir_convert(type, elements[0]->place),
                            ir_convert(ir_int32(), elements[1]->place)));
    const IrExpression *kept =
        ir_binary(IR_BIT_AND, ir_convert(type, elements[3]->place),
                  ir_unary(IR_COMPLEMENT, ir_binary(IR_SHIFT_LEFT, ones, to_position)));
    build_assign(lowering->block, elements[3]->place,
                 ir_binary(IR_BIT_OR, kept, ir_binary(IR_SHIFT_LEFT, bits, to_position)));
    lowering->block = outer;
}

void f_lower_intrinsic_subroutine(FLowering *lowering, const FTerm *call) {
    if (!f_is_intrinsic_call(call, "mvbits")) {
        refuse_intrinsic(call);
    }
    f_for_each_element(lowering, call->operands, move_bits, NULL);
}
