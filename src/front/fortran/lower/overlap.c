/* Decides whether an assignment may read what it writes. Names are compared by Fortran's rules on
 * association (only pointers, targets and equivalence let two names meet), and sections of one
 * array by their subscripts. Two names that may meet are told apart by their addresses. */
#include "analysis/polynomial.h"
#include "front/fortran/lower/arrays.h"

#include <string.h>

bool f_same_term(const FTerm *left, const FTerm *right) {
    if (left == right || left == NULL || right == NULL) {
        return left == right;
    }
    bool is_same = left->kind == right->kind && left->kind != F_TERM_CALL &&
                   left->type.category == right->type.category &&
                   left->type.kind == right->type.kind && left->symbol == right->symbol &&
                   left->component == right->component && left->operation == right->operation &&
                   left->intrinsic == right->intrinsic && left->integer == right->integer &&
                   left->real == right->real && left->imaginary == right->imaginary &&
                   left->string == right->string && left->operands.count == right->operands.count &&
                   f_same_term(left->base, right->base);
    for (size_t index = 0; is_same && index < left->operands.count; index++) {
        is_same = f_same_term(left->operands.items[index], right->operands.items[index]);
    }
    return is_same;
}

/* ---- Names ---- */

/* A designator without its subscripts, and with associate names replaced by their selectors. */
typedef struct {
    const FSymbol *root; /* null if it starts with an expression */
    FComponentList components;
} Path;

static Path path_of(const FTerm *term) {
    if (term->kind == F_TERM_SYMBOL) {
        const FTerm *selector = term->symbol->selector;
        return selector != NULL && f_is_designator(selector) ? path_of(selector)
                                                             : (Path){.root = term->symbol};
    }
    if (!f_is_designator(term)) {
        return (Path){0};
    }
    Path path = path_of(term->base);
    if (term->kind == F_TERM_COMPONENT) {
        LIST_APPEND(&path.components, term->component);
    }
    return path;
}

static bool has_pointer_from(const Path *path, size_t first) {
    for (size_t index = first; index < path->components.count; index++) {
        if ((path->components.items[index]->attributes & F_POINTER) != 0) {
            return true;
        }
    }
    return false;
}

static bool is_pointee(const Path *path) {
    return (path->root->attributes & F_POINTER) != 0 || has_pointer_from(path, 0);
}

static bool is_target(const Path *path) {
    return (path->root->attributes & F_TARGET) != 0 || is_pointee(path);
}

/* Fortran 2018, 15.5.2.13: a dummy target that is not copied may be changed by other names. */
static bool is_open_dummy(const FSymbol *symbol) {
    return (symbol->attributes & (F_DUMMY | F_TARGET | F_CONTIGUOUS)) == (F_DUMMY | F_TARGET) &&
           symbol->shape.kind != F_EXPLICIT && symbol->shape.kind != F_ASSUMED_SIZE;
}

static bool may_share_storage(const FSymbol *left, const FSymbol *right) {
    const FAttributes both = left->attributes & right->attributes;
    const bool is_one_block = (both & F_IN_COMMON) != 0 && left->linker_name != NULL &&
                              right->linker_name != NULL &&
                              strcmp(left->linker_name, right->linker_name) == 0;
    return (both & F_EQUIVALENCED) != 0 || (is_one_block && left->scope != right->scope) ||
           (((left->attributes | right->attributes) & F_EQUIVALENCED) != 0 && is_one_block);
}

static bool has_parts(FType type) {
    return type.category == F_DERIVED || type.category == F_COMPLEX;
}

/* The component of intrinsic type that the path ends in, if that is no pointer; else null. */
static const FComponent *plain_end(const Path *path) {
    const FComponent *last =
        path->components.count == 0 ? NULL : path->components.items[path->components.count - 1];
    return last != NULL && last->type.category != F_DERIVED && (last->attributes & F_POINTER) == 0
               ? last
               : NULL;
}

