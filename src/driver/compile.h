/* Compiling one input file. */
#ifndef GANGWAY_DRIVER_COMPILE_H
#define GANGWAY_DRIVER_COMPILE_H

#include "driver/options.h"
#include "driver/process.h"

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

/* The user's options for a rule for make, and the names that gcc would have chosen. */
void add_dependency_options(StringList *command, const Compilation *compilation);

/* Where that rule goes; null if none is asked for. */
const char *dependency_file(const Compilation *compilation);

/* What messages call the file. */
const char *unit_path(const Compilation *compilation);

/* Names the unit by its path, its options and these bytes, which hold all of its source. */
IrUnit *new_unit(const Compilation *compilation, Bytes text);

bool compile_file(const Compilation *compilation);

#endif
