/* find_reaches: which pointers in records device code follows.
 *
 * Under -gpu=deepcopy each item of records gets a second item, for what they lead to. A compute
 * construct takes the members that it follows itself, and a data directive those that any region of
 * the program follows. In any mode a compute construct has its roots checked for pointers without a
 * target on the device. A member is known by a key, which is the same in all files. */
#include "analysis/effects.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/passes.h"

#include <glib.h>

typedef struct {
    IrKeyList mentioned, dereferenced, compared;
    IrVariableList bases; /* pointer variables that are followed, or passed on */
    LIST(const IrFunction *) functions;
    bool calls_elsewhere;
    bool stores_pointers; /* in memory, which may be copied to the host */
} Survey;

typedef struct {
    const IrType *record;
    const IrField *field;
} Part;

/* Base classes are no fields of their records, but device code shows where they lie. */
static LIST(Part) base_parts;

/* ---- Keys ---- */

static bool is_link(const IrType *type) {
    return ir_type_is_descriptor(type) || ir_type_element(type)->kind == IR_TYPE_POINTER;
}

static uint64_t key_of(const IrType *record, const IrField *field) {
    const uint64_t names = g_str_hash(arena_format("%s.%s", record->name, field->name));
    return names << 32 | (uint32_t)(record->size * 8191 + field->offset) << 1 | 1;
}

static bool has_key(IrKeyList keys, uint64_t key) {
    FOR_EACH (known, keys)
        if (*known == key)
            return true;
    return false;
}

static void add_key(IrKeyList *keys, uint64_t key) {
    if (key != 0 && !has_key(*keys, key))
        LIST_APPEND(keys, key);
}

/* The member or variable that a pointer's value comes from, through casts and arithmetic. */
static const IrExpression *source_of(const IrExpression *pointer) {
    while (pointer->kind == IR_CONVERT || pointer->kind == IR_ADDRESS ||
           pointer->kind == IR_ELEMENT ||
           (pointer->kind == IR_FIELD && ir_type_is_descriptor(pointer->operands.items[0]->type)))
        pointer = pointer->operands.items[0];
    return pointer;
}

static uint64_t key_in(const IrExpression *place) {
    return place->kind == IR_FIELD && is_link(place->type) &&
                   !ir_type_is_descriptor(place->operands.items[0]->type)
               ? key_of(place->operands.items[0]->type, place->field)
               : 0;
}

static void note_base_part(const IrExpression *place) {
    const Part part = {place->operands.items[0]->type, place->field};
    FOR_EACH (field, part.record->fields)
        if (*field == part.field)
            return;
    FOR_EACH (known, base_parts)
        if (known->record == part.record && known->field == part.field)
            return;
    if (part.field->type != part.record->first_base)
        LIST_APPEND(&base_parts, part);
}

static bool note_expression(const IrExpression *expression, void *context);

/* A test for null, and a descriptor's bounds, need no target. */
static bool note_without_target(Survey *survey, const IrExpression *place) {
    while (place->kind == IR_FIELD && is_link(place->type))
        place = place->operands.items[0];
    ir_visit_expression(place, note_expression, survey);
    return false;
}

static void note_followed(Survey *survey, const IrExpression *pointer) {
    const IrExpression *source = source_of(pointer);
    add_key(&survey->dereferenced, key_in(source));
    if (source->kind == IR_VARIABLE)
        ir_add_variable(&survey->bases, source->variable);
}

static bool note_expression(const IrExpression *expression, void *context) {
    Survey *survey = context;
    const IrExpressionList operands = expression->operands;
    if (operands.count == 0 || operands.items[0] == NULL)
        return true;
    const bool has_pointer = operands.items[0]->type->kind == IR_TYPE_POINTER;
    if (expression->kind == IR_FIELD) {
        note_base_part(expression);
        if (ir_type_is_descriptor(operands.items[0]->type) &&
            expression->type->kind != IR_TYPE_POINTER)
            return note_without_target(survey, operands.items[0]);
        add_key(&survey->mentioned, key_in(expression));
    } else if (expression->kind == IR_ELEMENT) {
        note_followed(survey, operands.items[0]);
    } else if (has_pointer &&
               ((expression->kind == IR_BINARY && ir_is_integer(operands.items[1], 0)) ||
                (expression->kind == IR_CONVERT && expression->type == ir_bool()))) {
        return note_without_target(survey, operands.items[0]);
    } else if (has_pointer && expression->type->kind != IR_TYPE_POINTER) {
        FOR_EACH (operand, operands)
            add_key(&survey->compared, key_in(source_of(*operand)));
    }
    return true;
}

