/* Does away with a work array that one loop fills and one other loop reads. That fuses the two: the
 * second works out an element as it first needs it, and keeps the last few in scalars.
 *
 * All stores to the array come before all reads of it, and nothing between them has an effect, so
 * what the first loop loads is still there. Scalars are copied where the store stood. */
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/schedule/columns.h"

enum {
    WIDEST_WINDOW = 4,
    MOST_STRAY_READS = 8, /* outside the loop; each repeats the formula */
    MOST_DEFINITIONS = 5,
};

/* A store to one element, or with `loop`, to the element `shift` past each value of its index. */
typedef struct {
    IrStatement *step, *store;
    IrLoop *loop;
    int64_t shift;
    const IrExpression *low, *high; /* the elements */
    const IrExpression *value;
} Definition;

typedef struct {
    IrStatement *body;
    IrVariable *array;
    const IrType *index_type;
    LIST(Definition) definitions;
    IrStatementList stray_readers;
    IrStatement *reader; /* the loop */
    int64_t least_shift, greatest_shift;
    IrExpressionList window; /* the newest element first */
} WorkArray;

static const IrExpression *index_of(const WorkArray *work, const IrExpression *element) {
    return ir_convert(work->index_type, element->subscripts.items[0].index);
}

static bool is_unit_loop(const WorkArray *work, IrStatement *step) {
    return is_steady_loop(step) && step->loop->index->type == work->index_type &&
           (ir_is_integer(step->loop->step, 1) || ir_is_integer(step->loop->step, -1));
}

static bool find_shift(const IrExpression *element, const IrLoop *loop, int64_t *shift) {
    int64_t slope = 0;
    const IrExpression *rest = split_offset(element->subscripts.items[0].index, loop, &slope);
    if (rest == NULL || slope != 1 || rest->kind != IR_INTEGER) {
        return false;
    }
    *shift = rest->integer;
    return *shift == (int16_t)*shift;
}

/* All mentions must count the elements alike. */
static bool find_index_type(WorkArray *work) {
    const IrExpressionList elements = elements_of(work->body, work->array);
    FOR_EACH (element, elements) {
        const IrSubscript *subscript = (*element)->subscripts.items;
        if ((*element)->subscripts.count != 1 || !ir_is_integer(subscript->stride, 1) ||
            (*element)->is_volatile ||
            (subscript->lower != NULL && subscript->lower->kind != IR_INTEGER) ||
            !ir_equal(subscript->lower, elements.items[0]->subscripts.items[0].lower)) {
            return false;
        }
        if (subscript->index->kind == IR_INTEGER) {
            continue;
        }
        if (work->index_type != NULL && work->index_type != subscript->index->type) {
            return false;
        }
        work->index_type = subscript->index->type;
    }
    return work->index_type != NULL;
}

static bool stores_element(const WorkArray *work, const IrStatement *step) {
    return step->kind == IR_ASSIGN && step->assign.place->kind == IR_ELEMENT &&
           ir_equal(step->assign.place->operands.items[0], ir_address(ir_use(work->array)));
}

static bool reads_only_scalars(const IrExpression *value) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, value);
    FOR_EACH (variable, mentioned) {
        if ((*variable)->storage == IR_STORAGE_LOCAL && ir_type_is_aggregate((*variable)->type)) {
            return false;
        }
    }
    return true;
}

static bool add_filling_loop(WorkArray *work, IrStatement *step) {
    if (!is_unit_loop(work, step) || ir_contains(step, IR_LEAVE) || has_effects(step)) {
        return false;
    }
    IrLoop *loop = step->loop;
    forward_temporaries(loop->body, true);
    const IrStatementList steps = steps_of(loop->body);
    FOR_EACH (item, steps) {
        Definition definition = {.step = step, .store = *item, .loop = loop};
        if (stores_element(work, *item) &&
            find_shift((*item)->assign.place, loop, &definition.shift) &&
            !mentions_any((*item)->assign.value, changing_variables(loop->body)) &&
            reads_only_scalars((*item)->assign.value)) {
            LIST_APPEND(&work->definitions, definition);
            return true;
        }
    }
    return false;
}

static bool add_definition(WorkArray *work, IrStatement *step) {
    if (work->reader != NULL || work->stray_readers.count > 0 ||
        work->definitions.count == MOST_DEFINITIONS || elements_of(step, work->array).count != 1) {
        return false;
    }
    if (!stores_element(work, step)) {
        return add_filling_loop(work, step);
    }
    LIST_APPEND(&work->definitions, (Definition){.step = step, .store = step});
    return true;
}

