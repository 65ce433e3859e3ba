/* The summary and the tables. With several processes, a row is the sum over all of them. */
#include "gwprof/report.h"

#include <string.h>

double mean_length(const Profile *profile) {
    double sum = 0;
    FOR_EACH (process, *profile)
        sum += process->length;
    return sum / (double)profile->count;
}

static void add_line(Table *table, const char *const *cells, size_t count) {
    StringList line = {0};
    add_words(&line, cells, count);
    LIST_APPEND(&table->lines, line);
}

#define ADD_LINE(table, ...)                                                                       \
    add_line(table, (const char *const[]){__VA_ARGS__},                                            \
             COUNT_OF(((const char *const[]){__VA_ARGS__})))

static const char *whole(double number) {
    return arena_format("%.0f", number);
}

static const char *share(const Profile *profile, double time) {
    return arena_format("%.1f%%", 100 * time / (mean_length(profile) * (double)profile->count));
}

static const char *time_or_dash(double time) {
    return time > 0 ? format_time(time) : "-";
}

static const char *mean_time(const Row *row) {
    return row->timed > 0 ? format_time(row->time / row->timed) : "-";
}

static const char *or_dash(const char *text) {
    return *text != '\0' ? text : "-";
}

/* In bytes a second, over the work that was timed. */
static double rate_of(const Row *row) {
    return row->time > 0 && row->count > 0 ? row->bytes / row->count * row->timed / row->time * 1e9
                                           : 0;
}

static const char *format_rate(double rate) {
    return rate > 0 ? arena_format("%s/s", format_bytes(rate)) : "-";
}

static const char *by_region(const Row *row) {
    return arena_format("%s\n%s\n%s", row->region, row->construct, row->device);
}

static const char *by_place(const Row *row) {
    return arena_format("%s\n%s\n%s", row->place, row->function, row->device);
}

static const char *by_place_and_name(const Row *row) {
    return arena_format("%s\n%s", row->place, row->name);
}

static const char *by_gap(const Row *row) {
    return arena_format("%s\n%s\n%s", row->after, row->place, row->device);
}

/* ---- Tables ---- */

static int compare_own(const void *left, const void *right) {
    const double first = ((const Row *)left)->own;
    const double second = ((const Row *)right)->own;
    return (first < second) - (first > second);
}

static void sort_by_own(RowList rows) {
    if (rows.count > 0)
        qsort(rows.items, rows.count, sizeof(Row), compare_own);
}

/* A region that the host does not wait for is ranked by its work. */
static Table region_table(const Profile *profile) {
    Table table = {"Regions", 4, {0}};
    ADD_LINE(&table, "kernels", "transfers", "on host", "runs", "directive", "place", "function");
    const RowIndex kernels = index_rows(profile, 1U << TALLY_KERNEL, by_region);
    const RowIndex transfers =
        index_rows(profile, 1U << TALLY_UPLOAD | 1U << TALLY_DOWNLOAD, by_region);
    const RowList rows = sum_rows(profile, 1U << TALLY_REGION, by_region);
    FOR_EACH (row, rows)
        row->own = MAX(row->time, sum_like(kernels, row).time + sum_like(transfers, row).time);
    sort_by_own(rows);
    FOR_EACH (row, rows)
        ADD_LINE(&table, time_or_dash(sum_like(kernels, row).time),
                 time_or_dash(sum_like(transfers, row).time), format_time(row->time),
                 whole(row->count), row->name, row->place, row->function);
    return table;
}

static Table kernel_table(const Profile *profile) {
    Table table = {"Kernels", 8, {0}};
    ADD_LINE(&table, "time", "share", "launches", "mean", "least", "most", "bandwidth", "of peak",
             "place", "function");
    const RowList rows = sum_rows(profile, 1U << TALLY_KERNEL, by_place);
    FOR_EACH (row, rows) {
        const double peak = find_device_use(profile, row->device)->bandwidth;
        const double rate = rate_of(row);
        ADD_LINE(&table, format_time(row->time), share(profile, row->time), whole(row->count),
                 mean_time(row), time_or_dash(row->least), time_or_dash(row->most),
                 format_rate(rate),
                 peak > 0 && rate > 0 ? arena_format("%.0f%%", 100 * rate / peak) : "-", row->place,
                 row->function);
    }
    return table;
}

static Table transfer_table(const Profile *profile) {
    Table table = {"Transfers", 7, {0}};
    ADD_LINE(&table, "time", "share", "uploads", "bytes", "downloads", "bytes", "bandwidth",
             "variable", "place");
    const RowIndex uploads = index_rows(profile, 1U << TALLY_UPLOAD, by_place_and_name);
    const RowList rows =
        sum_rows(profile, 1U << TALLY_UPLOAD | 1U << TALLY_DOWNLOAD, by_place_and_name);
    FOR_EACH (row, rows) {
        const Row up = sum_like(uploads, row);
        ADD_LINE(&table, format_time(row->time), share(profile, row->time), whole(up.count),
                 format_bytes(up.bytes), whole(row->count - up.count),
                 format_bytes(row->bytes - up.bytes), format_rate(rate_of(row)), or_dash(row->name),
                 or_dash(row->place));
    }
    return table;
}

static Table migration_table(const Profile *profile) {
    Table table = {"Managed memory that host code called back", 4, {0}};
    ADD_LINE(&table, "time", "share", "migrations", "bytes", "variable", "host line", "function");
    const RowList rows = sum_rows(profile, 1U << TALLY_MIGRATION, by_place_and_name);
    FOR_EACH (row, rows)
        ADD_LINE(&table, format_time(row->time), share(profile, row->time), whole(row->count),
                 format_bytes(row->bytes), or_dash(row->name), row->place, row->function);
    return table;
}

