/* Questions about the user's tokens. They find the bounds of statements without libclang, which
 * may have dropped host code that it could not read. */
#include "front/c/source.h"

#include <ctype.h>
#include <string.h>

bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$' ||
           character == '\\' || (unsigned char)character >= 0x80;
}

const Token *token_at(const Source *source, size_t index) {
    return &source->tokens.items[MIN(index, source->tokens.count - 1)];
}

static bool token_matches(const Source *source, size_t index, const char *text, size_t length) {
    const Token *token = token_at(source, index);
    return token->length == length && memcmp(source->text + token->offset, text, length) == 0;
}

bool token_is(const Source *source, size_t index, const char *text) {
    return token_matches(source, index, text, strlen(text));
}

bool token_is_any(const Source *source, size_t index, const char *spaced_list) {
    for (const char *word = spaced_list; *word != '\0'; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        if (token_matches(source, index, word, length))
            return true;
        word += length;
    }
    return false;
}

const char *token_text(const Source *source, size_t index) {
    const Token *token = token_at(source, index);
    return arena_string(source->text + token->offset, token->length);
}

size_t token_end(const Source *source, size_t index) {
    return token_at(source, index)->offset + token_at(source, index)->length;
}

const char *tokens_text(const Source *source, size_t first, size_t end) {
    g_autoptr(GString) text = g_string_new("");
    for (size_t index = first; index < end; index++) {
        const Token *token = token_at(source, index);
        if (index > first && token->offset != token_end(source, index - 1))
            g_string_append_c(text, ' ');
        g_string_append_len(text, source->text + token->offset, (gssize)token->length);
    }
    return arena_string(text->str, text->len);
}

size_t token_from(const Source *source, size_t offset) {
    size_t low = 0;
    size_t high = source->tokens.count - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (token_end(source, middle) > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

size_t after_group(const Source *source, size_t index) {
    return MAX(token_at(source, index)->partner, index) + 1;
}

size_t enclosing_bracket(const Source *source, size_t index) {
    for (index--; index > 0 && token_at(source, index)->partner <= index; index--)
        index = MAX(token_at(source, index)->partner, 1);
    return index;
}

size_t find_token(const Source *source, size_t index, const char *spaced_list) {
    while (token_at(source, index)->kind != TOKEN_END &&
           token_at(source, index)->partner >= index && !token_is_any(source, index, spaced_list))
        index = after_group(source, index);
    return index;
}

static size_t after_case_label(const Source *source, size_t index) {
    size_t conditionals = 0;
    for (;; index++) {
        index = find_token(source, index, "? :");
        if (token_is(source, index, "?"))
            conditionals++;
        else if (!token_is(source, index, ":") || conditionals-- == 0)
            return index + 1;
    }
}

/* Past directives, labels, attributes and the headers of loops: all that one statement follows. */
static size_t after_prefixes(const Source *source, size_t index) {
    for (;;) {
        const TokenKind kind = token_at(source, index)->kind;
        if (kind == TOKEN_DIRECTIVE)
            index++;
        else if (token_is_any(source, index, "for while switch"))
            index = after_group(source, index + 1);
        else if (token_is(source, index, "case"))
            index = after_case_label(source, index);
        else if (kind == TOKEN_WORD && token_is(source, index + 1, ":"))
            index += 2;
        else if (token_is(source, index, "[") && token_is(source, index + 1, "["))
            index = after_group(source, index);
        else
            return index;
    }
}

size_t statement_end(const Source *source, size_t first) {
    size_t index = after_prefixes(source, first);
    while (token_is(source, index, "if")) {
        const size_t condition = index + 1 + token_is(source, index + 1, "constexpr");
        index = statement_end(source, after_group(source, condition));
        if (!token_is(source, index, "else"))
            return index;
        index = after_prefixes(source, index + 1);
    }
    if (token_is(source, index, "{"))
        return after_group(source, index);
    if (token_is(source, index, "try") && token_is(source, index + 1, "{")) {
        index = after_group(source, index + 1);
        while (token_is(source, index, "catch"))
            index = after_group(source, after_group(source, index + 1));
        return index;
    }
    if (token_is(source, index, "do"))
        index = statement_end(source, index + 1);
    index = find_token(source, index, ";");
    return index + token_is(source, index, ";");
}
