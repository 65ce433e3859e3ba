/* Sorts a scope's statements by the names that they speak of, in one pass that resolves nothing and
 * cannot fail. */
#include "front/fortran/names/scope.h"

typedef struct {
    FScope *scope;
    bool is_past_declarations;
} Indexer;

FName *f_find_name(FScope *scope, const char *name) {
    f_index_names(scope);
    return f_table_find(scope->names, name);
}

FName *f_enter_name(FScope *scope, const char *name, Position position) {
    FName *entry = f_find_name(scope, name);
    if (entry == NULL) {
        entry = NEW(FName);
        *entry = (FName){.name = name, .position = position, .scope = scope};
        f_table_set(&scope->names, name, entry);
    }
    return entry;
}

static FName *declare(FScope *scope, const char *name, FAttributes attributes, Position position) {
    FName *entry = f_enter_name(scope, name, position);
    if (!entry->is_declared)
        entry->position = position;
    entry->is_declared = true;
    entry->attributes |= attributes;
    return entry;
}

static FCommon *enter_common(FScope *scope, const char *name) {
    FCommon *common = f_table_find(scope->commons, name);
    if (common == NULL) {
        common = NEW(FCommon);
        common->name = name;
        f_table_set(&scope->commons, name, common);
    }
    return common;
}

static void mark_objects(FScope *scope, FSyntaxList objects, FAttributes attributes) {
    FOR_EACH (object, objects) {
        const FSyntax *root = *object;
        while (root->form == F_SYNTAX_APPLY || root->form == F_SYNTAX_MEMBER)
            root = root->base;
        if (root->form == F_SYNTAX_IMPLIED_DO)
            mark_objects(scope, root->operands, attributes);
        else if (root->form == F_SYNTAX_NAME)
            declare(scope, root->text, attributes, root->position)->has_data |=
                attributes == F_SAVE;
    }
}

static void add_data(FScope *scope, FDataSet set) {
    mark_objects(scope, set.objects, F_SAVE);
    LIST_APPEND(&scope->data, set);
}

/* Values between slashes, after an entity, are those of a data statement. */
static void index_initializer(FScope *scope, const FEntity *entity) {
    const FSyntax *values = entity->initializer;
    const char *first = values->spelling;
    while (g_ascii_isspace(*first))
        first++;
    if (values->form != F_SYNTAX_CONSTRUCTOR || *first != '/')
        return;
    FSyntax *object = NEW(FSyntax);
    *object = (FSyntax){.form = F_SYNTAX_NAME,
                        .position = entity->position,
                        .spelling = entity->name,
                        .spelling_length = (uint32_t)strlen(entity->name),
                        .text = entity->name};
    FDataSet set = {.values = values->operands};
    LIST_APPEND(&set.objects, object);
    add_data(scope, set);
}

/* These may also be said of what a module or a host declares. */
static bool only_qualifies(const FStatement *statement, const FEntity *entity) {
    const FDeclaration *declaration = statement->declaration;
    return statement->kind == F_DECLARE && statement->problem == NULL &&
           declaration->type == NULL && entity->shape.dimensions.count == 0 &&
           !entity->shape.is_assumed_rank &&
           (declaration->attributes & ~(FAttributes)(F_PUBLIC | F_PRIVATE | F_VOLATILE)) == 0;
}

static FName *index_entity(FScope *scope, const FStatement *statement, const FEntity *entity) {
    const FAttributes attributes = statement->declaration->attributes;
    FName *name = only_qualifies(statement, entity)
                      ? f_enter_name(scope, entity->name, entity->position)
                      : declare(scope, entity->name, 0, entity->position);
    name->attributes |= attributes | (statement->kind == F_PROCEDURE ? F_EXTERNAL : 0);
    LIST_APPEND(&name->declarations, (FMention){statement, entity});
    if (attributes & F_PARAMETER)
        LIST_APPEND(&scope->constants, name);
    if (entity->initializer != NULL)
        index_initializer(scope, entity);
    return name;
}

static void index_declaration(FScope *scope, const FStatement *statement) {
    const FDeclaration *declaration = statement->declaration;
    if (declaration->entities.count == 0 && declaration->type == NULL) {
        scope->saves_all |= (declaration->attributes & F_SAVE) != 0;
        scope->is_private |= (declaration->attributes & F_PRIVATE) != 0;
    }
    FOR_EACH (entity, declaration->entities) {
        if (entity->name[0] != '/')
            index_entity(scope, statement, entity);
        else if (declaration->attributes & F_BIND)
            enter_common(scope, arena_string(entity->name + 1, strlen(entity->name) - 2))->binding =
                (FMention){statement, entity};
    }
}

