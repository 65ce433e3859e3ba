/* The primitives of common.h and gpu.h for a real GPU. */
#ifndef GANGWAY_ON_CUDA_H
#define GANGWAY_ON_CUDA_H

#define GW_DECLARE_LIKE(name, value) decltype(value) name
#define GW_ROLLED _Pragma("unroll 1")
#define GW_UNROLLED _Pragma("unroll 8")
#define GW_SHARED __shared__ __attribute__((aligned(16)))
#define GW_OWN_ROOM(name) extern GW_SHARED gw_u8 name[]
#define GW_ROUTINE static __device__
#define GW_IMPORTED extern "C" __device__
#define GW_EXPORTED extern "C" __device__
#define GW_EXPORTED_WEAK extern "C" __device__ __attribute__((weak))
#define GW_SLOT(name)                                                                              \
    extern "C" {                                                                                   \
    __device__ void *name;                                                                         \
    }

/* From cc90, a kernel may be started while the one before it ends, and wait for it on the card. The
 * runtime does that only with a kernel whose image has the variable that says so. */
#if __CUDA_ARCH__ >= 900
#define GW_CAN_START_EARLY(name)                                                                   \
    extern "C" {                                                                                   \
    __device__ bool name##_waits;                                                                  \
    }
#define GW_WAIT_FOR_TURN()                                                                         \
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory")
#else
#define GW_CAN_START_EARLY(name)
#define GW_WAIT_FOR_TURN()
#endif

/* `blocks` are as many as a multiprocessor must have registers for; 0 leaves that to the compiler.
 */
#define GW_KERNEL(name, Arguments, threads, blocks)                                                \
    extern "C" __global__ void __launch_bounds__(threads, blocks) name(const Arguments gw_given)
#define GW_ENTER(Arguments)                                                                        \
    GW_WAIT_FOR_TURN();                                                                            \
    const Arguments *gw_arguments = &gw_given

#define gw_fail(message, file, line, function)                                                     \
    __assertfail((const char *)(message), (const char *)(file), line, (const char *)(function), 1)
#define gw_assertion gw_fail

#define gw_fmax fmax
#define gw_fmaxf fmaxf
#define gw_fmin fmin
#define gw_fminf fminf
#define gw_isnan isnan
#define gw_isinf isinf
#define gw_isfinite isfinite
#define gw_signbit signbit
#define gw_isnormal(value)                                                                         \
    (isfinite(value) && fabs(value) >= (sizeof(value) == 4 ? 0x1p-126 : 0x1p-1022))
#define gw_popcount __popc
#define gw_popcountll __popcll
#define gw_clz __clz
#define gw_clzll __clzll
#define gw_ctz(value) (__ffs(value) - 1)
#define gw_ctzll(value) (__ffsll(value) - 1)
#define gw_ffs __ffs
#define gw_ffsll __ffsll

/* The power series of jn, for arguments so small that its terms only fall. */
static __device__ double gw_jn_series(int order, double value) {
    double term = 1;
    for (int factor = order; factor > 0 && term != 0; factor--) {
        term *= value / 2 / (order - factor + 1);
    }
    double sum = term;
    for (int step = 1; step < 24; step++) {
        term *= -value * value / 4 / step / (order + (double)step);
        sum += term;
    }
    return sum;
}

/* CUDA's give NaN for a negative order. Its jn can for an argument of zero too, and loses four
 * digits for a small one. */
#define GW_BESSEL(Type, suffix)                                                                    \
    GW_INLINE Type gw_jn##suffix(int order, Type value) {                                          \
        if (order < 0) {                                                                           \
            order = -order;                                                                        \
            value = -value;                                                                        \
        }                                                                                          \
        if (value == 0 && order > 0)                                                               \
            return order % 2 != 0 ? value : (Type)0;                                               \
        if (order > 1 && value * value <= 4 * (order + 1.0))                                       \
            return (Type)gw_jn_series(order, value);                                               \
        return jn##suffix(order, value);                                                           \
    }                                                                                              \
    GW_INLINE Type gw_yn##suffix(int order, Type value) {                                          \
        const Type result = yn##suffix(abs(order), value);                                         \
        return order % 2 < 0 ? -result : result;                                                   \
    }

GW_BESSEL(float, f)
GW_BESSEL(double, )

GW_INLINE void *gw_memmove(void *destination, const void *source, gw_u64 size) {
    for (gw_u64 done = 0; done < size; done++) {
        const gw_u64 index = destination < source ? done : size - 1 - done;
        ((gw_u8 *)destination)[index] = ((const gw_u8 *)source)[index];
    }
    return destination;
}

GW_INLINE int gw_memcmp(const void *left, const void *right, gw_u64 size) {
    int difference = 0;
    for (gw_u64 index = 0; index < size && difference == 0; index++) {
        difference = ((const gw_u8 *)left)[index] - ((const gw_u8 *)right)[index];
    }
    return difference;
}

GW_INLINE gw_u64 gw_strlen(const void *text) {
    gw_u64 length = 0;
    while (((const gw_u8 *)text)[length] != 0) {
        length++;
    }
    return length;
}

