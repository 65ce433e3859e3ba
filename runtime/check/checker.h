/* What the rest of the runtime tells the checker of -acc=check.
 *
 * The emulated GPU then does all its work at once, in the program's order. The checker keeps, for
 * each byte that a kernel can reach, which side has its value and who touched it last. A read is at
 * fault if one shared memory would have given it another value, or if nothing orders it with a
 * write.
 *
 * Unless noted, these calls expect the device's lock, and a device that is_checked. */
#ifndef GANGWAY_CHECK_CHECKER_H
#define GANGWAY_CHECK_CHECKER_H

#include "check/names.h"
#include "memory/transfer.h"

extern bool checker_is_on;

static inline bool is_checked(const Device *device) {
    return __builtin_expect(checker_is_on, 0) && device->operations == &emulated_operations;
}

void check_opened(void);

/* ---- Memory ---- */

/* The piece is the first that the mapping holds, or null. */
void check_mapped(Device *device, Mapping *mapping, const Piece *piece);
void check_unmapped(Mapping *mapping); /* for any mapping that has an area */
void check_released(const Block *block);

/* ---- Transfers ---- */

/* Before a copy between a mapping and its host data, or between any two buffers. */
void check_transfer(Queue *queue, const Transfer *transfer, Direction direction, const char *name);

/* After a copy of a mapping's bytes that took another way. */
void check_agreed(Queue *queue, const Mapping *mapping, Address host, size_t size,
                  Direction direction);

/* Before the program reads or writes device bytes by another way than a kernel or an update. */
void check_device_bytes(Queue *queue, Address address, size_t size, bool stores);

/* The runtime gives these device bytes a value of its own. */
void check_overwritten(Address address, size_t size);

/* A construct's scalar result goes to these host bytes; and its entry has waited for those. */
void check_result(Queue *queue, Address host, size_t size);
void check_results_collected(Queue *queue);

/* ---- Kernels and queues ---- */

/* Round a kernel's run on the emulated GPU. */
void check_launch(Queue *queue, const GangwayKernel *kernel);
void check_launch_end(void);

/* The program makes one queue wait for another, or with no follower the host. */
void check_wait(const Queue *follower, const Queue *queue);

/* ---- The host. These need no lock. ---- */

/* MPI uses a buffer on that device, or with none on the host. A result may be short. */
void check_buffer(Device *device, Address start, size_t size, bool is_result);

#endif
