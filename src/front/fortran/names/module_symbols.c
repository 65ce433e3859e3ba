/* Symbols from a module file. Many files may describe one entity of a module; the first that is
 * asked makes its symbol, which the program then keeps by the module's name and the entity's. */
#include "front/fortran/names/module_file.h"

/* attributes: flavor intent procedure-kind interface-source ... */
enum { FLAVOR, PROCEDURE_KIND = 2, INTERFACE_SOURCE };

static const FAttributes procedure_attributes =
    F_PURE | F_ELEMENTAL | F_RECURSIVE | F_BIND | F_SEPARATE | F_EXTERNAL | F_DUMMY | F_OPTIONAL;

typedef struct {
    FModuleFile *file;
    FFileEntry *entry;
    Position position;
    FDescription description;
} Request;

static bool has_word_at(const FNode *list, size_t index, const char *word) {
    return f_is_same_name(f_text_at(list, index), word);
}

static FForm form_of(FModuleFile *file, FDescription description, Position position) {
    return f_file_form(file, description.type, description.shape, description.attributes, position);
}

static FSymbol *object_with(const char *name, FForm form, Position position) {
    FSymbol *symbol = f_new_symbol(NULL, name, position);
    symbol->type = form.type;
    symbol->shape = form.shape;
    symbol->attributes = form.attributes;
    return symbol;
}

static FSymbol *make_object(const Request *request, const char *module) {
    const FForm form = form_of(request->file, request->description, request->position);
    FSymbol *symbol = object_with(request->entry->name, form, request->position);
    symbol->module = module;
    if (request->description.value != NULL) {
        const FTerm *value =
            f_file_term(request->file, request->description.value, request->position);
        symbol->kind = F_CONSTANT;
        symbol->value = value == NULL ? NULL : f_initial_value(form.type, form.shape, value);
    } else if (module != NULL) {
        f_place_file_variable(request->file, request->entry, symbol);
    }
    return symbol;
}

static void place_procedure(const Request *request, FSymbol *symbol) {
    const FNode *attributes = request->description.attributes;
    const bool is_external = (symbol->attributes & F_EXTERNAL) != 0 || symbol->module == NULL ||
                             has_word_at(attributes, PROCEDURE_KIND, "EXTERNAL-PROC") ||
                             has_word_at(attributes, INTERFACE_SOURCE, "BODY");
    if ((symbol->attributes & F_DUMMY) != 0 || f_node_has(attributes, "PROC_POINTER")) {
        symbol->procedure_kind = F_INDIRECT_PROCEDURE;
        symbol->attributes |= f_node_has(attributes, "PROC_POINTER") ? F_POINTER : 0;
        return;
    }
    if (!is_external || ((symbol->attributes & F_SEPARATE) != 0 && symbol->module != NULL))
        symbol->procedure_kind = F_PROCEDURE_OF_MODULE;
    symbol->linker_name = request->entry->label[0] != '\0'
                              ? request->entry->label
                              : f_procedure_linker_name(symbol, request->file->program->options);
}

/* A function with no result clause is described as its own result. */
static FSymbol *make_result(const Request *request, FForm form) {
    const int64_t number = request->description.result;
    if (number != 0 && f_file_entry(request->file, number, request->position) != request->entry)
        return f_numbered_symbol(request->file, number, request->position);
    form.attributes = (form.attributes & ~procedure_attributes) | F_RESULT;
    return object_with(request->entry->name, form, request->position);
}

static FSymbol *make_procedure(const Request *request, const char *module) {
    FModuleFile *file = request->file;
    const FDescription description = request->description;
    const FForm form = form_of(file, description, request->position);
    FProcedure *procedure = f_new_procedure(NULL, request->entry->name, request->position);
    FSymbol *symbol = &procedure->symbol;
    procedure->file = file;
    procedure->node = description.dummies;
    symbol->module = module;
    symbol->attributes = form.attributes & procedure_attributes;
    symbol->has_interface = !has_word_at(description.attributes, INTERFACE_SOURCE, "UNKNOWN");
    symbol->is_function = f_node_has(description.attributes, "FUNCTION") &&
                          (symbol->has_interface || form.type.category != F_TYPELESS);
    place_procedure(request, symbol);
    const int64_t model = f_number_at(description.type, 2);
    if (model != 0 && symbol->procedure_kind != F_INDIRECT_PROCEDURE) {
        FSymbol *other = f_numbered_symbol(file, model, request->position);
        procedure->model = other->kind == F_ROUTINE ? other : NULL;
    }
    if (symbol->is_function) {
        procedure->result = make_result(request, form);
        symbol->type = procedure->result->type;
        symbol->shape = procedure->result->shape;
    }
    return symbol;
}

static bool is_intrinsic(const FFileEntry *entry, const FNode *attributes) {
    return f_node_has(attributes, "INTRINSIC") || f_is_same_name(entry->module, "(intrinsic)");
}

static FSymbol *known_entity(const Request *request) {
    FProgram *program = request->file->program;
    const FFileEntry *entry = request->entry;
    FScope *source = f_source_of(program, entry->module);
    FSymbol *symbol = source == NULL ? NULL : f_own_symbol(source, entry->name, request->position);
    if (symbol == NULL)
        return f_table_find(program->entities, f_entity_key(entry->module, entry->name));
    return symbol->kind == F_GENERIC_NAME ? f_specific(source, entry->name, request->position)
                                          : symbol;
}

