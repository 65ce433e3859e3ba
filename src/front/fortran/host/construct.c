/* Makes the construct for a directive in host code: its clauses, its data items, and its body if it
 * runs on a device. */
#include "front/directive/meaning.h"
#include "front/fortran/host/host.h"
#include "front/fortran/lower/objects.h"
#include "ir/walk.h"

static const FSyntax *syntax_of(const FSite *site, const Phrase *phrase) {
    return f_parse_phrase(site->statement->text, phrase);
}

static const IrExpression *read_integer(void *context, const Phrase *phrase, const Clause *clause) {
    FSite *site = context;
    const FTerm *term = f_resolve(site->lowering.scope, syntax_of(site, phrase));
    if (term->type.category != F_INTEGER || term->rank != 0)
        f_refuse(phrase->position, "'%s' in '%s' is not a scalar integer", phrase->text,
                 clause->name);
    return f_host_integer(site, term);
}

static void refuse_argument(void *context, Position position, const char *message) {
    (void)context;
    f_refuse(position, "%s", message);
}

/* NVIDIA's compilers also take an integer. */
static const IrExpression *read_condition(void *context, const Phrase *phrase,
                                          const Clause *clause) {
    FSite *site = context;
    const FTerm *term = f_resolve(site->lowering.scope, syntax_of(site, phrase));
    const bool is_integer =
        term->type.category == F_INTEGER && !site->lowering.shared->options->strict;
    if ((term->type.category != F_LOGICAL && !is_integer) || term->rank != 0)
        f_refuse(phrase->position, "'%s' in '%s' is not a scalar logical", phrase->text,
                 clause->name);
    return f_host_condition(site,
                            is_integer ? arena_format("(%s)/=0", phrase->text) : phrase->text);
}

static const IrExpression *read_device(void *context) {
    FSite *site = context;
    site->asks_device = true;
    return f_integer_word(site, "on_gpu", (FFill){.value = "gangway_on_gpu()"});
}

/* These come first, since they decide how a variable is captured. */
static void add_device_pointer(const Clause *clause, const FTerm *designator, void *context) {
    if (clause->action == IR_DATA_DEVICEPTR)
        f_add_item(context, clause_item(clause), designator);
}

static void add_other_item(const Clause *clause, const FTerm *designator, void *context) {
    if (clause->action != IR_DATA_DEVICEPTR)
        f_add_item(context, clause_item(clause), designator);
}

static bool is_named(const IrConstruct *construct, const IrHostObject *object) {
    FOR_EACH (item, construct->items)
        if (item->object == object && !item->is_member)
            return true;
    return false;
}

/* An allocatable under declare has no device copy if something other than an allocate statement
 * allocated it. That must be an error, and not a stray address. */
static void expect_declared_allocatables(FSite *site) {
    IrConstruct *construct = site->lowering.construct;
    FOR_EACH (symbol, site->captured) {
        const IrHostObject *object = f_host_object(site->lowering.shared, *symbol, false);
        bool is_private = false;
        FOR_EACH (other, site->privatized)
            is_private |= *other == *symbol;
        if (object->is_declared && ((*symbol)->attributes & F_ALLOCATABLE) != 0 && !is_private &&
            !is_named(construct, object))
            f_add_item(site, (IrDataItem){.action = IR_DATA_PRESENT, .is_implicit = true},
                       f_symbol_term(*symbol, construct->position));
    }
}

/* A scalar that a do concurrent only passes to a procedure is private, unless it is `shared`. */
static bool share_passed_scalars(FStatement *statement, void *context) {
    FSite *site = context;
    const IrVariableList passed = ir_escaping_variables(site->lowering.construct->body);
    FOR_EACH (locality, statement->localities)
        for (size_t index = 0; locality->kind == F_SHARED && index < locality->names.count;
             index++) {
            const FSyntax *name = locality->names.items[index];
            FSymbol *symbol = f_variable(site->lowering.scope, name->text, name->position);
            const FCapture *capture = g_hash_table_lookup(site->captures, symbol);
            if (capture != NULL && !ir_type_is_aggregate(capture->storage.variable->type) &&
                ir_has_variable(passed, capture->storage.variable))
                f_add_item(site, (IrDataItem){.action = IR_DATA_COPY},
                           f_symbol_term(symbol, name->position));
        }
    return statement->kind == F_DIRECTIVE;
}

static void fill_construct(FSite *site, void *context) {
    (void)context;
    FLowering *lowering = &site->lowering;
    IrConstruct *construct = lowering->construct;
    const Directive *directive = site->statement->directive;
    const ClauseReader reader = {directive,
                                 lowering->shared->unit->targets,
                                 site,
                                 read_integer,
                                 refuse_argument,
                                 read_condition,
                                 read_device};
    construct->is_combined = directive->form->association == APPLIES_TO_LOOP;
    construct->is_implied = site->statement->is_implied;
    read_construct_clauses(&reader, construct);
    if (ir_is_compute(construct))
        f_find_privatized(site);
    else if (construct->kind != IR_HOST_DATA)
        site->guard = construct->condition;
    /* Reading a clause twice reports nothing twice. */
    lowering->has_failed |=
        !f_for_each_item(lowering->scope, site->statement, CLAUSE_DATA, add_device_pointer, site);
    lowering->has_failed |=
        !f_for_each_item(lowering->scope, site->statement, CLAUSE_DATA, add_other_item, site);
    if (ir_is_compute(construct)) {
        f_lower_region(lowering);
        expect_declared_allocatables(site);
    }
    if (construct->is_implied && !lowering->has_failed)
        f_visit_statements(site->statement->body, share_passed_scalars, site);
}

typedef struct {
    FSite *site;
    FSiteFiller *fill;
    void *context;
} Filling;

static void run_filler(void *context) {
    const Filling *filling = context;
    filling->fill(filling->site, filling->context);
}

FSite *f_place_site(FFront *front, FSite *site, FPlacement placement, FSiteFiller *fill,
                    void *context) {
    if (!f_attempt(run_filler, &(Filling){site, fill, context}) || site->lowering.has_failed) {
        front->shared->unit->constructs.count--;
        return NULL;
    }
    LIST_APPEND(&front->sites, (FPlacedSite){site, placement, .variable = NULL});
    if (placement == F_AT_DIRECTIVE)
        g_hash_table_insert(front->site_of, site->statement, site);
    return site;
}

FSite *f_lower_construct(FFront *front, FScope *scope, FStatement *statement, const FSite *outer) {
    FSite *site =
        f_new_site(front->shared, scope, statement, statement->directive->form->construct, outer);
    return f_place_site(front, site, F_AT_DIRECTIVE, fill_construct, NULL);
}