bool f_may_alias(const FTerm *left, const FTerm *right) {
    const Path one = path_of(left);
    const Path other = path_of(right);
    if (one.root == NULL || other.root == NULL || one.root->kind == F_CONSTANT ||
        other.root->kind == F_CONSTANT) {
        return false;
    }
    if (one.root != other.root && may_share_storage(one.root, other.root)) {
        return true;
    }
    if ((!has_parts(left->type) && !has_parts(right->type) &&
         (left->type.category != right->type.category || left->type.kind != right->type.kind)) ||
        (plain_end(&one) != NULL && plain_end(&other) != NULL &&
         strcmp(plain_end(&one)->name, plain_end(&other)->name) != 0)) {
        return false;
    }
    if (one.root != other.root) {
        return is_target(&one) && is_target(&other) &&
               (is_pointee(&one) || is_pointee(&other) || is_open_dummy(one.root) ||
                is_open_dummy(other.root));
    }
    for (size_t index = 0; index < MIN(one.components.count, other.components.count); index++) {
        if (one.components.items[index] != other.components.items[index]) {
            return is_target(&one) && is_target(&other) &&
                   (has_pointer_from(&one, index) || has_pointer_from(&other, index));
        }
    }
    return true;
}

/* ---- What procedures read ---- */

typedef struct {
    FProgram *program;
    const FTerm *target;
    FScope *scope;
    FSymbolList *visited;
    bool is_found;
} BodySearch;

static bool body_may_read(BodySearch search, FSymbol *procedure);

static bool find_reading_name(const FSyntax *syntax, void *context) {
    BodySearch *search = context;
    FSymbol *symbol = syntax->form == F_SYNTAX_NAME && !search->is_found
                          ? f_lookup(search->scope, syntax->text, syntax->position)
                          : NULL;
    if (symbol == NULL) {
        return !search->is_found;
    }
    if (symbol->kind == F_VARIABLE &&
        (symbol->scope != search->scope || (symbol->attributes & F_IN_COMMON) != 0)) {
        FTerm *use = f_new_term(F_TERM_SYMBOL, symbol->type, symbol->shape.rank, syntax->position);
        use->symbol = symbol;
        search->is_found = f_may_alias(use, search->target);
    } else if (symbol->kind == F_ROUTINE) {
        search->is_found = body_may_read(*search, symbol);
    } else if (symbol->kind == F_GENERIC_NAME) {
        const FSymbolList specifics = f_complete_symbol(symbol, syntax->position)->specifics;
        FOR_EACH (specific, specifics) {
            search->is_found |= body_may_read(*search, *specific);
        }
    }
    return false;
}

static bool find_reading_statement(FStatement *statement, void *context) {
    const FSyntaxList expressions = f_expressions(statement);
    FOR_EACH (expression, expressions) {
        f_visit_syntax(*expression, find_reading_name, context);
    }
    return true;
}

/* A procedure of another file reaches only the variables that declare directives name. */
static bool body_may_read(BodySearch search, FSymbol *procedure) {
    FOR_EACH (visited, *search.visited) {
        if (*visited == procedure) {
            return false;
        }
    }
    LIST_APPEND(search.visited, procedure);
    search.is_found = false;
    if (procedure->procedure_kind == F_STATEMENT_FUNCTION) {
        search.scope = f_scope_inside(procedure->scope, (FStatement *)procedure->statement);
        f_visit_syntax(procedure->statement->value, find_reading_name, &search);
        return search.is_found;
    }
    search.scope = f_definition(search.program, procedure, search.target->position);
    if (search.scope == NULL) {
        const FSymbol *root = path_of(search.target).root;
        return root != NULL && root->linker_name != NULL &&
               f_declare_clause(search.program, root) != NULL;
    }
    f_visit_statements(f_scope_unit(search.scope)->statements, find_reading_statement, &search);
    return search.is_found;
}

bool f_procedure_may_read(const FLowering *lowering, FSymbol *procedure, const FTerm *target) {
    FSymbolList visited = {0};
    return path_of(target).root != NULL &&
           body_may_read((BodySearch){lowering->shared->program, target, .visited = &visited},
                         procedure);
}

/* ---- What terms read ---- */

static bool operands_may_read(const FLowering *lowering, const FTerm *term, const FTerm *target) {
    FOR_EACH (operand, term->operands) {
        if (f_may_read(lowering, *operand, target)) {
            return true;
        }
    }
    return false;
}

static bool subscripts_may_read(const FLowering *lowering, const FTerm *term, const FTerm *target) {
    for (; term != NULL && f_is_designator(term); term = term->base) {
        if (operands_may_read(lowering, term, target)) {
            return true;
        }
    }
    return f_may_read(lowering, term, target);
}

