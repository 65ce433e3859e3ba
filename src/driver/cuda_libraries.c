/* Finds the libraries that -cudalib names. */
#include "driver/cuda_libraries.h"

#include "driver/binary.h"
#include "driver/installation.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const char *name, *title;
    const char *package; /* on conda-forge */
    bool is_optional; /* build files ask for it on behalf of a module that does without it here */
} Library;

static const Library libraries[] = {
    {"cudart", "CUDA's runtime", "cuda-cudart-dev", false},
    {"cublas", "cuBLAS", "libcublas-dev", false},
    {"cufft", "cuFFT", "libcufft-dev", false},
    {"cufftw", "cuFFT", "libcufft-dev", false},
    {"curand", "cuRAND", "libcurand-dev", false},
    {"cusolver", "cuSOLVER", "libcusolver-dev", false},
    {"cusparse", "cuSPARSE", "libcusparse-dev", false},
    {"cupti", "CUPTI", "cuda-cupti-dev", false},
    {"nvblas", "NVBLAS", "libcublas-dev", false},
    {"nccl", "NCCL", "nccl", false},
    {"cutensor", "cuTENSOR", "cutensor", true},
};

/* ---- CUDA's own ---- */

static const char *toolkit_folder(void) {
    const char *toolkit = cuda_toolkit();
    if (toolkit == NULL)
        return NULL;
    const char *folder = arena_format("%s/lib64", toolkit);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? folder : arena_format("%s/lib", toolkit);
}

static const Library *known_library(const char *name) {
    for (size_t index = 0; index < COUNT_OF(libraries); index++) {
        if (strcmp(libraries[index].name, name) == 0)
            return &libraries[index];
    }
    return NULL;
}

static void report_missing(const Options *options, const char *name) {
    const char *file = arena_format("lib%s.%s", name, links_statically(options) ? "a" : "so");
    const Library *library = known_library(name);
    if (library != NULL) {
        report_error(NO_POSITION,
                     "%s (%s) was not found: install it with the CUDA toolkit, or as "
                     "conda-forge's %s, and name the toolkit's folder in GANGWAY_CUDA_HOME",
                     library->title, file, library->package);
        return;
    }
    const char *names = "nvlamath";
    for (size_t index = 0; index < COUNT_OF(libraries); index++)
        names = arena_format("%s, %s", names, libraries[index].name);
    report_error(NO_POSITION, "'-cudalib=%s': there is no %s; the usual names are %s", name, file,
                 names);
}

static void add_named_libraries(const Options *options, StringList *words) {
    const char *folder = toolkit_folder();
    StringList found = {0};
    FOR_EACH (name, options->cuda_libraries) {
        const Library *library = known_library(*name);
        if (strcmp(*name, "nvlamath") == 0)
            continue;
        if (can_link_library(options, folder, *name))
            ADD(&found, arena_format("-l%s", *name));
        else if (library == NULL || !library->is_optional)
            report_missing(options, *name);
    }
    if (found.count == 0)
        return;
    if (folder != NULL)
        ADD(words, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder);
    add_list(words, found);
    if (can_link_library(options, folder, "cudart"))
        ADD(words, "-lcudart");
}

/* ---- LAPACK ---- */

static bool uses_module(LinkFileList files, StringList routines) {
    StringList entries = {0};
    FOR_EACH (routine, routines)
        ADD(&entries, arena_format("gangway_%s", *routine));
    FOR_EACH (file, files) {
        if (needs_symbol(file->path, entries))
            return true;
    }
    return false;
}

static bool names_own_lapack(LinkFileList files) {
    FOR_EACH (file, files) {
        if (g_regex_match_simple("lapack|openblas|flexiblas|mkl|flame|libsci",
                                 base_name(file->path), G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

static void add_host_lapack(const Options *options, LinkFileList files, StringList *words) {
    const bool has_lapack = can_link_library(options, NULL, "lapack");
    ADD(words, has_lapack ? "-llapack" : NULL,
        can_link_library(options, NULL, "blas") ? "-lblas" : NULL);
    if (!has_lapack && !names_own_lapack(files))
        report_error(NO_POSITION,
                     "-cudalib=nvlamath needs the host's LAPACK (liblapack.so): install "
                     "Debian's liblapack-dev or libopenblas-dev, or name yours with -l");
    if (links_statically(options))
        ADD(words, "-lgfortran", "-lquadmath", "-lm");
}

/* The program opens them itself, perhaps on another machine, so this is no error. */
static void warn_of_missing_solver(const Options *options) {
    const bool may_use_gpu = options->named_targets == 0 || options->adds_default_targets ||
                             options->named_targets & IR_TARGET_GPU;
    if (may_use_gpu && !can_link_library(options, toolkit_folder(), "cusolver"))
        report_warning(NO_POSITION,
                       "cuSOLVER (libcusolver.so) was not found, and where it is missing LAPACK "
                       "runs on the host: install it with the CUDA toolkit, or as conda-forge's "
                       "libcusolver, and name the toolkit's folder in GANGWAY_CUDA_HOME");
}

/* A program with no regions has nothing else that says which devices it is for. */
static const char *targets_file(const Options *options) {
    const char *path = scratch_path("targets.s");
    const char *text =
        arena_format(".section .note.GNU-stack,\"\",@progbits\n.section .rodata\n"
                     ".balign 4\n.globl gangway_link_targets\n"
                     ".hidden gangway_link_targets\ngangway_link_targets: .long %u\n",
                     options->adds_default_targets ? 0U : options->named_targets);
    return write_file(path, text, strlen(text)) ? path : NULL;
}

/* The wrappers go first, so that they pull the routines out of the user's archives. */
static void add_lapack(const Options *options, LinkFileList files, LibraryWords *words) {
    const char *wrappers = installed_path("lib/gangway_lapack.o");
    const StringList routines = symbols_after(wrappers, "__wrap_");
    if (!has_word(options->cuda_libraries, "nvlamath") && !uses_module(files, routines))
        return;
    if (has_option(options, "-fdefault-integer-8") || has_option(options, "-finteger-4-integer-8"))
        report_error(NO_POSITION, "-cudalib=nvlamath takes integers of 4 bytes, so it cannot be "
                                  "used with -i8");
    const char *request = "-Wl";
    FOR_EACH (routine, routines)
        request = arena_format("%s,--wrap=%s", request, *routine);
    ADD(&words->first, wrappers, targets_file(options), routines.count > 0 ? request : NULL);
    add_host_lapack(options, files, &words->last);
    warn_of_missing_solver(options);
    words->uses_runtime = true;
}

bool find_cuda_libraries(const Options *options, LinkFileList files, LibraryWords *words) {
    const size_t errors = error_count();
    add_lapack(options, files, words);
    add_named_libraries(options, &words->last);
    return error_count() == errors;
}
