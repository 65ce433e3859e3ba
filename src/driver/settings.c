/* The tables of values that -acc=, -gpu=, -ta=, -Minfo= and -Ktrap= take. */
#include "driver/settings.h"

#include "support/suggest.h"

#include <glib.h>
#include <string.h>

typedef enum {
    SETS,      /* `detail` is the offset of a flag in Options */
    CLEARS,    /* likewise */
    TARGETS,   /* `detail` is an IrTarget */
    SEPARATES, /* the device's memory from the host's */
    TRAPS,     /* `detail` is a set of exceptions; none clears them */
    HOLDS,     /* asks for what is always so */
    NOTED,     /* cannot matter, and has no effect */
    REFUSED,
} Effect;

typedef struct {
    const char *name;
    Effect effect;
    size_t detail;
} Setting;

#define FLAG(member) offsetof(Options, member)

static const Setting acc_settings[] = {
    {"gpu", TARGETS, IR_TARGET_GPU},
    {"multicore", TARGETS, IR_TARGET_MULTICORE},
    {"host", TARGETS, IR_TARGET_HOST},
    {"emulate", TARGETS, IR_TARGET_EMULATED},
    {"autopar", SETS, FLAG(passes.autopar)},
    {"noautopar", CLEARS, FLAG(passes.autopar)},
    {"hoist", CLEARS, FLAG(passes.never_hoists)},
    {"nohoist", SETS, FLAG(passes.never_hoists)},
    {"strict", SETS, FLAG(passes.strict)},
    {"strict", CLEARS, FLAG(refuses_departures)},
    {"verystrict", SETS, FLAG(passes.strict)},
    {"verystrict", SETS, FLAG(refuses_departures)},
    {"legacy", CLEARS, FLAG(passes.strict)},
    {"sync", SETS, FLAG(passes.ignores_async)},
    {"wait", HOLDS, 0},
    {"nowait", NOTED, 0},
    {"noroutineseq", CLEARS, FLAG(passes.exports_all)},
    {"routineseq", SETS, FLAG(passes.exports_all)},
    {"check", SETS, FLAG(passes.checks)},
    {NULL, HOLDS, 0},
};

static const Setting gpu_settings[] = {
    {"ccall", SETS, FLAG(gpu.all_architectures)},
    {"ccall-major", SETS, FLAG(gpu.all_architectures)},
    {"ccnative", SETS, FLAG(gpu.local_architectures)},
    {"keep", SETS, FLAG(keeps_texts)},
    {"keepgpu", SETS, FLAG(keeps_texts)},
    {"keepptx", SETS, FLAG(keeps_texts)},
    {"keepbin", SETS, FLAG(keeps_texts)},
    {"lineinfo", SETS, FLAG(gpu.line_info)},
    {"nolineinfo", CLEARS, FLAG(gpu.line_info)},
    {"debug", SETS, FLAG(gpu.debug)},
    {"nodebug", CLEARS, FLAG(gpu.debug)},
    {"fastmath", SETS, FLAG(gpu.fast_math)},
    {"fma", CLEARS, FLAG(gpu.no_fma)},
    {"nofma", SETS, FLAG(gpu.no_fma)},
    {"flushz", SETS, FLAG(gpu.flushes_to_zero)},
    {"noflushz", CLEARS, FLAG(gpu.flushes_to_zero)},
    {"ptxinfo", SETS, FLAG(gpu.reports_resources)},
    {"rdc", HOLDS, 0},
    {"nordc", NOTED, 0},
    {"lto", HOLDS, 0},
    {"nolto", NOTED, 0},
    {"llvm", NOTED, 0},
    {"nollvm", NOTED, 0},
    {"unroll", NOTED, 0},
    {"nounroll", NOTED, 0},
    {"loadcache:L1", NOTED, 0},
    {"loadcache:L2", NOTED, 0},
    {"safecache", NOTED, 0},
    {"implicitsections", REFUSED, 0},
    {"noimplicitsections", HOLDS, 0},
    {"pin", SETS, FLAG(gpu.is_pinned)},
    {"pinned", SETS, FLAG(gpu.is_pinned)},
    {"mem:pinnedalloc", SETS, FLAG(gpu.is_pinned)},
    {"nopinned", CLEARS, FLAG(gpu.is_pinned)},
    {"nomanaged", SEPARATES, 0},
    {"mem:separate", SEPARATES, 0},
    {"mem:separate:pinnedalloc", SEPARATES, 0},
    {"mem:separate:pinnedalloc", SETS, FLAG(gpu.is_pinned)},
    {"mem:separate:nopinnedalloc", SEPARATES, 0},
    {"mem:separate:nopinnedalloc", CLEARS, FLAG(gpu.is_pinned)},
    {"tripcount:host", CLEARS, FLAG(gpu.has_device_bounds)},
    {"tripcount:device", SETS, FLAG(gpu.has_device_bounds)},
    {"tripcount:warn", NOTED, 0},
    {"managed", SETS, FLAG(gpu.is_managed)},
    {"unified", SETS, FLAG(gpu.is_managed)},
    {"mem:managed", SETS, FLAG(gpu.is_managed)},
    {"mem:unified", SETS, FLAG(gpu.is_managed)},
    {"managed:intercept", SETS, FLAG(gpu.is_managed)},
    {"mem:unified:managedalloc", SETS, FLAG(gpu.is_managed)},
    {"mem:unified:nomanagedalloc", SETS, FLAG(gpu.is_managed)},
    {"nounified", NOTED, 0},
    {"deepcopy", SETS, FLAG(passes.copies_deeply)},
    {"zeroinit", SETS, FLAG(start.zeroes_memory)},
    {"autocompare", SETS, FLAG(passes.compares)},
    {"redundant", REFUSED, 0},
    {"time", SETS, FLAG(start.reports_time)},
    {NULL, HOLDS, 0},
};

