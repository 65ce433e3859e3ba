/* Associates actual arguments with dummies, and checks their types, kinds and ranks (Fortran 2018,
 * 15.5.2). */
#include "front/fortran/terms/resolver.h"

#include <string.h>

typedef enum {
    MATCH_EXACT,     /* ranks are equal, as generic resolution first asks */
    MATCH_ELEMENTAL, /* any rank goes to an elemental procedure */
    MATCH_SPECIFIC,  /* also sequence association */
} Match;

typedef struct {
    FSymbolList dummies;
    FTermList operands;
    const char *problem; /* or null */
    Position position;
} Pairing;

static const char *described(FType type, uint8_t rank) {
    return rank == 0 ? f_type_text(type) : arena_format("%s of rank %d", f_type_text(type), rank);
}

const char *f_actuals_text(FActualList actuals) {
    const char *text = "";
    FOR_EACH (actual, actuals) {
        text = arena_format("%s%s%s", text, actual == actuals.items ? "" : ", ",
                            described(actual->term->type, actual->term->rank));
    }
    return text;
}

static size_t dummy_index(FSymbolList dummies, const char *name) {
    size_t index = 0;
    while (index < dummies.count &&
           (dummies.items[index] == NULL || strcmp(dummies.items[index]->name, name) != 0))
        index++;
    return index;
}

static const char *place_actuals(Pairing *pairing, FCandidate callee, FActualList actuals) {
    const FSymbolList dummies = pairing->dummies;
    const char *name = callee.procedure->name;
    size_t passed = SIZE_MAX;
    if (callee.object != NULL) {
        passed = callee.binding->passed == NULL ? 0 : dummy_index(dummies, callee.binding->passed);
        if (passed >= dummies.count)
            return arena_format("'%s' has no argument for its object", name);
        pairing->operands.items[passed] = callee.object;
    }
    size_t next = 0;
    FOR_EACH (actual, actuals) {
        next += next == passed;
        const size_t index =
            actual->keyword == NULL ? next++ : dummy_index(dummies, actual->keyword);
        if (index >= dummies.count)
            return actual->keyword == NULL
                       ? arena_format("too many arguments for '%s', which takes %zu", name,
                                      dummies.count)
                       : arena_format("'%s' has no argument '%s'", name, actual->keyword);
        if (pairing->operands.items[index] != NULL)
            return arena_format("the argument '%s' of '%s' is given twice",
                                dummies.items[index]->name, name);
        pairing->operands.items[index] = actual->term;
    }
    return NULL;
}

static bool takes_type(FType dummy, FType actual) {
    if (dummy.category == F_TYPELESS)
        return true;
    if (dummy.category != actual.category)
        return false;
    return dummy.category == F_DERIVED ? f_is_convertible(dummy, actual)
                                       : dummy.kind == actual.kind;
}

static bool takes_rank(const FSymbol *procedure, FShape dummy, const FTerm *actual, Match match) {
    if (dummy.kind == F_ASSUMED_RANK || dummy.rank == actual->rank)
        return true;
    if ((procedure->attributes & F_ELEMENTAL) != 0)
        return match != MATCH_EXACT;
    return match == MATCH_SPECIFIC && (dummy.kind == F_EXPLICIT || dummy.kind == F_ASSUMED_SIZE) &&
           (actual->rank > 0 || actual->kind == F_TERM_ELEMENT || actual->kind == F_TERM_CONSTANT ||
            actual->type.category == F_CHARACTER);
}

/* Two specific procedures may differ only in that one takes a pointer, and one an allocatable. */
static bool takes_attributes(const FSymbol *dummy, const FTerm *actual) {
    const FAttributes given = actual->kind == F_TERM_SYMBOL      ? actual->symbol->attributes
                              : actual->kind == F_TERM_COMPONENT ? actual->component->attributes
                                                                 : 0;
    if ((dummy->attributes & F_ALLOCATABLE) != 0)
        return (given & F_POINTER) == 0;
    return (dummy->attributes & F_POINTER) == 0 || (given & F_ALLOCATABLE) == 0 ||
           (dummy->attributes & (F_INTENT_IN | F_INTENT_OUT)) == F_INTENT_IN;
}

