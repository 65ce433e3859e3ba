/* The calls and descriptors between generated code and the runtime. Objects that users keep depend
 * on every layout and meaning here: a released interface only grows, by new functions and flags.
 * This header includes nothing but <stdint.h> and its kin, so that generated code compiles fast. */
#ifndef GANGWAY_INTERFACE_H
#define GANGWAY_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GANGWAY_INTERFACE_VERSION = 1 };

typedef enum {
    GANGWAY_TARGET_GPU = 1,
    GANGWAY_TARGET_MULTICORE = 2,
    GANGWAY_TARGET_HOST = 4,
    GANGWAY_TARGET_EMULATED = 8,
} GangwayTarget;

typedef struct {
    const char *file;
    const char *function;
    int32_t line;
    int32_t loop_line; /* of the outermost host loop round it in its function, or 0 */
} GangwaySource;

/* ---- Modules: one for each object file ---- */

typedef struct {
    uint32_t architecture; /* 90 for cc90 */
    uint32_t is_ptx;       /* zero-terminated text, else a cubin */
    const void *data;      /* null ends a list. Modules joined by the link share their images. */
} GangwayImage;

typedef enum {
    GANGWAY_VARIABLE,
    GANGWAY_VARIABLE_WITH_POINTERS,
    GANGWAY_HEAP_SHIFT, /* this and the next are no variables; see managed.h */
    GANGWAY_WINDOWS,
} GangwayRole;

/* A static host variable that routines use. Device code reaches it through a pointer, which the
 * runtime keeps at the variable's device address, or null while it is absent. A GPU image that has
 * the pointer calls it `slot_name`; the emulated GPU's is `emulated_slot`. */
typedef struct {
    const char *name;
    void *const *address; /* where its host address is kept */
    const char *slot_name;
    void **emulated_slot;
    uint32_t role; /* a GangwayRole */
} GangwayGlobal;

typedef struct {
    uint32_t version; /* GANGWAY_INTERFACE_VERSION */
    uint32_t targets; /* a set of GangwayTarget */
    const char *file;
    const GangwayImage *images; /* or null */
    const GangwayGlobal *globals;
    uint32_t global_count;
    void *state; /* the runtime's; null at first */
} GangwayModule;

/* From a constructor of priority 101, and the matching destructor. The device types on offer are
 * those that every registered module was built for. */
void gangway_register(GangwayModule *module);
void gangway_unregister(GangwayModule *module);

/* From the same constructor, under -gpu=managed, pinned and deepcopy. They are in libgangway_heap,
 * which replaces malloc, and they hold for the whole process. */
void gangway_use_managed_memory(void);
void gangway_use_pinned_memory(void);
void gangway_use_heap_blocks(void);

/* ---- Regions: one execution of one directive ---- */

enum { GANGWAY_ASYNC_NOVAL = -1, GANGWAY_ASYNC_SYNC = -2, GANGWAY_ASYNC_DEFAULT = -3 };

typedef enum {
    GANGWAY_COMPUTE,
    GANGWAY_DATA,
    GANGWAY_ENTER_DATA,
    GANGWAY_EXIT_DATA,
    GANGWAY_UPDATE,
    GANGWAY_HOST_DATA,
    GANGWAY_WAIT,
} GangwayConstruct;

typedef enum {
    GANGWAY_REGION_ON_HOST = 1,    /* if(false) or self(true): the host device, on this thread */
    GANGWAY_REGION_SKIPS_WAIT = 2, /* its end need not wait for kernels; see gangway_settle */
    GANGWAY_REGION_FINALIZES = 4,
    GANGWAY_REGION_IF_PRESENT = 8,
    GANGWAY_REGION_KEEPS = 64, /* its data may stay on the device; see gangway_hoist */
    /* For reports: which compute construct it is, and the second half of a data construct. */
    GANGWAY_REGION_KERNELS = 256,
    GANGWAY_REGION_SERIAL = 512,
    GANGWAY_REGION_CLOSES = 1024,
} GangwayRegionFlag;

