/* Finds dependences that a loop surely has, where dependence.c finds those that it may have. One
 * iteration must read what another writes, without having written it itself. */
#include "analysis/proof.h"

#include "analysis/collision.h"
#include "analysis/scalars.h"
#include "analysis/space.h"
#include "ir/walk.h"

/* ---- Memory ---- */

static bool is_affine(const IrSubscript *subscript) {
    WrapList wraps = {0};
    const Polynomial polynomial = subscript_polynomial(subscript_distance(subscript), &wraps);
    FOR_EACH (term, polynomial) {
        FOR_EACH (atom, term->factors) {
            if (variance_of((*atom)->expression) != VARIANCE_FIXED &&
                (term->factors.count > 1 || !is_counter((*atom)->expression)))
                return false;
        }
    }
    return true;
}

/* Whether it is known in just which iterations the access happens, and where. */
static bool is_exact(const Access *access) {
    const Location *location = &access->location;
    if (!access->is_in_focus || access->is_private || access->is_escape || access->is_by_callee ||
        access->is_partial || location->is_wild || location->base.variable == NULL ||
        find_symbol(location->base.variable) != NULL || location->path.count == 0)
        return false;
    FOR_EACH (step, location->path) {
        for (size_t side = 0; (*step)->kind == IR_ELEMENT && side < (*step)->subscripts.count;
             side++) {
            if (!is_affine(&(*step)->subscripts.items[side]))
                return false;
        }
    }
    for (const Context *context = access->context; context != NULL; context = context->outer) {
        if (context->is_unsure)
            return false;
    }
    const Domain domain = context_domain(access->context, false);
    isl_set_free(domain.set);
    return domain.is_exact;
}

static bool have_same_base(const Access *left, const Access *right) {
    return left->location.base.variable == right->location.base.variable &&
           left->location.base.is_target == right->location.base.is_target;
}

/* Whether the two differ in nothing but their subscripts. */
static bool are_alike(const Access *left, const Access *right) {
    const IrExpressionList one = left->location.path;
    const IrExpressionList other = right->location.path;
    bool is_alike = have_same_base(left, right) && one.count == other.count &&
                    !left->location.is_wild && !right->location.is_wild;
    for (size_t index = 0; is_alike && index < one.count; index++) {
        const IrExpression *first = one.items[index];
        const IrExpression *second = other.items[index];
        is_alike = first->kind == second->kind && first->type == second->type &&
                   (first->kind == IR_FIELD ? first->field == second->field
                                            : have_same_shape(first, second));
    }
    return is_alike;
}

typedef struct {
    bool are_equal;
    bool are_apart;     /* by a constant */
    bool follows_focus; /* the first one's do */
} Comparison;

static Comparison compare_subscripts(const Trace *trace, const Access *left, const Access *right) {
    Comparison result = {.are_equal = true};
    for (size_t index = 0; index < left->location.path.count; index++) {
        const IrExpression *one = left->location.path.items[index];
        const IrExpression *other = right->location.path.items[index];
        for (size_t side = 0; one->kind == IR_ELEMENT && side < one->subscripts.count; side++) {
            WrapList wraps = {0};
            const IrExpression *first = subscript_distance(&one->subscripts.items[side]);
            const IrExpression *second = subscript_distance(&other->subscripts.items[side]);
            int64_t distance = 0;
            const bool is_constant =
                polynomial_is_constant(polynomial_subtract(subscript_polynomial(first, &wraps),
                                                           subscript_polynomial(second, &wraps)),
                                       &distance);
            result.are_equal &= is_constant && distance == 0;
            result.are_apart |= is_constant && distance != 0;
            result.follows_focus |= ir_mentions(first, trace->counter);
        }
    }
    return result;
}

/* A write that comes later in the text may still run first, in an inner loop. */
static bool may_precede(const Trace *trace, const Access *write, const Access *read) {
    if (!are_alike(write, read))
        return true;
    const Comparison subscripts = compare_subscripts(trace, write, read);
    const bool run_together = write->context == read->context;
    if (write < read)
        return !(run_together && subscripts.are_apart && subscripts.follows_focus);
    return !subscripts.follows_focus && !(run_together && subscripts.are_equal);
}

static bool may_be_own_value(const Trace *trace, const Access *read) {
    FOR_EACH (write, trace->accesses) {
        if (write->is_write && write->is_in_focus && have_same_base(write, read) &&
            may_precede(trace, write, read))
            return true;
    }
    return false;
}

Dependence prove_dependence(const DependenceQuestion *question) {
    const Trace trace = trace_scope(question->region, question->scope, question->loop);
    CollisionTest collisions = {.trace = &trace};
    FOR_EACH (write, trace.accesses) {
        if (trace.counter == NULL || !write->is_write ||
            ir_has_variable(question->ignored, write->location.base.variable) || !is_exact(write))
            continue;
        FOR_EACH (read, trace.accesses) {
            if (!read->is_write && !read->must_be_stable && are_alike(write, read) &&
                is_exact(read) && avoid_collision(&collisions, write, read) == NULL &&
                !may_be_own_value(&trace, read))
                return (Dependence){.kind = DEPENDENCE_CARRIED, .write = *write, .other = *read};
        }
    }
    return (Dependence){.kind = DEPENDENCE_NONE};
}

/* ---- Scalars ---- */

typedef enum { MENTION_NONE, MENTION_READ, MENTION_OTHER } Mention;

/* Under a condition in an inner loop, a read may wait for an earlier round's write. */
static Mention first_mention(IrStatement *statement, const IrVariable *variable, bool is_in_loop) {
    if (statement->kind == IR_ASSIGN && ir_mentions(statement->assign.value, variable))
        return MENTION_READ;
    if (!ir_has_variable(ir_free_variables(statement), variable))
        return MENTION_NONE;
    const IrStatementList children = ir_children(statement);
    if (children.count == 0 || (statement->kind == IR_LOOP && statement->loop->index == variable))
        return ir_has_variable(ir_assigned_variables(statement), variable) ? MENTION_OTHER
                                                                           : MENTION_READ;
    if (statement->kind == IR_IF && ir_mentions(statement->branch.condition, variable))
        return MENTION_READ;
    if (statement->kind != IR_BLOCK && statement->kind != IR_LOOP &&
        (statement->kind != IR_IF || is_in_loop))
        return MENTION_OTHER;
    FOR_EACH (child, children) {
        const Mention mention =
            first_mention(*child, variable, is_in_loop || statement->kind == IR_LOOP);
        if (mention != MENTION_NONE)
            return mention;
    }
    return MENTION_OTHER;
}

bool carries_scalar(const Region *region, IrStatement *body, const IrVariable *variable) {
    IrOperator operation = IR_ADD;
    return scalar_use(body, variable).is_exposed &&
           first_mention(body, variable, false) == MENTION_READ &&
           !find_reduction(region, body, variable, &operation);
}
