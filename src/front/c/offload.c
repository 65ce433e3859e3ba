/* Rewrites the preprocessed text before anything else reads it: OpenMP's directives for a device
 * become OpenACC's, and OpenACC's own go if they were not asked for. Lines keep their numbers. */
#include "front/c/front.h"
#include "front/c/source.h"
#include "front/directive/openmp.h"

#include <string.h>

/* A directive whose statement ends before the token `end`. */
typedef struct {
    OpenmpPlace inside;
    size_t end;
} Opening;

typedef struct {
    const Source *source;
    size_t text_offset;
} Locator;

static Position locate(const void *context, size_t offset) {
    const Locator *locator = context;
    return source_position(locator->source, locator->text_offset + offset);
}

/* What follows `omp`, or null. */
static const char *openmp_text(const Source *source, const Aside *aside) {
    static const char sentinel[] = "#pragma omp ";
    const bool is_directive = aside < source->asides.items + source->asides.count &&
                              aside->kind == ASIDE_PRAGMA &&
                              g_str_has_prefix(aside->text, sentinel);
    return is_directive ? aside->text + strlen(sentinel) : NULL;
}

static OpenmpTranslation translate_pragma(const Source *source, const Aside *aside,
                                          OpenmpPlace place) {
    const char *text = openmp_text(source, aside);
    const char *next = openmp_text(source, aside + 1);
    const bool is_next_at_once =
        next != NULL && token_from(source, aside[1].offset) == token_from(source, aside->offset);
    const bool is_next_in_braces =
        next != NULL && token_is(source, token_from(source, aside->offset), "{") &&
        token_from(source, aside[1].offset) == token_from(source, aside->offset) + 1;
    return translate_openmp(&(OpenmpRequest){
        .source = {.text = text,
                   .locate = locate,
                   .context = &(Locator){source, aside->offset + (size_t)(text - aside->text)}},
        .place = place,
        .next = is_next_at_once || is_next_in_braces ? next : NULL});
}

static void put_directives(GString *result, const Source *source, const Aside *aside,
                           const OpenmpTranslation *translation) {
    FOR_EACH (directive, translation->directives) {
        if (directive > translation->directives.items) {
            const Position position = source_position(source, aside->offset);
            g_autofree char *file = g_strescape(position.file, NULL);
            g_string_append_printf(result, "\n# %u \"%s\"\n", position.line, file);
        }
        g_string_append_printf(result, "#pragma acc %s", directive->text);
    }
}

/* An atomic of the host's comes back as OpenMP's in the host text, and a device may call it too. */
static const char *translate_pragmas(const char *text, size_t *length) {
    const Source source = scan_source(text, *length);
    g_autoptr(GString) result = g_string_new("");
    LIST(Opening) open = {0};
    size_t copied = 0;
    FOR_EACH (aside, source.asides) {
        if (openmp_text(&source, aside) == NULL)
            continue;
        const size_t token = token_from(&source, aside->offset);
        while (open.count > 0 && open.items[open.count - 1].end <= token)
            open.count--;
        const OpenmpTranslation translation = translate_pragma(
            &source, aside, open.count > 0 ? open.items[open.count - 1].inside : OPENMP_ON_HOST);
        if (translation.fate == OPENMP_LEFT ||
            (translation.fate == OPENMP_COPIED && translation.directives.count == 0))
            continue;
        g_string_append_len(result, text + copied, (gssize)(aside->offset - copied));
        put_directives(result, &source, aside, &translation);
        copied = aside->offset + strcspn(text + aside->offset, "\n");
        if (translation.fate == OPENMP_TAKEN && translation.association != APPLIES_TO_NOTHING)
            LIST_APPEND(&open, (Opening){translation.inside, statement_end(&source, token)});
    }
    g_string_append_len(result, text + copied, (gssize)(*length - copied));
    *length = result->len;
    return arena_string(result->str, result->len);
}

static const char *without_acc(const char *text, size_t length) {
    char *copy = arena_string(text, length);
    for (char *line = copy; line < copy + length; line += strcspn(line, "\n") + 1)
        if (directive_text(line) != NULL)
            memset(line, ' ', strcspn(line, "\n"));
    return copy;
}

const char *c_choose_directives(const char *text, size_t *length, bool takes_acc,
                                bool takes_openmp) {
    if (!takes_acc)
        text = without_acc(text, *length);
    return takes_openmp ? translate_pragmas(text, length) : text;
}
