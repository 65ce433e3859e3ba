/* Runs each program of a batch on its trials, and prints a checksum of every buffer and of the
 * results. A child process does that, so that a program which fails or hangs loses only its line.
 *
 * Usage: BATCH [NAME]     with a name, that program alone, and every element that it leaves */
#include "harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_LIMIT = 900, MARGIN = 16 }; /* elements round a buffer, which must not change */

#define EIGHT(p, at)                                                                               \
    p[at], p[at + 1], p[at + 2], p[at + 3], p[at + 4], p[at + 5], p[at + 6], p[at + 7]
#define EIGHT_POINTERS void *, void *, void *, void *, void *, void *, void *, void *
typedef void Call(int32_t, int32_t, int32_t, int32_t, int64_t *, EIGHT_POINTERS, EIGHT_POINTERS,
                  EIGHT_POINTERS, EIGHT_POINTERS);

static bool shows_elements;

static uint64_t mixed(uint64_t state, int64_t value) {
    state = (state ^ (uint64_t)value) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 29;
}

static int64_t width_of(Type type) {
    return type == INT32 || type == REAL32 ? 4 : 8;
}

static void store(void *elements, Type type, int64_t index, int64_t value) {
    if (type == INT32)
        ((int32_t *)elements)[index] = (int32_t)value;
    else if (type == INT64)
        ((int64_t *)elements)[index] = value;
    else if (type == REAL32)
        ((float *)elements)[index] = (float)value;
    else
        ((double *)elements)[index] = (double)value;
}

/* In 1024ths, so that a fraction shows and the sign of a zero does not. */
static int64_t load(const void *elements, Type type, int64_t index) {
    const double value = type == INT32    ? ((const int32_t *)elements)[index]
                         : type == INT64  ? (double)((const int64_t *)elements)[index]
                         : type == REAL32 ? ((const float *)elements)[index]
                                          : ((const double *)elements)[index];
    return value > -1e15 && value < 1e15 ? (int64_t)(value * 1024) : INT64_MIN;
}

static void shuffle(int32_t *elements, int64_t count, uint64_t state) {
    for (int32_t index = 0; index < count; index++) {
        state = mixed(state, index + 1);
        const uint64_t other = state % (uint64_t)(index + 1);
        elements[index] = other == (uint64_t)index ? index : elements[other];
        elements[other] = index;
    }
}

static void *new_buffer(const Buffer *buffer, int64_t count, uint64_t state) {
    char *block = malloc((size_t)((count + MARGIN + MARGIN) * width_of(buffer->type)));
    if (block == NULL)
        abort();
    for (int64_t index = 0; index < count + MARGIN + MARGIN; index++) {
        state = mixed(state, index + 1);
        store(block, buffer->type, index, (int64_t)(state % 19) - 9);
    }
    void *elements = block + MARGIN * width_of(buffer->type);
    if (buffer->is_permutation)
        shuffle(elements, count, state);
    return elements;
}

static void print_checksum(const void *elements, Type type, int64_t first, int64_t end) {
    uint64_t sum = 1;
    for (int64_t index = first; index < end; index++) {
        sum = mixed(sum, load(elements, type, index));
        if (shows_elements)
            printf("\n  [%" PRId64 "] %.0f", index, (double)load(elements, type, index) / 1024);
    }
    printf("%s%08" PRIx64, shows_elements ? "\n" : " ", sum >> 32);
}

static void run_trial(const Case *program, int trial) {
    const int32_t *sizes = program->sizes[trial];
    int64_t results[RESULT_LIMIT] = {0};
    void *buffers[BUFFER_LIMIT] = {0};
    for (int number = 0; number < program->buffer_count; number++)
        buffers[number] = new_buffer(&program->buffers[number],
                                     program->buffers[number].counts[trial], mixed(7, number));
    ((Call *)program->entry)(sizes[0], sizes[1], sizes[2], trial, results, EIGHT(buffers, 0),
                             EIGHT(buffers, 8), EIGHT(buffers, 16), EIGHT(buffers, 24));
    printf("%s n=%d,%d,%d results", program->name, sizes[0], sizes[1], sizes[2]);
    print_checksum(results, INT64, 0, RESULT_LIMIT);
    for (int number = 0; number < program->buffer_count; number++) {
        const Buffer *buffer = &program->buffers[number];
        printf(" b%d", number);
        print_checksum(buffers[number], buffer->type, -MARGIN, buffer->counts[trial] + MARGIN);
        free((char *)buffers[number] - MARGIN * width_of(buffer->type));
    }
    printf("\n");
    fflush(stdout);
}

static void run_case(const Case *program) {
    alarm(SECONDS_LIMIT);
    for (int trial = 0; trial < program->trial_count; trial++)
        run_trial(program, trial);
}

static int run_named(const char *name) {
    shows_elements = true;
    for (size_t number = 0; number < case_count; number++)
        if (strcmp(cases[number].name, name) == 0) {
            run_case(&cases[number]);
            return EXIT_SUCCESS;
        }
    fprintf(stderr, "there is no program %s in this batch\n", name);
    return EXIT_FAILURE;
}

int main(int count, char **arguments) {
    if (count > 1)
        return run_named(arguments[1]);
    size_t *next =
        mmap(NULL, sizeof *next, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (next == MAP_FAILED)
        return EXIT_FAILURE;
    while (*next < case_count) {
        int status = 0;
        const pid_t child = fork();
        if (child == 0) {
            while (*next < case_count)
                run_case(&cases[(*next)++]);
            return EXIT_SUCCESS;
        }
        if (child < 0 || waitpid(child, &status, 0) < 0 || *next == 0)
            return EXIT_FAILURE;
        if (status != 0)
            printf("%s ended with wait status %d\n", cases[*next - 1].name, status);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
