/* Fills guarded pages at the speed of plain stores. Their memory moves to addresses that only the
 * runtime knows, and comes back whole, so no other thread can see it half filled. The pages' own
 * addresses stay guarded meanwhile. Both calls expect the lock. */
#ifndef GANGWAY_MANAGED_BACKSTAGE_H
#define GANGWAY_MANAGED_BACKSTAGE_H

#include "managed/pages.h"

enum { BACKSTAGE_RUNS = 256 };

typedef struct {
    Address home, place;
    size_t size;
    Access access;
} BackstageRun;

typedef struct {
    BackstageRun runs[BACKSTAGE_RUNS];
    size_t count;
} Backstage;

/* Returns where the pages can now be written, or 0 if the system will not move them. */
Address backstage_take(Backstage *backstage, Pages pages, Access access);

/* Puts back all that were taken, open for the access that was named. */
void backstage_return(Backstage *backstage);

#endif
