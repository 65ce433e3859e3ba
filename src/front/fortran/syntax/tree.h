/* Fortran as it is written: expressions, declarations, statements and program units, with no name
 * resolved. All names are in lower case. Parsing reports nothing but broken directives: a statement
 * that cannot be read keeps its problem, which matters only if a construct needs the statement. */
#ifndef GANGWAY_FRONT_FORTRAN_SYNTAX_TREE_H
#define GANGWAY_FRONT_FORTRAN_SYNTAX_TREE_H

#include "front/directive/directive.h"
#include "front/fortran/syntax/source.h"

enum { F_NESTING_LIMIT = 256 }; /* of parentheses, and of constructs */

typedef struct FSyntax FSyntax;
typedef struct FStatement FStatement;
typedef struct FUnit FUnit;
typedef struct FScope FScope;
typedef LIST(const FSyntax *) FSyntaxList;
typedef LIST(FStatement *) FStatementList;
typedef LIST(FUnit *) FUnitList;

/* ---- Expressions ---- */

typedef enum {
    F_NEGATE,
    F_IDENTITY,
    F_NOT,
    F_ADD,
    F_SUBTRACT,
    F_MULTIPLY,
    F_DIVIDE,
    F_POWER,
    F_CONCATENATE,
    F_EQUAL,
    F_NOT_EQUAL,
    F_LESS,
    F_LESS_EQUAL,
    F_GREATER,
    F_GREATER_EQUAL,
    F_AND,
    F_OR,
    F_EQUIVALENT,
    F_NOT_EQUIVALENT, /* also .xor. */
    F_DEFINED,
} FOperator;

typedef enum {
    F_INTEGER,
    F_REAL,
    F_COMPLEX,
    F_LOGICAL,
    F_CHARACTER,
    F_DERIVED,
    F_TYPELESS, /* type(*), class(*), a BOZ constant, a procedure with no result */
} FCategory;

typedef struct {
    FCategory category;
    bool is_double;        /* double precision, double complex */
    bool is_polymorphic;   /* class */
    bool is_parameterized; /* type(t(...)) */
    uint32_t star_size;    /* real*8, complex*16, and 1 for byte; else 0 */
    const FSyntax *kind;   /* or null */
    const FSyntax *length; /* of a character: null, an expression, a star, or an empty range */
    const char *name;      /* of a derived type */
} FTypeSyntax;

typedef enum {
    F_SYNTAX_INTEGER,     /* text: the digits; kind */
    F_SYNTAX_REAL,        /* text: in lower case, with its exponent letter; kind */
    F_SYNTAX_LOGICAL,     /* text: "true" or "false"; kind */
    F_SYNTAX_STRING,      /* text and length: the characters, without quotes or escapes */
    F_SYNTAX_BOZ,         /* text: b, o or z, and the digits */
    F_SYNTAX_COMPLEX,     /* operands: the parts */
    F_SYNTAX_NAME,        /* text */
    F_SYNTAX_APPLY,       /* base(operands): subscripts, a substring or arguments */
    F_SYNTAX_MEMBER,      /* base%text */
    F_SYNTAX_RANGE,       /* operands: always three, each of which may be null */
    F_SYNTAX_STAR,        /* in a list or range */
    F_SYNTAX_UNARY,       /* operation, and text: how a generic interface names it ("==", ".x.") */
    F_SYNTAX_BINARY,      /* the same */
    F_SYNTAX_PARENTHESES, /* operands: one */
    F_SYNTAX_CONSTRUCTOR, /* [type :: operands]; the type may be null */
    F_SYNTAX_IMPLIED_DO,  /* (operands, text = base), where the base is a range */
} FSyntaxForm;

struct FSyntax {
    FSyntaxForm form;
    Position position;
    const char *spelling; /* its source, which is not zero-terminated */
    uint32_t spelling_length;
    const char *text;
    uint32_t length;
    const char *keyword; /* of an argument, or null */
    bool is_in_initializer;
    FOperator operation;
    const FSyntax *base;
    const FSyntax *kind; /* an integer or a name, or null */
    const FTypeSyntax *type;
    FSyntaxList operands;
};

/* The source, zero-terminated. */
const char *f_spelling(const FSyntax *syntax);

/* Parses an argument of a directive, which is `text`; refuses what is not one expression. A section
 * is an expression too. */
const FSyntax *f_parse_phrase(const FText *text, const Phrase *phrase);

/* ---- Declarations ---- */

