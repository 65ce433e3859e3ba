/* Finds the directives among the tokens, checks where they stand, and lists the expressions in
 * their clauses. */
#include "front/c/site.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const Source *source;
    const Site *site;
} Locator;

static Position locate(const void *context, size_t offset) {
    const Locator *locator = context;
    return source_position(locator->source, locator->site->text_offset + offset);
}

static Phrase part_of(const Locator *locator, const Phrase *whole, size_t start, size_t end) {
    while (start < end && isspace((unsigned char)whole->text[start]))
        start++;
    while (start < end && isspace((unsigned char)whole->text[end - 1]))
        end--;
    return (Phrase){start == end ? NULL : arena_string(whole->text + start, end - start),
                    whole->offset + start, locate(locator, whole->offset + start)};
}

/* Returns the index of the bracket that closes this one, and finds a section's colon. */
static size_t scan_subscript(const char *text, size_t opening, size_t *colon) {
    size_t depth = 0;
    size_t conditionals = 0;
    size_t at = opening;
    for (*colon = 0; text[at] != '\0'; at++) {
        if (strchr("([{", text[at]) != NULL)
            depth++;
        else if (strchr(")]}", text[at]) != NULL && --depth == 0)
            break;
        else if (text[at] == ':' && text[at + 1] == ':')
            at++;
        else if (depth == 1 && text[at] == '?')
            conditionals++;
        else if (depth == 1 && text[at] == ':' && conditionals > 0)
            conditionals--;
        else if (depth == 1 && text[at] == ':')
            *colon = at;
    }
    return text[at] == '\0' ? at - 1 : at;
}

/* Where the subscripts that are not part of the base begin: at the first section, or else at the
 * subscripts that end the text (all of them for cache, else the last). */
static size_t base_end(const char *text, const Clause *clause) {
    const bool names_pointer = clause->kind == CLAUSE_DATA && (clause->action == IR_DATA_ATTACH ||
                                                               clause->action == IR_DATA_DETACH ||
                                                               clause->action == IR_DATA_DEVICEPTR);
    const size_t length = strlen(text);
    size_t trailing = length;
    for (size_t at = 0; at < length; at++) {
        size_t colon = 0;
        const size_t end = strchr("([", text[at]) != NULL ? scan_subscript(text, at, &colon) : at;
        if (text[at] == '[' && (trailing == length || clause->kind == CLAUSE_DATA))
            trailing = at;
        else if (text[at] != '[' && !isspace((unsigned char)text[at]))
            trailing = length;
        if (text[at] == '[' && colon != 0)
            return trailing;
        at = end;
    }
    return names_pointer ? length : trailing;
}

Designator read_designator(const Source *source, const Site *site, const Clause *clause,
                           const Phrase *phrase) {
    const Locator locator = {source, site};
    const char *text = phrase->text;
    size_t at = base_end(text, clause);
    Designator designator = {.whole = *phrase, .base = part_of(&locator, phrase, 0, at)};
    while (text[at] == '[') {
        size_t colon = 0;
        const size_t end = scan_subscript(text, at, &colon);
        Bounds bounds = {.lower = part_of(&locator, phrase, at + 1, colon != 0 ? colon : end),
                         .is_single = colon == 0};
        if (colon != 0)
            bounds.length = part_of(&locator, phrase, colon + 1, end);
        if (bounds.is_single && bounds.lower.text == NULL)
            break;
        LIST_APPEND(&designator.bounds, bounds);
        at = end + 1 + strspn(text + end + 1, " \t");
    }
    designator.is_valid = text[at] == '\0' && designator.base.text != NULL;
    if (!designator.is_valid)
        report_error(phrase->position,
                     "'%s' in '%s' is not a variable or a section such as a[first:length]", text,
                     clause->name);
    return designator;
}

static void add_operand(Site *site, const Phrase *phrase) {
    if (phrase->text != NULL && strcmp(phrase->text, "*") != 0)
        LIST_APPEND(&site->operands, *phrase);
}

