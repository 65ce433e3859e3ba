// The clocks of std::chrono leave hoisted data on the device.
// remark: Copies of values hoisted out of the host loop
// no-remark: not hoisted
// no-remark: Hoisted data
#include <chrono>
#include <cstdio>

using namespace std::chrono;

constexpr int size = 3000;
static double values[size];

int main() {
    double seconds = 0;
    long micros = 0;
    duration<double> spent{}, made_up{};
    for (int step = 0; step < 5; step++) {
        const auto start = steady_clock::now();
#pragma acc parallel loop
        for (int i = 0; i < size; i++)
            values[i] += i;
        steady_clock::time_point end = steady_clock::now();
        seconds += duration<double>(end - start).count();
        micros += duration_cast<microseconds>(end - start).count();
        duration<double> part = high_resolution_clock::now().time_since_epoch();
        part = end - start;
        spent += part;
        made_up += duration<double>(values[2000]);
    }
    std::printf("%d %.0f\n", seconds >= 0 && micros >= 0 && spent.count() >= 0, made_up.count());
}
