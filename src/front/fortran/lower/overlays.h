/* Where variables lie in the storage that they share with others. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_OVERLAYS_H
#define GANGWAY_FRONT_FORTRAN_LOWER_OVERLAYS_H

#include "front/fortran/lower/lower.h"

/* Bytes that are not known run from 0 to the largest offset. */
typedef struct {
    int64_t start, end;
    bool is_known;
} FBytes;

typedef struct {
    const char *block; /* the linker's name; null if the variable lies in none */
    FBytes bytes;
} FCommonPlace;

/* Counted from the start of the designator's variable. A subscript that is not constant stands for
 * the whole array, and a component for the descriptor of its target. */
FBytes f_designated_bytes(const FTerm *designator);

/* Of a member, or of a variable that `equivalence` ties to one. */
FCommonPlace f_common_place(const FSymbol *variable);

#endif
