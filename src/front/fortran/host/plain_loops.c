/* Rewrites a do concurrent with locality lists or a type in its header, which gfortran 12 cannot
 * read, as ordinary loops round a do concurrent of one iteration. That keeps the body, the name and
 * the end as they are, and lets gfortran check that the body is pure. The loops are ordinary since
 * gcc takes those of a do concurrent to carry nothing through memory, which a reduction does.
 *
 *     block                      the ranges, and the bounds of the local arrays
 *       block                    the indices, and the values for local_init
 *         associate              the mask, for all iterations before any runs
 *           block                the local variables
 *             do ...
 *               block            those of derived type, for their default initialization
 *                 do concurrent (gangway_once = 1:1)
 */
#include "front/fortran/host/concurrent.h"

#include <inttypes.h>

typedef struct {
    FScope *scope;
    FStatement *loop;
    size_t sizes; /* elements of gangway_sizes in use */
    /* Declarations and statements, in the order of the text. */
    StringList uses, ranges, setting, inquiries, outer, saving, locals, fresh, starting;
} Rewriting;

/* An integer that an intrinsic gives before any name is hidden. */
static const char *inquire(Rewriting *rewriting, const char *inquiry) {
    const char *size = arena_format("gangway_sizes(%zu)", ++rewriting->sizes);
    LIST_APPEND(&rewriting->inquiries, arena_format("%s=%s", size, inquiry));
    return size;
}

static const char *size_text(Rewriting *rewriting, const FTerm *declared, const char *inquiry) {
    int64_t value = 0;
    return f_integer_value(declared, &value) ? arena_format("%" PRId64 "_8", value)
                                             : inquire(rewriting, inquiry);
}

/* The variable outside may have no other use, and gfortran would warn of it. */
static void mention(Rewriting *rewriting, const FSyntax *name) {
    const FSymbol *symbol = f_lookup(rewriting->scope, name->text, name->position);
    if (symbol != NULL && symbol->kind == F_VARIABLE && !symbol->is_implicit &&
        (symbol->attributes & F_DUMMY) == 0)
        LIST_APPEND(&rewriting->inquiries,
                    arena_format("if(.false.)gangway_sizes(1)=storage_size(%s)", name->text));
}

static const char *derived_name(Rewriting *rewriting, const FDerived *derived,
                                const FSyntax *name) {
    FSymbol *symbol = f_lookup(rewriting->scope, derived->name, name->position);
    if (symbol != NULL && f_complete_symbol(symbol, name->position)->derived == derived)
        return derived->name;
    if (derived->module == NULL)
        f_refuse(name->position, "another entity hides the name of the type of '%s'", name->text);
    const char *own = arena_format("gangway_type_%zu", rewriting->uses.count);
    LIST_APPEND(&rewriting->uses,
                arena_format("use %s,only:%s=>%s", derived->module, own, derived->name));
    return own;
}

static const char *type_text(Rewriting *rewriting, const FSymbol *variable, const FSyntax *name) {
    const FType type = variable->type;
    if (type.category == F_DERIVED)
        return arena_format("%s(%s)", type.is_polymorphic ? "class" : "type",
                            derived_name(rewriting, type.derived, name));
    if (type.category == F_TYPELESS)
        return "class(*)";
    if (type.category != F_CHARACTER)
        return f_type_text(type);
    const bool is_deferred = type.length == NULL && (variable->attributes & F_POINTER) != 0;
    return arena_format(
        "character(len=%s,kind=%u)",
        is_deferred ? ":"
                    : size_text(rewriting, type.length, arena_format("len(%s,8)", name->text)),
        type.kind);
}

static const char *dimension_text(Rewriting *rewriting, const FSymbol *variable, const char *name,
                                  int axis) {
    if (variable->attributes & F_POINTER)
        return ":";
    const FBounds bounds =
        variable->shape.kind == F_EXPLICIT ? variable->shape.bounds[axis] : (FBounds){0};
    const char *arguments = arena_format("bound(%s,%d,8)", name, axis + 1);
    const char *lower = size_text(rewriting, bounds.lower, arena_format("l%s", arguments));
    return arena_format("%s:%s", lower,
                        size_text(rewriting, bounds.upper, arena_format("u%s", arguments)));
}

