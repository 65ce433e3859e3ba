/* Builds isl sets from closed conditions, and defines the atoms that are piecewise affine. */
#include "analysis/space.h"

#include "ir/walk.h"

#include <glib.h>
#include <isl/id.h>
#include <isl/options.h>
#include <isl/space.h>
#include <isl/val.h>

/* About 0.2 s. Counting operations keeps the result independent of the machine. */
enum { QUOTA = 250000 };

/* A set in more pieces takes no further disjunction, which only makes it larger. */
enum { MOST_PIECES = 24 };

static isl_ctx *library(void) {
    static isl_ctx *context;
    if (context == NULL) {
        context = isl_ctx_alloc();
        isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(context, QUOTA);
    }
    return context;
}

void begin_question(void) {
    isl_ctx_reset_operations(library());
    isl_ctx_reset_error(library());
}

bool is_surely_empty(isl_set *set) {
    return isl_set_is_empty(set) == isl_bool_true;
}

static const Atom *monomial_atom(Monomial factors) {
    if (factors.count == 1) {
        return factors.items[0];
    }
    const IrExpression *product = polynomial_expression(polynomial_term((Term){1, factors}));
    return polynomial_atom(product).items[0].factors.items[0];
}

/* isl hashes a name where there is one, and else the pointer. */
static isl_id *monomial_id(Monomial factors) {
    return isl_id_alloc(library(), NULL, (void *)monomial_atom(factors));
}

static isl_aff *affine_on(isl_space *space, Polynomial polynomial) {
    FOR_EACH (term, polynomial) {
        if (term->factors.count > 0) {
            space = isl_space_add_param_id(space, monomial_id(term->factors));
        }
    }
    isl_aff *affine = isl_aff_zero_on_domain_space(isl_space_copy(space));
    FOR_EACH (term, polynomial) {
        isl_val *coefficient = isl_val_int_from_si(library(), term->coefficient);
        if (term->factors.count == 0) {
            affine = isl_aff_set_constant_val(affine, coefficient);
            continue;
        }
        isl_id *id = monomial_id(term->factors);
        affine = isl_aff_set_coefficient_val(
            affine, isl_dim_param, isl_space_find_dim_by_id(space, isl_dim_param, id), coefficient);
        isl_id_free(id);
    }
    isl_space_free(space);
    return affine;
}

isl_set *where(isl_set *set, Polynomial left, IrOperator comparison, Polynomial right) {
    static isl_set *(*const comparisons[])(isl_aff *, isl_aff *) = {
        [IR_EQUAL] = isl_aff_eq_set,   [IR_NOT_EQUAL] = isl_aff_ne_set,
        [IR_LESS] = isl_aff_lt_set,    [IR_LESS_EQUAL] = isl_aff_le_set,
        [IR_GREATER] = isl_aff_gt_set, [IR_GREATER_EQUAL] = isl_aff_ge_set,
    };
    if (set == NULL) {
        return NULL;
    }
    isl_aff *first = affine_on(isl_set_get_space(set), left);
    isl_aff *second = affine_on(isl_aff_get_domain_space(first), right);
    first = isl_aff_align_params(first, isl_aff_get_domain_space(second));
    return isl_set_intersect(set, comparisons[comparison](first, second));
}

isl_set *fixed_part(isl_set *set) {
    for (isl_size i = isl_set_dim(set, isl_dim_param); set != NULL && i-- > 0;) {
        isl_id *id = isl_set_get_dim_id(set, isl_dim_param, (unsigned)i);
        const Atom *atom = isl_id_get_user(id);
        isl_id_free(id);
        if (atom != NULL && variance_of(atom->expression) != VARIANCE_FIXED) {
            set = isl_set_project_out(set, isl_dim_param, (unsigned)i, 1);
        }
    }
    return set;
}

isl_set *values_of(isl_set *set, Polynomial polynomial) {
    if (set == NULL) {
        return NULL;
    }
    isl_aff *value = affine_on(isl_set_get_space(set), polynomial);
    isl_set *graph = isl_set_from_multi_aff(isl_multi_aff_from_aff(value));
    return fixed_part(isl_set_intersect_params(graph, set));
}

/* ---- Conditions ---- */

static void note_atoms(Domain *domain, Polynomial polynomial) {
    FOR_EACH (term, polynomial) {
        if (term->factors.count == 0) {
            continue;
        }
        const Atom *atom = monomial_atom(term->factors);
        bool is_known = false;
        FOR_EACH (known, domain->atoms) {
            is_known |= *known == atom;
        }
        if (!is_known) {
            LIST_APPEND(&domain->atoms, atom);
        }
    }
}

