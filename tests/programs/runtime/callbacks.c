// Every kind of event, in order, with its line, construct and particulars.
// devices: emulate nvidia
#include <acc_callback.h>
#include <stdio.h>

static const char *const names[] = {
    "", "init", "init end", "shutdown", "shutdown end", "runtime shutdown", "create", "delete",
    "alloc", "free", "enter", "enter end", "exit", "exit end", "update", "update end", "compute",
    "compute end", "launch", "launch end", "upload", "upload end", "download", "download end",
    "wait", "wait end"};

static void show(acc_callback_info *general, acc_event_info *details, acc_api_info *api) {
    const acc_event_t type = general->event_type;
    printf("%s: line %d, construct %d%s", names[type], general->line_no,
           details->other_event.parent_construct, details->other_event.implicit ? ", implicit" : "");
    if (general->async != acc_async_sync)
        printf(", queue %d", (int)general->async);
    if (type == acc_ev_create || type == acc_ev_enqueue_upload_start ||
        type == acc_ev_enqueue_download_end)
        printf(", %s of %zu bytes", details->data_event.var_name, details->data_event.bytes);
    if (type == acc_ev_enqueue_launch_start)
        printf(", %zu gangs", details->launch_event.num_gangs);
    if (type == acc_ev_compute_construct_start)
        details->other_event.tool_info = (void *)general->src_file;
    if (type == acc_ev_compute_construct_end)
        printf(", begun in %s", (const char *)details->other_event.tool_info);
    if (type == acc_ev_create && acc_get_property(0, api->device_type, acc_property_free_memory) == 0)
        printf(", no memory");
    printf("\n");
}

static int allocations, frees;

static void count(acc_callback_info *general, acc_event_info *details, acc_api_info *api) {
    ++*(general->event_type == acc_ev_alloc ? &allocations : &frees);
}

int main(void) {
    for (int type = acc_ev_device_init_start; type <= acc_ev_wait_end; type++)
        acc_callback_register(type, type == acc_ev_alloc || type == acc_ev_free ? count : show,
                              acc_reg);
    int a[8] = {0}, b[4] = {1};
#pragma acc init
#pragma acc data copyin(a)
    {
#pragma acc serial async(2)
        a[0] = b[0];
#pragma acc wait(2)
#pragma acc update self(a[0:1])
    }
#pragma acc shutdown
    printf("%d %d\n", a[0], allocations > 0 && allocations == frees);
    return 0;
}
