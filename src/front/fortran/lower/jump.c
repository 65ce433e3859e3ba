/* cycle, exit, goto and return. A label that is only jumped forward to becomes the end of a block,
 * since the analyses follow that, and give up at an IR label. */
#include "front/fortran/lower/flow.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <string.h>

typedef struct {
    const FStatement *statement; /* null if none in the procedure or region has the label */
    IrLabel *label;
    size_t jumps;
} Label;

static Label *find_label(const FJumps *jumps, uint32_t number) {
    Label *label = g_hash_table_lookup(jumps->labels, GUINT_TO_POINTER(number));
    if (label == NULL) {
        label = NEW(Label);
        g_hash_table_insert(jumps->labels, GUINT_TO_POINTER(number), label);
    }
    return label;
}

static bool collect(FStatement *statement, void *context) {
    FJumps *jumps = context;
    if (statement->label != 0)
        find_label(jumps, statement->label)->statement = statement;
    FOR_EACH (number, statement->labels) {
        Label *label = find_label(jumps, *number);
        if (label->jumps++ == 0)
            label->label = ir_new_label(arena_format("%u", *number));
        jumps->has_gotos = true;
    }
    return true;
}

void f_collect_labels(FLowering *lowering, FStatementList statements) {
    FJumps *jumps = f_jumps(lowering);
    jumps->labels = g_hash_table_new(NULL, NULL);
    jumps->has_gotos = false;
    f_visit_statements(statements, collect, jumps);
}

typedef struct {
    const IrLabel *label;
    IrStatementList found;
} JumpSearch;

static bool find_jump(IrStatement *statement, void *context) {
    JumpSearch *search = context;
    if (statement->kind == IR_GOTO && statement->label == search->label)
        LIST_APPEND(&search->found, statement);
    return true;
}

void f_place_label(FLowering *lowering, const FStatement *statement) {
    const Label *label =
        statement->label == 0 ? NULL : find_label(lowering->jumps, statement->label);
    if (label == NULL || label->jumps == 0 || label->statement != statement)
        return;
    IrStatementList *earlier = &lowering->block->block.statements;
    JumpSearch search = {.label = label->label};
    size_t first = earlier->count;
    while (first > 0 && search.found.count < label->jumps)
        ir_visit_statements(earlier->items[--first], find_jump, &search);
    if (search.found.count < label->jumps) {
        f_emit(lowering, ir_statement(IR_LABEL, statement->position))->label = label->label;
        return;
    }
    IrStatement *block = ir_block(earlier->items[first]->position);
    for (size_t index = first; index < earlier->count; index++)
        ir_append(block, earlier->items[index]);
    earlier->count = first;
    f_emit(lowering, block);
    FOR_EACH (jump, search.found)
        **jump = *ir_leave(block, (*jump)->position);
}

static bool is_loop(const FStatement *statement) {
    return statement->kind == F_DO || statement->kind == F_DO_WHILE ||
           statement->kind == F_CONCURRENT;
}

static bool encloses(const FStatement *outer, const FStatement *inner) {
    while (inner != NULL && inner != outer)
        inner = inner->owner;
    return inner != NULL;
}

/* gfortran takes a jump into an if, but nothing can start a loop or a scope in its middle. */
static IrStatement *jump_to(FLowering *lowering, const FStatement *from, uint32_t number) {
    const Label *label = find_label(lowering->jumps, number);
    if (label->statement == NULL && lowering->construct != NULL &&
        lowering->jumps->expansion == NULL)
        f_refuse(from->position, "'goto' cannot leave a compute construct");
    if (label->statement == NULL)
        f_refuse(from->position, "no statement has the label %u", number);
    for (const FStatement *owner = label->statement->owner; owner != NULL && !encloses(owner, from);
         owner = owner->owner)
        if (is_loop(owner) || owner->kind == F_BLOCK || owner->kind == F_ASSOCIATE)
            f_refuse(from->position, "this jump to %u enters a construct from outside", number);
    IrStatement *jump = ir_statement(IR_GOTO, from->position);
    jump->label = label->label;
    return jump;
}

