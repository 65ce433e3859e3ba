/* Finds the functions that calls are passed on to. */
#include "heap/interpose.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Function *next_function(Function *_Atomic *known, const char *name) {
    Function *function = *known;
    if (function)
        return function;
    /* Before 2.36, the C library would give its oldest condition variables. */
    const bool is_versioned = strncmp(name, "pthread_cond_", strlen("pthread_cond_")) == 0;
    const void *symbol = is_versioned ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : NULL;
    if (!symbol)
        symbol = dlsym(RTLD_NEXT, name);
    if (!symbol) {
        (void)fprintf(
            stderr, "gangway: runtime error: no shared library of the program defines %s\n", name);
        abort();
    }
    memcpy((void *)&function, (const void *)&symbol, sizeof function);
    *known = function;
    return function;
}
