/* The routines that test and wait for queues, and choose the default one. In the helpers, a null
 * device number stands for the current device, and a null queue for all. */
#include "core/failure.h"
#include "core/region.h"

#include <sched.h>

static Device *device_of(const GangwaySource *source, const int *number) {
    return number ? numbered_device(source, *number) : current_device(source);
}

/* ---- Tests ---- */

static bool test_all(Device *device) {
    bool is_done = true;
    for (Queue *queue = &device->queues.synchronous; queue; queue = queue->next)
        if (!queue_test(queue))
            is_done = false;
    return is_done;
}

static bool test_one(Device *device, int64_t number) {
    Queue *queue = queue_find(device, number);
    return !queue || queue_test(queue);
}

static bool test(const char *routine, const int *queue, const int *device_number) {
    const GangwaySource source = {.function = routine};
    Device *device = device_of(&source, device_number);
    const int64_t number = queue ? queue_number_of(&source, *queue) : GANGWAY_ASYNC_SYNC;
    if (device->shares_memory)
        return true;
    device_lock(device, &source);
    const bool is_done = queue ? test_one(device, number) : test_all(device);
    device_unlock(device);
    return is_done;
}

int acc_async_test(int wait_arg) {
    return test(__func__, &wait_arg, NULL);
}

int acc_async_test_device(int wait_arg, int dev_num) {
    return test(__func__, &wait_arg, &dev_num);
}

int acc_async_test_all(void) {
    return test(__func__, NULL, NULL);
}

int acc_async_test_all_device(int dev_num) {
    return test(__func__, NULL, &dev_num);
}

static int wait_for_any(const char *routine, int count, const int *queues,
                        const int *device_number) {
    const GangwaySource source = {.function = routine};
    if (count < 0)
        fail_as(acc_error_invalid_argument, &source, "the count of queues is negative: %d", count);
    device_of(&source, device_number);
    for (;;) {
        bool has_candidate = false;
        for (int i = 0; i < count; i++) {
            if (queues[i] == acc_async_sync)
                continue;
            if (test(routine, &queues[i], device_number))
                return i;
            has_candidate = true;
        }
        if (!has_candidate)
            return -1;
        sched_yield();
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the specification fixes the prototype */
int acc_wait_any(int count, int wait_arg[]) {
    return wait_for_any(__func__, count, wait_arg, NULL);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the specification fixes the prototype */
int acc_wait_any_device(int count, int wait_arg[], int dev_num) {
    return wait_for_any(__func__, count, wait_arg, &dev_num);
}

/* ---- Waits, each of which is a wait directive ---- */

static void wait_for(const char *routine, const int *queue, int async, const int *device_number) {
    const GangwaySource source = {.function = routine};
    const Device *device = device_of(&source, device_number);
    const int64_t number = queue ? *queue : GANGWAY_ASYNC_SYNC;
    GangwayRegion region;
    gangway_begin(&region, &source, GANGWAY_WAIT, 0, async);
    gangway_wait(&region, device->number, &number, queue ? 1 : 0);
    gangway_end(&region);
}

void acc_wait(int wait_arg) {
    wait_for(__func__, &wait_arg, acc_async_sync, NULL);
}

void acc_async_wait(int wait_arg) {
    wait_for(__func__, &wait_arg, acc_async_sync, NULL);
}

void acc_wait_device(int wait_arg, int dev_num) {
    wait_for(__func__, &wait_arg, acc_async_sync, &dev_num);
}

void acc_wait_all(void) {
    wait_for(__func__, NULL, acc_async_sync, NULL);
}

void acc_async_wait_all(void) {
    wait_for(__func__, NULL, acc_async_sync, NULL);
}

void acc_wait_all_device(int dev_num) {
    wait_for(__func__, NULL, acc_async_sync, &dev_num);
}

void acc_wait_async(int wait_arg, int async_arg) {
    wait_for(__func__, &wait_arg, async_arg, NULL);
}

void acc_wait_device_async(int wait_arg, int async_arg, int dev_num) {
    wait_for(__func__, &wait_arg, async_arg, &dev_num);
}

void acc_wait_all_async(int async_arg) {
    wait_for(__func__, NULL, async_arg, NULL);
}

void acc_wait_all_device_async(int async_arg, int dev_num) {
    wait_for(__func__, NULL, async_arg, &dev_num);
}

/* ---- The default queue ---- */

int acc_get_default_async(void) {
    return (int)default_queue();
}

void acc_set_default_async(int async_arg) {
    set_default_queue(&(GangwaySource){.function = __func__}, async_arg);
}
