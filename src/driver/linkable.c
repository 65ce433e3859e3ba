/* Writing and reading the records of routines that cross units. The body of a record is a
 * serialized GVariant, whose reader is safe on any bytes. */
#include "driver/linkable.h"

#include "driver/images.h"
#include "ir/kernel.h"
#include "ir/walk.h"

#include <string.h>

/* The second format pairs the body of the first with the imports' callers. */
enum { PLAIN_FORMAT = 1, FORMAT_WITH_CALLERS = 2, RECORD_ALIGNMENT = 8 };
enum { STORED_LINE_INFO = 1, STORED_FAST_MATH = 2, STORED_NO_FMA = 4, STORED_FLUSHES = 8 };

#define IMPORT_TYPE "(ayayayuuu)"
#define IMPORT_FORMAT "(^ay^ay^ayuuu)"
#define BODY_TYPE "(ayayuaaya" IMPORT_TYPE "auuuuay)"
#define BODY_FORMAT "(^ay^ayu@aay@a" IMPORT_TYPE "@auuuu@ay)"

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t body_size;
} Header;

static const char magic[8] = "GANGWAY";

/* With a bind clause, a GPU calls one function and a CPU another. */
static CodeKinds kinds_that_call(const IrUnit *unit, const IrFunction *function) {
    if (function->bound != NULL)
        return CODE_CPU;
    FOR_EACH (other, unit->functions) {
        if ((*other)->bound == function)
            return CODE_GPU | CODE_EMULATED;
    }
    return CODE_GPU | CODE_CPU | CODE_EMULATED;
}

static const char *symbol_of(const IrFunction *function) {
    return function->symbol != NULL ? function->symbol : function->name;
}

static void reach(const IrFunction *function, GHashTable *reached);

static bool reach_callee(IrStatement *statement, void *reached) {
    if (statement->kind == IR_CALL)
        reach(statement->call.function, reached);
    return true;
}

static void reach(const IrFunction *function, GHashTable *reached) {
    if (function == NULL || !g_hash_table_add(reached, (void *)function))
        return;
    reach(function->bound, reached);
    if (function->body != NULL)
        ir_visit_statements(function->body, reach_callee, reached);
}

static bool is_offered(const IrFunction *function) {
    return function->is_exported && !function->has_directive;
}

static void add_import(Linkable *linkable, const IrUnit *unit, const IrFunction *function,
                       const char *caller) {
    const CodeKinds needs = linkable->kinds & kinds_that_call(unit, function);
    const Position call =
        function->first_call.file != NULL ? function->first_call : function->position;
    if (function->body == NULL && needs != 0)
        LIST_APPEND(&linkable->imports,
                    (Import){symbol_of(function), function->name, call, needs, caller});
}

/* The functions that only exports with no directive lead to. It adds the imports among them. */
static GHashTable *add_optional_imports(Linkable *linkable, const IrUnit *unit) {
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    FOR_EACH (statement, unit->launches)
        ir_visit_statements((*statement)->launch->body, reach_callee, needed);
    FOR_EACH (function, unit->functions)
        reach((*function)->is_exported && !is_offered(*function) ? *function : NULL, needed);
    GHashTable *optional = g_hash_table_new(NULL, NULL);
    FOR_EACH (caller, unit->functions) {
        if (!is_offered(*caller))
            continue;
        g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
        reach(*caller, reached);
        FOR_EACH (function, unit->functions) {
            if (g_hash_table_contains(reached, *function) &&
                !g_hash_table_contains(needed, *function)) {
                g_hash_table_add(optional, *function);
                add_import(linkable, unit, *function, symbol_of(*caller));
            }
        }
    }
    return optional;
}

