/* How copies to and from a CUDA device are cut into pieces and staged, against a mock driver that
 * keeps device memory on the host and does everything at once. */
#include "device/cuda_state.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MEMORY_SIZE = 14 << 20 };

static uint8_t source[MEMORY_SIZE], on_device[MEMORY_SIZE], result[MEMORY_SIZE];
static uint8_t expected[MEMORY_SIZE];
static bool host_is_pinned;

static CudaResult get_context(CudaContext **context) {
    *context = NULL;
    return CUDA_SUCCESS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the driver's prototype */
static CudaResult pointer_attributes(unsigned count, CudaPointerAttribute *asked, void **answers,
                                     Address address) {
    (void)address;
    for (unsigned i = 0; i < count; i++)
        if (asked[i] == CUDA_POINTER_MEMORY_TYPE && host_is_pinned)
            *(CudaMemoryType *)answers[i] = CUDA_MEMORY_UNIFIED;
    return CUDA_SUCCESS;
}

static CudaResult allocate_host(void **memory, size_t size, unsigned flags) {
    (void)flags;
    *memory = malloc(size);
    return CUDA_SUCCESS;
}

static CudaResult copy(Address destination, Address origin, size_t size, Stream *stream) {
    (void)stream;
    memcpy(pointer_to(destination), pointer_to(origin), size);
    return CUDA_SUCCESS;
}

static CudaResult upload(Address destination, const void *host, size_t size, Stream *stream) {
    return copy(destination, address_of(host), size, stream);
}

static CudaResult download(void *host, Address origin, size_t size, Stream *stream) {
    return copy(address_of(host), origin, size, stream);
}

static CudaResult copy_rows(const CudaRowCopy *rows, Stream *stream) {
    for (size_t row = 0; row < rows->height; row++)
        copy(rows->destination.address + row * rows->destination.pitch,
             rows->source.address + row * rows->source.pitch, rows->width, stream);
    return CUDA_SUCCESS;
}

static CudaResult create_event(CudaEvent **event, unsigned flags) {
    (void)flags;
    *event = NULL;
    return CUDA_SUCCESS;
}

static CudaResult reach_event(CudaEvent *event) {
    (void)event;
    return CUDA_SUCCESS;
}

static CudaResult record_event(CudaEvent *event, Stream *stream) {
    (void)stream;
    return reach_event(event);
}

static CudaResult follow_event(Stream *stream, CudaEvent *event, unsigned flags) {
    (void)flags;
    return record_event(event, stream);
}

static CudaResult call_host(Stream *stream, void (*function)(void *), void *argument) {
    (void)stream;
    function(argument);
    return CUDA_SUCCESS;
}

static void check_round_trip(Stream *stream, size_t width, size_t height, size_t pitch) {
    static Card card;
    static Device device = {.state = &card};
    memset(on_device, 0, MEMORY_SIZE);
    memset(result, 0, MEMORY_SIZE);
    memset(expected, 0, MEMORY_SIZE);
    for (size_t row = 0; row < height; row++)
        memcpy(expected + row * pitch, source + row * pitch, width);
    Transfer transfer = {address_of(on_device), address_of(source), width, height, pitch};
    assert_int_equal(cuda_upload(&device, stream, &transfer), host_is_pinned);
    assert_int_equal(memcmp(on_device, expected, MEMORY_SIZE), 0);
    memcpy(on_device, source, MEMORY_SIZE);
    transfer.host = address_of(result);
    cuda_download(&device, stream, &transfer);
    assert_int_equal(memcmp(result, expected, MEMORY_SIZE), 0);
}

static void check_shapes(Stream *stream) {
    check_round_trip(stream, 12, 1, 0);
    check_round_trip(stream, 70001, 1, 70001);
    check_round_trip(stream, MEMORY_SIZE - 3, 1, 0);
    check_round_trip(stream, 8, 100, 800);
    check_round_trip(stream, 1001, 10000, 1400);
    check_round_trip(stream, 5000001, 2, 6000000);
}

static void synchronous_copies(void **state) {
    (void)state;
    host_is_pinned = false;
    check_shapes(CUDA_LEGACY_STREAM);
}

static void asynchronous_copies(void **state) {
    host_is_pinned = false;
    check_shapes((Stream *)state);
}

static void pinned_copies(void **state) {
    host_is_pinned = true;
    check_shapes((Stream *)state);
}

int main(void) {
    gangway_cuda = (CudaDriver){
        .get_context = get_context,
        .pointer_attributes = pointer_attributes,
        .allocate_host = allocate_host,
        .upload = upload,
        .download = download,
        .copy = copy,
        .copy_rows = copy_rows,
        .create_event = create_event,
        .record_event = record_event,
        .test_event = reach_event,
        .finish_event = reach_event,
        .follow_event = follow_event,
        .call_host = call_host,
    };
    for (size_t i = 0; i < MEMORY_SIZE; i++)
        source[i] = (uint8_t)(1 + i % 251);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(synchronous_copies),
        cmocka_unit_test(asynchronous_copies),
        cmocka_unit_test(pinned_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
