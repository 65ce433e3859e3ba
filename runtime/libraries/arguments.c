/* Reads the arguments of each LAPACK routine. What is wrong with them is only noted: the host's
 * routine then reports it in its own way. */
#include "libraries/call.h"

#include <ctype.h>
#include <string.h>

static int32_t least(int32_t first, int32_t second) {
    return first < second ? first : second;
}

static int32_t greatest(int32_t first, int32_t second) {
    return first > second ? first : second;
}

static int32_t integer_at(const Call *call, size_t place) {
    return *(const int32_t *)call->arguments[place];
}

static int32_t size_at(Call *call, size_t place) {
    const int32_t size = integer_at(call, place);
    call->is_invalid |= size < 0;
    call->is_for_host |= size == 0;
    return size;
}

/* The options come first, and each is the first letter of its argument. */
static char letter_at(Call *call, size_t place, const char *choices) {
    const char letter = (char)toupper(*(const unsigned char *)call->arguments[place]);
    call->is_invalid |= letter == '\0' || !strchr(choices, letter);
    call->step.letters[place] = letter;
    return letter;
}

static char transposition_at(Call *call, size_t place) {
    if (letter_at(call, place, "NTC") == 'C' && !is_complex(call->step.precision))
        call->step.letters[place] = 'T';
    return call->step.letters[place];
}

static Factor factor_at(const Call *call, size_t place) {
    Factor factor = {.doubles = {0, 0}};
    memcpy(&factor, call->arguments[place], element_size(call->step.precision));
    return factor;
}

static void add_operand(Call *call, OperandRole role, Operand operand) {
    if (operand.rows > 0 && operand.columns > 0)
        call->operands[role] = operand;
}

/* Its leading dimension is the next argument. */
static void add_matrix(Call *call, OperandRole role, const char *name, size_t place, int32_t rows,
                       int32_t columns, Use use) {
    const int32_t leading = integer_at(call, place + 1);
    call->is_invalid |= leading < greatest(rows, 1);
    add_operand(call, role,
                (Operand){name, place, element_size(call->step.precision), rows, columns, leading,
                          .use = use});
}

static void add_vector(Call *call, OperandRole role, const char *name, size_t place, size_t size,
                       int32_t length, Use use) {
    add_operand(call, role, (Operand){name, place, size, length, 1, length, .use = use});
}

static void add_info(Call *call, size_t place) {
    add_vector(call, OPERAND_INFO, "info", place, sizeof(int32_t), 1, USE_WRITES);
}

/* Its length is the next argument. `enough` is the least that LAPACK's manual asks for. */
static void add_workspace(Call *call, OperandRole role, size_t place, size_t size, int64_t enough) {
    const int32_t length = integer_at(call, place + 1);
    call->is_for_host |= length < enough || length < 1;
    if (role == OPERAND_WORK)
        call->size_argument = place + 1;
    add_vector(call, role, "work", place, size, greatest(length, 1), USE_WRITES);
}

static double cube(int32_t first, int32_t second, int32_t third) {
    return (double)first * second * third;
}

/* ---- The routines ---- */

static void read_gemm(Call *call) {
    Step *step = &call->step;
    const bool a_is_plain = transposition_at(call, 0) == 'N';
    const bool b_is_plain = transposition_at(call, 1) == 'N';
    const int32_t m = step->m = size_at(call, 2);
    const int32_t n = step->n = size_at(call, 3);
    const int32_t k = step->k = size_at(call, 4);
    step->alpha = factor_at(call, 5);
    step->beta = factor_at(call, 10);
    add_matrix(call, OPERAND_A, "a", 6, a_is_plain ? m : k, a_is_plain ? k : m, USE_READS);
    add_matrix(call, OPERAND_B, "b", 8, b_is_plain ? k : n, b_is_plain ? n : k, USE_READS);
    add_matrix(call, OPERAND_C, "c", 11, m, n,
               is_zero(step->precision, step->beta) ? USE_WRITES : USE_UPDATES);
    if (is_zero(step->precision, step->alpha)) { /* then a and b may be anything */
        call->operands[OPERAND_A].name = call->operands[OPERAND_B].name = NULL;
        call->is_for_host = true;
    }
    call->operations = cube(m, n, k);
}

