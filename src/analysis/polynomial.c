/* Polynomial arithmetic, and the conversion from and to expressions. Coefficients wrap modulo 2^64,
 * as addresses do. */
#include "analysis/polynomial.h"

#include <glib.h>

/* Past these, a product is left as an atom and a division gives up. */
enum { MOST_TERMS = 128, MOST_DIVISION_STEPS = 512 };

static guint hash_expression(gconstpointer key) {
    const IrExpression *expression = key;
    guint hash = expression->kind;
    if (expression->kind == IR_VARIABLE) {
        hash += expression->variable->id;
    } else if (expression->kind == IR_INTEGER) {
        hash += (guint)expression->integer;
    }
    FOR_EACH (operand, expression->operands) {
        hash = hash * 31 + hash_expression(*operand);
    }
    return hash;
}

static gboolean are_equal_expressions(gconstpointer left, gconstpointer right) {
    return ir_equal(left, right);
}

static const Atom *atom_for(const IrExpression *expression) {
    static GHashTable *atoms;
    if (atoms == NULL) {
        atoms = g_hash_table_new(hash_expression, are_equal_expressions);
    }
    Atom *atom = g_hash_table_lookup(atoms, expression);
    if (atom == NULL) {
        atom = NEW(Atom);
        *atom = (Atom){expression, g_hash_table_size(atoms)};
        g_hash_table_insert(atoms, arena_copy(expression, sizeof *expression), atom);
    }
    return atom;
}

static int64_t wrapping_product(int64_t left, int64_t right) {
    return (int64_t)((uint64_t)left * (uint64_t)right);
}

/* Graded lexicographic order, which multiplication preserves; division ends because of that. */
static int compare_monomials(Monomial left, Monomial right) {
    if (left.count != right.count) {
        return left.count > right.count ? -1 : 1;
    }
    for (size_t i = 0; i < left.count; i++) {
        if (left.items[i] != right.items[i]) {
            return left.items[i]->rank < right.items[i]->rank ? -1 : 1;
        }
    }
    return 0;
}

bool monomial_equal(Monomial left, Monomial right) {
    return compare_monomials(left, right) == 0;
}

static Monomial multiply_monomials(Monomial left, Monomial right) {
    Monomial product = {0};
    size_t next = 0;
    FOR_EACH (factor, left) {
        while (next < right.count && right.items[next]->rank < (*factor)->rank) {
            LIST_APPEND(&product, right.items[next++]);
        }
        LIST_APPEND(&product, *factor);
    }
    while (next < right.count) {
        LIST_APPEND(&product, right.items[next++]);
    }
    return product;
}

Polynomial polynomial_term(Term term) {
    Polynomial result = {0};
    if (term.coefficient != 0) {
        LIST_APPEND(&result, term);
    }
    return result;
}

Polynomial polynomial_constant(int64_t value) {
    return polynomial_term((Term){.coefficient = value});
}

Polynomial polynomial_atom(const IrExpression *expression) {
    Term term = {.coefficient = 1};
    LIST_APPEND(&term.factors, atom_for(expression));
    return polynomial_term(term);
}

Polynomial polynomial_add(Polynomial left, Polynomial right) {
    Polynomial sum = {0};
    size_t next = 0;
    FOR_EACH (term, left) {
        while (next < right.count &&
               compare_monomials(right.items[next].factors, term->factors) < 0) {
            LIST_APPEND(&sum, right.items[next++]);
        }
        Term merged = *term;
        if (next < right.count && monomial_equal(right.items[next].factors, term->factors)) {
            merged.coefficient =
                (int64_t)((uint64_t)merged.coefficient + (uint64_t)right.items[next++].coefficient);
        }
        if (merged.coefficient != 0) {
            LIST_APPEND(&sum, merged);
        }
    }
    while (next < right.count) {
        LIST_APPEND(&sum, right.items[next++]);
    }
    return sum;
}

