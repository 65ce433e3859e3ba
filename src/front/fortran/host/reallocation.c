/* Follows an allocatable under declare through the statements that allocate it without saying so:
 * an assignment, move_alloc, or a call that takes it as an allocatable. The host notes its place
 * and bounds on both sides of the statement, and a change gives it a new device copy. */
#include "front/fortran/host/host.h"

#include <string.h>

typedef struct {
    FFront *front;
    FScope *scope;
    FStatement *statement;
} Following;

static void add_variable(FSite *site, void *context) {
    f_add_item(site, (IrDataItem){.action = IR_DATA_COPYIN},
               f_symbol_term(context, site->statement->position));
}

static FSymbol *whole_variable(const Following *following, const FSyntax *syntax) {
    FSymbol *symbol = syntax != NULL && syntax->form == F_SYNTAX_NAME
                          ? f_lookup(following->scope, syntax->text, syntax->position)
                          : NULL;
    const bool fits = symbol != NULL && symbol->kind == F_VARIABLE &&
                      (symbol->attributes & F_ALLOCATABLE) != 0 && !symbol->type.is_polymorphic;
    return fits ? symbol : NULL;
}

static FSymbol *declared_variable(const Following *following, const FSyntax *syntax) {
    FSymbol *symbol = whole_variable(following, syntax);
    return symbol != NULL && f_follows_allocation(following->front, symbol) ? symbol : NULL;
}

static void follow(const Following *following, FSymbol *variable, FPlacement placement) {
    static const char *const hidden[] = {"loc", "sizeof", "allocated", "lbound", "ubound", NULL};
    FFront *front = following->front;
    if (g_strv_contains(hidden, variable->name))
        return;
    FSite *site =
        f_new_site(front->shared, following->scope, following->statement, IR_ENTER_DATA, NULL);
    if (f_place_site(front, site, placement, add_variable, variable) != NULL)
        front->sites.items[front->sites.count - 1].variable = variable;
}

static const FSyntax *argument_of(const FSyntax *call, size_t place, const char *keyword) {
    for (size_t index = 0; index < call->operands.count; index++) {
        const FSyntax *argument = call->operands.items[index];
        if (argument->keyword == NULL ? index == place : strcmp(argument->keyword, keyword) == 0)
            return argument;
    }
    return NULL;
}

/* The device copy moves with the allocation, so a swap through a third variable keeps it. */
static void follow_move(const Following *following, const FSyntax *call) {
    const FSyntax *destination = argument_of(call, 1, "to");
    FSymbol *variable = whole_variable(following, destination);
    if (variable != NULL && f_follows_allocation(following->front, variable)) {
        follow(following, variable, F_IF_REALLOCATED);
    } else if (variable != NULL && declared_variable(following, argument_of(call, 0, "from"))) {
        LIST_APPEND(&following->front->carriers, variable);
        f_note_local(following->front, following->scope, destination);
    }
}

/* Only intent(out) says that the old allocation has ended, and not moved to another variable. */
static void follow_arguments(const Following *following, const FSyntax *call) {
    const FTerm *term = NULL;
    FOR_EACH (argument, call->operands)
        if (term == NULL && declared_variable(following, *argument) != NULL)
            term = f_resolve_call(following->scope, call);
    if (term == NULL || term->kind != F_TERM_CALL || !term->symbol->has_interface)
        return;
    const FSymbolList dummies = f_dummies(term->symbol, call->position);
    for (size_t index = 0; index < dummies.count && index < term->operands.count; index++) {
        const FAttributes attributes = dummies.items[index]->attributes;
        const FAttributes intent = attributes & (F_INTENT_IN | F_INTENT_OUT);
        const FTerm *actual = term->operands.items[index];
        if (actual != NULL && actual->kind == F_TERM_SYMBOL && (attributes & F_ALLOCATABLE) != 0 &&
            intent != F_INTENT_IN && !actual->type.is_polymorphic &&
            f_follows_allocation(following->front, actual->symbol))
            follow(following, actual->symbol,
                   intent == F_INTENT_OUT ? F_IF_REALLOCATED : F_IF_ALLOCATED);
    }
}