/* Lives on the caller's stack, from gangway_begin to gangway_end. */
typedef struct {
    const GangwaySource *source;
    uint32_t target;   /* the GangwayTarget that runs it */
    int32_t cores;     /* CPU threads that a launch may use; 1 on the host device */
    void *runtime[14]; /* the runtime's */
} GangwayRegion;

void gangway_begin(GangwayRegion *region, const GangwaySource *source, GangwayConstruct construct,
                   uint32_t flags, int64_t async);

/* Orders the region after these queues (none: all) of a device (-1: the current one). */
void gangway_wait(GangwayRegion *region, int64_t device_number, const int64_t *queues,
                  size_t count);

/* Unless it is asynchronous, waits for the region's work. One that skips its wait still waits for
 * whatever reads or writes host memory. */
void gangway_end(GangwayRegion *region);

/* Waits for this thread's work whose wait was skipped; nearly free if there is none. All queues
 * and runtime calls are ordered after such work anyway. */
void gangway_settle(void);

/* The first comes before a call, and says that the caller will settle. The second comes before the
 * callee's return, and settles unless the first was called for it. */
void gangway_defer(void);
void gangway_end_deferral(void);

/* Whether the current device is a GPU, real or emulated: chooses between device_type clauses. */
int gangway_on_gpu(void);

/* Its argument. A pure Fortran procedure has no other way to an address. */
int64_t gangway_address(const void *variable);

/* A local variable ends: whatever dynamic counts alone keep of it leaves each device, uncopied. */
void gangway_abandon(int64_t address, int64_t bytes);

typedef enum { GANGWAY_INIT, GANGWAY_SHUTDOWN, GANGWAY_SET } GangwayControl;

/* Each pointer is null where its clause is absent. */
void gangway_control(const GangwaySource *source, GangwayControl control,
                     const int64_t *device_type, const int64_t *device_number,
                     const int64_t *default_async);

/* ---- Data ---- */

typedef enum {
    GANGWAY_COPY,
    GANGWAY_COPYIN,
    GANGWAY_COPYOUT,
    GANGWAY_CREATE,
    GANGWAY_PRESENT,
    GANGWAY_NO_CREATE,
    GANGWAY_DELETE,
    GANGWAY_DEVICEPTR, /* nothing to do */
    GANGWAY_ATTACH,
    GANGWAY_DETACH,
    GANGWAY_UPDATE_SELF,
    GANGWAY_UPDATE_DEVICE,
    GANGWAY_USE_DEVICE,
    GANGWAY_DEVICE_RESIDENT,
    GANGWAY_LINK,
} GangwayAction;

typedef enum {
    GANGWAY_DATA_ZEROES = 1,
    GANGWAY_DATA_ALWAYS_IN = 2,
    GANGWAY_DATA_ALWAYS_OUT = 4,
    GANGWAY_DATA_CAPTURES = 8,
    /* The compiler chose it. A device address needs no action. Where part of the range is present
     * and the item is a whole object or unsure, that mapping serves. */
    GANGWAY_DATA_IMPLICIT = 16,
    GANGWAY_DATA_WHOLE_OBJECT = 32,
    /* The range may reach past the user's object: only pages that can be read are copied in, and
     * only bytes that the device changed are copied out. */
    GANGWAY_DATA_UNSURE = 64,
    GANGWAY_DATA_UNWRITTEN = 1024, /* no kernel of the construct stores through its name */
    /* A member of a common block. Neighbours that one directive maps are neighbours on the device,
     * so a variable of another procedure may span them. */
    GANGWAY_DATA_COMMON = 2048,
} GangwayDataFlag;

typedef struct {
    int64_t first, length;
    int64_t stride;      /* bytes */
    int64_t is_indirect; /* its elements are pointers, to which the next range applies */
} GangwayRange;

/* Where a record type has pointers. */
typedef struct GangwayLayout GangwayLayout;

typedef enum {
    GANGWAY_MEMBER_RECORD,      /* inside this one; `target` is its layout */
    GANGWAY_MEMBER_HEAP,        /* a pointer, whose target is the heap block that it points into */
    GANGWAY_MEMBER_ALLOCATABLE, /* as gfortran has it: a pointer, or with a rank a descriptor */
    GANGWAY_MEMBER_POINTER,     /* likewise */
} GangwayMemberKind;

