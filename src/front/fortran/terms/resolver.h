/* What the files that turn syntax into terms share. */
#ifndef GANGWAY_FRONT_FORTRAN_TERMS_RESOLVER_H
#define GANGWAY_FRONT_FORTRAN_TERMS_RESOLVER_H

#include "front/fortran/terms/constant.h"

typedef struct {
    const char *keyword; /* or null */
    const FTerm *term;
} FActual;
typedef LIST(FActual) FActualList;

/* A list written in place: F_TERMS(a, b). */
FTermList f_term_list(size_t count, const FTerm *const *items);
#define F_TERMS(...)                                                                               \
    f_term_list(COUNT_OF(((const FTerm *const[]){__VA_ARGS__})),                                   \
                (const FTerm *const[]){__VA_ARGS__})

FTermList f_absent_terms(size_t count);
FTerm *f_copy_term(const FTerm *term);
bool f_is_null_pointer(const FTerm *term);

/* The term as a value, which no procedure can change or alias. */
const FTerm *f_parenthesized(const FTerm *term);

/* ---- operation.c ---- */

bool f_is_numeric(FType type);
bool f_extends(const FDerived *derived, const FDerived *ancestor); /* or is it */
bool f_is_convertible(FType target, FType source);
FType f_common_type(FType left, FType right);

/* Whether the language defines the operation; `right` is null for a unary one. */
bool f_is_intrinsic_operation(FOperator operation, const FTerm *left, const FTerm *right);

/* ---- literal.c ---- */

const FTerm *f_resolve_literal(FScope *scope, const FSyntax *syntax);
uint8_t f_checked_kind(FCategory category, const FTerm *kind);

/* ---- designator.c ---- */

const FTerm *f_subscripted(FScope *scope, const FTerm *base, const FSyntax *syntax);

/* Null if the object has no such component, part or type parameter. */
const FTerm *f_member_term(FScope *scope, const FTerm *object, const FSyntax *member,
                           bool is_subscripted);

/* ---- constructor.c ---- */

const FTerm *f_resolve_constructor(FScope *scope, const FSyntax *syntax);
const FTerm *f_structure_term(const FDerived *derived, FActualList actuals, Position position);

/* ---- reference.c ---- */

FActualList f_resolve_actuals(FScope *scope, FSyntaxList arguments);

/* A reference by a name, whose symbol may be null. */
const FTerm *f_named_reference(FScope *scope, FSymbol *symbol, const char *name,
                               FActualList actuals, bool is_function, Position position);
const FTerm *f_bound_reference(const FTerm *object, const char *name, FActualList actuals,
                               bool is_function, Position position);

/* The call that an interface or a binding with this generic name gives, or null. */
const FTerm *f_defined_operation(FScope *scope, const char *name, FTermList operands,
                                 Position position);

/* ---- association.c ---- */

/* A specific procedure, and the object that a binding passes to it. */
typedef struct {
    FSymbol *procedure;
    const FBinding *binding; /* or null */
    const FTerm *object;     /* or null */
} FCandidate;
typedef LIST(FCandidate) FCandidateList;

const FTerm *f_call_term(FCandidate callee, FActualList actuals, Position position);

/* The one that a generic reference means (Fortran 2018, 15.5.5.2), or null. */
const FCandidate *f_choose_specific(FCandidateList candidates, FActualList actuals,
                                    Position position);

const char *f_actuals_text(FActualList actuals); /* their types and ranks */

/* ---- intrinsic_call.c ---- */

const FTerm *f_intrinsic_reference(const FOptions *options, const char *name, FActualList actuals,
                                   Position position);

#endif
