/* Procedures as symbols: from their definitions, interface bodies and declarations, with their
 * dummies and results. */
#include "front/fortran/names/modules.h"

FProcedure *f_new_procedure(FScope *scope, const char *name, Position position) {
    FProcedure *procedure = NEW(FProcedure);
    procedure->symbol = *f_new_symbol(scope, name, position);
    procedure->symbol.kind = F_ROUTINE;
    return procedure;
}

const char *f_procedure_linker_name(const FSymbol *procedure, const FOptions *options) {
    if (procedure->procedure_kind == F_PROCEDURE_OF_MODULE)
        return f_module_linker_name(procedure->module, procedure->name);
    return procedure->procedure_kind == F_EXTERNAL_PROCEDURE
               ? f_external_linker_name(options, procedure->name)
               : NULL;
}

/* A generic name may hide the interface of a separate module procedure. */
static const FSymbol *interface_of(FSymbol *declared, const FUnit *unit) {
    FOR_EACH (specific, f_complete_symbol(declared, unit->position)->specifics)
        if (f_is_same_name((*specific)->name, unit->name))
            return *specific;
    return declared;
}

/* The body of a separate module procedure belongs to the module or submodule of its interface. */
static void place_unit(FSymbol *symbol, FScope *scope) {
    const FUnit *unit = scope->unit;
    if ((unit->attributes & F_SEPARATE) != 0 && symbol->module != NULL) {
        symbol->procedure_kind = F_PROCEDURE_OF_MODULE;
        const FName *own = f_find_name(scope->host, unit->name);
        FSymbol *declared = own != NULL && own->unit == unit && !unit->is_interface_body
                                ? f_host_symbol(scope->host, unit->name, unit->position)
                                : NULL;
        if (declared != NULL)
            symbol->module = interface_of(declared, unit)->module;
    } else if (unit->host != NULL && !unit->is_interface_body) {
        symbol->procedure_kind =
            symbol->module != NULL ? F_PROCEDURE_OF_MODULE : F_INTERNAL_PROCEDURE;
    }
    if ((unit->attributes & F_BIND) != 0 && symbol->procedure_kind != F_INTERNAL_PROCEDURE)
        symbol->linker_name = f_bound_linker_name(scope, unit->binding_name, unit->name);
    if (symbol->linker_name == NULL)
        symbol->linker_name = f_procedure_linker_name(symbol, f_scope_options(scope));
}

static FSymbol *shared_symbol(FScope *scope) {
    const FUnit *unit = scope->unit;
    if (unit->kind == F_MODULE_PROCEDURE)
        return f_specific(scope->host, unit->name, unit->position);
    FModuleFile *file = scope->host == NULL ? NULL : scope->host->file;
    FSymbol *symbol = file == NULL ? NULL : f_file_entity(file, unit->name, unit->position);
    return symbol != NULL && symbol->kind == F_ROUTINE ? symbol : NULL;
}

static void make_unit_symbol(void *context) {
    FScope *scope = context;
    FUnit *unit = scope->unit;
    if (unit->problem != NULL)
        f_refuse(unit->position, "%s", unit->problem);
    scope->symbol = shared_symbol(scope);
    if (scope->symbol != NULL)
        return;
    FProcedure *procedure =
        f_new_procedure(scope->host != NULL ? scope->host : scope, unit->name, unit->position);
    FSymbol *symbol = &procedure->symbol;
    procedure->unit = unit;
    symbol->attributes = unit->attributes;
    symbol->has_interface = true;
    symbol->is_function = unit->kind == F_FUNCTION;
    place_unit(symbol, scope);
    if (symbol->is_function) {
        procedure->result =
            f_variable(scope, unit->result != NULL ? unit->result : unit->name, unit->position);
        symbol->type = procedure->result->type;
        symbol->shape = procedure->result->shape;
    }
    scope->symbol = symbol;
}

