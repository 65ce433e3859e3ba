/* How the threads of a GPU block work together, for the real and the emulated GPU alike.
 *
 * A group is a block, or the lanes of one worker. Where a block has several workers, each has a
 * power of two of lanes within one warp; where it has one, its lanes are the block. `mask` names
 * the lanes of the warp that make the same call. */
#ifndef GANGWAY_GPU_H
#define GANGWAY_GPU_H

#include <gangway/common.h>
#ifndef __CUDACC__
#include <gangway/on_emulator.h>
#endif

typedef enum { GW_THREAD, GW_LANES, GW_BLOCK } GwScope;

enum { GW_WARP = 32 };

#define GW_ALONG(triple, dimension)                                                                \
    ((dimension) == 0 ? (triple).x : (dimension) == 1 ? (triple).y : (triple).z)
#define gw_thread_index(dimension) GW_ALONG(threadIdx, dimension)
#define gw_block_size(dimension) GW_ALONG(blockDim, dimension)
#define gw_block_index(dimension) GW_ALONG(blockIdx, dimension)
#define gw_grid_size(dimension) GW_ALONG(gridDim, dimension)

/* The device types that a GPU answers to, as openacc.h numbers them: not_host, nvidia, emulated. */
#ifdef __CUDACC__
#define gw_acc_on_device(type) ((type) == 3 || (type) == 4)
#else
#define gw_acc_on_device(type) ((type) == 3 || (type) == 4 || (type) == 7)
#endif

/* A number below 2^63 / divisor, over the divisor whose gw_reciprocal this is. */
#define gw_divide(number, reciprocal) gw_high_product(2 * (gw_u64)(number), (gw_u64)(reciprocal))

/* fmax and fmin with a bound that is a number. The device's compiler would turn plain comparisons
 * back into those. */
#ifdef __CUDACC__
#define GW_CLAMP(name, test)                                                                       \
    GW_INLINE double name(double value, double bound) {                                            \
        asm("{ .reg .pred keeps; setp." test ".f64 keeps, %0, %1; selp.f64 %0, %0, %1, keeps; }"   \
            : "+d"(value)                                                                          \
            : "d"(bound));                                                                         \
        return value;                                                                              \
    }
GW_CLAMP(gw_at_least, "gt")
GW_CLAMP(gw_at_most, "le")
#else
#define gw_at_least gw_fmax
#define gw_at_most gw_fmin
#endif

GW_INLINE void *gw_global(void *address, const char *message, const char *file, gw_u32 line) {
    if (address == 0) {
        gw_fail(message, file, line, "");
    }
    return address;
}

