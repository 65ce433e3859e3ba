/* Finds pages of the heap that the system has not yet given any memory. They hold zeros, so a
 * device can make its own. Reading them would also map the system's page of zeros, which makes the
 * first store to each far slower. */
#ifndef GANGWAY_MANAGED_UNTOUCHED_H
#define GANGWAY_MANAGED_UNTOUCHED_H

#include "managed/pages.h"

/* The first long run of them, which may be empty and then lies at the end. Some may be missed. The
 * pages must be guarded against stores. */
Pages first_untouched(Pages pages);

#endif