typedef struct {
    const char *name;
    uint32_t kind, rank;
    int64_t offset, count;       /* of an array of such members, or 1 */
    int64_t target_size;         /* of one element */
    const GangwayLayout *target; /* null if the elements have no pointers */
    uint64_t key;                /* names it in all files; 0: always followed */
} GangwayMember;

struct GangwayLayout {
    int64_t size;
    int64_t member_count;
    const GangwayMember *members;
};

typedef enum { GANGWAY_ROOT_SCALAR, GANGWAY_ROOT_ARRAY, GANGWAY_ROOT_POINTER } GangwayRoot;

/* What device code can reach from some records. */
typedef struct {
    const GangwayLayout *layout;
    const uint64_t *keys; /* of the members that it follows */
    int64_t key_count;
    uint32_t root;            /* a GangwayRoot */
    bool takes_program_keys;  /* also all that gangway_follows has been given */
    bool has_extensions;      /* an element may be larger than its layout */
    bool is_fortran, is_deep; /* for messages */
} GangwayReach;

/* From a constructor: the members that the device code of a module follows. */
void gangway_follows(const uint64_t *keys, size_t count);

/* After gangway_enter: if a kernel of the region follows a pointer from this host address to memory
 * that is not present, the program ends with the pointer's path. A Fortran array's first subscript
 * and its stride in elements are for that; the stride is 0 unless it has one dimension. */
void gangway_check_reach(GangwayRegion *region, const char *name, const void *root, int64_t lower,
                         int64_t stride, const GangwayReach *reach);

/* A section that is not contiguous is mapped as its whole span, but only its own bytes are copied
 * out or updated. An empty one does nothing. With an element_size of 0, the item is whichever
 * mapping `base` leads to (see gangway_translate). */
typedef struct {
    const char *name;
    uint32_t action; /* a GangwayAction */
    uint32_t flags;  /* a set of GangwayDataFlag */
    void *base;
    void **pointer; /* attached if it is itself present; may be null */
    int64_t element_size;
    const GangwayRange *ranges; /* slowest first */
    int64_t rank;
    const char *unknown_extent; /* if not null: why the compiler could infer no section */
    void *device_base;          /* set on entry and by use_device: `base` as the device sees it */
    void *state;                /* the runtime's, from entry to exit; null at first */
    /* Bytes after `pointer` that hold its target's bounds, and are copied when it is attached. */
    int64_t descriptor_size;
    /* If not null, the item stands for the targets that its records lead to, and follows the item
     * for the records. With an element_size of 0 it stands for the heap block at `base` too. */
    const GangwayReach *reach;
} GangwayData;

/* All the items of one directive at once, in any order. Those that overlap or share a base become
 * one mapping, and pointers are attached once all are present. Compute and data constructs change
 * the structured count, the others the dynamic one. */
void gangway_enter(GangwayRegion *region, GangwayData *items, size_t count);
void gangway_exit(GangwayRegion *region, GangwayData *items, size_t count);
void gangway_update(GangwayRegion *region, GangwayData *items, size_t count);
void gangway_use_device(GangwayRegion *region, GangwayData *items, size_t count);

/* Round a host_data construct; the second takes what the first returns. */
int64_t gangway_begin_host_data(void);
void gangway_end_host_data(int64_t begun);

/* The two halves of a data construct are separate regions. gangway_hold enters a copy of the
 * items; gangway_release exits them, on the device that they were entered on, and frees it. */
void *gangway_hold(GangwayRegion *region, const GangwayData *items, size_t count);
void gangway_release(GangwayRegion *region, void *held);

/* While a thread is keeping, the data of its regions with GANGWAY_REGION_KEEPS stays on the device
 * and is not copied back. All the host code that it runs must then announce each access that may
 * reach an array or record. A negative size stands for all memory. */