/* All of the declaration of a variable like this one, up to its name. */
static const char *declaration_like(Rewriting *rewriting, const FSymbol *variable,
                                    const FSyntax *name) {
    static const struct {
        FAttribute attribute;
        const char *text;
    } kept[] = {{F_POINTER, ",pointer"}, {F_TARGET, ",target"}, {F_VOLATILE, ",volatile"}};
    const char *text = type_text(rewriting, variable, name);
    for (size_t index = 0; index < COUNT_OF(kept); index++)
        if (variable->attributes & kept[index].attribute)
            text = arena_format("%s%s", text, kept[index].text);
    if ((variable->attributes & F_POINTER) != 0 && (variable->attributes & F_CONTIGUOUS) != 0)
        text = arena_format("%s,contiguous", text);
    for (int axis = 0; axis < variable->shape.rank; axis++)
        text = arena_format("%s%s%s", text, axis == 0 ? ",dimension(" : ",",
                            dimension_text(rewriting, variable, name->text, axis));
    return arena_format("%s%s::", text, variable->shape.rank > 0 ? ")" : "");
}

static void add_local(Rewriting *rewriting, const FSyntax *name, bool is_initialized) {
    const FSymbol *variable = f_variable(rewriting->scope, name->text, name->position);
    const char *declaration = declaration_like(rewriting, variable, name);
    mention(rewriting, name);
    LIST_APPEND(variable->type.category == F_DERIVED ? &rewriting->fresh : &rewriting->locals,
                arena_format("%s%s", declaration, name->text));
    if (!is_initialized)
        return;
    const char *first = arena_format("gangway_initial_%zu", rewriting->saving.count);
    const char *gets = (variable->attributes & F_POINTER) != 0 ? "=>" : "=";
    LIST_APPEND(&rewriting->outer, arena_format("%s%s", declaration, first));
    LIST_APPEND(&rewriting->saving, arena_format("%s%s%s", first, gets, name->text));
    LIST_APPEND(&rewriting->starting, arena_format("%s%s%s", name->text, gets, first));
}

/* Returns what follows `do`. */
static const char *add_index(Rewriting *rewriting, const FControl *control) {
    const FSyntax *name = control->index;
    const FSymbol *index =
        f_variable(f_scope_inside(rewriting->scope, rewriting->loop), name->text, name->position);
    const FSymbol *outside = f_lookup(rewriting->scope, name->text, name->position);
    if (index->type.category != F_INTEGER ||
        (rewriting->loop->type == NULL &&
         (outside != NULL ? outside : f_variable(rewriting->scope, name->text, name->position))
                 ->type.category != F_INTEGER))
        f_refuse(name->position, "the index '%s' is not an integer", name->text);
    if (rewriting->loop->type == NULL)
        mention(rewriting, name);
    const char *range = arena_format("gangway_range_%zu", rewriting->ranges.count);
    const FSyntax *const parts[] = {control->first, control->last, control->step};
    const char *text = name->text;
    LIST_APPEND(&rewriting->ranges, arena_format("%s::%s(3)", f_type_text(index->type), range));
    LIST_APPEND(&rewriting->outer, arena_format("%s::%s", f_type_text(index->type), name->text));
    for (size_t part = 0; part < COUNT_OF(parts) && parts[part] != NULL; part++) {
        LIST_APPEND(&rewriting->setting,
                    arena_format("%s(%zu)=%s", range, part + 1, f_spelling(parts[part])));
        text = arena_format("%s%c%s(%zu)", text, part == 0 ? '=' : ',', range, part + 1);
    }
    return text;
}

/* ---- The text ---- */

static void add_all(StringList *lines, StringList more) {
    FOR_EACH (line, more)
        LIST_APPEND(lines, *line);
}

/* Adds a statement that opens a construct, and the one that ends it. */
static void open_construct(FPlainLoop *plain, const char *opening, const char *name) {
    StringList after = {0};
    LIST_APPEND(&plain->before, opening);
    LIST_APPEND(&after, arena_format("end %s", name));
    add_all(&after, plain->after);
    plain->after = after;
}

