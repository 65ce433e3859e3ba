/* Variables: those that device code declares, those that a construct captures from the host, the
 * globals of routines, and constants. A reference is bound to the place that it refers to. */
#include "front/c/lower.h"

#include <string.h>

enum { LARGEST_REMADE_CONSTANT = 64 }; /* bytes */

static bool is_static(CXCursor declaration) {
    return clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1;
}

static const char *name_after(const char *text, const char **end) {
    text += strspn(text, " \t\n(");
    for (*end = text; g_ascii_isalnum(**end) || **end == '_';)
        ++*end;
    return arena_string(text, (size_t)(*end - text));
}

/* Whether the text has `&name` or `&reference = name`, in whatever scope. */
static bool is_address_taken(CFront *front, const char *name) {
    if (front->addressed_names == NULL) {
        front->addressed_names = g_hash_table_new(g_str_hash, g_str_equal);
        for (const char *at = front->view.text->str; (at = strchr(at, '&')) != NULL;) {
            const size_t count = strspn(at, "&");
            const char *operand = name_after(at + count, &at);
            at += strspn(at, " \t");
            if (at[0] == '=' && at[1] != '=')
                operand = name_after(at + 1, &at);
            if (count == 1)
                g_hash_table_add(front->addressed_names, (void *)operand);
        }
    }
    return g_hash_table_contains(front->addressed_names, name);
}

/* An integer is left out, since a loop's bound that stores may change gives no sections. */
static bool floats(CXType type) {
    const CXType target = clang_getPointeeType(clang_getCanonicalType(type));
    return is_reference(type) && !clang_isConstQualifiedType(target) &&
           (target.kind == CXType_Float || target.kind == CXType_Double ||
            target.kind == CXType_Record);
}

IrHostObject *host_object(CFront *front, CXCursor declaration) {
    IrHostObject *object = cursor_map_find(front->objects, declaration);
    if (object == NULL) {
        object = NEW(IrHostObject);
        *object = (IrHostObject){.name = name_of(declaration),
                                 .is_static = is_static(declaration),
                                 .may_be_member = kind_of(declaration) == CXCursor_FieldDecl ||
                                                  is_reference(type_of(declaration))};
        object->is_floating = floats(type_of(declaration));
        object->is_address_taken = !object->may_be_member && is_address_taken(front, object->name);
        cursor_map_put(front->objects, declaration, object);
    }
    return object;
}

/* No two procedures' objects ever meet, so one serves for all. */
IrHostObject *this_object(CFront *front) {
    IrHostObject *object = host_object(front, clang_getTranslationUnitCursor(front->parsed));
    object->name = "this";
    return object;
}

size_t word_index(Site *site, HostWord word) {
    FOR_EACH (known, site->words) {
        if (known->is_variable == word.is_variable && strcmp(known->text, word.text) == 0) {
            known->is_guarded &= word.is_guarded;
            return (size_t)(known - site->words.items);
        }
    }
    LIST_APPEND(&site->words, word);
    return site->words.count - 1;
}

/* The words that only other instantiations need are inputs that nothing reads. */
IrVariable *host_input(Lowering *lowering, HostWord word, const IrType *type, Position position) {
    IrConstruct *construct = lowering->construct;
    const size_t index = word_index(lowering->site, word);
    while (construct->inputs.count <= index)
        ir_add_input(construct, "unused", ir_int64(), IR_HAND_NOTHING, position)->is_temporary =
            true;
    IrInput *input = &construct->inputs.items[index];
    if (input->handover == IR_HAND_NOTHING) {
        const char *name = word.is_variable ? word.text : "argument";
        *input = (IrInput){ir_new_variable(name, type, IR_STORAGE_CAPTURED, position),
                           .handover = word.is_variable ? IR_HAND_ADDRESS : IR_HAND_VALUE};
        input->variable->is_temporary = !word.is_variable;
    }
    return input->variable;
}

static const IrType *variable_type(Lowering *lowering, CXCursor declaration, CXType type) {
    return is_pointer_variable(declaration) ? passed_type(lowering, type, declaration)
                                            : object_type(lowering, type, declaration);
}

