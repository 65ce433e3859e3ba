/* The ledger: all that a process records about itself, in one block of a fixed size. Under gwprof
 * the block is a mapped file, so whatever was written outlives a crash. Entries are only added, and
 * each is complete before the count that covers it grows. Times are nanoseconds of clock_now. */
#ifndef GANGWAY_PROFILE_LEDGER_FORMAT_H
#define GANGWAY_PROFILE_LEDGER_FORMAT_H

#include <stdint.h>
#include <stdlib.h>

#define LEDGER_MAGIC "GWLEDGER"
#define LEDGER_FOLDER_VARIABLE "GANGWAY_PROFILE_FOLDER"

enum {
    LEDGER_VERSION = 1,
    LEDGER_DEVICE_LIMIT = 132,
    LEDGER_TALLY_LIMIT = 1 << 16,
    LEDGER_SPAN_LIMIT = 500000,
    LEDGER_TEXT_LIMIT = 8 << 20,
};

typedef uint32_t LedgerText; /* an offset in `text`; 0 is the empty string */

typedef enum {
    TALLY_REGION,    /* name: the kind of directive. Host time. */
    TALLY_KERNEL,    /* name: its symbol. Device time. */
    TALLY_UPLOAD,    /* name: the variable. Device time. */
    TALLY_DOWNLOAD,  /* likewise */
    TALLY_WAIT,      /* host time */
    TALLY_OPENING,   /* host time */
    TALLY_IDLE,      /* from the end of the work `parent` to the start of the work `next` */
    TALLY_MIGRATION, /* code: the calls that led to it; name: a variable that it moved */
    TALLY_RANGE,     /* name: the program's */
    TALLY_FUNCTION,  /* code: its address */
    TALLY_KIND_COUNT,
} TallyKind;

/* Code is a line "OFFSET PATH" for each address, the innermost first; the offset is hexadecimal. */
typedef struct {
    uint32_t kind, device, thread;
    uint32_t parent, next; /* tallies, or 0. The parent of other work is its region. */
    LedgerText file, function, name, code;
    int32_t line, loop_line;
} TallyKey;

typedef struct {
    TallyKey key;
    uint32_t depth; /* of a range or function: how many of them are open, */
    int64_t since;  /* and when the outermost began */
    uint64_t count, timed, bytes;
    int64_t time, least, most;
    int64_t own, in_runtime; /* of a function: without its callees */
    int64_t running_since;   /* not 0 while `own` lacks the time from then on */
    uint32_t least_grid[3], most_grid[3], block[3];
} Tally;

typedef enum { SPAN_ON_THREAD, SPAN_ON_QUEUE } SpanPlace;

typedef struct {
    int64_t start, end; /* the same for a mark */
    int64_t owner;      /* the number of the thread or queue */
    uint64_t bytes;
    uint32_t tally, place;
} LedgerSpan;

typedef struct {
    LedgerText label, model; /* "GPU 0", and the card's name */
    int32_t number;
    uint32_t target, processors;
    uint32_t last_work; /* a tally */
    uint64_t bandwidth; /* of its memory, in bytes a second; 0 if unknown */
    int64_t first_start, last_end, busy;
} LedgerDevice;

typedef struct {
    char magic[8];
    uint32_t version;
    int32_t process, rank; /* the rank is -1 outside MPI */
    LedgerText program, host;
    int64_t start, end; /* the end is 0 unless the process exited in good order */
    int64_t start_date; /* since 1970 */
    uint32_t device_count, tally_count, span_count, text_size;
    uint64_t lost_entries, lost_spans; /* for lack of room */

    LedgerDevice devices[LEDGER_DEVICE_LIMIT]; /* the first stands for none */
    Tally tallies[LEDGER_TALLY_LIMIT];         /* the first takes what finds no room */
    LedgerSpan spans[LEDGER_SPAN_LIMIT];
    char text[LEDGER_TEXT_LIMIT];
} Ledger;

/* As the launcher told this process; -1 outside MPI. Slurm also numbers a batch script. */
static inline int32_t mpi_rank(void) {
    const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                 getenv("SLURM_STEP_ID") ? "SLURM_PROCID" : ""};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        const char *value = getenv(names[i]);
        if (value && *value)
            return (int32_t)strtol(value, NULL, 10);
    }
    return -1;
}

#endif
