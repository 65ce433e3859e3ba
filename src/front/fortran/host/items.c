/* Data clauses. The host evaluates their bounds and component paths. A variable of a compute
 * construct is captured, so that the passes know what the item is about. */
#include "front/fortran/host/site.h"
#include "front/fortran/lower/objects.h"
#include "ir/build.h"

#include <string.h>

typedef struct {
    FScope *scope;
    const FStatement *directive;
    const Clause *clause;
    const Phrase *phrase;
    FItemVisitor *visit;
    void *context;
} Listing;

static void visit_argument(void *context) {
    const Listing *listing = context;
    const Phrase *phrase = listing->phrase;
    if (phrase->text[0] != '/') {
        const FSyntax *syntax = f_parse_phrase(listing->directive->text, phrase);
        listing->visit(listing->clause, f_resolve(listing->scope, syntax), listing->context);
        return;
    }
    char *name = g_strdelimit(arena_format("%s", phrase->text), "/", ' ');
    for (char *letter = name; *letter != '\0'; letter++)
        *letter = g_ascii_tolower(*letter);
    const FSymbolList members =
        f_common_members(listing->scope, g_strstrip(name), phrase->position);
    FOR_EACH (member, members)
        listing->visit(listing->clause, f_symbol_term(*member, phrase->position), listing->context);
}

bool f_for_each_item(FScope *scope, const FStatement *directive, ClauseKind kind,
                     FItemVisitor *visit, void *context) {
    bool is_whole = true;
    FOR_EACH (clause, directive->directive->clauses) {
        for (size_t index = 0; clause->kind == kind && index < clause->arguments.count; index++) {
            Listing listing = {scope, directive, clause, &clause->arguments.items[index].phrase,
                               visit, context};
            is_whole &= f_attempt(visit_argument, &listing);
        }
    }
    return is_whole;
}

/* ---- Sections ---- */

typedef struct {
    FSite *site;
    IrDataItem item;
    const FTerm *section; /* or null */
    FPath path;
    FLayout layout;
} Naming;

static const char *clause_of(const Naming *naming) {
    return ir_data_action_name(naming->item.action);
}

/* One dimension, with its stride in elements. `first` counts the array's elements, not steps. */
static IrRange section_range(const Naming *naming, int axis) {
    const IrDimension *dimension = &naming->layout.axes[axis];
    const FTerm *subscript = naming->section == NULL ? NULL : naming->section->operands.items[axis];
    if (subscript == NULL)
        return (IrRange){ir_size(0), dimension->extent, dimension->stride, false};
    if (subscript->kind != F_TERM_TRIPLET)
        return (IrRange){size_difference(f_host_integer(naming->site, subscript), dimension->lower),
                         ir_size(1), dimension->stride, false};
    const IrExpression *parts[3] = {NULL};
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        if (subscript->operands.items[index] != NULL)
            parts[index] = f_host_integer(naming->site, subscript->operands.items[index]);
    if (parts[1] == NULL && dimension->extent == NULL)
        f_refuse(naming->item.position, "the section of '%s' in '%s' needs its last upper bound",
                 naming->path.name, clause_of(naming));
    const IrExpression *first =
        parts[0] == NULL ? ir_size(0) : size_difference(parts[0], dimension->lower);
    const IrExpression *last = parts[1] == NULL ? size_difference(dimension->extent, ir_size(1))
                                                : size_difference(parts[1], dimension->lower);
    const IrExpression *step = parts[2] == NULL ? ir_size(1) : parts[2];
    if (ir_is_integer(step, 0))
        f_refuse(subscript->position, "the stride of a section cannot be zero");
    const IrExpression *divisor =
        step->kind == IR_INTEGER ? step
                                 : ir_select(size_is_equal(step, ir_size(0)), ir_size(1), step);
    return (IrRange){first, size_quotient(size_sum(size_difference(last, first), step), divisor),
                     size_product(dimension->stride, step), false};
}

static bool has_step(const Naming *naming, int axis) {
    const FTerm *subscript = naming->section == NULL ? NULL : naming->section->operands.items[axis];
    return subscript != NULL && subscript->kind == F_TERM_TRIPLET &&
           subscript->operands.items[2] != NULL;
}

/* Programs that name too much often run all the same, so this is no error. */
static void warn_of_excess(const Naming *naming, const IrRange *range, const IrExpression *extent) {
    if (extent != NULL && extent->kind == IR_INTEGER && extent->integer > 1 &&
        range->first->kind == IR_INTEGER && range->length->kind == IR_INTEGER &&
        range->length->integer > 0 &&
        (range->first->integer < 0 ||
         range->length->integer > extent->integer - range->first->integer))
        report_warning(naming->item.position, "'%s' in '%s' reaches outside the bounds of '%s'",
                       naming->item.text, clause_of(naming), naming->path.name);
}