#define gw_strcmp(left, right) gw_memcmp(left, right, gw_strlen(left) + 1)

static __device__ int gw_wide_atomic_lock;

static __device__ bool gw_swap_wide_if(void *address, void *expected, const void *desired,
                                       size_t size) {
    volatile gw_u64 *words = (volatile gw_u64 *)address;
    bool is_equal = desired != 0;
    for (bool is_done = false; !is_done;) {
        is_done = atomicExch(&gw_wide_atomic_lock, 1) == 0;
        if (is_done) {
            __threadfence();
            for (size_t index = 0; index < size / 8; index++) {
                const gw_u64 word = words[index];
                is_equal &= word == ((gw_u64 *)expected)[index];
                ((gw_u64 *)expected)[index] = word;
            }
            for (size_t index = 0; is_equal && index < size / 8; index++) {
                words[index] = ((const gw_u64 *)desired)[index];
            }
            __threadfence();
            atomicExch(&gw_wide_atomic_lock, 0);
        }
    }
    return is_equal;
}

/* A scalar of fewer than four bytes is swapped within its word. */
GW_INLINE gw_u32 gw_swap_part(void *address, gw_u32 expected, gw_u32 desired, size_t size) {
    gw_u32 *word = (gw_u32 *)((gw_u8 *)address - (gw_u64)address % 4);
    const gw_u32 shift = 8 * (gw_u32)((gw_u64)address % 4);
    const gw_u32 mask = ((1U << 8 * size) - 1) << shift;
    const gw_u32 others = *(volatile gw_u32 *)word & ~mask;
    for (gw_u32 rest = others;;) {
        const gw_u32 found = atomicCAS(word, rest | expected << shift, rest | desired << shift);
        if ((found & ~mask) == rest) {
            return (found & mask) >> shift;
        }
        rest = found & ~mask;
    }
}

/* Stores `desired` if the address holds `expected`, and otherwise updates `expected`. */
GW_INLINE bool gw_swap_if(void *address, void *expected, const void *desired, size_t size) {
    if (size > 8) {
        return gw_swap_wide_if(address, expected, desired, size);
    }
    gw_u64 before = 0;
    gw_u64 after = 0;
    memcpy(&before, expected, size);
    memcpy(&after, desired, size);
    const gw_u64 found = size == 8   ? atomicCAS((gw_u64 *)address, before, after)
                         : size == 4 ? atomicCAS((gw_u32 *)address, (gw_u32)before, (gw_u32)after)
                                     : gw_swap_part(address, (gw_u32)before, (gw_u32)after, size);
    memcpy(expected, &found, size);
    return found == before;
}

GW_INLINE void gw_load_atomically(void *value, void *address, size_t size) {
    if (size > 8) {
        gw_swap_wide_if(address, value, 0, size);
        return;
    }
    const gw_u64 found = size == 8   ? *(volatile gw_u64 *)address
                         : size == 4 ? *(volatile gw_u32 *)address
                         : size == 2 ? *(volatile gw_u16 *)address
                                     : *(volatile gw_u8 *)address;
    memcpy(value, &found, size);
}

#define gw_atomic_add(old, address, value) ((old) = atomicAdd(address, value))
#define gw_atomic_and(old, address, value) ((old) = atomicAnd(address, value))
#define gw_atomic_or(old, address, value) ((old) = atomicOr(address, value))
#define gw_atomic_xor(old, address, value) ((old) = atomicXor(address, value))
#define gw_raise_word atomicMax
#if __CUDA_ARCH__ >= 600
#define gw_atomic_add_real gw_atomic_add
#else
#define gw_atomic_add_real(old, address, value) gw_atomic_update(old, address, (old) + (value))
#endif

/* Counts one more gang as finished, and returns whether it is the last; the counter is then zero
 * again. The last gang sees all that the others stored. */
GW_INLINE bool gw_count_arrival(gw_u32 *counter, gw_i64 gangs) {
    __threadfence();
    const bool is_last = atomicInc(counter, (gw_u32)gangs - 1) == (gw_u32)gangs - 1;
    if (is_last) {
        __threadfence();
    }
    return is_last;
}

GW_INLINE gw_u32 gw_lane_register(void) {
    gw_u32 lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

/* Hides that the value was cut from a wider one. The compiler would work out each sum with it in 64
 * bits, and not see that addresses differ by constants. */
GW_INLINE int gw_opaque(int value) {
    asm("" : "+r"(value));
    return value;
}

#define gw_host_fence __threadfence_system
#define gw_block_barrier __syncthreads
#define gw_warp_barrier __syncwarp
#define gw_high_product __umul64hi

/* Replaces the value by that of another lane. */
GW_INLINE void gw_shuffle(void *value, size_t size, gw_u32 mask, gw_u32 lane) {
#pragma unroll
    for (size_t done = 0; done < size; done += 4) {
        gw_u32 word = 0;
        memcpy(&word, (char *)value + done, size < 4 ? size : 4);
        word = __shfl_sync(mask, word, lane);
        memcpy((char *)value + done, &word, size < 4 ? size : 4);
    }
}

#endif
