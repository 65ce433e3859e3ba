/* From a ledger to a process of the profile. A crashing program may have written anywhere, so no
 * number in a ledger is used as an index unchecked. */
#include "gwprof/ledgers.h"

#include "gangway/interface.h"
#include "gwprof/symbols.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    const Ledger *ledger;
    Process *process;
    int64_t end;
    uint32_t tally_count;
    Row *rows;         /* by tally */
    GHashTable *files; /* from a base name to its one path, or to "" if several have it */
} Reader;

static const char *text_at(const Reader *reader, LedgerText text) {
    if (text >= LEDGER_TEXT_LIMIT)
        return "";
    const char *bytes = reader->ledger->text + text;
    return arena_string(bytes, strnlen(bytes, LEDGER_TEXT_LIMIT - text));
}

static const char *name_at(const Reader *reader, LedgerText text) {
    return valid_text(text_at(reader, text));
}

static const Tally *tally_at(const Reader *reader, uint32_t number) {
    return &reader->ledger->tallies[number < reader->tally_count ? number : 0];
}

static void note_files(const Reader *reader) {
    for (uint32_t index = 1; index < reader->tally_count; index++) {
        const char *path = name_at(reader, reader->ledger->tallies[index].key.file);
        const char *known = g_hash_table_lookup(reader->files, base_name(path));
        g_hash_table_insert(reader->files, (void *)base_name(path),
                            (void *)(known == NULL || strcmp(known, path) == 0 ? path : ""));
    }
}

/* Build systems give whole paths, which would fill the tables. A base name serves if it is clear.
 */
static const char *short_place(const Reader *reader, const char *path, int line) {
    const char *known = g_hash_table_lookup(reader->files, base_name(path));
    const bool is_clear = known == NULL || strcmp(known, path) == 0;
    return arena_format("%s:%d", *path == '/' && is_clear ? base_name(path) : path, line);
}

static const char *place_of(const Reader *reader, const Tally *tally) {
    return tally->key.file != 0
               ? short_place(reader, name_at(reader, tally->key.file), tally->key.line)
               : name_at(reader, tally->key.function);
}

static const char *describe_work(const Reader *reader, const Tally *work) {
    const char *kind = kind_names[work->key.kind % TALLY_KIND_COUNT];
    const char *place = place_of(reader, work);
    return *place != '\0' ? arena_format("%s at %s", kind, place) : kind;
}

static double product(const uint32_t sizes[3]) {
    return (double)sizes[0] * sizes[1] * sizes[2];
}

static Row row_of(const Reader *reader, const Tally *tally) {
    const TallyKey *key = &tally->key;
    const bool is_idle = key->kind == TALLY_IDLE;
    const Tally *subject = is_idle ? tally_at(reader, key->next) : tally;
    const Tally *region = key->kind == TALLY_REGION ? tally : tally_at(reader, subject->key.parent);
    Row row = {
        .kind = (TallyKind)(key->kind % TALLY_KIND_COUNT),
        .device = name_at(reader, reader->ledger->devices[key->device % LEDGER_DEVICE_LIMIT].label),
        .place = is_idle ? describe_work(reader, subject) : place_of(reader, subject),
        .function = name_at(reader, subject->key.function),
        .name = name_at(reader, key->name),
        .region = place_of(reader, region),
        .construct = name_at(reader, region->key.name),
        .after = is_idle ? describe_work(reader, tally_at(reader, key->parent)) : "",
        .loop_line = region->key.loop_line,
        .runs = (double)(region == reader->ledger->tallies ? tally : region)->count,
        .count = (double)tally->count,
        .timed = (double)tally->timed,
        .bytes = (double)tally->bytes,
        .time = (double)(tally->time + (tally->depth > 0 ? reader->end - tally->since : 0)),
        .least = (double)tally->least,
        .most = (double)tally->most,
        .own =
            (double)(tally->own + (tally->running_since ? reader->end - tally->running_since : 0)),
        .in_runtime = (double)tally->in_runtime,
        .threads = product(tally->most_grid) * product(tally->block)};
    if (key->code != 0) {
        const CodePlace code = locate_code(text_at(reader, key->code));
        row.place = code.line > 0 ? short_place(reader, code.file, code.line) : code.file;
        row.function = code.function;
    }
    if (row.kind == TALLY_FUNCTION)
        row.name = *row.function != '\0' ? row.function : row.place;
    return row;
}

