/* Fortran that gives the address and size of a designator, for the calls that announce host
 * accesses. It touches nothing that is absent or unallocated, and makes no temporary. */
#include "front/fortran/host/host.h"

static const char intrinsics[] =
    "loc,sizeof,size,lbound,ubound,merge,is_contiguous,allocated,associated,present";

FAttributes f_link_attributes(const FTerm *part) {
    return part->kind == F_TERM_SYMBOL      ? part->symbol->attributes
           : part->kind == F_TERM_COMPONENT ? part->component->attributes
                                            : 0;
}

bool f_has_vector_subscript(const FTerm *designator) {
    for (; designator != NULL; designator = designator->base)
        FOR_EACH (operand, designator->operands)
            if (*operand != NULL && (*operand)->kind != F_TERM_TRIPLET && (*operand)->rank > 0)
                return true;
    return false;
}

/* An array with all its elements, and not a component of each element of another. */
static bool is_whole_array(const FTerm *term) {
    return term->kind == F_TERM_SYMBOL ||
           (term->kind == F_TERM_COMPONENT && term->base != NULL && term->base->rank == 0);
}

static FShapeKind shape_kind(const FTerm *array) {
    return array->kind == F_TERM_SYMBOL ? array->symbol->shape.kind : array->component->shape.kind;
}

/* Fortran 2018, 9.5.4 */
bool f_is_simply_contiguous(const FTerm *term) {
    if (term->rank == 0 || term->type.is_polymorphic)
        return term->rank == 0;
    if (is_whole_array(term))
        return shape_kind(term) <= F_ASSUMED_SIZE ||
               (f_link_attributes(term) & (F_ALLOCATABLE | F_CONTIGUOUS));
    if (term->kind != F_TERM_ELEMENT || !is_whole_array(term->base) ||
        !f_is_simply_contiguous(term->base) || f_has_vector_subscript(term))
        return false;
    bool is_full = true;
    FOR_EACH (subscript, term->operands) {
        const bool is_range = (*subscript)->kind == F_TERM_TRIPLET;
        const FTerm *const *parts = (*subscript)->operands.items;
        if (is_range && (!is_full || parts[2] != NULL))
            return false;
        is_full = is_range && parts[0] == NULL && parts[1] == NULL;
    }
    return true;
}

