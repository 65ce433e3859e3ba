/* Modules: those of this file, the intrinsic ones, and those in gfortran's module files. */
#ifndef GANGWAY_FRONT_FORTRAN_NAMES_MODULES_H
#define GANGWAY_FRONT_FORTRAN_NAMES_MODULES_H

#include "front/fortran/names/scope.h"

/* It has a source, a file or a problem. */
struct FModule {
    const char *name;
    FUnit *source;
    FModuleFile *file;
    const char *problem;
    bool is_missing; /* the problem is that it has no file */

    bool has_read_supplement;
    FScope *supplement;
    GHashTable *bodies; /* FUnit, for the procedures that the supplement holds whole */
};

/* ---- modules.c ---- */

FModule *f_source_module(FProgram *program, const char *name); /* or null */
FModule *f_find_module(FProgram *program, const char *name);
FModule *f_parent_module(FProgram *program, const FUnit *submodule);

/* What a use statement gets by this name, and what a submodule gets; or null. */
FSymbol *f_exported(FProgram *program, FModule *module, const char *name, Position position);
FSymbol *f_inherited(FProgram *program, FModule *module, const char *name, Position position);

/* The scope of the module's source or supplement, or null. */
FScope *f_module_scope(FProgram *program, const char *name, Position position);

/* ---- intrinsic_modules.c ---- */

FUnit *f_intrinsic_module(const char *name, const FOptions *options); /* or null */

/* ---- Module files: see module_file.h ---- */

/* Gives the module its file, or a problem. */
void f_open_module_file(FProgram *program, FModule *module, const char *path);

/* By the name that a use statement sees, and by a name that the file's own module declares, even
 * privately; or null. */
FSymbol *f_file_symbol(FModuleFile *file, const char *name, Position position);
FSymbol *f_file_entity(FModuleFile *file, const char *name, Position position);

FSymbol *f_numbered_symbol(FModuleFile *file, int64_t number, Position position);
void f_read_file_type(FDefinedType *type, Position position);
void f_read_file_arguments(FProcedure *procedure, Position position);
StringList f_file_renames(FModuleFile *file); /* the names that differ from their entities' own */
FProgram *f_file_program(const FModuleFile *file);

/* ---- supplement_reader.c ---- */

/* Sets the module's `supplement` and `bodies`, if its file has one. */
void f_read_supplement(FProgram *program, FModule *module, Position position);

#endif