/* OpenMP allows nothing but assignments there. */
bool f_is_in_workshare(const FSource *source, const FStatement *statement) {
    for (size_t index = statement->text->first_line; source->options->has_openmp && index-- > 0;) {
        const FLine *line = &source->lines.items[index];
        g_autofree char *text = g_ascii_strdown(line->text, (gssize)line->length);
        if (strstr(text, "$omp") != NULL && strstr(text, "workshare") != NULL)
            return strstr(text, "end") == NULL;
    }
    return false;
}

static void follow_statement(void *context) {
    const Following *following = context;
    const FStatement *statement = following->statement;
    const FSyntax *value = statement->value;
    if (statement->kind == F_ASSIGN) {
        FSymbol *variable = declared_variable(following, statement->target);
        if (variable != NULL && !f_is_in_workshare(following->front->source, statement))
            follow(following, variable, F_IF_REALLOCATED);
    } else if (value->form == F_SYNTAX_APPLY) {
        if (value->base->form == F_SYNTAX_NAME && strcmp(value->base->text, "move_alloc") == 0)
            follow_move(following, value);
        else
            follow_arguments(following, value);
    }
}

/* Other statements may surround it. A label may be the end of a loop. */
bool f_has_room(const FStatement *statement) {
    for (const FStatement *outer = statement->owner; outer != NULL; outer = outer->owner)
        if (outer->kind == F_WHERE || outer->kind == F_FORALL || outer->kind == F_CONCURRENT ||
            (outer->kind == F_DIRECTIVE && outer->directive->kind == DIRECTIVE_ATOMIC))
            return false;
    return statement->problem == NULL && (statement->unit->attributes & F_PURE) == 0 &&
           statement->text != NULL && (statement->text->label == 0 || statement->owner == NULL);
}

void f_follow_reallocation(FFront *front, FScope *scope, FStatement *statement) {
    if (f_has_room(statement))
        f_attempt_quietly(follow_statement, &(Following){front, scope, statement});
}

/* ---- Text ---- */

static const char *state_name(const FPlacedSite *placed, const char *when) {
    return arena_format("gangway_%s_%zu", when, placed->site->number);
}

/* The address, the size in bytes, and the bounds. */
static int state_count(const FPlacedSite *placed) {
    return 2 + 2 * placed->variable->shape.rank;
}

static const char *state_text(const FPlacedSite *placed, const char *when) {
    const FSite *site = placed->site;
    const char *state = state_name(placed, when);
    const char *name =
        f_local_name(site->lowering.scope, placed->variable, site->statement->position);
    const char *bounds = placed->variable->shape.rank == 0
                             ? ""
                             : arena_format(",lbound(%s,kind=8),ubound(%s,kind=8)", name, name);
    return arena_format("block\nintrinsic loc,sizeof,allocated,lbound,ubound\n%s=0\n"
                        "if(allocated(%s))%s=[loc(%s),sizeof(%s)%s]\nend block",
                        state, name, state, name, name, bounds);
}

const char *f_before_reallocation(const FPlacedSite *placed) {
    return arena_format("block\ninteger(8),dimension(%d)::%s,%s\n%s", state_count(placed),
                        state_name(placed, "old"), state_name(placed, "new"),
                        state_text(placed, "old"));
}

const char *f_after_reallocation(const FPlacedSite *placed) {
    const char *old = state_name(placed, "old");
    const char *test = arena_format("%s(1)==0", old);
    if (placed->placement == F_IF_ALLOCATED)
        return arena_format("%s\nif(%s)then", state_text(placed, "new"), test);
    for (int index = 1; index <= state_count(placed); index++)
        test = arena_format("%s.or.%s(%d)/=%s(%d)", test, old, index, state_name(placed, "new"),
                            index);
    return arena_format("%s\nif(%s)then\n%s", state_text(placed, "new"), test,
                        f_abandon_call("", "", arena_format("%s(1),%s(2)", old, old)));
}
