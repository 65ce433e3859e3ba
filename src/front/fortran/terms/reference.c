/* Which procedure a reference means: by a name, a generic name, a binding or an operator (Fortran
 * 2018, 15.5.5 and 15.5.6). */
#include "front/fortran/terms/resolver.h"

#include <string.h>

static const char assignment_name[] = "assignment(=)";

static const FTerm *resolve_actual(FScope *scope, const FSyntax *syntax) {
    FSymbol *symbol =
        syntax->form == F_SYNTAX_NAME ? f_lookup(scope, syntax->text, syntax->position) : NULL;
    if (symbol != NULL && symbol->kind != F_VARIABLE && symbol->kind != F_CONSTANT &&
        symbol->kind != F_TYPE_NAME)
        f_refuse(syntax->position, "passing the procedure '%s' is not supported in device code",
                 syntax->text);
    if (syntax->form == F_SYNTAX_STAR)
        f_refuse(syntax->position, "an alternate return is not supported in device code");
    return f_resolve(scope, syntax);
}

FActualList f_resolve_actuals(FScope *scope, FSyntaxList arguments) {
    FActualList actuals = {0};
    bool has_keyword = false;
    FOR_EACH (argument, arguments) {
        if (has_keyword && (*argument)->keyword == NULL)
            f_refuse((*argument)->position, "an argument after one with a keyword needs a keyword");
        has_keyword = (*argument)->keyword != NULL;
        LIST_APPEND(&actuals, (FActual){(*argument)->keyword, resolve_actual(scope, *argument)});
    }
    return actuals;
}

static const FTerm *checked_call(FCandidate callee, FActualList actuals, bool is_function,
                                 Position position) {
    const FSymbol *procedure = callee.procedure;
    if (procedure->has_interface && procedure->is_function != is_function)
        f_refuse(position, "'%s' is not a %s", procedure->name,
                 is_function ? "function" : "subroutine");
    return f_call_term(callee, actuals, position);
}

static FCandidateList specifics_of(FSymbol *generic, Position position) {
    FCandidateList candidates = {0};
    const FSymbolList specifics = f_complete_symbol(generic, position)->specifics;
    FOR_EACH (specific, specifics)
        LIST_APPEND(&candidates, (FCandidate){.procedure = *specific});
    return candidates;
}

static const FTerm *generic_reference(FScope *scope, FSymbol *generic, const char *name,
                                      FActualList actuals, bool is_function, Position position) {
    const FCandidate *chosen =
        f_choose_specific(specifics_of(generic, position), actuals, position);
    if (chosen != NULL)
        return checked_call(*chosen, actuals, is_function, position);
    if (generic->derived != NULL && is_function)
        return f_structure_term(generic->derived, actuals, position);
    if (f_is_intrinsic_name(name, is_function))
        return f_intrinsic_reference(f_scope_options(scope), name, actuals, position);
    f_refuse(position, "the generic '%s' has no procedure for the arguments (%s)", name,
             f_actuals_text(actuals));
}

/* Whether a module declares the symbol as a procedure that devices have built in. acc_on_device
 * may also come from an include file. */
static bool is_built_in(const FSymbol *symbol) {
    const FIntrinsic *intrinsic = f_find_intrinsic(symbol->name);
    if (intrinsic == NULL || intrinsic->module == NULL)
        return false;
    return intrinsic->formula == F_FORMULA_ON_DEVICE ||
           (symbol->module != NULL && strcmp(symbol->module, intrinsic->module) == 0);
}

/* Whether all that is known of the name is a type, so that it may be a function's. */
static bool is_only_typed(const FSymbol *symbol) {
    return symbol->kind == F_VARIABLE && symbol->shape.kind == F_SCALAR &&
           symbol->selector == NULL && symbol->value == NULL &&
           (symbol->attributes & (F_RESULT | F_IN_COMMON | F_ALLOCATABLE | F_TARGET)) == 0;
}

