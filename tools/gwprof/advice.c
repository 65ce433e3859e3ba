/* Advice. Each rule finds time that a change to the program could save. Its gain is an upper
 * bound: all of that time gone, with nothing added and none of it hidden behind other work. */
#include "gwprof/report.h"

#include <string.h>

enum {
    ADVICE_LIMIT = 8,
    REPEATED = 4,      /* runs of a directive, from which its copies are worth a word */
    SHORT_GAP = 20000, /* about what a wait and a launch cost */
    FEW_THREADS = 1024 /* one block at most */
};

static const double least_share = 0.02; /* of the run; a repeated copy is named however cheap */

typedef struct {
    const char *text;
    double gain; /* summed over the processes */
} Advice;

typedef struct {
    const Profile *profile;
    double length; /* summed likewise */
    LIST(Advice) found;
} Adviser;

static void advise(Adviser *adviser, double gain, const char *text) {
    LIST_APPEND(&adviser->found, (Advice){text, gain});
}

static bool matters(const Adviser *adviser, double gain) {
    return gain >= least_share * adviser->length;
}

static const char *by_place_and_name(const Row *row) {
    return arena_format("%s\n%s", row->place, row->name);
}

static const char *by_gap(const Row *row) {
    return arena_format("%s\n%s", row->after, row->place);
}

static const char *by_nothing(const Row *row) {
    (void)row;
    return "";
}

static const char *data_name(const Row *row) {
    return *row->name != '\0' ? row->name : "data";
}

static const char *remedy_for_copies(const Row *row) {
    if (strcmp(row->construct, "update") == 0)
        return "update it less often, or only the section that the other side uses";
    if (g_str_has_prefix(row->place, "MPI_"))
        return "a CUDA-aware MPI would need no copy on the host";
    if (strcmp(row->place, row->function) == 0)
        return "keep it on the device from one call to the next";
    if (*row->construct == '\0') /* hoisting kept it on the device until then */
        return "move the host code that reads it to the device";
    if (row->loop_line > 0)
        return arena_format("put a data region round the loop at line %.0f", row->loop_line);
    if (strcmp(row->function, "main") == 0)
        return "put a data region round the loop that repeats it";
    return arena_format("put a data region round the loop that calls %s", row->function);
}

/* One copy each way is needed in any case. Managed memory has its own rule. */
static void find_repeated_copies(Adviser *adviser) {
    const Profile *profile = adviser->profile;
    const RowIndex uploads = index_rows(profile, 1U << TALLY_UPLOAD, by_place_and_name);
    const RowList rows =
        sum_rows(profile, 1U << TALLY_UPLOAD | 1U << TALLY_DOWNLOAD, by_place_and_name);
    FOR_EACH (row, rows) {
        const double in = sum_like(uploads, row).count;
        const double out = row->count - in;
        const double times = MAX(in, out);
        const double gain = row->time * (1 - 1 / MAX(row->runs, 1));
        const bool is_update = strcmp(row->construct, "update") == 0;
        const bool is_minor = is_update || row->bytes / row->count <= sizeof(long double);
        if (*row->place == '\0' || row->runs < REPEATED ||
            times < REPEATED * (double)profile->count || (is_minor && !matters(adviser, gain)))
            continue;
        advise(adviser, gain,
               arena_format("%s was copied %.0f times at %s; %s. That moved %s %s.", data_name(row),
                            times, row->place, remedy_for_copies(row), format_bytes(row->bytes),
                            out == 0  ? "to the device"
                            : in == 0 ? "to the host"
                                      : "to the device and back"));
    }
}

static void find_migrations(Adviser *adviser) {
    const RowList rows = sum_rows(adviser->profile, 1U << TALLY_MIGRATION, by_place_and_name);
    FOR_EACH (row, rows)
        if (row->count >= REPEATED && matters(adviser, row->time))
            advise(adviser, row->time,
                   arena_format("Host code at %s called %s back from the device %.0f times (%s); "
                                "move that code to the device, or out of the loop.",
                                row->place, data_name(row), row->count, format_bytes(row->bytes)));
}

