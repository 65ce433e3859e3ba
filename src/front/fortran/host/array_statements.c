/* Decides which array statements can run on a GPU, and makes their constructs. One that cannot is
 * gfortran's as before, so nothing here is an error. */
#include "front/fortran/host/array_statements.h"

#include "front/fortran/lower/flow.h"
#include "front/fortran/lower/products.h"

#include <gangway/libraries.h>

static const char *const triggers[] = {"matmul", "transpose", "reshape", "spread",
                                       "merge",  "pack",      "unpack",  NULL};

typedef struct {
    FFront *front;
    FScope *scope;
    FStatement *statement;
    const FSite *outer;
    FAssignment assignment;
    FArrayStatement found;
    const char *trigger;  /* the first such intrinsic with an array result */
    const char *obstacle; /* the first reason to stay on the host */
    FSite *site;
    const FTerm **stand_ins; /* for each of found.others; null until it is needed */
} Study;

static void note_obstacle(Study *study, const char *obstacle) {
    study->obstacle = study->obstacle != NULL ? study->obstacle : obstacle;
}

/* ---- The terms ---- */

static bool find_trigger_name(const FSyntax *syntax, void *found) {
    *(bool *)found |= syntax->form == F_SYNTAX_APPLY && syntax->base->form == F_SYNTAX_NAME &&
                      g_strv_contains(triggers, syntax->base->text);
    return true;
}

static bool find_trigger(const FTerm *term, void *context) {
    Study *study = context;
    if (study->trigger == NULL && term->kind == F_TERM_INTRINSIC && term->rank > 0 &&
        g_strv_contains(triggers, term->intrinsic->name))
        study->trigger = term->intrinsic->name;
    return true;
}

static bool is_aliased(const Study *study, const FTerm *designator) {
    const char *text = f_term_text(designator);
    return f_is_aliased(study->outer, f_root_symbol(designator)) ||
           f_with_aliases(study->outer, text) != text;
}

static void note_array(Study *study, const FTerm *array) {
    const FSymbol *root = f_root_symbol(array);
    if (!f_is_strided(array))
        note_obstacle(
            study,
            arena_format("%s has vector subscripts, or is a part of each element of an array",
                         f_term_text(array)));
    else if (root->shape.kind == F_ASSUMED_SIZE)
        note_obstacle(study, arena_format("the size of %s is not known", root->name));
    LIST_APPEND(&study->found.arrays, array);
}

static void note_designator(Study *study, const FTerm *designator) {
    const FSymbol *root = f_root_symbol(designator);
    if (root->kind != F_VARIABLE)
        return;
    if (root->attributes & F_VOLATILE)
        note_obstacle(study, arena_format("%s is volatile", root->name));
    if (f_hides_inquiry(designator))
        note_obstacle(
            study, arena_format("%s has the name of an intrinsic in it", f_term_text(designator)));
    if (designator->rank > 0)
        note_array(study, designator);
    for (const FTerm *part = designator; part != NULL; part = part->base) {
        const bool is_plain = part == designator && part->kind == F_TERM_SYMBOL &&
                              (root->attributes & (F_POINTER | F_EQUIVALENCED)) == 0;
        if (part->rank == 0 && !is_plain && part->kind != F_TERM_PART &&
            part->kind != F_TERM_SUBSTRING)
            LIST_APPEND(&study->found.others, part);
    }
    study->found.is_aliased |= is_aliased(study, designator);
}

static bool note_term(const FTerm *term, void *context);

static void note_subscripts(Study *study, const FTerm *designator) {
    for (; designator != NULL; designator = designator->base)
        FOR_EACH (subscript, designator->operands)
            if (*subscript != NULL)
                f_visit_term(*subscript, note_term, study);
}

/* An inquiry reads only the bounds of its first argument. */
static bool note_term(const FTerm *term, void *context) {
    Study *study = context;
    if (term->kind == F_TERM_CALL)
        note_obstacle(study, arena_format("it calls %s", term->symbol->name));
    else if (term->kind == F_TERM_IMPLIED_DO)
        note_obstacle(study, "its constructor has a loop");
    else if (term->kind != F_TERM_TRIPLET &&
             (term->type.category > F_LOGICAL || term->type.kind > 8))
        note_obstacle(study,
                      arena_format("%s is of type %s", f_term_text(term), f_type_text(term->type)));
    const bool inquires = term->kind == F_TERM_INTRINSIC &&
                          term->intrinsic->class == F_CLASS_INQUIRY && term->operands.count > 0 &&
                          f_is_designator(f_argument(term, 0));
    if (!inquires && !f_is_designator(term))
        return true;
    if (!inquires)
        note_designator(study, term);
    note_subscripts(study, inquires ? f_argument(term, 0) : term);
    for (size_t index = 1; inquires && index < term->operands.count; index++)
        if (f_argument(term, index) != NULL)
            f_visit_term(f_argument(term, index), note_term, study);
    return false;
}

