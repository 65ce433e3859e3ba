/* The printers: a unit that has been through the passes, as source text. The three texts include
 * headers from <gangway/...>, and each defines or needs symbols that carry the unit's id. */
#ifndef GANGWAY_BACK_BACK_H
#define GANGWAY_BACK_BACK_H

#include "ir/unit.h"

/* Whether the unit has kernels or routines at all; if not, only the launch text is needed. */
bool has_device_code(const IrUnit *unit);

/* Whether the CPU text is needed: for a CPU target, or for a construct that may stay on the host.
 */
bool has_cpu_code(const IrUnit *unit);

/* Kernels and routines for a GPU. NVRTC compiles this text, and so does the C compiler for the
 * emulated GPU. It includes <gangway/gpu.h>. */
const char *print_gpu_text(const IrUnit *unit);

/* Kernels and routines for CPU cores, in C with OpenMP's simd pragmas. Compile it once as it is,
 * and once more, for a newer instruction set, with -DGW_TUNED, if `tuned_for` is given below. */
const char *print_cpu_text(const IrUnit *unit);

/* The entry of each construct, in C. It stands alone or follows the CPU text in one file.
 * `tuned_for` is null or a name for __builtin_cpu_supports. With a GPU target and device code, it
 * needs `const GangwayImage gangway_images_ID[]` from the driver. */
const char *print_launch_text(const IrUnit *unit, const char *tuned_for);

/* A file's name, as the line tables of GPU code can hold it. */
const char *name_for_nvrtc(const char *file);

/* A routine that crosses units has the symbols gw_gpu_SYMBOL in GPU text and gw_cpu_SYMBOL in CPU
 * text. The host linker sees only weak references to them; the link step reports missing ones. */

#endif
