/* Scans the output of `gcc -E -dD -dI`. Line markers say which text is the user's. A system header
 * that has directives, itself or through its includes, counts as the user's too. */
#include "front/c/source.h"

#include "front/directive/directive.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *file; /* as quoted, up to `file_end` */
    const char *file_end;
    uint32_t number;
    bool enters, leaves, is_system;
} LineMarker;

typedef LIST(bool) FlagList;

typedef struct {
    Source source;
    FlagList has_directives; /* for each file entered, in order */
    size_t files_entered;
    size_t folded_depth; /* how deep inside a system header */
    const char *file;
    uint32_t number;
    const char *include;         /* the last #include line, until a file is entered */
    GHashTable *system_includes; /* the #include lines that led to system headers */
    LIST(size_t) open_brackets;
} Scanner;

static const char *after_blanks(const char *text) {
    return text + strspn(text, " \t");
}

/* A directive that begins in capitals, or with a no-break space from a pasted page, counts as one,
 * so that it is refused and not skipped. */
const char *directive_text(const char *line) {
    if (strncmp(line, "#pragma", strlen("#pragma")) != 0)
        return NULL;
    const char *name = after_blanks(line + strlen("#pragma"));
    const char *word = name + strspn(name, " \t" NO_BREAK_SPACE);
    if (g_ascii_strncasecmp(word, "acc", 3) != 0 ||
        (is_word_character(word[3]) && strncmp(word + 3, NO_BREAK_SPACE, 2) != 0))
        return NULL;
    return strncmp(name, "acc", 3) == 0 ? name + 3 : line + strlen("#pragma");
}

static const char *end_of_line(const char *line, const char *end) {
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    return newline != NULL ? newline : end;
}

bool c_has_directives(const char *text, size_t length) {
    for (const char *line = text; line < text + length; line = end_of_line(line, text + length) + 1)
        if (directive_text(line) != NULL)
            return true;
    return false;
}

static bool read_line_marker(const char *line, LineMarker *marker) {
    if (line[0] != '#' || line[1] != ' ' || !isdigit((unsigned char)line[2]))
        return false;
    char *at = NULL;
    *marker = (LineMarker){.number = (uint32_t)strtoul(line + 2, &at, 10)};
    if (at[0] != ' ' || at[1] != '"')
        return false;
    marker->file = at + 2;
    for (at += 2; *at != '"' && *at != '\n' && *at != '\0'; at++)
        at += *at == '\\';
    marker->file_end = at;
    for (; *at != '\n' && *at != '\0'; at++) {
        marker->enters |= *at == '1';
        marker->leaves |= *at == '2';
        marker->is_system |= *at == '3';
    }
    return true;
}

static FlagList find_files_with_directives(const char *text, const char *end) {
    FlagList flags = {0};
    LIST(size_t) open = {0};
    for (const char *line = text; line < end; line = end_of_line(line, end) + 1) {
        LineMarker marker;
        if (directive_text(line) != NULL) {
            FOR_EACH (file, open)
                flags.items[*file] = true;
        } else if (read_line_marker(line, &marker) && marker.enters) {
            LIST_APPEND(&open, flags.count);
            LIST_APPEND(&flags, false);
        } else if (read_line_marker(line, &marker) && marker.leaves && open.count > 0) {
            open.count--;
        }
    }
    return flags;
}

static const char *marker_file(const LineMarker *marker) {
    g_autofree char *quoted = g_strndup(marker->file, (size_t)(marker->file_end - marker->file));
    g_autofree char *path = g_strcompress(quoted);
    return g_intern_string(path);
}

static void add_aside(Scanner *scanner, AsideKind kind, const char *line, const char *text) {
    LIST_APPEND(&scanner->source.asides,
                (Aside){kind, (size_t)(line - scanner->source.text), text});
}

static void enter_file(Scanner *scanner, const LineMarker *marker, const char *line) {
    const bool has_directives = scanner->files_entered < scanner->has_directives.count &&
                                scanner->has_directives.items[scanner->files_entered++];
    if (scanner->folded_depth > 0 || (marker->is_system && !has_directives)) {
        const bool is_named = scanner->include != NULL &&
                              !g_str_has_prefix(scanner->include, "#include_next") &&
                              strchr(scanner->include, '<') != NULL;
        if (is_named)
            g_hash_table_add(scanner->system_includes, (char *)scanner->include);
        if (scanner->folded_depth++ == 0) {
            const bool is_bare = scanner->include != NULL && !is_named &&
                                 strstr(marker_file(marker), "/gcc/") != NULL;
            add_aside(scanner, ASIDE_INCLUDE, line,
                      is_named || is_bare ? scanner->include
                                          : arena_format("#include \"%s\"", marker_file(marker)));
        }
    }
    scanner->include = NULL;
}

static void follow_marker(Scanner *scanner, const LineMarker *marker, const char *line) {
    if (marker->enters)
        enter_file(scanner, marker, line);
    else if (marker->leaves && scanner->folded_depth > 0)
        scanner->folded_depth--;
    if (scanner->folded_depth == 0)
        scanner->file = marker_file(marker);
    scanner->number = marker->number;
}

