/* Gives each directive the statements that it governs, and pairs it with its end directive. After
 * one error the rest of the construct stays quiet. */
#include "front/fortran/syntax/nesting.h"

#include "support/severity.h"

#include <string.h>

static const char *name_of(DirectiveKind kind) {
    return directive_form(kind)->name;
}

static bool takes_loop(DirectiveKind kind) {
    return directive_form(kind)->association == APPLIES_TO_LOOP;
}

static bool is_capture(const FLevel *level) {
    const Directive *directive = level->statement->directive;
    return directive != NULL && find_clause(directive, CLAUSE_CAPTURE) != NULL;
}

static bool needs_end(const FLevel *level) {
    return level->directive == DIRECTIVE_ATOMIC ? is_capture(level) : !takes_loop(level->directive);
}

/* "line 12", with the file's name if that is not the one of the message. */
static const char *place_text(Position place, Position message) {
    return strcmp(place.file, message.file) == 0 ? arena_format("line %u", place.line)
                                                 : arena_format("%s:%u", place.file, place.line);
}

static Position start_of(const FText *text) {
    return f_text_position(text, strspn(text->text, " "));
}

static void close_directive(FNesting *nesting, const FText *end) {
    const FLevel level = *f_innermost_level(nesting);
    nesting->levels.count--;
    if (level.is_broken) {
        FOR_EACH (statement, level.statement->body)
            f_append_statement(nesting, *statement);
        return;
    }
    level.statement->end = end;
    level.unit->has_directives = true;
    f_append_statement(nesting, level.statement);
}

static void report_incomplete(const FLevel *level, const FText *next) {
    const Position position = level->statement->position;
    const char *name = name_of(level->directive);
    const size_t count = level->statement->body.count;
    if (takes_loop(level->directive) && count == 0)
        report_error(position, "'%s' must be followed by a do loop with a loop variable", name);
    else if (takes_loop(level->directive))
        report_error(position, "the loop after '%s' has no end", name);
    else if (level->directive == DIRECTIVE_ATOMIC && !is_capture(level))
        report_error(position, "'atomic' must be followed by an assignment");
    else if (level->directive == DIRECTIVE_ATOMIC && count < 2)
        report_error(position, "'atomic capture' must be followed by two assignments");
    else if (level->statement->text->is_openmp)
        report_error(position, "this construct is not closed: expected its '!$omp end' before %s",
                     next == NULL ? "the end of the file" : place_text(start_of(next), position));
    else
        report_error(position, "'%s' is not closed: expected '!$acc end %s' before %s", name, name,
                     next == NULL ? "the end of the file" : place_text(start_of(next), position));
}

void f_abandon_directive(FNesting *nesting, const FText *next) {
    FLevel *level = f_innermost_level(nesting);
    if (!level->is_broken)
        report_incomplete(level, next);
    if (!level->has_ended)
        nesting->excused_ends[level->directive]++;
    level->is_broken = true;
    close_directive(nesting, NULL);
}

/* Whether the innermost level takes only certain statements. */
static bool is_choosy(const FLevel *level) {
    return f_is_directive_level(level) &&
           (level->directive == DIRECTIVE_ATOMIC || takes_loop(level->directive));
}

void f_check_governed(FNesting *nesting, const FReading *reading) {
    const FLevel *level = f_innermost_level(nesting);
    if (!is_choosy(level))
        return;
    const FStatementKind kind = reading->statement->kind;
    const bool fits = level->directive == DIRECTIVE_ATOMIC
                          ? kind == F_ASSIGN && level->statement->body.count < 2
                          : reading->role == F_ROLE_OPENING &&
                                (kind == F_DO || kind == F_DO_WHILE || kind == F_CONCURRENT);
    if (!fits)
        f_abandon_directive(nesting, reading->statement->text);
}

void f_end_satisfied_directive(FNesting *nesting) {
    const FLevel level = *f_innermost_level(nesting);
    if (!is_choosy(&level) || needs_end(&level))
        return;
    if (level.is_broken)
        nesting->excused_ends[level.directive]++;
    else
        LIST_APPEND(&nesting->just_ended, level);
    close_directive(nesting, NULL);
}

/* ---- End directives ---- */

/* `end parallel` for `parallel loop` is not in the specification, but common. */
static bool abbreviates(DirectiveKind end, DirectiveKind opening) {
    return (end == DIRECTIVE_PARALLEL && opening == DIRECTIVE_PARALLEL_LOOP) ||
           (end == DIRECTIVE_KERNELS && opening == DIRECTIVE_KERNELS_LOOP) ||
           (end == DIRECTIVE_SERIAL && opening == DIRECTIVE_SERIAL_LOOP);
}

static bool take_optional_end(FNesting *nesting, const FText *text, DirectiveKind kind) {
    FOR_EACH (level, nesting->just_ended) {
        if (level->statement->end != NULL ||
            (level->directive != kind && !abbreviates(kind, level->directive)))
            continue;
        if (nesting->source->options->strict && level->directive != kind)
            report_departure(start_of(text), "the specification ends '%s' with 'end %s'",
                             name_of(level->directive), name_of(level->directive));
        else if (nesting->source->options->strict && kind == DIRECTIVE_LOOP)
            report_departure(start_of(text), "the specification has no 'end loop'");
        level->statement->end = text;
        return true;
    }
    return false;
}

