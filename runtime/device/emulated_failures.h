/* Failures of an emulated GPU that the environment asks for, to test what the runtime does then. */
#ifndef GANGWAY_DEVICE_EMULATED_FAILURES_H
#define GANGWAY_DEVICE_EMULATED_FAILURES_H

#include "core/public.h"

typedef struct {
    uint64_t operations; /* so far */
} Failures;

typedef enum {
    OUTCOME_DONE,
    OUTCOME_REFUSED, /* this operation alone, at once */
    OUTCOME_LOST,    /* the device is broken, which queued work shows only later */
} Outcome;

extern const char broken_reason[];

/* Counts one allocation, copy, fill or launch. The first that fails is named in a warning. */
Outcome next_outcome(Failures *failures, const char *operation);

#endif
