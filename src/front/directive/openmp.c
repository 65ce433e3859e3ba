/* The table of the OpenMP directives that concern a device, and the reading of their names. */
#include "front/directive/openmp_text.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>

typedef struct {
    const char *words; /* `do` is `for` in C */
    OpenmpKind kind;
    const char *first, *second; /* OpenACC's names */
    OpenmpPlace inside;
} OpenmpForm;

#define TARGET_LOOP(words)                                                                         \
    { "target " words, OMP_TARGET_LOOP, "parallel loop", NULL, OPENMP_IN_LOOP }
#define LOOP(words)                                                                                \
    { words, OMP_LOOP, "loop", NULL, OPENMP_IN_LOOP }

/* A name comes before any name that begins it. One with no kind is refused. */
static const OpenmpForm forms[] = {
    {"target data", OMP_DATA, "data", "host_data", OPENMP_ON_HOST},
    {"target enter data", OMP_ENTER, "enter data", NULL, OPENMP_ON_HOST},
    {"target exit data", OMP_EXIT, "exit data", "exit data", OPENMP_ON_HOST},
    {"target update", OMP_UPDATE, "update", NULL, OPENMP_ON_HOST},
    TARGET_LOOP("teams distribute parallel do simd"),
    TARGET_LOOP("teams distribute parallel do"),
    TARGET_LOOP("teams distribute simd"),
    TARGET_LOOP("teams distribute"),
    TARGET_LOOP("teams loop"),
    TARGET_LOOP("parallel do simd"),
    TARGET_LOOP("parallel do"),
    TARGET_LOOP("parallel loop"),
    TARGET_LOOP("simd"),
    TARGET_LOOP("loop"),
    {.words = "target teams workdistribute"},
    {.words = "target parallel"},
    {"target teams", OMP_TARGET, "parallel", NULL, OPENMP_IN_TEAMS},
    {"target", OMP_TARGET, "parallel", NULL, OPENMP_IN_TEAM},
    {"declare target", OMP_DECLARE, "routine", NULL, OPENMP_ON_HOST},
    {.words = "begin declare target"},
    {.words = "declare mapper"},
    {.words = "requires unified_shared_memory"},
    {.words = "requires unified_address"},
    {.words = "requires reverse_offload"},
    {.words = "interop"},
    {.words = "dispatch"},
    {.words = "metadirective"},
    {"atomic", OMP_ATOMIC, "atomic", NULL, OPENMP_ON_HOST},
    LOOP("teams distribute parallel do simd"),
    LOOP("teams distribute parallel do"),
    LOOP("teams distribute simd"),
    LOOP("teams distribute"),
    LOOP("teams loop"),
    {"teams", OMP_TEAMS, NULL, NULL, OPENMP_IN_TEAMS},
    LOOP("distribute parallel do simd"),
    LOOP("distribute parallel do"),
    LOOP("distribute simd"),
    LOOP("distribute"),
    LOOP("parallel do simd"),
    LOOP("parallel do"),
    LOOP("parallel loop"),
    LOOP("simd"),
    LOOP("loop"),
};

enum { MOVES_DATA = OMP_DATA | OMP_ENTER | OMP_EXIT | OMP_UPDATE };

/* ---- Text ---- */

char openmp_peek(Translator *translator) {
    while (isspace((unsigned char)translator->text[translator->at]))
        translator->at++;
    return translator->text[translator->at];
}

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

bool openmp_accept(Translator *translator, const char *words) {
    const DirectiveSource *source = &translator->request->source;
    Translator ahead = *translator;
    openmp_peek(&ahead);
    for (; *words != '\0'; words++) {
        if (*words == ' ' || source->ignores_blanks)
            openmp_peek(&ahead);
        const char letter = ahead.text[ahead.at];
        if (*words != ' ' &&
            (source->is_fortran ? tolower((unsigned char)letter) : letter) != *words)
            return false;
        ahead.at += *words != ' ';
    }
    if (is_in_word(ahead.text[ahead.at]) && !source->ignores_blanks)
        return false;
    translator->at = ahead.at;
    return true;
}

void openmp_fail(Translator *translator, size_t offset, const char *format, ...) {
    const DirectiveSource *source = &translator->request->source;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(format, arguments);
    va_end(arguments);
    if (translator->kind != OMP_ATOMIC || translator->request->place != OPENMP_ON_HOST)
        report_error(source->locate(source->context, offset), "%s", text);
    translator->has_failed = true;
}

void openmp_put(AccText *part, const char *text, size_t origin) {
    const char *before = part->text != NULL ? part->text : "";
    LIST_APPEND(&part->pieces, (TextPiece){strlen(before), origin});
    part->text = arena_format("%s%s", before, text);
}

/* ---- Names ---- */

static const char *spelling(const Translator *translator, const OpenmpForm *form) {
    const char *word = strstr(form->words, "parallel do");
    return word == NULL || translator->request->source.is_fortran
               ? form->words
               : arena_format("%.*sparallel for%s", (int)(word - form->words), form->words,
                              word + strlen("parallel do"));
}

static const OpenmpForm *accept_form(Translator *translator) {
    for (const OpenmpForm *form = forms; form < forms + COUNT_OF(forms); form++) {
        translator->name = spelling(translator, form);
        if (openmp_accept(translator, translator->name))
            return form;
    }
    openmp_peek(translator);
    const char *word = translator->text + translator->at;
    translator->name = arena_string(word, strcspn(word, " \t("));
    return NULL;
}

