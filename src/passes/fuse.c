/* Fuses neighbouring parallel nests of a kernels construct, so that what they have in common is
 * read once. Two nests with the same bounds may run as one if that one is parallel at every level:
 * only like iterations then touch the same memory, and they keep their order. Where that needs a
 * run-time test, the separate nests stay as the other branch. */
#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/effects.h"
#include "analysis/structure.h"
#include "ir/walk.h"
#include "passes/passes.h"

/* A heavier body no longer runs in batches, and its loads may not fit in registers. */
enum { MOST_ACCESSES = 20, MOST_OPERATIONS = 150 };

/* Nests that run as one. */
typedef struct {
    IrStatementList members;
    IrStatement *fused;
    const IrExpression *has_like_bounds, *is_independent;
} Fusion;

static bool is_plain(const IrLoop *loop) {
    const IrLoopClauses *clauses = &loop->clauses;
    bool reduces_scalars = true;
    FOR_EACH (reduction, clauses->reductions) {
        reduces_scalars &=
            reduction->item.length == NULL && !ir_type_is_aggregate(reduction->item.variable->type);
    }
    return loop->is_parallel && reduces_scalars && clauses->levels == 0 &&
           clauses->tile.count == 0 && loop->product == NULL && loop->last_values.count == 0 &&
           !ir_loads(ir_trip_count(loop));
}

static bool is_straight(IrStatement *code) {
    static const IrStatementKind others[] = {IR_LOOP,  IR_REPEAT,   IR_CALL, IR_ATOMIC,
                                             IR_CACHE, IR_ALLOCATE, IR_CASE};
    for (size_t index = 0; index < COUNT_OF(others); index++) {
        if (ir_contains(code, others[index])) {
            return false;
        }
    }
    return !statement_effects(code).touches_world;
}

/* The loop statements of a light, perfect nest that is all of the step; else none. */
static IrStatementList light_nest(IrStatement *step) {
    IrStatementList loops = {0};
    IrStatement *body = step;
    for (IrStatement *loop = step->kind == IR_BLOCK ? ir_sole_loop(step) : NULL; loop != NULL;
         loop = ir_sole_loop(body)) {
        if (!is_plain(loop->loop)) {
            return (IrStatementList){0};
        }
        LIST_APPEND(&loops, loop);
        body = loop->loop->body;
    }
    const bool is_light = is_straight(body) && memory_accesses(body).count <= MOST_ACCESSES &&
                          operation_count(body) <= MOST_OPERATIONS;
    return is_light ? loops : (IrStatementList){0};
}

static IrStatement *innermost_body(IrStatementList loops) {
    return LIST_AT(loops, loops.count - 1)->loop->body;
}

static bool share_an_array(IrStatement *left, IrStatement *right) {
    const IrExpressionList firsts = memory_accesses(left);
    const IrExpressionList seconds = memory_accesses(right);
    FOR_EACH (first, firsts) {
        FOR_EACH (second, seconds) {
            if (ir_equal((*first)->operands.items[0], (*second)->operands.items[0])) {
                return true;
            }
        }
    }
    return false;
}

/* Whether the one assigns a scalar that the other mentions. */
static bool changes_scalar_of(IrStatement *one, IrStatement *other) {
    const IrVariableList assigned = ir_assigned_variables(one);
    const IrVariableList mentioned = ir_free_variables(other);
    FOR_EACH (variable, assigned) {
        if (!ir_type_is_aggregate((*variable)->type) && ir_has_variable(mentioned, *variable)) {
            return true;
        }
    }
    return false;
}

static bool share_scalars(IrStatement *left, IrStatement *right) {
    return changes_scalar_of(left, right) || changes_scalar_of(right, left);
}