Linkable *describe_unit(const IrUnit *unit, CodeKinds kinds) {
    Linkable *linkable = NEW(Linkable);
    *linkable = (Linkable){.id = unit->id, .path = unit->path, .kinds = kinds};
    g_autoptr(GHashTable) optional = add_optional_imports(linkable, unit);
    FOR_EACH (item, unit->functions) {
        const IrFunction *function = *item;
        if (!g_hash_table_contains(optional, function))
            add_import(linkable, unit, function, "");
        if (function->body != NULL && function->is_exported)
            LIST_APPEND(&linkable->exports, symbol_of(function));
    }
    return linkable->imports.count + linkable->exports.count > 0 ? linkable : NULL;
}

bool imports_gpu_code(const Linkable *unit) {
    FOR_EACH (import, unit->imports) {
        if (import->needs & CODE_GPU)
            return true;
    }
    return false;
}

static GVariant *pack(const Linkable *unit) {
    GVariantBuilder imports;
    g_variant_builder_init(&imports, G_VARIANT_TYPE("a" IMPORT_TYPE));
    FOR_EACH (import, unit->imports) {
        g_variant_builder_add(&imports, IMPORT_FORMAT, import->symbol, import->name,
                              import->call.file != NULL ? import->call.file : unit->path,
                              import->call.line, import->call.column, import->needs);
    }
    const GpuOptions *gpu = &unit->gpu;
    uint32_t flags = (gpu->line_info || gpu->debug ? STORED_LINE_INFO : 0U) |
                     (gpu->fast_math ? STORED_FAST_MATH : 0U) | (gpu->no_fma ? STORED_NO_FMA : 0U) |
                     (gpu->flushes_to_zero ? STORED_FLUSHES : 0U);
    return g_variant_ref_sink(g_variant_new(
        BODY_FORMAT, unit->id, unit->path, unit->kinds,
        g_variant_new_bytestring_array(unit->exports.items, (gssize)unit->exports.count),
        g_variant_builder_end(&imports),
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, gpu->architectures.items,
                                  gpu->architectures.count, sizeof(uint32_t)),
        flags, gpu->max_registers, unit->code_architecture,
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, unit->code.bytes, unit->code.size, 1)));
}

/* The oldest format that can hold the unit. */
static uint32_t format_of(const Linkable *unit) {
    FOR_EACH (import, unit->imports) {
        if (*import->caller != '\0')
            return FORMAT_WITH_CALLERS;
    }
    return PLAIN_FORMAT;
}

static GVariant *pack_with_callers(const Linkable *unit) {
    g_autoptr(GVariant) plain = pack(unit);
    StringList callers = {0};
    FOR_EACH (import, unit->imports)
        LIST_APPEND(&callers, import->caller);
    return g_variant_ref_sink(
        g_variant_new("(@" BODY_TYPE "@aay)", plain,
                      g_variant_new_bytestring_array(callers.items, (gssize)callers.count)));
}

void print_linkable(GString *assembly, const Linkable *unit) {
    const uint32_t format = format_of(unit);
    g_autoptr(GVariant) body = format == PLAIN_FORMAT ? pack(unit) : pack_with_callers(unit);
    Header header = {.version = format, .body_size = (uint32_t)g_variant_get_size(body)};
    memcpy(header.magic, magic, sizeof magic);
    /* R keeps the section from --gc-sections. */
    g_string_append_printf(assembly, "\t.section " LINKABLE_SECTION ",\"R\",%%progbits\n");
    print_bytes(assembly, (Bytes){&header, sizeof header});
    print_bytes(assembly, (Bytes){g_variant_get_data(body), header.body_size});
    g_string_append_printf(assembly, "\t.balign %d\n", RECORD_ALIGNMENT);
}

void print_routine_marks(GString *assembly, const Linkable *unit) {
    g_string_append(assembly, "\t.section .rodata\n");
    FOR_EACH (symbol, unit->exports) {
        const char *mark = arena_format(ROUTINE_MARK "%s", *symbol);
        g_string_append_printf(assembly, "\t.weak %s\n\t.type %s,%%object\n%s:\n\t.byte 0\n", mark,
                               mark, mark);
        g_string_append_printf(assembly, "\t.size %s,1\n", mark);
    }
}

