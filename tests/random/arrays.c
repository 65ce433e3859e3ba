/* Makes arrays as statements need them, and spells their elements and sections. */
#include "generator.h"

enum { ARRAYS_OF_A_STATEMENT = 12, AUTOMATIC_LIMIT = 20000 /* elements */ };

ArraySet set_of(const Array *array) {
    return (ArraySet)1 << array->number;
}

bool has_room(void) {
    return generator.buffer_count + ARRAYS_OF_A_STATEMENT <= BUFFER_LIMIT &&
           generator.array_count + ARRAYS_OF_A_STATEMENT <= ARRAY_LIMIT;
}

int64_t element_count(const Array *array, const int32_t *sizes) {
    int64_t count = 1;
    for (const Axis *axis = array->axes; axis < array->axes + array->rank; axis++)
        count *=
            (axis->size < RUN_TIME_SIZES ? sizes : generator.largest)[axis->size] * axis->scale +
            2 * axis->halo;
    return count;
}

static Form any_form(const Array *array) {
    const Form form = (Form)WEIGHTED(45, 25, 10, 8, 6, 6);
    const bool has_no_rows = form == FORM_POINTER && !generator.is_fortran && array->rank != 2;
    const bool is_too_large =
        form == FORM_OWN && element_count(array, generator.largest) > AUTOMATIC_LIMIT;
    return has_no_rows || is_too_large ? FORM_PLAIN : form;
}

static void set_form(Array *array, Form form) {
    array->form = form;
    array->text =
        form == FORM_MEMBER ? arena_format("%s%sv", array->name, either(".", "%")) : array->name;
    const bool has_c_array_type =
        !generator.is_fortran && (form == FORM_SHAPED || form == FORM_OWN);
    for (Axis *axis = array->axes; axis < array->axes + array->rank; axis++)
        if (axis->halo == 0 &&
            (has_c_array_type || (!generator.is_fortran && form == FORM_POINTER)))
            axis->halo = 1; /* C has no empty arrays */
}

Array *new_array(Role role, int64_t bound, int rank, const Size *sizes) {
    Array *array = &generator.arrays[generator.array_count];
    const bool has_buffer = role != ROLE_SCRATCH && role != ROLE_VIEW;
    *array = (Array){.number = generator.array_count++,
                     .buffer = has_buffer ? generator.buffer_count++ : -1,
                     .name = new_name(role == ROLE_PERMUTATION ? "order" : "a"),
                     .role = role,
                     .type = role == ROLE_PERMUTATION ? INT32 : any_type(),
                     .bound = bound,
                     .rank = rank};
    g_assert(generator.buffer_count <= BUFFER_LIMIT && generator.array_count < ARRAY_LIMIT);
    array->storage = set_of(array);
    const int halo = role == ROLE_DATA ? ONE_OF(0, 0, 1, 2, 2, 4) : 0;
    for (int axis = 0; axis < rank; axis++) {
        array->axes[axis] = (Axis){
            .size = sizes[axis], .scale = role == ROLE_DATA && chance(6) ? 2 : 1, .halo = halo};
        array->axes[axis].lower = generator.is_fortran ? ONE_OF(1, 1, 1, 0, -halo, 1 - halo, 5) : 0;
    }
    set_form(array,
             role == ROLE_DATA || (role == ROLE_SUM && rank > 1) ? any_form(array) : FORM_PLAIN);
    return array;
}

static bool is_over(const Array *array, int rank, const Size *sizes) {
    bool is_same = array->rank == rank;
    for (int axis = 0; is_same && axis < rank; axis++)
        is_same = array->axes[axis].size == sizes[axis];
    return is_same;
}