static void lower_arithmetic_if(FLowering *lowering, const FStatement *statement) {
    const FTerm *term = f_resolve(lowering->scope, statement->value);
    if (term->rank > 0 || (term->type.category != F_INTEGER && term->type.category != F_REAL))
        f_refuse(term->position, "an arithmetic if needs an integer or real scalar");
    const IrExpression *value = f_frozen_value(lowering, f_value(lowering, term));
    const IrExpression *zero = ir_constant(value->type, 0);
    const IrOperator tests[] = {IR_LESS, IR_EQUAL};
    for (size_t index = 0; index < COUNT_OF(tests); index++)
        ir_append(build_if(lowering->block, ir_binary(tests[index], value, zero)),
                  jump_to(lowering, statement, statement->labels.items[index]));
    f_emit(lowering, jump_to(lowering, statement, statement->labels.items[2]));
}

void f_lower_goto(FLowering *lowering, FStatement *statement) {
    if (statement->kind == F_ARITHMETIC_IF) {
        lower_arithmetic_if(lowering, statement);
    } else if (statement->value == NULL) {
        f_emit(lowering, jump_to(lowering, statement, statement->labels.items[0]));
    } else {
        const FTerm *term = f_resolve_integer(lowering->scope, statement->value, "the index");
        const IrExpression *choice = f_frozen_value(lowering, f_size_value(lowering, term));
        for (size_t index = 0; index < statement->labels.count; index++)
            ir_append(build_if(lowering->block, size_is_equal(choice, ir_size((int64_t)index + 1))),
                      jump_to(lowering, statement, statement->labels.items[index]));
    }
}

FTarget *f_open_target(FLowering *lowering, const FStatement *statement) {
    FTarget *target = NEW(FTarget);
    *target = (FTarget){lowering->jumps->target, statement, .exit = lowering->block};
    lowering->jumps->target = target;
    return target;
}

static bool is_meant(const FStatement *construct, const FStatement *jump) {
    if (!encloses(construct, jump))
        return false;
    return jump->name == NULL ? is_loop(construct)
                              : construct->name != NULL && strcmp(construct->name, jump->name) == 0;
}

void f_lower_cycle_or_exit(FLowering *lowering, FStatement *statement) {
    const char *word = statement->kind == F_CYCLE ? "cycle" : "exit";
    const FStatement *construct = statement->owner;
    while (construct != NULL && !is_meant(construct, statement))
        construct = construct->owner;
    if (construct == NULL || (statement->kind == F_CYCLE && !is_loop(construct)))
        f_refuse(statement->position, "this '%s' belongs to no loop", word);
    const FTarget *target = lowering->jumps->target;
    while (target != NULL && target->statement != construct)
        target = target->outer;
    if (target == NULL)
        f_refuse(statement->position, "'%s' cannot leave a compute construct", word);
    f_emit(lowering, ir_leave(statement->kind == F_CYCLE ? target->cycle : target->exit,
                              statement->position));
}

void f_emit_return(FLowering *lowering, Position position) {
    IrStatement *exit = ir_statement(IR_RETURN, position);
    if (lowering->jumps->result != NULL) {
        const FStorage *result = f_storage(lowering, lowering->jumps->result, position);
        exit->result = result->place != NULL ? result->place : ir_dereference(result->base);
    }
    f_emit(lowering, exit);
}

void f_lower_return(FLowering *lowering, FStatement *statement) {
    if (lowering->jumps->expansion != NULL)
        f_emit(lowering, ir_leave(lowering->jumps->expansion, statement->position));
    else if (lowering->function != NULL)
        f_emit_return(lowering, statement->position);
    else
        f_refuse(statement->position, "'return' cannot leave a compute construct");
}