/* The strings that it takes out live as long as the process, like the arena's. */
static Linkable *unpack_plain(GVariant *body) {
    g_autoptr(GVariant) exports = NULL;
    g_autoptr(GVariant) imports = NULL;
    g_autoptr(GVariant) architectures = NULL;
    g_autoptr(GVariant) code = NULL;
    Linkable *unit = NEW(Linkable);
    GpuOptions *gpu = &unit->gpu;
    uint32_t flags = 0;
    g_variant_get(body, BODY_FORMAT, &unit->id, &unit->path, &unit->kinds, &exports, &imports,
                  &architectures, &flags, &gpu->max_registers, &unit->code_architecture, &code);
    gpu->line_info = (flags & STORED_LINE_INFO) != 0;
    gpu->fast_math = (flags & STORED_FAST_MATH) != 0;
    gpu->no_fma = (flags & STORED_NO_FMA) != 0;
    gpu->flushes_to_zero = (flags & STORED_FLUSHES) != 0;
    for (size_t index = 0; index < g_variant_n_children(exports); index++) {
        const char *symbol = NULL;
        g_variant_get_child(exports, index, "^ay", &symbol);
        LIST_APPEND(&unit->exports, symbol);
    }
    for (size_t index = 0; index < g_variant_n_children(imports); index++) {
        Import import = {.caller = ""};
        g_variant_get_child(imports, index, IMPORT_FORMAT, &import.symbol, &import.name,
                            &import.call.file, &import.call.line, &import.call.column,
                            &import.needs);
        LIST_APPEND(&unit->imports, import);
    }
    for (size_t index = 0; index < g_variant_n_children(architectures); index++) {
        uint32_t architecture = 0;
        g_variant_get_child(architectures, index, "u", &architecture);
        LIST_APPEND(&gpu->architectures, architecture);
    }
    unit->code.bytes = g_variant_get_fixed_array(code, &unit->code.size, 1);
    return unit;
}

static const Linkable *unpack(Bytes bytes, uint32_t format) {
    const char *type = format == PLAIN_FORMAT ? BODY_TYPE : "(" BODY_TYPE "aay)";
    g_autoptr(GVariant) body = g_variant_ref_sink(g_variant_new_from_data(
        G_VARIANT_TYPE(type), arena_copy(bytes.bytes, bytes.size), bytes.size, FALSE, NULL, NULL));
    if (format == PLAIN_FORMAT)
        return unpack_plain(body);
    g_autoptr(GVariant) plain = g_variant_get_child_value(body, 0);
    g_autoptr(GVariant) callers = g_variant_get_child_value(body, 1);
    Linkable *unit = unpack_plain(plain);
    if (g_variant_n_children(callers) != unit->imports.count)
        return NULL;
    for (size_t index = 0; index < unit->imports.count; index++)
        g_variant_get_child(callers, index, "^ay", &unit->imports.items[index].caller);
    return unit;
}

bool read_linkables(LinkableList *units, Bytes section, const char *file) {
    const char *bytes = section.bytes;
    for (size_t offset = 0; offset < section.size;) {
        Header header = {0};
        if (section.size - offset >= sizeof header)
            memcpy(&header, bytes + offset, sizeof header);
        offset += sizeof header;
        bool is_whole = memcmp(header.magic, magic, sizeof magic) == 0 &&
                        header.body_size <= section.size - offset;
        if (is_whole && header.version != PLAIN_FORMAT && header.version != FORMAT_WITH_CALLERS) {
            report_error(
                NO_POSITION,
                "%s has device code in format %u, but this Gangway reads formats up to %d; "
                "compile its sources again",
                file, header.version, FORMAT_WITH_CALLERS);
            return false;
        }
        const Linkable *unit =
            is_whole ? unpack((Bytes){bytes + offset, header.body_size}, header.version) : NULL;
        if (unit == NULL || *unit->id == '\0') {
            report_error(NO_POSITION, "the device code in %s is damaged", file);
            return false;
        }
        LIST_APPEND(units, unit);
        offset +=
            ((size_t)header.body_size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
    }
    return true;
}
