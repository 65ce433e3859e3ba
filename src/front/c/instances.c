/* Joins each instantiation of a directive to its entry. The host text calls gangway_run with a
 * pointer to the directive's key, and ends with an overload for each key that libclang gave. A type
 * that has no name there is a template parameter, and a lambda is wrapped in a type that has one.
 */
#include "front/c/state.h"

#include <string.h>

typedef struct {
    CFront *front;
    size_t parameters;
} Speller;

static const char *spell(Speller *speller, CXType type);

const char *plain_type_text(CXType type) {
    g_autoptr(GString) text = g_string_new(type_text(type));
    g_string_replace(text, "(anonymous namespace)::", "", 0);
    return arena_string(text->str, text->len);
}

static bool is_hidden(CXCursor declaration) {
    for (CXCursor scope = declaration; clang_isDeclaration(kind_of(scope));
         scope = clang_getCursorSemanticParent(scope))
        if (is_function(scope) || is_closure(scope) ||
            clang_getCXXAccessSpecifier(scope) > CX_CXXPublic ||
            (kind_of(scope) != CXCursor_Namespace && clang_Cursor_isAnonymous(scope)))
            return true;
    return false;
}

static const char *spell_arguments(Speller *speller, CXType type) {
    const char *text = "";
    for (unsigned index = 0; (int)index < clang_Type_getNumTemplateArguments(type); index++) {
        const CXType argument = clang_Type_getTemplateArgumentAsType(type, index);
        text = arena_format("%s%s%s", text, index > 0 ? ", " : "",
                            argument.kind != CXType_Invalid
                                ? spell(speller, clang_getCanonicalType(argument))
                                : arena_format("%lld", clang_Cursor_getTemplateArgumentValue(
                                                           clang_getTypeDeclaration(type), index)));
    }
    return text;
}

/* The type that the last statement of a marker, or the first of a lambda, points at. */
static CXType key_in(CXCursor statement) {
    return target_of(type_of(strip(last_operand(strip(statement)))));
}

static const char *spell_closure(Speller *speller, CXCursor lambda) {
    CFront *front = speller->front;
    const Source *source = &front->source;
    const size_t opening = first_token(front, lambda);
    const size_t end = token_at(source, first_token(front, function_body(lambda)))->partner;
    const char *key = template_key(source, opening, opening);
    const char *spelled = arena_format("gangway_key<%zu>", opening);
    if (key != NULL)
        spelled = spell(speller, key_in(children_of(function_body(lambda)).items[0]));
    if (g_hash_table_add(front->wrapped_lambdas, (Token *)token_at(source, opening))) {
        LIST_APPEND(&front->edits,
                    (Edit){.offset = token_at(source, opening)->offset,
                           .text = arena_format("::gangway_lambda<%s>(", key ? key : spelled)});
        LIST_APPEND(&front->edits,
                    (Edit){.offset = token_end(source, end), .text = ")", .closes = true});
    }
    return arena_format("gangway_closure<%s, Hidden%zu>", spelled, speller->parameters++);
}

static const char *spell_record(Speller *speller, CXType type) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const CXCursor *lambda = cursor_map_find(speller->front->closures, declaration);
    if (lambda != NULL && view_start(speller->front, *lambda) != NOT_IN_VIEW)
        return spell_closure(speller, *lambda);
    if (is_hidden(declaration))
        return arena_format("Hidden%zu", speller->parameters++);
    const size_t parameters = speller->parameters;
    const char *text = plain_type_text(type);
    const char *arguments = spell_arguments(speller, type);
    return speller->parameters == parameters
               ? text
               : arena_format("%.*s<%s>", (int)strcspn(text, "<"), text, arguments);
}