typedef enum {
    F_ALLOCATABLE = 1 << 0,
    F_POINTER = 1 << 1,
    F_TARGET = 1 << 2,
    F_CONTIGUOUS = 1 << 3,
    F_OPTIONAL = 1 << 4,
    F_VALUE = 1 << 5,
    F_INTENT_IN = 1 << 6, /* inout is both */
    F_INTENT_OUT = 1 << 7,
    F_PARAMETER = 1 << 8,
    F_SAVE = 1 << 9,
    F_VOLATILE = 1 << 10,
    F_EXTERNAL = 1 << 11,
    F_INTRINSIC = 1 << 12,
    F_PUBLIC = 1 << 13,
    F_PRIVATE = 1 << 14,
    F_BIND = 1 << 15,
    F_CODIMENSION = 1 << 16,
    F_PURE = 1 << 17, /* also elemental, unless impure */
    F_ELEMENTAL = 1 << 18,
    F_RECURSIVE = 1 << 19,
    F_SEPARATE = 1 << 20, /* the prefix `module` */
    F_NOPASS = 1 << 21,
    F_DEFERRED = 1 << 22,
    F_NON_OVERRIDABLE = 1 << 23,
    /* Found by f_lookup, and never written as attributes. */
    F_DUMMY = 1 << 24,
    F_RESULT = 1 << 25,
    F_EQUIVALENCED = 1 << 26, /* or a Cray pointee: other names may reach its storage */
    F_IN_COMMON = 1 << 27,
} FAttribute;
typedef uint32_t FAttributes; /* a set of FAttribute */

/* Each dimension is an expression, a star or a range: `:`, `l:`, `l:u`, `l:*`. */
typedef struct {
    FSyntaxList dimensions;
    bool is_assumed_rank;
} FShapeSyntax;

typedef struct {
    const char *name; /* a generic one is "operator(==)", "operator(.x.)" or "assignment(=)" */
    Position position;
    FShapeSyntax shape;         /* its own, else that of the dimension attribute */
    const FSyntax *length;      /* name*length */
    const FSyntax *initializer; /* after = or =>, or between slashes as a constructor */
    const char *other_name;     /* use: the module's name for it; a binding: its procedure */
    const char *common;         /* in a common statement: the block, or "" */
} FEntity;

typedef struct {
    const FTypeSyntax *type;
    uint32_t letters; /* bit 0 is a */
} FImplicitRule;

typedef struct {
    const FTypeSyntax *type; /* null in an attribute statement */
    FAttributes attributes;
    const FSyntax *binding_name; /* bind(c, name=) */
    const char *name;            /* see FStatementKind */
    const char *other_name;      /* a type's parent; the dummy that pass names */
    LIST(FEntity) entities;      /* in an attribute statement, a common block is "/name/" */
    LIST(FImplicitRule) rules;
    bool is_only, is_intrinsic; /* use */
} FDeclaration;

/* ---- Statements ---- */

typedef enum {
    /* These have a declaration. */
    F_USE,       /* name: the module */
    F_IMPORT,    /* no entities: all */
    F_IMPLICIT,  /* no rules: none */
    F_DECLARE,   /* a type declaration, or any attribute statement (parameter, dimension, a bare
                  * save or private). A Cray pointer statement declares pointees F_EQUIVALENCED. */
    F_PROCEDURE, /* procedure(name or type); a binding; in an interface, its specific procedures */
    F_GENERIC,   /* name: the generic one; entities: the specific ones */
    F_FINAL,
    F_COMMON,
    F_TYPE,      /* name. body: the components; else_body: what follows contains */
    F_INTERFACE, /* name: the generic one or null. body: F_PROCEDURE statements; units */
    F_ENUM,      /* entities: all its enumerators */
    /* These have none. */
    F_EQUIVALENCE, /* operands: for each set, a constructor of its members */
    F_DATA,        /* operands: in turn a constructor of objects and one of values, in which a
                    * repeated value is an F_MULTIPLY */
    F_INERT,       /* format, namelist, sequence */
    F_ENTRY,

    F_ASSIGN, /* target = value. A statement function is one too, for f_lookup to find out. */
    F_POINTER_ASSIGN,
    F_CALL,        /* value: the procedure, or an F_SYNTAX_APPLY of it */
    F_IF,          /* value; body; else_body, which for `else if` is one F_IF */
    F_DO,          /* controls: one; body */
    F_DO_WHILE,    /* value, or null for a bare do; body */
    F_CONCURRENT,  /* controls, the innermost first; type; value: the mask; localities; body */
    F_FORALL,      /* the same, without localities */
    F_WHERE,       /* as F_IF: value is the mask, and a masked elsewhere is one F_WHERE */
    F_SELECT,      /* value; body: F_CASE statements */
    F_CASE,        /* operands: values and ranges, none for default; body */
    F_SELECT_TYPE, /* also select rank. associations: one; body: F_GUARD statements */
    F_GUARD,       /* type: null for default or a rank; body. `is` types are not polymorphic */
    F_BLOCK,       /* body, with its declarations. Also critical and change team, with a problem */
    F_ASSOCIATE,   /* associations; body */
    F_CYCLE,       /* name, or null */
    F_EXIT,
    F_GOTO,          /* labels; value: the index of a computed one, or null */
    F_ARITHMETIC_IF, /* value; labels: three */
    F_CONTINUE,
    F_RETURN,
    F_STOP,       /* value, or null; is_error */
    F_PRINT,      /* print, and write with only a unit and a format. target: the unit, null for a
                   * star; value: the format, a star if list-directed; operands */
    F_ALLOCATE,   /* operands: the objects with their bounds, and the options with keywords */
    F_DEALLOCATE, /* the same */
    F_NULLIFY,    /* operands */
    F_DIRECTIVE,  /* directive; body: what it governs; end: its end directive, or null */
    F_OTHER,      /* name: how a message calls it ("read"); labels: those that it may jump to */
} FStatementKind;

