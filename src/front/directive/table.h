/* The description of every directive, clause and keyword, private to the directive parser. */
#ifndef GANGWAY_FRONT_DIRECTIVE_TABLE_H
#define GANGWAY_FRONT_DIRECTIVE_TABLE_H

#include "front/directive/directive.h"
#include "support/suggest.h"

typedef uint32_t DirectiveSet; /* one bit for each DirectiveKind */
#define ON(name) (1U << DIRECTIVE_##name)

typedef enum {
    TAKES_NOTHING,
    TAKES_EXPRESSIONS,
    TAKES_VARIABLES,
    TAKES_REDUCTION, /* an operator, a colon and variables */
    TAKES_WORDS,
} ArgumentShape;

typedef enum {
    ARGUMENTS_OPTIONAL = 1 << 0,
    MAY_REPEAT = 1 << 1,
    PER_DEVICE = 1 << 2,  /* may follow device_type */
    IS_ARGUMENT = 1 << 3, /* stands for the parentheses after the directive's own name */
} ClauseTrait;

/* A name may have several rows, for different directives. */
typedef struct {
    const char *name;
    ClauseKind kind;
    DirectiveSet directives;
    ArgumentShape shape;
    uint32_t most_arguments; /* 0: any number */
    uint32_t traits;         /* a set of ClauseTrait */
    Keywords keywords;
    IrDataAction action;
} ClauseForm;

typedef struct {
    const char *text;
    uint32_t value;
} Spelling;

/* The last four end with a null name or text. */
extern const DirectiveForm directive_forms[DIRECTIVE_KIND_COUNT];
extern const ClauseForm clause_forms[];
extern const Spelling keyword_spellings[], device_spellings[];
const Spelling *operator_spellings(bool is_fortran);

/* Reports clauses that exclude each other or are missing, and returns whether all is well. */
bool check_clause_rules(const Directive *directive, bool strict);

#endif
