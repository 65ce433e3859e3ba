// Hoisting through methods, vectors, references and exceptions. Each loop runs 30 times.
// remark: hoisted out of the host loop
#include <iomanip>
#include <iostream>
#include <utility>
#include <vector>

enum { N = 40, STEPS = 30 };

struct Field {
    int n;
    int *values;

    // transfers: advance 6
    void advance(int step) {
#pragma acc parallel loop copy(values[0:n])
        for (int i = 0; i < n; i++)
            values[i] = (values[i] * 3 + step) % 1000;
    }
};

// transfers: smooth 8
static void smooth(std::vector<int> &from, std::vector<int> &to) {
    for (int step = 0; step < STEPS; step++) {
        const int *source = from.data();
        int *target = to.data();
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            target[i] = (source[i - 1] + source[i + 1] + 1) % 1000;
        std::swap(from, to);
        if (step % 15 == 0)
            std::cout << "step " << std::setw(2) << step << ": " << from[7] << std::endl;
    }
}

static void scale(int *values, const int &factor) {
#pragma acc parallel loop
    for (int i = 10; i < N; i++)
        values[i] = (values[i] + factor) % 1000;
}

template <typename T> static void count_up(T *values) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            values[i] += 1;
        values[1] += values[2];
    }
}

struct Witness {
    const int *values;
    ~Witness() {
        std::cout << "unwound: " << values[9] << "\n";
    }
};

int main() {
    std::vector<int> first(N, 1), second(N, 2);
    std::vector<long> wide(N);
    Field field = {N, first.data()};
    for (int step = 0; step < STEPS; step++)
        field.advance(step);
    smooth(first, second);
    int *values = first.data();
    for (int step = 0; step < 4; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            values[i] += i;
        scale(values, values[3]);
    }
    count_up(values);
    count_up(wide.data());
    try {
        Witness witness = {values};
        for (int step = 0;; step++) {
#pragma acc parallel loop
            for (int i = 0; i < N; i++)
                values[i] += 5;
            if (step == 2)
                throw step;
        }
    } catch (int) {
        std::cout << first[1] << " " << first[20] << " " << second[20] << " " << wide[1] << "\n";
    }
}
