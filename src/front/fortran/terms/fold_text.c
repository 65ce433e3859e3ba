/* Folds the intrinsics of characters, and transfer, which sees all constants as bytes. */
#include "front/fortran/terms/constant.h"

#include <glib.h>
#include <string.h>

static size_t trimmed_length(const FTerm *text) {
    size_t length = text->length;
    while (length > 0 && text->string[length - 1] == ' ')
        length--;
    return length;
}

static const FTerm *adjusted(const FTerm *text, bool is_left) {
    const size_t end = trimmed_length(text);
    size_t start = 0;
    while (start < end && text->string[start] == ' ')
        start++;
    char *bytes = arena_allocate(text->length + 1);
    memset(bytes, ' ', text->length);
    memcpy(bytes + (is_left ? 0 : text->length - (end - start)), text->string + start, end - start);
    return f_string_constant(bytes, text->length);
}

static bool matches_at(FFormula formula, const FTerm *text, size_t offset, const FTerm *sought) {
    if (formula == F_FORMULA_INDEX)
        return offset + sought->length <= text->length &&
               memcmp(text->string + offset, sought->string, sought->length) == 0;
    return offset < text->length && (memchr(sought->string, text->string[offset], sought->length) !=
                                     NULL) == (formula == F_FORMULA_SCAN);
}

static int64_t found_position(const FTerm *call) {
    const FTerm *text = LIST_AT(call->operands, 0);
    const FTerm *back = LIST_AT(call->operands, 2);
    for (size_t step = 0; step <= text->length; step++) {
        const size_t offset = back != NULL && back->integer != 0 ? text->length - step : step;
        if (matches_at(call->intrinsic->formula, text, offset, call->operands.items[1]))
            return (int64_t)offset + 1;
    }
    return 0;
}

static const FTerm *repeated(const FTerm *text, int64_t copies) {
    if (copies < 0 || copies > F_SPREAD_LIMIT / (int64_t)MAX(text->length, 1))
        return NULL;
    char *bytes = arena_allocate(text->length * (size_t)copies + 1);
    for (size_t copy = 0; copy < (size_t)copies; copy++)
        memcpy(bytes + copy * text->length, text->string, text->length);
    return f_string_constant(bytes, text->length * (size_t)copies);
}

const FTerm *f_fold_text(const FTerm *call) {
    const FTerm *first = LIST_AT(call->operands, 0);
    const FFormula formula = call->intrinsic->formula;
    switch (formula) {
    case F_FORMULA_CHAR:
        return f_string_constant(arena_copy((char[]){(char)first->integer, '\0'}, 2), 1);
    case F_FORMULA_ICHAR:
        return first->length == 0 ? NULL : f_whole_constant(call->type, (uint8_t)first->string[0]);
    case F_FORMULA_ADJUSTL:
    case F_FORMULA_ADJUSTR:
        return adjusted(first, formula == F_FORMULA_ADJUSTL);
    case F_FORMULA_LEN_TRIM:
        return f_whole_constant(call->type, (int64_t)trimmed_length(first));
    case F_FORMULA_TRIM:
        return f_convert_scalar(f_character_type((int64_t)trimmed_length(first)), first,
                                call->position);
    case F_FORMULA_REPEAT:
        return repeated(first, LIST_AT(call->operands, 1)->integer);
    case F_FORMULA_COMPARE_TEXT:
        return f_whole_constant(call->type, f_compare_scalars(call->intrinsic->operation, first,
                                                              LIST_AT(call->operands, 1)));
    default:
        return f_whole_constant(call->type, found_position(call));
    }
}

/* The start of each member is a value of a narrower kind too, as all targets are little-endian. */
typedef union {
    int64_t whole;
    float singles[2];
    double doubles[2];
} Bytes;

static bool has_plain_bytes(FType type) {
    return type.category < F_DERIVED && type.kind <= 8;
}

static void store(char *target, const FTerm *value, size_t size) {
    const FType type = value->type;
    Bytes bytes = {.whole = value->integer};
    if (type.category == F_REAL || type.category == F_COMPLEX)
        bytes = type.kind == 4
                    ? (Bytes){.singles = {(float)value->real, (float)value->imaginary}}
                    : (Bytes){.doubles = {(double)value->real, (double)value->imaginary}};
    memcpy(target, type.category == F_CHARACTER ? (const void *)value->string : &bytes, size);
}

static const FTerm *load(FType type, const char *source, size_t size) {
    if (type.category == F_CHARACTER)
        return f_string_constant(arena_copy(source, size + 1), size);
    Bytes bytes = {.doubles = {0}};
    memcpy(&bytes, source, size);
    if (type.category == F_LOGICAL)
        return f_whole_constant(type, bytes.whole != 0);
    if (type.category == F_INTEGER)
        return f_convert_scalar(type, f_whole_constant(f_plain_type(F_TYPELESS, 8), bytes.whole),
                                NO_POSITION);
    return type.kind == 4 ? f_number_constant(type, bytes.singles[0], bytes.singles[1])
                          : f_number_constant(type, bytes.doubles[0], bytes.doubles[1]);
}

const FTerm *f_fold_transfer(const FTerm *call) {
    const FTerm *source = f_constant_value(LIST_AT(call->operands, 0));
    int64_t count = 0;
    if (source == NULL || !has_plain_bytes(source->type) || !has_plain_bytes(call->type) ||
        !f_constant_size(call, &count) || count > F_FOLDED_LIMIT)
        return NULL;
    const int64_t from = f_stored_size(source->type, call->position);
    const int64_t to = f_stored_size(call->type, call->position);
    const int64_t given = source->rank == 0 ? 1 : (int64_t)source->operands.count;
    if (from < 0 || to < 0 || MAX(from * given, to * count) > F_SPREAD_LIMIT)
        return NULL;
    char *bytes = arena_allocate((size_t)MAX(from * given, to * count) + 1);
    for (int64_t index = 0; index < given; index++)
        store(bytes + index * from, f_element_of(source, (size_t)index), (size_t)from);
    FTermList elements = {0};
    for (int64_t index = 0; index < count; index++)
        LIST_APPEND(&elements, load(call->type, bytes + index * to, (size_t)to));
    return f_folded_array(call->type, call->rank, &count, elements);
}