static void add_token(Scanner *scanner, TokenKind kind, const char *start, const char *end) {
    Source *source = &scanner->source;
    const size_t index = source->tokens.count;
    Token token = {kind, (size_t)(start - source->text), (size_t)(end - start), index};
    if (kind == TOKEN_MARK && strchr("([{", *start) != NULL) {
        LIST_APPEND(&scanner->open_brackets, index);
    } else if (kind == TOKEN_MARK && strchr(")]}", *start) != NULL &&
               scanner->open_brackets.count > 0) {
        token.partner = scanner->open_brackets.items[--scanner->open_brackets.count];
        source->tokens.items[token.partner].partner = index;
    }
    LIST_APPEND(&source->tokens, token);
}

static void note_macro(Scanner *scanner, const char *line) {
    const char *name = line + strlen("#define ");
    const size_t length = strcspn(name, " (\n");
    g_hash_table_add(scanner->source.macros, arena_string(name, length));
    if (strncmp(name, "__cplusplus ", length + 1) == 0)
        scanner->source.cplusplus_version = strtol(name + length, NULL, 10);
}

static void scan_control_line(Scanner *scanner, const char *line, const char *end) {
    const bool is_definition = strncmp(line, "#define ", strlen("#define ")) == 0;
    if (is_definition)
        note_macro(scanner, line);
    if (strncmp(line, "#include", strlen("#include")) == 0) {
        scanner->include = arena_string(line, (size_t)(end - line));
        /* gcc may skip a header that libclang has not yet seen. */
        if (scanner->folded_depth == 0 &&
            g_hash_table_contains(scanner->system_includes, scanner->include))
            add_aside(scanner, ASIDE_INCLUDE, line, scanner->include);
    } else if (scanner->folded_depth > 0 || strcmp(scanner->file, "<built-in>") == 0) {
        return;
    } else if (directive_text(line) != NULL) {
        add_token(scanner, TOKEN_DIRECTIVE, line, end);
    } else if (is_definition || strncmp(line, "#undef ", strlen("#undef ")) == 0) {
        add_aside(scanner, ASIDE_DEFINITION, line, arena_string(line, (size_t)(end - line)));
    } else if (strncmp(line, "#pragma", strlen("#pragma")) == 0) {
        add_aside(scanner, ASIDE_PRAGMA, line, arena_string(line, (size_t)(end - line)));
    }
}

static const char *end_of_word(const char *at) {
    while (is_word_character(*at))
        at++;
    return at;
}

static const char *end_of_number(const char *at) {
    while (is_word_character(*at) || *at == '.' || (*at == '\'' && isalnum((unsigned char)at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]) != NULL))
        at++;
    return at;
}

static const char *end_of_quotation(const char *opening) {
    const char *at = opening + 1;
    while (*at != *opening && *at != '\n' && *at != '\0')
        at += *at == '\\' && at[1] != '\0' ? 2 : 1;
    return *at == *opening ? at + 1 : at;
}

static const char *end_of_raw_string(Scanner *scanner, const char *opening) {
    const char *closing = arena_format(")%.*s\"", (int)strcspn(opening + 1, "(\n"), opening + 1);
    const char *end = strstr(opening, closing);
    if (end == NULL)
        return end_of_quotation(opening);
    for (const char *at = opening; at < end; at++)
        scanner->number += *at == '\n';
    return end + strlen(closing);
}

/* Returns the end of the line, which a raw string may push down. */
static const char *scan_code_line(Scanner *scanner, const char *at) {
    const char *const end = scanner->source.text + scanner->source.length;
    while (at < end && *at != '\n') {
        const char *start = at;
        TokenKind kind = TOKEN_LITERAL;
        if (isspace((unsigned char)*at) || *at == '\0') {
            at++;
            continue;
        }
        if (isdigit((unsigned char)at[*at == '.'])) {
            at = end_of_number(at);
        } else if (*at == '"' || *at == '\'') {
            at = end_of_quotation(at);
        } else if (is_word_character(*at)) {
            at = end_of_word(at);
            if (*at == '"' && at[-1] == 'R' && at - start <= 3)
                at = end_of_raw_string(scanner, at);
            else
                kind = TOKEN_WORD;
        } else {
            kind = TOKEN_MARK;
            const bool is_pair = strncmp(at, "::", 2) == 0 || strncmp(at, "->", 2) == 0;
            at += strncmp(at, "...", 3) == 0 ? 3 : 1 + is_pair;
        }
        add_token(scanner, kind, start, at);
    }
    return at;
}

Source scan_source(const char *text, size_t length) {
    const char *const end = text + length;
    Scanner scanner = {
        .source = {.text = text,
                   .length = length,
                   .macros = g_hash_table_new(g_str_hash, g_str_equal),
                   .originals = g_hash_table_new(g_str_hash, g_str_equal)},
        .has_directives = find_files_with_directives(text, end),
        .file = "",
        .system_includes = g_hash_table_new(g_str_hash, g_str_equal),
    };
    add_token(&scanner, TOKEN_END, text, text);
    for (const char *line = text; line < end;) {
        const char *line_end = end_of_line(line, end);
        LineMarker marker;
        if (read_line_marker(line, &marker)) {
            follow_marker(&scanner, &marker, line);
        } else {
            if (scanner.folded_depth == 0)
                LIST_APPEND(&scanner.source.lines,
                            (SourceLine){(size_t)(line - text), scanner.file, scanner.number});
            if (*line == '#')
                scan_control_line(&scanner, line, line_end);
            else if (scanner.folded_depth == 0)
                line_end = scan_code_line(&scanner, line);
            scanner.number++;
        }
        line = line_end + 1;
    }
    add_token(&scanner, TOKEN_END, end, end);
    g_hash_table_destroy(scanner.system_includes);
    return scanner.source;
}
