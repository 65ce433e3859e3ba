/* Finds the local variables that a procedure may leave on a device when it returns, by `enter data`
 * or the routines that do the same, and has it tell the runtime of their end. */
#include "front/fortran/host/host.h"
#include "front/fortran/lower/objects.h"

#include <string.h>

static bool is_among(const char *name, const char *names) {
    return strstr(names, arena_format(" %s ", name)) != NULL;
}

static bool ends_with_procedure(FScope *scope, const FSymbol *variable) {
    const FUnit *unit = f_scope_unit(scope);
    return unit->kind >= F_SUBROUTINE && unit->kind <= F_MODULE_PROCEDURE &&
           (unit->attributes & F_PURE) == 0 && (unit->contains == NULL || unit->end->label == 0) &&
           variable->kind == F_VARIABLE && variable->scope == unit->scope &&
           !f_lives_forever(variable) && !variable->type.is_polymorphic &&
           (variable->attributes & (F_DUMMY | F_RESULT | F_POINTER | F_EQUIVALENCED)) == 0 &&
           !is_among(variable->name, " loc sizeof allocated ");
}

void f_note_local(FFront *front, FScope *scope, const FSyntax *designator) {
    while (designator->form == F_SYNTAX_APPLY || designator->form == F_SYNTAX_MEMBER)
        designator = designator->base;
    const FSymbol *variable = designator->form == F_SYNTAX_NAME
                                  ? f_lookup(scope, designator->text, designator->position)
                                  : NULL;
    if (variable == NULL || !ends_with_procedure(scope, variable))
        return;
    for (size_t index = front->entered_locals.count; index-- > 0;) {
        const FSymbol *known = front->entered_locals.items[index];
        if (known == variable)
            return;
        if (known->scope != variable->scope)
            break;
    }
    LIST_APPEND(&front->entered_locals, variable);
}

static bool enters_data(const FSyntax *call) {
    return call->form == F_SYNTAX_APPLY && call->base->form == F_SYNTAX_NAME &&
           call->operands.count > 0 && g_str_has_prefix(call->base->text, "acc_") &&
           is_among(call->base->text + strlen("acc_"),
                    " copyin copyin_async pcopyin present_or_copyin create create_async pcreate "
                    "present_or_create ");
}

void f_note_entered_locals(FFront *front, FScope *scope, const FStatement *statement) {
    if (statement->kind == F_CALL && statement->problem == NULL && enters_data(statement->value))
        f_note_local(front, scope, statement->value->operands.items[0]);
    if (statement->kind != F_DIRECTIVE || statement->directive->kind != DIRECTIVE_ENTER_DATA)
        return;
    FOR_EACH (clause, statement->directive->clauses)
        FOR_EACH (argument, clause->arguments)
            if (clause->kind == CLAUSE_DATA && argument->phrase.text[0] != '/')
                f_note_local(front, scope, f_parse_phrase(statement->text, &argument->phrase));
}

const char *f_abandon_call(const char *intrinsics, const char *condition, const char *arguments) {
    return arena_format("block\n%sinterface\n"
                        "subroutine gangway_abandon(address,bytes) bind(c)\n"
                        "use,intrinsic::iso_c_binding,only:c_int64_t\n"
                        "integer(c_int64_t),value::address,bytes\nend subroutine\nend interface\n"
                        "%scall gangway_abandon(%s)\nend block",
                        intrinsics, condition, arguments);
}

const char *f_abandonment(const FSymbol *variable) {
    const char *name = variable->name;
    return f_abandon_call(
        "intrinsic loc,sizeof,allocated\n",
        variable->attributes & F_ALLOCATABLE ? arena_format("if(allocated(%s))", name) : "",
        arena_format("loc(%s),sizeof(%s)", name, name));
}
