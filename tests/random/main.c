/* Writes a batch of programs, one for each seed, and the harness's table of them.
 *
 * Usage: generate FIRST COUNT SOURCE TABLE     a SOURCE whose name ends in .f90 gets Fortran */
#include "generator.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    guint64 first = 0;
    guint64 programs = 0;
    if (count != 5 || !g_ascii_string_to_unsigned(arguments[1], 10, 0, INT32_MAX, &first, NULL) ||
        !g_ascii_string_to_unsigned(arguments[2], 10, 1, INT32_MAX, &programs, NULL)) {
        fputs("Usage: generate FIRST COUNT SOURCE TABLE\n", stderr);
        return EXIT_FAILURE;
    }
    const bool is_fortran = g_str_has_suffix(arguments[3], ".f90");
    g_autoptr(GString) source = g_string_new("");
    g_autoptr(GString) table = g_string_new("");
    g_autoptr(GString) entries = g_string_new("");
    write_preamble(source, table, is_fortran);
    for (guint64 seed = first; seed < first + programs; seed++)
        write_program(source, table, entries, (uint32_t)seed, is_fortran);
    g_string_append_printf(table, "const Case cases[] = {\n%s};\nconst size_t case_count = %zu;\n",
                           entries->str, (size_t)programs);
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(arguments[3], source->str, -1, &error) &&
        g_file_set_contents(arguments[4], table->str, -1, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error->message);
    return EXIT_FAILURE;
}
