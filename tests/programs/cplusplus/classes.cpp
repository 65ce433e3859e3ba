// Objects in regions: members, inheritance, operators, constructors and references.
// flags: -std=c++11
#include "../parts/support.h"

#include <cstddef>

namespace geometry {
struct Vector {
    double x, y, z;
    Vector() : x(0), y(0), z(0) {
    }
    Vector(double x, double y, double z = 1) : x(x), y(y), z(z) {
    }
    explicit Vector(double all) : Vector(all, all, all) {
    }
    Vector &operator+=(const Vector &other) {
        x += other.x, y += other.y, z += other.z;
        return *this;
    }
    Vector operator-() const {
        return {-x, -y, -z};
    }
    double &operator[](int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }
    explicit operator bool() const {
        return x != 0;
    }
    friend Vector operator+(Vector left, const Vector &right) {
        return left += right;
    }
    static Vector unit() {
        return Vector(1);
    }
};
inline Vector operator*(double factor, const Vector &v) {
    return Vector(factor * v.x, factor * v.y, factor * v.z);
}
inline double dot(const Vector &a, const Vector &b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
constexpr int square(int x) {
    return x * x;
}
constexpr double table[] = {1, square(2), square(3)};
double gain = 2;
} // namespace geometry

using geometry::Vector;

static void operators() {
    static Vector points[N];
    static double out[N];
    const Vector shift(1, 2, 3);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        Vector p(i % 7, i % 5), zero, pair[2];
        Vector listed[3] = {{1, 2}, Vector(4)};
        p += 2 * shift + -Vector::unit();
        p[i % 3] += geometry::table[i % 3] * geometry::gain;
        pair[1] = i % 2 ? p : Vector{3, 4, 5};
        points[i] = pair[0] + pair[1] + zero + listed[i % 3];
        out[i] = points[i] ? dot(points[i], shift) : geometry::square(i % 4);
    }
    SHOW(double, out, "operators");
}

class Matrix {
    double *cells;
    size_t rows, columns;
    static const int border = 1;
    static double damping;

  public:
    Matrix(size_t rows, size_t columns)
        : cells(new double[rows * columns]), rows(rows), columns(columns) {
        FILL_N(cells, rows * columns, 4);
#pragma acc enter data copyin(this)
#pragma acc enter data copyin(cells [0:rows * columns])
    }
    ~Matrix() {
#pragma acc exit data delete (cells [0:rows * columns])
#pragma acc exit data delete (this)
        delete[] cells;
    }
    double &operator()(size_t i, size_t j) {
        return cells[i * columns + j];
    }
    const double &operator()(size_t i, size_t j) const {
        return cells[i * columns + j];
    }
    size_t height() const {
        return rows;
    }
    size_t width() const {
        return columns;
    }
    void smooth(const Matrix &from) {
#pragma acc parallel loop collapse(2) present(this, from)
        for (size_t i = border; i < rows - border; i++)
            for (size_t j = border; j < width() - border; j++)
                (*this)(i, j) = damping * (from(i - 1, j) + from(i, j + 1));
    }
    void show(const char *name) {
#pragma acc update self(cells [0:rows * columns])
        SHOW_N(cells, rows * columns, "%s", name);
    }
};
double Matrix::damping = 3;

static void matrices() {
    Matrix a(131, 157), b(131, 157);
    b.smooth(a);
    Matrix *pointer = &a;
#pragma acc kernels present(a, b)
    for (size_t i = 0; i < b.height(); i++)
        for (size_t j = 0; j < b.width(); j++)
            (*pointer)(i, j) += b(i, j);
    a.show("matrix");
}

