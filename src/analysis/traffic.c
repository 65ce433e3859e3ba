/* An access covers as many elements as the loops that move it have iterations. An array's traffic
 * is that of its widest access, so the neighbours in a stencil add nothing. */
#include "analysis/traffic.h"

#include "analysis/effects.h"
#include "analysis/polynomial.h"
#include "analysis/structure.h"
#include "ir/walk.h"

enum { ACCESS_LIMIT = 128, DEPTH_LIMIT = 8 }; /* past which no estimate is worth the time */

typedef struct {
    const IrExpression *base;
    bool is_written;
    IrExpressionList sizes; /* of those of its accesses that are known, without repeats */
} Stream;

typedef struct {
    IrLoop *loop;
    const IrExpression *trips; /* null if the host cannot tell */
} Level;

typedef struct {
    const IrLaunch *launch;
    LIST(Stream) streams;
    LIST(Level) levels;
    size_t conditions; /* the branches and unbounded loops that the walk is in */
    size_t accesses;
} Estimate;

static const IrExpression *as_double(const IrExpression *value) {
    return ir_convert(ir_real_type(8), value);
}

/* Loops that move it by the same stride, as in a[i + k], go over the same elements. */
static const IrExpression *covered_bytes(const Estimate *estimate, const IrExpression *element,
                                         int64_t size) {
    if (estimate->conditions > 0 || estimate->levels.count > DEPTH_LIMIT)
        return NULL;
    const IrExpression *bytes = as_double(ir_size(size));
    IrExpressionList strides = {0};
    FOR_EACH (level, estimate->levels) {
        const IrExpression *stride =
            address_stride(element, level->loop->index, estimate->launch->body);
        bool is_new = stride != NULL && !ir_is_integer(stride, 0);
        if (stride == NULL || (is_new && level->trips == NULL))
            return NULL;
        FOR_EACH (earlier, strides)
            is_new = is_new && !ir_equal(*earlier, stride);
        if (is_new) {
            LIST_APPEND(&strides, stride);
            bytes = ir_binary(IR_MULTIPLY, bytes, as_double(level->trips));
        }
    }
    return bytes;
}

static Stream *stream_of(Estimate *estimate, const IrExpression *base, bool is_written) {
    FOR_EACH (stream, estimate->streams)
        if (stream->is_written == is_written && ir_equal(stream->base, base))
            return stream;
    LIST_APPEND(&estimate->streams, (Stream){base, is_written, {0}});
    return &estimate->streams.items[estimate->streams.count - 1];
}

static void note_access(Estimate *estimate, const IrExpression *element, bool is_written) {
    const IrVariable *array = ir_place_variable(element);
    if ((array != NULL && declares(estimate->launch->body, array)) ||
        ++estimate->accesses > ACCESS_LIMIT)
        return;
    Stream *stream = stream_of(estimate, element->operands.items[0], is_written);
    const IrExpression *bytes = covered_bytes(estimate, element, element->type->size);
    FOR_EACH (size, stream->sizes)
        if (bytes != NULL && ir_equal(*size, bytes))
            return;
    if (bytes != NULL)
        LIST_APPEND(&stream->sizes, bytes);
}

typedef enum { USE_READ, USE_WRITE, USE_ADDRESS } Use;

static void walk_expression(Estimate *estimate, const IrExpression *expression, Use use) {
    if (expression->kind == IR_ELEMENT) {
        if (use != USE_ADDRESS && expression->subscripts.count > 0)
            note_access(estimate, expression, use == USE_WRITE);
        FOR_EACH (subscript, expression->subscripts)
            walk_expression(estimate, subscript->index, USE_READ);
    }
    const bool is_part = expression->kind == IR_FIELD || expression->kind == IR_PART;
    const Use inner = expression->kind == IR_ADDRESS ? USE_ADDRESS : is_part ? use : USE_READ;
    FOR_EACH (operand, expression->operands)
        walk_expression(estimate, *operand, inner);
}

static void walk(Estimate *estimate, IrStatement *statement) {
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        const bool is_target = statement->kind == IR_ASSIGN && *slot == &statement->assign.place;
        walk_expression(estimate, **slot, is_target ? USE_WRITE : USE_READ);
    }
    const bool is_loop = statement->kind == IR_LOOP;
    const bool is_conditional = !is_loop && statement->kind != IR_BLOCK;
    if (is_loop)
        LIST_APPEND(
            &estimate->levels,
            (Level){statement->loop, host_form(ir_trip_count(statement->loop), estimate->launch)});
    estimate->conditions += is_conditional;
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children)
        if (estimate->accesses <= ACCESS_LIMIT)
            walk(estimate, *child);
    estimate->conditions -= is_conditional;
    estimate->levels.count -= is_loop;
}

const IrExpression *kernel_traffic(const IrLaunch *launch) {
    Estimate estimate = {.launch = launch};
    walk(&estimate, launch->body);
    const IrExpression *total = NULL;
    FOR_EACH (stream, estimate.streams) {
        if (stream->sizes.count == 0 || estimate.accesses > ACCESS_LIMIT)
            return NULL;
        const IrExpression *widest = stream->sizes.items[0];
        for (size_t index = 1; index < stream->sizes.count; index++)
            widest = ir_binary(IR_MAXIMUM, widest, stream->sizes.items[index]);
        total = total == NULL ? widest : ir_binary(IR_ADD, total, widest);
    }
    return total;
}
