/* Expressions (Fortran 2018, 10.1.2), by precedence climbing. A chain of operators of one level is
 * read in a loop, so only parentheses, signs and powers count as nesting. */
#include "front/fortran/syntax/cursor.h"

#include "front/fortran/refusal.h"

#include <glib.h>
#include <string.h>

typedef enum {
    DEFINED_BINARY,
    EQUIVALENCE,
    DISJUNCTION,
    CONJUNCTION,
    NEGATION,
    RELATION,
    CONCATENATION,
    SUM,
    PRODUCT,
    POWER,
    DEFINED_UNARY,
} Level;

typedef struct {
    const char *spelling, *name;
    FOperator operation;
    Level level;
} Operator;

/* A spelling comes before any that begins it. */
static const Operator operators[] = {
    {"+", "+", F_ADD, SUM},
    {"-", "-", F_SUBTRACT, SUM},
    {"**", "**", F_POWER, POWER},
    {"*", "*", F_MULTIPLY, PRODUCT},
    {"//", "//", F_CONCATENATE, CONCATENATION},
    {"/=", "/=", F_NOT_EQUAL, RELATION},
    {"/", "/", F_DIVIDE, PRODUCT},
    {"==", "==", F_EQUAL, RELATION},
    {"<=", "<=", F_LESS_EQUAL, RELATION},
    {"<", "<", F_LESS, RELATION},
    {">=", ">=", F_GREATER_EQUAL, RELATION},
    {">", ">", F_GREATER, RELATION},
    {".eq.", "==", F_EQUAL, RELATION},
    {".ne.", "/=", F_NOT_EQUAL, RELATION},
    {".lt.", "<", F_LESS, RELATION},
    {".le.", "<=", F_LESS_EQUAL, RELATION},
    {".gt.", ">", F_GREATER, RELATION},
    {".ge.", ">=", F_GREATER_EQUAL, RELATION},
    {".not.", ".not.", F_NOT, NEGATION},
    {".and.", ".and.", F_AND, CONJUNCTION},
    {".or.", ".or.", F_OR, DISJUNCTION},
    {".eqv.", ".eqv.", F_EQUIVALENT, EQUIVALENCE},
    {".neqv.", ".neqv.", F_NOT_EQUIVALENT, EQUIVALENCE},
    {".xor.", ".neqv.", F_NOT_EQUIVALENT, EQUIVALENCE},
};

static bool accept_operator(FCursor *cursor, Operator *found) {
    const char first = f_peek(cursor);
    if (first == '\0' || strchr("+-*/=<>.", first) == NULL || f_sees(cursor, ".true.") ||
        f_sees(cursor, ".false."))
        return false;
    for (size_t index = 0; index < COUNT_OF(operators); index++) {
        if (operators[index].spelling[0] == first && f_accept(cursor, operators[index].spelling)) {
            *found = operators[index];
            return true;
        }
    }
    FCursor ahead = *cursor;
    const char *name = f_accept(&ahead, ".") ? f_accept_name(&ahead) : NULL;
    if (name == NULL || !f_accept(&ahead, "."))
        return false;
    *cursor = ahead;
    *found = (Operator){NULL, arena_format(".%s.", name), F_DEFINED, DEFINED_BINARY};
    return true;
}

const char *f_accept_operator(FCursor *cursor, FOperator *operation) {
    Operator found = {0};
    if (accept_operator(cursor, &found))
        *operation = found.operation;
    return found.name;
}

FSyntax *f_new_syntax(FCursor *cursor, FSyntaxForm form, size_t start) {
    const char *text = cursor->text->text;
    size_t end = MAX(cursor->at, start);
    while (start < end && text[start] == ' ')
        start++;
    while (end > start && text[end - 1] == ' ')
        end--;
    FSyntax *syntax = NEW(FSyntax);
    syntax->form = form;
    syntax->is_in_initializer = cursor->is_in_initializer;
    syntax->position = f_text_position(cursor->text, start);
    syntax->spelling = text + start;
    syntax->spelling_length = (uint32_t)(end - start);
    return syntax;
}

static FSyntax *new_parent(FCursor *cursor, FSyntaxForm form, size_t start,
                           const FSyntax *const *operands, size_t count) {
    FSyntax *syntax = f_new_syntax(cursor, form, start);
    syntax->operands = (FSyntaxList){arena_copy(operands, count * sizeof(FSyntax *)), count, count};
    return syntax;
}

static FSyntax *new_operation(FCursor *cursor, size_t start, const Operator *used,
                              const FSyntax *left, const FSyntax *right) {
    FSyntax *syntax = new_parent(cursor, right == NULL ? F_SYNTAX_UNARY : F_SYNTAX_BINARY, start,
                                 (const FSyntax *[]){left, right}, right == NULL ? 1 : 2);
    syntax->operation = used->operation;
    if (right == NULL && used->level == SUM)
        syntax->operation = used->operation == F_ADD ? F_IDENTITY : F_NEGATE;
    syntax->text = used->name;
    return syntax;
}

