/* Prints the analysis view. Besides markers, it rewrites the few things that libclang would reject
 * or hide: gcc's type-generic mathematics, the choice of a _Generic, explicit instantiations. */
#include "front/c/view.h"

#include <string.h>

typedef struct {
    const Source *source;
    SiteList sites;
    bool is_cplusplus;
    View view;
    size_t next_aside;
    LIST(size_t) lambdas; /* the opening brackets of those whose body is yet to come */
    StringList hidden_macros;
    StringList definitions; /* the user's, held back until a system header may need them */
} Printer;

static void print_range(Printer *printer, size_t first, size_t end);

static void print(Printer *printer, const char *text) {
    g_string_append(printer->view.text, text);
}

static void print_copy(Printer *printer, size_t offset, size_t length) {
    View *view = &printer->view;
    LIST_APPEND(&view->anchors, (Anchor){view->text->len, offset});
    g_string_append_len(view->text, printer->source->text + offset, (gssize)length);
}

static void hide_macros_in(Printer *printer, const char *text, size_t length, GHashTable *hidden) {
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && is_word_character(text[end]))
            end++;
        g_autofree char *word = g_strndup(text + start, end - start);
        gpointer name = NULL;
        if (g_hash_table_lookup_extended(printer->source->macros, word, &name, NULL) &&
            g_hash_table_add(hidden, name)) {
            g_string_append_printf(printer->view.text, "\n#pragma push_macro(\"%s\")\n#undef %s\n",
                                   word, word);
            LIST_APPEND(&printer->hidden_macros, name);
        }
    }
}

/* The user's text is expanded already, so no macro may act on it up to the next system header. */
static void hide_macros(Printer *printer, size_t first) {
    const Source *source = printer->source;
    size_t end = source->length;
    for (size_t index = printer->next_aside; index < source->asides.count; index++) {
        if (source->asides.items[index].kind == ASIDE_INCLUDE) {
            end = source->asides.items[index].offset;
            break;
        }
    }
    g_autoptr(GHashTable) hidden = g_hash_table_new(NULL, NULL);
    for (const Token *token = token_at(source, first); token->offset < end; token++)
        if (token->kind == TOKEN_WORD || token->kind == TOKEN_DIRECTIVE)
            hide_macros_in(printer, source->text + token->offset, token->length, hidden);
}

static void print_include(Printer *printer, const char *line, size_t next_token) {
    GString *text = printer->view.text;
    FOR_EACH (name, printer->hidden_macros)
        g_string_append_printf(text, "\n#pragma pop_macro(\"%s\")", *name);
    FOR_EACH (definition, printer->definitions)
        g_string_append_printf(text, "\n%s", *definition);
    printer->hidden_macros.count = 0;
    printer->definitions.count = 0;
    g_string_append_printf(text, "\n%s\n", line);
    hide_macros(printer, next_token);
}

static void print_asides(Printer *printer, size_t token) {
    const Source *source = printer->source;
    while (printer->next_aside < source->asides.count &&
           source->asides.items[printer->next_aside].offset < token_at(source, token)->offset) {
        const Aside *aside = &source->asides.items[printer->next_aside++];
        if (aside->kind == ASIDE_INCLUDE)
            print_include(printer, aside->text, token);
        else if (aside->kind == ASIDE_DEFINITION)
            LIST_APPEND(&printer->definitions, aside->text);
        else if (g_str_has_prefix(aside->text, "#pragma pack"))
            g_string_append_printf(printer->view.text, "\n%s\n", aside->text);
    }
}