static bool awaits_end(const FLevel *level) {
    return f_is_directive_level(level) && !level->has_ended && needs_end(level);
}

/* `end parallel loop` for a `parallel` that holds just a `loop`, as some programs have it. */
static bool ends_block_as_loop(const FNesting *nesting, const FText *text, DirectiveKind kind) {
    const FLevel *level = f_innermost_level(nesting);
    if (!awaits_end(level) || !abbreviates(level->directive, kind) ||
        level->statement->body.count != 1 || level->statement->body.items[0]->kind != F_DIRECTIVE)
        return false;
    if (nesting->source->options->strict)
        report_departure(start_of(text), "the specification ends '%s' with 'end %s'",
                         name_of(level->directive), name_of(level->directive));
    return true;
}

/* How many levels there are up to the one that the end is meant for; 0 if there is none. */
static size_t find_opening(const FNesting *nesting, DirectiveKind kind) {
    const size_t count = nesting->levels.count;
    for (size_t depth = count; depth > 0 && count - depth <= F_NESTING_LIMIT; depth--) {
        const FLevel *level = &nesting->levels.items[depth - 1];
        if (level->statement == NULL)
            break;
        if (f_is_directive_level(level) && !level->has_ended && level->directive == kind)
            return depth;
    }
    return 0;
}

static void end_opening(FNesting *nesting, const FText *text, size_t depth) {
    while (nesting->levels.count > depth && f_is_directive_level(f_innermost_level(nesting)))
        f_abandon_directive(nesting, text);
    FLevel *level = &LIST_AT(nesting->levels, depth - 1);
    const Position position = start_of(text);
    if (nesting->levels.count > depth) {
        report_error(position,
                     "'end %s' is inside the construct that starts at %s, but its '%s' at %s is "
                     "outside",
                     name_of(level->directive),
                     place_text(nesting->levels.items[depth].statement->position, position),
                     name_of(level->directive), place_text(level->statement->position, position));
        level->is_broken = level->has_ended = true;
    } else if (is_choosy(level) && level->statement->body.count < 2) {
        level->has_ended = true;
        f_abandon_directive(nesting, text);
    } else {
        close_directive(nesting, text);
    }
}

static bool take_excuse(FNesting *nesting, DirectiveKind kind) {
    for (size_t other = 0; other <= DIRECTIVE_KIND_COUNT; other++) {
        if (nesting->excused_ends[other] > 0 && (other == kind || other == DIRECTIVE_KIND_COUNT ||
                                                 abbreviates(kind, (DirectiveKind)other))) {
            nesting->excused_ends[other]--;
            return true;
        }
    }
    return false;
}

static void report_lone_end(FNesting *nesting, const FText *text, DirectiveKind kind) {
    FLevel *level = f_innermost_level(nesting);
    const Position position = start_of(text);
    const FLevel *other = awaits_end(level) ? level : NULL;
    FOR_EACH (ended, nesting->just_ended)
        if (ended->statement->end == NULL && ended->directive != DIRECTIVE_LOOP &&
            ended->directive != DIRECTIVE_ATOMIC)
            other = ended;
    if (other == NULL) {
        report_error(position, "'end %s' has no '%s' to end", name_of(kind), name_of(kind));
        return;
    }
    if (!other->is_broken)
        report_error(position, "'end %s' does not match '%s' at %s", name_of(kind),
                     name_of(other->directive), place_text(other->statement->position, position));
    if (other == level) {
        level->is_broken = true;
        f_abandon_directive(nesting, text);
    }
}

/* Some directive's name at the cursor, or DIRECTIVE_KIND_COUNT. */
static DirectiveKind accept_name(FCursor *cursor) {
    size_t kind = 0;
    while (kind < DIRECTIVE_KIND_COUNT && !f_accept(cursor, name_of((DirectiveKind)kind)))
        kind++;
    return (DirectiveKind)kind;
}

static bool has_body(DirectiveKind kind) {
    return kind != DIRECTIVE_KIND_COUNT &&
           (takes_loop(kind) || directive_form(kind)->association == APPLIES_TO_STATEMENT);
}

