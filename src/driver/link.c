/* Linking. Only the linker knows which archive members go in, so the driver links, reads from the
 * output which routines cross units, and, if any do, links again with what they need. */
#include "driver/link.h"

#include "driver/binary.h"
#include "driver/checking.h"
#include "driver/cuda_libraries.h"
#include "driver/device_link.h"
#include "driver/installation.h"

typedef struct {
    const Options *options;
    const char *output;
    LinkFileList files;
    bool uses_runtime;
    StringList checker;
    StringList heap; /* what replaces malloc, if anything */
    bool wraps_mpi;
    LibraryWords cuda;
    StringList additions;
    StringList language_libraries;
    const char *messages; /* each link would repeat them, so only the last one's are shown */
    bool is_linked;
    Resolution resolution;
    const char *joined_code;
} Link;

static void add_arguments(StringList *command, const Options *options) {
    FOR_EACH (argument, options->arguments) {
        if (argument->object != NULL)
            ADD(command, argument->object);
        else if (argument->named_language != NULL)
            ADD(command, "-x", argument->named_language, argument->text, "-x", "none");
        else if (!(argument->role & (ROLE_WHOLE_LINE | ROLE_FORTRAN)))
            ADD(command, argument->text, argument->value);
    }
}

static bool is_needed(LinkFileList files, const char *prefixes) {
    FOR_EACH (file, files) {
        if (needs_symbol(file->path, split_words(prefixes, " ")))
            return true;
    }
    return false;
}

/* What a program that mixes Fortran with C or C++ needs, and its driver would not add. */
static StringList language_libraries(const Options *options, LinkFileList files) {
    StringList words = {0};
    if (has_option(options, "-nostdlib") || has_option(options, "-nodefaultlibs"))
        return words;
    bool is_fortran = options->language == LANGUAGE_FORTRAN;
    bool calls_fortran = !is_fortran && is_needed(files, "_gfortran_ CFI_");
    if (calls_fortran)
        ADD(&words, "-lgfortran", "-lquadmath", "-lm");
    if ((is_fortran || calls_fortran) && is_needed(files, "_ZSt _ZNS _ZNKS _ZTV _Zn _Zd __gxx_"))
        ADD(&words, "-lstdc++");
    return words;
}

/* The first object only matters to a program, whose static data it marks. */
static StringList heap_words(const Options *options, LinkFileList files) {
    const bool has_gpu = (options->named_targets == 0 || options->adds_default_targets ||
                          options->named_targets & (IR_TARGET_GPU | IR_TARGET_EMULATED));
    const bool is_managed =
        (has_gpu && options->gpu.is_managed) || is_needed(files, "gangway_use_managed_memory");
    const bool is_pinned = has_gpu && options->gpu.is_pinned;
    StringList words = {0};
    if (!is_managed && !is_pinned && !is_needed(files, "gangway_use_pinned_ gangway_use_heap_"))
        return words;
    if ((is_managed || is_pinned) && !has_option(options, "-shared"))
        ADD(&words, installed_path(is_managed ? "lib/gangway_managed.o" : "lib/gangway_pinned.o"));
    ADD(&words, "-Wl,--push-state,--no-as-needed", installed_path("lib/libgangway_heap.so"),
        "-Wl,--pop-state");
    return words;
}

/* A library that replaces malloc has the wrappers too. */
static bool needs_mpi_wrappers(const Link *link) {
    if (!link->uses_runtime || link->heap.count > 0 || links_statically(link->options))
        return false;
    FOR_EACH (file, link->files) {
        if (is_shared_library(file->path) && exports_symbol(file->path, "PMPI_Send"))
            return true;
    }
    return false;
}

static bool replaces_malloc(const Options *options) {
    const char *sanitizers = find_option(options, "-fsanitize=");
    return sanitizers != NULL &&
           g_regex_match_simple("address|thread|leak", sanitizers, G_REGEX_RAW, 0);
}

static bool names_nvtx_library(const Options *options) {
    const StringList libraries = option_values(options, "-l");
    return has_word(libraries, "nvhpcwrapnvtx") || has_word(libraries, "nvToolsExt");
}

/* Once a static program has threads, libgfortran calls these through weak references, which pull
 * no member from the C library's archive. */
static void add_thread_functions(StringList *command) {
    const StringList names =
        split_words("cond_broadcast cond_destroy cond_init cond_wait join key_delete "
                    "mutex_destroy mutex_init mutex_trylock",
                    " ");
    FOR_EACH (name, names)
        ADD(command, arena_format("-Wl,-u,pthread_%s", *name));
}