GW_INLINE gw_u32 gw_thread_in_block(void) {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/* This thread's place in a row of the shared memory that is sized at the launch. */
GW_INLINE void *gw_own_room(gw_u32 start, gw_u32 size) {
    GW_OWN_ROOM(gw_room);
    return gw_room + start + gw_thread_in_block() * size;
}

GW_INLINE gw_u32 gw_block_threads(void) {
    return blockDim.x * blockDim.y * blockDim.z;
}

GW_INLINE gw_u32 gw_lane(void) {
#ifdef __CUDACC__
    return gw_lane_register();
#else
    return gw_thread_in_block() % GW_WARP;
#endif
}

/* The last warp of a block may be short. */
GW_INLINE gw_u32 gw_warp_threads(void) {
    return gw_min_gw_u32(GW_WARP, gw_block_threads() - (gw_thread_in_block() - gw_lane()));
}

GW_INLINE gw_u32 gw_first_lanes(gw_u32 count) {
    return count >= GW_WARP ? ~0U : (1U << count) - 1;
}

GW_INLINE gw_u32 gw_lanes_mask(void) {
    return gw_first_lanes(blockDim.x) << (gw_lane() - threadIdx.x) % GW_WARP;
}

/* The lanes of the warp's workers that have an iteration, if this one and those after it have
 * `remaining` between them. */
GW_INLINE gw_u32 gw_busy_mask(gw_i64 remaining) {
    const gw_u32 lanes = (gw_u32)gw_min_gw_i64(remaining, GW_WARP) * blockDim.x;
    return gw_first_lanes(gw_min_gw_u32(gw_lane() - threadIdx.x + lanes, gw_warp_threads()));
}

GW_INLINE bool gw_is_in_warp(int scope) {
    return scope == GW_LANES && blockDim.y > 1;
}

GW_INLINE void gw_barrier(int scope, gw_u32 mask) {
    if (gw_is_in_warp(scope)) {
        gw_warp_barrier(mask);
    } else {
        gw_block_barrier();
    }
}

/* Gives each thread of the group the first one's value of the variable. */
#define gw_broadcast(scope, mask, variable)                                                        \
    do {                                                                                           \
        GW_SHARED GW_DECLARE_LIKE(gw_sent, variable);                                              \
        if (gw_is_in_warp(scope)) {                                                                \
            gw_shuffle(&(variable), sizeof(variable), mask, gw_lane() - threadIdx.x);              \
            break;                                                                                 \
        }                                                                                          \
        if (gw_thread_in_block() == 0)                                                             \
            gw_sent = (variable);                                                                  \
        gw_block_barrier();                                                                        \
        (variable) = gw_sent;                                                                      \
        gw_block_barrier();                                                                        \
    } while (0)

#define GW_REDUCE_LANES(mask, total, other, combined)                                              \
    _Pragma("unroll") for (gw_u32 gw_distance = GW_WARP / 2; gw_distance > 0; gw_distance /= 2) {  \
        if (gw_distance < blockDim.x) {                                                            \
            (other) = (total);                                                                     \
            gw_shuffle(&(other), sizeof(other), mask, gw_lane() ^ gw_distance);                    \
            (total) = (combined);                                                                  \
        }                                                                                          \
    }

/* The warp's first lane gets the combination of its first `count`. */
#define GW_REDUCE_WARP(count, total, other, combined)                                              \
    _Pragma("unroll") for (gw_u32 gw_distance = GW_WARP / 2; gw_distance > 0; gw_distance /= 2) {  \
        const bool gw_has_partner = gw_lane() + gw_distance < (count);                             \
        (other) = (total);                                                                         \
        gw_shuffle(&(other), sizeof(other), gw_first_lanes(gw_warp_threads()),                     \
                   gw_lane() + (gw_has_partner ? gw_distance : 0));                                \
        if (gw_has_partner)                                                                        \
            (total) = (combined);                                                                  \
    }

/* The block's total has its own place, so the next round may start while it is being read. */
#define GW_REDUCE_BLOCK(total, other, combined)                                                    \
    GW_SHARED GW_DECLARE_LIKE(gw_totals[GW_WARP + 1], total);                                      \
    const gw_u32 gw_warps = (gw_block_threads() + GW_WARP - 1) / GW_WARP;                          \
    GW_REDUCE_WARP(gw_warp_threads(), total, other, combined)                                      \
    if (gw_lane() == 0)                                                                            \
        gw_totals[gw_thread_in_block() / GW_WARP] = (total);                                       \
    gw_block_barrier();                                                                            \
    if (gw_thread_in_block() < GW_WARP) {                                                          \
        (total) = gw_totals[gw_lane() < gw_warps ? gw_lane() : 0];                                 \
        GW_REDUCE_WARP(gw_warps, total, other, combined)                                           \
        if (gw_lane() == 0)                                                                        \
            gw_totals[GW_WARP] = (total);                                                          \
    }                                                                                              \
    gw_block_barrier();                                                                            \
    (total) = gw_totals[GW_WARP]

/* Gives each thread's `total` the combination of all the group's, always in the same order.
 * `combined` is an expression of `total` and `other`. */
#define gw_reduce(scope, mask, total, other, combined)                                             \
    do {                                                                                           \
        if (gw_is_in_warp(scope)) {                                                                \
            GW_REDUCE_LANES(mask, total, other, combined)                                          \
        } else {                                                                                   \
            GW_REDUCE_BLOCK(total, other, combined);                                               \
        }                                                                                          \
    } while (0)

/* Whether this block is the last of the grid to get here. */
GW_INLINE bool gw_arrives_last(gw_u32 *counter, gw_i64 gangs) {
    GW_SHARED bool is_last;
    gw_block_barrier();
    if (gw_thread_in_block() == 0) {
        is_last = gw_count_arrival(counter, gangs);
    }
    gw_block_barrier();
    return is_last;
}

/* A maximum is kept in a word as bits that are ordered as the numbers are. Zero means none yet, and
 * a NaN is passed over. */
GW_INLINE void gw_offer_maximum(gw_u64 *word, double value) {
    const gw_u64 sign = 1ULL << 63;
    gw_u64 bits = 0;
    GW_LIBRARY(memcpy)(&bits, &value, sizeof bits);
    if (!gw_isnan(value)) {
        gw_raise_word(word, (bits & sign) != 0 ? ~bits : bits | sign);
    }
}

/* Leaves the word zero. */
GW_INLINE double gw_take_maximum(gw_u64 *word) {
    const gw_u64 sign = 1ULL << 63;
    const gw_u64 key = *(volatile gw_u64 *)word;
    const gw_u64 bits = (key & sign) != 0 ? key & ~sign : ~key;
    double value = 0;
    GW_LIBRARY(memcpy)(&value, &bits, sizeof bits);
    *word = 0;
    return key == 0 ? -gw_infinity() : value;
}

/* The last act of the last block; see gangway_signal. */
GW_INLINE void gw_announce(gw_u32 *signal) {
    if (signal != 0) {
        gw_block_barrier();
        if (gw_thread_in_block() == 0) {
            gw_host_fence();
            *(volatile gw_u32 *)signal = 1;
        }
    }
}

#include <gangway/warp.h>

#endif
