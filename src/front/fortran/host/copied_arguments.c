/* Warns of arguments that gfortran copies although their variable is on the device. No descriptor
 * of its can step through a component of each element, so the callee's regions would get the copy,
 * and miss the present data. */
#include "front/fortran/host/host.h"
#include "front/fortran/lower/objects.h"

#include <string.h>

typedef struct {
    FFront *front;
    FScope *scope;
    const FStatement *statement;
    const FSite *outer;
} Call;

static bool is_part_of_each_element(const FTerm *actual) {
    for (const FTerm *part = actual; part->base != NULL; part = part->base)
        if ((part->kind == F_TERM_COMPONENT || part->kind == F_TERM_PART) && part->base->rank > 0)
            return true;
    return false;
}

static bool names_object(const IrConstruct *construct, const IrHostObject *object) {
    FOR_EACH (item, construct->items)
        if (item->object == object)
            return true;
    return false;
}

static bool may_be_present(const Call *call, const FSymbol *variable) {
    const IrHostObject *object = f_host_object(call->front->shared, variable, false);
    for (const FSite *site = call->outer; site != NULL; site = site->outer)
        if (names_object(site->lowering.construct, object))
            return true;
    FOR_EACH (construct, call->front->shared->unit->constructs)
        if ((*construct)->kind == IR_ENTER_DATA && names_object(*construct, object))
            return true;
    return false;
}

static void find_copies(void *context) {
    const Call *call = context;
    const FTerm *term = f_resolve_call(call->scope, call->statement->value);
    if (term->kind != F_TERM_CALL || (term->symbol->attributes & F_ELEMENTAL) != 0)
        return;
    FOR_EACH (actual, term->operands) {
        const FSymbol *root = *actual != NULL ? f_root_symbol(*actual) : NULL;
        if (root != NULL && is_part_of_each_element(*actual) && may_be_present(call, root))
            report_warning((*actual)->position,
                           "'%s' is passed as a copy, so regions in '%s' do not use the device's "
                           "'%s'; pass the whole elements",
                           f_term_text(*actual), term->symbol->name, root->name);
    }
}

void f_check_copied_arguments(FFront *front, FScope *scope, const FStatement *statement,
                              const FSite *outer) {
    if (statement->problem == NULL && front->source->has_directives && statement->text != NULL &&
        strchr(statement->text->text, '%') != NULL)
        f_attempt_quietly(find_copies, &(Call){front, scope, statement, outer});
}