static isl_set *either(isl_set *left, isl_set *right) {
    return isl_set_coalesce(isl_set_union(left, right));
}

static IrOperator opposite(IrOperator comparison) {
    static const IrOperator opposites[] = {
        [IR_EQUAL] = IR_NOT_EQUAL,    [IR_NOT_EQUAL] = IR_EQUAL,    [IR_LESS] = IR_GREATER_EQUAL,
        [IR_LESS_EQUAL] = IR_GREATER, [IR_GREATER] = IR_LESS_EQUAL, [IR_GREATER_EQUAL] = IR_LESS,
    };
    return opposites[comparison];
}

/* Unsigned 64-bit values are read as signed, so the negative ones come after all the others. */
static isl_set *where_unsigned(isl_set *set, Polynomial left, IrOperator comparison,
                               Polynomial right) {
    const Polynomial zero = {0};
    const bool is_less = comparison <= IR_LESS_EQUAL;
    const Polynomial low = is_less ? left : right;
    const Polynomial high = is_less ? right : left;
    isl_set *ordered = where(isl_set_copy(set), left, comparison, right);
    isl_set *small = where(isl_set_copy(ordered), low, IR_GREATER_EQUAL, zero);
    isl_set *large = where(ordered, high, IR_LESS, zero);
    isl_set *mixed = where(where(set, low, IR_GREATER_EQUAL, zero), high, IR_LESS, zero);
    return either(either(small, large), mixed);
}

static isl_set *where_compared(Domain *domain, isl_set *set, const IrExpression *comparison,
                               bool holds) {
    const IrExpression *const *sides = comparison->operands.items;
    const IrOperator operation = holds ? comparison->operation : opposite(comparison->operation);
    const Polynomial left = polynomial_of(sides[0], NULL);
    const Polynomial right = polynomial_of(sides[1], NULL);
    const bool is_unsigned =
        !sides[0]->type->is_signed && sides[0]->type->size == 8 && operation >= IR_LESS;
    if ((is_unsigned || operation == IR_NOT_EQUAL) && isl_set_n_basic_set(set) > MOST_PIECES) {
        domain->is_exact = false;
        return set;
    }
    note_atoms(domain, left);
    note_atoms(domain, right);
    if (is_unsigned) {
        return where_unsigned(set, left, operation, right);
    }
    set = where(set, left, operation, right);
    return operation == IR_NOT_EQUAL ? isl_set_coalesce(set) : set;
}

static bool is_word(const IrExpression *expression) {
    return expression->type->kind == IR_TYPE_INTEGER && expression->type->size <= 8;
}

static isl_set *where_true(Domain *domain, isl_set *set, const IrExpression *condition,
                           bool holds) {
    const IrExpression *const *operands = condition->operands.items;
    const bool is_binary = condition->kind == IR_BINARY;
    if (condition->kind == IR_UNARY && condition->operation == IR_NOT) {
        return where_true(domain, set, operands[0], !holds);
    }
    if (is_binary && condition->operation == (holds ? IR_AND : IR_OR)) {
        return where_true(domain, where_true(domain, set, operands[0], holds), operands[1], holds);
    }
    if (is_binary && condition->operation == (holds ? IR_OR : IR_AND) &&
        isl_set_n_basic_set(set) <= MOST_PIECES) {
        isl_set *first = where_true(domain, isl_set_copy(set), operands[0], holds);
        return either(first, where_true(domain, set, operands[1], holds));
    }
    if (is_binary && condition->operation >= IR_EQUAL && condition->operation <= IR_GREATER_EQUAL &&
        is_word(operands[0])) {
        return where_compared(domain, set, condition, holds);
    }
    if (condition->kind == IR_CONVERT && is_word(operands[0]) &&
        variance_of(condition) != VARIANCE_FIXED) {
        return where_true(domain, set,
                          ir_binary(IR_NOT_EQUAL, operands[0], ir_integer(operands[0]->type, 0)),
                          holds);
    }
    if (variance_of(condition) == VARIANCE_VARYING) {
        domain->is_exact = false;
        return set;
    }
    const Polynomial truth = polynomial_of(condition, NULL);
    note_atoms(domain, truth);
    return where(set, truth, holds ? IR_GREATER : IR_LESS_EQUAL, (Polynomial){0});
}

/* ---- Definitions of atoms ----
 *
 * Each is a condition that some value of the atom meets whatever its operands are, so that adding
 * it never takes a point from a domain. */

int64_t type_minimum(const IrType *type) {
    return type->is_signed ? -(INT64_C(1) << (type->size * 8 - 1)) : 0;
}

int64_t type_maximum(const IrType *type) {
    return (INT64_C(1) << (type->size * 8 - (type->is_signed ? 1 : 0))) - 1;
}

