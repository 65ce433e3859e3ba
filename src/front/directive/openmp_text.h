/* What the two halves of the translation of OpenMP share. */
#ifndef GANGWAY_FRONT_DIRECTIVE_OPENMP_TEXT_H
#define GANGWAY_FRONT_DIRECTIVE_OPENMP_TEXT_H

#include "front/directive/openmp.h"

/* The directives, as far as their clauses differ. */
typedef enum {
    OMP_DATA = 1 << 0,
    OMP_ENTER = 1 << 1,
    OMP_EXIT = 1 << 2,
    OMP_UPDATE = 1 << 3,
    OMP_TARGET = 1 << 4,
    OMP_TARGET_LOOP = 1 << 5,
    OMP_TEAMS = 1 << 6, /* this and the next stand inside a target region */
    OMP_LOOP = 1 << 7,
    OMP_ATOMIC = 1 << 8,
    OMP_DECLARE = 1 << 9,
} OpenmpKind;

typedef struct {
    const OpenmpRequest *request;
    const char *text;
    size_t at;
    const char *name; /* of the directive, for messages */
    OpenmpKind kind;
    /* Those clauses go to the second that OpenACC cannot have on the first. */
    AccText parts[2];
    bool is_needed[2];
    bool waits_for_tasks, has_failed;
} Translator;

/* These skip blanks first. A blank in the words stands for any number of blanks, which in Fortran
 * may be none. */
bool openmp_accept(Translator *translator, const char *words);
char openmp_peek(Translator *translator);

void openmp_fail(Translator *translator, size_t offset, const char *format, ...) PRINTF_LIKE(3, 4);

/* Appends text that stands for what is at `origin`. */
void openmp_put(AccText *part, const char *text, size_t origin);

/* From the cursor to the end. */
void translate_openmp_clauses(Translator *translator);

#endif
