/* A system call fails on a guarded page instead of faulting. These functions hold the memory that
 * they are given, so that it is on the host and stays open until they return. */
#include "heap/heap.h"

#include <aio.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>

typedef enum {
    NOTHING,
    BYTES,   /* as many as the word `size` */
    ITEMS,   /* the product of the word `size` and the next */
    RECORD,  /* a structure of the system's, of no more than RECORD_SIZE */
    TEXT,    /* ends with a zero */
    VECTORS, /* an array of iovec, as long as the word `size` */
    MESSAGE, /* a msghdr */
    KEPT,    /* as BYTES, but in use for good */
    STREAM,  /* a buffer of BUFSIZ, in use for good */
    REQUEST, /* an aiocb, whose buffer is in use for good */
} Shape;

typedef struct {
    Shape shape;
    Access access;
    uint8_t word, size;
} Argument;

enum { ARGUMENT_LIMIT = 2, RECORD_SIZE = 512, FEW_HOLDS = 8 };

typedef struct {
    Hold *items;
    size_t count;
    Hold few[FEW_HOLDS];
} Holds;

static void add_hold(Holds *holds, const void *start, size_t size, Access access) {
    const Hold hold = hold_bytes(address_of(start), size, access);
    if (!hold.is_held)
        return;
    if (holds->count == FEW_HOLDS) {
        holds->items = __libc_malloc((IOV_MAX + FEW_HOLDS) * sizeof hold);
        if (!holds->items)
            heap_failed("there is no memory for the heap's records");
        memcpy(holds->items, holds->few, sizeof holds->few);
    }
    holds->items[holds->count++] = hold;
}

static void hold_vectors(Holds *holds, const struct iovec *vectors, size_t count, Access access) {
    if (!vectors || count > IOV_MAX)
        return;
    add_hold(holds, vectors, count * sizeof *vectors, ACCESS_READ);
    for (size_t i = 0; i < count; i++)
        add_hold(holds, vectors[i].iov_base, vectors[i].iov_len, access);
}

static void hold_message(Holds *holds, const struct msghdr *message, Access access) {
    add_hold(holds, message, sizeof *message, access);
    add_hold(holds, message->msg_name, message->msg_namelen, access);
    add_hold(holds, message->msg_control, message->msg_controllen, access);
    hold_vectors(holds, message->msg_iov, message->msg_iovlen, access);
}

static void hold_argument(Holds *holds, const Argument *argument, const Address *words) {
    const void *pointer = pointer_to(words[argument->word]);
    const size_t size = words[argument->size];
    const struct aiocb *request = pointer;
    switch (pointer ? argument->shape : NOTHING) {
    case NOTHING:
        break;
    case BYTES:
        add_hold(holds, pointer, size, argument->access);
        break;
    case ITEMS:
        add_hold(holds, pointer, size * words[argument->size + 1], argument->access);
        break;
    case RECORD:
        add_hold(holds, pointer, RECORD_SIZE, argument->access);
        break;
    case TEXT:
        add_hold(holds, pointer, strlen(pointer) + 1, ACCESS_READ);
        break;
    case VECTORS:
        hold_vectors(holds, pointer, (unsigned)size, argument->access);
        break;
    case MESSAGE:
        hold_message(holds, pointer, argument->access);
        break;
    case KEPT:
        hold_bytes(address_of(pointer), size, argument->access);
        break;
    case STREAM:
        hold_bytes(address_of(pointer), BUFSIZ, argument->access);
        break;
    case REQUEST:
        hold_bytes((Address)request->aio_buf, request->aio_nbytes, argument->access);
        break;
    }
}

static intptr_t call_holding(Function *function, const Address *words,
                             const Argument arguments[ARGUMENT_LIMIT]) {
    if (!is_managed)
        return call_with_words(function, words);
    Holds holds;
    holds.items = holds.few;
    holds.count = 0;
    int error = errno;
    for (size_t i = 0; i < ARGUMENT_LIMIT; i++)
        hold_argument(&holds, &arguments[i], words);
    errno = error;
    const intptr_t result = call_with_words(function, words);
    error = errno;
    for (size_t i = 0; i < holds.count; i++)
        release_bytes(&holds.items[i]);
    if (holds.items != holds.few)
        __libc_free(holds.items);
    errno = error;
    return result;
}

