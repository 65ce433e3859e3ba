/* The parts of the C++ library that have a plainer meaning in the IR than their source gives: the
 * elements of std::vector and std::array, complex arithmetic, min and max, and casts. Everything
 * else is lowered from the library's own source. */
#include "front/c/lower.h"
#include "ir/build.h"

#include <string.h>

CXType sequence_element(CXType type) {
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, 0));
}

bool is_plain_vector(CXType type) {
    return is_std_class(type, "vector") && sequence_element(type).kind != CXType_Bool &&
           clang_Type_getSizeOf(type) == 3 * sizeof(void *);
}

bool is_plain_iterator(CXType type) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    return type.kind == CXType_Record && strcmp(name_of(declaration), "__normal_iterator") == 0 &&
           is_in_system_header(declaration) && sequence_element(type).kind == CXType_Pointer;
}

bool is_sequence(CXType type) {
    return is_plain_vector(type) || is_std_class(type, "array");
}

const IrExpression *sequence_data(const IrExpression *object, CXType type) {
    if (!is_sequence(type) || object->type->fields.count == 0)
        return NULL;
    return decay(ir_field(object, object->type->fields.items[0]));
}

const IrExpression *sequence_length(const IrExpression *object, CXType type) {
    const IrExpression *size = ir_size(MAX(clang_Type_getSizeOf(sequence_element(type)), 1));
    if (!is_plain_vector(type))
        return size_quotient(ir_size(object->type->size), size);
    return size_quotient(
        size_difference(convert(ir_int64(), ir_field(object, object->type->fields.items[1])),
                        convert(ir_int64(), sequence_data(object, type))),
        size);
}

const IrExpression *make_initializer_list(Lowering *lowering, const IrType *type,
                                          const IrExpression *first, int64_t count) {
    const IrExpression *list = new_temporary(lowering, "list", type);
    const IrField *const *fields = (const IrField *const *)type->fields.items;
    build_assign(lowering->block, ir_field(list, fields[0]), convert(fields[0]->type, first));
    build_assign(lowering->block, ir_field(list, fields[1]), ir_integer(fields[1]->type, count));
    return list;
}

static const IrExpression *sequence_at(Lowering *lowering, CXCursor call,
                                       const IrExpression *object, CXType type,
                                       const IrExpression *index) {
    const CXType element = sequence_element(type);
    IrSubscriptList subscripts = {0};
    /* An index is converted to size_t for the call, which would hide that it cannot wrap. */
    if (index->kind == IR_CONVERT && index->operands.items[0]->type->kind == IR_TYPE_INTEGER &&
        index->operands.items[0]->type->size >= 4)
        index = index->operands.items[0];
    LIST_APPEND(
        &subscripts,
        (IrSubscript){.index = index,
                      .stride = flat_count(lowering, element, call),
                      .extent = is_plain_vector(type) ? NULL : sequence_length(object, type)});
    const IrExpression *place =
        ir_at(ir_element(sequence_data(object, type), subscripts), here(lowering, call));
    return is_array(element) ? ir_address(place) : place;
}

static void check_index(Lowering *lowering, CXCursor call, const IrExpression *index,
                        const IrExpression *length) {
    const Position position = here(lowering, call);
    const IrType *size = ir_integer_type(8, false);
    IrStatement *failing = build_if(
        lowering->block, ir_binary(IR_GREATER_EQUAL, convert(size, index), convert(size, length)));
    const IrCall failure = {
        .intrinsic = ir_intrinsic("__assert_fail"),
        .arguments = IR_LIST(build_text("the index of at() is in range"), build_text(position.file),
                             ir_integer(ir_integer_type(4, false), position.line),
                             build_text(lowering_name(lowering)))};
    ir_append(failing, ir_call(failure, position));
}

