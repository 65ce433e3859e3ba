/* Linked into a program with -cudalib=nvlamath. The linker's --wrap sends the program's calls of
 * each routine here, and leaves the host's own under the name __real_NAME_. The module nvlamath
 * calls gangway_NAME_ instead. The driver reads the names to wrap from this object's symbols. */
#include "libraries/arity.h"
#include "libraries/contract.h"

/* Its name, routine and precision, and how many arguments and character arguments it has. */
#define FAMILY(F, stem, routine, count, letters)                                                   \
    F(s##stem, routine, REAL_4, count, letters)                                                    \
    F(d##stem, routine, REAL_8, count, letters)                                                    \
    F(c##stem, routine, COMPLEX_4, count, letters)                                                 \
    F(z##stem, routine, COMPLEX_8, count, letters)
#define TWO_FAMILIES(F, real, complex, routine, real_count, complex_count)                         \
    F(s##real, routine, REAL_4, real_count, 2)                                                     \
    F(d##real, routine, REAL_8, real_count, 2)                                                     \
    F(c##complex, routine, COMPLEX_4, complex_count, 2)                                            \
    F(z##complex, routine, COMPLEX_8, complex_count, 2)
#define ROUTINES(F)                                                                                \
    FAMILY(F, gemm, GEMM, 13, 2)                                                                   \
    FAMILY(F, getrf, GETRF, 6, 0)                                                                  \
    FAMILY(F, getrs, GETRS, 9, 1)                                                                  \
    FAMILY(F, gesv, GESV, 8, 0)                                                                    \
    FAMILY(F, potrf, POTRF, 5, 1)                                                                  \
    FAMILY(F, potrs, POTRS, 8, 1)                                                                  \
    FAMILY(F, posv, POSV, 8, 1)                                                                    \
    FAMILY(F, geqrf, GEQRF, 8, 0)                                                                  \
    TWO_FAMILIES(F, ormqr, unmqr, ORMQR, 13, 13)                                                   \
    TWO_FAMILIES(F, gesvd, gesvd, GESVD, 14, 15)                                                   \
    TWO_FAMILIES(F, syevd, heevd, SYEVD, 11, 13)

#define AS_ELEMENT(index) arguments[index]
#define DEFINE_HOST_CALL(name, routine, precision, count, letters)                                 \
    void __real_##name##_(EACH_##count(AS_PARAMETER) LENGTH_TYPES_##letters);                      \
    static void name##_on_host(void *const *arguments) {                                           \
        __real_##name##_(EACH_##count(AS_ELEMENT) LENGTHS_##letters);                              \
    }
ROUTINES(DEFINE_HOST_CALL)

#define AS_HOST_CALL(name, routine, precision, count, letters)                                     \
    [GANGWAY_##routine][GANGWAY_##precision] = name##_on_host,
static const GangwayHostRow host[] = {ROUTINES(AS_HOST_CALL)};

#define DEFINE_ENTRY(symbol, routine, precision, count, takes_present)                             \
    void symbol(EACH_##count(AS_PARAMETER));                                                       \
    void symbol(EACH_##count(AS_PARAMETER)) {                                                      \
        gangway_lapack(GANGWAY_##routine, GANGWAY_##precision, host,                               \
                       (void *const[18]){EACH_##count(AS_ARGUMENT)}, takes_present);               \
    }
#define DEFINE_ENTRIES(name, routine, precision, count, letters)                                   \
    DEFINE_ENTRY(__wrap_##name##_, routine, precision, count, false)                               \
    DEFINE_ENTRY(gangway_##name##_, routine, precision, count, true)
ROUTINES(DEFINE_ENTRIES) /* NOLINT(readability-function-size): LAPACK fixes the parameters */

/* The link defines it: a set of GangwayTarget, which is empty if the line names none. */
__attribute__((visibility("hidden"))) extern const uint32_t gangway_link_targets;

static GangwayModule module = {.version = GANGWAY_INTERFACE_VERSION, .file = "the program"};
static bool is_registered;

__attribute__((constructor(102))) static void start(void) {
    module.targets = gangway_link_targets;
    is_registered = module.targets != 0 && gangway_register_if_first(&module);
}

__attribute__((destructor(102))) static void stop(void) {
    if (is_registered)
        gangway_unregister(&module);
}
