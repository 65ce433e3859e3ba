/* Wraps a generated body as a function that the harness can call, and describes it in the table.
 * In Fortran an outer procedure passes the buffers on, so that the dummies can take any form. */
#include "generator.h"

#include <inttypes.h>

/* The pieces of text round the body. */
typedef struct {
    GString *parameters, *arguments, *buffers, *declarations, *prologue, *epilogue;
} Frame;

static const char c_preamble[] = "#include <math.h>\n#include <stdlib.h>\n#include <string.h>\n"
                                 "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
                                 "#define MIN(a, b) ((a) < (b) ? (a) : (b))\n"
                                 "#pragma acc routine seq\n"
                                 "static inline int blend(int x, int y) {\n"
                                 "  if (x < y) return y - 2 * x;\n  return x + y / 3;\n}\n";

static const char fortran_preamble[] = "module helpers\ncontains\n"
                                       "pure integer function blend(x, y)\n  !$acc routine seq\n"
                                       "  integer, intent(in) :: x, y\n  blend = x + y / 3\n"
                                       "  if (x < y) blend = y - 2 * x\nend function\nend module\n";

void write_preamble(GString *source, GString *table, bool is_fortran) {
    g_string_append(source, is_fortran ? fortran_preamble : c_preamble);
    g_string_append(table, "#include \"harness.h\"\n");
}

/* ---- C ---- */

static const char *c_extents(const Array *array, int first) {
    const char *text = "";
    for (int axis = first; axis < array->rank; axis++)
        text = arena_format("%s[%s]", text, extent_text(&array->axes[axis]));
    return text;
}

static void add_c_rows(Frame *frame, const Array *array) {
    const char *name = array->name;
    const char *rows = extent_text(&array->axes[0]);
    g_string_append_printf(frame->prologue,
                           "  %s **%s = malloc(%s * sizeof *%s);\n"
                           "  for (int row = 0; row < %s; row++) %s[row] = b%d + row * %s;\n",
                           type_name(array->type), name, rows, name, rows, name, array->buffer,
                           extent_text(&array->axes[1]));
    g_string_append_printf(frame->epilogue, "  free(%s);\n", name);
}

static void add_c_array(Frame *frame, const Array *array) {
    const char *type = type_name(array->type);
    const char *name = array->name;
    const char *qualifier = !array->is_target && chance(40) ? "restrict " : "";
    if (array->role == ROLE_VIEW) {
        g_string_append_printf(frame->prologue, "  %s *%s = key == 3 ? %s : %s + key;\n", type,
                               name, array[-1].name, array[-2].name);
        return;
    }
    if (array->form == FORM_PLAIN || array->form == FORM_STRIDED || array->form == FORM_SHAPED) {
        g_string_append_printf(frame->parameters, ", %s (*%s%s)%s", type, qualifier, name,
                               array->form == FORM_SHAPED ? c_extents(array, 1) : "");
        return;
    }
    g_string_append_printf(frame->parameters, ", %s *b%d", type, array->buffer);
    if (array->form == FORM_POINTER) {
        add_c_rows(frame, array);
    } else if (array->form == FORM_MEMBER) {
        g_string_append_printf(frame->prologue, "  struct { %s *v; } %s = {b%d};\n", type, name,
                               array->buffer);
    } else {
        g_string_append_printf(frame->prologue, "  %s %s%s;\n  memcpy(%s, b%d, sizeof %s);\n", type,
                               name, c_extents(array, 0), name, array->buffer, name);
        g_string_append_printf(frame->epilogue, "  memcpy(b%d, %s, sizeof %s);\n", array->buffer,
                               name, name);
    }
}

/* ---- Fortran ---- */

typedef enum { BOUNDS, LOWER_BOUNDS, COLONS, DOUBLED_BOUNDS, EVERY_SECOND } ShapeText;

static const char *fortran_shape(const Array *array, ShapeText kind) {
    const char *text = NULL;
    for (int number = 0; number < array->rank; number++) {
        const Axis *axis = &array->axes[number];
        const bool is_fastest = number + 1 == array->rank;
        const char *part =
            kind == COLONS || kind == EVERY_SECOND
                ? (kind == EVERY_SECOND && is_fastest ? "::2" : ":")
            : kind == LOWER_BOUNDS ? arena_format("%d:", axis->lower)
            : kind == DOUBLED_BOUNDS && is_fastest
                ? arena_format("2 * %s", extent_text(axis))
                : arena_format("%d:%s", axis->lower, plus(extent_text(axis), axis->lower - 1));
        text = text == NULL ? part : arena_format("%s, %s", part, text);
    }
    return arena_format("(%s)", text);
}

