/* `for` loops. The header is lowered first, and a counted loop is recognized in the result, so that
 * references, macros and simple calls hide nothing. */
#include "front/c/lower.h"
#include "ir/build.h"

#include <math.h>
#include <string.h>

typedef struct {
    CXCursor start, variable, condition, increment, body; /* all but the last may be null */
} ForParts;

/* A header as lowered: the statements of its last two parts, and what they were found to mean. */
typedef struct {
    IrStatement *before_test, *advance;
    const IrExpression *condition;
    const IrExpression *index, *step, *limit;
    IrOperator comparison;
} Header;

/* libclang leaves out missing parts, so each is known by the semicolons before it. */
static ForParts split_for(CXCursor statement) {
    const CursorList children = children_of(statement);
    const CXCursor none = clang_getNullCursor();
    ForParts parts = {none, none, none, none, children.items[children.count - 1]};
    size_t semicolons = 0;
    CXCursor previous = none;
    for (size_t index = 0; index + 1 < children.count; index++) {
        const CXCursor child = children.items[index];
        if (clang_isDeclaration(kind_of(child))) {
            parts.variable = child;
            continue;
        }
        for (const char *at = text_between(statement, previous, child); *at != '\0'; at++)
            semicolons += *at == ';';
        *(semicolons == 0   ? &parts.start
          : semicolons == 1 ? &parts.condition
                            : &parts.increment) = child;
        semicolons += kind_of(child) == CXCursor_DeclStmt;
        previous = child;
    }
    return parts;
}

static const IrExpression *without_conversion(const IrExpression *value) {
    while (value->kind == IR_CONVERT && value->type->size >= value->operands.items[0]->type->size)
        value = value->operands.items[0];
    return value;
}

static const IrExpression *as_signed(const IrExpression *value) {
    return convert(ir_integer_type(value->type->size, true), value);
}

/* What `place = value` adds to the place, in elements for a pointer; null if it does not. */
static const IrExpression *step_of(const IrExpression *place, const IrExpression *value) {
    if (value->kind == IR_ADDRESS && value->operands.items[0]->kind == IR_ELEMENT)
        return ir_equal(value->operands.items[0]->operands.items[0], place)
                   ? ir_element_offset(value->operands.items[0])
                   : NULL;
    if (value->kind == IR_CONVERT)
        value = value->operands.items[0];
    if (value->kind != IR_BINARY || value->type->kind != IR_TYPE_INTEGER ||
        place->type->kind != IR_TYPE_INTEGER)
        return NULL;
    const IrExpression *const *operands = value->operands.items;
    const bool is_left = ir_equal(without_conversion(operands[0]), place);
    if (is_left && value->operation == IR_SUBTRACT)
        return ir_unary(IR_NEGATE, as_signed(operands[1]));
    if (value->operation == IR_ADD && (is_left || ir_equal(without_conversion(operands[1]), place)))
        return as_signed(operands[is_left]);
    return NULL;
}

static IrOperator mirrored(IrOperator comparison) {
    switch (comparison) {
    case IR_LESS:
        return IR_GREATER;
    case IR_GREATER:
        return IR_LESS;
    case IR_LESS_EQUAL:
        return IR_GREATER_EQUAL;
    case IR_GREATER_EQUAL:
        return IR_LESS_EQUAL;
    default:
        return comparison;
    }
}

/* i < 1e6 means i < 1000000. A limit that is not constant might not fit an integer. */
static const IrExpression *whole_limit(const Header *header, bool is_promised) {
    const IrExpression *limit = header->limit;
    const bool rounds_up = header->comparison == IR_LESS || header->comparison == IR_GREATER_EQUAL;
    if (header->comparison == IR_NOT_EQUAL)
        return NULL;
    if (limit->kind == IR_REAL && fabsl(limit->real) < 0x1p62L)
        return ir_size((int64_t)(rounds_up ? ceill(limit->real) : floorl(limit->real)));
    return is_promised ? convert(ir_int64(), ir_apply(ir_intrinsic(rounds_up ? "ceil" : "floor"),
                                                      limit->type, IR_LIST(limit)))
                       : NULL;
}

static bool match_test(Header *header, bool is_promised) {
    const IrExpression *test = header->condition;
    while (test->kind == IR_CONVERT &&
           (test->type == ir_bool() || without_conversion(test) != test))
        test = test->operands.items[0];
    if (ir_equal(test, header->index) && test->type->kind == IR_TYPE_INTEGER)
        test = arithmetic(IR_NOT_EQUAL, test, ir_constant(test->type, 0));
    if (test->kind != IR_BINARY || test->operation < IR_NOT_EQUAL ||
        test->operation > IR_GREATER_EQUAL)
        return false;
    const bool is_left = ir_equal(without_conversion(test->operands.items[0]), header->index);
    if (!ir_equal(without_conversion(test->operands.items[!is_left]), header->index))
        return false;
    header->comparison = is_left ? test->operation : mirrored(test->operation);
    header->limit = test->operands.items[is_left];
    if (header->limit->type->kind == IR_TYPE_REAL)
        header->limit = whole_limit(header, is_promised);
    return header->limit != NULL;
}

