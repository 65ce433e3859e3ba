/* Calls of NVRTC. Each of its functions returns 0 on success. */
#include "driver/nvrtc.h"

#include "back/back.h"

#include <dlfcn.h>
#include <glib.h>

enum { OLDEST_ARCHITECTURE = 60 }; /* the first with atomic addition of doubles */

/* The pair of functions that give one of a program's results. */
typedef struct {
    int (*size)(void *program, size_t *size);
    int (*copy)(void *program, char *bytes);
} Result;

static struct {
    int (*version)(int *major, int *minor);
    int (*count_architectures)(int *count);
    int (*list_architectures)(int *architectures);
    int (*create)(void **program, const char *text, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*destroy)(void **program);
    const char *(*describe)(int status);
    Result log, forms[GPU_LTO_IR + 1];
} calls;

static Nvrtc nvrtc;

static bool find_result(void *library, const char *name, Result *result) {
    return find_function(library, arena_format("nvrtcGet%sSize", name), &result->size) &&
           find_function(library, arena_format("nvrtcGet%s", name), &result->copy);
}

static bool find_calls(void *library) {
    return find_function(library, "nvrtcVersion", &calls.version) &&
           find_function(library, "nvrtcGetNumSupportedArchs", &calls.count_architectures) &&
           find_function(library, "nvrtcGetSupportedArchs", &calls.list_architectures) &&
           find_function(library, "nvrtcCreateProgram", &calls.create) &&
           find_function(library, "nvrtcCompileProgram", &calls.compile) &&
           find_function(library, "nvrtcDestroyProgram", &calls.destroy) &&
           find_function(library, "nvrtcGetErrorString", &calls.describe) &&
           find_result(library, "ProgramLog", &calls.log) &&
           find_result(library, "CUBIN", &calls.forms[GPU_CUBIN]) &&
           find_result(library, "PTX", &calls.forms[GPU_PTX]) &&
           find_result(library, "LTOIR", &calls.forms[GPU_LTO_IR]);
}

static void load(void) {
    nvrtc.library = open_cuda_library("nvrtc", 0);
    int count = 0;
    if (nvrtc.library.handle == NULL || !find_calls(nvrtc.library.handle) ||
        calls.version(&nvrtc.major, &nvrtc.minor) != 0 || calls.count_architectures(&count) != 0)
        return;
    int *architectures = arena_allocate((size_t)count * sizeof(int));
    if (calls.list_architectures(architectures) != 0)
        return;
    for (int index = 0; index < count; index++) {
        if (architectures[index] >= OLDEST_ARCHITECTURE)
            LIST_APPEND(&nvrtc.architectures, (uint32_t)architectures[index]);
    }

    /* NVRTC opens its companion by name alone, which finds one that is already loaded. */
    g_autofree char *folder = g_path_get_dirname(nvrtc.library.path);
    dlopen(arena_format("%s/libnvrtc-builtins.so.%d.%d", folder, nvrtc.major, nvrtc.minor),
           RTLD_LAZY);
}

const Nvrtc *open_nvrtc(void) {
    static bool is_tried;
    if (!is_tried)
        load();
    is_tried = true;
    return nvrtc.architectures.count > 0 ? &nvrtc : NULL;
}

bool nvrtc_is_at_least(int major, int minor) {
    return nvrtc.major > major || (nvrtc.major == major && nvrtc.minor >= minor);
}

static StringList compile_options(GpuForm form, uint32_t architecture, const GpuOptions *gpu) {
    StringList options = {0};
    ADD(&options, arena_format("-arch=%s_%u", form == GPU_CUBIN ? "sm" : "compute", architecture),
        arena_format("--include-path=%s", header_folder()), "--device-int128", "-w");
    if (nvrtc_is_at_least(12, 4))
        ADD(&options, "--minimal");
    if (nvrtc_is_at_least(12, 9))
        ADD(&options, "--no-cache"); /* its cache starts the GPU driver, which costs more */
    if (form == GPU_LTO_IR)
        ADD(&options, "-dlto", "-rdc=true");
    if (gpu->debug && form != GPU_LTO_IR)
        ADD(&options, "--device-debug");
    else if (gpu->line_info || gpu->debug)
        ADD(&options, "-lineinfo");
    if (gpu->fast_math)
        ADD(&options, "--use_fast_math");
    if (gpu->no_fma)
        ADD(&options, "--fmad=false");
    if (gpu->flushes_to_zero)
        ADD(&options, "--ftz=true");
    if (gpu->max_registers != 0 && form != GPU_LTO_IR)
        ADD(&options, arena_format("--maxrregcount=%u", gpu->max_registers));
    if (gpu->reports_resources && form == GPU_CUBIN)
        ADD(&options, "--ptxas-options=-v");
    return options;
}

static Bytes take_result(void *program, const Result *result) {
    size_t size = 0;
    if (result->size(program, &size) != 0)
        return (Bytes){0};
    char *bytes = arena_allocate(size + 1);
    return result->copy(program, bytes) == 0 ? (Bytes){bytes, size} : (Bytes){0};
}

Bytes compile_gpu_text(const char *text, const char *subject, GpuForm form, uint32_t architecture,
                       const GpuOptions *options) {
    StringList words = compile_options(form, architecture, options);
    void *program = NULL;
    const char *name =
        arena_format("%s.gpu.cu", name_for_nvrtc(without_suffix(base_name(subject))));
    int status = calls.create(&program, text, name, 0, NULL, NULL);
    if (status == 0)
        status = calls.compile(program, (int)words.count, words.items);
    Bytes code = status == 0 ? take_result(program, &calls.forms[form]) : (Bytes){0};
    if (code.bytes == NULL) {
        report_error(NO_POSITION,
                     "NVRTC %d.%d could not compile the GPU code of %s for cc%u (%s); -gpu=keep "
                     "saves that code",
                     nvrtc.major, nvrtc.minor, subject, architecture, calls.describe(status));
    }
    Bytes log = take_result(program, &calls.log);
    if (log.bytes != NULL && (code.bytes == NULL || options->reports_resources))
        fputs(log.bytes, stderr);
    calls.destroy(&program);
    return code;
}