static bool needs_no_size(IrDataAction action) {
    return action == IR_DATA_PRESENT || action == IR_DATA_NO_CREATE ||
           action == IR_DATA_USE_DEVICE || action == IR_DATA_DEVICEPTR || action == IR_DATA_DELETE;
}

static void add_ranges(Naming *naming) {
    IrDataItem *item = &naming->item;
    const FPath *path = &naming->path;
    if (path->shape.kind == F_ASSUMED_SIZE && naming->section == NULL) {
        if (!needs_no_size(item->action))
            f_refuse(
                item->position,
                "the size of '%s' in '%s' is not known; name a section, with its last upper bound",
                path->name, clause_of(naming));
        return;
    }
    item->element_size = f_host_element_size(naming->site, path, &naming->layout);
    if (path->type.category == F_DERIVED)
        item->element_type = f_ir_type(path->type, path->position);
    item->is_polymorphic = path->type.is_polymorphic;
    if (path->shape.rank == 0 && path->exists != NULL)
        LIST_APPEND(&item->ranges, (IrRange){ir_size(0), path->exists, item->element_size, false});
    for (int axis = path->shape.rank - 1; axis >= 0; axis--) {
        const IrExpression *unit = ir_size(f_ir_type(path->type, path->position)->size);
        IrRange range = section_range(naming, axis);
        range.stride = size_product(range.stride, unit);
        if (has_step(naming, axis)) { /* a range of one element leads to the first */
            const IrExpression *stride = size_product(naming->layout.axes[axis].stride, unit);
            LIST_APPEND(&item->ranges, (IrRange){range.first, ir_size(1), stride, false});
            range.first = ir_size(0);
        } else {
            warn_of_excess(naming, &range, naming->layout.axes[axis].extent);
        }
        LIST_APPEND(&item->ranges, range);
    }
}

/* ---- Addresses ---- */

static const IrType *any_pointer(void) {
    return ir_pointer_type(ir_void());
}

static bool has_descriptor(const FSymbol *variable) {
    return (variable->attributes & (F_ALLOCATABLE | F_POINTER)) != 0;
}

static int64_t descriptor_size(const FSymbol *variable) {
    const IrType *element = f_ir_type(variable->type, variable->position);
    const int64_t size = variable->shape.rank == 0
                             ? (int64_t)sizeof(void *)
                             : f_descriptor_type(element, variable->shape.rank)->size;
    return size + (variable->type.is_polymorphic ? (int64_t)sizeof(void *) : 0);
}

/* Fortran cannot take the address of a descriptor, nor name anything outside a procedure. */
static const IrExpression *static_address(FShared *shared, FSymbol *variable, int64_t size) {
    IrVariable *global = NULL;
    for (size_t index = 0; index < shared->global_symbols.count; index++)
        if (shared->global_symbols.items[index] == variable)
            global = LIST_AT(shared->unit->globals, index);
    if (global == NULL) {
        global =
            ir_new_variable(variable->name, ir_array_type(ir_integer_type(1, false), MAX(size, 1)),
                            IR_STORAGE_GLOBAL, variable->position);
        global->object = f_host_object(shared, variable, has_descriptor(variable));
        LIST_APPEND(&shared->unit->globals, global);
        LIST_APPEND(&shared->global_symbols, variable);
    }
    return ir_convert(any_pointer(), ir_address(ir_use(global)));
}

static void add_pointer(Naming *naming, FSymbol *root) {
    IrDataItem *item = &naming->item;
    if (naming->path.descriptor != NULL) {
        item->pointer = ir_convert(any_pointer(), naming->path.descriptor);
        item->descriptor_size = naming->path.descriptor_size;
    } else if (!item->is_member && has_descriptor(root) && root->linker_name != NULL &&
               item->object->is_declared) {
        item->pointer = static_address(naming->site->lowering.shared, root, descriptor_size(root));
        item->descriptor_size = descriptor_size(root) - (int64_t)sizeof(void *);
    }
}

static void locate_item(Naming *naming, const FTerm *whole, FSymbol *root) {
    FSite *site = naming->site;
    IrDataItem *item = &naming->item;
    if (!item->is_member && ir_is_compute(site->lowering.construct) &&
        item->action != IR_DATA_DEVICEPTR) {
        const FCapture *capture = f_capture(site, root, item->position);
        if (capture->path.root == NULL)
            f_refuse(item->position,
                     "the region changes where '%s' points, so it cannot be in '%s'", root->name,
                     clause_of(naming));
        const IrExpression *variable = ir_use(capture->storage.variable);
        naming->path = capture->path;
        naming->layout = capture->layout;
        item->is_target = variable->type->kind == IR_TYPE_POINTER;
        item->base = item->is_target ? variable : ir_address(variable);
        return;
    }
    naming->path = f_term_path(site, whole);
    naming->layout = f_host_layout(site, &naming->path,
                                   item->action == IR_DATA_USE_DEVICE ? "use_device" : NULL);
    item->is_target =
        item->is_member ? naming->path.descriptor != NULL : f_is_reached_by_pointer(site, root);
    item->base =
        ir_use(f_address_word(site, &naming->path, &naming->layout, any_pointer(), IR_HAND_VALUE));
}

