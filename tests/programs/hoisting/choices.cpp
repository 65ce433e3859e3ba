// std::min, std::max and std::clamp read their arguments, and nothing else.
// remark: Copies of values hoisted out of the host loop
// no-remark: not hoisted
#include <algorithm>
#include <cstdio>

constexpr int size = 3000;
static double values[size];

int main() {
    double total = 0;
    for (int step = 0; step < 5; step++) {
#pragma acc parallel loop
        for (int i = 0; i < size; i++)
            values[i] += i;
        total += std::max(values[5], values[2900]);
        const double &least = std::min(values[1000], values[2000]);
#pragma acc parallel loop
        for (int i = 0; i < size; i++)
            values[i] += 1;
        total += least + std::clamp(values[1500], 2000.0, 6000.0);
    }
    std::printf("%.0f\n", total);
}
