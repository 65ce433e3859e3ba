/* The table of the OpenMP clauses that have a translation. Their arguments stay the user's text. */
#include "front/directive/openmp_text.h"

#include <glib.h>
#include <string.h>

typedef struct OpenmpClause OpenmpClause;

/* A clause's place in the text: its name, and what its parentheses hold. */
typedef struct {
    const OpenmpClause *form;
    size_t start, first, end;
} Written;

struct OpenmpClause {
    const char *name;
    uint32_t kinds;                                            /* a set of OpenmpKind */
    void (*translate)(Translator *translator, Written clause); /* null: it changes no result */
    const char *counterpart;
};

/* The first of the stops outside brackets and quotes, or else the bracket or end that comes. */
static size_t find_stop(const char *text, size_t at, const char *stops) {
    for (size_t depth = 0; text[at] != '\0'; at++) {
        const char *closing = strchr("'\"", text[at]) ? strchr(text + at + 1, text[at]) : NULL;
        if (closing != NULL)
            at = (size_t)(closing - text);
        else if (text[at] == ':' && text[at + 1] == ':')
            at++;
        else if (strchr("([", text[at]) != NULL)
            depth++;
        else if (depth > 0)
            depth -= strchr(")]", text[at]) != NULL;
        else if (strchr(")]", text[at]) != NULL || strchr(stops, text[at]) != NULL)
            break;
    }
    return at;
}

static void put_clause(Translator *translator, size_t part, const char *opening, Written clause) {
    AccText *text = &translator->parts[part];
    openmp_put(text, " ", clause.start);
    openmp_put(text, opening, clause.start);
    openmp_put(
        text,
        arena_format("%.*s)", (int)(clause.end - clause.first), translator->text + clause.first),
        clause.first);
}

static void rename_clause(Translator *translator, Written clause) {
    put_clause(translator, 0, arena_format("%s(", clause.form->counterpart), clause);
}

static void keep_word(Translator *translator, Written clause) {
    openmp_put(&translator->parts[0], arena_format(" %s", clause.form->name), clause.start);
}

static void use_device(Translator *translator, Written clause) {
    put_clause(translator, 1, "use_device(", clause);
    translator->is_needed[1] = true;
}

/* Running at once is allowed, provided that the tasks that it may depend on are done. */
static void depend(Translator *translator, Written clause) {
    translator->waits_for_tasks = true;
    if (!translator->request->source.is_fortran)
        openmp_fail(translator, clause.start, "OpenMP's 'depend' is supported only in Fortran");
}

/* Only that of a target directive can be observed. */
static void condition(Translator *translator, Written clause) {
    const size_t colon = find_stop(translator->text, clause.first, ":?");
    translator->at = clause.first;
    if (translator->text[colon] == ':' && !openmp_accept(translator, "target"))
        return;
    clause.first = translator->text[colon] == ':' ? colon + 1 : clause.first;
    for (size_t part = 0; part < COUNT_OF(translator->parts); part++)
        if (translator->parts[part].name != NULL)
            put_clause(translator, part, "if(", clause);
}

static void default_sharing(Translator *translator, Written clause) {
    translator->at = clause.first;
    if (!openmp_accept(translator, "shared") && !openmp_accept(translator, "none"))
        openmp_fail(translator, clause.first, "on a device, 'default' takes 'shared' or 'none'");
}

static void motion(Translator *translator, Written clause) {
    if (find_stop(translator->text, clause.first, ":") != clause.end)
        openmp_fail(translator, clause.first, "OpenMP's modifiers of '%s' are not supported",
                    clause.form->name);
    rename_clause(translator, clause);
    translator->is_needed[0] = true;
}

/* ---- map ---- */

enum { STRUCTURED = OMP_DATA | OMP_TARGET | OMP_TARGET_LOOP };

typedef struct {
    const char *name;
    uint32_t kinds;
    const char *counterpart;
    bool copies, finalizes;
} MapType;

static const MapType map_types[] = {
    {"tofrom", STRUCTURED, "copy", true, false},
    {"tofrom", OMP_ENTER, "copyin", true, false},
    {"tofrom", OMP_EXIT, "copyout", true, false},
    {"to", STRUCTURED | OMP_ENTER, "copyin", true, false},
    {"from", STRUCTURED | OMP_EXIT, "copyout", true, false},
    {"alloc", STRUCTURED | OMP_ENTER, "create", false, false},
    {"release", OMP_EXIT, "delete", false, false},
    {"delete", OMP_EXIT, "delete", false, true},
};

static const MapType *accept_map_type(Translator *translator) {
    for (const MapType *type = map_types; type < map_types + COUNT_OF(map_types); type++)
        if ((type->kinds & translator->kind) != 0 && openmp_accept(translator, type->name))
            return type;
    return NULL;
}

