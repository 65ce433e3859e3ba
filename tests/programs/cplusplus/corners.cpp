// Values that depend on layouts, references and instantiations that are easy to get wrong.
#include "../parts/support.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

template <class T, int Rank> struct Special;
template <class T> struct Special<T, 1> {
    T first = 7;
    Special() {
        first += 1;
    }
};
template <class T> struct Extended : Special<T, 1> { T second = 3; };
template <class Parent> struct Mixed : Parent { int own = 1; };
struct Holder {
    std::pair<int, double> pair;
    std::array<int, 2> list{{4, 5}};
};
struct Plain {
    virtual int kind() const {
        return 1;
    }
    int value = 1;
};
struct Fancy : Plain {
    int kind() const override {
        return 2;
    }
    int extra = 2;
};
struct Sized {
    Sized(double size = 2) : size(size) {
    }
    double size;
    char kind = 1;
};
struct Heir : Sized {
    using Sized::Sized;
    char age = 9; // in the padding of its base
};

union Choice {
    int whole = 5;
    float real;
};
struct Triple {
    union {
        struct {
            int x, y, z;
        };
        int all[3];
    };
    int cleared[2];
    Triple(int x) : x(x), y(2), z(3), cleared() {
    }
    Triple() : all{7, 8, 9}, cleared{1} {
    }
};

static const int &greatest(const int &a, const int &b, const int &c) {
    return std::max(a, std::max(b, c));
}

static void objects() {
    static int out[N][8];
    static Fancy shapes[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int low = 0, high = 0, third = 4;
        std::tie(low, high) = std::make_pair(i % 3, i % 5);
        const auto [whole, real] = std::make_tuple(i, 2.5);
        std::optional<int> maybe;
        if (i % 2)
            maybe = 3;
        Mixed<Extended<int>> mixed;
        Holder holder;
        Heir heir(i % 7);
        Sized sizes[3] = {5, {6}}, &sized = heir;
        sized = sizes[i % 3];
        const int &largest = greatest(low, high, third);
        third = 9;
        Plain plain;
        plain.value = i;
        static_cast<Plain &>(shapes[i]) = plain;
        out[i][0] = low + 10 * high;
        out[i][1] = whole + (real == 2.5);
        out[i][2] = maybe.value_or(8) + Triple(i).all[i % 3] + Triple().z + Triple(i).cleared[1];
        out[i][3] = mixed.first * 100 + mixed.second * 10 + mixed.own;
        out[i][4] = holder.pair.first + (int)holder.pair.second + holder.list[1];
        out[i][5] = (int)heir.size * 10 + heir.age;
        out[i][6] = largest + Choice{}.whole;
        out[i][7] = Heir(4).kind + (int)Heir(4).size;
    }
    const Plain *volatile last = &shapes[N - 1];
    SHOW(int, out, "objects %d %d", last->kind(), last->value);
}

template <class Body> void forall(int n, Body body) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        body(i);
}

template <class Iterator> void increment(Iterator first, Iterator last) {
#pragma acc parallel loop
    for (Iterator at = first; at != last; ++at)
        *at += 1;
}

double gain = 2;

// Neither lambda is inlined, and the pointers that they hold must still be the device's.
static void closures(double *a) {
#pragma acc data copy(a[:N])
    {
        forall(N, [=](int i) { a[i] += gain; });
        forall(N / 10, [=](int i) {
#pragma acc loop vector
            for (int j = 0; j < 10; j++)
                a[i * 10 + j] += j;
        });
    }
}

template <class T> class Buffer {
    T *data;

  public:
    explicit Buffer(int) : data(nullptr) {
#pragma acc wait
    }
    explicit Buffer(T *data) : data(data) {
#pragma acc enter data copyin(data[:N])
    }
    T *begin() const {
        return data;
    }
    T *end() const {
        return data + N;
    }
    void add(T amount) {
#pragma acc parallel loop present(data[:N])
        for (T &element : *this)
            element += amount;
    }
    void add(const Buffer &other) {
#pragma acc parallel loop present(data[:N], other.data[:N])
        for (int i = 0; i < N; i++)
            data[i] += other.data[i];
    }
    void finish() const {
#pragma acc exit data copyout(data[:N])
    }
};
template class Buffer<float>;

int main() {
    objects();
    auto values = std::make_shared<std::vector<double>>(N, 1);
    increment(values->begin(), values->end());
    increment(values->data(), values->data() + N / 2);
    closures(values->data());
    Buffer<double> buffer(values->data());
    buffer.add(3);
    buffer.add(buffer);
    buffer.finish();
    SHOW_N(*values, N, "values");
}
