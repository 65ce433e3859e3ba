/* The clauses that become part of device code: those of loops, private variables, reductions and
 * the cache directive. */
#include "front/directive/meaning.h"
#include "front/fortran/lower/flow.h"
#include "ir/build.h"

#include <string.h>

typedef struct {
    FLowering *lowering;
    const FStatement *site; /* null for a locality of do concurrent */
    const char *clause;
} Reader;

/* A construct's own clauses are evaluated by the host. */
static const IrExpression *size_of(const Reader *reader, const FTerm *term) {
    FLowering *lowering = reader->lowering;
    int64_t value = 0;
    if (f_integer_value(term, &value))
        return ir_size(value);
    return reader->site != NULL && reader->site == lowering->site
               ? lowering->host->integer(lowering, term)
               : f_size_value(lowering, term);
}

/* The least subscript of a section in one dimension, and how many there are up to the greatest. */
typedef struct {
    const IrExpression *first, *length;
} Span;

static Span span_of(const Reader *reader, const FTerm *subscript, const IrDimension *axis) {
    if (subscript->kind != F_TERM_TRIPLET && subscript->rank > 0)
        f_refuse(subscript->position, "a section in '%s' cannot have a vector subscript",
                 reader->clause);
    if (subscript->kind != F_TERM_TRIPLET)
        return (Span){size_of(reader, subscript), ir_size(1)};
    const FTerm *const *parts = subscript->operands.items;
    int64_t step = 1;
    if (parts[2] != NULL && (!f_integer_value(parts[2], &step) || step != 1))
        f_refuse(parts[2]->position, "a section in '%s' cannot have a stride", reader->clause);
    if (parts[1] == NULL && axis->extent == NULL)
        f_refuse(subscript->position, "a section of an assumed-size array needs its upper bound");
    const IrExpression *first = parts[0] != NULL ? size_of(reader, parts[0]) : axis->lower;
    if (parts[1] == NULL)
        return (Span){first, parts[0] == NULL
                                 ? axis->extent
                                 : size_difference(size_sum(axis->lower, axis->extent), first)};
    return (Span){first,
                  size_difference(size_of(reader, parts[1]), size_difference(first, ir_size(1)))};
}

/* From the section's first element to its last. */
static void set_section(const Reader *reader, IrPrivate *item, const FStorage *storage,
                        const FTerm *section) {
    item->lower = ir_size(0);
    item->length = storage->length != NULL ? storage->length : ir_size(1);
    for (uint8_t index = 0; index < storage->rank; index++) {
        const IrDimension *axis = &storage->axes[index];
        const Span span = span_of(reader, LIST_AT(section->operands, index), axis);
        const IrExpression *start = size_difference(span.first, axis->lower);
        item->lower = size_sum(item->lower, size_product(start, axis->stride));
        item->length = size_sum(
            item->length, size_product(size_difference(span.length, ir_size(1)), axis->stride));
    }
    if (storage->rank > 1)
        item->length = size_greatest(item->length, ir_size(0));
}

static IrPrivate lower_item(const Reader *reader, const FTerm *term, const char *text,
                            Position position) {
    const FTerm *whole = term->kind == F_TERM_ELEMENT ? term->base : term;
    if (whole->kind != F_TERM_SYMBOL || whole->symbol->kind != F_VARIABLE)
        f_refuse(position, "'%s' in '%s' must be a variable, or a section of one", text,
                 reader->clause);
    const FStorage *storage = f_storage(reader->lowering, whole->symbol, position);
    IrPrivate item = {.variable = storage->variable, .text = text, .position = position};
    if (item.variable == NULL && storage->place != NULL && storage->place->kind == IR_VARIABLE)
        item.variable = storage->place->variable;
    if (item.variable == NULL)
        f_refuse(position,
                 "'%s' in '%s' must be one block of memory with a name of its own; use a local "
                 "variable, or the attribute 'contiguous'",
                 text, reader->clause);
    const bool points = item.variable->type->kind == IR_TYPE_POINTER && storage->descriptor == NULL;
    if (term != whole) {
        set_section(reader, &item, storage, term);
    } else if (points && storage->rank > 0 && storage->axes[storage->rank - 1].extent == NULL) {
        f_refuse(position, "the size of '%s' in '%s' is unknown; give a section", text,
                 reader->clause);
    } else if (points) {
        item.lower = ir_size(0);
        item.length = size_product(storage->rank > 0 ? f_element_count(storage) : ir_size(1),
                                   storage->length != NULL ? storage->length : ir_size(1));
    }
    return item;
}

/* What one argument of a clause names: a variable or section, or the members of a common block. */
static FTermList named_terms(const Reader *reader, const Phrase *phrase) {
    FScope *scope = reader->lowering->scope;
    FTermList terms = {0};
    if (phrase->text[0] != '/') {
        LIST_APPEND(&terms, f_resolve(scope, f_parse_phrase(reader->site->text, phrase)));
        return terms;
    }
    g_autofree char *written = g_ascii_strdown(phrase->text, -1);
    const char *name = arena_format("%s", g_strstrip(g_strdelimit(written, "/", ' ')));
    const FSymbolList members = f_common_members(scope, name, phrase->position);
    FOR_EACH (member, members)
        LIST_APPEND(&terms, f_symbol_term(*member, phrase->position));
    return terms;
}

static const char *item_text(const Phrase *phrase, const FTerm *term) {
    return phrase->text[0] == '/' ? term->symbol->name : phrase->text;
}

static bool is_constant(const FTerm *term) {
    const FSymbol *root = f_root_symbol(term);
    return root != NULL ? root->kind == F_CONSTANT : f_constant_value(term) != NULL;
}

