/* Remembers the pointers whose sections were mapped with no elements, as on a rank that has no
 * share of an array. They have no mapping, but a construct that names no section may take them as
 * present. */
#ifndef GANGWAY_MEMORY_EMPTY_H
#define GANGWAY_MEMORY_EMPTY_H

#include "core/region.h"

void empty_enter(Region *region, const GangwayData *item);
void empty_exit(Region *region, const GangwayData *item);
bool empty_is_present(const PresentTable *table, Address base);

#endif
