/* Makes a host variable an input of a compute construct. Bounds and strides travel by value, so no
 * descriptor is ever on the device for it. An array is an object of its own, since Fortran forbids
 * aliases, unless the language allows them: then it is a pointer, and the passes test for overlap.
 */
#include "front/fortran/host/site.h"
#include "front/fortran/lower/objects.h"
#include "ir/build.h"

static bool has_symbol(FSymbolList symbols, const FSymbol *symbol) {
    FOR_EACH (item, symbols)
        if (*item == symbol)
            return true;
    return false;
}

static void note_name(FSite *site, FSymbolList *symbols, const FSyntax *syntax) {
    while (syntax != NULL && syntax->form == F_SYNTAX_APPLY)
        syntax = syntax->base;
    if (syntax != NULL && syntax->form == F_SYNTAX_NAME)
        LIST_APPEND(symbols, f_lookup(site->lowering.scope, syntax->text, syntax->position));
}

typedef struct {
    FSite *site;
    FStatement *statement;
} Search;

static void note_item(const Clause *clause, const FTerm *designator, void *context) {
    (void)clause;
    LIST_APPEND(&((FSite *)context)->privatized, f_root_symbol(designator));
}

static void note_statement(void *context) {
    static const ClauseKind kinds[] = {CLAUSE_PRIVATE, CLAUSE_FIRSTPRIVATE, CLAUSE_REDUCTION};
    const Search *search = context;
    FSite *site = search->site;
    const FStatement *statement = search->statement;
    for (size_t index = 0; statement->kind == F_DIRECTIVE && index < COUNT_OF(kinds); index++)
        f_for_each_item(site->lowering.scope, statement, kinds[index], note_item, site);
    FOR_EACH (locality, statement->localities)
        for (size_t index = 0; locality->kind != F_SHARED && index < locality->names.count; index++)
            note_name(site, &site->privatized, locality->names.items[index]);
    if (statement->kind == F_POINTER_ASSIGN)
        note_name(site, &site->repointed, statement->target);
    for (size_t index = 0; statement->kind == F_NULLIFY && index < statement->operands.count;
         index++)
        note_name(site, &site->repointed, statement->operands.items[index]);
}

/* What is wrong is reported when the statement is lowered. */
static bool search_statement(FStatement *statement, void *context) {
    f_attempt_quietly(note_statement, &(Search){context, statement});
    return true;
}

void f_find_privatized(FSite *site) {
    FStatementList region = {0};
    LIST_APPEND(&region, site->statement);
    f_visit_statements(region, search_statement, site);
}

static bool is_device_pointer(const FSite *site, const FSymbol *symbol) {
    const IrHostObject *object = f_host_object(site->lowering.shared, symbol, false);
    for (const IrConstruct *construct = site->lowering.construct; construct != NULL;
         construct = construct->enclosing)
        FOR_EACH (item, construct->items)
            if (item->object == object && item->action == IR_DATA_DEVICEPTR && !item->is_member)
                return true;
    return object->is_device_pointer;
}

bool f_is_reached_by_pointer(const FSite *site, const FSymbol *symbol) {
    const FAttributes attributes = symbol->attributes;
    const bool is_array = symbol->shape.rank > 0;
    return !has_symbol(site->privatized, symbol) &&
           ((attributes & (F_POINTER | F_EQUIVALENCED)) != 0 ||
            (symbol->selector != NULL && (is_array || symbol->type.category == F_DERIVED)) ||
            (is_array && (attributes & F_TARGET) != 0 && (attributes & F_DUMMY) != 0) ||
            is_device_pointer(site, symbol) || f_is_aliased(site->outer, symbol));
}

static const IrExpression *count_of(const FCapture *capture) {
    const IrExpression *count =
        capture->layout.length != NULL ? capture->layout.length : ir_size(1);
    for (int axis = 0; axis < capture->path.shape.rank; axis++) {
        if (capture->layout.axes[axis].extent == NULL || !capture->layout.is_contiguous)
            return NULL;
        count = size_product(count, capture->layout.axes[axis].extent);
    }
    return count;
}