static const FTerm *undeclared_reference(FScope *scope, const FSymbol *symbol, const char *name,
                                         FActualList actuals, bool is_function, Position position) {
    if (symbol != NULL && !is_only_typed(symbol))
        f_refuse(position, "'%s' is %s", name,
                 is_function ? "neither an array nor a function" : "not a subroutine");
    if (symbol != NULL && (symbol->attributes & F_DUMMY) != 0)
        f_refuse(position,
                 "'%s' is not an array, and a call of a dummy procedure is not "
                 "supported in device code",
                 name);
    if (f_is_intrinsic_name(name, is_function) || (symbol != NULL && is_built_in(symbol)))
        return f_intrinsic_reference(f_scope_options(scope), name, actuals, position);
    return f_call_term((FCandidate){.procedure = f_external(scope, name, is_function, position)},
                       actuals, position);
}

const FTerm *f_named_reference(FScope *scope, FSymbol *symbol, const char *name,
                               FActualList actuals, bool is_function, Position position) {
    if (symbol == NULL || symbol->kind == F_VARIABLE || symbol->kind == F_CONSTANT)
        return undeclared_reference(scope, symbol, name, actuals, is_function, position);
    if (symbol->kind == F_INTRINSIC_NAME || is_built_in(symbol)) {
        const FIntrinsic *intrinsic = f_find_intrinsic(symbol->name);
        if (intrinsic != NULL && (intrinsic->class == F_CLASS_SUBROUTINE) == is_function)
            f_refuse(position, "'%s' is not a %s", name, is_function ? "function" : "subroutine");
        return f_intrinsic_reference(f_scope_options(scope), symbol->name, actuals, position);
    }
    if (symbol->kind == F_GENERIC_NAME)
        return generic_reference(scope, symbol, name, actuals, is_function, position);
    if (symbol->kind == F_TYPE_NAME && !is_function)
        f_refuse(position, "'%s' is not a subroutine", name);
    if (symbol->kind == F_TYPE_NAME)
        return f_structure_term(symbol->derived, actuals, position);
    if (!symbol->has_interface && symbol->procedure_kind == F_EXTERNAL_PROCEDURE && is_function &&
        !symbol->is_function)
        symbol = f_external(scope, name, true, position);
    return checked_call((FCandidate){.procedure = symbol}, actuals, is_function, position);
}

static FCandidate bound_candidate(const FTerm *object, const FBinding *binding, Position position) {
    if (binding == NULL || binding->procedure == NULL)
        f_refuse(position,
                 "the procedure to call depends on the dynamic type of '%s', which is "
                 "not supported in device code",
                 f_term_text(object));
    return (FCandidate){binding->procedure, binding,
                        (binding->attributes & F_NOPASS) != 0 ? NULL : object};
}

static void require_known_target(const FTerm *object, const FBinding *binding, Position position) {
    if (object->type.is_polymorphic && (binding->attributes & F_NON_OVERRIDABLE) == 0)
        f_refuse(position,
                 "the procedure '%s' depends on the dynamic type of '%s'; in device code, declare "
                 "the object with type(%s), or the binding non_overridable",
                 binding->name, f_term_text(object), object->type.derived->name);
}

/* An extension adds to the generic bindings that it inherits. */
static FCandidateList bound_specifics(const FTerm *object, const char *name, Position position) {
    FCandidateList candidates = {0};
    for (const FDerived *level = object->type.derived; level != NULL; level = level->parent) {
        f_complete(level, position);
        FOR_EACH (binding, level->bindings) {
            if (strcmp(binding->name, name) != 0)
                continue;
            FOR_EACH (specific, binding->specifics) {
                const FBinding *found = f_find_binding(object->type.derived, *specific, position);
                LIST_APPEND(&candidates, bound_candidate(object, found, position));
            }
        }
    }
    return candidates;
}

