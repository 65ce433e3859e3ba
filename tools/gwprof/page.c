/* The page: page.html, with the profile as JSON in place of its marker. */
#include "gwprof/report.h"

#include "gwprof/json.h"

#include <math.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "page_template:\n"
        ".incbin \"" PAGE_TEMPLATE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char page_template[] __attribute__((visibility("hidden")));

static const char marker[] = "{\"the profile\":0}";

static json_t *text_array(StringList texts) {
    json_t *array = json_array();
    FOR_EACH (text, texts)
        json_array_append_new(array, text_value(*text));
    return array;
}

static void add_tables(json_t *tables, const Report *report) {
    FOR_EACH (table, report->tables) {
        json_t *object = json_object();
        set_text(object, "title", table->title);
        set_number(object, "numbers", (double)table->number_columns);
        json_t *lines = set_array(object, "lines");
        FOR_EACH (line, table->lines)
            json_array_append_new(lines, text_array(*line));
        json_array_append_new(tables, object);
    }
}

/* A label is a name, a kind and a place, which many spans share. */
typedef struct {
    json_t *array;
    GHashTable *numbers; /* from 1 */
} Labels;

static size_t label_number(const Labels *labels, const Span *span) {
    char *key = g_strdup_printf("%d\n%s\n%s", (int)span->kind, span->place, span->name);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(labels->numbers, key));
    if (number == 0) {
        StringList label = {0};
        ADD(&label, span->name, kind_names[span->kind], span->place);
        json_array_append_new(labels->array, text_array(label));
        number = g_hash_table_size(labels->numbers) + 1;
    }
    g_hash_table_insert(labels->numbers, key, GSIZE_TO_POINTER(number));
    return number - 1;
}

/* A track's spans are one array, with four numbers for each: start, length, label and bytes. */
static void add_tracks(json_t *tracks, const Process *process, double offset,
                       const Labels *labels) {
    for (size_t index = 0; index < process->spans.count;) {
        const char *name = process->spans.items[index].track;
        json_t *track = json_object();
        set_text(track, "name", name);
        json_t *numbers = set_array(track, "spans");
        for (; index < process->spans.count && process->spans.items[index].track == name; index++) {
            const Span *span = &process->spans.items[index];
            const double values[] = {offset + span->start, span->length,
                                     (double)label_number(labels, span), span->bytes};
            for (size_t place = 0; place < COUNT_OF(values); place++)
                json_array_append_new(numbers, json_integer(llrint(values[place])));
        }
        json_array_append_new(tracks, track);
    }
}

static json_t *page_data(const Profile *profile, const Report *report) {
    json_t *data = json_object();
    set_text(data, "program", profile->items[0].program);
    json_object_set_new(data, "summary", text_array(report->summary));
    json_object_set_new(data, "advice", text_array(report->advice));
    add_tables(set_array(data, "tables"), report);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Labels labels = {set_array(data, "labels"), numbers};
    json_t *processes = set_array(data, "processes");
    FOR_EACH (process, *profile) {
        const double offset = 1000 * round(process->date - profile_date(profile));
        json_t *object = json_object();
        set_text(object, "title", process_title(process));
        set_number(object, "end", offset + process->length);
        add_tracks(set_array(object, "tracks"), process, offset, &labels);
        json_array_append_new(processes, object);
    }
    return data;
}

/* With no '<' in it, no name can end the element that holds the data. */
void write_page(FILE *stream, const Profile *profile, const Report *report) {
    char *text = take_json_text(page_data(profile, report));
    const char *place = strstr(page_template, marker);
    fwrite(page_template, 1, (size_t)(place - page_template), stream);
    for (const char *letter = text; *letter != '\0'; letter++) {
        if (*letter == '<')
            fputs("\\u003c", stream);
        else
            fputc(*letter, stream);
    }
    fputs(place + strlen(marker), stream);
    free(text);
}
