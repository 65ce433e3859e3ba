/* What the files that work out names share: scopes with their tables, and what lies behind the
 * public face of a procedure, a generic name and a derived type. */
#ifndef GANGWAY_FRONT_FORTRAN_NAMES_SCOPE_H
#define GANGWAY_FRONT_FORTRAN_NAMES_SCOPE_H

#include "front/fortran/terms/constant.h"

#include <glib.h>
#include <string.h>

typedef struct FModule FModule;
typedef struct FModuleFile FModuleFile;
typedef struct FNode FNode;

typedef enum { F_UNTOUCHED, F_UNDER_WAY, F_FINISHED } FProgress;

typedef struct {
    const FStatement *statement;
    const FEntity *entity;
} FMention;

typedef struct {
    const char *name;
    StringList members;
    FMention binding; /* a bind statement, if there is one */
    FProgress progress;
} FCommon;

/* All that one scope says about a name. */
typedef struct {
    const char *name;
    Position position;
    FScope *scope;
    bool is_declared; /* by more than what a scope may say of another's entity */
    bool is_imported; /* into an interface body */
    bool has_data;
    FAttributes attributes;
    LIST(FMention) declarations;
    LIST(FMention) uses; /* in an only list, or as a new name */
    FStatementList generics;
    FUnit *unit; /* a procedure, or an interface body */
    const FStatement *type_definition;
    const FStatement *entry;
    FStatement *function; /* an assignment that may be a statement function */
    const FSyntax *selector;
    bool is_index;                  /* of a forall or do concurrent */
    const FSyntax *enumerator_base; /* the last value that was written, or null */
    int64_t place;                  /* an enumerator's distance from that; an offset in `common` */
    FCommon *common;

    FProgress progress;
    FSymbol *symbol; /* what it means here without the hosts, or null */
} FName;

typedef struct {
    FSyntaxList objects, values;
} FDataSet;

struct FScope {
    FProgram *program;
    FUnit *unit;
    FStatement *statement;
    FScope *host;
    FSymbol *index;    /* of an implied do, whose scope has nothing else */
    FModuleFile *file; /* of the module whose supplement this is */

    /* Filled by f_index_names. A table that is null is empty. */
    bool is_indexed;
    GHashTable *names;   /* FName */
    GHashTable *commons; /* FCommon */
    GHashTable *renamed; /* "module name", for each name that a use statement changes */
    LIST(FName *) constants;
    LIST(FDataSet) data;
    FStatementList uses, whole_uses, implicit_rules, directives, unreadable;
    bool imports_all, saves_all, is_private;

    size_t prepared_constants;
    bool has_read_data, has_read_directives, has_read_mentions;
    GHashTable *mentions;
    GHashTable *routines, *declares; /* by name: FStatement, Clause */
    FProgress symbol_progress;
    FSymbol *symbol; /* of the procedure whose scope it is */
};

struct FProgram {
    FUnitList units;
    const FOptions *options;
    GHashTable *modules;           /* FModule; a submodule's name is "ancestor.name" */
    GHashTable *entities, *types;  /* by f_entity_key, for those of modules in files */
    GHashTable *definitions;       /* FUnit, by f_entity_key */
    GHashTable *bound_definitions; /* FUnit, by the name that bind(c) gives */
    GHashTable *statement_numbers; /* of each FText in its source */
    FUnitList bound_units;
    uint32_t depth;    /* of f_work_once */
    bool is_outlining; /* host statements are being read for what they touch */
    size_t folding_steps;
};

/* Every symbol of the kind F_ROUTINE is one. */
typedef struct {
    FSymbol symbol;
    FUnit *unit;       /* that gives its interface, */
    FSymbol *model;    /* or the procedure that does, */
    FModuleFile *file; /* or the module file */
    const FNode *node;
    bool is_entry;
    FProgress progress;
    FSymbolList dummies;
    FSymbol *result;
} FProcedure;

/* Every symbol of the kind F_GENERIC_NAME is one. */
typedef struct {
    FSymbol symbol;
    FStatementList statements;
    FModuleFile *file;
    LIST(int64_t) numbers; /* of its specifics in the file */
    FSymbolList parts;     /* other generic names that it takes in */
    FProgress progress;
} FGeneric;

/* The procedure of a binding, by its name in the type's scope or its number in the type's file. */
typedef struct {
    const char *name;
    int64_t number;
} FBindingTarget;

/* Every FDerived is one. */
typedef struct {
    FDerived derived;
    IrType *record; /* has no size until the type is complete */
    FScope *scope;
    const FStatement *definition;
    FModuleFile *file;
    const FNode *node;
    LIST(FComponent *) components;
    LIST(FBindingTarget) targets; /* one for each binding */
    GHashTable *by_name;
    FProgress progress;
} FDefinedType;

/* ---- scope.c ---- */