static void print_marker(Printer *printer, Site *site) {
    if (site->directive == NULL || site->directive->kind == DIRECTIVE_ROUTINE)
        return;
    View *view = &printer->view;
    if (site->is_at_file_scope)
        g_string_append_printf(view->text, "static void gangway_declare_%zu(void) { ", site->id);
    site->marker_start = view->text->len;
    LIST_APPEND(&view->anchors,
                (Anchor){view->text->len, token_at(printer->source, site->token)->offset});
    print(printer, "if (0) { ");
    FOR_EACH (operand, site->operands) {
        print(printer, "(void)(");
        print_copy(printer, site->text_offset + operand->offset, strlen(operand->text));
        print(printer, "); ");
    }
    if (site->key != NULL && site->directive->form->is_construct)
        g_string_append_printf(view->text, "(void)(%s *)0; ", site->key);
    print(printer, "} else");
    site->marker_end = view->text->len;
    print(printer, site->has_statement ? " " : site->is_at_file_scope ? "; }" : ";");
}

/* _Generic(x, A: a, B: b) becomes __builtin_choose_expr(_Generic(x, A: 1, B: 2), _Generic(...), 0),
 * whose first operand says which association was chosen. */
static size_t print_generic(Printer *printer, size_t keyword) {
    const Source *source = printer->source;
    const size_t closing = token_at(source, keyword + 1)->partner;
    size_t comma = find_token(source, keyword + 2, ",");
    print_copy(printer, token_at(source, keyword)->offset, 0);
    print(printer, "__builtin_choose_expr(_Generic");
    print_range(printer, keyword + 1, comma);
    for (size_t number = 1; comma < closing; number++) {
        print_range(printer, comma, find_token(source, comma, ":"));
        g_string_append_printf(printer->view.text, ": %zu", number);
        comma = find_token(source, comma + 1, ",");
    }
    print(printer, "), _Generic");
    print_range(printer, keyword + 1, closing + 1);
    print(printer, ", 0)");
    return closing + 1;
}

typedef struct {
    const char *names;
    size_t arguments, generic_arguments;
} GenericFamily;

static GenericFamily generic_family(const Source *source, size_t name) {
    static const GenericFamily families[] = {
        {"atan2 pow hypot fmod remainder copysign nextafter fdim fmax fmin", 2, 2},
        {"ldexp frexp scalbn scalbln nexttoward", 2, 1},
        {"remquo", 3, 2},
        {"fma", 3, 3},
    };
    for (size_t index = 0; index < COUNT_OF(families); index++)
        if (token_is_any(source, name, families[index].names))
            return families[index];
    return (GenericFamily){"", 1, 1};
}

/* __builtin_tgmath(sinf, sin, ..., x) becomes the call that clang's <tgmath.h> would make. */
static size_t print_tgmath(Printer *printer, size_t keyword) {
    const Source *source = printer->source;
    const size_t closing = token_at(source, keyword + 1)->partner;
    const GenericFamily family = generic_family(source, keyword + 4);
    LIST(size_t) separators = {0};
    for (size_t index = keyword + 1; index < closing; index = find_token(source, index + 1, ","))
        LIST_APPEND(&separators, index);
    LIST_APPEND(&separators, closing);
    if (separators.count < family.arguments + 3)
        return keyword + 1;
    const size_t *bounds = separators.items + separators.count - 1 - family.arguments;
    print_copy(printer, token_at(source, keyword)->offset, 0);
    g_string_append_printf(printer->view.text, "__tg_%s(", token_text(source, keyword + 4));
    for (size_t argument = 0; argument < family.arguments; argument++) {
        const bool is_generic = argument < family.generic_arguments;
        for (size_t other = 0; is_generic && other < family.generic_arguments; other++) {
            print(printer, other == 0 ? "(__typeof__(__tg_promote(" : " + __tg_promote(");
            print_range(printer, bounds[other] + 1, bounds[other + 1]);
            print(printer, ")");
        }
        print(printer, is_generic ? "))(" : "(");
        print_range(printer, bounds[argument] + 1, bounds[argument + 1]);
        print(printer, argument + 1 < family.arguments ? "), " : "))");
    }
    return closing + 1;
}

/* The first token of the qualified name, with template arguments, that ends before this one. */
static size_t name_start(const Source *source, size_t end) {
    size_t index = end;
    do {
        index--;
        for (size_t depth = 0; index > 0 && (depth > 0 || token_is(source, index, ">")); index--)
            depth += (size_t)token_is(source, index, ">") - (size_t)token_is(source, index, "<");
    } while (index > 1 && token_is(source, index - 1, "::") && --index > 0);
    return index;
}

