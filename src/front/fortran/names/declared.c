/* Makes a variable or a named constant from the statements that declare it. */
#include "front/fortran/names/scope.h"

static bool is_unbounded(const FSyntax *dimension) {
    return dimension->form == F_SYNTAX_RANGE && LIST_AT(dimension->operands, 1) == NULL;
}

void f_check_bounds(FBounds bounds, Position position) {
    static const int64_t limit = INT64_C(1) << 60;
    int64_t lower = 0;
    int64_t upper = 0;
    f_integer_value(bounds.lower, &lower);
    f_integer_value(bounds.upper, &upper);
    if (MIN(lower, upper) < -limit || MAX(lower, upper) > limit)
        f_refuse(position, "an array's bounds must lie between -2**60 and 2**60");
}

static FBounds resolve_bounds(FScope *scope, const FSyntax *dimension) {
    const bool is_range = dimension->form == F_SYNTAX_RANGE;
    const FSyntax *lower = is_range ? LIST_AT(dimension->operands, 0) : NULL;
    const FSyntax *upper = is_range ? LIST_AT(dimension->operands, 1) : dimension;
    FBounds bounds = {0};
    bounds.lower =
        lower != NULL ? f_resolve_integer(scope, lower, "a bound") : f_integer_term(4, 1);
    if (upper != NULL && upper->form != F_SYNTAX_STAR)
        bounds.upper = f_resolve_integer(scope, upper, "a bound");
    f_check_bounds(bounds, dimension->position);
    return bounds;
}

FShape f_resolve_shape(FScope *scope, FShapeSyntax syntax, FAttributes attributes) {
    const size_t rank = syntax.dimensions.count;
    if (rank == 0)
        return (FShape){.kind = syntax.is_assumed_rank ? F_ASSUMED_RANK : F_SCALAR};
    const FSyntax *last = syntax.dimensions.items[rank - 1];
    if (rank > F_RANK_LIMIT)
        f_refuse(last->position, "an array may have at most %d dimensions", F_RANK_LIMIT);
    FBounds *bounds = arena_allocate(rank * sizeof *bounds);
    if (attributes & (F_ALLOCATABLE | F_POINTER))
        return (FShape){F_DEFERRED_SHAPE, (uint8_t)rank, bounds};
    for (size_t axis = 0; axis < rank; axis++) {
        const FSyntax *dimension = syntax.dimensions.items[axis];
        bounds[axis] = resolve_bounds(scope, dimension);
        if (is_unbounded(dimension) != is_unbounded(last) ||
            (bounds[axis].upper == NULL && !is_unbounded(last) && dimension != last &&
             (attributes & F_PARAMETER) == 0))
            f_refuse(dimension->position, "these bounds do not go with the array's others");
    }
    const FShapeKind kind = is_unbounded(last)               ? F_ASSUMED_SHAPE
                            : bounds[rank - 1].upper == NULL ? F_ASSUMED_SIZE
                                                             : F_EXPLICIT;
    return (FShape){kind, (uint8_t)rank, bounds};
}

FType f_entity_type(FScope *scope, const FTypeSyntax *syntax, const FEntity *entity) {
    FTypeSyntax own = *syntax;
    if (entity->length != NULL)
        own.length = entity->length;
    return f_resolve_type(scope, &own, entity->position);
}

static FShapeSyntax shape_syntax(const FName *name) {
    FOR_EACH (mention, name->declarations) {
        const FShapeSyntax shape = mention->entity->shape;
        if (shape.dimensions.count > 0 || shape.is_assumed_rank)
            return shape;
    }
    return (FShapeSyntax){0};
}

bool f_has_declared_shape(const FName *name) {
    const FShapeSyntax shape = shape_syntax(name);
    return shape.dimensions.count > 0 || shape.is_assumed_rank;
}

static bool is_cray_pointer(const FMention *mention) {
    const FDeclaration *declaration = mention->statement->declaration;
    return declaration->attributes == F_EQUIVALENCED &&
           (mention->entity - declaration->entities.items) % 2 == 0;
}

bool f_find_declared_type(const FName *name, FType *type) {
    const FUnit *unit = name->scope->unit;
    FOR_EACH (mention, name->declarations) {
        const FTypeSyntax *syntax = mention->statement->declaration->type;
        if (syntax != NULL)
            *type = f_entity_type(name->scope, syntax, mention->entity);
        else if (mention->statement->kind == F_ENUM || is_cray_pointer(mention))
            *type = f_plain_type(F_INTEGER, mention->statement->kind == F_ENUM ? 4 : 8);
        else
            continue;
        return true;
    }
    if ((name->attributes & (F_RESULT | F_EQUIVALENCED)) != F_RESULT || unit->type == NULL)
        return false;
    *type = f_resolve_type(name->scope, unit->type, unit->position);
    return true;
}

