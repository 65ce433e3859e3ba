// The standard library in regions, and C++20 round and inside them.
// flags: -std=c++20
#include "../parts/support.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <limits>
#include <memory>
#include <numbers>
#include <numeric>
#include <ranges>
#include <span>
#include <tuple>
#include <vector>

static void vectors() {
    std::vector<double> a(N), b(N);
    std::array<int, N> c;
    FILL_N(a, N, 1);
    FILL_N(c, N, 2);
#pragma acc parallel loop
    for (size_t i = 0; i < a.size(); i++)
        b[i] = a[i] + c[i] + a.front() + c.back() + a.at(i);
#pragma acc kernels
    for (int i = 0; i < N; i++)
        a[i] += b[i];
#pragma acc parallel loop copy(a [0:N])
    for (auto &value : a)
        value += 1;
#pragma acc parallel loop
    for (auto at = b.begin(); at != b.end(); ++at)
        *at *= 2;
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (const double value : b)
        sum += value;
#pragma acc data copy(a) copyin(b)
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[i] -= 3 * b[i];
    double *data = a.data();
#pragma acc parallel loop copy(data[:N])
    for (double *at = data; at < data + N; at++)
        *at += 2;
    SHOW_N(a, N, "vectors %.0f", sum);
}

static void views() {
    auto owned = std::make_unique<int[]>(N);
    std::vector<std::array<float, 3>> points(N);
    std::span<int> span(owned.get(), N);
    int *data = owned.get();
#pragma acc parallel loop copy(data[:N])
    for (size_t i = 0; i < span.size(); i++) {
        std::array<float, 3> point = {1, 2, float(i % 5)}, other{};
        other.fill(2);
        for (auto &part : point)
            part += other[1];
        for (int weight : {1, 2, 3})
            point[0] += weight;
        points[i] = point;
        span[i] = std::accumulate(point.begin(), point.end(), 0);
    }
#pragma acc parallel loop copy(data[:N])
    for (int &value : span)
        value *= 3;
#pragma acc parallel loop copy(data[:N])
    for (int i = 0; i < N; i++)
        owned[i] += points[i][2];
    SHOW_N(data, N, "views");
}

static void complexes() {
    using namespace std::complex_literals;
    using Complex = std::complex<double>;
    static Complex z[N];
    static double out[N];
    const Complex unit(0, 1);
    Complex sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        Complex w(i % 7, i % 3), zero;
        std::complex<float> narrow{3, 4};
        w = w * w + unit * 2.0 - std::conj(w) + 1.0i + zero;
        w *= Complex(narrow);
        w /= 0.5;
        w.imag(w.imag() + 1);
        z[i] = w == zero ? unit : -w;
        sum += w;
        out[i] = std::round(std::norm(w) + std::abs(narrow) + real(w / unit) +
                            100 * (std::exp(unit * double(i % 5)).real() + std::arg(w) +
                                   std::sqrt(w).real() + std::polar(2.0, 1.0).imag() +
                                   std::pow(unit, 2).real() + std::log(w).real()));
    }
    SHOW(double, out, "complex %.0f %.0f %.0f", sum.real(), sum.imag(), z[N - 1].real());
}

static void mathematics() {
    static double out[N];
    double high = std::numeric_limits<double>::lowest();
    int low = std::numeric_limits<int>::max();
#pragma acc parallel loop reduction(max : high) reduction(min : low)
    for (int i = 0; i < N; i++) {
        const float x = i % 16;
        out[i] = std::round(
            10 * (std::sqrt(x * x) + std::pow(x, 2) + std::abs(-x) + std::abs(3 - i % 7) +
                  std::fabs(-2) + std::sin(i % 4) + std::hypot(3, 4.f) + std::fmod(x, 3) +
                  std::isnan(x) + std::isfinite(x) + std::signbit(-1 - x) + std::floor(x / 2) +
                  std::clamp(i % 20, 3, 9) + std::max({1, i % 4, 2}) + std::min<double>(x, 4) +
                  std::numbers::pi + std::numeric_limits<float>::epsilon() + std::lround(x)));
        high = std::max(high, out[i]);
        low = std::min((int)out[i], low);
    }
    double inferred = 0;
#pragma acc kernels
    for (int i = 0; i < N; i++)
        inferred = std::max(inferred, std::abs(out[i] - 7));
    SHOW(double, out, "mathematics %.0f %d %.0f", high, low, inferred);
}

struct Range {
    int low, high = 9;
    bool operator==(const Range &) const = default;
};
static std::pair<int, double> divide(int x) {
    return {x / 3, x % 3};
}
static Range range_of(int x) {
    return {.low = x % 4};
}

static void twice(std::integral auto *data) {
#pragma acc parallel loop copy(data[:N])
    for (int i = 0; i < N; i++)
        data[i] *= 2;
}

template <std::floating_point T>
requires(sizeof(T) > 4) static void twice(T *data) {
#pragma acc parallel loop copy(data[:N])
    for (int i = 0; i < N; i++)
        data[i] *= 2;
}

static void utilities() {
    static std::int64_t out[N];
    static double wide[N];
    const auto [first, second] = range_of(3);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        auto [quotient, remainder] = divide(i);
        Range range = range_of(i);
        auto &[low, high] = range;
        std::swap(low, high);
        int list[4] = {i % 5, 3, i % 7, 1}, copy[4];
        std::memcpy(copy, list, sizeof list);
        auto tuple = std::make_tuple(i % 2, 2.0);
        assert(low == 9);
        if (int extra = i % 3; extra > 0) [[likely]]
            quotient += extra;
        out[i] = quotient + remainder + range.low * 2 + *std::max_element(copy, copy + 4) +
                 std::get<0>(tuple) + std::get<1>(tuple) + first + second + (range == Range{9, 1});
        wide[i] = 1'000 + 0b11 + std::size(list);
    }
    twice(out);
    twice(wide);
    SHOW(std::int64_t, out, "utilities %.0f", wide[N - 1]);
}

struct Version {
    int major;
    double minor;
    auto operator<=>(const Version &) const = default;
};

constexpr std::array<int, 40> squares() {
    std::array<int, 40> table{};
    for (int i = 0; i < 40; i++)
        table[i] = i * i;
    return table;
}

template <class T> class Tables {
    static constexpr std::array<int, 40> hidden = squares();

  public:
    static constexpr std::array<int, 40> shown = squares();
    static const T offset;
    static T at(int i) {
        return hidden[i % 40] + shown[i % 7] + offset;
    }
};
template <class T> const T Tables<T>::offset = 7;

constexpr long double operator""_km(long double length) {
    return length * 1000;
}

template <double Factor> void scale(double *data) {
#pragma acc parallel loop copy(data[:N])
    for (int i : std::views::iota(0, int(N)))
        data[i] *= Factor;
}

static void constants() {
    static double out[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] = std::popcount(unsigned(i)) + std::bit_cast<int>(float(i % 3)) % 7 +
                 (Version{1, 2} < Version{1, double(i % 4)}) + Tables<int>::at(i) + double(1.5_km);
    scale<1.5>(out);
    scale<1.25>(out);
    scale<8.0>(out);
    SHOW(double, out, "constants");
}

int main() {
    constants();
    vectors();
    views();
    complexes();
    mathematics();
    utilities();
    std::cout << "done" << std::endl;
}
