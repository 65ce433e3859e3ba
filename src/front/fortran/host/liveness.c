/* Whether host code can read the value that a compute construct leaves in a local variable. One
 * walk in source order knows at each point which variables surely hold a value that no compute
 * construct left. Names are compared as written, so a shadowed one only makes a variable live. */
#include "front/fortran/host/host.h"
#include "ir/walk.h"

#include <string.h>

typedef struct {
    const FStatement *setter; /* the statement round which it surely was set last, or null */
    size_t epoch;             /* in which that was */
    const FStatement *region; /* the only compute construct that mentions it */
    bool is_mentioned_elsewhere, is_live;
} Use;

typedef struct {
    GHashTable *uses; /* from a name */
    size_t epoch;     /* a new one starts wherever control may come from a compute construct */
    const FStatement *region;
    const FStatement *statement;
} Walk;

/* Whether control must have passed the setter to come to the statement in hand. */
static bool is_dominated(const Walk *walk, const Use *use) {
    if (use->setter == NULL || use->epoch != walk->epoch)
        return false;
    for (const FStatement *inner = walk->statement; inner != NULL; inner = inner->owner)
        if (inner == use->setter ||
            (inner->owner == use->setter->owner && use->setter->kind == F_ASSIGN))
            return true;
    return false;
}

static Use *mention(const Walk *walk, const char *name) {
    Use *use = g_hash_table_lookup(walk->uses, name);
    if (use != NULL) {
        use->is_mentioned_elsewhere |=
            walk->region == NULL || (use->region != NULL && use->region != walk->region);
        use->region = walk->region;
    }
    return use;
}

static void note_read(const Walk *walk, const char *name) {
    Use *use = mention(walk, name);
    if (use != NULL)
        use->is_live |= !is_dominated(walk, use);
}

static void note_set(const Walk *walk, const char *name) {
    Use *use = mention(walk, name);
    if (use != NULL && !is_dominated(walk, use)) {
        use->setter = walk->statement;
        use->epoch = walk->epoch;
    }
}

/* The names that a do concurrent takes for its own, which is as good as setting them. */
static FSyntaxList own_names(const FStatement *statement) {
    FSyntaxList names = {0};
    if (statement->kind != F_CONCURRENT || statement->problem != NULL)
        return names;
    FOR_EACH (control, statement->controls)
        LIST_APPEND(&names, control->index);
    FOR_EACH (locality, statement->localities)
        for (size_t index = 0; locality->kind == F_LOCAL && index < locality->names.count; index++)
            LIST_APPEND(&names, locality->names.items[index]);
    return names;
}

static bool note_syntax(const FSyntax *syntax, void *context) {
    const FStatement *statement = ((const Walk *)context)->statement;
    const FSyntaxList own = own_names(statement);
    bool is_set = (statement->kind == F_ASSIGN && syntax == statement->target) ||
                  (statement->kind == F_DO && syntax == statement->controls.items[0].index);
    FOR_EACH (name, own)
        is_set |= *name == syntax;
    if (syntax->form == F_SYNTAX_NAME && !is_set)
        note_read(context, syntax->text);
    return true;
}

/* Fixed form has no blanks, so there any tail of a word may be a name. */
static void note_words(const Walk *walk, const char *text, bool is_fixed_form) {
    g_autofree char *copy = g_ascii_strdown(text, -1);
    g_strcanon(copy, G_CSET_a_2_z G_CSET_DIGITS "_$", ' ');
    g_auto(GStrv) words = g_strsplit(copy, " ", 0);
    for (char **word = words; *word != NULL; word++)
        for (const char *tail = *word; *tail != '\0' && (tail == *word || is_fixed_form); tail++)
            note_read(walk, tail);
}

static void note_clauses(const Walk *walk, const Directive *directive) {
    FOR_EACH (clause, directive->clauses)
        FOR_EACH (argument, clause->arguments)
            if (argument->phrase.text != NULL &&
                (clause->kind != CLAUSE_PRIVATE || strchr(argument->phrase.text, '(') != NULL))
                note_words(walk, argument->phrase.text, false);
}

static bool find_compute(FStatement *statement, void *context) {
    *(bool *)context |= statement->label != 0 || (statement->kind == F_DIRECTIVE &&
                                                  directive_is_compute(statement->directive));
    return !*(bool *)context;
}

static void walk_statements(Walk *walk, FStatementList statements);

