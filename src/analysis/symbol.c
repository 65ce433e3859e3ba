/* Makes symbols, and sorts the terms of polynomials by how they vary. */
#include "analysis/symbol.h"

#include "ir/walk.h"

#include <glib.h>
#include <stdlib.h>

static GHashTable *symbol_table(void) {
    static GHashTable *table;
    if (table == NULL) {
        table = g_hash_table_new(NULL, NULL);
    }
    return table;
}

Symbol *new_symbol(const char *name, const IrType *type, Variance variance) {
    Symbol *symbol = NEW(Symbol);
    symbol->variable = ir_new_variable(name, type, IR_STORAGE_LOCAL, NO_POSITION);
    symbol->variance = variance;
    symbol->origins.is_anywhere = true;
    g_hash_table_insert(symbol_table(), symbol->variable, symbol);
    return symbol;
}

const Symbol *find_symbol(const IrVariable *variable) {
    return g_hash_table_lookup(symbol_table(), variable);
}

static bool note_variance(const IrExpression *expression, void *context) {
    Variance *variance = context;
    const Symbol *symbol =
        expression->kind == IR_VARIABLE ? find_symbol(expression->variable) : NULL;
    if (symbol != NULL && symbol->variance > *variance) {
        *variance = symbol->variance;
    }
    return true;
}

Variance variance_of(const IrExpression *closed) {
    Variance variance = VARIANCE_FIXED;
    ir_visit_expression(closed, note_variance, &variance);
    return variance;
}

bool is_counter(const IrExpression *closed) {
    const Symbol *symbol = closed->kind == IR_VARIABLE ? find_symbol(closed->variable) : NULL;
    return symbol != NULL && symbol->is_counter;
}

static const IrExpression *use_twin(const IrExpression *expression, void *context) {
    (void)context;
    Symbol *symbol = expression->kind == IR_VARIABLE
                         ? g_hash_table_lookup(symbol_table(), expression->variable)
                         : NULL;
    if (symbol == NULL || symbol->variance != VARIANCE_VARYING) {
        return expression;
    }
    if (symbol->twin == NULL) {
        symbol->twin =
            new_symbol(symbol->variable->name, expression->type, VARIANCE_VARYING)->variable;
    }
    return ir_use(symbol->twin);
}

const IrExpression *twin_of(const IrExpression *closed) {
    return ir_rewrite(closed, use_twin, NULL);
}

static bool has_atom(Polynomial polynomial, const IrExpression *expression) {
    FOR_EACH (term, polynomial) {
        FOR_EACH (factor, term->factors) {
            if (ir_equal((*factor)->expression, expression)) {
                return true;
            }
        }
    }
    return false;
}

/* Replaces a % b by a - (a / b) * b, if the quotient is there too and then cancels. */
static Polynomial without_remainder(Polynomial polynomial, const IrExpression *remainder,
                                    WrapList *wraps) {
    const IrExpression *const *operands = remainder->operands.items;
    const IrExpression *quotient = ir_binary(IR_DIVIDE, operands[0], operands[1]);
    if (!has_atom(polynomial, quotient)) {
        return polynomial;
    }
    Polynomial rest;
    const Polynomial factor = polynomial_divide(polynomial, polynomial_atom(remainder), &rest);
    const Polynomial value = polynomial_subtract(
        polynomial_of(operands[0], wraps),
        polynomial_multiply(polynomial_atom(quotient), polynomial_of(operands[1], wraps)));
    const Polynomial result = polynomial_add(rest, polynomial_multiply(factor, value));
    return has_atom(result, quotient) ? polynomial : result;
}

static Polynomial without_remainders(Polynomial polynomial, WrapList *wraps) {
    FOR_EACH (term, polynomial) {
        FOR_EACH (factor, term->factors) {
            const IrExpression *atom = (*factor)->expression;
            if (atom->kind != IR_BINARY || atom->operation != IR_REMAINDER) {
                continue;
            }
            const Polynomial simpler = without_remainder(polynomial, atom, wraps);
            if (!has_atom(simpler, atom)) {
                return without_remainders(simpler, wraps);
            }
        }
    }
    return polynomial;
}

Polynomial subscript_polynomial(const IrExpression *closed, WrapList *wraps) {
    WrapList found = {0};
    const Polynomial polynomial = without_remainders(polynomial_of(closed, &found), &found);
    FOR_EACH (wrap, found) {
        WrapList repeated = {0};
        LIST_APPEND(wraps, (Wrap){without_remainders(wrap->value, &repeated), wrap->type});
    }
    return polynomial;
}

int64_t polynomial_content(Polynomial polynomial) {
    int64_t content = 0;
    FOR_EACH (term, polynomial) {
        int64_t other = term->coefficient == INT64_MIN ? 1 : llabs(term->coefficient);
        while (other != 0) {
            const int64_t remainder = content % other;
            content = other;
            other = remainder;
        }
    }
    return content;
}

/* Null if all are fixed. A counter varies more than another symbol of its variance. */
static const Atom *most_varying(Monomial factors) {
    const Atom *best = NULL;
    int best_score = 0;
    FOR_EACH (factor, factors) {
        const int score =
            2 * (int)variance_of((*factor)->expression) + is_counter((*factor)->expression);
        if (score > best_score) {
            best = *factor;
            best_score = score;
        }
    }
    return best;
}

static void add_to_axis(AxisList *axes, Polynomial coefficient, const Atom *atom) {
    const int64_t content = polynomial_content(coefficient);
    const int64_t factor = coefficient.items[0].coefficient < 0 ? -content : content;
    Polynomial remainder;
    const Axis added = {polynomial_divide(coefficient, polynomial_constant(factor), &remainder),
                        polynomial_scale(polynomial_atom(atom->expression), factor)};
    FOR_EACH (axis, *axes) {
        if (polynomial_equal(axis->stride, added.stride)) {
            axis->steps = polynomial_add(axis->steps, added.steps);
            return;
        }
    }
    LIST_APPEND(axes, added);
}

AxisList split_into_axes(Polynomial polynomial, Polynomial *rest) {
    AxisList axes = {0};
    *rest = (Polynomial){0};
    while (polynomial.count > 0) {
        const Atom *atom = most_varying(polynomial.items[0].factors);
        Polynomial part = {0};
        FOR_EACH (term, polynomial) {
            if (most_varying(term->factors) == atom) {
                LIST_APPEND(&part, *term);
            }
        }
        polynomial = polynomial_subtract(polynomial, part);
        if (atom == NULL) {
            *rest = part;
        } else {
            Polynomial remainder;
            add_to_axis(&axes,
                        polynomial_divide(part, polynomial_atom(atom->expression), &remainder),
                        atom);
        }
    }
    return axes;
}
