/* The calls and descriptors between the runtime and code that is compiled with -acc=check or
 * -gpu=autocompare. As with interface.h, whose version covers it, a released part never changes. */
#ifndef GANGWAY_WATCH_H
#define GANGWAY_WATCH_H

#include <gangway/interface.h>

typedef enum {
    GANGWAY_ACCESS_LOADS = 1,
    GANGWAY_ACCESS_STORES = 2,
    GANGWAY_ACCESS_ATOMIC = 4,
    GANGWAY_ACCESS_UPDATES = 8,   /* a load in a statement that stores to the same place */
    GANGWAY_ACCESS_ANCHORED = 16, /* its base is the one that its data was mapped with */
    GANGWAY_ACCESS_IN_FORTRAN = 32,
} GangwayAccessFlag;

/* One place in the source where device code touches memory. An element is shown as `name`, its
 * subscripts and `suffix`. */
typedef struct {
    const char *file;
    uint32_t line;
    uint32_t flags; /* a set of GangwayAccessFlag */
    const char *name, *suffix;
    /* A letter for each scalar in it: f and d are reals; b, h, i and l are integers of 1, 2, 4 and
     * 8 bytes; a dot is a byte of padding. Empty if it is only known as bytes. */
    const char *layout;
    int64_t size;
    int64_t extent; /* of the private variable at its base, or 0 */
    int64_t rank;
    void *runtime[14]; /* the runtime's; zeros at first */
} GangwayAccess;

/* These two give the address, or null if the access must go through gangway_check_access. `value`
 * is null, or what is about to be stored. */
void *gangway_check_load(GangwayAccess *access, const void *base, void *address);
void *gangway_check_store(GangwayAccess *access, const void *base, void *address,
                          const void *value);

/* Gives the address to use. `shape` has the bytes from the base to the first element, the size of
 * an element, and for each subscript its lower bound and its stride in elements. */
void *gangway_check_access(GangwayAccess *access, const void *base, void *address, int64_t bytes,
                           const void *value, const int64_t *shape);

/* An access to a scalar that is shared by the source's rules, and of which the compiler gave each
 * iteration a copy. One that neither loads nor stores makes the copy. `key` tells them apart. */
void gangway_check_scalar(GangwayAccess *access, uint32_t key);

typedef enum {
    GANGWAY_LIFE_SCALAR,
    GANGWAY_LIFE_ARRAY, /* is filled with poison */
    GANGWAY_LIFE_HEAP,  /* all gangs share it */
} GangwayLife;

/* Some memory of the kernel's own begins a new life. */
void gangway_check_birth(void *address, int64_t bytes, uint32_t life);

typedef struct {
    const char *file;
    uint32_t line;
    bool is_for_gangs;      /* so its iterations may share a gang's private data */
    const char *indices[3]; /* the innermost of its nest; the rest are null */
} GangwayLoop;

/* A checked kernel has one thread in each gang, which runs its iterations in order. */
void gangway_check_gang(void);
void gangway_check_loop(const GangwayLoop *loop);
void gangway_check_iteration(int64_t first, int64_t second, int64_t third);
void gangway_check_reduction(const void *address, int64_t bytes); /* in each iteration */
void gangway_check_loop_end(void);
void gangway_check_arrival(void); /* what follows comes after all that earlier gangs did */

/* The compiler supplied a clause. */
void gangway_check_inference(const char *file, uint32_t line, const char *clause, bool is_fault);

typedef enum {
    GANGWAY_FETCH_HOST,
    GANGWAY_FETCH_DEVICE,  /* if it is present */
    GANGWAY_FETCH_NOTHING, /* but a result may go there */
} GangwayFetch;

/* Which value of a scalar a construct's entry takes for its kernels. */
void gangway_check_value(GangwayRegion *region, const char *name, const void *address, int64_t size,
                         uint32_t fetch);

/* From a module's constructor. */
void gangway_use_checker(const GangwayModule *module);
void gangway_use_comparison(const GangwayModule *module);

/* Says whether the CPU is to run the next kernel first. If so the region acts as a CPU's until
 * gangway_launch_cpu, and gangway_launch then compares. `obstacle` is null, or says why not. */
bool gangway_compare_next(GangwayRegion *region, const char *obstacle, bool calls_elsewhere);

/* While this is set, CPU code has device addresses, and these two lead it to copies. */
extern __thread bool gangway_is_comparing __attribute__((tls_model("initial-exec")));
void *gangway_compare_cached(GangwayAccess *access, void *address);
void *gangway_compare_access(GangwayAccess *access, const void *base, void *address, int64_t bytes,
                             const int64_t *shape);