static const char *argument_problem(const FSymbol *procedure, const FSymbol *dummy,
                                    const FTerm *actual, Match match) {
    if (dummy == NULL)
        return arena_format("'%s' has an alternate return", procedure->name);
    if (actual == NULL)
        return (dummy->attributes & F_OPTIONAL) != 0
                   ? NULL
                   : arena_format("the argument '%s' of '%s' is missing", dummy->name,
                                  procedure->name);
    if (f_is_null_pointer(actual) && actual->type.category == F_TYPELESS)
        return NULL;
    if (dummy->kind == F_ROUTINE)
        return arena_format("the argument '%s' of '%s' is a procedure", dummy->name,
                            procedure->name);
    if (!takes_attributes(dummy, actual))
        return arena_format("the argument '%s' of '%s' must be %s", dummy->name, procedure->name,
                            (dummy->attributes & F_POINTER) != 0 ? "a pointer" : "allocatable");
    if (takes_type(dummy->type, actual->type) && takes_rank(procedure, dummy->shape, actual, match))
        return NULL;
    return arena_format("the argument '%s' of '%s' is %s, but '%s' is %s", dummy->name,
                        procedure->name, described(dummy->type, dummy->shape.rank),
                        f_term_text(actual), described(actual->type, actual->rank));
}

static Pairing associate(FCandidate callee, FActualList actuals, Match match, Position position) {
    Pairing pairing = {.dummies = f_dummies(callee.procedure, position), .position = position};
    pairing.operands = f_absent_terms(pairing.dummies.count);
    pairing.problem = place_actuals(&pairing, callee, actuals);
    for (size_t index = 0; pairing.problem == NULL && index < pairing.dummies.count; index++) {
        const FTerm *actual = pairing.operands.items[index];
        pairing.problem =
            argument_problem(callee.procedure, pairing.dummies.items[index], actual, match);
        if (pairing.problem != NULL && actual != NULL && actual->position.file != NULL)
            pairing.position = actual->position;
    }
    return pairing;
}

const FCandidate *f_choose_specific(FCandidateList candidates, FActualList actuals,
                                    Position position) {
    for (Match match = MATCH_EXACT; match <= MATCH_ELEMENTAL; match++) {
        FOR_EACH (candidate, candidates) {
            if (associate(*candidate, actuals, match, position).problem == NULL)
                return candidate;
        }
    }
    return NULL;
}

static FTermList operands_in_order(const FSymbol *procedure, FActualList actuals) {
    FTermList operands = {0};
    FOR_EACH (actual, actuals) {
        if (actual->keyword != NULL)
            f_refuse(actual->term->position,
                     "the keyword '%s' needs an explicit interface for '%s'", actual->keyword,
                     procedure->name);
        LIST_APPEND(&operands, actual->term);
    }
    return operands;
}

/* A length that depends on the dummies means nothing to the caller. */
static FType result_type(const FSymbol *procedure) {
    FType type = procedure->is_function ? procedure->type : f_plain_type(F_TYPELESS, 0);
    if (type.length != NULL && type.length->kind != F_TERM_CONSTANT)
        type.length = NULL;
    return type;
}

const FTerm *f_call_term(FCandidate callee, FActualList actuals, Position position) {
    FSymbol *procedure = callee.procedure;
    FTerm *call = f_new_term(F_TERM_CALL, result_type(procedure), procedure->shape.rank, position);
    call->symbol = procedure;
    if (!procedure->has_interface && procedure->procedure_kind != F_STATEMENT_FUNCTION) {
        call->operands = operands_in_order(procedure, actuals);
        return call;
    }
    const Pairing pairing = associate(callee, actuals, MATCH_SPECIFIC, position);
    if (pairing.problem != NULL)
        f_refuse(pairing.position, "%s", pairing.problem);
    call->operands = pairing.operands;
    if ((procedure->attributes & F_ELEMENTAL) != 0)
        call->rank = f_conforming_rank(call->operands, position);
    return call;
}