static const Setting stdpar_settings[] = {
    {"gpu", TARGETS, IR_TARGET_GPU},
    {"multicore", TARGETS, IR_TARGET_MULTICORE},
    {NULL, HOLDS, 0},
};

static const Setting ta_settings[] = {
    {"tesla", SETS, FLAG(adds_default_targets)},
    {"nvidia", SETS, FLAG(adds_default_targets)},
    {"multicore", TARGETS, IR_TARGET_MULTICORE},
    {"host", TARGETS, IR_TARGET_HOST},
    {NULL, HOLDS, 0},
};

static const Setting info_settings[] = {
    {"accel", SETS, FLAG(shows_remarks)},
    {"acc", SETS, FLAG(shows_remarks)},
    {"noaccel", CLEARS, FLAG(shows_remarks)},
    {"all", SETS, FLAG(shows_remarks)},
    {"all", SETS, FLAG(shows_vectors)},
    {"loop", SETS, FLAG(shows_remarks)},
    {"par", SETS, FLAG(shows_remarks)},
    {"ccff", NOTED, 0},
    {"ftn", NOTED, 0},
    {"inline", SETS, FLAG(shows_inlining)},
    {"intensity", SETS, FLAG(shows_intensity)},
    {"ipa", NOTED, 0},
    {"lre", NOTED, 0},
    {"mp", NOTED, 0},
    {"opt", NOTED, 0},
    {"stdpar", SETS, FLAG(shows_remarks)},
    {"time", NOTED, 0},
    {"vect", SETS, FLAG(shows_vectors)},
    {NULL, HOLDS, 0},
};

enum { INVALID = 1, SUBNORMAL = 2, ZERO_DIVISOR = 4, OVERFLOWS = 8, UNDERFLOWS = 16, INEXACT = 32 };

static const Setting trap_settings[] = {
    {"fp", TRAPS, INVALID | ZERO_DIVISOR | OVERFLOWS},
    {"inv", TRAPS, INVALID},
    {"denorm", TRAPS, SUBNORMAL},
    {"divz", TRAPS, ZERO_DIVISOR},
    {"ovf", TRAPS, OVERFLOWS},
    {"unf", TRAPS, UNDERFLOWS},
    {"inexact", TRAPS, INEXACT},
    {"none", TRAPS, 0},
    {"align", NOTED, 0},
    {NULL, HOLDS, 0},
};

static void apply(Options *options, const Setting *setting, const char *option) {
    if (setting->effect == SETS || setting->effect == CLEARS)
        *(bool *)((char *)options + setting->detail) = setting->effect == SETS;
    else if (setting->effect == TARGETS)
        options->named_targets |= (IrTargets)setting->detail;
    else if (setting->effect == TRAPS)
        options->start.traps =
            setting->detail == 0 ? 0 : options->start.traps | (uint32_t)setting->detail;
    else if (setting->effect == NOTED)
        ADD(&options->notes, arena_format("'%s=%s' has no effect, and cannot change a result",
                                          option, setting->name));
    else if (setting->effect == REFUSED)
        report_error(NO_POSITION, "'%s=%s' is not supported", option, setting->name);
    options->gpu.is_separate |= setting->effect == SEPARATES;
    options->gpu.is_managed &= setting->effect != SEPARATES;
}