void *f_table_find(GHashTable *table, const char *key);
void f_table_set(GHashTable **table, const char *key, const void *value);
bool f_is_same_name(const char *left, const char *right); /* either may be null */

/* Runs the action unless it has run to its end before, and refuses if it is running now. An action
 * may declare itself finished early. One that is refused can be tried again. */
void f_work_once(FProgram *program, FProgress *progress, FAction *action, void *context,
                 const char *name, Position position);

FScope *f_new_scope(FScope *outer, FStatement *statement);
bool f_is_module_scope(const FScope *scope);  /* also a submodule's */
const char *f_module_name(const FUnit *unit); /* "ancestor.name" for a submodule */
void f_require_readable(const FStatement *statement);

/* A variable with no type yet. */
FSymbol *f_new_symbol(FScope *scope, const char *name, Position position);

const char *f_entity_key(const char *module, const char *name); /* the module may be null */
const char *f_module_linker_name(const char *module, const char *name);
const char *f_external_linker_name(const FOptions *options, const char *name);

/* The name that bind(c) gives, with `label` as its name= or null; null if it is blank. */
const char *f_bound_linker_name(FScope *scope, const FSyntax *label, const char *name);

/* The names in a statement's text, in lower case, outside its character constants. */
StringList f_words(const FText *text);

/* ---- index.c ---- */

void f_index_names(FScope *scope);
FName *f_find_name(FScope *scope, const char *name); /* or null */
bool f_is_public(FScope *module, const char *name);
FName *f_enter_name(FScope *scope, const char *name, Position position);

/* ---- lookup.c ---- */

/* What the scope declares or uses by the name, or null; f_lookup also asks its hosts. */
FSymbol *f_own_symbol(FScope *scope, const char *name, Position position);
FSymbol *f_host_symbol(FScope *scope, const char *name, Position position);

/* ---- implicit.c ---- */

bool f_find_implicit_type(FScope *scope, const char *name, Position position, FType *type);
FType f_implicit_type(FScope *scope, const char *name, Position position); /* or refuses */

/* ---- declared.c ---- */

typedef struct {
    FType type;
    FShape shape;
    FAttributes attributes;
} FForm;

FType f_entity_type(FScope *scope, const FTypeSyntax *syntax, const FEntity *entity);
FShape f_resolve_shape(FScope *scope, FShapeSyntax syntax, FAttributes attributes);
bool f_has_declared_shape(const FName *name);
bool f_find_declared_type(const FName *name, FType *type);
FForm f_declared_form(const FName *name);

/* Both set the name's symbol. */
void f_declare_object(FName *name);
void f_declare_construct_name(FName *name); /* construct_names.c */

/* The type that an index or a statement function's dummy takes from its name outside. */
bool f_find_outer_type(FScope *outer, const char *name, Position position, FType *type);

/* ---- common.c and data.c ---- */

void f_place_in_common(const FName *name, FSymbol *variable);
const char *f_common_linker_name(const FOptions *options, const char *block);

/* Gives the variables of the scope's data statements their values. */
void f_read_data(FScope *scope);

/* ---- layout.c ---- */

/* Puts an object at or after `*end`, which it moves on; returns its offset. */
int64_t f_place_object(FForm form, int64_t *end, Position position);
void f_lay_out(FDefinedType *type, Position position);

/* ---- derived.c ---- */

FDefinedType *f_new_derived(const char *name, const char *module);
const FDerived *f_define_type(const FName *name);
FComponent *f_add_component(FDefinedType *type, const char *name, FForm form);
void f_add_binding(FDefinedType *type, FBinding binding, FBindingTarget target);
const FTerm *f_default_value(FForm component, const FTerm *term);
FSymbol *f_type_symbol(FScope *scope, const FDerived *derived, Position position);

/* ---- procedures.c ---- */

FProcedure *f_new_procedure(FScope *scope, const char *name, Position position);
const char *f_procedure_linker_name(const FSymbol *procedure, const FOptions *options);
bool f_names_procedure(const FName *name);
FSymbol *f_declared_procedure(const FName *name);
FSymbol *f_statement_function(const FName *name);

/* The dummy or result by this name that a `module procedure` has from its interface, or null. */
FSymbol *f_inherited_argument(FScope *scope, const char *name, Position position);

/* The specific procedure, even if a generic name hides it. */
FSymbol *f_specific(FScope *scope, const char *name, Position position);

/* ---- directives.c ---- */

bool f_has_routine_directive(FScope *host, FUnit *procedure);

/* ---- generics.c ---- */

FGeneric *f_new_generic(FScope *scope, const char *name, Position position);
bool f_can_merge(const FSymbol *symbol); /* a generic name or a type's */

/* One symbol for two meanings of a name. Either may be null; the first wins if they cannot merge.
 */
FSymbol *f_merged(FScope *scope, const char *name, FSymbol *first, FSymbol *second);

#endif
