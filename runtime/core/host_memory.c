/* See host_memory.h. */
#include "core/host_memory.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

Range thread_stack(void) {
    static THREAD_LOCAL Range stack;
    pthread_attr_t attributes;
    if (!stack.end && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start = NULL;
        size_t size = 0;
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
        stack = (Range){address_of(start), address_of(start) + size};
    }
    return stack;
}

/* Below the frames, the range of a stack with no limit may hold other mappings. */
bool is_plainly_on_host(Address address) {
    const Range stack = thread_stack();
    const Address frame = address_of(__builtin_frame_address(0));
    return (range_holds(stack, frame) && range_holds((Range){frame, stack.end}, address)) ||
           (address < address_of(sbrk(0)) && address >= getauxval(AT_PHDR));
}
