/* Splits a construct into kernels. A parallel or serial construct is one kernel. In a kernels
 * construct, each outermost parallel loop is one; the control flow round those loops and the
 * statements that use only scalars stay on the host, and what is left runs in one-gang kernels. */
#include "analysis/effects.h"
#include "analysis/structure.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/kernels/kernels.h"

/* A loop of at most this many iterations is not worth a launch of its own each time round. */
enum { FEWEST_ITERATIONS = 32 };

enum { LARGEST_OWNED_BYTES = 16 << 10 }; /* on a CPU it is on the stack */

typedef struct {
    IrConstruct *construct;
    IrStatement *program;
    IrStatementList gotos;
    IrVariableList escaping;
    bool is_fallback;
    bool is_repeated; /* inside a loop on the host */
} Splitter;

static void split_block(Splitter splitter, IrStatement *block);

static bool drop_product(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_LOOP) {
        statement->loop->product = NULL;
    }
    return true;
}

static IrStatement *launch(const Splitter *splitter, IrStatement *statement, bool has_one_gang) {
    IrStatement *body = ir_block(statement->position);
    ir_append(body, statement);
    ir_visit_statements(body, drop_product, NULL);
    return ir_launch((IrLaunch){.body = body,
                                .construct = splitter->construct,
                                .is_fallback = splitter->is_fallback,
                                .has_one_gang = has_one_gang},
                     statement->position);
}

static bool drop_guard(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_LOOP) {
        statement->loop->is_parallel &= !statement->loop->needs_guard;
        statement->loop->needs_guard = false;
        statement->loop->guard = NULL;
    }
    return true;
}

/* The statement as it runs when its guard fails. */
static IrStatement *unguarded_copy(const IrStatement *statement) {
    IrStatement *copy = ir_clone(statement);
    ir_visit_statements(copy, drop_guard, NULL);
    return copy;
}

static bool check_for_host(IrStatement *statement, void *context) {
    bool *can_run = context;
    if (ir_is_check(statement)) {
        *can_run &= host_can_evaluate(LIST_AT(statement->call.arguments, 0));
        return false;
    }
    *can_run &= statement->kind != IR_CALL && statement->kind != IR_ATOMIC &&
                statement->kind != IR_ALLOCATE;
    *can_run &= statement->kind != IR_LOOP || host_can_evaluate(ir_use(statement->loop->index));
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        *can_run &= host_can_evaluate(**slot);
    }
    return *can_run;
}

static bool host_can_run(IrStatement *statement) {
    bool can_run = true;
    ir_visit_statements(statement, check_for_host, &can_run);
    return can_run;
}

/* The value for the host, through a kernel appended to the block if it needs one. */
static const IrExpression *fetch(const Splitter *splitter, IrStatement *block,
                                 const IrExpression *value) {
    if (host_can_evaluate(value)) {
        return value;
    }
    const IrExpression *result = ir_use(ir_temporary(block, "fetched", value->type));
    ir_append(block, launch(splitter, ir_assign(result, value, block->position), true));
    return result;
}

static bool is_worth_launching(const Splitter *splitter, IrStatement *statement) {
    const bool is_repeated = splitter->is_repeated || statement->kind == IR_REPEAT ||
                             (statement->kind == IR_LOOP && !statement->loop->is_parallel);
    const IrStatementList loops = outermost_parallel_loops(statement);
    FOR_EACH (item, loops) {
        IrLoop *loop = (*item)->loop;
        const IrExpression *trips = ir_trip_count(loop);
        if (!is_repeated || trips->kind != IR_INTEGER || trips->integer > FEWEST_ITERATIONS ||
            ir_contains(loop->body, IR_LOOP) || loop->clauses.levels != 0) {
            return true;
        }
    }
    return false;
}

/* Whether the host must see inside the statement. */
static bool needs_splitting(const Splitter *splitter, IrStatement *statement) {
    return !is_self_contained(statement, splitter->gotos) ||
           is_worth_launching(splitter, statement);
}

/* The same loop with its test as a statement, which may then need a kernel. */
static IrStatement *with_test_inside(const IrStatement *statement) {
    const IrLoop *loop = statement->loop;
    const IrExpression *index = ir_use(loop->index);
    IrStatement *block = ir_block(statement->position);
    build_assign(block, index, loop->first);
    IrStatement *body = ir_block(statement->position);
    ir_append(block, ir_statement(IR_REPEAT, statement->position))->nested.body = body;
    const IrExpression *goes_on =
        ir_binary(loop->comparison, ir_convert(loop->limit->type, index), loop->limit);
    ir_append(build_if(body, ir_unary(IR_NOT, goes_on)), ir_leave(block, statement->position));
    ir_append(body, loop->body);
    build_assign(body, index, size_sum(index, loop->step));
    return block;
}