static bool is_empty(const IrStatement *block) {
    return block->block.statements.count == 0;
}

/* The value that the statement before the loop gives its index, if that is a constant. */
static const IrExpression *constant_first(const IrStatement *start, const IrExpression *index) {
    const IrStatementList statements = start->block.statements;
    const IrStatement *last = statements.count > 0 ? statements.items[statements.count - 1] : NULL;
    return last != NULL && last->kind == IR_ASSIGN && ir_equal(last->assign.place, index) &&
                   last->assign.value->kind == IR_INTEGER
               ? last->assign.value
               : NULL;
}

/* `for (unsigned i = n - 1; i != end; i--)` ends where the two meet, modulo the type's range. */
static bool counts_down_to_meet(const Header *header) {
    const IrType *type = header->index->type;
    return type == ir_integer_type(4, false) && header->limit->type == type &&
           header->comparison == IR_NOT_EQUAL && ir_is_integer(header->step, -1);
}

/* Whether the loop may end only after its index has wrapped round, as with `i < n; i--` on an
 * unsigned type. Its trip count then does not follow from its bounds. */
static bool may_wrap(const Header *header, const IrStatement *start, bool is_promised) {
    const IrType *type = header->index->type;
    const IrExpression *limit = header->limit;
    if (type->kind != IR_TYPE_INTEGER || header->step->kind != IR_INTEGER ||
        (type->is_signed && limit->type->is_signed))
        return false;
    if (is_promised && counts_down_to_meet(header))
        return false;
    const int64_t step = header->step->integer;
    if (!is_promised && type->size < 4 && step != 1 && step != -1)
        return true;
    if (header->comparison != IR_NOT_EQUAL)
        return is_promised && step != 0 && (step < 0) == (header->comparison <= IR_LESS_EQUAL);
    if (limit->type->size > 4 && type->size > 4)
        return false;
    if (limit->kind != IR_INTEGER)
        return step < 0 && (!is_promised || limit->kind == IR_BINARY); /* i != first - 1 */
    const IrExpression *first = constant_first(start, header->index);
    if (first != NULL)
        return step < 0 ? first->integer < limit->integer : first->integer > limit->integer;
    return step < 0 && limit->integer >= (type->size < 4 ? 1 << (8 * type->size - 1) : INT32_MAX);
}

/* Only a directive promises that a call in the header gives the same value every time. */
static bool match_header(Header *header, bool is_promised) {
    const IrStatementList advance = header->advance->block.statements;
    if (advance.count == 0 || advance.items[advance.count - 1]->kind != IR_ASSIGN)
        return false;
    const IrStatement *update = advance.items[advance.count - 1];
    header->index = update->assign.place;
    header->step = step_of(header->index, update->assign.value);
    const IrVariable *variable = ir_place_variable(header->index);
    if (header->step == NULL || variable == NULL || header->index->is_volatile ||
        !match_test(header, is_promised))
        return false;
    const bool is_plain =
        header->index->kind == IR_VARIABLE && header->index->type->kind == IR_TYPE_INTEGER;
    if (!is_promised)
        return is_plain && advance.count == 1 && is_empty(header->before_test) &&
               variable->storage != IR_STORAGE_GLOBAL;
    IrStatement *others = ir_block(update->position);
    for (size_t index = 0; index + 1 < advance.count; index++)
        ir_append(others, advance.items[index]);
    ir_append(others, header->before_test);
    const IrVariableList assigned = ir_assigned_variables(others);
    FOR_EACH (other, assigned)
        if (!(*other)->is_temporary)
            return false;
    return (is_plain || header->index->type->kind == IR_TYPE_POINTER) &&
           !ir_has_variable(ir_free_variables(others), variable);
}

static Header lower_header(Lowering *lowering, const ForParts *parts, Position position) {
    Header header = {ir_block(position), ir_block(position), .condition = ir_boolean(true)};
    IrStatement *outer = enter_block(lowering, header.before_test);
    if (!is_null(parts->variable))
        lower_declaration(lowering, parts->variable);
    if (!is_null(parts->condition))
        header.condition = lower_condition(lowering, parts->condition);
    enter_block(lowering, header.advance);
    if (!is_null(parts->increment))
        lower_effect(lowering, parts->increment);
    enter_block(lowering, outer);
    return header;
}

