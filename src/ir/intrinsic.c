/* The table of intrinsics. Generated code calls each as gw_NAME, or by the C library's name; the
 * headers in runtime/include/gangway supply what a device lacks. */
#include "ir/intrinsic.h"

#include <glib.h>
#include <string.h>

/* clang-format off */
#define FAMILY(name, cost)          {name, IR_EFFECT_NONE, true, cost, false, false}
#define SUPPLIED_FAMILY(name, cost) {name, IR_EFFECT_NONE, true, cost, false, true}
#define STORING_FAMILY(name)        {name, IR_EFFECT_ARGUMENTS, true, 20, false, false}
#define LIBRARY(name, effect, cost) {name, effect, false, cost, false, false}
#define SUPPLIED(name, effect)      {name, effect, false, 50, false, true}
#define PURE(name, cost)            {name, IR_EFFECT_NONE, false, cost, false, true}
#define OWN(name, cost)             {name, IR_EFFECT_NONE, false, cost, true, true}
#define OWN_FAMILY(name, cost)      {name, IR_EFFECT_NONE, true, cost, true, true}
#define QUERY(name)                 {name, IR_EFFECT_NONE, false, 1, true, true}
#define ACTION(name)                {name, IR_EFFECT_WORLD, false, 1, true, true}

static const IrIntrinsic intrinsics[] = {
    FAMILY("fabs", 1), SUPPLIED_FAMILY("fmax", 1), SUPPLIED_FAMILY("fmin", 1), FAMILY("fdim", 2),
    FAMILY("fma", 1), FAMILY("copysign", 1), FAMILY("ceil", 1), FAMILY("floor", 1),
    FAMILY("trunc", 1), FAMILY("round", 4), FAMILY("rint", 1), FAMILY("nearbyint", 1),
    FAMILY("lrint", 2), FAMILY("llrint", 2), FAMILY("lround", 4), FAMILY("llround", 4),
    FAMILY("fmod", 20), FAMILY("remainder", 20), FAMILY("nextafter", 10), FAMILY("ldexp", 10),
    FAMILY("scalbn", 10), FAMILY("scalbln", 10), FAMILY("ilogb", 10), FAMILY("logb", 10),
    
    SUPPLIED_FAMILY("nan", 1), FAMILY("sqrt", 10), FAMILY("cbrt", 30), FAMILY("hypot", 30),
    FAMILY("pow", 80), FAMILY("exp", 25), FAMILY("exp2", 25), FAMILY("exp10", 25),
    FAMILY("expm1", 25), FAMILY("log", 30), FAMILY("log2", 30), FAMILY("log10", 30),
    FAMILY("log1p", 30), FAMILY("sin", 30), FAMILY("cos", 30), FAMILY("tan", 40),
    FAMILY("asin", 40), FAMILY("acos", 40), FAMILY("atan", 40), FAMILY("atan2", 50),
    FAMILY("sinh", 40), FAMILY("cosh", 40), FAMILY("tanh", 40), FAMILY("asinh", 50),
    FAMILY("acosh", 50), FAMILY("atanh", 50), FAMILY("erf", 50), FAMILY("erfc", 50),
    FAMILY("tgamma", 100), FAMILY("lgamma", 100), FAMILY("j0", 100), FAMILY("j1", 100),
    FAMILY("y0", 100), FAMILY("y1", 100), SUPPLIED_FAMILY("jn", 200), SUPPLIED_FAMILY("yn", 200),
    STORING_FAMILY("modf"), STORING_FAMILY("frexp"), STORING_FAMILY("remquo"),
    STORING_FAMILY("sincos"),

    SUPPLIED_FAMILY("creal", 0), SUPPLIED_FAMILY("cimag", 0), SUPPLIED_FAMILY("conj", 1),
    SUPPLIED_FAMILY("cabs", 30), SUPPLIED_FAMILY("carg", 50), SUPPLIED_FAMILY("csqrt", 60),
    SUPPLIED_FAMILY("cexp", 90), SUPPLIED_FAMILY("clog", 110), SUPPLIED_FAMILY("cpow", 200),
    SUPPLIED_FAMILY("csin", 140), SUPPLIED_FAMILY("ccos", 140), SUPPLIED_FAMILY("ctan", 200),
    SUPPLIED_FAMILY("csinh", 140), SUPPLIED_FAMILY("ccosh", 140), SUPPLIED_FAMILY("ctanh", 200),
    SUPPLIED_FAMILY("casin", 250), SUPPLIED_FAMILY("cacos", 250), SUPPLIED_FAMILY("catan", 200),
    SUPPLIED_FAMILY("casinh", 250), SUPPLIED_FAMILY("cacosh", 250), SUPPLIED_FAMILY("catanh", 200),

    /* What Fortran has and C lacks: see numeric.h. */
    OWN("power32", 15), OWN("power64", 20), OWN("power128", 40), OWN_FAMILY("powi", 20),
    OWN_FAMILY("cpowi", 60), OWN_FAMILY("erfc_scaled", 80), OWN_FAMILY("sind", 60),
    OWN_FAMILY("cosd", 60), OWN_FAMILY("tand", 130), OWN_FAMILY("cotand", 130),
    OWN_FAMILY("cotan", 50), OWN_FAMILY("asind", 40), OWN_FAMILY("acosd", 40),
    OWN_FAMILY("atand", 40), OWN_FAMILY("atan2d", 50),

    PURE("isnan", 1), PURE("isinf", 1), PURE("isinf_sign", 2), PURE("isfinite", 1),
    PURE("isnormal", 2), PURE("signbit", 1), PURE("fpclassify", 4), PURE("isgreater", 1),
    PURE("isgreaterequal", 1), PURE("isless", 1), PURE("islessequal", 1), PURE("islessgreater", 2),
    PURE("isunordered", 2), LIBRARY("abs", IR_EFFECT_NONE, 1), LIBRARY("labs", IR_EFFECT_NONE, 1),
    LIBRARY("llabs", IR_EFFECT_NONE, 1), PURE("popcount", 1), PURE("popcountl", 1),
    PURE("popcountll", 1), PURE("clz", 1), PURE("clzl", 1), PURE("clzll", 1), PURE("ctz", 1),
    PURE("ctzl", 1), PURE("ctzll", 1), PURE("ffs", 1), PURE("ffsl", 1), PURE("ffsll", 1),
    PURE("acc_on_device", 0),

    LIBRARY("memcpy", IR_EFFECT_ARGUMENTS, 50), SUPPLIED("memmove", IR_EFFECT_ARGUMENTS),
    LIBRARY("memset", IR_EFFECT_ARGUMENTS, 50), SUPPLIED("memcmp", IR_EFFECT_ARGUMENTS),
    SUPPLIED("strlen", IR_EFFECT_ARGUMENTS), SUPPLIED("strcmp", IR_EFFECT_ARGUMENTS),
    SUPPLIED("printf", IR_EFFECT_WORLD), SUPPLIED("puts", IR_EFFECT_WORLD),
    SUPPLIED("putchar", IR_EFFECT_WORLD), LIBRARY("malloc", IR_EFFECT_WORLD, 50),
    LIBRARY("free", IR_EFFECT_WORLD, 50), SUPPLIED("abort", IR_EFFECT_WORLD),
    SUPPLIED("__assert_fail", IR_EFFECT_WORLD),

    /* Fortran's output and stop: see output.h. */
    ACTION("output_start"), ACTION("output_integer"), ACTION("output_logical"),
    ACTION("output_real"), ACTION("output_complex"), ACTION("output_text"), ACTION("output_end"),
    ACTION("output_stop"),

    /* Takes a condition, and the message, file and line for when it fails. */
    {"require", IR_EFFECT_CHECK, false, 1, true, true},

    /* Kernels: see gpu.h and cpu.h. */
    QUERY("thread_index"), QUERY("block_size"), QUERY("block_index"), QUERY("grid_size"),
    QUERY("thread_in_block"), QUERY("block_threads"), QUERY("lanes_mask"), QUERY("busy_mask"),
    QUERY("own_room"), QUERY("opaque"),
    QUERY("divide"), ACTION("barrier"), ACTION("broadcast"), ACTION("reduce"),
    ACTION("arrives_last"), ACTION("allocate"), ACTION("release"), ACTION("atomic_read"),
    ACTION("atomic_write"), ACTION("atomic_update"), ACTION("atomic_add"),
    ACTION("atomic_add_real"), ACTION("atomic_and"), ACTION("atomic_or"), ACTION("atomic_xor"),
    ACTION("offer_maximum"), ACTION("take_maximum"), QUERY("at_least"), QUERY("at_most"),
    QUERY("staged"), /* only between scheduling and lowering: see IrStaging */

    /* Searches: see warp.h. */
    ACTION("vote"), ACTION("merge_bits"), ACTION("running_sum"), ACTION("last_lane"),
    ACTION("whole_warp_barrier"), QUERY("lanes_below"), QUERY("leading_zeros"),
    ACTION("take_from_lane"), QUERY("lane_bit"), QUERY("own_warp"),
    ACTION("settled_address"), ACTION("settled_shared"),

    /* -acc=check and -gpu=autocompare: see watch.h. */
    QUERY("watch_base"), QUERY("check_access"), QUERY("check_scalar"), ACTION("check_birth"),
    ACTION("check_gang"), ACTION("check_loop"), ACTION("check_iteration"),
    ACTION("check_reduction"), ACTION("check_loop_end"), ACTION("check_arrival"),
    ACTION("check_inference"), ACTION("check_value"), ACTION("compare_next"),
    QUERY("is_comparing"), QUERY("compare_access"), QUERY("compare_global"),
    ACTION("compare_give_up"),

    /* The host's program of a construct: see launch.h. */
    QUERY("on_gpu"), QUERY("on_host"), QUERY("cpu_gangs"), QUERY("power_of_two"),
    QUERY("reciprocal"), QUERY("resident_blocks"), QUERY("bytes_after"), ACTION("scratch"),
    ACTION("scratch_copy"), ACTION("counter"), ACTION("result"), ACTION("collect"),
    ACTION("translate"), ACTION("item_address"), ACTION("translate_back"), ACTION("find"),
    ACTION("peek"), ACTION("poke"), ACTION("signal"), ACTION("announce"), ACTION("lasting"),
    ACTION("result_start"), QUERY("shared_memory"), QUERY("are_apart"), ACTION("wide_counter"),
    QUERY("product"), ACTION("multiply"),
};
/* clang-format on */

