/* Functions that Fortran has and C's library lacks: integer powers, and trigonometry in degrees. */
#ifndef GANGWAY_NUMERIC_H
#define GANGWAY_NUMERIC_H

/* clang-format off */
#define GW_INTEGER_POWER(bits)                                                                     \
    GW_INLINE gw_i##bits gw_power##bits(gw_i##bits base, gw_i##bits exponent) {                    \
        if (exponent < 0)                                                                          \
            return base == 1 || base == -1 ? exponent % 2 == 0 ? 1 : base : 0;                     \
        gw_u##bits power = 1;                                                                      \
        for (gw_u##bits square = (gw_u##bits)base; exponent != 0; exponent >>= 1, square *= square) \
            power *= (exponent & 1) != 0 ? square : 1;                                             \
        return (gw_i##bits)power;                                                                  \
    }

#define GW_REAL_FUNCTIONS(Real, s, degree, radian)                                                 \
    /* gfortran inverts the power for a 32-bit exponent, and the base for a wider one. */          \
    GW_INLINE Real gw_powi##s(Real base, gw_i64 exponent, bool inverts_last) {                     \
        Real power = 1;                                                                            \
        if (exponent < 0 && !inverts_last)                                                         \
            base = 1 / base;                                                                       \
        for (gw_u64 rest = exponent < 0 ? -(gw_u64)exponent : (gw_u64)exponent; rest != 0;         \
             rest >>= 1, base *= base)                                                             \
            power = (rest & 1) != 0 ? power * base : power;                                        \
        return exponent < 0 && inverts_last ? 1 / power : power;                                   \
    }                                                                                              \
    /* Whole quarter turns are taken off exactly, so that they give exact results. */              \
    GW_INLINE Real gw_turned_sine##s(Real degrees, int quarters) {                                 \
        const Real within = GW_LIBRARY(fmod##s)(degrees, 360);                                     \
        const Real whole = GW_LIBRARY(rint##s)(within / 90), rest = within - 90 * whole;           \
        const int turn = whole == whole ? (int)whole + quarters + 4 : 0;                           \
        const Real size = turn % 2 != 0                     ? GW_LIBRARY(cos##s)(rest * degree)    \
                          : GW_LIBRARY(fabs##s)(rest) == 30 ? rest / 60                            \
                                                            : GW_LIBRARY(sin##s)(rest * degree);   \
        return turn % 4 < 2 ? size : 0 - size;                                                     \
    }                                                                                              \
    GW_INLINE Real gw_sind##s(Real x) { return gw_turned_sine##s(x, 0); }                          \
    GW_INLINE Real gw_cosd##s(Real x) { return gw_turned_sine##s(x, 1); }                          \
    GW_INLINE Real gw_tand##s(Real x) {                                                            \
        const Real ratio = gw_sind##s(x) / gw_cosd##s(x);                                          \
        const bool is_diagonal = GW_LIBRARY(fabs##s)(GW_LIBRARY(fmod##s)(x, 90)) == 45;            \
        return is_diagonal ? GW_LIBRARY(copysign##s)((Real)1, ratio) : ratio;                      \
    }                                                                                              \
    GW_INLINE Real gw_cotand##s(Real x) { return 1 / gw_tand##s(x); }                              \
    GW_INLINE Real gw_cotan##s(Real x) { return 1 / GW_LIBRARY(tan##s)(x); }                       \
    GW_INLINE Real gw_asind##s(Real x) { return GW_LIBRARY(asin##s)(x) * radian; }                 \
    GW_INLINE Real gw_acosd##s(Real x) { return GW_LIBRARY(acos##s)(x) * radian; }                 \
    GW_INLINE Real gw_atand##s(Real x) { return GW_LIBRARY(atan##s)(x) * radian; }                 \
    GW_INLINE Real gw_atan2d##s(Real y, Real x) { return GW_LIBRARY(atan2##s)(y, x) * radian; }
/* clang-format on */

GW_INTEGER_POWER(32)
GW_INTEGER_POWER(64)
GW_INTEGER_POWER(128)
GW_REAL_FUNCTIONS(float, f, 0.017453292519943295f, 57.29577951308232f)
GW_REAL_FUNCTIONS(double, , 0.017453292519943295, 57.29577951308232)

#ifdef __CUDACC__
#define gw_erfc_scaled erfcx
#define gw_erfc_scaledf erfcxf
#else
GW_REAL_FUNCTIONS(long double, l, 0.01745329251994329576924L, 57.2957795130823208768L)

/* For large values, the asymptotic series. */
GW_INLINE long double gw_erfc_scaledl(long double x) {
    if (x < 25)
        return __builtin_expl(x * x) * __builtin_erfcl(x);
    long double series = 1;
    for (int odd = 23; odd > 0; odd -= 2)
        series = 1 - series * odd / (2 * x * x);
    return series / (x * 1.7724538509055160273L);
}

#define gw_erfc_scaled gw_erfc_scaledl
#define gw_erfc_scaledf gw_erfc_scaledl
#endif

#endif
