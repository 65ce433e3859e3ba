/* Compiles gangway/start.h, and joins it to an output. The floating-point state belongs to the
 * program, so it is set only beside `main`, and never by a library. */
#include "driver/start_code.h"

#include "driver/assembly.h"
#include "driver/binary.h"
#include "driver/installation.h"

#include <gangway/start.h>
#include <glib.h>
#include <string.h>

enum { SSE_SUBNORMALS_ARE_ZERO = 0x40, SSE_FLUSH_TO_ZERO = 0x8000 };

typedef struct {
    uint32_t presets, traps, sse_modes;
} Start;

static Start start_of(const Options *options, bool is_program) {
    const StartOptions *wanted = &options->start;
    Start start = {0};
    if (options->openacc || options->mode == MODE_LINK) {
        start.presets = (wanted->reports_time ? GANGWAY_PRESET_TIME : 0U) |
                        (wanted->zeroes_memory ? GANGWAY_PRESET_ZEROES : 0U);
    }
    if (is_program) {
        start.traps = wanted->traps;
        start.sse_modes = (wanted->flushes_results ? SSE_FLUSH_TO_ZERO : 0U) |
                          (wanted->flushes_operands ? SSE_SUBNORMALS_ARE_ZERO : 0U);
    }
    return start;
}

static bool is_empty(Start start) {
    return start.presets == 0 && start.traps == 0 && start.sse_modes == 0;
}

bool wants_start_code(const Options *options) {
    return options->mode < MODE_SYNTAX && !is_empty(start_of(options, true));
}

/* Returns the output's path, or null. */
static const char *compile_start(const Options *options, Start start) {
    const bool is_assembly = options->mode == MODE_ASSEMBLY;
    const char *path = scratch_path(is_assembly ? "start.s" : "start.o");
    StringList command = {0};
    ADD(&command, host_compiler(false), "-O1", "-fPIC", has_option(options, "-m32") ? "-m32" : NULL,
        arena_format("-DGW_PRESETS=%uU", start.presets),
        arena_format("-DGW_TRAPS=%uU", start.traps),
        arena_format("-DGW_SSE_MODES=%uU", start.sse_modes), is_assembly ? "-S" : "-c", "-x", "c",
        arena_format("%s/gangway/start.h", header_folder()), "-o", path);
    return run_command(command, "the program's start") ? path : NULL;
}

static bool join_objects(StringList files, const char *output) {
    const char *joined = scratch_path("started.o");
    StringList command = {0};
    ADD(&command, host_compiler(false), "-r", "-nostdlib", "-fno-use-linker-plugin", "-o", joined);
    add_list(&command, files);
    const Bytes bytes = run_command(command, output) ? read_file(joined) : (Bytes){0};
    return bytes.bytes != NULL && write_file(output, bytes.bytes, bytes.size);
}

static bool has_main(const Options *options, const char *output) {
    if (options->mode != MODE_ASSEMBLY)
        return defines_symbol(output, "main");
    const char *text = read_file(output).bytes;
    return text != NULL && strstr(text, "\nmain:") != NULL;
}

bool join_start_code(const Options *options, const char *output) {
    if (!wants_start_code(options) || options->is_dry_run)
        return true;
    if (strcmp(output, "-") == 0) {
        report_error(NO_POSITION, "options that act when the program starts, such as -Ktrap=, "
                                  "need a file as the output");
        return false;
    }
    if (!g_file_test(output, G_FILE_TEST_IS_REGULAR)) /* /dev/null */
        return true;
    const Start start = start_of(options, has_main(options, output));
    if (is_empty(start))
        return true;
    StringList files = {0};
    ADD(&files, output, compile_start(options, start));
    return files.count == 2 && (options->mode == MODE_ASSEMBLY ? join_assembly(files, output)
                                                               : join_objects(files, output));
}

bool add_start_input(Options *options) {
    const Start start =
        start_of(options, !has_option(options, "-shared") && !has_option(options, "-r"));
    if (is_empty(start))
        return true;
    const char *object = compile_start(options, start);
    if (object == NULL)
        return false;
    LIST_APPEND(&options->arguments,
                (Argument){.role = ROLE_INPUT, .text = object, .language = LANGUAGE_OTHER});
    return true;
}
