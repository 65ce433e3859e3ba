/* The present table: which host ranges have a copy on a device. All calls expect its lock. */
#ifndef GANGWAY_MEMORY_PRESENT_H
#define GANGWAY_MEMORY_PRESENT_H

#include "memory/pool.h"

typedef struct {
    uint64_t version; /* changes whenever a mapping comes or goes */
} PresentTable;

/* As gangway_translate, but 0 if the data is absent. Counts it as written by the device. */
Address present_translate(PresentTable *table, Address host);

/* Forgets every mapping, and whatever was peeked. The pool frees their memory. */
void present_clear(PresentTable *table);

#endif
