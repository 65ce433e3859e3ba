/* Assignment statements. An array's value goes through a temporary only if one of its elements may
 * read another element of the target. */
#include "front/fortran/lower/products.h"

static FAssignmentList resolve_body(FScope *scope, FStatementList statements) {
    FAssignmentList body = {0};
    FOR_EACH (statement, statements) {
        if ((*statement)->kind != F_CONTINUE) {
            LIST_APPEND(&body, f_resolve_assignment(scope, *statement));
        }
    }
    return body;
}

static void check_intrinsic_assignment(const FTerm *target, const FTerm *value) {
    const Position position = target->position;
    if (value->rank != 0 && value->rank != target->rank) {
        f_refuse(position, "a value of rank %u cannot be assigned to '%s', of rank %u", value->rank,
                 f_term_text(target), target->rank);
    }
    if (target->type.category != F_DERIVED) {
        return;
    }
    const FDerived *derived = f_complete(target->type.derived, position);
    if (derived->has_allocatable || derived->is_finalizable || target->type.is_polymorphic) {
        f_refuse(position, "device code cannot assign to '%s' as a whole, since %s",
                 f_term_text(target),
                 derived->has_allocatable  ? "that would allocate its components"
                 : derived->is_finalizable ? "that would finalize it"
                                           : "it is polymorphic");
    }
}

FAssignment f_resolve_assignment(FScope *scope, const FStatement *statement) {
    FAssignment assignment = {.kind = statement->kind, .position = statement->position};
    if (statement->problem != NULL) {
        f_refuse(statement->position, "%s", statement->problem);
    }
    if (statement->kind != F_ASSIGN && statement->kind != F_WHERE) {
        f_refuse(statement->position,
                 "in device code, this statement cannot be in a where or forall");
    }
    if (statement->kind == F_WHERE) {
        assignment.value = f_resolve(scope, statement->value);
        if (assignment.value->type.category != F_LOGICAL || assignment.value->rank == 0) {
            f_refuse(assignment.value->position, "the mask of a where must be a logical array");
        }
        assignment.body = resolve_body(scope, statement->body);
        assignment.else_body = resolve_body(scope, statement->else_body);
        return assignment;
    }
    assignment.target = f_resolve(scope, statement->target);
    assignment.value = f_resolve(scope, statement->value);
    const FSymbol *root = f_root_symbol(assignment.target);
    if (root == NULL || root->kind != F_VARIABLE) {
        f_refuse(statement->position, "'%s' is not a variable", f_spelling(statement->target));
    }
    assignment.call = f_defined_assignment(scope, assignment.target, assignment.value);
    if (assignment.call != NULL) {
        return assignment;
    }
    check_intrinsic_assignment(assignment.target, assignment.value);
    if (assignment.target->type.category != F_CHARACTER ||
        assignment.value->type.category != F_CHARACTER) {
        assignment.value = f_convert(assignment.target->type, assignment.value);
    }
    return assignment;
}

/* A value that is stored piece by piece must not be read from where it goes. */
void f_assign_element(FLowering *lowering, const FAssignment *assignment, const FStorage *target,
                      const FStorage *value) {
    const bool is_piecewise = assignment->call != NULL || target->type.category == F_CHARACTER;
    const FStorage source =
        is_piecewise && f_may_read(lowering, assignment->value, assignment->target)
            ? f_scalar_copy(lowering, value)
            : *value;
    if (assignment->call == NULL) {
        f_assign_scalar(lowering, target, &source);
        return;
    }
    const FStorage argument = f_in_memory(lowering, &source);
    f_call_on_elements(lowering, assignment->call, (const FStorage *const[]){target, &argument});
}

static bool is_allocatable(const FTerm *target) {
    const FAttributes attributes = target->kind == F_TERM_SYMBOL ? target->symbol->attributes
                                   : target->kind == F_TERM_COMPONENT
                                       ? target->component->attributes
                                       : 0;
    return (attributes & F_ALLOCATABLE) != 0;
}

/* What follows in the statement's block goes to the branch where the target fits. */
static void ask_for_shape(FLowering *lowering, const FAssignment *assignment,
                          const IrExpression *fits, const FArray *value) {
    const IrStatement *choice = f_emit(lowering, ir_if(fits, assignment->position));
    for (size_t axis = 0; axis < value->rank; axis++) {
        build_assign(choice->branch.else_body, LIST_AT(assignment->wanted_shape, axis),
                     size_greatest(value->extents[axis], ir_size(0)));
    }
    lowering->block = choice->branch.then_body;
}

