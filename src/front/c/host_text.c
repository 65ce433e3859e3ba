/* Prints the host's text: the preprocessed source, with each construct replaced by a call on the
 * directive's own line, so that every line keeps its number. The statement of a compute construct
 * stays under `if (0)`, where it still names the variables and templates that it did. */
#include "front/c/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const CFront *front;
    EditList edits;
} Editor;

static void edit(Editor *editor, size_t offset, size_t length, const char *text) {
    LIST_APPEND(&editor->edits, (Edit){offset, length, text, false, editor->edits.count});
}

static void close_after(Editor *editor, size_t token) {
    const size_t offset = token_end(&editor->front->source, token);
    LIST_APPEND(&editor->edits, (Edit){offset, 0, " }", true, editor->edits.count});
}

const char *address_text(const CFront *front, const char *text) {
    return arena_format(front->options.is_cplusplus ? "__builtin_addressof(%s)" : "&(%s)", text);
}

/* ---- host_data ---- */

static const char *alias_text(const Site *site, const DeviceAlias *alias) {
    return arena_format(alias->is_pointer ? "gangway_device_%zu_%zu" : "(*gangway_device_%zu_%zu)",
                        site->id, alias->word);
}

/* The length of the name's spelling that starts here, blanks aside; 0 if it is not here. */
static size_t spelling_length(const char *text, const char *name) {
    const char *at = text;
    for (; *name != '\0'; name++) {
        if (*name == ' ')
            continue;
        if (at > text && !(is_word_character(*name) && is_word_character(name[-1])))
            at += strspn(at, " \t\n");
        if (*at++ != *name)
            return 0;
    }
    return is_word_character(at[-1]) && is_word_character(*at) ? 0 : (size_t)(at - text);
}

/* Macros write s.a as (s).a, and p->a as (p)->a; the latter may also be (*p).a. */
static size_t bracketed_length(const char *text, const char *name) {
    const int root = (int)strcspn(name, ".-");
    if (text[0] != '(' || name[root] == '\0')
        return 0;
    const size_t length = spelling_length(text, arena_format("(%.*s)%s", root, name, name + root));
    return length == 0 && g_str_has_prefix(name + root, "->")
               ? spelling_length(text, arena_format("(*%.*s).%s", root, name, name + root + 2))
               : length;
}

/* A member is the same with and without `this->`. */
static size_t alias_length(const char *text, const DeviceAlias *alias) {
    const char *name = alias->text;
    name += g_str_has_prefix(name, "this->") ? strlen("this->") : 0;
    const size_t prefix = strncmp(text, "this->", 6) == 0 ? strlen("this->") : 0;
    const size_t length = spelling_length(text + prefix, name);
    return length == 0 ? bracketed_length(text, name) : prefix + length;
}

/* What stands for the text that starts here, inside the host_data constructs round a token. */
static const char *find_alias(const CFront *front, size_t token, const char *text, size_t *length) {
    for (size_t index = front->sites.count; index-- > 0;) {
        const Site *site = front->sites.items[index];
        if (token <= site->token || token >= site->end)
            continue;
        FOR_EACH (alias, site->aliases)
            if ((*length = alias_length(text, alias)) > 0)
                return alias_text(site, alias);
    }
    return NULL;
}

static const char *with_aliases(const CFront *front, const Site *site, const char *text) {
    g_autoptr(GString) result = g_string_new("");
    for (const char *at = text; *at != '\0';) {
        const bool continues = at > text && (is_word_character(at[-1]) || at[-1] == '.' ||
                                             (at[-1] == '>' && at > text + 1 && at[-2] == '-'));
        size_t length = 0;
        const char *alias = continues ? NULL : find_alias(front, site->token, at, &length);
        g_string_append_len(result, alias != NULL ? alias : at, alias != NULL ? -1 : 1);
        at += alias != NULL ? length : 1;
    }
    return arena_string(result->str, result->len);
}

