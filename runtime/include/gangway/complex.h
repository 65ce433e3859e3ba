/* Complex numbers for generated code, laid out as C's are. NVRTC has no _Complex. */
#ifndef GANGWAY_COMPLEX_H
#define GANGWAY_COMPLEX_H

/* clang-format off */
#define GW_COMPLEX_ARITHMETIC(Complex, Real, s)                                                    \
    typedef struct { Real real, imaginary; } Complex;                                              \
    GW_INLINE Complex gw_cmake##s(Real real, Real imaginary) {                                     \
        const Complex z = {real, imaginary};                                                       \
        return z;                                                                                  \
    }                                                                                              \
    GW_INLINE Real gw_creal##s(Complex z) { return z.real; }                                       \
    GW_INLINE Real gw_cimag##s(Complex z) { return z.imaginary; }                                  \
    GW_INLINE Complex gw_conj##s(Complex z) { return gw_cmake##s(z.real, -z.imaginary); }          \
    GW_INLINE Complex gw_cnegate##s(Complex z) { return gw_cmake##s(-z.real, -z.imaginary); }      \
    GW_INLINE bool gw_cequal##s(Complex a, Complex b) {                                            \
        return a.real == b.real && a.imaginary == b.imaginary;                                     \
    }                                                                                              \
    GW_INLINE bool gw_cunequal##s(Complex a, Complex b) { return !gw_cequal##s(a, b); }            \
    GW_INLINE Complex gw_cadd##s(Complex a, Complex b) {                                           \
        return gw_cmake##s(a.real + b.real, a.imaginary + b.imaginary);                            \
    }                                                                                              \
    GW_INLINE Complex gw_csubtract##s(Complex a, Complex b) {                                      \
        return gw_cmake##s(a.real - b.real, a.imaginary - b.imaginary);                            \
    }                                                                                              \
    GW_INLINE Complex gw_cmultiply##s(Complex a, Complex b) {                                      \
        return gw_cmake##s(a.real * b.real - a.imaginary * b.imaginary,                            \
                           a.real * b.imaginary + a.imaginary * b.real);                           \
    }                                                                                              \
    /* Smith's method: no intermediate result overflows. */                                        \
    GW_INLINE Complex gw_cdivide##s(Complex a, Complex b) {                                        \
        if (GW_LIBRARY(fabs##s)(b.real) < GW_LIBRARY(fabs##s)(b.imaginary)) {                      \
            a = gw_cmake##s(a.imaginary, -a.real);                                                 \
            b = gw_cmake##s(b.imaginary, -b.real);                                                 \
        }                                                                                          \
        const Real ratio = b.imaginary == 0 ? 0 : b.imaginary / b.real;                            \
        const Real scale = b.real + b.imaginary * ratio;                                           \
        return gw_cmake##s((a.real + a.imaginary * ratio) / scale,                                 \
                           (a.imaginary - a.real * ratio) / scale);                                \
    }

