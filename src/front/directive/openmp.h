/* OpenMP's data directives and target loops, in any language, as the OpenACC directives that mean
 * the same. A front end finds the directives and knows what stands round each. */
#ifndef GANGWAY_FRONT_DIRECTIVE_OPENMP_H
#define GANGWAY_FRONT_DIRECTIVE_OPENMP_H

#include "front/directive/directive.h"

typedef enum {
    OPENMP_ON_HOST,
    OPENMP_IN_TEAM,  /* in a target region of one team */
    OPENMP_IN_TEAMS, /* in a league's, outside its loops */
    OPENMP_IN_LOOP,  /* of a device */
} OpenmpPlace;

/* From `offset` on, a translation's bytes stand for those from `origin` on in the user's text. */
typedef struct {
    size_t offset, origin;
} TextPiece;

typedef struct {
    const char *name; /* "exit data" */
    const char *text; /* all that follows `acc` */
    LIST(TextPiece) pieces;
} AccText;

typedef enum {
    OPENMP_LEFT,   /* to the host compiler */
    OPENMP_COPIED, /* an atomic, which host threads need too */
    OPENMP_TAKEN,  /* from the host compiler; after an error too */
} OpenmpFate;

typedef struct {
    OpenmpFate fate;
    Association association;
    OpenmpPlace inside;       /* what it governs */
    LIST(AccText) directives; /* none, one or two, of which the first is the outer */
    bool waits_for_tasks;     /* it has a depend clause */
} OpenmpTranslation;

typedef struct {
    DirectiveSource source; /* its text is what follows `omp` */
    OpenmpPlace place;
    const char *next;      /* the text of a directive that follows at once, or null */
    const char *procedure; /* round it, or null */
} OpenmpRequest;

/* Reports each directive and clause that concerns a device and has no translation. */
OpenmpTranslation translate_openmp(const OpenmpRequest *request);

/* For Fortran: what a directive that starts with `end` closes, without translating it. */
typedef enum {
    OPENMP_NO_END,
    OPENMP_ENDS_BLOCK,
    OPENMP_ENDS_LOOP,
    OPENMP_ENDS_ATOMIC,
    OPENMP_ENDS_HOST
} OpenmpEnd;
OpenmpEnd openmp_end(const OpenmpRequest *request);

#endif