static void index_common(FScope *scope, const FStatement *statement) {
    FOR_EACH (entity, statement->declaration->entities) {
        FName *name = index_entity(scope, statement, entity);
        name->attributes |= F_IN_COMMON;
        name->common = enter_common(scope, entity->common);
        LIST_APPEND(&name->common->members, entity->name);
    }
}

static void index_enumerators(FScope *scope, const FStatement *statement) {
    const FSyntax *base = NULL;
    int64_t distance = 0;
    FOR_EACH (entity, statement->declaration->entities) {
        if (entity->initializer != NULL) {
            base = entity->initializer;
            distance = 0;
        }
        FName *name = index_entity(scope, statement, entity);
        name->attributes |= F_PARAMETER;
        name->enumerator_base = base;
        name->place = distance++;
        LIST_APPEND(&scope->constants, name);
    }
}

static void index_use(FScope *scope, FStatement *statement) {
    const FDeclaration *declaration = statement->declaration;
    LIST_APPEND(&scope->uses, statement);
    if (!declaration->is_only || statement->problem != NULL)
        LIST_APPEND(&scope->whole_uses, statement);
    FOR_EACH (entity, declaration->entities) {
        FName *name = f_enter_name(scope, entity->name, entity->position);
        LIST_APPEND(&name->uses, (FMention){statement, entity});
        if (!f_is_same_name(entity->name, entity->other_name))
            f_table_set(&scope->renamed, f_entity_key(declaration->name, entity->other_name), name);
    }
}

static void index_import(FScope *scope, const FDeclaration *declaration) {
    scope->imports_all |= declaration->entities.count == 0 && !declaration->is_only;
    FOR_EACH (entity, declaration->entities)
        f_enter_name(scope, entity->name, entity->position)->is_imported = true;
}

/* The interface of a separate module procedure counts, if its body is in the same scope. */
static void index_procedure(FScope *scope, FUnit *unit) {
    FName *name = declare(scope, unit->name, 0, unit->position);
    if (name->unit == NULL)
        name->unit = unit;
}

static void index_generic(FScope *scope, FStatement *statement) {
    const FDeclaration *declaration = statement->declaration;
    FOR_EACH (unit, statement->units)
        index_procedure(scope, *unit);
    if (declaration->name == NULL)
        return;
    FName *name = f_enter_name(scope, declaration->name, statement->position);
    name->attributes |= declaration->attributes;
    LIST_APPEND(&name->generics, statement);
}

static void index_entry(FScope *scope, const FStatement *statement) {
    if (scope->unit->kind == F_FUNCTION)
        declare(scope, statement->name, F_RESULT | F_EQUIVALENCED, statement->position);
    FOR_EACH (dummy, statement->operands)
        if ((*dummy)->form == F_SYNTAX_NAME)
            declare(scope, (*dummy)->text, F_DUMMY, (*dummy)->position);
}

static bool looks_like_function(const FStatement *statement) {
    const FSyntax *target = statement->target;
    if (statement->kind != F_ASSIGN || statement->owner != NULL || target == NULL ||
        target->form != F_SYNTAX_APPLY || target->base->form != F_SYNTAX_NAME)
        return false;
    FOR_EACH (dummy, target->operands)
        if ((*dummy)->form != F_SYNTAX_NAME)
            return false;
    return true;
}

static void index_executable(Indexer *indexer, FStatement *statement) {
    if (indexer->is_past_declarations)
        return;
    if (looks_like_function(statement)) {
        const FSyntax *base = statement->target->base;
        FName *name = f_enter_name(indexer->scope, base->text, base->position);
        if (name->function == NULL)
            name->function = statement;
    } else if (statement->kind == F_OTHER && statement->problem != NULL) {
        LIST_APPEND(&indexer->scope->unreadable, statement);
    } else {
        indexer->is_past_declarations = true;
    }
}

