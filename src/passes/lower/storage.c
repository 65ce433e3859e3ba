/* Finds a place for each local. Small ones stay with the thread, or go to the block's shared memory
 * if a group shares them. Large ones, and arrays whose size the host can work out, get scratch
 * memory at the launch. The rest come from the heap. */
#include "ir/walk.h"
#include "passes/lower/lower.h"
#include "passes/watch/watch.h"

enum {
    /* A GPU reserves a kernel's stack for every thread that it can hold. */
    LARGEST_GPU_LOCAL = 4 << 10,
    LARGEST_LOCAL = 128 << 10,
    KERNEL_SHARED_BYTES = 24 << 10, /* of 48 KB, leaving room for routines and reductions */
    ROUTINE_SHARED_BYTES = 2 << 10,
};

bool is_in_memory(const Lowering *lowering, const IrVariable *variable) {
    FOR_EACH (entry, lowering->relocated) {
        if (entry->variable == variable) {
            return true;
        }
    }
    return variable->storage == IR_STORAGE_GLOBAL;
}

bool host_knows(const Lowering *lowering, const IrExpression *expression) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, expression);
    bool knows = lowering->launch != NULL && host_can_evaluate(expression);
    FOR_EACH (variable, mentioned) {
        knows &= ir_has_variable(lowering->from_host, *variable);
    }
    return knows;
}

typedef struct {
    const IrVariable *variable;
    bool is_found;
} Search;

static bool find_parallel_assignment(IrStatement *statement, void *context) {
    Search *search = context;
    if (statement->kind != IR_LOOP || statement->loop->levels == 0) {
        return true;
    }
    FOR_EACH (reduction, statement->loop->clauses.reductions) {
        if (reduction->item.variable == search->variable) {
            /* A loop that is spread over gangs alone makes no copy of its own. */
            return statement->loop->levels == IR_GANG;
        }
    }
    search->is_found |=
        ir_has_variable(ir_assigned_variables(nest_body(statement->loop)), search->variable);
    return false;
}

bool is_assigned_in_parallel(IrStatement *code, const IrVariable *variable) {
    Search search = {variable, false};
    ir_visit_statements(code, find_parallel_assignment, &search);
    return search.is_found;
}

const IrExpression *request_scratch(Lowering *lowering, const char *name, const IrType *element,
                                    const IrExpression *count, Scope scope) {
    IrVariable *pointer = ir_temporary(lowering->host, name, ir_pointer_type(element));
    LIST_APPEND(&lowering->scratch,
                (Scratch){pointer, size_product(count, ir_size(element->size)), scope});
    return ir_use(pointer);
}

/* The number of this thread's group among all those of the launch. */
static const IrExpression *group_number(const Lowering *lowering, Scope scope) {
    if (scope == SCOPE_BLOCK || lowering->processor == IR_ON_CPU) {
        return gang_number();
    }
    return scope == SCOPE_LANES
               ? size_sum(size_product(gang_number(), block_size(1)), thread_index(1))
               : size_sum(size_product(gang_number(), group_size(SCOPE_BLOCK)),
                          index_in_group(SCOPE_BLOCK));
}

static const IrExpression *in_scratch(Lowering *lowering, const IrVariable *variable,
                                      const IrExpression *count, Scope scope) {
    const IrExpression *all =
        request_scratch(lowering, variable->name, ir_type_element(variable->type), count, scope);
    return ir_address(ir_index(all, size_product(group_number(lowering, scope), count)));
}

typedef struct {
    const IrVariable *array;
    IrVariable *pointer;
} Interleaving;

static const IrExpression *interleave_element(const IrExpression *element, void *context) {
    const Interleaving *interleaving = context;
    if (element->kind != IR_ELEMENT ||
        !ir_equal(element->operands.items[0],
                  ir_address(ir_use((IrVariable *)interleaving->array)))) {
        return element;
    }
    const IrExpression *offset = size_product(ir_element_offset(element), ir_size(IR_WARP_SIZE));
    const IrExpression *moved =
        ir_at(ir_index(ir_use(interleaving->pointer), offset), element->position);
    return element->is_volatile ? ir_volatile(moved) : moved;
}

