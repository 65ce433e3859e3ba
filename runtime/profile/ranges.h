/* The program's named ranges, in the ledger. Without a ledger these do nothing. */
#ifndef GANGWAY_PROFILE_RANGES_H
#define GANGWAY_PROFILE_RANGES_H

#include "profile/nvtx_tools.h"

enum { RANGE_NAME_SIZE = 1024 };

/* These two give text that lasts until the thread's next call of either. */
const char *name_of_wide(const wchar_t *text);
const char *name_of_attributes(const nvtxEventAttributes_t *attributes);

/* A copy that is never freed, and is the same for equal names. */
const char *lasting_name(const char *name);

void range_mark(const char *name);

/* Each domain has its own nesting; the default one is null. They return the range's depth. */
int range_push(const char *domain, const char *name);
int range_pop(const char *domain);

/* The range keeps another tool's id for it, and gives that back at its end. */
nvtxRangeId_t range_start(const char *name, nvtxRangeId_t other_id);
nvtxRangeId_t range_end(nvtxRangeId_t id);

#endif
