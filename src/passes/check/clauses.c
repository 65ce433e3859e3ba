/* The arguments of clauses: sizes (2.5.10 to 2.5.12, 2.9.2 to 2.9.4), and the variables of
 * private, firstprivate and reduction (2.5.13 to 2.5.15, 2.9.10, 2.9.11). */
#include "ir/walk.h"
#include "passes/check/check.h"
#include "support/severity.h"

static void check_positive(const IrExpression *size, const char *clause, Position position) {
    if (size != NULL && size->kind == IR_INTEGER && size->integer <= 0)
        report_error(position, "the argument of '%s' must be positive", clause);
}

static void check_construct_sizes(IrConstruct *construct) {
    FOR_EACH (gangs, construct->gangs)
        check_positive(*gangs, "num_gangs", construct->position);
    check_positive(construct->workers, "num_workers", construct->position);
    check_positive(construct->vector_length, "vector_length", construct->position);
    if (construct->kind == IR_KERNELS && construct->gangs.count > 1) {
        report_error(construct->position, "'num_gangs' on 'kernels' takes one argument");
        construct->gangs.count = 1;
    }
}

/* Existing programs give sizes where the specification has none, so that is only a departure. */
static void check_level_size(const Scope *scope, const IrExpression *size, const char *clause,
                             bool construct_has_size, Position position) {
    check_positive(size, clause, position);
    if (size == NULL || !scope->strict)
        return;
    if (!is_in_construct(scope, IR_KERNELS))
        report_departure(position, "the specification allows a size in '%s' only inside 'kernels'",
                         clause);
    else if (construct_has_size)
        report_departure(position,
                         "the specification allows no size in '%s' when 'kernels' has one", clause);
}

static void check_loop_sizes(const Scope *scope, const IrLoopClauses *clauses) {
    const IrConstruct *construct = scope->construct != NULL ? scope->construct : &(IrConstruct){0};
    Position position = clauses->position;
    check_level_size(scope, clauses->gangs, "gang", construct->gangs.count > 0, position);
    check_level_size(scope, clauses->workers, "worker", construct->workers != NULL, position);
    check_level_size(scope, clauses->vector_length, "vector", construct->vector_length != NULL,
                     position);
    FOR_EACH (size, clauses->tile)
        check_positive(*size, "tile", position);
    if (scope->strict && clauses->reductions.count > 0 && (clauses->levels & IR_GANG) &&
        (clauses->gang_dimension > 1 || construct->gangs.count > 1))
        report_departure(position, "the specification allows no 'reduction' on a 'gang' loop with "
                                   "gangs of several dimensions");
}

/* The type, or the type of a member, that the operator does not take; null if there is none. */
static const IrType *unfit_type(IrOperator operation, const IrType *type) {
    type = ir_type_element(type);
    if (type->kind == IR_TYPE_RECORD) {
        FOR_EACH (field, type->fields) {
            const IrType *unfit = unfit_type(operation, (*field)->type);
            if (unfit != NULL)
                return unfit;
        }
        return NULL;
    }
    bool is_bitwise = operation == IR_BIT_AND || operation == IR_BIT_OR || operation == IR_BIT_XOR;
    bool orders = operation == IR_MINIMUM || operation == IR_MAXIMUM;
    bool fits = ir_type_is_integral(type) || (type->kind == IR_TYPE_REAL && !is_bitwise) ||
                (type->kind == IR_TYPE_COMPLEX && !is_bitwise && !orders);
    return fits ? NULL : type;
}

static bool check_reduction_type(const IrReduction *reduction) {
    const IrPrivate *item = &reduction->item;
    const IrType *type = item->variable->type;
    bool is_pointer = type->kind == IR_TYPE_POINTER;
    const IrType *unfit =
        unfit_type(reduction->operation, is_pointer && item->length != NULL ? type->element : type);
    const char *name = ir_reduction_text(reduction->operation);
    if (is_pointer && item->length == NULL) {
        report_error(item->position,
                     "the 'reduction' variable '%s' is a pointer; name a section, as in '%s[0:n]'",
                     item->text, item->text);
    } else if (unfit != NULL) {
        report_error(item->position,
                     "the 'reduction' operator '%s' does not apply to '%s', which %s '%s'", name,
                     item->text, unfit == type ? "has the type" : "holds values of the type",
                     ir_type_text(unfit));
    } else if (item->variable->is_constant && !is_pointer) {
        report_error(item->position, "the 'reduction' variable '%s' is constant", item->text);
    } else {
        return true;
    }
    return false;
}

