/* What the clauses that a construct can see say of its variables. */
#ifndef GANGWAY_ANALYSIS_CLAUSES_H
#define GANGWAY_ANALYSIS_CLAUSES_H

#include "ir/unit.h"

typedef struct {
    bool names_variable; /* its own storage, or a section of it */
    bool names_target;   /* what it points at */
    bool names_member;
    bool is_device_pointer;
} VisibleClauses;

/* The data clauses of the construct and of those round it, and declare directives. */
VisibleClauses visible_clauses(const IrConstruct *construct, const IrVariable *variable);

const IrPrivate *find_private(IrPrivateList list, const IrVariable *variable);
const IrReduction *find_reduction_item(IrReductionList list, const IrVariable *variable);

/* Whether the directive, or the default inside its construct, says that the loop is parallel. The
 * construct is null in a routine that has a level. */
bool is_asserted(const IrConstruct *construct, IrLoopMode mode);

#endif
