/* localize_privates: turns private clauses, and the indices of loops with directives, into locals.
 */
#include "analysis/clauses.h"
#include "analysis/scalars.h"
#include "ir/walk.h"
#include "passes/loops/collapse.h"
#include "passes/loops/locals.h"
#include "passes/passes.h"

typedef struct {
    Region region;
    const char *remarks_for; /* a procedure, or null */
} Localizer;

typedef struct {
    const IrPrivate *item;
    IrVariable *stand_in; /* the local array, or a pointer into it */
    const IrExpression *start;
} SectionRenaming;

static const IrExpression *use_section(const IrExpression *expression, void *context) {
    const SectionRenaming *renaming = context;
    const bool is_array = renaming->item->variable->type->kind == IR_TYPE_ARRAY;
    const IrExpression *use =
        is_array && expression->kind == IR_ADDRESS ? expression->operands.items[0] : expression;
    const bool matches = use->kind == IR_VARIABLE && use->variable == renaming->item->variable &&
                         is_array == (use != expression);
    return matches ? ir_convert(expression->type, renaming->start) : expression;
}

static bool reduce_section(IrStatement *statement, void *context) {
    const SectionRenaming *renaming = context;
    if (statement->kind != IR_LOOP) {
        return true;
    }
    FOR_EACH (reduction, statement->loop->clauses.reductions) {
        IrPrivate *item = &reduction->item;
        if (item->variable == renaming->item->variable) {
            item->variable = renaming->stand_in;
            item->lower = item->length == NULL ? renaming->item->lower : item->lower;
            item->length = item->length == NULL ? renaming->item->length : item->length;
        }
    }
    return true;
}

static IrVariable *section_storage(const IrPrivate *item) {
    const IrType *element = item->variable->type->element;
    const bool is_constant = item->length->kind == IR_INTEGER && item->length->integer > 0;
    IrVariable *storage =
        ir_new_variable(item->variable->name,
                        ir_array_type(element->size == 0 ? ir_integer_type(1, false) : element,
                                      is_constant ? item->length->integer : IR_UNKNOWN_COUNT),
                        IR_STORAGE_LOCAL, item->position);
    storage->element_count = is_constant ? NULL : item->length;
    return storage;
}

/* A section that starts at element 0 needs no pointer, and so can stay in registers. */
static void localize_section(IrStatement *block, const IrPrivate *item) {
    IrVariable *variable = item->variable;
    const bool is_pointer = variable->type->kind == IR_TYPE_POINTER;
    const IrExpression *lower = item->lower == NULL ? ir_size(0) : item->lower;
    IrVariable *storage = section_storage(item);
    SectionRenaming renaming = {item, storage, ir_address(ir_use(storage))};
    IrStatement *pointing = NULL;
    if (!ir_is_integer(lower, 0) ||
        (is_pointer && (ir_has_variable(ir_assigned_variables(block), variable) ||
                        ir_has_variable(ir_escaping_variables(block), variable)))) {
        const IrExpression *start =
            ir_address(ir_index(renaming.start, ir_unary(IR_NEGATE, lower)));
        renaming.stand_in =
            ir_new_variable(variable->name, ir_pointer_type(variable->type->element),
                            IR_STORAGE_LOCAL, item->position);
        renaming.start = ir_use(renaming.stand_in);
        LIST_APPEND(&block->block.locals, renaming.stand_in);
        pointing =
            ir_assign(renaming.start, ir_convert(renaming.start->type, start), item->position);
    }
    ir_rewrite_all(block, use_section, &renaming);
    ir_visit_statements(block, reduce_section, &renaming);
    LIST_APPEND(&block->block.locals, storage);
    if (pointing != NULL) {
        ir_insert(block, 0, pointing);
    }
    if (storage->element_count != NULL) {
        IrStatement *allocation = ir_statement(IR_ALLOCATE, item->position);
        allocation->allocated = storage;
        ir_insert(block, 0, allocation);
    }
}

static void localize_item(IrStatement *block, const IrPrivate *item) {
    const IrVariable *variable = item->variable;
    const IrType *type = variable->type;
    if (!ir_has_variable(ir_free_variables(block), variable)) {
        return;
    }
    if (item->length != NULL && (type->kind == IR_TYPE_POINTER || type->kind == IR_TYPE_ARRAY)) {
        localize_section(block, item);
    } else if (type->kind == IR_TYPE_ARRAY && type->count == IR_UNKNOWN_COUNT &&
               variable->element_count == NULL) {
        report_error(item->position, "the size of private array '%s' is unknown; give a section",
                     variable->name);
    } else {
        localize_in(block, item->variable);
    }
}