static bool holds_links(const IrType *type) {
    type = ir_type_element(type);
    if (is_link(type) || (type->first_base != NULL && holds_links(type->first_base)))
        return true;
    FOR_EACH (field, type->fields)
        if (holds_links((*field)->type))
            return true;
    FOR_EACH (part, base_parts)
        if (part->record == type && holds_links(part->field->type))
            return true;
    return false;
}

static void survey_code(Survey *survey, IrStatement *code);

static void note_call(Survey *survey, const IrCall *call) {
    const IrFunction *function =
        call->function->bound != NULL ? call->function->bound : call->function;
    FOR_EACH (argument, call->arguments)
        if ((*argument)->type->kind == IR_TYPE_POINTER)
            note_followed(survey, *argument);
    FOR_EACH (known, survey->functions)
        if (*known == function)
            return;
    LIST_APPEND(&survey->functions, function);
    survey->calls_elsewhere |= function->body == NULL;
    if (function->body != NULL)
        survey_code(survey, function->body);
}

static bool note_statement(IrStatement *statement, void *context) {
    Survey *survey = context;
    if (statement->kind == IR_CALL && statement->call.function != NULL)
        note_call(survey, &statement->call);
    if (statement->kind == IR_ASSIGN && holds_links(statement->assign.place->type)) {
        const IrVariable *variable = ir_place_variable(statement->assign.place);
        survey->stores_pointers |= variable == NULL || (variable->storage > IR_STORAGE_PARAMETER &&
                                                        ir_type_is_aggregate(variable->type));
    }
    return true;
}

static bool note_copy(IrStatement *statement, void *context) {
    Survey *survey = context;
    if (statement->kind == IR_ASSIGN && is_link(statement->assign.place->type) &&
        ir_has_variable(survey->bases, ir_place_variable(statement->assign.place)))
        note_followed(survey, statement->assign.value);
    return true;
}

static void survey_code(Survey *survey, IrStatement *code) {
    ir_visit_all(code, note_expression, survey);
    ir_visit_statements(code, note_statement, survey);
    for (size_t known = 0; known != survey->bases.count;) {
        known = survey->bases.count;
        ir_visit_statements(code, note_copy, survey);
    }
}

/* ---- Layouts ---- */

static const IrLayout *layout_of(IrUnit *unit, const IrType *type);

static IrMember pointer_member(IrUnit *unit, const IrField *field) {
    const IrType *own = ir_type_element(field->type);
    const bool is_array = ir_type_is_descriptor(own);
    const IrType *target = (is_array ? own->fields.items[0]->type : own)->element;
    /* The length of a character scalar is not in its type. */
    const bool has_extent = ir_notation()->is_fortran && (is_array || target->size > 1);
    return (IrMember){.kind = !has_extent             ? IR_MEMBER_HEAP
                              : field->is_allocatable ? IR_MEMBER_ALLOCATABLE
                                                      : IR_MEMBER_POINTER,
                      .rank = is_array ? own->fields.items[own->fields.count - 1]->dimension : 0,
                      .target_size = target->size,
                      .target = layout_of(unit, target)};
}

static void add_member(IrUnit *unit, IrLayout *layout, const IrField *field) {
    const IrType *type = field->type;
    if (!holds_links(type) || (type->kind == IR_TYPE_ARRAY && type->count <= 0))
        return;
    IrMember member = is_link(type) ? pointer_member(unit, field)
                                    : (IrMember){.target = layout_of(unit, ir_type_element(type))};
    member.name = field->name;
    member.offset = field->offset;
    member.count = type->kind == IR_TYPE_ARRAY ? type->count : 1;
    if (is_link(type) && layout->type->kind == IR_TYPE_RECORD)
        member.key = key_of(layout->type, field);
    LIST_APPEND(&layout->members, member);
}

