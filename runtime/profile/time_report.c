/* Prints the ledger in the form that scripts written for NVIDIA's compilers parse. Their counts are
 * always followed by "times", and their numbers have no separators. */
#include "profile/time_report.h"

#include "profile/ledger.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const Tally **items;
    size_t count;
} Tallies;

static const char *text_at(LedgerText text) {
    return ledger->text + text;
}

/* The region that a tally is listed under: its own, or none but itself. */
static const Tally *heading_of(const Tally *tally) {
    return tally->key.parent ? &ledger->tallies[tally->key.parent] : tally;
}

static int compare_numbers(int64_t first, int64_t second) {
    return (first > second) - (first < second);
}

static int compare_functions(const Tally *left, const Tally *right) {
    const TallyKey *first = &heading_of(left)->key;
    const TallyKey *second = &heading_of(right)->key;
    int order = strcmp(text_at(first->file), text_at(second->file));
    order = order ? order : compare_numbers(first->function, second->function);
    return order ? order : compare_numbers(first->device, second->device);
}

static int compare(const void *left, const void *right) {
    const Tally *first = *(const Tally *const *)left;
    const Tally *second = *(const Tally *const *)right;
    const int64_t pairs[][2] = {
        {compare_functions(first, second), 0},
        {heading_of(first)->key.line, heading_of(second)->key.line},
        {tally_number(heading_of(first)), tally_number(heading_of(second))},
        {first->key.kind, second->key.kind},
        {first->key.line, second->key.line},
        {tally_number(first), tally_number(second)},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return compare_numbers(pairs[i][0], pairs[i][1]);
    return 0;
}

static int64_t microseconds(int64_t time) {
    return (time + 500) / 1000;
}

static void print_times(FILE *stream, const Tally *tally) {
    (void)fprintf(stream,
                  "             device time(us): total=%" PRId64 " max=%" PRId64 " min=%" PRId64
                  " avg=%" PRId64 "\n",
                  microseconds(tally->time), microseconds(tally->most), microseconds(tally->least),
                  microseconds(tally->timed ? tally->time / (int64_t)tally->timed : 0));
}

static void print_sizes(FILE *stream, const uint32_t least[3], const uint32_t most[3]) {
    const size_t count = most[2] > 1 ? 3 : most[1] > 1 ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        (void)fprintf(stream, "%c%" PRIu32, i == 0 ? '[' : 'x', least[i]);
        if (most[i] != least[i])
            (void)fprintf(stream, "-%" PRIu32, most[i]);
    }
    (void)fputc(']', stream);
}

static void print_kernel(FILE *stream, const Tally *kernel) {
    (void)fprintf(stream, "        %d: kernel launched %" PRIu64 " times\n            grid: ",
                  kernel->key.line, kernel->count);
    print_sizes(stream, kernel->least_grid, kernel->most_grid);
    (void)fputs("  block: ", stream);
    print_sizes(stream, kernel->block, kernel->block);
    (void)fputc('\n', stream);
    print_times(stream, kernel);
}

/* All the variables that one directive moves in one direction make one entry. */
static void print_transfers(FILE *stream, Tallies tallies, TallyKind kind) {
    Tally sum = {.least = INT64_MAX};
    for (size_t i = 0; i < tallies.count; i++) {
        const Tally *tally = tallies.items[i];
        if (tally->key.kind != kind)
            continue;
        sum.count += tally->count;
        sum.timed += tally->timed;
        sum.time += tally->time;
        sum.least = tally->least < sum.least ? tally->least : sum.least;
        sum.most = tally->most > sum.most ? tally->most : sum.most;
    }
    if (sum.count == 0)
        return;
    (void)fprintf(stream, "        %d: data %s transfers: %" PRIu64 "\n",
                  heading_of(tallies.items[0])->key.line,
                  kind == TALLY_UPLOAD ? "copyin" : "copyout", sum.count);
    print_times(stream, &sum);
}

static void print_heading(FILE *stream, const Tally *heading, const char *name) {
    (void)fprintf(stream, "    %d: %s reached %" PRIu64 " times\n", heading->key.line, name,
                  heading->count);
}

/* The transfers of a compute construct are those of a data region round it. */
static void print_region(FILE *stream, Tallies tallies) {
    const Tally *heading = heading_of(tallies.items[0]);
    const char *name = heading->key.kind == TALLY_REGION ? text_at(heading->key.name) : "data";
    const bool is_compute = strstr("parallel kernels serial", name) != NULL;
    if (is_compute)
        print_heading(stream, heading, "compute region");
    for (size_t i = 0; i < tallies.count; i++)
        if (tallies.items[i]->key.kind == TALLY_KERNEL)
            print_kernel(stream, tallies.items[i]);
    const bool moves_data = tallies.items[tallies.count - 1]->key.kind > TALLY_KERNEL;
    if (strcmp(name, "update") == 0)
        print_heading(stream, heading, "update directive");
    else if (moves_data || strstr(name, "data"))
        print_heading(stream, heading, "data region");
    print_transfers(stream, tallies, TALLY_UPLOAD);
    print_transfers(stream, tallies, TALLY_DOWNLOAD);
}

static void print_function(FILE *stream, Tallies tallies) {
    const TallyKey *key = &heading_of(tallies.items[0])->key;
    const LedgerDevice *device = &ledger->devices[key->device];
    int64_t time = 0;
    for (size_t i = 0; i < tallies.count; i++)
        time += tallies.items[i]->key.kind == TALLY_REGION ? 0 : tallies.items[i]->time;
    (void)fprintf(stream, "%s\n  %s  %s  devicenum=%d\n    time(us): %" PRId64 "\n",
                  key->file ? text_at(key->file) : "-",
                  key->function ? text_at(key->function) : "-",
                  device->target == GANGWAY_TARGET_MULTICORE ? "MULTICORE"
                  : device->target == GANGWAY_TARGET_HOST    ? "HOST"
                                                             : "NVIDIA",
                  device->number, microseconds(time));
    for (size_t first = 0, end = 0; first < tallies.count; first = end) {
        while (end < tallies.count &&
               heading_of(tallies.items[end]) == heading_of(tallies.items[first]))
            end++;
        print_region(stream, (Tallies){tallies.items + first, end - first});
    }
}

static bool is_listed(const Tally *tally) {
    return tally->key.kind <= TALLY_DOWNLOAD &&
           (tally->key.kind != TALLY_REGION || strcmp(text_at(tally->key.name), "wait") != 0);
}

static void print_tree(FILE *stream) {
    static const Tally *items[LEDGER_TALLY_LIMIT];
    size_t count = 0;
    for (uint32_t i = 1; i < ledger->tally_count; i++)
        if (is_listed(&ledger->tallies[i]))
            items[count++] = &ledger->tallies[i];
    qsort((void *)items, count, sizeof *items, compare);
    (void)fputs("\nAccelerator Kernel Timing data\n", stream);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_functions(items[first], items[end]) == 0)
            end++;
        print_function(stream, (Tallies){items + first, end - first});
    }
}

/* One write, so that the reports of MPI ranks do not mix. */
void print_time_report(void) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return;
    ledger_lock();
    print_tree(stream);
    ledger_unlock();
    (void)fclose(stream);
    (void)fflush(stdout);
    (void)fwrite(text, 1, size, stderr);
    free(text);
}
