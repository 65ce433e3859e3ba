/* Inside host_data, a variable's name stands for its device copy: it is an associate name for a
 * pointer with the device's address and the variable's bounds. A component cannot be given a new
 * meaning that way, so each mention of it is replaced by such a name. Nor can an associate name be
 * asked whether it is present or allocated, so those questions are replaced by their answers. A
 * pointer stays a pointer: one of the same name hides it. */
#include "front/fortran/host/site.h"

#include <string.h>

/* Of the last dimension of an assumed-size array; only bounds checks ever look at it. */
enum { UNKNOWN_EXTENT = 1 << 30 };

static bool stays_pointer(const FAlias *alias) {
    return !alias->is_component && (alias->path.attributes & F_POINTER) != 0;
}

static bool is_repeated(const FSite *site, const FAlias *alias) {
    for (const FAlias *earlier = site->aliases.items; earlier < alias; earlier++)
        if (strcmp(earlier->path.name, alias->path.name) == 0)
            return true;
    return false;
}

static const char *alias_name(const FSite *site, const FAlias *alias, const char *role) {
    if (stays_pointer(alias) && !is_repeated(site, alias) && strcmp(role, "pointer") == 0)
        return alias->path.text;
    return arena_format("gangway_%s_%zu_%zu", role, site->number,
                        (size_t)(alias - site->aliases.items));
}

typedef struct {
    const FSite *site;
    const FDerived *derived;
    bool is_visible;
} TypeSearch;

static void find_type(void *context) {
    TypeSearch *search = context;
    const FSymbol *symbol =
        f_lookup(search->site->lowering.scope, search->derived->name, NO_POSITION);
    search->is_visible = symbol != NULL && symbol->derived == search->derived;
}

static bool has_hidden_type(const FSite *site, const FAlias *alias) {
    TypeSearch search = {site, alias->path.type.derived, false};
    if (alias->path.type.category != F_DERIVED || search.derived->module == NULL)
        return false;
    f_attempt_quietly(find_type, &search);
    return !search.is_visible;
}

static const char *alias_type(const FSite *site, const FAlias *alias) {
    const FType type = alias->path.type;
    if (type.category == F_CHARACTER)
        return arena_format("character(%s,%d)", f_word_text(site, alias->layout.length), type.kind);
    if (type.category != F_DERIVED)
        return f_type_text(type);
    return arena_format("type(%s)", has_hidden_type(site, alias) ? alias_name(site, alias, "type")
                                                                 : type.derived->name);
}

StringList f_alias_declarations(const FSite *site) {
    StringList lines = {0};
    LIST_APPEND(
        &lines,
        "use,intrinsic::iso_c_binding,only:gangway_null=>c_null_ptr,gangway_point=>c_f_pointer");
    FOR_EACH (alias, site->aliases) {
        const FDerived *derived = alias->path.type.derived;
        if (has_hidden_type(site, alias))
            LIST_APPEND(&lines, arena_format("use %s,only:%s=>%s", derived->module,
                                             alias_name(site, alias, "type"), derived->name));
    }
    FOR_EACH (alias, site->aliases) {
        const uint8_t rank = alias->path.shape.rank;
        const char *text =
            arena_format("%s,pointer%s::%s", alias_type(site, alias), rank > 0 ? ",contiguous" : "",
                         alias_name(site, alias, "pointer"));
        for (int axis = 0; axis < rank; axis++)
            text = arena_format("%s%c:", text, axis == 0 ? '(' : ',');
        LIST_APPEND(&lines, rank == 0
                                ? text
                                : arena_format("%s),%s(:)", text, alias_name(site, alias, "flat")));
    }
    return lines;
}

