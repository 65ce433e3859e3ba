/* Lines, names and blocks in the two languages. */
#include "generator.h"

const char *either(const char *in_c, const char *in_fortran) {
    return generator.is_fortran ? in_fortran : in_c;
}

const char *type_name(Type type) {
    static const char *const names[TYPE_COUNT][2] = {
        {"int", "integer(4)"}, {"long", "integer(8)"}, {"float", "real(4)"}, {"double", "real(8)"}};
    return names[type][generator.is_fortran];
}

const char *new_name(const char *stem) {
    return arena_format("%s%d", stem, generator.names++);
}

const char *plus(const char *text, int offset) {
    if (text == NULL)
        return arena_format("%d", offset);
    return offset == 0 ? text : arena_format("%s %c %d", text, offset < 0 ? '-' : '+', ABS(offset));
}

const char *size_text(Size size) {
    return size < RUN_TIME_SIZES && !generator.has_constant_sizes
               ? arena_format("n%d", size)
               : plus(NULL, generator.largest[size]);
}

void line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(generator.text, "%*s%s\n", 2 * generator.indent, "",
                           arena_format_list(format, arguments));
    va_end(arguments);
}

void assign(const char *place, const char *value) {
    line("%s = %s%s", place, value, either(";", ""));
}

void declare(Type type, const char *name) {
    g_string_append_printf(generator.declarations, "  %s %s%s\n", type_name(type), name,
                           either(";", ""));
}

void insert_directive(size_t start, const char *text) {
    g_string_insert(
        generator.text, (gssize)start,
        arena_format("%*s%s %s\n", 2 * generator.indent, "", either("#pragma acc", "!$acc"), text));
}

void directive(const char *text) {
    insert_directive(generator.text->len, text);
}

void open_if(const char *condition) {
    line("if (%s) %s", condition, either("{", "then"));
    generator.indent++;
}

void open_else(void) {
    generator.indent--;
    line("%s", either("} else {", "else"));
    generator.indent++;
}

void close_block(const char *keyword) {
    generator.indent--;
    line("%s", either("}", arena_format("end %s", keyword)));
}
