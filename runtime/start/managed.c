/* The first object in the link of a program with -gpu=managed. Its one variable parts the program's
 * zeroed static data from the variables of libraries that lie ahead of it, such as stderr, so that
 * every later page can be guarded. */
#include "heap/contract.h"

static _Alignas(HEAP_PAGE) char boundary[HEAP_PAGE];

__attribute__((constructor(101))) static void start(void) {
    gangway_manage_statics(boundary);
}