static bool add_reader(WorkArray *work, IrStatement *step) {
    const IrExpressionList elements = elements_of(step, work->array);
    if (!ir_contains(step, IR_LOOP) && !ir_contains(step, IR_REPEAT)) {
        FOR_EACH (element, elements) {
            LIST_APPEND(&work->stray_readers, step);
        }
        return work->stray_readers.count <= MOST_STRAY_READS;
    }
    if (work->reader != NULL || !is_unit_loop(work, step)) {
        return false;
    }
    work->reader = step;
    FOR_EACH (element, elements) {
        int64_t shift = 0;
        if (!find_shift(*element, step->loop, &shift)) {
            return false;
        }
        work->least_shift = shift < work->least_shift ? shift : work->least_shift;
        work->greatest_shift = shift > work->greatest_shift ? shift : work->greatest_shift;
    }
    return work->greatest_shift - work->least_shift < WIDEST_WINDOW;
}

static bool find_uses(WorkArray *work) {
    const IrStatementList steps = steps_of(work->body);
    bool is_stale = false;
    FOR_EACH (step, steps) {
        is_stale |= work->definitions.count > 0 && has_effects(*step);
        if (elements_of(*step, work->array).count == 0) {
            continue;
        }
        const bool stores = ir_has_variable(ir_assigned_variables(*step), work->array);
        if (is_stale || !(stores ? add_definition(work, *step) : add_reader(work, *step))) {
            return false;
        }
    }
    return work->reader != NULL && work->definitions.count > 0;
}

/* ---- Changing the code ---- */

static const IrExpression *shifted(const IrExpression *index, int64_t shift) {
    return ir_binary(IR_ADD, index, ir_integer(index->type, shift));
}

/* The same in terms of what stays unchanged, and in scope, for the rest of the iteration. */
static const IrExpression *keep(const WorkArray *work, IrStatement *output,
                                const IrExpression *value, const IrVariable *exception) {
    const IrVariableList changing = changing_variables(work->body);
    FOR_EACH (variable, changing) {
        if (*variable != exception && ir_mentions(value, *variable)) {
            const IrExpression *kept = ir_use(ir_temporary(work->body, "kept", (*variable)->type));
            build_assign(output, kept, ir_use(*variable));
            value = ir_substitute(value, *variable, kept);
        }
    }
    return value;
}

static const IrExpression *keep_value(const WorkArray *work, IrStatement *output,
                                      const IrExpression *value) {
    if (!ir_loads(value) && reads_only_scalars(value)) {
        return keep(work, output, value, NULL);
    }
    const IrExpression *kept = ir_use(ir_temporary(work->body, "kept", value->type));
    build_assign(output, kept, value);
    return kept;
}

static void keep_formula(const WorkArray *work, IrStatement *output, Definition *definition) {
    const IrLoop *loop = definition->loop;
    const int64_t step = loop->step->integer;
    const bool is_strict = loop->comparison == IR_LESS || loop->comparison == IR_GREATER;
    const IrExpression *first = keep_value(work, output, shifted(loop->first, definition->shift));
    const IrExpression *last =
        keep_value(work, output, shifted(loop->limit, definition->shift - (is_strict ? step : 0)));
    definition->low = step > 0 ? first : last;
    definition->high = step > 0 ? last : first;
    definition->value = keep(work, output, definition->store->assign.value, loop->index);
}

static bool is_idle(IrStatement *body) {
    const IrVariableList assigned = ir_assigned_variables(body);
    const IrVariableList outsiders = ir_free_variables(body);
    FOR_EACH (variable, assigned) {
        if (ir_has_variable(outsiders, *variable)) {
            return false;
        }
    }
    return !ir_contains(body, IR_CALL);
}

static void take_definition(const WorkArray *work, Definition *definition) {
    IrStatement *copies = ir_block(definition->step->position);
    if (definition->loop == NULL) {
        definition->low = definition->high =
            keep_value(work, copies, index_of(work, definition->store->assign.place));
        definition->value = keep_value(work, copies, definition->store->assign.value);
        *definition->store = *copies;
        return;
    }
    keep_formula(work, copies, definition);
    *definition->store = *ir_block(copies->position);
    if (is_idle(definition->loop->body)) {
        definition->loop->body = ir_block(copies->position);
    }
    ir_wrap(definition->step);
    ir_insert(definition->step, 0, copies);
}