/* The extents of array statements are usually equal even where their text differs. */
static bool match_bounds(Fusion *fusion, const IrLoop *left, const IrLoop *right) {
    if (left->index->type != right->index->type || left->comparison != right->comparison ||
        left->limit->type != right->limit->type || !ir_equal(left->first, right->first) ||
        !ir_equal(left->step, right->step)) {
        return false;
    }
    if (ir_equal(left->limit, right->limit)) {
        return true;
    }
    fusion->has_like_bounds =
        ir_binary(IR_AND, fusion->has_like_bounds, ir_binary(IR_EQUAL, left->limit, right->limit));
    return left->index->is_counter && right->index->is_counter;
}

static bool mentions_own_variable(IrStatement *code, IrStatement *step) {
    const IrVariableList outsiders = ir_free_variables(code);
    FOR_EACH (variable, outsiders) {
        if (declares(step, *variable)) {
            return true;
        }
    }
    return false;
}

/* Puts the step's body after that of the fused nest. */
static bool join(Fusion *fusion, IrStatement *step) {
    const IrStatementList firsts = light_nest(fusion->fused);
    const IrStatementList seconds = light_nest(step);
    IrStatement *body = ir_clone(innermost_body(seconds));
    for (size_t level = 0; level < firsts.count; level++) {
        IrLoop *first = firsts.items[level]->loop;
        const IrLoop *second = LIST_AT(seconds, level)->loop;
        if (!match_bounds(fusion, first, second)) {
            return false;
        }
        ir_rename(body, second->index, first->index);
        first->needs_guard = false;
        first->guard = NULL;
        FOR_EACH (reduction, second->clauses.reductions) {
            LIST_APPEND(&first->clauses.reductions, *reduction);
        }
    }
    IrStatement *whole = innermost_body(firsts);
    ir_wrap(whole);
    ir_append(whole, body);
    IrStatement *test = ir_if(fusion->has_like_bounds, step->position);
    return !mentions_own_variable(body, step) && !mentions_own_variable(test, step) &&
           !mentions_own_variable(test, fusion->fused);
}

/* Programs pass one array for two arguments, as in smooth(u, u, work). Fortran and restrict forbid
 * it, but it works while the nests are separate. */
static bool prove_parallel(const Region *region, Fusion *fusion) {
    const IrStatementList loops = light_nest(fusion->fused);
    fusion->is_independent = ir_boolean(true);
    FOR_EACH (loop, loops) {
        const Dependence dependence = find_dependence(
            &(DependenceQuestion){region, loops.items[0], *loop, .allows_conditions = true,
                                  .doubts_aliasing_rules = true});
        if (dependence.kind != DEPENDENCE_NONE) {
            return false;
        }
        FOR_EACH (condition, dependence.conditions) {
            fusion->is_independent = ir_binary(IR_AND, fusion->is_independent, *condition);
        }
    }
    return loops.count > 0 && !ir_loads(fusion->is_independent);
}

static bool extend(const Region *region, Fusion *fusion, IrStatement *step) {
    if (fusion->fused == NULL || light_nest(step).count != light_nest(fusion->fused).count ||
        !share_an_array(fusion->fused, step) || share_scalars(fusion->fused, step)) {
        return false;
    }
    Fusion longer = *fusion;
    longer.fused = ir_clone(fusion->fused);
    if (!join(&longer, step) || !prove_parallel(region, &longer)) {
        return false;
    }
    *fusion = longer;
    LIST_APPEND(&fusion->members, step);
    return true;
}

static bool is_in_memory(const Region *region, IrStatement *step) {
    const IrVariableList variables = ir_free_variables(step);
    FOR_EACH (variable, variables) {
        if (lives_in_memory(region, *variable)) {
            return true;
        }
    }
    return false;
}

/* Such as the first value of a sum, or the last of an index. */
static bool can_go_first(const Region *region, const Fusion *fusion, IrStatement *step) {
    if (fusion->fused == NULL || !is_straight(step) || jumps_out(step) ||
        is_in_memory(region, step) || statement_effects(step).reads_memory ||
        statement_effects(step).writes_memory) {
        return false;
    }
    FOR_EACH (member, fusion->members) {
        if (share_scalars(*member, step)) {
            return false;
        }
    }
    return true;
}

