/* Builds the tree of units and constructs from the statements in order, with a stack of the open
 * levels. Wrong nesting of Fortran's own is gfortran's to report, and only leaves problems here. */
#include "front/fortran/syntax/nesting.h"

FLevel *f_innermost_level(const FNesting *nesting) {
    return &LIST_AT(nesting->levels, nesting->levels.count - 1);
}

bool f_is_directive_level(const FLevel *level) {
    return level->statement != NULL && level->statement->kind == F_DIRECTIVE;
}

static void set_unit(FStatement *statement, FUnit *unit) {
    for (; statement != NULL && statement->unit == NULL;
         statement = statement->body.count == 1 ? statement->body.items[0] : NULL)
        statement->unit = unit;
}

void f_append_statement(FNesting *nesting, FStatement *statement) {
    const FLevel *level = f_innermost_level(nesting);
    statement->owner = level->owner;
    set_unit(statement, level->unit);
    LIST_APPEND(level->list, statement);
}

static bool is_too_deep(const FNesting *nesting) {
    return nesting->levels.count > F_NESTING_LIMIT + 1;
}

/* Past the limit a construct stays empty, and its statements follow it. */
FLevel *f_open_level(FNesting *nesting, FStatement *statement) {
    const FLevel outer = *f_innermost_level(nesting);
    LIST_APPEND(
        &nesting->levels,
        (FLevel){.unit = outer.unit,
                 .statement = statement,
                 .owner = statement,
                 .list = &statement->body,
                 .construct = statement->kind == F_DIRECTIVE ? outer.construct : statement->kind});
    FLevel *level = f_innermost_level(nesting);
    if (is_too_deep(nesting)) {
        statement->problem =
            arena_format("constructs nest deeper than the limit of %d", F_NESTING_LIMIT);
        level->owner = outer.owner;
        level->list = outer.list;
    }
    return level;
}

static void open_unit(FNesting *nesting, FUnit *unit) {
    unit->source = nesting->source;
    FUnitList *siblings = &nesting->units;
    if (nesting->levels.count > 0) {
        const FLevel *level = f_innermost_level(nesting);
        unit->host = level->unit;
        unit->is_interface_body = level->statement != NULL;
        siblings = unit->is_interface_body ? &level->statement->units : &level->unit->procedures;
    }
    LIST_APPEND(&nesting->levels,
                (FLevel){.unit = unit, .list = &unit->statements, .construct = F_OTHER});
    if (!is_too_deep(nesting))
        LIST_APPEND(siblings, unit);
    else if (unit->host != NULL)
        unit->host->problem =
            arena_format("procedures nest deeper than the limit of %d", F_NESTING_LIMIT);
}

static void open_main_program(FNesting *nesting, const FText *first) {
    FUnit *unit = NEW(FUnit);
    unit->kind = F_PROGRAM;
    unit->name = "main";
    unit->position = f_text_position(first, 0);
    open_unit(nesting, unit);
}

static void append_label(FNesting *nesting, const FStatement *end) {
    if (end->label == 0)
        return;
    FStatement *statement = NEW(FStatement);
    statement->kind = F_CONTINUE;
    statement->position = end->position;
    statement->label = end->label;
    f_append_statement(nesting, statement);
}

/* Each branch ends where its construct does. */
static void close_construct(FNesting *nesting, const FText *end) {
    const FLevel *level = f_innermost_level(nesting);
    FStatement *statement = level->statement;
    statement->end = end;
    if (statement->kind == F_CONCURRENT)
        f_order_indices(nesting, statement);
    if (statement->kind == F_SELECT || statement->kind == F_SELECT_TYPE) {
        FOR_EACH (branch, statement->body)
            if ((*branch)->kind == F_CASE || (*branch)->kind == F_GUARD)
                (*branch)->end = end;
    } else if (!is_too_deep(nesting)) {
        for (FStatement *branch = level->owner; branch != statement; branch = branch->owner)
            branch->end = end;
    }
    nesting->levels.count--;
}