static void describe_shape(Lowering *lowering, IrVariable *variable, CXType type, CXCursor where) {
    const bool is_pointer = variable->type->kind == IR_TYPE_POINTER;
    if (!is_pointer_like(type) || (is_pointer && !is_array(target_of(type))) ||
        target_of(type).kind == CXType_IncompleteArray)
        return;
    if (!is_pointer && type.kind != CXType_IncompleteArray &&
        variable->type->count == IR_UNKNOWN_COUNT)
        variable->element_count = flat_count(lowering, type, where);
    bool has_extent = !is_pointer && type.kind != CXType_IncompleteArray;
    do {
        const IrDimension dimension = {.extent =
                                           has_extent ? array_extent(lowering, type, where) : NULL,
                                       .stride = flat_count(lowering, target_of(type), where)};
        LIST_APPEND(&variable->shape, dimension);
        type = target_of(type);
        has_extent = true;
    } while (is_array(type));
}

static bool is_immutable(CXType type) {
    if (clang_isConstQualifiedType(type) == 0)
        return false;
    const CursorList fields = fields_of(innermost_element(type));
    FOR_EACH (field, fields)
        if (clang_CXXField_isMutable(*field))
            return false;
    return true;
}

static void describe(Lowering *lowering, IrVariable *variable, CXType type, CXCursor where) {
    const bool is_decayed = is_array(type) && variable->type->kind == IR_TYPE_POINTER;
    variable->is_constant = !is_decayed && is_immutable(type);
    variable->is_volatile = !is_decayed && clang_isVolatileQualifiedType(type);
    variable->is_restrict = is_decayed ? strstr(type_text(type), "restrict") != NULL &&
                                             innermost_element(type).kind != CXType_Pointer
                                       : clang_isRestrictQualifiedType(type) && !is_array(type);
    describe_shape(lowering, variable, type, where);
}

IrVariable *declare_variable(Lowering *lowering, CXCursor declaration, IrStorage storage) {
    const CXType type = type_of(declaration);
    declare_extents(lowering, declaration);
    IrVariable *variable =
        ir_new_variable(name_of(declaration), variable_type(lowering, declaration, type), storage,
                        here(lowering, declaration));
    describe(lowering, variable, type, declaration);
    variable->is_constant = false; /* its initialization is an assignment */
    if (storage == IR_STORAGE_LOCAL)
        LIST_APPEND(&lowering->block->block.locals, variable);
    const IrExpression *place = ir_use(variable);
    cursor_map_put(lowering->places, declaration,
                   is_reference(type) ? pointee(place, target_of(type)) : place);
    return variable;
}

static bool is_named_in_data_clause(const CFront *front, const char *name) {
    const size_t length = strlen(name);
    FOR_EACH (site, front->sites) {
        if ((*site)->directive == NULL)
            continue;
        FOR_EACH (clause, (*site)->directive->clauses)
            FOR_EACH (argument, clause->arguments)
                if (clause->kind == CLAUSE_DATA &&
                    strncmp(argument->phrase.text, name, length) == 0 &&
                    !is_word_character(argument->phrase.text[length]))
                    return true;
    }
    return false;
}

/* A routine has no other way to see a constant than through a declare directive. */
static IrVariable *find_constant(Lowering *lowering, CXCursor declaration) {
    CFront *front = lowering->front;
    const CXCursor source = initialized_declaration(declaration);
    const CXType type = type_of(source);
    if (!is_immutable(type) || clang_isVolatileQualifiedType(type) ||
        (lowering->construct != NULL && is_named_in_data_clause(front, name_of(source))))
        return NULL;
    IrVariable *variable = cursor_map_find(front->statics, source);
    if (variable != NULL)
        return variable->storage == IR_STORAGE_CONSTANT ? variable : NULL;
    const IrExpression *value = constant_initializer(lowering, source);
    if (value == NULL)
        return NULL;
    variable =
        ir_new_variable(name_of(source), value->type, IR_STORAGE_CONSTANT, here(lowering, source));
    describe(lowering, variable, type, source);
    variable->initializer = value;
    LIST_APPEND(&front->unit->constants, variable);
    cursor_map_put(front->statics, source, variable);
    return variable;
}

