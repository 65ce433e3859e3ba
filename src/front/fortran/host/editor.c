/* Keeps the changes to each statement, and prints the source with them. */
#include "front/fortran/host/editor.h"

#include <glib.h>
#include <string.h>

enum { FIXED_INDENT = 6 };

/* In the order in which they are printed. */
typedef struct {
    StringList before;
    StringList leading; /* after the label, and inside a logical if */
    const char *replacement;
    StringList trailing, after;
    uint32_t action; /* where the statement of a logical if starts, if lines surround it */
    bool is_removed;
} Edit;

struct FEditor {
    const FSource *source;
    GHashTable *edits;
};

FEditor *f_new_editor(const FSource *source) {
    FEditor *editor = NEW(FEditor);
    *editor = (FEditor){source, g_hash_table_new(NULL, NULL)};
    return editor;
}

static Edit *edit_of(FEditor *editor, const FText *text) {
    if (!g_hash_table_contains(editor->edits, text))
        g_hash_table_insert(editor->edits, (FText *)text, NEW(Edit));
    return g_hash_table_lookup(editor->edits, text);
}

static StringList joined(StringList first, StringList second) {
    StringList all = {0};
    FOR_EACH (line, first)
        LIST_APPEND(&all, *line);
    FOR_EACH (line, second)
        LIST_APPEND(&all, *line);
    return all;
}

void f_insert_before(FEditor *editor, const FText *text, StringList lines) {
    Edit *edit = edit_of(editor, text);
    edit->before = joined(edit->before, lines);
}

void f_insert_after(FEditor *editor, const FText *text, StringList lines) {
    Edit *edit = edit_of(editor, text);
    edit->after = joined(lines, edit->after);
}

void f_surround(FEditor *editor, const FStatement *statement, StringList before, StringList after) {
    Edit *edit = edit_of(editor, statement->text);
    edit->leading = joined(edit->leading, before);
    edit->trailing = joined(after, edit->trailing);
    edit->action = statement->offset;
}

void f_insert_at_end(FEditor *editor, const FUnit *unit, StringList lines) {
    if (unit->contains != NULL && unit->end->label != 0)
        report_error(
            f_text_position(unit->end, 0),
            "a label on 'end' after 'contains' is not supported in a procedure with 'declare'");
    Edit *edit = edit_of(editor, unit->contains != NULL ? unit->contains : unit->end);
    edit->leading = joined(edit->leading, lines);
}

void f_replace_text(FEditor *editor, const FText *text, const char *replacement) {
    edit_of(editor, text)->replacement = replacement;
}

