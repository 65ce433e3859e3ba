/* Writing the ledger. All but the first three calls expect its lock, which is taken last of all
 * locks. Nothing here allocates, so a fault handler may use it. */
#ifndef GANGWAY_PROFILE_LEDGER_H
#define GANGWAY_PROFILE_LEDGER_H

#include "core/public.h"
#include "profile/ledger_format.h"

/* Null unless this process is being recorded. */
extern Ledger *ledger __attribute__((visibility("hidden")));

/* Makes it as a file in the folder, or with none in memory. */
void ledger_open(const char *folder);
void ledger_lock(void);
void ledger_unlock(void);

/* Equal strings get equal offsets. Null is the empty string. */
LedgerText ledger_text(const char *text);

/* The tally with this key, which is made if need be. */
Tally *ledger_tally(const TallyKey *key);

void ledger_add_span(const Tally *tally, SpanPlace place, int64_t owner, int64_t start, int64_t end,
                     uint64_t bytes);

static inline uint32_t tally_number(const Tally *tally) {
    return tally ? (uint32_t)(tally - ledger->tallies) : 0;
}

static inline void tally_add_time(Tally *tally, int64_t time) {
    if (tally->timed++ == 0 || time < tally->least)
        tally->least = time;
    if (time > tally->most)
        tally->most = time;
    tally->time += time;
}

/* For what nests, and may still be open when the program ends. Time counts once in a recursion. */
static inline void tally_open(Tally *tally, int64_t now) {
    tally->count++;
    if (tally->depth++ == 0)
        tally->since = now;
}

static inline void tally_close(Tally *tally, int64_t now) {
    if (--tally->depth == 0)
        tally_add_time(tally, now - tally->since);
}

#endif
