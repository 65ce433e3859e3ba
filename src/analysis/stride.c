/* How far an access moves from one iteration of a loop to the next. */
#include "analysis/polynomial.h"
#include "ir/walk.h"

/* Temporaries that one question may expand; it bounds the work, also for cyclic definitions. */
enum { MOST_EXPANSIONS = 64 };

typedef struct {
    const IrVariable *index;
    IrStatement *scope;
    int expansions;
    bool is_irregular;
} Expansion;

typedef struct {
    const IrVariable *variable;
    IrExpressionList values; /* null for one that is not an expression */
    IrExpressionList starts; /* of the loops that have it as their index */
} Definitions;

static bool note_definition(IrStatement *statement, void *context) {
    Definitions *found = context;
    if (statement->kind == IR_ASSIGN && statement->assign.place->kind == IR_VARIABLE &&
        statement->assign.place->variable == found->variable) {
        LIST_APPEND(&found->values, statement->assign.value);
    } else if (statement->kind == IR_LOOP && statement->loop->index == found->variable) {
        LIST_APPEND(&found->starts, statement->loop->first);
    } else if (statement->kind == IR_CALL && statement->call.result != NULL &&
               ir_place_variable(statement->call.result) == found->variable) {
        LIST_APPEND(&found->values, NULL);
    }
    return true;
}

static const IrExpression *expand(const IrExpression *expression, void *context) {
    Expansion *expansion = context;
    if (expression->kind != IR_VARIABLE || expression->variable == expansion->index ||
        ir_type_is_aggregate(expression->type)) {
        return expression;
    }
    Definitions found = {.variable = expression->variable};
    ir_visit_statements(expansion->scope, note_definition, &found);
    if (found.values.count == 0) {
        return expression;
    }
    if (found.starts.count > 0 || found.values.count > 1 || found.values.items[0] == NULL ||
        ++expansion->expansions > MOST_EXPANSIONS) {
        expansion->is_irregular = true;
        return expression;
    }
    return ir_rewrite(found.values.items[0], expand, expansion);
}

static bool place_offset(const IrExpression *place, const IrVariable *index, Polynomial *bytes);

/* Both add the bytes from the start of an object, and fail if the object depends on the index. */
static bool pointer_offset(const IrExpression *pointer, const IrVariable *index,
                           Polynomial *bytes) {
    if (pointer->kind == IR_ADDRESS) {
        return place_offset(pointer->operands.items[0], index, bytes);
    }
    if (pointer->kind == IR_CONVERT || pointer->kind == IR_TRANSLATE) {
        return pointer_offset(pointer->operands.items[0], index, bytes);
    }
    return !ir_mentions(pointer, index);
}

static bool place_offset(const IrExpression *place, const IrVariable *index, Polynomial *bytes) {
    if (place->kind == IR_VARIABLE) {
        return true;
    }
    if (place->kind != IR_ELEMENT) {
        return place_offset(place->operands.items[0], index, bytes);
    }
    WrapList wraps = {0};
    const Polynomial elements = polynomial_of(ir_element_offset(place), &wraps);
    *bytes = polynomial_add(*bytes, polynomial_scale(elements, place->type->size));
    return pointer_offset(place->operands.items[0], index, bytes);
}

static bool mentions_index(Polynomial polynomial, const IrVariable *index) {
    return ir_mentions(polynomial_expression(polynomial), index);
}

typedef struct {
    const IrVariable *variable;
    const IrExpression *use;
} UseSearch;

static bool note_use(const IrExpression *expression, void *context) {
    UseSearch *search = context;
    if (expression->kind == IR_VARIABLE && expression->variable == search->variable) {
        search->use = expression;
    }
    return true;
}

const IrExpression *address_stride(const IrExpression *element, const IrVariable *index,
                                   IrStatement *scope) {
    Expansion expansion = {.index = index, .scope = scope};
    element = ir_rewrite(element, expand, &expansion);
    Polynomial bytes = {0};
    if (expansion.is_irregular || !place_offset(element, index, &bytes)) {
        return NULL;
    }
    UseSearch search = {.variable = index};
    ir_visit_expression(element, note_use, &search);
    if (search.use == NULL) {
        return ir_size(0);
    }
    const int64_t size = element->type->size > 0 ? element->type->size : 1;
    Polynomial rest;
    const Polynomial stride =
        polynomial_divide(bytes, polynomial_scale(polynomial_atom(search.use), size), &rest);
    if (mentions_index(stride, index) || mentions_index(rest, index)) {
        return NULL;
    }
    return polynomial_expression(stride);
}
