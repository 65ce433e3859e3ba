/* A search is a sequential nest whose iterations pass nothing on but counters, which say where in
 * its lists each one stores:
 *
 *     for (box...) for (slot = start[box]...) if (is_close(slot)) list[count++] = slot;
 *
 * Its iterations can run side by side, if each is told what the earlier ones add to the counters.
 */
#ifndef GANGWAY_ANALYSIS_SEARCH_H
#define GANGWAY_ANALYSIS_SEARCH_H

#include "ir/kernel.h"

typedef struct {
    IrVariable *variable;
    int64_t most_gain; /* in one iteration */
} SearchCounter;

/* Two stores with equal arrays never reach one element from two iterations. */
typedef struct {
    const IrExpression *place, *array;
} SearchStore;

typedef struct {
    IrStatementList loops; /* outermost first; only the last has counters and stores of its own */
    LIST(SearchCounter) counters;
    IrVariableList varying;  /* all that the nest assigns, but for the arrays that it stores to */
    IrVariableList late;     /* the counters, and whatever depends on them */
    IrVariableList steering; /* those of them that the counters' next values depend on */
    LIST(SearchStore) stores;
    IrExpressionList pitches; /* of the lists, none of which may be zero */
} SearchNest;

/* ---- search.c ---- */

/* Each loop's body must declare all that it assigns, but for counters and lists. Whether the stores
 * reach the loads is another question. */
bool describe_search(IrStatement *loop, SearchNest *search);

IrStatement *search_body(const SearchNest *search); /* of the innermost loop */

/* The iterations of one of its loops, if they are the same wherever it starts; else -1. */
int64_t constant_trips(const IrLoop *loop);

/* The memory outside the nest that this very statement stores to, or null. */
const IrExpression *stored_place(const SearchNest *search, const IrStatement *statement);

/* Whether a statement of the body must wait, as a whole, until the counters are known. */
bool is_late(const SearchNest *search, IrStatement *statement);

/* What a late statement does to the counters: a block that neither loads nor stores. */
IrStatement *counting_part(const SearchNest *search, IrStatement *statement);

/* ---- slots.c ---- */

/* Whether the counters only grow, and give each iteration its own elements to store to. Sets the
 * gains, stores and pitches. */
bool claim_slots(SearchNest *search);

/* ---- apart.c ---- */

/* The host's condition under which no store of the search reaches what it loads or another of its
 * lists; null if there is none. `cells` are places that count as further lists. */
const IrExpression *keep_lists_apart(const SearchNest *search, IrExpressionList cells,
                                     const IrLaunch *launch);

#endif