FForm f_declared_form(const FName *name) {
    FForm form = {.attributes = name->attributes};
    FOR_EACH (mention, name->declarations)
        f_require_readable(mention->statement);
    if (!f_find_declared_type(name, &form.type))
        form.type = f_implicit_type(name->scope, name->name, name->position);
    form.shape = f_resolve_shape(name->scope, shape_syntax(name), name->attributes);
    return form;
}

static const FSyntax *initializer_of(const FName *name) {
    FOR_EACH (mention, name->declarations)
        if (mention->entity->initializer != NULL)
            return mention->entity->initializer;
    return NULL;
}

static const FTerm *enumerator_value(const FName *name) {
    int64_t base = 0;
    const FSyntax *syntax = name->enumerator_base;
    if (syntax != NULL &&
        !f_integer_value(f_resolve_integer(name->scope, syntax, "an enumerator"), &base))
        f_refuse(syntax->position, "the value of an enumerator must be a constant");
    return f_integer_term(4, base + name->place);
}

/* For an array that takes its extents from its value. */
static FShape implied_shape(FShape shape, const FTerm *value) {
    FBounds *bounds = arena_copy(shape.bounds, shape.rank * sizeof *bounds);
    for (uint8_t axis = 0; axis < shape.rank; axis++) {
        int64_t lower = 1;
        f_integer_value(bounds[axis].lower, &lower);
        bounds[axis].upper = f_integer_term(8, lower + value->extents[axis] - 1);
    }
    return (FShape){F_EXPLICIT, shape.rank, bounds};
}

static bool is_enumerator(const FName *name) {
    FOR_EACH (mention, name->declarations)
        if (mention->statement->kind == F_ENUM)
            return true;
    return false;
}

static void give_constant_value(const FName *name, FSymbol *constant) {
    const FSyntax *syntax = initializer_of(name);
    const FTerm *value = NULL;
    if (is_enumerator(name))
        value = enumerator_value(name);
    else if (syntax == NULL)
        f_refuse(name->position, "the constant '%s' has no value", name->name);
    else
        value = f_initial_value(constant->type, constant->shape, f_resolve(name->scope, syntax));
    if (constant->shape.kind == F_ASSUMED_SIZE)
        constant->shape = implied_shape(constant->shape, value);
    if (constant->type.category == F_CHARACTER && constant->type.length == NULL)
        constant->type.length = value->type.length;
    constant->value = value;
    constant->kind = F_CONSTANT;
}

static void give_first_value(void *context) {
    const FName *name = context;
    FSymbol *variable = name->symbol;
    variable->value = f_initial_value(variable->type, variable->shape,
                                      f_resolve(name->scope, initializer_of(name)));
}

static bool is_automatic(const FSymbol *variable) {
    int64_t value = 0;
    const FShape shape = variable->shape;
    for (uint8_t axis = 0; shape.kind == F_EXPLICIT && axis < shape.rank; axis++)
        if (!f_integer_value(shape.bounds[axis].lower, &value) ||
            !f_integer_value(shape.bounds[axis].upper, &value))
            return true;
    return variable->type.length != NULL && !f_integer_value(variable->type.length, &value);
}

/* gfortran keeps equivalenced variables of a module in a block with a name of its own making. */
static void name_for_linker(const FName *name, FSymbol *variable) {
    if (name->common != NULL) {
        f_place_in_common(name, variable);
        return;
    }
    if (variable->module == NULL || (variable->attributes & F_EQUIVALENCED) != 0)
        return;
    FOR_EACH (mention, name->declarations) {
        const FDeclaration *declaration = mention->statement->declaration;
        if (declaration->attributes & F_BIND)
            variable->linker_name =
                f_bound_linker_name(name->scope, declaration->binding_name, name->name);
    }
    if (variable->linker_name == NULL)
        variable->linker_name = f_module_linker_name(variable->module, name->name);
}

static void finish_variable(FName *name, FSymbol *variable) {
    const FSyntax *initializer = initializer_of(name);
    const FUnitKind kind = name->scope->unit->kind;
    if (initializer != NULL || (name->scope->saves_all && !is_automatic(variable) &&
                                (variable->attributes & (F_DUMMY | F_RESULT | F_IN_COMMON)) == 0))
        variable->attributes |= F_SAVE;
    name_for_linker(name, variable);
    if (variable->linker_name != NULL || kind < F_SUBROUTINE || kind > F_MODULE_PROCEDURE)
        return;
    if (name->has_data)
        f_read_data(name->scope);
    else if (initializer != NULL)
        f_attempt_quietly(give_first_value, name);
}

/* A value may ask about its own entity, as in `big = huge(big)`. So the symbol is known as a
 * variable before its value is. */
void f_declare_object(FName *name) {
    const FForm form = f_declared_form(name);
    FSymbol *symbol = f_new_symbol(name->scope, name->name, name->position);
    symbol->type = form.type;
    symbol->shape = form.shape;
    symbol->attributes = form.attributes;
    name->symbol = symbol;
    name->progress = F_FINISHED;
    if (name->attributes & F_PARAMETER)
        give_constant_value(name, symbol);
    else
        finish_variable(name, symbol);
}