/* A variable as one clause names it. */
typedef struct {
    const IrPrivate *item;
    const char *clause;
    const IrReduction *reduction; /* or null */
} Naming;

typedef LIST(Naming) NamingList;

static bool surely_overlap(const IrPrivate *left, const IrPrivate *right) {
    if (left->variable != right->variable)
        return false;
    if (left->length == NULL || right->length == NULL || left->lower == right->lower)
        return true;
    return left->lower != NULL && right->lower != NULL && ir_equal(left->lower, right->lower);
}

static bool is_same_clause(const Naming *left, const Naming *right) {
    return left->clause == right->clause &&
           (left->reduction == NULL || right->reduction == NULL ||
            left->reduction->operation == right->reduction->operation);
}

static const char *clause_text(const Naming *naming) {
    if (naming->reduction == NULL)
        return naming->clause;
    return arena_format("reduction(%s)", ir_reduction_text(naming->reduction->operation));
}

/* Returns whether the item stays. One that only repeats an earlier one is dropped. */
static bool add_naming(NamingList *directive, Naming naming) {
    FOR_EACH (earlier, *directive) {
        if (!surely_overlap(earlier->item, naming.item))
            continue;
        if (!is_same_clause(earlier, &naming)) {
            report_error(naming.item->position, "'%s' cannot be in both '%s' and '%s'",
                         naming.item->variable->name, clause_text(earlier), clause_text(&naming));
            return false;
        }
        if (earlier->item->length == NULL ||
            (naming.item->length != NULL && ir_equal(earlier->item->length, naming.item->length)))
            return false;
    }
    LIST_APPEND(directive, naming);
    return true;
}

static void check_privates(NamingList *directive, IrPrivateList *items, const char *clause) {
    IrPrivateList kept = {0};
    FOR_EACH (item, *items) {
        if (add_naming(directive, (Naming){item, clause, NULL}))
            LIST_APPEND(&kept, *item);
    }
    *items = kept;
}

/* The clauses of a directive, and of those round it. */
typedef struct Enclosure {
    NamingList namings;
    const struct Enclosure *outer;
} Enclosure;

static bool agrees_with_enclosing(const Enclosure *enclosure, const Naming *naming) {
    for (; enclosure != NULL; enclosure = enclosure->outer) {
        FOR_EACH (outer, enclosure->namings) {
            if (!surely_overlap(outer->item, naming->item))
                continue;
            if (outer->reduction == NULL || is_same_clause(outer, naming))
                return true;
            report_error(naming->item->position,
                         "'%s' is in '%s' here, but in '%s' on the enclosing construct",
                         naming->item->variable->name, clause_text(naming), clause_text(outer));
            return false;
        }
    }
    return true;
}

static void check_reductions(Enclosure *enclosure, IrReductionList *reductions,
                             const IrVariable *index) {
    static const char clause[] = "reduction";
    IrReductionList kept = {0};
    FOR_EACH (reduction, *reductions) {
        Naming naming = {&reduction->item, clause, reduction};
        if (reduction->item.variable == index) {
            report_error(reduction->item.position, "the loop's index '%s' cannot be in 'reduction'",
                         reduction->item.text);
        } else if (check_reduction_type(reduction) &&
                   agrees_with_enclosing(enclosure->outer, &naming) &&
                   add_naming(&enclosure->namings, naming)) {
            LIST_APPEND(&kept, *reduction);
        }
    }
    *reductions = kept;
}

static void check_statement(const Scope *scope, IrStatement *statement, const Enclosure *outer) {
    Enclosure enclosure = {.outer = outer};
    if (statement->kind == IR_LOOP) {
        IrLoopClauses *clauses = &statement->loop->clauses;
        check_loop_sizes(scope, clauses);
        check_privates(&enclosure.namings, &clauses->privates, "private");
        check_reductions(&enclosure, &clauses->reductions, statement->loop->index);
    }
    IrStatementList children = ir_children(statement);
    FOR_EACH (child, children)
        check_statement(scope, *child, &enclosure);
}

void check_clauses(const Scope *scope) {
    Enclosure enclosure = {0};
    IrConstruct *construct = scope->construct;
    if (construct != NULL) {
        check_construct_sizes(construct);
        check_privates(&enclosure.namings, &construct->privates, "private");
        check_privates(&enclosure.namings, &construct->firstprivates, "firstprivate");
        check_reductions(&enclosure, &construct->reductions, NULL);
    }
    check_statement(scope, scope->body, &enclosure);
}
