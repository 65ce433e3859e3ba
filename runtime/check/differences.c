/* Finds the first element that the CPU and the GPU left different, beyond the tolerances. */
#include "check/comparison.h"
#include "check/reports.h"
#include "core/failure.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Negative while the user has not set them. */
static double relative_tolerance = -1, absolute_tolerance = -1;

/* By default. The second allows for cancellation: it is a share of the largest value stored. */
static const struct {
    double relative, of_largest;
} usual_float = {1e-4, 64 * FLT_EPSILON}, usual_double = {1e-10, 64 * DBL_EPSILON};

static bool take_setting(const char *item, size_t length, bool is_exponent) {
    static const struct {
        const char *name;
        double *value;
    } settings[] = {{"rel=", &relative_tolerance}, {"abs=", &absolute_tolerance}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const size_t name_length = strlen(settings[i].name);
        if (strncmp(item, settings[i].name, name_length) != 0)
            continue;
        char *end = NULL;
        const double number = strtod(item + name_length, &end);
        *settings[i].value = is_exponent ? pow(10, -number) : number;
        return end == item + length && length > name_length && *settings[i].value >= 0;
    }
    return false;
}

void read_tolerances(void) {
    static const struct {
        const char *name, *example;
        bool has_exponents;
    } variables[] = {{"PCAST_COMPARE", "rel=6,abs=12", true},
                     {"GANGWAY_COMPARE", "rel=1e-6,abs=1e-12", false}};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *text = getenv(variables[i].name);
        for (const char *item = text; item && *(item += strspn(item, ", "));) {
            const size_t length = strcspn(item, ", ");
            if (!take_setting(item, length, variables[i].has_exponents))
                fail(NULL, "%s is '%s'; it must have the form %s, or one of the two",
                     variables[i].name, text, variables[i].example);
            item += length;
        }
    }
}

/* ---- Scalars ---- */

typedef struct {
    size_t offset;
    char letter;          /* as in GangwayAccess.layout */
    const Storer *storer; /* null if the CPU did not store it */
} Scalar;

static size_t size_of(char letter) {
    return letter == 'd' || letter == 'l'   ? 8
           : letter == 'f' || letter == 'i' ? 4
           : letter == 'h'                  ? 2
                                            : 1;
}

static bool is_real(char letter) {
    return letter == 'f' || letter == 'd';
}

static double real_at(const uint8_t *bytes, const Scalar *scalar) {
    float narrow = 0;
    double wide = 0;
    memcpy(scalar->letter == 'f' ? (void *)&narrow : &wide, bytes + scalar->offset,
           size_of(scalar->letter));
    return scalar->letter == 'f' ? narrow : wide;
}

static Text value_text(const uint8_t *bytes, const Scalar *scalar) {
    if (is_real(scalar->letter))
        return text_of("%.*g", scalar->letter == 'f' ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
                       real_at(bytes, scalar));
    const size_t spare = 64 - 8 * size_of(scalar->letter);
    uint64_t bits = 0;
    memcpy(&bits, bytes + scalar->offset, size_of(scalar->letter));
    return text_of("%" PRId64, (int64_t)(bits << spare) >> spare);
}

/* Steps through a copy: scalar by scalar where the CPU stored, and else byte by byte. */
typedef struct {
    const Copy *copy;
    const Storer *storers;
    Scalar scalar;
    const char *rest; /* of the layout of the store in hand */
    size_t next;
} Cursor;

static bool advance(Cursor *cursor) {
    const Copy *copy = cursor->copy;
    Scalar *scalar = &cursor->scalar;
    if (cursor->next >= copy->size)
        return false;
    scalar->offset = cursor->next;
    const uint16_t number = copy->storers ? copy->storers[scalar->offset] : 0;
    if (!cursor->rest || !*cursor->rest) {
        scalar->storer = number ? &cursor->storers[number - 1] : NULL;
        cursor->rest = number ? scalar->storer->access->layout : NULL;
    }
    scalar->letter = (char)(cursor->rest && *cursor->rest ? *cursor->rest++ : 'b');
    cursor->next += size_of(scalar->letter);
    return cursor->next <= copy->size;
}

static double largest_value(Cursor cursor) {
    double largest = 0;
    while (advance(&cursor)) {
        const double size =
            is_real(cursor.scalar.letter) ? fabs(real_at(cursor.copy->bytes, &cursor.scalar)) : 0;
        largest = isfinite(size) && size > largest ? size : largest;
    }
    return largest;
}

static bool is_tolerable(const Copy *copy, const uint8_t *on_gpu, const Scalar *scalar,
                         double largest) {
    if (scalar->letter == '.' ||
        memcmp(copy->bytes + scalar->offset, on_gpu + scalar->offset, size_of(scalar->letter)) == 0)
        return true;
    if (!is_real(scalar->letter))
        return false;
    const double expected = real_at(copy->bytes, scalar);
    const double found = real_at(on_gpu, scalar);
    if (!isfinite(expected) || !isfinite(found))
        return isnan(expected) && isnan(found);
    const __typeof__(usual_float) *usual = scalar->letter == 'f' ? &usual_float : &usual_double;
    const bool is_usual = relative_tolerance < 0 && absolute_tolerance < 0;
    const double relative = is_usual ? usual->relative : fmax(relative_tolerance, 0);
    const double absolute = is_usual ? usual->of_largest * largest : fmax(absolute_tolerance, 0);
    return fabs(expected - found) <= fmax(absolute, relative * fabs(expected));
}

/* ---- The report ---- */

static void print_difference(const char *place, const Copy *copy, const uint8_t *on_gpu,
                             const Scalar *first, size_t count) {
    const Address address = copy->device + first->offset;
    if (!first->storer) {
        print_fault(place, "the GPU changed %s, which the CPU's run of this kernel leaves alone",
                    shape_element(&copy->shape, address, false).text);
        return;
    }
    const GangwayAccess *access = first->storer->access;
    print_fault(place,
                "%s is %s on the GPU and %s on the CPU\n"
                "  it is stored at %s:%" PRIu32
                ", and is the first of %zu value%s beyond the tolerance\n"
                "  %s",
                shape_element(&first->storer->shape, address, true).text,
                value_text(on_gpu, first).text, value_text(copy->bytes, first).text, access->file,
                access->line, count, count == 1 ? "" : "s",
                is_real(first->letter)
                    ? "-acc=check finds races; for rounding, set GANGWAY_COMPARE=rel=X,abs=Y"
                    : "-acc=check finds races");
}

void report_difference(const GangwayKernel *kernel, const Copy *copy, const uint8_t *on_gpu,
                       const Storer *storers) {
    Cursor cursor = {.copy = copy, .storers = storers};
    const double largest = largest_value(cursor);
    Scalar first = {0};
    size_t count = 0;
    bool has_any = false;
    while (advance(&cursor)) {
        if (is_tolerable(copy, on_gpu, &cursor.scalar, largest))
            continue;
        first = has_any ? first : cursor.scalar;
        has_any = true;
        count += cursor.scalar.storer != NULL;
    }
    const Text place = text_of("%s:%d", kernel->source.file, kernel->source.line);
    if (has_any && is_new(UINT32_MAX - 1, place.text,
                          first.storer ? first.storer->shape.name : copy->shape.name))
        print_difference(place.text, copy, on_gpu, &first, count);
}