static void make_symbol(void *context) {
    const Request *request = context;
    FFileEntry *entry = request->entry;
    const FNode *attributes = request->description.attributes;
    if (is_intrinsic(entry, attributes)) {
        entry->symbol = f_new_symbol(NULL, entry->name, request->position);
        entry->symbol->kind = F_INTRINSIC_NAME;
        return;
    }
    const bool is_shared = entry->module[0] != '\0' && !f_node_has(attributes, "DUMMY") &&
                           !f_node_has(attributes, "RESULT");
    const char *module = is_shared ? entry->module : NULL;
    entry->symbol = is_shared ? known_entity(request) : NULL;
    if (entry->symbol != NULL)
        return;
    entry->symbol = has_word_at(attributes, FLAVOR, "PROCEDURE") ? make_procedure(request, module)
                                                                 : make_object(request, module);
    if (is_shared)
        f_table_set(&request->file->program->entities, f_entity_key(module, entry->name),
                    entry->symbol);
}

static FSymbol *symbol_of(FModuleFile *file, FFileEntry *entry, Position position) {
    Request request = {file, entry, position, f_describe(f_entry_node(file, entry, position))};
    if (has_word_at(request.description.attributes, FLAVOR, "DERIVED"))
        f_file_derived(file, entry, position);
    else
        f_work_once(file->program, &entry->progress, make_symbol, &request, entry->name, position);
    return entry->symbol;
}

FSymbol *f_numbered_symbol(FModuleFile *file, int64_t number, Position position) {
    return symbol_of(file, f_file_entry(file, number, position), position);
}

/* The file also lists modules, namelists, generic names, and intrinsics that it merely calls. */
static FSymbol *entity_of(FModuleFile *file, FFileEntry *entry, Position position) {
    if (entry == NULL)
        return NULL;
    const FNode *attributes = f_node_at(f_entry_node(file, entry, position), 0);
    if (has_word_at(attributes, FLAVOR, "MODULE") || has_word_at(attributes, FLAVOR, "NAMELIST") ||
        (is_intrinsic(entry, attributes) && !f_node_has(attributes, "INTRINSIC")) ||
        (f_node_has(attributes, "GENERIC") && !f_node_has(attributes, "INTRINSIC") &&
         has_word_at(attributes, PROCEDURE_KIND, "UNKNOWN-PROC") &&
         !has_word_at(attributes, INTERFACE_SOURCE, "BODY")))
        return NULL;
    return symbol_of(file, entry, position);
}

static FSymbol *entity_in(FModuleFile *file, GHashTable *table, const char *name,
                          Position position) {
    g_autofree char *capitalized = g_strdup(name);
    capitalized[0] = g_ascii_toupper(name[0]);
    FFileEntry *type = f_table_find(table, capitalized);
    return entity_of(file, type != NULL ? type : f_table_find(table, name), position);
}

/* Every type is also a generic name, whose list has the type among its procedures. */
static FSymbol *make_generic(FModuleFile *file, const FFileGeneric *listed, const char *name,
                             Position position) {
    const FFileEntry *named = f_table_find(file->visible, name);
    FGeneric *generic =
        f_new_generic(NULL, arena_format("%s", named != NULL ? named->name : name), position);
    FSymbol *type = NULL;
    generic->file = file;
    generic->symbol.module = listed->module;
    FOR_EACH (number, listed->numbers) {
        FFileEntry *entry = f_file_entry(file, *number, position);
        if (g_ascii_isupper(entry->name[0]))
            type = symbol_of(file, entry, position);
        else
            LIST_APPEND(&generic->numbers, *number);
    }
    generic->symbol.derived = type == NULL ? NULL : type->derived;
    return generic->numbers.count == 0 ? type : &generic->symbol;
}

FSymbol *f_file_symbol(FModuleFile *file, const char *name, Position position) {
    FFileGeneric *generic = f_table_find(file->generics, name);
    if (generic == NULL)
        return entity_in(file, file->visible, name, position);
    if (generic->symbol == NULL)
        generic->symbol = make_generic(file, generic, name, position);
    return generic->symbol;
}

FSymbol *f_file_entity(FModuleFile *file, const char *name, Position position) {
    FSymbol *symbol = entity_in(file, file->own, name, position);
    if (symbol != NULL)
        return symbol;
    const char *key = f_entity_key(file->name, name);
    const FDerived *derived = f_table_find(file->program->types, key);
    return derived != NULL ? f_type_symbol(NULL, derived, position)
                           : f_table_find(file->program->entities, key);
}

/* An alternate return has the number 0. */
void f_read_file_arguments(FProcedure *procedure, Position position) {
    for (size_t index = 0; index < procedure->node->items.count; index++) {
        const int64_t number = f_number_at(procedure->node, index);
        LIST_APPEND(&procedure->dummies,
                    number == 0 ? f_new_symbol(NULL, "*", position)
                                : f_numbered_symbol(procedure->file, number, position));
    }
}