FSyntax *f_read_name(FCursor *cursor) {
    const size_t start = cursor->at;
    const char *name = f_expect_name(cursor);
    FSyntax *syntax = f_new_syntax(cursor, F_SYNTAX_NAME, start);
    syntax->text = name;
    return syntax;
}

static bool ends_item(FCursor *cursor) {
    const char next = f_peek(cursor);
    return next == ',' || next == ')' || next == ':' || next == ']' || next == '\0';
}

/* bound: [ "*" | expression ] */
static FSyntax *read_bound(FCursor *cursor) {
    const size_t start = cursor->at;
    uint32_t label = 0;
    if (f_accept(cursor, "*") || f_accept(cursor, "&")) {
        if (f_accept_number(cursor, &label))
            f_note_problem(cursor, "alternate returns are not supported");
        return f_new_syntax(cursor, F_SYNTAX_STAR, start);
    }
    return ends_item(cursor) ? NULL : f_read_expression(cursor);
}

/* argument: [ name "=" ] bound [ ":" bound [ ":" bound ] ] */
FSyntax *f_read_argument(FCursor *cursor) {
    const char *keyword = NULL;
    if (f_sees_keyword(cursor)) {
        keyword = f_accept_name(cursor);
        f_accept(cursor, "=");
    }
    const size_t start = cursor->at;
    FSyntax *argument = read_bound(cursor);
    if (f_accept(cursor, ":")) {
        const FSyntax *upper = read_bound(cursor);
        const FSyntax *stride = f_accept(cursor, ":") ? f_read_expression(cursor) : NULL;
        argument = new_parent(cursor, F_SYNTAX_RANGE, start,
                              (const FSyntax *[]){argument, upper, stride}, 3);
    } else if (argument == NULL) {
        argument = f_read_expression(cursor);
    }
    argument->keyword = keyword;
    return argument;
}

FSyntaxList f_read_arguments(FCursor *cursor) {
    FSyntaxList arguments = {0};
    f_expect(cursor, "(");
    if (f_accept(cursor, ")"))
        return arguments;
    do
        LIST_APPEND(&arguments, f_read_argument(cursor));
    while (f_accept(cursor, ","));
    f_expect(cursor, ")");
    return arguments;
}

/* constructor: [ type "::" ] [ expression { "," expression } ], after its opening bracket */
static FSyntax *read_constructor(FCursor *cursor, size_t start, const char *closing) {
    const FTypeSyntax *type = f_accept_type_prefix(cursor);
    FSyntaxList values = {0};
    if (!f_sees(cursor, closing)) {
        do
            LIST_APPEND(&values, f_read_expression(cursor));
        while (f_accept(cursor, ","));
    }
    f_expect(cursor, closing);
    FSyntax *constructor = f_new_syntax(cursor, F_SYNTAX_CONSTRUCTOR, start);
    constructor->type = type;
    constructor->operands = values;
    return constructor;
}

/* control: name "=" expression "," expression [ "," expression ] ")" */
static FSyntax *read_implied_do(FCursor *cursor, size_t start, FSyntaxList values) {
    const char *index = f_expect_name(cursor);
    f_expect(cursor, "=");
    const size_t range_start = cursor->at;
    const FSyntax *bounds[3] = {f_read_expression(cursor)};
    f_expect(cursor, ",");
    bounds[1] = f_read_expression(cursor);
    bounds[2] = f_accept(cursor, ",") ? f_read_expression(cursor) : NULL;
    const FSyntax *range = new_parent(cursor, F_SYNTAX_RANGE, range_start, bounds, 3);
    f_expect(cursor, ")");
    FSyntax *loop = f_new_syntax(cursor, F_SYNTAX_IMPLIED_DO, start);
    loop->text = index;
    loop->base = range;
    loop->operands = values;
    return loop;
}

/* After "(": expression ")" | expression "," expression ")" | { expression "," } control */
static FSyntax *read_parenthesized(FCursor *cursor, size_t start) {
    FSyntaxList values = {0};
    do {
        if (values.count > 0 && f_accept_type_prefix(cursor) != NULL)
            f_note_problem(cursor, "a type in an implied do is not supported");
        if (values.count > 0 && f_sees_keyword(cursor))
            return read_implied_do(cursor, start, values);
        LIST_APPEND(&values, f_read_expression(cursor));
    } while (f_accept(cursor, ","));
    if (values.count > 2)
        f_fail(cursor, "the control of an implied do");
    f_expect(cursor, ")");
    FSyntax *syntax =
        f_new_syntax(cursor, values.count == 2 ? F_SYNTAX_COMPLEX : F_SYNTAX_PARENTHESES, start);
    syntax->operands = values;
    return syntax;
}