/* An end whose name is broken is taken for the one that is due. */
static void add_end(FNesting *nesting, FCursor *cursor) {
    const FText *text = cursor->text;
    const FCursor start = *cursor;
    const DirectiveKind kind = accept_name(cursor);
    FLevel *level = f_innermost_level(nesting);
    if (!has_body(kind)) {
        *cursor = start;
        f_fail(cursor, "the name of a construct after 'end'");
    } else if (f_peek(cursor) != '\0') {
        f_fail(cursor, arena_format("nothing after 'end %s'", name_of(kind)));
    }
    if (strstr(text->text, NO_BREAK_SPACE) != NULL)
        report_error(start_of(text),
                     "this directive has a no-break space (U+00A0); type a plain one");
    else if (cursor->problem != NULL)
        report_error(f_text_position(text, cursor->problem_offset), "%s", cursor->problem);
    if (!has_body(kind)) {
        if (awaits_end(level) && nesting->just_ended.count == 0)
            end_opening(nesting, text, nesting->levels.count);
        return;
    }
    const size_t depth = find_opening(nesting, kind);
    if (depth != nesting->levels.count && take_optional_end(nesting, text, kind))
        return;
    if (depth == 0 && ends_block_as_loop(nesting, text, kind))
        close_directive(nesting, text);
    else if (depth == nesting->levels.count || (depth != 0 && !take_excuse(nesting, kind)))
        end_opening(nesting, text, depth);
    else if (depth == 0 && !take_excuse(nesting, kind))
        report_lone_end(nesting, text, kind);
    nesting->just_ended.count = 0;
}

/* ---- Other directives ---- */

static Position locate(const void *text, size_t offset) {
    return f_text_position(text, offset);
}

void f_refuse_stray_directive(const FText *text) {
    report_error(start_of(text), "this directive is outside any program unit; move it into the "
                                 "program, module or procedure that it is meant for");
}

static bool names_routine(const Directive *directive) {
    const Clause *names = find_clause(directive, CLAUSE_ROUTINE_NAME);
    return names != NULL && names->arguments.count > 0;
}

/* Where the directive stands, if it may not stand there. */
static const char *wrong_place(const FNesting *nesting, const Directive *directive) {
    const FLevel *level = f_innermost_level(nesting);
    const FUnitKind unit = level->unit->kind;
    if (nesting->levels.count > F_NESTING_LIMIT)
        return arena_format("deeper than the limit of %d nested constructs", F_NESTING_LIMIT);
    if (level->construct == F_TYPE || level->construct == F_ENUM)
        return "in the definition of a type or an enumeration";
    if (level->construct == F_WHERE || level->construct == F_FORALL)
        return "in a where or forall construct";
    if (level->is_after_contains || level->construct == F_INTERFACE)
        return names_routine(directive) ? NULL : "between procedures; move it into one";
    if (level->owner != NULL &&
        (level->owner->kind == F_SELECT || level->owner->kind == F_SELECT_TYPE))
        return "before the first case of a select construct";
    if (directive->kind == DIRECTIVE_ROUTINE && !names_routine(directive) &&
        (unit == F_MODULE || unit == F_SUBMODULE))
        return "outside a procedure unless it names one";
    if (directive->form->association == APPLIES_TO_DECLARATIONS)
        return NULL;
    if (level->unit->is_interface_body)
        return "in an interface body";
    return unit == F_MODULE || unit == F_SUBMODULE || unit == F_BLOCK_DATA
               ? "outside a program or procedure"
               : NULL;
}

/* One in an interface block goes after it, since the block's body holds only procedures. */
static void append_alone(FNesting *nesting, FStatement *statement) {
    const size_t count = nesting->levels.count;
    f_innermost_level(nesting)->unit->has_directives = true;
    if (f_innermost_level(nesting)->construct == F_INTERFACE)
        nesting->levels.count--;
    f_append_statement(nesting, statement);
    nesting->levels.count = count;
}

static const Directive *parse_in_place(const FNesting *nesting, const FText *text) {
    const Directive *directive = parse_directive(&(DirectiveSource){
        .text = text->text,
        .is_fortran = true,
        .ignores_blanks = text->is_fixed_form,
        .strict = nesting->source->options->strict,
        .locate = locate,
        .context = text,
    });
    const char *place = directive == NULL ? NULL : wrong_place(nesting, directive);
    if (place == NULL)
        return directive;
    report_error(directive->position, "'%s' cannot stand %s", directive->form->name, place);
    return NULL;
}

void f_add_directive(FNesting *nesting, const FText *text) {
    FCursor cursor = {.text = text, .end = strlen(text->text)};
    if (f_accept(&cursor, "end")) {
        add_end(nesting, &cursor);
        return;
    }
    nesting->just_ended.count = 0;
    if (is_choosy(f_innermost_level(nesting)))
        f_abandon_directive(nesting, text);
    FStatement *statement = NEW(FStatement);
    *statement = (FStatement){.kind = F_DIRECTIVE,
                              .position = start_of(text),
                              .text = text,
                              .directive = parse_in_place(nesting, text)};
    const bool is_broken = statement->directive == NULL;
    const DirectiveKind kind = is_broken ? accept_name(&cursor) : statement->directive->kind;
    if (kind == DIRECTIVE_KIND_COUNT) {
        nesting->excused_ends[DIRECTIVE_KIND_COUNT]++;
    } else if (has_body(kind)) {
        FLevel *level = f_open_level(nesting, statement);
        level->directive = kind;
        level->is_broken = is_broken;
    } else if (!is_broken) {
        append_alone(nesting, statement);
    }
}
