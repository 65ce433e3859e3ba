/* The routines that stand for data clauses: each is a directive with one item. */
#include "core/region.h"

#define ROUTINE (&(const GangwaySource){.function = __func__})

enum { SYNC = GANGWAY_ASYNC_SYNC, FINALIZE = GANGWAY_REGION_FINALIZES };

typedef struct {
    GangwayConstruct construct;
    void (*perform)(GangwayRegion *region, GangwayData *items, size_t count);
} Directive;

static const Directive directives[] = {
    [GANGWAY_COPYIN] = {GANGWAY_ENTER_DATA, gangway_enter},
    [GANGWAY_CREATE] = {GANGWAY_ENTER_DATA, gangway_enter},
    [GANGWAY_ATTACH] = {GANGWAY_ENTER_DATA, gangway_enter},
    [GANGWAY_COPYOUT] = {GANGWAY_EXIT_DATA, gangway_exit},
    [GANGWAY_DELETE] = {GANGWAY_EXIT_DATA, gangway_exit},
    [GANGWAY_DETACH] = {GANGWAY_EXIT_DATA, gangway_exit},
    [GANGWAY_UPDATE_SELF] = {GANGWAY_UPDATE, gangway_update},
    [GANGWAY_UPDATE_DEVICE] = {GANGWAY_UPDATE, gangway_update},
};

static void run(const GangwaySource *routine, GangwayData *item, uint32_t flags, int async) {
    const Directive *directive = &directives[item->action];
    GangwayRegion region;
    gangway_begin(&region, routine, directive->construct, flags, async);
    directive->perform(&region, item, 1);
    gangway_end(&region);
}

/* Returns the device address of the bytes, or null if there are none. */
static void *on_bytes(const GangwaySource *routine, GangwayAction action, void *host, size_t bytes,
                      uint32_t flags, int async) {
    if (bytes == 0)
        return NULL;
    GangwayData item = {.action = action, .base = host, .element_size = (int64_t)bytes};
    run(routine, &item, flags, async);
    return item.device_base;
}

static void on_pointer(const GangwaySource *routine, GangwayAction action, void **pointer,
                       uint32_t flags, int async) {
    run(routine, &(GangwayData){.action = action, .pointer = pointer}, flags, async);
}

void *acc_copyin(void *data_arg, size_t bytes) {
    return on_bytes(ROUTINE, GANGWAY_COPYIN, data_arg, bytes, 0, SYNC);
}

void *acc_pcopyin(void *data_arg, size_t bytes) {
    return on_bytes(ROUTINE, GANGWAY_COPYIN, data_arg, bytes, 0, SYNC);
}

void *acc_present_or_copyin(void *data_arg, size_t bytes) {
    return on_bytes(ROUTINE, GANGWAY_COPYIN, data_arg, bytes, 0, SYNC);
}

void acc_copyin_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_COPYIN, data_arg, bytes, 0, async_arg);
}

void *acc_create(void *data_arg, size_t bytes) {
    return on_bytes(ROUTINE, GANGWAY_CREATE, data_arg, bytes, 0, SYNC);
}

void *acc_pcreate(void *data_arg, size_t bytes) {
    return on_bytes(ROUTINE, GANGWAY_CREATE, data_arg, bytes, 0, SYNC);
}

void *acc_present_or_create(void *data_arg, size_t bytes) {
    return on_bytes(ROUTINE, GANGWAY_CREATE, data_arg, bytes, 0, SYNC);
}

void acc_create_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_CREATE, data_arg, bytes, 0, async_arg);
}

void acc_copyout(void *data_arg, size_t bytes) {
    on_bytes(ROUTINE, GANGWAY_COPYOUT, data_arg, bytes, 0, SYNC);
}

void acc_copyout_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_COPYOUT, data_arg, bytes, 0, async_arg);
}

void acc_copyout_finalize(void *data_arg, size_t bytes) {
    on_bytes(ROUTINE, GANGWAY_COPYOUT, data_arg, bytes, FINALIZE, SYNC);
}

void acc_copyout_finalize_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_COPYOUT, data_arg, bytes, FINALIZE, async_arg);
}

void acc_delete(void *data_arg, size_t bytes) {
    on_bytes(ROUTINE, GANGWAY_DELETE, data_arg, bytes, 0, SYNC);
}

void acc_delete_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_DELETE, data_arg, bytes, 0, async_arg);
}

void acc_delete_finalize(void *data_arg, size_t bytes) {
    on_bytes(ROUTINE, GANGWAY_DELETE, data_arg, bytes, FINALIZE, SYNC);
}

void acc_delete_finalize_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_DELETE, data_arg, bytes, FINALIZE, async_arg);
}

void acc_update_device(void *data_arg, size_t bytes) {
    on_bytes(ROUTINE, GANGWAY_UPDATE_DEVICE, data_arg, bytes, 0, SYNC);
}

void acc_update_device_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_UPDATE_DEVICE, data_arg, bytes, 0, async_arg);
}

void acc_update_self(void *data_arg, size_t bytes) {
    on_bytes(ROUTINE, GANGWAY_UPDATE_SELF, data_arg, bytes, 0, SYNC);
}

void acc_update_self_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_UPDATE_SELF, data_arg, bytes, 0, async_arg);
}

void acc_update_host(void *data_arg, size_t bytes) {
    on_bytes(ROUTINE, GANGWAY_UPDATE_SELF, data_arg, bytes, 0, SYNC);
}

void acc_update_host_async(void *data_arg, size_t bytes, int async_arg) {
    on_bytes(ROUTINE, GANGWAY_UPDATE_SELF, data_arg, bytes, 0, async_arg);
}

void acc_attach(void **ptr_addr) {
    on_pointer(ROUTINE, GANGWAY_ATTACH, ptr_addr, 0, SYNC);
}

void acc_attach_async(void **ptr_addr, int async_arg) {
    on_pointer(ROUTINE, GANGWAY_ATTACH, ptr_addr, 0, async_arg);
}

void acc_detach(void **ptr_addr) {
    on_pointer(ROUTINE, GANGWAY_DETACH, ptr_addr, 0, SYNC);
}

void acc_detach_async(void **ptr_addr, int async_arg) {
    on_pointer(ROUTINE, GANGWAY_DETACH, ptr_addr, 0, async_arg);
}

void acc_detach_finalize(void **ptr_addr) {
    on_pointer(ROUTINE, GANGWAY_DETACH, ptr_addr, FINALIZE, SYNC);
}

void acc_detach_finalize_async(void **ptr_addr, int async_arg) {
    on_pointer(ROUTINE, GANGWAY_DETACH, ptr_addr, FINALIZE, async_arg);
}
