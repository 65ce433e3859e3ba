/* What generated code knows of the runtime's linear algebra. It only grows, as interface.h does. */
#ifndef GANGWAY_LIBRARIES_H
#define GANGWAY_LIBRARIES_H

#include <gangway/interface.h>

/* By Fortran's types and kinds. */
typedef enum {
    GANGWAY_REAL_4,
    GANGWAY_REAL_8,
    GANGWAY_COMPLEX_4,
    GANGWAY_COMPLEX_8,
} GangwayPrecision;

/* ---- Array statements in host code ---- */

/* A statement whose arrays have fewer bytes in all goes to a GPU only if it must. */
enum { GANGWAY_SMALLEST_STATEMENT = 256 << 10 };

typedef struct {
    int64_t address, size; /* of its first element; in bytes, without any gaps */
} GangwaySpan;

typedef enum { GANGWAY_STAYS_ON_HOST, GANGWAY_PREFERS_DEVICE, GANGWAY_NEEDS_DEVICE } GangwayChoice;

/* Where a statement is to run. The first span is its target, and one of no size is a scalar or a
 * structure that it uses. With `takes_present`, it needs the device if it reads a present array. */
GangwayChoice gangway_takes_statement(const char *file, int64_t line, const GangwaySpan *spans,
                                      int64_t count, int64_t takes_present);

/* Follows a statement that took present arrays and needed the device. `file` must last. */
void gangway_end_statement(const char *file, int64_t line, const GangwaySpan *target);

/* cutensorExSetStream */
int32_t gangway_set_statement_stream(int64_t stream);

/* ---- Products ---- */

/* With fewer multiplications than this, a library is not worth loading. */
enum { GANGWAY_SMALLEST_PRODUCT = 32 * 32 * 32 };

typedef struct {
    const void *first;                 /* on the device */
    int64_t row_stride, column_stride; /* in elements, from one row or column to the next */
    int64_t is_conjugated;
} GangwayMatrix;

/* result = alpha left right + beta result. The result is not read if beta is zero. */
typedef struct {
    int64_t precision; /* a GangwayPrecision */
    int64_t rows, columns, depth;
    GangwayMatrix left, right, result;
    double alpha[2], beta[2]; /* the real and imaginary parts */
} GangwayProduct;

/* Gives the product to the region's queue, as a launch. Returns false, having done nothing, if the
 * device has no library that takes it. */
bool gangway_product(GangwayRegion *region, const GangwayProduct *product);

#endif
