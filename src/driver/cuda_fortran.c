/* Looks for the marks of CUDA Fortran in the text as it was saved. */
#include "driver/cuda_fortran.h"

#include <glib.h>

static const char code_marks[] = "^[^!'\"\\n]*?\\K(\\buse[ \\t,:]+(intrinsic[ "
                                 "\\t:]+)?cudafor\\b|\\battributes *\\( *(global|device|host)"
                                 "|, *(device|managed|pinned|shared|constant) *(,[^\\n]*)?::|<<<)";
static const char comment_marks[] = "^([ \\t]*!|[c*])[$@]cuf\\b";

/* Line 0 if there is no match. */
static Position first_match(const char *path, const char *pattern) {
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gint start = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, NULL, NULL) || !g_regex_match(regex, text, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &start, NULL))
        return NO_POSITION;
    Position position = {path, 1, 1};
    for (gint at = 0; at < start; at++) {
        position.line += text[at] == '\n';
        position.column = text[at] == '\n' ? 1 : position.column + 1;
    }
    return position;
}

void report_cuda_fortran(const Compilation *compilation, bool was_compiled) {
    if (was_compiled && !compilation->options->uses_cuda)
        return;
    const Position position =
        first_match(compilation->input->text, was_compiled ? comment_marks : code_marks);
    if (position.line > 0 && was_compiled)
        report_warning(position, "CUDA Fortran is not supported, so '!$cuf' and '!@cuf' lines "
                                 "are comments");
    else if (position.line > 0)
        report_error(position, "CUDA Fortran is not supported");
}