static void read_getrf(Call *call) {
    const int32_t m = call->step.m = size_at(call, 0);
    const int32_t n = call->step.n = size_at(call, 1);
    add_matrix(call, OPERAND_A, "a", 2, m, n, USE_UPDATES);
    add_vector(call, OPERAND_LIST, "ipiv", 4, sizeof(int32_t), least(m, n), USE_WRITES);
    add_info(call, 5);
    call->operations = cube(m, n, least(m, n)) / 3;
}

/* n, nrhs, a, lda, [ipiv], b, ldb and info, from this place on. */
static void read_system(Call *call, size_t place, bool factors, bool has_pivots) {
    const int32_t n = call->step.m = call->step.n = size_at(call, place);
    const int32_t k = call->step.k = size_at(call, place + 1);
    add_matrix(call, OPERAND_A, "a", place + 2, n, n, factors ? USE_UPDATES : USE_READS);
    if (has_pivots)
        add_vector(call, OPERAND_LIST, "ipiv", place + 4, sizeof(int32_t), n,
                   factors ? USE_WRITES : USE_READS);
    add_matrix(call, OPERAND_B, "b", place + 4 + has_pivots, n, k, USE_UPDATES);
    add_info(call, place + 6 + has_pivots);
    call->operations = cube(n, n, k) + (factors ? cube(n, n, n) / (has_pivots ? 3 : 6) : 0);
}

static void read_getrs(Call *call) {
    transposition_at(call, 0);
    read_system(call, 1, false, true);
}

static void read_gesv(Call *call) {
    call->step.letters[0] = 'N';
    read_system(call, 0, true, true);
}

static void read_potrf(Call *call) {
    letter_at(call, 0, "LU");
    const int32_t n = call->step.n = size_at(call, 1);
    add_matrix(call, OPERAND_A, "a", 2, n, n, USE_UPDATES);
    add_info(call, 4);
    call->operations = cube(n, n, n) / 6;
}

static void read_potrs(Call *call) {
    letter_at(call, 0, "LU");
    read_system(call, 1, call->routine == GANGWAY_POSV, false);
}

static void read_geqrf(Call *call) {
    const size_t size = element_size(call->step.precision);
    const int32_t m = call->step.m = size_at(call, 0);
    const int32_t n = call->step.n = size_at(call, 1);
    add_matrix(call, OPERAND_A, "a", 2, m, n, USE_UPDATES);
    add_vector(call, OPERAND_LIST, "tau", 4, size, least(m, n), USE_WRITES);
    add_workspace(call, OPERAND_WORK, 5, size, n);
    add_info(call, 7);
    call->operations = cube(m, n, least(m, n));
}

static void read_ormqr(Call *call) {
    const size_t size = element_size(call->step.precision);
    const bool is_left = letter_at(call, 0, "LR") == 'L';
    letter_at(call, 1, is_complex(call->step.precision) ? "NC" : "NT");
    const int32_t m = call->step.m = size_at(call, 2);
    const int32_t n = call->step.n = size_at(call, 3);
    const int32_t k = call->step.k = size_at(call, 4);
    call->is_invalid |= k > (is_left ? m : n);
    add_matrix(call, OPERAND_A, "a", 5, is_left ? m : n, k, USE_READS);
    add_vector(call, OPERAND_LIST, "tau", 7, size, k, USE_READS);
    add_matrix(call, OPERAND_C, "c", 8, m, n, USE_UPDATES);
    add_workspace(call, OPERAND_WORK, 10, size, is_left ? n : m);
    add_info(call, 12);
    call->operations = 2 * cube(m, n, k);
}

/* How many singular vectors a job puts into an array of their own. */
static int32_t vector_count(char job, int32_t all, int32_t some) {
    return job == 'A' ? all : job == 'S' ? some : 0;
}

