/* Forall statements and constructs. Each assignment gets a nest of its own, over the indices of all
 * the foralls round it. What one iteration reads and another may write is copied beforehand, and
 * the terms are made to read that snapshot. */
#include "front/fortran/lower/arrays.h"
#include "ir/walk.h"

typedef struct {
    FSymbol *symbol;
    const FTerm *first, *last, *step; /* the step may be null */
} Index;

typedef struct Level {
    const struct Level *outer;
    Position position;
    LIST(Index) indices;
    const FTerm *mask;
} Level;

typedef struct {
    const FTerm *original, *copy;
} Snapshot;

typedef struct {
    FLowering *lowering;
    FSymbolList indices; /* of the foralls round the term */
    FSymbolList varying; /* those, and the indices of implied do loops */
    FTermList targets;
    bool allows_own; /* an iteration may read what only it writes */
    bool is_mask;
    bool can_copy;
    LIST(Snapshot) snapshots;
} Protector;

typedef struct {
    FSymbolList symbols;
    bool is_found;
} SymbolSearch;

static bool find_symbol(const FTerm *term, void *context) {
    SymbolSearch *search = context;
    FOR_EACH (symbol, search->symbols) {
        search->is_found |= term->kind == F_TERM_SYMBOL && term->symbol == *symbol;
    }
    return true;
}

static bool operands_vary(const Protector *protector, const FTerm *term) {
    SymbolSearch search = {protector->varying, false};
    FOR_EACH (operand, term->operands) {
        if (*operand != NULL) {
            f_visit_term(*operand, find_symbol, &search);
        }
    }
    return search.is_found;
}

/* Whether the subscript is the index, give or take a constant. */
static bool follows(const FTerm *subscript, const FSymbol *index) {
    if (subscript->kind == F_TERM_BINARY &&
        (subscript->operation == F_ADD || subscript->operation == F_SUBTRACT)) {
        return subscript->operands.items[1]->kind == F_TERM_CONSTANT &&
               follows(subscript->operands.items[0], index);
    }
    return subscript->kind == F_TERM_SYMBOL && subscript->symbol == index;
}

/* Whether the two name the same parts, with the index in the same subscript. No pointer may come
 * after that subscript, since two of them could lead to one place. */
static bool is_pinned(const FTerm *left, const FTerm *right, const FSymbol *index) {
    if (left == NULL || right == NULL || left->kind != right->kind ||
        left->component != right->component ||
        (left->kind == F_TERM_COMPONENT && (left->component->attributes & F_POINTER) != 0)) {
        return false;
    }
    if (left->kind == F_TERM_ELEMENT && f_same_term(left->base, right->base)) {
        for (size_t axis = 0; axis < left->operands.count; axis++) {
            if (follows(left->operands.items[axis], index) &&
                f_same_term(left->operands.items[axis], right->operands.items[axis])) {
                return true;
            }
        }
    }
    return is_pinned(left->base, right->base, index);
}

static bool is_own(const Protector *protector, const FTerm *read, const FTerm *target) {
    bool is_pinned_by_all = true;
    FOR_EACH (index, protector->indices) {
        is_pinned_by_all &= is_pinned(read, target, *index);
    }
    return protector->allows_own &&
           (is_pinned_by_all || (!protector->is_mask && f_same_term(read, target)));
}

static bool is_endangered(const Protector *protector, const FTerm *read) {
    FOR_EACH (target, protector->targets) {
        if (f_may_alias(read, *target) && !is_own(protector, read, *target)) {
            return true;
        }
    }
    return false;
}

static bool mark_speculative(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_ASSIGN) {
        statement->assign.is_speculative = true;
    }
    return true;
}

/* A new variable with the designator's value and bounds. */
static const FTerm *snapshot_of(Protector *protector, const FTerm *designator) {
    FOR_EACH (snapshot, protector->snapshots) {
        if (f_same_term(snapshot->original, designator)) {
            return snapshot->copy;
        }
    }
    FLowering *lowering = protector->lowering;
    const FArray *array = f_prepare(lowering, designator);
    FStorage storage =
        f_temporary(lowering, array->type, array->rank, array->extents, array->length);
    const size_t earlier = lowering->block->block.statements.count;
    f_copy_elements(lowering, f_storage_array(lowering, &storage), array, NULL);
    for (size_t index = earlier; index < lowering->block->block.statements.count; index++) {
        ir_visit_statements(lowering->block->block.statements.items[index], mark_speculative, NULL);
    }
    if (array->rank > 0 && array->reference->is_whole) {
        IrDimension *axes = arena_copy(storage.axes, storage.rank * sizeof *axes);
        for (size_t axis = 0; axis < storage.rank; axis++) {
            axes[axis].lower = array->reference->storage.axes[axis].lower;
        }
        storage.axes = axes;
    }
    FSymbol *symbol = NEW(FSymbol);
    *symbol = (FSymbol){.kind = F_VARIABLE,
                        .name = f_term_text(designator),
                        .position = designator->position,
                        .type = designator->type,
                        .shape = {F_SELECTED, designator->rank, NULL}};
    f_bind(lowering, symbol, &storage);
    FTerm *copy =
        f_new_term(F_TERM_SYMBOL, designator->type, designator->rank, designator->position);
    copy->symbol = symbol;
    LIST_APPEND(&protector->snapshots, (Snapshot){designator, copy});
    return copy;
}

