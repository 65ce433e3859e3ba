/* Derived types: their components and bindings. A type is first only a name, so that it can point
 * at itself; the procedure of a binding is looked up last, since its interface uses the type. */
#include "front/fortran/names/modules.h"

typedef struct {
    FDefinedType *type;
    Position position;
} Request;

FDefinedType *f_new_derived(const char *name, const char *module) {
    FDefinedType *type = NEW(FDefinedType);
    type->derived.name = name;
    type->derived.module = module;
    type->record = ir_record_type(name, 0, 1);
    return type;
}

FSymbol *f_type_symbol(FScope *scope, const FDerived *derived, Position position) {
    FSymbol *symbol = f_new_symbol(scope, derived->name, position);
    symbol->kind = F_TYPE_NAME;
    symbol->module = derived->module;
    symbol->derived = derived;
    return symbol;
}

const FDerived *f_define_type(const FName *name) {
    FScope *scope = name->scope;
    const FStatement *definition = name->type_definition;
    const FSymbol *known =
        scope->file == NULL ? NULL : f_file_entity(scope->file, name->name, name->position);
    if (known != NULL && known->derived != NULL)
        return known->derived;
    f_require_readable(definition);
    FDefinedType *type =
        f_new_derived(name->name, f_is_module_scope(scope) ? f_module_name(scope->unit) : NULL);
    type->scope = scope;
    type->definition = definition;
    const FTypeSyntax parent = {.category = F_DERIVED, .name = definition->declaration->other_name};
    if (parent.name != NULL)
        type->derived.parent = f_resolve_type(scope, &parent, definition->position).derived;
    if (scope->file != NULL)
        f_table_set(&scope->program->types, f_entity_key(type->derived.module, name->name), type);
    return &type->derived;
}

FComponent *f_add_component(FDefinedType *type, const char *name, FForm form) {
    FComponent *component = NEW(FComponent);
    *component = (FComponent){name, form.type, form.shape, .attributes = form.attributes};
    LIST_APPEND(&type->components, component);
    return component;
}

void f_add_binding(FDefinedType *type, FBinding binding, FBindingTarget target) {
    LIST_APPEND(&type->derived.bindings, binding);
    LIST_APPEND(&type->targets, target);
}

/* A scalar stays one for an array component, which may be large. */
const FTerm *f_default_value(FForm component, const FTerm *term) {
    if (component.attributes & F_POINTER)
        return term;
    return f_initial_value(component.type, term->rank == 0 ? (FShape){0} : component.shape, term);
}

static void read_components(FDefinedType *type, const FStatement *statement) {
    const FDeclaration *declaration = statement->declaration;
    FOR_EACH (entity, declaration->entities) {
        FForm form = {.type.category = F_TYPELESS, .attributes = declaration->attributes};
        if (form.attributes & F_CODIMENSION)
            f_refuse(entity->position, "coarrays are not supported");
        if (statement->kind == F_PROCEDURE) {
            form.attributes |= F_EXTERNAL | F_POINTER;
            f_add_component(type, entity->name, form);
            continue;
        }
        form.type = f_entity_type(type->scope, declaration->type, entity);
        form.shape = f_resolve_shape(type->scope, entity->shape, form.attributes);
        FComponent *component = f_add_component(type, entity->name, form);
        if (entity->initializer != NULL)
            component->initializer =
                f_default_value(form, f_resolve(type->scope, entity->initializer));
    }
}

static void read_bindings(FDefinedType *type, const FStatement *statement) {
    const FDeclaration *declaration = statement->declaration;
    FBinding binding = {declaration->name, declaration->attributes,
                        .passed = declaration->other_name};
    type->derived.is_finalizable |= statement->kind == F_FINAL;
    if (statement->kind == F_GENERIC) {
        FOR_EACH (entity, declaration->entities)
            LIST_APPEND(&binding.specifics, entity->name);
        f_add_binding(type, binding, (FBindingTarget){0});
    } else if (statement->kind == F_PROCEDURE) {
        FOR_EACH (entity, declaration->entities) {
            binding.name = entity->name;
            f_add_binding(type, binding, (FBindingTarget){.name = entity->other_name});
        }
    }
}

static void read_definition(FDefinedType *type) {
    const FDerived *parent = type->derived.parent;
    if (parent != NULL)
        f_add_component(type, type->definition->declaration->other_name,
                        (FForm){.type = {.category = F_DERIVED, .derived = parent}});
    FOR_EACH (each, type->definition->body) {
        const FStatement *statement = *each;
        f_require_readable(statement);
        if (statement->kind == F_PROCEDURE ||
            (statement->kind == F_DECLARE && statement->declaration->type != NULL))
            read_components(type, statement);
    }
    FOR_EACH (statement, type->definition->else_body) {
        f_require_readable(*statement);
        if ((*statement)->declaration != NULL)
            read_bindings(type, *statement);
    }
}

static void take_in(FDefinedType *type, const FComponent *component) {
    FDerived *derived = &type->derived;
    const FDerived *inner = component->type.derived;
    LIST_APPEND(&derived->components, component);
    f_table_set(&type->by_name, component->name, component);
    derived->has_allocatable |= (component->attributes & F_ALLOCATABLE) != 0;
    if (inner != NULL && (component->attributes & (F_ALLOCATABLE | F_POINTER)) == 0) {
        derived->has_allocatable |= inner->has_allocatable;
        derived->is_finalizable |= inner->is_finalizable;
    }
}

static void complete(void *context) {
    const Request *request = context;
    FDefinedType *type = request->type;
    type->components.count = type->targets.count = type->derived.bindings.count = 0;
    if (type->file != NULL)
        f_read_file_type(type, request->position);
    else
        read_definition(type);
    f_lay_out(type, type->file != NULL ? request->position : type->definition->position);
    FOR_EACH (component, type->components)
        take_in(type, *component);
    type->derived.record = type->record;
}

const FDerived *f_complete(const FDerived *derived, Position position) {
    FDefinedType *type = (FDefinedType *)derived;
    FProgram *program = type->file != NULL ? f_file_program(type->file) : type->scope->program;
    f_work_once(program, &type->progress, complete, &(Request){type, position}, derived->name,
                position);
    return derived;
}

FComponentList f_find_component(const FDerived *derived, const char *name, Position position) {
    FComponentList path = {0};
    for (; derived != NULL; derived = derived->parent) {
        const FDefinedType *type = (const FDefinedType *)f_complete(derived, position);
        const FComponent *component = f_table_find(type->by_name, name);
        if (component != NULL) {
            LIST_APPEND(&path, component);
            return path;
        }
        if (derived->parent != NULL)
            LIST_APPEND(&path, LIST_AT(derived->components, 0));
    }
    return (FComponentList){0};
}

static FSymbol *bound_procedure(const FDefinedType *type, FBindingTarget target,
                                Position position) {
    if (target.name != NULL)
        return f_specific(type->scope, target.name, position);
    return target.number == 0 ? NULL : f_numbered_symbol(type->file, target.number, position);
}

const FBinding *f_find_binding(const FDerived *derived, const char *name, Position position) {
    for (; derived != NULL; derived = derived->parent) {
        const FDefinedType *type = (const FDefinedType *)f_complete(derived, position);
        for (size_t index = 0; index < derived->bindings.count; index++) {
            FBinding *binding = &derived->bindings.items[index];
            if (!f_is_same_name(binding->name, name))
                continue;
            if (binding->procedure == NULL && (binding->attributes & F_DEFERRED) == 0)
                binding->procedure = bound_procedure(type, LIST_AT(type->targets, index), position);
            return binding;
        }
    }
    return NULL;
}
