/* pack and unpack. Where an element goes depends on how many before it are chosen. One thread just
 * counts them as it goes. Kernels of their own first put the mask into words of bits, and sum the
 * words' counts up a tree, from which each element then reads its place. */
#include "front/fortran/lower/arrays.h"

enum { WORD_BITS = 32, BRANCHES = 64, LEVELS = 3 };

/* For each node of each level, how many are chosen before it under its parent. */
typedef struct {
    const FArray *words;
    const FArray *counts[LEVELS];
    const IrExpression *total;
} Tally;

/* The elements of `spread` that the mask chooses go to `packed`, or come from there. */
typedef struct {
    const FArray *packed, *spread;
    bool packs;
    const FArray *mask;
    Position position;
} Packing;

static void copy_element(FLowering *lowering, const Packing *packing, FCounters counters,
                         const IrExpression *place) {
    const FStorage spread = f_element(lowering, packing->spread, counters);
    const FStorage packed = f_element(lowering, packing->packed, &place);
    f_assign_scalar(lowering, packing->packs ? &packed : &spread,
                    packing->packs ? &spread : &packed);
}

static const IrExpression *copy_in_order(FLowering *lowering, const Packing *packing) {
    const FArray *spread = packing->spread;
    const IrExpression *count = ir_save(lowering->block, "packed", ir_size(0));
    F_FOR_ELEMENTS (nest, lowering, spread->rank, spread->extents, F_IN_ORDER, packing->position) {
        IrStatement *outer =
            f_enter_if(lowering, f_element_value(lowering, packing->mask, nest.counters));
        copy_element(lowering, packing, nest.counters, count);
        build_assign(lowering->block, count, size_sum(count, ir_size(1)));
        lowering->block = outer;
    }
    return count;
}

/* ---- In parallel ---- */

static const FArray *new_integers(FLowering *lowering, uint8_t kind, const IrExpression *count) {
    const FStorage storage =
        f_brief_temporary(lowering, (FType){F_INTEGER, .kind = kind}, 1, &count, NULL);
    return f_storage_array(lowering, &storage);
}

static const IrExpression *at(FLowering *lowering, const FArray *array, const IrExpression *index) {
    return f_element(lowering, array, &index).place;
}

static const IrExpression *bit_count(const IrExpression *word) {
    return ir_convert(ir_int64(),
                      build_query("popcountll", ir_int32(),
                                  IR_LIST(ir_convert(ir_integer_type(8, false), word))));
}

/* How many of the `count` nodes of a level lie under this parent. */
static const IrExpression *children_of(const IrExpression *parent, int64_t branches,
                                       const IrExpression *count) {
    return size_least(ir_size(branches),
                      size_difference(count, size_product(parent, ir_size(branches))));
}

/* A byte for each element, so that the mask is evaluated in its own shape. */
static const FArray *flatten_mask(FLowering *lowering, const Packing *packing) {
    const FArray *spread = packing->spread;
    const FArray *flags = new_integers(lowering, 1, f_count_of(spread->rank, spread->extents));
    F_FOR_ELEMENTS (nest, lowering, spread->rank, spread->extents, F_ANY_ORDER, packing->position) {
        const IrExpression *holds = f_element_value(lowering, packing->mask, nest.counters);
        const IrExpression *flag =
            at(lowering, flags, f_element_number(spread->rank, spread->extents, nest.counters));
        build_assign(lowering->block, flag, ir_convert(flag->type, holds));
    }
    return flags;
}

static void gather_words(FLowering *lowering, Tally *tally, const FArray *flags,
                         Position position) {
    const IrExpression *count = size_quotient_up(flags->extents[0], ir_size(WORD_BITS));
    tally->words = new_integers(lowering, 8, count);
    tally->counts[0] = new_integers(lowering, 8, count);
    F_FOR_ELEMENTS (words, lowering, 1, &count, F_ANY_ORDER, position) {
        const IrExpression *number = words.counters[0];
        const IrExpression *word = ir_save(lowering->block, "word", ir_size(0));
        const IrExpression *length = children_of(number, WORD_BITS, flags->extents[0]);
        F_FOR_ELEMENTS (bits, lowering, 1, &length, F_IN_ORDER_ROLLED, position) {
            const IrExpression *flag =
                at(lowering, flags,
                   size_sum(size_product(number, ir_size(WORD_BITS)), bits.counters[0]));
            build_assign(lowering->block, word,
                         size_sum(word, ir_binary(IR_SHIFT_LEFT, ir_convert(ir_int64(), flag),
                                                  bits.counters[0])));
        }
        build_assign(lowering->block, at(lowering, tally->words, number), word);
        build_assign(lowering->block, at(lowering, tally->counts[0], number), bit_count(word));
    }
}

/* Replaces each of a run of counts by the sum of those before it, and returns the sum of all. */
static const IrExpression *sum_up(FLowering *lowering, const FArray *counts,
                                  const IrExpression *first, const IrExpression *length,
                                  Position position) {
    const IrExpression *sum = ir_save(lowering->block, "packed", ir_size(0));
    F_FOR_ELEMENTS (nest, lowering, 1, &length, F_IN_ORDER_ROLLED, position) {
        const IrExpression *place = at(lowering, counts, size_sum(first, nest.counters[0]));
        const IrExpression *own = ir_save(lowering->block, "count", place);
        build_assign(lowering->block, place, sum);
        build_assign(lowering->block, sum, size_sum(sum, own));
    }
    return sum;
}

