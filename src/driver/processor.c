/* What this machine's processor can run. */
#include "driver/processor.h"

#include <stdbool.h>
#include <stddef.h>

const char *best_instruction_set(void) {
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return NULL;
    bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return has_avx512 ? "x86-64-v4" : "x86-64-v3";
#else
    return NULL;
#endif
}
