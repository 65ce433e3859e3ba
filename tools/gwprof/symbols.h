/* Turns the ledger's code addresses into functions and source lines. */
#ifndef GANGWAY_GWPROF_SYMBOLS_H
#define GANGWAY_GWPROF_SYMBOLS_H

typedef struct {
    const char *function, *file;
    int line;
} CodePlace;

/* The innermost of the addresses that is in the user's source. With no line tables, the line is 0,
 * and the file is an object file and an offset. */
CodePlace locate_code(const char *code);

#endif