static const char *with_lines_of(const char *text, const char *replaced, size_t length) {
    for (size_t index = 0; index < length; index++)
        if (replaced[index] == '\n')
            text = arena_format("%s\n", text);
    return text;
}

static void replace_aliases(Editor *editor, const Site *site) {
    const Source *source = &editor->front->source;
    for (size_t token = site->token + 1; token < site->end; token++) {
        const size_t offset = token_at(source, token)->offset;
        size_t length = 0;
        const bool opens_call = token_is(source, token, "(") &&
                                token_at(source, token - 1)->kind == TOKEN_WORD &&
                                !token_is_any(source, token - 1, "return sizeof else do");
        const char *alias = opens_call || token_is_any(source, token - 1, ". -> ::")
                                ? NULL
                                : find_alias(editor->front, token, source->text + offset, &length);
        if (alias != NULL && token_at(source, token)->kind != TOKEN_DIRECTIVE)
            edit(editor, offset, length, with_lines_of(alias, source->text + offset, length));
    }
}

static void declare_aliases(const CFront *front, const Site *site, GString *text) {
    FOR_EACH (alias, site->aliases) {
        const char *type = arena_format("__typeof__(%s)%s", with_aliases(front, site, alias->text),
                                        alias->is_pointer ? "" : " *");
        g_string_append_printf(text, " %s gangway_device_%zu_%zu = (%s)gangway_inputs_%zu[%zu];",
                               type, site->id, alias->word, type, site->id, alias->word);
    }
}

/* ---- Constructs ---- */

/* The most that any instantiation needs of a word. */
static IrHandover handover_of(const Site *site, size_t word) {
    IrHandover handover = IR_HAND_NOTHING;
    FOR_EACH (instance, site->instances)
        if (word < instance->construct->inputs.count)
            handover = MIN(handover, instance->construct->inputs.items[word].handover);
    return handover;
}

/* Handing over a copy leaves the user's variable in its register. */
static const char *word_value(const CFront *front, const Site *site, size_t index, GString *text) {
    const HostWord *word = &site->words.items[index];
    const char *value = with_aliases(front, site, word->text);
    switch (handover_of(site, index)) {
    case IR_HAND_NOTHING:
        return "0";
    case IR_HAND_ADDRESS:
        return arena_format("(long)%s", address_text(front, value));
    case IR_HAND_COPY:
        g_string_append_printf(text, " __typeof__(%s) gangway_copy_%zu_%zu = %s;", value, site->id,
                               index, value);
        return arena_format("(long)&gangway_copy_%zu_%zu", site->id, index);
    case IR_HAND_VALUE:
        break;
    }
    if (site->condition != NULL && strcmp(word->text, site->condition) == 0)
        return arena_format("gangway_if_%zu", site->id);
    return site->condition != NULL && word->is_guarded
               ? arena_format("gangway_if_%zu ? (long)(%s) : 0", site->id, value)
               : arena_format("(long)(%s)", value);
}

static void print_call(const CFront *front, const Site *site, GString *text) {
    const IrConstruct *construct = site->instances.items[0].construct;
    g_autoptr(GString) values = g_string_new("");
    if (site->condition != NULL)
        g_string_append_printf(text, " long gangway_if_%zu = %s;", site->id,
                               with_aliases(front, site, site->condition));
    for (size_t index = 0; index < site->words.count; index++)
        g_string_append_printf(values, "%s, ", word_value(front, site, index, text));
    const bool ends = ir_has_exit(construct);
    g_string_append_printf(
        text, " long gangway_inputs_%zu[]%s = {%s0};", site->id,
        ends && site->key == NULL
            ? arena_format(" __attribute__((cleanup(%s_exit)))", construct->entry)
            : "",
        values->str);
    if (site->key == NULL)
        g_string_append_printf(text, " %s(gangway_inputs_%zu);", construct->entry, site->id);
    else
        g_string_append_printf(text, " ::gangway_scope<%s> gangway_scope_%zu(gangway_inputs_%zu);",
                               site->key, site->id, site->id);
}

