/* Finds the arrays that a loop uses as scratch space. */
#include "analysis/dependence.h"
#include "analysis/space.h"
#include "ir/walk.h"

/* In bytes. A larger array would cost each thread too much. */
enum { LARGEST_SCRATCH_ARRAY = 4096 };

/* The elements that the access touches in any iteration, as a function of the fixed values. Null if
 * they depend on the focus, or if they must be exact and are not. */
static isl_set *elements_of(const Trace *trace, const Access *access, bool must_be_exact) {
    const Location *location = &access->location;
    if (location->is_wild || location->path.count != 1 || access->is_partial ||
        location->path.items[0]->type != location->base.variable->type->element) {
        return NULL;
    }
    const IrExpression *offset = ir_element_offset(location->path.items[0]);
    bool uses_focus = ir_mentions(offset, trace->counter);
    for (const Context *context = access->context;
         must_be_exact && context != NULL && context != trace->focus_context;
         context = context->outer) {
        uses_focus |= ir_mentions(context->condition, trace->counter);
    }
    const Polynomial subscript = polynomial_of(offset, NULL);
    Domain domain = context_domain(access->context, false);
    define_atoms(&domain, subscript);
    if (must_be_exact && (uses_focus || !domain.is_exact)) {
        return isl_set_free(domain.set);
    }
    return values_of(domain.set, subscript);
}

static bool is_limited_by(const Context *inner, const Context *loop) {
    for (; inner != loop; inner = inner->outer) {
        if (ir_mentions(inner->condition, loop->counter)) {
            return true;
        }
    }
    return false;
}

/* Whether a loop round both makes the write reach different elements in different iterations. */
static bool share_inner_loop(const Trace *trace, const Access *write, const Access *read) {
    const IrExpression *offset = ir_element_offset(write->location.path.items[0]);
    for (const Context *context = write->context;
         context != NULL && context != trace->focus_context; context = context->outer) {
        if (context->is_loop && context_encloses(context, read->context) &&
            (context->counter == NULL || ir_mentions(offset, context->counter) ||
             is_limited_by(write->context, context))) {
            return true;
        }
    }
    return false;
}

static bool is_just_written(const Access *write, const Access *read) {
    return !write->location.is_wild && !read->location.is_wild && !write->is_partial &&
           write->location.path.count == 1 && read->location.path.count >= 1 &&
           write->location.path.items[0]->type == read->location.path.items[0]->type &&
           context_encloses(write->context, read->context) &&
           ir_equal(ir_element_offset(write->location.path.items[0]),
                    ir_element_offset(read->location.path.items[0]));
}

static bool is_covered(const Trace *trace, const Access *read) {
    const IrVariable *array = read->location.base.variable;
    isl_set *uncovered = elements_of(trace, read, false);
    if (uncovered != NULL) {
        uncovered = isl_set_lower_bound_si(uncovered, isl_dim_set, 0, 0);
        uncovered = isl_set_upper_bound_si(uncovered, isl_dim_set, 0, (int)array->type->count - 1);
    }
    bool is_written = false;
    for (const Access *write = trace->accesses.items; write < read && !is_written; write++) {
        if (!write->is_write || write->is_escape || write->location.base.variable != array) {
            continue;
        }
        isl_set *written = elements_of(trace, write, true);
        if (written != NULL && !share_inner_loop(trace, write, read)) {
            uncovered = isl_set_subtract(uncovered, isl_set_copy(written));
        }
        isl_set_free(written);
        is_written = is_just_written(write, read) || is_surely_empty(uncovered);
    }
    isl_set_free(uncovered);
    return is_written;
}

static bool is_scratch(const Trace *trace, const IrVariable *array) {
    bool is_read = false;
    FOR_EACH (access, trace->accesses) {
        const Origins origins = location_origins(&access->location);
        if (!has_origin(&origins, (Origin){(IrVariable *)array, false})) {
            continue;
        }
        if (access->location.base.variable != array || access->location.is_wild ||
            (!access->is_write && !is_covered(trace, access)) ||
            (access->is_write && access->location.path.count > 0 &&
             ir_mentions(access->location.path.items[0], trace->counter))) {
            return false;
        }
        is_read |= !access->is_write;
    }
    return is_read;
}

IrVariableList scratch_arrays(const Region *region, IrStatement *loop) {
    IrVariableList candidates = {0};
    const IrVariableList assigned = ir_assigned_variables(loop);
    const IrVariableList outsiders = ir_free_variables(loop);
    FOR_EACH (variable, outsiders) {
        const IrType *type = (*variable)->type;
        if (type->kind == IR_TYPE_ARRAY && type->count > 0 && type->size <= LARGEST_SCRATCH_ARRAY &&
            (*variable)->storage != IR_STORAGE_GLOBAL && ir_has_variable(assigned, *variable) &&
            !ir_has_variable(region->memory_scalars, *variable)) {
            LIST_APPEND(&candidates, *variable);
        }
    }
    IrVariableList found = {0};
    const Trace trace = candidates.count > 0 ? trace_scope(region, loop, loop) : (Trace){0};
    FOR_EACH (array, candidates) {
        if (trace.counter != NULL && is_scratch(&trace, *array)) {
            LIST_APPEND(&found, *array);
        }
    }
    return found;
}
