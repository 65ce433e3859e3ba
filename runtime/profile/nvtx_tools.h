/* NVTX reaches a tool through the library that NVTX_INJECTION64_PATH names, which fills the
 * caller's tables of functions. libgangway is such a caller for Nsight, and such a library for
 * gwprof, so that it also hears code that was built with NVIDIA's header. */
#ifndef GANGWAY_PROFILE_NVTX_TOOLS_H
#define GANGWAY_PROFILE_NVTX_TOOLS_H

#include "core/public.h"

#define GANGWAY_OWN_NVTX
#pragma GCC visibility push(default)
#include "nvtx3/nvToolsExt.h"
#pragma GCC visibility pop

/* The core table, in NVTX's order. A function that the tool lacks is null. */
typedef struct {
    void (*unused)(void);
    void (*mark_attributes)(const nvtxEventAttributes_t *);
    void (*mark)(const char *);
    void (*mark_wide)(const wchar_t *);
    nvtxRangeId_t (*start_attributes)(const nvtxEventAttributes_t *);
    nvtxRangeId_t (*start)(const char *);
    nvtxRangeId_t (*start_wide)(const wchar_t *);
    void (*end)(nvtxRangeId_t);
    int (*push_attributes)(const nvtxEventAttributes_t *);
    int (*push)(const char *);
    int (*push_wide)(const wchar_t *);
    int (*pop)(void);
    void (*name_category)(uint32_t, const char *);
    void (*name_category_wide)(uint32_t, const wchar_t *);
    void (*name_thread)(uint32_t, const char *);
    void (*name_thread_wide)(uint32_t, const wchar_t *);
} NvtxCore;

/* The functions of the tool that is attached, unless that is gwprof. Loads it on the first call. */
const NvtxCore *nvtx_tool(void);

#endif
