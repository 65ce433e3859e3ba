/* The front end for Fortran: from source text to the IR, and to the same text with each construct
 * replaced by a call. */
#ifndef GANGWAY_FRONT_FORTRAN_FRONT_H
#define GANGWAY_FRONT_FORTRAN_FRONT_H

#include "ir/unit.h"

/* What gfortran's options say about the language. */
typedef struct {
    bool strict;          /* warn of each departure from the specification */
    bool exports_all;     /* offers other files each procedure that can run on a device */
    bool stdpar;          /* do concurrent in host code is a compute construct */
    bool offloads_openmp; /* OpenMP's target directives are translated */
    bool ignores_acc;     /* lines that start with !$acc are comments */
    bool shares_memory;   /* host code sees what devices have written, with no directive */
    bool is_fixed_form;
    uint32_t line_length; /* the columns that count: 72, 132 or an option's; 0: all */
    bool has_openmp;      /* lines that start with !$ are code */
    bool takes_d_lines;   /* as code; else they are comments */
    bool backslash_escapes;
    bool implicit_none;
    uint8_t integer_kind; /* of default integers and logicals */
    uint8_t real_kind, double_kind;
    uint8_t kind_for_real4, kind_for_real8, kind_for_integer4; /* -freal-4-real-8 and its kin */
    const char *external_suffix;    /* what the linker's names of externals and commons end in */
    StringList include_directories; /* for include lines, after the source's own; in order */
    StringList module_directories;  /* in order, the current and the intrinsic one among them */
} FOptions;

typedef struct FFront FFront;

/* Fills the unit, and reports all errors. The text is the file's, or the preprocessor's with its
 * line markers. With errors, the unit holds the constructs and routines that had none. */
FFront *read_fortran_unit(IrUnit *unit, const char *text, size_t length, const FOptions *options);

/* The part of that which a compilation without OpenACC needs: the unit stays empty, and the host
 * text differs from the source only in the loops that gfortran cannot read. */
FFront *read_fortran_source(IrUnit *unit, const char *text, size_t length, const FOptions *options);

/* Records the remarks of -Minfo=intensity for all loops and array assignments. */
void remark_on_fortran_intensity(const char *path, const char *text, size_t length,
                                 const FOptions *options);

/* If not, the driver compiles the original source, and the unit is empty. */
bool fortran_is_rewritten(const FFront *front);

/* After the passes: text for gfortran, in the source's form, with its include lines expanded and
 * with line markers. It needs no preprocessing, and no other line length than the source. */
const char *print_fortran_host_text(const FFront *front, size_t *length);

/* C that goes after the unit's launch text: what Fortran cannot say about static variables. */
const char *print_fortran_companion(const FFront *front);

/* A module that the file defines. gfortran writes `file_name`; the driver then appends `supplement`
 * to it, unless that is null, as one more gzip member, which gfortran never looks at. */
typedef struct {
    const char *file_name; /* NAME.mod */
    const char *supplement;
} FModuleOutput;
typedef LIST(FModuleOutput) FModuleOutputList;

FModuleOutputList fortran_module_outputs(const FFront *front);

#endif
