// <math.h> in regions, in both precisions, against the host's library.
// flags: -lm
#include "../parts/support.h"
#include <math.h>

#define UNARY(X)                                                                                   \
    X(sqrt) X(cbrt) X(exp) X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p) X(sin) X(cos) X(tan)  \
    X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(atanh) X(erf) X(erfc) X(tgamma)     \
    X(lgamma) X(logb)
#define ROUNDING(X)                                                                                \
    X(fabs) X(floor) X(ceil) X(trunc) X(round) X(rint) X(nearbyint) X(lround) X(llround) X(lrint)
#define BINARY(X)                                                                                  \
    X(pow) X(atan2) X(hypot) X(fmod) X(remainder) X(fmax) X(fmin) X(fdim) X(copysign) X(nextafter)

#define CALL(name, ...) wide[slot] = name(__VA_ARGS__), narrow[slot] = name##f(__VA_ARGS__), slot++;
#define CALL_UNARY(name) CALL(name, x)
#define CALL_ROUNDING(name) CALL(name, y)
#define CALL_BINARY(name) CALL(name, x, y + 0.0625)
#define EVALUATE(i)                                                                                \
    const double x = (i + 1) / 512.0, y = (i - 128) / 4.0 / 2;                                     \
    int slot = 0;                                                                                  \
    UNARY(CALL_UNARY) ROUNDING(CALL_ROUNDING) CALL(pow, x, 3) CALL(acosh, 1 + x)                   \
    CALL(fma, x, y, 2) CALL(ldexp, x, i % 9) CALL(ilogb, x) BINARY(CALL_BINARY)
#define NAME(name) #name,

static const char *const names[] = {UNARY(NAME) ROUNDING(NAME) "pow of an integer", "acosh", "fma",
                                    "ldexp", "ilogb", BINARY(NAME)};
enum { COUNT = 257, FUNCTIONS = sizeof names / sizeof names[0] };
static double device_wide[COUNT][FUNCTIONS];
static float device_narrow[COUNT][FUNCTIONS];

static int differs(double result, double reference, double tolerance) {
    return result != reference && !(fabs(result - reference) <= tolerance * fmax(1, fabs(reference)));
}

int main(void) {
#pragma acc parallel loop copyout(device_wide, device_narrow)
    for (int i = 0; i < COUNT; i++) {
        double *wide = device_wide[i];
        float *narrow = device_narrow[i];
        EVALUATE(i)
    }
    int wrong[FUNCTIONS] = {0};
    for (int i = 0; i < COUNT; i++) {
        double wide[FUNCTIONS];
        float narrow[FUNCTIONS];
        EVALUATE(i)
        for (int f = 0; f < FUNCTIONS; f++)
            wrong[f] += differs(device_wide[i][f], wide[f], 1e-13) + differs(device_narrow[i][f], narrow[f], 1e-5);
    }
    for (int f = 0; f < FUNCTIONS; f++)
        printf("%s: %d wrong\n", names[f], wrong[f]);

    static long out[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int exponent;
        double whole;
        const double mantissa = frexp(i + 1.0, &exponent), fraction = modf(i / 8.0, &whole);
        out[i] = (long)(mantissa * 65536 + fraction * 8 + whole) + exponent + abs(100 - i) +
                 labs(-3000000000L * i) + llabs(i - 7LL) + (long)(M_PI * 100);
    }
    SHOW(long, out, "frexp, modf, abs");
    return 0;
}
