/* Maps one page for each thread that has events, since its first may come in a fault's handler. */
#include "profile/frames.h"

#include "core/failure.h"

#include <pthread.h>
#include <sys/mman.h>

enum { PAGE_BYTES = FRAME_OWNER_COUNT * FRAME_ROOM };

static pthread_key_t key;

static void release_page(void *page) {
    munmap(page, PAGE_BYTES);
}

static void create_key(void) {
    if (pthread_key_create(&key, release_page) != 0)
        fail(NULL, "no thread-specific key is left for recording events");
}

void *thread_frames(FrameOwner owner) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    char *page = pthread_getspecific(key);
    if (!page) {
        page = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (page == MAP_FAILED || pthread_setspecific(key, page) != 0)
            fail(NULL, "the host is out of memory for recording events");
    }
    return page + (size_t)owner * FRAME_ROOM;
}
