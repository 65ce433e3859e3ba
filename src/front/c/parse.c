/* Runs libclang on the analysis view, and relates its cursors to the user's text. */
#include "front/c/state.h"

#include <string.h>

static const char *view_name(const CFront *front) {
    return front->options.is_cplusplus ? "gangway-view.cpp" : "gangway-view.c";
}

static bool is_among(const char *option, const char *const *names, size_t count, bool as_prefix) {
    for (size_t index = 0; index < count; index++)
        if (as_prefix ? g_str_has_prefix(option, names[index]) : strcmp(option, names[index]) == 0)
            return true;
    return false;
}

/* Passes on what shapes types. Macros are in the view already. */
static void add_user_options(StringList *arguments, StringList compiler) {
    static const char *const prefixes[] = {"-std=", "-march=", "-mavx", "-msse", "-fpack-struct"};
    static const char *const flags[] = {
        "-ansi",           "-mfma",           "-m32",          "-m64",
        "-funsigned-char", "-fsigned-char",   "-fshort-enums", "-fshort-wchar",
        "-fms-extensions", "-fno-exceptions", "-fno-rtti",     "-fgnu89-inline",
        "-fchar8_t",       "-fno-char8_t",    "-pthread",      "-mlong-double-64"};
    for (size_t index = 1; index < compiler.count; index++) {
        const char *option = compiler.items[index];
        if (is_among(option, prefixes, COUNT_OF(prefixes), true) ||
            is_among(option, flags, COUNT_OF(flags), false))
            LIST_APPEND(arguments, option);
    }
}

static StringList clang_arguments(const CFront *front) {
    /* The warnings that clang makes errors of, and gcc does not, go with all the others. */
    static const char *const fixed[] = {"-ferror-limit=0", "-Wno-everything", "-fno-spell-checking",
                                        "-fbracket-depth=1024", "-fno-access-control"};
    StringList arguments = {0};
    LIST_APPEND(&arguments, front->options.is_cplusplus ? "-std=gnu++17" : "-std=gnu17");
    for (size_t index = 0; index < COUNT_OF(fixed); index++)
        LIST_APPEND(&arguments, fixed[index]);
    add_user_options(&arguments, front->options.compiler);
    LIST_APPEND(&arguments, "-nostdinc");
    FOR_EACH (directory, front->options.search_path)
        LIST_APPEND(&arguments, arena_format("-isystem%s", *directory));
    return arguments;
}

static size_t view_offset(const CFront *front, CXSourceLocation location) {
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    return file != NULL && clang_File_isEqual(file, front->view_file) ? offset : NOT_IN_VIEW;
}

static Position locate(const CFront *front, CXSourceLocation location) {
    const size_t offset = view_offset(front, location);
    if (offset != NOT_IN_VIEW)
        return source_position(&front->source,
                               MIN(view_to_source(&front->view, offset), front->source.length));
    CXFile file = NULL;
    Position position = {0};
    clang_getFileLocation(location, &file, &position.line, &position.column, NULL);
    if (file != NULL)
        position.file = take_string(clang_getFileName(file));
    return position;
}