static bool drop_gang_clause(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_LOOP && (statement->loop->clauses.levels & IR_GANG) != 0) {
        IrLoopClauses *clauses = &statement->loop->clauses;
        clauses->levels &= (IrLevels)~IR_GANG;
        clauses->gang_dimension = 0;
        clauses->gangs = NULL;
    }
    return true;
}

/* Every gang runs the code round a gang loop, and none waits for another. That does no harm if the
 * code is just the headers of parallel loops. Otherwise the gangs go to the outermost loop. */
static void settle_gangs(IrLoop *outermost) {
    const IrLoop *loop = outermost;
    while (loop != NULL && loop->is_parallel && (loop->clauses.levels & IR_GANG) == 0) {
        const IrStatement *inner = ir_sole_loop(loop->body);
        loop = inner == NULL ? NULL : inner->loop;
    }
    if (loop == NULL || !loop->is_parallel) {
        ir_visit_statements(outermost->body, drop_gang_clause, NULL);
    }
}

/* The block that declares the index stays on the host, so the kernel declares another. */
static IrStatement *launch_nest(const Splitter *splitter, IrStatement *loop) {
    settle_gangs(loop->loop);
    IrVariable *index = ir_local_like(loop->loop->index);
    ir_rename(loop, loop->loop->index, index);
    IrStatement *kernel = launch(splitter, loop, false);
    LIST_APPEND(&kernel->launch->body->block.locals, index);
    return kernel;
}

/* Returns the block that runs if the device's library does not take the loop's product. */
static IrStatement *offer_product(const Splitter *splitter, const IrStatement *loop,
                                  IrStatement *output) {
    const IrExpression *product = loop->loop->product;
    if (product == NULL || !host_can_evaluate(product)) {
        return output;
    }
    remark(splitter->construct->procedure, loop->position,
           "Generating a call of cuBLAS for matmul, and a kernel for small or strided matrices");
    const IrExpression *is_done = build_call(output, "multiply", ir_bool(), product->operands);
    return build_if(output, ir_unary(IR_NOT, is_done));
}

static void split_parallel_loop(Splitter splitter, IrStatement *statement, IrStatement *output) {
    const IrExpression *guard = statement->loop->guard;
    statement->loop->guard = NULL;
    output = offer_product(&splitter, statement, output);
    if (guard == NULL) {
        ir_append(output, launch_nest(&splitter, statement));
        return;
    }
    IrStatement *choice = ir_if(fetch(&splitter, output, guard), statement->position);
    ir_append(choice->branch.else_body, unguarded_copy(statement));
    ir_append(choice->branch.then_body, launch_nest(&splitter, statement));
    splitter.is_fallback = true;
    split_block(splitter, choice->branch.else_body);
    ir_append(output, choice);
}

static void split_statement(Splitter splitter, IrStatement *statement, IrStatement *output) {
    if (statement->kind == IR_LOOP) {
        const IrLoop *loop = statement->loop;
        if (loop->is_parallel && (loop->clauses.levels & IR_GANG) == 0 &&
            (called_levels(loop->body) & IR_GANG) != 0) {
            statement->loop->is_parallel = false; /* every gang would run all of its iterations */
            ir_visit_statements(statement, drop_guard, NULL);
        }
        if (loop->is_parallel) {
            split_parallel_loop(splitter, statement, output);
            return;
        }
        if (!host_can_evaluate(ir_use(loop->index)) || !host_can_evaluate(loop->first) ||
            !host_can_evaluate(loop->limit) || !host_can_evaluate(loop->step)) {
            statement = with_test_inside(statement);
        }
    }
    if (statement->kind == IR_IF) {
        statement->branch.condition = fetch(&splitter, output, statement->branch.condition);
    } else if (statement->kind == IR_SWITCH) {
        statement->nested.value = fetch(&splitter, output, statement->nested.value);
    }
    splitter.is_repeated |= statement->kind == IR_LOOP || statement->kind == IR_REPEAT;
    if (statement->kind == IR_BLOCK) {
        split_block(splitter, statement);
    } else {
        const IrStatementList children = ir_children(statement);
        FOR_EACH (child, children) {
            split_block(splitter, *child);
        }
    }
    ir_append(output, statement);
}

/* A kernel of sequential code runs under no guard. */
static void launch_sequential(const Splitter *splitter, IrStatement *code, IrStatement *output) {
    ir_visit_statements(code, drop_guard, NULL);
    ir_append(output, launch(splitter, code, true));
}

/* Of a run of sequential statements, those at either end that the host can run stay there. */
static void place_run(const Splitter *splitter, IrStatementList run, IrStatement *output) {
    size_t first = 0;
    size_t end = run.count;
    while (first < end && host_can_run(run.items[first])) {
        ir_append(output, run.items[first++]);
    }
    while (end > first && host_can_run(run.items[end - 1])) {
        end--;
    }
    if (first < end) {
        IrStatement *code = ir_block(run.items[first]->position);
        for (size_t index = first; index < end; index++) {
            ir_append(code, run.items[index]);
        }
        launch_sequential(splitter, code, output);
    }
    for (size_t index = end; index < run.count; index++) {
        ir_append(output, run.items[index]);
    }
}