void *gangway_compare_global(void *host);
__attribute__((noreturn)) void gangway_compare_give_up(const char *reason, bool allocates);

/* ---- For generated code ---- */

#define GW_TEXT(text) ((const char *)(text))

#define GW_ACCESS(flags, file, line, name, suffix, layout, size, extent, rank)                     \
    static GangwayAccess gw_access = {                                                             \
        GW_TEXT(file),   line, flags,  GW_TEXT(name), GW_TEXT(suffix),                             \
        GW_TEXT(layout), size, extent, rank}

/* `address` may mention gw_watch_base(), so that the base is worked out once. */
#define gw_watch_base() gw_base
#define GW_WATCH(quick, slow, flags, file, line, name, suffix, layout, size, extent, rank, base,   \
                 address, bytes, value, ...)                                                       \
    ({                                                                                             \
        GW_ACCESS(flags, file, line, name, suffix, layout, size, extent, rank);                    \
        void *const gw_base = (void *)(base);                                                      \
        void *const gw_at = (void *)(address);                                                     \
        const int64_t gw_bytes = (bytes);                                                          \
        void *const gw_to = gw_bytes == (size) ? quick(flags, value) : 0;                          \
        __builtin_expect(gw_to != 0, 1) ? gw_to : slow(value, ((const int64_t[]){__VA_ARGS__}));   \
    })

#define GW_CHECK_QUICKLY(flags, value)                                                             \
    ((flags)&GANGWAY_ACCESS_STORES ? gangway_check_store(&gw_access, gw_base, gw_at, value)        \
                                   : gangway_check_load(&gw_access, gw_base, gw_at))
#define GW_CHECK_SLOWLY(value, shape)                                                              \
    gangway_check_access(&gw_access, gw_base, gw_at, gw_bytes, value, shape)
#define gw_check_access(...) GW_WATCH(GW_CHECK_QUICKLY, GW_CHECK_SLOWLY, __VA_ARGS__)

#define GW_COMPARE_QUICKLY(flags, value)                                                           \
    (gangway_is_comparing ? gangway_compare_cached(&gw_access, gw_at) : gw_at)
#define GW_COMPARE_SLOWLY(value, shape)                                                            \
    (gangway_is_comparing ? gangway_compare_access(&gw_access, gw_base, gw_at, gw_bytes, shape)    \
                          : gw_at)
#define gw_compare_access(...) GW_WATCH(GW_COMPARE_QUICKLY, GW_COMPARE_SLOWLY, __VA_ARGS__)

#define gw_check_scalar(flags, file, line, name, key, value)                                       \
    ({                                                                                             \
        GW_ACCESS(flags, file, line, name, "", "", 0, 0, 0);                                       \
        gangway_check_scalar(&gw_access, key);                                                     \
        value;                                                                                     \
    })

#define gw_check_loop(file, line, is_for_gangs, first, second, third)                              \
    ({                                                                                             \
        static const GangwayLoop gw_loop = {                                                       \
            GW_TEXT(file), line, is_for_gangs, {GW_TEXT(first), GW_TEXT(second), GW_TEXT(third)}}; \
        gangway_check_loop(&gw_loop);                                                              \
    })

#define gw_check_birth gangway_check_birth
#define gw_check_gang gangway_check_gang
#define gw_check_iteration gangway_check_iteration
#define gw_check_reduction gangway_check_reduction
#define gw_check_loop_end gangway_check_loop_end
#define gw_check_arrival gangway_check_arrival
#define gw_check_inference(file, line, clause, is_fault)                                           \
    gangway_check_inference(GW_TEXT(file), line, GW_TEXT(clause), is_fault)
#define gw_check_value(name, address, size, fetch)                                                 \
    gangway_check_value(region, GW_TEXT(name), address, size, fetch)

#define gw_compare_next(obstacle, calls_elsewhere)                                                 \
    gangway_compare_next(region, GW_TEXT(obstacle), calls_elsewhere)
#define gw_is_comparing() gangway_is_comparing
#define gw_compare_global(host) (gangway_is_comparing ? gangway_compare_global(host) : (host))
#define gw_compare_give_up(reason, allocates) gangway_compare_give_up(GW_TEXT(reason), allocates)

#define GW_WATCH_MODULE(use)                                                                       \
    __attribute__((constructor(101))) static void gw_watch(void) {                                 \
        use(&gw_module);                                                                           \
    }

#endif