static void collect_errors(CFront *front) {
    front->errors.count = 0;
    for (unsigned index = 0; index < clang_getNumDiagnostics(front->parsed); index++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(front->parsed, index);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
            ParseError error = {.position = locate(front, location),
                                .message = take_string(clang_getDiagnosticSpelling(diagnostic))};
            unsigned offset = 0;
            clang_getFileLocation(location, &error.file, NULL, NULL, &offset);
            error.offset = offset;
            LIST_APPEND(&front->errors, error);
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

void dispose_parse(CFront *front) {
    if (front->parsed != NULL)
        clang_disposeTranslationUnit(front->parsed);
    if (front->index != NULL)
        clang_disposeIndex(front->index);
    front->parsed = NULL;
    front->index = NULL;
}

bool parse_view(CFront *front) {
    dispose_parse(front);
    front->index = clang_createIndex(0, 0);
    const StringList arguments = clang_arguments(front);
    struct CXUnsavedFile view = {view_name(front), front->view.text->str, front->view.text->len};
    if (clang_parseTranslationUnit2(front->index, view.Filename, arguments.items,
                                    (int)arguments.count, &view, 1, CXTranslationUnit_KeepGoing,
                                    &front->parsed) != CXError_Success) {
        report_error((Position){front->unit->path, 1, 1},
                     "libclang cannot read this file with the -std and -m options given");
        return false;
    }
    front->parsed_length = view.Length;
    front->view_file = clang_getFile(front->parsed, view.Filename);
    collect_errors(front);
    return true;
}

size_t view_start(const CFront *front, CXCursor cursor) {
    return view_offset(front, clang_getRangeStart(clang_getCursorExtent(cursor)));
}

size_t view_end(const CFront *front, CXCursor cursor) {
    return view_offset(front, clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

size_t first_token(const CFront *front, CXCursor cursor) {
    const size_t start = view_start(front, cursor);
    return start == NOT_IN_VIEW ? 0
                                : token_from(&front->source, view_to_source(&front->view, start));
}

size_t name_token(const CFront *front, CXCursor cursor) {
    const size_t offset = view_offset(front, clang_getCursorLocation(cursor));
    return offset == NOT_IN_VIEW ? 0
                                 : token_from(&front->source, view_to_source(&front->view, offset));
}

bool has_sites(const CFront *front, CXCursor cursor) {
    const size_t start = view_start(front, cursor);
    const size_t end = view_end(front, cursor);
    FOR_EACH (site, front->sites)
        if ((*site)->marker_end != 0 && (*site)->marker_start >= start &&
            (*site)->marker_start < end)
            return true;
    return false;
}

const char *cursor_text(const CFront *front, CXCursor cursor) {
    const size_t start = view_start(front, cursor);
    const size_t end = view_end(front, cursor);
    if (start == NOT_IN_VIEW || end == NOT_IN_VIEW || end < start)
        return NULL;
    return g_strdelimit(arena_string(front->view.text->str + start, end - start), "\n", ' ');
}

Position position_of(const CFront *front, CXCursor cursor) {
    return locate(front, clang_isDeclaration(kind_of(cursor))
                             ? clang_getCursorLocation(cursor)
                             : clang_getRangeStart(clang_getCursorExtent(cursor)));
}

Site *site_of(const CFront *front, CXCursor statement) {
    if (kind_of(statement) != CXCursor_IfStmt)
        return NULL;
    const size_t start = view_start(front, statement);
    FOR_EACH (site, front->sites)
        if ((*site)->marker_start == start && (*site)->marker_end != 0)
            return *site;
    return NULL;
}

/* libclang drops a faulty statement that has no braces, and ends its construct's extent early. */
static bool is_in_construct_text(const CFront *front, CXCursor cursor, const ParseError *error) {
    const Site *site = site_of(front, cursor);
    return site != NULL && site->has_statement &&
           clang_File_isEqual(error->file, front->view_file) &&
           view_to_source(&front->view, error->offset) < token_end(&front->source, site->end - 1);
}

bool has_parse_errors(const CFront *front, CXCursor cursor, bool reports) {
    if (front->errors.count == 0)
        return false;
    const CXSourceRange extent = clang_getCursorExtent(cursor);
    CXFile file = NULL;
    unsigned start = 0;
    unsigned end = 0;
    clang_getFileLocation(clang_getRangeStart(extent), &file, NULL, NULL, &start);
    clang_getFileLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &end);
    bool has_errors = false;
    FOR_EACH (error, front->errors) {
        if (file == NULL || !clang_File_isEqual(error->file, file) || error->offset < start ||
            (error->offset > end && !is_in_construct_text(front, cursor, error)))
            continue;
        has_errors = true;
        if (reports)
            report_error(error->position, "%s", error->message);
    }
    return has_errors;
}
