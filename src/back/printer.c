/* The printer's text, and the names of things in it. */
#include "back/printer.h"

#include "back/back.h"

#include <inttypes.h>
#include <string.h>

/* Past this depth, lines are not indented further. */
enum { DEEPEST_INDENT = 24 };

Printer new_printer(const IrUnit *unit, TextKind kind) {
    return (Printer){.kind = kind, .unit = unit, .text = g_string_new(NULL)};
}

const char *finish_text(Printer *printer, const char *header) {
    GString *whole = g_string_new(NULL);
    /* Texts may follow one another in a file. */
    const char *own_lines = printer->kind == TEXT_LAUNCH ? "#line 1 \"<gangway>\"\n" : "";
    g_string_append_printf(whole, "%s#include <gangway/%s>\n", own_lines, header);
    if (printer->uses_complex) {
        g_string_append(whole, "#include <gangway/complex.h>\n");
    }
    if (printer->uses_output) {
        g_string_append(whole, "#include <gangway/output.h>\n");
    }
    FOR_EACH (definition, printer->definitions) {
        g_string_append(whole, *definition);
    }
    g_string_append(whole, printer->text->str);
    g_string_append(whole, own_lines);
    const char *text = arena_string(whole->str, whole->len);
    g_string_free(whole, TRUE);
    g_string_free(printer->text, TRUE);
    return text;
}

void put(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(printer->text, format, arguments);
    va_end(arguments);
}

void stand_at(Printer *printer, Position position) {
    if (position.file != NULL && position.line > 0) {
        printer->position = position;
    }
}

/* NVRTC puts a file's name into PTX as it is, where these marks would end it. */
const char *name_for_nvrtc(const char *file) {
    return strpbrk(file, "\"\n") == NULL ? file
                                         : g_strdelimit(arena_format("%s", file), "\"\n", '_');
}

/* Each line is marked, or it would count as the user's next, and a debugger would stop there. */
void start_line(Printer *printer) {
    if (printer->position.file != NULL) {
        const char *file = printer->position.file;
        put(printer, "#line %u %s\n", printer->position.line,
            quoted(printer->kind == TEXT_GPU ? name_for_nvrtc(file) : file));
    }
    put(printer, "%*s", 2 * MIN(printer->depth, DEEPEST_INDENT), "");
}

void put_line(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    start_line(printer);
    g_string_append_vprintf(printer->text, format, arguments);
    g_string_append_c(printer->text, '\n');
    va_end(arguments);
}

const char *quoted_bytes(const char *bytes, size_t length) {
    char *text = arena_allocate(4 * length + 3);
    char *end = g_stpcpy(text, "\"");
    for (size_t index = 0; index < length; index++) {
        const char byte = bytes[index];
        if (g_ascii_isprint(byte) && strchr("\"\\?", byte) == NULL) {
            *end++ = byte;
        } else {
            end += g_snprintf(end, 5, "\\%03o", (unsigned char)byte);
        }
    }
    *end = '"';
    return text;
}

const char *quoted(const char *text) {
    return text == NULL ? "0" : quoted_bytes(text, strlen(text));
}