static const IrExpression *sequence_call(Lowering *lowering, CXCursor call, CXCursor callee,
                                         CXType type) {
    const char *name = name_of(callee);
    if (!is_any(name, " operator[] at size empty data begin cbegin end cend front back "))
        return NULL;
    CursorList arguments = arguments_of(call);
    const IrExpression *object = take_object(lowering, call, callee, &arguments);
    const IrExpression *data = sequence_data(object, type);
    const IrExpression *length = sequence_length(object, type);
    if (arguments.count == 1) {
        const IrExpression *index = lower_value(lowering, arguments.items[0]);
        if (strcmp(name, "at") == 0)
            check_index(lowering, call, index, length);
        return sequence_at(lowering, call, object, type, index);
    }
    if (is_any(name, " size empty "))
        return name[0] == 's' ? convert(value_type(lowering, call), length)
                              : size_is_equal(length, ir_size(0));
    if (is_any(name, " front back "))
        return sequence_at(lowering, call, object, type,
                           name[0] == 'f' ? ir_size(0) : size_difference(length, ir_size(1)));
    if (is_any(name, " end cend "))
        data = ir_address(ir_index(data, length));
    return convert(value_type(lowering, call), data);
}

/* Steps of a vector's iterator are assignments to its pointer, which a counted loop can see. */
static const IrExpression *iterator_step(Lowering *lowering, CXCursor call, CXCursor callee,
                                         bool is_used) {
    const char *name = name_of(callee);
    if (!is_any(name, " operator++ operator-- operator+= operator-= "))
        return NULL;
    CursorList arguments = arguments_of(call);
    const IrExpression *iterator = take_object(lowering, call, callee, &arguments);
    const IrExpression *const pointer = iterator;
    const bool has_distance = strchr(name, '=') != NULL;
    const IrExpression *step =
        has_distance ? lower_value(lowering, arguments.items[0]) : ir_size(1);
    if (is_used && !has_distance && arguments.count == 1)
        iterator = ir_save(lowering->block, "old", iterator);
    step = strchr(name, '-') != NULL ? size_difference(ir_size(0), step) : step;
    emit(lowering, ir_assign(pointer, ir_address(ir_index(pointer, step)), here(lowering, call)));
    return iterator;
}

static bool find_operator(const char *name, IrOperator *operation, bool *assigns) {
    static const struct {
        const char *name;
        IrOperator operation;
    } operators[] = {{"operator==", IR_EQUAL},   {"operator!=", IR_NOT_EQUAL},
                     {"operator+", IR_ADD},      {"operator-", IR_SUBTRACT},
                     {"operator*", IR_MULTIPLY}, {"operator/", IR_DIVIDE}};
    for (size_t index = 0; index < COUNT_OF(operators); index++) {
        if (g_str_has_prefix(name, operators[index].name)) {
            *operation = operators[index].operation;
            *assigns = name[strlen(operators[index].name)] == '=';
            return true;
        }
    }
    return false;
}

static const IrExpression *complex_part(Lowering *lowering, CXCursor call, CXCursor callee) {
    CursorList arguments = arguments_of(call);
    const IrExpression *number = has_object(callee)
                                     ? take_object(lowering, call, callee, &arguments)
                                     : lower_value(lowering, arguments.items[0]);
    const IrExpression *part = ir_part(number, name_of(callee)[0] == 'i');
    if (has_object(callee) && arguments.count == 1)
        emit(lowering,
             ir_assign(part, lower_value(lowering, arguments.items[0]), here(lowering, call)));
    return part;
}

static const IrExpression *complex_call(Lowering *lowering, CXCursor call, CXCursor callee) {
    const char *name = name_of(callee);
    const CursorList arguments = arguments_of(call);
    IrOperator operation = IR_ADD;
    bool assigns = strcmp(name, "operator=") == 0;
    if (is_any(name, " real imag "))
        return complex_part(lowering, call, callee);
    const bool operates = !assigns && find_operator(name, &operation, &assigns);
    if (!operates && !assigns)
        return NULL;
    const IrExpression *last = lower_value(lowering, arguments.items[arguments.count - 1]);
    if (arguments.count == 1 && !assigns)
        return operation == IR_SUBTRACT ? ir_unary(IR_NEGATE, last) : last;
    if (!assigns)
        return arithmetic(operation, lower_value(lowering, arguments.items[0]), last);
    const IrExpression *place =
        take_object(lowering, call, callee, &(CursorList){arguments.items, arguments.count, 0});
    const IrExpression *value = operates ? arithmetic(operation, place, last) : last;
    emit(lowering, ir_assign(place, convert(place->type, value), here(lowering, call)));
    return place;
}