static bool list_operands(const Source *source, Site *site, const Clause *clause) {
    bool is_valid = true;
    FOR_EACH (argument, clause->arguments) {
        if (clause->lists_expressions)
            add_operand(site, &argument->phrase);
        if (!clause->lists_variables)
            continue;
        const Designator designator = read_designator(source, site, clause, &argument->phrase);
        is_valid &= designator.is_valid;
        add_operand(site, &designator.base);
        FOR_EACH (bounds, designator.bounds) {
            add_operand(site, &bounds->lower);
            add_operand(site, &bounds->length);
        }
    }
    return is_valid;
}

static bool opens_namespace(const Source *source, size_t brace) {
    if (token_at(source, brace - 1)->kind == TOKEN_LITERAL)
        return token_is(source, brace - 2, "extern");
    size_t index = brace - 1;
    while (!token_is(source, index, "namespace") &&
           (token_at(source, index)->kind == TOKEN_WORD || token_is(source, index, "::")))
        index--;
    return token_is(source, index, "namespace");
}

/* Whether the directive stands where a controlling statement or directive expects its body. */
static bool replaces_body(const Source *source, const Site *site, const Site *previous) {
    return token_is_any(source, site->token - 1, ") else do") ||
           (previous != NULL && previous->token + 1 == site->token && previous->has_statement);
}

static const char *placement_fault(const Source *source, Site *site, const Site *previous) {
    const Directive *directive = site->directive;
    const Association association = directive->form->association;
    const size_t next = site->token + 1;
    if (directive->kind == DIRECTIVE_ROUTINE)
        return NULL;
    if (site->is_at_file_scope)
        return association == APPLIES_TO_DECLARATIONS ? NULL : "must be inside a function";
    site->has_statement = association == APPLIES_TO_STATEMENT || association == APPLIES_TO_LOOP;
    if (!site->has_statement && replaces_body(source, site, previous)) {
        if (directive->kind != DIRECTIVE_CACHE)
            return "cannot be the whole body of a statement or directive; put braces round it";
        site->has_statement = true;
    }
    if (!site->has_statement)
        return NULL;
    site->end = statement_end(source, next);
    if (site->end <= next || token_is(source, next, "else") ||
        token_at(source, site->end - 1)->kind == TOKEN_DIRECTIVE)
        return "must be followed by a statement";
    if (association == APPLIES_TO_LOOP &&
        !token_is(source, next + token_is(source, next, "{"), "for"))
        return "must be followed by a 'for' loop";
    return NULL;
}

static bool examine_site(const Source *source, Site *site, const Site *previous) {
    const size_t bracket = enclosing_bracket(source, site->token);
    site->is_at_file_scope = bracket == 0 || opens_namespace(source, bracket);
    if (site->directive->kind == DIRECTIVE_DECLARE && !site->is_at_file_scope)
        site->end = token_at(source, bracket)->partner;
    const char *fault = placement_fault(source, site, previous);
    if (fault != NULL)
        report_error(site->directive->position, "'%s' %s", site->directive->form->name, fault);
    bool is_valid = fault == NULL;
    FOR_EACH (clause, site->directive->clauses)
        is_valid &= list_operands(source, site, clause);
    return is_valid;
}

SiteList find_sites(const Source *source, const CFrontOptions *options) {
    SiteList sites = {0};
    const Site *previous = NULL;
    for (size_t index = 0; index < source->tokens.count; index++) {
        const Token *token = token_at(source, index);
        if (token->kind != TOKEN_DIRECTIVE)
            continue;
        const char *text = directive_text(source->text + token->offset);
        Site *site = NEW(Site);
        *site = (Site){.id = sites.count,
                       .token = index,
                       .end = index + 1,
                       .text_offset = (size_t)(text - source->text)};
        site->directive = parse_directive(&(DirectiveSource){
            .text = arena_string(text, token_end(source, index) - site->text_offset),
            .strict = options->strict,
            .locate = locate,
            .context = &(Locator){source, site}});
        if (site->directive != NULL && !examine_site(source, site, previous))
            site->directive = NULL;
        if (options->is_cplusplus)
            site->key = template_key(source, index, site->id);
        LIST_APPEND(&sites, site);
        previous = site;
    }
    return sites;
}
