// Order, reference counts and toggles, and a callback that changes its own list.
#include <acc_prof.h>
#include <stdio.h>

#define CALLBACK(name)                                                                             \
    static void name(acc_prof_info *general, acc_event_info *details, acc_api_info *api)
#define START acc_ev_compute_construct_start
#define END acc_ev_compute_construct_end

CALLBACK(a) { putchar('a'); }
CALLBACK(b) { putchar('b'); }
CALLBACK(once) {
    putchar('o');
    acc_prof_unregister(START, once, acc_reg);
}

static void run(void) {
#pragma acc serial
    {
    }
    puts(".");
}

int main(void) {
    run();
    acc_prof_register(START, once, acc_reg);
    acc_prof_register(START, a, acc_reg);
    acc_prof_register(START, b, acc_reg);
    acc_prof_register(START, a, acc_reg);
    acc_prof_register(END, a, acc_reg);
    acc_prof_register(END, b, acc_reg);
    run();
    acc_prof_unregister(START, a, acc_reg);
    acc_prof_unregister(END, b, acc_toggle);
    run();
    acc_prof_unregister(START, a, acc_reg);
    acc_prof_register(START, a, acc_reg);
    acc_prof_unregister(END, NULL, acc_toggle);
    run();
    acc_prof_unregister(acc_ev_none, NULL, acc_toggle);
    run();
    acc_prof_register(acc_ev_none, NULL, acc_toggle);
    acc_prof_unregister(acc_ev_none, NULL, acc_toggle_per_thread);
    run();
    acc_prof_register(acc_ev_none, NULL, acc_toggle_per_thread);
    acc_prof_register(END, NULL, acc_toggle);
    acc_prof_register(END, b, acc_toggle);
    run();
    return 0;
}
