/* Writes and reads stored profiles. Users keep them, so a member here keeps its name and meaning;
 * one that a file lacks is read as zero or empty. */
#include "gwprof/trace.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>

enum { TRACE_FORMAT = 1 };

typedef struct {
    const char *name;
    size_t offset;
    bool is_text;
} Member;

#define TEXT(Type, name)                                                                           \
    { #name, offsetof(Type, name), true }
#define NUMBER(Type, name)                                                                         \
    { #name, offsetof(Type, name), false }

static const Member process_members[] = {
    TEXT(Process, program),       TEXT(Process, host),
    NUMBER(Process, id),          NUMBER(Process, rank),
    NUMBER(Process, date),        NUMBER(Process, length),
    NUMBER(Process, is_complete), NUMBER(Process, lost_entries),
    NUMBER(Process, lost_spans),  {0}};

static const Member device_members[] = {
    TEXT(DeviceUse, label),         TEXT(DeviceUse, model),       NUMBER(DeviceUse, is_gpu),
    NUMBER(DeviceUse, processors),  NUMBER(DeviceUse, bandwidth), NUMBER(DeviceUse, busy),
    NUMBER(DeviceUse, first_start), NUMBER(DeviceUse, last_end),  {0}};

static const Member row_members[] = {TEXT(Row, device),
                                     TEXT(Row, place),
                                     TEXT(Row, function),
                                     TEXT(Row, name),
                                     TEXT(Row, region),
                                     TEXT(Row, construct),
                                     TEXT(Row, after),
                                     NUMBER(Row, loop_line),
                                     NUMBER(Row, runs),
                                     NUMBER(Row, count),
                                     NUMBER(Row, timed),
                                     NUMBER(Row, bytes),
                                     NUMBER(Row, time),
                                     NUMBER(Row, least),
                                     NUMBER(Row, most),
                                     NUMBER(Row, own),
                                     NUMBER(Row, in_runtime),
                                     NUMBER(Row, threads),
                                     {0}};

/* ---- Writing ---- */

static cJSON *append_object(cJSON *array, const void *record, const Member *members) {
    cJSON *object = cJSON_CreateObject();
    for (const Member *member = members; member->name != NULL; member++) {
        const void *value = (const char *)record + member->offset;
        if (member->is_text)
            cJSON_AddStringToObject(object, member->name, *(const char *const *)value);
        else
            cJSON_AddNumberToObject(object, member->name, *(const double *)value);
    }
    cJSON_AddItemToArray(array, object);
    return object;
}

static void put_value(FILE *stream, const char *before, cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    fprintf(stream, "%s%s", before, text);
    cJSON_free(text);
    cJSON_Delete(value);
}

static cJSON *totals_of(const Profile *profile) {
    cJSON *totals = cJSON_CreateObject();
    cJSON_AddNumberToObject(totals, "format", TRACE_FORMAT);
    cJSON *processes = cJSON_AddArrayToObject(totals, "processes");
    FOR_EACH (process, *profile) {
        cJSON *object = append_object(processes, process, process_members);
        cJSON_AddNumberToObject(object, "offset", round(process->date - profile_date(profile)));
        cJSON *devices = cJSON_AddArrayToObject(object, "devices");
        FOR_EACH (device, process->devices)
            append_object(devices, device, device_members);
        cJSON *rows = cJSON_AddArrayToObject(object, "rows");
        FOR_EACH (row, process->rows)
            cJSON_AddStringToObject(append_object(rows, row, row_members), "kind",
                                    kind_names[row->kind]);
    }
    return totals;
}

/* Processes and tracks are numbered from 1. */
static cJSON *new_event(const char *phase, const char *name, size_t process, size_t track) {
    cJSON *event = cJSON_CreateObject();
    cJSON_AddStringToObject(event, "ph", phase);
    cJSON_AddStringToObject(event, "name", name);
    cJSON_AddNumberToObject(event, "pid", (double)process);
    cJSON_AddNumberToObject(event, "tid", (double)track);
    return event;
}

static cJSON *naming_event(const char *what, const char *name, size_t process, size_t track) {
    cJSON *event = new_event("M", what, process, track);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(event, "args"), "name", name);
    return event;
}

static cJSON *span_event(const Span *span, double offset, size_t process, size_t track) {
    cJSON *event = new_event(span->length > 0 ? "X" : "i", span->name, process, track);
    cJSON_AddStringToObject(event, "cat", kind_names[span->kind]);
    cJSON_AddNumberToObject(event, "ts", (1000 * offset + span->start) / 1000);
    if (span->length > 0)
        cJSON_AddNumberToObject(event, "dur", span->length / 1000);
    cJSON *arguments = cJSON_AddObjectToObject(event, "args");
    if (*span->place != '\0')
        cJSON_AddStringToObject(arguments, "place", span->place);
    if (span->bytes > 0)
        cJSON_AddNumberToObject(arguments, "bytes", span->bytes);
    return event;
}

/* Event by event, since a tree of them all would take ten times the file's size. */
void write_trace(FILE *stream, const Profile *profile) {
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
    size_t number = 0;
    size_t track = 0;
    FOR_EACH (process, *profile) {
        const double offset = round(process->date - profile_date(profile));
        number++;
        put_value(stream, number == 1 ? "\n" : ",\n",
                  naming_event("process_name", process_title(process), number, 0));
        track = MAX(track, profile->count); /* Perfetto takes tid = pid for the main thread */
        FOR_EACH (span, process->spans) {
            if (span == process->spans.items || span->track != span[-1].track)
                put_value(stream, ",\n", naming_event("thread_name", span->track, number, ++track));
            put_value(stream, ",\n", span_event(span, offset, number, track));
        }
    }
    put_value(stream, "\n],\"gangway\":", totals_of(profile));
    fputs("}\n", stream);
}

/* ---- Reading ---- */

static const cJSON *member_of(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text_in(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(member_of(object, name));
    if (text == NULL)
        return "";
    return g_intern_string(g_utf8_validate(text, -1, NULL) ? text : valid_text(text));
}

static double number_in(const cJSON *object, const char *name) {
    const double number = cJSON_GetNumberValue(member_of(object, name));
    return isfinite(number) ? number : 0;
}

static void read_members(const cJSON *object, void *record, const Member *members) {
    for (const Member *member = members; member->name != NULL; member++) {
        void *value = (char *)record + member->offset;
        if (member->is_text)
            *(const char **)value = text_in(object, member->name);
        else
            *(double *)value = number_in(object, member->name);
    }
}

/* TALLY_KIND_COUNT if there is none of that name. */
static TallyKind kind_named(const char *name) {
    TallyKind kind = 0;
    while (kind < TALLY_KIND_COUNT && strcmp(kind_names[kind], name) != 0)
        kind++;
    return kind;
}

static Process read_process(const cJSON *object) {
    Process process = {0};
    read_members(object, &process, process_members);
    process.length = fmax(process.length, 1);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, member_of(object, "devices")) {
        DeviceUse device = {0};
        read_members(item, &device, device_members);
        LIST_APPEND(&process.devices, device);
    }
    cJSON_ArrayForEach(item, member_of(object, "rows")) {
        Row row = {.kind = kind_named(text_in(item, "kind"))};
        read_members(item, &row, row_members);
        if (row.kind != TALLY_KIND_COUNT)
            LIST_APPEND(&process.rows, row);
    }
    return process;
}

/* A track's name comes just before its spans. */
static void read_spans(Process *processes, const cJSON *objects, const cJSON *events) {
    const int count = cJSON_GetArraySize(objects);
    const char *track = "";
    double offset = 0;
    const cJSON *event = NULL;
    cJSON_ArrayForEach(event, events) {
        const double number = number_in(event, "pid");
        const cJSON *arguments = member_of(event, "args");
        const TallyKind kind = kind_named(text_in(event, "cat"));
        if (number < 1 || number > count)
            continue;
        if (strcmp(text_in(event, "ph"), "M") == 0) {
            track = text_in(arguments, "name");
            offset = number_in(cJSON_GetArrayItem(objects, (int)number - 1), "offset");
        } else if (kind != TALLY_KIND_COUNT) {
            LIST_APPEND(&processes[(int)number - 1].spans,
                        (Span){track, text_in(event, "name"), text_in(arguments, "place"), kind,
                               round(1000 * (number_in(event, "ts") - offset)),
                               round(1000 * number_in(event, "dur")),
                               number_in(arguments, "bytes")});
        }
    }
}

static bool read_tree(Profile *profile, const cJSON *tree, const char *path) {
    const cJSON *totals = member_of(tree, "gangway");
    const double format = number_in(totals, "format");
    if (format < 1) {
        report_error(
            NO_POSITION,
            "%s is not a whole trace that gwprof wrote; to run a program, put -- before it", path);
        return false;
    }
    if (format > TRACE_FORMAT) {
        report_error(NO_POSITION, "%s has format %.0f, and this gwprof reads format %d", path,
                     format, TRACE_FORMAT);
        return false;
    }
    const size_t first = profile->count;
    const cJSON *objects = member_of(totals, "processes");
    const cJSON *object = NULL;
    cJSON_ArrayForEach(object, objects) {
        LIST_APPEND(profile, read_process(object));
    }
    if (profile->count > first)
        read_spans(profile->items + first, objects, member_of(tree, "traceEvents"));
    return true;
}

bool read_trace(Profile *profile, const char *path) {
    g_autofree char *text = NULL;
    g_autoptr(GError) problem = NULL;
    if (!g_file_get_contents(path, &text, NULL, &problem)) {
        report_error(NO_POSITION, "%s", problem->message);
        return false;
    }
    cJSON *tree = cJSON_Parse(text);
    const bool succeeded = read_tree(profile, tree, path);
    cJSON_Delete(tree);
    return succeeded;
}
