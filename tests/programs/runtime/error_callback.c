// devices: emulate nvidia
// fails: runtime error: a is not present
#include <acc_callback.h>
#include <stdio.h>

static void failed(acc_callback_info *general, acc_event_info *details, acc_api_info *api) {
    printf("%s:%d: %d, %.16s\n", general->src_file, general->line_no,
           details->error_event.error_code == acc_error_not_present,
           details->error_event.error_message);
    acc_shutdown(acc_device_nvidia);
}

int main(void) {
    int a[4] = {0};
    acc_callback_register(acc_ev_error, failed, acc_reg);
#pragma acc update device(a)
    return 0;
}
