/* Calls of nvJitLink. Each of its functions returns 0 on success. */
#include "driver/jitlink.h"

enum { INPUT_LTO_IR = 3 };

typedef struct {
    int (*size)(void *link, size_t *size);
    int (*copy)(void *link, void *bytes);
} Result;

static struct {
    int (*create)(void **link, uint32_t option_count, const char *const *options);
    int (*add)(void *link, int kind, const void *bytes, size_t size, const char *name);
    int (*complete)(void *link);
    int (*destroy)(void **link);
    Result errors, information, forms[GPU_PTX + 1];
} calls;

static CudaLibrary library;

/* Every release keeps the names of the first of its major version. */
static bool find_call(const char *name, void *function) {
    return find_function(library.handle, arena_format("__nvJitLink%s_%d_0", name, library.major),
                         function);
}

static bool find_result(const char *name, Result *result) {
    return find_call(arena_format("Get%sSize", name), &result->size) &&
           find_call(arena_format("Get%s", name), &result->copy);
}

const CudaLibrary *open_jitlink(void) {
    const Nvrtc *nvrtc = open_nvrtc();
    if (nvrtc != NULL && library.handle == NULL)
        library = open_cuda_library("nvJitLink", nvrtc->library.major);
    bool is_whole = library.handle != NULL && find_call("Create", &calls.create) &&
                    find_call("AddData", &calls.add) && find_call("Complete", &calls.complete) &&
                    find_call("Destroy", &calls.destroy) &&
                    find_result("ErrorLog", &calls.errors) &&
                    find_result("InfoLog", &calls.information) &&
                    find_result("LinkedCubin", &calls.forms[GPU_CUBIN]) &&
                    find_result("LinkedPtx", &calls.forms[GPU_PTX]);
    return is_whole ? &library : NULL;
}

static StringList link_options(GpuForm form, uint32_t architecture, const GpuOptions *gpu) {
    StringList options = {0};
    ADD(&options, "-lto", arena_format("-arch=sm_%u", architecture));
    if (form == GPU_PTX)
        ADD(&options, "-ptx");
    if (nvrtc_is_at_least(12, 9))
        ADD(&options, "-no-cache");
    if (gpu->line_info || gpu->debug)
        ADD(&options, "-lineinfo");
    ADD(&options, gpu->no_fma ? "-fma=0" : "-fma=1",
        gpu->flushes_to_zero || gpu->fast_math ? "-ftz=1" : "-ftz=0",
        gpu->fast_math ? "-prec-div=0" : "-prec-div=1",
        gpu->fast_math ? "-prec-sqrt=0" : "-prec-sqrt=1");
    if (gpu->max_registers != 0)
        ADD(&options, arena_format("-maxrregcount=%u", gpu->max_registers));
    if (gpu->reports_resources && form == GPU_CUBIN)
        ADD(&options, "-Xptxas=-v");
    return options;
}

static Bytes take_result(void *link, const Result *result) {
    size_t size = 0;
    if (link == NULL || result->size(link, &size) != 0)
        return (Bytes){0};
    char *bytes = arena_allocate(size + 1);
    return result->copy(link, bytes) == 0 ? (Bytes){bytes, size} : (Bytes){0};
}

Bytes join_gpu_code(LinkableList units, GpuForm form, uint32_t architecture,
                    const GpuOptions *options) {
    StringList words = link_options(form, architecture, options);
    void *link = NULL;
    int status = calls.create(&link, (uint32_t)words.count, words.items);
    FOR_EACH (unit, units) {
        if (status == 0)
            status = calls.add(link, INPUT_LTO_IR, (*unit)->code.bytes, (*unit)->code.size,
                               (*unit)->path);
    }
    if (status == 0)
        status = calls.complete(link);
    Bytes code = status == 0 ? take_result(link, &calls.forms[form]) : (Bytes){0};
    Bytes log = {0};
    if (code.bytes == NULL) {
        report_error(NO_POSITION, "nvJitLink could not join the GPU code for cc%u (status %d)",
                     architecture, status);
        log = take_result(link, &calls.errors);
    } else if (options->reports_resources) {
        log = take_result(link, &calls.information);
    }
    if (log.bytes != NULL)
        fputs(log.bytes, stderr);
    if (link != NULL)
        calls.destroy(&link);
    return code;
}
