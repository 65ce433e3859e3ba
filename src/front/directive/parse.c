/* Reads a directive's text against the tables. After a bad clause it goes on with the next one, so
 * that one run reports them all.
 *
 *     directive: name [ "(" arguments ")" ] { [ "," ] clause }
 *     clause:    word [ "(" [ keyword { "," keyword } ":" ] arguments ")" ]
 *     arguments: [ keyword ":" ] text { "," [ keyword ":" ] text }
 */
#include "front/directive/table.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MODIFIERS = LABEL_NUM - 1 };

typedef struct {
    const DirectiveSource *source;
    const char *text;
    size_t at;
    Directive *directive;
    DeviceNames devices; /* of the last device_type clause */
    bool failed;
} Parser;

static Position locate(const Parser *parser, size_t offset) {
    return parser->source->locate(parser->source->context, offset);
}

PRINTF_LIKE(3, 4) static void fail(Parser *parser, size_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error(locate(parser, offset), "%s", arena_format_list(format, arguments));
    va_end(arguments);
    parser->failed = true;
}

static size_t after_blanks(const Parser *parser, size_t offset) {
    while (isspace((unsigned char)parser->text[offset]))
        offset++;
    return offset;
}

static size_t after_word(const Parser *parser, size_t offset) {
    while (isalnum((unsigned char)parser->text[offset]) || parser->text[offset] == '_')
        offset++;
    return offset;
}

static bool same_word(const Parser *parser, const char *left, const char *right) {
    return (parser->source->is_fortran ? strcasecmp(left, right) : strcmp(left, right)) == 0;
}

/* The end of the name, if Fortran text starts with it at this offset; else 0. */
static size_t after_name(const Parser *parser, size_t offset, const char *name) {
    for (; *name != '\0'; name++) {
        if (*name == ' ' || parser->source->ignores_blanks)
            offset = after_blanks(parser, offset);
        if (*name != ' ' && tolower((unsigned char)parser->text[offset++]) != *name)
            return 0;
    }
    return offset;
}

static const char *longest_clause(const Parser *parser, size_t offset, size_t *end) {
    const char *longest = NULL;
    *end = 0;
    for (const ClauseForm *form = clause_forms; form->name != NULL; form++) {
        const size_t after = after_name(parser, offset, form->name);
        if (after > *end) {
            *end = after;
            longest = form->name;
        }
    }
    return longest;
}

/* Fixed form and continuation lines run names together: `loopgang`. A name ends at this offset if
 * the rest of its word is made of clauses. */
static bool ends_name(const Parser *parser, size_t offset) {
    while (offset != 0 && after_word(parser, offset) != offset)
        longest_clause(parser, offset, &offset);
    return offset != 0;
}

static Phrase phrase_between(const Parser *parser, size_t start, size_t end) {
    start = after_blanks(parser, start);
    while (end > start && isspace((unsigned char)parser->text[end - 1]))
        end--;
    return (Phrase){arena_string(parser->text + start, end - start), start, locate(parser, start)};
}

static size_t closing_quote(const Parser *parser, size_t opening) {
    const char *text = parser->text;
    size_t at = opening + 1;
    while (text[at] != '\0' && text[at] != text[opening])
        at += text[at] == '\\' && text[at + 1] != '\0' && !parser->source->is_fortran ? 2 : 1;
    return text[at] == '\0' ? at - 1 : at;
}

/* Whether the quotation mark is C++'s separator between digits. */
static bool separates_digits(const char *text, size_t at) {
    size_t start = at;
    while (start > 0 && (isalnum((unsigned char)text[start - 1]) || text[start - 1] == '\''))
        start--;
    return text[at] == '\'' && isdigit((unsigned char)text[start]);
}

/* The first of the stops outside brackets and strings; else an unmatched bracket, or the end.
 * Brackets that nest too deeply end the search too. */
static size_t find_stop(const Parser *parser, size_t at, const char *stops) {
    char expected[DIRECTIVE_NESTING_LIMIT];
    size_t depth = 0;
    size_t conditionals = 0;
    for (const char *text = parser->text; text[at] != '\0'; at++) {
        const char letter = text[at];
        if ((letter == '"' || letter == '\'') && !separates_digits(text, at)) {
            at = closing_quote(parser, at);
        } else if (strchr("([{", letter) != NULL) {
            if (depth == DIRECTIVE_NESTING_LIMIT)
                break;
            expected[depth++] = (char)(letter == '(' ? ')' : letter + 2);
        } else if (strchr(")]}", letter) != NULL) {
            if (depth == 0 || expected[--depth] != letter)
                break;
        } else if (letter == ':' && text[at + 1] == ':') {
            at++;
        } else if (depth == 0 && letter == '?') {
            conditionals++;
        } else if (depth == 0 && letter == ':' && conditionals > 0) {
            conditionals--;
        } else if (depth == 0 && strchr(stops, letter) != NULL) {
            break;
        }
    }
    return at;
}

