/* A Fortran file as lines and statements, in either source form, with include lines expanded. */
#ifndef GANGWAY_FRONT_FORTRAN_SYNTAX_SOURCE_H
#define GANGWAY_FRONT_FORTRAN_SYNTAX_SOURCE_H

#include "front/fortran/front.h"

/* A line as it was saved, without its line end or a byte order mark. Line markers and include lines
 * are not among them. */
typedef struct {
    const char *file;
    uint32_t number;
    const char *text;
    uint32_t length;
} FLine;

/* From this offset of a statement's text on, its bytes follow each other in one line. */
typedef struct {
    uint32_t offset;
    Position position;
} FStretch;

/* One statement or OpenACC directive, on one line, without its label, comments and continuation
 * marks, and in its own letter case. A fixed-form statement has lost the blanks outside its
 * character and Hollerith constants. A directive starts after `acc`, and in fixed form keeps the
 * blanks outside its parentheses. */
typedef struct {
    const char *text;
    LIST(FStretch) stretches;
    uint32_t label; /* 0: none */
    bool is_directive;
    bool is_openmp;       /* the directive was written as OpenMP's, and has been translated */
    bool waits_for_tasks; /* of OpenMP, before it does its work */
    bool is_fixed_form;
    bool has_escapes; /* a backslash in a character constant starts one */
    /* Indices of the lines that it starts and ends in; semicolons let statements share one. */
    uint32_t first_line, last_line;
} FText;

typedef struct {
    const FOptions *options;
    LIST(FLine) lines;
    LIST(FText *) statements;
    bool has_directives;
    bool has_conditional_lines; /* that began with !@acc, and are code */
    bool is_incomplete; /* past a limit; or an include file is missing, which gfortran reports */
} FSource;

/* Reports what is wrong with a directive's lines; all else is left to gfortran. */
FSource *f_read_source(const char *path, const char *text, size_t length, const FOptions *options);

Position f_text_position(const FText *text, size_t offset);

#endif