/* A thread's array that is only ever subscripted alternates with those of its neighbours, element
 * by element, so that a warp's accesses coalesce. */
static bool can_interleave(const Lowering *lowering, const IrVariable *variable, Scope scope) {
    if (lowering->launch == NULL || lowering->processor != IR_ON_GPU || scope != SCOPE_THREAD ||
        variable->type->kind != IR_TYPE_ARRAY || lowering->launch->block[0]->kind != IR_INTEGER ||
        lowering->launch->block[0]->integer % IR_WARP_SIZE != 0) {
        return false;
    }
    return ir_has_variable(lowering->subscripted, variable);
}

static const IrExpression *interleaved(Lowering *lowering, const IrVariable *variable,
                                       const IrExpression *count) {
    const IrExpression *all =
        request_scratch(lowering, variable->name, variable->type->element, count, SCOPE_THREAD);
    const IrExpression *thread = group_number(lowering, SCOPE_THREAD);
    const IrExpression *lane = ir_binary(IR_BIT_AND, thread, ir_size(IR_WARP_SIZE - 1));
    return ir_address(
        ir_index(all, size_sum(size_product(size_difference(thread, lane), count), lane)));
}

/* The block is kept for the next time round, and grows when it must. */
static const IrExpression *in_heap(Lowering *lowering, IrStatement *output,
                                   const IrVariable *variable, const IrExpression *count,
                                   Group group) {
    const IrType *type = ir_pointer_type(variable->type);
    const IrExpression *block =
        ir_save(lowering->start, "heap", ir_integer(ir_pointer_type(ir_void()), 0));
    const IrExpression *capacity = ir_save(lowering->start, "capacity", ir_size(0));
    LIST_APPEND(&lowering->heap, block->variable);
    const char *file = variable->position.file == NULL ? "" : variable->position.file;
    const char *message =
        arena_format("there is no memory for the private array '%s'", variable->name);
    const bool is_shared = group.scope != SCOPE_THREAD;
    build_call(is_shared ? on_first_thread(lowering, output, group) : output, "allocate", ir_void(),
               IR_LIST(block, capacity, size_product(count, ir_size(type->element->size)),
                       build_text(message), build_text(file),
                       ir_integer(ir_int32(), variable->position.line)));
    const IrExpression *address = ir_save(output, variable->name, ir_convert(type, block));
    group_call(output, "broadcast", group, IR_LIST(address));
    lowering->shares_heap |= is_shared;
    return address;
}

static void relocate(Lowering *lowering, IrStatement *output, IrVariable *variable,
                     const IrExpression *address) {
    LIST_APPEND(&lowering->relocated,
                (Relocated){variable, ir_save(output, variable->name, address)});
}

static void place_outside(Lowering *lowering, IrStatement *output, IrVariable *variable,
                          const IrExpression *count, Group group) {
    if (host_knows(lowering, count) && can_interleave(lowering, variable, group.scope)) {
        relocate(lowering, output, variable, interleaved(lowering, variable, count));
        ir_add_variable(&lowering->interleaved, variable);
        return;
    }
    relocate(lowering, output, variable,
             host_knows(lowering, count) ? in_scratch(lowering, variable, count, group.scope)
                                         : in_heap(lowering, output, variable, count, group));
    if (is_checked(lowering)) {
        announce_private(output, variable,
                         LIST_AT(lowering->relocated, lowering->relocated.count - 1).address,
                         count);
    }
}

static int64_t element_count(const IrVariable *variable) {
    return variable->type->kind == IR_TYPE_ARRAY ? variable->type->count : 1;
}

