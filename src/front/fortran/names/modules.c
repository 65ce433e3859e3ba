/* Finds modules, and says what they make public. */
#include "front/fortran/names/modules.h"

static FModule *add_module(FProgram *program, const char *name, FUnit *source) {
    FModule *module = NEW(FModule);
    module->name = name;
    module->source = source;
    f_table_set(&program->modules, name, module);
    return module;
}

static FModule *known_module(FProgram *program, const char *name) {
    if (program->modules == NULL) {
        program->modules = g_hash_table_new(g_str_hash, g_str_equal);
        FOR_EACH (unit, program->units)
            if ((*unit)->kind == F_MODULE || (*unit)->kind == F_SUBMODULE)
                add_module(program, f_module_name(*unit), *unit);
    }
    FModule *module = f_table_find(program->modules, name);
    FUnit *source = module != NULL ? NULL : f_intrinsic_module(name, program->options);
    return source != NULL ? add_module(program, source->name, source) : module;
}

FModule *f_source_module(FProgram *program, const char *name) {
    FModule *module = known_module(program, name);
    return module != NULL && module->source != NULL ? module : NULL;
}

static FModule *module_in_file(FProgram *program, const char *name, const char *file_name) {
    FModule *module = add_module(program, name, NULL);
    FOR_EACH (directory, program->options->module_directories) {
        const char *path = arena_format("%s/%s", *directory, file_name);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            f_open_module_file(program, module, path);
            return module;
        }
    }
    module->is_missing = true;
    module->problem =
        arena_format("cannot find the module file '%s'; name its folder with -I", file_name);
    return module;
}

FModule *f_find_module(FProgram *program, const char *name) {
    FModule *module = known_module(program, name);
    return module != NULL ? module : module_in_file(program, name, arena_format("%s.mod", name));
}

/* A submodule's parent is in NAME.smod or ANCESTOR@NAME.smod, which also hold what is private. */
FModule *f_parent_module(FProgram *program, const FUnit *submodule) {
    const char *ancestor = submodule->ancestor;
    const char *parent = submodule->parent;
    FModule *module = f_source_module(
        program, parent == NULL ? ancestor : arena_format("%s.%s", ancestor, parent));
    if (module != NULL && module->source->header->first_line < submodule->header->first_line)
        return module;
    const char *file_name = parent == NULL ? arena_format("%s.smod", ancestor)
                                           : arena_format("%s@%s.smod", ancestor, parent);
    const char *key = arena_format("/%s", file_name);
    module = known_module(program, key);
    return module != NULL ? module : module_in_file(program, key, file_name);
}

FSymbol *f_exported(FProgram *program, FModule *module, const char *name, Position position) {
    if (module->file != NULL)
        return f_file_symbol(module->file, name, position);
    FScope *scope = f_unit_scope(program, module->source);
    return f_is_public(scope, name) ? f_own_symbol(scope, name, position) : NULL;
}

FSymbol *f_inherited(FProgram *program, FModule *module, const char *name, Position position) {
    if (module->problem != NULL)
        f_refuse(position, "%s", module->problem);
    if (module->file != NULL)
        return f_file_symbol(module->file, name, position);
    return f_lookup(f_unit_scope(program, module->source), name, position);
}

FScope *f_module_scope(FProgram *program, const char *name, Position position) {
    FModule *module = f_find_module(program, name);
    if (module->source != NULL)
        return f_unit_scope(program, module->source);
    if (module->problem != NULL && !module->is_missing)
        f_refuse(position, "%s", module->problem);
    if (module->file != NULL && !module->has_read_supplement)
        f_read_supplement(program, module, position);
    module->has_read_supplement = true;
    return module->supplement;
}
