/* From libclang's types to the IR's. std::complex is the IR's complex type, std::vector a record of
 * the pointers to its first element and past its last, and its iterator a pointer. */
#include "front/c/lower.h"

static const IrType *integer_type(CXType type) {
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    if (type.kind == CXType_Bool)
        return ir_bool();
    if (!is_integer(type))
        return NULL;
    return ir_integer_type(clang_Type_getSizeOf(type), type.kind >= CXType_Char_S);
}

/* The field of a closure stands where its variable was first named. */
static const char *field_name(const CFront *front, CXCursor field) {
    return is_closure(clang_getCursorSemanticParent(field)) && name_token(front, field) != 0
               ? token_text(&front->source, name_token(front, field))
               : name_of(field);
}

static void add_field(CFront *front, IrType *record, CXCursor declaration) {
    const CXType declared = type_of(declaration);
    const IrType *type = find_type(front, declared);
    const int64_t bits = clang_Cursor_getOffsetOfField(declaration);
    const bool is_bit_field = clang_Cursor_isBitField(declaration) != 0;
    const int width = is_bit_field ? clang_getFieldDeclBitWidth(declaration) : 0;
    const char *name = field_name(front, declaration);
    if (type == NULL || bits < 0 || (is_bit_field && (width <= 0 || name[0] == '\0')))
        return;
    if (declared.kind == CXType_IncompleteArray)
        type = ir_array_type(ir_type_element(type), 0);
    if (clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(declared)))
        name = "";
    const IrField field = {name, type, bits / 8, .bit_offset = (uint8_t)(bits % 8),
                           .bit_width = (uint8_t)width};
    cursor_map_put(front->fields, declaration, ir_add_field(record, field));
}

static const char *record_name(CXCursor declaration) {
    if (is_closure(declaration))
        return "lambda";
    return clang_Cursor_isAnonymous(declaration) ? "unnamed" : name_of(declaration);
}

static const IrType *record_type(CFront *front, CXType type) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const IrType *known = cursor_map_find(front->records, declaration);
    if (known != NULL)
        return known;
    const CXType argument = clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, 0));
    if (is_std_class(type, "complex") && argument.kind >= CXType_Float &&
        argument.kind <= CXType_LongDouble)
        return ir_complex_type(find_type(front, argument));
    if (is_plain_iterator(type))
        return find_type(front, argument);
    const int64_t size = clang_Type_getSizeOf(type);
    IrType *record =
        ir_record_type(record_name(declaration), MAX(size, 0), MAX(clang_Type_getAlignOf(type), 1));
    cursor_map_put(front->records, declaration, record);
    if (is_closure(declaration))
        fix_closure_layout(front, declaration);
    if (is_plain_vector(type)) {
        const IrType *element = find_type(front, argument);
        const IrType *pointer = ir_pointer_type(element != NULL ? element : ir_void());
        ir_add_field(record, (IrField){.name = "begin", .type = pointer});
        ir_add_field(record, (IrField){.name = "end", .type = pointer, .offset = pointer->size});
    } else if (size >= 0) {
        const CursorList fields = fields_of(type);
        FOR_EACH (field, fields)
            add_field(front, record, *field);
        const CursorList bases = bases_of(type);
        const CXType base = bases.count == 1 ? type_of(bases.items[0]) : (CXType){CXType_Invalid};
        if (base.kind == CXType_Record && !clang_isVirtualBase(bases.items[0]) &&
            is_polymorphic(base) == is_polymorphic(type))
            record->first_base = find_type(front, base);
    }
    return record;
}

static const IrType *array_type(CFront *front, CXType type) {
    const IrType *element = find_type(front, target_of(type));
    if (element == NULL)
        return NULL;
    const bool is_known = type.kind == CXType_ConstantArray &&
                          (element->kind != IR_TYPE_ARRAY || element->count != IR_UNKNOWN_COUNT);
    return is_known ? ir_array_type(element, clang_getArraySize(type))
                    : ir_array_type(ir_type_element(element), IR_UNKNOWN_COUNT);
}

const IrType *find_type(CFront *front, CXType type) {
    if (is_integer(type))
        return integer_type(type);
    if (is_array(type))
        return array_type(front, type);
    const IrType *inner = NULL;
    switch (type.kind) {
    case CXType_Void:
        return ir_void();
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
        return ir_real_type(clang_Type_getSizeOf(type));
    case CXType_Complex:
        inner = find_type(front, clang_getCanonicalType(clang_getElementType(type)));
        return inner != NULL && inner->kind == IR_TYPE_REAL ? ir_complex_type(inner) : NULL;
    case CXType_NullPtr:
        return ir_pointer_type(ir_void());
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference:
        inner = find_type(front, target_of(type));
        return ir_pointer_type(inner != NULL ? inner : ir_void());
    case CXType_Record:
        return record_type(front, type);
    default:
        return NULL;
    }
}

const IrType *object_type(Lowering *lowering, CXType type, CXCursor where) {
    CFront *front = lowering->front;
    const IrType *found = find_type(front, type);
    if (type.kind == CXType_Dependent || type.kind == CXType_Invalid)
        refuse_unreadable(lowering, where);
    if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto)
        refuse(lowering, where, "pointers to functions are not supported in device code");
    if (found == NULL)
        refuse(lowering, where, "the type '%s' is not supported in device code", type_text(type));
    const CXCursor declaration = clang_getTypeDeclaration(innermost_element(type));
    if (front->errors.count > 0 && clang_isInvalidDeclaration(declaration))
        refuse_unreadable(lowering, declaration);
    return found;
}

const IrType *passed_type(Lowering *lowering, CXType type, CXCursor where) {
    const IrType *found = object_type(lowering, type, where);
    return is_array(type) ? ir_pointer_type(found) : found;
}

const IrType *value_type(Lowering *lowering, CXCursor expression) {
    return passed_type(lowering, type_of(expression), expression);
}

/* libclang leaves anonymous members out of the way to a field. */
static const IrExpression *reach_field(const IrExpression *record, const IrField *wanted) {
    FOR_EACH (field, record->type->fields)
        if (*field == wanted)
            return ir_field(record, wanted);
    FOR_EACH (field, record->type->fields) {
        const IrExpression *found =
            (*field)->name[0] == '\0' && (*field)->type->kind == IR_TYPE_RECORD
                ? reach_field(ir_field(record, *field), wanted)
                : NULL;
        if (found != NULL)
            return found;
    }
    return NULL;
}

const IrExpression *select_field(Lowering *lowering, const IrExpression *record, CXCursor field,
                                 CXCursor where) {
    if (record->type->kind != IR_TYPE_RECORD) /* the only member of a complex or an iterator */
        return record;
    object_type(lowering, type_of(field), where);
    const IrField *wanted = cursor_map_find(lowering->front->fields, field);
    const IrExpression *found = wanted == NULL ? NULL : reach_field(record, wanted);
    if (found == NULL)
        refuse(lowering, where, "the member '%s' cannot be reached in device code", name_of(field));
    return found;
}
