/* Turns a bad access in an emulated kernel into a fault of that kernel. */
#ifndef GANGWAY_DEVICE_EMULATED_FAULT_H
#define GANGWAY_DEVICE_EMULATED_FAULT_H

/* Called before a thread runs a kernel; nearly free after its first time. */
void catch_kernel_faults(void);

#endif