static const Spelling *find_spelling(const Parser *parser, const Spelling *table,
                                     const char *word) {
    for (; table->text != NULL; table++)
        if (same_word(parser, table->text, word))
            return table;
    return NULL;
}

/* The keywords before a colon at the current place, which is moved past them. */
static Keywords read_keywords(Parser *parser, const ClauseForm *form, const char *stops) {
    const size_t colon = find_stop(parser, parser->at, stops);
    Keywords found = 0;
    while (parser->text[colon] == ':' && parser->at <= colon) {
        const size_t end = find_stop(parser, parser->at, ",:");
        const Phrase word = phrase_between(parser, parser->at, end);
        const Spelling *keyword = find_spelling(parser, keyword_spellings, word.text);
        if (keyword != NULL && (keyword->value & form->keywords) != 0) {
            found |= keyword->value;
        } else {
            StringList names = {0};
            for (keyword = keyword_spellings; keyword->text != NULL; keyword++)
                if ((keyword->value & form->keywords) != 0)
                    LIST_APPEND(&names, keyword->text);
            fail(parser, word.offset, "'%s' is not a modifier of '%s'%s", word.text, form->name,
                 suggest_spelling(word.text, names));
        }
        parser->at = end + 1;
    }
    return found;
}

static bool read_operator(Parser *parser, Clause *clause) {
    const size_t colon = find_stop(parser, parser->at, ":");
    const Phrase word = phrase_between(parser, parser->at, colon);
    if (parser->text[colon] != ':') {
        fail(parser, word.offset, "'reduction' needs an operator and a colon: reduction(+:%s)",
             word.text);
        return false;
    }
    const Spelling *found =
        find_spelling(parser, operator_spellings(parser->source->is_fortran), word.text);
    if (found == NULL)
        fail(parser, word.offset, "'%s' is not a reduction operator", word.text);
    else
        clause->operation = (IrOperator)found->value;
    parser->at = colon + 1;
    return true;
}

/* An argument without a label has the clause's usual one, which is thus recorded as none. */
static void read_argument(Parser *parser, const ClauseForm *form, Clause *clause) {
    const Keywords label =
        read_keywords(parser, form, ",:") & ~(Keywords)(LABEL_NUM | LABEL_LENGTH | LABEL_QUEUES);
    const size_t end = find_stop(parser, parser->at, label == LABEL_DEVNUM ? ",:" : ",");
    const Phrase phrase = phrase_between(parser, parser->at, end);
    const bool may_be_star =
        clause->kind == CLAUSE_TILE || clause->kind == CLAUSE_DEVICE_TYPE || label == LABEL_STATIC;
    if (phrase.text[0] == '\0' || (strcmp(phrase.text, "*") == 0 && !may_be_star))
        fail(parser, phrase.offset, "expected %s in '%s'",
             clause->lists_variables     ? "a variable"
             : clause->lists_expressions ? "an expression"
                                         : "a name",
             clause->name);
    if ((label != 0 || clause->kind == CLAUSE_GANG) && find_argument(clause, label) != NULL)
        fail(parser, phrase.offset, "'%s' has two arguments of one kind", clause->name);
    LIST_APPEND(&clause->arguments, (Argument){phrase, label});
    parser->at = end + 1;
}

static void read_arguments(Parser *parser, const ClauseForm *form, Clause *clause, size_t closing) {
    if (form->shape == TAKES_REDUCTION && !read_operator(parser, clause))
        return;
    if ((form->keywords & MODIFIERS) != 0)
        clause->modifiers = read_keywords(parser, form, ":");
    while (parser->at <= closing)
        read_argument(parser, form, clause);
    if (form->most_arguments != 0 && clause->arguments.count > form->most_arguments)
        fail(parser, clause->arguments.items[form->most_arguments].phrase.offset,
             "'%s' takes at most %u argument%s here", clause->name, form->most_arguments,
             form->most_arguments == 1 ? "" : "s");
}

