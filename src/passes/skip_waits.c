/* Lets the host run ahead of synchronous compute constructs.
 *
 * Device memory is separate, and the runtime orders all its own work after a kernel whose wait was
 * skipped. So only an observer can tell that the kernel is still running: a statement that is not
 * fully understood, such as a call that reads a clock. A construct skips its wait if a call of
 * gangway_settle() can be put before every observer that may run after it. A return and a goto are
 * observers, so control never leaves the outline's structure with work pending.
 *
 * A procedure is quiet if it has constructs, and no observers but its returns. A call of one is
 * then like a construct: where it could skip, it defers the callee's last wait. */
#include "passes/passes.h"

#include <glib.h>

typedef LIST(IrProcedure *) ProcedureList;

/* One walk serves the constructs that agree on this. */
typedef struct {
    bool shares_memory;     /* the host may reach what the kernel writes through a plain pointer */
    bool launch_may_follow; /* else skipping gains nothing. The walk goes backwards to know that. */
    GHashTable *quiet;      /* a set of procedures; null where calls are observers */
    GHashTable *deferred;   /* those of them that some call defers */
} Attempt;

/* The statements that may run while a construct's work is pending. Constructs share the tails of
 * these lists, so that a procedure with many takes linear time. */
typedef struct Followers {
    IrOutline *node;      /* or null */
    bool holds_construct; /* then its parts are listed apart */
    struct Followers *next, *more;
    bool is_blocked; /* somewhere in the list a call is needed, and cannot be put */
    bool is_covered;
} Followers;

static bool is_quiet_call(const Attempt *attempt, const IrOutline *node) {
    return attempt->quiet != NULL && node->only_calls && node->obstacle == NULL &&
           node->accepts_call && node->callees.count == 1 &&
           g_hash_table_contains(attempt->quiet, node->callees.items[0]);
}

static bool is_compute(const Attempt *attempt, const IrOutline *node) {
    return is_quiet_call(attempt, node) ||
           (node->kind == IR_OUTLINE_CONSTRUCT && node->construct != NULL &&
            ir_is_compute(node->construct));
}

static bool has_compute(const Attempt *attempt, const IrOutline *node) {
    FOR_EACH (child, node->children) {
        if (has_compute(attempt, *child))
            return true;
    }
    return is_compute(attempt, node);
}

static bool observes(const Attempt *attempt, const IrOutline *node) {
    if (node->kind == IR_OUTLINE_CONSTRUCT)
        return node->touches_everything ||
               (node->construct != NULL && node->construct->kind == IR_HOST_DATA);
    return (node->touches_everything && !is_quiet_call(attempt, node)) ||
           (attempt->shares_memory && node->touches_memory);
}

static bool has_observer(const Attempt *attempt, const IrOutline *node) {
    FOR_EACH (child, node->children) {
        if (has_observer(attempt, *child))
            return true;
    }
    return observes(attempt, node);
}

/* One call before a loop of host code keeps calls out of its body. */
static bool settles_before(const Attempt *attempt, const IrOutline *node) {
    return observes(attempt, node) || (node->kind == IR_OUTLINE_LOOP && node->accepts_call &&
                                       !has_compute(attempt, node) && has_observer(attempt, node));
}

/* Whether all calls can be put in a statement of which any part may run. */
static bool can_cover(const Attempt *attempt, const IrOutline *node) {
    if (settles_before(attempt, node))
        return node->accepts_call;
    FOR_EACH (child, node->children) {
        if (!can_cover(attempt, *child))
            return false;
    }
    return true;
}

static void cover(const Attempt *attempt, IrOutline *node) {
    if (settles_before(attempt, node)) {
        node->settles_first = true;
        return;
    }
    FOR_EACH (child, node->children)
        cover(attempt, *child);
}

static void cover_all(const Attempt *attempt, Followers *list) {
    for (; list != NULL && !list->is_covered; list = list->next) {
        list->is_covered = true;
        cover_all(attempt, list->more);
        if (list->node == NULL)
            continue;
        cover(attempt, list->node);
        if (list->holds_construct && list->node->kind == IR_OUTLINE_LOOP)
            FOR_EACH (part, list->node->header)
                (*part)->settles_first = true;
    }
}

static Followers *joined(Followers *next, Followers *more) {
    Followers *list = NEW(Followers);
    list->next = next;
    list->more = more;
    list->is_blocked = (next != NULL && next->is_blocked) || (more != NULL && more->is_blocked);
    return list;
}

static Followers *with_statement(const Attempt *attempt, IrOutline *node, Followers *next) {
    Followers *list = joined(next, NULL);
    list->node = node;
    list->is_blocked |= !can_cover(attempt, node);
    return list;
}

/* For an observer in a loop that holds the construct. A loop's header runs again after its body. */
static Followers *with_holder(const Attempt *attempt, IrOutline *node, Followers *next) {
    Followers *list = with_statement(attempt, node, next);
    list->holds_construct = true;
    list->is_blocked |= node->kind == IR_OUTLINE_LOOP && !node->header_accepts_call;
    return list;
}

