/* print and stop, as calls into gangway/output.h: one to start a line, one for each scalar, and
 * one to end it. */
#include "front/fortran/lower/flow.h"
#include "front/fortran/lower/format.h"

#include <string.h>

enum { LINE_WORDS = 64, STANDARD_OUTPUT = 6 };

static const IrExpression *small(int64_t value) {
    return ir_integer(ir_int32(), value);
}

static const IrExpression *start_line(FLowering *lowering, const IrExpression *format,
                                      Position position) {
    const IrExpression *line = ir_address(
        ir_use(ir_temporary(lowering->block, "line", ir_array_type(ir_int64(), LINE_WORDS))));
    build_call(lowering->block, "output_start", ir_void(),
               IR_LIST(line, format, build_text(position.file), small(position.line)));
    return line;
}

static void put_term(FLowering *lowering, const IrExpression *line, const FTerm *term);

static void put_components(FLowering *lowering, const IrExpression *line, const FStorage *record) {
    const Position position = lowering->block->position;
    const FDerived *derived = f_complete(record->type.derived, position);
    const FStorage whole = f_in_memory(lowering, record);
    FOR_EACH (component, derived->components) {
        if (((*component)->attributes & (F_POINTER | F_ALLOCATABLE)) != 0)
            f_refuse(position, "'%s' cannot be printed, as its component '%s' is not a part of it",
                     derived->name, (*component)->name);
        put_term(lowering, line,
                 f_stand_in(lowering, f_component_storage(&whole, *component, position), position));
    }
}

static void put_scalar(FLowering *lowering, const FStorage *const *elements, void *context) {
    const IrExpression *line = context;
    const FStorage *item = elements[0];
    const IrExpression *kind = small(item->type.kind);
    const IrType *real = ir_real_type(8);
    IrStatement *block = lowering->block;
    if (item->type.category == F_DERIVED) {
        put_components(lowering, line, item);
    } else if (item->type.category == F_TYPELESS || item->type.kind > 8) {
        f_refuse(block->position, "device code cannot print %s", f_type_text(item->type));
    } else if (item->type.category == F_CHARACTER) {
        build_call(block, "output_text", ir_void(), IR_LIST(line, item->base, item->length));
    } else if (item->type.category == F_LOGICAL) {
        build_call(block, "output_logical", ir_void(), IR_LIST(line, f_scalar_value(item)));
    } else if (item->type.category == F_INTEGER) {
        build_call(block, "output_integer", ir_void(),
                   IR_LIST(line, ir_convert(ir_int64(), item->place), kind));
    } else if (item->type.category == F_REAL) {
        build_call(block, "output_real", ir_void(),
                   IR_LIST(line, ir_convert(real, item->place), kind));
    } else {
        build_call(block, "output_complex", ir_void(),
                   IR_LIST(line, ir_convert(real, ir_part(item->place, false)),
                           ir_convert(real, ir_part(item->place, true)), kind));
    }
}

static void put_term(FLowering *lowering, const IrExpression *line, const FTerm *term) {
    FTermList terms = {0};
    LIST_APPEND(&terms, term);
    f_for_each_element(lowering, terms, put_scalar, (void *)line);
}

static void put_items(FLowering *lowering, const IrExpression *line, FSyntaxList items);

static void put_implied_do(FLowering *lowering, const IrExpression *line, const FSyntax *item) {
    FScope *const outer = lowering->scope;
    FScope *scope = f_index_scope(outer, item->text, item->position);
    FSymbol *index = f_variable(scope, item->text, item->position);
    const FSyntax *const *bounds = item->base->operands.items;
    const FRange range =
        f_lower_range(lowering, index->type, &(FControl){NULL, bounds[0], bounds[1], bounds[2]});
    IrVariable *variable = f_declare_local(lowering, index)->place->variable;
    IrStatement *loop = f_emit(lowering, f_range_loop(variable, &range, item->position));
    loop->loop->is_generated = true;
    IrStatement *block = f_switch_block(lowering, loop->loop->body);
    lowering->scope = scope;
    put_items(lowering, line, item->operands);
    lowering->scope = outer;
    lowering->block = block;
}

static void put_items(FLowering *lowering, const IrExpression *line, FSyntaxList items) {
    FOR_EACH (item, items) {
        if ((*item)->form == F_SYNTAX_IMPLIED_DO)
            put_implied_do(lowering, line, *item);
        else
            put_term(lowering, line, f_resolve(lowering->scope, *item));
    }
}

typedef struct {
    uint32_t label;
    const char *text;
} FormatSearch;

static bool find_format(FStatement *statement, void *context) {
    FormatSearch *search = context;
    if (statement->label == search->label && statement->kind == F_INERT && statement->text != NULL)
        search->text = strchr(statement->text->text, '(');
    return true;
}

static const char *format_text(FLowering *lowering, const FStatement *statement) {
    const FTerm *format = f_constant_value(f_resolve(lowering->scope, statement->value));
    if (format != NULL && format->kind == F_TERM_CONSTANT && format->type.category == F_CHARACTER)
        return arena_string(format->string, format->length);
    FormatSearch search = {0};
    if (statement->value->form == F_SYNTAX_INTEGER && format != NULL) {
        search.label = (uint32_t)format->integer;
        f_visit_statements(statement->unit->statements, find_format, &search);
    }
    if (search.text == NULL)
        f_refuse(statement->value->position,
                 "in device code, a format must be '*', a constant, or a format statement's label");
    return search.text;
}

static void check_unit(const FLowering *lowering, const FSyntax *unit) {
    int64_t number = 0;
    if (unit != NULL &&
        (!f_integer_value(f_resolve(lowering->scope, unit), &number) || number != STANDARD_OUTPUT))
        f_refuse(unit->position,
                 "device code can write only to standard output: '*', or a constant that is %d",
                 STANDARD_OUTPUT);
}

void f_lower_print(FLowering *lowering, FStatement *statement) {
    check_unit(lowering, statement->target);
    const IrExpression *format =
        statement->value->form == F_SYNTAX_STAR
            ? ir_integer(ir_pointer_type(ir_void()), 0)
            : f_compile_format(format_text(lowering, statement), statement->operands.count > 0,
                               statement->value->position);
    const IrExpression *line = start_line(lowering, format, statement->position);
    put_items(lowering, line, statement->operands);
    build_call(lowering->block, "output_end", ir_void(), IR_LIST(line));
}

void f_lower_stop(FLowering *lowering, FStatement *statement) {
    const char *format = arena_format("('%sSTOP', :, 1X, G0)", statement->is_error ? "ERROR " : "");
    const IrExpression *line = start_line(
        lowering, f_compile_format(format, true, statement->position), statement->position);
    if (statement->value != NULL)
        put_term(lowering, line, f_resolve(lowering->scope, statement->value));
    build_call(lowering->block, "output_stop", ir_void(), IR_LIST(line));
}
