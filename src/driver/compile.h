/* Compiling one input file. */
#ifndef GANGWAY_DRIVER_COMPILE_H
#define GANGWAY_DRIVER_COMPILE_H

#include "driver/options.h"

typedef struct {
    const Options *options;
    const Argument *input;
    IrTargets targets;
    const char *output;      /* null if only the syntax is checked */
    const char *side_name;   /* what gcc would name other outputs by: "obj/a" for obj/a.d */
    const char *saved_input; /* a copy of standard input, if that is the file */
} Compilation;

bool is_source(const Argument *argument);

/* The host compiler with the user's options of these roles. */
StringList user_command(const Compilation *compilation, Roles roles);

/* Adds what makes the command write the compilation's kind of output to `output`, and name its
 * other outputs as gcc would have. */
void add_output(StringList *command, const Compilation *compilation, const char *output);

bool compile_file(const Compilation *compilation);

#endif