/* Stops the program where Fortran would allocate the target anew, unless the host is to do that.
 * The value is null for a scalar. */
void f_require_shape(FLowering *lowering, const FAssignment *assignment, const FStorage *target,
                     const FArray *value) {
    if (assignment->call != NULL || assignment->has_right_shape ||
        !is_allocatable(assignment->target) || target->is_allocated == NULL) {
        return;
    }
    const IrExpression *fits = target->is_allocated;
    bool has_own_shape = value != NULL;
    for (size_t axis = 0; axis < target->rank; axis++) {
        const IrExpression *extent = target->axes[axis].extent;
        if (value != NULL && !ir_equal(extent, value->extents[axis])) {
            has_own_shape = false;
            fits = ir_binary(IR_AND, fits,
                             size_is_equal(size_greatest(extent, ir_size(0)),
                                           size_greatest(value->extents[axis], ir_size(0))));
        }
    }
    if (has_own_shape || ir_is_integer(fits, true)) {
        return;
    }
    if (value != NULL && assignment->wanted_shape.count > 0) {
        ask_for_shape(lowering, assignment, fits, value);
        return;
    }
    const Position position = assignment->position;
    const char *message = arena_format(
        "'%s' is not allocated%s, and an assignment in device code cannot allocate it",
        f_term_text(assignment->target), value != NULL ? " with the shape of the right side" : "");
    f_emit(lowering, ir_call((IrCall){.intrinsic = ir_intrinsic("require"),
                                      .arguments = IR_LIST(fits, build_text(message),
                                                           build_text(position.file),
                                                           ir_integer(ir_int32(), position.line))},
                             position));
}

/* An array assignment with its sides prepared. */
typedef struct {
    const FAssignment *assignment;
    const FArray *target, *value, *mask;
    const IrExpression *extents[F_RANK_LIMIT];
} Sides;

static void store_directly(FLowering *lowering, const Sides *sides) {
    const FAssignment *assignment = sides->assignment;
    const FArray *mask = sides->mask;
    const bool is_ordered =
        sides->value->is_ordered || (mask != NULL && mask->is_ordered) ||
        (assignment->call != NULL && (assignment->call->symbol->attributes & F_PURE) == 0);
    F_FOR_ELEMENTS (nest, lowering, sides->target->rank, sides->extents,
                    is_ordered ? F_IN_ORDER : F_ANY_ORDER, assignment->position) {
        IrStatement *outer = f_enter_if(
            lowering, mask == NULL ? NULL : f_element_value(lowering, mask, nest.counters));
        const FStorage element = f_element(lowering, sides->value, nest.counters);
        const FStorage place = f_element(lowering, sides->target, nest.counters);
        f_assign_element(lowering, assignment, &place, &element);
        lowering->block = outer;
    }
}

static void store_through_copies(FLowering *lowering, Sides sides) {
    if (f_conflicts(lowering, sides.target, sides.mask)) {
        sides.mask = f_evaluated(lowering, sides.mask);
    }
    if (f_conflicts(lowering, sides.target, sides.value)) {
        const FStorage storage = f_brief_temporary(lowering, sides.value->type, sides.target->rank,
                                                   sides.extents, sides.value->length);
        const FArray *copy = f_storage_array(lowering, &storage);
        f_copy_elements(lowering, copy, sides.value, sides.mask);
        sides.value = copy;
    }
    store_directly(lowering, &sides);
}

/* Pointers seldom overlap, so it pays to look, where the look is made once for many elements. */
static void store_array(FLowering *lowering, const Sides *sides) {
    const IrExpression *is_safe =
        ir_binary(IR_AND, f_is_free_of_conflict(lowering, sides->target, sides->value),
                  f_is_free_of_conflict(lowering, sides->target, sides->mask));
    if (is_safe->kind == IR_INTEGER || f_has_few_elements(sides->target->rank, sides->extents)) {
        store_through_copies(lowering, *sides);
        return;
    }
    IrStatement *outer = lowering->block;
    const IrStatement *choice = f_emit(lowering, ir_if(is_safe, sides->assignment->position));
    lowering->block = choice->branch.then_body;
    store_directly(lowering, sides);
    lowering->block = choice->branch.else_body;
    store_through_copies(lowering, *sides);
    lowering->block = outer;
}

