/* What names stand for. Scopes, symbols and modules are worked out when they are first asked for,
 * so a declaration that nothing needs costs nothing and cannot fail. Any function here may refuse.
 *
 * An entity of a module is one FSymbol, and a derived type one FDerived, whatever the path to it:
 * a rename, another module's file, or the source in a supplement. */
#ifndef GANGWAY_FRONT_FORTRAN_NAMES_SYMBOLS_H
#define GANGWAY_FRONT_FORTRAN_NAMES_SYMBOLS_H

#include "front/fortran/refusal.h"
#include "front/fortran/syntax/tree.h"

enum { F_RANK_LIMIT = 15 };

typedef struct FTerm FTerm;
typedef struct FSymbol FSymbol;
typedef struct FDerived FDerived;
typedef struct FProgram FProgram; /* the units of one file, and the modules that they use */
typedef LIST(FSymbol *) FSymbolList;

typedef struct {
    FCategory category;
    uint8_t kind; /* bytes; of a complex number, of one part */
    bool is_polymorphic;
    const FDerived *derived;
    const FTerm *length; /* of a character; null if assumed or deferred */
} FType;

typedef enum {
    F_SCALAR,
    F_EXPLICIT,
    F_ASSUMED_SIZE,
    F_ASSUMED_SHAPE,
    F_DEFERRED_SHAPE, /* allocatable or pointer */
    F_ASSUMED_RANK,
    F_SELECTED, /* an associate name's, which is its selector's */
} FShapeKind;

/* Integer terms, folded where constant. A lower bound that was left out is 1, and is null only for
 * the last three kinds of shape; an upper bound is null unless it was declared. */
typedef struct {
    const FTerm *lower, *upper;
} FBounds;

typedef struct {
    FShapeKind kind;
    uint8_t rank;
    const FBounds *bounds;
} FShape;

typedef struct {
    const char *name;
    FType type; /* its derived type may be incomplete: see f_complete */
    FShape shape;
    FAttributes attributes;   /* a procedure pointer has F_EXTERNAL and F_POINTER */
    const FTerm *initializer; /* or null */
    int64_t offset;           /* as gfortran lays the type out */
    const IrField *field;     /* in `record`; null if the IR has no type for it */
} FComponent;

typedef struct {
    const char *name;
    FAttributes attributes;
    FSymbol *procedure;   /* from f_find_binding; null if deferred or generic */
    const char *passed;   /* the dummy that gets the object; null: the first */
    StringList specifics; /* of a generic binding: names of bindings */
} FBinding;

struct FDerived {
    const char *name;
    const char *module; /* or null */
    const FDerived *parent;
    /* The rest is valid after f_complete. */
    LIST(const FComponent *) components; /* an extension's first is its parent, by that name */
    LIST(FBinding) bindings;             /* its own */
    const IrType *record;
    bool has_allocatable; /* at any depth */
    bool is_finalizable;
};

typedef enum {
    F_VARIABLE,
    F_CONSTANT,
    F_ROUTINE, /* any procedure that is not intrinsic */
    F_GENERIC_NAME,
    F_TYPE_NAME,
    F_INTRINSIC_NAME, /* by a statement, or from an intrinsic module; `name` is the intrinsic's */
} FSymbolKind;

typedef enum {
    F_EXTERNAL_PROCEDURE,
    F_PROCEDURE_OF_MODULE,
    F_INTERNAL_PROCEDURE,
    F_STATEMENT_FUNCTION,
    F_INDIRECT_PROCEDURE, /* a dummy or a pointer */
} FProcedureKind;

struct FSymbol {
    FSymbolKind kind;
    const char *name; /* where it was declared */
    Position position;
    FScope *scope;          /* null if it comes from a module's file */
    const char *module;     /* that declares it, outside its procedures; or null */
    FAttributes attributes; /* an initialized variable and one in a data statement have F_SAVE */
    FType type;             /* of a function: its result's */
    FShape shape;
    bool is_implicit; /* no statement declares it */

    /* A constant's value, folded and of its type; the first value of a procedure's saved
     * variable, also by data statements. Null for other variables, or if it cannot be worked out.
     */
    const FTerm *value;
    const FTerm *selector; /* of an associate name */

    /* The linker's name of a module's variable, of a common block (with the variable's offset in
     * it), or of an external or module procedure; else null. */
    const char *linker_name;
    int64_t offset;
    const char *common;

    /* Procedures. See f_dummies and f_definition. */
    FProcedureKind procedure_kind;
    bool has_interface;          /* an explicit one */
    bool is_function;            /* without an interface: whether a statement gives it a type */
    const FStatement *statement; /* of a statement function */

    FSymbolList specifics; /* of a generic name, from all that are visible; see f_complete_symbol */
    const FDerived *derived; /* of a type's name, or of a generic name that is also one */
};

FProgram *f_new_program(FUnitList units, const FOptions *options);

/* While it is on, long constructors in statements are not folded. */
void f_set_outlining(FProgram *program, bool is_on);

