// atomic capture, read and write. Each form must hand out every ticket exactly once.
#include "../parts/support.h"

enum { COUNT = 5003 };

#define TICKETS(type, lowest, ...)                                                                 \
    do {                                                                                           \
        static int taken[COUNT];                                                                   \
        type x = 0;                                                                                \
        _Pragma("acc parallel loop copy(x, taken)") for (int i = 0; i < COUNT; i++) {              \
            type v;                                                                                \
            _Pragma("acc atomic capture") __VA_ARGS__                                              \
            taken[(int)v - (lowest)]++;                                                            \
        }                                                                                          \
        int once = 0;                                                                              \
        for (int i = 0; i < COUNT; i++)                                                            \
            once += taken[i] == 1;                                                                 \
        printf(#type " " #__VA_ARGS__ " %d once, ends at %d\n", once, (int)x);                     \
    } while (0)

int main(void) {
    TICKETS(int, 0, v = x++;);
    TICKETS(long, -COUNT, v = --x;);
    TICKETS(double, 1, v = x += 1;);
    TICKETS(float, -COUNT, v = x = x - 1;);
    TICKETS(short, 1, v = x = 1 + x;);
    TICKETS(unsigned, 0, { v = x; x += 1; });
    TICKETS(int, 1, { x++; v = x; });
    TICKETS(double, 1 - COUNT, { v = x; x = x - 1; });

    long slot = -1, passed = 0, shared = 0;
    int torn = 0;
#pragma acc parallel loop copy(slot, shared) reduction(+:passed, torn)
    for (int i = 0; i < COUNT; i++) {
        long old, seen;
#pragma acc atomic capture
        { old = slot; slot = i; }
        passed += old;
#pragma acc atomic write
        shared = i * 0x100000001L;
#pragma acc atomic read
        seen = shared;
        torn += seen % 0x100000001L != 0;
    }
    printf("exchange: %ld, torn reads: %d\n", passed + slot, torn);

    int own[257] = {0};
    for (int guarded = 0; guarded < 2; guarded++) {
#pragma acc parallel loop copy(own)
        for (int i = 0; i < 257; i++) {
#pragma acc atomic update if(guarded)
            own[guarded ? i % 3 : i] += i;
        }
    }
    SHOW(int, own, "if");
    return 0;
}
