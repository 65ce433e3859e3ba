/* Which copy of a mapping has the latest values. The modules nvlamath and cutensorEx must know,
 * since they send host code to the device. All calls expect the device's lock. */
#ifndef GANGWAY_MEMORY_CURRENCY_H
#define GANGWAY_MEMORY_CURRENCY_H

#include "memory/transfer.h"

void currency_note_creation(Mapping *mapping);
void currency_note_removal(const Mapping *mapping);

/* The mover has just been given so many bytes of the mapping. */
void currency_note_transfer(Mover *mover, Mapping *mapping, size_t size, Direction direction);

/* The thread's kernels are those of an array statement, which writes only its target, whatever
 * they say that they may write. */
extern _Thread_local bool is_in_statement;

/* One call or statement of the host that works on the device's copies. It starts as zeros. */
typedef struct {
    bool has_host_data;   /* the program has fetched or changed one of its arrays */
    bool has_device_data; /* it reads something that only the device has */
} Errand;

/* Before the work, for each of its arrays: gives the device what the host has changed. `size` is
 * how much of the mapping the array takes. */
void errand_prepare(Errand *errand, Device *device, Mapping *mapping, size_t size, bool reads);

/* After it, for each array that it wrote. An errand that the host could have done leaves its
 * results on both sides. Of any other, the loss of the main result is reported. */
void errand_finish(const Errand *errand, Device *device, Mapping *mapping, bool is_main);

#endif