static void add_pointing(StringList *lines, const FSite *site, const FAlias *alias) {
    const char *address =
        arena_format("transfer(%s,gangway_null)", f_word_text(site, alias->address));
    const char *pointer = alias_name(site, alias, "pointer");
    if (alias->path.shape.rank == 0) {
        LIST_APPEND(lines, arena_format("call gangway_point(%s,%s)", address, pointer));
        return;
    }
    const char *count = "1_8";
    for (int axis = 0; axis < alias->path.shape.rank; axis++) {
        const IrDimension *dimension = &alias->layout.axes[axis];
        const char *lower = f_word_text(site, dimension->lower);
        const char *extent = f_word_text(site, dimension->extent != NULL ? dimension->extent
                                                                         : ir_size(UNKNOWN_EXTENT));
        count = arena_format("%s*%s", count, extent);
        pointer =
            arena_format("%s%c%s:%s+%s-1", pointer, axis == 0 ? '(' : ',', lower, lower, extent);
    }
    const char *flat = alias_name(site, alias, "flat");
    LIST_APPEND(lines, arena_format("call gangway_point(%s,%s,[%s])", address, flat, count));
    LIST_APPEND(lines, arena_format("%s)=>%s", pointer, flat));
}

StringList f_alias_statements(const FSite *site) {
    StringList lines = {0};
    f_add_lines(&lines, "block\nintrinsic transfer");
    const char *names = "gangway_none=>0";
    FOR_EACH (alias, site->aliases) {
        add_pointing(&lines, site, alias);
        if (!is_repeated(site, alias) && !stays_pointer(alias))
            names = arena_format("%s,%s=>%s", names,
                                 alias->is_component ? alias_name(site, alias, "device")
                                                     : alias->path.text,
                                 alias_name(site, alias, "pointer"));
    }
    f_add_lines(&lines, arena_format("end block\nassociate(%s)", names));
    return lines;
}

bool f_is_aliased(const FSite *site, const FSymbol *symbol) {
    for (; site != NULL; site = site->outer)
        FOR_EACH (alias, site->aliases)
            if (!alias->is_component && alias->path.root == symbol)
                return true;
    return false;
}

/* Character constants match the first alternative, and stay as they are. */
static const char *replace_phrase(const char *text, const char *phrase, const char *name) {
    g_autoptr(GString) pattern = g_string_new("(?:'[^']*'|\"[^\"]*\")(*SKIP)(*FAIL)|(?<![%\\w])");
    for (const char *next = phrase; *next != '\0'; next++) {
        if (g_ascii_isalnum(*next) || *next == '_')
            g_string_append_c(pattern, *next);
        else if (!g_ascii_isspace(*next))
            g_string_append_printf(pattern, "\\s*\\%c\\s*", *next);
    }
    if (!g_str_has_suffix(phrase, ")"))
        g_string_append(pattern, "\\b");
    g_autoptr(GRegex) regex = g_regex_new(pattern->str, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *result = g_regex_replace_literal(regex, text, -1, 0, name, 0, NULL);
    return strcmp(result, text) == 0 ? text : arena_format("%s", result);
}

static const char *answer(const FSite *site, const char *text, const char *question,
                          const FAlias *alias, const IrExpression *word) {
    return word == NULL ? text
                        : replace_phrase(text, arena_format("%s(%s)", question, alias->path.name),
                                         arena_format("(%s/=0)", f_word_text(site, word)));
}

static const char *with_alias(const FSite *site, const FAlias *alias, const char *text) {
    const FPath *path = &alias->path;
    if (!alias->is_component)
        text = answer(site, text, "present", alias, path->is_present);
    if (path->attributes & (F_ALLOCATABLE | F_POINTER))
        text = answer(site, text, path->attributes & F_POINTER ? "associated" : "allocated", alias,
                      path->exists);
    return alias->is_component ? replace_phrase(text, path->name, alias_name(site, alias, "device"))
                               : text;
}

const char *f_with_aliases(const FSite *site, const char *text) {
    for (; site != NULL; site = site->outer)
        FOR_EACH (alias, site->aliases)
            text = with_alias(site, alias, text);
    return text;
}
