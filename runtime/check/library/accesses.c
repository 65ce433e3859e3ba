/* The hooks that gcc calls for each load and store of code that it compiles with -fsanitize=thread.
 * No sanitizer is linked. */
#include "check/library/hooks.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

THREAD_LOCAL HostView *host_views;

static pthread_key_t thread_exit;

static void drop_views(void *views) {
    host_views = NULL;
    munmap(views, VIEW_COUNT * sizeof(HostView));
}

__attribute__((constructor)) static void start(void) {
    pthread_key_create(&thread_exit, drop_views);
    gangway_attach_checker(find_line);
}

void ask_checker(Address code, Address start, size_t size, HostAction action) {
    if (size == 0 || gangway_check_version == 0)
        return;
    const int error = errno;
    if (!host_views) {
        void *views = mmap(NULL, VIEW_COUNT * sizeof(HostView), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        host_views = views == MAP_FAILED ? NULL : views;
        pthread_setspecific(thread_exit, host_views);
    }
    HostView spare;
    gangway_check_host(host_views ? &host_views[view_number(code)] : &spare, code, start, size,
                       action);
    errno = error;
}

#define QUICK static inline __attribute__((always_inline))

/* Of bytes in one cell. */
QUICK bool settle(const HostView *view, size_t offset, size_t size, HostAction action) {
    Cell *cell = &view->cells[offset >> view->shift];
    const uint8_t mask = mask_of(offset, size, view->shift);
    if (action == HOST_LOADS)
        return is_plainly_current(cell, mask, gangway_check_site_kinds);
    __builtin_memmove(view->snapshot + offset, view->device + offset, size);
    note_host_store(cell, mask, view->site);
    return true;
}

QUICK bool settle_all(const HostView *view, size_t offset, size_t size, HostAction action) {
    if (size <= 8 && lies_in_one_cell(offset, size, view->shift))
        return settle(view, offset, size, action);
    if ((offset | size) % 4 != 0)
        return false;
    for (size_t done = 0; done < size; done += 4)
        if (!settle(view, offset + done, 4, action))
            return false;
    return true;
}

QUICK void watch(Address code, const volatile void *address, size_t size, HostAction action) {
    const Address start = (Address)address;
    const HostView *view = view_for(code, start, size);
    if (!view || (view->cells && !settle_all(view, start - view->origin, size, action)))
        ask_checker(code, start, size, action);
}

#define HOOK(Result, name, ...)                                                                    \
    EXPORTED Result __tsan_##name(__VA_ARGS__);                                                    \
    Result __tsan_##name(__VA_ARGS__)

#define ACCESS(name, size, action)                                                                 \
    HOOK(void, name, void *address) {                                                              \
        watch(CALLER, address, size, action);                                                      \
    }

#define ACCESSES(size)                                                                             \
    ACCESS(read##size, size, HOST_LOADS)                                                           \
    ACCESS(write##size, size, HOST_STORES)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

HOOK(void, read_range, void *address, size_t size) {
    watch(CALLER, address, size, HOST_LOADS);
}

HOOK(void, write_range, void *address, size_t size) {
    watch(CALLER, address, size, HOST_STORES);
}

HOOK(void, vptr_update, void **place, void *value) {
    (void)value;
    watch(CALLER, (void *)place, sizeof *place, HOST_STORES);
}

HOOK(void, init, void) {
}

HOOK(void, func_entry, void *caller) {
    (void)caller;
}

/* Checked code keeps frame pointers, so this frame holds the address of the one that ends. */
HOOK(void, func_exit, void) {
    if (!gangway_check_stack_mark)
        return;
    const Address frame = *(const Address *)__builtin_frame_address(0);
    if (gangway_check_stack_mark < frame)
        gangway_check_return(frame);
}

/* ---- Atomic operations, which the hooks must also carry out. All get the strongest order. ---- */

/* NOLINTBEGIN(readability-non-const-parameter): the built-in functions store through them */
#define CHANGE(bits, Word, name, operation)                                                        \
    HOOK(Word, atomic##bits##_##name, volatile Word *place, Word value, int order) {               \
        (void)order;                                                                               \
        watch(CALLER, place, sizeof value, HOST_LOADS);                                            \
        watch(CALLER - 1, place, sizeof value, HOST_STORES);                                       \
        return operation(place, value, __ATOMIC_SEQ_CST);                                          \
    }

#define EXCHANGE(bits, Word, name)                                                                 \
    HOOK(int, atomic##bits##_##name, volatile Word *place, Word *expected, Word value, int order,  \
         int failure_order) {                                                                      \
        (void)order;                                                                               \
        (void)failure_order;                                                                       \
        watch(CALLER, place, sizeof value, HOST_LOADS);                                            \
        watch(CALLER - 1, place, sizeof value, HOST_STORES);                                       \
        return __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_SEQ_CST,        \
                                           __ATOMIC_SEQ_CST);                                      \
    }

#define ATOMICS(bits, Word)                                                                        \
    HOOK(Word, atomic##bits##_load, const volatile Word *place, int order) {                       \
        (void)order;                                                                               \
        watch(CALLER, place, sizeof *place, HOST_LOADS);                                           \
        return __atomic_load_n(place, __ATOMIC_SEQ_CST);                                           \
    }                                                                                              \
    HOOK(void, atomic##bits##_store, volatile Word *place, Word value, int order) {                \
        (void)order;                                                                               \
        watch(CALLER, place, sizeof value, HOST_STORES);                                           \
        __atomic_store_n(place, value, __ATOMIC_SEQ_CST);                                          \
    }                                                                                              \
    CHANGE(bits, Word, exchange, __atomic_exchange_n)                                              \
    CHANGE(bits, Word, fetch_add, __atomic_fetch_add)                                              \
    CHANGE(bits, Word, fetch_sub, __atomic_fetch_sub)                                              \
    CHANGE(bits, Word, fetch_and, __atomic_fetch_and)                                              \
    CHANGE(bits, Word, fetch_or, __atomic_fetch_or)                                                \
    CHANGE(bits, Word, fetch_xor, __atomic_fetch_xor)                                              \
    CHANGE(bits, Word, fetch_nand, __atomic_fetch_nand)                                            \
    EXCHANGE(bits, Word, compare_exchange_strong)                                                  \
    EXCHANGE(bits, Word, compare_exchange_weak)

__extension__ typedef unsigned __int128 Wide;

ATOMICS(8, uint8_t)
ATOMICS(16, uint16_t)
ATOMICS(32, uint32_t)
ATOMICS(64, uint64_t)
ATOMICS(128, Wide) /* NOLINT(clang-diagnostic-atomic-alignment) */
/* NOLINTEND(readability-non-const-parameter) */

HOOK(void, atomic_thread_fence, int order) {
    (void)order;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

HOOK(void, atomic_signal_fence, int order) {
    (void)order;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
