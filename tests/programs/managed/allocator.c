// The malloc of a managed program keeps the C library's promises.
// flags: -gpu=managed -acc=emulate -pthread
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 500, THREADS = 3 };

typedef struct {
    size_t size;
    unsigned char bytes[];
} Block;

static Block *_Atomic slots[SLOTS];
static _Atomic int faults;

static void check(const Block *block, size_t size) {
    for (size_t i = 0; i < size; i += 1 + i / 8)
        faults += block->bytes[i] != block->size % 251;
}

// Threads free one another's blocks.
static void *churn(void *seed_value) {
    unsigned seed = (unsigned)(uintptr_t)seed_value;
    for (int step = 0; step < 4000; step++) {
        const size_t size = (size_t)rand_r(&seed) % (2u << rand_r(&seed) % 19);
        const size_t alignment = (size_t)8 << rand_r(&seed) % 15;
        Block *block = NULL;
        switch (step % 4) {
        case 0:
            check(block = calloc(1, sizeof *block + size), size);
            break;
        case 1:
            block = aligned_alloc(alignment, sizeof *block + size);
            faults += (uintptr_t)block % alignment != 0;
            break;
        default:
            block = __atomic_exchange_n(&slots[step % SLOTS], NULL, __ATOMIC_ACQ_REL);
            const size_t kept = block == NULL ? 0 : block->size < size ? block->size : size;
            check(block = realloc(block, sizeof *block + size), kept);
        }
        faults += malloc_usable_size(block) < sizeof *block + size;
        memset(block->bytes, (block->size = size) % 251, size);
        block = __atomic_exchange_n(&slots[rand_r(&seed) % SLOTS], block, __ATOMIC_ACQ_REL);
        if (block != NULL)
            check(block, block->size);
        free(block);
    }
    return NULL;
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        pthread_t threads[THREADS];
        for (uintptr_t i = 0; i < THREADS; i++)
            pthread_create(&threads[i], NULL, churn, (void *)(i + 10 * round));
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    volatile size_t huge = (size_t)1 << 50;
    void *volatile results[] = {malloc(huge), malloc(-huge), calloc(huge, huge), malloc(0)};
    printf("%d faults; %d %d %d %d %d\n", faults, !results[0], !results[1], !results[2],
           errno == ENOMEM, !!results[3]);

    char *line = malloc(2), text[] = "a line that is longer than its buffer\n";
    getline(&line, &(size_t){2}, fmemopen(text, sizeof text, "r"));
    fputs(line, stdout);
    free(line);
}
