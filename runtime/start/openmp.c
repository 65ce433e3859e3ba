/* OpenMP's device routines, for a link with -mp=gpu, where they hide those of libgomp, which knows
 * no device. The devices are the GPUs, unless the program starts on the CPU; the host's number is
 * the next. */
#include "openacc.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int omp_get_num_devices(void);
int omp_get_initial_device(void);
int omp_get_device_num(void);
int omp_get_default_device(void);
void omp_set_default_device(int device);
void *omp_target_alloc(size_t bytes, int device);
void omp_target_free(void *address, int device);
int omp_target_is_present(const void *address, int device);
void *omp_get_mapped_ptr(const void *address, int device);
int omp_target_memcpy(void *target, const void *source, size_t bytes, size_t target_offset,
                      size_t source_offset, int target_device, int source_device);
int omp_target_associate_ptr(const void *host, const void *address, size_t bytes, size_t offset,
                             int device);
int omp_target_disassociate_ptr(const void *host, int device);
_Noreturn int omp_target_memcpy_rect(void);

/* gfortran's names. */
int32_t omp_get_num_devices_(void);
int32_t omp_get_initial_device_(void);
int32_t omp_get_device_num_(void);
int32_t omp_get_default_device_(void);
void omp_set_default_device_(const int32_t *device);
void omp_set_default_device_8_(const int64_t *device);

/* ---- Devices ---- */

int omp_get_num_devices(void) {
    static atomic_int count = -1;
    if (count < 0)
        count =
            acc_get_device_type() == acc_device_nvidia ? acc_get_num_devices(acc_device_nvidia) : 0;
    return count;
}

int omp_get_initial_device(void) {
    return omp_get_num_devices();
}

int omp_get_device_num(void) {
    return omp_get_initial_device();
}

int omp_get_default_device(void) {
    return acc_get_device_type() == acc_device_nvidia ? acc_get_device_num(acc_device_nvidia)
                                                      : omp_get_initial_device();
}

/* Programs that run on the CPU too pass their rank, whatever the number of devices. */
static bool is_host(int device) {
    return device == -1 || device == omp_get_initial_device() || omp_get_num_devices() == 0;
}

void omp_set_default_device(int device) {
    if (!is_host(device))
        acc_set_device_num(device, acc_device_nvidia);
    else if (omp_get_num_devices() > 0)
        acc_set_device_type(acc_device_host);
}

/* Returns the device to go back to. */
static int visit(int device) {
    const int former = omp_get_default_device();
    if (device != former)
        omp_set_default_device(device);
    return former;
}

/* ---- Memory ---- */

void *omp_target_alloc(size_t bytes, int device) {
    if (is_host(device))
        return malloc(bytes);
    const int former = visit(device);
    void *address = acc_malloc(bytes);
    visit(former);
    return address;
}

void omp_target_free(void *address, int device) {
    if (is_host(device)) {
        free(address);
        return;
    }
    const int former = visit(device);
    acc_free(address);
    visit(former);
}

void *omp_get_mapped_ptr(const void *address, int device) {
    if (is_host(device))
        return (void *)address;
    const int former = visit(device);
    void *mapped = acc_deviceptr((void *)address);
    visit(former);
    return mapped;
}

int omp_target_is_present(const void *address, int device) {
    if (is_host(device))
        return 1;
    const int former = visit(device);
    const int is_present = acc_is_present((void *)address, 1);
    visit(former);
    return is_present;
}

static void copy_between(void *target, void *source, size_t bytes, int to, int from) {
    if (is_host(to) && is_host(from)) {
        memmove(target, source, bytes);
        return;
    }
    const int former = visit(is_host(to) ? from : to);
    if (is_host(to))
        acc_memcpy_from_device(target, source, bytes);
    else if (is_host(from))
        acc_memcpy_to_device(target, source, bytes);
    else
        acc_memcpy_device(target, source, bytes);
    visit(former);
}

int omp_target_memcpy(void *target, const void *source, size_t bytes, size_t target_offset,
                      size_t source_offset, int target_device, int source_device) {
    char *to = (char *)target + target_offset;
    char *from = (char *)source + source_offset;
    if (is_host(target_device) || is_host(source_device) || target_device == source_device) {
        copy_between(to, from, bytes, target_device, source_device);
        return 0;
    }
    void *buffer = malloc(bytes);
    if (buffer == NULL)
        return 1;
    copy_between(buffer, from, bytes, omp_get_initial_device(), source_device);
    copy_between(to, buffer, bytes, target_device, omp_get_initial_device());
    free(buffer);
    return 0;
}

int omp_target_associate_ptr(const void *host, const void *address, size_t bytes, size_t offset,
                             int device) {
    if (is_host(device))
        return 1;
    const int former = visit(device);
    acc_map_data((void *)host, (char *)address + offset, bytes);
    visit(former);
    return 0;
}

int omp_target_disassociate_ptr(const void *host, int device) {
    if (is_host(device))
        return 1;
    const int former = visit(device);
    acc_unmap_data((void *)host);
    visit(former);
    return 0;
}

/* libgomp's would take a device's addresses for the host's. */
int omp_target_memcpy_rect(void) {
    (void)fputs("runtime error: omp_target_memcpy_rect is not supported\n", stderr);
    exit(EXIT_FAILURE);
}

/* ---- Fortran ---- */

int32_t omp_get_num_devices_(void) {
    return omp_get_num_devices();
}

int32_t omp_get_initial_device_(void) {
    return omp_get_initial_device();
}

int32_t omp_get_device_num_(void) {
    return omp_get_device_num();
}

int32_t omp_get_default_device_(void) {
    return omp_get_default_device();
}

void omp_set_default_device_(const int32_t *device) {
    omp_set_default_device(*device);
}

void omp_set_default_device_8_(const int64_t *device) {
    omp_set_default_device((int)*device);
}
