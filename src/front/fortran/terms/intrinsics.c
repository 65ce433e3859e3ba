/* The table of intrinsic procedures, their specific names, and the names of those that only the
 * host has. */
#include "front/fortran/terms/constant.h"

#include <complex.h>
#include <glib.h>
#include <math.h>
#include <string.h>

/* clang-format off */
#define ROW(name_, class_, arguments_, type_, rank_, formula_, fold_)                              \
    .name = (name_), .class = F_CLASS_##class_, .arguments = (arguments_), .type = F_GIVES_##type_, \
    .rank = F_RANK_##rank_, .formula = F_FORMULA_##formula_, .fold = (fold_)
#define NUMBER(name, arguments, type, formula)                                                     \
    ROW(name, ELEMENTAL, arguments, type, ELEMENTAL, formula, f_fold_number)
#define TEXT(name, arguments, type, formula)                                                       \
    ROW(name, ELEMENTAL, arguments, type, ELEMENTAL, formula, f_fold_text)
#define INQUIRY(name, arguments, type, rank, formula)                                              \
    ROW(name, INQUIRY, arguments, type, rank, formula, f_fold_inquiry)
#define WHOLE(name, arguments, type, rank, formula, fold)                                          \
    ROW(name, TRANSFORMATIONAL, arguments, type, rank, formula, fold)
#define REDUCTION(name, arguments, type, formula, operation_)                                      \
    WHOLE(name, arguments, type, REDUCED, formula, f_fold_reduction), .operation = (operation_)
#define LOCATION(name, arguments, operation_)                                                      \
    WHOLE(name, arguments " dim?:i0 mask?:l kind?:i0 back?:l0", INTEGER, LOCATION, LOCATE,         \
          f_fold_reduction), .operation = (operation_)
#define REARRANGEMENT(name, arguments, rank, formula)                                              \
    WHOLE(name, arguments, FIRST, rank, formula, f_fold_rearrangement)
#define ROUNDING(name, type, function)                                                             \
    NUMBER(name, "a:r kind?:i0", type, LIBRARY), .library = #function, .of_real = function##l
#define OF_REAL(name, function)                                                                    \
    NUMBER(name, "x:r", FIRST, LIBRARY), .library = #function, .of_real = function##l
