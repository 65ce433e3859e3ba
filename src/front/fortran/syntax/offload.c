/* Replaces each OpenMP directive among a source's statements by the OpenACC directives that it
 * stands for, so that no later step knows of OpenMP. One that is the host's becomes a comment
 * again, and the lines of the others are emptied, to keep them from gfortran. */
#include "front/directive/openmp.h"
#include "front/fortran/syntax/assembly.h"
#include "front/fortran/syntax/reading.h"

#include <string.h>

/* A directive that is open. One that governs a loop ends when `loops` are open again. */
typedef struct {
    OpenmpTranslation translation;
    size_t loops;
} Opening;

typedef struct {
    uint32_t end_label;
    bool is_concurrent;
} Loop;

typedef struct {
    FSource *source;
    LIST(FText *) kept;
    LIST(Opening) open;
    LIST(Loop) loops;
    StringList units;      /* the names of the open procedures */
    bool copied_an_atomic; /* the last one */
} Offload;

static Position locate(const void *text, size_t offset) {
    return f_text_position(text, offset);
}

static OpenmpPlace place_of(const Offload *offload) {
    return offload->open.count == 0
               ? OPENMP_ON_HOST
               : offload->open.items[offload->open.count - 1].translation.inside;
}

/* ---- Fortran's statements ---- */

static bool ends_with_loop(const Offload *offload) {
    const Opening *last =
        offload->open.count == 0 ? NULL : &offload->open.items[offload->open.count - 1];
    return last != NULL && last->translation.association == APPLIES_TO_LOOP &&
           last->loops >= offload->loops.count;
}

static void follow_loops(Offload *offload, const FText *text, const FReading *reading) {
    const FStatementKind kind = reading->statement->kind;
    const size_t before = offload->loops.count;
    if (reading->role == F_ROLE_OPENING &&
        (kind == F_DO || kind == F_DO_WHILE || kind == F_CONCURRENT))
        LIST_APPEND(&offload->loops, (Loop){reading->end_label, kind == F_CONCURRENT});
    while (text->label != 0 && offload->loops.count > 0 &&
           offload->loops.items[offload->loops.count - 1].end_label == text->label)
        offload->loops.count--;
    if (reading->role == F_ROLE_END && kind == F_DO && before > 0 && offload->loops.count == before)
        offload->loops.count--;
    while (ends_with_loop(offload))
        offload->open.count--;
}

/* The nesting reports what is left open at a unit's end. */
static void follow_statement(Offload *offload, const FText *text) {
    const FReading reading = f_read_statement(text, F_AMONG_INTERFACES, F_OTHER);
    if (reading.role == F_ROLE_HEADER && reading.statement->problem == NULL) {
        LIST_APPEND(&offload->units, reading.unit->name);
    } else if (reading.role == F_ROLE_UNIT_END) {
        offload->units.count -= offload->units.count > 0;
        offload->open.count = offload->loops.count = 0;
    }
    follow_loops(offload, text, &reading);
}

/* ---- Directives ---- */

static void keep_translation(Offload *offload, const FText *original, AccText translated) {
    FText *text = arena_copy(original, sizeof *original);
    text->text = translated.text;
    text->stretches.items = NULL;
    text->stretches.count = text->stretches.capacity = 0;
    FOR_EACH (piece, translated.pieces) {
        const size_t number = (size_t)(piece - translated.pieces.items) + 1;
        const size_t end = number < translated.pieces.count ? piece[1].offset : strlen(text->text);
        LIST_APPEND(&text->stretches,
                    (FStretch){(uint32_t)piece->offset, f_text_position(original, piece->origin)});
        FOR_EACH (line, original->stretches) {
            const size_t offset = line->offset + piece->offset - piece->origin;
            if (line->offset > piece->origin && offset < end)
                LIST_APPEND(&text->stretches, (FStretch){(uint32_t)offset, line->position});
        }
    }
    LIST_APPEND(&offload->kept, text);
}

static void keep_end(Offload *offload, const FText *original, const char *name) {
    AccText end = {.text = arena_format("end %s", name)};
    LIST_APPEND(&end.pieces, (TextPiece){0, strspn(original->text, " ")});
    keep_translation(offload, original, end);
}

