/* Tests each write of a loop against each of its accesses. Accesses with one base go to the
 * collision test. Those with two bases are independent if the bases cannot overlap, or under a
 * run-time test that the bytes which the scope touches through them do not. */
#include "analysis/dependence.h"

#include "analysis/aliases.h"
#include "analysis/collision.h"
#include "analysis/effects.h"
#include "analysis/footprint.h"
#include "ir/walk.h"

#include <string.h>

/* The accesses of the loop that have one base. */
typedef struct {
    Origin base;
    Origins origins;
    AccessSet accesses;
    bool is_written;
    bool is_measured;
    const IrExpression *start, *end; /* addresses as integers; null if unknown */
    const IrExpression *is_touched;
} Group;

typedef struct {
    const DependenceQuestion *question;
    CollisionTest collisions;
    LIST(Group) groups;
    IrVariableList assigned; /* anywhere in the region */
    Dependence result;
} Judge;

static void add_to_group(Judge *judge, const Access *access) {
    const Origin base = access->location.base;
    Group *group = NULL;
    FOR_EACH (known, judge->groups) {
        if (base.variable != NULL && known->base.variable != NULL &&
            is_same_variable(known->base.variable, base.variable) &&
            ir_type_element(known->base.variable->type) == ir_type_element(base.variable->type) &&
            known->base.is_target == base.is_target) {
            group = known;
        }
    }
    if (group == NULL) {
        LIST_APPEND(&judge->groups,
                    (Group){.base = base, .origins = location_origins(&access->location)});
        group = &judge->groups.items[judge->groups.count - 1];
    }
    LIST_APPEND(&group->accesses, access);
    group->is_written |= access->is_write;
}

/* Returns false if the condition is null, or is needed and not allowed. */
static bool require(Judge *judge, const IrExpression *condition, bool *reason) {
    if (condition != NULL && ir_is_integer(condition, 1)) {
        return true;
    }
    if (condition == NULL || ir_is_integer(condition, 0) || !judge->question->allows_conditions) {
        return false;
    }
    *reason = true;
    condition = safe_expression(condition);
    FOR_EACH (known, judge->result.conditions) {
        if (ir_equal(*known, condition)) {
            return true;
        }
    }
    LIST_APPEND(&judge->result.conditions, condition);
    return true;
}

static bool blame(Judge *judge, DependenceKind kind, const Access *write, const Access *other) {
    judge->result = (Dependence){.kind = kind, .write = *write, .other = *other};
    return false;
}

static bool has_one_base(const Group *group) {
    return group->base.variable != NULL &&
           variance_of(ir_use(group->base.variable)) != VARIANCE_VARYING;
}

/* Reads come first, since a write and a read make the clearer message. */
static bool test_within(Judge *judge, const Group *group, bool against_writes) {
    bool *reason = &judge->result.tests_subscripts;
    FOR_EACH (write, group->accesses) {
        FOR_EACH (other, group->accesses) {
            if (!(*write)->is_write || (*other)->is_write != against_writes ||
                (against_writes && other < write)) {
                continue;
            }
            if (!has_one_base(group)) {
                return blame(judge, DEPENDENCE_ALIAS, *write, *other);
            }
            if (!require(judge, avoid_collision(&judge->collisions, *write, *other), reason)) {
                return blame(judge, DEPENDENCE_CARRIED, *write, *other);
            }
        }
    }
    return true;
}

static const Access *wrapping_access(Judge *judge, const Group *group) {
    FOR_EACH (access, group->accesses) {
        if (!require(judge, avoid_wrapping(*access), &judge->result.tests_subscripts)) {
            return *access;
        }
    }
    return NULL;
}

static const Access *first_write(const Group *group) {
    FOR_EACH (access, group->accesses) {
        if ((*access)->is_write) {
            return *access;
        }
    }
    return NULL;
}

static bool test_group(Judge *judge, const Group *group) {
    if (!test_within(judge, group, false) || !test_within(judge, group, true)) {
        return false;
    }
    const Access *wrapping = wrapping_access(judge, group);
    return wrapping == NULL || blame(judge, DEPENDENCE_CARRIED, first_write(group), wrapping);
}