static void abandon_levels(FNesting *nesting, size_t kept, const FText *next) {
    while (nesting->levels.count > kept) {
        const FLevel *level = f_innermost_level(nesting);
        if (f_is_directive_level(level)) {
            f_abandon_directive(nesting, next);
            continue;
        }
        if (level->statement != NULL && level->statement->problem == NULL)
            level->statement->problem = "this construct has no end statement";
        nesting->levels.count--;
    }
}

/* The kinds that one end statement serves have one representative. */
static FStatementKind family(FStatementKind kind) {
    if (kind == F_DO_WHILE || kind == F_CONCURRENT)
        return F_DO;
    return kind == F_SELECT_TYPE || kind == F_CASE || kind == F_GUARD ? F_SELECT : kind;
}

/* How many levels there are up to the innermost construct of this kind in the unit, or of any kind
 * if it ends at this label; 0 if there is none. */
static size_t find_construct(const FNesting *nesting, FStatementKind kind, uint32_t label) {
    const size_t count = nesting->levels.count;
    for (size_t depth = count; depth > 0 && count - depth <= F_NESTING_LIMIT; depth--) {
        const FLevel *level = &nesting->levels.items[depth - 1];
        if (level->statement == NULL)
            break;
        if (label != 0 ? level->end_label == label : family(level->statement->kind) == family(kind))
            return depth;
    }
    return 0;
}

static void close_labelled_loops(FNesting *nesting, const FText *text, FStatement *inner) {
    size_t depth = 0;
    while (text->label != 0 && (depth = find_construct(nesting, F_DO, text->label)) != 0) {
        abandon_levels(nesting, depth, text);
        if (inner != NULL)
            inner->shares_end = true;
        inner = f_innermost_level(nesting)->statement;
        close_construct(nesting, text);
        f_end_satisfied_directive(nesting);
    }
}

static void append_misplaced(FNesting *nesting, const FStatement *found) {
    FStatement *statement = NEW(FStatement);
    *statement = (FStatement){.kind = F_OTHER,
                              .position = found->position,
                              .text = found->text,
                              .label = found->label,
                              .problem = "this statement belongs to no open construct",
                              .name = "misplaced"};
    f_append_statement(nesting, statement);
}

/* Makes the statement's construct the innermost level, if it has one. */
static bool reach_construct(FNesting *nesting, const FStatement *statement) {
    const size_t depth = find_construct(nesting, statement->kind, 0);
    if (depth == 0)
        append_misplaced(nesting, statement);
    else
        abandon_levels(nesting, depth, statement->text);
    return depth != 0;
}

static void add_branch(FNesting *nesting, const FReading *reading) {
    FStatement *branch = reading->statement;
    if (!reach_construct(nesting, branch) || is_too_deep(nesting))
        return;
    FLevel *level = f_innermost_level(nesting);
    if (family(branch->kind) == F_SELECT) {
        level->owner = level->statement;
        level->list = &level->owner->body;
    } else if (level->list == &level->owner->else_body) {
        append_misplaced(nesting, branch);
        return;
    } else {
        level->list = &level->owner->else_body;
    }
    if (reading->role == F_ROLE_ELSE)
        return;
    f_append_statement(nesting, branch);
    level->owner = branch;
    level->list = &branch->body;
}

/* Returns the construct, if it is a loop. */
static FStatement *end_construct(FNesting *nesting, const FStatement *end) {
    if (!reach_construct(nesting, end))
        return NULL;
    FStatement *loop = end->kind == F_DO ? f_innermost_level(nesting)->statement : NULL;
    if (loop != NULL)
        append_label(nesting, end);
    close_construct(nesting, end->text);
    if (loop == NULL)
        append_label(nesting, end);
    return loop;
}

static FLevel *reach_unit(FNesting *nesting, const FText *text) {
    size_t depth = nesting->levels.count;
    while (LIST_AT(nesting->levels, depth - 1).statement != NULL)
        depth--;
    abandon_levels(nesting, depth, text);
    return f_innermost_level(nesting);
}

static void add_contains(FNesting *nesting, const FText *text) {
    FLevel *level = f_innermost_level(nesting);
    if (level->statement == NULL || level->statement->kind != F_TYPE) {
        level = reach_unit(nesting, text);
        level->unit->contains = text;
    } else if (!is_too_deep(nesting)) {
        level->list = &level->statement->else_body;
    }
    level->is_after_contains = true;
}

