/* The table of OpenACC's options, and the parser of command lines. An option of gcc's is listed
 * only if it takes a separate word or does not concern every step; any other passes through. */
#include "driver/options.h"

#include "driver/checking.h"
#include "driver/installation.h"
#include "driver/option_table.h"
#include "driver/response_file.h"
#include "driver/start_code.h"
#include "driver/unknown_options.h"
#include "support/severity.h"

#include <string.h>

#define OPENACC_VERSION "202211"

static void raise_mode(Options *options, Mode mode) {
    if (mode > options->mode)
        options->mode = mode;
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
HANDLER(hide_remarks, options->shows_remarks = options->shows_intensity = options->shows_vectors =
                          options->shows_inlining = false)
HANDLER(set_dump, options->passes.dump_after = value)
HANDLER(set_contraction, options->gpu.no_fma = strcmp(value, "fast") != 0)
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

/* The first entry that fits is taken. */
static const Option table[] = {
    {"-acc", EQUALS, .handle = apply_acc_settings, .usage = "-acc[=LIST]",
     .help = "compile OpenACC: gpu, multicore, host, emulate, check, [no]autopar, [no]hoist, "
             "strict..."},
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
    {"-cuda", EXACT, .means = "-cudalib=cudart", .help = "find CUDA's headers; link its runtime"},
    {"-Mcuda", EQUALS, .handle = apply_gpu_settings, .means = "-cuda"},
    {"-cudalib=", PREFIX, .handle = add_cuda_libraries, .usage = "-cudalib=LIST",
     .help = "also link CUDA libraries: cublas, cufft...; nvlamath runs LAPACK on the GPU"},
    {"-cudalib", EXACT, .means = "-cudalib=cublas,cufft,curand,cusolver,cusparse"},
    {"-Mcudalib=", PREFIX, .handle = add_cuda_libraries},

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
    {0},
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

static const Option *const tables[] = {table, vendor_options};

#define FOR_EACH_OPTION(option)                                                                    \
    for (size_t table_index = 0; table_index < COUNT_OF(tables); table_index++)                    \
        for (const Option *option = tables[table_index]; (option)->name != NULL; (option)++)

static Option look_up(Options *options, const char *word) {
    FOR_EACH_OPTION(option) {
        if (fits(option->name, option->form, word))
            return *option;
    }
    static StringList names[COUNT_OF(gcc_options)];
    for (size_t index = 0; index < COUNT_OF(gcc_options); index++) {
        const GccOptions *group = &gcc_options[index];
        if (names[index].count == 0)
            names[index] = split_words(group->names, " ");
        FOR_EACH (name, names[index]) {
            if (!fits(*name, group->form, word))
                continue;
            ADD(&options->unlisted, group->form == PREFIX ? word : NULL);
            return (Option){.name = *name, .form = group->form, .role = group->role};
        }
    }
    ADD(&options->unlisted, word);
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
    Option option = look_up(options, word);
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
    if (option.note != NULL)
        ADD(&options->notes, arena_format("'%s' has no effect: %s", word, option.note));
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

void parse_words(Options *options, StringList words) {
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

static void report_on_options(Options *options) {
    StringList known = {0};
    FOR_EACH_OPTION(option) {
        ADD(&known, option->role == 0 ? option->name : NULL);
    }
    judge_unlisted_options(options, options->unlisted, known);
    for (size_t index = 0; index < options->notes.count && !has_option(options, "-w"); index++)
        report_note(NO_POSITION, "%s", options->notes.items[index]);
}

bool parse_options(Options *options, StringList words) {
    size_t errors = error_count();
    options->passes.autopar = true;
    parse_words(options, expand_response_files(words));
    add_implied_settings(options);
    apply_checking(options);
    report_on_options(options);
    if (options->refuses_departures && options->passes.strict)
        refuse_departures();
    if (wants_start_code(options) && options->mode != MODE_LINK) /* it is joined to machine code */
        parse_words(options, split_words("-fno-lto", ""));
    if (options->shows_inlining)
        parse_words(options, split_words("-fopt-info-inline-optimized", ""));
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
    FOR_EACH_OPTION(option) {
        if (option->help != NULL)
            printf("  %-20s %s\n", option->usage != NULL ? option->usage : option->name,
                   option->help);
    }
    printf(
        "\nA plain -acc builds one program for the GPU, if there is one, and for all CPU cores.\n"
        "gwinfo shows the devices and tools of this machine, and gwc(1) has the other options.\n");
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
    ADD(&command, compiler_of(language), "-D__GANGWAY__", "-isystem", header_folder());
    if (!options->ignores_acc)
        ADD(&command, "-U_OPENACC", "-D_OPENACC=" OPENACC_VERSION);
    if (options->uses_cuda && cuda_toolkit() != NULL)
        ADD(&command, "-isystem", arena_format("%s/include", cuda_toolkit()));
    return command;
}