// No clause names `this`.
struct Particles {
    int count = N;
    float step = 2, *position = new float[N], speed[N];
    double energy = 0;
    int index = 0;
    void move() {
#pragma acc parallel loop copy(position[:count])
        for (int i = 0; i < count; i++)
            position[i] += step * speed[i];
#pragma acc kernels
        for (int i = 0; i < count; i++)
            speed[i] = position[i] + push(i);
#pragma acc parallel loop reduction(+ : energy)
        for (int i = 0; i < count; i++)
            energy += speed[i];
    }
    float push(int i, float extra = 4) const {
        return step + i % 3 + extra;
    }
};

struct Tag {};
struct Small {
    char code = 1;
    int get() const {
        return code;
    }
};
struct Padded {
    double mass;
    char kind;
    Padded(double mass = 2) : mass(mass), kind(3) {
    }
};
struct Body : Tag, Padded, Small {
    char flag;
    Body(int i) : Padded(i % 11), flag(5) {
    }
};
struct Animal {
    int legs = 4;
    virtual int noise(int i) const {
        return i % 2;
    }
    virtual ~Animal() = default;
};
struct Dog final : Small, Animal {
    int noise(int i) const override {
        return Animal::noise(i) + legs + get();
    }
};
struct Heir : Padded {
    using Padded::Padded;
    int age = 9;
};

static int weigh(const Padded &padded, const Small *small) {
    return (int)padded.mass + padded.kind + small->code;
}

static void inheritance() {
    static int out[N];
    Dog dog;
    dog.code = 7;
    const Dog &pet = dog;
#pragma acc parallel loop copyin(dog)
    for (int i = 0; i < N; i++) {
        Body body(i);
        static_cast<Padded &>(body) = Padded(i % 13);
        body.code += 2;
        Small *small = &body;
        out[i] = weigh(body, small) + static_cast<Body *>(small)->flag + body.get() + pet.noise(i);
    }
    SHOW(int, out, "inheritance");
}

struct Counted {
    int value, copies;
    Counted(int value) : value(value), copies(0) {
    }
    Counted(const Counted &other) : value(other.value), copies(other.copies + 1) {
    }
    Counted &operator=(const Counted &other) {
        value = other.value + 100;
        return *this;
    }
};
struct Anchored {
    int value, *where;
    Anchored(int value) : value(value), where(&this->value) {
    }
};
struct Options {
    int low = 3, high{low + 4};
    unsigned bits : 4;
    int list[2] = {5, 6};
};

static void exchange(int &left, int &right) {
    const int old = left;
    left = right;
    right = old;
}
static int &larger(int &left, int &right) {
    return left > right ? left : right;
}
static int sum_of(const int &left, int &&right) {
    return left + right;
}
static int copies_of(Counted counted) {
    return counted.copies;
}

static void references(int (&out)[N], long &total, const int &limit) {
    enum class Colour : unsigned char { red, green = 200 };
    struct Local {
        int twice(int x) const {
            return 2 * x;
        }
    };
#pragma acc parallel loop reduction(+ : total)
    for (auto i = 0; i < limit; i++) {
        int a = i % 10, b = i % 7;
        auto &cell = out[i];
        const int &old = a + 0;
        exchange(a, b);
        larger(a, b) += 10;
        Counted first(i), second = first, third = 1;
        third = second;
        Anchored anchored(a);
        ++anchored.value;
        Options options = Options();
        const Colour colour = i % 2 ? Colour::red : Colour::green;
        cell = a + 3 * b + old + sum_of(a, b + 1) + copies_of(second) + third.value +
               *anchored.where + options.high + options.bits + options.list[1] + int(colour) +
               Local().twice(i) + int() + int{2};
        total += cell;
    }
}

static void add(int n, float *restrict to, const float *restrict from) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        to[i] += from[i];
}

int main() {
    operators();
    matrices();
    static Particles particles;
    FILL_N(particles.position, N, 1);
    FILL_N(particles.speed, N, 2);
    particles.move();
    add(N, particles.position, particles.speed);
    SHOW_N(particles.position, N, "energy %.0f", particles.energy);
    inheritance();
    static int out[N];
    long total = 0;
    references(out, total, N);
    SHOW(int, out, "references %ld", total);
}