/* How the end of the file names a variable at namespace scope; null for any other. */
static const char *global_name(CXCursor declaration) {
    const char *name = name_of(declaration);
    for (CXCursor scope = clang_getCursorLexicalParent(clang_getCanonicalCursor(declaration));
         kind_of(scope) != CXCursor_TranslationUnit; scope = clang_getCursorLexicalParent(scope)) {
        if (kind_of(scope) != CXCursor_Namespace && kind_of(scope) != CXCursor_LinkageSpec)
            return NULL;
        if (kind_of(scope) == CXCursor_Namespace && !clang_Cursor_isAnonymous(scope))
            name = arena_format("%s::%s", name_of(scope), name);
    }
    return name;
}

/* A later declaration may complete an array's type. */
static CXType complete_type(CXCursor declaration) {
    const CXType type = type_of(declaration);
    const CXCursor definition = clang_getCursorDefinition(declaration);
    return type.kind == CXType_IncompleteArray && !is_null(definition) ? type_of(definition) : type;
}

/* Naming an inline member, or that of a template, makes the host compiler define it. */
static const char *public_member_name(CXCursor declaration) {
    const CXCursor owner = clang_getCursorSemanticParent(declaration);
    for (CXCursor scope = clang_getCanonicalCursor(declaration);
         clang_isDeclaration(kind_of(scope)); scope = clang_getCursorSemanticParent(scope))
        if (clang_getCXXAccessSpecifier(scope) > CX_CXXPublic || is_function(scope))
            return NULL;
    return type_of(owner).kind == CXType_Record
               ? arena_format("%s::%s", plain_type_text(type_of(owner)), name_of(declaration))
               : NULL;
}

static IrVariable *find_global(Lowering *lowering, CXCursor declaration, CXCursor use) {
    CFront *front = lowering->front;
    IrVariable *variable = cursor_map_find(front->statics, declaration);
    if (variable != NULL)
        return variable;
    const char *name = global_name(declaration);
    if (clang_getCursorTLSKind(declaration) != CXTLS_None ||
        (name == NULL && clang_getCursorLinkage(declaration) != CXLinkage_External) ||
        (name == NULL && is_reference(type_of(declaration))))
        refuse(lowering, use, "a routine cannot use '%s', which is thread-local or has no linkage",
               name_of(declaration));
    const CXType type = without_reference(complete_type(declaration));
    variable = ir_new_variable(name_of(declaration), object_type(lowering, type, use),
                               IR_STORAGE_GLOBAL, here(lowering, use));
    describe(lowering, variable, type, use);
    variable->object = host_object(front, declaration);
    if (name == NULL)
        name = public_member_name(declaration);
    if (name == NULL) {
        name = arena_format("gangway_global_%zu", front->global_addresses.count);
        LIST_APPEND(&front->trailer,
                    arena_format("extern char %s __asm__(\"%s\");", name,
                                 take_string(clang_Cursor_getMangling(declaration))));
    }
    LIST_APPEND(&front->global_addresses, name);
    LIST_APPEND(&front->unit->globals, variable);
    cursor_map_put(front->statics, declaration, variable);
    return variable;
}

void keep_addressable(CFront *front, CXCursor declaration) {
    if (!is_variable(declaration) || clang_Cursor_getStorageClass(declaration) != CX_SC_Register)
        return;
    const size_t keyword =
        find_token(&front->source, first_token(front, declaration), "register ;");
    const Token *token = token_at(&front->source, keyword);
    if (token_is(&front->source, keyword, "register"))
        LIST_APPEND(&front->edits,
                    (Edit){.offset = token->offset, .length = token->length, .text = ""});
}

/* The parameters of a pack share a name, so the host picks one by its number. */
static const char *pack_element_text(const CFront *front, CXCursor parameter) {
    if (kind_of(parameter) != CXCursor_ParmDecl ||
        !token_is(&front->source, name_token(front, parameter) - 1, "..."))
        return NULL;
    const CXCursor function = clang_getCursorSemanticParent(parameter);
    size_t number = 0;
    for (unsigned index = 0; (int)index < clang_Cursor_getNumArguments(function); index++) {
        const CXCursor other = clang_Cursor_getArgument(function, index);
        if (clang_equalCursors(other, parameter))
            break;
        number += strcmp(name_of(other), name_of(parameter)) == 0;
    }
    return arena_format("::gangway_nth<%zu>::of(%s...)", number, name_of(parameter));
}