static const IrExpression *wide(const IrExpression *value) {
    return ir_convert(ir_int64(), value);
}

static const IrExpression *between(const IrExpression *low, const IrExpression *value,
                                   const IrExpression *high) {
    return ir_binary(IR_AND, ir_binary(IR_LESS_EQUAL, low, value),
                     ir_binary(IR_LESS_EQUAL, value, high));
}

static const IrExpression *by_cases(const IrExpression *condition, const IrExpression *if_true,
                                    const IrExpression *if_false) {
    return ir_binary(IR_OR, ir_binary(IR_AND, condition, if_true),
                     ir_binary(IR_AND, ir_unary(IR_NOT, condition), if_false));
}

static const IrExpression *chosen(const IrExpression *atom, const IrExpression *condition,
                                  const IrExpression *if_true, const IrExpression *if_false) {
    return by_cases(condition, ir_binary(IR_EQUAL, wide(atom), wide(if_true)),
                    ir_binary(IR_EQUAL, wide(atom), wide(if_false)));
}

static const IrExpression *is_natural(const IrExpression *value) {
    return ir_binary(IR_GREATER_EQUAL, wide(value), ir_size(0));
}

static const IrExpression *quotient_definition(const IrExpression *atom, int64_t divisor,
                                               bool rounds_down) {
    const IrExpression *dividend = atom->operands.items[0];
    const IrExpression *excess = ir_binary(IR_SUBTRACT, wide(dividend),
                                           ir_binary(IR_MULTIPLY, wide(atom), ir_size(divisor)));
    const IrExpression *down = between(ir_size(0), excess, ir_size(divisor - 1));
    return rounds_down ? down
                       : by_cases(is_natural(dividend), down,
                                  between(ir_size(1 - divisor), excess, ir_size(0)));
}

static const IrExpression *remainder_bounds(const IrExpression *atom) {
    const IrExpression *divisor = wide(atom->operands.items[1]);
    const IrExpression *largest = ir_binary(IR_SUBTRACT, divisor, ir_size(1));
    const IrExpression *bounds = between(ir_size(0), wide(atom), largest);
    if (atom->type->is_signed) {
        bounds = by_cases(is_natural(atom->operands.items[0]), bounds,
                          between(ir_unary(IR_NEGATE, largest), wide(atom), ir_size(0)));
    }
    return by_cases(is_natural(largest), bounds,
                    between(divisor, wide(atom), ir_unary(IR_NEGATE, divisor)));
}

/* Null if nothing is known. Clears `is_exact` if the definition allows several values. */
static const IrExpression *binary_definition(const IrExpression *atom, bool *is_exact) {
    const IrExpression *left = atom->operands.items[0];
    const IrExpression *right = atom->operands.items[1];
    const int64_t constant = right->kind == IR_INTEGER ? right->integer : 0;
    switch (atom->operation) {
    case IR_MINIMUM:
        return chosen(atom, ir_binary(IR_LESS, left, right), left, right);
    case IR_MAXIMUM:
        return chosen(atom, ir_binary(IR_LESS, left, right), right, left);
    case IR_DIVIDE:
        return constant > 0 ? quotient_definition(atom, constant, false) : NULL;
    case IR_SHIFT_RIGHT:
        return constant > 0 && constant < 31
                   ? quotient_definition(atom, INT64_C(1) << constant, true)
                   : NULL;
    case IR_REMAINDER:
        if (constant > 0 && (atom->type->is_signed || atom->type->size < 8)) {
            const IrExpression *multiple =
                ir_binary(IR_MULTIPLY, wide(ir_binary(IR_DIVIDE, left, right)), wide(right));
            return ir_binary(IR_EQUAL, wide(atom), ir_binary(IR_SUBTRACT, wide(left), multiple));
        }
        *is_exact = false;
        return remainder_bounds(atom);
    case IR_BIT_AND:
        *is_exact = false;
        return ir_binary(IR_OR, ir_unary(IR_NOT, is_natural(right)),
                         between(ir_size(0), wide(atom), wide(right)));
    default:
        return NULL;
    }
}

static isl_set *within_type(isl_set *set, Polynomial value, const IrType *type) {
    set = where(set, value, IR_GREATER_EQUAL, polynomial_constant(type_minimum(type)));
    return where(set, value, IR_LESS_EQUAL, polynomial_constant(type_maximum(type)));
}

