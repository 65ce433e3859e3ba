/* Writes and reads stored profiles. Users keep them, so a member here keeps its name and meaning;
 * one that a file lacks is read as zero or empty. */
#include "gwprof/trace.h"

#include "gwprof/json.h"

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

static json_t *append_object(json_t *array, const void *record, const Member *members) {
    json_t *object = json_object();
    for (const Member *member = members; member->name != NULL; member++) {
        const void *value = (const char *)record + member->offset;
        if (member->is_text)
            set_text(object, member->name, *(const char *const *)value);
        else
            set_number(object, member->name, *(const double *)value);
    }
    json_array_append_new(array, object);
    return object;
}

static void put_value(FILE *stream, const char *before, json_t *value) {
    char *text = take_json_text(value);
    fprintf(stream, "%s%s", before, text);
    free(text);
}

static json_t *totals_of(const Profile *profile) {
    json_t *totals = json_object();
    set_number(totals, "format", TRACE_FORMAT);
    json_t *processes = set_array(totals, "processes");
    FOR_EACH (process, *profile) {
        json_t *object = append_object(processes, process, process_members);
        set_number(object, "offset", round(process->date - profile_date(profile)));
        json_t *devices = set_array(object, "devices");
        FOR_EACH (device, process->devices)
            append_object(devices, device, device_members);
        json_t *rows = set_array(object, "rows");
        FOR_EACH (row, process->rows)
            set_text(append_object(rows, row, row_members), "kind", kind_names[row->kind]);
    }
    return totals;
}

/* Processes and tracks are numbered from 1. */
static json_t *new_event(const char *phase, const char *name, size_t process, size_t track) {
    json_t *event = json_object();
    set_text(event, "ph", phase);
    set_text(event, "name", name);
    set_number(event, "pid", (double)process);
    set_number(event, "tid", (double)track);
    return event;
}

static json_t *naming_event(const char *what, const char *name, size_t process, size_t track) {
    json_t *event = new_event("M", what, process, track);
    set_text(set_object(event, "args"), "name", name);
    return event;
}

static json_t *span_event(const Span *span, double offset, size_t process, size_t track) {
    json_t *event = new_event(span->length > 0 ? "X" : "i", span->name, process, track);
    set_text(event, "cat", kind_names[span->kind]);
    set_number(event, "ts", (1000 * offset + span->start) / 1000);
    if (span->length > 0)
        set_number(event, "dur", span->length / 1000);
    json_t *arguments = set_object(event, "args");
    if (*span->place != '\0')
        set_text(arguments, "place", span->place);
    if (span->bytes > 0)
        set_number(arguments, "bytes", span->bytes);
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

static const json_t *member_of(const json_t *object, const char *name) {
    return json_object_get(object, name);
}

static const char *text_in(const json_t *object, const char *name) {
    const char *text = json_string_value(member_of(object, name));
    return text != NULL ? g_intern_string(text) : "";
}

static double number_in(const json_t *object, const char *name) {
    return json_number_value(member_of(object, name));
}

static void read_members(const json_t *object, void *record, const Member *members) {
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

static Process read_process(const json_t *object) {
    Process process = {0};
    read_members(object, &process, process_members);
    process.length = fmax(process.length, 1);
    const json_t *item = NULL;
    size_t index = 0;
    json_array_foreach(member_of(object, "devices"), index, item) {
        DeviceUse device = {0};
        read_members(item, &device, device_members);
        LIST_APPEND(&process.devices, device);
    }
    json_array_foreach(member_of(object, "rows"), index, item) {
        Row row = {.kind = kind_named(text_in(item, "kind"))};
        read_members(item, &row, row_members);
        if (row.kind != TALLY_KIND_COUNT)
            LIST_APPEND(&process.rows, row);
    }
    return process;
}

/* A track's name comes just before its spans. */
static void read_spans(Process *processes, const json_t *objects, const json_t *events) {
    const double count = (double)json_array_size(objects);
    const char *track = "";
    double offset = 0;
    const json_t *event = NULL;
    size_t index = 0;
    json_array_foreach(events, index, event) {
        const double number = number_in(event, "pid");
        const json_t *arguments = member_of(event, "args");
        const TallyKind kind = kind_named(text_in(event, "cat"));
        if (number < 1 || number > count)
            continue;
        if (strcmp(text_in(event, "ph"), "M") == 0) {
            track = text_in(arguments, "name");
            offset = number_in(json_array_get(objects, (size_t)number - 1), "offset");
        } else if (kind != TALLY_KIND_COUNT) {
            LIST_APPEND(&processes[(int)number - 1].spans,
                        (Span){track, text_in(event, "name"), text_in(arguments, "place"), kind,
                               round(1000 * (number_in(event, "ts") - offset)),
                               round(1000 * number_in(event, "dur")),
                               number_in(arguments, "bytes")});
        }
    }
}

static bool read_tree(Profile *profile, const json_t *tree, const char *path) {
    const json_t *totals = member_of(tree, "gangway");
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
    const json_t *objects = member_of(totals, "processes");
    const json_t *object = NULL;
    size_t index = 0;
    json_array_foreach(objects, index, object) {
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
    g_autofree char *valid =
        g_utf8_make_valid(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), -1);
    json_t *tree =
        json_loads(valid, JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
    const bool succeeded = read_tree(profile, tree, path);
    json_decref(tree);
    return succeeded;
}