static const FTerm *protect(Protector *protector, const FTerm *term);

static FTerm *with_protected_operands(Protector *protector, const FTerm *term) {
    FTerm *copy = arena_copy(term, sizeof *term);
    copy->operands = (FTermList){0};
    FOR_EACH (operand, term->operands) {
        LIST_APPEND(&copy->operands, protect(protector, *operand));
    }
    return copy;
}

static bool varies(const Protector *protector, const FTerm *designator) {
    return designator != NULL &&
           (operands_vary(protector, designator) || varies(protector, designator->base));
}

_Noreturn static void refuse_dependence(const FTerm *term) {
    f_refuse(term->position,
             "this forall may change '%s' while it reads it, which device code cannot sort out "
             "here; assign to a second array",
             f_term_text(term));
}

/* The snapshot is of the longest start of the designator that is the same in every iteration. */
static const FTerm *protect_designator(Protector *protector, const FTerm *term, bool is_copied) {
    if (!f_is_designator(term)) {
        return protect(protector, term);
    }
    if (is_copied && !varies(protector, term)) {
        return snapshot_of(protector, term);
    }
    if (is_copied && term->kind == F_TERM_COMPONENT &&
        (term->component->attributes & (F_ALLOCATABLE | F_POINTER)) != 0) {
        refuse_dependence(term);
    }
    FTerm *copy = with_protected_operands(protector, term);
    copy->base = term->base == NULL ? NULL : protect_designator(protector, term->base, is_copied);
    return copy;
}

static const FTerm *protect(Protector *protector, const FTerm *term) {
    bool is_read = false;
    FOR_EACH (target, protector->targets) {
        is_read |= f_may_read(protector->lowering, term, *target);
        if (term != NULL && term->kind == F_TERM_CALL &&
            f_procedure_may_read(protector->lowering, term->symbol, *target)) {
            refuse_dependence(*target);
        }
    }
    if (!is_read || term == NULL) {
        return term;
    }
    if (f_is_designator(term)) {
        const bool is_copied = is_endangered(protector, term);
        if (is_copied && !protector->can_copy) {
            refuse_dependence(term);
        }
        return protect_designator(protector, term, is_copied);
    }
    if (term->kind == F_TERM_IMPLIED_DO) {
        LIST_APPEND(&protector->varying, term->symbol);
    }
    FTerm *copy = with_protected_operands(protector, term);
    copy->base = protect(protector, term->base);
    return copy;
}

static Protector new_protector(FLowering *lowering, const Level *level, FTermList targets) {
    Protector protector = {lowering, .targets = targets, .can_copy = true};
    for (; level != NULL; level = level->outer) {
        FOR_EACH (index, level->indices) {
            LIST_APPEND(&protector.indices, index->symbol);
            LIST_APPEND(&protector.varying, index->symbol);
        }
    }
    return protector;
}

static FAssignment protect_assignment(Protector *protector, const FAssignment *assignment) {
    FAssignment result = {assignment->kind, assignment->position, .call = assignment->call,
                          .value = protect(protector, assignment->value)};
    if (assignment->target != NULL) {
        if (protector->targets.count > 1 && is_endangered(protector, assignment->target)) {
            refuse_dependence(assignment->target);
        }
        result.target = protect_designator(protector, assignment->target, false);
    }
    FOR_EACH (inner, assignment->body) {
        LIST_APPEND(&result.body, protect_assignment(protector, inner));
    }
    FOR_EACH (inner, assignment->else_body) {
        LIST_APPEND(&result.else_body, protect_assignment(protector, inner));
    }
    return result;
}

/* ---- The loops ---- */

