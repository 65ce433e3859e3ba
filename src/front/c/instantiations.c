/* Finds the instantiations of the user's templates. libclang cannot list them, so references are
 * followed from the code that is no template. Members that no expression names, such as
 * destructors, are named by probes that are appended to the view. */
#include "front/c/lower.h"

#include <string.h>

typedef struct {
    CFront *front;
    bool may_probe, has_keys;
    GHashTable *seen;
    CursorList pending, found;
} Finder;

static void add_probe(Finder *finder, const char *type, const char *expression) {
    CFront *front = finder->front;
    const char *text =
        arena_format("(%s *object) { using Class = %s; %s; }\n", type, type, expression);
    static const char any[] = "struct gangway_any { template <class T> operator T &() const; }; "
                              "template <class T> T gangway_make();\n";
    if (g_hash_table_add(front->probes, (char *)any))
        g_string_append(front->view.text, any);
    if (g_hash_table_add(front->probes, (char *)text))
        g_string_append_printf(front->view.text, "static void gangway_member_%u%s",
                               g_hash_table_size(front->probes), text);
}

/* A value of a parameter's type, with the class's arguments in place of its template's. */
static const char *typed_argument(CXType owner, CXCursor parameter) {
    g_autoptr(GString) type = g_string_new(plain_type_text(type_of(parameter)));
    for (int index = clang_Type_getNumTemplateArguments(owner); index-- > 0;) {
        const CXType argument = clang_Type_getTemplateArgumentAsType(owner, (unsigned)index);
        g_string_replace(type, arena_format("type-parameter-0-%d", index),
                         arena_format("__typeof__(%s)", plain_type_text(argument)), 0);
    }
    const CXType inner = without_reference(type_of(parameter));
    if (strcmp(name_of(clang_getTypeDeclaration(inner)),
               name_of(clang_getTypeDeclaration(owner))) == 0 &&
        inner.kind != CXType_Record)
        return clang_isConstQualifiedType(inner) ? "*(const Class *)object" : "*object";
    return arena_format("gangway_make<%s>()", type->str);
}

/* Without `owner`, the arguments convert to anything, which may not tell overloads apart. */
static const char *call_of(CXCursor member, const CXType *owner) {
    const char *arguments = "";
    for (unsigned index = 0; (int)index < clang_Cursor_getNumArguments(member); index++)
        arguments = arena_format(
            "%s%s%s", arguments, index > 0 ? ", " : "",
            owner == NULL ? "gangway_any()"
                          : typed_argument(*owner, clang_Cursor_getArgument(member, index)));
    if (kind_of(member) == CXCursor_Constructor)
        return arena_format("::new Class(%s)", arguments);
    return arena_format("((%sClass *)object)->Class::%s(%s)",
                        clang_CXXMethod_isConst(member) ? "const " : "", name_of(member),
                        arguments);
}

static void probe_member(Finder *finder, CXType owner, CXCursor member) {
    const char *name = plain_type_text(owner);
    if (kind_of(member) == CXCursor_Destructor) {
        add_probe(finder, name, "object->~Class()");
    } else if (clang_CXXConstructor_isCopyConstructor(member)) {
        add_probe(finder, name, "::new Class(*object)");
    } else if (clang_CXXConstructor_isMoveConstructor(member)) {
        add_probe(finder, name, "::new Class((Class &&)*object)");
    } else {
        if (kind_of(member) != CXCursor_Constructor)
            add_probe(finder, name, arena_format("&Class::%s", name_of(member)));
        add_probe(finder, name, call_of(member, NULL));
        add_probe(finder, name, call_of(member, &owner));
    }
}

static void note_class(Finder *finder, CXType type, bool is_explicit) {
    type = clang_getUnqualifiedType(innermost_element(type));
    const CXCursor declaration = clang_getTypeDeclaration(type);
    if (type.kind != CXType_Record ||
        (!is_explicit && cursor_map_find(finder->seen, declaration) != NULL))
        return;
    cursor_map_put(finder->seen, declaration, finder);
    const CursorList fields = fields_of(type);
    const CursorList members = members_of(type);
    FOR_EACH (field, fields)
        note_class(finder, type_of(*field), false);
    if (view_start(finder->front, declaration) == NOT_IN_VIEW)
        return;
    const char *name = plain_type_text(type);
    FOR_EACH (member, members) {
        if (kind_of(*member) == CXCursor_CXXBaseSpecifier)
            note_class(finder, type_of(*member), false);
        if (!is_function(*member) || !is_in_template(*member) || !is_user_provided(*member) ||
            !finder->may_probe || strchr(name, '(') != NULL)
            continue;
        const bool is_hidden = kind_of(*member) == CXCursor_Destructor ||
                               has_virtual_named(type, name_of(*member), 0) ||
                               clang_CXXConstructor_isDefaultConstructor(*member);
        if (finder->has_keys && (is_explicit || is_hidden))
            probe_member(finder, type, *member);
    }
}

static void note_function(Finder *finder, CXCursor function) {
    if (cursor_map_find(finder->seen, function) != NULL)
        return;
    cursor_map_put(finder->seen, function, finder);
    const CXCursor owner = clang_getCursorSemanticParent(function);
    const CXCursor definition = clang_getCursorDefinition(function);
    if (has_object(function))
        note_class(finder, type_of(owner), false);
    if (is_null(definition) || clang_equalCursors(pattern_of(definition), definition) ||
        is_in_template(definition))
        return;
    const bool is_users = view_start(finder->front, definition) != NOT_IN_VIEW;
    if (is_users || finder->has_keys)
        LIST_APPEND(&finder->pending, definition);
    if (is_users)
        LIST_APPEND(&finder->found, definition);
}

static enum CXChildVisitResult follow_references(CXCursor cursor, CXCursor parent, void *context) {
    Finder *finder = context;
    const enum CXCursorKind kind = kind_of(cursor);
    if (is_template(cursor) || (is_function(cursor) && is_in_template(cursor)) ||
        (kind_of(parent) == CXCursor_TranslationUnit &&
         view_start(finder->front, cursor) == NOT_IN_VIEW))
        return CXChildVisit_Continue;
    if (kind == CXCursor_LambdaExpr)
        note_lambda(finder->front, cursor);
    if ((kind == CXCursor_ClassDecl || kind == CXCursor_StructDecl) &&
        !clang_equalCursors(pattern_of(cursor), cursor))
        note_class(finder, type_of(cursor), true);
    if (kind == CXCursor_CallExpr || kind == CXCursor_DeclRefExpr || kind == CXCursor_MemberRefExpr)
        if (is_function(clang_getCursorReferenced(cursor)))
            note_function(finder, clang_getCursorReferenced(cursor));
    return CXChildVisit_Recurse;
}

CursorList find_instantiations(CFront *front, bool may_probe) {
    if (!front->options.is_cplusplus)
        return (CursorList){0};
    Finder finder = {.front = front, .may_probe = may_probe, .seen = new_cursor_map()};
    FOR_EACH (site, front->sites)
        finder.has_keys |= (*site)->key != NULL;
    g_hash_table_remove_all(front->closures);
    clang_visitChildren(clang_getTranslationUnitCursor(front->parsed), follow_references, &finder);
    while (finder.pending.count > 0)
        clang_visitChildren(finder.pending.items[--finder.pending.count], follow_references,
                            &finder);
    g_hash_table_destroy(finder.seen);
    return finder.found;
}