/* libclang has no cursor for `template R f<T>(P);`, so a pointer to that function is added. */
static void print_instantiation_probe(Printer *printer, size_t keyword) {
    const Source *source = printer->source;
    const size_t parameters = find_token(source, keyword, "( ;");
    if (!token_is(source, parameters, "("))
        return;
    const size_t name = name_start(source, parameters);
    if (name > keyword + 1)
        g_string_append_printf(printer->view.text, " static %s (*gangway_probe_%zu)%s = &%s; ",
                               tokens_text(source, keyword + 1, name), keyword,
                               tokens_text(source, parameters, after_group(source, parameters)),
                               tokens_text(source, name, parameters));
}

static size_t lambda_body(const Source *source, size_t opening) {
    return find_token(source, token_at(source, opening)->partner + 1, "{ ;");
}

/* A lambda in a template starts with its key, which tells its instantiations apart. */
static void print_lambda_key(Printer *printer, size_t index) {
    const Source *source = printer->source;
    if (token_is(source, index, "[") && token_is_any(source, index - 1, "( , = { ? : return") &&
        token_is_any(source, token_at(source, index)->partner + 1, "( { < mutable"))
        LIST_APPEND(&printer->lambdas, index);
    if (printer->lambdas.count == 0 || !token_is(source, index, "{"))
        return;
    const size_t opening = printer->lambdas.items[--printer->lambdas.count];
    const char *key =
        lambda_body(source, opening) == index ? template_key(source, opening, opening) : NULL;
    if (key != NULL)
        g_string_append_printf(printer->view.text, " (void)(%s *)0; ", key);
}

static size_t print_token(Printer *printer, size_t index) {
    const Source *source = printer->source;
    const Token *token = token_at(source, index);
    if (token->kind == TOKEN_DIRECTIVE) {
        FOR_EACH (site, printer->sites)
            if ((*site)->token == index)
                print_marker(printer, *site);
        return index + 1;
    }
    if (token->kind == TOKEN_WORD && token_is(source, index + 1, "(")) {
        if (token_is(source, index, "_Generic"))
            return print_generic(printer, index);
        if (token_is(source, index, "__builtin_tgmath"))
            return print_tgmath(printer, index);
    }
    if (printer->is_cplusplus && token_is(source, index, "template") &&
        token_is_any(source, index - 1, "; { }") &&
        !token_is_any(source, index + 1, "< class struct"))
        print_instantiation_probe(printer, index);
    print_copy(printer, token->offset, token->length);
    if (printer->is_cplusplus)
        print_lambda_key(printer, index);
    return index + 1;
}

static void print_range(Printer *printer, size_t first, size_t end) {
    const Source *source = printer->source;
    for (size_t index = first; index < end; index = print_token(printer, index)) {
        print_asides(printer, index);
        if (token_at(source, index)->offset != token_end(source, index - 1))
            print(printer, token_is_any(source, index - 1, "; { }") ? "\n" : " ");
    }
}

View make_view(const Source *source, SiteList sites, bool is_cplusplus) {
    Printer printer = {.source = source,
                       .sites = sites,
                       .is_cplusplus = is_cplusplus,
                       .view = {.text = g_string_new("")}};
    LIST_APPEND(&printer.view.anchors, (Anchor){0, 0});
    if (is_cplusplus && source->cplusplus_version >= 201103)
        print(&printer, template_key_declarations(source));
    hide_macros(&printer, 1);
    print_range(&printer, 1, source->tokens.count - 1);
    print(&printer, "\n");
    return printer.view;
}

size_t view_to_source(const View *view, size_t offset) {
    size_t low = 0;
    size_t high = view->anchors.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (view->anchors.items[middle].view_offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return view->anchors.items[low].source_offset + offset - view->anchors.items[low].view_offset;
}
