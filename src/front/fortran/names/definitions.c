/* Finds the body of a procedure, in this file or in a module's supplement. */
#include "front/fortran/names/modules.h"

static void add_definition(FProgram *program, const char *module, FUnit *unit) {
    f_table_set(&program->definitions, f_entity_key(module, unit->name), unit);
    if (unit->attributes & F_BIND)
        LIST_APPEND(&program->bound_units, unit);
    FOR_EACH (statement, unit->statements)
        if ((*statement)->kind == F_ENTRY)
            f_table_set(&program->definitions, f_entity_key(module, (*statement)->name), unit);
}

static void index_definitions(FProgram *program) {
    program->definitions = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (each, program->units) {
        FUnit *unit = *each;
        if (unit->kind == F_SUBROUTINE || unit->kind == F_FUNCTION)
            add_definition(program, NULL, unit);
        if (unit->kind != F_MODULE && unit->kind != F_SUBMODULE)
            continue;
        FOR_EACH (procedure, unit->procedures) {
            const bool is_ancestors =
                unit->kind == F_SUBMODULE && ((*procedure)->attributes & F_SEPARATE) != 0;
            add_definition(program, is_ancestors ? unit->ancestor : f_module_name(unit),
                           *procedure);
        }
    }
}

static void index_bound_unit(void *context) {
    FScope *scope = context;
    FUnit *unit = scope->unit;
    const char *label = f_bound_linker_name(scope, unit->binding_name, unit->name);
    if (label != NULL)
        f_table_set(&scope->program->bound_definitions, label, unit);
}

static FUnit *bound_definition(FProgram *program, const char *label) {
    while (program->bound_units.count > 0)
        f_attempt_quietly(
            index_bound_unit,
            f_unit_scope(program, program->bound_units.items[--program->bound_units.count]));
    return f_table_find(program->bound_definitions, label);
}

static FUnit *external_definition(FProgram *program, const FSymbol *procedure) {
    FUnit *unit = bound_definition(program, procedure->linker_name);
    if (unit != NULL || (procedure->attributes & F_BIND) != 0)
        return unit;
    unit = f_table_find(program->definitions, f_entity_key(NULL, procedure->name));
    return unit != NULL && (unit->attributes & F_BIND) == 0 ? unit : NULL;
}

static FUnit *supplied_definition(FProgram *program, const FSymbol *procedure, Position position) {
    FScope *scope = f_module_scope(program, procedure->module, position);
    if (scope == NULL || scope->file == NULL)
        return NULL;
    return f_table_find(f_find_module(program, procedure->module)->bodies, procedure->name);
}

/* The body of a separate module procedure may be in any submodule of one ancestor. */
static const char *home_of(const FSymbol *procedure) {
    const char *module = procedure->module;
    return (procedure->attributes & F_SEPARATE) != 0 ? arena_string(module, strcspn(module, "."))
                                                     : module;
}

FScope *f_definition(FProgram *program, FSymbol *procedure, Position position) {
    if (procedure->kind != F_ROUTINE)
        return NULL;
    if (program->definitions == NULL)
        index_definitions(program);
    FUnit *unit = NULL;
    if (procedure->procedure_kind == F_INTERNAL_PROCEDURE) {
        unit = ((FProcedure *)procedure)->unit;
    } else if (procedure->procedure_kind == F_EXTERNAL_PROCEDURE) {
        unit = external_definition(program, procedure);
    } else if (procedure->procedure_kind == F_PROCEDURE_OF_MODULE) {
        unit =
            f_table_find(program->definitions, f_entity_key(home_of(procedure), procedure->name));
        if (unit == NULL)
            unit = supplied_definition(program, procedure, position);
    }
    if (unit != NULL && (unit->attributes & F_BIND) == 0 &&
        !f_is_same_name(unit->name, procedure->name))
        f_refuse(position, "'%s' is an entry, which is not supported in device code",
                 procedure->name);
    return unit == NULL ? NULL : f_unit_scope(program, unit);
}
