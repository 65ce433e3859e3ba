/* Chooses an array and its subscripts so that the open loops' claims hold. */
#include "generator.h"

typedef struct {
    const Array *array;
    bool is_write;
    Subscript subscripts[RANK_LIMIT];
    bool is_set[RANK_LIMIT];
    Claim claims[DEPTH_LIMIT];
} Access;

Subscript index_of(const Loop *loop) {
    return (Subscript){loop->index, -loop->origin, false};
}

Subscript shifted(const Loop *loop, const Axis *axis, bool trusts_guards) {
    const int reach = axis->halo + loop->margin;
    Subscript subscript = index_of(loop);
    subscript.offset += between(-reach - (trusts_guards ? loop->guarded_below : 0),
                                reach + (trusts_guards ? loop->guarded_above : 0));
    return subscript;
}

Subscript permuted(const Loop *loop) {
    const Array *order = NULL;
    for (int number = 0; number < generator.array_count; number++)
        if (generator.arrays[number].role == ROLE_PERMUTATION &&
            generator.arrays[number].axes[0].size == loop->size)
            order = &generator.arrays[number];
    if (order == NULL && !has_room())
        return index_of(loop);
    order = order != NULL ? order : new_array(ROLE_PERMUTATION, 0, 1, &loop->size);
    const Subscript index = index_of(loop);
    return (Subscript){element(order, &index, false).text, 0, true};
}

/* No two iterations get the same one. */
static Subscript distinct_subscript(const Loop *loop, const Axis *axis, bool trusts_guards) {
    if (axis->scale == 2 && chance(80))
        return (Subscript){arena_format("2 * %s", loop->index), below(2) - 2 * loop->origin, false};
    switch (WEIGHTED(55, 33, 7, 5)) {
    case 0:
        return index_of(loop);
    case 1:
        return shifted(loop, axis, trusts_guards);
    case 2:
        return (Subscript){arena_format("%s - %s", size_text(loop->size), loop->index),
                           loop->origin - 1, false};
    default:
        return permuted(loop);
    }
}

static const Loop *loop_over(Size size) {
    const Loop *found = NULL;
    for (const Loop *loop = generator.loops; loop < generator.loops + generator.depth; loop++)
        if (loop->size == size && (found == NULL || chance(60)))
            found = loop;
    return found;
}

static bool free_subscript(const Axis *axis, Subscript *subscript) {
    const Loop *loop = loop_over(axis->size);
    const bool is_fixed = axis->size >= RUN_TIME_SIZES;
    if (loop != NULL && chance(90)) {
        *subscript = distinct_subscript(loop, axis, true);
    } else if (loop != NULL && chance(40)) {
        *subscript =
            (Subscript){arena_format("(%s) / 2", plus(loop->index, -loop->origin)), 0, true};
    } else if ((loop != NULL || is_fixed) && generator.depth > 0 && chance(60)) {
        const char *other = generator.loops[below(generator.depth)].number;
        *subscript = bin_of((Value){arena_format("%s * 5 + key", other), INT32, 0}, axis->size);
    } else if (is_fixed) {
        *subscript = (Subscript){NULL, below(generator.largest[axis->size]), false};
    } else if (axis->halo > 0) {
        const char *end = chance(30) ? size_text(axis->size) : NULL;
        *subscript = (Subscript){end, between(-axis->halo, axis->halo - 1), false};
    } else if (loop != NULL) {
        *subscript = index_of(loop);
    } else {
        return false;
    }
    return true;
}

static bool respect_claim(Access *access, int depth) {
    const Loop *loop = &generator.loops[depth];
    Claim *claim = &access->claims[depth];
    if (!access->is_write && claim->kind != OWNED) {
        claim->kind = SHARED;
        return true;
    }
    for (int axis = access->array->rank; claim->kind == UNCLAIMED && axis-- > 0;)
        if (!access->is_set[axis] && access->array->axes[axis].size == loop->size)
            *claim =
                (Claim){OWNED, axis, distinct_subscript(loop, &access->array->axes[axis], false)};
    if (claim->kind != OWNED || access->is_set[claim->axis])
        return false;
    access->is_set[claim->axis] = true;
    access->subscripts[claim->axis] = claim->subscript;
    return true;
}

/* The claims that must hold go first, and among those the ones that exist. */
static bool respect_claims(Access *access) {
    const Array *array = access->array;
    for (int round = 0; round < 4; round++) {
        for (int depth = generator.depth; depth-- > array->depth;) {
            const Loop *loop = &generator.loops[depth];
            const bool is_new = loop->claims[array->number].kind != OWNED;
            if (loop->mode == SEQUENTIAL || round != 2 * (loop->mode != INDEPENDENT) + is_new ||
                (loop->is_reckless && chance(40)))
                continue;
            if (!respect_claim(access, depth) && !loop->is_reckless)
                return false;
        }
    }
    return true;
}

static bool try_access(const Array *array, bool is_write, Value *value) {
    if (((generator.hidden | generator.reserved) & (set_of(array) | array->storage)) != 0 ||
        array->role == ROLE_PERMUTATION || (is_write && array->role == ROLE_SUM) ||
        (array->role == ROLE_VIEW && is_independent_from(0)))
        return false;
    Access access = {.array = array, .is_write = is_write};
    for (int depth = 0; depth < generator.depth; depth++)
        access.claims[depth] = generator.loops[depth].claims[array->number];
    if (!respect_claims(&access))
        return false;
    for (int axis = 0; axis < array->rank; axis++)
        if (!access.is_set[axis] && !free_subscript(&array->axes[axis], &access.subscripts[axis]))
            return false;
    for (int depth = 0; depth < generator.depth; depth++)
        generator.loops[depth].claims[array->number] = access.claims[depth];
    *value = element(array, access.subscripts, is_write);
    return true;
}

static bool is_swept(const Array *array) {
    for (int axis = 0; axis < array->rank; axis++)
        if (loop_over(array->axes[axis].size) != NULL)
            return true;
    return generator.depth == 0 || array->role == ROLE_SCRATCH;
}

static bool try_old_arrays(bool is_write, Value *value) {
    for (int tries = 0; tries < 2 * generator.array_count && tries < 8; tries++) {
        const int count = generator.array_count;
        const Array *array =
            &generator.arrays[count - 1 - below(chance(40) ? MIN(count, 3) : count)];
        if ((is_swept(array) || chance(10)) && try_access(array, is_write, value))
            return true;
    }
    return false;
}

/* Over the open loops, mostly in their order; one that is written needs all the independent ones.
 */
static bool try_new_array(bool is_write, Value *value) {
    Size sizes[DEPTH_LIMIT] = {0};
    int rank = 0;
    for (const Loop *loop = generator.loops; loop < generator.loops + generator.depth; loop++)
        if (is_write ? loop->mode != SEQUENTIAL || chance(70) : chance(70))
            sizes[rank++] = loop->size;
    if (rank == 0 || rank > RANK_LIMIT || !has_room())
        return false;
    if (rank > 1 && chance(25)) {
        const Size last = sizes[rank - 1];
        sizes[rank - 1] = sizes[0];
        sizes[0] = last;
    }
    const int64_t bound = is_write ? ONE_OF(MEDIUM, LARGE, LARGE) : ONE_OF(SMALL, SMALL, MEDIUM);
    return try_access(new_array(ROLE_DATA, bound, rank, sizes), is_write, value);
}

bool any_read(Value *value) {
    return (chance(85) && try_old_arrays(false, value)) || try_new_array(false, value);
}

bool any_target(Value *place) {
    return (chance(75) && try_old_arrays(true, place)) || try_new_array(true, place);
}
