/* The options of NVIDIA's compilers that concern host code. Each stands for options of gcc's, asks
 * for what is always so, has a note on why it cannot matter, or is refused. */
#include "driver/option_table.h"

#include <glib.h>
#include <string.h>

static void take(Options *options, const char *words) {
    parse_words(options, split_words(words, " "));
}

static void pass_to_linker(Options *options, const char *option, const char *value) {
    StringList words = {0};
    ADD(&words, "-Xlinker", option, "-Xlinker", value);
    parse_words(options, words);
}

static const char *gcc_processor(const char *name) {
    static const char *const names[][2] = {
        {"host", "native"},       {"px", "x86-64"},
        {"x64", "x86-64"},        {"p7", "nocona"},
        {"penryn", "core2"},      {"k8-64e", "k8-sse3"},
        {"zen", "znver1"},        {"bulldozer", "bdver1"},
        {"piledriver", "bdver2"}, {"amd64", "x86-64"},
        {"istanbul", "amdfam10"}, {"shanghai", "amdfam10"},
        {"amd64e", "x86-64"},     {"icelake", "icelake-server"},
    };
    if (g_str_has_suffix(name, "-64") && strcmp(name, "x86-64") != 0)
        name = arena_string(name, strlen(name) - strlen("-64"));
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        if (strcmp(name, names[index][0]) == 0)
            return names[index][1];
    }
    const char *zen = after_prefix(name, "zen");
    return zen != NULL ? arena_format("znver%s", zen) : name;
}

/* A list asks for one program that runs on each. */
static void set_processor(Options *options, const char *value) {
    StringList words = {0};
    ADD(&words, arena_format("-march=%s", strchr(value, ',') ? "x86-64" : gcc_processor(value)));
    parse_words(options, words);
}

/* gfortran takes one such folder. An earlier one is still searched. */
static void set_module_directory(Options *options, const char *value) {
    if (options->module_directory != NULL) {
        LIST_APPEND(
            &options->arguments,
            (Argument){.role = ROLE_FORTRAN, .text = "-I", .value = options->module_directory});
    }
    options->module_directory = value;
}

static bool is_fortran(const Options *options) {
    return options->language == LANGUAGE_FORTRAN;
}

HANDLER(check_bounds, take(options, is_fortran(options) ? "" : "-fsanitize=bounds"))
HANDLER(keep_ieee, options->gpu.fast_math = options->gpu.flushes_to_zero = false)
HANDLER(preprocess_all, options->preprocessing = PREPROCESS_ALL)
HANDLER(preprocess_none, options->preprocessing = PREPROCESS_NONE)
HANDLER(time_functions, options->times_functions = true)
HANDLER(keep_optimizing, options->optimizes_despite_debugging = true)
HANDLER(drop_unknown, options->drops_unknown_options = true)
HANDLER(flush_results, options->start.flushes_results = true)
HANDLER(keep_results, options->start.flushes_results = false)
HANDLER(flush_operands, options->start.flushes_operands = true)
HANDLER(keep_operands, options->start.flushes_operands = false)
HANDLER(add_run_path, pass_to_linker(options, "-rpath", value))
HANDLER(name_library, pass_to_linker(options, "-soname", value))

static const char hint[] = "gcc decides that for itself";
static const char shared_runtime[] = "the program needs libgangway.so.1 unless -static is given";
static const char own_messages[] = "the messages are gcc's, and -W options choose them";

