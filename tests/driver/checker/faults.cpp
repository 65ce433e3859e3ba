#include <algorithm>
#include <atomic>
#include <cstdio>
#include <numeric>
#include <vector>

template <typename Real> struct Field {
    int n;
    Real *values;

    void smooth() {
#pragma acc parallel loop present(this[0:1], values[0:n])
        for (int i = 1; i < n; i++)
            values[i] = (values[i - 1] + i) / 2; // fault: race: iteration i=2 reads | values[1]
    }
};

int main() {
    std::vector<float> storage(100, 1);
    float *data = storage.data();
    Field<float> field{100, data};
    std::atomic<int> count{0};
#pragma acc data copyin(field) copy(field.values[0:100])
    {
        field.smooth();
        count += int(std::accumulate(storage.begin(), storage.end(), 0.f)); // fault: host reads | values[2]
        std::vector<float> copy = storage; // fault: host reads | values[2]
#pragma acc update self(data[0:100])
        std::fill(storage.begin(), storage.end(), 3.f); // mark: fill
#pragma acc parallel loop
        for (int i = 0; i < 100; i++)
            data[i] += 1; // fault: data[0], which is newer on the host | at @fill
    }
    std::printf("done %d\n", count.load());
}
