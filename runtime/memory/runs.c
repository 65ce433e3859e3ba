/* Sets of addresses, in a tree that is keyed by the end of each run. */
#include "memory/runs.h"

#include "core/failure.h"

#include <stdlib.h>

typedef struct {
    Node node;
    Address start;
} Member;

static Range run_of(const Member *member) {
    return (Range){member->start, member->node.key};
}

/* The first run that ends at this address or later. */
static Member *first_reaching(const Runs *runs, Address address) {
    return OWNER_OF(tree_ceiling(&runs->tree, address), Member, node);
}

static void insert(Runs *runs, Range run) {
    Member *member = allocate(sizeof *member);
    member->start = run.start;
    tree_insert(&runs->tree, &member->node, run.end, 0);
}

static void erase(Runs *runs, Member *member) {
    tree_remove(&runs->tree, &member->node);
    free(member);
}

void runs_add(Runs *runs, Range run) {
    if (run.start >= run.end)
        return;
    for (Member *member; (member = first_reaching(runs, run.start)) && member->start <= run.end;) {
        if (member->node.key >= run.end) {
            member->start = range_hull(run, run_of(member)).start;
            return;
        }
        run = range_hull(run, run_of(member));
        erase(runs, member);
    }
    insert(runs, run);
}

void runs_remove(Runs *runs, Range run) {
    for (Member *member; run.start < run.end && (member = first_reaching(runs, run.start + 1)) &&
                         member->start < run.end;) {
        const Range old = run_of(member);
        if (old.end > run.end)
            member->start = run.end;
        else
            erase(runs, member);
        if (old.start < run.start)
            insert(runs, (Range){old.start, run.start});
    }
}

static void free_members(Node *node) {
    if (!node)
        return;
    free_members(node->left);
    free_members(node->right);
    free(OWNER_OF(node, Member, node));
}

void runs_clear(Runs *runs) {
    free_members(runs->tree.root);
    runs->tree.root = NULL;
}

bool runs_next(const Runs *runs, Range *rest, Range *found) {
    const Member *member = rest->start < rest->end ? first_reaching(runs, rest->start + 1) : NULL;
    if (!member || member->start >= rest->end)
        return false;
    *found = range_overlap(*rest, run_of(member));
    rest->start = found->end;
    return true;
}

bool runs_next_gap(const Runs *runs, Range *rest, Range *found) {
    const Member *member = first_reaching(runs, rest->start + 1);
    if (member && member->start <= rest->start) {
        rest->start = member->node.key;
        member = first_reaching(runs, rest->start + 1);
    }
    if (rest->start >= rest->end)
        return false;
    *found = (Range){rest->start, member && member->start < rest->end ? member->start : rest->end};
    rest->start = found->end;
    return true;
}
