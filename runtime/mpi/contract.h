/* What libgangway does for the wrappers of MPI's calls, which are in libgangway_mpi and in
 * libgangway_heap. All come from one build. `call` is the MPI function's name, and is never freed.
 */
#ifndef GANGWAY_MPI_CONTRACT_H
#define GANGWAY_MPI_CONTRACT_H

#include "heap/contract.h"

/* A copy in host memory of a range of device memory, of which only some runs of bytes matter. */
typedef struct Stage Stage;

/* Whether MPI takes device addresses. */
typedef enum { AWARENESS_OFF, AWARENESS_ON, AWARENESS_UNKNOWN } Awareness;

typedef struct {
    /* Whether any buffer could be managed or on a device. */
    bool (*is_needed)(void);

    /* What the environment says of MPI's taking device addresses. */
    Awareness (*awareness)(void);

    /* For managed memory. They do nothing to any other. */
    void (*hold)(Hold *hold);
    void (*release)(Hold *hold);

    bool (*is_on_device)(const char *call, Address address);

    /* Fails unless the range is within one device allocation. Sets where `start` is copied to. */
    Stage *(*open_stage)(const char *call, Address start, size_t size, Address *copy);
    /* Null, or under the checker a stage that judges its runs, and that free ends. */
    Stage *(*open_watch)(const char *call, Address start, bool is_result);
    void (*add_run)(Stage *stage, Address start, size_t size);

    /* These move the runs, and wait. */
    void (*download)(Stage *stage);
    void (*upload)(Stage *stage);
    void (*close_stage)(Stage *stage);

    /* For a device address that MPI cannot use and that cannot be given a copy. It ends the
     * program, unless the device is emulated: that memory is within the host's reach, so it only
     * warns. */
    void (*refuse)(const char *call, Address address);

    /* Ends the program with a runtime error. */
    __attribute__((noreturn)) void (*fail)(const char *call, const char *message);
} MpiServices;

__attribute__((visibility("default"))) extern const MpiServices gangway_mpi_services;

#endif