const char *identifier(const char *name) {
    char *text = arena_format("%s%s", g_ascii_isalpha(name[0]) ? "" : "v", name);
    return g_strcanon(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

/* The CPU text and the launch text may share a file, so each definition is guarded. */
static const char *define_type(Printer *printer, const char *name, const char *structure) {
    const char *definition =
        arena_format("#ifndef %s_defined\n#define %s_defined\ntypedef %s %s;\n#endif\n", name, name,
                     structure, name);
    FOR_EACH (known, printer->definitions) {
        if (strcmp(*known, definition) == 0) {
            return name;
        }
    }
    LIST_APPEND(&printer->definitions, definition);
    return name;
}

static const char *record_name(Printer *printer, const IrType *type) {
    const int64_t size = MAX(type->size, 1);
    const int64_t alignment = MAX(type->alignment, 1);
    return define_type(printer, arena_format("gw_record_%" PRId64 "_%" PRId64, size, alignment),
                       arena_format("struct __attribute__((aligned(%" PRId64
                                    "))) { char bytes[%" PRId64 "]; }",
                                    alignment, size));
}

const char *type_name(Printer *printer, const IrType *type) {
    switch (type->kind) {
    case IR_TYPE_VOID:
        return "void";
    case IR_TYPE_BOOL:
        return "bool";
    case IR_TYPE_INTEGER:
        return arena_format("gw_%c%" PRId64, type->is_signed ? 'i' : 'u', 8 * type->size);
    case IR_TYPE_REAL:
        return type->size == 4 ? "float" : type->size == 8 ? "double" : "long double";
    case IR_TYPE_COMPLEX:
        printer->uses_complex = true;
        return type->size == 8 ? "gw_complexf" : type->size == 16 ? "gw_complex" : "gw_complexl";
    case IR_TYPE_POINTER:
        return arena_format("%s*", type_name(printer, type->element));
    case IR_TYPE_ARRAY:
        return type_name(printer, type->element);
    case IR_TYPE_RECORD:
        break;
    }
    return record_name(printer, type);
}

const char *unaligned_type_name(Printer *printer, const IrType *type) {
    const char *name = type_name(printer, type);
    return define_type(printer, arena_format("gw_unaligned_%s", identifier(name)),
                       arena_format("struct __attribute__((packed)) { %s value; }", name));
}

const char *variable_name(const IrVariable *variable) {
    return arena_format("%s_%u", identifier(variable->name), variable->id);
}

const char *declaration(Printer *printer, const IrVariable *variable) {
    const IrType *type = variable->type;
    return arena_format(
        "%s%s %s%s", variable->is_shared ? "GW_SHARED " : "", type_name(printer, type),
        variable_name(variable),
        type->kind == IR_TYPE_ARRAY ? arena_format("[%" PRId64 "]", MAX(type->count, 1)) : "");
}

const char *function_name(const Printer *printer, const IrFunction *function) {
    if (function->body != NULL && !function->is_exported) {
        return arena_format("%s_routine%u", identifier(function->name), function->id);
    }
    return arena_format("gw_%s_%s", printer->kind == TEXT_GPU ? "gpu" : "cpu",
                        function->symbol == NULL ? identifier(function->name) : function->symbol);
}

const char *kernel_name(const IrUnit *unit, const IrStatement *launch) {
    return arena_format(
        "%s_%u_%s_%s_%u", identifier(launch->launch->construct->procedure), launch->position.line,
        launch->launch->processor == IR_ON_GPU ? "gpu" : "cpu", unit->id, launch->launch->number);
}

size_t slot_count(const IrUnit *unit) {
    return unit->globals.count + (unit->translates ? 2 : 0);
}

const char *slot_name(const IrUnit *unit, size_t global) {
    return arena_format("gw_slot_%s_%zu", unit->id, global);
}

enum { GPU_ARGUMENT_BYTES = 4096 }; /* that every generation and driver takes */

size_t direct_parameter_count(const IrLaunch *launch) {
    size_t fitting = 0;
    int64_t size = 0;
    FOR_EACH (parameter, launch->parameters) {
        const IrType *type = (*parameter)->type;
        const int64_t alignment = MAX(type->alignment, 1);
        size = (size + alignment - 1) / alignment * alignment + MAX(type->size, 1);
        fitting += size <= GPU_ARGUMENT_BYTES - (int64_t)sizeof(void *);
    }
    return launch->processor == IR_ON_CPU || size <= GPU_ARGUMENT_BYTES ? launch->parameters.count
                                                                        : fitting;
}

static const char *members(Printer *printer, const IrLaunch *launch, size_t first, size_t end) {
    g_autoptr(GString) text = g_string_new("");
    for (size_t index = first; index < end; index++) {
        g_string_append_printf(text, " %s;", declaration(printer, launch->parameters.items[index]));
    }
    return arena_string(text->str, text->len);
}

const char *overflow_type(Printer *printer, const IrLaunch *launch) {
    const size_t first = direct_parameter_count(launch);
    if (first == launch->parameters.count) {
        return NULL;
    }
    return define_type(
        printer, arena_format("gw_overflow_%u", launch->number),
        arena_format("struct {%s }", members(printer, launch, first, launch->parameters.count)));
}

const char *arguments_type(Printer *printer, const IrLaunch *launch) {
    const char *overflow = overflow_type(printer, launch);
    const char *all =
        arena_format("%s%s%s", launch->processor == IR_ON_CPU ? " gw_i64 grid[3];" : "",
                     members(printer, launch, 0, direct_parameter_count(launch)),
                     overflow == NULL ? "" : arena_format(" const %s *overflow;", overflow));
    return define_type(printer, arena_format("gw_arguments_%u", launch->number),
                       arena_format("struct {%s }", *all == '\0' ? " char none;" : all));
}