/* map: "map" "(" [ { modifier [ "," ] } [ type ] ":" ] variables ")" */
static void map(Translator *translator, Written clause) {
    const size_t colon = find_stop(translator->text, clause.first, ":");
    const MapType *type = map_types;
    while ((type->kinds & translator->kind) == 0)
        type++;
    bool is_always = false;
    bool is_present = false;
    for (translator->at = clause.first; colon != clause.end && openmp_peek(translator) != ':';) {
        const MapType *named = accept_map_type(translator);
        const char *word = translator->text + translator->at;
        if (named != NULL) {
            type = named;
        } else if (openmp_accept(translator, "always")) {
            is_always = true;
        } else if ((translator->kind & STRUCTURED) != 0 && openmp_accept(translator, "present")) {
            is_present = true;
        } else if (*word == ',') {
            translator->at++;
        } else if (!openmp_accept(translator, "close")) {
            openmp_fail(translator, translator->at, "'%.*s' in 'map' is not supported on '%s'",
                        (int)strcspn(word, " ,:("), word, translator->name);
            return;
        }
    }
    clause.first = colon != clause.end ? colon + 1 : clause.first;
    if (is_present)
        put_clause(translator, 0, "present(", clause);
    if (!is_present || is_always)
        put_clause(
            translator, type->finalizes,
            arena_format("%s(%s", type->counterpart, is_always && type->copies ? "always:" : ""),
            clause);
    translator->is_needed[type->finalizes] = true;
}

/* ---- The table ---- */

enum {
    TARGETS = OMP_TARGET | OMP_TARGET_LOOP,
    LOOPS = OMP_TARGET_LOOP | OMP_LOOP,
    TASKS = TARGETS | OMP_ENTER | OMP_EXIT | OMP_UPDATE,
    ANY_REGION = TARGETS | OMP_TEAMS | OMP_LOOP,
};

/* A name comes before any name that begins it. */
static const OpenmpClause clauses[] = {
    {"map", STRUCTURED | OMP_ENTER | OMP_EXIT, map, NULL},
    {"to", OMP_UPDATE, motion, "device"},
    {"from", OMP_UPDATE, motion, "self"},
    {"use_device_addr", OMP_DATA, use_device, NULL},
    {"use_device_ptr", OMP_DATA, use_device, NULL},
    {"is_device_ptr", TARGETS, rename_clause, "deviceptr"},
    {"has_device_addr", TARGETS, rename_clause, "deviceptr"},
    {"if", TASKS | OMP_DATA, condition, NULL},
    {"if", OMP_TEAMS | OMP_LOOP, NULL, NULL},
    {"private", TARGETS | OMP_LOOP, rename_clause, "private"},
    {"firstprivate", TARGETS, rename_clause, "firstprivate"},
    {"reduction", TARGETS | OMP_LOOP, rename_clause, "reduction"},
    {"collapse", LOOPS, rename_clause, "collapse"},
    {"depend", TASKS, depend, NULL},
    {"default", ANY_REGION, default_sharing, NULL},
    {"nowait", TASKS, NULL, NULL},
    {"shared", ANY_REGION, NULL, NULL},
    {"num_teams", ANY_REGION, NULL, NULL},
    {"thread_limit", ANY_REGION, NULL, NULL},
    {"num_threads", LOOPS, NULL, NULL},
    {"schedule", LOOPS, NULL, NULL},
    {"dist_schedule", LOOPS, NULL, NULL},
    {"simdlen", LOOPS, NULL, NULL},
    {"bind", LOOPS, NULL, NULL},
    {"proc_bind", LOOPS, NULL, NULL},
    {"order", LOOPS, NULL, NULL},
    {"read", OMP_ATOMIC, keep_word, NULL},
    {"write", OMP_ATOMIC, keep_word, NULL},
    {"update", OMP_ATOMIC, keep_word, NULL},
    {"capture", OMP_ATOMIC, keep_word, NULL},
    {"relaxed", OMP_ATOMIC, NULL, NULL},
    {"hint", OMP_ATOMIC, NULL, NULL},
};

/* Fixed form may run a clause with no arguments into the next one. */
static const OpenmpClause *accept_clause(Translator *translator) {
    for (const OpenmpClause *form = clauses; form < clauses + COUNT_OF(clauses); form++) {
        Translator ahead = *translator;
        const bool takes_arguments = form->kinds != OMP_ATOMIC && strcmp(form->name, "nowait") != 0;
        if ((form->kinds & translator->kind) != 0 && openmp_accept(&ahead, form->name) &&
            (!takes_arguments || openmp_peek(&ahead) == '(')) {
            translator->at = ahead.at;
            return form;
        }
    }
    return NULL;
}

static void refuse_clause(Translator *translator) {
    const char *word = translator->text + translator->at;
    const size_t length = MAX(strcspn(word, " \t(,"), 1);
    openmp_fail(translator, translator->at, "the clause '%.*s' is not supported on OpenMP's '%s'",
                (int)length, word, translator->name);
    translator->at += length;
}

void translate_openmp_clauses(Translator *translator) {
    while (openmp_peek(translator) != '\0') {
        if (translator->text[translator->at] == ',') {
            translator->at++;
            continue;
        }
        Written clause = {.start = translator->at};
        clause.form = accept_clause(translator);
        if (clause.form == NULL)
            refuse_clause(translator);
        size_t next = translator->at;
        if (openmp_peek(translator) == '(') {
            clause.first = translator->at + 1;
            clause.end = find_stop(translator->text, clause.first, "");
            next = clause.end + 1;
            if (translator->text[clause.end] != ')') {
                openmp_fail(translator, translator->at, "this clause is not closed: expected ')'");
                return;
            }
        }
        if (clause.form != NULL && clause.form->translate != NULL)
            clause.form->translate(translator, clause);
        translator->at = next;
    }
}
