/* What a batch of generated programs tells the harness that runs them. */
#ifndef GANGWAY_TESTS_RANDOM_HARNESS_H
#define GANGWAY_TESTS_RANDOM_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RUN_TIME_SIZES = 3, BUFFER_LIMIT = 32, RESULT_LIMIT = 64, TRIAL_LIMIT = 4 };

/* All values are whole numbers, small enough to be exact in any order of evaluation. */
typedef enum { INT32, INT64, REAL32, REAL64, TYPE_COUNT } Type;

typedef struct {
    Type type;
    bool is_permutation;
    int64_t counts[TRIAL_LIMIT]; /* of elements */
} Buffer;

/* Its true parameters are the three sizes and a key, by value, then the results and the buffers. */
typedef void Entry(void);

typedef struct {
    const char *name;
    Entry *entry;
    int trial_count;
    int32_t sizes[TRIAL_LIMIT][RUN_TIME_SIZES];
    int buffer_count;
    Buffer buffers[BUFFER_LIMIT];
} Case;

extern const Case cases[];
extern const size_t case_count;

#endif