static void open_block(FPlainLoop *plain, StringList declarations) {
    open_construct(plain, "block", "block");
    add_all(&plain->before, declarations);
}

static void put_preparations(FPlainLoop *plain, const Rewriting *rewriting) {
    open_block(plain, rewriting->uses);
    add_all(&plain->before, rewriting->ranges);
    if (rewriting->inquiries.count > 0)
        LIST_APPEND(&plain->before,
                    arena_format("integer(8)::gangway_sizes(%zu)", MAX(rewriting->sizes, 1)));
    add_all(&plain->before, rewriting->setting);
    if (rewriting->inquiries.count > 0) {
        f_add_lines(&plain->before, "block\nintrinsic lbound,ubound,len,storage_size");
        add_all(&plain->before, rewriting->inquiries);
        LIST_APPEND(&plain->before, "end block");
    }
    open_block(plain, rewriting->outer);
    LIST_APPEND(&plain->before, "integer::gangway_once");
    if (rewriting->loop->value != NULL)
        f_add_lines(&plain->before, "integer(8)::gangway_count\ngangway_count=0");
    add_all(&plain->before, rewriting->saving);
}

/* The first index is the innermost. */
static void put_loops(FPlainLoop *plain, const Rewriting *rewriting, StringList controls) {
    const FSyntax *mask = rewriting->loop->value;
    if (mask != NULL) {
        const char *values = f_spelling(mask);
        FOR_EACH (control, controls)
            values = arena_format("(%s,%s)", values, *control);
        open_construct(plain, arena_format("associate(gangway_mask=>[%s])", values), "associate");
    }
    open_block(plain, rewriting->locals);
    for (size_t index = controls.count; index-- > 0;)
        open_construct(plain, arena_format("do %s", controls.items[index]), "do");
    if (mask != NULL) {
        LIST_APPEND(&plain->before, "gangway_count=gangway_count+1");
        open_construct(plain, "if(gangway_mask(gangway_count))then", "if");
    }
    if (rewriting->fresh.count > 0)
        open_block(plain, rewriting->fresh);
    add_all(&plain->before, rewriting->starting);
}

typedef struct {
    FFront *front;
    FScope *scope;
    FStatement *loop;
} Request;

static void rewrite(void *context) {
    const Request *request = context;
    FStatement *loop = request->loop;
    if (loop->problem != NULL)
        f_refuse(loop->position, "%s", loop->problem);
    if (loop->shares_end)
        f_refuse(loop->position, "this loop needs an 'end do' of its own");
    f_check_localities(request->scope, loop);
    Rewriting rewriting = {.scope = request->scope, .loop = loop};
    StringList controls = {0};
    FOR_EACH (control, loop->controls)
        LIST_APPEND(&controls, add_index(&rewriting, control));
    FOR_EACH (locality, loop->localities)
        for (size_t index = 0; locality->kind <= F_LOCAL_INIT && index < locality->names.count;
             index++)
            add_local(&rewriting, locality->names.items[index], locality->kind == F_LOCAL_INIT);
    FPlainLoop plain = {
        .loop = loop,
        .header = arena_format("%.*sgangway_once=1:1)", (int)loop->header_start, loop->text->text)};
    put_preparations(&plain, &rewriting);
    put_loops(&plain, &rewriting, controls);
    LIST_APPEND(&request->front->plain_loops, plain);
}

static void rewrite_among(FFront *front, FScope *scope, FStatementList statements) {
    FOR_EACH (item, statements) {
        FStatement *statement = *item;
        if (statement->kind == F_CONCURRENT &&
            (statement->localities.count > 0 || statement->type != NULL) &&
            !f_attempt(rewrite, &(Request){front, scope, statement}))
            statement->localities.count = 0; /* the lowering counts on their rules */
        if (statement->body.count > 0)
            rewrite_among(front, f_scope_inside(scope, statement), statement->body);
        rewrite_among(front, scope, statement->else_body);
    }
}

void f_make_plain_loops(FFront *front, FUnit *unit) {
    rewrite_among(front, f_unit_scope(front->shared->program, unit), unit->statements);
    FOR_EACH (procedure, unit->procedures)
        f_make_plain_loops(front, *procedure);
}
