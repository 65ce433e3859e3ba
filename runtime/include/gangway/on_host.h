/* The primitives of common.h for code that a CPU runs: gangs, the emulated GPU, launches. */
#ifndef GANGWAY_ON_HOST_H
#define GANGWAY_ON_HOST_H

#define GW_DECLARE_LIKE(name, value) __typeof__(value) name
#define GW_ROLLED
#define GW_UNROLLED
#define GW_ROUTINE static
#define GW_IMPORTED extern __attribute__((weak))

#define gw_fail(message, file, line, function)                                                     \
    gangway_kernel_failed((const char *)(message), (const char *)(file), line,                     \
                          (const char *)(function))

static __attribute__((noreturn, cold, unused)) void
gw_assertion(const void *condition, const void *file, gw_u32 line, const void *function) {
    char message[512];
    __builtin_snprintf(message, sizeof message, "Assertion `%s' failed", (const char *)condition);
    gw_fail(message, file, line, function);
}

/* Unlike the library's, these can be vectorized. */
#define GW_REAL_EXTREMES(Type, suffix)                                                             \
    GW_INLINE Type gw_fmax##suffix(Type left, Type right) {                                        \
        return (left > right) | (right != right) ? left : right;                                   \
    }                                                                                              \
    GW_INLINE Type gw_fmin##suffix(Type left, Type right) {                                        \
        return (left < right) | (right != right) ? left : right;                                   \
    }

GW_REAL_EXTREMES(float, f)
GW_REAL_EXTREMES(double, )
GW_REAL_EXTREMES(long double, l)

#define gw_jn __builtin_jn
#define gw_jnf __builtin_jnf
#define gw_jnl __builtin_jnl
#define gw_yn __builtin_yn
#define gw_ynf __builtin_ynf
#define gw_ynl __builtin_ynl
#define gw_isnan __builtin_isnan
#define gw_isinf __builtin_isinf
#define gw_isfinite __builtin_isfinite
#define gw_isnormal __builtin_isnormal
#define gw_signbit __builtin_signbit
#define gw_popcount __builtin_popcount
#define gw_popcountll __builtin_popcountll
#define gw_clz __builtin_clz
#define gw_clzll __builtin_clzll
#define gw_ctz __builtin_ctz
#define gw_ctzll __builtin_ctzll
#define gw_ffs __builtin_ffs
#define gw_ffsll __builtin_ffsll
#define gw_memmove __builtin_memmove
#define gw_memcmp __builtin_memcmp
#define gw_strlen __builtin_strlen
#define gw_strcmp __builtin_strcmp

/* Guards the atomic steps on scalars of more than eight bytes. */
__attribute__((weak)) bool gw_wide_atomic_lock;

GW_INLINE bool gw_swap_wide_if(void *address, void *expected, const void *desired, size_t size) {
    while (__atomic_test_and_set(&gw_wide_atomic_lock, __ATOMIC_ACQUIRE)) {
    }
    const bool is_equal = desired != 0 && __builtin_memcmp(address, expected, size) == 0;
    __builtin_memcpy(is_equal ? address : expected, is_equal ? desired : address, size);
    __atomic_clear(&gw_wide_atomic_lock, __ATOMIC_RELEASE);
    return is_equal;
}

#define GW_FOR_EACH_WORD(action)                                                                   \
    case 1:                                                                                        \
        action(gw_u8);                                                                             \
    case 2:                                                                                        \
        action(gw_u16);                                                                            \
    case 4:                                                                                        \
        action(gw_u32);                                                                            \
    case 8:                                                                                        \
        action(gw_u64)

/* Stores `desired` if the address holds `expected`, and otherwise updates `expected`. */
GW_INLINE bool gw_swap_if(void *address, void *expected, const void *desired, size_t size) {
#define GW_SWAP(Word)                                                                              \
    return __atomic_compare_exchange_n((Word *)address, (Word *)expected, *(const Word *)desired,  \
                                       false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
    switch (size) {
        GW_FOR_EACH_WORD(GW_SWAP);
    default:
        return gw_swap_wide_if(address, expected, desired, size);
    }
}

GW_INLINE void gw_load_atomically(void *value, void *address, size_t size) {
#define GW_LOAD(Word)                                                                              \
    *(Word *)value = __atomic_load_n((Word *)address, __ATOMIC_RELAXED);                           \
    break
    switch (size) {
        GW_FOR_EACH_WORD(GW_LOAD);
    default:
        gw_swap_wide_if(address, value, 0, size);
    }
}

#define gw_atomic_add(old, address, value)                                                         \
    ((old) = __atomic_fetch_add(address, value, __ATOMIC_RELAXED))
#define gw_atomic_and(old, address, value)                                                         \
    ((old) = __atomic_fetch_and(address, value, __ATOMIC_RELAXED))
#define gw_atomic_or(old, address, value)                                                          \
    ((old) = __atomic_fetch_or(address, value, __ATOMIC_RELAXED))
#define gw_atomic_xor(old, address, value)                                                         \
    ((old) = __atomic_fetch_xor(address, value, __ATOMIC_RELAXED))
#define gw_atomic_add_real(old, address, value) gw_atomic_update(old, address, (old) + (value))

/* Counts one more gang as finished, and returns whether it is the last; the counter is then zero
 * again. The last gang sees all that the others stored. */
GW_INLINE bool gw_count_arrival(gw_u32 *counter, gw_i64 gangs) {
    const bool is_last = __atomic_add_fetch(counter, 1, __ATOMIC_ACQ_REL) == gangs;
    if (is_last) {
        *counter = 0;
    }
    return is_last;
}

#endif