/* Returns whether any nests were fused. */
static bool finish(const Region *region, const Fusion *fusion, IrStatement *output) {
    if (fusion->members.count <= 1) {
        FOR_EACH (member, fusion->members) {
            ir_append(output, *member);
        }
        return false;
    }
    const IrExpression *test = ir_binary(IR_AND, fusion->has_like_bounds, fusion->is_independent);
    const Position position = ir_sole_loop(fusion->fused)->position;
    const bool is_sure = ir_is_integer(test, true);
    IrStatement *choice = ir_if(test, position);
    ir_append(choice->branch.then_body, fusion->fused);
    FOR_EACH (member, fusion->members) {
        ir_append(choice->branch.else_body, *member);
        if (member != fusion->members.items) {
            remark(region->procedure, ir_sole_loop(*member)->position,
                   "Fused with the loop at line %u%s", position.line,
                   is_sure ? "" : ", where a run-time test allows it");
        }
    }
    ir_append(output, is_sure ? fusion->fused : choice);
    return true;
}

static bool has_only_scalars(const IrStatement *block) {
    FOR_EACH (local, block->block.locals) {
        if (ir_type_is_aggregate((*local)->type)) {
            return false;
        }
    }
    return true;
}

/* Gives `flat` the block's statements, looking through the plain blocks that are not nests.
 * Each loop is in a block of its own. */
static void flatten(IrStatement *flat, const IrStatement *block) {
    FOR_EACH (local, block->block.locals) {
        LIST_APPEND(&flat->block.locals, *local);
    }
    FOR_EACH (item, block->block.statements) {
        if ((*item)->kind == IR_BLOCK && (*item)->block.exit == NULL && has_only_scalars(*item) &&
            ir_sole_loop(*item) == NULL) {
            flatten(flat, *item);
        } else if ((*item)->kind == IR_LOOP) {
            ir_append(ir_append(flat, ir_block((*item)->position)), *item);
        } else {
            ir_append(flat, *item);
        }
    }
}

static void fuse_in(const Region *region, IrStatement *statement);

static void fuse_in_block(const Region *region, IrStatement *block) {
    IrStatement *flat = ir_block(block->position);
    IrStatement *output = ir_block(block->position);
    flatten(flat, block);
    Fusion fusion = {0};
    bool has_fused = false;
    FOR_EACH (item, flat->block.statements) {
        IrStatement *step = *item;
        if (can_go_first(region, &fusion, step)) {
            ir_append(output, step);
        } else if (!extend(region, &fusion, step)) {
            has_fused |= finish(region, &fusion, output);
            fusion = (Fusion){.has_like_bounds = ir_boolean(true)};
            LIST_APPEND(&fusion.members, step);
            fusion.fused = light_nest(step).count > 0 ? step : NULL;
            fuse_in(region, step->kind == IR_BLOCK && ir_sole_loop(step) != NULL
                                ? ir_sole_loop(step)
                                : step);
        }
    }
    if (finish(region, &fusion, output) || has_fused) {
        block->block.locals = flat->block.locals;
        block->block.statements = output->block.statements;
    }
}

static void fuse_in(const Region *region, IrStatement *statement) {
    if (statement->kind == IR_BLOCK) {
        fuse_in_block(region, statement);
    } else if (statement->kind != IR_LOOP || !statement->loop->is_parallel) {
        const IrStatementList children = ir_children(statement);
        FOR_EACH (child, children) {
            fuse_in(region, *child);
        }
    }
}

/* The checker and the comparison speak of the loops as the user wrote them. */
void fuse_nests(IrUnit *unit, const PassOptions *options) {
    for (size_t index = 0; !options->checks && !options->compares && index < unit->constructs.count;
         index++) {
        const IrConstruct *construct = unit->constructs.items[index];
        if (construct->kind == IR_KERNELS && construct->body != NULL &&
            !ir_contains(construct->body, IR_GOTO)) {
            const Region region = construct_region(unit, construct);
            fuse_in(&region, construct->body);
        }
    }
}
