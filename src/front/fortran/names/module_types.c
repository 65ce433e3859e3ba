/* Types, shapes and attributes from a module file, and its derived types. */
#include "front/fortran/names/module_file.h"

static const struct {
    const char *word;
    FAttributes attributes;
} attribute_words[] = {
    {"ALLOCATABLE", F_ALLOCATABLE},
    {"POINTER", F_POINTER},
    {"TARGET", F_TARGET},
    {"CONTIGUOUS", F_CONTIGUOUS},
    {"OPTIONAL", F_OPTIONAL},
    {"VALUE", F_VALUE},
    {"IN", F_INTENT_IN},
    {"OUT", F_INTENT_OUT},
    {"INOUT", F_INTENT_IN | F_INTENT_OUT},
    {"PARAMETER", F_PARAMETER},
    {"EXPLICIT-SAVE", F_SAVE},
    {"VOLATILE", F_VOLATILE},
    {"EXTERNAL", F_EXTERNAL},
    {"PROC_POINTER", F_EXTERNAL | F_POINTER},
    {"IS_BIND_C", F_BIND},
    {"CODIMENSION", F_CODIMENSION},
    {"PURE", F_PURE},
    {"ELEMENTAL", F_ELEMENTAL},
    {"RECURSIVE", F_RECURSIVE},
    {"MODULE_PROCEDURE", F_SEPARATE},
    {"NOPASS", F_NOPASS},
    {"DEFERRED", F_DEFERRED},
    {"NON_OVERRIDABLE", F_NON_OVERRIDABLE},
    {"DUMMY", F_DUMMY},
    {"RESULT", F_RESULT},
    {"CRAY_POINTEE", F_EQUIVALENCED},
    {"IN_COMMON", F_IN_COMMON},
};

static const char *const category_words[] = {
    [F_INTEGER] = "INTEGER", [F_REAL] = "REAL",           [F_COMPLEX] = "COMPLEX",
    [F_LOGICAL] = "LOGICAL", [F_CHARACTER] = "CHARACTER",
};

static const char *const shape_words[] = {
    [F_SCALAR] = "",
    [F_EXPLICIT] = "EXPLICIT",
    [F_ASSUMED_SIZE] = "ASSUMED_SIZE",
    [F_ASSUMED_SHAPE] = "ASSUMED_SHAPE",
    [F_DEFERRED_SHAPE] = "DEFERRED",
    [F_ASSUMED_RANK] = "ASSUMED_RANK",
};

/* component: number name type shape kind parameters attributes access initializer ... */
enum { NAME = 1, TYPE, SHAPE, ATTRIBUTES = 6, INITIALIZER = 8 };

/* A bit of the number among a symbol's attributes that holds those of `!GCC$ attributes`. */
enum { EXTENSIONS = 5, NO_ARGUMENT_CHECK = 1 << 5 };

static FAttributes read_attributes(const FNode *list) {
    FAttributes attributes = 0;
    for (size_t index = 0; index < COUNT_OF(attribute_words); index++)
        if (f_node_has(list, attribute_words[index].word))
            attributes |= attribute_words[index].attributes;
    return attributes;
}

FScope *f_source_of(FProgram *program, const char *module) {
    const FModule *found =
        f_source_module(program, g_str_has_prefix(module, "__") ? module + 2 : module);
    return found == NULL ? NULL : f_unit_scope(program, found->source);
}

static const FNode *numbered_node(FModuleFile *file, int64_t number, Position position) {
    return f_entry_node(file, f_file_entry(file, number, position), position);
}

static const FDerived *known_derived(FProgram *program, const char *module, const char *name,
                                     Position position) {
    FScope *source = f_source_of(program, module);
    const FSymbol *symbol = source == NULL ? NULL : f_own_symbol(source, name, position);
    return symbol != NULL ? symbol->derived
                          : f_table_find(program->types, f_entity_key(module, name));
}

typedef struct {
    FModuleFile *file;
    FFileEntry *entry;
    Position position;
} Request;

