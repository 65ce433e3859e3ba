/* What a kernel needs to run as gangs on CPU cores. With GW_TUNED, this is the second copy of a
 * unit's kernels, for a newer instruction set. */
#ifndef GANGWAY_CPU_H
#define GANGWAY_CPU_H

#include <gangway/common.h>

typedef struct {
    gw_i64 index[3], count[3];
} GwGang;

#ifdef GW_TUNED
#define GW_VARIANT(name) name##_tuned
#define GW_EXPORTED static
#define GW_EXPORTED_WEAK static
#else
#define GW_VARIANT(name) name
#define GW_EXPORTED
#define GW_EXPORTED_WEAK __attribute__((weak))
#endif

#define GW_CPU_KERNEL(name)                                                                        \
    GW_HIDDEN void GW_VARIANT(name)(const void *gw_given, int64_t gw_number, int64_t gw_gangs)
#define GW_ENTER(Arguments)                                                                        \
    const Arguments *gw_arguments = gw_given;                                                      \
    const GwGang gw_gang[1] = {gw_locate_gang(gw_number, gw_gangs, gw_arguments->grid)}

GW_INLINE GwGang gw_locate_gang(gw_i64 number, gw_i64 gangs, const gw_i64 grid[3]) {
    if (gangs == grid[0]) {
        return (GwGang){{number, 0, 0}, {gangs, 1, 1}};
    }
    return (GwGang){{number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]},
                    {grid[0], grid[1], grid[2]}};
}

#define gw_block_index(dimension) gw_gang->index[dimension]
#define gw_grid_size(dimension) gw_gang->count[dimension]
#define gw_arrives_last gw_count_arrival

/* The device types that CPU cores answer to, as openacc.h numbers them: host, multicore. */
#define gw_acc_on_device(type) ((type) == 2 || (type) == 6)

#endif