static bool callee_may_read(const FLowering *lowering, const FTerm *term, const FTerm *target) {
    return term->kind == F_TERM_CALL && f_procedure_may_read(lowering, term->symbol, target);
}

bool f_may_read(const FLowering *lowering, const FTerm *term, const FTerm *target) {
    if (term == NULL) {
        return false;
    }
    if (f_is_designator(term)) {
        return f_may_alias(term, target) || subscripts_may_read(lowering, term, target);
    }
    if (term->kind == F_TERM_INTRINSIC && term->intrinsic->class == F_CLASS_INQUIRY) {
        bool reads = false;
        FOR_EACH (operand, term->operands) {
            reads |= operand == term->operands.items
                         ? subscripts_may_read(lowering, *operand, target)
                         : f_may_read(lowering, *operand, target);
        }
        return reads;
    }
    return f_may_read(lowering, term->base, target) || operands_may_read(lowering, term, target) ||
           callee_may_read(lowering, term, target);
}

bool f_reads_beside_elements(const FLowering *lowering, const FTerm *term, const FTerm *target) {
    if (term != NULL && term->rank > 0 && f_is_designator(term)) {
        return subscripts_may_read(lowering, term, target);
    }
    if (term == NULL || term->rank == 0 || !f_is_elemental_operation(term)) {
        return f_may_read(lowering, term, target);
    }
    FOR_EACH (operand, term->operands) {
        if (f_reads_beside_elements(lowering, *operand, target)) {
            return true;
        }
    }
    return callee_may_read(lowering, term, target);
}

/* ---- Sections of one array ---- */

static bool differ_by(const IrExpression *left, const IrExpression *right, int64_t *difference) {
    return polynomial_is_constant(
        polynomial_subtract(polynomial_of(left, NULL), polynomial_of(right, NULL)), difference);
}

/* The least and greatest index, if the direction is known. */
static bool span_of(const FSubscript *subscript, const IrExpression **least,
                    const IrExpression **greatest) {
    if (subscript->step == NULL) {
        *least = *greatest = subscript->first;
        return true;
    }
    if (subscript->step->kind != IR_INTEGER) {
        return false;
    }
    const IrExpression *last =
        size_sum(subscript->first,
                 size_product(size_difference(subscript->extent, ir_size(1)), subscript->step));
    *least = subscript->step->integer > 0 ? subscript->first : last;
    *greatest = subscript->step->integer > 0 ? last : subscript->first;
    return true;
}

static bool lies_below(const FSubscript *low, const FSubscript *high) {
    const IrExpression *ends[4] = {0};
    int64_t gap = 0;
    return span_of(low, &ends[0], &ends[1]) && span_of(high, &ends[2], &ends[3]) &&
           differ_by(ends[2], ends[1], &gap) && gap > 0;
}

static bool are_apart(const FSubscript *left, const FSubscript *right) {
    if (left->vector != NULL || right->vector != NULL) {
        return false;
    }
    int64_t offset = 0;
    const bool interleave =
        left->step != NULL && ir_equal(left->step, right->step) && left->step->kind == IR_INTEGER &&
        differ_by(left->first, right->first, &offset) && offset % left->step->integer != 0;
    return interleave || lies_below(left, right) || lies_below(right, left);
}

/* Two scalars are in step whatever their values: if they differ, the sections are apart. */
static bool are_in_step(const FSubscript *left, const FSubscript *right) {
    if (left->vector != NULL || right->vector != NULL) {
        return false;
    }
    int64_t offset = 0;
    return ir_equal(left->step, right->step) &&
           (left->step == NULL || (left->starts_at_lower && right->starts_at_lower) ||
            (differ_by(left->first, right->first, &offset) && offset == 0));
}

/* Whether the two are parts of one array, or else of arrays that have no element in common. */
static bool subscript_alike(const FReference *left, const FReference *right) {
    if (left->part->kind != right->part->kind) {
        return false;
    }
    if (left->part->kind == F_TERM_SYMBOL) {
        return left->part->symbol == right->part->symbol;
    }
    return left->part->kind == F_TERM_COMPONENT &&
           left->part->component == right->part->component &&
           ((left->part->component->attributes & F_POINTER) == 0 ||
            f_same_term(left->part, right->part));
}

