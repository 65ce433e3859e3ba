/* What -acc=check and -gpu=autocompare ask of the driver. */
#ifndef GANGWAY_DRIVER_CHECKING_H
#define GANGWAY_DRIVER_CHECKING_H

#include "driver/link_files.h"

/* Settles the targets and the passes that the two options imply, and reports what they exclude. */
void apply_checking(Options *options);

/* Under -acc=check, makes gcc call the checker at each load and store of the user's host code. */
void add_host_hooks(StringList *command, const Options *options, Language language);

/* The words that put libgangway_check first in a link that needs it. Reports if it cannot be had.
 */
StringList checker_words(const Options *options, LinkFileList files);

#endif