/* ---- Items ---- */

static const char *without_blanks(const char *text) {
    char *result = arena_allocate(strlen(text) + 1);
    for (char *next = result; *text != '\0'; text++)
        if (!g_ascii_isspace(*text))
            *next++ = g_ascii_tolower(*text);
    return result;
}

bool f_names_constant(const FTerm *designator) {
    const FSymbol *root = f_root_symbol(designator);
    if (root != NULL)
        return root->kind == F_CONSTANT;
    return f_constant_value(designator) != NULL && designator->syntax != NULL &&
           designator->syntax->form >= F_SYNTAX_NAME && designator->syntax->form <= F_SYNTAX_MEMBER;
}

void f_add_item(FSite *site, IrDataItem item, const FTerm *designator) {
    if (f_names_constant(designator)) /* every device has its value */
        return;
    FSymbol *root = f_root_symbol(designator);
    if (root == NULL)
        f_refuse(designator->position, "'%s' in '%s' is not a variable", f_term_text(designator),
                 ir_data_action_name(item.action));
    const FTerm *section = designator->kind == F_TERM_ELEMENT ? designator : NULL;
    const FTerm *whole = section != NULL ? section->base : designator;
    item.text = without_blanks(f_term_text(designator));
    item.position = designator->position;
    item.object = f_host_object(site->lowering.shared, root, false);
    item.is_member = whole->kind != F_TERM_SYMBOL;
    item.is_in_common = !item.is_member && root->common != NULL && !has_descriptor(root);
    f_check_spelling(site, root, ir_data_action_name(item.action), item.position);
    if (item.action == IR_DATA_COPY && f_is_read_only(root))
        item.action = IR_DATA_COPYIN;
    Naming naming = {.site = site, .item = item, .section = section};
    locate_item(&naming, whole, root);
    if (naming.path.name == NULL)
        f_refuse(item.position, "'%s' is hidden here by something else of that name", root->name);
    naming.item.name = without_blanks(naming.path.name);
    if (item.action != IR_DATA_ATTACH && item.action != IR_DATA_DETACH) {
        const IrExpression *guard = site->guard;
        site->guard = naming.path.exists; /* the bounds may ask about the variable itself */
        add_ranges(&naming);
        site->guard = guard;
    } else if ((naming.path.attributes & (F_ALLOCATABLE | F_POINTER)) == 0) {
        f_refuse(item.position, "'%s' in '%s' is neither a pointer nor allocatable", item.text,
                 clause_of(&naming));
    }
    if (item.action == IR_DATA_USE_DEVICE)
        LIST_APPEND(&site->aliases,
                    (FAlias){naming.path, naming.layout, naming.item.base, item.is_member});
    else
        add_pointer(&naming, root);
    LIST_APPEND(&site->lowering.construct->items, naming.item);
}

static int64_t static_size(FSymbol *variable, Position position) {
    if (has_descriptor(variable))
        return descriptor_size(variable);
    int64_t size = f_ir_type(variable->type, position)->size;
    int64_t factor = 1;
    if (variable->type.category == F_CHARACTER && f_integer_value(variable->type.length, &factor))
        size *= factor;
    const FTerm *term = f_symbol_term(variable, position);
    for (uint8_t axis = 0; axis < variable->shape.rank; axis++) {
        if (!f_constant_extent(term, axis, &factor))
            f_refuse(position, "the bounds of '%s' cannot be worked out", variable->name);
        size *= factor;
    }
    return size;
}

void f_add_static_item(FSite *site, IrDataItem item, FSymbol *variable) {
    f_check_spelling(site, variable, "declare", site->lowering.construct->position);
    if (variable->linker_name == NULL)
        f_refuse(item.position,
                 "'%s' shares its storage by equivalence, which 'declare' does not support",
                 variable->name);
    const int64_t size = static_size(variable, item.position);
    item.text = item.name = variable->name;
    item.object = f_host_object(site->lowering.shared, variable, false);
    item.base = static_address(site->lowering.shared, variable, size);
    item.element_size = ir_size(size);
    item.is_in_common = variable->common != NULL;
    LIST_APPEND(&site->lowering.construct->items, item);
}
