/* libgfortran's input and output, and its procedures that take whole arrays. */
#include "check/library/hooks.h"

/* As gfortran lays it out. */
typedef struct {
    char *base;
    size_t offset, element_size;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span;
    struct {
        ptrdiff_t stride, lower, upper;
    } dimensions[];
} Descriptor;

typedef enum { SCALAR, COMPLEX, WIDE_TEXT, ARRAYS } Form;

/* Words are counted from 1, so that 0 is none. The word after a scalar has its size. */
typedef struct {
    Form form;
    uint8_t loaded[2], stored;
} Call;

static void watch_dimensions(Address code, const Descriptor *array, int count, const char *start,
                             HostAction action) {
    if (count == 0) {
        watch_range(code, start, array->element_size, action);
        return;
    }
    const ptrdiff_t stride = array->dimensions[count - 1].stride;
    const ptrdiff_t extent =
        array->dimensions[count - 1].upper - array->dimensions[count - 1].lower + 1;
    if (count == 1 && stride == 1 && extent > 0) {
        watch_range(code, start, (size_t)extent * array->element_size, action);
        return;
    }
    for (ptrdiff_t i = 0; i < extent; i++)
        watch_dimensions(code, array, count - 1,
                         start + i * stride * (ptrdiff_t)array->element_size, action);
}

static void watch_word(Address code, const Call *call, const Address *word, HostAction action) {
    const Descriptor *array = pointer_to(*word);
    if (call->form != ARRAYS) {
        const size_t factor = call->form == COMPLEX ? 2 : call->form == WIDE_TEXT ? 4 : 1;
        watch_range(code, array, (uint32_t)word[1] * factor, action);
    } else if (array && array->base) {
        watch_dimensions(code, array, array->rank, array->base, action);
    }
}

/* Input may end early. */
static intptr_t watch_call(Function *function, const Address *words, Address code,
                           const Call *call) {
    for (size_t i = 0; i < 2; i++)
        if (call->loaded[i])
            watch_word(code, call, &words[call->loaded[i] - 1], HOST_LOADS);
    if (call->stored)
        watch_word(code - 4, call, &words[call->stored - 1], HOST_MAY_STORE);
    return call_with_words(function, words);
}

#define WATCH(name, ...)                                                                           \
    EXPORTED intptr_t interposed_##name(WORD_PARAMETERS) __asm__("_gfortran_" #name);              \
    intptr_t interposed_##name(WORD_PARAMETERS) {                                                  \
        static Function *_Atomic known;                                                            \
        return watch_call(next_function(&known, "_gfortran_" #name), (Address[])WORD_LIST, CALLER, \
                          &(const Call){__VA_ARGS__});                                             \
    }

/* libgfortran passes each function for output on to the one for input, so the second must tell. */
static THREAD_LOCAL bool is_writing;

static intptr_t transfer(Function *function, const Address *words, Address code, Form form,
                         bool writes) {
    if (is_writing)
        return call_with_words(function, words);
    is_writing = writes;
    const intptr_t result =
        watch_call(function, words, code, &(const Call){form, {writes ? 2 : 0}, writes ? 0 : 2});
    is_writing = false;
    return result;
}

#define TRANSFER(name, form, writes)                                                               \
    EXPORTED intptr_t interposed_##name(WORD_PARAMETERS) __asm__("_gfortran_transfer_" #name);     \
    intptr_t interposed_##name(WORD_PARAMETERS) {                                                  \
        static Function *_Atomic known;                                                            \
        return transfer(next_function(&known, "_gfortran_transfer_" #name), (Address[])WORD_LIST,  \
                        CALLER, form, writes);                                                     \
    }

#define TRANSFERS(name, form) TRANSFER(name, form, false) TRANSFER(name##_write, form, true)

#define REALS(name, ...) WATCH(name##_r4, __VA_ARGS__) WATCH(name##_r8, __VA_ARGS__)
#define NUMBERS(name, ...)                                                                         \
    REALS(name, __VA_ARGS__) WATCH(name##_i4, __VA_ARGS__) WATCH(name##_i8, __VA_ARGS__)

/* NOLINTBEGIN(readability-function-size): each takes all the words */
TRANSFERS(integer, SCALAR)
TRANSFERS(logical, SCALAR)
TRANSFERS(real, SCALAR)
TRANSFERS(complex, COMPLEX)
TRANSFERS(character, SCALAR)
TRANSFERS(character_wide, WIDE_TEXT)
TRANSFERS(array, ARRAYS)

REALS(arandom, ARRAYS, .stored = 1)
NUMBERS(matmul, ARRAYS, .loaded = {2, 3})
WATCH(matmul_c4, ARRAYS, .loaded = {2, 3})
WATCH(matmul_c8, ARRAYS, .loaded = {2, 3})
NUMBERS(sum, ARRAYS, .loaded = {2})
NUMBERS(product, ARRAYS, .loaded = {2})
NUMBERS(maxval, ARRAYS, .loaded = {2})
NUMBERS(minval, ARRAYS, .loaded = {2})
NUMBERS(maxloc0_4, ARRAYS, .loaded = {2})
NUMBERS(minloc0_4, ARRAYS, .loaded = {2})
NUMBERS(maxloc1_4, ARRAYS, .loaded = {2})
NUMBERS(minloc1_4, ARRAYS, .loaded = {2})
/* NOLINTEND(readability-function-size) */
