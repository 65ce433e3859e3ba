/* Supplements: what a module's file carries beyond gfortran's part, for other files' device code.
 * It is the module's own source, cut down to its specification part, the procedures that a device
 * may call, and the specification parts of its other private procedures.
 *
 * Format 1 is text, one record to a line, whose fields are separated by one blank. The last field
 * of a record may hold anything, written with the escapes of a C string.
 *
 *   gangway supplement format 1
 *   options INTEGER REAL DOUBLE REAL4 REAL8 INTEGER4 IMPLICIT_NONE SUFFIX
 *       The fields of FOptions that the module was compiled with; the suffix may be empty.
 *   file PATH
 *       The user's file that the following statements are from.
 *   statement FLAGS LABEL COUNT { OFFSET LINE COLUMN } TEXT
 *       An FText with its COUNT stretches. FLAGS is a sum of those below.
 *   body NAME
 *       The procedure is whole. Any other stops before its executable part.
 *   intrinsic NAME
 *       No module that this one uses hides the intrinsic, so that their files are not needed to
 *       find it. */
#ifndef GANGWAY_FRONT_FORTRAN_NAMES_SUPPLEMENT_H
#define GANGWAY_FRONT_FORTRAN_NAMES_SUPPLEMENT_H

#define F_SUPPLEMENT_HEADING "gangway supplement format "

enum { F_SUPPLEMENT_VERSION = 1 };
enum { F_FLAG_DIRECTIVE = 1, F_FLAG_FIXED_FORM = 2, F_FLAG_ESCAPES = 4 };

#endif
