/* Integer expressions as polynomials with 64-bit coefficients. Whatever is not a sum or product,
 * such as a variable, a quotient or a load, is an atom. Equal polynomials have equal lists. */
#ifndef GANGWAY_ANALYSIS_POLYNOMIAL_H
#define GANGWAY_ANALYSIS_POLYNOMIAL_H

#include "ir/statement.h"

/* Equal expressions share one atom. */
typedef struct {
    const IrExpression *expression;
    uint32_t rank;
} Atom;

typedef LIST(const Atom *) Monomial; /* a product, by rising rank; empty for 1 */

typedef struct {
    int64_t coefficient; /* never 0 */
    Monomial factors;
} Term;

typedef LIST(Term) Polynomial; /* by falling degree; empty for 0 */

/* A polynomial that stands for a value of a narrow type, and is right only if it fits that type. */
typedef struct {
    Polynomial value;
    const IrType *type;
} Wrap;

typedef LIST(Wrap) WrapList;

/* The expression's value; that of an unsigned 64-bit one is read as signed. Arithmetic that may
 * wrap is seen through and added to `wraps`, or is an atom if `wraps` is null. */
Polynomial polynomial_of(const IrExpression *expression, WrapList *wraps);

/* A polynomial that is congruent to the expression, modulo the size of its type. */
Polynomial polynomial_modulo(const IrExpression *expression);

Polynomial polynomial_constant(int64_t value);
Polynomial polynomial_atom(const IrExpression *expression);
Polynomial polynomial_term(Term term);
Polynomial polynomial_add(Polynomial left, Polynomial right);
Polynomial polynomial_subtract(Polynomial left, Polynomial right);
Polynomial polynomial_multiply(Polynomial left, Polynomial right);
Polynomial polynomial_scale(Polynomial polynomial, int64_t factor);

/* Returns Q and sets R such that dividend = divisor * Q + R, taking out all that the divisor's
 * first term divides. The divisor is not 0. */
Polynomial polynomial_divide(Polynomial dividend, Polynomial divisor, Polynomial *remainder);

bool polynomial_is_constant(Polynomial polynomial, int64_t *value);
bool polynomial_equal(Polynomial left, Polynomial right);
bool monomial_equal(Monomial left, Monomial right);

/* In signed 64-bit arithmetic. */
const IrExpression *polynomial_expression(Polynomial polynomial);

/* The elements by which an IR_ELEMENT inside `scope` moves when the index grows by one, as a 64-bit
 * integer; null if that is not the same for every value of the index. Sees through integer and
 * pointer variables that `scope` assigns just once. It takes wrapping arithmetic not to wrap, so it
 * serves to choose a schedule and proves nothing. */
const IrExpression *address_stride(const IrExpression *element, const IrVariable *index,
                                   IrStatement *scope);

#endif