/* The first entry that fits is taken. */
const Option vendor_options[] = {
    {"-fast", EXACT, .means = "-O3", .help = "the same as -O3"},
    {"-fastsse", EXACT, .means = "-O3"},
    {"-tp", SEPARATE, .handle = set_processor, .usage = "-tp=CPU", .help = "the same as -march"},
    {"-Minline", EQUALS, .means = "-finline-functions"},
    {"-Mautoinline", EQUALS, .means = "-finline-functions"},
    {"-Mnoinline", EXACT, .means = "-fno-inline"},
    {"-Mnoautoinline", EXACT, .means = "-fno-inline-functions"},
    {"-Mvect=nosimd", EXACT, .means = "-Mnovect"},
    {"-Mvect", EQUALS, .means = "-ftree-vectorize"},
    {"-Mnovect", EXACT, .means = "-fno-tree-vectorize"},
    {"-Munroll", EQUALS, .means = "-funroll-loops"},
    {"-Mnounroll", EXACT, .means = "-fno-unroll-loops"},
    {"-Mframe", EXACT, .means = "-fno-omit-frame-pointer"},
    {"-Mnoframe", EXACT, .means = "-fomit-frame-pointer"},
    {"-alias=ansi", EXACT, .means = "-fstrict-aliasing"},
    {"-alias=traditional", EXACT, .means = "-fno-strict-aliasing"},
    {"-Mnoopenmp", EXACT, .means = "-nomp"},
    {"-Kpic", EXACT, .means = "-fpic"},
    {"-KPIC", EXACT, .means = "-fPIC"},

    {"-Mnofma", EXACT, .means = "-ffp-contract=off", .help = "fuse no multiplication and addition"},
    {"-Mfma", EXACT, .means = "-ffp-contract=fast"},
    {"-Kieee", EXACT, .handle = keep_ieee, .means = "-fno-fast-math -Mnoflushz -Mnodaz",
     .help = "undo the options that allow inexact arithmetic"},
    {"-Ktrap=", PREFIX, .handle = apply_trap_settings, .usage = "-Ktrap=LIST",
     .help = "stop at floating-point exceptions on CPUs: fp, inv, divz, ovf, unf..."},
    {"-Mflushz", EXACT, .handle = flush_results},
    {"-Mnoflushz", EXACT, .handle = keep_results},
    {"-Mdaz", EXACT, .handle = flush_operands},
    {"-Mnodaz", EXACT, .handle = keep_operands},
    {"-Mfprelaxed", EQUALS, .means = "-freciprocal-math"},
    {"-Mnofprelaxed", EXACT, .means = "-fno-reciprocal-math"},
    {"-Mfcon", EXACT, .refusal = "taking all real constants as float"},

    {"-gopt", EXACT, .handle = keep_optimizing, .means = "-g"},
    {"-traceback", EXACT, .means = "-g1"},
    {"-Mdwarf2", EXACT, .means = "-gdwarf-2"},
    {"-Mdwarf3", EXACT, .means = "-gdwarf-3"},
    {"-Mbounds", EXACT, .handle = check_bounds, .means = "-fcheck=bounds"},
    {"-Mnobounds", EXACT, .means = "-fcheck=no-bounds -fno-sanitize=bounds"},
    {"-Mchkstk", EXACT, .means = "-fstack-clash-protection"},
    {"-Minform=severe", EXACT, .means = "-w"},
    {"-Minform=fatal", EXACT, .means = "-w"},
    {"-silent", EXACT, .means = "-w"},
    {"-dryrun", EXACT, .means = "-###"},
    {"-noswitcherror", EXACT, .handle = drop_unknown, .help = "only warn of unknown options"},
    {"-Mprof=func", EXACT, .handle = time_functions,
     .means = "-finstrument-functions -finstrument-functions-exclude-file-list="
              "/usr/include/,/usr/lib/gcc/,/include/c++/,/nvtx3/",
     .help = "time each function under gwprof, and make it a range for Nsight"},
    {"-Minstrument", EXACT, .means = "-Mprof=func", .help = "the same"},
    {"-Minstrument=functions", EXACT, .means = "-Mprof=func"},
    {"-Mprof", EXACT, .means = "-Mprof=func"},
    {"-Mprof=", PREFIX, .note = "gwprof times regions with no option, and functions with -Mprof"},

    {"-c89", EXACT, .means = "-std=gnu89"},
    {"-c99", EXACT, .means = "-std=gnu99"},
    {"-c11", EXACT, .means = "-std=gnu11"},
    {"-c17", EXACT, .means = "-std=gnu17"},
    {"-c18", EXACT, .means = "-std=gnu17"},
    {"--c++03", EXACT, .means = "-std=gnu++03"},
    {"--c++11", EXACT, .means = "-std=gnu++11"},
    {"--c++14", EXACT, .means = "-std=gnu++14"},
    {"--c++17", EXACT, .means = "-std=gnu++17"},
    {"--c++20", EXACT, .means = "-std=gnu++20"},
    {"--c++23", EXACT, .means = "-std=gnu++23"},
    {"--no_exceptions", EXACT, .means = "-fno-exceptions"},
    {"-Muchar", EXACT, .means = "-funsigned-char"},
    {"-Mschar", EXACT, .means = "-fsigned-char"},

    {"-module", NEXT, .handle = set_module_directory, .usage = "-module DIR",
     .help = "Fortran: write modules to this folder, and search it; also -J"},
    {"-J", SEPARATE, .handle = set_module_directory},
    {"-cpp", EXACT, .handle = preprocess_all},
    {"-nocpp", EXACT, .handle = preprocess_none},
    {"-Mpreprocess", EXACT, .means = "-cpp", .help = "Fortran: preprocess, whatever the suffix"},
    {"-Mfree", EXACT, .means = "-ffree-form", .help = "Fortran: free form, whatever the suffix"},
    {"-Mfreeform", EXACT, .means = "-Mfree"},
    {"-Mfixed", EXACT, .means = "-ffixed-form", .help = "Fortran: fixed form, likewise"},
    {"-Mnofree", EXACT, .means = "-Mfixed"},
    {"-Mnofreeform", EXACT, .means = "-Mfixed"},
    {"-Mextend", EXACT, .means = "-ffixed-line-length-132",
     .help = "Fortran: fixed-form lines have 132 columns"},
    {"-r8", EXACT, .means = "-fdefault-real-8 -fdefault-double-8",
     .help = "Fortran: default reals have 8 bytes, as double precision has"},
    {"-r4", EXACT, .means = "-fno-default-real-8"},
    {"-Mr8", EXACT, .means = "-r8"},
    {"-Mnor8", EXACT, .means = "-r4"},
    {"-i8", EXACT, .means = "-fdefault-integer-8",
     .help = "Fortran: default integers and logicals have 8 bytes"},
    {"-i4", EXACT, .means = "-fno-default-integer-8"},
    {"-i2", EXACT, .refusal = "a default integer of 2 bytes"},
    {"-Mnoi4", EXACT, .refusal = "a default integer of 2 bytes"},
    {"-Mr8intrinsics", EQUALS, .refusal = "changing the kinds of 'real' and 'cmplx'"},
    {"-Mupcase", EXACT, .refusal = "telling names apart by their case"},
    {"-Monetrip", EXACT, .refusal = "running each loop at least once"},
    {"-Mbyteswapio", EXACT, .means = "-fconvert=swap"},
    {"-byteswapio", EXACT, .means = "-Mbyteswapio"},
    {"-Mrecursive", EXACT, .means = "-frecursive"},
    {"-Mnorecursive", EXACT, .means = "-fno-recursive"},
    {"-Mreentrant", EXACT, .means = "-frecursive"},
    {"-Mbackslash", EXACT, .means = "-fno-backslash"},
    {"-Mnobackslash", EXACT, .means = "-fbackslash"},
    {"-Mchkptr", EXACT, .means = "-fcheck=pointer"},
    {"-Mdclchk", EXACT, .means = "-fimplicit-none"},
    {"-Mdlines", EXACT, .means = "-fd-lines-as-code"},
    {"-Msave", EXACT, .means = "-fno-automatic"},
    {"-Mcray=pointer", EXACT, .means = "-fcray-pointer"},
    {"-Mstack_arrays", EXACT, .means = "-fstack-arrays"},
    {"-Mnostack_arrays", EXACT, .means = "-fno-stack-arrays"},
    {"-Mallocatable=95", EXACT, .means = "-fno-realloc-lhs"},
    {"-Msecond_underscore", EXACT, .means = "-fsecond-underscore"},
    {"-Minit-real=snan", EXACT, .means = "-finit-real=snan"},

    {"-rpath", NEXT, .handle = add_run_path},
    {"-R", SEPARATE, .handle = add_run_path},
    {"-soname", NEXT, .handle = name_library},
    {"-fortranlibs", EXACT, .means = ""}, /* the link adds what its inputs need */
    {"-pgf90libs", EXACT, .means = ""},
    {"-c++libs", EXACT, .means = "-Wl,--push-state,--no-as-needed -lstdc++ -Wl,--pop-state"},
    {"-pgc++libs", EXACT, .means = "-c++libs"},
    {"-acclibs", EXACT, .means = ""},
    {"-Mnomain", EXACT, .means = ""},

    /* These ask for what is always so. */
    {"-Minform=warn", EXACT, .means = ""},
    {"-Minform=inform", EXACT, .means = ""},
    {"-Mlarge_arrays", EXACT, .means = ""},
    {"-Mallocatable=03", EXACT, .means = ""},
    {"-Munixlogical", EXACT, .means = ""},
    {"-Mnosave", EXACT, .means = ""},
    {"-Mnodclchk", EXACT, .means = ""},
    {"-Mnosecond_underscore", EXACT, .means = ""},
    {"-Mnoipa", EXACT, .means = ""},
    {"-Mdepchk", EXACT, .means = ""},
    {"-Mdalign", EXACT, .means = ""},
    {"-Miomutex", EXACT, .means = ""},
    {"-Bdynamic", EXACT, .means = ""},
    {"--gnu", EXACT, .means = ""},
    {"--exceptions", EXACT, .means = ""},

    {"-Minform=", PREFIX, .note = own_messages},
    {"-Knoieee", EXACT, .note = "-ffast-math allows inexact arithmetic"},
    {"-Msafeptr", EQUALS, .note = "pointers are tested for overlap when a region starts"},
    {"-Mnodepchk", EXACT, .note = "'loop independent' vouches for a loop"},
    {"-Mconcur", EQUALS, .note = "'kernels' and -acc=multicore parallelize loops"},
    {"-Mipa", EQUALS, .note = "-flto optimizes across files"},
    {"-Mlist", EXACT, .note = "there is no listing"},
    {"-Mstandard", EXACT, .note = "-std= checks for a standard"},
    {"-Mcache_align", EXACT, .note = hint},
    {"-Mprefetch", EQUALS, .note = hint},
    {"-Mnoprefetch", EXACT, .note = hint},
    {"-Mlre", EQUALS, .note = hint},
    {"-Mnolre", EXACT, .note = hint},
    {"-Mpre", EQUALS, .note = hint},
    {"-Mscalarsse", EXACT, .note = hint},
    {"-Mcontiguous", EXACT, .note = hint},
    {"-Mbuiltin", EXACT, .note = hint},
    {"-Msmartalloc", EQUALS, .note = "the C library allocates"},
    {"-Mllvm", EXACT, .note = "gcc compiles host code"},
    {"-Mnollvm", EXACT, .note = "gcc compiles host code"},
    {"-Bstatic", EXACT, .note = shared_runtime},
    {"-Bstatic_pgi", EXACT, .note = shared_runtime},
    {"-static-nvidia", EXACT, .note = shared_runtime},
    {"--diag_suppress", SEPARATE, .note = own_messages},
    {"--display_error_number", EXACT, .note = own_messages},
    {0},
};