FSymbol *f_unit_symbol(FProgram *program, FUnit *procedure) {
    FScope *scope = f_unit_scope(program, procedure);
    f_work_once(program, &scope->symbol_progress, make_unit_symbol, scope, procedure->name,
                procedure->position);
    return scope->symbol;
}

bool f_names_procedure(const FName *name) {
    return name->unit != NULL || name->entry != NULL || (name->attributes & F_EXTERNAL) != 0;
}

static void take_interface(FProcedure *procedure, FSymbol *model) {
    FSymbol *symbol = &procedure->symbol;
    symbol->attributes |= model->attributes & (F_PURE | F_ELEMENTAL | F_BIND);
    symbol->has_interface = model->has_interface;
    symbol->is_function = model->is_function;
    symbol->type = model->type;
    symbol->shape = model->shape;
    procedure->model = model;
}

/* The procedure whose interface the name takes, or null; `label` gets its name= in bind. */
static FSymbol *model_of(const FName *name, const FSyntax **label) {
    if (name->unit != NULL)
        return f_unit_symbol(name->scope->program, name->unit);
    FOR_EACH (mention, name->declarations) {
        const FDeclaration *declaration = mention->statement->declaration;
        if (mention->statement->kind != F_PROCEDURE || declaration->name == NULL)
            continue;
        *label = declaration->binding_name;
        if (f_lookup(name->scope, declaration->name, name->position) != NULL)
            return f_specific(name->scope, declaration->name, name->position);
    }
    return NULL;
}

FSymbol *f_declared_procedure(const FName *name) {
    const bool is_indirect = (name->attributes & (F_DUMMY | F_POINTER)) != 0;
    const FSyntax *label = NULL;
    FSymbol *model = model_of(name, &label);
    if (name->unit != NULL && !is_indirect)
        return model;
    FProcedure *procedure = f_new_procedure(name->scope, name->name, name->position);
    FSymbol *symbol = &procedure->symbol;
    symbol->attributes = name->attributes;
    procedure->is_entry = name->entry != NULL;
    if (is_indirect)
        symbol->procedure_kind = F_INDIRECT_PROCEDURE;
    else if (procedure->is_entry && symbol->module != NULL)
        symbol->procedure_kind = F_PROCEDURE_OF_MODULE;
    if (model != NULL && model->kind == F_ROUTINE)
        take_interface(procedure, model);
    else
        symbol->is_function = f_find_declared_type(name, &symbol->type);
    if (!is_indirect && (symbol->attributes & F_BIND) != 0)
        symbol->linker_name = f_bound_linker_name(name->scope, label, name->name);
    if (symbol->linker_name == NULL)
        symbol->linker_name = f_procedure_linker_name(symbol, f_scope_options(name->scope));
    return symbol;
}

FSymbol *f_statement_function(const FName *name) {
    FSymbol *symbol = &f_new_procedure(name->scope, name->name, name->position)->symbol;
    f_require_readable(name->function);
    if (!f_find_declared_type(name, &symbol->type))
        symbol->type = f_implicit_type(name->scope, name->name, name->position);
    symbol->procedure_kind = F_STATEMENT_FUNCTION;
    symbol->is_function = true;
    symbol->statement = name->function;
    name->function->scope = f_new_scope(name->scope, name->function);
    return symbol;
}

FSymbol *f_external(FScope *scope, const char *name, bool is_function, Position position) {
    FSymbol *known = f_lookup(scope, name, position);
    const bool is_routine = known != NULL && known->kind == F_ROUTINE;
    if (is_routine && (known->has_interface || known->is_function || !is_function))
        return known;
    FProcedure *procedure = f_new_procedure(scope->unit->scope, arena_format("%s", name), position);
    FSymbol *symbol = &procedure->symbol;
    if (is_routine)
        *procedure = *(FProcedure *)known;
    else if (known != NULL && known->kind == F_VARIABLE)
        symbol->name = known->name;
    if (!is_routine)
        symbol->linker_name = f_procedure_linker_name(symbol, f_scope_options(scope));
    symbol->is_function = is_function;
    if (procedure->is_entry)
        f_refuse(position, "'%s' is an entry, which is not supported in device code", name);
    if (is_function && known != NULL && known->kind == F_VARIABLE)
        symbol->type = known->type;
    else if (is_function)
        symbol->type =
            f_implicit_type(symbol->scope != NULL ? symbol->scope : scope, symbol->name, position);
    return symbol;
}

