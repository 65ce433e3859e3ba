/* Compiles the texts of a unit, all at once, and joins the results:
 *
 *   host       the user's code, with the user's options
 *   launch     the entry of each construct
 *   cpu        the CPU kernels, for any processor
 *   tuned      the CPU kernels again for this machine's instruction set, chosen at run time
 *   emulated   the GPU text, as C
 *   device     the GPU text through NVRTC, and the record of routines that cross units */
#include "driver/parts.h"

#include "back/back.h"
#include "driver/assembly.h"
#include "driver/checking.h"
#include "driver/fortran_options.h"
#include "driver/images.h"
#include "driver/linkable.h"
#include "driver/processor.h"

#include <string.h>

typedef struct {
    const Compilation *compilation;
    const IrUnit *unit; /* null when the commands are only shown */
    CodeKinds kinds;
    const char *companion;
    const char *gpu_text;
    Linkable *linkable;
    const char *device_assembly;
    LIST(Job) jobs;
    StringList files;
    bool has_failed;
} Parts;

static bool wants_assembly(const Parts *parts) {
    return parts->compilation->options->mode == MODE_ASSEMBLY;
}

static const char *kept_path(const Parts *parts, const char *name) {
    return arena_format("%s.%s", parts->compilation->side_name, name);
}

/* Returns the file's path. */
static const char *save_text(Parts *parts, const char *name, const char *text, size_t size) {
    const char *path =
        parts->compilation->options->keeps_texts ? kept_path(parts, name) : scratch_path(name);
    if (parts->unit != NULL && !write_file(path, text, size))
        parts->has_failed = true;
    return path;
}

static const char *new_file(Parts *parts, const char *name) {
    const char *path = scratch_path(arena_format("%s.%s", name, wants_assembly(parts) ? "s" : "o"));
    LIST_APPEND(&parts->files, path);
    return path;
}

static void start(Parts *parts, StringList command) {
    if (!parts->has_failed) {
        LIST_APPEND(&parts->jobs,
                    start_command(command, (Streams){0}, parts->compilation->input->text));
    }
}

static StringList host_part_command(Parts *parts, Bytes text) {
    const Compilation *compilation = parts->compilation;
    if (compilation->input->language == LANGUAGE_FORTRAN) {
        const char *name = is_fixed_form(compilation) ? "host.f" : "host.f90";
        return fortran_host_command(compilation, save_text(parts, name, text.bytes, text.size));
    }
    bool is_cplusplus = compilation->input->language == LANGUAGE_CPLUSPLUS;
    StringList command = user_command(compilation, ROLE_LANGUAGE | ROLE_CODE | ROLE_SIDE_OUTPUT);
    ADD(&command, "-w", "-x", is_cplusplus ? "c++-cpp-output" : "cpp-output",
        save_text(parts, is_cplusplus ? "host.ii" : "host.i", text.bytes, text.size));
    return command;
}

/* Without -flto: a relocatable link cannot mix intermediate code with machine code. */
static void start_host_part(Parts *parts, Bytes text) {
    const Compilation *compilation = parts->compilation;
    StringList command = host_part_command(parts, text);
    ADD(&command, "-fno-lto");
    add_output(&command, compilation, new_file(parts, "host"));
    start(parts, command);
}

/* The start of a command for generated C; the user's optimization level is not in it. */
static StringList generated_command(const Parts *parts, bool takes_sanitizers) {
    const Options *options = parts->compilation->options;
    StringList command = {0};
    ADD(&command, host_compiler(false), "-std=gnu17", "-w", "-fPIC", "-fopenmp-simd", "-pipe",
        "-fno-strict-aliasing", "-isystem", header_folder(),
        arena_format("-ffile-prefix-map=%s=.", scratch_directory()));
    const char *level = find_option(options, "-O");
    if (level != NULL && strcmp(level, "-Ofast") == 0)
        ADD(&command, "-ffast-math");
    FOR_EACH (argument, options->arguments) {
        bool is_dropped = after_prefix(argument->text, "-O") != NULL ||
                          (!takes_sanitizers && after_prefix(argument->text, "-fsanitize") != NULL);
        if (argument->role == ROLE_CODE && !is_dropped)
            ADD(&command, argument->text, argument->value);
    }
    ADD(&command, "-fno-math-errno", options->gpu.has_device_bounds ? "-DGW_DEVICE_BOUNDS" : NULL);
    if (wants_assembly(parts))
        ADD(&command, "-g0");
    return command;
}

