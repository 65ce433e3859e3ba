/* Both sides of NVTX's injection protocol, version 2. */
#include "profile/nvtx_tools.h"

#include "core/failure.h"
#include "profile/ledger.h"
#include "profile/ranges.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { EXPORT_CALLBACKS = 1, EXPORT_VERSION = 3 };
enum { MODULE_CORE = 1, MODULE_DOMAINS = 5, MODULE_COUNT = 7 };

typedef void (*Function)(void);
typedef const void *GetExport(uint32_t which);

typedef struct {
    size_t size;
    int (*get_table)(int module, Function ***table, unsigned *count);
} Callbacks;

typedef struct {
    size_t size;
    uint32_t version, reserved;
    void (*set_tool_version)(uint32_t);
} Version;

__attribute__((visibility("default"))) int InitializeInjectionNvtx2(GetExport *get_export);

/* ---- Calling a tool ---- */

static const unsigned table_sizes[MODULE_COUNT] = {0, 16, 9, 15, 7, 16, 7};
static union {
    NvtxCore core;
    Function functions[16];
} tables[MODULE_COUNT];

/* A table points at its functions, and has a null at either end. */
static int get_table(int module, Function ***table, unsigned *count) {
    static Function *pointers[MODULE_COUNT][17];
    if (module < MODULE_CORE || module >= MODULE_COUNT)
        return 0;
    for (unsigned i = 1; i < table_sizes[module]; i++)
        pointers[module][i] = &tables[module].functions[i];
    if (table)
        *table = pointers[module];
    if (count)
        *count = table_sizes[module];
    return 1;
}

static void ignore_version(uint32_t version) {
    (void)version;
}

static const void *get_own_export(uint32_t which) {
    static const Callbacks callbacks = {sizeof callbacks, get_table};
    static const Version version = {sizeof version, NVTX_VERSION, 0, ignore_version};
    return which == EXPORT_CALLBACKS ? (const void *)&callbacks
           : which == EXPORT_VERSION ? (const void *)&version
                                     : NULL;
}

/* gwprof names a libgangway, which need not be this copy. */
static void load_tool(void) {
    const char *path = secure_getenv("NVTX_INJECTION64_PATH");
    if (!path || !*path || strstr(path, "/libgangway.so"))
        return;
    void *library = dlopen(path, RTLD_LAZY);
    const void *entry = library ? dlsym(library, "InitializeInjectionNvtx2") : NULL;
    if (!entry) {
        warn("NVTX_INJECTION64_PATH: %s; that tool gets no ranges", dlerror());
        return;
    }
    int (*initialize)(GetExport *) = NULL;
    memcpy((void *)&initialize, (const void *)&entry, sizeof entry);
    if (!initialize(get_own_export))
        memset(tables, 0, sizeof tables);
}

const NvtxCore *nvtx_tool(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_tool);
    return &tables[MODULE_CORE].core;
}

/* ---- Being the tool. A domain, and a registered string, is the ledger's copy of its name. ---- */

static void mark_in_domain(const char *domain, const nvtxEventAttributes_t *attributes) {
    (void)domain;
    nvtxMarkEx(attributes);
}

static nvtxRangeId_t start_in_domain(const char *domain, const nvtxEventAttributes_t *attributes) {
    (void)domain;
    return nvtxRangeStartEx(attributes);
}

static void end_in_domain(const char *domain, nvtxRangeId_t id) {
    (void)domain;
    nvtxRangeEnd(id);
}

static int push_in_domain(const char *domain, const nvtxEventAttributes_t *attributes) {
    return range_push(domain, name_of_attributes(attributes));
}

static const char *register_string(const char *domain, const char *text) {
    (void)domain;
    return lasting_name(text);
}

static const char *register_wide_string(const char *domain, const wchar_t *text) {
    return register_string(domain, name_of_wide(text));
}

static const char *create_wide_domain(const wchar_t *name) {
    return lasting_name(name_of_wide(name));
}

static const struct {
    int module;
    unsigned place;
    Function function;
} offered[] = {
    {MODULE_CORE, 1, (Function)nvtxMarkEx},
    {MODULE_CORE, 2, (Function)nvtxMarkA},
    {MODULE_CORE, 3, (Function)nvtxMarkW},
    {MODULE_CORE, 4, (Function)nvtxRangeStartEx},
    {MODULE_CORE, 5, (Function)nvtxRangeStartA},
    {MODULE_CORE, 6, (Function)nvtxRangeStartW},
    {MODULE_CORE, 7, (Function)nvtxRangeEnd},
    {MODULE_CORE, 8, (Function)nvtxRangePushEx},
    {MODULE_CORE, 9, (Function)nvtxRangePushA},
    {MODULE_CORE, 10, (Function)nvtxRangePushW},
    {MODULE_CORE, 11, (Function)nvtxRangePop},
    {MODULE_DOMAINS, 1, (Function)mark_in_domain},
    {MODULE_DOMAINS, 2, (Function)start_in_domain},
    {MODULE_DOMAINS, 3, (Function)end_in_domain},
    {MODULE_DOMAINS, 4, (Function)push_in_domain},
    {MODULE_DOMAINS, 5, (Function)range_pop},
    {MODULE_DOMAINS, 10, (Function)register_string},
    {MODULE_DOMAINS, 11, (Function)register_wide_string},
    {MODULE_DOMAINS, 12, (Function)lasting_name},
    {MODULE_DOMAINS, 13, (Function)create_wide_domain},
};

int InitializeInjectionNvtx2(GetExport *get_export) {
    const Callbacks *callbacks = get_export(EXPORT_CALLBACKS);
    if (!callbacks || !ledger)
        return 0;
    for (size_t i = 0; i < COUNT_OF(offered); i++) {
        Function **table = NULL;
        unsigned count = 0;
        if (callbacks->get_table(offered[i].module, &table, &count) && offered[i].place < count &&
            table[offered[i].place])
            *table[offered[i].place] = offered[i].function;
    }
    return 1;
}