/* ---- The statement ---- */

static bool is_surely_small(FTermList arrays) {
    double bytes = 0;
    FOR_EACH (array, arrays) {
        double size = (*array)->type.kind * ((*array)->type.category == F_COMPLEX ? 2 : 1);
        int64_t extent = 0;
        for (uint8_t axis = 0; axis < (*array)->rank; axis++) {
            if (!f_constant_extent(*array, axis, &extent))
                return false;
            size *= (double)extent;
        }
        bytes += size;
    }
    return bytes < GANGWAY_SMALLEST_STATEMENT;
}

static void study_statement(void *context) {
    Study *study = context;
    FArrayStatement *found = &study->found;
    const FTerm *target = f_resolve(study->scope, study->statement->target);
    if (target->rank > 0)
        f_visit_term(f_resolve(study->scope, study->statement->value), find_trigger, study);
    if (study->trigger == NULL)
        return;
    study->assignment = f_resolve_assignment(study->scope, study->statement);
    found->target = target;
    f_visit_term(target, note_term, study);
    f_visit_term(study->assignment.value, note_term, study);
    if (study->assignment.call != NULL)
        note_obstacle(study, "it is a defined assignment");
    if (!f_has_room(study->statement) || f_is_in_workshare(study->front->source, study->statement))
        note_obstacle(study, "no call can stand here, as in a pure procedure, where or forall, or "
                             "at a label in a construct");
    if (found->takes_present || found->is_aliased)
        return;
    if (is_surely_small(found->arrays))
        note_obstacle(study, "its arrays are small");
    if (!study->front->shared->unit->is_managed)
        note_obstacle(study,
                      "memory is not managed; use cutensorEx, or 'kernels', for present data");
}

/* ---- The construct. The statement is host code, so it reads the host's scalars. ---- */

/* A variable for a scalar component or a pointer's target, whose address its span has. */
static const FTerm *new_stand_in(const Study *study, const FTerm *scalar, size_t other) {
    const char *name = f_term_text(scalar);
    const FFill fill = {.value =
                            arena_format(F_SPANS "(1,%zu)", study->found.arrays.count + other + 1)};
    IrVariable *variable = f_add_word(study->site, name, f_ir_type(scalar->type, scalar->position),
                                      IR_HAND_ADDRESS, fill);
    variable->sharing = IR_SHARING_FIRSTPRIVATE;
    const FStorage storage = f_variable_storage(scalar->type, variable);
    FSymbol *symbol = NEW(FSymbol);
    *symbol = (FSymbol){F_VARIABLE, name, scalar->position, study->scope, .type = scalar->type};
    f_bind(&study->site->lowering, symbol, arena_copy(&storage, sizeof storage));
    return f_symbol_term(symbol, scalar->position);
}

static const FTerm *stand_in_for(const Study *study, const FTerm *term) {
    const FTermList others = study->found.others;
    if (term->rank > 0 || term->type.category == F_DERIVED ||
        (term->kind != F_TERM_COMPONENT && term->kind != F_TERM_SYMBOL) || is_aliased(study, term))
        return NULL;
    for (size_t index = 0; index < others.count; index++) {
        if (!f_same_term(others.items[index], term))
            continue;
        if (study->stand_ins[index] == NULL)
            study->stand_ins[index] = new_stand_in(study, term, index);
        return study->stand_ins[index];
    }
    return NULL;
}

static const FTerm *with_stand_ins(const Study *study, const FTerm *term) {
    if (term == NULL || f_constant_value(term) != NULL)
        return term;
    const FTerm *stand_in = stand_in_for(study, term);
    if (stand_in != NULL)
        return stand_in;
    FTerm *copy = arena_copy(term, sizeof *term);
    copy->base = with_stand_ins(study, term->base);
    copy->operands = (FTermList){0};
    FOR_EACH (operand, term->operands)
        LIST_APPEND(&copy->operands, with_stand_ins(study, *operand));
    return copy;
}