static Polynomial multiply_by_term(Polynomial polynomial, Term factor) {
    Polynomial product = {0};
    FOR_EACH (term, polynomial) {
        const int64_t coefficient = wrapping_product(term->coefficient, factor.coefficient);
        if (coefficient != 0) {
            LIST_APPEND(&product,
                        (Term){coefficient, multiply_monomials(term->factors, factor.factors)});
        }
    }
    return product;
}

Polynomial polynomial_scale(Polynomial polynomial, int64_t factor) {
    return multiply_by_term(polynomial, (Term){.coefficient = factor});
}

Polynomial polynomial_subtract(Polynomial left, Polynomial right) {
    return polynomial_add(left, polynomial_scale(right, -1));
}

Polynomial polynomial_multiply(Polynomial left, Polynomial right) {
    Polynomial product = {0};
    FOR_EACH (term, right) {
        product = polynomial_add(product, multiply_by_term(left, *term));
    }
    return product;
}

/* The quotient's coefficient is rounded towards zero, and is 0 if the factors do not divide. */
static Term divide_terms(Term dividend, Term divisor) {
    Term quotient = {0};
    size_t next = 0;
    FOR_EACH (factor, dividend.factors) {
        if (next < divisor.factors.count && divisor.factors.items[next] == *factor) {
            next++;
        } else {
            LIST_APPEND(&quotient.factors, *factor);
        }
    }
    if (next == divisor.factors.count && dividend.coefficient != INT64_MIN) {
        quotient.coefficient = dividend.coefficient / divisor.coefficient;
    }
    return quotient;
}

Polynomial polynomial_divide(Polynomial dividend, Polynomial divisor, Polynomial *remainder) {
    Polynomial quotient = {0};
    size_t next = 0;
    for (int step = 0; next < dividend.count && step < MOST_DIVISION_STEPS; step++) {
        const Term part = divide_terms(dividend.items[next], divisor.items[0]);
        if (part.coefficient == 0) {
            next++;
        } else {
            quotient = polynomial_add(quotient, polynomial_term(part));
            dividend = polynomial_subtract(dividend, multiply_by_term(divisor, part));
        }
    }
    *remainder = dividend;
    return quotient;
}

bool polynomial_is_constant(Polynomial polynomial, int64_t *value) {
    if (polynomial.count > 0 && polynomial.items[0].factors.count > 0) {
        return false;
    }
    *value = polynomial.count == 0 ? 0 : polynomial.items[0].coefficient;
    return true;
}

bool polynomial_equal(Polynomial left, Polynomial right) {
    bool is_equal = left.count == right.count;
    for (size_t i = 0; is_equal && i < left.count; i++) {
        is_equal = left.items[i].coefficient == right.items[i].coefficient &&
                   monomial_equal(left.items[i].factors, right.items[i].factors);
    }
    return is_equal;
}

/* ---- From expressions ----
 *
 * Sums and products commute with reduction modulo 2^w, so wrapping arithmetic of one width needs no
 * care until its value is widened or used. Only there does it matter whether the polynomial fits.
 */

typedef Polynomial Conversion(const IrExpression *expression, WrapList *wraps);

static bool is_plain_integer(const IrType *type) {
    return type->kind == IR_TYPE_INTEGER && type->size <= (int64_t)sizeof(int64_t);
}

static bool is_small_shift(const IrExpression *expression) {
    const IrExpression *count = expression->operands.items[1];
    return expression->operation == IR_SHIFT_LEFT && count->kind == IR_INTEGER &&
           count->integer >= 0 && count->integer < 31;
}

static bool is_arithmetic(const IrExpression *expression) {
    if (expression->kind == IR_UNARY) {
        return expression->operation == IR_NEGATE;
    }
    return expression->kind == IR_BINARY &&
           (expression->operation == IR_ADD || expression->operation == IR_SUBTRACT ||
            expression->operation == IR_MULTIPLY || is_small_shift(expression));
}