static Table idle_table(const Profile *profile) {
    Table table = {"Gaps in which the device idles", 5, {0}};
    ADD_LINE(&table, "time", "share", "gaps", "mean", "most", "after", "before");
    const RowList rows = sum_rows(profile, 1U << TALLY_IDLE, by_gap);
    FOR_EACH (row, rows)
        ADD_LINE(&table, format_time(row->time), share(profile, row->time), whole(row->count),
                 mean_time(row), format_time(row->most), or_dash(row->after), or_dash(row->place));
    return table;
}

static Table range_table(const Profile *profile) {
    Table table = {"Ranges", 4, {0}};
    ADD_LINE(&table, "time", "share", "count", "mean", "name");
    const RowList rows = sum_rows(profile, 1U << TALLY_RANGE, by_place_and_name);
    FOR_EACH (row, rows)
        ADD_LINE(&table, time_or_dash(row->time), share(profile, row->time), whole(row->count),
                 time_or_dash(row->time / row->count), or_dash(row->name));
    return table;
}

static Table function_table(const Profile *profile) {
    Table table = {"Host functions", 5, {0}};
    ADD_LINE(&table, "own time", "share", "in OpenACC", "with callees", "calls", "place",
             "function");
    const RowList rows = sum_rows(profile, 1U << TALLY_FUNCTION, by_place_and_name);
    sort_by_own(rows);
    FOR_EACH (row, rows)
        ADD_LINE(&table, format_time(row->own), share(profile, row->own),
                 time_or_dash(row->in_runtime), format_time(row->time), whole(row->count),
                 row->place, row->name);
    return table;
}

/* ---- The summary ---- */

/* Of all devices, if `device` is null. */
static Row total_of(const Process *process, const DeviceUse *device, uint32_t kinds) {
    Row total = {0};
    FOR_EACH (row, process->rows) {
        if (kinds & 1U << row->kind && (!device || strcmp(row->device, device->label) == 0)) {
            total.count += row->count;
            total.timed += row->timed;
            total.time += row->time;
            total.bytes += row->bytes;
        }
    }
    return total;
}

static void summarize_device(StringList *lines, const Process *process, const DeviceUse *device) {
    const Row kernels = total_of(process, device, 1U << TALLY_KERNEL);
    const Row uploads = total_of(process, device, 1U << TALLY_UPLOAD);
    const Row downloads = total_of(process, device, 1U << TALLY_DOWNLOAD);
    const char *peak = device->bandwidth > 0
                           ? arena_format(", memory peak %s", format_rate(device->bandwidth))
                           : "";
    ADD(lines,
        arena_format("  %s%s: busy for %s (%.1f%%)", device->label,
                     device->is_gpu > 0 ? arena_format(" (%s%s)", device->model, peak) : "",
                     format_time(device->busy), 100 * device->busy / process->length),
        arena_format("    %.0f launches took %s", kernels.count, format_time(kernels.time)));
    if (device->is_gpu > 0)
        ADD(lines, arena_format("    %.0f uploads of %s and %.0f downloads of %s took %s",
                                uploads.count, format_bytes(uploads.bytes), downloads.count,
                                format_bytes(downloads.bytes),
                                format_time(uploads.time + downloads.time)));
    const double opening = total_of(process, device, 1U << TALLY_OPENING).time;
    if (device->last_end > 0)
        ADD(lines,
            arena_format("    idle for %s before its first work%s, %s in gaps, and %s after",
                         format_time(device->first_start),
                         opening > 0 ? arena_format(" (%s to open it)", format_time(opening)) : "",
                         format_time(total_of(process, device, 1U << TALLY_IDLE).time),
                         format_time(MAX(process->length - device->last_end, 0))));
}

static void summarize(StringList *lines, const Process *process, bool is_alone) {
    ADD(lines,
        arena_format("%s ran for %s%s",
                     is_alone && process->rank < 0
                         ? process->program
                         : arena_format("%s on %s,", process_title(process), process->host),
                     format_time(process->length),
                     process->is_complete > 0 ? ""
                                              : ", and was cut short; this is its profile so far"));
    FOR_EACH (device, process->devices)
        summarize_device(lines, process, device);
    const Row work =
        total_of(process, NULL, 1U << TALLY_KERNEL | 1U << TALLY_UPLOAD | 1U << TALLY_DOWNLOAD);
    if (work.timed < work.count)
        ADD(lines, arena_format("  %.0f launches and transfers are counted but not timed",
                                work.count - work.timed));
    if (process->lost_spans > 0)
        ADD(lines, arena_format("  the timeline lacks its last %.0f spans; the tables lack nothing",
                                process->lost_spans));
    if (process->lost_entries > 0)
        ADD(lines, arena_format("  %.0f events are missing: they have too many different names",
                                process->lost_entries));
}

Report make_report(const Profile *profile) {
    static Table (*const makers[])(const Profile *) = {
        region_table, kernel_table, transfer_table, migration_table,
        idle_table,   range_table,  function_table,
    };
    Report report = {.advice = make_advice(profile)};
    FOR_EACH (process, *profile)
        summarize(&report.summary, process, profile->count == 1);
    if (profile->count > 1)
        ADD(&report.summary,
            arena_format("The tables add up all %zu processes; a gain is their mean.",
                         profile->count));
    for (size_t index = 0; index < COUNT_OF(makers); index++) {
        const Table table = makers[index](profile);
        if (table.lines.count > 1)
            LIST_APPEND(&report.tables, table);
    }
    return report;
}
