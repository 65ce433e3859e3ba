/* The host compiler's preprocessed text, divided into the user's tokens and what lies between
 * them. System headers yield no tokens. Offsets count bytes from the start of that text. */
#ifndef GANGWAY_FRONT_C_SOURCE_H
#define GANGWAY_FRONT_C_SOURCE_H

#include "front/c/front.h"

#include <glib.h>

typedef enum {
    TOKEN_WORD,
    TOKEN_LITERAL,
    TOKEN_MARK,      /* one character, or one of :: -> ... */
    TOKEN_DIRECTIVE, /* a whole `#pragma acc` line */
    TOKEN_END,       /* the first and the last token, which stand for nothing */
} TokenKind;

typedef struct {
    TokenKind kind;
    size_t offset, length;
    size_t partner; /* of a bracket: the index of its mate; else the token's own index */
} Token;

typedef enum {
    ASIDE_DEFINITION, /* the user's #define or #undef */
    ASIDE_INCLUDE,    /* stands for a system header and all that it includes */
    ASIDE_PRAGMA,     /* not OpenACC's */
} AsideKind;

typedef struct {
    AsideKind kind;
    size_t offset;
    const char *text;
} Aside;

typedef struct {
    size_t offset;
    const char *file;
    uint32_t number;
} SourceLine;

typedef struct {
    const char *text;
    size_t length;
    LIST(Token) tokens;
    LIST(Aside) asides;
    LIST(SourceLine) lines; /* the user's */
    GHashTable *macros;     /* every name that was ever defined */
    GHashTable *originals;  /* the user's files as saved, by path; read on demand */
    long cplusplus_version;
} Source;

/* scan.c */
Source scan_source(const char *text, size_t length);

/* If the line is an OpenACC directive, what follows `acc`; else null. */
const char *directive_text(const char *line);

/* expand.c: the text with macros expanded in the directives that gcc leaves alone. */
const char *expand_directives(const char *text, size_t *length, const CFrontOptions *options);

/* limits.c: reports where the text first goes past a limit of support/limits.h. */
bool is_within_limits(const Source *source);

/* position.c */
Position source_position(const Source *source, size_t offset);

/* tokens.c. An index past the end stands for the last token. */
const Token *token_at(const Source *source, size_t index);
bool token_is(const Source *source, size_t index, const char *text);
bool token_is_any(const Source *source, size_t index, const char *spaced_list);
const char *token_text(const Source *source, size_t index);
const char *tokens_text(const Source *source, size_t first, size_t end); /* on one line */
size_t token_end(const Source *source, size_t index);
size_t token_from(const Source *source, size_t offset); /* the first that ends after the offset */
size_t after_group(const Source *source, size_t index); /* past a token, or all that it opens */

/* The bracket that opens the group round a token; 0 if there is none. */
size_t enclosing_bracket(const Source *source, size_t index);

/* The first of these tokens outside brackets; else the bracket that closes the group, or the end.
 */
size_t find_token(const Source *source, size_t index, const char *spaced_list);

/* The index past the statement that starts here. */
size_t statement_end(const Source *source, size_t first);

bool is_word_character(char character);

#endif
