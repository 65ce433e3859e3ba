/* The key of a directive inside templates: a type that names the directive and every template
 * argument in scope, such as gangway_key<3, decltype(gangway_argument<T>(0))>. libclang spells it
 * for each instantiation, and the host compiler uses it to find that instantiation's entry. */
#include "front/c/site.h"

/* The first comma or closing angle bracket of the list that the token is in. */
static size_t parameter_end(const Source *source, size_t index) {
    for (size_t depth = 0;; index++) {
        index = find_token(source, index, "< > , ;");
        if (token_is(source, index, "<"))
            depth++;
        else if (!token_is_any(source, index, "> ,") || depth == 0)
            return index;
        else
            depth -= token_is(source, index, ">");
    }
}

static size_t parameter_name(const Source *source, size_t first, size_t end) {
    size_t name = MIN(find_token(source, first, "= ;"), end) - 1;
    /* int (*name)(int) */
    for (size_t index = first; index < name; index = after_group(source, index))
        if (token_is(source, index, "(") && token_is_any(source, name, ") ]") &&
            token_is_any(source, token_at(source, index)->partner - 2, "* &"))
            name = token_at(source, index)->partner - 1;
    const bool is_named =
        name > first && token_at(source, name)->kind == TOKEN_WORD &&
        !token_is_any(source, name - 1, ":: < ,") &&
        !token_is_any(source, name, "class typename int long short char unsigned bool auto");
    return is_named ? name : 0;
}

/* Appends the parameters that follow `template <`, and returns the token past them. */
static size_t append_parameters(const Source *source, size_t first, GString *key) {
    for (;;) {
        const size_t end = parameter_end(source, first);
        const size_t name = end > first ? parameter_name(source, first, end) : 0;
        if (name != 0)
            g_string_append_printf(key, ", decltype(::gangway_argument<%s>(0))%s",
                                   token_text(source, name),
                                   token_is(source, name - 1, "...") ? "..." : "");
        else if (end > first)
            g_string_append(key, ", void"); /* nothing can depend on it */
        if (!token_is(source, end, ","))
            return end + 1;
        first = end + 1;
    }
}

/* A brace may also close a member's initializer, which a comma or the body follows. */
static size_t declaration_end(const Source *source, size_t index) {
    do {
        index = find_token(source, index, "; {");
        if (!token_is(source, index, "{"))
            return index;
        index = after_group(source, index);
    } while (token_is_any(source, index, ", { ... catch"));
    return index;
}

/* Appends the parameters of the templates that open directly in a group and hold the token. */
static void append_templates(const Source *source, size_t bracket, size_t token, GString *key) {
    for (size_t index = bracket + 1; index < token; index = after_group(source, index)) {
        if (!token_is(source, index, "template") || !token_is(source, index + 1, "<"))
            continue;
        const size_t length = key->len;
        const size_t declaration = append_parameters(source, index + 2, key);
        if (declaration_end(source, declaration) <= token)
            g_string_truncate(key, length);
        index = declaration - 1;
    }
}

/* Appends the `auto` parameters of the function or lambda whose body this brace opens. */
static void append_generic_parameters(const Source *source, size_t brace, GString *key) {
    size_t closing = brace - 1;
    while (token_at(source, closing)->kind == TOKEN_WORD ||
           token_is_any(source, closing, "-> :: & * < >"))
        closing--;
    const size_t opening = token_at(source, closing)->partner;
    if (!token_is(source, closing, ")") ||
        token_is_any(source, opening - 1, "for if while switch constexpr"))
        return;
    for (size_t index = find_token(source, opening + 1, "auto"); index < closing;
         index = find_token(source, index + 1, "auto")) {
        const size_t name = find_token(source, index, ", =") - 1;
        if (name > index && token_at(source, name)->kind == TOKEN_WORD)
            g_string_append_printf(key, ", ::gangway_type<decltype(%s)>%s",
                                   token_text(source, name),
                                   token_is(source, name - 1, "...") ? "..." : "");
    }
}

const char *template_key(const Source *source, size_t token, size_t id) {
    g_autoptr(GString) key = g_string_new("");
    for (size_t inner = token; inner > 0;) {
        const size_t bracket = enclosing_bracket(source, inner);
        append_templates(source, bracket, inner, key);
        if (token_is(source, bracket, "{"))
            append_generic_parameters(source, bracket, key);
        inner = bracket;
    }
    return key->len == 0 ? NULL : arena_format("::gangway_key<%zu%s>", id, key->str);
}

/* A value that is no whole number, such as a function's address, stands for itself. */
const char *template_key_declarations(const Source *source) {
    return arena_format(
        "template <int, class...> struct gangway_key; template <class> struct gangway_type {}; "
        "template <long long> struct gangway_value {}; "
        "template <template <class...> class> struct gangway_template {}; "
        "template <class T> gangway_type<T> gangway_argument(int); "
        "template <template <class...> class C> gangway_template<C> gangway_argument(int); %s\n",
        source->cplusplus_version > 201402
            ? "template <auto V, char (*)[(decltype(V))(long long)V == V ? 1 : -1] = nullptr> "
              "gangway_value<(long long)V> gangway_argument(int); "
              "template <auto> struct gangway_other {}; "
              "template <auto V> gangway_other<V> gangway_argument(...);"
            : "template <long long V> gangway_value<V> gangway_argument(int);");
}
