// Whatever gcc accepts may stand round a region.
// flags: -lm
#define _GNU_SOURCE
#include "../parts/support.h"
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <tgmath.h>

typedef int Quad __attribute__((vector_size(16)));
static int out[N];
static jmp_buf escape;

static int old_style(count, scale) int count; int scale;
{
#pragma acc parallel loop
    for (int i = 0; i < count; i++)
        out[i] = i * scale;
    return out[count - 1];
}

static long variadic(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    const int offset = va_arg(arguments, int);
    va_end(arguments);
    long sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < count; i++)
        sum += out[i] + offset;
    return sum;
}

static int unusual(void) {
    int nested(int x) { return x + 1; }
    static void *const targets[] = {&&first, &&second};
    goto *targets[nested(0)];
first:
    return 1;
second:
    return 2;
}

int main(void) {
    struct sigaction action = {0};
    action.sa_handler = SIG_IGN;
    atomic_int counter;
    atomic_store(&counter, 4);
    const Quad quad = (Quad){1, 2, 3, 4} * 2;
    const long double extended = sqrt(16.0L);
    const __int128 enormous = (__int128)1 << 100;
    __auto_type scale = quad[3] + atomic_load(&counter) + (int)extended + (int)(enormous >> 99);
    __asm__ volatile("" ::: "memory");
    printf("old-style definition: %d\n", old_style(N, scale + unusual()));
    if (setjmp(escape) == 0) {
        printf("variadic: %ld\n", variadic(N, 2));
        longjmp(escape, 1);
    }
    static double roots[257];
#pragma acc parallel loop
    for (int i = 0; i < 257; i++)
        roots[i] = sqrt((float)(i * i)) + fabs(-1.0 * i);
    SHOW(double, roots, "tgmath in a region");
    printf("%s %s %d\n", __func__, strchrnul("host", 's'), action.sa_handler == SIG_IGN);
    return 0;
}
