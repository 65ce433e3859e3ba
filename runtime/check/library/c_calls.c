/* The C library's functions that read or write the program's memory, which have no hooks. */
#include "check/library/hooks.h"

#include <malloc.h>
#include <sys/auxv.h>

/* How many bytes a call uses. Words are counted from 1, so that 0 is none. */
typedef enum {
    BY_WORD,         /* the word `size` */
    BY_PRODUCT,      /* that word times the next */
    BY_TEXT,         /* those of the text that it reads, or else of the one that it gives */
    BY_RESULT,       /* its result */
    BY_RESULT_ITEMS, /* its result times the word `size` */
} Measure;

typedef struct {
    uint8_t loaded[2], stored, size;
    Measure measure;
} Call;

static size_t bytes_before(const Call *call, const Address *words) {
    if (call->measure == BY_TEXT)
        return call->loaded[0] ? strlen(pointer_to(words[call->loaded[0] - 1])) + 1 : 0;
    if (call->measure == BY_PRODUCT)
        return words[call->size - 1] * words[call->size];
    return call->measure == BY_WORD ? words[call->size - 1] : 0;
}

static size_t bytes_after(const Call *call, const Address *words, intptr_t result) {
    if (result <= 0)
        return 0;
    if (call->measure == BY_TEXT)
        return strlen(pointer_to(words[call->stored - 1])) + 1;
    return (size_t)result * (call->measure == BY_RESULT_ITEMS ? words[call->size - 1] : 1);
}

/* Each buffer of a call has a view of its own, by an address within the calling instruction. */
static inline __attribute__((always_inline)) intptr_t
watch_call(Function *function, const Address *words, Address code, Call call) {
    size_t size = bytes_before(&call, words);
    for (size_t i = 0; i < 2; i++)
        if (call.loaded[i])
            watch_range(code, pointer_to(words[call.loaded[i] - 1]), size, HOST_LOADS);
    const intptr_t result = ((intptr_t(*)(Address, Address, Address, Address, Address))function)(
        words[0], words[1], words[2], words[3], words[4]);
    if (call.stored && (call.measure >= BY_RESULT || (call.measure == BY_TEXT && !call.loaded[0])))
        size = bytes_after(&call, words, result);
    if (call.stored)
        watch_range(code - 4, pointer_to(words[call.stored - 1]), size, HOST_STORES);
    return result;
}

/* Each is looked up at the start: under the checker's lock, that could wait for a thread in dlopen.
 */
#define FIVE_WORDS Address w0, Address w1, Address w2, Address w3, Address w4
#define WATCH(symbol, ...)                                                                         \
    static Function *_Atomic next_##symbol;                                                        \
    __attribute__((constructor)) static void find_##symbol(void) {                                 \
        next_function(&next_##symbol, #symbol);                                                    \
    }                                                                                              \
    EXPORTED intptr_t interposed_##symbol(FIVE_WORDS) __asm__(#symbol);                            \
    intptr_t interposed_##symbol(FIVE_WORDS) {                                                     \
        Function *function = next_##symbol;                                                        \
        return watch_call(function ? function : next_function(&next_##symbol, #symbol),            \
                          (Address[]){w0, w1, w2, w3, w4}, CALLER, (Call){__VA_ARGS__});           \
    }

/* With the form that _FORTIFY_SOURCE calls, if that only has a further word at its end. */
#define FORTIFIED(name, ...) WATCH(name, __VA_ARGS__) WATCH(__##name##_chk, __VA_ARGS__)

FORTIFIED(memcpy, .loaded = {2}, .stored = 1, .size = 3)
FORTIFIED(memmove, .loaded = {2}, .stored = 1, .size = 3)
FORTIFIED(mempcpy, .loaded = {2}, .stored = 1, .size = 3)
FORTIFIED(memset, .stored = 1, .size = 3)
WATCH(bcopy, .loaded = {1}, .stored = 2, .size = 3)
WATCH(bzero, .stored = 1, .size = 2)
WATCH(memcmp, .loaded = {1, 2}, .size = 3)
FORTIFIED(strcpy, .loaded = {2}, .stored = 1, .measure = BY_TEXT)
FORTIFIED(stpcpy, .loaded = {2}, .stored = 1, .measure = BY_TEXT)
FORTIFIED(strncpy, .stored = 1, .size = 3)

WATCH(fwrite, .loaded = {1}, .size = 2, .measure = BY_PRODUCT)
WATCH(fwrite_unlocked, .loaded = {1}, .size = 2, .measure = BY_PRODUCT)
WATCH(puts, .loaded = {1}, .measure = BY_TEXT)
WATCH(fputs, .loaded = {1}, .measure = BY_TEXT)
WATCH(fread, .stored = 1, .size = 2, .measure = BY_RESULT_ITEMS)
WATCH(fread_unlocked, .stored = 1, .size = 2, .measure = BY_RESULT_ITEMS)
WATCH(__fread_chk, .stored = 1, .size = 3, .measure = BY_RESULT_ITEMS)
FORTIFIED(fgets, .stored = 1, .measure = BY_TEXT)

WATCH(write, .loaded = {2}, .size = 3)
WATCH(pwrite, .loaded = {2}, .size = 3)
WATCH(pwrite64, .loaded = {2}, .size = 3)
FORTIFIED(read, .stored = 2, .measure = BY_RESULT)
FORTIFIED(pread, .stored = 2, .measure = BY_RESULT)
FORTIFIED(pread64, .stored = 2, .measure = BY_RESULT)

/* ---- The ways to end that run no exit handlers ---- */

#define ENDING(symbol)                                                                             \
    static Function *_Atomic next_##symbol;                                                        \
    __attribute__((constructor)) static void find_##symbol(void) {                                 \
        next_function(&next_##symbol, #symbol);                                                    \
    }                                                                                              \
    EXPORTED void interposed_##symbol(int status) __asm__(#symbol);                                \
    void interposed_##symbol(int status) {                                                         \
        ((void (*)(int))next_function(&next_##symbol, #symbol))(                                   \
            gangway_check_exit_status(status));                                                    \
    }

ENDING(_exit)
ENDING(_Exit)
ENDING(quick_exit)

/* ---- The heap. The calls are passed on as jumps, since libgangway_heap looks at its caller. ----
 */

static Function *_Atomic next_free, *_Atomic next_realloc;

/* The dynamic loader frees memory while it holds the list of libraries, which the checker reads. */
static bool is_loader(Address code) {
    enum { LOADER_SIZE = 256 << 10 };
    return code - getauxval(AT_BASE) < LOADER_SIZE;
}

/* Looking a symbol up may free something. */
__attribute__((constructor(101))) static void find_allocator(void) {
    next_function(&next_free, "free");
    next_function(&next_realloc, "realloc");
}

EXPORTED void interposed_free(void *block) __asm__("free");
void interposed_free(void *block) {
    static THREAD_LOCAL bool is_looking;
    if (!next_free && is_looking)
        return;
    if (!next_free) {
        is_looking = true;
        find_allocator();
    }
    if (block && !is_loader(CALLER))
        watch_range(CALLER, block, malloc_usable_size(block), HOST_FREES);
    ((void (*)(void *))next_free)(block);
}

EXPORTED void *interposed_realloc(void *block, size_t size) __asm__("realloc");
void *interposed_realloc(void *block, size_t size) {
    if (block)
        watch_range(CALLER, block, malloc_usable_size(block), HOST_FREES);
    return ((void *(*)(void *, size_t))next_function(&next_realloc, "realloc"))(block, size);
}