static const char *construct_text(Editor *editor, const Site *site) {
    const IrConstruct *construct = site->instances.items[0].construct;
    const bool is_scoped = site->directive->kind == DIRECTIVE_DECLARE && construct->kind == IR_DATA;
    g_autoptr(GString) text = g_string_new("");
    if (site->is_at_file_scope)
        g_string_append_printf(
            text, "__attribute__((constructor(102))) static void gangway_declare_%zu(void) ",
            site->id);
    else if (construct->kind == IR_DECLARE)
        g_string_append_printf(text,
                               "static char gangway_declared_%zu; if (!__atomic_exchange_n("
                               "&gangway_declared_%zu, 1, __ATOMIC_ACQ_REL)) ",
                               site->id, site->id);
    g_string_append(text, is_scoped ? "" : "{");
    print_call(editor->front, site, text);
    declare_aliases(editor->front, site, text);
    if (site->has_statement)
        close_after(editor, site->end - 1);
    else
        g_string_append(text, is_scoped ? "" : " }");
    g_string_append(text, ir_is_compute(construct) ? " if (0)" : "");
    return arena_string(text->str, text->len);
}

/* OpenMP has the same atomic statements, for the threads that a host program may have. */
static const char *atomic_text(const Directive *directive) {
    FOR_EACH (clause, directive->clauses)
        if (clause->kind != CLAUSE_IF && find_clause(directive, CLAUSE_CAPTURE) == NULL)
            return arena_format("#pragma omp atomic %s", clause->name);
    return find_clause(directive, CLAUSE_CAPTURE) != NULL ? "#pragma omp atomic capture"
                                                          : "#pragma omp atomic";
}

/* A template that was not instantiated for libclang may not be for the host compiler either. */
static const char *site_text(Editor *editor, const Site *site) {
    if (site->instances.count > 0)
        return construct_text(editor, site);
    if (site->is_on_device)
        return "";
    if (site->directive->kind == DIRECTIVE_ATOMIC)
        return atomic_text(site->directive);
    if (!site->directive->form->is_construct)
        return "";
    if (site->has_statement)
        close_after(editor, site->end - 1);
    return arena_format("{ ::gangway_scope<%s> gangway_scope_%zu(0); %s", site->key, site->id,
                        site->has_statement ? "" : "}");
}

static const char *hoist_text(const IrHoistCall *call) {
    return arena_format("gangway_hoist(%d, %s, %s)", (int)call->action,
                        call->span != NULL ? call->span->address : "0",
                        call->span != NULL ? call->span->size : "-1");
}

/* The instantiations of a template share its tokens, and one call of gangway_settle. */
static void add_calls(Editor *editor) {
    const Source *source = &editor->front->source;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    FOR_EACH (point, editor->front->call_points) {
        const Token *token = token_at(source, point->token);
        const char *end = point->is_in_header ? "," : ";";
        const char *text = "";
        if (point->node->settles_first && g_hash_table_add(done, (Token *)token))
            text = arena_format("gangway_settle()%s ", end);
        if (point->node->deferral_call != NULL)
            text = arena_format("%s%s()%s ", text, point->node->deferral_call, end);
        FOR_EACH (call, point->node->hoist_calls)
            text = arena_format("%s%s%s ", text, hoist_text(call), end);
        if (text[0] == '\0')
            continue;
        edit(editor, token->offset, 0, arena_format("%s%s", point->needs_braces ? "{ " : "", text));
        if (point->needs_braces)
            close_after(editor, statement_end(source, point->token) - 1);
    }
}

/* ---- The whole text ---- */

