/* Refuses text that nests too deeply, before libclang overflows its stack on it. It counts tokens,
 * which is more than a parser would nest. */
#include "front/c/source.h"

#include "support/limits.h"

#include <string.h>

/* What has been seen inside one pair of brackets, on top of what lies round it. */
typedef struct {
    size_t operators, chain;
    bool is_in_braces; /* so a comma parts items, and is no operator */
} Counts;

static const char operator_marks[] = "+-*/%&|^~!<>=?";

static bool refuse_size(const Source *source, size_t index, const char *what, int limit) {
    report_error(source_position(source, token_at(source, index)->offset),
                 "%s than the limit of %d", what, limit);
    return false;
}

static size_t operators_in(const Source *source, const Token *token) {
    size_t count = 0;
    if (token->kind == TOKEN_MARK)
        return strchr(operator_marks, source->text[token->offset]) != NULL;
    for (size_t at = 0; token->kind == TOKEN_DIRECTIVE && at < token->length; at++)
        count += strchr(operator_marks, source->text[token->offset + at]) != NULL;
    return count;
}

bool is_within_limits(const Source *source) {
    Counts *outer = arena_allocate((BRACKET_LIMIT + 1) * sizeof *outer);
    size_t depth = 0;
    Counts now = {.is_in_braces = true};
    for (size_t index = 1; index + 1 < source->tokens.count; index++) {
        const Token *token = token_at(source, index);
        if (token_is_any(source, index, "( [ {")) {
            if (++depth > BRACKET_LIMIT)
                return refuse_size(source, index, "brackets nest deeper", BRACKET_LIMIT);
            now.operators += !token_is(source, index, "{"); /* a cast, call or subscript */
            outer[depth] = now;
            now.is_in_braces = token_is(source, index, "{");
        } else if (token_is_any(source, index, ") ] }") && depth > 0) {
            now = outer[depth--];
        }
        if (token_is_any(source, index, now.is_in_braces ? "; , }" : "; }"))
            now.operators = outer[depth].operators;
        else
            now.operators += token_is(source, index, ",");
        if (token_is_any(source, index, "; }") && !token_is(source, index + 1, "else"))
            now.chain = outer[depth].chain;
        now.chain +=
            token->kind == TOKEN_DIRECTIVE || token_is_any(source, index, "if for while do switch");
        const size_t operators = now.operators + operators_in(source, token);
        now.operators = token->kind == TOKEN_DIRECTIVE ? now.operators : operators;
        if (operators > OPERATOR_LIMIT)
            return refuse_size(source, index, "this expression has more operators", OPERATOR_LIMIT);
        if (now.chain > CHAIN_LIMIT)
            return refuse_size(source, index, "statements and directives nest deeper", CHAIN_LIMIT);
    }
    return true;
}
