/* translate_pointers: finds out whether a construct loads or stores pointers, and from which of its
 * variables such loads start.
 *
 * Under -gpu=managed, pointers in memory keep their host values. So each load of one is translated
 * to the device's form, and each store back. A pointer variable counts as memory if anything else
 * can reach it. Translating a pointer that has that form already changes nothing. */
#include "analysis/effects.h"
#include "analysis/origins.h"
#include "ir/dump.h"
#include "ir/kernel.h"
#include "ir/walk.h"
#include "passes/passes.h"

/* What one body does, apart from its callees. */
typedef struct {
    IrUnit *unit;
    IrStatement *body;
    bool is_routine;
    IrVariableList in_memory;
    uint16_t flags;       /* a set of IrKernelFlag */
    bool starts_anywhere; /* some load's root is unknown */
    LIST(const IrFunction *) callees;
} Survey;

typedef LIST(Survey) SurveyList;

static bool is_pointer(const IrExpression *expression) {
    return expression->type->kind == IR_TYPE_POINTER;
}

static bool is_own(const Survey *survey, const IrVariable *variable) {
    return variable->storage == IR_STORAGE_CONSTANT || declares(survey->body, variable);
}

/* Whether the place is in a variable of the thread's own, or in one that arrives by value. */
static bool is_private(const IrExpression *place) {
    const IrVariable *variable = ir_place_variable(place);
    return variable != NULL && variable->storage != IR_STORAGE_GLOBAL &&
           (variable->storage != IR_STORAGE_CAPTURED ||
            (!ir_type_is_aggregate(variable->type) && variable->sharing != IR_SHARING_MAPPED));
}

static bool is_packed(const IrExpression *place) {
    return place->kind == IR_FIELD &&
           (place->field->offset % place->type->size != 0 ||
            place->operands.items[0]->type->alignment < place->type->size);
}

static void note_load(Survey *survey, const IrExpression *place) {
    const bool is_managed = survey->unit->is_managed;
    if (is_private(place) || (!is_managed && survey->flags & IR_KERNEL_LOADS_POINTERS))
        return;
    if (is_managed && is_pointer(place) && is_packed(place))
        report_error(place->position,
                     "'%s' is a pointer in a packed structure, which -gpu=managed cannot follow",
                     ir_expression_text(place));
    const Origins origins = place_origins(place, survey->body);
    bool is_unknown = origins.is_anywhere;
    FOR_EACH (origin, origins.known) {
        IrVariable *variable = origin->variable;
        if (is_own(survey, variable))
            continue;
        survey->flags |= IR_KERNEL_LOADS_POINTERS;
        variable->leads_on = true;
        if (variable->storage == IR_STORAGE_GLOBAL)
            survey->flags |= IR_KERNEL_READS_GLOBAL_POINTERS;
        is_unknown |= survey->is_routine;
    }
    if (is_unknown)
        survey->flags |= IR_KERNEL_LOADS_POINTERS | IR_KERNEL_FOLLOWS_CHAINS;
    survey->starts_anywhere |= is_unknown;
}

static void note_store(Survey *survey, const IrExpression *place) {
    if (is_private(place) || !ir_type_holds_pointers(place->type))
        return;
    const Origins origins = place_origins(place, survey->body);
    bool is_outside = origins.is_anywhere;
    FOR_EACH (origin, origins.known)
        is_outside |= !is_own(survey, origin->variable);
    if (is_outside)
        survey->flags |= IR_KERNEL_STORES_POINTERS;
}

/* ---- Expressions ---- */

static bool keeps_host_form(const Survey *survey, const IrExpression *place) {
    return survey->unit->is_managed && is_pointer(place) &&
           (place->kind != IR_VARIABLE || !is_private(place) ||
            ir_has_variable(survey->in_memory, place->variable));
}

static const IrExpression *translate(const Survey *survey, const IrExpression *pointer,
                                     bool to_device) {
    survey->unit->translates = true;
    return ir_translate(pointer, to_device);
}

static const IrExpression *as_value(Survey *survey, const IrExpression *expression);

/* Rewrites what the expression evaluates, and leaves it a place if it is one. */
static const IrExpression *with_parts(Survey *survey, const IrExpression *expression) {
    const IrExpressionKind kind = expression->kind;
    if (expression->operands.count == 0)
        return expression;
    IrExpression *copy = arena_copy(expression, sizeof *expression);
    copy->operands = ir_list(expression->operands.count, expression->operands.items);
    const bool takes_place = kind == IR_ADDRESS || kind == IR_FIELD || kind == IR_PART;
    FOR_EACH (operand, copy->operands)
        *operand = takes_place ? with_parts(survey, *operand) : as_value(survey, *operand);
    if (kind == IR_ELEMENT) {
        copy->subscripts = (IrSubscriptList){0};
        FOR_EACH (old, expression->subscripts)
            LIST_APPEND(&copy->subscripts,
                        (IrSubscript){as_value(survey, old->index), as_value(survey, old->lower),
                                      as_value(survey, old->stride),
                                      as_value(survey, old->extent)});
    }
    return survey->unit->is_managed ? copy : expression;
}

static const IrExpression *as_value(Survey *survey, const IrExpression *expression) {
    if (expression == NULL)
        return NULL;
    const bool is_place = ir_is_place(expression);
    if (is_place && ir_type_holds_pointers(expression->type))
        note_load(survey, expression);
    const IrExpression *value = with_parts(survey, expression);
    return is_place && keeps_host_form(survey, expression) ? translate(survey, value, true) : value;
}

/* ---- Statements ---- */

static bool points_to_pointers(const IrExpression *argument) {
    while (argument->kind == IR_CONVERT && is_pointer(argument->operands.items[0]))
        argument = argument->operands.items[0];
    return is_pointer(argument) && ir_type_holds_pointers(argument->type->element);
}

