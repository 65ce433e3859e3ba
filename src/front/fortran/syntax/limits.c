/* Refuses statements that would overflow the stack of this front end, or gfortran's. */
#include "front/fortran/syntax/assembly.h"

#include "support/limits.h"

#include <string.h>

static bool refuse_size(const FText *text, size_t offset, const char *what, int limit) {
    report_error(f_text_position(text, offset), "%s than the limit of %d", what, limit);
    return false;
}

/* The directive parser has a limit of its own on brackets. */
static bool is_within_limits(const FText *text) {
    size_t depth = 0;
    size_t operators = 0;
    char quote = '\0';
    for (size_t at = 0; text->text[at] != '\0'; at++) {
        const char letter = text->text[at];
        if (quote != '\0' || letter == '\'' || letter == '"') {
            quote = (char)(quote == '\0' ? letter : quote == letter ? '\0' : quote);
            continue;
        }
        depth += letter == '(' || letter == '[';
        depth -= depth > 0 && (letter == ')' || letter == ']');
        const bool ends_dotted_operator =
            letter == '.' && at > 0 && g_ascii_isalpha(text->text[at - 1]);
        operators += strchr("+-*/<>", letter) != NULL || ends_dotted_operator;
        if (letter == ',')
            operators = 0;
        if (depth > BRACKET_LIMIT && !text->is_directive)
            return refuse_size(text, at, "parentheses nest deeper", BRACKET_LIMIT);
        if (operators > OPERATOR_LIMIT)
            return refuse_size(text, at, "this expression has more operators", OPERATOR_LIMIT);
    }
    return true;
}

void f_check_limits(FSource *source) {
    FOR_EACH (text, source->statements)
        source->is_incomplete |= !is_within_limits(*text);
}
