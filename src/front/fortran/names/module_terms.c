/* Expressions from a module file: the values of constants, and the bounds and lengths of dummies.
 *
 * expression: "(" form type rank { part } ")" */
#include "front/fortran/names/module_file.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { TYPE = 1, RANK, FIRST, SECOND, THIRD };

typedef struct {
    FModuleFile *file;
    Position position;
} Reader;

static _Noreturn void refuse_form(Reader reader, const char *form) {
    f_refuse(reader.position, "this needs an expression in '%s' whose form (%s) is not supported",
             reader.file->path, form);
}

static const FTerm *part_at(Reader reader, const FNode *list, size_t index) {
    return f_file_term(reader.file, f_node_at(list, index), reader.position);
}

static const FTerm *needed_at(Reader reader, const FNode *list, size_t index) {
    const FTerm *term = part_at(reader, list, index);
    if (term == NULL)
        refuse_form(reader, "empty");
    return term;
}

/* "-0.28@1" has hexadecimal digits, and a decimal power of 16. */
static long double read_real(const char *text) {
    const bool is_negative = text[0] == '-';
    const char *digits = text + is_negative;
    const char *mark = strchrnul(digits, '@');
    long double size = strstr(digits, "NaN") != NULL ? NAN : INFINITY;
    if (mark != digits)
        size = strtold(arena_format("0x%.*sp%ld", (int)(mark - digits), digits,
                                    *mark == '\0'
                                        ? 0
                                        : 4 * CLAMP(strtol(mark + 1, NULL, 10), INT_MIN, INT_MAX)),
                       NULL);
    return is_negative ? -size : size;
}

/* A backslash is doubled, or starts U and eight hexadecimal digits. */
static const FTerm *read_characters(const char *text) {
    enum { DIGITS = 8 };
    char *bytes = arena_allocate(strlen(text) + 1);
    size_t length = 0;
    for (const char *next = text; *next != '\0'; next++) {
        if (next[0] == '\\' && next[1] == 'U' && strnlen(next + 2, DIGITS) == DIGITS) {
            bytes[length++] = (char)strtol(arena_string(next + 2, DIGITS), NULL, 16);
            next += DIGITS + 1;
        } else {
            next += next[0] == '\\' && next[1] == '\\';
            bytes[length++] = *next;
        }
    }
    return f_string_constant(bytes, length);
}

static const FTerm *read_constant(Reader reader, const FNode *node, FType type) {
    const char *text = f_text_at(node, FIRST);
    gint64 whole = 0;
    if (type.category == F_REAL || type.category == F_COMPLEX)
        return f_number_constant(type, read_real(text),
                                 type.category == F_REAL ? 0 : read_real(f_text_at(node, SECOND)));
    if (type.category == F_CHARACTER && type.kind == 1)
        return read_characters(f_text_at(node, SECOND));
    if ((type.category != F_INTEGER && type.category != F_LOGICAL) ||
        !g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &whole, NULL))
        refuse_form(reader, arena_format("a large constant of %s", f_type_text(type)));
    return f_whole_constant(type, whole);
}

static const FTerm *in_category(FType type, const FTerm *term) {
    return term->type.category == type.category ? term : f_convert(type, term);
}

/* item: "(" expression "(" [ implied do ] ")" ")" */
static const FTerm *read_array(Reader reader, const FNode *node, FType type) {
    FTermList elements = {0};
    FOR_EACH (item, f_node_at(node, FIRST)->items) {
        const FTerm *value = f_node_at(item, 1)->items.count > 0
                                 ? NULL
                                 : f_constant_value(in_category(type, needed_at(reader, item, 0)));
        if (value == NULL)
            refuse_form(reader, "an array constructor that is not worked out");
        for (size_t index = 0; index < (value->rank == 0 ? 1 : value->operands.count); index++)
            LIST_APPEND(&elements, f_element_of(value, index));
    }
    const FNode *shape = f_node_at(node, SECOND);
    int64_t extents[F_RANK_LIMIT] = {0};
    const uint8_t rank = (uint8_t)MIN(shape->items.count, F_RANK_LIMIT);
    for (uint8_t axis = 0; axis < rank; axis++)
        extents[axis] = f_number_at(shape, axis);
    if (rank > 1 && f_extents_product(rank, extents) == (int64_t)elements.count)
        return f_folded_array(type, rank, extents, elements);
    return f_folded_vector(type, elements);
}