static void find_narrow_kernels(Adviser *adviser) {
    const RowList rows = sum_rows(adviser->profile, 1U << TALLY_KERNEL, by_place_and_name);
    FOR_EACH (row, rows) {
        const DeviceUse *device = find_device_use(adviser->profile, row->device);
        const double room = device->is_gpu > 0 ? FEW_THREADS : device->processors - 1;
        const bool is_library = row->threads == 0;
        if (is_library || row->threads > room || !matters(adviser, row->time) ||
            row->time < row->timed * 5 * SHORT_GAP)
            continue;
        advise(adviser, row->time,
               arena_format("The kernel at %s has only %.0f %s; -Minfo=accel says what keeps its "
                            "loops sequential.",
                            row->place, row->threads,
                            device->is_gpu > 0 ? "GPU thread(s)" : "gang(s)"));
    }
}

static bool has_function_times(const Adviser *adviser) {
    return sum_rows(adviser->profile, 1U << TALLY_FUNCTION, by_nothing).count > 0;
}

/* A download that has no place is a migration, which has its own rule. */
static void find_gaps(Adviser *adviser) {
    const char *hint = has_function_times(adviser) ? "" : " (-Mprof=func times its functions)";
    const RowList rows = sum_rows(adviser->profile, 1U << TALLY_IDLE, by_gap);
    FOR_EACH (row, rows) {
        if (!matters(adviser, row->time) || strchr(row->after, ' ') == NULL)
            continue;
        const bool is_short = row->time < row->count * SHORT_GAP;
        if (is_short && find_device_use(adviser->profile, row->device)->is_gpu == 0)
            continue;
        advise(adviser, row->time,
               arena_format(
                   "The device idled %.0f times between the %s and the %s, for %s on average; %s.",
                   row->count, row->after, row->place, format_time(row->time / row->count),
                   is_short ? "use async, or give each launch more work"
                            : arena_format("move the host's work there to the device%s, "
                                           "or overlap it with async",
                                           hint)));
    }
}

static void find_host_functions(Adviser *adviser) {
    const RowList rows = sum_rows(adviser->profile, 1U << TALLY_FUNCTION, by_place_and_name);
    FOR_EACH (row, rows)
        if (matters(adviser, row->own))
            advise(adviser, row->own,
                   arena_format("%s (%s) spent %s in host code of its own; port its loops.",
                                row->name, row->place, format_time(row->own)));
}

/* Opening a device is a cost that no change to the program removes. */
static void find_host_ends(Adviser *adviser) {
    double time = 0;
    FOR_EACH (process, *adviser->profile) {
        double first = process->length;
        double last = 0;
        FOR_EACH (device, process->devices) {
            first = device->last_end > 0 ? MIN(first, device->first_start) : first;
            last = MAX(last, device->last_end);
        }
        time += process->length - MAX(last - first, 0);
    }
    const RowList opening = sum_rows(adviser->profile, 1U << TALLY_OPENING, by_nothing);
    time -= opening.count > 0 ? opening.items[0].time : 0;
    if (time > adviser->length / 2 && !has_function_times(adviser))
        advise(adviser, time,
               "Most of the run comes before a device's first work or after its last; compile with "
               "-Mprof=func to see which functions to port.");
}

static int compare_gains(const void *left, const void *right) {
    const double first = ((const Advice *)left)->gain;
    const double second = ((const Advice *)right)->gain;
    return (first < second) - (first > second);
}

StringList make_advice(const Profile *profile) {
    const double processes = (double)profile->count;
    Adviser adviser = {profile, mean_length(profile) * processes, {0}};
    find_repeated_copies(&adviser);
    find_migrations(&adviser);
    find_narrow_kernels(&adviser);
    find_gaps(&adviser);
    find_host_functions(&adviser);
    find_host_ends(&adviser);
    if (adviser.found.count > 0)
        qsort(adviser.found.items, adviser.found.count, sizeof(Advice), compare_gains);
    StringList lines = {0};
    for (size_t index = 0; index < MIN(adviser.found.count, ADVICE_LIMIT); index++) {
        const Advice *advice = &adviser.found.items[index];
        const double gain = MIN(advice->gain, adviser.length);
        ADD(&lines, arena_format("%s This can gain at most %s (%.0f%% of the run).", advice->text,
                                 format_time(gain / processes), 100 * gain / adviser.length));
    }
    return lines;
}
