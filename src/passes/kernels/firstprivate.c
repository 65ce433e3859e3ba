/* Firstprivate arrays, sections and records. The host's bytes go to the device once; a kernel that
 * may change them starts by copying them for each gang. */
#include "analysis/effects.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/kernels/kernels.h"

static bool may_change(IrStatement *body, const IrVariable *variable) {
    bool anywhere = false;
    const IrVariableList written = stored_through(body, &anywhere);
    return anywhere || ir_has_variable(written, variable) ||
           ir_has_variable(ir_assigned_variables(body), variable);
}

/* Appends code that makes a gang's copy of `count` elements, and returns its address. */
static const IrExpression *copy_for_gang(IrStatement *block, const IrPrivate *item,
                                         const IrExpression *source, const IrExpression *count) {
    const IrExpression *address = build_array(block, item->variable, source->type->element, count);
    IrLoop *loop = build_loop(block, ir_size(0), count, ir_size(1))->loop;
    loop->is_parallel = true;
    loop->clauses.levels = IR_VECTOR;
    build_assign(loop->body, ir_index(address, ir_use(loop->index)),
                 ir_index(source, ir_use(loop->index)));
    return address;
}

static const IrExpression *element_count(const IrPrivate *item) {
    const IrVariable *variable = item->variable;
    if (item->length != NULL) {
        return size_greatest(item->length, ir_size(0));
    }
    if (variable->type->kind != IR_TYPE_ARRAY) {
        return ir_size(1);
    }
    return variable->type->count == IR_UNKNOWN_COUNT ? variable->element_count
                                                     : ir_size(variable->type->count);
}

static void copy_firstprivate(IrConstruct *construct, const IrPrivate *item,
                              IrStatement *prologue) {
    IrVariable *variable = item->variable;
    const bool is_pointer = variable->type->kind == IR_TYPE_POINTER;
    if (element_count(item) == NULL) {
        report_error(item->position, "the size of '%s' is unknown; give a section in firstprivate",
                     variable->name);
        return;
    }
    const IrExpression *base = is_pointer ? ir_use(variable) : ir_address(ir_use(variable));
    const IrExpression *lower = item->length == NULL || item->lower == NULL
                                    ? ir_size(0)
                                    : build_value(prologue, "lower", item->lower);
    const IrExpression *count = build_value(prologue, "length", element_count(item));
    const IrExpression *first =
        build_call(prologue, "scratch_copy", base->type,
                   IR_LIST(build_text(variable->name), ir_address(ir_index(base, lower)),
                           size_product(count, ir_size(base->type->element->size))));

    IrStatement *body = ir_block(construct->body->position);
    if (may_change(construct->body, variable)) {
        first = copy_for_gang(body, item, first, count);
    }
    const IrExpression *origin =
        ir_save(body, variable->name, ir_address(ir_index(first, ir_unary(IR_NEGATE, lower))));
    if (is_pointer) {
        ir_rename(construct->body, variable, origin->variable);
    } else {
        relocate_variable(construct->body, variable, origin->variable);
    }
    ir_append(body, construct->body);
    construct->body = body;
}

void copy_firstprivates(IrConstruct *construct, IrStatement *prologue) {
    FOR_EACH (item, construct->firstprivates) {
        const bool is_aggregate =
            item->length != NULL || ir_type_is_aggregate(item->variable->type);
        if (is_aggregate && ir_has_variable(ir_free_variables(construct->body), item->variable)) {
            copy_firstprivate(construct, item, prologue);
        }
    }
}