#define READS(shape, word, size)                                                                   \
    { shape, ACCESS_READ, word, size }
#define FILLS(shape, word, size)                                                                   \
    { shape, ACCESS_WRITE, word, size }
#define PATH(word) READS(TEXT, word, 0)
#define COVER(name, ...)                                                                           \
    INTERPOSE(name, call_holding, ((const Argument[ARGUMENT_LIMIT]){__VA_ARGS__}))
#define COVER_64(name, ...) COVER(name, __VA_ARGS__) COVER(name##64, __VA_ARGS__)

/* NOLINTBEGIN(readability-function-size): each takes all the words */

/* The names with underscores are what _FORTIFY_SOURCE calls. */
COVER(read, FILLS(BYTES, 1, 2))
COVER(__read_chk, FILLS(BYTES, 1, 2))
COVER(write, READS(BYTES, 1, 2))
COVER_64(pread, FILLS(BYTES, 1, 2))
COVER(__pread_chk, FILLS(BYTES, 1, 2))
COVER(__pread64_chk, FILLS(BYTES, 1, 2))
COVER_64(pwrite, READS(BYTES, 1, 2))
COVER(readv, FILLS(VECTORS, 1, 2))
COVER(writev, READS(VECTORS, 1, 2))
COVER_64(preadv, FILLS(VECTORS, 1, 2))
COVER_64(pwritev, READS(VECTORS, 1, 2))
COVER(preadv2, FILLS(VECTORS, 1, 2))
COVER(preadv64v2, FILLS(VECTORS, 1, 2))
COVER(pwritev2, READS(VECTORS, 1, 2))
COVER(pwritev64v2, READS(VECTORS, 1, 2))
COVER_64(aio_read, FILLS(REQUEST, 0, 0))
COVER_64(aio_write, READS(REQUEST, 0, 0))
COVER(recv, FILLS(BYTES, 1, 2))
COVER(__recv_chk, FILLS(BYTES, 1, 2))
COVER(recvfrom, FILLS(BYTES, 1, 2), FILLS(RECORD, 4, 0))
COVER(__recvfrom_chk, FILLS(BYTES, 1, 2), FILLS(RECORD, 5, 0))
COVER(recvmsg, FILLS(MESSAGE, 1, 0))
COVER(send, READS(BYTES, 1, 2))
COVER(sendto, READS(BYTES, 1, 2), READS(RECORD, 4, 0))
COVER(sendmsg, READS(MESSAGE, 1, 0))
COVER(getrandom, FILLS(BYTES, 0, 1))

COVER(fread, FILLS(ITEMS, 0, 1))
COVER(fread_unlocked, FILLS(ITEMS, 0, 1))
COVER(__fread_chk, FILLS(ITEMS, 0, 2))
COVER(__fread_unlocked_chk, FILLS(ITEMS, 0, 2))
COVER(fwrite, READS(ITEMS, 0, 1))
COVER(fwrite_unlocked, READS(ITEMS, 0, 1))
COVER(fputs, PATH(0))
COVER(puts, PATH(0))
COVER(setvbuf, FILLS(KEPT, 1, 3))
COVER(setbuffer, FILLS(KEPT, 1, 2))
COVER(setbuf, FILLS(STREAM, 1, 0))