static void enter_index_loop(FLowering *lowering, const Index *index, Position position) {
    const FType type = index->symbol->type;
    const IrType *own = f_ir_type(type, position);
    const IrType *wide = own->size < 4 ? ir_int32() : own;
    const IrExpression *first = ir_convert(wide, f_value(lowering, index->first));
    const IrExpression *last = ir_convert(wide, f_value(lowering, index->last));
    const IrExpression *step = index->step == NULL
                                   ? ir_integer(wide, 1)
                                   : ir_convert(wide, f_value(lowering, index->step));
    IrVariable *variable = ir_temporary(lowering->block, index->symbol->name, wide);
    const IrExpression *value = ir_use(variable);
    IrStatement *loop = NULL;
    if (step->kind == IR_INTEGER) {
        loop = ir_loop(variable, first, step->integer < 0 ? IR_GREATER_EQUAL : IR_LESS_EQUAL, last,
                       step, position);
    } else {
        const IrExpression *trips =
            size_quotient(size_sum(size_difference(last, first), step), step);
        loop = ir_loop(variable, ir_integer(wide, 0), IR_LESS, ir_convert(wide, trips),
                       ir_integer(wide, 1), position);
        value = ir_binary(IR_ADD, first, ir_binary(IR_MULTIPLY, value, step));
    }
    f_enter_loop(lowering, loop, F_ANY_ORDER, (IrReductionList){0});
    const FStorage storage = f_scalar_of(type, ir_convert(own, value));
    f_bind(lowering, index->symbol, &storage);
}

static void enter_level(FLowering *lowering, const Level *level) {
    if (level->outer != NULL) {
        enter_level(lowering, level->outer);
    }
    for (size_t number = level->indices.count; number-- > 0;) {
        enter_index_loop(lowering, &level->indices.items[number], level->position);
    }
    f_enter_if(lowering, level->mask == NULL ? NULL : f_value(lowering, level->mask));
}

static void add_targets(FTermList *targets, const FAssignment *assignment) {
    if (assignment->target != NULL) {
        LIST_APPEND(targets, assignment->target);
    }
    FOR_EACH (inner, assignment->body) {
        add_targets(targets, inner);
    }
    FOR_EACH (inner, assignment->else_body) {
        add_targets(targets, inner);
    }
}

static void lower_member(FLowering *lowering, const Level *level, const FAssignment *member) {
    IrStatement *outer = f_enter_block(lowering, member->position);
    const uint32_t depth = lowering->loop_depth;
    FTermList targets = {0};
    add_targets(&targets, member);
    Protector protector = new_protector(lowering, level, targets);
    protector.allows_own = true;
    protector.can_copy = targets.count == 1;
    const FAssignment assignment = protect_assignment(&protector, member);
    enter_level(lowering, level);
    if (assignment.kind == F_WHERE) {
        f_lower_where(lowering, &assignment);
    } else {
        f_assign(lowering, &assignment, NULL);
    }
    lowering->block = outer;
    lowering->loop_depth = depth;
}

static void add_all_targets(FTermList *targets, FScope *outer, FStatement *forall) {
    FScope *scope = f_scope_inside(outer, forall);
    FOR_EACH (member, forall->body) {
        if ((*member)->kind == F_FORALL && (*member)->problem == NULL) {
            add_all_targets(targets, scope, *member);
        } else if ((*member)->kind != F_CONTINUE) {
            const FAssignment assignment = f_resolve_assignment(scope, *member);
            add_targets(targets, &assignment);
        }
    }
}

static Level resolve_level(FScope *outer_scope, FStatement *forall, const Level *outer) {
    FScope *scope = f_scope_inside(outer_scope, forall);
    Level level = {outer, forall->position,
                   .mask =
                       forall->value == NULL ? NULL : f_resolve_condition(scope, forall->value)};
    FOR_EACH (control, forall->controls) {
        const char *role = "a bound of a forall";
        LIST_APPEND(&level.indices,
                    (Index){f_variable(scope, control->index->text, control->index->position),
                            f_resolve_integer(outer_scope, control->first, role),
                            f_resolve_integer(outer_scope, control->last, role),
                            control->step == NULL
                                ? NULL
                                : f_resolve_integer(outer_scope, control->step, role)});
    }
    return level;
}

static void lower_level(FLowering *lowering, FScope *outer_scope, FStatement *forall,
                        const Level *outer) {
    IrStatement *block = f_enter_block(lowering, forall->position);
    FTermList targets = {0};
    add_all_targets(&targets, outer_scope, forall);
    Level level = resolve_level(outer_scope, forall, outer);
    Protector protector = new_protector(lowering, &level, targets);
    FOR_EACH (index, level.indices) {
        index->first = protect(&protector, index->first);
        index->last = protect(&protector, index->last);
        index->step = protect(&protector, index->step);
    }
    protector.is_mask = true;
    protector.allows_own = forall->body.count == 1 && forall->body.items[0]->kind != F_FORALL;
    level.mask = protect(&protector, level.mask);

    FScope *scope = f_scope_inside(outer_scope, forall);
    FOR_EACH (member, forall->body) {
        if ((*member)->kind == F_FORALL) {
            lower_level(lowering, scope, *member, &level);
        } else if ((*member)->kind != F_CONTINUE) {
            const FAssignment assignment = f_resolve_assignment(scope, *member);
            lower_member(lowering, &level, &assignment);
        }
    }
    lowering->block = block;
}

void f_lower_forall(FLowering *lowering, FStatement *statement) {
    lower_level(lowering, lowering->scope, statement, NULL);
}
