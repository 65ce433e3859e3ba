/* What the fuzz targets share. An internal error leaves through exit, which counts as a finding. */
#ifndef GANGWAY_TESTS_FUZZ_TARGET_H
#define GANGWAY_TESTS_FUZZ_TARGET_H

#include "front/fortran/front.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Runs the whole front end. Its modules are in the current folder. */
static inline void read_fortran(const char *text, size_t length, FOptions options) {
    options.integer_kind = options.real_kind = 4;
    options.kind_for_real4 = options.kind_for_integer4 = 4;
    options.double_kind = options.kind_for_real8 = 8;
    options.external_suffix = "_";
    LIST_APPEND(&options.module_directories, ".");
    IrUnit *unit = ir_new_unit("fuzz", "fuzz.f90", IR_TARGET_GPU | IR_TARGET_MULTICORE);
    const size_t errors = error_count();
    const FFront *front =
        read_fortran_unit(unit, text, length, arena_copy(&options, sizeof options));
    if (error_count() == errors)
        fortran_module_outputs(front);
    flush_remarks(NULL);
}

#endif