static void note_call(Survey *survey, const IrCall *call) {
    const IrFunction *callee = call->function;
    if (callee != NULL)
        LIST_APPEND(&survey->callees, callee->bound != NULL ? callee->bound : callee);
    const bool is_unseen = callee != NULL
                               ? LIST_AT(survey->callees, survey->callees.count - 1)->body == NULL
                               : call->intrinsic->effect == IR_EFFECT_ARGUMENTS;
    bool moves_pointers = false;
    FOR_EACH (argument, call->arguments)
        moves_pointers |= is_unseen && points_to_pointers(*argument);
    if (moves_pointers)
        survey->flags |= IR_KERNEL_STORES_POINTERS;
    if (moves_pointers || (is_unseen && callee != NULL)) {
        survey->flags |= IR_KERNEL_LOADS_POINTERS | IR_KERNEL_FOLLOWS_CHAINS |
                         (callee != NULL ? IR_KERNEL_READS_GLOBAL_POINTERS : 0);
        survey->starts_anywhere = true;
    }
}

/* The place that the statement stores to, if any, and where it keeps the value. */
static const IrExpression **target_of(IrStatement *statement, const IrExpression ***value) {
    switch (statement->kind) {
    case IR_ASSIGN:
        *value = &statement->assign.value;
        return &statement->assign.place;
    case IR_ATOMIC:
        *value = &statement->atomic.value;
        return &statement->atomic.place;
    case IR_CALL:
        return &statement->call.result;
    case IR_CACHE:
        return &statement->cache.first;
    default:
        return NULL;
    }
}

static void store_result_later(const Survey *survey, IrStatement *statement) {
    const IrExpression *place = statement->call.result;
    IrStatement *call = ir_wrap(statement);
    call->call.result = ir_use(ir_temporary(statement, "result", place->type));
    ir_append(statement,
              ir_assign(place, translate(survey, call->call.result, false), call->position));
}

static void rewrite_statement(Survey *survey, IrStatement *statement) {
    const IrExpression **value = NULL;
    const IrExpression **target = target_of(statement, &value);
    const IrExpression *place = target != NULL && statement->kind != IR_CACHE ? *target : NULL;
    if (statement->kind == IR_CALL)
        note_call(survey, &statement->call);
    if (statement->kind == IR_ATOMIC && is_pointer(statement->atomic.place))
        note_load(survey, statement->atomic.place);
    if (place != NULL)
        note_store(survey, place);
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        const bool is_target = target != NULL && *slot == target;
        **slot = is_target ? with_parts(survey, **slot) : as_value(survey, **slot);
    }
    if (place == NULL || !keeps_host_form(survey, place))
        return;
    if (value == NULL)
        store_result_later(survey, statement);
    else if (*value != NULL)
        *value = translate(survey, *value, false);
}

typedef struct {
    IrStatementList statements;
    IrVariableList *in_memory;
} Listing;

static bool list_statement(IrStatement *statement, void *context) {
    Listing *listing = context;
    LIST_APPEND(&listing->statements, statement);
    if (statement->kind == IR_ATOMIC && statement->atomic.old != NULL)
        ir_add_variable(listing->in_memory, statement->atomic.old);
    if (statement->kind == IR_ATOMIC && statement->atomic.place->kind == IR_VARIABLE)
        ir_add_variable(listing->in_memory, statement->atomic.place->variable);
    return true;
}

static Survey rewrite_body(IrUnit *unit, IrStatement *body, bool is_routine) {
    Survey survey = {unit, body, is_routine, .in_memory = ir_escaping_variables(body)};
    Listing listing = {.in_memory = &survey.in_memory};
    ir_visit_statements(body, list_statement, &listing);
    FOR_EACH (statement, listing.statements)
        rewrite_statement(&survey, *statement);
    return survey;
}

/* ---- Constructs ---- */

static void add_callees(Survey *survey, SurveyList routines) {
    for (size_t index = 0; index < survey->callees.count; index++) {
        FOR_EACH (routine, routines) {
            if (routine->body != survey->callees.items[index]->body)
                continue;
            survey->flags |= routine->flags;
            survey->starts_anywhere |= routine->starts_anywhere;
            FOR_EACH (callee, routine->callees) {
                bool is_new = true;
                FOR_EACH (known, survey->callees)
                    is_new &= *known != *callee;
                if (is_new)
                    LIST_APPEND(&survey->callees, *callee);
            }
        }
    }
}

/* Bytes may be anything. */
static bool may_lead_on(const IrVariable *variable) {
    const IrType *type = variable->type;
    if (type->kind == IR_TYPE_POINTER && variable->sharing != IR_SHARING_MAPPED)
        type = type->element;
    return ir_type_element(type)->size <= 1 || ir_type_holds_pointers(type);
}

void translate_pointers(IrUnit *unit, const PassOptions *options) {
    (void)options;
    SurveyList routines = {0};
    FOR_EACH (function, unit->functions)
        if ((*function)->body != NULL)
            LIST_APPEND(&routines, rewrite_body(unit, (*function)->body, true));
    FOR_EACH (item, unit->constructs) {
        IrConstruct *construct = *item;
        if (construct->body == NULL)
            continue;
        Survey survey = rewrite_body(unit, construct->body, false);
        add_callees(&survey, routines);
        construct->pointer_flags = survey.flags;
        if (unit->is_managed)
            construct->pointer_flags |= IR_KERNEL_TRANSLATES;
        const IrVariableList variables = ir_free_variables(construct->body);
        FOR_EACH (variable, variables)
            (*variable)->leads_on |= survey.starts_anywhere && may_lead_on(*variable);
    }
}