const FTerm *f_bound_reference(const FTerm *object, const char *name, FActualList actuals,
                               bool is_function, Position position) {
    const FBinding *binding = f_find_binding(object->type.derived, name, position);
    if (binding == NULL)
        f_refuse(position, "%s has no procedure '%s'", f_type_text(object->type), name);
    if (binding->specifics.count == 0) {
        require_known_target(object, binding, position);
        return checked_call(bound_candidate(object, binding, position), actuals, is_function,
                            position);
    }
    const FCandidate *chosen =
        f_choose_specific(bound_specifics(object, name, position), actuals, position);
    if (chosen == NULL)
        f_refuse(position, "the generic '%s' has no procedure for the arguments (%s)", name,
                 f_actuals_text(actuals));
    require_known_target(object, chosen->binding, position);
    return checked_call(*chosen, actuals, is_function, position);
}

/* The operands go to the dummies in order, whichever of them a binding passes. */
static const FTerm *bound_operation(const FTerm *object, const char *name, FActualList actuals,
                                    Position position) {
    const FCandidateList candidates = bound_specifics(object, name, position);
    FOR_EACH (candidate, candidates)
        candidate->object = NULL;
    const FCandidate *chosen = f_choose_specific(candidates, actuals, position);
    if (chosen == NULL)
        return NULL;
    require_known_target(object, chosen->binding, position);
    return f_call_term(*chosen, actuals, position);
}

const FTerm *f_defined_operation(FScope *scope, const char *name, FTermList operands,
                                 Position position) {
    FActualList actuals = {0};
    FOR_EACH (operand, operands)
        LIST_APPEND(&actuals, (FActual){.term = *operand});
    FSymbol *generic = f_lookup(scope, name, position);
    const FCandidate *chosen =
        generic == NULL ? NULL
                        : f_choose_specific(specifics_of(generic, position), actuals, position);
    if (chosen != NULL)
        return f_call_term(*chosen, actuals, position);
    FOR_EACH (operand, operands) {
        const FTerm *call = (*operand)->type.category == F_DERIVED
                                ? bound_operation(*operand, name, actuals, position)
                                : NULL;
        if (call != NULL)
            return call;
    }
    return NULL;
}

/* Intrinsic assignment would have to call a component's own assignment (10.2.1.3). */
static void refuse_assigning_components(const FDerived *derived, Position position) {
    f_complete(derived, position);
    FOR_EACH (each, derived->components) {
        const FComponent *component = *each;
        if (component->type.category != F_DERIVED ||
            (component->attributes & (F_POINTER | F_ALLOCATABLE)) != 0)
            continue;
        FTerm *object = f_new_term(F_TERM_STRUCTURE, component->type, 0, position);
        FActualList actuals = {0};
        LIST_APPEND(&actuals, (FActual){.term = object});
        LIST_APPEND(&actuals, (FActual){.term = object});
        if (bound_operation(object, assignment_name, actuals, position) != NULL)
            f_refuse(position,
                     "assigning a whole '%s' is not supported in device code, as its "
                     "component '%s' has a defined assignment",
                     derived->name, component->name);
        refuse_assigning_components(component->type.derived, position);
    }
}

const FTerm *f_defined_assignment(FScope *scope, const FTerm *target, const FTerm *value) {
    const bool is_derived = target->type.category == F_DERIVED;
    const bool is_alike = target->type.category == value->type.category ||
                          (f_is_numeric(target->type) && f_is_numeric(value->type));
    if (!is_derived && is_alike && (value->rank == 0 || value->rank == target->rank))
        return NULL;
    /* The right side is passed as if in parentheses, which matters where the sides overlap. */
    const FSymbol *root = f_root_symbol(value);
    const FTerm *passed =
        root != NULL && root == f_root_symbol(target) ? f_parenthesized(value) : value;
    const FTerm *call =
        f_defined_operation(scope, assignment_name, F_TERMS(target, passed), target->position);
    if (call == NULL && is_derived)
        refuse_assigning_components(target->type.derived, target->position);
    return call;
}