/* ---- Two bases ---- */

static bool is_firstprivate_section(const Judge *judge, const IrVariable *variable) {
    const IrConstruct *construct = judge->question->region->construct;
    if (construct != NULL) {
        FOR_EACH (item, construct->firstprivates) {
            if (item->variable == variable &&
                (item->length != NULL || ir_type_is_aggregate(variable->type))) {
                return true;
            }
        }
    }
    return false;
}

/* Whether no pointer from outside the scope can lead to the object. */
static bool is_unreachable(const Judge *judge, Origin origin, bool from_anywhere) {
    const IrVariable *variable = origin.variable;
    const bool escapes = ir_has_variable(judge->question->region->memory_scalars, variable);
    if (is_firstprivate_section(judge, variable)) {
        return !from_anywhere && ir_type_is_aggregate(variable->type) != origin.is_target;
    }
    if (origin.is_target) {
        return false;
    }
    if (variable->storage == IR_STORAGE_CONSTANT || variable->is_constant ||
        (!from_anywhere && !judge->question->doubts_aliasing_rules && variable->object != NULL &&
         variable->object->is_never_pointed_at)) {
        return true;
    }
    if (variable->storage == IR_STORAGE_LOCAL || variable->storage == IR_STORAGE_PARAMETER) {
        return !escapes || (!from_anywhere && declares(judge->question->scope, variable));
    }
    return false;
}

/* A pointer that the region assigns may be based on any other, whatever their qualifiers. */
static bool is_as_declared(const Judge *judge, Origin origin) {
    return !origin.is_target || !ir_has_variable(judge->assigned, origin.variable);
}

static bool is_restricted(const Judge *judge, Origin origin) {
    return !judge->question->doubts_aliasing_rules && origin.is_target &&
           origin.variable->is_restrict && is_as_declared(judge, origin);
}

typedef enum {
    OVERLAP_NEVER,
    OVERLAP_FORBIDDEN, /* by restrict, unless the other pointer was made from the restricted one */
    OVERLAP_POSSIBLE,
} Overlap;

static bool is_doubted_dummy(const Judge *judge, Origin origin) {
    const IrHostObject *object = origin.variable->object;
    return judge->question->doubts_aliasing_rules && object != NULL && object->is_dummy;
}

static Overlap origin_overlap(const Judge *judge, Origin left, Origin right) {
    if (may_share_bytes(left.variable, right.variable) &&
        (left.is_target == right.is_target || left.variable->object != right.variable->object)) {
        return OVERLAP_POSSIBLE;
    }
    const bool are_objects = !left.is_target && !right.is_target &&
                             !may_float_together(left.variable, right.variable) &&
                             !is_doubted_dummy(judge, left) && !is_doubted_dummy(judge, right);
    if (are_objects || is_unreachable(judge, left, false) || is_unreachable(judge, right, false)) {
        return OVERLAP_NEVER;
    }
    const bool is_left_restricted = is_restricted(judge, left);
    if (!is_left_restricted && !is_restricted(judge, right)) {
        return OVERLAP_POSSIBLE;
    }
    const Origin other = is_left_restricted ? right : left;
    if (!other.is_target || is_restricted(judge, other)) {
        return OVERLAP_NEVER;
    }
    return is_as_declared(judge, other) ? OVERLAP_FORBIDDEN : OVERLAP_POSSIBLE;
}

static Overlap worse(Overlap left, Overlap right) {
    return left > right ? left : right;
}

static bool escapes_in_scope(const Judge *judge, Origin origin) {
    FOR_EACH (access, judge->collisions.trace->accesses) {
        const Origins origins = location_origins(&access->location);
        if (access->is_escape && has_origin(&origins, origin)) {
            return true;
        }
    }
    return false;
}

