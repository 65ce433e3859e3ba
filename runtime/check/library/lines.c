/* The source line of host code, from the line tables of the files that this process has loaded. */
#include "check/library/hooks.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Only what the file itself holds is read: no debug server is asked. */
static int find_no_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                        const char *file, const char *link, GElf_Word sum, char **found) {
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)sum,
        (void)found;
    return -1;
}

static Dwfl_Module *module_at(Address code) {
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = find_no_file};
    static Dwfl *session;
    Dwfl_Module *module = session ? dwfl_addrmodule(session, code) : NULL;
    if (module)
        return module;
    session = session ? session : dwfl_begin(&callbacks);
    if (!session)
        return NULL;
    dwfl_report_begin(session);
    dwfl_linux_proc_report(session, getpid());
    dwfl_report_end(session, NULL, NULL);
    return dwfl_addrmodule(session, code);
}

/* Gives the file as the compiler was given it, and says whether it is the program's own. */
static bool take_line(CodeLine *line, const char *file, const char *folder, int number) {
    const size_t length = folder ? strlen(folder) : 0;
    if (length > 0 && strncmp(file, folder, length) == 0 && file[length] == '/')
        file += length + 1;
    (void)snprintf(line->file, sizeof line->file, "%s", file);
    line->line = number;
    return strncmp(file, "/usr/include/", 13) != 0 && strncmp(file, "/usr/lib/", 9) != 0 &&
           !strstr(file, "/include/c++/");
}

static bool take_call(CodeLine *line, Dwarf_Die *scope, Dwarf_Files *files, const char *folder) {
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word number = 0;
    if (dwarf_formudata(dwarf_attr(scope, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(scope, DW_AT_call_line, &attribute), &number) != 0)
        return false;
    const char *name = dwarf_filesrc(files, file, NULL, NULL);
    return name && take_line(line, name, folder, (int)number);
}

/* Code from a system header counts as the line into which it was inlined. */
static bool take_inlining(CodeLine *line, Dwfl_Module *module, Address code, const char *folder) {
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = dwfl_module_addrdie(module, code, &bias);
    Dwarf_Files *files = NULL;
    Dwarf_Die *innermost = NULL;
    Dwarf_Die *scopes = NULL;
    if (!unit || dwarf_getsrcfiles(unit, &files, NULL) != 0 ||
        dwarf_getscopes(unit, code - bias, &innermost) <= 0)
        return false;
    const int count = dwarf_getscopes_die(innermost, &scopes);
    bool is_own = false;
    for (int i = 0; i < count && !is_own; i++)
        is_own = take_call(line, &scopes[i], files, folder);
    free(innermost);
    free(scopes);
    return is_own;
}

bool find_line(Address code, CodeLine *line) {
    Dwfl_Module *module = module_at(code);
    Dwfl_Line *row = module ? dwfl_module_getsrc(module, code) : NULL;
    int number = 0;
    const char *file = row ? dwfl_lineinfo(row, NULL, &number, NULL, NULL, NULL) : NULL;
    if (!file)
        return false;
    const char *folder = dwfl_line_comp_dir(row);
    return take_line(line, file, folder, number) || take_inlining(line, module, code, folder);
}