/* Takes the index's first value out of the statements that start the loop. */
static const IrExpression *take_first(Lowering *lowering, const IrExpression *index) {
    IrStatementList *start = &lowering->block->block.statements;
    for (size_t count = start->count; count > 0; count--) {
        IrStatement *statement = start->items[count - 1];
        if (statement->kind == IR_ASSIGN && ir_equal(statement->assign.place, index) &&
            (count == start->count || statement->assign.value->kind == IR_INTEGER) &&
            !ir_mentions(statement->assign.value, ir_place_variable(index))) {
            memmove((void *)&start->items[count - 1], (const void *)&start->items[count],
                    (start->count-- - count) * sizeof(IrStatement *));
            return statement->assign.value;
        }
        if (statement->kind != IR_ASSIGN ||
            ir_has_variable(ir_free_variables(statement), ir_place_variable(index)))
            break;
    }
    return ir_save(lowering->block, "first", index);
}

/* A pointer or iterator is worked out, privately, from a count of elements. */
static IrStatement *count_elements(Lowering *lowering, const Header *header,
                                   const IrExpression *first, IrLoopClauses *clauses) {
    const Position position = lowering->block->position;
    IrVariable *offset = ir_temporary(lowering->block, "offset", ir_int64());
    IrStatement *loop = ir_loop(offset, ir_size(0), header->comparison,
                                elements_between(first, header->limit), header->step, position);
    ir_append(loop->loop->body,
              ir_assign(header->index, ir_address(ir_index(first, ir_use(offset))), position));
    IrVariable *variable = ir_place_variable(header->index);
    LIST_APPEND(&clauses->privates,
                (IrPrivate){.variable = variable, .text = variable->name, .position = position});
    return loop;
}

/* The index is worked out, privately, from a count of iterations. */
static IrStatement *count_down(Lowering *lowering, const Header *header,
                               const IrExpression *first) {
    const Position position = lowering->block->position;
    IrVariable *done = ir_temporary(lowering->block, "done", ir_int64());
    IrStatement *loop = ir_loop(done, ir_size(0), IR_LESS,
                                convert(ir_int64(), ir_binary(IR_SUBTRACT, first, header->limit)),
                                ir_size(1), position);
    ir_append(loop->loop->body,
              ir_assign(header->index, convert(first->type, size_difference(first, ir_use(done))),
                        position));
    return loop;
}

static IrStatement *counted_loop(Lowering *lowering, const Header *header, IrLoopClauses clauses,
                                 bool is_promised) {
    const IrExpression *first = take_first(lowering, header->index);
    header->advance->block.statements.count--;
    splice_block(lowering, header->before_test);
    splice_block(lowering, header->advance);
    IrStatement *loop = header->index->type->kind == IR_TYPE_POINTER
                            ? count_elements(lowering, header, first, &clauses)
                        : is_promised && counts_down_to_meet(header)
                            ? count_down(lowering, header, first)
                            : ir_loop(header->index->variable, first, header->comparison,
                                      header->limit, header->step, lowering->block->position);
    if (clauses.mode != IR_LOOP_UNMARKED)
        loop->loop->clauses = clauses;
    return ir_append(lowering->block, loop);
}

static bool promises_independence(const Lowering *lowering, IrLoopMode mode) {
    const IrConstruct *construct = lowering->construct;
    if (construct != NULL ? construct->kind == IR_SERIAL
                          : lowering->function->has_directive && lowering->function->level == 0)
        return false;
    return mode == IR_LOOP_INDEPENDENT ||
           (mode == IR_LOOP_DEFAULT && (construct == NULL || construct->kind != IR_KERNELS));
}

/* A loop of one iteration carries the clauses of a loop that is not counted. */
static void keep_clauses(Lowering *lowering, IrLoopClauses clauses, CXCursor statement) {
    if (promises_independence(lowering, clauses.mode) || clauses.collapse > 1)
        refuse(lowering, statement,
               "a parallel loop must compare one integer or pointer with a bound, and step it by "
               "a fixed amount towards it; 'seq' would make this loop sequential");
    IrStatement *once = build_loop(lowering->block, ir_size(0), ir_size(1), ir_size(1));
    once->position = here(lowering, statement);
    once->loop->clauses = (IrLoopClauses){.mode = IR_LOOP_SEQ,
                                          .position = clauses.position,
                                          .collapse = 1,
                                          .privates = clauses.privates,
                                          .reductions = clauses.reductions};
    once->loop->is_generated = true;
    enter_block(lowering, once->loop->body);
}

