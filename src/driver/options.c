/* The table of options, and the parser of command lines. An option of gcc's is listed only if it
 * takes a separate word or does not concern every step; any other passes through. */
#include "driver/options.h"

#include "driver/installation.h"
#include "driver/response_file.h"
#include "driver/settings.h"

#include <string.h>

#define OPENACC_VERSION "202211"

typedef enum {
    EXACT,
    PREFIX,   /* anything may follow in the same word */
    EQUALS,   /* alone, or with =VALUE */
    SEPARATE, /* its value follows in the same word, or else is the next */
    NEXT,     /* its value is the next word */
} Form;

typedef struct {
    const char *name;
    Form form;
    Role role; /* with none, gcc never sees the option */
    OptionHandler *handle;
    const char *means;   /* other options, parted by spaces, that it stands for */
    const char *refusal; /* what is not supported */
    const char *usage, *help;
} Option;

static void parse_words(Options *options, StringList words);

static void raise_mode(Options *options, Mode mode) {
    if (mode > options->mode)
        options->mode = mode;
}

#define HANDLER(name, statement)                                                                   \
    static void name(Options *options, const char *value) {                                        \
        (void)value;                                                                               \
        statement;                                                                                 \
    }

HANDLER(stop_at_object, raise_mode(options, MODE_OBJECT))
HANDLER(stop_at_assembly, raise_mode(options, MODE_ASSEMBLY))
HANDLER(stop_at_syntax, raise_mode(options, MODE_SYNTAX))
HANDLER(stop_at_text, raise_mode(options, MODE_PREPROCESS))
HANDLER(set_output, options->output = value)
HANDLER(set_language, options->named_language = strcmp(value, "none") == 0 ? NULL : value)
HANDLER(disable_openacc, options->openacc = false)
HANDLER(disable_stdpar, options->stdpar = false)
HANDLER(set_openmp, options->offloads_openmp |= has_word(split_words(value, ","), "gpu"))
HANDLER(disable_offload, options->offloads_openmp = false)
HANDLER(hide_remarks,
        options->shows_remarks = options->shows_intensity = options->shows_vectors = false)
HANDLER(set_dump, options->passes.dump_after = value)
HANDLER(set_contraction, options->gpu.no_fma = strcmp(value, "fast") != 0)
HANDLER(keep_ieee, options->gpu.fast_math = options->gpu.flushes_to_zero = false)
HANDLER(preprocess_all, options->preprocessing = PREPROCESS_ALL)
HANDLER(preprocess_none, options->preprocessing = PREPROCESS_NONE)
HANDLER(time_functions, options->times_functions = true)
HANDLER(show_help, options->shows_help = true)
HANDLER(show_version, options->shows_version = true)
HANDLER(be_verbose, options->is_verbose = true)
HANDLER(run_nothing, options->is_dry_run = true)

static void add_cuda_libraries(Options *options, const char *value) {
    const StringList names = split_words(value, ",");
    FOR_EACH (name, names) {
        if (strcmp(*name, "nvtx") == 0) /* its calls are in the runtime */
            continue;
        options->uses_cuda = true;
        ADD(&options->cuda_libraries, *name);
    }
}