/* A device pointer may lead to managed or pinned memory. */
static bool takes_device_pointers(const IrConstruct *construct) {
    FOR_EACH (input, construct->inputs) {
        if (input->variable->sharing == IR_SHARING_DEVICE_POINTER)
            return true;
    }
    return false;
}

static void try_to_skip(const Attempt *attempt, IrOutline *node, Followers *followers) {
    IrConstruct *construct = node->construct;
    if (!attempt->launch_may_follow || (followers != NULL && followers->is_blocked))
        return;
    if (construct == NULL) {
        node->deferral_call = "gangway_defer";
        g_hash_table_add(attempt->deferred, node->callees.items[0]);
    } else if (construct->async == NULL &&
               takes_device_pointers(construct) == attempt->shares_memory) {
        construct->skips_wait = true;
    } else {
        return;
    }
    cover_all(attempt, followers);
}

/* In a loop, what comes before a statement also follows it. */
static void visit(Attempt *attempt, IrOutline *node, Followers *outer, bool is_in_loop) {
    if (!has_compute(attempt, node))
        return;
    attempt->launch_may_follow |= node->kind == IR_OUTLINE_LOOP;
    is_in_loop |= node->kind == IR_OUTLINE_LOOP;
    if (is_in_loop && observes(attempt, node))
        outer = with_holder(attempt, node, outer);
    const size_t count = node->children.count;
    Followers **earlier = arena_allocate((count + 1) * sizeof(Followers *));
    for (size_t index = 0; is_in_loop && index < count; index++)
        earlier[index + 1] = with_statement(attempt, node->children.items[index], earlier[index]);
    Followers *later = outer;
    for (size_t index = count; index-- > 0;) {
        IrOutline *child = node->children.items[index];
        visit(attempt, child, is_in_loop ? joined(later, earlier[index]) : later, is_in_loop);
        /* The rest of a sequence is reached through this call. */
        const bool ends =
            !is_in_loop && node->kind == IR_OUTLINE_SEQUENCE && settles_before(attempt, child);
        later = with_statement(attempt, child, ends ? outer : later);
    }
    if (is_compute(attempt, node)) {
        try_to_skip(attempt, node, is_in_loop ? later : outer);
        attempt->launch_may_follow = true;
    }
}

/* ---- Quiet procedures ---- */

static bool stays_quiet(const Attempt *attempt, const IrOutline *node) {
    if (node->returns)
        return node->accepts_call && node->obstacle == NULL && node->callees.count == 0 &&
               !node->prints;
    FOR_EACH (child, node->children) {
        if (!stays_quiet(attempt, *child))
            return false;
    }
    return !observes(attempt, node) &&
           (node->construct == NULL || !takes_device_pointers(node->construct));
}

/* Each is listed after those that it calls, so a recursive one never is. */
static ProcedureList find_quiet(const Attempt *attempt, const IrUnit *unit) {
    ProcedureList found = {0};
    for (size_t known = SIZE_MAX; known != found.count;) {
        known = found.count;
        FOR_EACH (item, unit->procedures) {
            IrProcedure *procedure = *item;
            if (!g_hash_table_contains(attempt->quiet, procedure) && !procedure->uses_threads &&
                !procedure->is_replaceable && procedure->obstacle == NULL &&
                stays_quiet(attempt, procedure->body) && has_compute(attempt, procedure->body)) {
                g_hash_table_add(attempt->quiet, procedure);
                LIST_APPEND(&found, procedure);
            }
        }
    }
    return found;
}

static void end_deferrals(IrOutline *node) {
    if (node->returns) {
        node->settles_first = false;
        node->deferral_call = "gangway_end_deferral";
    }
    FOR_EACH (child, node->children)
        end_deferrals(*child);
}

/* All the quiet calls in a deferred procedure defer too, or they would use up its deferral. */
static void visit_procedure(Attempt attempt, IrProcedure *procedure) {
    const bool is_deferred = g_hash_table_contains(attempt.deferred, procedure);
    attempt.launch_may_follow = is_deferred;
    attempt.quiet = procedure->obstacle == NULL ? attempt.quiet : NULL;
    visit(&attempt, procedure->body, NULL, false);
    visit(&(Attempt){.shares_memory = true}, procedure->body, NULL, false);
    if (is_deferred)
        end_deferrals(procedure->body);
}

void skip_waits(IrUnit *unit, const PassOptions *options) {
    if (options->ignores_async)
        return;
    g_autoptr(GHashTable) quiet = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) deferred = g_hash_table_new(NULL, NULL);
    const Attempt attempt = {.quiet = quiet, .deferred = deferred};
    const ProcedureList callees_first = find_quiet(&attempt, unit);
    FOR_EACH (procedure, unit->procedures) {
        if (!(*procedure)->uses_threads && !g_hash_table_contains(quiet, *procedure))
            visit_procedure(attempt, *procedure);
    }
    for (size_t index = callees_first.count; index-- > 0;)
        visit_procedure(attempt, callees_first.items[index]);
}