/* A name or a record may share its page with data that a kernel wrote. */
COVER_64(fopen, PATH(0))
COVER_64(freopen, PATH(0))
COVER_64(open, PATH(0))
COVER(__open_2, PATH(0))
COVER(__open64_2, PATH(0))
COVER_64(openat, PATH(1))
COVER_64(creat, PATH(0))
COVER_64(stat, PATH(0), FILLS(RECORD, 1, 0))
COVER_64(lstat, PATH(0), FILLS(RECORD, 1, 0))
COVER_64(fstat, FILLS(RECORD, 1, 0))
COVER_64(fstatat, PATH(1), FILLS(RECORD, 2, 0))
COVER_64(truncate, PATH(0))
COVER(access, PATH(0))
COVER(chdir, PATH(0))
COVER(chmod, PATH(0))
COVER(mkdir, PATH(0))
COVER(rmdir, PATH(0))
COVER(opendir, PATH(0))
COVER(remove, PATH(0))
COVER(unlink, PATH(0))
COVER(rename, PATH(0), PATH(1))
COVER(link, PATH(0), PATH(1))
COVER(symlink, PATH(0), PATH(1))
COVER(readlink, PATH(0), FILLS(BYTES, 1, 2))
COVER(getcwd, FILLS(BYTES, 0, 1))
COVER(pipe, FILLS(RECORD, 0, 0))
COVER(getrusage, FILLS(RECORD, 1, 0))
COVER(pipe2, FILLS(RECORD, 0, 0))
COVER(socketpair, FILLS(RECORD, 3, 0))
COVER(bind, READS(RECORD, 1, 0))
COVER(connect, READS(RECORD, 1, 0))
COVER(accept, FILLS(RECORD, 1, 0), FILLS(RECORD, 2, 0))
COVER(poll, FILLS(RECORD, 0, 0))
COVER(gethostname, FILLS(BYTES, 0, 1))
COVER(uname, FILLS(RECORD, 0, 0))
COVER(sysinfo, FILLS(RECORD, 0, 0))
COVER(times, FILLS(RECORD, 0, 0))
COVER(clock_gettime, FILLS(RECORD, 1, 0))
COVER(nanosleep, READS(RECORD, 0, 0), FILLS(RECORD, 1, 0))
COVER(wait, FILLS(RECORD, 0, 0))
COVER(waitpid, FILLS(RECORD, 1, 0))
COVER_64(getrlimit, FILLS(RECORD, 1, 0))
COVER_64(setrlimit, READS(RECORD, 1, 0))
COVER_64(statvfs, PATH(0))
COVER(system, PATH(0))
COVER(popen, PATH(0))

/* A thread sleeps on a word of its lock, which the system must be able to read. */
COVER(pthread_cond_wait, FILLS(RECORD, 0, 0), FILLS(RECORD, 1, 0))
COVER(pthread_cond_timedwait, FILLS(RECORD, 0, 0), FILLS(RECORD, 1, 0))
COVER(pthread_cond_clockwait, FILLS(RECORD, 0, 0), FILLS(RECORD, 1, 0))
COVER(pthread_barrier_wait, FILLS(RECORD, 0, 0))
COVER(pthread_mutex_timedlock, FILLS(RECORD, 0, 0))
COVER(sem_wait, FILLS(RECORD, 0, 0))
COVER(sem_timedwait, FILLS(RECORD, 0, 0))
/* NOLINTEND(readability-function-size) */

/* A lock that is free needs no hold. */
#define COVER_LOCK(name, attempt)                                                                  \
    EXPORTED int interposed_##name(void *lock) __asm__(#name);                                     \
    int interposed_##name(void *lock) {                                                            \
        if (!is_managed)                                                                           \
            return NEXT(name)(lock);                                                               \
        int result = attempt(lock);                                                                \
        if (result != EBUSY)                                                                       \
            return result;                                                                         \
        Hold hold = hold_bytes(address_of(lock), RECORD_SIZE, ACCESS_WRITE);                       \
        result = NEXT(name)(lock);                                                                 \
        release_bytes(&hold);                                                                      \
        return result;                                                                             \
    }

COVER_LOCK(pthread_mutex_lock, pthread_mutex_trylock)
COVER_LOCK(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock)
COVER_LOCK(pthread_rwlock_wrlock, pthread_rwlock_trywrlock)