static void make_derived(void *context) {
    const Request *request = context;
    FModuleFile *file = request->file;
    FFileEntry *entry = request->entry;
    const Position position = request->position;
    char *name = arena_format("%s", entry->name);
    name[0] = g_ascii_tolower(name[0]);
    const char *module = entry->module[0] == '\0' ? NULL : entry->module;
    const FDerived *derived =
        module == NULL ? NULL : known_derived(file->program, module, name, position);
    if (derived == NULL) {
        FDefinedType *type = f_new_derived(name, module);
        type->file = file;
        type->node = f_entry_node(file, entry, position);
        const FDescription description = f_describe(type->node);
        if (f_node_has(description.attributes, "PDT_TYPE") ||
            f_node_has(description.attributes, "PDT_TEMPLATE"))
            f_refuse(position, "parameterized derived types are not supported");
        if (f_number_at(description.attributes, EXTENSIONS + 1) > 0)
            type->derived.parent =
                f_file_type(file, f_node_at(f_node_at(description.components, 0), TYPE), position)
                    .derived;
        if (module != NULL)
            f_table_set(&file->program->types, f_entity_key(module, name), type);
        derived = &type->derived;
    }
    entry->symbol = f_type_symbol(NULL, derived, position);
}

const FDerived *f_file_derived(FModuleFile *file, FFileEntry *entry, Position position) {
    f_work_once(file->program, &entry->progress, make_derived, &(Request){file, entry, position},
                entry->name, position);
    return entry->symbol->derived;
}

/* A polymorphic entity's type is a container, whose first component says what was declared. */
static const FNode *contained_data(FModuleFile *file, const FNode *type, Position position) {
    const FDescription container = f_describe(numbered_node(file, f_number_at(type, 1), position));
    return f_node_has(container.attributes, "IS_CLASS") ? f_node_at(container.components, 0) : NULL;
}

/* type: category kind-or-number interface ... "(" [ length ] ")" */
FType f_file_type(FModuleFile *file, const FNode *type, Position position) {
    const char *word = f_text_at(type, 0);
    for (size_t category = 0; category < COUNT_OF(category_words); category++) {
        if (!f_is_same_name(word, category_words[category]))
            continue;
        if (!f_is_kind((FCategory)category, f_number_at(type, 1)))
            f_refuse_damage(file, position);
        return (FType){.category = (FCategory)category, .kind = (uint8_t)f_number_at(type, 1)};
    }
    FType found = {.category = F_TYPELESS, .is_polymorphic = f_is_same_name(word, "CLASS")};
    if (f_is_same_name(word, "UNKNOWN") || f_is_same_name(word, "ASSUMED") ||
        f_is_same_name(word, "PROCEDURE"))
        return found;
    if (!found.is_polymorphic && !f_is_same_name(word, "DERIVED"))
        f_refuse(position, "the type %s, in '%s', is not supported", word, file->path);
    const FNode *data = found.is_polymorphic ? contained_data(file, type, position) : NULL;
    FFileEntry *entry =
        f_file_entry(file, f_number_at(data != NULL ? f_node_at(data, TYPE) : type, 1), position);
    if (!f_node_has(f_node_at(f_entry_node(file, entry, position), 0), "UNLIMITED_POLY")) {
        found.category = F_DERIVED;
        found.derived = f_file_derived(file, entry, position);
    }
    return found;
}

static bool is_whole_scalar(const FTerm *term) {
    return term != NULL && term->type.category == F_INTEGER && term->rank == 0;
}

/* shape: rank corank kind { lower upper } */
static FShape read_shape(FModuleFile *file, const FNode *node, Position position) {
    const int64_t rank = f_number_at(node, 0);
    size_t kind = 0;
    while (kind < COUNT_OF(shape_words) && !f_is_same_name(f_text_at(node, 2), shape_words[kind]))
        kind++;
    if (kind == F_ASSUMED_RANK || rank == 0)
        return (FShape){.kind = kind == F_ASSUMED_RANK ? F_ASSUMED_RANK : F_SCALAR};
    if (kind == COUNT_OF(shape_words) || kind == F_SCALAR || rank < 0 || rank > F_RANK_LIMIT)
        f_refuse(position, "the shape %s, in '%s', is not supported", f_text_at(node, 2),
                 file->path);
    FBounds *bounds = arena_allocate((size_t)rank * sizeof *bounds);
    for (size_t axis = 0; kind != F_DEFERRED_SHAPE && axis < (size_t)rank; axis++) {
        const FTerm *lower = f_file_term(file, f_node_at(node, 3 + 2 * axis), position);
        bounds[axis].lower = lower != NULL ? lower : f_integer_term(4, 1);
        bounds[axis].upper = f_file_term(file, f_node_at(node, 4 + 2 * axis), position);
        const bool is_open =
            kind == F_ASSUMED_SHAPE || (kind == F_ASSUMED_SIZE && axis + 1 == (size_t)rank);
        if (!is_whole_scalar(bounds[axis].lower) ||
            (!is_open && !is_whole_scalar(bounds[axis].upper)))
            f_refuse_damage(file, position);
        f_check_bounds(bounds[axis], position);
    }
    return (FShape){(FShapeKind)kind, (uint8_t)rank, bounds};
}

