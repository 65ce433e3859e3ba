/* What clauses mean in the IR, in any language. A front end supplies their arguments. */
#ifndef GANGWAY_FRONT_DIRECTIVE_MEANING_H
#define GANGWAY_FRONT_DIRECTIVE_MEANING_H

#include "front/directive/directive.h"

/* Each function may give up in its front end's way. */
typedef struct {
    const Directive *directive;
    IrTargets targets;
    void *context;
    /* An argument as a 64-bit integer; a constant one is an IR_INTEGER. */
    const IrExpression *(*integer)(void *context, const Phrase *phrase, const Clause *clause);
    void (*refuse)(void *context, Position position, const char *message); /* never returns */

    /* For a construct. Both give a 64-bit integer that is 0 or 1. */
    const IrExpression *(*condition)(void *context, const Phrase *phrase, const Clause *clause);
    const IrExpression *(*is_on_gpu)(void *context);
} ClauseReader;

/* All but the data, private, firstprivate, reduction and loop clauses. */
void read_construct_clauses(const ClauseReader *reader, IrConstruct *construct);

/* All but the private and reduction clauses. */
IrLoopClauses read_loop_clauses(const ClauseReader *reader);

/* An item with the clause's action and modifiers. */
IrDataItem clause_item(const Clause *clause);

#endif
