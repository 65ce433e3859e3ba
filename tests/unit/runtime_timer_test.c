/* How a CUDA device's timers are put on the host's clock, against a mock driver whose events hold
 * the times that the test gives them. */
#include "core/clock.h"
#include "device/cuda_state.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define SECOND INT64_C(1000000000)

struct CudaEvent {
    int64_t time;
};

static CudaEvent events[8];
static size_t event_count;
static int64_t device_time;
static CudaResult event_state;

static CudaResult get_context(CudaContext **context) {
    *context = NULL;
    return CUDA_SUCCESS;
}

static CudaResult create_event(CudaEvent **event, unsigned flags) {
    assert_int_equal(flags & CUDA_EVENT_DISABLE_TIMING, 0);
    assert_true(event_count < COUNT_OF(events));
    *event = &events[event_count++];
    return CUDA_SUCCESS;
}

static CudaResult record_event(CudaEvent *event, Stream *stream) {
    (void)stream;
    event->time = device_time;
    return CUDA_SUCCESS;
}

static CudaResult test_event(CudaEvent *event) {
    (void)event;
    return event_state;
}

static CudaResult time_between(float *milliseconds, CudaEvent *from, CudaEvent *to) {
    *milliseconds = (float)((double)(to->time - from->time) / 1e6);
    return CUDA_SUCCESS;
}

static Card card;
static Device device = {.state = &card};

static Timer *time_work(int64_t start, int64_t length) {
    device_time = start;
    Timer *timer = cuda_start_timer(&device, NULL);
    device_time += length;
    cuda_stop_timer(&device, NULL, timer);
    return timer;
}

/* The driver's floats would be 60 us apart by the end, if all were counted from the first. */
static void a_long_run_keeps_its_precision_and_reuses_events(void **state) {
    (void)state;
    const int64_t before = clock_now();
    Interval previous = {0, 0};
    for (int64_t i = 0; i < 10000; i++) {
        Interval work;
        assert_true(cuda_read_timer(&device, time_work(i * SECOND / 10, 100000), false, &work));
        assert_true(work.start >= before);
        if (i > 100) {
            assert_in_range(work.end - work.start, 99990, 100010);
            assert_in_range(work.start - previous.start, SECOND / 10 - 20000, SECOND / 10 + 100);
        }
        previous = work;
    }
    assert_int_equal(event_count, 3);
}

static void unfinished_work_is_left_and_failed_work_is_lost(void **state) {
    (void)state;
    Interval work;
    Timer *timer = time_work(2000 * SECOND, 1000);
    event_state = CUDA_NOT_READY;
    assert_false(cuda_read_timer(&device, timer, false, &work));
    event_state = CUDA_ILLEGAL_ADDRESS;
    assert_true(cuda_read_timer(&device, timer, false, &work));
    assert_int_equal(work.end, 0);
}

int main(void) {
    gangway_cuda = (CudaDriver){.get_context = get_context,
                                .create_event = create_event,
                                .record_event = record_event,
                                .test_event = test_event,
                                .time_between = time_between};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_run_keeps_its_precision_and_reuses_events),
        cmocka_unit_test(unfinished_work_is_left_and_failed_work_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
