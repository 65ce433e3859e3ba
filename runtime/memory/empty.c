/* Data constructs and `enter data` have a set each, so that neither ends the other's lifetime. */
#include "memory/empty.h"

#include "memory/lifetime.h"

static Range byte_at(Address base) {
    return (Range){base, base + 1};
}

static Runs *set_for(Region *region, const GangwayData *item) {
    const bool counts = region->construct != GANGWAY_COMPUTE && item->action != GANGWAY_PRESENT &&
                        traits_of(item)->counts && item->base && item_is_empty(item);
    return counts ? &region->device->table.empty_bases[is_structured(region)] : NULL;
}

void empty_enter(Region *region, const GangwayData *item) {
    Runs *set = set_for(region, item);
    if (set)
        runs_add(set, byte_at(address_of(item->base)));
}

void empty_exit(Region *region, const GangwayData *item) {
    Runs *set = set_for(region, item);
    if (set)
        runs_remove(set, byte_at(address_of(item->base)));
}

bool empty_is_present(const PresentTable *table, Address base) {
    for (size_t i = 0; i < COUNT_OF(table->empty_bases); i++)
        if (runs_meet(&table->empty_bases[i], byte_at(base)))
            return true;
    return false;
}
