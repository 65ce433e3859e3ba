/* Prints the C that goes with the host text: the table of static variables, and the calls of
 * `declare` in modules.
 *
 * gfortran hides a module's private variables from other shared objects, though the routines in its
 * supplement use them. So the module's object exports the address of each one that it declares. */
#include "front/fortran/host/host.h"
#include "front/fortran/lower/objects.h"

#include <inttypes.h>

static bool is_exported(FShared *shared, const FSymbol *variable) {
    return variable->module != NULL && variable->common == NULL &&
           f_declare_clause(shared->program, variable) != NULL;
}

static GHashTable *declared_here(const FFront *front) {
    GHashTable *objects = g_hash_table_new(NULL, NULL);
    FOR_EACH (placed, front->sites)
        if (placed->placement == F_BEFORE_MAIN)
            FOR_EACH (item, placed->site->lowering.construct->items)
                g_hash_table_add(objects, item->object);
    return objects;
}

static void put_globals(GString *text, const FFront *front) {
    FShared *shared = front->shared;
    g_autoptr(GHashTable) own = declared_here(front);
    g_autoptr(GHashTable) exported = g_hash_table_new(NULL, NULL); /* one may be listed twice */
    g_autoptr(GString) table = g_string_new("");
    g_autoptr(GString) imports = g_string_new("");
    FOR_EACH (item, shared->global_symbols) {
        const FSymbol *symbol = *item;
        const size_t number = (size_t)(item - shared->global_symbols.items);
        g_autofree char *name = g_strescape(symbol->linker_name, NULL);
        const bool is_shared = is_exported(shared, symbol);
        const char *export =
            arena_format("void *const gw_at_%zu __asm__(\"gangway_at_%s\")", number, name);
        if (is_shared && !g_hash_table_contains(own, f_host_object(shared, symbol, false))) {
            g_string_append_printf(text, "extern %s;\n", export);
            g_string_append_printf(imports, "gw_statics[%zu] = gw_at_%zu; ", number, number);
            g_string_append(table, "0, ");
            continue;
        }
        g_string_append_printf(text, "extern char gw_static_%zu[] __asm__(\"%s\");\n", number,
                               name);
        const char *address = arena_format("gw_static_%zu + %" PRId64, number, symbol->offset);
        if (is_shared && g_hash_table_add(exported, f_host_object(shared, symbol, false)))
            g_string_append_printf(text, "__attribute__((visibility(\"default\"))) %s = %s;\n",
                                   export, address);
        g_string_append_printf(table, "%s, ", address);
    }
    /* The rest of the generated code knows the table as constant. */
    g_string_append_printf(
        text, "GW_HIDDEN void *gw_statics[] __asm__(\"gangway_globals_%s\") = {%s0};\n",
        shared->unit->id, table->str);
    if (imports->len > 0)
        g_string_append_printf(
            text, "__attribute__((constructor(101))) static void gw_import(void) { %s}\n",
            imports->str);
}

const char *print_fortran_companion(const FFront *front) {
    g_autoptr(GString) text = g_string_new("\n");
    put_globals(text, front);
    /* For pure procedures. The first word of a polymorphic argument is the address of its data. */
    g_string_append_printf(text,
                           "__attribute__((weak)) GW_HIDDEN void *gangway_locate%s"
                           "(void *const *object) { return *object; }\n",
                           front->shared->options->external_suffix);
    FOR_EACH (placed, front->sites)
        if (placed->placement == F_BEFORE_MAIN)
            g_string_append_printf(
                text,
                "__attribute__((constructor(102))) static void gw_declare_%zu(void) { %s(0); }\n",
                placed->site->number, placed->site->lowering.construct->entry);
    return arena_string(text->str, text->len);
}
