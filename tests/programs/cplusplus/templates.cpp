// Directives inside templates: each instantiation gets its own kernel, however it comes about.
#include "../parts/support.h"

#include <array>
#include <memory>
#include <type_traits>
#include <vector>

template <class T> void scale(T *__restrict a, int n, T factor = 3) {
#pragma acc parallel loop copy(a [0:n])
    for (int i = 0; i < n; i++)
        a[i] *= factor;
}
template void scale<long>(long *, int, long);

template <typename T, int Power, bool Negates = false> static T power_sum(const T *a, size_t n) {
    T sum{};
#pragma acc parallel loop reduction(+ : sum) copyin(a [0:n])
    for (size_t i = 0; i < n; ++i) {
        T term = T(1);
        for (int k = 0; k < Power; k++)
            term *= a[i];
        if constexpr (Negates)
            sum -= term;
        else
            sum += term;
    }
    return sum;
}

template <class T, size_t Count> void rotate(T (&a)[Count]) {
#pragma acc kernels
    for (size_t i = 0; i < Count; i++)
        a[i] = static_cast<T>(a[i] + Count % 7);
}

template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0>
void halve(T *a, int n) {
#pragma acc parallel loop copy(a[:n])
    for (int i = 0; i < n; i++)
        a[i] >>= 1;
}

template <class T, std::enable_if_t<std::is_floating_point<T>::value> * = nullptr>
void halve(T *a, int n) {
#pragma acc parallel loop copy(a[:n])
    for (int i = 0; i < n; i++)
        a[i] /= 2;
}

enum class Step : char { up = 1, down = -1 };

template <Step step, class... Extra> void add(int *a, int n, Extra... extra) {
#pragma acc parallel loop copy(a[:n])
    for (int i = 0; i < n; i++)
        a[i] += (step == Step::up ? 1 : -1) * (int)sizeof...(Extra) + (0 + ... + extra);
}

inline int twice(int x) {
    return 2 * x;
}
inline int thrice(int x) {
    return 3 * x;
}

template <int (*function)(int)> void apply(int *a, int n) {
#pragma acc parallel loop copy(a[:n])
    for (int i = 0; i < n; i++)
        a[i] = function(a[i]);
}

namespace numerics {
template <class T> struct Solver {
    virtual ~Solver() {
    }
    virtual T total() const = 0;
    virtual void step(T) = 0;
};

template <class T> class Field : public Solver<T> {
    T *values;
    int count;

  public:
    struct Cell {
        T low, high;
    };
    static constexpr T offset = 5;
    explicit Field(int n);
    ~Field();
    T total() const override;
    void step(T amount) override {
#pragma acc parallel loop present(this, values [0:count])
        for (int i = 0; i < count; i++) {
            const Cell cell{values[i], amount};
            values[i] = cell.low + cell.high + offset;
        }
    }
    template <class U> void copy_to(U *out) const;
};

template <class T> Field<T>::Field(int n) : values{new T[n]}, count{n} {
    FILL_N(values, n, 1);
#pragma acc enter data copyin(this [0:1], values [0:n])
}

template <class T> Field<T>::~Field() {
#pragma acc exit data copyout(values [0:count]) delete (this)
    SHOW_N(values, count, "field of %zu bytes", sizeof(T));
    delete[] values;
}

template <class T> T Field<T>::total() const {
    T sum = 0;
#pragma acc parallel loop reduction(+ : sum) default(present)
    for (int i = 0; i < this->count; i++)
        sum += this->values[i];
    return sum;
}

template <class T> template <class U> void Field<T>::copy_to(U *out) const {
#pragma acc data copyout(out[:count])
    {
#pragma acc parallel loop present(values)
        for (int i = 0; i < count; i++)
            out[i] = U(values[i]);
    }
}

template class Field<short>;
} // namespace numerics

template <class T> struct Storage {
    T *data;
    int size;
    T &operator[](int i) const {
        return data[i];
    }
};

template <class T> struct Doubler : Storage<T> {
    using Storage<T>::size;
    T extra = 2;
    void run() {
#pragma acc parallel loop copy(this->data[:size])
        for (int i = 0; i < size; i++)
            (*this)[i] = this->data[i] * extra;
    }
};

template <class Derived> struct Shape {
    double weight = 2;
    double area(int i) const {
        return weight * static_cast<const Derived *>(this)->side(i);
    }
};

struct Square : Shape<Square> {
    int base = 3;
    int side(int i) const {
        return base + i % 5;
    }
};

template <class S> double total_area(const Shape<S> &shape) {
    const S &whole = static_cast<const S &>(shape);
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum) copyin(whole)
    for (int i = 0; i < N; i++)
        sum += whole.area(i);
    return sum;
}

template <class T, int Rank> struct Filler;
template <class T> struct Filler<T *, 1> {
    static void fill(T *a) {
#pragma acc parallel loop copyout(a[:N])
        for (int i = 0; i < N; i++)
            a[i] = T(i % 9);
    }
};

template <template <class...> class Container, class T> T last(const Container<T> &items) {
    const T *data = items.data();
    const auto n = items.size();
    T result;
#pragma acc serial copyin(data[:n]) copyout(result)
    result = data[n - 1];
    return result;
}

template <class T> T never_used(T x) {
#pragma acc serial
    x++;
    return x;
}

#pragma acc routine seq
template <class T> T clamp_low(T x, T low) {
    return x < low ? low : x;
}

template <int K> constexpr int factorial() {
    return K * factorial<K - 1>();
}
template <> constexpr int factorial<0>() {
    return 1;
}
template <class T> constexpr T seven = T(7);

template <class T> void use_field(const char *name) {
    std::unique_ptr<numerics::Solver<T>> solver = std::make_unique<numerics::Field<T>>(N);
    solver->step(2);
    printf("%s: %.0f\n", name, (double)solver->total());
}

int main() {
    static int whole[N];
    static float real[N];
    static double wide[N];
    FILL(int, whole, 1);
    FILL(float, real, 2);
    FILL(double, wide, 3);
    scale(whole, N);
    scale(real, N, 2.f);
    printf("%d %.0f %.0f\n", power_sum<int, 1>(whole, N), power_sum<double, 2>(wide, N),
           power_sum<double, 3, true>(wide, N));
    rotate(whole);
    rotate(wide);
    halve(whole, N);
    halve(real, N);
    add<Step::up>(whole, N, 1, 2L, (char)3);
    add<Step::down>(whole, N, 4);
    add<Step::down>(whole, N);
    apply<twice>(whole, N);
    apply<thrice>(whole, N);
    SHOW(int, whole, "whole");
    SHOW(float, real, "real");
    SHOW(double, wide, "wide");

    use_field<int>("int");
    use_field<double>("double");
    {
        numerics::Field<long> field(N);
        field.copy_to(real);
        field.copy_to(whole);
    }
    Doubler<float> doubler;
    doubler.data = real;
    doubler.size = N;
    doubler.run();
    SHOW(float, real, "doubled");
    printf("area %.0f\n", total_area(Square()));
    Filler<double *, 1>::fill(wide);
    printf("last %d\n", last(std::vector<int>{1, 2, 9}));
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        wide[i] = clamp_low(wide[i], 4.0) + clamp_low(whole[i], 50) + factorial<4>() + seven<float>;
    SHOW(double, wide, "routines");
}