IrPrivateList f_lower_privates(FLowering *lowering, const FStatement *site, ClauseKind kind) {
    IrPrivateList items = {0};
    FOR_EACH (clause, site->directive->clauses) {
        const Reader reader = {lowering, site, clause->name};
        for (size_t index = 0; clause->kind == kind && index < clause->arguments.count; index++) {
            const Phrase *phrase = &clause->arguments.items[index].phrase;
            const FTermList terms = named_terms(&reader, phrase);
            FOR_EACH (term, terms)
                if (!is_constant(*term)) /* a copy would be the same */
                    LIST_APPEND(&items, lower_item(&reader, *term, item_text(phrase, *term),
                                                   phrase->position));
        }
    }
    return items;
}

/* Logicals are 0 or 1. A chain of .eqv. flips its first operand once for each false one, as does a
 * chain of .neqv. for each true one, so partial results that start false combine by exclusive or.
 */
static IrReduction lower_reduction(const Reader *reader, const FTerm *term, const char *text,
                                   Position position, IrOperator operation) {
    const bool is_parity = operation == IR_EQUAL || operation == IR_NOT_EQUAL;
    const bool is_logical = is_parity || operation == IR_AND || operation == IR_OR;
    const FCategory category = term->type.category;
    if (category != F_DERIVED && (category == F_CHARACTER || is_logical != (category == F_LOGICAL)))
        f_refuse(position, "this 'reduction' operator does not apply to '%s', which is %s", text,
                 f_type_text(term->type));
    return (IrReduction){lower_item(reader, term, text, position),
                         is_parity ? IR_BIT_XOR : operation, false};
}

IrReduction f_lower_reduce_item(FLowering *lowering, const FSyntax *variable,
                                IrOperator operation) {
    return lower_reduction(&(Reader){lowering, NULL, "reduce"},
                           f_resolve(lowering->scope, variable), f_spelling(variable),
                           variable->position, operation);
}

IrReductionList f_lower_reductions(FLowering *lowering, const FStatement *site) {
    IrReductionList reductions = {0};
    FOR_EACH (clause, site->directive->clauses) {
        const Reader reader = {lowering, site, clause->name};
        for (size_t index = 0; clause->kind == CLAUSE_REDUCTION && index < clause->arguments.count;
             index++) {
            const Phrase *phrase = &clause->arguments.items[index].phrase;
            const FTermList terms = named_terms(&reader, phrase);
            FOR_EACH (term, terms)
                LIST_APPEND(&reductions, lower_reduction(&reader, *term, item_text(phrase, *term),
                                                         phrase->position, clause->operation));
        }
    }
    return reductions;
}

static const IrExpression *read_integer(void *context, const Phrase *phrase, const Clause *clause) {
    const Reader *reader = context;
    return size_of(reader, f_resolve_integer(reader->lowering->scope,
                                             f_parse_phrase(reader->site->text, phrase),
                                             arena_format("the argument of '%s'", clause->name)));
}

static void refuse(void *context, Position position, const char *message) {
    (void)context;
    f_refuse(position, "%s", message);
}

IrLoopClauses f_lower_loop_clauses(FLowering *lowering, const FStatement *site) {
    const ClauseReader reader = {.directive = site->directive,
                                 .targets = lowering->shared->unit->targets,
                                 .context = &(Reader){lowering, site, NULL},
                                 .integer = read_integer,
                                 .refuse = refuse};
    IrLoopClauses clauses = read_loop_clauses(&reader);
    clauses.privates = f_lower_privates(lowering, site, CLAUSE_PRIVATE);
    clauses.reductions = f_lower_reductions(lowering, site);
    return clauses;
}

static void lower_cached(const Reader *reader, const FTerm *term, const Phrase *phrase,
                         bool is_read_only) {
    FLowering *lowering = reader->lowering;
    const FTerm *whole = term->kind == F_TERM_ELEMENT ? term->base : term;
    if (f_root_symbol(whole) == NULL)
        f_refuse(phrase->position, "'%s' in 'cache' must be a variable", phrase->text);
    bool is_copy = false;
    const FStorage storage =
        whole->rank > 0 ? f_materialize(lowering, whole, &is_copy) : (FStorage){0};
    if (storage.rank == 0 || is_copy || storage.length != NULL ||
        (term == whole ? storage.axes[storage.rank - 1].extent == NULL
                       : term->operands.count != storage.rank)) {
        remark(lowering->construct != NULL ? lowering->construct->procedure
                                           : lowering->function->name,
               phrase->position, "Not cached: %s is not a section of an array of numbers",
               phrase->text);
        return;
    }
    IrStatement *statement = ir_statement(IR_CACHE, phrase->position);
    IrSubscriptList subscripts = {0};
    for (uint8_t index = 0; index < storage.rank; index++) {
        const IrDimension *axis = &storage.axes[index];
        const Span span = term == whole ? (Span){axis->lower, axis->extent}
                                        : span_of(reader, term->operands.items[index], axis);
        LIST_APPEND(&subscripts,
                    (IrSubscript){span.first, axis->lower, axis->stride, axis->extent});
        LIST_APPEND(&statement->cache.lengths, span.length);
    }
    statement->cache.first = ir_at(ir_element(storage.base, subscripts), phrase->position);
    statement->cache.is_read_only = is_read_only;
    f_emit(lowering, statement);
}

void f_lower_cache(FLowering *lowering, const FStatement *site) {
    const Reader reader = {lowering, site, "cache"};
    FOR_EACH (clause, site->directive->clauses)
        FOR_EACH (argument, clause->arguments) {
            const FTermList terms = named_terms(&reader, &argument->phrase);
            FOR_EACH (term, terms)
                lower_cached(&reader, *term, &argument->phrase,
                             (clause->modifiers & MODIFIER_READONLY) != 0);
        }
}