/* The nest's other choices then leave it alone. */
Array *array_over(int64_t bound, int rank, const Size *sizes) {
    Array *found = NULL;
    for (Array *array = generator.arrays; array < generator.arrays + generator.array_count; array++)
        if (array->role == ROLE_DATA && (generator.reserved & set_of(array)) == 0 &&
            is_over(array, rank, sizes) && (array->bound == bound || chance(30)) && chance(80))
            found = array;
    found = found != NULL ? found : new_array(ROLE_DATA, bound, rank, sizes);
    generator.reserved |= set_of(found);
    return found;
}

/* The view is shorter than the two arrays before it by two elements, which the key shifts it by. */
void add_view(Size size) {
    Array *first = generator.arrays + generator.array_count;
    ArraySet storage = 0;
    for (int number = 0; number < 3; number++) {
        Array *array = new_array(number < 2 ? ROLE_DATA : ROLE_VIEW, MEDIUM, 1, &size);
        array->type = first->type;
        array->axes[0] = (Axis){size, 1, number < 2 ? 2 : 1, array->axes[0].lower};
        set_form(array, FORM_PLAIN);
        array->is_target = number < 2;
        if (number < 2)
            storage |= set_of(array);
        else
            array->storage = storage;
    }
}

const char *extent_text(const Axis *axis) {
    const char *size = size_text(axis->size);
    const char *text = plus(axis->scale == 1 ? size : arena_format("2 * %s", size), 2 * axis->halo);
    return text == size ? text : arena_format("(%s)", text);
}

static bool is_flat(const Array *array) {
    return array->form == FORM_PLAIN || array->form == FORM_MEMBER || array->form == FORM_STRIDED;
}

static const char *section_text(const Array *array) {
    if (generator.is_fortran)
        return array->form == FORM_MEMBER ? arena_format("%s", array->text) : array->name;
    const char *text =
        arena_format("%s[0:%s", array->text, array->form == FORM_STRIDED ? "2 * " : "");
    for (int axis = 0; axis < array->rank; axis++)
        text = arena_format("%s%s%s", text,
                            axis == 0        ? ""
                            : is_flat(array) ? " * "
                                             : "][0:",
                            extent_text(&array->axes[axis]));
    return arena_format("%s]", text);
}

const char *section_list(ArraySet arrays) {
    const char *list = NULL;
    for (const Array *array = generator.arrays; arrays != 0; array++, arrays >>= 1)
        if (arrays & 1)
            list = list == NULL ? section_text(array)
                                : arena_format("%s, %s", list, section_text(array));
    return list;
}

static const char *subscripts_text(const Array *array, const Subscript *subscripts) {
    const char *text = NULL;
    for (int number = 0; number < array->rank; number++) {
        const Axis *axis = &array->axes[number];
        const char *index =
            plus(subscripts[number].text, subscripts[number].offset + axis->halo + axis->lower);
        if (text == NULL)
            text = index;
        else if (generator.is_fortran)
            text = arena_format("%s, %s", index, text);
        else if (is_flat(array))
            text = arena_format("(%s) * %s + %s", text, extent_text(axis), index);
        else
            text = arena_format("%s][%s", text, index);
    }
    return !generator.is_fortran && array->form == FORM_STRIDED ? arena_format("2 * (%s)", text)
                                                                : text;
}

Value element(const Array *array, const Subscript *subscripts, bool is_written) {
    const ArraySet storage = array->role == ROLE_SCRATCH ? 0 : array->storage;
    Effects *effects = &generator.effects;
    effects->used |= storage;
    effects->written |= is_written ? storage : 0;
    bool is_irregular = array->role == ROLE_VIEW ||
                        (generator.depth > 0 && generator.loops[generator.depth - 1].is_irregular);
    for (int axis = 0; axis < array->rank; axis++)
        is_irregular |= subscripts[axis].is_irregular;
    effects->irregular |= is_irregular ? storage : 0;
    return (Value){arena_format("%s%s%s%s", array->text, either("[", "("),
                                subscripts_text(array, subscripts), either("]", ")")),
                   array->type, array->role == ROLE_SUM ? LARGE + SMALL : array->bound};
}
