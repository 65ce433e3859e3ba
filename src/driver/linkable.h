/* What an object says about routines that cross units. It is a record in a section that is never
 * loaded; the linker strings the records of its inputs together. docs/options.md has the format. */
#ifndef GANGWAY_DRIVER_LINKABLE_H
#define GANGWAY_DRIVER_LINKABLE_H

#include "driver/options.h"
#include "driver/process.h"

#include <glib.h>

#define LINKABLE_SECTION ".gangway.link"

/* A unit defines this and a routine's symbol for each export, so that the link step can ask for
 * the archive member that has a routine, whatever its targets. */
#define ROUTINE_MARK "gangway_routine_"

/* The kinds of code that a routine is compiled to. The values are stored. */
typedef enum { CODE_GPU = 1, CODE_CPU = 2, CODE_EMULATED = 4 } CodeKind;
typedef uint32_t CodeKinds; /* a set of CodeKind */

typedef struct {
    const char *symbol, *name;
    Position call;
    CodeKinds needs;
    const char
        *caller; /* an export of -acc=routineseq, without whose use it is not needed; or "" */
} Import;

typedef struct {
    const char *id, *path;
    CodeKinds kinds;
    StringList exports; /* symbols */
    LIST(Import) imports;
    GpuOptions gpu; /* the generations and the arithmetic that the unit was compiled for */
    uint32_t code_architecture;
    Bytes code; /* LTO-IR, if it has CODE_GPU */
} Linkable;

typedef LIST(const Linkable *) LinkableList;

/* Null if no routine enters or leaves the unit. The caller fills in the GPU's part. */
Linkable *describe_unit(const IrUnit *unit, CodeKinds kinds);

bool imports_gpu_code(const Linkable *unit);

/* These append assembly. */
void print_linkable(GString *assembly, const Linkable *unit);
void print_routine_marks(GString *assembly, const Linkable *unit);

/* Appends the records of a file's section. Reports what it cannot read, and returns false. */
bool read_linkables(LinkableList *units, Bytes section, const char *file);

#endif
