/* Fibers: stacks between which one host thread switches by hand. A switch saves only the registers
 * that a call preserves; swapcontext would also make a system call for the signal mask. */
#ifndef GANGWAY_DEVICE_FIBER_H
#define GANGWAY_DEVICE_FIBER_H

#include <stddef.h>

typedef struct Fiber Fiber; /* a suspended one: its stack pointer */

/* The top of a new stack with a guard below it. It is never freed. */
void *fiber_allocate_stack(size_t size);

/* A fiber that calls `entry` when it is first resumed. The entry must not return. */
Fiber *fiber_create(void *stack_top, void (*entry)(void));

/* Suspends the caller as *suspended, and resumes the other. */
__attribute__((visibility("hidden"))) void gangway_fiber_switch(Fiber **suspended, Fiber *resumed);

#endif
