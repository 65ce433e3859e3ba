/* Keeps twins, merges them, and lists the blocks that host_data has exposed. */
#include "managed/twins.h"

#include "core/failure.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Node node; /* keyed by page */
    Mirror *mirror;
    bool is_written;
    unsigned char original[HEAP_PAGE];
} Twin;

Exposure *exposures;
size_t exposure_count;

static size_t exposure_capacity;
static THREAD_LOCAL size_t own_exposures;
static Tree twins;

/* ---- Exposures ---- */

void exposures_add(Mirror *mirror, Pages pages) {
    exposures = make_room(exposures, exposure_count, &exposure_capacity, sizeof *exposures);
    exposures[exposure_count++] = (Exposure){mirror, pages, &own_exposures};
    own_exposures++;
}

size_t exposures_depth(void) {
    return own_exposures;
}

void exposures_end(size_t depth) {
    size_t kept = 0;
    own_exposures = 0;
    for (size_t i = 0; i < exposure_count; i++) {
        const bool is_own = exposures[i].thread == &own_exposures;
        if (is_own && own_exposures == depth)
            continue;
        own_exposures += is_own;
        exposures[kept++] = exposures[i];
    }
    exposure_count = kept;
}

/* ---- Twins ---- */

static Twin *twin_from(Page page) {
    return OWNER_OF(tree_ceiling(&twins, page), Twin, node);
}

bool twins_has(Page page) {
    return tree_find(&twins, page) != NULL;
}

static Twin *add_twin(Mirror *mirror, Page page, bool is_written) {
    Twin *twin = allocate(sizeof *twin);
    twin->mirror = mirror;
    twin->is_written = is_written;
    tree_insert(&twins, &twin->node, page, 0);
    return twin;
}

bool twins_lend(Mirror *mirror, Page page, Access access) {
    if (twins_has(page)) {
        twin_from(page)->is_written |= access == ACCESS_WRITE;
        return false;
    }
    Twin *twin = add_twin(mirror, page, access == ACCESS_WRITE);
    memcpy(twin->original, pointer_to(page_address(page)), HEAP_PAGE);
    mover_send(mirror, (Pages){page, page + 1}, address_of(twin->original));
    return true;
}

static void watch(Mirror *mirror, Page page, Pages fetched) {
    if (page < fetched.first || page >= fetched.end || twins_has(page))
        return;
    mover_fetch_to(mirror, page, address_of(add_twin(mirror, page, true)->original));
    mover_finish(mirror);
}

void twins_watch_exposed(Mirror *mirror, Pages pages) {
    for (size_t i = 0; i < exposure_count; i++) {
        if (exposures[i].mirror == mirror) {
            watch(mirror, exposures[i].pages.first, pages);
            watch(mirror, exposures[i].pages.end - 1, pages);
        }
    }
}

void twins_discard(Pages pages) {
    for (Twin *twin = NULL; (twin = twin_from(pages.first)) && twin->node.key < pages.end;) {
        tree_remove(&twins, &twin->node);
        free(twin);
    }
}

void twins_settle(void) {
    if (!twins.root)
        return;
    for (Twin *twin = twin_from(0); twin; twin = twin_from(twin->node.key + 1)) {
        const Page page = twin->node.key;
        if (twin->is_written) {
            pages_bring_home((Pages){page, page + 1}, ACCESS_WRITE);
            mover_merge(twin->mirror, page, twin->original);
        }
    }
    for (size_t number = 1; mirror_numbered(number); number++)
        mover_finish(mirror_numbered(number));
    twins_discard((Pages){0, page_count()});
    managed_epoch++;
}

static uint64_t load_word(const unsigned char *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Whether nothing is left to do for this word. Anyone may be writing its other bytes. */
static bool merge_word(void *host, uint64_t now, uint64_t original) {
    return now == original || __atomic_compare_exchange_n((uint64_t *)host, &original, now, false,
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

void merge_changes(unsigned char *host, const unsigned char *now, const unsigned char *original,
                   size_t size) {
    for (size_t i = 0; i < size;) {
        if (address_of(host + i) % sizeof(uint64_t) == 0 && i + sizeof(uint64_t) <= size &&
            merge_word(host + i, load_word(now + i), load_word(original + i))) {
            i += sizeof(uint64_t);
            continue;
        }
        if (now[i] != original[i])
            host[i] = now[i];
        i++;
    }
}