static void read_gesvd(Call *call) {
    const GangwayPrecision precision = call->step.precision;
    const char left = letter_at(call, 0, "ASON");
    const char right = letter_at(call, 1, left == 'O' ? "ASN" : "ASON");
    const int32_t m = call->step.m = size_at(call, 2);
    const int32_t n = call->step.n = size_at(call, 3);
    const int64_t count = least(m, n);
    const int64_t side = greatest(m, n);
    add_matrix(call, OPERAND_A, "a", 4, m, n,
               left == 'O' || right == 'O' ? USE_UPDATES : USE_READS);
    add_vector(call, OPERAND_LIST, "s", 6, real_size(precision), least(m, n), USE_WRITES);
    add_matrix(call, OPERAND_B, "u", 7, vector_count(left, m, m),
               vector_count(left, m, least(m, n)), USE_WRITES);
    add_matrix(call, OPERAND_C, "vt", 9, vector_count(right, n, least(m, n)), n, USE_WRITES);
    /* The values alone of a long matrix need no room for its long side. */
    const bool is_long = side >= 2 * count && (m >= n ? left : right) == 'N';
    const int64_t real_enough = is_long || side < 2 * count ? 5 * count : 3 * count + side;
    add_workspace(call, OPERAND_WORK, 11, element_size(precision),
                  is_complex(precision) ? 2 * count + (is_long ? count : side) : real_enough);
    if (is_complex(precision) && count <= INT32_MAX / 5)
        add_vector(call, OPERAND_REAL_WORK, "rwork", 13, real_size(precision), 5 * least(m, n),
                   USE_WRITES);
    add_info(call, 13 + is_complex(precision));
    call->operations = 2 * cube(m, n, least(m, n));
}

static void read_syevd(Call *call) {
    const GangwayPrecision precision = call->step.precision;
    const bool has_vectors = letter_at(call, 0, "NV") == 'V';
    letter_at(call, 1, "LU");
    const int32_t order = call->step.m = call->step.n = size_at(call, 2);
    const int64_t n = order > 1 ? order : 0; /* one element needs no workspace */
    add_matrix(call, OPERAND_A, "a", 3, order, order, has_vectors ? USE_UPDATES : USE_READS);
    add_vector(call, OPERAND_LIST, "w", 5, real_size(precision), order, USE_WRITES);
    size_t place = 8;
    if (is_complex(precision)) {
        add_workspace(call, OPERAND_WORK, 6, element_size(precision),
                      has_vectors ? 2 * n + n * n : n + 1);
        add_workspace(call, OPERAND_REAL_WORK, 8, real_size(precision),
                      has_vectors ? 1 + 5 * n + 2 * n * n : n);
        place = 10;
    } else {
        add_workspace(call, OPERAND_WORK, 6, element_size(precision),
                      has_vectors ? 1 + 6 * n + 2 * n * n : 2 * n + 1);
    }
    add_workspace(call, OPERAND_INTEGER_WORK, place, sizeof(int32_t),
                  has_vectors && n > 0 ? 3 + 5 * n : 1);
    add_info(call, place + 2);
    call->operations = cube(order, order, order) * (has_vectors ? 2 : 1);
}

void call_read_arguments(Call *call) {
    static void (*const readers[])(Call * call) = {
        [GANGWAY_GEMM] = read_gemm,   [GANGWAY_GETRF] = read_getrf, [GANGWAY_GETRS] = read_getrs,
        [GANGWAY_GESV] = read_gesv,   [GANGWAY_POTRF] = read_potrf, [GANGWAY_POTRS] = read_potrs,
        [GANGWAY_POSV] = read_potrs,  [GANGWAY_GEQRF] = read_geqrf, [GANGWAY_ORMQR] = read_ormqr,
        [GANGWAY_GESVD] = read_gesvd, [GANGWAY_SYEVD] = read_syevd,
    };
    readers[call->routine](call);
    call->is_for_host |= call->is_invalid;
    const bool is_query = call->size_argument && integer_at(call, call->size_argument) == -1;
    for (size_t role = 0; (call->is_invalid || is_query) && role < OPERAND_WORK; role++)
        call->operands[role].name = NULL;
}
