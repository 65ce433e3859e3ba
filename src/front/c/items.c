/* Data clauses. The host evaluates their bounds and member paths, so any expression may stand in
 * them; a plain variable is captured, so that the passes know what the item is about. */
#include "front/c/lower.h"
#include "front/directive/meaning.h"
#include "ir/build.h"

#include <string.h>

typedef struct {
    Lowering *lowering;
    const Marker *marker;
    const Clause *clause;
    Designator designator;
    CXCursor base;
} Naming;

const IrExpression *host_value(Lowering *lowering, const char *text, const IrType *type,
                               bool is_guarded) {
    const HostWord word = {.text = text, .is_guarded = is_guarded};
    return convert(type, ir_use(host_input(lowering, word, type, lowering->construct->position)));
}

const IrExpression *host_integer(Lowering *lowering, const Marker *marker, const Phrase *phrase,
                                 const Clause *clause) {
    const CXCursor operand = integer_operand(lowering, marker, phrase, clause->name);
    int64_t value = 0;
    if (is_pure(operand) && evaluate_integer(operand, &value))
        return ir_size(value);
    return host_value(lowering, phrase->text, ir_int64(), clause->kind == CLAUSE_DATA);
}

/* The variable that an expression starts with, or null. */
static IrHostObject *root_object(CFront *front, CXCursor expression) {
    for (;;) {
        expression = strip(expression);
        const CXCursor declaration = named_declaration(expression);
        const CursorList operands = operands_of(expression);
        if (is_variable(declaration))
            return host_object(front, declaration);
        if (operands.count > 0)
            expression = operands.items[0];
        else if (kind_of(expression) == CXCursor_MemberRefExpr ||
                 kind_of(expression) == CXCursor_CXXThisExpr)
            return this_object(front);
        else
            return NULL;
    }
}

static const IrExpression *host_size(const Naming *naming, CXType type, const char *text) {
    if (type.kind == CXType_Void)
        return ir_size(1);
    const long long size = clang_Type_getSizeOf(type);
    if (size == CXTypeLayoutError_Incomplete)
        refuse_at(naming->lowering, naming->designator.whole.position,
                  "the size of '%s' in '%s' is not known; name a section, as in '%s[0:n]'",
                  naming->designator.whole.text, naming->clause->name,
                  naming->designator.base.text);
    return size >= 0
               ? ir_size(size)
               : host_value(naming->lowering, arena_format("sizeof(%s)", text), ir_int64(), true);
}

/* The number of elements that the declaration gives, also to a parameter; else null. */
static const IrExpression *declared_extent(const Naming *naming, CXType type, const char *text,
                                           bool is_outermost) {
    const CXCursor declaration = named_declaration(naming->base);
    const char *count = NULL;
    if (type.kind == CXType_ConstantArray)
        return ir_size(clang_getArraySize(type));
    if (is_sequence(type))
        count = arena_format("(%s).size()", text);
    else if (type.kind != CXType_VariableArray)
        return NULL;
    else if (!is_outermost || !is_pointer_variable(declaration))
        count = arena_format("sizeof(%s[0]) ? sizeof(%s) / sizeof(%s[0]) : 0", text, text, text);
    else if (!is_null(last_operand(declaration)) && is_pure(last_operand(declaration)))
        count = cursor_text(naming->lowering->front, last_operand(declaration));
    return count == NULL ? NULL : host_value(naming->lowering, count, ir_int64(), true);
}

static const IrExpression *bound_value(const Naming *naming, const Phrase *phrase) {
    if (phrase->text == NULL)
        return NULL;
    const CXCursor operand = strip(operand_for(naming->marker, phrase));
    if (phrase->text[0] != '(' && kind_of(operand) == CXCursor_BinaryOperator &&
        clang_getCursorBinaryOperatorKind(operand) == CXBinaryOperator_Comma)
        refuse_at(naming->lowering, phrase->position,
                  "'%s' in '%s' has a comma in its brackets; a section is [first:length]",
                  naming->designator.whole.text, naming->clause->name);
    return host_integer(naming->lowering, naming->marker, phrase, naming->clause);
}

/* Programs that name too much often run all the same, so this is no error. */
static void warn_of_excess(const Naming *naming, const IrRange *range, CXType type) {
    if (type.kind != CXType_ConstantArray || range->first->kind != IR_INTEGER ||
        range->length->kind != IR_INTEGER || range->length->integer == 0)
        return;
    const int64_t count = clang_getArraySize(type);
    if (count > 1 &&
        (range->first->integer < 0 || range->length->integer > count - range->first->integer))
        report_warning(naming->designator.whole.position,
                       "'%s' in '%s' reaches outside an array of %ld elements; a section is "
                       "[first:length]",
                       naming->designator.whole.text, naming->clause->name, (long)count);
}

