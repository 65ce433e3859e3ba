/* Common blocks: their members' offsets, and the linker's names for them. */
#include "front/fortran/names/scope.h"

static void place_members(void *context) {
    const FName *name = context;
    int64_t end = 0;
    FOR_EACH (each, name->common->members) {
        FName *member = f_find_name(name->scope, *each);
        member->place = f_place_object(f_declared_form(member), &end, member->position);
    }
}

const char *f_common_linker_name(const FOptions *options, const char *block) {
    return block[0] == '\0' ? "__BLNK__" : f_external_linker_name(options, block);
}

void f_place_in_common(const FName *name, FSymbol *variable) {
    FCommon *common = name->common;
    const FStatement *binding = common->binding.statement;
    f_work_once(name->scope->program, &common->progress, place_members, (void *)name, name->name,
                name->position);
    variable->common = common->name;
    variable->offset = name->place;
    if (binding != NULL)
        variable->linker_name =
            f_bound_linker_name(name->scope, binding->declaration->binding_name, common->name);
    if (variable->linker_name == NULL)
        variable->linker_name = f_common_linker_name(f_scope_options(name->scope), common->name);
}

FSymbolList f_common_members(FScope *scope, const char *name, Position position) {
    for (; scope != NULL; scope = scope->host) {
        f_index_names(scope);
        const FCommon *common = f_table_find(scope->commons, name);
        if (common == NULL)
            continue;
        FSymbolList members = {0};
        FOR_EACH (member, common->members)
            LIST_APPEND(&members, f_variable(scope, *member, position));
        return members;
    }
    f_refuse(position, "there is no common block /%s/ here", name);
}
