/* The switch between fibers for each processor, and the frame from which a new fiber starts. */
#include "device/fiber.h"

#include "core/failure.h"

#include <string.h>
#include <sys/mman.h>

/* Larger than any frame that a GPU allows, so that no frame steps over it. */
enum { GUARD_SIZE = 1 << 20 };

#define DEFINE_SWITCH(instructions)                                                                \
    __asm__(".pushsection .text\n"                                                                 \
            ".balign 16\n"                                                                         \
            ".globl gangway_fiber_switch\n"                                                        \
            ".hidden gangway_fiber_switch\n"                                                       \
            ".type gangway_fiber_switch, %function\n"                                              \
            "gangway_fiber_switch:\n" instructions                                                 \
            ".size gangway_fiber_switch, . - gangway_fiber_switch\n"                               \
            ".popsection\n")

#if defined(__x86_64__)

/* Six registers, the address to resume at, and a null return address for the entry. */
enum { FRAME_WORDS = 8, RESUME_WORD = 6 };

DEFINE_SWITCH("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
              "mov %rsp, (%rdi)\n"
              "mov %rsi, %rsp\n"
              "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
              "ret\n");

#elif defined(__aarch64__)

enum { FRAME_WORDS = 20, RESUME_WORD = 11 };

DEFINE_SWITCH("sub sp, sp, #160\n"
              "stp x19, x20, [sp, #0]; stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]\n"
              "stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]\n"
              "stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]\n"
              "stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
              "mov x2, sp; str x2, [x0]\n"
              "mov sp, x1\n"
              "ldp x19, x20, [sp, #0]; ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]\n"
              "ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]\n"
              "ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]\n"
              "ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
              "add sp, sp, #160\n"
              "ret\n");

#else
#error "Gangway runs on x86-64 and AArch64"
#endif

void *fiber_allocate_stack(size_t size) {
    size = round_up(size, GUARD_SIZE);
    char *start = mmap(NULL, GUARD_SIZE + size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (start == MAP_FAILED || mprotect(start + GUARD_SIZE, size, PROT_READ | PROT_WRITE) != 0)
        fail(NULL, "out of host memory: cannot allocate a stack of %zu bytes", size);
    return start + GUARD_SIZE + size;
}

Fiber *fiber_create(void *stack_top, void (*entry)(void)) {
    uintptr_t *frame = (uintptr_t *)stack_top - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[RESUME_WORD] = (uintptr_t)entry;
    return (Fiber *)frame;
}