static Tally make_tally(FLowering *lowering, const Packing *packing) {
    const Position position = packing->position;
    Tally tally = {0};
    gather_words(lowering, &tally, flatten_mask(lowering, packing), position);
    for (size_t level = 1; level < LEVELS; level++) {
        const FArray *below = tally.counts[level - 1];
        const IrExpression *count = size_quotient_up(below->extents[0], ir_size(BRANCHES));
        tally.counts[level] = new_integers(lowering, 8, count);
        F_FOR_ELEMENTS (nest, lowering, 1, &count, F_ANY_ORDER, position) {
            const IrExpression *node = nest.counters[0];
            const IrExpression *sum =
                sum_up(lowering, below, size_product(node, ir_size(BRANCHES)),
                       children_of(node, BRANCHES, below->extents[0]), position);
            build_assign(lowering->block, at(lowering, tally.counts[level], node), sum);
        }
    }
    const FArray *top = tally.counts[LEVELS - 1];
    tally.total = sum_up(lowering, top, ir_size(0), top->extents[0], position);
    return tally;
}

static const IrExpression *copy_in_parallel(FLowering *lowering, const Packing *packing) {
    const FArray *spread = packing->spread;
    const Tally tally = make_tally(lowering, packing);
    F_FOR_ELEMENTS (nest, lowering, spread->rank, spread->extents, F_ANY_ORDER, packing->position) {
        const IrExpression *number = f_element_number(spread->rank, spread->extents, nest.counters);
        const IrExpression *node = size_quotient(number, ir_size(WORD_BITS));
        const IrExpression *word =
            ir_save(lowering->block, "word", at(lowering, tally.words, node));
        const IrExpression *bit = ir_binary(IR_SHIFT_LEFT, ir_size(1),
                                            ir_binary(IR_BIT_AND, number, ir_size(WORD_BITS - 1)));
        IrStatement *outer =
            f_enter_if(lowering, ir_convert(ir_bool(), ir_binary(IR_BIT_AND, word, bit)));
        const IrExpression *place =
            bit_count(ir_binary(IR_BIT_AND, word, size_difference(bit, ir_size(1))));
        for (size_t level = 0; level < LEVELS; level++) {
            place = size_sum(place, at(lowering, tally.counts[level], node));
            node = size_quotient(node, ir_size(BRANCHES));
        }
        copy_element(lowering, packing, nest.counters, ir_save(lowering->block, "place", place));
        lowering->block = outer;
    }
    return tally.total;
}

/* ---- The intrinsics ---- */

/* Returns how many elements are chosen. */
static const IrExpression *copy_chosen(FLowering *lowering, const Packing *packing) {
    const IrExpression *count = f_count_of(packing->spread->rank, packing->spread->extents);
    const bool is_short =
        count->kind == IR_INTEGER && count->integer <= (int64_t)WORD_BITS * BRANCHES;
    const bool is_ordered =
        packing->spread->is_ordered || packing->packed->is_ordered || packing->mask->is_ordered;
    return f_is_at_kernel_level(lowering) && !is_short && !is_ordered
               ? copy_in_parallel(lowering, packing)
               : copy_in_order(lowering, packing);
}

static const FArray *new_result(FLowering *lowering, const FArray *like, uint8_t rank,
                                FCounters extents) {
    const FStorage storage = f_brief_temporary(lowering, like->type, rank, extents, like->length);
    return f_storage_array(lowering, &storage);
}

static FStorage leading_element(FLowering *lowering, const FArray *array, FCounters counters) {
    return f_element(lowering, LIST_AT(array->operands, 0), counters);
}

/* The temporary has room for all elements, since that size is known beforehand. */
const FArray *f_lower_pack(FLowering *lowering, const FTerm *call) {
    const FArray *source = f_prepare(lowering, f_argument(call, 0));
    const FArray *mask = f_prepare(lowering, f_argument(call, 1));
    const FArray *vector = f_prepare(lowering, f_argument(call, 2));
    if (vector != NULL && vector->is_present != NULL) {
        f_refuse(call->position, "in device code, the vector of 'pack' cannot be optional");
    }
    const IrExpression *room = f_count_of(source->rank, source->extents);
    const FArray *packed =
        vector != NULL ? f_evaluated(lowering, vector) : new_result(lowering, source, 1, &room);
    const IrExpression *filled =
        copy_chosen(lowering, &(Packing){packed, source, true, mask, call->position});
    if (vector != NULL) {
        return packed;
    }
    FArray *result = f_new_array(call, leading_element);
    result->length = source->length;
    result->extents[0] = filled;
    f_add_operand(result, packed);
    return result;
}

const FArray *f_lower_unpack(FLowering *lowering, const FTerm *call) {
    const FArray *vector = f_prepare(lowering, f_argument(call, 0));
    const FArray *mask = f_prepare(lowering, f_argument(call, 1));
    const FArray *field = f_prepare(lowering, f_argument(call, 2));
    const FArray *result = new_result(lowering, vector, mask->rank, mask->extents);
    f_copy_elements(lowering, result, field, NULL);
    copy_chosen(lowering, &(Packing){vector, result, false, mask, call->position});
    return result;
}