static void add_enumerators(FNesting *nesting, const FStatement *statement) {
    FStatement *whole = f_innermost_level(nesting)->statement;
    if (whole == NULL || whole->kind != F_ENUM) {
        append_misplaced(nesting, statement);
        return;
    }
    FDeclaration *declaration = arena_copy(whole->declaration, sizeof(FDeclaration));
    FOR_EACH (entity, statement->declaration->entities)
        LIST_APPEND(&declaration->entities, *entity);
    whole->declaration = declaration;
    if (whole->problem == NULL)
        whole->problem = statement->problem;
}

static void add_reading(FNesting *nesting, const FReading *reading) {
    FStatement *statement = reading->statement;
    FStatement *ended_loop = NULL;
    switch (reading->role) {
    case F_ROLE_OPENING:
        f_append_statement(nesting, statement);
        f_open_level(nesting, statement)->end_label = reading->end_label;
        return;
    case F_ROLE_BRANCH:
    case F_ROLE_ELSE:
        add_branch(nesting, reading);
        return;
    case F_ROLE_ENUMERATORS:
        add_enumerators(nesting, statement);
        return;
    case F_ROLE_CONTAINS:
        add_contains(nesting, statement->text);
        return;
    case F_ROLE_HEADER:
        open_unit(nesting, reading->unit);
        return;
    case F_ROLE_UNIT_END:
        reach_unit(nesting, statement->text)->unit->end = statement->text;
        append_label(nesting, statement);
        nesting->levels.count--;
        return;
    case F_ROLE_END:
        ended_loop = end_construct(nesting, statement);
        break;
    case F_ROLE_PLAIN:
        f_append_statement(nesting, statement);
        break;
    }
    f_end_satisfied_directive(nesting);
    close_labelled_loops(nesting, statement->text, ended_loop);
}

static FReading read_in_place(const FNesting *nesting, const FText *text) {
    if (nesting->levels.count == 0)
        return f_read_statement(text, F_OUTSIDE_UNITS, F_OTHER);
    const FLevel *level = f_innermost_level(nesting);
    FSurroundings surroundings = F_AMONG_STATEMENTS;
    if (level->is_after_contains)
        surroundings = level->statement == NULL ? F_AMONG_PROCEDURES : F_AMONG_BINDINGS;
    else if (level->statement != NULL && level->statement->kind == F_INTERFACE)
        surroundings = F_AMONG_INTERFACES;
    return f_read_statement(text, surroundings, level->construct);
}

static void add_statement(FNesting *nesting, const FText *text) {
    const FReading reading = read_in_place(nesting, text);
    if (nesting->levels.count == 0 && reading.role != F_ROLE_HEADER)
        open_main_program(nesting, text);
    nesting->just_ended.count = 0;
    if (nesting->levels.count > 0)
        f_check_governed(nesting, &reading);
    add_reading(nesting, &reading);
}

/* Directives between units are strays, unless a main program with no header starts with them.
 * Returns the index of the first statement that is not dealt with. */
static size_t pass_outer_directives(FNesting *nesting, size_t first) {
    const FSource *source = nesting->source;
    size_t next = first;
    while (next < source->statements.count && source->statements.items[next]->is_directive)
        next++;
    if (next > first && next < source->statements.count &&
        read_in_place(nesting, source->statements.items[next]).role != F_ROLE_HEADER) {
        open_main_program(nesting, source->statements.items[first]);
        return first;
    }
    for (; first < next; first++)
        f_refuse_stray_directive(source->statements.items[first]);
    return next;
}

FUnitList f_parse_source(const FSource *source) {
    FNesting nesting = {.source = source};
    for (size_t index = 0; index < source->statements.count; index++) {
        if (nesting.levels.count == 0)
            index = pass_outer_directives(&nesting, index);
        if (index == source->statements.count)
            break;
        const FText *text = source->statements.items[index];
        if (text->is_directive)
            f_add_directive(&nesting, text);
        else
            add_statement(&nesting, text);
    }
    abandon_levels(&nesting, 0, NULL);
    return nesting.units;
}