static void index_specification(FScope *scope, FStatement *statement) {
    const FDeclaration *declaration = statement->declaration;
    switch (statement->kind) {
    case F_USE:
        index_use(scope, statement);
        break;
    case F_IMPORT:
        index_import(scope, declaration);
        break;
    case F_IMPLICIT:
        LIST_APPEND(&scope->implicit_rules, statement);
        break;
    case F_DECLARE:
    case F_PROCEDURE:
        index_declaration(scope, statement);
        break;
    case F_GENERIC:
    case F_INTERFACE:
        index_generic(scope, statement);
        break;
    case F_COMMON:
        index_common(scope, statement);
        break;
    case F_TYPE:
        declare(scope, declaration->name, declaration->attributes, statement->position)
            ->type_definition = statement;
        break;
    case F_ENUM:
        index_enumerators(scope, statement);
        break;
    case F_EQUIVALENCE:
        FOR_EACH (set, statement->operands)
            mark_objects(scope, (*set)->operands, F_EQUIVALENCED);
        break;
    case F_DATA:
        for (size_t index = 0; index + 1 < statement->operands.count; index += 2)
            add_data(scope, (FDataSet){statement->operands.items[index]->operands,
                                       statement->operands.items[index + 1]->operands});
        break;
    case F_ENTRY:
        index_entry(scope, statement);
        break;
    default:
        break;
    }
}

static bool index_statement(FStatement *statement, void *context) {
    Indexer *indexer = context;
    FScope *scope = indexer->scope;
    if (statement->kind == F_DIRECTIVE) {
        if (statement->directive->kind == DIRECTIVE_ROUTINE ||
            statement->directive->kind == DIRECTIVE_DECLARE)
            LIST_APPEND(&scope->directives, statement);
        return true;
    }
    if (f_is_executable(statement)) {
        index_executable(indexer, statement);
        return statement->kind != F_BLOCK;
    }
    if (statement->problem != NULL && statement->text != NULL)
        LIST_APPEND(&scope->unreadable, statement);
    if (statement->declaration != NULL || statement->kind > F_ENUM)
        index_specification(scope, statement);
    if (statement->kind == F_INTERFACE) {
        FOR_EACH (inner, statement->body)
            if ((*inner)->kind == F_DIRECTIVE)
                index_statement(*inner, indexer);
    }
    return false;
}

static void index_unit(FScope *scope) {
    FUnit *unit = scope->unit;
    FOR_EACH (dummy, unit->dummies)
        declare(scope, *dummy, F_DUMMY, unit->position);
    if (unit->kind == F_FUNCTION)
        declare(scope, unit->result != NULL ? unit->result : unit->name, F_RESULT, unit->position);
    if (unit->host == NULL &&
        (unit->kind == F_SUBROUTINE || (unit->kind == F_FUNCTION && unit->result != NULL)))
        index_procedure(scope, unit);
    f_visit_statements(unit->statements, index_statement, &(Indexer){scope, false});
    FOR_EACH (procedure, unit->procedures) {
        if ((*procedure)->kind != F_MODULE_PROCEDURE)
            index_procedure(scope, *procedure);
        FOR_EACH (statement, (*procedure)->statements)
            if ((*statement)->kind == F_ENTRY)
                declare(scope, (*statement)->name, 0, (*statement)->position)->entry = *statement;
    }
}

static void index_construct(FScope *scope, const FStatement *statement) {
    const FStatement *opener = statement->kind == F_GUARD ? statement->owner : statement;
    FOR_EACH (association, opener->associations)
        if (association->name != NULL)
            declare(scope, association->name, 0, statement->position)->selector =
                association->selector;
    FOR_EACH (control, statement->controls)
        declare(scope, control->index->text, 0, control->index->position)->is_index = true;
    if (statement->kind == F_ASSIGN) {
        FOR_EACH (dummy, statement->target->operands)
            declare(scope, (*dummy)->text, F_DUMMY | F_INTENT_IN, (*dummy)->position);
    }
    if (statement->kind == F_BLOCK)
        f_visit_statements(statement->body, index_statement, &(Indexer){scope, true});
}

void f_index_names(FScope *scope) {
    if (scope->is_indexed)
        return;
    scope->is_indexed = true;
    if (scope->statement != NULL)
        index_construct(scope, scope->statement);
    else if (scope->index == NULL)
        index_unit(scope);
}

bool f_is_public(FScope *module, const char *name) {
    const FName *entry = f_find_name(module, name);
    const FAttributes access = entry == NULL ? 0 : entry->attributes & (F_PUBLIC | F_PRIVATE);
    return access == 0 ? !module->is_private : access == F_PUBLIC;
}