typedef enum {
    GANGWAY_HOIST_KEEP, /* begins keeping, unless it has begun; `address` names the procedure */
    GANGWAY_HOIST_END,  /* as HOME, if this procedure began it */
    GANGWAY_HOIST_HOME, /* ends keeping, and brings all data home */
    GANGWAY_HOIST_READS,
    GANGWAY_HOIST_WRITES,
    GANGWAY_HOIST_PASSES, /* an argument; with a negative size it may be a copy: as HOME */
    /* Added to READS or WRITES: regions may run before the access, so the bytes are not kept until
     * the next KEEP of the procedure that began. */
    GANGWAY_HOIST_PINS = 8,
} GangwayHoistAction;

void gangway_hoist(int64_t action, int64_t address, int64_t size);

/* Tells Fortran whether it passes an array where it is, or a copy. */
int64_t gangway_address_of(const void *array);

/* Static data that is present on every device from its first use. Copies the items. */
void gangway_declare(const GangwaySource *source, const GangwayData *items, size_t count);

/* On a device that shares the host's memory, the next five deal in host addresses. */

typedef enum {
    GANGWAY_MAY_WRITE = 1,  /* a kernel may store through the result */
    GANGWAY_MUST_EXIST = 2, /* absent data is an error, unless the pointer is null */
    GANGWAY_LEADS_ON = 4,   /* a kernel may load pointers through the result */
} GangwayUse;

/* A host pointer as a device address: through a mapping that was made with this base (a section
 * a[5:n] does not hold the byte at a), else one that holds the byte, else one that ends there.
 * A device address, or a pointer to absent data, comes back as it is. */
void *gangway_translate(GangwayRegion *region, const char *name, const void *host, uint32_t use);

/* The reverse; an address in no mapping comes back as it is. */
void *gangway_translate_back(GangwayRegion *region, const void *device);

/* The device address of a scalar, or null if it is absent. */
void *gangway_find(GangwayRegion *region, const void *host, size_t size, uint32_t use);

/* Gives the value that device code would read from the counterpart of this address, with an
 * attached pointer in its host form: the host's own value if the data is absent, and zeros for an
 * address in the first page. `address` may also be a device address. A loop bound is the host's
 * value unless the device may have written the data since they last agreed. Repeated calls cost no
 * transfer while nothing can have changed the data. */
void gangway_peek(GangwayRegion *region, void *value, const void *address, size_t size,
                  bool is_bound);

/* Stores the value in the device's copy if there is one, else in the host's. */
void gangway_poke(GangwayRegion *region, void *host, const void *value, size_t size);

/* ---- Kernels ---- */

typedef void GangwayEmulatedEntry(const void *arguments);
typedef void GangwayCpuEntry(const void *arguments, int64_t gang, int64_t gangs);

typedef enum {
    GANGWAY_KERNEL_COOPERATES = 1, /* has barriers or shuffles */
    GANGWAY_KERNEL_PRINTS = 2,
    GANGWAY_KERNEL_ALLOCATES = 4, /* calls malloc */
    GANGWAY_KERNEL_WRITES_ANYWHERE =
        8, /* stores through pointers that it loads or is not told of */
    /* What the construct does with pointers in memory. */
    GANGWAY_KERNEL_LOADS_POINTERS = 16,
    GANGWAY_KERNEL_STORES_POINTERS = 32,
    GANGWAY_KERNEL_FOLLOWS_CHAINS = 64,         /* loads them through pointers that it loaded */
    GANGWAY_KERNEL_READS_GLOBAL_POINTERS = 128, /* loads them from the variables of routines */
    GANGWAY_KERNEL_TRANSLATES = 256,            /* expects host values there: -gpu=managed */
    GANGWAY_KERNEL_IS_UNEVEN = 512,             /* its CPU gangs may differ much in their work */
    GANGWAY_KERNEL_IS_BRIEF = 1024,             /* its threads run no loops or calls */
} GangwayKernelFlag;

typedef struct {
    GangwayModule *module;
    GangwaySource source;
    const char *name; /* in the module's images */
    GangwayEmulatedEntry *emulated;
    uint32_t flags;
    void *state; /* the runtime's; null at first */
} GangwayKernel;