static void add_fortran_view(Frame *frame, const Array *view) {
    g_string_append_printf(frame->declarations, "  %s, pointer :: %s(:)\n", type_name(view->type),
                           view->name);
    g_string_append_printf(frame->prologue,
                           "  %s(%d:) => %s\n  if (key < 3) %s(%d:) => %s(key + (%d):)\n",
                           view->name, view->axes[0].lower, view[-1].name, view->name,
                           view->axes[0].lower, view[-2].name, view[-2].axes[0].lower);
}

static void add_fortran_array(Frame *frame, const Array *array) {
    if (array->role == ROLE_VIEW) {
        add_fortran_view(frame, array);
        return;
    }
    const char *type = type_name(array->type);
    const char *name = array->name;
    const char *buffer = arena_format("b%d", array->buffer);
    const bool is_strided = array->form == FORM_STRIDED;
    const bool is_assumed = is_strided || array->form == FORM_SHAPED;
    const bool is_dummy = is_assumed || array->form == FORM_PLAIN;
    const char *colons = fortran_shape(array, COLONS);
    g_string_append_printf(frame->buffers, "  %s, target :: %s%s\n", type, buffer,
                           fortran_shape(array, is_strided ? DOUBLED_BOUNDS : BOUNDS));
    g_string_append_printf(frame->arguments, ", %s%s", buffer,
                           is_strided ? fortran_shape(array, EVERY_SECOND) : "");
    g_string_append_printf(frame->parameters, ", %s", is_dummy ? name : buffer);
    g_string_append_printf(frame->declarations, "  %s%s :: %s%s\n", type,
                           array->is_target || !is_dummy ? ", target" : "",
                           is_dummy ? name : buffer,
                           fortran_shape(array, is_assumed ? LOWER_BOUNDS : BOUNDS));
    if (array->form == FORM_MEMBER)
        g_string_append_printf(
            frame->declarations,
            "  type of_%s\n    %s, pointer :: v%s\n  end type\n  type(of_%s) %s\n", name, type,
            colons, name, name);
    else if (!is_dummy)
        g_string_append_printf(frame->declarations, "  %s, %s :: %s%s\n", type,
                               array->form == FORM_OWN ? "allocatable" : "pointer", name, colons);
    if (array->form == FORM_OWN) {
        g_string_append_printf(frame->prologue, "  allocate(%s%s)\n  %s%s = %s\n", name,
                               fortran_shape(array, BOUNDS), name, colons, buffer);
        g_string_append_printf(frame->epilogue, "  %s = %s\n", buffer, name);
    } else if (!is_dummy) {
        g_string_append_printf(frame->prologue, "  %s => %s\n", array->text, buffer);
    }
}

/* ---- Both ---- */

static void add_results(Frame *frame) {
    int count = 0;
    FOR_EACH (item, generator.scalars) {
        if (!(*item)->is_outer)
            continue;
        const Value value = (*item)->value;
        g_string_append_printf(frame->prologue, "  %s = %s%s\n", value.text,
                               constant(value.type, between(-9, 9)).text, either(";", ""));
        if (count < RESULT_LIMIT)
            g_string_append_printf(frame->epilogue, "  results%s%d%s = %s%s\n", either("[", "("),
                                   count++, either("]", ")"), converted(value, INT64).text,
                                   either(";", ""));
    }
}

static void write_fortran(GString *source, const Frame *frame, const char *name, const char *body) {
    static const char sizes[] = "  integer, value :: n0, n1, n2, key\n  integer(8) results(0:*)\n";
    g_string_append_printf(source, "\nsubroutine %s(n0, n1, n2, key, results", name);
    for (int buffer = 0; buffer < generator.buffer_count; buffer++)
        g_string_append_printf(source, ", b%d", buffer);
    g_string_append_printf(
        source,
        ") bind(c)\n  use helpers\n  implicit none\n%s%s"
        "  call body(n0, n1, n2, key, results%s)\ncontains\n"
        "subroutine body(n0, n1, n2, key, results%s)\n%s%s%send subroutine\nend subroutine\n",
        sizes, frame->buffers->str, frame->arguments->str, frame->parameters->str, sizes,
        frame->declarations->str, body);
}

