/* Counts a device's operations, and picks the ones that are to fail. */
#include "device/emulated_failures.h"

#include "core/failure.h"
#include "core/settings.h"

#include <inttypes.h>

const char broken_reason[] = "the device is broken, as GANGWAY_EMULATE_BREAK asks";

Outcome next_outcome(Failures *failures, const char *operation) {
    const uint64_t number = ++failures->operations;
    const uint64_t fatal = settings()->fatal_operation;
    const bool is_refused = number == settings()->refused_operation;
    if (is_refused || number == fatal)
        warn("operation %" PRIu64 " of the emulated GPU is made to fail: %s", number, operation);
    if (fatal != 0 && number >= fatal)
        return OUTCOME_LOST;
    return is_refused ? OUTCOME_REFUSED : OUTCOME_DONE;
}