static void start_generated(Parts *parts, StringList command, const char *name, const char *path) {
    ADD(&command, wants_assembly(parts) ? "-S" : "-c", "-x", "c", path, "-o",
        new_file(parts, name));
    start(parts, command);
}

/* -g with no optimization asked for. The driver's own -g1 does not count, nor does -gopt. */
static bool is_for_debugger(const Options *options) {
    const char *level = find_option(options, "-O");
    const char *detail = find_option(options, "-g");
    return detail != NULL && g_regex_match_simple("^-g(gdb)?[23]?$", detail, G_REGEX_RAW, 0) &&
           !options->optimizes_despite_debugging &&
           (level == NULL || strcmp(level, "-O0") == 0 || strcmp(level, "-Og") == 0);
}

/* What a region does on the host counts as host code; what its entry does to launch it does not. */
static void start_checked_kernels(Parts *parts, const char *text) {
    StringList command = generated_command(parts, true);
    ADD(&command, "-O1");
    add_host_hooks(&command, parts->compilation->options, LANGUAGE_C);
    start_generated(parts, command, "checked", save_text(parts, "checked.c", text, strlen(text)));
}

/* Returns the instruction set that the kernels have a second version for, or null. */
static const char *start_cpu_kernels(Parts *parts) {
    const Options *options = parts->compilation->options;
    const char *kernels = parts->unit != NULL ? print_cpu_text(parts->unit) : "";
    if (options->passes.checks) {
        start_checked_kernels(parts, kernels);
        return NULL;
    }
    bool is_for_speed = (parts->compilation->targets & IR_TARGET_MULTICORE) &&
                        !is_for_debugger(options) && !options->passes.compares;
    bool names_processor = find_option(options, "-march=") != NULL;
    const char *tuned_for = is_for_speed && !names_processor ? best_instruction_set() : NULL;
    const char *path = save_text(parts, "cpu.c", kernels, strlen(kernels));

    if (tuned_for != NULL) {
        StringList command = generated_command(parts, true);
        ADD(&command, "-O3", "-DGW_TUNED", arena_format("-march=%s", tuned_for),
            find_option(options, "-mtune=") == NULL ? "-mtune=native" : NULL);
        start_generated(parts, command, "tuned", path);
    }
    StringList command = generated_command(parts, true);
    if (!is_for_debugger(options))
        ADD(&command, is_for_speed && tuned_for == NULL ? "-O3" : "-O2");
    start_generated(parts, command, "cpu", path);
    return tuned_for;
}

/* Entries are long, and mostly calls of the runtime: -O2 would take twice the time for nothing. */
static void start_cpu_parts(Parts *parts) {
    const char *tuned_for = parts->kinds & CODE_CPU ? start_cpu_kernels(parts) : NULL;
    const char *text =
        parts->unit != NULL
            ? arena_format("%s%s", print_launch_text(parts->unit, tuned_for), parts->companion)
            : "";
    StringList command = generated_command(parts, true);
    ADD(&command, is_for_debugger(parts->compilation->options) ? NULL : "-O1");
    start_generated(parts, command, "launch", save_text(parts, "launch.c", text, strlen(text)));
}

static bool compile_images(const Parts *parts, ImageList images) {
    const Options *options = parts->compilation->options;
    FOR_EACH (image, images) {
        image->code = compile_gpu_text(parts->gpu_text, parts->unit->path, image->form,
                                       image->architecture, &options->gpu);
        if (image->code.bytes == NULL)
            return false;
        bool is_ptx = image->form == GPU_PTX;
        const char *name = arena_format("cc%u.%s", image->architecture, is_ptx ? "ptx" : "cubin");
        size_t size = is_ptx ? strlen(image->code.bytes) : image->code.size;
        if (options->keeps_texts && !write_file(kept_path(parts, name), image->code.bytes, size))
            return false;
    }
    return true;
}