static void add_ranges(const Naming *naming, IrDataItem *item) {
    const Designator *designator = &naming->designator;
    CXType type = type_of(naming->base);
    const char *text = arena_format("(%s)", designator->base.text);
    FOR_EACH (bounds, designator->bounds) {
        const bool is_outermost = item->ranges.count == 0;
        if (!is_pointer_like(type) && !(is_outermost && is_sequence(type)))
            refuse_at(naming->lowering, designator->whole.position,
                      "'%s' in '%s' has more subscripts than '%s' has dimensions",
                      designator->whole.text, naming->clause->name, designator->base.text);
        if (!is_outermost && !is_array(type))
            item->ranges.items[item->ranges.count - 1].is_indirect = true;
        IrRange range = {.first = bound_value(naming, &bounds->lower),
                         .length =
                             bounds->is_single ? ir_size(1) : bound_value(naming, &bounds->length)};
        range.first = range.first != NULL ? range.first : ir_size(0);
        const IrExpression *extent = declared_extent(naming, type, text, is_outermost);
        if (range.length == NULL && extent == NULL)
            refuse_at(naming->lowering, designator->whole.position,
                      "the section of '%s' in '%s' needs a length", designator->base.text,
                      naming->clause->name);
        range.length = range.length != NULL ? range.length : size_difference(extent, range.first);
        if (range.length->kind == IR_INTEGER && range.length->integer < 0)
            refuse_at(naming->lowering, designator->whole.position,
                      "the section of '%s' in '%s' has a negative length", designator->base.text,
                      naming->clause->name);
        if (!is_outermost || !is_pointer_variable(named_declaration(naming->base)))
            warn_of_excess(naming, &range, type);
        type = is_sequence(type) ? sequence_element(type) : target_of(type);
        text = arena_format("%s[0]", text);
        item->element_size = range.stride = host_size(naming, type, text);
        LIST_APPEND(&item->ranges, range);
    }
    if (item->is_target && designator->bounds.count == 0)
        type = target_of(type);
    type = innermost_element(type);
    if (type.kind == CXType_Record || type.kind == CXType_Pointer)
        item->element_type = find_type(naming->lowering->front, type);
}

static bool holds_pointer(CXCursor base) {
    const CXCursor declaration = named_declaration(base);
    return is_variable(declaration) ? is_pointer_variable(declaration)
                                    : type_of(base).kind == CXType_Pointer;
}

static bool takes_pointer_itself(IrDataAction action) {
    return action == IR_DATA_ATTACH || action == IR_DATA_DETACH || action == IR_DATA_DEVICEPTR;
}

static bool follows_bare_pointer(IrDataAction action) {
    return action == IR_DATA_PRESENT || action == IR_DATA_NO_CREATE ||
           action == IR_DATA_USE_DEVICE || takes_pointer_itself(action);
}

static void add_alias(const Naming *naming, IrDataItem *item, const char *address) {
    Site *site = naming->marker->site;
    item->base = host_value(naming->lowering, address, ir_pointer_type(ir_void()), false);
    const DeviceAlias alias = {naming->designator.base.text,
                               word_index(site, (HostWord){.text = address}), item->is_target};
    FOR_EACH (known, site->aliases)
        if (known->word == alias.word)
            return;
    LIST_APPEND(&site->aliases, alias);
}

/* Sets the item's base, and the address of its pointer. */
static void add_addresses(const Naming *naming, IrDataItem *item) {
    Lowering *lowering = naming->lowering;
    const IrType *pointer = ir_pointer_type(ir_void());
    const char *text = naming->designator.base.text;
    const char *address = address_text(lowering->front, text);
    const CXType type = type_of(naming->base);
    if (item->action == IR_DATA_USE_DEVICE) {
        add_alias(naming, item, item->is_target ? text : address);
    } else if (kind_of(naming->base) == CXCursor_CXXThisExpr) {
        item->base = lower_this(lowering, naming->base);
    } else if (is_sequence(type) && naming->designator.bounds.count > 0) {
        item->base = host_value(lowering, arena_format("(%s).data()", text), pointer, true);
        item->is_member = true;
        if (is_plain_vector(type)) {
            item->is_target = true;
            item->pointer = host_value(lowering, address, pointer, true);
        }
    } else if (!item->is_member && lowering->construct->body != NULL) {
        const IrExpression *place = lower_place(lowering, naming->base);
        item->base = item->is_target ? place : ir_address(place);
        item->pointer =
            item->is_target && item->action != IR_DATA_DEVICEPTR ? ir_address(place) : NULL;
    } else {
        item->base = host_value(lowering, item->is_target ? text : address, pointer, true);
        if (item->is_target && is_lvalue(lowering, naming->base))
            item->pointer = host_value(lowering, address, pointer, true);
    }
}

