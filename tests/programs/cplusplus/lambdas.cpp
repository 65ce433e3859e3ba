// Lambdas: made inside regions, holding regions, and handed to templates that hold regions.
#include "../parts/support.h"

#include <functional>
#include <utility>
#include <vector>

template <class Body> void forall(int n, Body body) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        body(i);
}

template <class Body> void forall_2d(int rows, int columns, Body &&body) {
#pragma acc parallel loop collapse(2) copyin(body)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            std::forward<Body>(body)(i, j);
}

template <class T, class Term> T sum_over(int n, const Term &term) {
    T sum = 0;
#pragma acc parallel loop reduction(+ : sum) firstprivate(term)
    for (int i = 0; i < n; i++)
        sum += term(i);
    return sum;
}

template <class Body> void labelled(const char *, int n, Body body) {
    forall(n, [=](int i) { body(n - 1 - i); });
}

template <class T> void axpy(int n, T a, const T *x, T *y) {
    forall(n, [=](int i) { y[i] += a * x[i]; });
}

struct Shift {
    int *data, amount;
    void operator()(int i) const {
        data[i] += amount;
    }
};

struct Model {
    double *values;
    int factor;
    void scale() {
        forall(N, [=](int i) { values[i] *= factor; });
        forall(N, [*this](int i) { values[i] += factor; });
    }
};

template <class T> struct View {
    T *data;
    int columns;
    T &operator()(int i, int j) const {
        return data[i * columns + j];
    }
};

static void passed(int *a, double *x, double *y) {
    const char small = 3;
    short medium = 5;
    double large = 7;
    int weights[3] = {2, 3, 4};
    constexpr int fixed = 11;
    forall(N, [=](int i) { a[i] += medium + small + fixed; });
    forall(N, [=](int i) { x[i] = medium * y[i] + large + weights[i % 3]; });
    forall(N, [a, twice = 2 * medium](auto i) { a[i] -= twice; });
    auto named = [=](int i) -> void { y[i] += a[i]; };
    forall(N, named);
    labelled("again", N, named);
    labelled("reversed", N, [=](int i) { a[i] += i % 4; });
    forall(N, Shift{a, 4});
    View<double> view{x, 100};
    forall_2d(200, 100, [=](int i, int j) { view(i, j) += i - j; });
    axpy(N, 2.0, x, y);
    axpy(N / 2, 3, a, a + N / 2);
    Model model{y, 2};
    model.scale();
    printf("%ld %.0f\n", sum_over<long>(N, [](int i) { return i % 5; }),
           sum_over<double>(N, [=](int i) { return x[i]; }));
    forall(N, [&](int i) { a[i] += medium; });
}

template <class Function> static int call_twice(Function function, int x) {
    return function(function(x));
}

static void inside(int *a) {
    int outer = 3;
    auto from_host = [outer](int x) { return x + outer; };
#pragma acc parallel loop copy(a[:N])
    for (int i = 0; i < N; i++) {
        int count = 0;
        auto bump = [&](int by = 2) { count += by + outer; };
        auto counter = [next = i]() mutable { return next++; };
        auto generic = [](auto x, auto y) { return x * y; };
        auto nested = [=, &count](int x) { return [&] { return x + i + count; }(); };
        bump();
        bump(i % 3);
        counter();
        a[i] += count + counter() + generic(2, i % 5) + (int)generic(2.0, 3) + nested(1) +
                call_twice([=](int x) { return x + i % 2; }, 1) + from_host(i) +
                std::plus<int>()(1, 2);
    }
}

static void holding(int *a, double *x) {
    int step = 2;
    auto by_reference = [&] {
#pragma acc parallel loop copy(a[:N])
        for (int i = 0; i < N; i++)
            a[i] += step;
    };
    auto generic = [=](auto *data) {
#pragma acc parallel loop copy(data[:N])
        for (int i = 0; i < N; i++)
            data[i] += step;
    };
    step = 5;
    std::function<void()> stored = by_reference;
    stored();
    generic(a);
    generic(x);
}

int main() {
    std::vector<int> whole(N);
    std::vector<double> first(N), second(N);
    int *a = whole.data();
    double *x = first.data(), *y = second.data();
    FILL_N(a, N, 1);
    FILL_N(y, N, 2);
#pragma acc data copy(a[:N], x[:N], y[:N])
    passed(a, x, y);
    SHOW_N(a, N, "passed");
    SHOW_N(y, N, "passed");
    inside(a);
    SHOW_N(a, N, "inside");
    holding(a, x);
    SHOW_N(a, N, "holding");
    SHOW_N(x, N, "holding");
}
