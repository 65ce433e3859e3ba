/* Reads symbols and line tables through libdw, from the files themselves and no debug server. */
#include "gwprof/symbols.h"

#include "gwprof/profile.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <string.h>

char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

typedef struct {
    CodePlace place;
    bool is_system;
} Location;

/* Null if the file cannot be read. */
static Dwfl_Module *module_of(const char *path) {
    static GHashTable *modules;
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    if (modules == NULL) {
        g_unsetenv("DEBUGINFOD_URLS");
        modules = g_hash_table_new(g_str_hash, g_str_equal);
    }
    if (!g_hash_table_contains(modules, path)) {
        Dwfl *session = dwfl_begin(&callbacks);
        g_hash_table_insert(modules, (void *)path,
                            dwfl_report_elf(session, path, path, -1, 0, true));
        dwfl_report_end(session, NULL, NULL);
    }
    return g_hash_table_lookup(modules, path);
}

/* The name that the source has, which gfortran's symbols only hint at. */
static const char *declared_name(Dwfl_Module *module, Dwarf_Addr address) {
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias);
    Dwarf_Die *scopes = NULL;
    const int count = unit != NULL ? dwarf_getscopes(unit, address - bias, &scopes) : 0;
    const char *name = NULL;
    for (int index = 0; index < count && name == NULL; index++)
        if (dwarf_tag(&scopes[index]) == DW_TAG_subprogram)
            name = dwarf_diename(&scopes[index]);
    free(scopes);
    return name;
}

static const char *function_name(Dwfl_Module *module, Dwarf_Addr address) {
    const char *symbol = dwfl_module_addrname(module, address);
    if (symbol == NULL)
        return "";
    char *demangled = after_prefix(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *in_module = after_prefix(symbol, "__") != NULL ? strstr(symbol, "_MOD_") : NULL;
    const char *name = demangled;
    if (name == NULL && in_module != NULL)
        name = arena_format("%.*s::%s", (int)(in_module - symbol - 2), symbol + 2, in_module + 5);
    if (name == NULL && (g_str_has_suffix(symbol, "_") || strchr(symbol, '.') != NULL))
        name = declared_name(module, address);
    name = valid_text(name != NULL ? name : symbol);
    free(demangled);
    return name;
}

static bool is_system_path(const char *path) {
    return g_regex_match_simple("^(/usr)?/(lib|lib64|include)/|/libgangway[^/]*$", path,
                                G_REGEX_RAW, 0);
}

static const char *as_compiled(const char *file, const char *folder) {
    const char *rest = folder != NULL ? after_prefix(file, folder) : NULL;
    return rest != NULL && *rest == '/' ? rest + 1 : file;
}

static Location locate(const char *entry) {
    char *path = NULL;
    const Dwarf_Addr address = g_ascii_strtoull(entry, &path, 16);
    path += *path == ' ';
    Location location = {{"", valid_text(arena_format("%s+%#lx", base_name(path), address)), 0},
                         .is_system = is_system_path(path)};
    Dwfl_Module *module = module_of(path);
    if (module == NULL)
        return location;
    location.place.function = function_name(module, address);
    Dwfl_Line *row = dwfl_module_getsrc(module, address);
    int line = 0;
    const char *file = row != NULL ? dwfl_lineinfo(row, NULL, &line, NULL, NULL, NULL) : NULL;
    if (file != NULL) {
        location.is_system |= is_system_path(file);
        location.place.file = valid_text(as_compiled(file, dwfl_line_comp_dir(row)));
        location.place.line = line;
    }
    return location;
}

CodePlace locate_code(const char *code) {
    const StringList entries = split_words(code, "\n");
    FOR_EACH (entry, entries) {
        const Location location = locate(*entry);
        if (!location.is_system)
            return location.place;
    }
    return entries.count > 0 ? locate(entries.items[0]).place : (CodePlace){"", "", 0};
}