/* Null for a type with no pointer in it. A pointer is a record of one member, always followed. */
static const IrLayout *layout_of(IrUnit *unit, const IrType *type) {
    if (type == NULL || type->size == 0 || !holds_links(type))
        return NULL;
    FOR_EACH (known, unit->layouts)
        if ((*known)->type == type)
            return *known;
    IrLayout *layout = NEW(IrLayout);
    *layout = (IrLayout){type, .number = unit->layouts.count};
    LIST_APPEND(&unit->layouts, layout);
    if (type->kind == IR_TYPE_POINTER || type->first_base != NULL)
        add_member(unit, layout,
                   &(IrField){.name = "",
                              .type = type->kind == IR_TYPE_POINTER ? type : type->first_base});
    FOR_EACH (field, type->fields)
        add_member(unit, layout, *field);
    FOR_EACH (part, base_parts)
        if (part->record == type)
            add_member(unit, layout, part->field);
    return layout;
}

/* Whether a walk by these keys can come to a pointer at all. */
static bool meets_key(const IrLayout *layout, IrKeyList keys, GHashTable *seen) {
    if (layout == NULL || !g_hash_table_add(seen, (IrLayout *)layout))
        return false;
    FOR_EACH (member, layout->members)
        if (member->key == 0 ? meets_key(member->target, keys, seen) : has_key(keys, member->key))
            return true;
    return false;
}

static IrReach *new_reach(IrUnit *unit, const IrType *record, IrKeyList keys,
                          bool takes_program_keys) {
    const IrType *innermost = record;
    while (innermost != NULL && innermost->kind == IR_TYPE_POINTER)
        innermost = innermost->element;
    if (innermost == NULL || innermost->kind != IR_TYPE_RECORD ||
        ir_type_is_descriptor(innermost) || (keys.count == 0 && !takes_program_keys))
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const IrLayout *layout = layout_of(unit, record);
    if (layout == NULL ||
        (!takes_program_keys && record == innermost && !meets_key(layout, keys, seen)))
        return NULL;
    return arena_copy(&(IrReach){layout, keys, .takes_program_keys = takes_program_keys},
                      sizeof(IrReach));
}

/* ---- Deep copy ---- */

static const IrType *element_of(const IrVariable *variable) {
    const IrType *type = variable->type;
    return type->kind == IR_TYPE_POINTER || type->kind == IR_TYPE_ARRAY ? type->element : type;
}

static bool moves_data(IrDataAction action) {
    return action <= IR_DATA_CREATE || action == IR_DATA_DELETE || action == IR_DATA_UPDATE_SELF ||
           action == IR_DATA_UPDATE_DEVICE;
}

/* Null unless the item leads to more. */
static IrReach *reach_of_item(IrUnit *unit, const IrConstruct *construct, const IrDataItem *item,
                              const Survey *survey) {
    const bool takes_block =
        item->unknown_extent != NULL && item->is_target && !ir_notation()->is_fortran;
    const IrType *record = item->variable != NULL ? element_of(item->variable) : item->element_type;
    if (item->variable != NULL && item->ranges.count > 1 && item->ranges.items[0].is_indirect)
        for (size_t index = 0; index < item->ranges.count; index++)
            record = item->ranges.items[index].is_indirect ? record->element : record;
    if ((!moves_data(item->action) && !takes_block) || construct->kind == IR_DECLARE)
        return NULL;
    IrReach *reach = new_reach(unit, record, survey->mentioned,
                               construct->body == NULL || survey->calls_elsewhere);
    if (reach == NULL && takes_block)
        reach = NEW(IrReach);
    if (reach != NULL)
        reach->has_extensions = item->is_polymorphic;
    return reach;
}

static bool stores_into(const IrConstruct *construct, const IrDataItem *item) {
    bool anywhere = false;
    const IrVariableList stored = stored_through(construct->body, &anywhere);
    return anywhere || (item->unknown_extent != NULL && ir_has_variable(stored, item->variable));
}

