/* Response files (@FILE), in gcc's syntax: words parted by white space, with quotes and
 * backslashes. */
#ifndef GANGWAY_DRIVER_RESPONSE_FILE_H
#define GANGWAY_DRIVER_RESPONSE_FILE_H

#include "driver/words.h"

/* As with gcc, a word that names no readable file stays as it is. */
StringList expand_response_files(StringList words);

const char *response_file_text(StringList words);

#endif