static const char *prologue(const CFront *front) {
    g_autoptr(GString) text = g_string_new(front->options.is_cplusplus ? "extern \"C\" { " : "");
    g_string_append(text, "void gangway_settle(void); int gangway_on_gpu(void); "
                          "void gangway_defer(void), gangway_end_deferral(void); "
                          "void gangway_hoist(long, long, long); ");
    FOR_EACH (construct, front->unit->constructs)
        g_string_append_printf(
            text, "__attribute__((visibility(\"hidden\"))) void %s(void *)%s; ",
            (*construct)->entry,
            ir_has_exit(*construct) ? arena_format(", %s_exit(void *)", (*construct)->entry) : "");
    if (front->options.is_cplusplus)
        g_string_append_printf(text, "} %s", instance_prologue(front));
    return arena_string(text->str, text->len);
}

static void print_epilogue(const CFront *front, GString *text) {
    g_string_append(text, "\n");
    FOR_EACH (declaration, front->trailer)
        g_string_append_printf(text, "%s\n", *declaration);
    g_string_append_printf(text,
                           "%s__attribute__((visibility(\"hidden\"))) void *const "
                           "gangway_globals_%s[] = {",
                           front->options.is_cplusplus ? "extern \"C\" " : "", front->unit->id);
    FOR_EACH (name, front->global_addresses)
        g_string_append_printf(text, "(void *)%s, ", address_text(front, *name));
    g_string_append(text, "0};\n");
    print_instance_entries(front, text);
}

/* The definitions and #include lines were kept for the analysis alone. */
static void drop_control_lines(Editor *editor) {
    const Source *source = &editor->front->source;
    bool has_prologue = false;
    for (size_t offset = 0; offset < source->length;) {
        const char *line = source->text + offset;
        const char *end = memchr(line, '\n', source->length - offset);
        const size_t length = end != NULL ? (size_t)(end - line) : source->length - offset;
        const bool is_control = strncmp(line, "#define ", 8) == 0 ||
                                strncmp(line, "#undef ", 7) == 0 ||
                                strncmp(line, "#include", 8) == 0;
        if (is_control && token_at(source, token_from(source, offset))->offset >= offset) {
            edit(editor, offset, length, has_prologue ? "" : prologue(editor->front));
            has_prologue = true;
        }
        offset += length + 1;
    }
}

/* At one offset, what closes an earlier statement comes first, and a replacement last. */
static int compare_edits(const void *left, const void *right) {
    const Edit *first = left;
    const Edit *second = right;
    const size_t keys[][2] = {{first->offset, second->offset},
                              {second->closes, first->closes},
                              {first->length > 0, second->length > 0},
                              {first->order, second->order}};
    for (size_t index = 0; index < COUNT_OF(keys); index++)
        if (keys[index][0] != keys[index][1])
            return keys[index][0] < keys[index][1] ? -1 : 1;
    return 0;
}

const char *print_c_host_text(const CFront *front, size_t *length) {
    const Source *source = &front->source;
    Editor editor = {.front = front};
    FOR_EACH (known, front->edits)
        LIST_APPEND(&editor.edits, *known);
    drop_control_lines(&editor);
    add_calls(&editor);
    FOR_EACH (site, front->sites) {
        const Token *token = token_at(source, (*site)->token);
        edit(&editor, token->offset, token->length, site_text(&editor, *site));
        if ((*site)->aliases.count > 0)
            replace_aliases(&editor, *site);
    }
    if (editor.edits.count > 0)
        qsort(editor.edits.items, editor.edits.count, sizeof(Edit), compare_edits);
    GString *text = g_string_sized_new(source->length);
    size_t copied = 0;
    FOR_EACH (change, editor.edits) {
        if (change->offset < copied)
            continue; /* nested host_data constructs replace a name once */
        g_string_append_len(text, source->text + copied, (gssize)(change->offset - copied));
        g_string_append(text, change->text);
        copied = change->offset + change->length;
    }
    g_string_append_len(text, source->text + copied, (gssize)(source->length - copied));
    print_epilogue(front, text);
    *length = text->len;
    return g_string_free(text, FALSE);
}