static DeviceNames read_device(const Phrase *name) {
    StringList names = {0};
    for (const Spelling *device = device_spellings; device->text != NULL; device++) {
        if (strcasecmp(device->text, name->text) == 0)
            return device->value;
        LIST_APPEND(&names, device->text);
    }
    report_warning(name->position, "unknown device type '%s'%s", name->text,
                   suggest_spelling(name->text, names));
    return DEVICE_FOREIGN;
}

static void interpret_words(Parser *parser, Clause *clause) {
    if (clause->kind == CLAUSE_DEVICE_TYPE) {
        clause->devices = 0;
        FOR_EACH (argument, clause->arguments)
            clause->devices |= read_device(&argument->phrase);
        const DirectiveKind kind = parser->directive->kind;
        if (kind != DIRECTIVE_INIT && kind != DIRECTIVE_SHUTDOWN && kind != DIRECTIVE_SET)
            parser->devices = clause->devices;
    } else if (clause->kind == CLAUSE_DEFAULT && clause->arguments.count == 1) {
        const Phrase *word = &clause->arguments.items[0].phrase;
        if (same_word(parser, word->text, "none"))
            clause->default_sharing = IR_DEFAULT_NONE;
        else if (same_word(parser, word->text, "present"))
            clause->default_sharing = IR_DEFAULT_PRESENT;
        else
            fail(parser, word->offset, "'default' takes 'none' or 'present', not '%s'", word->text);
    }
}

/* The end of the parentheses at the current place; 0, with the text used up, if they have none. */
static size_t closing_parenthesis(Parser *parser, const char *name) {
    const size_t end = find_stop(parser, parser->at + 1, "");
    const char found = parser->text[end];
    if (found == ')' && parser->text[find_stop(parser, end + 1, "")] != ']')
        return end;
    if (found == '\0')
        fail(parser, parser->at, "'%s' is not closed: expected ')'", name);
    else if (strchr("([{", found) != NULL)
        fail(parser, end, "brackets in '%s' nest deeper than the limit of %d", name,
             DIRECTIVE_NESTING_LIMIT);
    else
        fail(parser, end, "unbalanced brackets in '%s'", name);
    parser->at += strlen(parser->text + parser->at);
    return 0;
}

static void read_clause_body(Parser *parser, const ClauseForm *form, size_t start) {
    Clause clause = {
        .kind = form->kind,
        .name = form->name,
        .position = locate(parser, start),
        .lists_variables = form->shape == TAKES_VARIABLES || form->shape == TAKES_REDUCTION,
        .lists_expressions = form->shape == TAKES_EXPRESSIONS,
        .devices = parser->devices,
        .action = form->action,
    };
    parser->at = after_blanks(parser, parser->at);
    if (parser->text[parser->at] == '(') {
        const size_t closing = closing_parenthesis(parser, form->name);
        if (closing == 0)
            return;
        parser->at++;
        if (form->shape == TAKES_NOTHING)
            fail(parser, start, "'%s' takes no argument here", form->name);
        else if (after_blanks(parser, parser->at) != closing ||
                 (form->traits & ARGUMENTS_OPTIONAL) == 0)
            read_arguments(parser, form, &clause, closing);
        parser->at = closing + 1;
    } else if (form->shape != TAKES_NOTHING && (form->traits & ARGUMENTS_OPTIONAL) == 0) {
        fail(parser, start, "expected '(' after '%s'", form->name);
    }
    interpret_words(parser, &clause);
    LIST_APPEND(&parser->directive->clauses, clause);
}

static bool allows(const Parser *parser, const ClauseForm *form, bool is_argument) {
    return (form->directives & (1U << parser->directive->kind)) != 0 &&
           ((form->traits & IS_ARGUMENT) != 0) == is_argument;
}

static void refuse_clause(Parser *parser, const Phrase *word) {
    const char *directive = parser->directive->form->name;
    StringList names = {0};
    bool is_known = false;
    for (const ClauseForm *form = clause_forms; form->name != NULL; form++) {
        is_known |= same_word(parser, form->name, word->text);
        if (allows(parser, form, false))
            LIST_APPEND(&names, form->name);
    }
    if (parser->directive->clauses.count == 0 && directive_is_compute(parser->directive))
        LIST_APPEND(&names, "loop");
    if (is_known)
        fail(parser, word->offset, "'%s' is not allowed on '%s'", word->text, directive);
    else
        fail(parser, word->offset, "unknown clause '%s' on '%s'%s", word->text, directive,
             suggest_spelling(word->text, names));
    parser->at = after_blanks(parser, parser->at);
    if (parser->text[parser->at] == '(') {
        const size_t closing = closing_parenthesis(parser, word->text);
        if (closing != 0)
            parser->at = closing + 1;
    }
}

