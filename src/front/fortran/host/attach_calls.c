/* A call of acc_attach or acc_detach becomes the directive that does the same. The runtime's
 * routine could not do it: gfortran passes a copy of the pointer's descriptor. */
#include "front/fortran/host/host.h"

#include <string.h>

typedef struct {
    const char *name;
    IrDataAction action;
    bool finalizes;
} Routine;

/* Each has a form whose name ends in _async. */
static const Routine routines[] = {
    {"acc_attach", IR_DATA_ATTACH, false},
    {"acc_detach", IR_DATA_DETACH, false},
    {"acc_detach_finalize", IR_DATA_DETACH, true},
};

static const Routine *find_routine(const char *name) {
    for (size_t index = 0; index < COUNT_OF(routines); index++) {
        const size_t length = strlen(routines[index].name);
        if (strncmp(name, routines[index].name, length) == 0 &&
            (name[length] == '\0' || strcmp(name + length, "_async") == 0))
            return &routines[index];
    }
    return NULL;
}

static void add_arguments(FSite *site, void *context) {
    const Routine *routine = context;
    IrConstruct *construct = site->lowering.construct;
    const FSyntaxList arguments = site->statement->value->operands;
    construct->finalizes = routine->finalizes;
    for (size_t index = 0; index < arguments.count; index++) {
        const char *keyword = arguments.items[index]->keyword;
        const FTerm *term = f_resolve(site->lowering.scope, arguments.items[index]);
        if (keyword == NULL ? index == 0 : strcmp(keyword, "ptr_addr") == 0)
            f_add_item(site, (IrDataItem){.action = routine->action}, term);
        else
            construct->async = f_host_integer(site, term);
    }
}

static bool is_ours(FScope *scope, const FSyntax *name) {
    FSymbol *symbol = f_lookup(scope, name->text, name->position);
    if (symbol == NULL || symbol->kind != F_GENERIC_NAME)
        return false;
    const FSymbolList specifics = f_complete_symbol(symbol, name->position)->specifics;
    return specifics.count == 1 && strcmp(specifics.items[0]->name, "gangway_f_attach") == 0;
}

void f_follow_call(FFront *front, FScope *scope, FStatement *statement) {
    const FSyntax *call = statement->value;
    if (statement->problem != NULL || call->form != F_SYNTAX_APPLY ||
        call->base->form != F_SYNTAX_NAME)
        return;
    const Routine *routine = find_routine(call->base->text);
    if (routine == NULL || !is_ours(scope, call->base))
        return;
    const IrConstructKind kind = routine->action == IR_DATA_ATTACH ? IR_ENTER_DATA : IR_EXIT_DATA;
    f_place_site(front, f_new_site(front->shared, scope, statement, kind, NULL), F_INSTEAD,
                 add_arguments, (void *)routine);
}
