/* Tells the system's libraries from the program and its own libraries, by a code address. */
#include "heap/heap.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* They give their memory to drivers, or use it while a page is being brought home. */
static const char *const system_libraries[] = {
    "libc.so",         "ld-linux",
    "libpthread",      "libdl.",
    "librt.",          "libgangway",
    "libgomp",         "libcuda",
    "libnv",           "libcublas",
    "libcufft",        "libcurand",
    "libcusolver",     "libcusparse",
    "libcupti",        "libnccl",
    "libmpi",          "libopen-",
    "libmca_",         "mca_",
    "libpmix",         "libevent",
    "libhwloc",        "libucm",
    "libucp",          "libucs",
    "libuct",          "libfabric",
    "libibverbs",      "libmlx",
    "libpsm",          "librdmacm",
    "libsanitizer-",   "libInterceptorInjection",
    "libTreeLauncher",
};

typedef struct {
    Address start;
    size_t size;
    bool is_system;
    uint64_t unloads; /* another library may take the addresses of one that is closed */
} Code;

enum { RECENT_COUNT = 4 };

Address program_start;
size_t program_size;

static atomic_uint_fast64_t unloads;
static THREAD_LOCAL Code recent[RECENT_COUNT];
static THREAD_LOCAL size_t oldest;

static bool is_system_library(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    for (size_t i = 0; i < COUNT_OF(system_libraries); i++)
        if (strncmp(name, system_libraries[i], strlen(system_libraries[i])) == 0)
            return true;
    return false;
}

/* Widens the code, which starts as one address, to its segment. */
static int find_segment(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Code *code = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const Address start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD || code->start - start >= segment->p_memsz)
            continue;
        *code = (Code){start, segment->p_memsz, is_system_library(object->dlpi_name), unloads};
        if (object->dlpi_name[0] == '\0' && program_size == 0) {
            program_start = start;
            __atomic_store_n(&program_size, segment->p_memsz, __ATOMIC_RELEASE);
        }
        return 1;
    }
    return 0;
}

bool is_system_code(Address code) {
    for (size_t i = 0; i < RECENT_COUNT; i++)
        if (code - recent[i].start < recent[i].size && recent[i].unloads == unloads)
            return recent[i].is_system;
    Code found = {.start = code, .size = 1, .unloads = unloads};
    dl_iterate_phdr(find_segment, &found);
    recent[oldest++ % RECENT_COUNT] = found;
    return found.is_system;
}

EXPORTED int dlclose(void *handle) {
    const int result = NEXT(dlclose)(handle);
    unloads++;
    return result;
}
