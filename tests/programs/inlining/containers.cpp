// std::array, std::min and std::max look like plain accesses to the analysis.
// remark: Generating implicit reduction(max:largest)
// no-remark: prevents parallelization
#include <algorithm>
#include <array>
#include <cstdio>

static std::array<double, 5000> before, after;

int main() {
    for (std::size_t i = 0; i < before.size(); i++)
        before[i] = static_cast<double>(i * 37 % 1001);
    double largest = 0;
#pragma acc kernels
    for (int i = 1; i < 4999; i++) {
        after[i] = std::min(before[i - 1], before[i + 1]) + 1;
        largest = std::max(largest, after[i] * 2);
    }
    std::printf("%.0f %.0f\n", largest, after[2500]);
}
