// Host code between regions reads elements on the way to values that are in no variable.
#include <cstdio>

struct Point {
    double x, y;
};

constexpr int size = 1000;
static double values[size];
static Point points[size];

static double square(const double &value) {
    return value * value;
}

int main() {
    double chosen = 0, converted = 0, member = 0;
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
        for (int i = 0; i < size; i++)
            values[i] += 1;
        chosen += square(step > 0 ? values[1] : 0.0);
        converted += square(static_cast<double>(values[900]));
    }
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
        for (int i = 0; i < size; i++)
            points[i].x += i;
        member += (step % 2 ? points[1] : Point(points[2])).x;
    }
    std::printf("%g %g %g\n", chosen, converted, member);
}