/* Sections come last, so that their bounds go on meaning the variables outside. */
static void localize_items(IrStatement *block, IrPrivateList items) {
    FOR_EACH (item, items) {
        if (item->length == NULL) {
            localize_item(block, item);
        }
    }
    FOR_EACH (item, items) {
        if (item->length != NULL) {
            localize_item(block, item);
        }
    }
}

static bool is_index_of(IrStatementList loops, const IrVariable *variable) {
    FOR_EACH (loop, loops) {
        if ((*loop)->loop->index == variable) {
            return true;
        }
    }
    return false;
}

static bool is_sequential(const Localizer *localizer, const IrLoop *loop) {
    const IrConstruct *construct = localizer->region.construct;
    return loop->clauses.mode == IR_LOOP_SEQ || (construct != NULL && construct->kind == IR_SERIAL);
}

/* One thread runs a sequential loop, and its copies last from one iteration to the next. */
static void localize_round(IrStatement *statement, IrPrivateList items) {
    IrLoop *loop = statement->loop;
    const IrLoop header = *loop;
    ir_wrap(statement);
    localize_items(statement, items);
    loop->first = header.first;
    loop->limit = header.limit;
    loop->step = header.step;
}

static void localize_statement(const Localizer *localizer, IrStatement *statement);

static void localize_nest(const Localizer *localizer, IrStatement *statement) {
    IrLoop *outermost = statement->loop;
    const bool keeps_copies = is_sequential(localizer, outermost);
    perfect_nest(statement, localizer->remarks_for);
    const IrStatementList loops = covered_loops(statement);
    const IrPrivateList listed = outermost->clauses.privates;
    outermost->clauses.privates = (IrPrivateList){0};
    IrPrivateList items = {0};
    FOR_EACH (item, listed) {
        if (!is_index_of(loops, item->variable)) {
            LIST_APPEND(&items, *item);
        }
    }
    IrStatement *innermost = loops.items[loops.count - 1]->loop->body;
    localize_statement(localizer, innermost);
    if (!keeps_copies) {
        localize_items(innermost, items);
    }
    for (IrStatement *nest = statement; nest != NULL;) {
        split_uneven_nest(nest, localizer->remarks_for);
        const IrStatementList part = covered_loops(nest);
        IrStatement *body = part.items[part.count - 1]->loop->body;
        nest = body == innermost ? NULL : ir_sole_loop(body);
    }
    /* Programs search with a sequential loop and read its index afterwards. */
    for (size_t depth = loops.count; depth-- > 0;) {
        IrStatement *loop = loops.items[depth];
        const IrVariable *index = loop->loop->index;
        if (!keeps_copies || find_private(listed, index) != NULL ||
            !is_read_after(&localizer->region, loop, index)) {
            IrStatement *moved = localize_index(loop);
            statement = depth == 0 ? moved : statement;
        }
    }
    if (keeps_copies && items.count > 0) {
        localize_round(statement, items);
    }
}

static void localize_statement(const Localizer *localizer, IrStatement *statement) {
    if (statement->kind == IR_LOOP && statement->loop->clauses.mode != IR_LOOP_UNMARKED) {
        localize_nest(localizer, statement);
        return;
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        localize_statement(localizer, *child);
    }
}

void localize_privates(IrUnit *unit, const PassOptions *options) {
    (void)options;
    FOR_EACH (item, unit->functions) {
        const IrFunction *function = *item;
        if (function->body != NULL) {
            const Localizer localizer = {routine_region(unit, function),
                                         function->is_library ? NULL : function->name};
            localize_statement(&localizer, function->body);
        }
    }
    FOR_EACH (item, unit->constructs) {
        IrConstruct *construct = *item;
        if (construct->body != NULL) {
            const Localizer localizer = {construct_region(unit, construct), construct->procedure};
            localize_statement(&localizer, construct->body);
            localize_items(construct->body, construct->privates);
            construct->privates = (IrPrivateList){0};
        }
    }
}