FSymbol *f_specific(FScope *scope, const char *name, Position position) {
    for (FScope *level = scope; level != NULL; level = level->host) {
        const FName *entry = f_find_name(level, name);
        if (entry != NULL && entry->generics.count > 0 && f_names_procedure(entry))
            return f_declared_procedure(entry);
        if (entry != NULL && entry->is_declared)
            break;
    }
    FSymbol *symbol = f_lookup(scope, name, position);
    if (symbol != NULL && (symbol->kind == F_ROUTINE || symbol->kind == F_INTRINSIC_NAME))
        return symbol;
    if (symbol != NULL) {
        const FSymbolList specifics = f_complete_symbol(symbol, position)->specifics;
        FOR_EACH (specific, specifics)
            if (f_is_same_name((*specific)->name, symbol->name))
                return *specific;
    }
    f_refuse(position, "'%s' is not a procedure with an interface", name);
}

/* ---- Dummies and results ---- */

typedef struct {
    FProcedure *procedure;
    Position position;
} Request;

static void find_dummies(void *context) {
    const Request *request = context;
    FProcedure *procedure = request->procedure;
    const FStatement *function = procedure->symbol.statement;
    procedure->dummies = (FSymbolList){0};
    if (procedure->file != NULL) {
        f_read_file_arguments(procedure, request->position);
    } else if (function != NULL) {
        FOR_EACH (dummy, function->target->operands)
            LIST_APPEND(&procedure->dummies,
                        f_variable(function->scope, (*dummy)->text, (*dummy)->position));
    } else if (procedure->unit != NULL) {
        const FUnit *unit = procedure->unit;
        FOR_EACH (name, unit->dummies)
            LIST_APPEND(&procedure->dummies, f_is_same_name(*name, "*")
                                                 ? f_new_symbol(unit->scope, *name, unit->position)
                                                 : f_variable(unit->scope, *name, unit->position));
    }
}

static const FProcedure *with_dummies(FSymbol *symbol, Position position) {
    FProcedure *procedure = (FProcedure *)symbol;
    while (procedure->model != NULL)
        procedure = (FProcedure *)procedure->model;
    FProgram *program = procedure->file != NULL ? f_file_program(procedure->file)
                                                : procedure->symbol.scope->program;
    f_work_once(program, &procedure->progress, find_dummies, &(Request){procedure, position},
                symbol->name, position);
    return procedure;
}

FSymbolList f_dummies(FSymbol *procedure, Position position) {
    return with_dummies(procedure, position)->dummies;
}

FSymbol *f_result(FSymbol *function, Position position) {
    FSymbol *result = with_dummies(function, position)->result;
    if (result == NULL) {
        result = f_new_symbol(NULL, function->name, function->position);
        result->type = function->type;
        result->attributes = F_RESULT;
    }
    return result;
}

/* The dummies are the interface's own, since their bounds mention each other. */
FSymbol *f_inherited_argument(FScope *scope, const char *name, Position position) {
    if (scope->unit->kind != F_MODULE_PROCEDURE || scope != scope->unit->scope)
        return NULL;
    FSymbol *procedure = f_unit_symbol(scope->program, scope->unit);
    const FSymbolList dummies = f_dummies(procedure, position);
    FOR_EACH (dummy, dummies)
        if (f_is_same_name((*dummy)->name, name))
            return *dummy;
    FSymbol *result = procedure->is_function ? f_result(procedure, position) : NULL;
    if (result == NULL || !f_is_same_name(result->name, name))
        return NULL;
    if (result->kind == F_VARIABLE) {
        result = arena_copy(result, sizeof *result);
        result->scope = scope;
    }
    return result;
}
