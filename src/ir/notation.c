/* The table of notations, and the one in use. */
#include "ir/notation.h"

#include "support/memory.h"

const IrNotation ir_c_notation = {false, "#pragma acc", "for", "break", "long double", "double"};
const IrNotation ir_fortran_notation = {true, "!$acc", "do", "exit", "real(10)", "real(8)"};

static const IrNotation *current = &ir_c_notation;

const IrNotation *ir_notation(void) {
    return current;
}

void ir_set_notation(const IrNotation *notation) {
    current = notation;
}

const char *ir_comment(const char *text) {
    return current->is_fortran ? arena_format(" ! %s", text) : arena_format(" /* %s */", text);
}