/* ---- The timeline ---- */

static const char *span_name(const Row *row) {
    switch (row->kind) {
    case TALLY_KERNEL:
        return arena_format("%s %s", row->function, base_name(row->place));
    case TALLY_REGION:
        return arena_format("%s %s", row->name, base_name(row->place));
    case TALLY_UPLOAD:
    case TALLY_DOWNLOAD:
    case TALLY_MIGRATION:
        return arena_format("%s%s%s", kind_names[row->kind], *row->name ? " " : "", row->name);
    default:
        return row->name;
    }
}

static const char *track_of(const LedgerSpan *span, const Row *row) {
    char name[200];
    if (span->place == SPAN_ON_THREAD)
        g_snprintf(name, sizeof name, "thread %" PRId64 " %s", span->owner,
                   row->kind == TALLY_RANGE      ? "ranges"
                   : row->kind == TALLY_FUNCTION ? "functions"
                                                 : "runtime");
    else if (span->owner < 0)
        g_snprintf(name, sizeof name, "%s %s", row->device,
                   row->kind == TALLY_KERNEL ? "kernels" : "transfers");
    else
        g_snprintf(name, sizeof name, "%s queue %" PRId64 " %s", row->device, span->owner,
                   row->kind == TALLY_KERNEL ? "kernels" : "transfers");
    return g_intern_string(name);
}

static void add_span(const Reader *reader, const LedgerSpan *span, const char **names) {
    if (span->tally == 0 || span->tally >= reader->tally_count || span->end < span->start)
        return;
    const Row *row = &reader->rows[span->tally];
    if (names[span->tally] == NULL)
        names[span->tally] = span_name(row);
    LIST_APPEND(&reader->process->spans,
                (Span){track_of(span, row), names[span->tally], row->place, row->kind,
                       (double)(span->start - reader->ledger->start),
                       (double)(span->end - span->start), (double)span->bytes});
}

/* Threads come first, and numbers in a name count by their value. */
static int compare_spans(const void *left, const void *right) {
    const Span *first = left;
    const Span *second = right;
    if (first->track != second->track) {
        const int order = (after_prefix(second->track, "thread") != NULL) -
                          (after_prefix(first->track, "thread") != NULL);
        return order != 0 ? order : strverscmp(first->track, second->track);
    }
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return (first->length < second->length) - (first->length > second->length);
}

/* Makes the spans of each track nest. A range that straddles the end of another goes to the next
 * track; on a queue, such an overlap is the error of the device's clock. Returns whether any moved.
 */
static bool untangle(Process *process) {
    LIST(double) ends = {0};
    const char *track = "";
    bool has_moved = false;
    FOR_EACH (span, process->spans) {
        if (span->track != track)
            ends.count = 0;
        track = span->track;
        while (ends.count > 0 && ends.items[ends.count - 1] <= span->start)
            ends.count--;
        const double end = span->start + span->length;
        const double limit = ends.count > 0 ? ends.items[ends.count - 1] : span->start;
        if (after_prefix(track, "thread") == NULL) {
            span->start = limit;
            span->length = MAX(end - limit, 0);
            ends.count = 0;
        } else if (ends.count > 0 && end > limit) {
            const char *number = strrchr(track, '(');
            const int base = number != NULL ? (int)(number - track - 1) : (int)strlen(track);
            const long next = number != NULL ? strtol(number + 1, NULL, 10) + 1 : 2;
            span->track = g_intern_string(arena_format("%.*s (%ld)", base, track, next));
            has_moved = true;
            continue;
        }
        LIST_APPEND(&ends, span->start + span->length);
    }
    return has_moved;
}

