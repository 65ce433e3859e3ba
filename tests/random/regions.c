/* The host's part of a program: compute constructs, and the data regions, queues, loops and host
 * code round them. A directive is written after its body, when the arrays that it needs are known.
 */
#include "generator.h"

typedef struct {
    bool has_data;  /* all arrays are present */
    bool is_queued; /* so are the results, which nothing may read meanwhile */
    Effects pending[QUEUE_COUNT];
} Region;

static Effects merged(Effects left, Effects right) {
    return (Effects){left.used | right.used, left.written | right.written,
                     left.irregular | right.irregular};
}

static Effects start_effects(void) {
    const Effects outer = generator.effects;
    generator.effects = (Effects){0};
    return outer;
}

static Effects end_effects(Effects outer) {
    const Effects inner = generator.effects;
    generator.effects = merged(outer, inner);
    return inner;
}

static const char *clause(const char *name, ArraySet arrays) {
    return arrays == 0 ? "" : arena_format(" %s(%s)", name, section_list(arrays));
}

static const char *copy_clauses(Effects effects, ArraySet named) {
    return arena_format("%s%s", clause("copy", effects.written & named),
                        clause("copyin", effects.used & ~effects.written & named));
}

static const char *result_clauses(size_t first_scalar) {
    const char *text = "";
    for (size_t index = first_scalar; index < generator.scalars.count; index++)
        if (generator.scalars.items[index]->is_outer)
            text = arena_format("%s copy(%s)", text, generator.scalars.items[index]->value.text);
    return text;
}

/* Results stay readable, but no later construct may change them. */
static void end_scalars(size_t first_scalar, bool hides_results) {
    for (size_t index = first_scalar; index < generator.scalars.count; index++) {
        Scalar *scalar = generator.scalars.items[index];
        scalar->is_hidden = !scalar->is_outer || hides_results;
        scalar->depth = -1;
    }
}

static void wait_for_all(Region *region) {
    if (region->is_queued)
        directive("wait");
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        region->pending[queue] = (Effects){0};
}

/* Waits for just those queues whose work conflicts with this. */
static const char *queue_clauses(Region *region, Effects effects) {
    const int own = chance(85) ? below(QUEUE_COUNT) : -1;
    const char *awaited = NULL;
    for (int queue = 0; queue < QUEUE_COUNT; queue++) {
        const Effects other = region->pending[queue];
        if (queue != own && ((other.written & effects.used) | (other.used & effects.written)) != 0)
            awaited = awaited == NULL ? plus(NULL, queue + 1)
                                      : arena_format("%s, %d", awaited, queue + 1);
    }
    const char *text = awaited == NULL ? "" : arena_format(" wait(%s)", awaited);
    if (own < 0)
        return text;
    region->pending[own] = merged(region->pending[own], effects);
    return arena_format("%s async(%d)", text, own + 1);
}

static const char *data_clauses(const Region *region, Effects effects) {
    if (region->has_data)
        return chance(40)   ? clause("present", effects.used)
               : chance(20) ? copy_clauses(effects, effects.used)
                            : "";
    const ArraySet named = chance(50) ? effects.used : generator.is_fortran ? 0 : effects.irregular;
    return arena_format("%s%s", copy_clauses(effects, named | effects.irregular),
                        chance(5) ? either(" if(key != 1)", " if(key /= 1)") : "");
}

static const char *size_clauses(void) {
    if (generator.place == IN_SERIAL || generator.is_textbook || chance(70))
        return "";
    const char *gangs = chance(50) ? arena_format(" num_gangs(%d)", ONE_OF(1, 2, 3, 7, 40)) : "";
    const char *workers = chance(35) ? arena_format(" num_workers(%d)", ONE_OF(1, 2, 3, 4, 8)) : "";
    return arena_format(
        "%s%s%s", gangs, workers,
        chance(60) ? arena_format(" vector_length(%d)", ONE_OF(1, 8, 32, 48, 64, 128, 256)) : "");
}

static void write_body(void) {
    const bool is_one_nest = generator.is_combined || generator.place == IN_PARALLEL;
    for (int count = is_one_nest ? 1 : 1 + WEIGHTED(60, 30, 10); count > 0 && has_room(); count--) {
        generator.budget = between(2, 7);
        if (!is_one_nest && !generator.is_textbook && chance(12))
            any_block();
        else
            (generator.is_textbook || chance(25) ? any_shape : any_nest)();
    }
}