/* libclang drops a declaration whose type it does not know, and then finds an outer namesake. */
static void refuse_if_redeclared(Lowering *lowering, CXCursor declaration, CXCursor use) {
    const CFront *front = lowering->front;
    const Source *source = &front->source;
    FOR_EACH (error, front->errors) {
        const size_t type = token_from(source, view_to_source(&front->view, error->offset));
        if (!clang_File_isEqual(error->file, front->view_file) ||
            type < name_token(front, declaration) || type > lowering->site->token ||
            token_at(source, enclosing_bracket(source, type))->partner < lowering->site->token)
            continue;
        const size_t end = find_token(source, type, ";");
        for (size_t token = type + 1; token < end; token = after_group(source, token)) {
            if (token_is(source, token, name_of(declaration)) &&
                (token == type + 1 || token_is(source, token - 1, ",") ||
                 (token == type + 2 && token_is(source, type + 1, "*")))) {
                report_error(error->position, "%s", error->message);
                refuse(lowering, use, "the declaration of '%s' cannot be read",
                       name_of(declaration));
            }
        }
    }
}

static IrVariable *capture(Lowering *lowering, CXCursor declaration, CXCursor use) {
    const CXType type = without_reference(type_of(declaration));
    const char *text =
        is_inside(lowering, use) ? cursor_text(lowering->front, use) : global_name(declaration);
    if (text == NULL || is_inside(lowering, declaration))
        refuse(lowering, use, "'%s' must be declared before the construct", name_of(declaration));
    if (pack_element_text(lowering->front, declaration) != NULL)
        text = pack_element_text(lowering->front, declaration);
    refuse_if_redeclared(lowering, declaration, use);
    const IrType *lowered = variable_type(lowering, declaration, type);
    capture_extents(lowering, type, text, lowered->kind == IR_TYPE_POINTER);
    IrVariable *variable = host_input(lowering, (HostWord){.text = text, .is_variable = true},
                                      lowered, here(lowering, use));
    variable->name = name_of(declaration);
    variable->object = host_object(lowering->front, declaration);
    describe(lowering, variable, type, use);
    keep_addressable(lowering->front, declaration);
    LIST_APPEND(&lowering->captures, (Capture){declaration, variable});
    return variable;
}

/* A routine makes a small constexpr object anew, which needs no data from the host; also a
 * private one, which the host text could not name. */
static const IrExpression *remake_constant(Lowering *lowering, CXCursor declaration) {
    const CXCursor source = initialized_declaration(declaration);
    const CXCursor value = clang_Cursor_getVarDeclInitializer(source);
    const CXType type = type_of(source);
    if (lowering->construct != NULL || lowering->returns_reference || is_null(value) ||
        type.kind != CXType_Record ||
        (clang_Type_getSizeOf(type) > LARGEST_REMADE_CONSTANT &&
         clang_getCXXAccessSpecifier(source) <= CX_CXXPublic) ||
        !is_immutable(type) ||
        clang_getCanonicalType(clang_getCursorResultType(lowering->extent)).kind ==
            CXType_Pointer ||
        strstr(text_from(clang_getRangeStart(clang_getCursorExtent(source)), value),
               "constexpr ") == NULL)
        return NULL;
    const IrExpression *object =
        new_temporary(lowering, "constant", object_type(lowering, type, source));
    initialize(lowering, object, type, value);
    return object;
}

