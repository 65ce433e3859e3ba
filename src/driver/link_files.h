/* The files that a link line names, directly or with -l. */
#ifndef GANGWAY_DRIVER_LINK_FILES_H
#define GANGWAY_DRIVER_LINK_FILES_H

#include "driver/options.h"

typedef struct {
    const char *path;
    const char *argument; /* a word that names it to gcc as the line did */
} LinkFile;

typedef LIST(LinkFile) LinkFileList;

/* A library that is not found is left for the linker to report. */
LinkFileList find_link_files(const Options *options);

/* Whether -lNAME would find a file, with one more folder to search unless that is null. */
bool can_link_library(const Options *options, const char *folder, const char *name);

bool links_statically(const Options *options);

#endif
