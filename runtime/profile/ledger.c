/* The ledger's storage, and the indexes that find its texts and tallies. */
#include "profile/ledger.h"

#include "core/clock.h"
#include "core/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { INDEX_SIZE = 4 * LEDGER_TALLY_LIMIT, LONGEST_TEXT = 4096 };

/* Hash tables with open addressing, in which 0 marks a free place. They are at most half full. */
typedef struct {
    uint32_t texts[INDEX_SIZE], tallies[INDEX_SIZE];
    uint32_t text_count;
} Indexes;

Ledger *ledger;
static Indexes *indexes;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void ledger_lock(void) {
    pthread_mutex_lock(&lock);
}

void ledger_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static void *map_memory(size_t size) {
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* The space is claimed at once, since a full disk would later kill the program. */
static void *map_file(const char *folder) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/XXXXXX", folder);
    const int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return MAP_FAILED;
    int error = posix_fallocate(file, 0, sizeof *ledger);
    void *memory = MAP_FAILED;
    if (error == 0) {
        memory = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        error = errno;
    }
    close(file);
    if (memory == MAP_FAILED)
        unlink(path);
    errno = error;
    return memory;
}

/* A forked child must not write in its parent's file. */
static void leave_parent(void) {
    ledger = NULL;
}

void ledger_open(const char *folder) {
    void *memory = folder ? map_file(folder) : map_memory(sizeof *ledger);
    if (memory != MAP_FAILED)
        indexes = map_memory(sizeof *indexes);
    if (memory == MAP_FAILED || indexes == MAP_FAILED) {
        warn("this process is not profiled: cannot write in %s: %s", folder ? folder : "memory",
             strerror(errno));
        return;
    }
    pthread_atfork(NULL, NULL, leave_parent);
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    ledger_lock();
    ledger = memory;
    ledger->device_count = ledger->tally_count = ledger->text_size = 1;
    ledger->process = getpid();
    ledger->rank = mpi_rank();
    ledger->program = ledger_text(program_invocation_short_name);
    ledger->host = ledger_text(host);
    ledger->start = clock_now();
    ledger->start_date = nanoseconds_of(CLOCK_REALTIME);
    ledger->version = LEDGER_VERSION;
    memcpy(ledger->magic, LEDGER_MAGIC, sizeof ledger->magic);
    ledger_unlock();
}

/* FNV-1a, folded to a place in an index. */
static uint32_t place_of(const void *bytes, size_t size) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619U;
    return (hash ^ hash >> 16) % INDEX_SIZE;
}

LedgerText ledger_text(const char *text) {
    if (!text || !*text)
        return 0;
    const size_t length = strnlen(text, LONGEST_TEXT);
    uint32_t place = place_of(text, length);
    for (; indexes->texts[place]; place = (place + 1) % INDEX_SIZE)
        if (strncmp(ledger->text + indexes->texts[place], text, LONGEST_TEXT) == 0)
            return indexes->texts[place];
    if (indexes->text_count == INDEX_SIZE / 2 || length >= LEDGER_TEXT_LIMIT - ledger->text_size) {
        ledger->lost_entries++;
        return 0;
    }
    memcpy(ledger->text + ledger->text_size, text, length);
    indexes->text_count++;
    indexes->texts[place] = ledger->text_size;
    ledger->text_size += (uint32_t)length + 1;
    return indexes->texts[place];
}

Tally *ledger_tally(const TallyKey *key) {
    uint32_t place = place_of(key, sizeof *key);
    for (; indexes->tallies[place]; place = (place + 1) % INDEX_SIZE)
        if (memcmp(&ledger->tallies[indexes->tallies[place]].key, key, sizeof *key) == 0)
            return &ledger->tallies[indexes->tallies[place]];
    if (ledger->tally_count == LEDGER_TALLY_LIMIT) {
        ledger->lost_entries++;
        return &ledger->tallies[0];
    }
    const uint32_t number = ledger->tally_count;
    ledger->tallies[number].key = *key;
    indexes->tallies[place] = number;
    __atomic_store_n(&ledger->tally_count, number + 1, __ATOMIC_RELEASE);
    return &ledger->tallies[number];
}

void ledger_add_span(const Tally *tally, SpanPlace place, int64_t owner, int64_t start, int64_t end,
                     uint64_t bytes) {
    const uint32_t number = ledger->span_count;
    if (number == LEDGER_SPAN_LIMIT) {
        ledger->lost_spans++;
        return;
    }
    ledger->spans[number] = (LedgerSpan){start, end, owner, bytes, tally_number(tally), place};
    __atomic_store_n(&ledger->span_count, number + 1, __ATOMIC_RELEASE);
}