bool always_fits(const Domain *domain, Wrap wrap) {
    Domain typed = copy_domain(domain);
    note_atoms(&typed, wrap.value);
    FOR_EACH (atom, typed.atoms) {
        const IrExpression *value = (*atom)->expression;
        if (is_word(value) && value->type->size < 8) {
            typed.set = within_type(typed.set, polynomial_atom(value), value->type);
        }
    }
    isl_set *fitting = within_type(isl_set_copy(typed.set), wrap.value, wrap.type);
    const bool fits = isl_set_is_subset(typed.set, fitting) == isl_bool_true;
    isl_set_free(fitting);
    isl_set_free(typed.set);
    return fits;
}

/* Of arithmetic that may wrap; null for another atom. */
static const IrExpression *wrap_definition(Domain *domain, const IrExpression *atom) {
    const Polynomial value = polynomial_modulo(atom);
    if (atom->type->size >= 8 || polynomial_equal(value, polynomial_atom(atom))) {
        return NULL;
    }
    const IrExpression *unwrapped = polynomial_expression(value);
    if (always_fits(domain, (Wrap){value, atom->type})) {
        domain->set = where(domain->set, polynomial_atom(atom), IR_EQUAL, value);
        note_atoms(domain, value);
        return ir_boolean(true);
    }
    const IrExpression *low = ir_size(type_minimum(atom->type));
    const IrExpression *high = ir_size(type_maximum(atom->type));
    domain->is_exact = false;
    return ir_binary(IR_OR, ir_unary(IR_NOT, between(low, unwrapped, high)),
                     ir_binary(IR_EQUAL, wide(atom), unwrapped));
}

static const IrExpression *definition_of(Domain *domain, const IrExpression *atom) {
    const IrExpression *const *operands = atom->operands.items;
    if (!is_word(atom)) {
        return NULL;
    }
    if (atom->kind == IR_SELECT) {
        return chosen(atom, operands[0], operands[1], operands[2]);
    }
    if (atom->kind == IR_CONVERT && operands[0]->type->kind == IR_TYPE_BOOL) {
        return chosen(atom, operands[0], ir_size(1), ir_size(0));
    }
    const IrExpression *definition =
        atom->kind == IR_BINARY ? binary_definition(atom, &domain->is_exact) : NULL;
    return definition != NULL ? definition : wrap_definition(domain, atom);
}

static void define_new_atoms(Domain *domain) {
    while (domain->defined < domain->atoms.count) {
        const IrExpression *atom = domain->atoms.items[domain->defined++]->expression;
        if (variance_of(atom) == VARIANCE_FIXED || is_counter(atom)) {
            continue;
        }
        const IrExpression *definition = definition_of(domain, atom);
        if (definition == NULL) {
            domain->is_exact = false;
        } else {
            domain->set = where_true(domain, domain->set, definition, true);
        }
    }
}

void define_atoms(Domain *domain, Polynomial polynomial) {
    note_atoms(domain, polynomial);
    define_new_atoms(domain);
}

void require_condition(Domain *domain, const IrExpression *closed_condition) {
    domain->set = where_true(domain, domain->set, closed_condition, true);
    define_new_atoms(domain);
}

/* ---- Domains ---- */

Domain copy_domain(const Domain *domain) {
    Domain copy = *domain;
    copy.set = isl_set_copy(domain->set);
    copy.atoms.capacity = 0;
    return copy;
}

void intersect_domains(Domain *domain, Domain other) {
    FOR_EACH (atom, other.atoms) {
        note_atoms(domain, polynomial_atom((*atom)->expression));
    }
    domain->defined = domain->atoms.count;
    domain->is_exact &= other.is_exact;
    domain->set = isl_set_intersect(domain->set, other.set);
}

/* A context that costs too much is known by the one outside it alone. Each has its own quota, so
 * this comes before the question that it serves. */
Domain context_domain(const Context *context, bool is_twin) {
    static GHashTable *known[2];
    if (context == NULL) {
        begin_question();
        return (Domain){.set = isl_set_universe(isl_space_params_alloc(library(), 0)),
                        .is_exact = true};
    }
    if (known[is_twin] == NULL) {
        known[is_twin] = g_hash_table_new(NULL, NULL);
    }
    Domain *domain = g_hash_table_lookup(known[is_twin], context);
    if (domain == NULL) {
        Domain outer = context_domain(context->outer, is_twin);
        domain = NEW(Domain);
        *domain = copy_domain(&outer);
        require_condition(domain, is_twin ? twin_of(context->condition) : context->condition);
        domain->is_exact &= !context->is_unsure;
        if (domain->set == NULL) {
            *domain = outer;
            domain->is_exact = false;
        } else {
            isl_set_free(outer.set);
        }
        g_hash_table_insert(known[is_twin], (gpointer)context, domain);
    }
    begin_question();
    return copy_domain(domain);
}
