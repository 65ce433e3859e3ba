/* A profile, as gwprof works on it: for each process, totals that cover the whole run, and the
 * spans of its timeline. All text is UTF-8 and never null, and times are nanoseconds. */
#ifndef GANGWAY_GWPROF_PROFILE_H
#define GANGWAY_GWPROF_PROFILE_H

#include "driver/words.h"
#include "profile/ledger_format.h"

#include <glib.h>

/* Counts are doubles, as they are in JSON. The kinds mean what they do in the ledger. */
typedef struct {
    TallyKind kind;
    const char *device;
    const char *place; /* "file:line", or an API routine */
    const char *function, *name;
    const char *region, *construct; /* the place and kind of the directive that it is part of */
    const char *after;              /* idle: the work before it; `place` is the next */
    double loop_line;               /* of the outermost host loop round the region */
    double runs;                    /* of the region; with none, the count */
    double count, timed, bytes, time, least, most, own, in_runtime;
    double threads; /* of a kernel's largest launch */
} Row;

typedef LIST(Row) RowList;

typedef struct {
    const char *label, *model;
    double is_gpu, processors, bandwidth;
    double busy;
    double first_start, last_end; /* of its work, from the start of the process */
} DeviceUse;

typedef struct {
    const char *track, *name, *place;
    TallyKind kind;
    double start, length, bytes; /* from the start of the process */
} Span;

typedef struct {
    const char *program, *host;
    double id, rank;
    double date; /* of its start, in microseconds since 1970 */
    double length;
    double is_complete, lost_entries, lost_spans;
    LIST(DeviceUse) devices;
    RowList rows;
    LIST(Span) spans; /* by track and start. Those of one track nest. */
} Process;

typedef LIST(Process) Profile;

/* As stored profiles and the page call the kinds. */
extern const char *const kind_names[TALLY_KIND_COUNT];

/* "rank 2", or "process 1234" outside MPI, with the program's name. */
const char *process_title(const Process *process);

/* The date of the first process's start. */
double profile_date(const Profile *profile);

/* The rows of all processes whose kind is in the set (1 << kind), with those of equal keys added
 * up. The one with the most time comes first. */
typedef const char *RowKey(const Row *row);
RowList sum_rows(const Profile *profile, uint32_t kinds, RowKey *key);

/* The same sums, to be looked up by a row with the same key. One that is missing is all zeros. */
typedef struct {
    GHashTable *sums;
    RowKey *key;
} RowIndex;

RowIndex index_rows(const Profile *profile, uint32_t kinds, RowKey *key);
Row sum_like(RowIndex index, const Row *row);

const DeviceUse *find_device_use(const Profile *profile, const char *label);

/* Three digits and a unit. */
const char *format_time(double nanoseconds);
const char *format_bytes(double bytes);

/* Bytes as UTF-8; those that are none become U+FFFD. */
const char *valid_text(const char *bytes);

#endif
