/* The page: page.html, with the profile as JSON in place of its marker. */
#include "gwprof/report.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "page_template:\n"
        ".incbin \"" PAGE_TEMPLATE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char page_template[] __attribute__((visibility("hidden")));

static const char marker[] = "{\"the profile\":0}";

static cJSON *text_array(StringList texts) {
    cJSON *array = cJSON_CreateArray();
    FOR_EACH (text, texts)
        cJSON_AddItemToArray(array, cJSON_CreateString(*text));
    return array;
}

static void add_tables(cJSON *tables, const Report *report) {
    FOR_EACH (table, report->tables) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "title", table->title);
        cJSON_AddNumberToObject(object, "numbers", (double)table->number_columns);
        cJSON *lines = cJSON_AddArrayToObject(object, "lines");
        FOR_EACH (line, table->lines)
            cJSON_AddItemToArray(lines, text_array(*line));
        cJSON_AddItemToArray(tables, object);
    }
}

/* A label is a name, a kind and a place, which many spans share. */
typedef struct {
    cJSON *array;
    GHashTable *numbers; /* from 1 */
} Labels;

static size_t label_number(const Labels *labels, const Span *span) {
    char *key = g_strdup_printf("%d\n%s\n%s", (int)span->kind, span->place, span->name);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(labels->numbers, key));
    if (number == 0) {
        StringList label = {0};
        ADD(&label, span->name, kind_names[span->kind], span->place);
        cJSON_AddItemToArray(labels->array, text_array(label));
        number = g_hash_table_size(labels->numbers) + 1;
    }
    g_hash_table_insert(labels->numbers, key, GSIZE_TO_POINTER(number));
    return number - 1;
}

/* A track's spans are one array, with four numbers for each: start, length, label and bytes. */
static void add_tracks(cJSON *tracks, const Process *process, double offset, const Labels *labels) {
    for (size_t index = 0; index < process->spans.count;) {
        const char *name = process->spans.items[index].track;
        g_autoptr(GString) numbers = g_string_new("");
        for (; index < process->spans.count && process->spans.items[index].track == name; index++) {
            const Span *span = &process->spans.items[index];
            g_string_append_printf(numbers, "%c%.0f,%.0f,%zu,%.0f", numbers->len == 0 ? '[' : ',',
                                   offset + span->start, span->length, label_number(labels, span),
                                   span->bytes);
        }
        cJSON *track = cJSON_CreateObject();
        cJSON_AddStringToObject(track, "name", name);
        cJSON_AddRawToObject(track, "spans", g_string_append_c(numbers, ']')->str);
        cJSON_AddItemToArray(tracks, track);
    }
}

static cJSON *page_data(const Profile *profile, const Report *report) {
    cJSON *data = cJSON_CreateObject();
    cJSON_AddStringToObject(data, "program", profile->items[0].program);
    cJSON_AddItemToObject(data, "summary", text_array(report->summary));
    cJSON_AddItemToObject(data, "advice", text_array(report->advice));
    add_tables(cJSON_AddArrayToObject(data, "tables"), report);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Labels labels = {cJSON_AddArrayToObject(data, "labels"), numbers};
    cJSON *processes = cJSON_AddArrayToObject(data, "processes");
    FOR_EACH (process, *profile) {
        const double offset = 1000 * round(process->date - profile_date(profile));
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "title", process_title(process));
        cJSON_AddNumberToObject(object, "end", offset + process->length);
        add_tracks(cJSON_AddArrayToObject(object, "tracks"), process, offset, &labels);
        cJSON_AddItemToArray(processes, object);
    }
    return data;
}

/* With no '<' in it, no name can end the element that holds the data. */
void write_page(FILE *stream, const Profile *profile, const Report *report) {
    cJSON *data = page_data(profile, report);
    char *text = cJSON_PrintUnformatted(data);
    const char *place = strstr(page_template, marker);
    fwrite(page_template, 1, (size_t)(place - page_template), stream);
    for (const char *letter = text; *letter != '\0'; letter++) {
        if (*letter == '<')
            fputs("\\u003c", stream);
        else
            fputc(*letter, stream);
    }
    fputs(place + strlen(marker), stream);
    cJSON_free(text);
    cJSON_Delete(data);
}