static bool is_surely_less(const IrExpression *left, const IrExpression *right) {
    int64_t gap = 0;
    return polynomial_is_constant(
               polynomial_subtract(polynomial_of(right, NULL), polynomial_of(left, NULL)), &gap) &&
           gap > 0;
}

/* A loop's store is the usual one, so it is asked about first if no later one can hide it. */
static void put_loops_last(const WorkArray *work) {
    for (size_t index = 1; index < work->definitions.count; index++) {
        const Definition earlier = work->definitions.items[index - 1];
        const Definition later = work->definitions.items[index];
        if (earlier.loop != NULL &&
            (is_surely_less(earlier.high, later.low) || is_surely_less(later.high, earlier.low))) {
            work->definitions.items[index - 1] = later;
            work->definitions.items[index] = earlier;
        }
    }
}

/* An element that nothing stored to is zero, so any index is safe. */
static const IrExpression *element_value(const WorkArray *work, const IrExpression *index) {
    const IrExpression *value = ir_constant(work->array->type->element, 0);
    FOR_EACH (definition, work->definitions) {
        if (definition->loop == NULL) {
            value =
                ir_select(ir_binary(IR_EQUAL, index, definition->low), definition->value, value);
            continue;
        }
        const IrExpression *is_within =
            ir_binary(IR_AND, ir_binary(IR_LESS_EQUAL, definition->low, index),
                      ir_binary(IR_LESS_EQUAL, index, definition->high));
        value = ir_select(is_within,
                          ir_substitute(definition->value, definition->loop->index,
                                        shifted(index, -definition->shift)),
                          value);
    }
    return value;
}

static int64_t newest_shift(const WorkArray *work) {
    return work->reader->loop->step->integer > 0 ? work->greatest_shift : work->least_shift;
}

/* Reads come from the window once there is one. */
static const IrExpression *replace_read(const IrExpression *element, void *context) {
    const WorkArray *work = context;
    if (element->kind != IR_ELEMENT ||
        !ir_equal(element->operands.items[0], ir_address(ir_use(work->array)))) {
        return element;
    }
    if (work->window.count == 0) {
        return element_value(work, index_of(work, element));
    }
    const IrLoop *loop = work->reader->loop;
    int64_t shift = 0;
    find_shift(element, loop, &shift);
    return LIST_AT(work->window, (size_t)((newest_shift(work) - shift) * loop->step->integer));
}

static void slide_window(WorkArray *work) {
    IrLoop *loop = work->reader->loop;
    IrStatement *before = ir_block(work->reader->position);
    IrStatement *slide = ir_block(work->reader->position);
    const int64_t oldest = work->greatest_shift - work->least_shift;
    for (int64_t age = 0; age <= oldest; age++) {
        const IrExpression *slot =
            ir_use(ir_temporary(work->body, work->array->name, work->array->type->element));
        LIST_APPEND(&work->window, slot);
        const int64_t shift = newest_shift(work) - (age + 1) * loop->step->integer;
        if (age < oldest) {
            build_assign(before, slot, element_value(work, shifted(loop->first, shift)));
        }
    }
    for (size_t age = (size_t)oldest; age > 0; age--) {
        build_assign(slide, LIST_AT(work->window, age), LIST_AT(work->window, age - 1));
    }
    build_assign(slide, LIST_AT(work->window, 0),
                 element_value(work, shifted(ir_use(loop->index), newest_shift(work))));
    ir_rewrite_all(loop->body, replace_read, work);
    ir_insert(loop->body, 0, slide);
    loop->is_parallel = false;
    loop->batch = 0;
    ir_wrap(work->reader);
    ir_insert(work->reader, 0, before);
}

bool recompute_work_array(IrStatement *body, IrVariable *array) {
    WorkArray work = {
        .body = body, .array = array, .least_shift = INT16_MAX, .greatest_shift = INT16_MIN};
    if (!find_index_type(&work) || !find_uses(&work)) {
        return false;
    }
    FOR_EACH (definition, work.definitions) {
        take_definition(&work, definition);
    }
    put_loops_last(&work);
    FOR_EACH (reader, work.stray_readers) {
        ir_rewrite_all(*reader, replace_read, &work);
    }
    slide_window(&work);
    return true;
}
