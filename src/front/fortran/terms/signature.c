/* Matches a call's arguments with an intrinsic's row. */
#include "front/fortran/terms/signature.h"

#include <glib.h>
#include <string.h>

enum { ANY_RANK = -1, SOME_RANK = -2 };

typedef struct {
    const char *name;
    const char *categories;
    bool is_optional, is_unified;
    int32_t rank;
} Formal;

typedef struct {
    LIST(Formal) formals;
    bool repeats;
} Signature;

static Formal read_formal(const char *word) {
    const char *marks = strchr(word, ':') + 1;
    const char *rank = strpbrk(marks, "012+");
    return (Formal){.name = arena_string(word, strcspn(word, "?:")),
                    .categories = arena_string(marks, strspn(marks, "irclsb")),
                    .is_optional = strchr(word, '?') != NULL,
                    .is_unified = strchr(marks, '=') != NULL,
                    .rank = (rank == NULL   ? ANY_RANK
                             : *rank == '+' ? SOME_RANK
                                            : *rank - '0')};
}

static const Signature *signature_of(const FIntrinsic *intrinsic) {
    static GHashTable *known;
    if (known == NULL)
        known = g_hash_table_new(NULL, NULL);
    Signature *signature = g_hash_table_lookup(known, intrinsic);
    if (signature != NULL)
        return signature;
    signature = NEW(Signature);
    char **words = g_strsplit(intrinsic->arguments, " ", 0);
    for (char **word = words; *word != NULL; word++) {
        signature->repeats = strcmp(*word, "...") == 0;
        if (!signature->repeats)
            LIST_APPEND(&signature->formals, read_formal(*word));
    }
    g_strfreev(words);
    g_hash_table_insert(known, (void *)intrinsic, signature);
    return signature;
}

static size_t formal_index(const Signature *signature, const char *name) {
    for (size_t index = 0; index < signature->formals.count; index++) {
        if (strcmp(signature->formals.items[index].name, name) == 0)
            return index;
    }
    return SIZE_MAX;
}

static const Formal *formal_at(const Signature *signature, size_t index) {
    return &LIST_AT(signature->formals, MIN(index, signature->formals.count - 1));
}

const FTerm *f_named_operand(const FTerm *call, const char *name) {
    const size_t index = formal_index(signature_of(call->intrinsic), name);
    return index < call->operands.count ? call->operands.items[index] : NULL;
}

/* A logical in the place of `dim` is the mask that follows it, as in sum(a, a > 0). */
static bool skips_dim(const Signature *signature, size_t index, const FTerm *term) {
    return term != NULL && term->type.category == F_LOGICAL &&
           index == formal_index(signature, "dim") && index + 1 == formal_index(signature, "mask");
}

static FTermList place_operands(const Signature *signature, const char *name, FActualList actuals,
                                Position position) {
    const size_t count = signature->formals.count;
    const FTermList operands =
        f_absent_terms(signature->repeats ? MAX(count, actuals.count) : count);
    size_t next = 0;
    size_t spare = operands.count;
    FOR_EACH (actual, actuals) {
        next += skips_dim(signature, next, actual->term);
        size_t index = actual->keyword == NULL ? next++ : formal_index(signature, actual->keyword);
        if (index == SIZE_MAX && signature->repeats && actual->keyword[0] == 'a')
            index = --spare;
        if (index == SIZE_MAX)
            f_refuse(position, "'%s' has no argument '%s'", name, actual->keyword);
        if (index >= operands.count)
            f_refuse(position, "too many arguments for '%s', which takes %zu", name, count);
        if (operands.items[index] != NULL)
            f_refuse(position, "the argument '%s' of '%s' is given twice",
                     formal_at(signature, index)->name, name);
        operands.items[index] = actual->term;
    }
    return operands;
}

static bool is_assumed_rank(const FTerm *term) {
    return term->kind == F_TERM_SYMBOL && term->symbol->shape.kind == F_ASSUMED_RANK;
}

static void check_operand(const Formal *formal, const char *name, const FTerm *term,
                          Position position) {
    static const char letters[] = {
        [F_INTEGER] = 'i',   [F_REAL] = 'r',    [F_COMPLEX] = 'c', [F_LOGICAL] = 'l',
        [F_CHARACTER] = 's', [F_DERIVED] = 'd', [F_TYPELESS] = 'b'};
    if (term == NULL && !formal->is_optional)
        f_refuse(position, "the argument '%s' of '%s' is missing", formal->name, name);
    if (term == NULL)
        return;
    if (formal->categories[0] != '\0' &&
        strchr(formal->categories, letters[term->type.category]) == NULL)
        f_refuse(position, "the argument '%s' of '%s' cannot be %s, as '%s' is", formal->name, name,
                 f_type_text(term->type), f_term_text(term));
    if (formal->rank == SOME_RANK && term->rank == 0 && !is_assumed_rank(term))
        f_refuse(position, "the argument '%s' of '%s' must be an array, but '%s' is a scalar",
                 formal->name, name, f_term_text(term));
    if (formal->rank >= 0 && term->rank != formal->rank)
        f_refuse(position, "the argument '%s' of '%s' must have rank %d, but '%s' has rank %d",
                 formal->name, name, formal->rank, f_term_text(term), term->rank);
}

static bool go_together(FType left, FType right) {
    return left.category == right.category || left.category == F_TYPELESS ||
           right.category == F_TYPELESS || (f_is_numeric(left) && f_is_numeric(right));
}

/* Kinds may differ, as gfortran lets them. Characters keep their lengths. */
static void unify(const Signature *signature, const char *name, FTermList operands,
                  Position position) {
    FType type = f_plain_type(F_TYPELESS, 0);
    for (size_t index = 0; index < operands.count; index++) {
        const FTerm *operand = operands.items[index];
        if (operand == NULL || !formal_at(signature, index)->is_unified)
            continue;
        if (!go_together(type, operand->type))
            f_refuse(position, "the arguments of '%s' cannot be both %s and %s", name,
                     f_type_text(type), f_type_text(operand->type));
        type = f_common_type(type, operand->type);
    }
    if (type.category == F_TYPELESS)
        type = f_plain_type(F_INTEGER, 8);
    for (size_t index = 0; index < operands.count && type.category != F_CHARACTER; index++) {
        if (operands.items[index] != NULL && formal_at(signature, index)->is_unified)
            operands.items[index] = f_convert(type, operands.items[index]);
    }
}

FTermList f_intrinsic_operands(const FIntrinsic *intrinsic, const char *name, FActualList actuals,
                               Position position) {
    const Signature *signature = signature_of(intrinsic);
    const FTermList operands = place_operands(signature, name, actuals, position);
    for (size_t index = 0; index < operands.count; index++)
        check_operand(formal_at(signature, index), name, operands.items[index], position);
    unify(signature, name, operands, position);
    return operands;
}