static bool is_large(const IrVariable *local) {
    return local->type->kind == IR_TYPE_ARRAY &&
           (local->type->count == IR_UNKNOWN_COUNT || local->type->size > LARGEST_OWNED_BYTES);
}

/* Appends the code that gives an array device memory in place of any that it had. */
static void allocate_lasting(const Splitter *splitter, IrStatement *output, IrStatement *scope,
                             IrVariable *array) {
    const IrExpression *count =
        array->type->count != IR_UNKNOWN_COUNT
            ? ir_size(array->type->count)
            : size_greatest(fetch(splitter, output, array->element_count), ir_size(0));
    const IrType *type = ir_address(ir_use(array))->type;
    IrStatement *program = splitter->program;
    const IrExpression *address = ir_use(ir_temporary(program, array->name, type));
    ir_insert(program, 0, ir_assign(address, ir_integer(type, 0), array->position));
    const IrExpression *size = size_product(count, ir_size(type->element->size));
    build_assign(
        output, address,
        build_call(output, "lasting", type, IR_LIST(build_text(array->name), address, size)));
    relocate_variable(scope, array, address->variable);
}

/* A local that lives in memory must outlast each kernel, so the construct creates it. A small one
 * gets a place in the entry, and a data item for that. */
static void own_locals(const Splitter *splitter, IrStatement *block, IrStatement *rest) {
    const IrVariableList locals = block->block.locals;
    block->block.locals = (IrVariableList){0};
    FOR_EACH (item, locals) {
        IrVariable *local = *item;
        if (!ir_type_is_aggregate(local->type) && !ir_has_variable(splitter->escaping, local)) {
            LIST_APPEND(&block->block.locals, local);
            continue;
        }
        if (is_large(local)) {
            if (local->type->count != IR_UNKNOWN_COUNT) {
                allocate_lasting(splitter, block, rest, local);
            }
            continue;
        }
        local->storage = IR_STORAGE_CAPTURED;
        local->sharing = IR_SHARING_MAPPED;
        LIST_APPEND(&splitter->construct->owned, local);
        LIST_APPEND(&splitter->construct->items,
                    (IrDataItem){.action = IR_DATA_CREATE,
                                 .text = local->name,
                                 .name = local->name,
                                 .base = ir_address(ir_use(local)),
                                 .element_size = ir_size(local->type->size),
                                 .variable = local});
    }
}

static void split_block(Splitter splitter, IrStatement *block) {
    IrStatement *rest = ir_block(block->position);
    rest->block.statements = block->block.statements;
    block->block.statements = (IrStatementList){0};
    own_locals(&splitter, block, rest);
    IrStatementList run = {0};
    FOR_EACH (statement, rest->block.statements) {
        const bool allocates = (*statement)->kind == IR_ALLOCATE;
        if (!allocates && !needs_splitting(&splitter, *statement)) {
            LIST_APPEND(&run, *statement);
            continue;
        }
        place_run(&splitter, run, block);
        run = (IrStatementList){0};
        if (allocates) {
            allocate_lasting(&splitter, block, rest, (*statement)->allocated);
        } else {
            split_statement(splitter, *statement, block);
        }
    }
    place_run(&splitter, run, block);
}

static IrStatement *launch_whole(Splitter splitter, IrStatement *body) {
    IrStatement *statement = launch(&splitter, body, splitter.construct->kind == IR_SERIAL);
    statement->position = splitter.construct->position;
    FOR_EACH (reduction, splitter.construct->reductions) {
        LIST_APPEND(&statement->launch->reductions, *reduction);
    }
    return statement;
}

IrStatement *split_construct(IrConstruct *construct) {
    IrStatement *program = ir_block(construct->position);
    Splitter splitter = {.construct = construct,
                         .program = program,
                         .gotos = statements_of_kind(construct->body, IR_GOTO),
                         .escaping = ir_escaping_variables(construct->body)};
    if (construct->kind == IR_KERNELS) {
        ir_append(program, construct->body);
        split_block(splitter, program);
    } else if (construct->guard == NULL) {
        ir_append(program, launch_whole(splitter, construct->body));
    } else {
        IrStatement *choice = ir_if(fetch(&splitter, program, construct->guard), program->position);
        ir_append(choice->branch.then_body, launch_whole(splitter, construct->body));
        splitter.is_fallback = true;
        ir_append(choice->branch.else_body,
                  launch_whole(splitter, unguarded_copy(construct->body)));
        ir_append(program, choice);
    }
    return program;
}