const IrExpression *variable_place(Lowering *lowering, CXCursor declaration, CXCursor use) {
    const IrExpression *place = cursor_map_find(lowering->places, declaration);
    if (place != NULL)
        return place;
    if (clang_isInvalidDeclaration(declaration))
        refuse_unreadable(lowering, declaration);
    if (lowering->has_failed && is_inside(lowering, declaration))
        abandon(lowering);
    IrVariable *variable = is_static(declaration) ? find_constant(lowering, declaration) : NULL;
    place =
        variable == NULL && is_static(declaration) ? remake_constant(lowering, declaration) : NULL;
    if (place != NULL)
        return place;
    if (variable == NULL && lowering->construct != NULL)
        variable = capture(lowering, declaration, use);
    if (variable == NULL && is_static(declaration))
        variable = find_global(lowering, declaration, use);
    if (variable == NULL)
        refuse(lowering, use, "'%s' belongs to an enclosing function", name_of(declaration));
    cursor_map_put(lowering->places, declaration, ir_use(variable));
    return ir_use(variable);
}

const IrExpression *lower_this(Lowering *lowering, CXCursor use) {
    if (lowering->self != NULL)
        return lowering->self;
    if (lowering->construct == NULL)
        refuse(lowering, use, "'this' cannot be reached here");
    const CXType type = lowering->self_class;
    IrVariable *object = host_input(lowering, (HostWord){.text = "(*this)", .is_variable = true},
                                    object_type(lowering, type, use), here(lowering, use));
    object->name = "this";
    object->object = this_object(lowering->front);
    lowering->self = ir_address(ir_use(object));
    return lowering->self;
}

const IrExpression *capture_member(Lowering *lowering, const IrExpression *member, CXCursor use) {
    const HostWord word = {.text = cursor_text(lowering->front, use), .is_variable = true};
    IrVariable *variable = host_input(lowering, word, member->type, here(lowering, use));
    variable->object = host_object(lowering->front, clang_getCursorReferenced(use));
    describe(lowering, variable, type_of(use), use);
    LIST_APPEND(&lowering->aliases, (MemberAlias){member, ir_use(variable)});
    return ir_use(variable);
}

static void check_static(Lowering *lowering, CXCursor declaration) {
    if (clang_Cursor_getStorageClass(declaration) != CX_SC_Extern &&
        find_constant(lowering, declaration) == NULL)
        refuse(lowering, declaration,
               "the static variable '%s' cannot be declared in device code unless it is a constant",
               name_of(declaration));
}

/* `T x;` calls a constructor whose whole text is the name. */
static bool is_default_construction(CXCursor declaration, CXCursor value) {
    return is_construction(value) &&
           clang_equalRanges(clang_getCursorExtent(value),
                             clang_Cursor_getSpellingNameRange(declaration, 0, 0));
}

static void lower_local(Lowering *lowering, CXCursor declaration) {
    const CXType type = type_of(declaration);
    const CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    const char *text =
        clang_Cursor_hasAttrs(declaration) ? cursor_text(lowering->front, declaration) : NULL;
    if (text != NULL && strstr(text, "cleanup") != NULL)
        refuse(lowering, declaration, "the cleanup attribute is not supported in device code");
    require_plain_destruction(lowering, type, declaration);
    IrVariable *variable = declare_variable(lowering, declaration, IR_STORAGE_LOCAL);
    const IrExpression *place = ir_at(ir_use(variable), variable->position);
    if (variable->element_count != NULL) {
        IrStatement *allocation = ir_statement(IR_ALLOCATE, variable->position);
        allocation->allocated = variable;
        emit(lowering, allocation);
    }
    if (is_default_construction(declaration, value))
        construct(lowering, place, value, false);
    else if (!is_null(value))
        initialize(lowering, place, type, value);
}

void lower_declaration(Lowering *lowering, CXCursor declaration) {
    if (clang_isInvalidDeclaration(declaration))
        refuse_unreadable(lowering, declaration);
    switch (kind_of(declaration)) {
    case CXCursor_VarDecl:
        if (is_static(declaration))
            check_static(lowering, declaration);
        else
            lower_local(lowering, declaration);
        break;
    case CXCursor_TypedefDecl:
        declare_extents(lowering, declaration);
        break;
    case CXCursor_UnexposedDecl:
        if (name_of(declaration)[0] == '[') {
            lower_local(lowering, declaration);
            bind_names(lowering, declaration);
        }
        break;
    default: /* types, prototypes, assertions and using-declarations make no code */
        break;
    }
}
