/* What the lanes of a search do together. The block is one warp, and all of it makes each call. */
#ifndef GANGWAY_WARP_H
#define GANGWAY_WARP_H

#define GW_ALL_LANES (~0U)
#define gw_whole_warp_barrier() gw_warp_barrier(GW_ALL_LANES)
#define gw_take_from_lane(variable, lane)                                                          \
    gw_shuffle(&(variable), sizeof(variable), GW_ALL_LANES, lane)

GW_INLINE gw_u32 gw_from_lane(gw_u32 value, gw_u32 lane) {
    gw_take_from_lane(value, lane);
    return value;
}

#define gw_last_lane(value) gw_from_lane(value, GW_WARP - 1)

#ifdef __CUDACC__

/* The shuffle tells the device's compiler that the lanes agree, so that what follows from this
 * number can stay in the registers that they share. */
#define gw_own_warp() gw_from_lane(threadIdx.y, 0)
#define gw_vote(holds) __ballot_sync(GW_ALL_LANES, holds)
#define gw_leading_zeros __clz
#define gw_lane_bit(lane) __funnelshift_lc(0U, 1U, lane) /* 0 for a lane beyond the warp */

/* The device's compiler would work an address out again at each use, to save registers. It cannot
 * see through these. From cc90, even a constant one in shared memory takes three instructions. */
GW_INLINE void *gw_settled_address(void *address) {
    asm volatile("" : "+l"(address));
    return address;
}

GW_INLINE void *gw_settled_shared(void *shared) {
    return __cvta_shared_to_generic(gw_from_lane((gw_u32)__cvta_generic_to_shared(shared), 0));
}

/* The bits that any lane sets. */
GW_INLINE gw_u32 gw_merge_bits(gw_u32 bits) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(GW_ALL_LANES, bits);
#else
    for (gw_u32 distance = 1; distance < GW_WARP; distance *= 2) {
        bits |= gw_from_lane(bits, gw_lane() ^ distance);
    }
    return bits;
#endif
}

GW_INLINE gw_u32 gw_lanes_below(void) {
    gw_u32 lanes;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
    return lanes;
}

/* The sum over this lane and those below it. The shuffle itself says whether it found a lane. */
GW_INLINE gw_u32 gw_running_sum(gw_u32 value) {
#pragma unroll
    for (gw_u32 distance = 1; distance < GW_WARP; distance *= 2) {
        asm volatile("{ .reg .u32 other; .reg .pred exists;"
                     "shfl.sync.up.b32 other|exists, %0, %1, 0, -1;"
                     "@exists add.u32 %0, %0, other; }"
                     : "+r"(value)
                     : "r"(distance));
    }
    return value;
}

#else

#define gw_own_warp() threadIdx.y
#define gw_vote(holds) gw_merge_bits((gw_u32)(holds) << gw_lane())
#define gw_leading_zeros(bits) ((bits) == 0 ? GW_WARP : __builtin_clz(bits))
#define gw_lane_bit(lane) ((lane) < GW_WARP ? 1U << (lane) : 0)
#define gw_settled_address(address) (address)
#define gw_settled_shared(shared) (shared)
#define gw_lanes_below() gw_first_lanes(gw_lane())

enum { GW_SEARCHING_WARPS = 2 }; /* in a block */

/* Each shuffle would switch among all the lanes, so they meet in memory instead. Two rounds' values
 * have their own places, as a lane may come to the next while another still reads. */
GW_INLINE gw_u32 gw_gather_lanes(gw_u32 value, gw_u32 count, bool adds) {
    GW_SHARED gw_u32 rounds[GW_SEARCHING_WARPS][2][GW_WARP];
    GW_SHARED gw_u32 turns[GW_SEARCHING_WARPS][GW_WARP];
    gw_u32 *values = rounds[gw_own_warp()][turns[gw_own_warp()][gw_lane()]++ % 2];
    values[gw_lane()] = value;
    gw_whole_warp_barrier();
    gw_u32 result = 0;
    for (gw_u32 lane = 0; lane < count; lane++) {
        result = adds ? result + values[lane] : result | values[lane];
    }
    return result;
}

#define gw_merge_bits(bits) gw_gather_lanes(bits, GW_WARP, false)
#define gw_running_sum(value) gw_gather_lanes(value, gw_lane() + 1, true)

#endif

#endif