static Overlap overlap_with_anywhere(const Judge *judge, const Origins *origins) {
    Overlap overlap = origins->is_anywhere ? OVERLAP_POSSIBLE : OVERLAP_NEVER;
    FOR_EACH (origin, origins->known) {
        if (!is_unreachable(judge, *origin, true)) {
            const bool is_safe = is_restricted(judge, *origin) && !escapes_in_scope(judge, *origin);
            overlap = worse(overlap, is_safe ? OVERLAP_FORBIDDEN : OVERLAP_POSSIBLE);
        }
    }
    return overlap;
}

static const IrField *owner_of(const Group *group) {
    return group->base.variable != NULL && group->base.is_target ? group->base.variable->owner
                                                                 : NULL;
}

/* A type may be declared twice, so members are told apart by name. */
static bool is_owned_apart(const Group *group, const Group *other) {
    if (owner_of(group) == NULL || other->base.variable == NULL) {
        return false;
    }
    return owner_of(other) != NULL
               ? strcmp(owner_of(group)->name, owner_of(other)->name) != 0
               : !other->base.is_target && !is_floating_scalar(other->base.variable);
}

static Overlap group_overlap(const Judge *judge, const Group *left, const Group *right) {
    Overlap overlap = OVERLAP_NEVER;
    if (is_owned_apart(left, right) || is_owned_apart(right, left)) {
        return overlap;
    }
    FOR_EACH (one, left->origins.known) {
        FOR_EACH (other, right->origins.known) {
            overlap = worse(overlap, origin_overlap(judge, *one, *other));
        }
    }
    if (left->origins.is_anywhere) {
        overlap = worse(overlap, overlap_with_anywhere(judge, &right->origins));
    }
    if (right->origins.is_anywhere) {
        overlap = worse(overlap, overlap_with_anywhere(judge, &left->origins));
    }
    return overlap;
}

/* As an integer; null if the host cannot know it when the scope is entered. */
static const IrExpression *base_address(Origin base) {
    IrVariable *variable = base.variable;
    if (variable == NULL || find_symbol(variable) != NULL) {
        return NULL;
    }
    if (base.is_target) {
        return ir_convert(ir_int64(), ir_use(variable));
    }
    return variable->storage == IR_STORAGE_CAPTURED
               ? ir_convert(ir_int64(), ir_address(ir_use(variable)))
               : NULL;
}

static void measure(Judge *judge, Group *group) {
    const IrExpression *base = base_address(group->base);
    if (group->is_measured || base == NULL) {
        return;
    }
    group->is_measured = true;
    const Footprint box = find_footprint(group->accesses, true);
    if (box.unbounded == NULL && wrapping_access(judge, group) == NULL) {
        const Range *range = &box.sides.items[0].range;
        const IrExpression *size = ir_size(box.element->size);
        const IrExpression *after =
            polynomial_expression(polynomial_add(range->high, polynomial_constant(1)));
        group->start = ir_binary(IR_ADD, base,
                                 ir_binary(IR_MULTIPLY, polynomial_expression(range->low), size));
        group->end = ir_binary(IR_ADD, base, ir_binary(IR_MULTIPLY, after, size));
        group->is_touched = range->condition;
    } else if (!group->base.is_target && group->base.variable->type->size > 0) {
        group->start = base;
        group->end = ir_binary(IR_ADD, base, ir_size(group->base.variable->type->size));
        group->is_touched = ir_boolean(true);
    }
}

static bool have_same_element(const Access *left, const Access *right) {
    const IrExpressionList one = left->location.path;
    const IrExpressionList other = right->location.path;
    return !left->location.is_wild && !right->location.is_wild && one.count > 0 &&
           other.count > 0 && one.items[0]->kind == IR_ELEMENT &&
           other.items[0]->kind == IR_ELEMENT && one.items[0]->type == other.items[0]->type &&
           ir_equal(ir_element_offset(one.items[0]), ir_element_offset(other.items[0]));
}

