/* Moves pages by their page tables, with mremap. */
#include "managed/backstage.h"

#include "core/failure.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LARGE_PAGE = 2 << 20, REFUSAL_LIMIT = 64 };

/* MPI libraries hook the C library's mremap, to forget the memory that they have registered. This
 * memory comes back as it was, and their code may not run in a fault's handler. */
static bool move(Address from, Address to, size_t size, int flags) {
    return syscall(SYS_mremap, from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED | flags, to) != -1;
}

/* Addresses that lie in their large pages as those at home do, so that none is split. */
static Address reserve_like(Address home, size_t size) {
    void *room = mmap(NULL, size + LARGE_PAGE, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return 0;
    const size_t lead = (home - address_of(room)) % LARGE_PAGE;
    const Address place = address_of(room) + lead;
    if (lead > 0)
        munmap(room, lead);
    munmap(pointer_to(place + size), LARGE_PAGE - lead);
    return place;
}

static void require(bool has_succeeded) {
    if (!has_succeeded)
        fail(NULL,
             "cannot bring managed memory home: %s\n  the limit vm.max_map_count may be too low",
             strerror(errno));
}

/* Linux before 5.7 refuses, and so do most versions if the pages span several of its mappings. A
 * move that fails may have unmapped its destination, which another thread may then have been given.
 * So such addresses are never unmapped, and only so many attempts may fail. */
Address backstage_take(Backstage *backstage, Pages pages, Access access) {
    static size_t refusals;
    const Address home = page_address(pages.first);
    const size_t size = (pages.end - pages.first) * HEAP_PAGE;
    const Address place = refusals == REFUSAL_LIMIT || backstage->count == BACKSTAGE_RUNS
                              ? 0
                              : reserve_like(home, size);
    if (!place)
        return 0;
    if (!move(home, place, size, MREMAP_DONTUNMAP)) {
        refusals++;
        return 0;
    }
    require(mprotect(pointer_to(place), size, PROT_READ | PROT_WRITE) == 0);
    backstage->runs[backstage->count++] = (BackstageRun){home, place, size, access};
    return place;
}

void backstage_return(Backstage *backstage) {
    while (backstage->count > 0) {
        const BackstageRun *run = &backstage->runs[--backstage->count];
        if (run->access != ACCESS_WRITE)
            require(mprotect(pointer_to(run->place), run->size, PROT_READ) == 0);
        require(move(run->place, run->home, run->size, 0));
    }
}
