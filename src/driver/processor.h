/* The processor of the machine that compiles. */
#ifndef GANGWAY_DRIVER_PROCESSOR_H
#define GANGWAY_DRIVER_PROCESSOR_H

/* The instruction set of the tuned CPU code on this machine; null if it has only the baseline. */
const char *best_instruction_set(void);

#endif
