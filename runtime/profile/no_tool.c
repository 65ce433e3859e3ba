/* The registration routine of a program that has no tool. It has a file of its own so that the
 * runtime's call goes through the linker, which prefers a tool's. It is not weak, or libgomp's
 * would replace it in a static program. */
#include "core/public.h"

void acc_register_library(acc_prof_reg reg, acc_prof_reg unreg, acc_prof_lookup_func lookup) {
    (void)reg;
    (void)unreg;
    (void)lookup;
}