static bool run_linker(const Link *link) {
    const Options *options = link->options;
    bool is_static = links_statically(options);
    StringList command = host_command(options, options->language);
    add_list(&command, link->checker);
    add_list(&command, link->heap);
    if (link->wraps_mpi) {
        ADD(&command, "-Wl,--push-state,--no-as-needed", installed_path("lib/gangway_mpi_stub.so"),
            "-Wl,--pop-state");
    }
    if (options->offloads_openmp)
        ADD(&command, installed_path("lib/gangway_openmp.o"));
    /* First, so that the runtime's acc_ functions are found before libgomp's. */
    if (link->uses_runtime && !is_static) {
        ADD(&command, "-Wl,--push-state,--no-as-needed", installed_path("lib/libgangway.so"),
            "-Wl,--pop-state");
    }
    add_list(&command, link->cuda.first);
    add_arguments(&command, options);
    /* After the user's folders, which may have NVIDIA's own. */
    if (names_nvtx_library(options))
        ADD(&command, "-L", installed_path("lib/nvtx"));
    add_list(&command, link->additions);
    add_list(&command, link->language_libraries);
    add_list(&command, link->cuda.last);
    if (link->uses_runtime && is_static) {
        /* libgomp's archive has acc_ functions too, in members that its threads need. */
        ADD(&command, "-Wl,--whole-archive", installed_path("lib/libgangway.a"),
            "-Wl,--no-whole-archive,--allow-multiple-definition", "-fopenmp", "-lm");
        add_thread_functions(&command);
    } else if (link->uses_runtime) {
        /* Programs call omp_get_wtime without asking for OpenMP. */
        ADD(&command, "-Xlinker", "-rpath", "-Xlinker", installed_path("lib"),
            "-Wl,--push-state,--as-needed", "-lm", "-lgomp", "-Wl,--pop-state");
    }
    ADD(&command, "-o", link->output);
    return finish_job(start_command(command, (Streams){.errors = link->messages}, link->output));
}

/* Device code alone pulls no member from an archive. Returns whether there is more to ask for. */
static bool ask_for_missing_routines(Link *link) {
    size_t before = link->additions.count;
    FOR_EACH (import, link->resolution.missing) {
        const char *request = arena_format("-Wl,-u," ROUTINE_MARK "%s", import->symbol);
        if (!has_word(link->additions, request))
            ADD(&link->additions, request);
    }
    return link->additions.count > before;
}

static bool join(const void *context) {
    const Link *link = context;
    return write_joined_code(&link->resolution, &link->options->gpu, link->joined_code);
}

static bool find_routines(Link *link) {
    do {
        link->is_linked = run_linker(link);
        if (!link->is_linked || !resolve_routines(&link->resolution, link->output, link->files))
            return false;
    } while (ask_for_missing_routines(link));
    return true;
}

/* A routine that host code calls too stops the linker, whose message has no line. A link that lets
 * it pass shows which device code calls it. */
static void explain_failed_link(const Link *link) {
    Link trial = {.options = link->options,
                  .output = scratch_path("trial"),
                  .files = link->files,
                  .uses_runtime = true,
                  .checker = link->checker,
                  .heap = link->heap,
                  .cuda = link->cuda,
                  .language_libraries = link->language_libraries,
                  .messages = scratch_path("messages")};
    ADD(&trial.additions, "-Wl,--unresolved-symbols=ignore-all,--noinhibit-exec");
    if (find_routines(&trial) && trial.resolution.missing.count > 0)
        report_missing_routines(&trial.resolution);
}

static bool link_with_routines(Link *link) {
    const Resolution *resolution = &link->resolution;
    if (!find_routines(link)) {
        if (!link->is_linked)
            explain_failed_link(link);
        return false;
    }
    if (resolution->missing.count > 0) {
        report_missing_routines(resolution);
        return false;
    }

    bool has_more = resolution->libraries.count > 0;
    FOR_EACH (unit, resolution->joined)
        has_more = has_more || imports_gpu_code(*unit);
    if (!has_more)
        return true;
    link->joined_code = scratch_path("joined.s");
    const char *object = scratch_path("joined.o");
    StringList assemble = {0};
    ADD(&assemble, host_compiler(false), "-c", link->joined_code, "-o", object);
    const char *what = arena_format("nvJitLink, working on %s,", link->output);
    if (!finish_job(start_function(join, link, what)) || !run_command(assemble, link->output))
        return false;
    /* A weak reference would not keep a library that is linked as needed. */
    ADD(&link->additions, object, "-Wl,--push-state,--no-as-needed");
    add_list(&link->additions, resolution->libraries);
    ADD(&link->additions, "-Wl,--pop-state");
    return run_linker(link);
}

bool link_output(const Options *options) {
    Link link = {.options = options, .output = options->output != NULL ? options->output : "a.out"};
    if (has_option(options, "-r"))
        return run_linker(&link); /* the final link sees the records that this one passes on */

    link.files = find_link_files(options);
    link.language_libraries = language_libraries(options, link.files);
    link.uses_runtime = options->openacc || options->times_functions || names_nvtx_library(options);
    if (!find_cuda_libraries(options, link.files, &link.cuda))
        return false;
    link.uses_runtime = link.uses_runtime || link.cuda.uses_runtime;
    FOR_EACH (file, link.files)
        link.uses_runtime = link.uses_runtime || may_call_runtime(file->path);
    const size_t errors = error_count();
    link.checker = checker_words(options, link.files);
    if (error_count() > errors)
        return false;
    link.uses_runtime |= link.checker.count > 0;
    if (link.uses_runtime)
        link.heap = heap_words(options, link.files);
    link.wraps_mpi = needs_mpi_wrappers(&link);
    if (link.heap.count > 0 && (links_statically(options) || replaces_malloc(options))) {
        report_error(NO_POSITION, "-gpu=managed, pinned and deepcopy replace malloc, which is not "
                                  "possible with -static, or with a sanitizer that has its own");
        return false;
    }
    if (!link.uses_runtime || options->is_dry_run)
        return run_linker(&link);

    link.messages = scratch_path("messages");
    set_unfinished_output(link.output);
    bool succeeded = link_with_routines(&link);
    show_messages(link.messages);
    if (succeeded)
        set_unfinished_output(NULL);
    return succeeded;
}