static void check_placement(Parser *parser, const ClauseForm *form, size_t start) {
    if (parser->devices != 0 && (form->traits & PER_DEVICE) == 0)
        fail(parser, start, "'%s' may not follow 'device_type'; move it before", form->name);
    if ((form->traits & MAY_REPEAT) != 0)
        return;
    FOR_EACH (earlier, parser->directive->clauses)
        if (earlier->kind == form->kind &&
            (earlier->devices == parser->devices ||
             (earlier->devices & parser->devices & ~(DeviceNames)DEVICE_FOREIGN) != 0) &&
            parser->devices != DEVICE_FOREIGN)
            fail(parser, start, "'%s' appears twice", form->name);
}

static void read_clause(Parser *parser) {
    const size_t start = parser->at;
    parser->at = after_word(parser, start);
    if (parser->at == start) {
        fail(parser, start, "expected a clause, but found '%.20s'", parser->text + start);
        parser->at += strlen(parser->text + start);
        return;
    }
    Phrase word = phrase_between(parser, start, parser->at);
    size_t end = 0;
    const char *name = parser->source->is_fortran ? longest_clause(parser, start, &end) : NULL;
    if (name != NULL && ends_name(parser, end)) {
        word.text = name;
        parser->at = end;
    }
    for (const ClauseForm *form = clause_forms; form->name != NULL; form++) {
        if (allows(parser, form, false) && same_word(parser, form->name, word.text)) {
            check_placement(parser, form, start);
            read_clause_body(parser, form, start);
            return;
        }
    }
    refuse_clause(parser, &word);
}

/* The next word or two, with one space between them. */
static const char *leading_words(const Parser *parser, bool takes_two, size_t *end) {
    *end = after_word(parser, parser->at);
    const char *first = arena_string(parser->text + parser->at, *end - parser->at);
    if (!takes_two)
        return first;
    const size_t second = after_blanks(parser, *end);
    *end = after_word(parser, second);
    return arena_format("%s %.*s", first, (int)(*end - second), parser->text + second);
}

static bool sees_directive(const Parser *parser, const char *name, size_t *end) {
    if (!parser->source->is_fortran)
        return strcmp(leading_words(parser, strchr(name, ' ') != NULL, end), name) == 0;
    *end = after_name(parser, parser->at, name);
    return ends_name(parser, *end);
}

static bool read_name(Parser *parser) {
    StringList names = {0};
    size_t end = 0;
    for (size_t kind = 0; kind < DIRECTIVE_KIND_COUNT; kind++) {
        const DirectiveForm *form = &directive_forms[kind];
        if (sees_directive(parser, form->name, &end)) {
            *parser->directive =
                (Directive){(DirectiveKind)kind, form, locate(parser, parser->at), {0}};
            parser->at = end;
            return true;
        }
        LIST_APPEND(&names, form->name);
    }
    const char *word = leading_words(parser, false, &end);
    const char *hint = suggest_spelling(leading_words(parser, true, &end), names);
    if (word[0] == '\0')
        fail(parser, parser->at, "expected the name of an OpenACC directive");
    else
        fail(parser, parser->at, "unknown OpenACC directive '%s'%s", word,
             hint[0] != '\0' ? hint : suggest_spelling(word, names));
    return false;
}

const Directive *parse_directive(const DirectiveSource *source) {
    Parser parser = {.source = source, .text = source->text, .directive = NEW(Directive)};
    const size_t start = after_blanks(&parser, 0);
    parser.at = start;
    if (strstr(parser.text, NO_BREAK_SPACE) != NULL) {
        fail(&parser, start, "this directive has a no-break space (U+00A0); type a plain one");
        return NULL;
    }
    if (!read_name(&parser))
        return NULL;
    for (const ClauseForm *form = clause_forms; form->name != NULL; form++)
        if (allows(&parser, form, true))
            read_clause_body(&parser, form, start);
    for (;;) {
        parser.at = after_blanks(&parser, parser.at);
        if (parser.text[parser.at] == ',')
            parser.at = after_blanks(&parser, parser.at + 1);
        const bool is_stray_semicolon = parser.text[parser.at] == ';' &&
                                        parser.text[after_blanks(&parser, parser.at + 1)] == '\0';
        if (parser.text[parser.at] == '\0' || is_stray_semicolon)
            break;
        read_clause(&parser);
    }
    return !parser.failed && check_clause_rules(parser.directive, source->strict) ? parser.directive
                                                                                  : NULL;
}