#define OF_COMPLEX(function)                                                                       \
    NUMBER(#function, "x:rc", FIRST, LIBRARY), .library = #function, .of_real = function##l,       \
    .of_complex = c##function##l
#define OF_TWO(name, arguments, library_, function)                                                \
    NUMBER(name, arguments, FIRST, LIBRARY), .library = (library_), .of_two_reals = (function)
#define SUPPLIED(function)                                                                         \
    NUMBER(#function, "x:r", FIRST, LIBRARY), .library = #function, .of_real = f_##function
#define IEEE .module = "ieee_arithmetic"

static const FIntrinsic intrinsics[] = {
    {NUMBER("int", "a:irclb kind?:i0", INTEGER, CONVERT)},
    {NUMBER("int8", "a:ircb", SIZE, CONVERT)},
    {NUMBER("real", "a:ircb kind?:i0", REAL, CONVERT)},
    {NUMBER("dble", "a:ircb", DOUBLE, CONVERT)},
    {NUMBER("logical", "l:l kind?:i0", LOGICAL, CONVERT)},
    {NUMBER("cmplx", "x:ircb y?:irb kind?:i0", COMPLEX, CMPLX)},
    {NUMBER("dcmplx", "x:ircb y?:irb", DOUBLE_COMPLEX, CMPLX)},
    {NUMBER("complex", "x:ir= y:ir=", COMPLEX, CMPLX)},
    {NUMBER("aimag", "z:c", PART, AIMAG)},
    {NUMBER("conjg", "z:c", FIRST, CONJG)},
    {NUMBER("dprod", "x:r y:r", DOUBLE, DPROD)},
    {ROUNDING("aint", FIRST, trunc)}, {ROUNDING("anint", FIRST, round)},
    {ROUNDING("nint", INTEGER, round)}, {ROUNDING("floor", INTEGER, floor)},
    {ROUNDING("ceiling", INTEGER, ceil)},

    {NUMBER("abs", "a:irc", PART, ABS)},
    {NUMBER("sign", "a:ir= b:ir=", FIRST, SIGN)},
    {NUMBER("dim", "x:ir= y:ir=", FIRST, DIM)},
    {NUMBER("mod", "a:ir= p:ir=", FIRST, MOD)},
    {NUMBER("modulo", "a:ir= p:ir=", FIRST, MODULO)},
    {NUMBER("min", "a1:irs= a2:irs= ...", FIRST, MIN), .operation = F_LESS},
    {NUMBER("max", "a1:irs= a2:irs= ...", FIRST, MAX), .operation = F_GREATER},
    {ROW("merge", ELEMENTAL, "tsource:= fsource:= mask:l", FIRST, ELEMENTAL, MERGE, f_fold_merge)},

    {OF_COMPLEX(sqrt)}, {OF_COMPLEX(exp)}, {OF_COMPLEX(log)}, {OF_COMPLEX(sin)}, {OF_COMPLEX(cos)},
    {OF_COMPLEX(tan)}, {OF_COMPLEX(asin)}, {OF_COMPLEX(acos)}, {OF_COMPLEX(atan)},
    {OF_COMPLEX(sinh)}, {OF_COMPLEX(cosh)}, {OF_COMPLEX(tanh)}, {OF_COMPLEX(asinh)},
    {OF_COMPLEX(acosh)}, {OF_COMPLEX(atanh)}, {OF_REAL("log10", log10)}, {OF_REAL("erf", erf)},
    {OF_REAL("erfc", erfc)}, {OF_REAL("gamma", tgamma)}, {OF_REAL("log_gamma", lgamma)},
    {OF_REAL("bessel_j0", j0)}, {OF_REAL("bessel_j1", j1)}, {OF_REAL("bessel_y0", y0)},
    {OF_REAL("bessel_y1", y1)}, {SUPPLIED(erfc_scaled)}, {SUPPLIED(sind)}, {SUPPLIED(cosd)},
    {SUPPLIED(tand)}, {SUPPLIED(cotan)}, {SUPPLIED(cotand)}, {SUPPLIED(asind)}, {SUPPLIED(acosd)},
    {SUPPLIED(atand)},
    {OF_TWO("atan2", "y:r= x:r=", "atan2", atan2l)},
    {OF_TWO("atan2d", "y:r= x:r=", "atan2d", f_atan2d)},
    {OF_TWO("hypot", "x:r= y:r=", "hypot", hypotl)},
    {NUMBER("bessel_jn", "n:i x:r", SECOND, BESSEL), .library = "jn"},
    {NUMBER("bessel_yn", "n:i x:r", SECOND, BESSEL), .library = "yn"},

    {NUMBER("exponent", "x:r", INTEGER, EXPONENT)},
    {NUMBER("fraction", "x:r", FIRST, FRACTION)},
    {NUMBER("spacing", "x:r", FIRST, SPACING)},
    {NUMBER("rrspacing", "x:r", FIRST, RRSPACING)},
    {NUMBER("scale", "x:r i:i", FIRST, SCALE)},
    {NUMBER("set_exponent", "x:r i:i", FIRST, SET_EXPONENT)},
    {NUMBER("nearest", "x:r s:r", FIRST, NEAREST)},
    {NUMBER("isnan", "x:r", LOGICAL, IS_NAN)},
    {NUMBER("ieee_is_nan", "x:r", LOGICAL, IS_NAN), IEEE},
    {NUMBER("ieee_is_finite", "x:r", LOGICAL, IS_FINITE), IEEE},
    {NUMBER("ieee_is_negative", "x:r", LOGICAL, IS_NEGATIVE), IEEE},
    {NUMBER("ieee_is_normal", "x:r", LOGICAL, IS_NORMAL), IEEE},
    {NUMBER("ieee_unordered", "x:r y:r", LOGICAL, UNORDERED), IEEE},
    {NUMBER("ieee_copy_sign", "x:r y:r", FIRST, SIGN), IEEE},
    {NUMBER("ieee_scalb", "x:r i:i", FIRST, SCALE), IEEE},
    {OF_REAL("ieee_rint", rint), IEEE}, {OF_REAL("ieee_logb", logb), IEEE},
    {OF_TWO("ieee_rem", "x:r= y:r=", "remainder", remainderl), IEEE},
    {ROW("ieee_value", ELEMENTAL, "x:r class:", FIRST, ELEMENTAL, OF_CLASS, NULL), IEEE},
    {ROW("acc_on_device", ELEMENTAL, "devicetype:i", LOGICAL, ELEMENTAL, ON_DEVICE, NULL),
     .module = "openacc"},

    {NUMBER("iand", "i:ib= j:ib=", FIRST, AND)}, {NUMBER("and", "i:ilb= j:ilb=", FIRST, AND)},
    {NUMBER("ior", "i:ib= j:ib=", FIRST, OR)}, {NUMBER("or", "i:ilb= j:ilb=", FIRST, OR)},
    {NUMBER("ieor", "i:ib= j:ib=", FIRST, XOR)}, {NUMBER("xor", "i:ilb= j:ilb=", FIRST, XOR)},
    {NUMBER("not", "i:i", FIRST, NOT)},
    {NUMBER("btest", "i:i pos:i", LOGICAL, BTEST)},
    {NUMBER("ibset", "i:i pos:i", FIRST, IBSET)},
    {NUMBER("ibclr", "i:i pos:i", FIRST, IBCLR)},
    {NUMBER("ibits", "i:i pos:i len:i", FIRST, IBITS)},
    {NUMBER("ishft", "i:i shift:i", FIRST, ISHFT)},
    {NUMBER("ishftc", "i:i shift:i size?:i", FIRST, ISHFTC)},
    {NUMBER("shiftl", "i:i shift:i", FIRST, SHIFTL)},
    {NUMBER("shiftr", "i:i shift:i", FIRST, SHIFTR)},
    {NUMBER("shifta", "i:i shift:i", FIRST, SHIFTA)},
    {NUMBER("dshiftl", "i:ib= j:ib= shift:i", FIRST, DSHIFTL)},
    {NUMBER("dshiftr", "i:ib= j:ib= shift:i", FIRST, DSHIFTR)},
    {NUMBER("maskl", "i:i kind?:i0", INTEGER, MASKL)},
    {NUMBER("maskr", "i:i kind?:i0", INTEGER, MASKR)},
    {NUMBER("merge_bits", "i:ib= j:ib= mask:ib=", FIRST, MERGE_BITS)},
    {NUMBER("bge", "i:ib j:ib", LOGICAL, COMPARE_BITS), .operation = F_GREATER_EQUAL},
    {NUMBER("bgt", "i:ib j:ib", LOGICAL, COMPARE_BITS), .operation = F_GREATER},
    {NUMBER("ble", "i:ib j:ib", LOGICAL, COMPARE_BITS), .operation = F_LESS_EQUAL},
    {NUMBER("blt", "i:ib j:ib", LOGICAL, COMPARE_BITS), .operation = F_LESS},
    {NUMBER("popcnt", "i:i", INTEGER, POPCNT)}, {NUMBER("poppar", "i:i", INTEGER, POPPAR)},
    {NUMBER("leadz", "i:i", INTEGER, LEADZ)}, {NUMBER("trailz", "i:i", INTEGER, TRAILZ)},
    {NUMBER("is_iostat_end", "i:i", LOGICAL, IS_END)},
    {NUMBER("is_iostat_eor", "i:i", LOGICAL, IS_EOR)},
    {ROW("mvbits", SUBROUTINE, "from:i frompos:i len:i to:i topos:i", NOTHING, ELEMENTAL, NONE, NULL)},

    {TEXT("char", "i:i kind?:i0", LETTER, CHAR)}, {TEXT("achar", "i:i kind?:i0", LETTER, CHAR)},
    {TEXT("ichar", "c:s kind?:i0", INTEGER, ICHAR)}, {TEXT("iachar", "c:s kind?:i0", INTEGER, ICHAR)},
    {TEXT("adjustl", "string:s", FIRST, ADJUSTL)}, {TEXT("adjustr", "string:s", FIRST, ADJUSTR)},
    {TEXT("len_trim", "string:s kind?:i0", INTEGER, LEN_TRIM)},
    {TEXT("index", "string:s substring:s back?:l kind?:i0", INTEGER, INDEX)},
    {TEXT("scan", "string:s set:s back?:l kind?:i0", INTEGER, SCAN)},
    {TEXT("verify", "string:s set:s back?:l kind?:i0", INTEGER, VERIFY)},
    {TEXT("lge", "string_a:s string_b:s", LOGICAL, COMPARE_TEXT), .operation = F_GREATER_EQUAL},
    {TEXT("lgt", "string_a:s string_b:s", LOGICAL, COMPARE_TEXT), .operation = F_GREATER},
    {TEXT("lle", "string_a:s string_b:s", LOGICAL, COMPARE_TEXT), .operation = F_LESS_EQUAL},
    {TEXT("llt", "string_a:s string_b:s", LOGICAL, COMPARE_TEXT), .operation = F_LESS},
    {WHOLE("trim", "string:s0", TEXT, SCALAR, TRIM, f_fold_text)},
    {WHOLE("repeat", "string:s0 ncopies:i0", TEXT, SCALAR, REPEAT, f_fold_text)},

    {INQUIRY("kind", "x:ircls", INTEGER, SCALAR, KIND)},
    {INQUIRY("len", "string:s kind?:i0", INTEGER, SCALAR, LEN)},
    {INQUIRY("rank", "a:", INTEGER, SCALAR, RANK)},
    {INQUIRY("size", "array:+ dim?:i0 kind?:i0", INTEGER, SCALAR, SIZE)},
    {INQUIRY("shape", "source: kind?:i0", INTEGER, BOUNDS, SHAPE)},
    {INQUIRY("lbound", "array:+ dim?:i0 kind?:i0", INTEGER, BOUNDS, LBOUND)},
    {INQUIRY("ubound", "array:+ dim?:i0 kind?:i0", INTEGER, BOUNDS, UBOUND)},
    {INQUIRY("bit_size", "i:i", FIRST, SCALAR, BIT_SIZE)},
    {INQUIRY("storage_size", "a: kind?:i0", INTEGER, SCALAR, STORAGE_SIZE)},
    {INQUIRY("sizeof", "x:", SIZE, SCALAR, SIZEOF)},
    {INQUIRY("c_sizeof", "x:", SIZE, SCALAR, SIZEOF), .module = "iso_c_binding"},
    {INQUIRY("digits", "x:ir", INTEGER, SCALAR, DIGITS)},
    {INQUIRY("epsilon", "x:r", FIRST, SCALAR, EPSILON)},
    {INQUIRY("huge", "x:ir", FIRST, SCALAR, HUGE)},
    {INQUIRY("tiny", "x:r", FIRST, SCALAR, TINY)},
    {INQUIRY("maxexponent", "x:r", INTEGER, SCALAR, MAXEXPONENT)},
    {INQUIRY("minexponent", "x:r", INTEGER, SCALAR, MINEXPONENT)},
    {INQUIRY("precision", "x:rc", INTEGER, SCALAR, PRECISION)},
    {INQUIRY("radix", "x:ir", INTEGER, SCALAR, RADIX)},
    {INQUIRY("range", "x:irc", INTEGER, SCALAR, RANGE)},
    {INQUIRY("new_line", "a:s", LETTER, SCALAR, NEW_LINE)},
    {INQUIRY("present", "a:", LOGICAL, SCALAR, NONE)},
    {INQUIRY("allocated", "array?: scalar?:", LOGICAL, SCALAR, NONE)},
    {INQUIRY("associated", "pointer: target?:", LOGICAL, SCALAR, NONE)},
    {INQUIRY("is_contiguous", "array:+", LOGICAL, SCALAR, NONE)},
    {WHOLE("null", "mold?:", FIRST, FIRST, DISASSOCIATED, NULL)},
    {WHOLE("selected_int_kind", "r:i0", INTEGER, SCALAR, INTEGER_KIND, f_fold_kind)},
    {WHOLE("selected_char_kind", "name:s0", INTEGER, SCALAR, CHARACTER_KIND, f_fold_kind)},
    {WHOLE("selected_real_kind", "p?:i0 r?:i0 radix?:i0", INTEGER, SCALAR, REAL_KIND, f_fold_kind)},
    {WHOLE("ieee_selected_real_kind", "p?:i0 r?:i0 radix?:i0", INTEGER, SCALAR, REAL_KIND,
           f_fold_kind), IEEE},

    {REDUCTION("sum", "array:irc+ dim?:i0 mask?:l", FIRST, REDUCE, F_ADD)},
    {REDUCTION("product", "array:irc+ dim?:i0 mask?:l", FIRST, REDUCE, F_MULTIPLY)},
    {REDUCTION("maxval", "array:irs+ dim?:i0 mask?:l", FIRST, EXTREME, F_GREATER)},
    {REDUCTION("minval", "array:irs+ dim?:i0 mask?:l", FIRST, EXTREME, F_LESS)},
    {REDUCTION("iall", "array:i+ dim?:i0 mask?:l", FIRST, REDUCE_BITS, F_AND)},
    {REDUCTION("iany", "array:i+ dim?:i0 mask?:l", FIRST, REDUCE_BITS, F_OR)},
    {REDUCTION("iparity", "array:i+ dim?:i0 mask?:l", FIRST, REDUCE_BITS, F_NOT_EQUIVALENT)},
    {REDUCTION("all", "mask:l+ dim?:i0", FIRST, REDUCE, F_AND)},
    {REDUCTION("any", "mask:l+ dim?:i0", FIRST, REDUCE, F_OR)},
    {REDUCTION("parity", "mask:l+ dim?:i0", FIRST, REDUCE, F_NOT_EQUIVALENT)},
    {REDUCTION("count", "mask:l+ dim?:i0 kind?:i0", INTEGER, COUNT, F_ADD)},
    {REDUCTION("norm2", "x:r+ dim?:i0", FIRST, NORM2, F_ADD)},
    {LOCATION("maxloc", "array:irs+", F_GREATER)},
    {LOCATION("minloc", "array:irs+", F_LESS)},
    {LOCATION("findloc", "array:ircls=+ value:ircls=0", F_EQUAL)},
    {WHOLE("dot_product", "vector_a:ircl=1 vector_b:ircl=1", FIRST, SCALAR, DOT_PRODUCT, f_fold_product)},
    {WHOLE("matmul", "matrix_a:ircl=+ matrix_b:ircl=+", FIRST, PARTICULAR, MATMUL, f_fold_product)},
    {REARRANGEMENT("transpose", "matrix:2", PARTICULAR, TRANSPOSE)},
    {REARRANGEMENT("reshape", "source:+ shape:i1 pad?:+ order?:i1", PARTICULAR, RESHAPE)},
    {REARRANGEMENT("spread", "source: dim:i0 ncopies:i0", PARTICULAR, SPREAD)},
    {REARRANGEMENT("pack", "array:+ mask:l vector?:1", PARTICULAR, PACK)},
    {REARRANGEMENT("unpack", "vector:1 mask:l+ field:", SECOND, UNPACK)},
    {REARRANGEMENT("cshift", "array:+ shift:i dim?:i0", FIRST, CSHIFT)},
    {REARRANGEMENT("eoshift", "array:+ shift:i boundary?: dim?:i0", FIRST, EOSHIFT)},
    {WHOLE("transfer", "source: mold: size?:i0", SECOND, PARTICULAR, TRANSFER, f_fold_transfer)},
};

typedef struct {
    const char *generic;
    const char *names;
    FTypeRule conversion;
} Specifics;

#define ALSO(generic, names) {generic, names, F_GIVES_FIRST}

static const Specifics specifics[] = {
    ALSO("int", "ifix idint"), ALSO("real", "float sngl realpart"), ALSO("dble", "dfloat dreal"),
    ALSO("aimag", "imag dimag imagpart"), ALSO("conjg", "dconjg"), ALSO("aint", "dint"),
    ALSO("anint", "dnint"), ALSO("nint", "idnint"), ALSO("abs", "iabs dabs cabs cdabs zabs"),
    ALSO("sign", "isign dsign"), ALSO("dim", "idim ddim"), ALSO("mod", "amod dmod"),
    ALSO("min", "min0 amin1 dmin1"), {"min", "amin0", F_GIVES_REAL}, {"min", "min1", F_GIVES_INTEGER},
    ALSO("max", "max0 amax1 dmax1"), {"max", "amax0", F_GIVES_REAL}, {"max", "max1", F_GIVES_INTEGER},
    ALSO("sqrt", "dsqrt csqrt cdsqrt zsqrt"), ALSO("exp", "dexp cexp cdexp zexp"),
    ALSO("log", "alog dlog clog cdlog zlog"), ALSO("log10", "alog10 dlog10"),
    ALSO("sin", "dsin csin cdsin zsin"), ALSO("cos", "dcos ccos cdcos zcos"), ALSO("tan", "dtan"),
    ALSO("asin", "dasin"), ALSO("acos", "dacos"), ALSO("atan", "datan"), ALSO("atan2", "datan2"),
    ALSO("sinh", "dsinh"), ALSO("cosh", "dcosh"), ALSO("tanh", "dtanh"), ALSO("asinh", "dasinh"),
    ALSO("acosh", "dacosh"), ALSO("atanh", "datanh"), ALSO("erf", "derf"), ALSO("erfc", "derfc"),
    ALSO("gamma", "dgamma"), ALSO("log_gamma", "lgamma algama dlgama"),
    ALSO("bessel_j0", "besj0 dbesj0"), ALSO("bessel_j1", "besj1 dbesj1"),
    ALSO("bessel_jn", "besjn dbesjn"), ALSO("bessel_y0", "besy0 dbesy0"),
    ALSO("bessel_y1", "besy1 dbesy1"), ALSO("bessel_yn", "besyn dbesyn"), ALSO("sind", "dsind"),
    ALSO("cosd", "dcosd"), ALSO("tand", "dtand"), ALSO("cotan", "dcotan"), ALSO("cotand", "dcotand"),
    ALSO("asind", "dasind"), ALSO("acosd", "dacosd"), ALSO("atand", "datand"),
    ALSO("atan2d", "datan2d"), ALSO("shiftl", "lshift"), ALSO("shifta", "rshift"),
    ALSO("len_trim", "lnblnk"),
};
/* clang-format on */

static const char host_functions[] =
    "access chdir chmod command_argument_count coshape ctime dtime etime extends_type_of "
    "failed_images fdate fget fgetc fnum fput fputc fstat ftell get_team getcwd getgid getpid "
    "getuid hostnm iargc ierrno image_index image_status int2 irand isatty kill lcobound link loc "
    "long lstat malloc mclock mclock8 num_images ran rand rename same_type_as secnds second short "
    "signal stat stopped_images symlnk system team_number this_image time time8 ttynam ucobound "
    "umask unlink";

static const char host_subroutines[] =
    "abort alarm atomic_add atomic_and atomic_cas atomic_define atomic_fetch_add atomic_fetch_and "
    "atomic_fetch_or atomic_fetch_xor atomic_or atomic_ref atomic_xor backtrace chdir chmod "
    "co_broadcast co_max co_min co_reduce co_sum cpu_time ctime date_and_time dtime etime "
    "event_query execute_command_line exit fdate fget fgetc flush fput fputc free fseek fstat "
    "ftell "
    "gerror get_command get_command_argument get_environment_variable getarg getcwd getenv getlog "
    "gmtime hostnm idate itime kill link lstat ltime move_alloc perror random_init random_number "
    "random_seed rename second signal sleep srand stat symlnk system system_clock ttynam umask "
    "unlink";

static bool has_word(const char *words, const char *word) {
    const size_t length = strlen(word);
    if (length == 0)
        return false;
    for (const char *at = strstr(words, word); at != NULL; at = strstr(at + 1, word)) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    }
    return false;
}

static const Specifics *find_specific(const char *name) {
    for (size_t index = 0; index < COUNT_OF(specifics); index++) {
        if (has_word(specifics[index].names, name))
            return &specifics[index];
    }
    return NULL;
}

const FIntrinsic *f_find_intrinsic(const char *name) {
    for (size_t index = 0; index < COUNT_OF(intrinsics); index++) {
        if (intrinsics[index].name[0] == name[0] && strcmp(intrinsics[index].name, name) == 0)
            return &intrinsics[index];
    }
    const Specifics *specific = find_specific(name);
    return specific == NULL ? NULL : f_find_intrinsic(specific->generic);
}

bool f_is_intrinsic_name(const char *name, bool is_function) {
    const FIntrinsic *intrinsic = f_find_intrinsic(name);
    if (intrinsic == NULL)
        return has_word(is_function ? host_functions : host_subroutines, name);
    return intrinsic->module == NULL && (intrinsic->class != F_CLASS_SUBROUTINE) == is_function;
}

FTypeRule f_specific_conversion(const char *name) {
    const Specifics *specific = find_specific(name);
    return specific == NULL ? F_GIVES_FIRST : specific->conversion;
}
