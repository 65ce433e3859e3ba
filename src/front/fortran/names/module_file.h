/* The inside of gfortran's module files, of format versions 15 and 16 (gfortran 8 and later). A
 * file is gzip's compression of a heading line and eight lists: the interfaces of the built-in
 * operators, defined operators, generic names, common blocks, equivalences, OpenMP reductions,
 * symbols, and the names that a use statement sees. Symbols refer to each other by number. */
#ifndef GANGWAY_FRONT_FORTRAN_NAMES_MODULE_FILE_H
#define GANGWAY_FRONT_FORTRAN_NAMES_MODULE_FILE_H

#include "front/fortran/names/modules.h"

/* A list in parentheses, or an atom: a word, a number, or a string without its quotes. */
struct FNode {
    const char *text; /* empty for a list */
    LIST(FNode) items;
};

typedef LIST(int64_t) FNumberList;

/* A symbol of the file, whose description is parsed only when it is needed. */
typedef struct {
    const char *name;   /* a type's starts with a capital */
    const char *module; /* empty for a dummy or a result */
    const char *label;  /* from bind(c), or empty */
    const char *description;
    const FNode *node;
    FProgress progress;
    FSymbol *symbol;
} FFileEntry;

typedef struct {
    const char *module;
    FNumberList numbers; /* of specific procedures, and of a type by the same name */
    FSymbol *symbol;
} FFileGeneric;

struct FModuleFile {
    FProgram *program;
    const char *path;
    const char *name;       /* of its module */
    const char *supplement; /* or null */
    GHashTable *entries;    /* FFileEntry, by number */
    GHashTable *visible;    /* FFileEntry, by the name that a use statement sees */
    GHashTable *own;        /* FFileEntry, by name, for those of the file's own module */
    GHashTable *generics;   /* FFileGeneric */
    StringList renames;
    FNode commons, equivalences;
    bool has_read_storage;
    GHashTable *placements, *equivalenced; /* by f_entity_key */
};

/* ---- module_nodes.c ---- */

typedef struct {
    const char *next;
    bool is_damaged; /* then `next` is at the end */
} FNodeReader;

bool f_accept_mark(FNodeReader *reader, char mark);
bool f_list_goes_on(FNodeReader *reader); /* else its parenthesis has been taken */
FNode f_read_node(FNodeReader *reader);
void f_skip_list(FNodeReader *reader);

const FNode *f_node_at(const FNode *list, size_t index); /* past the end: an empty list */
const char *f_text_at(const FNode *list, size_t index);
int64_t f_number_at(const FNode *list, size_t index);
bool f_node_has(const FNode *list, const char *word);

/* ---- module_file.c ---- */

/* The generic name of a built-in operator, by gfortran's number for it; or null. */
const char *f_operator_name(int64_t number);

_Noreturn void f_refuse_damage(const FModuleFile *file, Position position);
FFileEntry *f_file_entry(const FModuleFile *file, int64_t number, Position position);

/* The parts of a symbol's description, whose places depend on what it is. */
typedef struct {
    const FNode *attributes, *components, *type, *dummies, *value, *shape, *bindings;
    int64_t next_in_common, result;
} FDescription;

const FNode *f_entry_node(const FModuleFile *file, FFileEntry *entry, Position position);
FDescription f_describe(const FNode *node);

/* ---- module_types.c ---- */

const FDerived *f_file_derived(FModuleFile *file, FFileEntry *entry, Position position);
FForm f_file_form(FModuleFile *file, const FNode *type, const FNode *shape, const FNode *attributes,
                  Position position);
FType f_file_type(FModuleFile *file, const FNode *type, Position position); /* without a length */

/* The scope of a module that the program has the source of, by the file's name for it; or null. */
FScope *f_source_of(FProgram *program, const char *module);

/* ---- module_terms.c ---- */

const FTerm *f_file_term(FModuleFile *file, const FNode *node, Position position); /* or null */

/* ---- module_storage.c ---- */

/* Gives a module's variable its place for the linker. */
void f_place_file_variable(FModuleFile *file, const FFileEntry *entry, FSymbol *variable);

#endif
