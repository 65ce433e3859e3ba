// C++ objects and containers in regions, with no data clauses.
// flags: -gpu=managed
#include <cstdio>
#include <memory>
#include <vector>

struct Particle {
    std::vector<double> history;
    double *mass = new double[1]{2};
};

class Grid {
  public:
    Grid(int n, int m) : cells(n, std::vector<double>(m, 1.0)) {}
    void scale(double factor) {
#pragma acc parallel loop
        for (size_t i = 0; i < cells.size(); i++)
#pragma acc loop
            for (size_t j = 0; j < cells[i].size(); j++)
                cells[i][j] *= factor + i;
    }
    std::vector<std::vector<double>> cells;
};

template <class Work> void for_each(int n, Work work) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        work(i);
}

int main() {
    std::vector<int> numbers(10, 1);
    for (int pass = 0; pass < 12; pass++) {
#pragma acc parallel loop
        for (size_t i = 0; i < numbers.size(); i++)
            numbers[i] += 1;
        numbers.resize(2 * numbers.size());
    }
    std::printf("vector %d %d\n", numbers[0], numbers[10]);

    Grid local(30, 50);
    auto shared = std::make_shared<Grid>(5, 3000);
    local.scale(2);
    shared->scale(3);
    local.cells[29].push_back(4);
    local.scale(1);
    std::printf("grid %g %g %g\n", local.cells[29][0], local.cells[29][50], shared->cells[4][2999]);

    std::vector<Particle> particles(20);
    for (int i = 0; i < 20; i++)
        particles[i].history.assign(i + 1, i);
    for_each(20, [&](int i) {
        for (double value : particles[i].history)
            *particles[i].mass += value;
    });
    int counts[20] = {};
    int *target = counts;
    const Particle *first = particles.data();
    for_each(20, [=](int i) { target[19 - i] = (int)*first[i].mass; });
    std::printf("particles %g %d\n", *particles[19].mass, counts[0]);
}
