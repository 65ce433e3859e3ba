/* How messages and remarks spell things: as the language of the unit in hand does. */
#ifndef GANGWAY_IR_NOTATION_H
#define GANGWAY_IR_NOTATION_H

#include <stdbool.h>

typedef struct {
    bool is_fortran;
    const char *sentinel; /* what a directive starts with */
    const char *loop, *leave;
    const char *long_double, *double_name;
} IrNotation;

extern const IrNotation ir_c_notation, ir_fortran_notation;

/* A process compiles one unit. The notation is C's until its front end sets another. */
const IrNotation *ir_notation(void);
void ir_set_notation(const IrNotation *notation);

/* The text as a comment, with a blank before it. */
const char *ir_comment(const char *text);

#endif
