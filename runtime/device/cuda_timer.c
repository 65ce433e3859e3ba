/* Times work on a CUDA device with a pair of events, and puts the times on the host's clock. An
 * error here only loses a time; the program's own next call reports it. */
#include "core/clock.h"
#include "core/failure.h"
#include "device/cuda_state.h"

enum {
    ORIGIN_LIFETIME = 250000000, /* the driver gives times as floats, so long ones are coarse */
    DRIFT_DIVISOR = 16384,       /* the two clocks are taken to differ by less than this part */
    LONGEST_SUBMISSION = 10000,
};

struct Timer {
    Timer *next; /* among the spare ones */
    CudaEvent *start, *stop;
    int64_t started_at, submitted_at; /* the host's times on either side of its work's call */
    bool is_valid;
};

Timer *cuda_start_timer(Device *device, Stream *stream) {
    Card *card = cuda_enter(device);
    Timer *timer = card->spare_timers;
    if (timer)
        card->spare_timers = timer->next;
    else
        timer = allocate_zeroed(1, sizeof *timer);
    timer->is_valid =
        (timer->start || gangway_cuda.create_event(&timer->start, 0) == CUDA_SUCCESS) &&
        (timer->stop || gangway_cuda.create_event(&timer->stop, 0) == CUDA_SUCCESS) &&
        gangway_cuda.record_event(timer->start, stream) == CUDA_SUCCESS;
    timer->started_at = clock_now();
    return timer;
}

void cuda_stop_timer(Device *device, Stream *stream, Timer *timer) {
    (void)device;
    timer->submitted_at = clock_now();
    timer->is_valid =
        timer->is_valid && gangway_cuda.record_event(timer->stop, stream) == CUDA_SUCCESS;
}

static bool measure(CudaEvent *from, CudaEvent *to, int64_t *time) {
    float milliseconds = 0;
    const CudaResult result = gangway_cuda.time_between(&milliseconds, from, to);
    *time = (int64_t)(1e6 * (double)milliseconds);
    return result == CUDA_SUCCESS;
}

/* The origin is an earlier timer's first event. Its time on the host's clock is the earliest at
 * which no work starts before it was asked for; work on an idle device keeps that exact. */
static Interval place(Card *card, Timer *timer) {
    int64_t offset = 0;
    int64_t length = 0;
    if (!measure(timer->start, timer->stop, &length) ||
        (card->origin && !measure(card->origin, timer->start, &offset)))
        return (Interval){0, 0};
    if (card->origin_time + offset < timer->started_at)
        card->origin_time = timer->started_at - offset;
    const int64_t start = card->origin_time + offset;
    if (!card->origin || offset > ORIGIN_LIFETIME) {
        CudaEvent *former = card->origin;
        card->origin = timer->start;
        card->origin_time = start - offset / DRIFT_DIVISOR;
        timer->start = former;
    }
    /* An idle device passes the first event while the host is still submitting the work. A long
     * call, as for a staged copy, is itself part of the work. */
    const int64_t lead = timer->submitted_at - start;
    const bool was_waiting = lead > 0 && lead < LONGEST_SUBMISSION && lead < length;
    return (Interval){was_waiting ? timer->submitted_at : start, start + length};
}

bool cuda_read_timer(Device *device, Timer *timer, bool waits, Interval *interval) {
    Card *card = cuda_enter(device);
    *interval = (Interval){0, 0};
    if (timer->is_valid) {
        const CudaResult result =
            waits ? gangway_cuda.finish_event(timer->stop) : gangway_cuda.test_event(timer->stop);
        if (result == CUDA_NOT_READY)
            return false;
        if (result == CUDA_SUCCESS)
            *interval = place(card, timer);
    }
    timer->next = card->spare_timers;
    card->spare_timers = timer;
    return true;
}

/* The memory moves data twice in each cycle of its clock. */
uint64_t cuda_bandwidth(int number) {
    int handle = 0;
    int kilohertz = 0;
    int bits = 0;
    if (gangway_cuda.get_device(&handle, number) != CUDA_SUCCESS ||
        gangway_cuda.device_attribute(&kilohertz, CUDA_MEMORY_CLOCK_RATE, handle) != CUDA_SUCCESS ||
        gangway_cuda.device_attribute(&bits, CUDA_MEMORY_BUS_WIDTH, handle) != CUDA_SUCCESS)
        return 0;
    return (uint64_t)kilohertz * 2000 * (uint64_t)bits / 8;
}
