/* The front end for C and C++: from the host compiler's preprocessed text to the IR, and to the
 * same text with each construct replaced by a call. */
#ifndef GANGWAY_FRONT_C_FRONT_H
#define GANGWAY_FRONT_C_FRONT_H

#include "ir/unit.h"

typedef struct {
    bool is_cplusplus;
    bool strict;      /* warn of each departure from the specification */
    bool exports_all; /* offers other files each procedure that can run on a device */
    /* The host compiler with the user's options that shape the language (-std, -I, -isystem, -D,
     * -U, -m..., -f..., -O) and ours (_OPENACC, our headers), without files, -M options or -o. */
    StringList compiler;
    StringList search_path; /* all the folders that libclang searches for system headers */
    const char *scratch_directory;
} CFrontOptions;

typedef struct CFront CFront;

/* What the driver adds to `-E` for the text that read_c_unit takes; null-terminated. */
extern const char *const c_preprocessor_options[];

/* Whether the text has any directive. If not, the driver compiles the original source. */
bool c_has_directives(const char *text, size_t length);

/* The text with OpenACC's directives only if they are taken, and with those of OpenMP that concern
 * a device as OpenACC's if they are. Reports those that have no translation. */
const char *c_choose_directives(const char *text, size_t *length, bool takes_acc,
                                bool takes_openmp);

/* Fills the unit, and reports all errors. With errors, the unit holds the constructs and routines
 * that had none, so that the passes can report theirs. Null if the text is past a limit. */
CFront *read_c_unit(IrUnit *unit, const char *text, size_t length, const CFrontOptions *options);

/* Records the remarks of -Minfo=intensity for all loops, and ignores directives. */
void remark_on_c_intensity(IrUnit *unit, const char *text, size_t length,
                           const CFrontOptions *options);

/* After the passes: preprocessed text for the host compiler, with the user's line numbers. */
const char *print_c_host_text(const CFront *front, size_t *length);

#endif