static bool compile_linkable_code(const Parts *parts, ImageList images) {
    Linkable *linkable = parts->linkable;
    linkable->gpu = parts->compilation->options->gpu;
    linkable->gpu.architectures = (ArchitectureList){0};
    FOR_EACH (image, images) {
        if (image->form == GPU_CUBIN)
            LIST_APPEND(&linkable->gpu.architectures, image->architecture);
        else
            linkable->code_architecture = image->architecture;
    }
    linkable->code = compile_gpu_text(parts->gpu_text, parts->unit->path, GPU_LTO_IR,
                                      linkable->code_architecture, &linkable->gpu);
    return linkable->code.bytes != NULL;
}

static bool write_device_part(const void *context) {
    const Parts *parts = context;
    g_autoptr(GString) assembly = g_string_new("");
    if (parts->kinds & CODE_GPU) {
        ImageList images = plan_images(&parts->compilation->options->gpu);
        if (parts->linkable != NULL && !compile_linkable_code(parts, images))
            return false;
        if (parts->linkable != NULL && imports_gpu_code(parts->linkable))
            images = (ImageList){0}; /* the link step makes them */
        if (!compile_images(parts, images))
            return false;
        StringList ids = {0};
        ADD(&ids, parts->unit->id);
        print_images(assembly, images, ids, true);
    }
    if (parts->linkable != NULL) {
        print_linkable(assembly, parts->linkable);
        print_routine_marks(assembly, parts->linkable);
    }
    return write_assembly(assembly, parts->device_assembly);
}

static void start_gpu_parts(Parts *parts) {
    const char *path = NULL;
    if (parts->kinds & (CODE_GPU | CODE_EMULATED)) {
        parts->gpu_text = parts->unit != NULL ? print_gpu_text(parts->unit) : "";
        path = save_text(parts, "gpu.cu", parts->gpu_text, strlen(parts->gpu_text));
    }
    if (parts->kinds & CODE_EMULATED) {
        StringList command = generated_command(parts, false); /* sanitizers cannot follow fibers */
        ADD(&command, parts->compilation->options->passes.checks ? "-fno-plt" : NULL);
        ADD(&command, "-O1", parts->compilation->options->gpu.no_fma ? "-ffp-contract=off" : NULL);
        start_generated(parts, command, "emulated", path);
    }
    if ((parts->kinds & CODE_GPU) || parts->linkable != NULL) {
        parts->device_assembly = scratch_path("device.s");
        LIST_APPEND(&parts->files, parts->device_assembly);
        if (parts->unit != NULL) {
            const char *what = arena_format("NVRTC, working on %s,", parts->unit->path);
            LIST_APPEND(&parts->jobs, start_function(write_device_part, parts, what));
        }
    }
}

static bool build(Parts *parts, Bytes host_text) {
    const Compilation *compilation = parts->compilation;
    start_host_part(parts, host_text);
    start_gpu_parts(parts);
    start_cpu_parts(parts);
    FOR_EACH (job, parts->jobs) {
        if (!finish_job(*job))
            parts->has_failed = true;
    }
    if (parts->has_failed)
        return false;
    if (wants_assembly(parts))
        return parts->unit == NULL || join_assembly(parts->files, compilation->output);
    StringList command = {0};
    ADD(&command, host_compiler(false), "-r", "-nostdlib", "-fno-lto", "-fno-use-linker-plugin",
        "-o", compilation->output);
    add_list(&command, parts->files);
    return run_command(command, compilation->input->text);
}

static CodeKinds device_kinds(IrTargets targets) {
    return (targets & IR_TARGET_GPU ? CODE_GPU : 0U) |
           (targets & IR_TARGET_EMULATED ? CODE_EMULATED : 0U);
}

bool build_parts(const Compilation *compilation, const IrUnit *unit, Bytes host_text,
                 const char *companion) {
    Parts parts = {.compilation = compilation, .unit = unit, .companion = companion};
    if (has_device_code(unit)) {
        parts.kinds = device_kinds(unit->targets) | (has_cpu_code(unit) ? CODE_CPU : 0U);
        parts.linkable = describe_unit(unit, parts.kinds);
    }
    return build(&parts, host_text);
}

bool show_parts(const Compilation *compilation) {
    Parts parts = {.compilation = compilation,
                   .kinds = device_kinds(compilation->targets) | CODE_CPU};
    return build(&parts, (Bytes){0});
}
