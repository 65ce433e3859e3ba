/* The steps of forming kernels, in their order. */
#ifndef GANGWAY_PASSES_KERNELS_KERNELS_H
#define GANGWAY_PASSES_KERNELS_KERNELS_H

#include "ir/kernel.h"

/* Gives each gang its own copy of firstprivate arrays, sections and records. What the host does
 * for that is appended to `prologue`. */
void copy_firstprivates(IrConstruct *construct, IrStatement *prologue);

/* The body of a construct as the host's program, whose launches still use captured variables. */
IrStatement *split_construct(IrConstruct *construct);

/* Replaces captured variables in the program by what a kernel can be given: values, device
 * addresses and links. Appends the program to `prologue`, with what goes before and after it. */
void bind_captures(IrConstruct *construct, IrStatement *program, IrStatement *prologue);

#endif
