// The device lays out unions, bit-fields, packed and over-aligned structures as the host does.
#include "../parts/support.h"
#include <stdint.h>

typedef union { uint32_t word; uint8_t bytes[4]; struct { uint16_t low, high; }; float real; } Word;
typedef struct {
    unsigned small : 3;
    int negative : 5;
    _Bool flag : 1;
    unsigned : 0;
    uint64_t wide : 40;
    char after;
} Bits;
typedef struct __attribute__((packed)) { char tag; int value; double real; } Packed;
typedef struct { char tag; _Alignas(16) int value; } Spaced;

enum { COUNT = 3001 };
static Word words[COUNT];
static Bits bits[COUNT];
static Packed packed[COUNT];
static Spaced spaced[COUNT];
static long out[COUNT];

int main(void) {
    for (int i = 0; i < COUNT; i++) {
        words[i].word = 2654435761u * i;
        bits[i] = (Bits){i % 8, i % 32 - 16, i % 2, (uint64_t)i << 27, 'a'};
        packed[i] = (Packed){1, i, 2.0 * i};
        spaced[i] = (Spaced){2, -i};
    }
#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++) {
        words[i].bytes[i % 4] ^= 0x5a;
        words[i].high += words[i].low;
        const Word local = {.real = i};
        words[i].word ^= local.word;
    }
    for (int i = 0; i < COUNT; i++)
        out[i] = words[i].word;
    SHOW(long, out, "union");

#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++) {
        out[i] = (bits[i].small - 4 < 0) + 2 * bits[i].negative;
        out[i] += 100 * (bits[i].small += 5);
        bits[i].negative--;
        bits[i].flag = i % 3;
        bits[i].wide |= i;
    }
    SHOW(long, out, "bit-fields read");
    for (int i = 0; i < COUNT; i++)
        out[i] = bits[i].small + 8 * bits[i].negative + 999 * bits[i].flag + (long)bits[i].wide + bits[i].after;
    SHOW(long, out, "bit-fields written");

#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++) {
        packed[i].real += packed[i].value + packed[i].tag;
        spaced[i].value *= spaced[i].tag;
    }
    for (int i = 0; i < COUNT; i++)
        out[i] = packed[i].real * 7 + spaced[i].value;
    SHOW(long, out, "packed and aligned");
    return 0;
}
