// A tool for ACC_PROFLIB, or to be linked with the program.
#include <acc_prof.h>
#include <stdio.h>

static void launched(acc_prof_info *general, acc_event_info *details, acc_api_info *api) {
    fprintf(stderr, "%s saw a launch at %s:%d in %s\n", TOOL, general->src_file, general->line_no,
            general->func_name);
}

void acc_register_library(acc_prof_reg reg, acc_prof_reg unreg, acc_prof_lookup_func lookup) {
    reg(acc_ev_enqueue_launch_start, launched, acc_reg);
}