/* a[0:n] is shown as a[:n], like the sections that are inferred. */
static const char *shown_text(const Designator *designator) {
    const char *text = designator->base.text;
    FOR_EACH (bounds, designator->bounds) {
        const char *lower = bounds->lower.text == NULL ? "" : bounds->lower.text;
        text = bounds->is_single
                   ? arena_format("%s[%s]", text, lower)
                   : arena_format("%s[%s:%s]", text, strcmp(lower, "0") == 0 ? "" : lower,
                                  bounds->length.text == NULL ? "" : bounds->length.text);
    }
    return text;
}

static IrDataItem start_item(const Naming *naming) {
    IrDataItem item = clause_item(naming->clause);
    item.text = shown_text(&naming->designator);
    item.name = naming->designator.base.text;
    item.position = naming->designator.whole.position;
    item.object = root_object(naming->lowering->front, naming->base);
    item.is_member = !is_variable(named_declaration(naming->base)) &&
                     kind_of(naming->base) != CXCursor_CXXThisExpr;
    return item;
}

static void check_base(const Naming *naming) {
    const Phrase *whole = &naming->designator.whole;
    const char *clause = naming->clause->name;
    const bool is_pointer = holds_pointer(naming->base);
    if (type_of(naming->base).kind == CXType_Dependent)
        refuse_unreadable(naming->lowering, naming->base);
    if (takes_pointer_itself(naming->clause->action) && !is_pointer)
        refuse_at(naming->lowering, whole->position, "'%s' in '%s' is not a pointer", whole->text,
                  clause);
    if (!is_pointer && !is_lvalue(naming->lowering, naming->base))
        refuse_at(naming->lowering, whole->position, "'%s' in '%s' is not a variable", whole->text,
                  clause);
    keep_addressable(naming->lowering->front, named_declaration(naming->base));
}

/* A parameter that was declared with a length is that array. */
static void complete_bounds(Naming *naming) {
    const CXType type = type_of(naming->base);
    const bool is_bare = naming->designator.bounds.count == 0;
    if (is_bare && kind_of(naming->base) == CXCursor_CXXThisExpr)
        LIST_APPEND(&naming->designator.bounds, (Bounds){.is_single = true});
    else if (is_bare && is_array(type) && type.kind != CXType_IncompleteArray &&
             holds_pointer(naming->base) && !follows_bare_pointer(naming->clause->action))
        LIST_APPEND(&naming->designator.bounds, (Bounds){0});
}

static void add_item(Lowering *lowering, const void *argument) {
    Naming naming = *(const Naming *)argument;
    check_base(&naming);
    IrDataItem item = start_item(&naming);
    complete_bounds(&naming);
    const CXType type = type_of(naming.base);
    const bool is_bare = naming.designator.bounds.count == 0;
    const bool is_pointer =
        holds_pointer(naming.base) && kind_of(naming.base) != CXCursor_CXXThisExpr;
    const bool is_sizeless = is_bare && !is_pointer && type.kind == CXType_IncompleteArray;
    item.is_target = is_pointer && (!is_bare || follows_bare_pointer(item.action));
    if (lowering->construct->kind == IR_DECLARE && item.object != NULL && !item.is_member) {
        item.object->is_declared = item.action != IR_DATA_DEVICEPTR;
        item.object->is_device_pointer = item.action == IR_DATA_DEVICEPTR;
        if (is_sizeless)
            return; /* the file that defines it knows its size */
    }
    add_addresses(&naming, &item);
    if (item.action != IR_DATA_USE_DEVICE || !is_pointer)
        add_ranges(&naming, &item);
    if (is_bare && !item.is_target && !(is_sizeless && follows_bare_pointer(item.action)))
        item.element_size =
            is_pointer ? ir_size(sizeof(void *)) : host_size(&naming, type, item.name);
    LIST_APPEND(&lowering->construct->items, item);
    if (is_bare && is_pointer && item.action == IR_DATA_DELETE) {
        /* Programs write delete(p) for what p points at. */
        item.is_target = true;
        item.element_size = ir_size(0);
        item.element_type = item.element_type != NULL ? item.element_type->element : NULL;
        add_addresses(&naming, &item);
        LIST_APPEND(&lowering->construct->items, item);
    }
}

void lower_data_items(Lowering *lowering, const Marker *marker) {
    FOR_EACH (clause, marker->site->directive->clauses) {
        if (clause->kind != CLAUSE_DATA)
            continue;
        FOR_EACH (argument, clause->arguments) {
            Naming naming = {lowering, marker, clause,
                             .designator = read_designator(&lowering->front->source, marker->site,
                                                           clause, &argument->phrase)};
            naming.base = operand_for(marker, &naming.designator.base);
            attempt(lowering, add_item, &naming);
        }
    }
}
