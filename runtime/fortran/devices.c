/* The Fortran routines for devices and queues, each a call of its twin in C. */
#include "fortran/routines.h"

#include "core/failure.h"

#include <stdlib.h>
#include <string.h>

static acc_device_t device_type(const char *routine, Argument type) {
    return (acc_device_t)small_integer(routine, type);
}

/* Calls a routine that takes a device type, and one that takes a number too. */
#define ON_TYPE(routine, type) routine(device_type(#routine, type))
#define ON_DEVICE(routine, number, type)                                                           \
    routine(small_integer(#routine, number), device_type(#routine, type))

int gangway_f_get_num_devices(Argument type) {
    return ON_TYPE(acc_get_num_devices, type);
}

int gangway_f_get_device_num(Argument type) {
    return ON_TYPE(acc_get_device_num, type);
}

void gangway_f_set_device_type(Argument type) {
    ON_TYPE(acc_set_device_type, type);
}

void gangway_f_init(Argument type) {
    ON_TYPE(acc_init, type);
}

void gangway_f_shutdown(Argument type) {
    ON_TYPE(acc_shutdown, type);
}

void gangway_f_set_num(Argument number, Argument type) {
    ON_DEVICE(acc_set_device_num, number, type);
}

void gangway_f_init_num(Argument number, Argument type) {
    ON_DEVICE(acc_init_device, number, type);
}

void gangway_f_stop_num(Argument number, Argument type) {
    ON_DEVICE(acc_shutdown_device, number, type);
}

size_t gangway_f_size(Argument number, Argument type, Argument property) {
    const char *routine = "acc_get_property";
    return acc_get_property(small_integer(routine, number), device_type(routine, type),
                            (acc_device_property_t)small_integer(routine, property));
}

void gangway_f_str(Argument number, Argument type, Argument property, Argument string) {
    const char *routine = "acc_get_property_string";
    const char *text =
        acc_get_property_string(small_integer(routine, number), device_type(routine, type),
                                (acc_device_property_t)small_integer(routine, property));
    memset(string->base_addr, ' ', string->elem_len);
    if (text)
        memcpy(string->base_addr, text, strnlen(text, string->elem_len));
}

/* ---- Queues ---- */

int32_t gangway_f_test(Argument queue, Argument device) {
    const char *routine = "acc_async_test";
    const int number = small_integer(routine, queue);
    return device ? acc_async_test_device(number, small_integer(routine, device))
                  : acc_async_test(number);
}

int32_t gangway_f_test_all(Argument device) {
    return acc_async_test_all_device(small_integer("acc_async_test_all_device", device));
}

void gangway_f_wait(Argument queue, Argument device) {
    const char *routine = "acc_wait";
    if (device)
        acc_wait_device(small_integer(routine, queue), small_integer(routine, device));
    else
        acc_wait(small_integer(routine, queue));
}

void gangway_f_wait_all(Argument device) {
    acc_wait_all_device(small_integer("acc_wait_all_device", device));
}

void gangway_f_join(Argument queue, Argument async, Argument device) {
    const char *routine = "acc_wait_async";
    const int earlier = small_integer(routine, queue);
    const int later = small_integer(routine, async);
    if (device)
        acc_wait_device_async(earlier, later, small_integer(routine, device));
    else
        acc_wait_async(earlier, later);
}

void gangway_f_join_all(Argument async, Argument device) {
    const char *routine = "acc_wait_all_async";
    if (device)
        acc_wait_all_device_async(small_integer(routine, async), small_integer(routine, device));
    else
        acc_wait_all_async(small_integer(routine, async));
}

/* The result counts from 1. */
int gangway_f_any(Argument count, Argument queues, Argument device) {
    const char *routine = "acc_wait_any";
    const int length = small_integer(routine, count);
    int *numbers = allocate_zeroed(length > 0 ? (size_t)length : 1, sizeof *numbers);
    for (int i = 0; i < length; i++)
        numbers[i] = integer_element(routine, queues, i);
    const int index = device ? acc_wait_any_device(length, numbers, small_integer(routine, device))
                             : acc_wait_any(length, numbers);
    free(numbers);
    return index < 0 ? index : index + 1;
}

void gangway_f_set_default_async(Argument async) {
    acc_set_default_async(small_integer("acc_set_default_async", async));
}

intptr_t gangway_f_get_stream(Argument async) {
    return (intptr_t)acc_get_cuda_stream(small_integer("acc_get_cuda_stream", async));
}

void gangway_f_set_stream(Argument async, Argument stream) {
    const char *routine = "acc_set_cuda_stream";
    acc_set_cuda_stream(small_integer(routine, async),
                        pointer_to((Address)wide_integer(routine, stream)));
}