static bool is_integer_conversion(const IrExpression *expression) {
    return expression->kind == IR_CONVERT && is_plain_integer(expression->operands.items[0]->type);
}

static Polynomial convert_arithmetic(const IrExpression *expression, Conversion *convert,
                                     WrapList *wraps) {
    const Polynomial left = convert(expression->operands.items[0], wraps);
    if (expression->operation == IR_NEGATE) {
        return polynomial_scale(left, -1);
    }
    if (expression->operation == IR_SHIFT_LEFT) {
        return polynomial_scale(left, INT64_C(1) << expression->operands.items[1]->integer);
    }
    const Polynomial right = convert(expression->operands.items[1], wraps);
    if (expression->operation == IR_MULTIPLY) {
        return left.count * right.count > MOST_TERMS ? polynomial_atom(expression)
                                                     : polynomial_multiply(left, right);
    }
    return expression->operation == IR_ADD ? polynomial_add(left, right)
                                           : polynomial_subtract(left, right);
}

static Polynomial convert_modulo(const IrExpression *expression, WrapList *wraps) {
    if (expression->kind == IR_INTEGER) {
        const bool is_word = expression->type->size == (int64_t)sizeof(int32_t);
        return polynomial_constant(is_word ? (int32_t)expression->integer : expression->integer);
    }
    if (is_integer_conversion(expression)) {
        const IrExpression *operand = expression->operands.items[0];
        return operand->type->size < expression->type->size ? polynomial_of(operand, wraps)
                                                            : convert_modulo(operand, wraps);
    }
    return is_arithmetic(expression) ? convert_arithmetic(expression, convert_modulo, wraps)
                                     : polynomial_atom(expression);
}

Polynomial polynomial_modulo(const IrExpression *expression) {
    return convert_modulo(expression, NULL);
}

Polynomial polynomial_of(const IrExpression *expression, WrapList *wraps) {
    const IrType *type = expression->type;
    if (expression->kind == IR_INTEGER) {
        return polynomial_constant(expression->integer);
    }
    if (!is_plain_integer(type) ||
        !(is_arithmetic(expression) || is_integer_conversion(expression))) {
        return polynomial_atom(expression);
    }
    if (type->size == (int64_t)sizeof(int64_t)) {
        return convert_modulo(expression, wraps);
    }
    if (expression->kind == IR_CONVERT) {
        const IrExpression *operand = expression->operands.items[0];
        if (operand->type->size < type->size && (type->is_signed || !operand->type->is_signed)) {
            return polynomial_of(operand, wraps);
        }
    } else if (type->is_signed) {
        return convert_arithmetic(expression, polynomial_of, wraps);
    }
    if (wraps == NULL) {
        return polynomial_atom(expression);
    }
    const Polynomial value = convert_modulo(expression, wraps);
    LIST_APPEND(wraps, (Wrap){value, type});
    return value;
}

/* ---- To expressions ---- */

static const IrExpression *term_expression(Term term) {
    const IrExpression *product = ir_size(term.coefficient);
    FOR_EACH (factor, term.factors) {
        const IrExpression *value = ir_convert(ir_int64(), (*factor)->expression);
        product = ir_is_integer(product, 1) ? value : ir_binary(IR_MULTIPLY, product, value);
    }
    return product;
}

const IrExpression *polynomial_expression(Polynomial polynomial) {
    const IrExpression *sum = NULL;
    FOR_EACH (term, polynomial) {
        if (term->coefficient > 0) {
            const IrExpression *value = term_expression(*term);
            sum = sum == NULL ? value : ir_binary(IR_ADD, sum, value);
        }
    }
    FOR_EACH (term, polynomial) {
        if (term->coefficient < 0) {
            const IrExpression *value =
                term_expression((Term){wrapping_product(term->coefficient, -1), term->factors});
            sum = sum == NULL ? ir_unary(IR_NEGATE, value) : ir_binary(IR_SUBTRACT, sum, value);
        }
    }
    return sum == NULL ? ir_size(0) : sum;
}