/* selectors: { arguments | "%" name | "[" cosubscripts "]" } */
static FSyntax *read_selectors(FCursor *cursor, size_t start, FSyntax *base) {
    for (;;) {
        FSyntax *selected = NULL;
        if (f_peek(cursor) == '(') {
            const FSyntaxList arguments = f_read_arguments(cursor);
            selected = f_new_syntax(cursor, F_SYNTAX_APPLY, start);
            selected->operands = arguments;
        } else if (f_accept(cursor, "%")) {
            const char *name = f_expect_name(cursor);
            selected = f_new_syntax(cursor, F_SYNTAX_MEMBER, start);
            selected->text = name;
        } else if (f_peek(cursor) == '[') {
            f_note_problem(cursor, "coarrays are not supported");
            cursor->at = f_after_group(cursor);
            continue;
        } else {
            return base;
        }
        selected->base = base;
        base = selected;
    }
}

FSyntax *f_read_primary(FCursor *cursor) {
    f_peek(cursor);
    const size_t start = cursor->at;
    if (f_accept(cursor, "["))
        return read_constructor(cursor, start, "]");
    if (f_accept(cursor, "(/"))
        return read_constructor(cursor, start, "/ )");
    if (f_accept(cursor, "("))
        return read_parenthesized(cursor, start);
    FSyntax *literal = f_read_literal(cursor);
    if (literal != NULL)
        return literal->form == F_SYNTAX_STRING ? read_selectors(cursor, start, literal) : literal;
    if (f_accept(cursor, "%"))
        f_note_problem(cursor, "%val, %ref and %loc are not supported");
    if (!f_sees_name(cursor))
        f_fail(cursor, "an expression");
    return read_selectors(cursor, start, f_read_name(cursor));
}

static FSyntax *read_from(FCursor *cursor, Level lowest);

static FSyntax *read_nested(FCursor *cursor, Level lowest) {
    if (!f_descend(cursor))
        return f_read_name(cursor);
    FSyntax *syntax = read_from(cursor, lowest);
    cursor->depth--;
    return syntax;
}

/* As in gfortran, a sign may follow an operator: a**-b*c is (a**(-b))*c. */
static FSyntax *read_operand(FCursor *cursor, Level lowest) {
    const size_t start = cursor->at;
    Operator prefix = {0};
    if (!accept_operator(cursor, &prefix))
        return f_read_primary(cursor);
    Level level = DEFINED_UNARY;
    if (prefix.level == SUM) {
        level = MAX(lowest, PRODUCT);
    } else if (prefix.level == NEGATION) {
        level = NEGATION;
    } else if (prefix.operation != F_DEFINED) {
        cursor->at = start;
        return f_read_primary(cursor);
    }
    return new_operation(cursor, start, &prefix, read_nested(cursor, level), NULL);
}

static FSyntax *read_from(FCursor *cursor, Level lowest) {
    const size_t start = cursor->at;
    FSyntax *left = read_operand(cursor, lowest);
    for (;;) {
        FCursor ahead = *cursor;
        Operator infix = {0};
        if (!accept_operator(&ahead, &infix) || infix.level < lowest || infix.level == NEGATION ||
            (infix.operation == F_DIVIDE && f_peek(&ahead) == ')'))
            return left;
        *cursor = ahead;
        const FSyntax *right = infix.level == POWER ? read_nested(cursor, POWER)
                                                    : read_from(cursor, (Level)(infix.level + 1));
        left = new_operation(cursor, start, &infix, left, right);
    }
}

FSyntax *f_read_expression(FCursor *cursor) {
    return read_nested(cursor, DEFINED_BINARY);
}

/* constant: [ "+" | "-" ] primary. A slash after it ends the list. */
static FSyntax *read_signed(FCursor *cursor) {
    const size_t start = cursor->at;
    Operator sign = {0};
    if ((f_peek(cursor) == '+' || f_peek(cursor) == '-') && accept_operator(cursor, &sign))
        return new_operation(cursor, start, &sign, f_read_primary(cursor), NULL);
    return f_read_primary(cursor);
}

/* values: [ constant "*" ] constant { "," values } */
FSyntaxList f_read_values(FCursor *cursor) {
    static const Operator repetition = {"*", "*", F_MULTIPLY, PRODUCT};
    FSyntaxList values = {0};
    do {
        const size_t start = cursor->at;
        const FSyntax *value = read_signed(cursor);
        if (f_accept(cursor, "*"))
            value = new_operation(cursor, start, &repetition, value, read_signed(cursor));
        LIST_APPEND(&values, value);
    } while (f_accept(cursor, ","));
    f_expect(cursor, "/");
    return values;
}

const FSyntax *f_parse_phrase(const FText *text, const Phrase *phrase) {
    FCursor cursor = {.text = text, .at = phrase->offset};
    cursor.end = phrase->offset + strlen(phrase->text);
    const FSyntax *syntax = f_read_expression(&cursor);
    if (f_peek(&cursor) != '\0')
        f_fail(&cursor, "',' or ')'");
    if (cursor.problem != NULL)
        f_refuse(f_text_position(text, cursor.problem_offset), "%s", cursor.problem);
    return syntax;
}
