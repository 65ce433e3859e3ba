/* A launch takes the host longer than a small kernel takes the card. So when a run of launches
 * keeps repeating, with the same arguments, a stretch of it becomes a graph. Later launches that
 * follow the stretch are only counted, and the graph starts them all at its end.
 *
 * Any other call of the driver ends the run, and first starts what is held. The program cannot see
 * a difference, since it only runs ahead of kernels where it could not tell. */
#include "device/cuda_graphs.h"

#include "core/failure.h"

#include <string.h>

enum {
    LARGEST_ARGUMENTS = 512,
    LONGEST_PERIOD = 32,
    SHORTEST_GRAPH = 32,
    HISTORY = 4 * LONGEST_PERIOD, /* a shorter run would not repay the making of a graph */
};

typedef struct {
    CudaFunction *function;
    GangwayShape shape;
    size_t size;
    _Alignas(max_align_t) unsigned char arguments[LARGEST_ARGUMENTS];
} Launch;

typedef struct Repetition {
    Launch history[HISTORY], stretch[SHORTEST_GRAPH + LONGEST_PERIOD];
    size_t recorded, length;
    size_t held; /* the first so many of the stretch */
    bool is_following;
    CudaGraphProgram *graph; /* of the stretch, or null */
} Repetition;

static bool is_same_launch(const Launch *left, const Launch *right) {
    return left->function == right->function &&
           memcmp(&left->shape, &right->shape, sizeof left->shape) == 0 &&
           memcmp(left->arguments, right->arguments, left->size) == 0;
}

static CudaKernelNode node_of(const Launch *launch, void **parameters) {
    const GangwayShape *shape = &launch->shape;
    *parameters = (void *)launch->arguments;
    return (CudaKernelNode){launch->function,
                            {shape->grid[0], shape->grid[1], shape->grid[2]},
                            {shape->block[0], shape->block[1], shape->block[2]},
                            shape->shared_bytes,
                            parameters,
                            NULL};
}

static CudaResult start_held(Repetition *repetition) {
    CudaResult result = CUDA_SUCCESS;
    for (size_t index = 0; index < repetition->held && result == CUDA_SUCCESS; index++) {
        void *parameter = NULL;
        const CudaKernelNode node = node_of(&repetition->stretch[index], &parameter);
        result = gangway_cuda.launch(node.function, node.grid[0], node.grid[1], node.grid[2],
                                     node.block[0], node.block[1], node.block[2], node.shared_bytes,
                                     CUDA_LEGACY_STREAM, node.parameters, NULL);
    }
    repetition->held = repetition->recorded = 0;
    repetition->is_following = false;
    return result;
}

/* The driver keeps a graph that is still running until it ends. */
static void drop_graph(Repetition *repetition) {
    if (repetition->graph)
        (void)gangway_cuda.destroy_graph_program(repetition->graph);
    repetition->graph = NULL;
}

static CudaResult make_graph(Repetition *repetition) {
    CudaGraph *graph = NULL;
    CudaResult result = gangway_cuda.create_graph(&graph, 0);
    CudaGraphNode *last = NULL;
    for (size_t index = 0; index < repetition->length && result == CUDA_SUCCESS; index++) {
        void *parameter = NULL;
        const CudaKernelNode node = node_of(&repetition->stretch[index], &parameter);
        CudaGraphNode *const before = last;
        result =
            gangway_cuda.add_kernel(&last, graph, index > 0 ? &before : NULL, index > 0, &node);
    }
    if (result == CUDA_SUCCESS)
        result = gangway_cuda.finish_graph(&repetition->graph, graph, 0);
    if (graph)
        (void)gangway_cuda.destroy_graph(graph);
    return result;
}

/* Of the later half of a full history; 0 if it has none. */
static size_t find_period(const Launch *history) {
    for (size_t period = 1; period <= LONGEST_PERIOD; period++) {
        size_t index = HISTORY / 2;
        while (index < HISTORY && is_same_launch(&history[index], &history[index - period]))
            index++;
        if (index == HISTORY)
            return period;
    }
    return 0;
}

static CudaResult record(Repetition *repetition, const Launch *launch) {
    memcpy(&repetition->history[repetition->recorded++], launch,
           offsetof(Launch, arguments) + launch->size);
    if (repetition->recorded < HISTORY)
        return CUDA_SUCCESS;
    repetition->recorded = 0;
    const size_t period = find_period(repetition->history);
    if (period == 0)
        return CUDA_SUCCESS;
    drop_graph(repetition);
    repetition->length = (SHORTEST_GRAPH + period - 1) / period * period;
    memcpy(repetition->stretch, repetition->history + HISTORY - repetition->length,
           repetition->length * sizeof(Launch));
    repetition->is_following = true;
    return make_graph(repetition);
}

/* A later run may take up the graph again, once it has proved to be long. */
static bool follows_stretch(const Repetition *repetition, const Launch *launch) {
    return repetition->graph &&
           (repetition->is_following || repetition->recorded >= SHORTEST_GRAPH) &&
           is_same_launch(launch, &repetition->stretch[repetition->held]);
}

static CudaResult hold(Repetition *repetition) {
    repetition->is_following = true;
    if (++repetition->held < repetition->length)
        return CUDA_SUCCESS;
    repetition->held = 0;
    return gangway_cuda.launch_graph(repetition->graph, CUDA_LEGACY_STREAM);
}

bool graphs_take_launch(Device *device, Graphs *graphs, CudaFunction *function,
                        const GangwayShape *shape, const void *arguments, size_t size) {
    if (size > LARGEST_ARGUMENTS) {
        graphs_end_run(device, graphs);
        return false;
    }
    Launch launch; /* too large to clear at each launch */
    launch.function = function;
    launch.shape = *shape;
    launch.size = size;
    memcpy(launch.arguments, arguments, size);
    if (!graphs->repetition)
        graphs->repetition = allocate_zeroed(1, sizeof(Repetition));
    Repetition *repetition = graphs->repetition;

    pthread_mutex_lock(&graphs->lock);
    atomic_store_explicit(&graphs->is_in_run, true, memory_order_release);
    const bool is_held = follows_stretch(repetition, &launch);
    CudaResult result = is_held                    ? hold(repetition)
                        : repetition->is_following ? start_held(repetition)
                                                   : record(repetition, &launch);
    pthread_mutex_unlock(&graphs->lock);
    cuda_check(device, result, "launching kernels as a graph");
    return is_held;
}

void graphs_end_run(Device *device, Graphs *graphs) {
    if (!atomic_load_explicit(&graphs->is_in_run, memory_order_acquire))
        return;
    pthread_mutex_lock(&graphs->lock);
    const CudaResult result = start_held(graphs->repetition);
    atomic_store_explicit(&graphs->is_in_run, false, memory_order_release);
    pthread_mutex_unlock(&graphs->lock);
    cuda_check(device, result, "launching a kernel");
}

void graphs_forget(Graphs *graphs) {
    if (graphs->repetition)
        drop_graph(graphs->repetition);
}
