/* Resolving routines across units. Code for a CPU is bound by the host linker, through weak
 * references, so all that it needs here is the assurance that a definition exists. GPU code is
 * copied from wherever it is defined, shared libraries too, into one image for all callers. */
#include "driver/device_link.h"

#include "driver/binary.h"
#include "driver/images.h"
#include "driver/jitlink.h"

#include <string.h>

typedef struct {
    const Linkable *unit;
    const LinkFile *library; /* null for the output itself */
} Provider;

typedef LIST(Provider) ProviderList;

static bool has_unit(LinkableList units, const Linkable *unit) {
    FOR_EACH (other, units) {
        if (strcmp((*other)->id, unit->id) == 0)
            return true;
    }
    return false;
}

static bool add_providers(ProviderList *providers, const char *path, const LinkFile *library) {
    LinkableList units = {0};
    if (!read_linkables(&units, read_section(path, LINKABLE_SECTION), path))
        return false;
    FOR_EACH (unit, units)
        LIST_APPEND(providers, (Provider){*unit, library});
    return true;
}

/* A library may carry a routine that it does not export, which only its own units can call. */
static const Provider *find_provider(ProviderList providers, const char *symbol, bool is_own_call) {
    FOR_EACH (provider, providers) {
        if (has_word(provider->unit->exports, symbol) &&
            (provider->library == NULL || !is_own_call ||
             exports_symbol(provider->library->path, arena_format(ROUTINE_MARK "%s", symbol))))
            return provider;
    }
    return NULL;
}

static bool check_kinds(const Import *import, const Linkable *definer) {
    CodeKinds lacking = import->needs & ~definer->kinds;
    if (lacking == 0)
        return true;
    const char *target = "multicore";
    if (lacking & CODE_GPU)
        target = "gpu";
    else if (lacking & CODE_EMULATED)
        target = "emulate";
    report_error(
        import->call,
        "routine '%s' is called in code for -acc=%s, but %s was not compiled for that target",
        import->name, target, definer->path);
    return false;
}

/* Which imports have been resolved, and the symbols that they ask for. */
typedef struct {
    GHashTable *imports, *symbols;
} Progress;

static bool resolve_unit(Resolution *resolution, ProviderList providers, const Linkable *unit,
                         Progress progress) {
    bool is_own = has_unit(resolution->own, unit);
    bool succeeded = true;
    FOR_EACH (import, unit->imports) {
        const bool is_needed =
            *import->caller == '\0' || g_hash_table_contains(progress.symbols, import->caller);
        if (!is_needed || !g_hash_table_add(progress.imports, (void *)import))
            continue;
        g_hash_table_add(progress.symbols, (void *)import->symbol);
        const Provider *provider = find_provider(providers, import->symbol, is_own);
        if (provider == NULL) {
            LIST_APPEND(&resolution->missing, *import);
            continue;
        }
        if (!check_kinds(import, provider->unit))
            succeeded = false;
        if (!has_unit(resolution->joined, provider->unit))
            LIST_APPEND(&resolution->joined, provider->unit);
        if (is_own && provider->library != NULL &&
            !has_word(resolution->libraries, provider->library->argument))
            LIST_APPEND(&resolution->libraries, provider->library->argument);
    }
    return succeeded;
}

static bool resolve_all(Resolution *resolution, ProviderList providers) {
    g_autoptr(GHashTable) imports = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    bool succeeded = true;
    for (guint before = G_MAXUINT; before != g_hash_table_size(imports);) {
        before = g_hash_table_size(imports);
        for (size_t index = 0; index < resolution->joined.count; index++) {
            if (!resolve_unit(resolution, providers, resolution->joined.items[index],
                              (Progress){imports, symbols}))
                succeeded = false;
        }
    }
    return succeeded;
}