static void pass_scalars_by_value(const FSite *site) {
    FOR_EACH (symbol, site->captured) {
        const FCapture *capture = g_hash_table_lookup(site->captures, *symbol);
        IrVariable *variable = capture->storage.variable;
        if (!ir_type_is_aggregate(variable->type) && variable->type->kind != IR_TYPE_POINTER)
            variable->sharing = IR_SHARING_FIRSTPRIVATE;
    }
}

static void lower_statement(void *context) {
    Study *study = context;
    FSite *site = study->site;
    FLowering *lowering = &site->lowering;
    FArrayStatement *found = &study->found;
    const FTerm *target = found->target;
    found->may_reallocate =
        (f_link_attributes(target) & F_ALLOCATABLE) != 0 && !is_aliased(study, target);
    found->reads_target = f_may_read(lowering, study->assignment.value, target);
    lowering->construct->body = lowering->block;
    for (int axis = 0; found->may_reallocate && axis < target->rank; axis++) {
        const FFill fill = {.value = arena_format("loc(" F_WANTED_SHAPE "(%d))", axis + 1),
                            .subject = ""};
        LIST_APPEND(&study->assignment.wanted_shape,
                    ir_use(f_add_word(site, "extent", ir_int64(), IR_HAND_ADDRESS, fill)));
    }
    study->stand_ins = arena_allocate((found->others.count + 1) * sizeof *study->stand_ins);
    study->assignment.target = with_stand_ins(study, target);
    study->assignment.value = with_stand_ins(study, study->assignment.value);
    f_assign(lowering, &study->assignment, NULL);
    pass_scalars_by_value(site);
}

static void make_site(Study *study) {
    FFront *front = study->front;
    study->site =
        f_new_site(front->shared, study->scope, study->statement, IR_KERNELS, study->outer);
    study->site->lowering.construct->enclosing = NULL;
    study->site->lowering.construct->is_for_gpu = true;
    const char *refusal = f_obstacle_to(lower_statement, study);
    if (refusal != NULL || study->site->lowering.has_failed) {
        front->shared->unit->constructs.count--;
        note_obstacle(study, refusal != NULL ? refusal : "a device cannot run it");
        return;
    }
    LIST_APPEND(&front->sites,
                (FPlacedSite){study->site, F_BESIDE_STATEMENT,
                              .array_statement = arena_copy(&study->found, sizeof study->found)});
}

static const char *condition_text(const Study *study) {
    if (study->found.is_aliased)
        return "on the device's copies";
    const char *managed = "if its arrays are managed and not small";
    if (!study->found.takes_present)
        return managed;
    return study->front->shared->unit->is_managed
               ? arena_format("if it reads present data, or %s", managed)
               : "if it reads present data";
}

void f_offload_statement(FFront *front, FScope *scope, FStatement *statement, const FSite *outer) {
    bool has_trigger = false;
    if (statement->problem == NULL && ir_targets(front->shared->unit, IR_ON_GPU))
        f_visit_syntax(statement->value, find_trigger_name, &has_trigger);
    if (!has_trigger)
        return;
    Study study = {front, scope, statement, outer,
                   .found = {.takes_present = f_uses_cutensor(scope, statement->position)}};
    if (!study.found.takes_present && !front->shared->options->stdpar)
        return;
    note_obstacle(&study, f_obstacle_to(study_statement, &study));
    if (study.trigger == NULL && study.obstacle == NULL)
        return;
    if (study.obstacle == NULL)
        make_site(&study);
    const char *procedure = f_scope_unit(scope)->name;
    if (study.obstacle == NULL)
        remark(procedure, statement->position, "Array statement with %s runs on the GPU %s",
               study.trigger, condition_text(&study));
    else if (study.found.is_aliased)
        report_error(
            statement->position,
            "this statement has device arrays from host_data, but cannot run on the GPU: %s",
            study.obstacle);
    else if (study.found.takes_present && outer != NULL && study.trigger != NULL)
        report_warning(statement->position,
                       "this statement uses the host's copies of its arrays: %s", study.obstacle);
    else
        remark(procedure, statement->position, "Array statement stays on the host: %s",
               study.obstacle);
}
