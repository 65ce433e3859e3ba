/* Brings products into gemm's form: result = alpha op(left) op(right) + beta result. */
#include "front/fortran/lower/products.h"

#include "front/fortran/names/scope.h"
#include "ir/walk.h"

#include <gangway/libraries.h>

/* A prepared operand, as the library sees it. A vector is a matrix of one column. */
typedef struct {
    const IrExpression *first, *row_stride, *column_stride;
    bool is_conjugated;
} Matrix;

typedef struct {
    const FArray *left, *right, *product;
    const IrExpression *alpha, *beta; /* null stands for 1, and for 0 */
} Gemm;

/* ---- Where the library applies ---- */

typedef struct {
    FScope *scope;
    Position position;
    bool is_found;
} Search;

static void find_cutensor(void *context) {
    Search *search = context;
    const FSymbol *mark = f_lookup(search->scope, "gangway_offloads_statements", search->position);
    search->is_found = mark != NULL && mark->module != NULL;
}

bool f_uses_cutensor(FScope *scope, Position position) {
    Search search = {scope, position, false};
    f_attempt_quietly(find_cutensor, &search);
    return search.is_found;
}

static bool is_surely_small(const FTerm *call) {
    const FTerm *left = f_argument(call, 0);
    int64_t operations = 1;
    int64_t extent = 0;
    for (uint8_t axis = 0; axis < call->rank; axis++) {
        if (!f_constant_extent(call, axis, &extent)) {
            return false;
        }
        operations *= MIN(extent, GANGWAY_SMALLEST_PRODUCT);
    }
    return f_constant_extent(left, (uint8_t)(left->rank - 1), &extent) &&
           operations * MIN(extent, GANGWAY_SMALLEST_PRODUCT) < GANGWAY_SMALLEST_PRODUCT;
}

static bool suits_library(const FLowering *lowering, const FTerm *term) {
    return f_is_intrinsic_call(term, "matmul") &&
           (term->type.category == F_REAL || term->type.category == F_COMPLEX) &&
           term->type.kind <= 8 && !is_surely_small(term) && lowering->construct != NULL &&
           lowering->construct->kind == IR_KERNELS &&
           ir_targets(lowering->shared->unit, IR_ON_GPU) &&
           (lowering->shared->options->stdpar || f_uses_cutensor(lowering->scope, term->position));
}

/* ---- Operands ---- */

bool f_is_strided(const FTerm *term) {
    if (term->kind == F_TERM_ELEMENT) {
        FOR_EACH (subscript, term->operands) {
            if ((*subscript)->kind != F_TERM_TRIPLET && (*subscript)->rank > 0) {
                return false;
            }
        }
        term = term->base;
    }
    return term->kind == F_TERM_SYMBOL || (term->kind == F_TERM_COMPONENT && term->base->rank == 0);
}

/* Whether the steps that are written leave a stride of one element in some dimension. */
static bool may_have_unit_stride(const FTerm *array) {
    int64_t step = 0;
    if (array->kind != F_TERM_ELEMENT || array->rank == 1) {
        return true;
    }
    const FTerm *first = LIST_AT(array->operands, 0);
    return first->kind == F_TERM_TRIPLET &&
           (f_argument(first, 2) == NULL ||
            (f_integer_value(f_argument(first, 2), &step) && step == 1));
}

/* gemm conjugates only what it transposes. */
static bool is_direct(const FTerm *operand) {
    bool is_transposed = false;
    bool is_conjugated = false;
    for (;; operand = f_argument(operand, 0)) {
        if (f_is_intrinsic_call(operand, "transpose")) {
            is_transposed = !is_transposed;
        } else if (f_is_intrinsic_call(operand, "conjg")) {
            is_conjugated = !is_conjugated;
        } else {
            return f_is_strided(operand) && may_have_unit_stride(operand) &&
                   (is_transposed || !is_conjugated);
        }
    }
}

static const FTerm *operand_of(const FTerm *call, size_t index) {
    return f_convert(call->type, f_argument(call, index));
}

static Matrix transposed(Matrix matrix) {
    return (Matrix){matrix.first, matrix.column_stride, matrix.row_stride, matrix.is_conjugated};
}

static Matrix matrix_of(const FArray *array) {
    if (array->reference == NULL) {
        Matrix matrix = matrix_of(LIST_AT(array->operands, 0));
        matrix.is_conjugated ^= f_is_intrinsic_call(array->term, "conjg");
        return f_is_intrinsic_call(array->term, "transpose") ? transposed(matrix) : matrix;
    }
    FStorage storage;
    if (!f_section_storage(array->reference, &storage)) {
        internal_error(array->position, "an operand of a product has no strides");
    }
    return (Matrix){storage.base, storage.axes[0].stride,
                    storage.rank == 2 ? storage.axes[1].stride : ir_size(0), false};
}

