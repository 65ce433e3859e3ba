/* Types as they are written, with the kinds that the options give them. */
#include "front/fortran/names/scope.h"

#include <inttypes.h>

static const char *const category_names[] = {
    [F_INTEGER] = "integer", [F_REAL] = "real",           [F_COMPLEX] = "complex",
    [F_LOGICAL] = "logical", [F_CHARACTER] = "character",
};

static uint8_t promoted(const FOptions *options, FCategory category, uint8_t kind) {
    const bool is_real = category == F_REAL || category == F_COMPLEX;
    const uint8_t other = category == F_INTEGER && kind == 4 ? options->kind_for_integer4
                          : is_real && kind == 4             ? options->kind_for_real4
                          : is_real && kind == 8             ? options->kind_for_real8
                                                             : 0;
    return other != 0 ? other : kind;
}

FType f_default_type(const FOptions *options, FCategory category) {
    if (category == F_CHARACTER)
        return f_character_type(1);
    const bool is_whole = category == F_INTEGER || category == F_LOGICAL;
    const uint8_t kind = is_whole ? options->integer_kind : options->real_kind;
    return f_plain_type(category, promoted(options, category, kind));
}

bool f_is_kind(FCategory category, int64_t kind) {
    if (kind <= 0 || kind > 16)
        return false;
    if (category == F_REAL || category == F_COMPLEX)
        return f_real_model((uint8_t)kind) != NULL;
    return category == F_CHARACTER ? kind == 1 || kind == 4 : (kind & (kind - 1)) == 0;
}

static uint8_t resolve_kind(FScope *scope, const FTypeSyntax *syntax, Position position) {
    const FOptions *options = f_scope_options(scope);
    const FCategory category = syntax->category;
    int64_t kind = syntax->is_double ? options->double_kind
                                     : syntax->star_size / (category == F_COMPLEX ? 2 : 1);
    if (syntax->kind == NULL && kind == 0)
        return f_default_type(options, category).kind;
    if (syntax->kind != NULL && !f_integer_value(f_resolve(scope, syntax->kind), &kind))
        f_refuse(syntax->kind->position, "the kind '%s' is not an integer constant",
                 f_spelling(syntax->kind));
    if (!f_is_kind(category, kind))
        f_refuse(position, "there is no %s of kind %" PRId64, category_names[category], kind);
    return promoted(options, category, (uint8_t)kind);
}

static const FTerm *resolve_length(FScope *scope, const FSyntax *syntax) {
    if (syntax == NULL)
        return f_character_type(1).length;
    if (syntax->form == F_SYNTAX_STAR || syntax->form == F_SYNTAX_RANGE)
        return NULL;
    const FTerm *length = f_resolve_integer(scope, syntax, "a length");
    int64_t value = 0;
    return f_integer_value(length, &value) ? f_character_type(MAX(value, 0)).length : length;
}

FType f_resolve_type(FScope *scope, const FTypeSyntax *syntax, Position position) {
    FType type = {.category = syntax->category, .is_polymorphic = syntax->is_polymorphic};
    if (syntax->is_parameterized)
        f_refuse(position, "parameterized derived types are not supported");
    if (type.category == F_DERIVED) {
        const FSymbol *symbol = f_lookup(scope, syntax->name, position);
        if (symbol == NULL || symbol->derived == NULL)
            f_refuse(position, "'%s' is not the name of a type", syntax->name);
        type.derived = symbol->derived;
    } else if (type.category != F_TYPELESS) {
        type.kind = resolve_kind(scope, syntax, position);
    }
    if (type.category == F_CHARACTER)
        type.length = resolve_length(scope, syntax->length);
    return type;
}

const char *f_type_text(FType type) {
    if (type.category == F_DERIVED || type.category == F_TYPELESS)
        return arena_format("%s(%s)", type.is_polymorphic ? "class" : "type",
                            type.derived != NULL ? type.derived->name : "*");
    if (type.category == F_CHARACTER)
        return type.kind == 1 ? "character" : arena_format("character(kind=%d)", type.kind);
    return arena_format("%s(%d)", category_names[type.category], type.kind);
}