static void assign_array(FLowering *lowering, const FAssignment *assignment, const FArray *mask) {
    const FHolding holding = lowering->holding;
    if (f_reads_beside_elements(lowering, assignment->value, assignment->target) ||
        f_reads_beside_elements(lowering, assignment->target, assignment->target)) {
        lowering->holding = F_HOLD_LOADS;
    }
    Sides sides = {assignment, f_prepare(lowering, assignment->target), .mask = mask};
    sides.value = f_prepare(lowering, assignment->value);
    lowering->holding = holding;
    if (mask == NULL && sides.value->rank > 0) {
        f_require_shape(lowering, assignment, &sides.target->reference->storage, sides.value);
    }
    f_conform(sides.extents, sides.target);
    f_conform(sides.extents, sides.value);
    f_conform(sides.extents, mask);
    store_array(lowering, &sides);
}

/* The subroutine gets the right side as if it stood in parentheses. */
static void call_assignment(FLowering *lowering, const FAssignment *assignment) {
    const FTerm *value = assignment->value;
    if (f_is_designator(value) && f_may_alias(value, assignment->target)) {
        FTerm *copy = f_new_term(F_TERM_PARENTHESES, value->type, value->rank, value->position);
        LIST_APPEND(&copy->operands, value);
        value = copy;
    }
    FTerm *call = arena_copy(assignment->call, sizeof *call);
    call->operands = (FTermList){0};
    LIST_APPEND(&call->operands, assignment->target);
    LIST_APPEND(&call->operands, value);
    f_lower_call(lowering, call);
}

static bool has_deferred_length(const FTerm *target) {
    return target->type.category == F_CHARACTER && target->type.length == NULL &&
           is_allocatable(target);
}

static bool find_array(const FTerm *term, void *found) {
    *(bool *)found |= term->rank > 0 && !f_is_designator(term);
    return true;
}

void f_assign(FLowering *lowering, const FAssignment *assignment, const FArray *mask) {
    const FTerm *target = assignment->target;
    if (assignment->call == NULL && has_deferred_length(target)) {
        f_refuse(assignment->position,
                 "device code cannot give '%s' a new length; assign to a substring of it",
                 f_term_text(target));
    }
    const bool is_whole_call =
        assignment->call != NULL &&
        (target->rank == 0 || (assignment->call->symbol->attributes & F_ELEMENTAL) == 0);
    if (mask != NULL && (is_whole_call || mask->rank != target->rank)) {
        f_refuse(assignment->position,
                 "this assignment does not conform with the mask of its where");
    }
    /* A block of its own ends the life of its temporaries. */
    bool has_arrays = target->rank > 0;
    f_visit_term(assignment->value, find_array, &has_arrays);
    IrStatement *outer =
        has_arrays ? f_enter_block(lowering, assignment->position) : lowering->block;
    if (is_whole_call) {
        call_assignment(lowering, assignment);
    } else if (target->rank > 0) {
        if (mask != NULL || !f_assign_product(lowering, assignment)) {
            assign_array(lowering, assignment, mask);
        }
    } else {
        const FStorage value = f_scalar(lowering, assignment->value);
        const FStorage place = f_scalar(lowering, target);
        f_require_shape(lowering, assignment, &place, NULL);
        f_assign_element(lowering, assignment, &place, &value);
    }
    lowering->block = outer;
}

void f_lower_assignment(FLowering *lowering, FStatement *statement) {
    FScope *scope = lowering->scope;
    lowering->holding = F_HOLD_NOTHING;
    if (statement->kind == F_FORALL) {
        f_lower_forall(lowering, statement);
    } else if (statement->kind == F_POINTER_ASSIGN) {
        f_assign_pointer(lowering, f_resolve(scope, statement->target),
                         f_resolve(scope, statement->value));
    } else if (statement->kind == F_NULLIFY) {
        FOR_EACH (pointer, statement->operands) {
            f_assign_pointer(lowering, f_resolve(scope, *pointer), NULL);
        }
    } else {
        const FAssignment assignment = f_resolve_assignment(scope, statement);
        if (assignment.kind == F_WHERE) {
            f_lower_where(lowering, &assignment);
        } else {
            f_assign(lowering, &assignment, NULL);
        }
    }
}