/* The condition under which the loop works in place, as in add(a, a, b). */
static const IrExpression *in_place(Judge *judge, const Group *left, const Group *right) {
    const IrExpression *condition =
        ir_binary(IR_EQUAL, base_address(left->base), base_address(right->base));
    const IrExpression *last = NULL;
    FOR_EACH (one, left->accesses) {
        FOR_EACH (other, right->accesses) {
            if (!(*one)->is_write && !(*other)->is_write) {
                continue;
            }
            const bool is_first = (*one)->is_write;
            const IrExpression *avoidance =
                have_same_element(*one, *other)
                    ? avoid_collision(&judge->collisions, is_first ? *one : *other,
                                      is_first ? *other : *one)
                    : NULL;
            if (avoidance == NULL) {
                return ir_boolean(false);
            }
            condition = avoidance == last ? condition : ir_binary(IR_AND, condition, avoidance);
            last = avoidance;
        }
    }
    return condition;
}

static const IrExpression *avoid_overlap(Judge *judge, Group *left, Group *right) {
    measure(judge, left);
    measure(judge, right);
    if (left->start == NULL || right->start == NULL) {
        return NULL;
    }
    const IrExpression *apart = ir_binary(IR_OR, ir_binary(IR_LESS_EQUAL, left->end, right->start),
                                          ir_binary(IR_LESS_EQUAL, right->end, left->start));
    const IrExpression *both = ir_equal(left->is_touched, right->is_touched)
                                   ? left->is_touched
                                   : ir_binary(IR_AND, left->is_touched, right->is_touched);
    return ir_binary(IR_OR, ir_binary(IR_OR, apart, in_place(judge, left, right)),
                     ir_unary(IR_NOT, both));
}

/* The type that an access reads or writes; null if it may be any. */
static const IrType *accessed_type(const Access *access) {
    if (access->location.is_wild) {
        return NULL;
    }
    const IrExpressionList path = access->location.path;
    return path.count == 0 ? access->location.base.variable->type
                           : path.items[path.count - 1]->type;
}

/* A run-time test comes first. The language's rules on restrict and on types are relied on only
 * where there can be none. */
static bool test_between(Judge *judge, Group *left, Group *right) {
    const Overlap overlap = group_overlap(judge, left, right);
    if (overlap == OVERLAP_NEVER ||
        (judge->question->allows_conditions &&
         require(judge, avoid_overlap(judge, left, right), &judge->result.tests_overlap)) ||
        overlap == OVERLAP_FORBIDDEN) {
        return true;
    }
    FOR_EACH (one, left->accesses) {
        FOR_EACH (other, right->accesses) {
            const IrType *one_type = accessed_type(*one);
            const IrType *other_type = accessed_type(*other);
            if (((*one)->is_write || (*other)->is_write) &&
                (judge->question->doubts_aliasing_rules || one_type == NULL || other_type == NULL ||
                 types_may_alias(one_type, other_type))) {
                return (*one)->is_write ? blame(judge, DEPENDENCE_ALIAS, *one, *other)
                                        : blame(judge, DEPENDENCE_ALIAS, *other, *one);
            }
        }
    }
    return true;
}

static bool test_groups(Judge *judge) {
    FOR_EACH (group, judge->groups) {
        if (group->is_written && !test_group(judge, group)) {
            return false;
        }
    }
    FOR_EACH (left, judge->groups) {
        FOR_EACH (right, judge->groups) {
            if (left < right && (left->is_written || right->is_written) &&
                !test_between(judge, left, right)) {
                return false;
            }
        }
    }
    return true;
}

Dependence find_dependence(const DependenceQuestion *question) {
    const Trace trace = trace_scope(question->region, question->scope, question->loop);
    if (trace.counter == NULL) {
        return (Dependence){.kind = DEPENDENCE_TRIP_COUNT};
    }
    Judge judge = {.question = question,
                   .collisions.trace = &trace,
                   .assigned = ir_assigned_variables(question->region->body)};
    FOR_EACH (access, trace.accesses) {
        if (access->is_in_focus && !access->is_private && !access->is_escape &&
            !ir_has_variable(question->ignored, access->location.base.variable)) {
            add_to_group(&judge, access);
        }
    }
    test_groups(&judge);
    return judge.result;
}
