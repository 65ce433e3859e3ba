/* What options set for a whole program before it starts. The driver compiles this file, with
 * GW_PRESETS, GW_TRAPS and GW_SSE_MODES defined, and joins it to the user's object or link. Like
 * interface.h, the declarations only grow. */
#ifndef GANGWAY_START_H
#define GANGWAY_START_H

typedef enum {
    GANGWAY_PRESET_TIME = 1,   /* as NV_ACC_TIME=1 */
    GANGWAY_PRESET_ZEROES = 2, /* new device memory holds zeros */
} GangwayPreset;

/* Takes a set of them. */
void gangway_preset(unsigned presets);

#ifdef GW_PRESETS
/* GW_TRAPS is in the bits of the x87's masks, which the SSE register has seven places higher.
 * Threads take over the state of the one that makes them. */
__attribute__((constructor(101))) static void gw_start(void) {
    if (GW_PRESETS != 0)
        gangway_preset(GW_PRESETS);
    if (GW_TRAPS != 0) {
        unsigned short control = 0;
        __asm__ volatile("fnclex; fnstcw %0" : "=m"(control));
        control &= (unsigned short)~GW_TRAPS;
        __asm__ volatile("fldcw %0" : : "m"(control));
    }
    if (GW_TRAPS != 0 || GW_SSE_MODES != 0)
        __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~(GW_TRAPS << 7U)) | GW_SSE_MODES);
}
#endif

#endif