bool f_clashes_with_spans(const char *text) {
    static GRegex *names;
    if (names == NULL)
        names = g_regex_new(g_strdelimit(arena_format("(?<!%%)\\b(%s)\\b", intrinsics), ",", '|'),
                            G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    return g_regex_match(names, text, 0, NULL);
}

/* Null if it has no text that can be used. */
static const char *text_of(FScope *scope, const FTerm *term) {
    const char *text = term->kind == F_TERM_SYMBOL
                           ? f_local_name(scope, term->symbol, term->position)
                       : term->syntax != NULL ? f_spelling(term->syntax)
                                              : NULL;
    return text == NULL || f_clashes_with_spans(text) ? NULL : text;
}

static bool add_guards(FScope *scope, IrHostSpan *span, const FTerm *term) {
    if (term->base != NULL && !add_guards(scope, span, term->base))
        return false;
    const FAttributes attributes = f_link_attributes(term);
    if ((attributes & (F_OPTIONAL | F_ALLOCATABLE | F_POINTER)) == 0)
        return true;
    const char *text = text_of(scope, term);
    if (attributes & F_OPTIONAL)
        LIST_APPEND(&span->guards, arena_format("present(%s)", text != NULL ? text : ""));
    if (attributes & (F_ALLOCATABLE | F_POINTER))
        LIST_APPEND(&span->guards,
                    arena_format("%s(%s)", attributes & F_POINTER ? "associated" : "allocated",
                                 text != NULL ? text : ""));
    return text != NULL;
}

/* The element at the lower bounds, but at the upper ones on the axes from `first` to before `end`.
 */
static const char *corner_text(const char *array, int rank, int first, int end) {
    const char *text = array;
    for (int axis = 0; axis < rank; axis++)
        text = arena_format("%s%c%cbound(%s,%d,8)", text, axis == 0 ? '(' : ',',
                            first <= axis && axis < end ? 'u' : 'l', array, axis + 1);
    return arena_format("%s)", text);
}

/* gfortran's is_contiguous is true of any associate name, and of a pointer to a component of each
 * element. It may also copy those for a dummy that takes strides. */
static bool hides_gaps(const FTerm *array) {
    return (f_link_attributes(array) & F_POINTER) != 0 || shape_kind(array) == F_SELECTED;
}

/* Whether a whole array that has elements has no gaps. */
static const char *contiguity_text(const FTerm *array, const char *text) {
    if (!hides_gaps(array))
        return arena_format("is_contiguous(%s)", text);
    const char *first = corner_text(text, array->rank, 0, 0);
    const char *test =
        arena_format("loc(%s)-loc(%s)+sizeof(%s)==sizeof(%s)",
                     corner_text(text, array->rank, 0, array->rank), first, first, text);
    for (int axis = 0; array->rank > 1 && axis < array->rank; axis++)
        test = arena_format("%s.and.loc(%s)>=loc(%s)", test,
                            corner_text(text, array->rank, axis, axis + 1), first);
    return test;
}

/* Its size is negative if an array turns out not to be contiguous. */
static IrHostSpan *new_span(FScope *scope, const FTerm *term) {
    IrHostSpan *span = NEW(IrHostSpan);
    const char *text = text_of(scope, term);
    if (text == NULL || !add_guards(scope, span, term) ||
        (term->kind == F_TERM_SYMBOL && shape_kind(term) == F_ASSUMED_RANK))
        return NULL;
    span->address = arena_format("loc(%s)", text);
    span->size = arena_format("sizeof(%s)", text);
    if (f_is_simply_contiguous(term))
        return span;
    if (!is_whole_array(term))
        return NULL;
    LIST_APPEND(&span->guards, arena_format("size(%s,kind=8)>0", text));
    span->address = arena_format("loc(%s)", corner_text(text, term->rank, 0, 0));
    span->size = arena_format("merge(sizeof(%s),-1_8,%s)", text, contiguity_text(term, text));
    return span;
}

/* Old code declares a(n, 1) where a(n, *) is meant. */
static bool may_be_assumed_size(const FSymbol *array) {
    const FShape shape = array->shape;
    int64_t last = 0;
    return shape.kind == F_ASSUMED_SIZE ||
           ((array->attributes & F_DUMMY) != 0 && shape.kind == F_EXPLICIT &&
            f_integer_value(shape.bounds[shape.rank - 1].upper, &last) && last == 1);
}

static bool has_size(const FTerm *term) {
    return !term->type.is_polymorphic && term->type.category != F_TYPELESS &&
           (term->kind != F_TERM_SYMBOL || !may_be_assumed_size(term->symbol));
}

const IrHostSpan *f_exact_span(FScope *scope, const FTerm *designator, StringList loops) {
    while (designator->kind == F_TERM_PART || designator->kind == F_TERM_SUBSTRING)
        designator = designator->base;
    IrHostSpan *span = has_size(designator) ? new_span(scope, designator) : NULL;
    if (span == NULL)
        return NULL;
    const StringList conditions = span->guards;
    span->guards = (StringList){0};
    FOR_EACH (loop, loops)
        LIST_APPEND(&span->guards, *loop);
    FOR_EACH (condition, conditions)
        LIST_APPEND(&span->guards, *condition);
    return span;
}

/* The path to it has no subscript, and follows no pointer: one may be undefined until it is used.
 */
const IrHostSpan *f_whole_span(FScope *scope, const FTerm *designator) {
    const FTerm *whole = designator;
    while (whole->base != NULL && (f_link_attributes(whole) & (F_ALLOCATABLE | F_POINTER)) == 0)
        whole = whole->base;
    for (const FTerm *part = whole->base; part != NULL; part = part->base)
        if (part->kind == F_TERM_ELEMENT || (f_link_attributes(part) & F_POINTER))
            return NULL;
    return has_size(whole) ? new_span(scope, whole) : NULL;
}

/* Once any statement points a pointer at a component of each element, gfortran passes copies of all
 * arrays in that pointer's variable, contiguous or not. A trial call shows whether it does. */
static bool may_be_copied_needlessly(const FTerm *array) {
    const FTerm *part = array;
    while (part->base != NULL && part->kind != F_TERM_COMPONENT)
        part = part->base;
    return array->rank > 0 && (part->kind == F_TERM_COMPONENT || hides_gaps(part));
}

static bool suits_assumed_type(const FTerm *array) {
    const FDerived *derived = array->type.category == F_DERIVED ? array->type.derived : NULL;
    for (; derived != NULL; derived = derived->parent)
        if (f_complete(derived, array->position)->bindings.count > 0 || derived->is_finalizable)
            return false;
    return true;
}

/* Taking the address also tells gfortran that any later call may change the data. */
const IrHostSpan *f_passed_span(FScope *scope, const FTerm *actual, bool takes_strides) {
    const bool is_section =
        actual->rank > 0 && !f_is_simply_contiguous(actual) && !is_whole_array(actual);
    if (f_has_vector_subscript(actual) || (actual->rank > 0 && actual->type.is_polymorphic) ||
        (is_section && (actual->kind != F_TERM_ELEMENT || !is_whole_array(actual->base))))
        return NULL;
    const FTerm *array = is_section ? actual->base : actual;
    IrHostSpan *span = new_span(scope, array);
    const char *text = text_of(scope, actual);
    if (span == NULL || text == NULL)
        return NULL;
    const char *whole = text_of(scope, array);
    const bool has_gaps = !f_is_simply_contiguous(actual) && hides_gaps(array);
    const char *test = ".true.";
    if (has_gaps || (!f_is_simply_contiguous(actual) && !takes_strides))
        test = arena_format("is_contiguous(%s)", text);
    if (has_gaps)
        test = arena_format("%s.and.%s", test, contiguity_text(array, whole));
    if (may_be_copied_needlessly(array) && suits_assumed_type(array))
        test = arena_format("%s.and.gangway_address_of(%s)==%s", test, whole, span->address);
    span->size = arena_format("merge(0_8,-1_8,%s)", test);
    return span;
}

static bool is_loop(const char *guard) {
    return g_str_has_prefix(guard, "block\n");
}

static const char *argument_text(const char *text) {
    return g_ascii_isdigit(text[0]) ? arena_format("%s_8", text) : text;
}

static const char *trial_interface(IrHoistCallList calls) {
    FOR_EACH (call, calls)
        if (call->span != NULL && strstr(call->span->size, "gangway_address_of") != NULL)
            return "function gangway_address_of(array) bind(c)\n"
                   "use,intrinsic::iso_c_binding,only:c_int64_t\n"
                   "type(*),intent(in)::array(*)\n"
                   "integer(c_int64_t)::gangway_address_of\nend function\n";
    return "";
}

StringList f_hoist_lines(IrHoistCallList calls) {
    StringList lines = {0};
    f_add_lines(&lines, arena_format("block\nintrinsic %s\ninterface\n"
                                     "subroutine gangway_hoist(action,address,bytes) bind(c)\n"
                                     "use,intrinsic::iso_c_binding,only:c_int64_t\n"
                                     "integer(c_int64_t),value::action,address,bytes\n"
                                     "end subroutine\n%send interface",
                                     intrinsics, trial_interface(calls)));
    FOR_EACH (call, calls) {
        const IrHostSpan *span =
            call->span != NULL ? call->span : &(IrHostSpan){.address = "0", .size = "-1_8"};
        FOR_EACH (guard, span->guards)
            f_add_lines(&lines, is_loop(*guard) ? *guard : arena_format("if(%s)then", *guard));
        LIST_APPEND(&lines, arena_format("call gangway_hoist(%d_8,%s,%s)", (int)call->action,
                                         argument_text(span->address), argument_text(span->size)));
        for (size_t index = span->guards.count; index-- > 0;)
            f_add_lines(&lines,
                        is_loop(span->guards.items[index]) ? "end do\nend block" : "end if");
    }
    LIST_APPEND(&lines, "end block");
    return lines;
}