/* A value with several effects has a row for each. */
static bool apply_known(Options *options, const Setting *table, const char *option,
                        const char *word) {
    bool is_known = false;
    for (const Setting *setting = table; setting->name != NULL; setting++) {
        if (strcmp(setting->name, word) == 0) {
            apply(options, setting, option);
            is_known = true;
        }
    }
    return is_known;
}

static void report_unknown(const Setting *table, const char *option, const char *word) {
    const char *list = table == gpu_settings ? ", ccNN, maxregcount:N" : "";
    StringList names = {0};
    for (const Setting *setting = table; setting->name != NULL; setting++) {
        if (setting->effect == REFUSED || setting->effect == NOTED ||
            has_word(names, setting->name))
            continue;
        ADD(&names, setting->name);
        list = arena_format("%s, %s", list, setting->name);
    }
    const char *hint = suggest_spelling(word, names);
    report_error(NO_POSITION, "unknown value '%s' in '%s='%s", word, option,
                 *hint != '\0' ? hint : arena_format("; it takes %s", list + 2));
}

static bool is_numbered(const char *word, const char *prefix, guint64 low, guint64 high,
                        uint32_t *number) {
    const char *digits = after_prefix(word, prefix);
    guint64 value = 0;
    if (digits == NULL || !g_ascii_string_to_unsigned(digits, 10, low, high, &value, NULL))
        return false;
    *number = (uint32_t)value;
    return true;
}

static void apply_gpu_setting(Options *options, const char *option, const char *word) {
    uint32_t number = 0;
    if (apply_known(options, gpu_settings, option, word))
        return;
    if (is_numbered(word, "cc", 10, 999, &number) || is_numbered(word, "sm_", 10, 999, &number))
        LIST_APPEND(&options->gpu.architectures, number);
    else if (is_numbered(word, "maxregcount:", 16, 255, &number))
        options->gpu.max_registers = number;
    else if (strcmp(word, "nvlamath") == 0)
        ADD(&options->cuda_libraries, word);
    else if (after_prefix(word, "maxregcount") != NULL)
        report_error(NO_POSITION, "'%s=%s': write maxregcount:N, with N from 16 to 255", option,
                     word);
    else if (g_regex_match_simple("^(cuda[0-9]+|(cuda)?[0-9]+\\.[0-9]+)$", word, G_REGEX_RAW, 0))
        ADD(&options->notes,
            arena_format("'%s=%s' has no effect: GANGWAY_CUDA_HOME chooses the toolkit", option,
                         word));
    else
        report_unknown(gpu_settings, option, word);
}

static void apply_each(Options *options, const Setting *table, const char *option,
                       const char *value) {
    StringList words = split_words(value, ",");
    FOR_EACH (word, words) {
        if (!apply_known(options, table, option, *word))
            report_unknown(table, option, *word);
    }
}

void apply_acc_settings(Options *options, const char *value) {
    options->openacc = true;
    apply_each(options, acc_settings, "-acc", value);
}

void apply_stdpar_settings(Options *options, const char *value) {
    options->openacc = options->stdpar = true;
    apply_each(options, stdpar_settings, "-stdpar", value);
}

void apply_gpu_settings(Options *options, const char *value) {
    StringList words = split_words(value, ",");
    FOR_EACH (word, words)
        apply_gpu_setting(options, "-gpu", *word);
}

/* target[:setting], with further settings and targets after commas. */
void apply_ta_settings(Options *options, const char *value) {
    options->openacc = true;
    StringList words = split_words(value, ",");
    FOR_EACH (word, words) {
        size_t length = strcspn(*word, ":");
        if (apply_known(options, ta_settings, "-ta", arena_string(*word, length))) {
            if ((*word)[length] != '\0')
                apply_gpu_setting(options, "-ta", *word + length + 1);
        } else if (word == words.items) {
            report_unknown(ta_settings, "-ta", *word);
        } else {
            apply_gpu_setting(options, "-ta", *word);
        }
    }
}

void apply_info_settings(Options *options, const char *value) {
    if (*value == '\0')
        options->shows_remarks = true;
    apply_each(options, info_settings, "-Minfo", value);
}

void apply_trap_settings(Options *options, const char *value) {
    apply_each(options, trap_settings, "-Ktrap", value);
}
