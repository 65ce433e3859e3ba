/* The Fortran routines for data and device addresses, each a call of its twin in C. */
#include "fortran/routines.h"

#include "core/failure.h"
#include "core/region.h"

/* Of two integers that are optional, one alone is the queue. */
static void on_queue(const char *routine, void (*perform)(void *, size_t, int), Argument data,
                     Argument bytes, Argument async) {
    if (!bytes && !async)
        fail(&(GangwaySource){.function = routine}, "the async argument is missing");
    const Extent extent = extent_of(routine, data, async ? bytes : NULL);
    perform(extent.address, extent.bytes, small_integer(routine, async ? async : bytes));
}

#define DATA_ROUTINES(name, twin)                                                                  \
    void gangway_f_##name(Argument data, Argument bytes) {                                         \
        const Extent extent = extent_of(#twin, data, bytes);                                       \
        twin(extent.address, extent.bytes);                                                        \
    }                                                                                              \
    void gangway_f_##name##_q(Argument data, Argument bytes, Argument async) {                     \
        on_queue(#twin "_async", twin##_async, data, bytes, async);                                \
    }

DATA_ROUTINES(in, acc_copyin)
DATA_ROUTINES(new, acc_create)
DATA_ROUTINES(out, acc_copyout)
DATA_ROUTINES(outf, acc_copyout_finalize)
DATA_ROUTINES(del, acc_delete)
DATA_ROUTINES(delf, acc_delete_finalize)
DATA_ROUTINES(push, acc_update_device)
DATA_ROUTINES(pull, acc_update_self)

int32_t gangway_f_is_present(Argument data, Argument bytes) {
    const Extent extent = extent_of("acc_is_present", data, bytes);
    return acc_is_present(extent.address, extent.bytes);
}

/* gfortran passes a copy of a pointer's descriptor, so the pointer itself cannot be found. The
 * compiler replaces the calls that it sees. */
void gangway_f_attach(Argument pointer, Argument async) {
    (void)pointer;
    (void)async;
    const GangwaySource source = {.function = "acc_attach or acc_detach"};
    if (!current_device(&source)->shares_memory)
        fail(&source, "a call must use the routine's own name, in a file compiled with -acc");
}

/* ---- Device addresses ---- */

void *gangway_f_malloc(Argument bytes) {
    return acc_malloc(byte_count("acc_malloc", bytes));
}

void *gangway_f_deviceptr(Argument data) {
    return acc_deviceptr(data->base_addr);
}

void gangway_f_map(Argument data, void *device, Argument bytes) {
    const Extent extent = extent_of("acc_map_data", data, bytes);
    acc_map_data(extent.address, device, extent.bytes);
}

void gangway_f_unmap(Argument data) {
    acc_unmap_data(data->base_addr);
}

void gangway_f_put(void *to, Argument from, Argument bytes, Argument async) {
    const char *routine = "acc_memcpy_to_device";
    const Extent source = extent_of(routine, from, bytes);
    acc_memcpy_to_device_async(to, source.address, source.bytes, queue_or_sync(routine, async));
}

void gangway_f_get(Argument to, void *from, Argument bytes, Argument async) {
    const char *routine = "acc_memcpy_from_device";
    const Extent target = extent_of(routine, to, bytes);
    acc_memcpy_from_device_async(target.address, from, target.bytes, queue_or_sync(routine, async));
}

void gangway_f_copy(void *to, void *from, Argument bytes, Argument async) {
    const char *routine = "acc_memcpy_device";
    acc_memcpy_device_async(to, from, byte_count(routine, bytes), queue_or_sync(routine, async));
}

void gangway_f_d2d(Argument to, Argument from, Argument bytes, Argument to_device,
                   Argument from_device, Argument async) {
    const char *routine = "acc_memcpy_d2d";
    const Extent target = extent_of(routine, to, bytes);
    const Extent source = extent_of(routine, from, bytes);
    acc_memcpy_d2d_async(target.address, source.address, smaller_size(target.bytes, source.bytes),
                         small_integer(routine, to_device), small_integer(routine, from_device),
                         queue_or_sync(routine, async));
}
