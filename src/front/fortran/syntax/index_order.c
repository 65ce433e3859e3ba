/* The indices of a do concurrent may run in any order, and programs write them in either. They are
 * sorted here, once for host and device, so that memory is swept as it is laid out. */
#include "front/fortran/syntax/nesting.h"

#include <string.h>

typedef struct {
    const char *index;
    bool is_found;
    double places, uses; /* the sum of the subscripts' places that have it, and their number */
} Census;

/* A subscript's own subscripts are counted by themselves. */
static bool find_index(const FSyntax *syntax, void *context) {
    Census *census = context;
    census->is_found |= syntax->form == F_SYNTAX_NAME && strcmp(syntax->text, census->index) == 0;
    return syntax->form != F_SYNTAX_APPLY;
}

/* One subscript alone says nothing about the order. */
static bool count_subscripts(const FSyntax *syntax, void *context) {
    Census *census = context;
    if (syntax->form != F_SYNTAX_APPLY || syntax->operands.count < 2)
        return true;
    FOR_EACH (subscript, syntax->operands) {
        census->is_found = false;
        f_visit_syntax(*subscript, find_index, census);
        if (census->is_found) {
            census->places += (double)(subscript - syntax->operands.items);
            census->uses++;
        }
    }
    return true;
}

static bool count_in_statement(FStatement *statement, void *context) {
    if (statement->kind == F_ASSIGN && statement->problem == NULL) {
        f_visit_syntax(statement->target, count_subscripts, context);
        f_visit_syntax(statement->value, count_subscripts, context);
    }
    return true;
}

/* The sizes in a tile clause belong to the indices as they are written. */
static bool is_tiled(const FStatement *loop, const FNesting *nesting) {
    FOR_EACH (level, nesting->levels)
        if (level->unit == loop->unit && f_is_directive_level(level) &&
            level->statement->directive != NULL &&
            find_clause(level->statement->directive, CLAUSE_TILE) != NULL)
            return true;
    return false;
}

void f_order_indices(const FNesting *nesting, FStatement *loop) {
    const size_t count = loop->controls.count;
    if (count < 2 || loop->problem != NULL || is_tiled(loop, nesting))
        return;
    double *places = arena_allocate(count * sizeof *places);
    for (size_t number = 0; number < count; number++) {
        Census census = {.index = loop->controls.items[number].index->text};
        f_visit_statements(loop->body, count_in_statement, &census);
        if (census.uses == 0)
            return;
        places[number] = census.places / census.uses;
    }
    FControl *const controls = loop->controls.items;
    for (size_t next = 1; next < count; next++) {
        const FControl control = controls[next];
        const double place = places[next];
        size_t at = next;
        for (; at > 0 && places[at - 1] > place; at--) {
            controls[at] = controls[at - 1];
            places[at] = places[at - 1];
        }
        controls[at] = control;
        places[at] = place;
    }
}