static void read_spans(const Reader *reader) {
    enum { TRACK_LIMIT = 16 };
    const Ledger *ledger = reader->ledger;
    Process *process = reader->process;
    const char **names = (const char **)arena_allocate(reader->tally_count * sizeof *names);
    for (uint32_t index = 0; index < MIN(ledger->span_count, LEDGER_SPAN_LIMIT); index++)
        add_span(reader, &ledger->spans[index], names);
    for (uint32_t index = 1; index < reader->tally_count; index++) {
        const Tally *open = &ledger->tallies[index];
        if (open->depth > 0)
            add_span(
                reader,
                &(LedgerSpan){open->since, reader->end, open->key.thread, 0, index, SPAN_ON_THREAD},
                names);
    }
    for (int round = 0; process->spans.count > 0; round++) {
        qsort(process->spans.items, process->spans.count, sizeof(Span), compare_spans);
        if (round == TRACK_LIMIT || !untangle(process))
            break;
    }
}

/* ---- Processes ---- */

static void read_devices(const Reader *reader) {
    const Ledger *ledger = reader->ledger;
    for (uint32_t index = 1; index < MIN(ledger->device_count, LEDGER_DEVICE_LIMIT); index++) {
        const LedgerDevice *device = &ledger->devices[index];
        const bool is_used = device->last_end != 0;
        LIST_APPEND(
            &reader->process->devices,
            (DeviceUse){name_at(reader, device->label), name_at(reader, device->model),
                        (device->target & (GANGWAY_TARGET_GPU | GANGWAY_TARGET_EMULATED)) != 0,
                        device->processors, (double)device->bandwidth, (double)device->busy,
                        is_used ? (double)(device->first_start - ledger->start) : 0,
                        is_used ? (double)(device->last_end - ledger->start) : 0});
    }
}

static Process read_process(const Ledger *ledger, int64_t end) {
    Process process = {0};
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {ledger, &process, ledger->end != 0 ? ledger->end : end,
                     .tally_count = CLAMP(ledger->tally_count, 1, LEDGER_TALLY_LIMIT),
                     .files = files};
    note_files(&reader);
    process = (Process){.program = name_at(&reader, ledger->program),
                        .host = name_at(&reader, ledger->host),
                        .id = ledger->process,
                        .rank = ledger->rank,
                        .date = (double)ledger->start_date / 1000,
                        .length = (double)MAX(reader.end - ledger->start, 1),
                        .is_complete = ledger->end != 0,
                        .lost_entries = (double)ledger->lost_entries,
                        .lost_spans = (double)ledger->lost_spans};
    reader.rows = arena_allocate(reader.tally_count * sizeof(Row));
    for (uint32_t index = 1; index < reader.tally_count; index++) {
        reader.rows[index] = row_of(&reader, &ledger->tallies[index]);
        LIST_APPEND(&process.rows, reader.rows[index]);
    }
    read_devices(&reader);
    read_spans(&reader);
    return process;
}

/* A process that was killed as it started leaves a file with nothing in it. */
static void read_ledger(Profile *profile, const char *path, int64_t end) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    const size_t size = file != NULL ? g_mapped_file_get_length(file) : 0;
    const Ledger *ledger = size > 0 ? (const Ledger *)g_mapped_file_get_contents(file) : NULL;
    if (size < offsetof(Ledger, process) || ledger->version == 0)
        return;
    if (memcmp(ledger->magic, LEDGER_MAGIC, sizeof ledger->magic) != 0)
        report_warning(NO_POSITION, "a process has overwritten its profile, and is left out");
    else if (ledger->version != LEDGER_VERSION || size != sizeof *ledger)
        report_warning(NO_POSITION, "a process used the libgangway of another release, and is left "
                                    "out; run it under the gwprof of that release");
    else
        LIST_APPEND(profile, read_process(ledger, end));
}

void read_ledgers(Profile *profile, const char *folder, int64_t end) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        const char *path = arena_format("%s/%s", folder, name);
        read_ledger(profile, path, end);
        g_remove(path);
    }
}