static const FArray *prepare_operand(FLowering *lowering, const FTerm *operand) {
    const FArray *array = f_prepare(lowering, operand);
    return is_direct(operand) ? array : f_evaluated(lowering, array);
}

static Gemm prepare_gemm(FLowering *lowering, const FTerm *call) {
    Gemm gemm = {.left = prepare_operand(lowering, operand_of(call, 0))};
    gemm.right = prepare_operand(lowering, operand_of(call, 1));
    gemm.product = f_product_of(lowering, call, gemm.left, gemm.right);
    return gemm;
}

/* ---- The nest ---- */

static void add_matrix(IrExpressionList *words, Matrix matrix) {
    LIST_APPEND(words, matrix.first);
    LIST_APPEND(words, matrix.row_stride);
    LIST_APPEND(words, matrix.column_stride);
    LIST_APPEND(words, ir_size(matrix.is_conjugated));
}

static void add_factor(IrExpressionList *words, const IrExpression *factor) {
    const bool is_complex = factor->type->kind == IR_TYPE_COMPLEX;
    LIST_APPEND(words, is_complex ? ir_part(factor, false) : factor);
    LIST_APPEND(words, is_complex ? ir_part(factor, true) : ir_constant(factor->type, 0));
}

/* The members of a GangwayProduct. A vector on the left is a row, and so is its result. */
static const IrExpression *describe(const Gemm *gemm, const FArray *result) {
    const IrType *type = f_ir_type(result->type, result->position);
    const bool is_row = gemm->left->rank == 1;
    const GangwayPrecision single =
        result->type.category == F_REAL ? GANGWAY_REAL_4 : GANGWAY_COMPLEX_4;
    IrExpressionList words = {0};
    LIST_APPEND(&words, ir_size(single + (result->type.kind == 8)));
    LIST_APPEND(&words, is_row ? ir_size(1) : result->extents[0]);
    LIST_APPEND(&words, gemm->right->rank == 1 ? ir_size(1) : result->extents[result->rank - 1]);
    LIST_APPEND(&words, gemm->right->extents[0]);
    add_matrix(&words, is_row ? transposed(matrix_of(gemm->left)) : matrix_of(gemm->left));
    add_matrix(&words, matrix_of(gemm->right));
    add_matrix(&words, is_row ? transposed(matrix_of(result)) : matrix_of(result));
    add_factor(&words, gemm->alpha != NULL ? gemm->alpha : ir_constant(type, 1));
    add_factor(&words, gemm->beta != NULL ? gemm->beta : ir_constant(type, 0));
    return build_query("product", ir_bool(), words);
}

static void store_element(FLowering *lowering, const Gemm *gemm, const FArray *result,
                          FCounters counters) {
    const IrExpression *value = f_element_value(lowering, gemm->product, counters);
    const FStorage place = f_element(lowering, result, counters);
    if (gemm->alpha != NULL) {
        value = f_arithmetic(IR_MULTIPLY, gemm->alpha, value);
    }
    if (gemm->beta != NULL) {
        value = f_arithmetic(IR_ADD, value, f_arithmetic(IR_MULTIPLY, gemm->beta, place.place));
    }
    build_assign(lowering->block, place.place, value);
}

static void emit_gemm(FLowering *lowering, const Gemm *gemm, const FArray *result) {
    const IrExpression *extents[F_RANK_LIMIT] = {0};
    f_conform(extents, result);
    f_conform(extents, gemm->product);
    IrStatement *outer = f_enter_block(lowering, gemm->product->position);
    IrStatement *block = lowering->block;
    F_FOR_ELEMENTS (nest, lowering, result->rank, extents, F_ANY_ORDER, gemm->product->position) {
        store_element(lowering, gemm, result, nest.counters);
    }
    lowering->block = outer;
    IrStatement *loop = f_has_few_elements(result->rank, extents) ? NULL : ir_sole_loop(block);
    if (loop != NULL) {
        loop->loop->product = describe(gemm, result);
    }
}

const FArray *f_lower_matmul(FLowering *lowering, const FTerm *call) {
    if (!suits_library(lowering, call) || !f_is_at_kernel_level(lowering)) {
        return f_lower_product(lowering, call);
    }
    const Gemm gemm = prepare_gemm(lowering, call);
    const FStorage storage =
        f_brief_temporary(lowering, call->type, call->rank, gemm.product->extents, NULL);
    const FArray *result = f_storage_array(lowering, &storage);
    emit_gemm(lowering, &gemm, result);
    return result;
}