static bool is_hosts(const OpenmpForm *form, OpenmpPlace place) {
    return place == OPENMP_ON_HOST && (form == NULL || (form->kind & (OMP_TEAMS | OMP_LOOP)) != 0);
}

static Association association_of(OpenmpKind kind) {
    if (kind & (OMP_TARGET_LOOP | OMP_LOOP))
        return APPLIES_TO_LOOP;
    return kind & (OMP_DATA | OMP_TARGET | OMP_TEAMS | OMP_ATOMIC) ? APPLIES_TO_STATEMENT
                                                                   : APPLIES_TO_NOTHING;
}

static bool precedes_teams(const OpenmpRequest *request) {
    Translator next = {.request = request, .text = request->next};
    return request->next != NULL && openmp_accept(&next, "teams");
}

/* What OpenACC must be told, and OpenMP need not. */
static const char *implied_clauses(const OpenmpRequest *request, const OpenmpForm *form,
                                   OpenmpPlace inside) {
    if (form->kind & (OMP_TARGET | OMP_TARGET_LOOP))
        return inside == OPENMP_IN_TEAM ? " " OPENMP_CLAUSE " num_gangs(1)" : " " OPENMP_CLAUSE;
    if (form->kind == OMP_LOOP) {
        const bool is_of_one_team =
            request->place == OPENMP_IN_TEAM ||
            (request->place == OPENMP_IN_TEAMS && (form->words[0] == 'p' || form->words[0] == 's'));
        return is_of_one_team ? " vector" : "";
    }
    return form->kind == OMP_UPDATE ? " if_present" : form->kind == OMP_DECLARE ? " seq" : "";
}

/* A variable would need a copy that map clauses still move, which OpenACC's declare does not give.
 */
static void check_declared(Translator *translator, size_t start) {
    const char *procedure = translator->request->procedure;
    if (procedure != NULL && !openmp_accept(translator, "to"))
        openmp_accept(translator, "enter");
    if (procedure != NULL && openmp_peek(translator) == '(') {
        translator->at++;
        if (openmp_accept(translator, procedure) && openmp_peek(translator) == ')')
            translator->at++;
    }
    if (!translator->request->source.is_fortran || openmp_peek(translator) != '\0')
        openmp_fail(translator, start,
                    "OpenMP's 'declare target' is supported only in a Fortran procedure, for that "
                    "procedure; map a variable with 'target enter data'");
}

static void start_parts(Translator *translator, const OpenmpForm *form, OpenmpPlace inside,
                        size_t start) {
    const char *const names[] = {form->first, form->second};
    const char *const clauses[] = {implied_clauses(translator->request, form, inside),
                                   form->kind == OMP_DATA ? " if_present" : " finalize"};
    for (size_t index = 0; index < COUNT_OF(names) && names[index] != NULL; index++) {
        translator->parts[index].name = names[index];
        openmp_put(&translator->parts[index], arena_format("%s%s", names[index], clauses[index]),
                   start);
    }
    translator->is_needed[0] = form->first != NULL && (form->kind & MOVES_DATA) == 0;
}

OpenmpTranslation translate_openmp(const OpenmpRequest *request) {
    Translator translator = {.request = request, .text = request->source.text};
    openmp_peek(&translator);
    const size_t start = translator.at;
    const OpenmpForm *form = accept_form(&translator);
    if (is_hosts(form, request->place))
        return (OpenmpTranslation){.fate = OPENMP_LEFT};
    if (form == NULL || form->kind == 0) {
        openmp_fail(&translator, start, "OpenMP's '%s' is not supported %s", translator.name,
                    form == NULL ? "in a target region" : "with -mp=gpu");
        return (OpenmpTranslation){.fate = OPENMP_TAKEN};
    }
    OpenmpTranslation result = {form->kind == OMP_ATOMIC ? OPENMP_COPIED : OPENMP_TAKEN,
                                association_of(form->kind), .inside = form->inside};
    if (form->inside == OPENMP_IN_TEAM && precedes_teams(request))
        result.inside = OPENMP_IN_TEAMS;
    translator.kind = form->kind;
    start_parts(&translator, form, result.inside, start);
    if (form->kind == OMP_DECLARE)
        check_declared(&translator, start);
    else
        translate_openmp_clauses(&translator);
    if ((form->kind & MOVES_DATA) != 0 && !translator.has_failed && !translator.is_needed[0] &&
        !translator.is_needed[1])
        openmp_fail(&translator, start, "'%s' needs a %s clause", translator.name,
                    form->kind == OMP_UPDATE ? "'to' or 'from'" : "'map'");
    for (size_t index = 0; !translator.has_failed && index < COUNT_OF(translator.parts); index++)
        if (translator.is_needed[index])
            LIST_APPEND(&result.directives, translator.parts[index]);
    result.waits_for_tasks = translator.waits_for_tasks;
    return result;
}

OpenmpEnd openmp_end(const OpenmpRequest *request) {
    Translator translator = {.request = request, .text = request->source.text};
    openmp_peek(&translator);
    if (g_ascii_strncasecmp(translator.text + translator.at, "end", strlen("end")) != 0)
        return OPENMP_NO_END;
    translator.at += strlen("end");
    const OpenmpForm *form = accept_form(&translator);
    if (is_hosts(form, request->place))
        return OPENMP_ENDS_HOST;
    if (form != NULL && form->kind == OMP_ATOMIC)
        return OPENMP_ENDS_ATOMIC;
    return form != NULL && association_of(form->kind) == APPLIES_TO_STATEMENT ? OPENMP_ENDS_BLOCK
                                                                              : OPENMP_ENDS_LOOP;
}