static void empty_lines(Offload *offload, const FText *text) {
    for (uint32_t line = text->first_line; line <= text->last_line; line++)
        offload->source->lines.items[line].length = 0;
}

static void end_block(Offload *offload, const FText *text) {
    if (offload->open.count == 0 || ends_with_loop(offload)) {
        report_error(f_text_position(text, 0), "this OpenMP directive has no construct to end");
        return;
    }
    const OpenmpTranslation *opening = &offload->open.items[--offload->open.count].translation;
    for (size_t index = opening->directives.count; index-- > 0;)
        keep_end(offload, text, opening->directives.items[index].name);
}

static bool is_acc_atomic(const FText *text) {
    FCursor cursor = {.text = text, .end = text == NULL ? 0 : strlen(text->text)};
    return text != NULL && text->is_directive && !text->is_openmp && f_accept(&cursor, "atomic");
}

static bool is_in_concurrent(const Offload *offload) {
    FOR_EACH (loop, offload->loops)
        if (loop->is_concurrent && offload->source->options->stdpar)
            return true;
    return false;
}

/* A program for both models has both atomics on one statement. */
static void copy_atomic(Offload *offload, const FText *text, const FText *next,
                        OpenmpRequest request) {
    const FText *last =
        offload->kept.count > 0 ? offload->kept.items[offload->kept.count - 1] : NULL;
    request.place = is_in_concurrent(offload) ? OPENMP_IN_LOOP : request.place;
    const OpenmpTranslation translation = translate_openmp(&request);
    offload->copied_an_atomic =
        translation.directives.count > 0 && !is_acc_atomic(last) && !is_acc_atomic(next);
    if (offload->copied_an_atomic)
        keep_translation(offload, text, translation.directives.items[0]);
}

static void translate_opening(Offload *offload, FText *text, const FText *next,
                              const OpenmpRequest *request) {
    const OpenmpTranslation translation = translate_openmp(request);
    if (translation.fate == OPENMP_COPIED)
        copy_atomic(offload, text, next, *request);
    if (translation.fate != OPENMP_TAKEN)
        return;
    empty_lines(offload, text);
    text->waits_for_tasks = translation.waits_for_tasks;
    FOR_EACH (directive, translation.directives)
        keep_translation(offload, text, *directive);
    if (translation.association != APPLIES_TO_NOTHING)
        LIST_APPEND(&offload->open, (Opening){translation, offload->loops.count});
}

static void translate_directive(Offload *offload, FText *text, const FText *next) {
    const OpenmpRequest request = {.source = {.text = text->text,
                                              .is_fortran = true,
                                              .ignores_blanks = text->is_fixed_form,
                                              .locate = locate,
                                              .context = text},
                                   .place = place_of(offload),
                                   .next = next != NULL && next->is_openmp ? next->text : NULL,
                                   .procedure = offload->units.count > 0
                                                    ? offload->units.items[offload->units.count - 1]
                                                    : NULL};
    const OpenmpEnd end = openmp_end(&request);
    if (end == OPENMP_NO_END)
        translate_opening(offload, text, next, &request);
    else if (end == OPENMP_ENDS_ATOMIC && offload->copied_an_atomic)
        keep_end(offload, text, "atomic");
    else if (end == OPENMP_ENDS_BLOCK)
        end_block(offload, text);
    if (end == OPENMP_ENDS_BLOCK || end == OPENMP_ENDS_LOOP)
        empty_lines(offload, text);
}

void f_translate_offload(FSource *source) {
    Offload offload = {.source = source};
    for (size_t index = 0; index < source->statements.count; index++) {
        FText *text = source->statements.items[index];
        if (text->is_openmp) {
            translate_directive(
                &offload, text,
                index + 1 < source->statements.count ? source->statements.items[index + 1] : NULL);
            continue;
        }
        LIST_APPEND(&offload.kept, text);
        if (!text->is_directive)
            follow_statement(&offload, text);
    }
    source->statements.count = 0;
    FOR_EACH (text, offload.kept)
        LIST_APPEND(&source->statements, *text);
}
