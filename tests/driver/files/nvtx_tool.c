// Stands in for Nsight: an injection library that prints the ranges that it is given.
#include <stddef.h>
#include <stdio.h>

typedef void (*Function)(void);
typedef struct {
    size_t size;
    int (*get_table)(int module, Function ***table, unsigned *count);
} Callbacks;

static int push(const char *name) {
    return fprintf(stderr, "push %s\n", name);
}

static int pop(void) {
    return fprintf(stderr, "pop\n");
}

int InitializeInjectionNvtx2(const void *(*get_export)(unsigned)) {
    const Callbacks *callbacks = get_export(1);
    Function **table;
    unsigned count;
    if (!callbacks->get_table(1, &table, &count) || count != 16)
        return 0;
    *table[9] = (Function)push;
    *table[11] = (Function)pop;
    return 1;
}
