/* gfortran's module files, which are refused for now. */
#include "front/fortran/names/modules.h"

void f_open_module_file(FProgram *program, FModule *module, const char *path) {
    (void)program;
    module->problem = arena_format("reading the module file '%s' is not supported", path);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
FSymbol *f_file_symbol(FModuleFile *file, const char *name, Position position) {
    return NULL;
}
FSymbol *f_file_entity(FModuleFile *file, const char *name, Position position) {
    return NULL;
}
FSymbol *f_numbered_symbol(FModuleFile *file, int64_t number, Position position) {
    return NULL;
}
void f_read_file_type(FDefinedType *type, Position position) {
}
void f_read_file_arguments(FProcedure *procedure, Position position) {
}
StringList f_file_renames(FModuleFile *file) {
    return (StringList){0};
}
FProgram *f_file_program(const FModuleFile *file) {
    return NULL;
}
void f_read_supplement(FProgram *program, FModule *module, Position position) {
}
const char *f_supplement(FProgram *program, FUnit *module) {
    return NULL;
}
