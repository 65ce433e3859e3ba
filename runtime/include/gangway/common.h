/* What generated code needs on every processor: its types, and the functions that a library lacks
 * or that must be inlined. NVRTC reads this as C++, and the host compiler as C. It includes no
 * system header, because NVRTC has none. */
#ifndef GANGWAY_COMMON_H
#define GANGWAY_COMMON_H

#ifdef __CUDACC__
#define GW_INLINE static __device__ __forceinline__
#define GW_CONSTANT static __device__ const
#define GW_LIBRARY(name) name
#define GW_INFINITY (1.0 / 0.0)
#define GW_NAN (0.0 / 0.0)
#define gw_infinity() __longlong_as_double(0x7ffLL << 52) /* a kernel would really divide */
#else
#include <gangway/interface.h>
#define GW_INLINE static inline __attribute__((always_inline))
#define GW_CONSTANT static const
#define GW_LIBRARY(name) __builtin_##name
#define GW_INFINITY __builtin_inf()
#define GW_NAN __builtin_nan("")
#define gw_infinity __builtin_inf
/* Weak, as a file that is compiled twice alike defines the same names twice. */
#define GW_HIDDEN __attribute__((weak, visibility("hidden")))
#endif

typedef signed char gw_i8;
typedef unsigned char gw_u8;
typedef short gw_i16;
typedef unsigned short gw_u16;
typedef int gw_i32;
typedef unsigned gw_u32;
typedef long long gw_i64;
typedef unsigned long long gw_u64;
typedef __int128 gw_i128;
typedef unsigned __int128 gw_u128;

#define GW_EXTREMES(Type)                                                                          \
    GW_INLINE Type gw_min_##Type(Type left, Type right) {                                          \
        return left < right ? left : right;                                                        \
    }                                                                                              \
    GW_INLINE Type gw_max_##Type(Type left, Type right) {                                          \
        return left > right ? left : right;                                                        \
    }

GW_EXTREMES(gw_i32)
GW_EXTREMES(gw_u32)
GW_EXTREMES(gw_i64)
GW_EXTREMES(gw_u64)
GW_EXTREMES(gw_i128)
GW_EXTREMES(gw_u128)

GW_INLINE gw_u64 gw_read_bits(const void *address, int first, int width, bool is_signed) {
    const gw_u8 *bytes = (const gw_u8 *)address;
    gw_u64 bits = (gw_u64)bytes[0] >> first;
    for (int index = 1; 8 * index < first + width; index++) {
        bits |= (gw_u64)bytes[index] << (8 * index - first);
    }
    bits <<= 64 - width;
    return is_signed ? (gw_u64)((gw_i64)bits >> (64 - width)) : bits >> (64 - width);
}

GW_INLINE void gw_write_bits(void *address, int first, int width, gw_u64 value) {
    gw_u8 *bytes = (gw_u8 *)address;
    const gw_u128 mask = (((gw_u128)1 << width) - 1) << first;
    const gw_u128 bits = ((gw_u128)value << first) & mask;
    for (int index = 0; 8 * index < first + width; index++) {
        bytes[index] = (gw_u8)((bytes[index] & ~(mask >> 8 * index)) | bits >> 8 * index);
    }
}

#define gw_isinf_sign(value) (gw_isinf(value) ? (value) < 0 ? -1 : 1 : 0)
#define gw_isgreater(left, right) ((left) > (right))
#define gw_isgreaterequal(left, right) ((left) >= (right))
#define gw_isless(left, right) ((left) < (right))
#define gw_islessequal(left, right) ((left) <= (right))
#define gw_islessgreater(left, right) ((left) < (right) || (left) > (right))
#define gw_isunordered(left, right) (gw_isnan(left) || gw_isnan(right))
#define gw_fpclassify(nan, infinite, normal, subnormal, zero, value)                               \
    (gw_isnan(value)      ? (nan)                                                                  \
     : gw_isinf(value)    ? (infinite)                                                             \
     : gw_isnormal(value) ? (normal)                                                               \
     : (value) == 0       ? (zero)                                                                 \
                          : (subnormal))
#define gw_nan(tag) GW_NAN
#define gw_nanf(tag) GW_NAN
#define gw_nanl(tag) GW_NAN
#define gw_popcountl gw_popcountll
#define gw_clzl gw_clzll
#define gw_ctzl gw_ctzll
#define gw_ffsl gw_ffsll

#define gw_printf(format, ...) GW_LIBRARY(printf)((const char *)(format), ##__VA_ARGS__)
#define gw_puts(text) gw_printf("%s\n", text)
#define gw_putchar(character) (gw_printf("%c", character), (character))
#define gw_abort() gw_fail("abort was called", __FILE__, __LINE__, "")
#define gw_require(holds, message, file, line)                                                     \
    ((holds) ? (void)0 : (void)gw_fail(message, file, line, ""))
#define gw___assert_fail(condition, file, line, function)                                          \
    gw_assertion(condition, file, line, function)

/* Keeps a private array's heap block at no less than `bytes`. */
#define gw_allocate(block, capacity, bytes, message, file, line)                                   \
    do {                                                                                           \
        if ((bytes) > (capacity)) {                                                                \
            gw_release(block);                                                                     \
            (capacity) = (bytes);                                                                  \
            (block) = GW_LIBRARY(malloc)(capacity);                                                \
            if ((block) == 0)                                                                      \
                gw_fail(message, file, line, "");                                                  \
        }                                                                                          \
    } while (0)
#define gw_release(block) ((block) == 0 ? (void)0 : GW_LIBRARY(free)(block))

/* Atomic steps on any scalar, over gw_load_atomically and gw_swap_if. `value` uses `old`. */
#define gw_atomic_read(old, address) gw_load_atomically(&(old), address, sizeof(old))
#define gw_atomic_update(old, address, value)                                                      \
    do {                                                                                           \
        GW_DECLARE_LIKE(gw_updated, old);                                                          \
        gw_atomic_read(old, address);                                                              \
        do {                                                                                       \
            gw_updated = (value);                                                                  \
        } while (!gw_swap_if(address, &(old), &gw_updated, sizeof(old)));                          \
    } while (0)
#define gw_atomic_write(address, value)                                                            \
    do {                                                                                           \
        GW_DECLARE_LIKE(gw_previous, value);                                                       \
        gw_atomic_update(gw_previous, address, value);                                             \
    } while (0)

#ifdef __CUDACC__
#include <gangway/on_cuda.h>
#else
#include <gangway/on_host.h>
#endif
#include <gangway/numeric.h>

#endif