/* Whether a statement's long constructor may be folded by so many more steps. */
bool f_spend_folding_steps(const FScope *scope, size_t steps);

FScope *f_unit_scope(FProgram *program, FUnit *unit);
const FOptions *f_scope_options(const FScope *scope); /* a supplement has its own */
FUnit *f_scope_unit(const FScope *scope);
FStatement *f_scope_statement(const FScope *scope); /* that opened it; null for a unit's */
FScope *f_scope_host(const FScope *scope);
FProgram *f_scope_program(const FScope *scope);

/* The scope of the statement's body: a new one for block, associate, a type guard, forall and do
 * concurrent (whose indices are its own), and for a statement function (its dummies); else `outer`,
 * which is the scope that the statement stands in. */
FScope *f_scope_inside(FScope *outer, FStatement *statement);

/* A scope with one more integer variable, for an implied do; the name keeps its outer kind. */
FScope *f_index_scope(FScope *outer, const char *name, Position position);

/* What is declared, used or known from a host by this name, or null. A dummy or result with no
 * declaration gets its implicit type. Inside a function with no result clause, its name is the
 * result. A name that has only a type is an F_VARIABLE, even if it is really a function's. A module
 * that cannot be read, and might hold the name, is refused. */
FSymbol *f_lookup(FScope *scope, const char *name, Position position);

/* The same, but an unknown name becomes an implicitly typed variable, of the outermost host that
 * mentions it, or is refused under implicit none. */
FSymbol *f_variable(FScope *scope, const char *name, Position position);

/* The external procedure that a name with no explicit interface stands for, with the type that the
 * scope gives it if `is_function`. Under implicit none such a function needs a declaration. */
FSymbol *f_external(FScope *scope, const char *name, bool is_function, Position position);

/* A name that means the variable in this scope, whatever renames or hides its own; or null. */
const char *f_local_name(FScope *scope, const FSymbol *variable, Position position);

/* The members of a common block that the scope knows, in order; refuses if there is none. */
FSymbolList f_common_members(FScope *scope, const char *name, Position position);

FType f_resolve_type(FScope *scope, const FTypeSyntax *syntax, Position position);
FType f_default_type(const FOptions *options, FCategory category);
bool f_is_kind(FCategory category, int64_t kind);
void f_check_bounds(FBounds bounds, Position position); /* so that extents cannot overflow */

/* Fills a type's components, bindings and layout, or a generic name's specifics. */
const FDerived *f_complete(const FDerived *derived, Position position);
FSymbol *f_complete_symbol(FSymbol *symbol, Position position);

/* The components that lead to this one, through parents if it is inherited; none if there is none.
 */
typedef LIST(const FComponent *) FComponentList;
FComponentList f_find_component(const FDerived *derived, const char *name, Position position);
const FBinding *f_find_binding(const FDerived *derived, const char *name, Position position);

/* ---- Procedures ---- */

FSymbol *f_unit_symbol(FProgram *program, FUnit *procedure);

/* Of a procedure with an interface, or a statement function. Terms in their bounds mention these
 * very symbols; those of a definition's scope may be others. */
FSymbolList f_dummies(FSymbol *procedure, Position position);
FSymbol *f_result(FSymbol *function, Position position);

/* The scope of the procedure's body, in this file (externals too) or a supplement; else null. */
FScope *f_definition(FProgram *program, FSymbol *procedure, Position position);

/* ---- What directives say about symbols, also in a supplement ---- */

/* The F_DIRECTIVE statement `routine` that applies: in the procedure, in its interface body, or one
 * that names it in `scope`, a host of that, or its module. Null if there is none. */
const FStatement *f_routine_directive(FScope *scope, FSymbol *procedure);

/* The clause of a declare directive, in the variable's own scope, that names it or its common
 * block; else null. */
const Clause *f_declare_clause(FProgram *program, const FSymbol *variable);

/* The text that a module's file carries beyond gfortran's, or null if it needs none. */
const char *f_supplement(FProgram *program, FUnit *module);

/* ---- Memory ---- */

/* One element as it is stored: a logical is an integer, and a character one byte (of `length`).
 * Refuses a kind that the IR lacks. */
const IrType *f_ir_type(FType type, Position position);

/* gfortran's descriptor of an allocatable or pointer array. Its fields are, in order: the data
 * pointer (whose name is empty), the offset, the element length, the span, and for each dimension
 * its stride, lower bound and upper bound, all 64-bit integers. Strides count spans, which are
 * elements unless a pointer leads to components. An allocatable or pointer scalar is a bare
 * pointer, and a component of explicit shape or character type an IR array. */
const IrType *f_descriptor_type(const IrType *element, uint8_t rank);

enum { F_FIELD_DATA, F_FIELD_OFFSET, F_FIELD_ELEMENT_LENGTH, F_FIELD_SPAN, F_FIELD_DIMENSIONS };
enum { F_FIELD_STRIDE, F_FIELD_LOWER, F_FIELD_UPPER, F_FIELDS_PER_DIMENSION };

const char *f_type_text(FType type); /* "real(8)", "type(cell)" */

#endif
