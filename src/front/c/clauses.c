/* The arguments of all but data clauses: conditions and sizes, private variables, reductions and
 * the cache directive. */
#include "front/c/lower.h"
#include "front/directive/meaning.h"
#include "ir/build.h"

#include <string.h>

Marker read_marker(Lowering *lowering, CXCursor statement) {
    const CursorList parts = children_of(statement);
    Marker marker = {.site = site_of(lowering->front, statement), .cursor = statement};
    if (parts.count != 3)
        refuse_unreadable(lowering, statement);
    marker.operand_block = parts.items[1];
    marker.statement = parts.items[2];
    const CursorList casts = children_of(marker.operand_block);
    if (has_parse_errors(lowering->front, marker.operand_block, true))
        abandon(lowering);
    if (casts.count < marker.site->operands.count)
        refuse_unreadable(lowering, statement);
    for (size_t index = 0; index < marker.site->operands.count; index++)
        LIST_APPEND(&marker.operands, strip(last_operand(strip(casts.items[index]))));
    return marker;
}

CXCursor operand_for(const Marker *marker, const Phrase *phrase) {
    FOR_EACH (operand, marker->site->operands)
        if (operand->offset == phrase->offset && strcmp(operand->text, phrase->text) == 0)
            return marker->operands.items[operand - marker->site->operands.items];
    return clang_getNullCursor();
}

CXCursor integer_operand(Lowering *lowering, const Marker *marker, const Phrase *phrase,
                         const char *clause) {
    const CXCursor operand = operand_for(marker, phrase);
    if (is_null(operand) || !is_integer(type_of(operand)))
        refuse_at(lowering, phrase->position, "'%s' in '%s' is not an integer", phrase->text,
                  clause);
    return operand;
}

/* A construct's own clauses are evaluated by the host. */
static const IrExpression *lower_size(Lowering *lowering, const Marker *marker,
                                      const Phrase *phrase, const Clause *clause) {
    if (phrase == NULL || phrase->text == NULL || strcmp(phrase->text, "*") == 0)
        return NULL;
    if (marker->site == lowering->site)
        return host_integer(lowering, marker, phrase, clause);
    return convert(ir_int64(),
                   lower_value(lowering, integer_operand(lowering, marker, phrase, clause->name)));
}

static IrVariable *listed_variable(Lowering *lowering, CXCursor base, const Clause *clause,
                                   IrPrivate *item) {
    const bool is_member = kind_of(base) == CXCursor_MemberRefExpr;
    const IrExpression *place =
        is_member || is_variable(named_declaration(base)) ? lower_place(lowering, base) : NULL;
    if (place != NULL && place->kind == IR_VARIABLE)
        return place->variable;
    if (place != NULL && !is_member && place->kind == IR_ELEMENT && place->subscripts.count == 0 &&
        place->operands.items[0]->kind == IR_VARIABLE && !is_pointer_like(type_of(base))) {
        item->lower = ir_size(0); /* a reference */
        item->length = ir_size(1);
        return place->operands.items[0]->variable;
    }
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, place);
    bool is_outer = is_member;
    FOR_EACH (variable, mentioned)
        is_outer &= (*variable)->storage == IR_STORAGE_CAPTURED;
    if (!is_outer)
        refuse_at(lowering, item->position, "'%s' in '%s' must be a variable, or a section of one",
                  item->text, clause->name);
    return capture_member(lowering, place, base)->variable;
}

typedef struct {
    const IrExpression *lower, *length, *stride;
} Span;

typedef LIST(Span) SpanList;

/* One span for each dimension of a section that lies in one block of memory; else none. */
static SpanList lower_spans(Lowering *lowering, const Marker *marker, const Clause *clause,
                            const Designator *designator) {
    const CXCursor base = operand_for(marker, &designator->base);
    CXType type = type_of(base);
    SpanList spans = {0};
    FOR_EACH (bounds, designator->bounds) {
        if (!is_pointer_like(type))
            refuse_at(lowering, designator->whole.position,
                      "'%s' in '%s' has more subscripts than dimensions", designator->whole.text,
                      clause->name);
        if (spans.count > 0 && !is_array(type))
            return (SpanList){0};
        Span span = {lower_size(lowering, marker, &bounds->lower, clause),
                     bounds->is_single ? ir_size(1)
                                       : lower_size(lowering, marker, &bounds->length, clause),
                     flat_count(lowering, target_of(type), base)};
        span.lower = span.lower != NULL ? span.lower : ir_size(0);
        if (span.length == NULL && !is_array(type))
            refuse_at(lowering, designator->whole.position, "the section of '%s' needs a length",
                      designator->base.text);
        if (span.length == NULL)
            span.length = size_difference(array_extent(lowering, type, base), span.lower);
        LIST_APPEND(&spans, span);
        type = target_of(type);
    }
    return spans;
}