static void compute_construct(Region *region) {
    static const char *const names[] = {NULL, "parallel", "kernels", "serial"};
    if (!has_room())
        return;
    const size_t start = generator.text->len;
    const size_t first_scalar = generator.scalars.count;
    const Effects outer = start_effects();
    generator.place = (Place)WEIGHTED(0, 47, 49, 4);
    generator.is_combined = chance(generator.place == IN_PARALLEL ? 75 : 20);
    const char *name = names[generator.place];
    if (!generator.is_combined) {
        line("%s", either("{", "continue"));
        generator.indent++;
    }
    write_body();
    if (!generator.is_combined) {
        generator.indent--;
        line("%s", either("}", arena_format("!$acc end %s", name)));
    }
    const Effects effects = end_effects(outer);
    const bool names_results = generator.place == IN_SERIAL || chance(40);
    const char *sizes = size_clauses();
    const char *data = data_clauses(region, effects);
    insert_directive(start,
                     arena_format("%s%s%s%s%s%s%s", name, generator.is_combined ? " " : "",
                                  generator.is_combined ? generator.combined_clauses : "", sizes,
                                  data, names_results ? result_clauses(first_scalar) : "",
                                  region->is_queued ? queue_clauses(region, effects) : ""));
    end_scalars(first_scalar, region->is_queued);
    generator.place = ON_HOST;
    generator.is_combined = false;
}

/* Among queued work its results would be present, and the host's copies stale. */
static void host_code(Region *region) {
    if (!has_room() || region->is_queued)
        return;
    const size_t start = generator.text->len;
    const size_t first_scalar = generator.scalars.count;
    const Effects outer = start_effects();
    generator.budget = below(3);
    (chance(50) ? any_nest : any_block)();
    const Effects effects = end_effects(outer);
    end_scalars(first_scalar, false);
    if (region->has_data && effects.used != 0)
        insert_directive(start, arena_format("update%s", clause("self", effects.used)));
    if (region->has_data && effects.written != 0)
        directive(arena_format("update%s", clause("device", effects.written)));
}

static void sequence(Region *region) {
    for (int count = 1 + WEIGHTED(region->is_queued ? 0 : 55, 35, 10); count > 0; count--) {
        compute_construct(region);
        if (chance(30))
            host_code(region);
    }
}

static void host_loop(Region *region) {
    const char *step = new_name("step");
    declare(INT32, step);
    if (generator.is_fortran)
        line("do %s = 1, %d", step, between(2, REPEAT_LIMIT));
    else
        line("for (%s = 0; %s < %d; %s++) {", step, step, between(2, REPEAT_LIMIT), step);
    generator.indent++;
    sequence(region);
    wait_for_all(region);
    close_block("do");
}

static void data_region(void) {
    Region region = {.has_data = true, .is_queued = chance(40)};
    const bool is_structured = region.is_queued || chance(60);
    const size_t start = generator.text->len;
    const size_t first_scalar = generator.scalars.count;
    const Effects outer = start_effects();
    if (region.is_queued) /* two queues would race to copy an earlier result */
        end_scalars(0, true);
    line("%s", either("{", "continue"));
    generator.indent++;
    (chance(40) ? host_loop : sequence)(&region);
    wait_for_all(&region);
    generator.indent--;
    line("%s", either("}", is_structured ? "!$acc end data" : "continue"));
    const Effects effects = end_effects(outer);
    if (is_structured) {
        insert_directive(start, arena_format("data%s%s", copy_clauses(effects, effects.used),
                                             region.is_queued ? result_clauses(first_scalar) : ""));
    } else if (effects.used != 0) {
        insert_directive(start, arena_format("enter data%s", clause("copyin", effects.used)));
        directive(arena_format("exit data%s%s", clause("copyout", effects.written),
                               clause("delete", effects.used & ~effects.written)));
    }
    end_scalars(first_scalar, false);
}

void any_phases(void) {
    if (chance(20))
        add_view(below(RUN_TIME_SIZES));
    for (int count = 1 + chance(10); count > 0; count--) {
        Region plain = {0};
        const int kind = WEIGHTED(45, 25, 30);
        if (kind == 0)
            compute_construct(&plain);
        else if (kind == 1)
            host_loop(&plain);
        else
            data_region();
    }
}