static void add_deep_items(IrUnit *unit, IrConstruct *construct, const Survey *survey) {
    __typeof__(construct->items) items = {0};
    FOR_EACH (item, construct->items) {
        IrDataItem deep = *item;
        deep.reach = reach_of_item(unit, construct, item, survey);
        /* The pointers that are not followed must come back as they were. */
        if (deep.reach != NULL && item->action <= IR_DATA_CREATE &&
            construct->kind != IR_EXIT_DATA) {
            item->action = item->action == IR_DATA_COPYOUT  ? IR_DATA_COPY
                           : item->action == IR_DATA_CREATE ? IR_DATA_COPYIN
                                                            : item->action;
            item->zeroes = false;
        }
        LIST_APPEND(&items, *item);
        if (deep.reach == NULL)
            continue;
        if (item->is_implicit)
            deep.action = stores_into(construct, item) ? IR_DATA_COPY : IR_DATA_COPYIN;
        deep.pointer = NULL;
        deep.variable = NULL;
        deep.object = NULL;
        LIST_APPEND(&items, deep);
        remark(construct->procedure, construct->position, "Generating deep %s(%s)",
               ir_data_action_name(deep.action), deep.text);
    }
    construct->items = items;
}

/* ---- Checks ---- */

static void add_check(IrUnit *unit, IrConstruct *construct, IrVariable *root, IrKeyList keys) {
    const IrTypeKind kind = root->type->kind;
    IrReach *reach =
        root->storage != IR_STORAGE_CAPTURED || root->sharing == IR_SHARING_DEVICE_POINTER
            ? NULL
            : new_reach(unit, element_of(root), keys, false);
    if (reach == NULL || (kind != IR_TYPE_POINTER && root->sharing != IR_SHARING_MAPPED))
        return;
    const bool is_scalar = kind == IR_TYPE_RECORD || (root->is_described && root->shape.count == 0);
    reach->root = is_scalar                                               ? IR_ROOT_SCALAR
                  : kind == IR_TYPE_POINTER && !ir_notation()->is_fortran ? IR_ROOT_POINTER
                                                                          : IR_ROOT_ARRAY;
    const IrDimension *axis =
        root->is_described && root->shape.count == 1 ? root->shape.items : NULL;
    const bool has_axis = axis != NULL && axis->lower != NULL;
    LIST_APPEND(&construct->roots,
                (IrFollowedRoot){root->name,
                                 kind == IR_TYPE_POINTER ? ir_use(root) : ir_address(ir_use(root)),
                                 has_axis ? axis->lower : ir_size(0),
                                 has_axis ? axis->stride : ir_size(0), reach});
}

/* The runtime changes the pointers that it finds, so nothing may compare or store them. */
static void add_checks(IrUnit *unit, IrConstruct *construct, const Survey *survey) {
    IrKeyList keys = {0};
    FOR_EACH (key, survey->dereferenced)
        if (!has_key(survey->compared, *key) && !survey->stores_pointers)
            LIST_APPEND(&keys, *key);
    const IrVariableList roots =
        keys.count > 0 ? ir_free_variables(construct->body) : (IrVariableList){0};
    FOR_EACH (root, roots)
        add_check(unit, construct, *root, keys);
}

void find_reaches(IrUnit *unit, const PassOptions *options) {
    if (unit->is_managed || !ir_targets(unit, IR_ON_GPU))
        return;
    base_parts.count = 0;
    unit->copies_deeply = options->copies_deeply;
    Survey whole = {0};
    FOR_EACH (function, unit->functions)
        if ((*function)->body != NULL)
            ir_visit_all((*function)->body, note_expression, &whole);
    FOR_EACH (construct, unit->constructs) {
        if ((*construct)->body != NULL)
            ir_visit_all((*construct)->body, note_expression, &whole);
        FOR_EACH (value, (*construct)->host_values)
            ir_visit_expression(value->place, note_expression, &whole);
    }
    unit->followed = whole.mentioned;
    FOR_EACH (item, unit->constructs) {
        IrConstruct *construct = *item;
        Survey survey = {0};
        if (construct->body != NULL && whole.mentioned.count + unit->functions.count > 0) {
            survey_code(&survey, construct->body);
            add_checks(unit, construct, &survey);
        }
        if (options->copies_deeply)
            add_deep_items(unit, construct, &survey);
    }
}