#define GW_COMPLEX_FUNCTIONS(Complex, Real, s)                                                     \
    GW_INLINE Real gw_cabs##s(Complex z) { return GW_LIBRARY(hypot##s)(z.real, z.imaginary); }     \
    GW_INLINE Real gw_carg##s(Complex z) { return GW_LIBRARY(atan2##s)(z.imaginary, z.real); }     \
    GW_INLINE Complex gw_cexp##s(Complex z) {                                                      \
        const Real size = GW_LIBRARY(exp##s)(z.real);                                              \
        return gw_cmake##s(size * GW_LIBRARY(cos##s)(z.imaginary),                                 \
                           z.imaginary == 0 ? z.imaginary : size * GW_LIBRARY(sin##s)(z.imaginary)); \
    }                                                                                              \
    GW_INLINE Complex gw_clog##s(Complex z) {                                                      \
        return gw_cmake##s(GW_LIBRARY(log##s)(gw_cabs##s(z)), gw_carg##s(z));                      \
    }                                                                                              \
    GW_INLINE Complex gw_cpow##s(Complex a, Complex b) {                                           \
        if (a.real == 0 && a.imaginary == 0)                                                       \
            return gw_cmake##s(b.real == 0 && b.imaginary == 0, 0);                                \
        return gw_cexp##s(gw_cmultiply##s(b, gw_clog##s(a)));                                      \
    }                                                                                              \
    GW_INLINE Complex gw_csqrt##s(Complex z) {                                                     \
        const Real large = GW_LIBRARY(sqrt##s)(gw_cabs##s(z) / 2 + GW_LIBRARY(fabs##s)(z.real) / 2); \
        const Real small = large == 0 ? 0 : GW_LIBRARY(fabs##s)(z.imaginary) / (2 * large);        \
        return gw_cmake##s(z.real < 0 ? small : large,                                             \
                           GW_LIBRARY(copysign##s)(z.real < 0 ? large : small, z.imaginary));      \
    }                                                                                              \
    GW_INLINE Complex gw_csinh##s(Complex z) {                                                     \
        return gw_cmake##s(GW_LIBRARY(sinh##s)(z.real) * GW_LIBRARY(cos##s)(z.imaginary),          \
                           GW_LIBRARY(cosh##s)(z.real) * GW_LIBRARY(sin##s)(z.imaginary));         \
    }                                                                                              \
    GW_INLINE Complex gw_ccosh##s(Complex z) {                                                     \
        return gw_cmake##s(GW_LIBRARY(cosh##s)(z.real) * GW_LIBRARY(cos##s)(z.imaginary),          \
                           GW_LIBRARY(sinh##s)(z.real) * GW_LIBRARY(sin##s)(z.imaginary));         \
    }                                                                                              \
    GW_INLINE Complex gw_ctanh##s(Complex z) {                                                     \
        const Real a = GW_LIBRARY(tanh##s)(z.real), b = GW_LIBRARY(tan##s)(z.imaginary);           \
        return gw_cdivide##s(gw_cmake##s(a, b), gw_cmake##s(1, a * b));                            \
    }                                                                                              \
    GW_INLINE Complex gw_times_i##s(Complex z) { return gw_cmake##s(-z.imaginary, z.real); }       \
    GW_INLINE Complex gw_over_i##s(Complex z) { return gw_cmake##s(z.imaginary, -z.real); }        \
    GW_INLINE Complex gw_csin##s(Complex z) { return gw_over_i##s(gw_csinh##s(gw_times_i##s(z))); } \
    GW_INLINE Complex gw_ccos##s(Complex z) { return gw_ccosh##s(gw_times_i##s(z)); }              \
    GW_INLINE Complex gw_ctan##s(Complex z) { return gw_over_i##s(gw_ctanh##s(gw_times_i##s(z))); } \
    GW_INLINE Complex gw_cpowi##s(Complex z, gw_i64 exponent) {                                    \
        Complex power = gw_cmake##s(1, 0);                                                         \
        if (exponent < 0)                                                                          \
            z = gw_cdivide##s(power, z);                                                           \
        for (; exponent != 0; exponent /= 2, z = gw_cmultiply##s(z, z)) {                          \
            if (exponent % 2 != 0)                                                                 \
                power = gw_cmultiply##s(power, z);                                                 \
        }                                                                                          \
        return power;                                                                              \
    }

/* Kahan's formulas, which keep the sign of a zero on the branch cuts. */
#define GW_COMPLEX_INVERSES(Complex, Real, s)                                                      \
    GW_INLINE Complex gw_casin##s(Complex z) {                                                     \
        const Complex a = gw_csqrt##s(gw_cmake##s(1 - z.real, -z.imaginary));                      \
        const Complex b = gw_csqrt##s(gw_cmake##s(1 + z.real, z.imaginary));                       \
        return gw_cmake##s(GW_LIBRARY(atan2##s)(z.real, a.real * b.real - a.imaginary * b.imaginary), \
                           GW_LIBRARY(asinh##s)(a.real * b.imaginary - a.imaginary * b.real));     \
    }                                                                                              \
    GW_INLINE Complex gw_cacos##s(Complex z) {                                                     \
        const Complex a = gw_csqrt##s(gw_cmake##s(1 - z.real, -z.imaginary));                      \
        const Complex b = gw_csqrt##s(gw_cmake##s(1 + z.real, z.imaginary));                       \
        return gw_cmake##s(2 * GW_LIBRARY(atan2##s)(a.real, b.real),                               \
                           GW_LIBRARY(asinh##s)(b.real * a.imaginary - b.imaginary * a.real));     \
    }                                                                                              \
    GW_INLINE Complex gw_cacosh##s(Complex z) {                                                    \
        const Complex angle = gw_cacos##s(z);                                                      \
        return gw_cmake##s(GW_LIBRARY(fabs##s)(angle.imaginary),                                   \
                           GW_LIBRARY(copysign##s)(angle.real, z.imaginary));                      \
    }                                                                                              \
    GW_INLINE Complex gw_catanh##s(Complex z) {                                                    \
        const Real x = GW_LIBRARY(fabs##s)(z.real), square = z.imaginary * z.imaginary;            \
        const Real size = GW_LIBRARY(log1p##s)(4 * x / ((1 - x) * (1 - x) + square)) / 4;          \
        return gw_cmake##s(GW_LIBRARY(copysign##s)(size, z.real),                                  \
                           GW_LIBRARY(atan2##s)(2 * z.imaginary, (1 - x) * (1 + x) - square) / 2); \
    }                                                                                              \
    GW_INLINE Complex gw_casinh##s(Complex z) { return gw_over_i##s(gw_casin##s(gw_times_i##s(z))); } \
    GW_INLINE Complex gw_catan##s(Complex z) { return gw_over_i##s(gw_catanh##s(gw_times_i##s(z))); }
/* clang-format on */

GW_COMPLEX_ARITHMETIC(gw_complexf, float, f)
GW_COMPLEX_FUNCTIONS(gw_complexf, float, f)
GW_COMPLEX_INVERSES(gw_complexf, float, f)
GW_COMPLEX_ARITHMETIC(gw_complex, double, )
GW_COMPLEX_FUNCTIONS(gw_complex, double, )
GW_COMPLEX_INVERSES(gw_complex, double, )
#ifndef __CUDACC__
GW_COMPLEX_ARITHMETIC(gw_complexl, long double, l)
GW_COMPLEX_FUNCTIONS(gw_complexl, long double, l)
GW_COMPLEX_INVERSES(gw_complexl, long double, l)
#endif

#endif
