/* Sums over a profile, and the forms in which its numbers are shown. */
#include "gwprof/profile.h"

#include <math.h>
#include <string.h>

const char *const kind_names[TALLY_KIND_COUNT] = {
    [TALLY_REGION] = "region",     [TALLY_KERNEL] = "kernel",       [TALLY_UPLOAD] = "upload",
    [TALLY_DOWNLOAD] = "download", [TALLY_WAIT] = "wait",           [TALLY_OPENING] = "opening",
    [TALLY_IDLE] = "idle",         [TALLY_MIGRATION] = "migration", [TALLY_RANGE] = "range",
    [TALLY_FUNCTION] = "function",
};

const char *process_title(const Process *process) {
    return process->rank >= 0 ? arena_format("%s, rank %.0f", process->program, process->rank)
                              : arena_format("%s, process %.0f", process->program, process->id);
}

double profile_date(const Profile *profile) {
    double date = INFINITY;
    FOR_EACH (process, *profile)
        date = fmin(date, process->date);
    return date;
}

static void add_row(Row *sum, const Row *row) {
    if (row->timed > 0)
        sum->least = sum->timed > 0 ? fmin(sum->least, row->least) : row->least;
    sum->most = fmax(sum->most, row->most);
    sum->threads = fmax(sum->threads, row->threads);
    sum->runs = fmax(sum->runs, row->runs);
    sum->count += row->count;
    sum->timed += row->timed;
    sum->bytes += row->bytes;
    sum->time += row->time;
    sum->own += row->own;
    sum->in_runtime += row->in_runtime;
}

static int compare_times(const void *left, const void *right) {
    const Row *first = left;
    const Row *second = right;
    return first->time != second->time ? (first->time < second->time) - (first->time > second->time)
                                       : strcmp(first->place, second->place);
}

RowList sum_rows(const Profile *profile, uint32_t kinds, RowKey *key) {
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    RowList sums = {0};
    FOR_EACH (process, *profile) {
        FOR_EACH (row, process->rows) {
            if (!(kinds & 1U << row->kind))
                continue;
            const char *name = key(row);
            const size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, name));
            if (place > 0) {
                add_row(&LIST_AT(sums, place - 1), row);
            } else {
                LIST_APPEND(&sums, *row);
                g_hash_table_insert(places, (void *)name, GSIZE_TO_POINTER(sums.count));
            }
        }
    }
    if (sums.count > 0)
        qsort(sums.items, sums.count, sizeof(Row), compare_times);
    return sums;
}

RowIndex index_rows(const Profile *profile, uint32_t kinds, RowKey *key) {
    const RowList sums = sum_rows(profile, kinds, key);
    const RowIndex index = {g_hash_table_new(g_str_hash, g_str_equal), key};
    FOR_EACH (sum, sums)
        g_hash_table_insert(index.sums, (void *)key(sum), sum);
    return index;
}

Row sum_like(RowIndex index, const Row *row) {
    const Row *sum = g_hash_table_lookup(index.sums, index.key(row));
    return sum != NULL ? *sum : (Row){0};
}

const DeviceUse *find_device_use(const Profile *profile, const char *label) {
    static const DeviceUse none = {.label = "", .model = ""};
    FOR_EACH (process, *profile)
        FOR_EACH (device, process->devices)
            if (strcmp(device->label, label) == 0)
                return device;
    return &none;
}

static const char *format_scaled(double value, const char *const *units) {
    size_t unit = 0;
    for (; value >= 999.5 && units[unit + 1] != NULL; unit++)
        value /= 1000;
    const int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return arena_format("%.*f %s", decimals, value, units[unit]);
}

const char *format_time(double nanoseconds) {
    return format_scaled(nanoseconds, (const char *const[]){"ns", "us", "ms", "s", NULL});
}

const char *format_bytes(double bytes) {
    return format_scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB", "TB", NULL});
}

const char *valid_text(const char *bytes) {
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    return arena_format("%s", text);
}
