/* Changes to a Fortran source, and its text with them. Lines that no change touches are printed as
 * they were saved, and line markers keep every one on its old number. */
#ifndef GANGWAY_FRONT_FORTRAN_HOST_EDITOR_H
#define GANGWAY_FRONT_FORTRAN_HOST_EDITOR_H

#include "front/fortran/syntax/tree.h"

typedef struct FEditor FEditor;

FEditor *f_new_editor(const FSource *source);

/* Each line is a statement of any length. Lines before a text go after those that are there, and
 * lines after it before those that are there, so that constructs nest if the outer one comes first.
 */
void f_insert_before(FEditor *editor, const FText *text, StringList lines);
void f_insert_after(FEditor *editor, const FText *text, StringList lines);

/* Lines that run whenever the statement does: also if it has a label or is that of a logical if. */
void f_surround(FEditor *editor, const FStatement *statement, StringList before, StringList after);

/* Lines that run when the unit's statements come to their end. */
void f_insert_at_end(FEditor *editor, const FUnit *unit, StringList lines);

void f_replace_text(FEditor *editor, const FText *text, const char *replacement);
void f_remove_texts(FEditor *editor, const FText *first, const FText *last);
bool f_is_removed(FEditor *editor, const FText *text);

const char *f_edited_text(const FEditor *editor, size_t *length);

#endif
