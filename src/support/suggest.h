/* Suggestions for misspelt words. */
#ifndef GANGWAY_SUPPORT_SUGGEST_H
#define GANGWAY_SUPPORT_SUGGEST_H

#include "support/memory.h"

/* "; did you mean 'NAME'?", or an empty text if no candidate is near. */
const char *suggest_spelling(const char *word, StringList candidates);

#endif