typedef struct {
    const FSyntax *index, *first, *last, *step; /* the step may be null */
} FControl;

typedef struct {
    const char *name; /* in select type without one, the selector's; else null */
    const FSyntax *selector;
} FAssociation;

typedef enum { F_LOCAL, F_LOCAL_INIT, F_SHARED, F_REDUCE, F_DEFAULT_NONE } FLocalityKind;

typedef struct {
    FLocalityKind kind;
    IrOperator operation;
    FSyntaxList names;
} FLocality;

/* The statement of a logical if, or of a where or forall statement, is the only one in its body,
 * has the same `text`, starts at `offset` in it, and has no label.
 *
 * A label on an `end do` becomes an F_CONTINUE at the end of the body, and one on another end
 * statement of a construct an F_CONTINUE after the construct; these have no text. A do loop that
 * ends at a labelled statement has that as the last of its body, or of the innermost loop that
 * shares it. */
struct FStatement {
    FStatementKind kind;
    Position position;
    const FText *text;
    uint32_t offset;
    uint32_t label;
    const FText *end;  /* of a construct: its last statement, or null if it is never closed */
    bool shares_end;   /* a do loop whose last statement also ends the loop round it */
    FStatement *owner; /* the statement in whose body it is, or null */
    FUnit *unit;

    const char *problem; /* why it could not be read, at `position`; its fields may be missing */
    const char *name;    /* a construct's name, or see FStatementKind */
    const FDeclaration *declaration;
    const FSyntax *target, *value;
    FSyntaxList operands;
    const FTypeSyntax *type;
    LIST(FControl) controls;
    LIST(FAssociation) associations;
    LIST(FLocality) localities;
    LIST(uint32_t) labels;
    bool is_error;
    uint32_t header_start; /* of do concurrent: the offset after its first parenthesis */
    bool is_implied; /* a kernels directive that -stdpar put round its body, whose text it has */
    /* The body of a loop directive or a combined construct is one loop, and that of atomic one or
     * two assignments. A directive that is broken has been reported, and leaves no statement. */
    const Directive *directive;
    FStatementList body, else_body;
    FUnitList units;

    FScope *scope; /* the one that it opens; kept by f_scope_inside */
};

typedef enum {
    F_PROGRAM,
    F_MODULE,
    F_SUBMODULE,
    F_SUBROUTINE,
    F_FUNCTION,
    F_MODULE_PROCEDURE, /* module procedure NAME, whose interface is elsewhere */
    F_BLOCK_DATA,
} FUnitKind;

struct FUnit {
    FUnitKind kind;
    const char *name; /* "main" for a program with none */
    Position position;
    const FText *header, *contains, *end; /* the first two may be null */
    const char *problem;                  /* with the header */
    FAttributes attributes;
    const FSyntax *binding_name;
    const FTypeSyntax *type;       /* in the prefix */
    const char *result;            /* or null */
    StringList dummies;            /* an alternate return is "*" */
    const char *ancestor, *parent; /* of a submodule; the parent may be null */
    FUnit *host;                   /* also of an interface body */
    bool is_interface_body;
    bool has_directives;       /* among its own statements, at any depth */
    FStatementList statements; /* declarations too. Directives outside any unit are errors. */
    FUnitList procedures;      /* after contains */
    const FSource *source;

    FScope *scope; /* kept by f_unit_scope */
};

/* Reports broken directives, and those that are unclosed or misplaced. */
FUnitList f_parse_source(const FSource *source);

bool f_is_executable(const FStatement *statement); /* no directive is, nor a declaration */

/* Each sees a node before its children, and goes on into them if the visitor returns true. */
typedef bool FStatementVisitor(FStatement *statement, void *context);
typedef bool FSyntaxVisitor(const FSyntax *syntax, void *context);
void f_visit_statements(FStatementList statements, FStatementVisitor *visit, void *context);
void f_visit_syntax(const FSyntax *syntax, FSyntaxVisitor *visit, void *context);

/* Whether the body of a do concurrent assigns, or passes to a subroutine, a variable that its mask
 * reads in other words, and so perhaps for another iteration. */
bool f_may_change_mask(const FStatement *loop);

/* The statement's own expressions, without those of its bodies and declaration; none is null. */
FSyntaxList f_expressions(const FStatement *statement);

#endif
