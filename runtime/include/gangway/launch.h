/* What the entry of a construct needs. These macros stand in a function that has `region`, and in
 * a file that has `gw_kernels` and `gw_globals`. */
#ifndef GANGWAY_LAUNCH_H
#define GANGWAY_LAUNCH_H

#include <gangway/common.h>
#include <gangway/libraries.h>

/* Waking the other cores takes about as long as this many operations. */
enum { GW_WORK_FOR_ALL_CORES = 40000 };

#define GW_MODULE(targets, file, images, global_count)                                             \
    static GangwayModule gw_module = {                                                             \
        GANGWAY_INTERFACE_VERSION, targets, file, images, gw_globals, global_count};               \
    __attribute__((constructor(101))) static void gw_load(void) {                                  \
        gangway_register(&gw_module);                                                              \
    }                                                                                              \
    __attribute__((destructor(101))) static void gw_unload(void) {                                 \
        gangway_unregister(&gw_module);                                                            \
    }

#define GW_USE(mode)                                                                               \
    __attribute__((constructor(101))) static void gw_use_##mode(void) {                            \
        gangway_use_##mode();                                                                      \
    }

GW_INLINE gw_i64 gw_power_of_two(gw_i64 value) {
    return value <= 1
               ? 1
               : (gw_i64)1 << (64 - __builtin_clzll((gw_u64)gw_min_gw_i64(value, INT32_MAX) - 1));
}

/* 2^63 over the divisor, rounded up; see gw_divide. */
GW_INLINE gw_u64 gw_reciprocal(gw_i64 divisor) {
    return (gw_u64)INT64_MAX / (gw_u64)gw_max_gw_i64(divisor, 1) + 1;
}

#define gw_on_gpu() ((region->target & (GANGWAY_TARGET_GPU | GANGWAY_TARGET_EMULATED)) != 0)
#define gw_on_host() (region->target == GANGWAY_TARGET_HOST)
#define gw_cpu_gangs(work) ((work) < GW_WORK_FOR_ALL_CORES ? 1 : region->cores)
#define gw_resident_blocks(kernel, threads)                                                        \
    gangway_resident_blocks(region, &gw_kernels[kernel], threads)
#define gw_shared_memory() gangway_shared_memory(region)
#define gw_bytes_after(address) gangway_bytes_after(region, address)
#define gw_are_apart(...) gangway_are_apart(region, __VA_ARGS__)
#define gw_scratch(name, size) gangway_scratch(region, (const char *)(name), size)
#define gw_scratch_copy(name, host, size)                                                          \
    gangway_scratch_copy(region, (const char *)(name), host, size)
#define gw_lasting(name, earlier, size) gangway_lasting(region, (const char *)(name), earlier, size)
#define gw_multiply(...) gangway_product(region, &(GangwayProduct){__VA_ARGS__})
#define gw_counter() gangway_counter(region)
#define gw_wide_counter() gangway_wide_counter(region)
#define gw_result(destination, size) gangway_result(region, destination, size)
#define gw_result_start(cell, value) gangway_result_start(region, cell, &(value), sizeof(value))
#define gw_signal() gangway_signal(region)
#define gw_collect() gangway_collect(region)
#define gw_translate(name, host, may_write, leads_on)                                              \
    gangway_translate(region, (const char *)(name), host,                                          \
                      ((may_write) ? GANGWAY_MAY_WRITE : 0) | ((leads_on) ? GANGWAY_LEADS_ON : 0))
#define gw_translate_back(device) gangway_translate_back(region, device)
#define gw_find(host, size, may_write)                                                             \
    gangway_find(region, host, size, (may_write) ? GANGWAY_MAY_WRITE : 0)
#ifdef GW_DEVICE_BOUNDS /* -gpu=tripcount:device */
#define gw_peek(value, address, size, is_bound) gangway_peek(region, value, address, size, false)
#else
#define gw_peek(value, address, size, is_bound) gangway_peek(region, value, address, size, is_bound)
#endif
#define gw_poke(host, value, size) gangway_poke(region, host, value, size)

/* An item knows its own mapping, where a pointer alone might lead to another. */
#define gw_item_address(item, otherwise)                                                           \
    (items[item].device_base != 0 && items[item].device_base != items[item].base                   \
         ? items[item].device_base                                                                 \
         : (void *)(otherwise))

/* The threads of a tiled kernel are all vector lanes, whatever the block's shape. */
#define gw_launch(kernel, grid_x, grid_y, grid_z, x, y, z, is_tiled, own_room)                     \
    gangway_launch(region, &gw_kernels[kernel],                                                    \
                   &(GangwayShape){{grid_x, grid_y, grid_z},                                       \
                                   {x, y, z},                                                      \
                                   own_room,                                                       \
                                   (is_tiled) ? 1 : (y),                                           \
                                   (is_tiled) ? (x) * (y) * (z) : (x)},                            \
                   &arguments, sizeof arguments)
#define gw_launch_cpu(kernel, entry)                                                               \
    gangway_launch_cpu(region, &gw_kernels[kernel], GW_BEST(entry),                                \
                       arguments.grid[0] * arguments.grid[1] * arguments.grid[2], &arguments)

#endif