/* Under its other name, a selector may be read at any time. */
static void note_selector(const Walk *walk, const FSyntax *selector) {
    while (selector->form == F_SYNTAX_APPLY || selector->form == F_SYNTAX_MEMBER)
        selector = selector->base;
    Use *use = selector->form == F_SYNTAX_NAME ? mention(walk, selector->text) : NULL;
    if (use != NULL)
        use->is_live = true;
}

static void note_statement(Walk *walk, const FStatement *statement) {
    const bool is_unread = statement->problem != NULL || statement->kind == F_OTHER ||
                           statement->kind == F_INERT || statement->kind == F_ENTRY ||
                           (statement->kind == F_DECLARE && statement->owner != NULL);
    if (statement->kind == F_DIRECTIVE) {
        note_clauses(walk, statement->directive);
    } else if (is_unread && statement->text != NULL) {
        note_words(walk, statement->text->text, statement->text->is_fixed_form);
    } else if (!is_unread && statement->kind >= F_ASSIGN) {
        const FSyntaxList expressions = f_expressions(statement);
        FOR_EACH (syntax, expressions)
            f_visit_syntax(*syntax, note_syntax, walk);
        FOR_EACH (association, statement->associations)
            note_selector(walk, association->selector);
        if (statement->kind == F_ASSIGN && statement->target->form == F_SYNTAX_NAME)
            note_set(walk, statement->target->text);
    }
}

static void walk_statement(Walk *walk, const FStatement *statement) {
    const bool is_region =
        statement->kind == F_DIRECTIVE && directive_is_compute(statement->directive);
    bool may_come_back = statement->label != 0 && walk->region == NULL;
    if (walk->region == NULL && (statement->kind == F_DO || statement->kind == F_DO_WHILE))
        f_visit_statements(statement->body, find_compute, &may_come_back);
    walk->epoch += may_come_back || (statement->label != 0 && statement->kind != F_CONTINUE);
    walk->region = is_region ? statement : walk->region;
    walk->statement = statement;
    note_statement(walk, statement);
    if (statement->kind == F_DO && statement->problem == NULL)
        note_set(walk, statement->controls.items[0].index->text);
    const FSyntaxList own = own_names(statement);
    FOR_EACH (name, own)
        note_set(walk, (*name)->text);
    walk_statements(walk, statement->body);
    walk->epoch += statement->else_body.count > 0 && walk->region == NULL;
    walk_statements(walk, statement->else_body);
    if (is_region) {
        walk->region = NULL;
        walk->epoch++;
    }
}

static void walk_statements(Walk *walk, FStatementList statements) {
    FOR_EACH (statement, statements)
        walk_statement(walk, *statement);
}

static bool is_local(const FSymbol *symbol, const FScope *scope) {
    const FAttributes outliving = F_DUMMY | F_RESULT | F_IN_COMMON | F_EQUIVALENCED | F_TARGET |
                                  F_POINTER | F_VOLATILE | F_SAVE;
    return symbol->scope == scope && symbol->module == NULL &&
           (symbol->attributes & outliving) == 0 && symbol->type.category != F_DERIVED;
}

static void mark_inputs(const Walk *walk, const FSite *site, const FScope *scope) {
    FOR_EACH (symbol, site->captured) {
        const Use *use =
            is_local(*symbol, scope) ? g_hash_table_lookup(walk->uses, (*symbol)->name) : NULL;
        const FCapture *capture = g_hash_table_lookup(site->captures, *symbol);
        FOR_EACH (input, site->lowering.construct->inputs)
            if (use != NULL && input->variable == capture->storage.variable)
                input->is_dead_after = ir_type_is_aggregate(input->variable->type)
                                           ? !use->is_mentioned_elsewhere
                                           : !use->is_live;
    }
}

void f_find_dead_inputs(const FFront *front, FScope *scope, size_t first) {
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    Walk walk = {.uses = uses};
    for (size_t index = first; index < front->sites.count; index++)
        FOR_EACH (symbol, front->sites.items[index].site->captured)
            if (is_local(*symbol, scope))
                g_hash_table_insert(uses, (char *)(*symbol)->name, NEW(Use));
    const FUnit *unit = f_scope_unit(scope);
    walk_statements(&walk, unit->statements);
    FOR_EACH (procedure, unit->procedures) {
        walk.epoch++;
        walk_statements(&walk, (*procedure)->statements);
    }
    for (size_t index = first; index < front->sites.count; index++)
        mark_inputs(&walk, front->sites.items[index].site, scope);
}
