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

/* Whether a statement is to run on the GPU. The first span is its target. With `takes_present`, it
 * runs there if it reads present data. */
int32_t gangway_takes_statement(const char *file, int32_t line, const GangwaySpan *spans,
                                size_t count, bool takes_present);

/* cutensorExSetStream */
int32_t gangway_set_statement_stream(int64_t stream);

/* ---- Products ---- */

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
