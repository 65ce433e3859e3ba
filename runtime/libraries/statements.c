/* What Fortran's array statements ask of the runtime: whether to run on the GPU, and products. */
#include "check/checker.h"
#include "libraries/residence.h"
#include "libraries/steps.h"
#include "managed/managed.h"
#include "memory/currency.h"

/* ---- Where a statement runs ---- */

/* A construct would use the device's copy of whatever is present, where the statement means the
 * host's. */
static GangwayChoice choose(Device *device, const GangwaySpan *spans, int64_t count, bool is_large,
                            bool takes_present) {
    bool has_present = false;
    int64_t managed_lead = 0;
    for (int64_t i = 0; i < count; i++) {
        const GangwaySpan *span = &spans[i];
        const Residence residence =
            span->address ? residence_of(device, (Address)span->address, 1) : RESIDES_ON_HOST;
        if (residence == RESIDES_ON_DEVICE ||
            (residence == RESIDES_ON_BOTH && takes_present && i > 0 && span->size > 0))
            return GANGWAY_NEEDS_DEVICE;
        has_present |= residence == RESIDES_ON_BOTH;
        managed_lead += residence == RESIDES_ON_HOST ? -span->size : span->size;
    }
    for (int64_t i = 1; has_present && i < count; i++)
        if (spans[i].size > 0)
            warn_if_stale(device, (Address)spans[i].address, 1,
                          "put the statement in 'kernels', or add 'use cutensorEx'");
    return is_large && !has_present && managed_lead > 0 ? GANGWAY_PREFERS_DEVICE
                                                        : GANGWAY_STAYS_ON_HOST;
}

static atomic_bool follows_queues;
static _Thread_local Errand errand; /* of the statement in hand */

static Mapping *mapping_of(const Device *device, const GangwaySpan *span) {
    return span->size > 0 ? present_holding(&device->table, (Address)span->address, 1) : NULL;
}

/* The target comes last, since it may be read too. */
static void prepare_errand(Device *device, const GangwaySpan *spans, int64_t count) {
    errand = (Errand){0};
    is_in_statement = true;
    for (int64_t i = count - 1; i >= 0; i--) {
        Mapping *mapping = mapping_of(device, &spans[i]);
        if (mapping)
            errand_prepare(&errand, device, mapping, (size_t)spans[i].size, i > 0);
    }
}

int32_t gangway_set_statement_stream(int64_t stream) {
    (void)stream;
    follows_queues = true;
    return 0;
}

GangwayChoice gangway_takes_statement(const char *file, int64_t line, const GangwaySpan *spans,
                                      int64_t count, int64_t takes_present) {
    const GangwaySource source = {.file = file, .function = "", .line = (int32_t)line};
    int64_t bytes = 0;
    for (int64_t i = 0; i < count; i++)
        bytes += spans[i].size;
    const bool is_large = bytes >= GANGWAY_SMALLEST_STATEMENT;
    Device *device = library_device(&source, is_large && is_managed());
    if (!device)
        return GANGWAY_STAYS_ON_HOST;
    device_lock(device, &source);
    const GangwayChoice choice = choose(device, spans, count, is_large, takes_present != 0);
    if (choice != GANGWAY_STAYS_ON_HOST && follows_queues)
        queue_order_after_all(&device->queues.synchronous);
    if (choice == GANGWAY_NEEDS_DEVICE && takes_present)
        prepare_errand(device, spans, count);
    device_unlock(device);
    return choice;
}

void gangway_end_statement(const char *file, int64_t line, const GangwaySpan *target) {
    const GangwaySource source = {.file = file, .function = "", .line = (int32_t)line};
    Device *device = library_device(&source, false);
    device_lock(device, &source);
    is_in_statement = false;
    Mapping *mapping = mapping_of(device, target);
    if (mapping)
        errand_finish(&errand, device, mapping, true);
    device_unlock(device);
}

/* ---- Products ---- */

/* A matrix as gemm takes it, which has a stride of one element along its columns or its rows. The
 * stride along a side of one element means nothing. */
static bool describe(const GangwayMatrix *given, int64_t rows, int64_t columns, Matrix *matrix,
                     char *letter) {
    const int64_t down = rows == 1 ? 1 : given->row_stride;
    const int64_t across = columns == 1 ? 1 : given->column_stride;
    const int64_t plain_leading = columns == 1 ? rows : across;
    const int64_t turned_leading = rows == 1 ? columns : down;
    const bool is_plain = down == 1 && plain_leading >= rows && !given->is_conjugated;
    const int64_t leading = is_plain ? plain_leading : turned_leading;
    *matrix = (Matrix){address_of(given->first), (int32_t)leading};
    *letter = (char)(is_plain ? 'N' : given->is_conjugated ? 'C' : 'T');
    return (is_plain || (across == 1 && turned_leading >= columns)) && leading <= INT32_MAX;
}

static GangwayMatrix transposed(GangwayMatrix matrix) {
    return (GangwayMatrix){matrix.first, matrix.column_stride, matrix.row_stride,
                           matrix.is_conjugated};
}

static bool make_step(const GangwayProduct *product, Step *step) {
    const GangwayPrecision precision = (GangwayPrecision)product->precision;
    const int64_t m = product->rows;
    const int64_t n = product->columns;
    const int64_t k = product->depth;
    char result_letter = 0;
    *step = (Step){.kind = STEP_GEMM,
                   .precision = precision,
                   .m = (int32_t)m,
                   .n = (int32_t)n,
                   .k = (int32_t)k,
                   .alpha = make_factor(precision, product->alpha[0], product->alpha[1]),
                   .beta = make_factor(precision, product->beta[0], product->beta[1])};
    return m > 0 && n > 0 && k > 0 && (m | n | k) <= INT32_MAX &&
           (double)m * (double)n * (double)k >= GANGWAY_SMALLEST_PRODUCT &&
           describe(&product->left, m, k, &step->a, &step->letters[0]) &&
           describe(&product->right, k, n, &step->b, &step->letters[1]) &&
           describe(&product->result, m, n, &step->c, &result_letter) && result_letter == 'N';
}

/* gemm cannot store a transposed result, but that is the product of the transposes. */
static bool make_transposed_step(const GangwayProduct *product, Step *step) {
    GangwayProduct turned = *product;
    turned.rows = product->columns;
    turned.columns = product->rows;
    turned.left = transposed(product->right);
    turned.right = transposed(product->left);
    turned.result = transposed(product->result);
    return make_step(&turned, step);
}

/* The checker sees what a kernel does, and not what a library does. gemm does not read what it
 * multiplies by zero, and so would lose a NaN there. */
bool gangway_product(GangwayRegion *region, const GangwayProduct *product) {
    Device *device = region_of(region)->device;
    Step step;
    if (device->shares_memory || is_checked(device) ||
        (product->alpha[0] == 0 && product->alpha[1] == 0) ||
        !(make_step(product, &step) || make_transposed_step(product, &step)))
        return false;
    device_lock(device, region->source);
    const char *obstacle = step_submit(region, step);
    if (obstacle)
        warn_of_obstacle(device, "multiplies with a slower kernel", obstacle);
    device_unlock(device);
    return !obstacle;
}