FForm f_file_form(FModuleFile *file, const FNode *type, const FNode *shape, const FNode *attributes,
                  Position position) {
    FForm form = {.attributes = read_attributes(attributes)};
    if (f_number_at(attributes, EXTENSIONS) & NO_ARGUMENT_CHECK)
        return (FForm){{.category = F_TYPELESS}, {.kind = F_ASSUMED_RANK}, form.attributes};
    form.type = f_file_type(file, type, position);
    const FNode *data = form.type.is_polymorphic ? contained_data(file, type, position) : NULL;
    if (data != NULL) {
        const FNode *own = f_node_at(data, ATTRIBUTES);
        form.attributes |= read_attributes(own) & (F_ALLOCATABLE | F_CODIMENSION);
        form.attributes |= f_node_has(own, "CLASS_POINTER") ? F_POINTER : 0;
        shape = f_node_at(data, SHAPE);
    }
    form.shape = read_shape(file, shape, position);
    if (form.type.category == F_CHARACTER)
        form.type.length = f_file_term(file, f_node_at(f_node_at(type, 6), 0), position);
    return form;
}

/* Those that gfortran adds, for the lengths of characters, start with an underscore. */
static void read_component(FDefinedType *type, const FNode *node, Position position) {
    const char *name = f_text_at(node, NAME);
    const FNode *attributes = f_node_at(node, ATTRIBUTES);
    if (name[0] == '_')
        return;
    if (f_node_has(attributes, "PROC_POINTER")) {
        f_add_component(type, name,
                        (FForm){.type.category = F_TYPELESS, .attributes = F_EXTERNAL | F_POINTER});
        return;
    }
    const FForm form = f_file_form(type->file, f_node_at(node, TYPE), f_node_at(node, SHAPE),
                                   attributes, position);
    if (form.attributes & F_CODIMENSION)
        f_refuse(position, "coarrays are not supported");
    const bool is_parent = type->derived.parent != NULL && type->components.count == 0;
    FComponent *component = f_add_component(type, name, form);
    const FTerm *value = is_parent || (form.attributes & F_ALLOCATABLE) != 0
                             ? NULL
                             : f_file_term(type->file, f_node_at(node, INITIALIZER), position);
    if (value != NULL)
        component->initializer = f_default_value(form, value);
}

/* binding: access overriding passing generic pointer passed-name its-place
 *          ( number | "(" { is-operator name } ")" ) */
static void read_binding(FDefinedType *type, const char *name, const FNode *node) {
    const char *passed = f_text_at(node, 5);
    FBinding binding = {name, read_attributes(node), .passed = passed[0] == '\0' ? NULL : passed};
    const FNode *specifics = f_node_at(node, 7);
    for (size_t index = 1; index < specifics->items.count; index += 2)
        LIST_APPEND(&binding.specifics, f_text_at(specifics, index));
    f_add_binding(type, binding, (FBindingTarget){.number = f_number_at(node, 7)});
}

/* bindings: final-procedures named defined-operators built-in-operators */
void f_read_file_type(FDefinedType *type, Position position) {
    const FDescription description = f_describe(type->node);
    FOR_EACH (component, description.components->items)
        read_component(type, component, position);
    const FNode *bindings = description.bindings;
    type->derived.is_finalizable = f_node_at(bindings, 0)->items.count > 0;
    FOR_EACH (pair, f_node_at(bindings, 1)->items)
        read_binding(type, f_text_at(pair, 0), f_node_at(pair, 1));
    FOR_EACH (pair, f_node_at(bindings, 2)->items)
        read_binding(type, arena_format("operator(.%s.)", f_text_at(pair, 0)), f_node_at(pair, 1));
    FOR_EACH (pair, f_node_at(bindings, 3)->items)
        if (f_operator_name(f_number_at(pair, 0)) != NULL)
            read_binding(type, f_operator_name(f_number_at(pair, 0)), f_node_at(pair, 1));
}