static const IrIntrinsic *find_exactly(const char *name, size_t length) {
    for (size_t index = 0; index < COUNT_OF(intrinsics); index++) {
        const char *candidate = intrinsics[index].name;
        if (strncmp(candidate, name, length) == 0 && candidate[length] == '\0') {
            return &intrinsics[index];
        }
    }
    return NULL;
}

const IrIntrinsic *ir_find_intrinsic(const char *name) {
    if (g_str_has_prefix(name, "__builtin_")) {
        name += strlen("__builtin_");
    }
    const size_t length = strlen(name);
    const IrIntrinsic *found = find_exactly(name, length);
    if (found != NULL) {
        return found->is_internal ? NULL : found;
    }
    if (!g_str_has_suffix(name, "f") && !g_str_has_suffix(name, "l")) {
        return NULL;
    }
    found = find_exactly(name, length - 1);
    const bool takes_any_real = found != NULL && (g_str_has_prefix(found->name, "is") ||
                                                  strcmp(found->name, "signbit") == 0);
    return found != NULL && (found->is_family || takes_any_real) ? found : NULL;
}

const IrIntrinsic *ir_intrinsic(const char *name) {
    const IrIntrinsic *found = find_exactly(name, strlen(name));
    if (found == NULL) {
        internal_error(NO_POSITION, "there is no intrinsic '%s'", name);
    }
    return found;
}
