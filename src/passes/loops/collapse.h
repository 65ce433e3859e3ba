/* The loops that one directive covers, by collapse or tile. */
#ifndef GANGWAY_PASSES_LOOPS_COLLAPSE_H
#define GANGWAY_PASSES_LOOPS_COLLAPSE_H

#include "ir/statement.h"

/* Outermost first. */
IrStatementList covered_loops(IrStatement *loop);

/* Makes the nest perfect, by moving the code between its loops inwards. Where that would change the
 * result, the directive covers fewer loops, and the next one is left to be judged. */
void perfect_nest(IrStatement *loop, const char *procedure);

/* Ends the nest at the first loop whose bounds depend on an outer one; that starts a nest of its
 * own. */
void split_uneven_nest(IrStatement *loop, const char *procedure);

/* The directive covers only `count` loops, and the next gets one with this mode for the rest. */
void split_nest(IrLoop *outermost, uint32_t count, IrLoop *next, IrLoopMode mode);

#endif
