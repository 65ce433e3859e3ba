/* Left to itself, libclang would guess at a gcc and a system root, and might read other headers
 * than the host compiler does. So it gets that compiler's own list. Only the headers that belong to
 * a compiler, such as stddef.h and immintrin.h, must be clang's; gcc's come last, for omp.h. */
#include "driver/header_search.h"

#include "driver/installation.h"
#include "driver/process.h"

#include <glib.h>
#include <string.h>

/* In every language that gcc speaks, a folder stands alone on its line, after one space. */
static StringList host_search_path(StringList compiler, bool is_cplusplus) {
    StringList query = {0};
    add_list(&query, compiler);
    ADD(&query, "-E", "-v", "-w", "-x", is_cplusplus ? "c++" : "c", "/dev/null");
    const StringList lines = split_words(command_messages(query), "\n");
    StringList folders = {0};
    FOR_EACH (line, lines) {
        if (strstr(*line, "#include <...>") != NULL) /* those before it are for "..." alone */
            folders.count = 0;
        if (**line == ' ' && g_file_test(*line + 1, G_FILE_TEST_IS_DIR))
            ADD(&folders, *line + 1);
    }
    return folders;
}

static bool has_header(const char *folder, const char *name) {
    return g_file_test(arena_format("%s/%s", folder, name), G_FILE_TEST_EXISTS);
}

StringList libclang_search_path(StringList compiler, bool is_cplusplus) {
    const StringList folders = host_search_path(compiler, is_cplusplus);
    StringList path = {0};
    StringList last = {0};
    FOR_EACH (folder, folders) {
        const bool is_gccs = has_header(*folder, "stdint-gcc.h");
        if (is_gccs && last.count == 0)
            ADD(&path, installed_path("lib/gangway/clang"));
        ADD(is_gccs || g_str_has_suffix(*folder, "/include-fixed") ? &last : &path, *folder);
    }
    add_list(&path, last);
    return path;
}