/* With reals, these give the first argument where the two are unordered, unlike fmin and fmax. */
static const IrExpression *lower_extreme(Lowering *lowering, CursorList arguments,
                                         bool is_maximum) {
    const IrExpression *first = lower_value(lowering, arguments.items[0]);
    const IrExpression *second = lower_value(lowering, arguments.items[1]);
    if (ir_type_is_integral(first->type))
        return convert(first->type,
                       arithmetic(is_maximum ? IR_MAXIMUM : IR_MINIMUM, first, second));
    if (!is_small(first))
        first = keep(lowering, first);
    if (!is_small(second))
        second = keep(lowering, second);
    return ir_select(ir_binary(is_maximum ? IR_GREATER : IR_LESS, second, first), second, first);
}

static const IrExpression *lower_bit_cast(Lowering *lowering, CXCursor call) {
    const IrType *bytes = ir_pointer_type(ir_void());
    const IrExpression *source = lower_address(lowering, arguments_of(call).items[0]);
    const IrExpression *result = new_temporary(lowering, "bits", value_type(lowering, call));
    const IrExpressionList arguments = IR_LIST(convert(bytes, ir_address(result)),
                                               convert(bytes, source), ir_size(result->type->size));
    emit(lowering, ir_call((IrCall){.intrinsic = ir_intrinsic("memcpy"), .arguments = arguments},
                           here(lowering, call)));
    return result;
}

static bool is_scalar_extreme(CXCursor callee, CursorList arguments) {
    return arguments.count == 2 && kind_of(callee) == CXCursor_FunctionDecl &&
           is_any(name_of(callee), " min max ") && is_in_std(callee) &&
           type_of(arguments.items[0]).kind != CXType_Record;
}

const IrExpression *lower_extreme_place(Lowering *lowering, CXCursor call) {
    const CXCursor callee = clang_getCursorReferenced(call);
    const CursorList arguments = arguments_of(call);
    if (!is_scalar_extreme(callee, arguments))
        return NULL;
    const IrExpression *first = keep(lowering, lower_lasting_address(lowering, arguments.items[0]));
    const IrExpression *second =
        keep(lowering, lower_lasting_address(lowering, arguments.items[1]));
    const IrExpression *takes_second = ir_binary(name_of(callee)[1] == 'a' ? IR_GREATER : IR_LESS,
                                                 ir_dereference(second), ir_dereference(first));
    return ir_dereference(keep(lowering, ir_select(takes_second, second, first)));
}

const IrExpression *lower_library_call(Lowering *lowering, CXCursor call, CXCursor callee,
                                       bool is_used) {
    if (!lowering->front->options.is_cplusplus || !is_in_system_header(callee))
        return NULL;
    const CXCursor owner = clang_getCursorSemanticParent(callee);
    const CursorList arguments = arguments_of(call);
    const char *name = name_of(callee);
    if (has_object(callee) && is_sequence(type_of(owner)))
        return sequence_call(lowering, call, callee, type_of(owner));
    if (has_object(callee) && is_plain_iterator(type_of(owner)))
        return iterator_step(lowering, call, callee, is_used);
    if (is_any(name, " operator\"\"i operator\"\"if ") && arguments.count == 1) {
        const IrType *part = value_type(lowering, call)->element;
        return ir_binary(IR_MAKE_COMPLEX, ir_real(part, 0),
                         convert(part, lower_value(lowering, arguments.items[0])));
    }
    bool takes_complex = has_object(callee) && is_std_class(type_of(owner), "complex");
    FOR_EACH (argument, arguments)
        takes_complex |= !has_object(callee) && is_std_class(type_of(*argument), "complex");
    if (takes_complex)
        return complex_call(lowering, call, callee);
    if (!is_in_std(callee) || kind_of(callee) != CXCursor_FunctionDecl)
        return NULL;
    if (arguments.count == 1 && is_any(name, " move forward move_if_noexcept as_const "))
        return lower_place(lowering, arguments.items[0]);
    if (arguments.count == 1 && is_any(name, " addressof __addressof "))
        return lower_address(lowering, arguments.items[0]);
    if (arguments.count == 1 && strcmp(name, "bit_cast") == 0)
        return lower_bit_cast(lowering, call);
    if (is_scalar_extreme(callee, arguments))
        return lower_extreme(lowering, arguments, name[1] == 'a');
    return NULL;
}
