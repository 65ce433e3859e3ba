/* More of the driver in failing_cuda.c. It prints a checksum of the launches so far, in the order
 * in which a card would run them, at each copy to the host, and says whether graphs ran most. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *function;
    unsigned sizes[7];
    void **parameters;
} Node;

typedef struct {
    unsigned count, keys[100];
} Graph;

static unsigned checksum, launches, in_graphs;

/* One kernel's arguments end with two numbers, after a pointer. */
static unsigned key_of(const char *function, void **parameters) {
    const unsigned *words = parameters[0];
    return function[strlen(function) - 1] == '0' ? 1 + 16 * words[2] + words[3] : 0;
}

static int run(unsigned key) {
    checksum = 31 * checksum + key;
    launches++;
    return 0;
}

int cuModuleGetFunction(const char **function, void *module, const char *name) {
    *function = name;
    return 0;
}

int cuMemAlloc_v2(void **address, size_t size) {
    return posix_memalign(address, 256, size);
}

int cuMemHostAlloc(void **address, size_t size) {
    return posix_memalign(address, 256, size);
}

int cuLaunchKernelEx(void *shape, const char *function, void **parameters) {
    return run(key_of(function, parameters));
}

int cuLaunchKernel(const char *function, int grid_x, int grid_y, int grid_z, int x, int y, int z,
                   int bytes, void *stream, void **parameters) {
    return run(key_of(function, parameters));
}

int cuGraphCreate(Graph **graph) {
    *graph = calloc(1, sizeof **graph);
    return 0;
}

int cuGraphAddKernelNode(size_t *node, Graph *graph, const size_t *before, size_t count,
                         const Node *kernel) {
    if (graph->count > 0 && (count != 1 || *before != graph->count))
        return 1;
    graph->keys[graph->count++] = key_of(kernel->function, kernel->parameters);
    *node = graph->count;
    return 0;
}

int cuGraphInstantiateWithFlags(Graph **program, Graph *graph) {
    *program = graph;
    return 0;
}

int cuGraphLaunch(const Graph *graph) {
    for (unsigned index = 0; index < graph->count; index++)
        run(graph->keys[index]);
    in_graphs += graph->count;
    return 0;
}

int cuMemcpyDtoHAsync_v2(void) {
    printf("%u launches, checksum %u\n", launches, checksum);
    fprintf(stderr, "graphs ran %s\n", in_graphs == 0 ? "none" : 2 * in_graphs > launches ? "most" : "few");
    return 0;
}