static void write_function(GString *source, const char *name) {
    Frame frame = {g_string_new(""), g_string_new(""), g_string_new(""),
                   g_string_new(""), g_string_new(""), g_string_new("")};
    for (const Array *array = generator.arrays; array < generator.arrays + generator.array_count;
         array++)
        if (array->role != ROLE_SCRATCH)
            (generator.is_fortran ? add_fortran_array : add_c_array)(&frame, array);
    add_results(&frame);
    const char *body = arena_format("%s%s%s%s", generator.declarations->str, frame.prologue->str,
                                    generator.text->str, frame.epilogue->str);
    if (generator.is_fortran)
        write_fortran(source, &frame, name, body);
    else
        g_string_append_printf(
            source, "\nvoid %s(int n0, int n1, int n2, int key, long *results%s) {\n%s}\n", name,
            frame.parameters->str, body);
    GString *const pieces[] = {frame.parameters,   frame.arguments, frame.buffers,
                               frame.declarations, frame.prologue,  frame.epilogue};
    for (size_t index = 0; index < COUNT_OF(pieces); index++)
        g_string_free(pieces[index], true);
}

/* Either side of a warp and of a block, and the smallest. */
static int32_t edge_size(int32_t largest) {
    for (;;) {
        const int32_t size = ONE_OF(0, 1, 2, 3, 5, 8, 17, 31, 32, 33, 63, 64, 65, 100, 127, 128,
                                    129, 255, 256, 257, 511, 513, 1023, 1024, 1025);
        if (size <= largest && (size > largest / 8 || chance(40)))
            return size;
    }
}

static void choose_sizes(void) {
    static const int32_t profiles[][RUN_TIME_SIZES] = {{1100, 35, 5}, {131, 67, 37}, {70, 70, 70},
                                                       {260, 131, 9}, {37, 260, 33}, {5, 1100, 66},
                                                       {600, 600, 3}};
    static const int32_t textbook[][RUN_TIME_SIZES] = {
        {261, 259, 37}, {261, 259, 37}, {33001, 41, 35}};
    generator.is_textbook = chance(20);
    const int32_t *profile = generator.is_textbook ? textbook[below(COUNT_OF(textbook))]
                                                   : profiles[below(COUNT_OF(profiles))];
    generator.has_constant_sizes = chance(15);
    for (Size size = 0; size < RUN_TIME_SIZES; size++) {
        const int32_t edge = edge_size(profile[size]);
        generator.largest[size] =
            generator.has_constant_sizes && !generator.is_textbook ? MAX(edge, 1) : profile[size];
    }
    generator.largest[SIZE_FEW] = between(2, 5);
    generator.largest[SIZE_WARP] = between(31, 33);
    generator.largest[SIZE_BINS] = ONE_OF(7, 64, 256, 1000, 5000, 20000);
}

/* One trial has the largest sizes, and one has a size of 0 or 1. */
static void write_case(GString *entries, const char *name) {
    int32_t sizes[TRIAL_LIMIT][RUN_TIME_SIZES];
    const int full = below(TRIAL_LIMIT);
    const int trial_count = generator.has_constant_sizes ? 2 : TRIAL_LIMIT;
    g_string_append_printf(entries, "{\"%s\", %s, %d, {", name, name, trial_count);
    for (int trial = 0; trial < TRIAL_LIMIT; trial++) {
        for (Size size = 0; size < RUN_TIME_SIZES; size++)
            sizes[trial][size] = trial == full || generator.has_constant_sizes
                                     ? generator.largest[size]
                                     : edge_size(generator.largest[size]);
        if (trial == (full + 1) % TRIAL_LIMIT && !generator.has_constant_sizes) {
            const Size size = below(RUN_TIME_SIZES);
            sizes[trial][size] = below(2);
        }
        g_string_append_printf(entries, "{%d, %d, %d}, ", sizes[trial][0], sizes[trial][1],
                               sizes[trial][2]);
    }
    g_string_append_printf(entries, "}, %d, {", generator.buffer_count);
    for (const Array *array = generator.arrays; array < generator.arrays + generator.array_count;
         array++) {
        if (array->buffer < 0)
            continue;
        g_string_append_printf(entries, "\n  {%d, %d, {", array->type,
                               array->role == ROLE_PERMUTATION);
        for (int trial = 0; trial < TRIAL_LIMIT; trial++)
            g_string_append_printf(entries, "%" PRId64 ", ",
                                   element_count(array, sizes[trial]) *
                                       (array->form == FORM_STRIDED ? 2 : 1));
        g_string_append(entries, "}},");
    }
    g_string_append(entries, "}},\n");
}

void write_program(GString *source, GString *table, GString *entries, uint32_t seed,
                   bool is_fortran) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GString) declarations = g_string_new("");
    generator = (Generator){.is_fortran = is_fortran,
                            .random = random,
                            .text = text,
                            .declarations = declarations,
                            .indent = 1};
    generator.usual_type = (Type)WEIGHTED(30, 10, 25, 35);
    choose_sizes();
    any_phases();
    const char *name = arena_format("p%" PRIu32, seed);
    write_function(source, name);
    g_string_append_printf(table, "Entry %s;\n", name);
    write_case(entries, name);
}