typedef struct {
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t shared_bytes;
    uint32_t workers, vector_length; /* for reports */
} GangwayShape;

/* How many blocks of this many threads the GPU runs at once. */
int64_t gangway_resident_blocks(GangwayRegion *region, GangwayKernel *kernel, int64_t threads);

/* The bytes of shared memory in one multiprocessor. */
int64_t gangway_shared_memory(GangwayRegion *region);

/* The bytes from this device address to the end of its mapping or allocation; 0 if unknown. */
int64_t gangway_bytes_after(GangwayRegion *region, const void *device);

/* Whether two device pointers are sure to lead to different objects. Each comes with the host's
 * pointer that it was translated from. */
bool gangway_are_apart(GangwayRegion *region, const void *one, const void *one_on_host,
                       const void *other, const void *other_on_host);

/* Device memory for the next launch alone, aligned to 256 bytes, with undefined contents, or with
 * a copy of the host's bytes as they are now. */
void *gangway_scratch(GangwayRegion *region, const char *name, int64_t size);
void *gangway_scratch_copy(GangwayRegion *region, const char *name, const void *host, int64_t size);

/* The same, but until the region ends. It takes the place of `earlier`, unless that is null. */
void *gangway_lasting(GangwayRegion *region, const char *name, void *earlier, int64_t size);

/* A counter for the next launch, which finds it zero and leaves it zero. */
uint32_t *gangway_counter(GangwayRegion *region);
uint64_t *gangway_wide_counter(GangwayRegion *region);

/* Where the next launch can store a small result (mapped host memory). It holds a copy of the
 * destination at first, and reaches the destination when the host next waits for the region's
 * queue: at gangway_collect, at gangway_end even if that skips its wait, or at a later wait. While
 * a result for this destination is pending on the queue, that one is returned. */
void *gangway_result(GangwayRegion *region, void *destination, size_t size);
void gangway_collect(GangwayRegion *region);

/* Whether the cell is a result of the next launch that no earlier one can still change. `value`
 * then gets what it holds, and otherwise zeros. */
bool gangway_result_start(GangwayRegion *region, const void *cell, void *value, size_t size);

/* Null, or a word that the next launch sets to 1 once all its stores can be seen. The host then
 * learns that the launch is done sooner than the driver would tell it. */
uint32_t *gangway_signal(GangwayRegion *region);

/* Under gwprof: the bytes that this thread's next launch must read and write. */
extern bool gangway_is_recording;
void gangway_expect_traffic(double bytes);

/* A GPU kernel has one parameter, a structure of this size, which is copied. */
void gangway_launch(GangwayRegion *region, GangwayKernel *kernel, const GangwayShape *shape,
                    const void *arguments, size_t size);

/* Runs all the gangs on at most region->cores threads, and returns when they are done. */
void gangway_launch_cpu(GangwayRegion *region, GangwayKernel *kernel, GangwayCpuEntry *entry,
                        int64_t gangs, const void *arguments);

/* ---- What the emulated GPU offers to kernels ---- */

typedef struct {
    uint32_t x, y, z;
} GangwayTriple;

typedef struct {
    GangwayTriple thread, block, block_size, grid_size;
} GangwayEmulatedThread;

/* All of a block's threads run on one host thread, so its shared memory is thread-local storage.
 * Blocks may run on several host threads at once. */
extern __thread GangwayEmulatedThread gangway_emulated __attribute__((tls_model("initial-exec")));

/* The block's shared memory of GangwayShape.shared_bytes. */
void *gangway_emulated_room(void);

void gangway_emulated_block_barrier(void);
void gangway_emulated_warp_barrier(uint32_t mask);

/* The value that lane `source` of the warp passes; all the lanes in the mask take part. */
uint64_t gangway_emulated_shuffle(uint32_t mask, uint64_t value, uint32_t source);

/* Ends the program from inside a kernel or routine, on the emulated GPU or a CPU. */
__attribute__((noreturn)) void gangway_kernel_failed(const char *message, const char *file,
                                                     uint32_t line, const char *function);

#ifdef __cplusplus
}
#endif

#endif