/* ---- Assignments ---- */

/* An array times scalars. */
typedef struct {
    const FTerm *array;
    FTermList factors;
    bool is_negated;
} Scaled;

static Scaled unscale(const FTerm *term, bool is_negated) {
    Scaled scaled = {term, .is_negated = is_negated};
    for (;;) {
        const FTerm *first = f_argument(scaled.array, 0);
        const FTerm *second = f_argument(scaled.array, 1);
        if (scaled.array->kind == F_TERM_PARENTHESES || scaled.array->kind == F_TERM_UNARY) {
            scaled.is_negated ^= scaled.array->kind == F_TERM_UNARY;
            scaled.array = first;
        } else if (scaled.array->kind == F_TERM_BINARY && scaled.array->operation == F_MULTIPLY &&
                   (first->rank == 0) != (second->rank == 0)) {
            LIST_APPEND(&scaled.factors, first->rank == 0 ? first : second);
            scaled.array = first->rank == 0 ? second : first;
        } else {
            return scaled;
        }
    }
}

/* In a variable, since the host must have it, and the rest of the statement may change it. */
static const IrExpression *factor_of(FLowering *lowering, FType type, Scaled scaled) {
    const IrExpression *value =
        ir_constant(f_ir_type(type, scaled.array->position), scaled.is_negated ? -1 : 1);
    bool is_first = !scaled.is_negated;
    FOR_EACH (factor, scaled.factors) {
        const IrExpression *next = f_value(lowering, *factor);
        value = is_first ? next : f_arithmetic(IR_MULTIPLY, value, next);
        is_first = false;
    }
    return scaled.factors.count == 0 ? value : ir_save(lowering->block, "factor", value);
}

typedef struct {
    Scaled product;
    const FTerm *rest; /* or null */
    bool subtracts_rest;
} Sum;

static bool split_sum(const FLowering *lowering, const FTerm *value, Sum *sum) {
    if (value->kind != F_TERM_BINARY ||
        (value->operation != F_ADD && value->operation != F_SUBTRACT)) {
        *sum = (Sum){.product = unscale(value, false)};
        return suits_library(lowering, sum->product.array);
    }
    const bool subtracts = value->operation == F_SUBTRACT;
    *sum = (Sum){unscale(f_argument(value, 1), subtracts), f_argument(value, 0), false};
    if (!suits_library(lowering, sum->product.array)) {
        *sum = (Sum){unscale(f_argument(value, 0), false), f_argument(value, 1), subtracts};
    }
    return suits_library(lowering, sum->product.array);
}

static bool find_call(const FTerm *term, void *found) {
    *(bool *)found |= term->kind == F_TERM_CALL;
    return true;
}

/* The target may be prepared twice. Inside a loop, which may be parallel, there must be no need of
 * temporaries or of a second pass. */
static bool can_fold(const FLowering *lowering, const FTerm *target, const Sum *sum) {
    const FTerm *call = sum->product.array;
    bool has_call = false;
    f_visit_term(target, find_call, &has_call);
    return !has_call && is_direct(target) && !f_may_read(lowering, call, target) &&
           !f_reads_beside_elements(lowering, target, target) &&
           (f_is_at_kernel_level(lowering) ||
            (is_direct(operand_of(call, 0)) && is_direct(operand_of(call, 1)) &&
             (sum->rest == NULL || f_same_term(unscale(sum->rest, false).array, target))));
}

bool f_assign_product(FLowering *lowering, const FAssignment *assignment) {
    const FTerm *target = assignment->target;
    Sum sum;
    if (assignment->call != NULL || !split_sum(lowering, assignment->value, &sum) ||
        !can_fold(lowering, target, &sum)) {
        return false;
    }
    Gemm gemm = prepare_gemm(lowering, sum.product.array);
    const FArray *result = f_prepare(lowering, target);
    if (sum.product.factors.count > 0 || sum.product.is_negated) {
        gemm.alpha = factor_of(lowering, target->type, sum.product);
    }
    f_require_shape(lowering, assignment, &result->reference->storage, gemm.product);
    if (sum.rest != NULL) {
        Scaled rest = unscale(sum.rest, sum.subtracts_rest);
        if (!f_same_term(rest.array, target)) {
            f_assign(lowering,
                     &(FAssignment){F_ASSIGN, assignment->position, target, sum.rest,
                                    .has_right_shape = true},
                     NULL);
            rest = (Scaled){target, .is_negated = sum.subtracts_rest};
        }
        gemm.beta = factor_of(lowering, target->type, rest);
    }
    emit_gemm(lowering, &gemm, result);
    return true;
}