static const char *spell(Speller *speller, CXType type) {
    const char *qualifier = clang_isConstQualifiedType(type) ? " const" : "";
    const size_t parameters = speller->parameters;
    const char *text = NULL;
    if (type.kind == CXType_Record || type.kind == CXType_Enum)
        text = spell_record(speller, clang_getUnqualifiedType(type));
    else if (type.kind == CXType_Pointer || is_reference(type))
        text = arena_format("%s %s", spell(speller, target_of(type)),
                            type.kind == CXType_Pointer           ? "*"
                            : type.kind == CXType_LValueReference ? "&"
                                                                  : "&&");
    return speller->parameters == parameters ? plain_type_text(type)
                                             : arena_format("%s%s", text, qualifier);
}

bool spell_instance(CFront *front, const Site *site, CXCursor marker, SiteInstance *instance) {
    if (site->key == NULL)
        return site->instances.count == 0;
    const CursorList parts = children_of(marker);
    const CursorList operands = parts.count == 3 ? children_of(parts.items[1]) : (CursorList){0};
    if (operands.count == 0)
        return false;
    const CXType key = key_in(operands.items[operands.count - 1]);
    if (key.kind != CXType_Record)
        return false;
    Speller speller = {.front = front};
    instance->pattern = spell(&speller, key);
    instance->parameters = speller.parameters;
    instance->key = clang_getTypeDeclaration(key).data[0];
    FOR_EACH (known, site->instances) {
        if (known->key != instance->key && strcmp(known->pattern, instance->pattern) == 0)
            report_error(site->directive->position,
                         "two instantiations of this '%s' differ only in local or private types; "
                         "declare those types outside their function or class",
                         site->directive->form->name);
        if (strcmp(known->pattern, instance->pattern) == 0)
            return false;
    }
    return true;
}

const char *instance_prologue(const CFront *front) {
    bool has_keys = false;
    FOR_EACH (site, front->sites)
        has_keys |= (*site)->key != NULL;
    if (!has_keys)
        return "";
    return g_strdelimit(
        arena_format(
            "%s template <class Key, class Lambda> struct gangway_closure : Lambda { "
            "constexpr gangway_closure(Lambda lambda) : Lambda(static_cast<Lambda &&>(lambda)) {} "
            "}; "
            "template <class Key, class Lambda> constexpr gangway_closure<Key, Lambda> "
            "gangway_lambda(Lambda lambda) { return static_cast<Lambda &&>(lambda); } "
            "template <class Key> static void gangway_run(Key *, void *, long) { "
            "static_assert(sizeof(Key *) == 0, \"this instantiation of an OpenACC directive was "
            "not found; instantiate its function explicitly\"); } "
            "template <int K> struct gangway_nth { static long &of() { static long none; return "
            "none; } template <class First, class... Rest> static auto of(First &, Rest &...rest) "
            "-> decltype(gangway_nth<K - 1>::of(rest...)) { return gangway_nth<K - "
            "1>::of(rest...); "
            "} }; template <> struct gangway_nth<0> { static long &of() { static long none; return "
            "none; } template <class First, class... Rest> static First &of(First &first, Rest "
            "&...) "
            "{ return first; } }; "
            "namespace { template <class Key> struct gangway_scope { void *inputs; "
            "gangway_scope(void *given) : inputs(given) { gangway_run((Key *)0, inputs, true); } "
            "~gangway_scope() { gangway_run((Key *)0, inputs, false); } }; } ",
            template_key_declarations(&front->source)),
        "\n", ' ');
}

void print_instance_entries(const CFront *front, GString *text) {
    FOR_EACH (site, front->sites) {
        FOR_EACH (instance, (*site)->instances) {
            const char *entry = instance->construct->entry;
            if (instance->pattern == NULL)
                continue;
            for (size_t index = 0; index < instance->parameters; index++)
                g_string_append_printf(text, "%sclass Hidden%zu%s",
                                       index == 0 ? "template <" : ", ", index,
                                       index + 1 == instance->parameters ? "> " : "");
            g_string_append_printf(
                text,
                "static inline void gangway_run(%s *, void *inputs, bool begins) "
                "{ if (begins) %s(inputs); ",
                instance->pattern, entry);
            if (ir_has_exit(instance->construct))
                g_string_append_printf(text, "else %s_exit(inputs); ", entry);
            g_string_append(text, "}\n");
        }
    }
}