static IrPrivate lower_private(Lowering *lowering, const Marker *marker, const Clause *clause,
                               const Phrase *phrase) {
    const Designator designator =
        read_designator(&lowering->front->source, marker->site, clause, phrase);
    IrPrivate item = {.text = phrase->text, .position = phrase->position};
    item.variable = listed_variable(lowering, operand_for(marker, &designator.base), clause, &item);
    const SpanList spans = lower_spans(lowering, marker, clause, &designator);
    if (spans.count < designator.bounds.count)
        refuse_at(lowering, phrase->position, "'%s' in '%s' is not one block of memory",
                  phrase->text, clause->name);
    FOR_EACH (span, spans) {
        const IrExpression *start = size_product(span->lower, span->stride);
        const IrExpression *length = size_product(span->length, span->stride);
        if (span != spans.items) { /* it replaces the last row of the dimension before */
            start = size_sum(item.lower, start);
            length = size_sum(size_difference(item.length, span[-1].stride), length);
        }
        item.lower = start;
        item.length = length;
    }
    return item;
}

IrPrivateList lower_privates(Lowering *lowering, const Marker *marker, ClauseKind kind) {
    IrPrivateList items = {0};
    FOR_EACH (clause, marker->site->directive->clauses) {
        for (size_t index = 0; clause->kind == kind && index < clause->arguments.count; index++) {
            const IrPrivate item =
                lower_private(lowering, marker, clause, &clause->arguments.items[index].phrase);
            if (item.variable->storage != IR_STORAGE_CONSTANT) /* a copy would be the same */
                LIST_APPEND(&items, item);
        }
    }
    return items;
}

IrReductionList lower_reductions(Lowering *lowering, const Marker *marker) {
    IrReductionList reductions = {0};
    FOR_EACH (clause, marker->site->directive->clauses) {
        if (clause->kind != CLAUSE_REDUCTION)
            continue;
        FOR_EACH (argument, clause->arguments) {
            const IrPrivate item = lower_private(lowering, marker, clause, &argument->phrase);
            LIST_APPEND(&reductions, (IrReduction){item, clause->operation, false});
        }
    }
    return reductions;
}

typedef struct {
    Lowering *lowering;
    const Marker *marker;
} Reading;

static const IrExpression *read_integer(void *context, const Phrase *phrase, const Clause *clause) {
    const Reading *reading = context;
    return lower_size(reading->lowering, reading->marker, phrase, clause);
}

static void refuse_argument(void *context, Position position, const char *message) {
    refuse_at(((const Reading *)context)->lowering, position, "%s", message);
}

static const IrExpression *read_condition(void *context, const Phrase *phrase,
                                          const Clause *clause) {
    const Reading *reading = context;
    Lowering *lowering = reading->lowering;
    const CXType type = type_of(operand_for(reading->marker, phrase));
    if (type.kind == CXType_Void ||
        (type.kind == CXType_Record && !lowering->front->options.is_cplusplus))
        refuse_at(lowering, clause->position, "'%s' in '%s' is not a condition", phrase->text,
                  clause->name);
    const char *text = arena_format("(%s) ? 1 : 0", phrase->text);
    if (clause->kind == CLAUSE_IF)
        reading->marker->site->condition = text;
    return host_value(lowering, text, ir_int64(), false);
}

static const IrExpression *read_device(void *context) {
    return host_value(((const Reading *)context)->lowering, "gangway_on_gpu()", ir_int64(), false);
}

static ClauseReader reader_for(Reading *reading) {
    return (ClauseReader){reading->marker->site->directive,
                          reading->lowering->front->unit->targets,
                          reading,
                          read_integer,
                          refuse_argument,
                          read_condition,
                          read_device};
}

void lower_construct_clauses(Lowering *lowering, const Marker *marker) {
    Reading reading = {lowering, marker};
    const ClauseReader reader = reader_for(&reading);
    read_construct_clauses(&reader, lowering->construct);
}

IrLoopClauses lower_loop_clauses(Lowering *lowering, const Marker *marker) {
    Reading reading = {lowering, marker};
    const ClauseReader reader = reader_for(&reading);
    IrLoopClauses clauses = read_loop_clauses(&reader);
    clauses.privates = lower_privates(lowering, marker, CLAUSE_PRIVATE);
    clauses.reductions = lower_reductions(lowering, marker);
    return clauses;
}

static void lower_cached(Lowering *lowering, const Marker *marker, const Clause *clause,
                         const Phrase *phrase) {
    const Designator designator =
        read_designator(&lowering->front->source, marker->site, clause, phrase);
    const CXCursor base = operand_for(marker, &designator.base);
    IrStatement *statement = ir_statement(IR_CACHE, phrase->position);
    statement->cache.is_read_only = (clause->modifiers & MODIFIER_READONLY) != 0;
    const IrExpression *array = lower_value(lowering, base);
    const SpanList spans = is_pointer_like(type_of(base))
                               ? lower_spans(lowering, marker, clause, &designator)
                               : (SpanList){0};
    IrSubscriptList subscripts = {0};
    FOR_EACH (span, spans) {
        LIST_APPEND(&subscripts, (IrSubscript){.index = span->lower, .stride = span->stride});
        LIST_APPEND(&statement->cache.lengths, span->length);
    }
    if (spans.count == 0) {
        remark(lowering_name(lowering), phrase->position,
               "Not cached: %s is not a section of one block of memory", phrase->text);
        return;
    }
    statement->cache.first = ir_at(ir_element(array, subscripts), phrase->position);
    emit(lowering, statement);
}

void lower_cache(Lowering *lowering, const Marker *marker) {
    FOR_EACH (clause, marker->site->directive->clauses)
        FOR_EACH (argument, clause->arguments)
            lower_cached(lowering, marker, clause, &argument->phrase);
}
