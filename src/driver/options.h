/* The command line, understood: Gangway's own settings, and gcc's arguments in their order, each
 * marked with the steps that it concerns. */
#ifndef GANGWAY_DRIVER_OPTIONS_H
#define GANGWAY_DRIVER_OPTIONS_H

#include "driver/words.h"
#include "passes/passes.h"

/* Of several on one line, the last in this list wins. */
typedef enum { MODE_LINK, MODE_OBJECT, MODE_ASSEMBLY, MODE_SYNTAX, MODE_PREPROCESS } Mode;

typedef enum {
    ROLE_LANGUAGE = 1,    /* may change what the user's source means */
    ROLE_CODE = 2,        /* the same, and also applies to generated C */
    ROLE_DIAGNOSTIC = 4,  /* warnings and their look */
    ROLE_SIDE_OUTPUT = 8, /* only for a run that makes the user's own code */
    ROLE_DEPENDENCY = 16, /* -MD and its kin */
    ROLE_LINK = 32,
    ROLE_INPUT = 64,
    ROLE_WHOLE_LINE = 128, /* only for a gcc that is handed the whole line: -c, -o, -x, -P */
    ROLE_FORTRAN = 256,    /* as ROLE_LANGUAGE, for Fortran files alone */
} Role;
typedef uint32_t Roles; /* a set of Role */

typedef enum {
    LANGUAGE_C,
    LANGUAGE_CPLUSPLUS,
    LANGUAGE_FORTRAN,
    LANGUAGE_HEADER,
    LANGUAGE_OTHER,
} Language;

/* Whether Fortran files are preprocessed. */
typedef enum { PREPROCESS_BY_NAME, PREPROCESS_ALL, PREPROCESS_NONE } Preprocessing;

typedef struct {
    Role role;
    const char *text;
    const char *value;          /* the word after it, if it takes one */
    Language language;          /* of an input */
    const char *named_language; /* of an input: the -x in force, or null */
    const char *object;         /* of an input, once it is compiled: what the link takes instead */
} Argument;

typedef LIST(uint32_t) ArchitectureList; /* 90 for cc90 */

typedef struct {
    ArchitectureList architectures;
    bool all_architectures, local_architectures;
    bool line_info, debug, fast_math, no_fma, flushes_to_zero, reports_resources;
    bool is_managed, is_pinned;
    bool is_separate;       /* so -stdpar does not imply managed memory */
    uint32_t max_registers; /* 0: no limit */
    bool has_device_bounds; /* loop bounds are read from the device's copy */
} GpuOptions;

/* What is set for the whole program when it starts. */
typedef struct {
    uint32_t traps; /* floating-point exceptions, as the bits of the x87's masks */
    bool flushes_results, flushes_operands; /* that are subnormal, on CPUs */
    bool reports_time, zeroes_memory;
} StartOptions;

typedef struct {
    Language language; /* of the name that the driver was called by */
    Mode mode;
    const char *output;
    LIST(Argument) arguments;
    const char *named_language;
    Preprocessing preprocessing;
    const char *module_directory; /* where Fortran's modules are written; null: here */

    bool openacc; /* also for the sake of the next two */
    bool stdpar;  /* do concurrent is a compute construct */
    bool offloads_openmp;
    bool ignores_acc; /* its directives are comments */
    IrTargets named_targets;
    bool adds_default_targets;
    PassOptions passes;
    GpuOptions gpu;
    StartOptions start;
    bool refuses_departures;
    bool shows_remarks, keeps_texts;
    bool shows_intensity, shows_vectors, shows_inlining;
    bool times_functions, optimizes_despite_debugging;
    bool uses_cuda;
    StringList cuda_libraries;

    StringList unlisted; /* options that no table has by their whole name */
    StringList notes;    /* on options that have no effect */
    bool drops_unknown_options;

    bool shows_help, shows_version, is_verbose, is_dry_run;
} Options;

/* Takes the words after the program's name. Reports all errors, and returns whether none. */
bool parse_options(Options *options, StringList words);

void print_help(const char *program);

/* The words of the arguments with these roles, in order. */
StringList words_with(const Options *options, Roles roles);

/* The last of gcc's options that begins with the prefix, or null. */
const char *find_option(const Options *options, const char *prefix);
bool has_option(const Options *options, const char *text);

/* The values of an option that takes one in the same word or the next, in order. */
StringList option_values(const Options *options, const char *name);

size_t count_inputs(const Options *options);

const char *compiler_of(Language language);

/* The host compiler for the user's files of a language, with Gangway's macros and headers. */
StringList host_command(const Options *options, Language language);

#endif
