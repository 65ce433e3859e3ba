/* Finding Gangway's files and the tools that it uses. */
#include "driver/installation.h"

#include <dlfcn.h>
#include <glib.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value != NULL && *value != '\0' ? value : NULL;
}

const char *installed_path(const char *relative) {
    static const char *prefix;
    if (prefix == NULL) {
        g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
        if (program == NULL)
            internal_error(NO_POSITION, "cannot read /proc/self/exe to find Gangway's files");
        g_autofree char *folder = g_path_get_dirname(program);
        prefix = g_path_get_dirname(folder);
    }
    return arena_format("%s/%s", prefix, relative);
}

const char *header_folder(void) {
    return installed_path("lib/gangway/include");
}

const char *host_compiler(bool is_cplusplus) {
    const char *chosen = variable(is_cplusplus ? "GANGWAY_CXX" : "GANGWAY_CC");
    if (chosen != NULL)
        return chosen;
    return is_cplusplus ? "g++" : "gcc";
}

const char *fortran_compiler(void) {
    const char *chosen = variable("GANGWAY_FC");
    return chosen != NULL ? chosen : "gfortran";
}

static const char *users_cuda_folder(void) {
    return arena_format("%s/gangway/cuda", g_get_user_data_dir());
}

const char *folder_for_nvrtc(void) {
    return access(installed_path("."), W_OK) == 0 ? installed_path("cuda") : users_cuda_folder();
}

/* In order. An empty root stands for the dynamic loader's own search. */
static StringList cuda_roots(void) {
    StringList roots = {0};
    ADD(&roots, variable("GANGWAY_CUDA_HOME"));
    if (roots.count == 0) {
        ADD(&roots, installed_path("cuda"), users_cuda_folder(), variable("CUDA_HOME"),
            variable("CUDA_PATH"), variable("CONDA_PREFIX"), "", "/usr/local/cuda", "/opt/cuda");
    }
    return roots;
}

const char *cuda_toolkit(void) {
    StringList roots = cuda_roots();
    FOR_EACH (root, roots) {
        if (g_file_test(arena_format("%s/include/cuda_runtime.h", *root), G_FILE_TEST_EXISTS))
            return *root;
    }
    return NULL;
}

static void *open_under(const char *root, const char *file) {
    /* The layouts of the toolkit, of conda, and of NVIDIA's Python packages. */
    static const char *const folders[] = {
        "lib64", "lib", ".", "nvidia/cuda_nvrtc/lib", "nvidia/nvjitlink/lib", "nvidia/cu13/lib",
    };
    if (*root == '\0')
        return dlopen(file, RTLD_LAZY);
    void *handle = NULL;
    for (size_t index = 0; handle == NULL && index < COUNT_OF(folders); index++)
        handle = dlopen(arena_format("%s/%s/%s", root, folders[index], file), RTLD_LAZY);
    return handle;
}

CudaLibrary open_cuda_library(const char *name, int major) {
    StringList roots = cuda_roots();
    FOR_EACH (root, roots) {
        for (int version = 13; version >= 12; version--) {
            if (major != 0 && version != major)
                continue;
            void *handle = open_under(*root, arena_format("lib%s.so.%d", name, version));
            const struct link_map *map = NULL;
            if (handle != NULL && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0)
                return (CudaLibrary){handle, version, map->l_name};
        }
    }
    return (CudaLibrary){0};
}

bool find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

const char *how_to_get_nvrtc(void) {
    const char *chosen = variable("GANGWAY_CUDA_HOME");
    if (chosen != NULL)
        return arena_format(
            "set GANGWAY_CUDA_HOME (now %s) to a CUDA 12 or 13 toolkit, or unset it", chosen);
    return "run gwinfo --install-nvrtc, or set GANGWAY_CUDA_HOME to a CUDA 12 or 13 toolkit";
}