static void set_processor(Options *options, const char *value) {
    const char *zen = after_prefix(value, "zen");
    if (zen != NULL)
        value = arena_format("znver%s", *zen == '\0' ? "1" : zen);
    else if (strcmp(value, "host") == 0)
        value = "native";
    else if (strcmp(value, "px") == 0)
        value = "x86-64";
    parse_words(options, split_words(arena_format("-march=%s", value), ""));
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

static void check_bounds(Options *options, const char *value) {
    (void)value;
    if (options->language != LANGUAGE_FORTRAN)
        parse_words(options, split_words("-fsanitize=bounds", ""));
}

/* The first entry that fits is taken. */
static const Option table[] = {
    {"-acc", EQUALS, .handle = apply_acc_settings, .usage = "-acc[=LIST]",
     .help =
         "compile OpenACC: gpu, multicore, host, emulate, [no]autopar, [no]hoist, strict, sync"},
    {"-fopenacc", EXACT, .means = "-acc", .help = "the same as -acc"},
    {"-noacc", EXACT, .handle = disable_openacc, .help = "ignore OpenACC directives (the default)"},
    {"-fno-openacc", EXACT, .means = "-noacc"},
    {"-gpu=", PREFIX, .handle = apply_gpu_settings, .usage = "-gpu=LIST",
     .help = "ccNN, ccall, ccnative, keep, lineinfo, fastmath, [no]fma, maxregcount:N..."},
    {"-ta=", PREFIX, .handle = apply_ta_settings, .usage = "-ta=LIST",
     .help = "the older spelling of -acc and -gpu: tesla[:LIST], multicore, host"},
    {"-Minfo", EQUALS, .handle = apply_info_settings, .usage = "-Minfo[=LIST]",
     .help = "say what was done with each construct and loop: accel, vect, all, intensity"},
    {"-Mneginfo", EQUALS, .handle = apply_info_settings},
    {"-Mnoinfo", EXACT, .handle = hide_remarks},
    {"-stdpar", EQUALS, .handle = apply_stdpar_settings, .usage = "-stdpar[=LIST]",
     .help = "run do concurrent in parallel, with -acc and managed memory: gpu, multicore"},
    {"-nostdpar", EXACT, .handle = disable_stdpar},
    {"-mp", EQUALS, .handle = set_openmp, .means = "-fopenmp", .usage = "-mp[=gpu]",
     .help = "compile OpenMP for the host; with gpu, its data directives and target loops too"},
    {"-nomp", EXACT, .handle = disable_offload, .means = "-fno-openmp"},
    {"-fast", EXACT, .means = "-O3", .help = "the same as -O3"},
    {"-fastsse", EXACT, .means = "-O3"},
    {"-tp", SEPARATE, .handle = set_processor, .usage = "-tp=CPU", .help = "the same as -march"},
    {"-Mnofma", EXACT, .means = "-ffp-contract=off", .help = "fuse no multiplication and addition"},
    {"-Mfma", EXACT, .means = "-ffp-contract=fast"},
    {"-Kieee", EXACT, .handle = keep_ieee, .means = "-fno-fast-math"},
    {"-cuda", EXACT, .means = "-cudalib=cudart", .help = "find CUDA's headers; link its runtime"},
    {"-Mcuda", EXACT, .means = "-cuda"},
    {"-cudalib=", PREFIX, .handle = add_cuda_libraries, .usage = "-cudalib=LIST",
     .help = "also link CUDA libraries: cublas, cufft, curand, cusolver, cusparse..."},
    {"-Mcudalib=", PREFIX, .handle = add_cuda_libraries},
    {"-gopt", EXACT, .means = "-g"},
    {"-traceback", EXACT, .means = "-g1"},
    {"-Mbounds", EXACT, .handle = check_bounds, .means = "-fcheck=bounds"},
    {"-Minline", EQUALS, .means = "-finline-functions"},
    {"-Mvect", EQUALS, .means = "-ftree-vectorize"},
    {"-Mnovect", EXACT, .means = "-fno-tree-vectorize"},
    {"-Munroll", EQUALS, .means = "-funroll-loops"},
    {"-c99", EXACT, .means = "-std=gnu99"},
    {"-c11", EXACT, .means = "-std=gnu11"},
    {"--c++11", EXACT, .means = "-std=gnu++11"},
    {"--c++14", EXACT, .means = "-std=gnu++14"},
    {"--c++17", EXACT, .means = "-std=gnu++17"},
    {"--c++20", EXACT, .means = "-std=gnu++20"},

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
    {"-i8", EXACT, .means = "-fdefault-integer-8",
     .help = "Fortran: default integers and logicals have 8 bytes"},
    {"-i4", EXACT, .means = "-fno-default-integer-8"},
    {"-Mbyteswapio", EXACT, .means = "-fconvert=swap"},
    {"-byteswapio", EXACT, .means = "-Mbyteswapio"},
    {"-Mrecursive", EXACT, .means = "-frecursive"},
    {"-Mnorecursive", EXACT, .means = "-fno-recursive"},
    {"-Mbackslash", EXACT, .means = "-fno-backslash"},
    {"-Mnobackslash", EXACT, .means = "-fbackslash"},
    {"-Mchkptr", EXACT, .means = "-fcheck=pointer"},
    {"-Mdclchk", EXACT, .means = "-fimplicit-none"},
    {"-Mdlines", EXACT, .means = "-fd-lines-as-code"},
    {"-Msave", EXACT, .means = "-fno-automatic"},
    {"-Mcray=pointer", EXACT, .means = "-fcray-pointer"},
    {"-Mstack_arrays", EXACT, .means = "-fstack-arrays"},
    {"-Mnostack_arrays", EXACT, .means = "-fno-stack-arrays"},

    /* These ask for what is always so, or for hints that change no result. */
    {"-Minform=", PREFIX, .means = ""},
    {"-Msafeptr", EQUALS, .means = ""},
    {"-Mlarge_arrays", EXACT, .means = ""},
    {"-Mipa", EQUALS, .means = ""},
    {"-Mlist", EXACT, .means = ""},
    {"-Mchkstk", EXACT, .means = ""},
    {"-Mcache_align", EXACT, .means = ""},
    {"-Mallocatable=03", EXACT, .means = ""},
    {"-Mprof=ccff", EXACT, .means = ""},
    {"-Knoieee", EXACT, .means = ""},
    {"-Ktrap=none", EXACT, .means = ""},
    {"-noswitcherror", EXACT, .means = ""},

    {"-Ktrap=", PREFIX, .refusal = "trapping floating-point exceptions"},
    {"-Mprof=func", EXACT, .handle = time_functions,
     .means = "-finstrument-functions -finstrument-functions-exclude-file-list="
              "/usr/include/,/usr/lib/gcc/,/include/c++/,/nvtx3/",
     .help = "time each function under gwprof, and make it a range for Nsight"},
    {"-Minstrument", EXACT, .means = "-Mprof=func", .help = "the same"},
    {"-Minstrument=functions", EXACT, .means = "-Mprof=func"},
    {"-Mprof", EXACT, .means = "-Mprof=func"},
    {"-Mprof=", PREFIX, .refusal = "profiling by anything but function"},

    {"--gangway-dump=", PREFIX, .handle = set_dump, .usage = "--gangway-dump=PASS",
     .help = "print the IR after a pass, after 'front', or after 'all'"},
    {"-v", EXACT, ROLE_SIDE_OUTPUT, be_verbose, .help = "show the commands that are run"},
    {"-###", EXACT, ROLE_WHOLE_LINE, run_nothing, .help = "show the commands, and run none"},
    {"--version", EXACT, .handle = show_version, .help = "show the version"},
    {"-V", EXACT, .means = "--version"},
    {"--help", EXACT, .handle = show_help, .help = "show this text"},
    {"-help", EXACT, .means = "--help"},

    {"-c", EXACT, ROLE_WHOLE_LINE, .handle = stop_at_object},
    {"-S", EXACT, ROLE_WHOLE_LINE, .handle = stop_at_assembly},
    {"-fsyntax-only", EXACT, ROLE_WHOLE_LINE, .handle = stop_at_syntax},
    {"-E", EXACT, ROLE_WHOLE_LINE, .handle = stop_at_text},
    {"-M", EXACT, ROLE_WHOLE_LINE, .handle = stop_at_text},
    {"-MM", EXACT, ROLE_WHOLE_LINE, .handle = stop_at_text},
    {"--compile", EXACT, .means = "-c"},
    {"--assemble", EXACT, .means = "-S"},
    {"--preprocess", EXACT, .means = "-E"},
    {"-o", SEPARATE, ROLE_WHOLE_LINE, .handle = set_output},
    {"--output", SEPARATE, ROLE_WHOLE_LINE, .handle = set_output},
    {"-x", SEPARATE, ROLE_WHOLE_LINE, .handle = set_language},
    {"--language", SEPARATE, ROLE_WHOLE_LINE, .handle = set_language},
    {"-ffp-contract=", PREFIX, ROLE_CODE, .handle = set_contraction},
};

typedef struct {
    Role role;
    Form form;
    const char *names;
} GccOptions;

static const GccOptions gcc_options[] = {
    {ROLE_WHOLE_LINE, EXACT, "-P -C -CC -dM -dD -dN -dI -dU -fdirectives-only -fpreprocessed"},
    {ROLE_DEPENDENCY, EXACT, "-MD -MMD -MP -MG -H"},
    {ROLE_DEPENDENCY, SEPARATE, "-MF -MT -MQ"},
    {ROLE_DEPENDENCY, PREFIX, "-Wp,-M"},
    {ROLE_LANGUAGE, EXACT, "-undef"},
    {ROLE_LANGUAGE, PREFIX, "-Wp,"},
    {ROLE_LANGUAGE, SEPARATE,
     "-D -U -I -A -include -imacros -isystem -iquote -idirafter -iprefix -iwithprefixbefore "
     "-iwithprefix -isysroot -imultilib -specs"},
    {ROLE_LANGUAGE, NEXT, "-Xpreprocessor --include --define-macro --include-directory"},
    {ROLE_FORTRAN, NEXT, "-fintrinsic-modules-path"},
    {ROLE_FORTRAN, EXACT, "-std=gnu -std=legacy -ff2c -frecursive -fno-recursive"},
    {ROLE_FORTRAN, PREFIX,
     "-std=f -ffree-form -ffree-line-length- -ffixed-form -ffixed-line-length- -fdefault-real- "
     "-fdefault-double- -fdefault-integer- -fno-default-real- -fno-default-double- "
     "-fno-default-integer- -freal- -finteger- -fconvert= -fcheck= -fbacktrace -fno-backtrace "
     "-fbackslash -fno-backslash -fimplicit-none -fd-lines- -fdec -fdollar-ok -fcray-pointer "
     "-fallow-argument-mismatch -fallow-invalid-boz -fall-intrinsics -finit- -ffpe- -fcoarray= "
     "-fno-automatic -fstack-arrays -fno-stack-arrays -fmax-stack-var-size= -fno-range-check "
     "-funderscoring -fno-underscoring -fsecond-underscore -fno-second-underscore -fpack-derived "
     "-frecord-marker= -fno-protect-parens -fno-realloc-lhs -fintrinsic-modules-path="},
    {ROLE_LINK, EXACT, "-shared -static -static-pie -rdynamic -s -r -pie -no-pie -nostdlib"},
    {ROLE_LINK, PREFIX, "-Wl, -static-lib -fuse-ld= --entry="},
    {ROLE_LINK, SEPARATE, "-l -L -T -u -z"},
    {ROLE_LINK, NEXT, "-Xlinker -e --entry"},
    {ROLE_SIDE_OUTPUT, PREFIX,
     "-Wa, -save-temps -fdump- -fopt-info -fstack-usage -gsplit-dwarf -flto --coverage "
     "-ftest-coverage -fprofile- -ftime-report"},
    {ROLE_SIDE_OUTPUT, NEXT, "-Xassembler -aux-info -dumpbase -dumpbase-ext -dumpdir -wrapper"},
    {ROLE_DIAGNOSTIC, EXACT, "-w -pedantic -pedantic-errors"},
    {ROLE_DIAGNOSTIC, PREFIX, "-W -fdiagnostics- -fno-diagnostics- -fmax-errors= -fanalyzer"},
    {ROLE_CODE, SEPARATE, "-B --sysroot --param"},
    {ROLE_CODE, EXACT,
     "-fwrapv -ffloat-store -funroll-loops -fno-tree-vectorize -fno-omit-frame-pointer -pipe "
     "-ffunction-sections -fdata-sections -ffast-math -fno-fast-math -ffinite-math-only "
     "-fno-finite-math-only -funsafe-math-optimizations -fno-unsafe-math-optimizations "
     "-fassociative-math -fno-associative-math -freciprocal-math -fno-reciprocal-math "
     "-fsigned-zeros -fno-signed-zeros -ftrapping-math -fno-trapping-math -frounding-math "
     "-fsignaling-nans -fcx-limited-range -fcx-fortran-rules"},
    {ROLE_CODE, PREFIX,
     "-g -m -O -fsanitize -fno-sanitize -fexcess-precision= -fcf-protection -fstack-protector "
     "-fno-stack-protector -ffile-prefix-map= -fdebug-prefix-map="},
};

static bool fits(const char *name, Form form, const char *word) {
    const char *rest = after_prefix(word, name);
    if (rest == NULL)
        return false;
    return *rest == '\0' || form == PREFIX || form == SEPARATE || (form == EQUALS && *rest == '=');
}

static Option look_up(const char *word) {
    for (size_t index = 0; index < COUNT_OF(table); index++) {
        if (fits(table[index].name, table[index].form, word))
            return table[index];
    }
    static StringList names[COUNT_OF(gcc_options)];
    for (size_t index = 0; index < COUNT_OF(gcc_options); index++) {
        const GccOptions *group = &gcc_options[index];
        if (names[index].count == 0)
            names[index] = split_words(group->names, " ");
        FOR_EACH (name, names[index]) {
            if (fits(*name, group->form, word))
                return (Option){.name = *name, .form = group->form, .role = group->role};
        }
    }
    return (Option){.name = word, .form = EXACT, .role = ROLE_LANGUAGE};
}

typedef struct {
    const char *names; /* suffixes, and values of -x */
    Language language;
    const char *refusal;
} FileKind;

static const FileKind file_kinds[] = {
    {".c .i c cpp-output", LANGUAGE_C, NULL},
    {".cpp .cc .cxx .cp .c++ .C .CPP .ii c++ c++-cpp-output", LANGUAGE_CPLUSPLUS, NULL},
    {".h .hh .hpp .hxx .hp .h++ .H .HPP .tcc c-header c++-header", LANGUAGE_HEADER, NULL},
    {".f .for .ftn .fpp .f90 .f95 .f03 .f08 .F .FOR .FTN .FPP .F90 .F95 .F03 .F08 f77 "
     "f77-cpp-input f95 f95-cpp-input",
     LANGUAGE_FORTRAN, NULL},
    {".cuf .CUF", LANGUAGE_OTHER, "CUDA Fortran"},
    {".cu cu cuda", LANGUAGE_OTHER, "CUDA source"},
};

static void add_input(Options *options, const char *path) {
    Argument input = {.role = ROLE_INPUT,
                      .text = path,
                      .language = LANGUAGE_OTHER,
                      .named_language = options->named_language};
    const char *name = input.named_language != NULL ? input.named_language : file_suffix(path);
    for (size_t index = 0; index < COUNT_OF(file_kinds); index++) {
        if (!has_word(split_words(file_kinds[index].names, " "), name))
            continue;
        input.language = file_kinds[index].language;
        if (file_kinds[index].refusal != NULL)
            report_error(NO_POSITION, "%s: %s is not supported", path, file_kinds[index].refusal);
    }
    if (options->language == LANGUAGE_CPLUSPLUS && input.language == LANGUAGE_C &&
        input.named_language == NULL)
        input.language = LANGUAGE_CPLUSPLUS;
    LIST_APPEND(&options->arguments, input);
}

/* Returns how many words it took. */
static size_t parse_option(Options *options, const char *word, const char *next) {
    Option option = look_up(word);
    const char *value = word + strlen(option.name);
    bool takes_next = option.form == NEXT || (option.form == SEPARATE && *value == '\0');
    if (takes_next && next == NULL) {
        report_error(NO_POSITION, "missing argument to '%s'", word);
        return 1;
    }
    if (takes_next)
        value = next;
    else if (*value == '=' && strlen(option.name) > 2)
        value++;

    if (option.refusal != NULL)
        report_error(NO_POSITION, "'%s': %s is not supported", word, option.refusal);
    if (option.role != 0) {
        LIST_APPEND(
            &options->arguments,
            (Argument){.role = option.role, .text = word, .value = takes_next ? next : NULL});
    }
    if (option.handle != NULL)
        option.handle(options, value);
    if (option.means != NULL)
        parse_words(options, split_words(option.means, " "));
    return takes_next ? 2 : 1;
}

static void parse_words(Options *options, StringList words) {
    for (size_t index = 0; index < words.count;) {
        const char *word = words.items[index];
        if (word[0] == '-' && word[1] != '\0') {
            const char *next = index + 1 < words.count ? words.items[index + 1] : NULL;
            index += parse_option(options, word, next);
        } else {
            add_input(options, word);
            index++;
        }
    }
}

/* gwprof finds host lines in them. */
static bool wants_line_tables(const Options *options) {
    return options->times_functions || options->gpu.is_managed;
}

static bool has_debug_level(const Options *options) {
    return find_option(options, "-g") != NULL;
}

static void add_implied_settings(Options *options) {
    options->ignores_acc = !options->openacc;
    options->openacc |= options->stdpar || options->offloads_openmp;
    options->gpu.is_managed |= options->stdpar && !options->gpu.is_separate;
}

bool parse_options(Options *options, StringList words) {
    size_t errors = error_count();
    options->passes.autopar = true;
    parse_words(options, expand_response_files(words));
    add_implied_settings(options);
    if (options->shows_vectors)
        parse_words(options, split_words("-fopt-info-vec-optimized", ""));
    if (wants_line_tables(options) && !has_debug_level(options))
        parse_words(options, split_words("-g1", ""));
    if (options->openacc && (has_option(options, "-m32") || has_option(options, "-mx32")))
        report_error(NO_POSITION, "OpenACC is supported in 64-bit programs only");
    return error_count() == errors;
}

void print_help(const char *program) {
    printf("Usage: %s [options] file...\n\n"
           "Compiles C, C++ and Fortran with OpenACC. Takes gcc's options, and these:\n\n",
           program);
    for (size_t index = 0; index < COUNT_OF(table); index++) {
        const Option *option = &table[index];
        if (option->help != NULL)
            printf("  %-20s %s\n", option->usage != NULL ? option->usage : option->name,
                   option->help);
    }
    printf(
        "\nA plain -acc builds one program for the GPU, if there is one, and for all CPU cores.\n"
        "gwinfo shows the devices and tools of this machine.\n");
}

StringList words_with(const Options *options, Roles roles) {
    StringList words = {0};
    FOR_EACH (argument, options->arguments) {
        if (argument->role & roles)
            ADD(&words, argument->text, argument->value);
    }
    return words;
}

const char *find_option(const Options *options, const char *prefix) {
    const char *found = NULL;
    FOR_EACH (argument, options->arguments) {
        if (argument->role != ROLE_INPUT && after_prefix(argument->text, prefix) != NULL)
            found = argument->text;
    }
    return found;
}

bool has_option(const Options *options, const char *text) {
    FOR_EACH (argument, options->arguments) {
        if (strcmp(argument->text, text) == 0)
            return true;
    }
    return false;
}

StringList option_values(const Options *options, const char *name) {
    StringList values = {0};
    FOR_EACH (argument, options->arguments) {
        const char *rest = argument->role != ROLE_INPUT ? after_prefix(argument->text, name) : NULL;
        if (rest != NULL)
            ADD(&values, argument->value != NULL ? argument->value : rest + (*rest == '='));
    }
    return values;
}

size_t count_inputs(const Options *options) {
    return words_with(options, ROLE_INPUT).count;
}

const char *compiler_of(Language language) {
    return language == LANGUAGE_FORTRAN ? fortran_compiler()
                                        : host_compiler(language == LANGUAGE_CPLUSPLUS);
}

StringList host_command(const Options *options, Language language) {
    StringList command = {0};
    ADD(&command, compiler_of(language), "-D__GANGWAY__", "-isystem", installed_path("include"));
    if (!options->ignores_acc)
        ADD(&command, "-U_OPENACC", "-D_OPENACC=" OPENACC_VERSION);
    if (options->uses_cuda && cuda_toolkit() != NULL)
        ADD(&command, "-isystem", arena_format("%s/include", cuda_toolkit()));
    return command;
}
