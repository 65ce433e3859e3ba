/* The primitives of gpu.h for the emulated GPU, which compiles a GPU's very text as C. */
#ifndef GANGWAY_ON_EMULATOR_H
#define GANGWAY_ON_EMULATOR_H

#define threadIdx gangway_emulated.thread
#define blockIdx gangway_emulated.block
#define blockDim gangway_emulated.block_size
#define gridDim gangway_emulated.grid_size

#define GW_SHARED static __thread
#define GW_OWN_ROOM(name) gw_u8 *name = gangway_emulated_room()
#define GW_EXPORTED
#define GW_EXPORTED_WEAK __attribute__((weak))
/* Zeroed data may be guarded; see -gpu=managed. */
#define GW_SLOT(name) GW_HIDDEN __attribute__((section(".data"))) void *name
#define GW_CAN_START_EARLY(name)
#define GW_KERNEL(name, Arguments, threads, blocks) GW_HIDDEN void name(const void *gw_given)
#define GW_ENTER(Arguments) const Arguments *gw_arguments = gw_given

/* Other threads of the block run during these calls, and the C compiler must not assume that they
 * leave this file's shared memory alone. */
#define GW_YIELDING(call)                                                                          \
    do {                                                                                           \
        __asm__ volatile("" ::: "memory");                                                         \
        call;                                                                                      \
        __asm__ volatile("" ::: "memory");                                                         \
    } while (0)
#define gw_opaque(value) (value)
GW_INLINE void gw_raise_word(gw_u64 *word, gw_u64 value) {
    gw_u64 old = 0;
    gw_atomic_update(old, word, old > value ? old : value);
}

#define gw_host_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define gw_block_barrier() GW_YIELDING(gangway_emulated_block_barrier())
#define gw_warp_barrier(mask) GW_YIELDING(gangway_emulated_warp_barrier(mask))
#define gw_high_product(left, right) ((gw_u64)(((gw_u128)(left) * (right)) >> 64))

/* Replaces the value by that of another lane. */
GW_INLINE void gw_shuffle(void *value, size_t size, gw_u32 mask, gw_u32 lane) {
    for (size_t done = 0; done < size; done += 8) {
        gw_u64 word = 0;
        __builtin_memcpy(&word, (char *)value + done, size < 8 ? size : 8);
        word = gangway_emulated_shuffle(mask, word, lane);
        __builtin_memcpy((char *)value + done, &word, size < 8 ? size : 8);
    }
}

#endif
