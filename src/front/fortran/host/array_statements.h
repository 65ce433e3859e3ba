/* Array statements in host code that may run on a GPU, under -stdpar or with the module cutensorEx.
 * Each is a kernels construct beside the statement itself, and the runtime chooses between the two
 * by where the arrays are. */
#ifndef GANGWAY_FRONT_FORTRAN_HOST_ARRAY_STATEMENTS_H
#define GANGWAY_FRONT_FORTRAN_HOST_ARRAY_STATEMENTS_H

#include "front/fortran/host/editor.h"
#include "front/fortran/host/host.h"

struct FArrayStatement {
    const FTerm *target;
    FTermList arrays;   /* the target, then those that it reads */
    FTermList others;   /* the scalar parts of variables that it reads or goes through */
    bool takes_present; /* the scope has cutensorEx */
    bool is_aliased;    /* host_data names one of its arrays */
    bool may_reallocate, reads_target;
};

/* array_statements.c, for an assignment. `outer` is the data or host_data construct round it. */
void f_offload_statement(FFront *front, FScope *scope, FStatement *statement, const FSite *outer);

/* The host's variable with a GangwaySpan for each of the arrays, and then of the others. */
#define F_SPANS "gangway_spans"

/* The host's variable for FAssignment.wanted_shape, which is -1 before each call. */
#define F_WANTED_SHAPE "gangway_shape"

/* array_statement_text.c. The first says whether the designator has a name that the text hides. */
bool f_hides_inquiry(const FTerm *designator);
void f_place_array_statement(FEditor *editor, const FPlacedSite *placed);

#endif
