/* Lets the host run ahead of synchronous compute constructs.
 *
 * Device memory is separate, and the runtime orders all its own work after a kernel whose wait was
 * skipped. So only an observer can tell that the kernel is still running: a statement that is not
 * fully understood, such as a call that reads a clock. A construct skips its wait if a call of
 * gangway_settle() can be put before every observer that may run after it. A return and a goto are
 * observers, so control never leaves the outline's structure with work pending. */
#include "passes/passes.h"

typedef LIST(IrOutline *) OutlineList;

typedef struct {
    const IrOutline *target;
    bool shares_memory; /* the host may reach what the kernel writes through a plain pointer */
    OutlineList settles;
} Attempt;

static bool is_compute(const IrOutline *node) {
    return node->kind == IR_OUTLINE_CONSTRUCT && node->construct != NULL &&
           ir_is_compute(node->construct);
}

/* With no target, whether it has any compute construct. */
static bool contains(const IrOutline *node, const IrOutline *target) {
    if (target != NULL ? node == target : is_compute(node))
        return true;
    FOR_EACH (child, node->children) {
        if (contains(*child, target))
            return true;
    }
    return false;
}

static bool observes(const Attempt *attempt, const IrOutline *node) {
    if (node->kind == IR_OUTLINE_CONSTRUCT)
        return node->touches_everything ||
               (node->construct != NULL && node->construct->kind == IR_HOST_DATA);
    return node->touches_everything || (attempt->shares_memory && node->touches_memory);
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
                                       !contains(node, NULL) && has_observer(attempt, node));
}

/* For a statement of which any part may run while the target's work is pending. */
static bool cover(Attempt *attempt, IrOutline *node) {
    if (settles_before(attempt, node)) {
        bool has_target = contains(node, attempt->target);
        /* A loop's header runs again after its body. */
        const bool repeats = has_target && node->kind == IR_OUTLINE_LOOP;
        if (!node->accepts_call || (repeats && !node->header_accepts_call))
            return false;
        LIST_APPEND(&attempt->settles, node);
        if (!has_target)
            return true;
    }
    FOR_EACH (child, node->children) {
        if (!cover(attempt, *child))
            return false;
    }
    return true;
}

/* For a statement that holds the target, and is in no loop. */
static bool cover_what_follows(Attempt *attempt, IrOutline *node) {
    if (node->kind == IR_OUTLINE_LOOP)
        return cover(attempt, node);
    bool follows = false;
    FOR_EACH (child, node->children) {
        if (!follows) {
            follows = contains(*child, attempt->target);
            if (follows && !cover_what_follows(attempt, *child))
                return false;
        } else if (!cover(attempt, *child)) {
            return false;
        } else if (node->kind == IR_OUTLINE_SEQUENCE && settles_before(attempt, *child)) {
            break; /* the rest of the sequence is reached through this call */
        }
    }
    return true;
}

/* A device pointer may lead to managed or pinned memory. */
static bool takes_device_pointers(const IrConstruct *construct) {
    FOR_EACH (input, construct->inputs) {
        if (input->variable->sharing == IR_SHARING_DEVICE_POINTER)
            return true;
    }
    return false;
}

static void try_to_skip(IrOutline *body, const IrOutline *target) {
    Attempt attempt = {.target = target, .shares_memory = takes_device_pointers(target->construct)};
    if (target->construct->async != NULL || !cover_what_follows(&attempt, body))
        return;
    target->construct->skips_wait = true;
    FOR_EACH (node, attempt.settles) {
        (*node)->settles_first = true;
        (*node)->settles_in_header |= (*node)->kind == IR_OUTLINE_LOOP && contains(*node, target);
    }
}

/* Skipping gains only where another launch may follow. The walk goes backwards to know that. */
static void visit(IrOutline *body, const IrOutline *node, bool *launch_may_follow) {
    if (node->kind == IR_OUTLINE_LOOP && contains(node, NULL))
        *launch_may_follow = true;
    for (size_t index = node->children.count; index > 0; index--)
        visit(body, node->children.items[index - 1], launch_may_follow);
    if (is_compute(node)) {
        if (*launch_may_follow)
            try_to_skip(body, node);
        *launch_may_follow = true;
    }
}

void skip_waits(IrUnit *unit, const PassOptions *options) {
    if (options->ignores_async)
        return;
    FOR_EACH (procedure, unit->procedures)
        visit(procedure->body, procedure->body, &(bool){false});
}
