/* What the core asks of a kind of device. The CPU kinds share the host's memory and run work at
 * once, so they have only the members up to `describe`.
 *
 * The core holds the device's lock during each call unless noted. Work given to one stream takes
 * effect in order. An operation that cannot be done ends the program through device_failed. */
#ifndef GANGWAY_DEVICE_OPERATIONS_H
#define GANGWAY_DEVICE_OPERATIONS_H

#include "core/public.h"

typedef struct Device Device;
typedef struct Stream Stream; /* each kind has its own meaning for the pointer */
typedef struct Timer Timer;   /* likewise */

typedef struct {
    char name[256];
    char driver[64];
    const char *vendor;
    size_t memory;
    uint32_t capability;
    uint32_t processors;
    uint32_t shared_memory; /* the bytes in each of them */
} Description;

/* `height` rows of `width` bytes, `pitch` bytes apart on both sides. */
typedef struct {
    Address device, host;
    size_t width, height, pitch;
} Transfer;

/* Pages of 4096 bytes, between scattered places on the device and one buffer. The buffer and the
 * list of those places are in mapped host memory. */
typedef struct {
    Address list;
    uint64_t count;
    Address buffer;
    uint64_t is_upload;
} PageCopy;

/* Two stretches of `count` such pages on the device. Each page gets a byte of `differs`, in mapped
 * host memory: 0 if it is the same in both, else 1. A device that cannot tell leaves them. */
typedef struct {
    Address first, second;
    uint64_t count;
    Address differs;
} PageComparison;

enum { RANGE_UNIT = 2 << 20 };

/* On the clock of clock_now. */
typedef struct {
    int64_t start, end;
} Interval;

typedef enum { MEMORY_DEVICE, MEMORY_MAPPED_HOST } MemoryKind;

typedef struct {
    GangwayTarget target;
    const char *name;    /* in messages */
    const char *option;  /* that builds for it */
    acc_device_t type;   /* as the program sees it */
    bool waits_unlocked; /* `finish` may be called without the lock */

    /* These two need no lock and no open device. With no devices, *reason says why. */
    int (*count)(const char **reason);
    void (*describe)(int number, Description *description);

    void (*open)(Device *device);
    void (*activate)(Device *device); /* for this thread's calls to the vendor's libraries */
    size_t (*free_memory)(Device *device);
    Address (*allocate)(Device *device, MemoryKind kind, size_t size); /* 0 if there is no room */
    void (*release)(Device *device, MemoryKind kind, Address address, size_t size);

    /* The bytes from here to the end of device memory that another library allocated, or 0. */
    size_t (*foreign_bytes)(Device *device, Address address);

    /* Whether kernels can use this host address, as another library arranged. May be null. */
    bool (*reaches_host)(Device *device, Address address);

    /* Addresses that get memory in multiples of RANGE_UNIT. Mapping gives false if there is no
     * room. Just what was mapped at once is unmapped, while the device is idle. */
    Address (*reserve_range)(Device *device, size_t size);
    bool (*map_range)(Device *device, Address address, size_t size);
    void (*unmap_range)(Device *device, Address address, size_t size);

    /* Page-locks host memory, if the system allows. Undoing a failed attempt does nothing. */
    bool (*pin)(Device *device, Address host, size_t size);
    void (*unpin)(Device *device, Address host);

    Stream *(*create_stream)(Device *device, bool is_synchronous);
    void (*destroy_stream)(Device *device, Stream *stream);
    void (*order)(Device *device, Stream *later, Stream *earlier);
    bool (*test)(Device *device, Stream *stream);

    /* Waits for the stream. Returns null, or the fault that its work met. */
    const char *(*finish)(Device *device, Stream *stream);

    /* An upload has read the host's bytes when it returns, unless it returns true: then it reads
     * them in stream order. A download has written them when the stream has finished. */
    bool (*upload)(Device *device, Stream *stream, const Transfer *transfer);
    void (*download)(Device *device, Stream *stream, const Transfer *transfer);

    /* Either side may also be mapped host memory. */
    void (*copy)(Device *device, Stream *stream, Address destination, Address source, size_t size);
    void (*copy_pages)(Device *device, Stream *stream, const PageCopy *copy);
    void (*compare_pages)(Device *device, Stream *stream, const PageComparison *comparison);
    void (*zero)(Device *device, Stream *stream, Address address, size_t size);

    /* Marks memory as undefined. Null for a kind that leaves it as it is. */
    void (*poison)(Device *device, Stream *stream, Address address, size_t size);

    int64_t (*resident_blocks)(Device *device, GangwayKernel *kernel, int64_t threads);
    void (*launch)(Device *device, Stream *stream, GangwayKernel *kernel, const GangwayShape *shape,
                   const void *arguments, size_t size);
    /* Null, or the same for a brief kernel on the synchronous stream, which may not start until the
     * next operation. */
    void (*launch_soon)(Device *device, Stream *stream, GangwayKernel *kernel,
                        const GangwayShape *shape, const void *arguments, size_t size);

    /* For profiles. A timer measures the one launch or transfer that its stream is given between
     * its start and stop. Reading fails while that is not done; `waits` says that it is, or is
     * about to be. A timer is gone once it is read, and gives zeros if its time was lost. */
    Timer *(*start_timer)(Device *device, Stream *stream);
    void (*stop_timer)(Device *device, Stream *stream, Timer *timer);
    bool (*read_timer)(Device *device, Timer *timer, bool waits, Interval *interval);
    uint64_t (*bandwidth)(int number); /* its memory's peak, in bytes a second; may be null */

    /* These two are called only while the device is idle. */
    void (*bind)(Device *device, const GangwayModule *module, const GangwayGlobal *global,
                 Address value);
    void (*unload)(Device *device, const GangwayModule *module);
} DeviceOperations;

extern const DeviceOperations cuda_operations;
extern const DeviceOperations emulated_operations;
extern const DeviceOperations multicore_operations;
extern const DeviceOperations host_operations;

#endif
