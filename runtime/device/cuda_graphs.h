/* Launches that repeat go to the card as a graph; see cuda_graphs.c. */
#ifndef GANGWAY_DEVICE_CUDA_GRAPHS_H
#define GANGWAY_DEVICE_CUDA_GRAPHS_H

#include "device/cuda_driver.h"

#include <pthread.h>
#include <stdatomic.h>

/* Its own lock guards it, since a thread may wait for the card without the device's. */
typedef struct {
    pthread_mutex_t lock;
    atomic_bool is_in_run; /* no other call has gone to the driver since the last launch here */
    struct Repetition *repetition;
} Graphs;

/* Notes a launch on the default stream. Returns false if the caller must make it. */
bool graphs_take_launch(Device *device, Graphs *graphs, CudaFunction *function,
                        const GangwayShape *shape, const void *arguments, size_t size);

/* Starts the launches that were held back. */
void graphs_end_run(Device *device, Graphs *graphs);

/* For when kernels are unloaded, outside a run. */
void graphs_forget(Graphs *graphs);

#endif