static void lower_uncounted(Lowering *lowering, const Header *header, const ForParts *parts) {
    IrStatement *scope = ir_append(lowering->block, ir_block(lowering->block->position));
    enter_block(lowering, scope);
    open_repeat(lowering, scope->position);
    splice_block(lowering, header->before_test);
    leave_unless(lowering, header->condition, scope);
    lower_loop_body(lowering, scope, ir_append(lowering->block, ir_block(scope->position)),
                    parts->body);
    splice_block(lowering, header->advance);
}

/* Also notes how many of the loops inside it the directive covers. */
static IrLoopClauses clauses_for(Lowering *lowering, const Marker *marker, bool *is_promised) {
    const IrLoopClauses clauses =
        marker != NULL ? lower_loop_clauses(lowering, marker) : (IrLoopClauses){0};
    Control *control = &lowering->control;
    *is_promised = control->covered_loops > 0 || promises_independence(lowering, clauses.mode);
    if (marker != NULL)
        control->covered_loops = clauses.mode == IR_LOOP_SEQ ? 0 : clauses.collapse - 1;
    else if (control->covered_loops > 0)
        control->covered_loops--;
    return clauses;
}

void lower_for(Lowering *lowering, CXCursor statement, const Marker *marker) {
    const ForParts parts = split_for(statement);
    IrStatement *scope = open_scope(lowering, statement);
    bool is_promised = false;
    const IrLoopClauses clauses = clauses_for(lowering, marker, &is_promised);
    if (!is_null(parts.start))
        lower_statement(lowering, parts.start);
    Header header = lower_header(lowering, &parts, scope->position);
    if (match_header(&header, is_promised) && !may_wrap(&header, lowering->block, is_promised)) {
        IrStatement *loop = counted_loop(lowering, &header, clauses, is_promised);
        lower_loop_body(lowering, scope, loop->loop->body, parts.body);
        return;
    }
    if (marker != NULL)
        keep_clauses(lowering, clauses, statement);
    lower_uncounted(lowering, &header, &parts);
}

/* libclang shows the loop's variable, the range and the body, and hides the iterators. */
void lower_range_for(Lowering *lowering, CXCursor statement, const Marker *marker) {
    const CursorList parts = children_of(statement);
    IrStatement *scope = open_scope(lowering, statement);
    bool is_promised = false;
    const IrLoopClauses clauses = clauses_for(lowering, marker, &is_promised);
    if (parts.count != 3 || !is_variable(parts.items[0]))
        refuse(lowering, statement, "this form of range-for is not supported in device code");
    refuse_hidden_start(lowering, statement, parts.items[0]);
    const CXCursor range = parts.items[1];
    const CXType type = type_of(range);
    const IrExpression *length = NULL;
    const IrExpression *data = lower_range(lowering, range, &length);
    IrSubscript subscript = {.index = ir_use(ir_temporary(scope, "element", ir_int64())),
                             .stride = is_array(type) ? flat_count(lowering, target_of(type), range)
                                                      : ir_size(1)};
    subscript.extent = length->kind == IR_INTEGER ? length : NULL;
    IrStatement *loop = ir_loop(subscript.index->variable, ir_size(0), IR_LESS, length, ir_size(1),
                                scope->position);
    if (marker != NULL)
        loop->loop->clauses = clauses;
    emit(lowering, loop);
    enter_block(lowering, loop->loop->body);
    IrSubscriptList subscripts = {0};
    LIST_APPEND(&subscripts, subscript);
    const IrExpression *element =
        data->type->kind == IR_TYPE_POINTER
            ? ir_at(ir_element(data, subscripts), here(lowering, range))
            : convert(data->type, arithmetic(IR_ADD, data, subscript.index));
    lowering->range_element =
        is_array(type) && is_array(target_of(type)) ? ir_address(element) : element;
    lower_declaration(lowering, parts.items[0]);
    lowering->range_element = NULL;
    lower_loop_body(lowering, scope, loop->loop->body, parts.items[2]);
}

void lower_marked_loop(Lowering *lowering, const Marker *marker) {
    CXCursor loop = marker->statement;
    if (kind_of(loop) == CXCursor_CompoundStmt && children_of(loop).count == 1)
        loop = children_of(loop).items[0];
    const size_t aliases = lowering->aliases.count;
    if (kind_of(loop) == CXCursor_ForStmt)
        lower_for(lowering, loop, marker);
    else if (kind_of(loop) == CXCursor_CXXForRangeStmt)
        lower_range_for(lowering, loop, marker);
    else
        refuse_at(lowering, marker->site->directive->position,
                  "'%s' must be followed by one 'for' loop", marker->site->directive->form->name);
    lowering->aliases.count = aliases;
}
