/* Finds the tools: one that is linked with the program or preloaded, and those of ACC_PROFLIB. */
#include "core/failure.h"
#include "profile/callbacks.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef void Registration(acc_prof_reg reg, acc_prof_reg unreg, acc_prof_lookup_func lookup);

/* libgomp has a function of this name too, which ends the program. */
static bool is_libgomp(const void *entry) {
    Dl_info origin;
    return dladdr(entry, &origin) && strstr(origin.dli_fname, "libgomp");
}

static void call(const void *entry) {
    Registration *start = NULL;
    memcpy((void *)&start, (const void *)&entry, sizeof entry);
    start(acc_callback_register, acc_callback_unregister, acc_prof_lookup);
}

static void load_tool(const char *path, const void *linked) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fail(NULL, "ACC_PROFLIB: cannot load %s", dlerror());
    const void *entry = dlsym(library, "acc_register_library");
    Dl_info origin;
    if (!entry || is_libgomp(entry) ||
        (dladdr(entry, &origin) && strstr(origin.dli_fname, "libgangway")))
        fail(NULL, "ACC_PROFLIB: %s does not define acc_register_library", path);
    if (entry != linked)
        call(entry);
}

void callbacks_load_tools(void) {
    Registration *first = acc_register_library;
    const void *linked = NULL;
    memcpy((void *)&linked, (const void *)&first, sizeof linked);
    if (!is_libgomp(linked))
        call(linked);
    /* A shared library that comes after libgangway on the link line. */
    const void *later = dlsym(RTLD_NEXT, "acc_register_library");
    if (later && later != linked && !is_libgomp(later))
        call(later);

    const char *value = secure_getenv("ACC_PROFLIB");
    if (!value)
        return;
    char *paths = duplicate(value, strlen(value) + 1);
    char *rest = paths;
    for (char *path = NULL; (path = strsep(&rest, ";"));) {
        path += strspn(path, " \t");
        for (char *end = path + strlen(path); end > path && strchr(" \t\r\n", end[-1]);)
            *--end = '\0';
        if (*path)
            load_tool(path, linked);
    }
    free(paths);
}