bool resolve_routines(Resolution *resolution, const char *output, LinkFileList files) {
    *resolution = (Resolution){0};
    ProviderList providers = {0};
    if (!add_providers(&providers, output, NULL))
        return false;
    FOR_EACH (provider, providers) {
        LIST_APPEND(&resolution->own, provider->unit);
        if (provider->unit->imports.count > 0 && !has_unit(resolution->joined, provider->unit))
            LIST_APPEND(&resolution->joined, provider->unit);
    }
    if (resolution->joined.count == 0)
        return true;
    FOR_EACH (file, files) {
        if (is_shared_library(file->path) && !add_providers(&providers, file->path, file))
            return false;
    }
    return resolve_all(resolution, providers);
}

void report_missing_routines(const Resolution *resolution) {
    FOR_EACH (import, resolution->missing)
        report_error(import->call, "undefined reference to the device routine '%s'", import->name);
    report_note(
        NO_POSITION,
        "a function that device code calls in another file needs '#pragma acc "
        "routine' there, or -acc=routineseq, and that file must be compiled with -acc and linked");
    FOR_EACH (import, resolution->missing) {
        if (import->needs == CODE_CPU) {
            report_note(NO_POSITION, "that holds for -acc=multicore and -acc=host too, where "
                                     "'bind' does not replace a routine's own body");
            break;
        }
    }
}

/* The arithmetic is the most exact that any unit asked for. The link line may name generations;
 * otherwise they are the units'. */
static GpuOptions merge_options(LinkableList units, const GpuOptions *line) {
    GpuOptions merged = *line;
    bool names_generations =
        line->architectures.count > 0 || line->all_architectures || line->local_architectures;
    merged.fast_math = merged.flushes_to_zero = true;
    FOR_EACH (unit, units) {
        const GpuOptions *gpu = &(*unit)->gpu;
        merged.fast_math = merged.fast_math && gpu->fast_math;
        merged.flushes_to_zero = merged.flushes_to_zero && gpu->flushes_to_zero;
        merged.no_fma = merged.no_fma || gpu->no_fma;
        merged.line_info = merged.line_info || gpu->line_info;
        if (line->max_registers == 0)
            merged.max_registers = MAX(merged.max_registers, gpu->max_registers);
        for (size_t index = 0; !names_generations && index < gpu->architectures.count; index++)
            LIST_APPEND(&merged.architectures, gpu->architectures.items[index]);
    }
    return merged;
}

static bool print_joined_images(GString *assembly, LinkableList units, StringList callers,
                                const GpuOptions *line) {
    if (open_jitlink() == NULL) {
        report_error(NO_POSITION, "GPU code that calls across files needs NVRTC and nvJitLink: %s",
                     how_to_get_nvrtc());
        return false;
    }
    GpuOptions options = merge_options(units, line);
    check_architectures(&options);
    uint32_t oldest = 0; /* code cannot be linked for a generation before its own */
    FOR_EACH (unit, units)
        oldest = MAX(oldest, (*unit)->code_architecture);

    ImageList planned = plan_images(&options);
    ImageList images = {0};
    FOR_EACH (image, planned) {
        if (image->form == GPU_CUBIN && image->architecture < oldest) {
            report_warning(NO_POSITION,
                           "no code for cc%u: an input was compiled for cc%u and later",
                           image->architecture, oldest);
            continue;
        }
        image->architecture = MAX(image->architecture, oldest);
        image->code = join_gpu_code(units, image->form, image->architecture, &options);
        if (image->code.bytes == NULL)
            return false;
        LIST_APPEND(&images, *image);
    }
    print_images(assembly, images, callers, false);
    return true;
}

bool write_joined_code(const Resolution *resolution, const GpuOptions *options, const char *path) {
    g_autoptr(GString) assembly = g_string_new("");
    LinkableList gpu_units = {0};
    StringList callers = {0};
    FOR_EACH (unit, resolution->joined) {
        if ((*unit)->kinds & CODE_GPU)
            LIST_APPEND(&gpu_units, *unit);
        if (!has_unit(resolution->own, *unit))
            print_linkable(assembly, *unit);
        else if (imports_gpu_code(*unit))
            LIST_APPEND(&callers, (*unit)->id);
    }
    if (callers.count > 0 && !print_joined_images(assembly, gpu_units, callers, options))
        return false;
    return write_assembly(assembly, path);
}