static IrVariable *add_variable(FSite *site, const FCapture *capture, bool is_pointer) {
    const FPath *path = &capture->path;
    const FLayout *layout = &capture->layout;
    const IrType *type = f_ir_type(path->type, path->position);
    if (is_pointer)
        return f_address_word(site, path, layout, ir_pointer_type(type), IR_HAND_VALUE);
    if (path->shape.rank == 0 && layout->length == NULL)
        return f_address_word(site, path, layout, type, IR_HAND_ADDRESS);
    const IrExpression *count = count_of(capture);
    const bool is_constant = count != NULL && count->kind == IR_INTEGER && count->integer > 0;
    IrVariable *variable = f_address_word(
        site, path, layout, ir_array_type(type, is_constant ? count->integer : IR_UNKNOWN_COUNT),
        IR_HAND_ADDRESS);
    variable->element_count = is_constant ? NULL : count;
    return variable;
}

static void describe_variable(IrVariable *variable, const FCapture *capture) {
    const FPath *path = &capture->path;
    const bool is_pointer = variable->type->kind == IR_TYPE_POINTER;
    if (capture->layout.length != NULL)
        LIST_APPEND(&variable->shape,
                    (IrDimension){ir_size(1), capture->layout.length, ir_size(1)});
    for (int axis = 0; axis < path->shape.rank; axis++)
        LIST_APPEND(&variable->shape, capture->layout.axes[axis]);
    variable->is_described =
        (variable->shape.count > 0 || is_pointer) && path->shape.kind != F_ASSUMED_SIZE;
    variable->is_logical = path->type.category == F_LOGICAL && path->shape.rank == 0 && !is_pointer;
    variable->is_constant = !is_pointer && f_is_read_only(path->root);
}

static const IrExpression *as_truth(const IrExpression *word) {
    return word == NULL ? NULL : ir_convert(ir_bool(), word);
}

static FStorage storage_of(FCapture *capture, IrVariable *variable) {
    const FPath *path = &capture->path;
    FStorage storage = {.type = path->type,
                        .rank = path->shape.rank,
                        .axes = capture->layout.axes,
                        .length = capture->layout.length,
                        .is_contiguous = capture->layout.is_contiguous,
                        .is_present = as_truth(path->is_present),
                        .variable = variable};
    if (path->attributes & (F_ALLOCATABLE | F_POINTER))
        storage.is_allocated = path->exists == NULL ? ir_boolean(true) : as_truth(path->exists);
    const bool is_pointer = variable->type->kind == IR_TYPE_POINTER;
    if (storage.rank == 0 && storage.length == NULL)
        storage.place = is_pointer ? ir_dereference(ir_use(variable)) : ir_use(variable);
    else
        storage.base = is_pointer ? ir_use(variable) : ir_address(ir_use(variable));
    return storage;
}

/* Only its private copies have a value, so the host hands over any address. */
static void capture_repointed(FSite *site, FCapture *capture, FSymbol *symbol, Position position) {
    if (!has_symbol(site->privatized, symbol))
        f_refuse(position,
                 "the region changes where '%s' points, so it must be in a 'private' clause",
                 symbol->name);
    const IrType *element = f_ir_type(symbol->type, position);
    const uint8_t rank = symbol->shape.rank;
    IrVariable *variable = f_add_word(
        site, symbol->name, rank == 0 ? ir_pointer_type(element) : f_descriptor_type(element, rank),
        IR_HAND_ADDRESS, (FFill){.value = "0"});
    capture->storage =
        f_described_storage(symbol->type, rank, symbol->attributes, ir_use(variable));
    capture->storage.variable = variable;
}

const FCapture *f_capture(FSite *site, FSymbol *symbol, Position position) {
    FCapture *capture = g_hash_table_lookup(site->captures, symbol);
    if (capture != NULL)
        return capture;
    capture = NEW(FCapture);
    if (has_symbol(site->repointed, symbol)) {
        capture_repointed(site, capture, symbol, position);
    } else {
        const bool is_private = has_symbol(site->privatized, symbol);
        capture->path = f_symbol_path(site, symbol, position);
        capture->layout = f_host_layout(site, &capture->path,
                                        is_private ? "a private or reduction clause" : NULL);
        IrVariable *variable = add_variable(site, capture, f_is_reached_by_pointer(site, symbol));
        variable->object = f_host_object(site->lowering.shared, symbol, false);
        describe_variable(variable, capture);
        capture->storage = storage_of(capture, variable);
    }
    LIST_APPEND(&site->captured, symbol);
    g_hash_table_insert(site->captures, symbol, capture);
    return capture;
}
