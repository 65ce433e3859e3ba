/* Which gang and iteration a checked kernel is in. They run one after another, so an earlier access
 * is unordered with the present one just if, at some level, it was made since the loop began and
 * before the present iteration did. */
#include "check/state.h"
#include "core/failure.h"

typedef struct {
    Address start, end;
} Reduction;

/* The last store to a scalar of which each iteration of one loop has a copy. */
typedef struct {
    uint32_t key;
    size_t depth;
    Stamp written;
    const Site *writer;
} Unshared;

enum { FIRST_STAMP = 2, UNSHARED_COUNT = 509 };

Moment now = {.clock = FIRST_STAMP};

static Level *levels; /* the gangs come first */
static size_t depth, level_capacity;
static Reduction *reductions;
static size_t reduction_count, reduction_capacity;
static Unshared unshared[UNSHARED_COUNT];

/* A race or a missing wait that spans this moment goes unseen. */
__attribute__((cold, noinline)) static void set_clock_back(void) {
    forget_stamps();
    forget_works();
    memset(unshared, 0, sizeof unshared);
    for (size_t i = 0; i < depth; i++)
        levels[i].begin = levels[i].iteration = FIRST_STAMP;
    now.clock = now.horizon = now.start = now.begin = now.iteration = FIRST_STAMP;
}

inline Stamp tick(void) {
    if (__builtin_expect(now.clock == UINT32_MAX - 1, 0))
        set_clock_back();
    return ++now.clock;
}

static void enter_level(const GangwayLoop *loop) {
    levels = make_room(levels, depth, &level_capacity, sizeof *levels);
    now.begin = now.iteration = tick();
    levels[depth++] = (Level){now.begin, now.iteration, loop, .reductions = reduction_count};
}

void start_levels(void) {
    depth = reduction_count = 0;
    enter_level(NULL);
}

/* A checked routine may be called by a kernel that is not. Its loops need a gang of one thread. */
static bool is_in_checked_kernel(void) {
    if (!now.device && gangway_emulated.block_size.x * gangway_emulated.block_size.y > 1)
        fail(NULL, "a kernel that was compiled without -acc=check calls a parallel routine that "
                   "was compiled with it\n  compile both files with -acc=check");
    return now.device != NULL;
}

void gangway_check_gang(void) {
    const GangwayTriple block = gangway_emulated.block;
    const GangwayTriple grid = gangway_emulated.grid_size;
    depth = 1;
    reduction_count = 0;
    levels[0].iteration = now.iteration = tick();
    levels[0].begin = now.begin = now.start;
    levels[0].indices[0] = ((int64_t)block.z * grid.y + block.y) * grid.x + block.x;
    local_area_for(address_of(__builtin_frame_address(0)))->is_private = true;
}

void gangway_check_arrival(void) {
    levels[0].begin = now.begin = levels[0].iteration;
}

void gangway_check_loop(const GangwayLoop *loop) {
    if (is_in_checked_kernel())
        enter_level(loop);
}

void gangway_check_iteration(int64_t first, int64_t second, int64_t third) {
    if (!now.device)
        return;
    const Stamp stamp = tick();
    Level *level = &levels[depth - 1];
    level->iteration = now.iteration = stamp;
    level->indices[0] = first;
    level->indices[1] = second;
    level->indices[2] = third;
    reduction_count = level->reductions;
}

void gangway_check_reduction(const void *address, int64_t bytes) {
    if (!now.device)
        return;
    reductions = make_room(reductions, reduction_count, &reduction_capacity, sizeof *reductions);
    reductions[reduction_count++] =
        (Reduction){address_of(address), address_of(address) + (size_t)bytes};
}

void gangway_check_loop_end(void) {
    if (!now.device)
        return;
    reduction_count = levels[--depth].reductions;
    now.begin = levels[depth - 1].begin;
    now.iteration = levels[depth - 1].iteration;
}

/* A reduction excuses its own loop's iterations, and no others. */
static bool is_reduced_at(size_t level, Address address) {
    const size_t end = level + 1 < depth ? levels[level + 1].reductions : reduction_count;
    for (size_t i = levels[level].reductions; i < end; i++)
        if (reductions[i].start <= address && address < reductions[i].end)
            return true;
    return false;
}

static const Level *level_of(Stamp stamp, bool is_private) {
    size_t level = depth - 1;
    while (level > 0 && stamp < levels[level].begin)
        level--;
    const Level *found = &levels[level];
    if (stamp < found->begin || stamp >= found->iteration)
        return NULL;
    return is_private && (!found->loop || found->loop->is_for_gangs) ? NULL : found;
}

const Level *level_apart(Stamp stamp, bool is_private, Address address) {
    const Level *level = now.device ? level_of(stamp, is_private) : NULL;
    return level && !is_reduced_at((size_t)(level - levels), address) ? level : NULL;
}

bool is_unordered_slowly(Stamp stamp, bool is_private) {
    if (stamp < now.start)
        return !is_private && unordered_work(stamp);
    return now.device && level_of(stamp, is_private);
}

void gangway_check_scalar(GangwayAccess *access, uint32_t key) {
    if (!now.device)
        return;
    Unshared *scalar = &unshared[key % UNSHARED_COUNT];
    if (!(access->flags & (GANGWAY_ACCESS_LOADS | GANGWAY_ACCESS_STORES))) {
        *scalar = (Unshared){key, depth, scalar->key == key ? scalar->written : 0, scalar->writer};
        return;
    }
    if (scalar->key != key || scalar->depth > depth)
        return;
    if (!access->runtime[0])
        access->runtime[0] = kernel_site(access);
    const Level *level = &levels[scalar->depth - 1];
    if (access->flags & GANGWAY_ACCESS_STORES)
        *scalar = (Unshared){key, scalar->depth, now.clock, access->runtime[0]};
    else if (level->begin <= scalar->written && scalar->written < level->iteration)
        report_carried(access->runtime[0], level, scalar->writer);
}
