/* Closed conditions and polynomials as isl sets and functions. Every monomial is one isl parameter,
 * so products are forgotten but nothing false is learnt: each set holds at least the points that it
 * should. A null set or function means that isl failed or ran past its quota, and it propagates.
 * Functions take over the isl objects that they are given, unless those are const. */
#ifndef GANGWAY_ANALYSIS_SPACE_H
#define GANGWAY_ANALYSIS_SPACE_H

#include "analysis/trace.h"

#include <isl/aff.h>
#include <isl/set.h>

/* The points at which something may happen, with what is known of the atoms met so far. */
typedef struct {
    isl_set *set;
    LIST(const Atom *) atoms; /* all that the set mentions */
    size_t defined;           /* how many of them have their definitions in the set */
    bool is_exact;            /* the set holds no other points, and all symbols are counters */
} Domain;

/* Starts the quota of operations afresh. */
void begin_question(void);

/* The points at which a context holds, in this iteration of the focus or in another. */
Domain context_domain(const Context *context, bool is_twin);

Domain copy_domain(const Domain *domain);
void intersect_domains(Domain *domain, Domain other);
void require_condition(Domain *domain, const IrExpression *closed_condition);

/* Adds what is known of the polynomial's atoms, such as the range of a remainder. */
void define_atoms(Domain *domain, Polynomial polynomial);

/* The part of the set where `left comparison right`. */
isl_set *where(isl_set *set, Polynomial left, IrOperator comparison, Polynomial right);

/* Whether the polynomial provably fits the type throughout the domain. */
bool always_fits(const Domain *domain, Wrap wrap);
int64_t type_minimum(const IrType *type); /* both for types of less than 64 bits */
int64_t type_maximum(const IrType *type);

/* The fixed values for which the set has a point. */
isl_set *fixed_part(isl_set *set);

/* The set of the polynomial's values, as a function of the fixed values. */
isl_set *values_of(isl_set *set, Polynomial polynomial);

bool is_surely_empty(isl_set *set); /* keeps the set */

/* Both make an expression over fixed values that is right within
 * `given` (which they keep; null for everywhere). They return null on failure. */
const IrExpression *set_expression(isl_set *set, isl_set *given);
const IrExpression *function_expression(isl_pw_aff *function, isl_set *given);

#endif