static const FTerm *read_structure(Reader reader, const FNode *node, FType type) {
    if (type.derived == NULL)
        refuse_form(reader, "a structure of no type");
    const FNode *items = f_node_at(node, FIRST);
    type.is_polymorphic = false;
    FTerm *term = f_new_term(F_TERM_STRUCTURE, type, 0, reader.position);
    FOR_EACH (each, f_complete(type.derived, reader.position)->components) {
        const FComponent *component = *each;
        const FTerm *value = (component->attributes & (F_POINTER | F_ALLOCATABLE)) != 0
                                 ? NULL
                                 : part_at(reader, f_node_at(items, term->operands.count), 0);
        LIST_APPEND(&term->operands,
                    value == NULL ? NULL
                                  : f_initial_value(component->type, component->shape, value));
    }
    return term;
}

static const FTerm *read_operation(Reader reader, const FNode *node) {
    static const struct {
        const char *word, *older_word;
        FOperator operation;
    } binary[] = {
        {"PLUS", NULL, F_ADD},        {"MINUS", NULL, F_SUBTRACT},
        {"TIMES", NULL, F_MULTIPLY},  {"DIVIDE", NULL, F_DIVIDE},
        {"POWER", NULL, F_POWER},     {"CONCAT", NULL, F_CONCATENATE},
        {"AND", NULL, F_AND},         {"OR", NULL, F_OR},
        {"EQV", NULL, F_EQUIVALENT},  {"NEQV", NULL, F_NOT_EQUIVALENT},
        {"EQ_SIGN", "EQ", F_EQUAL},   {"NE_SIGN", "NE", F_NOT_EQUAL},
        {"GT_SIGN", "GT", F_GREATER}, {"GE_SIGN", "GE", F_GREATER_EQUAL},
        {"LT_SIGN", "LT", F_LESS},    {"LE_SIGN", "LE", F_LESS_EQUAL},
    };
    const char *word = f_text_at(node, FIRST);
    const FTerm *left = needed_at(reader, node, SECOND);
    if (f_is_same_name(word, "PARENTHESES") || f_is_same_name(word, "UPLUS"))
        return left;
    if (f_is_same_name(word, "UMINUS") || f_is_same_name(word, "NOT"))
        return f_unary_term(word[0] == 'N' ? F_NOT : F_NEGATE, left, reader.position);
    for (size_t index = 0; index < COUNT_OF(binary); index++)
        if (f_is_same_name(word, binary[index].word) ||
            f_is_same_name(word, binary[index].older_word))
            return f_binary_term(binary[index].operation, left, needed_at(reader, node, THIRD),
                                 reader.position);
    refuse_form(reader, word);
}

/* subscripts: "ELEMENT" rank { index } | "SECTION" rank { first last step } { kind }, where a
 * dimension of kind 1 has one index and one of kind 2 a triplet; or "FULL". */
static const FTerm *read_subscripts(Reader reader, const FTerm *base, const FNode *node) {
    enum { TRIPLET = 2 };
    if (f_is_same_name(f_text_at(node, 0), "FULL"))
        return base;
    const size_t rank = base->kind == F_TERM_COMPONENT ? base->component->shape.rank : base->rank;
    if (rank == 0 || f_number_at(node, 1) != (int64_t)rank)
        f_refuse_damage(reader.file, reader.position);
    const size_t width = f_is_same_name(f_text_at(node, 0), "SECTION") ? 3 : 1;
    FTerm *term = f_new_term(F_TERM_ELEMENT, base->type, 0, reader.position);
    term->base = base;
    term->rank = base->kind == F_TERM_COMPONENT ? base->base->rank : 0;
    for (size_t axis = 0; axis < rank; axis++) {
        const size_t first = 2 + axis * width;
        if (width == 1 || f_number_at(node, 2 + rank * width + axis) != TRIPLET) {
            LIST_APPEND(&term->operands, needed_at(reader, node, first));
        } else {
            FTerm *triplet =
                f_new_term(F_TERM_TRIPLET, f_plain_type(F_INTEGER, 8), 1, reader.position);
            for (size_t part = 0; part < width; part++)
                LIST_APPEND(&triplet->operands, part_at(reader, node, first + part));
            LIST_APPEND(&term->operands, triplet);
        }
        term->rank += term->operands.items[axis]->rank;
    }
    return term;
}