static size_t first_in_line(const FSource *source, uint32_t line) {
    size_t low = 0;
    for (size_t high = source->statements.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (source->statements.items[middle]->last_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void f_remove_texts(FEditor *editor, const FText *first, const FText *last) {
    const FSource *source = editor->source;
    bool is_inside = false;
    for (size_t index = first_in_line(source, first->first_line); index < source->statements.count;
         index++) {
        const FText *text = source->statements.items[index];
        is_inside |= text == first;
        if (is_inside)
            edit_of(editor, text)->is_removed = true;
        if (text == last)
            return;
    }
}

bool f_is_removed(FEditor *editor, const FText *text) {
    return edit_of(editor, text)->is_removed;
}

/* ---- Printing ---- */

typedef struct {
    const FEditor *editor;
    GString *text;
    const char *file; /* and number: of the next line, as gfortran would count it */
    uint32_t number;
} Printer;

static void start_line(Printer *printer, const FLine *line) {
    if (printer->file == NULL || strcmp(printer->file, line->file) != 0 ||
        printer->number != line->number) {
        g_autoptr(GString) file = g_string_new(line->file);
        g_string_replace(file, "\\", "\\\\", 0);
        g_string_replace(file, "\"", "\\\"", 0);
        g_string_append_printf(printer->text, "# %u \"%s\"\n", line->number, file->str);
    }
    printer->file = line->file;
    printer->number = line->number + 1;
}

static void put_saved_lines(Printer *printer, size_t first, size_t end) {
    for (size_t index = first; index < end; index++) {
        const FLine *line = &printer->editor->source->lines.items[index];
        start_line(printer, line);
        g_string_append_len(printer->text, line->text, line->length);
        g_string_append_c(printer->text, '\n');
    }
}

/* Lines are cut wherever they are full, even inside a name or a character constant. */
static void put_statement(Printer *printer, const FLine *line, uint32_t label, const char *text) {
    const FOptions *options = printer->editor->source->options;
    const size_t limit = options->line_length != 0 ? options->line_length : SIZE_MAX / 2;
    const size_t width = limit - FIXED_INDENT - (options->is_fixed_form ? 0 : 1);
    if (text[0] == '!') {
        start_line(printer, line);
        g_string_append_printf(printer->text, "%s\n", text);
        return;
    }
    const char *margin = label != 0 ? arena_format("%-6u", label) : "      ";
    for (size_t rest = strlen(text); rest > 0; margin = "     &") {
        const size_t length = MIN(rest, width);
        start_line(printer, line);
        rest -= length;
        g_string_append_printf(printer->text, "%s%.*s%s\n", margin, (int)length, text,
                               rest > 0 && !options->is_fixed_form ? "&" : "");
        text += length;
    }
}

static void put_statements(Printer *printer, const FLine *line, StringList statements) {
    FOR_EACH (statement, statements)
        put_statement(printer, line, 0, *statement);
}

static void put_rewritten(Printer *printer, const FText *text, const Edit *edit) {
    const FLine *line = &printer->editor->source->lines.items[text->first_line];
    const char *own = edit->replacement != NULL ? edit->replacement : text->text;
    uint32_t label = text->label;
    if (edit->action != 0) {
        put_statement(printer, line, label,
                      arena_format("%.*s then", (int)edit->action, text->text));
        own = text->text + edit->action;
        label = 0;
    } else if (label != 0 && edit->leading.count > 0) {
        put_statement(printer, line, label, "continue");
        label = 0;
    }
    put_statements(printer, line, edit->leading);
    if (!edit->is_removed && !text->is_directive)
        put_statement(printer, line, label, own);
    put_statements(printer, line, edit->trailing);
    if (edit->action != 0)
        put_statement(printer, line, 0, "end if");
}

static const Edit *edit_at(const Printer *printer, size_t index) {
    static const Edit none;
    const Edit *edit = g_hash_table_lookup(printer->editor->edits,
                                           printer->editor->source->statements.items[index]);
    return edit != NULL ? edit : &none;
}

static bool keeps_lines(const Printer *printer, size_t first, size_t end) {
    for (size_t index = first; index < end; index++) {
        const Edit *edit = edit_at(printer, index);
        const bool has_label = printer->editor->source->statements.items[index]->label != 0;
        if (edit->is_removed || edit->replacement != NULL || edit->action != 0 ||
            (edit->leading.count > 0 && has_label) ||
            (index > first && edit->before.count + edit->leading.count > 0) ||
            (index + 1 < end && edit->trailing.count + edit->after.count > 0))
            return false;
    }
    return true;
}

/* Statements that share lines with each other. */
static void put_group(Printer *printer, size_t first, size_t end) {
    const FSource *source = printer->editor->source;
    const size_t first_line = source->statements.items[first]->first_line;
    const size_t last_line = source->statements.items[end - 1]->last_line;
    if (keeps_lines(printer, first, end)) {
        const Edit *opening = edit_at(printer, first);
        const Edit *closing = edit_at(printer, end - 1);
        put_statements(printer, &source->lines.items[first_line],
                       joined(opening->before, opening->leading));
        put_saved_lines(printer, first_line, last_line + 1);
        put_statements(printer, &source->lines.items[last_line],
                       joined(closing->trailing, closing->after));
        return;
    }
    for (size_t index = first; index < end; index++) {
        const FText *text = source->statements.items[index];
        const Edit *edit = edit_at(printer, index);
        put_statements(printer, &source->lines.items[text->first_line], edit->before);
        put_rewritten(printer, text, edit);
        put_statements(printer, &source->lines.items[text->last_line], edit->after);
    }
}

const char *f_edited_text(const FEditor *editor, size_t *length) {
    const FSource *source = editor->source;
    FText *const *texts = source->statements.items;
    g_autoptr(GString) text = g_string_new("");
    Printer printer = {editor, text, NULL, 0};
    size_t next_line = 0;
    for (size_t first = 0, end = 0; first < source->statements.count; first = end) {
        for (end = first + 1;
             end < source->statements.count && texts[end]->first_line <= texts[end - 1]->last_line;)
            end++;
        put_saved_lines(&printer, next_line, texts[first]->first_line);
        put_group(&printer, first, end);
        next_line = texts[end - 1]->last_line + 1;
    }
    put_saved_lines(&printer, next_line, source->lines.count);
    *length = text->len;
    return arena_string(text->str, text->len);
}
