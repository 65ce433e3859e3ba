/* Asks /proc/self/pagemap, which has a word for each page. Unlike mincore, it tells a page that is
 * swapped out from one that was never there. */
#include "managed/untouched.h"

#include <fcntl.h>
#include <unistd.h>

enum { STRETCH = 512 }; /* pages that are asked about together: one large page */

static const uint64_t present_or_swapped = 3ULL << 62;

static bool read_words(int map, Address address, uint64_t *words, size_t count) {
    const size_t size = count * sizeof *words;
    return pread(map, words, size, (off_t)(address / HEAP_PAGE * sizeof *words)) == (ssize_t)size;
}

/* An emulator's file may say that no page is there, not even the one that this word is in. */
static bool tells_truth(int map) {
    uint64_t word = 0;
    return read_words(map, address_of(&word), &word, 1) && (word & present_or_swapped) != 0;
}

/* A stretch that is in use nearly always shows that by its first word. */
static bool is_untouched(int map, Page first) {
    uint64_t words[STRETCH];
    if (!read_words(map, page_address(first), words, 1) || (words[0] & present_or_swapped) != 0 ||
        !read_words(map, page_address(first), words, STRETCH))
        return false;
    uint64_t all = 0;
    for (size_t i = 0; i < STRETCH; i++)
        all |= words[i];
    return (all & present_or_swapped) == 0;
}

Pages first_untouched(Pages pages) {
    const Pages none = {pages.end, pages.end};
    Page first = round_up(pages.first, STRETCH);
    if (first + STRETCH > pages.end || !is_heap_address(page_address(first)))
        return none;
    const int map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (map < 0)
        return none;
    while (first + STRETCH <= pages.end && !is_untouched(map, first))
        first += STRETCH;
    Page end = first;
    while (end + STRETCH <= pages.end && is_untouched(map, end))
        end += STRETCH;
    const bool is_found = end > first && tells_truth(map);
    close(map);
    return is_found ? (Pages){first, end} : none;
}