/* "COMPONENT" type number, where the number is the first item of one of the type's components */
static const FTerm *read_member(Reader reader, const FTerm *base, const FNode *node) {
    FFileEntry *owner = f_file_entry(reader.file, f_number_at(node, 1), reader.position);
    const char *name = "";
    FOR_EACH (item, f_node_at(f_entry_node(reader.file, owner, reader.position), 1)->items)
        if (f_number_at(item, 0) == f_number_at(node, 2))
            name = f_text_at(item, 1);
    if (f_is_same_name(name, "_data"))
        return base;
    if (base->type.derived == NULL)
        f_refuse_damage(reader.file, reader.position);
    const FComponentList path = f_find_component(base->type.derived, name, reader.position);
    if (path.count == 0)
        refuse_form(reader, "a hidden component");
    FOR_EACH (component, path) {
        FTerm *term = f_new_term(F_TERM_COMPONENT, (*component)->type,
                                 MAX((*component)->shape.rank, base->rank), reader.position);
        term->base = base;
        term->component = *component;
        base = term;
    }
    return base;
}

static const FTerm *read_substring(Reader reader, const FTerm *base, const FNode *node) {
    FTerm *term = f_new_term(F_TERM_SUBSTRING, f_character_type(-1), base->rank, reader.position);
    term->base = base;
    LIST_APPEND(&term->operands, part_at(reader, node, 1));
    LIST_APPEND(&term->operands, part_at(reader, node, 2));
    return term;
}

static const FTerm *read_variable(Reader reader, const FNode *node) {
    FSymbol *symbol = f_numbered_symbol(reader.file, f_number_at(node, FIRST), reader.position);
    const FTerm *term = f_symbol_term(symbol, reader.position);
    FOR_EACH (reference, f_node_at(node, SECOND)->items) {
        const char *word = f_text_at(reference, 0);
        if (f_is_same_name(word, "ARRAY"))
            term = read_subscripts(reader, term, f_node_at(reference, 1));
        else if (f_is_same_name(word, "COMPONENT"))
            term = read_member(reader, term, reference);
        else if (f_is_same_name(word, "SUBSTRING"))
            term = read_substring(reader, term, reference);
        else
            refuse_form(reader, word);
    }
    return term;
}

/* number "(" { "(" keyword expression ")" } ")" linker-name is-defined ( number | intrinsic ) */
static const FTerm *read_call(Reader reader, const FNode *node, FType type) {
    enum { IS_DEFINED = 6, CALLEE };
    FTermList arguments = {0};
    FOR_EACH (argument, f_node_at(node, SECOND)->items)
        LIST_APPEND(&arguments, part_at(reader, argument, 1));
    if (f_number_at(node, IS_DEFINED) == 1) {
        FTerm *call =
            f_new_term(F_TERM_CALL, type, (uint8_t)f_number_at(node, RANK), reader.position);
        call->symbol = f_numbered_symbol(reader.file, f_number_at(node, CALLEE), reader.position);
        call->operands = arguments;
        return call;
    }
    const char *name = f_text_at(node, CALLEE);
    if (g_str_has_prefix(name, "__convert_"))
        return f_convert(type, needed_at(reader, f_node_at(f_node_at(node, SECOND), 0), 1));
    while (arguments.count > 0 && arguments.items[arguments.count - 1] == NULL)
        arguments.count--;
    const FTerm *call =
        f_intrinsic_term(reader.file->program->options, name, arguments, reader.position);
    return type.category == F_INTEGER ? f_convert(type, call) : call;
}

const FTerm *f_file_term(FModuleFile *file, const FNode *node, Position position) {
    if (node->items.count == 0)
        return NULL;
    const Reader reader = {file, position};
    const char *form = f_text_at(node, 0);
    if (f_is_same_name(form, "NULL"))
        return f_intrinsic_term(file->program->options, "null", (FTermList){0}, position);
    if (f_is_same_name(form, "VARIABLE"))
        return read_variable(reader, node);
    if (f_is_same_name(form, "OP"))
        return read_operation(reader, node);
    const FType type = f_file_type(file, f_node_at(node, TYPE), position);
    if (f_is_same_name(form, "CONSTANT"))
        return read_constant(reader, node, type);
    if (f_is_same_name(form, "ARRAY"))
        return read_array(reader, node, type);
    if (f_is_same_name(form, "STRUCTURE"))
        return read_structure(reader, node, type);
    if (f_is_same_name(form, "FUNCTION"))
        return read_call(reader, node, type);
    refuse_form(reader, form);
}