static bool place_in_shared_memory(Lowering *lowering, IrStatement *output, IrVariable *variable,
                                   Scope scope) {
    const IrExpression *workers = lowering->launch == NULL ? NULL : lowering->launch->workers;
    const int64_t most_workers =
        workers != NULL && workers->kind == IR_INTEGER ? workers->integer : IR_MOST_SPLIT_WORKERS;
    const int64_t copies = scope == SCOPE_BLOCK ? 1 : most_workers;
    const int64_t budget = lowering->launch == NULL ? ROUTINE_SHARED_BYTES : KERNEL_SHARED_BYTES;
    if (lowering->shared_bytes + copies * variable->type->size > budget) {
        return false;
    }
    lowering->shared_bytes += copies * variable->type->size;
    IrVariable *all =
        ir_temporary(lowering->start, variable->name, ir_array_type(variable->type, copies));
    all->is_shared = true;
    const IrExpression *copy = scope == SCOPE_BLOCK ? ir_size(0) : thread_index(1);
    relocate(lowering, output, variable,
             ir_address(ir_index(ir_address(ir_use(all)),
                                 size_product(copy, ir_size(element_count(variable))))));
    return true;
}

void place_locals(Lowering *lowering, IrStatement *output, IrVariableList locals, IrStatement *code,
                  Group group) {
    const bool is_group = group.scope != SCOPE_THREAD;
    const IrVariableList escaping = is_group ? ir_escaping_variables(code) : (IrVariableList){0};
    const bool is_gpu_kernel = lowering->processor == IR_ON_GPU && lowering->launch != NULL;
    FOR_EACH (item, locals) {
        IrVariable *local = *item;
        if (local->type->kind == IR_TYPE_ARRAY && local->type->count == IR_UNKNOWN_COUNT) {
            continue;
        }
        const bool is_shared =
            is_group && local->type->size > 0 &&
            (ir_type_is_aggregate(local->type) || ir_has_variable(escaping, local) ||
             is_assigned_in_parallel(code, local));
        if (!is_shared &&
            local->type->size <= (is_gpu_kernel ? LARGEST_GPU_LOCAL : LARGEST_LOCAL)) {
            LIST_APPEND(&output->block.locals, local);
        } else if (!is_shared || !place_in_shared_memory(lowering, output, local, group.scope)) {
            place_outside(lowering, output, local, ir_size(element_count(local)), group);
        }
    }
}

void place_array(Lowering *lowering, IrStatement *output, const IrStatement *allocation,
                 Group group) {
    IrVariable *array = allocation->allocated;
    place_outside(lowering, output, array, size_greatest(array->element_count, ir_size(1)), group);
}

static void release_heap(const Lowering *lowering, IrStatement *output, Group group) {
    if (lowering->shares_heap) {
        group_call(output, "barrier", group, NO_ARGUMENTS);
    }
    FOR_EACH (block, lowering->heap) {
        build_call(output, "release", ir_void(), IR_LIST(ir_use(*block)));
    }
}

void finish_storage(const Lowering *lowering, IrStatement *output, Group group) {
    FOR_EACH (entry, lowering->relocated) {
        if (ir_has_variable(lowering->interleaved, entry->variable)) {
            ir_rewrite_all(output, interleave_element,
                           &(Interleaving){entry->variable, entry->address->variable});
        }
        relocate_variable(output, entry->variable, entry->address->variable);
    }
    if (lowering->heap.count == 0) {
        return;
    }
    const IrStatementList returns = statements_of_kind(output, IR_RETURN);
    FOR_EACH (item, returns) {
        IrStatement *leaving = arena_copy(*item, sizeof **item);
        **item = *ir_block(leaving->position);
        if (leaving->result != NULL) {
            leaving->result = ir_save(*item, "result", leaving->result);
        }
        release_heap(lowering, *item, group);
        ir_append(*item, leaving);
    }
    release_heap(lowering, output, group);
}