/* The addresses of an array's first byte, and of the one after its last; false if not known. */
static bool bytes_of(const FStorage *array, const IrExpression **start, const IrExpression **end) {
    const IrExpression *below = ir_size(0);
    const IrExpression *above = array->length != NULL ? array->length : ir_size(1);
    for (size_t axis = 0; axis < array->rank; axis++) {
        const IrDimension *dimension = &array->axes[axis];
        if (dimension->extent == NULL) {
            return false;
        }
        const IrExpression *reach =
            size_product(size_difference(dimension->extent, ir_size(1)), dimension->stride);
        below = array->is_contiguous ? below : size_sum(below, size_least(reach, ir_size(0)));
        above = size_sum(above, array->is_contiguous ? reach : size_greatest(reach, ir_size(0)));
    }
    const IrExpression *address = ir_convert(ir_int64(), array->base);
    const IrExpression *unit = ir_size(array->base->type->element->size);
    *start = size_sum(address, size_product(below, unit));
    *end = size_sum(address, size_product(above, unit));
    return true;
}

static const IrExpression *lie_apart(const FStorage *left, const FStorage *right) {
    const IrExpression *starts[2] = {0};
    const IrExpression *ends[2] = {0};
    if (!bytes_of(left, &starts[0], &ends[0]) || !bytes_of(right, &starts[1], &ends[1])) {
        return ir_boolean(false);
    }
    return ir_binary(IR_OR, ir_binary(IR_LESS_EQUAL, ends[0], starts[1]),
                     ir_binary(IR_LESS_EQUAL, ends[1], starts[0]));
}

static const IrExpression *sections_are_safe(const FArray *target, const FArray *array,
                                             bool is_aligned) {
    if (!f_may_alias(target->term, array->term) ||
        (is_aligned && f_same_term(target->term, array->term))) {
        return ir_boolean(true);
    }
    if (!subscript_alike(target->reference, array->reference)) {
        return array->is_present != NULL
                   ? ir_boolean(false)
                   : lie_apart(&target->reference->storage, &array->reference->storage);
    }
    bool is_in_step = is_aligned;
    for (size_t axis = 0; axis < target->reference->storage.rank; axis++) {
        const FSubscript *written = &target->reference->subscripts[axis];
        const FSubscript *read = &array->reference->subscripts[axis];
        if (are_apart(written, read)) {
            return ir_boolean(true);
        }
        is_in_step &= are_in_step(written, read);
    }
    return ir_boolean(is_in_step);
}

/* Adds each condition once, and leaves out those that surely hold. */
static void add_conditions(const FLowering *lowering, const FArray *target, const FArray *array,
                           bool is_aligned, IrExpressionList *conditions) {
    if (array == NULL || array->rank == 0 || array->term == NULL) {
        return;
    }
    const bool reads_unseen =
        (array->evaluates_term && f_may_read(lowering, array->term, target->term)) ||
        callee_may_read(lowering, array->term, target->term);
    const IrExpression *condition = reads_unseen || array->reference == NULL
                                        ? ir_boolean(!reads_unseen)
                                        : sections_are_safe(target, array, is_aligned);
    bool is_new = !ir_is_integer(condition, true);
    FOR_EACH (known, *conditions) {
        is_new &= !ir_equal(*known, condition);
    }
    if (is_new) {
        LIST_APPEND(conditions, condition);
    }
    FOR_EACH (operand, array->operands) {
        add_conditions(lowering, target, *operand, is_aligned && array->is_elemental, conditions);
    }
}

const IrExpression *f_is_free_of_conflict(const FLowering *lowering, const FArray *target,
                                          const FArray *array) {
    IrExpressionList conditions = {0};
    add_conditions(lowering, target, array, true, &conditions);
    const IrExpression *all = ir_boolean(true);
    FOR_EACH (condition, conditions) {
        if (ir_is_integer(*condition, false)) {
            return *condition;
        }
        all = ir_binary(IR_AND, all, *condition);
    }
    return all;
}

bool f_conflicts(const FLowering *lowering, const FArray *target, const FArray *array) {
    return !ir_is_integer(f_is_free_of_conflict(lowering, target, array), true);
}
