/* Linked into a program with -gpu=pinned, for which no file need be compiled with that option. */
#include "core/public.h"

__attribute__((constructor(101))) static void start(void) {
    gangway_use_pinned_memory();
}
