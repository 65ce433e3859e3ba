/* Lets the data of constructs in a host loop stay on the device.
 *
 * The runtime decides by address what stays and what moves (see gangway_hoist). This pass finds the
 * loops, and makes sure that all host code that can run while the thread is keeping either
 * announces its accesses or ends the keeping first. Keeping begins before each region of such a
 * loop, and ends at the latest when the loop's procedure returns. A procedure that is called
 * meanwhile announces its own accesses, or is summed up by its caller. */
#include "passes/passes.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    IrOutline *node;
    IrHoistCallList calls;
} Insertion;

typedef struct Facts Facts;

/* How one procedure would take part. */
typedef struct {
    Facts *facts;
    LIST(Insertion) insertions;
    LIST(Facts *) callees; /* that must announce their accesses from their start */
    LIST(IrConstruct *) constructs, keepers;
    const IrOutline *failure; /* needs a call, and has no room for one */
} Plan;

typedef struct {
    bool has_regions; /* compute constructs, also in the procedures that it calls */
    bool copies;      /* one of them has data that could stay */
} Contents;

struct Facts {
    IrProcedure *procedure;
    IrHostSpan id;
    enum { UNSEEN, OPEN, SURVEYED } state;
    Contents contents;
    bool is_managed; /* so only what is neither on the heap nor static is ever copied */
    bool is_hot;     /* some loop of plain host code calls it */
    bool is_callee;  /* it may be entered while the thread is keeping */
    bool has_caller; /* that does so, in this file */
    Plan *as_callee;
    IrHoistCallList *summary; /* what a caller announces on its behalf */
};

static GHashTable *facts_by_procedure;

static Facts *facts_of(const IrProcedure *procedure) {
    return g_hash_table_lookup(facts_by_procedure, procedure);
}

/* ---- What the procedures hold ---- */

static bool could_stay(const IrDataItem *item) {
    return item->action <= IR_DATA_CREATE && !item->zeroes && !item->always_in &&
           !item->always_out && !item->captures;
}

static bool has_data(const IrConstruct *construct) {
    FOR_EACH (item, construct->items)
        if (could_stay(item))
            return true;
    return false;
}

static bool is_region(const IrOutline *node) {
    return node->construct != NULL && ir_is_compute(node->construct);
}

/* Whether it surely runs on the device, and leaves the host's copy of present data alone. */
static bool ignores_host_copy(const IrConstruct *construct) {
    bool ignores = ir_is_compute(construct) && construct->async == NULL &&
                   construct->condition == NULL && construct->self == NULL &&
                   construct->firstprivates.count == 0;
    FOR_EACH (item, construct->items)
        ignores &= !item->always_in && !item->always_out;
    FOR_EACH (input, construct->inputs)
        ignores &= input->variable->object == NULL || !input->variable->object->may_be_member ||
                   ir_type_is_aggregate(input->variable->type);
    return ignores;
}

static bool is_only_regions(const IrOutline *node) {
    bool holds = node->obstacle == NULL && node->callees.count == 0 && !node->returns &&
                 (node->accesses.count == 0 || is_region(node)) &&
                 (node->construct == NULL || ignores_host_copy(node->construct));
    FOR_EACH (part, node->header)
        holds = holds && is_only_regions(*part);
    FOR_EACH (child, node->children)
        holds = holds && is_only_regions(*child);
    return holds;
}

/* Host code in a data construct sees the values from before it, which the device overwrites. */
static bool can_keep(const IrOutline *node) {
    const IrConstruct *construct = node->construct;
    return construct != NULL && construct->async == NULL && has_data(construct) &&
           (ir_is_compute(construct) || (construct->kind == IR_DATA && node->children.count == 1 &&
                                         is_only_regions(node->children.items[0])));
}

static Contents joined(Contents first, Contents second) {
    return (Contents){first.has_regions || second.has_regions, first.copies || second.copies};
}

static Contents own_contents(const IrOutline *node) {
    Contents contents = {is_region(node), can_keep(node)};
    FOR_EACH (callee, node->callees)
        if (facts_of(*callee) != NULL)
            contents = joined(contents, facts_of(*callee)->contents);
    return contents;
}

static Contents contents_of(const IrOutline *node) {
    Contents contents = own_contents(node);
    FOR_EACH (part, node->header)
        contents = joined(contents, contents_of(*part));
    FOR_EACH (child, node->children)
        contents = joined(contents, contents_of(*child));
    return contents;
}

static void survey(Facts *facts);

static void survey_node(IrOutline *node) {
    const IrConstructKind kind = node->construct != NULL ? node->construct->kind : IR_WAIT;
    if (kind == IR_HOST_DATA || kind == IR_INIT || kind == IR_SHUTDOWN || kind == IR_SET)
        node->obstacle = arena_format("the '%s' directive", ir_construct_name(kind));
    FOR_EACH (callee, node->callees) {
        Facts *facts = facts_of(*callee);
        if (facts != NULL && facts->state == UNSEEN)
            survey(facts);
        if (facts == NULL || facts->state == OPEN || (*callee)->uses_threads)
            node->obstacle = arena_format("the %scall of %s",
                                          facts != NULL && facts->state == OPEN ? "recursive " : "",
                                          (*callee)->name);
    }
    if (node->obstacle != NULL)
        node->callees.count = 0;
    FOR_EACH (part, node->header)
        survey_node(*part);
    FOR_EACH (child, node->children)
        survey_node(*child);
}

static void survey(Facts *facts) {
    facts->state = OPEN;
    survey_node(facts->procedure->body);
    facts->contents = contents_of(facts->procedure->body);
    facts->state = SURVEYED;
}

static bool always_prints(const IrOutline *node) {
    FOR_EACH (child, node->children)
        if (node->kind != IR_OUTLINE_BRANCH && always_prints(*child))
            return true;
    return node->prints;
}

/* Calls inside such a loop would slow it down, so they are made before it. */
static bool is_plain_loop(const IrOutline *node) {
    return node->kind == IR_OUTLINE_LOOP && !contents_of(node).has_regions && !always_prints(node);
}

static void mark_hot(const IrOutline *node, bool is_hot) {
    is_hot = is_hot || is_plain_loop(node);
    FOR_EACH (callee, node->callees) {
        Facts *facts = facts_of(*callee);
        if (is_hot && !facts->is_hot) {
            facts->is_hot = true;
            mark_hot(facts->procedure->body, true);
        }
    }
    FOR_EACH (part, node->header)
        mark_hot(*part, is_hot);
    FOR_EACH (child, node->children)
        mark_hot(*child, is_hot);
}

/* ---- Lists of calls ---- */

static bool ends_keeping(IrHoistCallList calls) {
    return calls.count > 0 && calls.items[0].action == IR_HOIST_HOME;
}

static bool is_same_span(const IrHostSpan *first, const IrHostSpan *second) {
    if (first == NULL || second == NULL || first->guards.count != second->guards.count)
        return first == second;
    for (size_t index = 0; index < first->guards.count; index++)
        if (strcmp(first->guards.items[index], second->guards.items[index]) != 0)
            return false;
    return strcmp(first->address, second->address) == 0 && strcmp(first->size, second->size) == 0;
}

static void add_call(IrHoistCallList *calls, int64_t action, const IrHostSpan *span) {
    if (action == IR_HOIST_HOME)
        calls->count = 0;
    FOR_EACH (call, *calls)
        if (call->action == IR_HOIST_HOME ||
            (call->action == action && is_same_span(call->span, span)))
            return;
    LIST_APPEND(calls, (IrHoistCall){action, span});
}

static IrHoistCallList summary_of(Facts *facts);

/* The calls that cover all of a node without regions, made before `outer`, or by its callers. */
static void sum_up(IrHoistCallList *calls, const IrOutline *node, const IrOutline *outer) {
    if (node->obstacle != NULL || is_region(node))
        add_call(calls, IR_HOIST_HOME, NULL);
    FOR_EACH (access, node->accesses) {
        const bool is_visible = outer != NULL && access->declared_at < outer->order;
        if (access->action != IR_HOIST_PASSES && (is_visible || !access->is_automatic))
            add_call(calls, access->action, is_visible ? access->whole : NULL);
    }
    FOR_EACH (callee, node->callees) {
        const IrHoistCallList summary = summary_of(facts_of(*callee));
        FOR_EACH (call, summary)
            add_call(calls, call->action, NULL);
    }
    FOR_EACH (part, node->header)
        sum_up(calls, *part, outer);
    FOR_EACH (child, node->children)
        sum_up(calls, *child, outer);
}

static IrHoistCallList summary_of(Facts *facts) {
    if (facts->summary == NULL) {
        facts->summary = NEW(IrHoistCallList);
        sum_up(facts->summary, facts->procedure->body, NULL);
    }
    return *facts->summary;
}

/* ---- Plans ---- */

static const Plan *callee_plan(Facts *facts);

/* Another file's copy of a procedure is sure to announce its accesses only if it has regions. */
static bool has_own_regions(const IrOutline *node) {
    FOR_EACH (child, node->children)
        if (has_own_regions(*child))
            return true;
    return is_region(node);
}

static bool takes_calls(const IrProcedure *procedure) {
    return procedure->obstacle == NULL && !procedure->uses_threads;
}

static bool announces_itself(Facts *facts) {
    const IrProcedure *procedure = facts->procedure;
    return takes_calls(procedure) && summary_of(facts).count > 0 &&
           (!procedure->is_replaceable || has_own_regions(procedure->body)) &&
           (facts->contents.has_regions || !facts->is_hot) && callee_plan(facts)->failure == NULL;
}

static bool insert(Plan *plan, IrOutline *node, IrHoistCallList calls) {
    if (calls.count > 0 && !node->accepts_call) {
        plan->failure = node;
        return false;
    }
    if (calls.count > 0)
        LIST_APPEND(&plan->insertions, (Insertion){node, calls});
    return true;
}

static IrHoistCallList own_calls(Plan *plan, const IrOutline *node, bool is_in_loop) {
    IrHoistCallList calls = {0};
    if (node->obstacle != NULL)
        add_call(&calls, IR_HOIST_HOME, NULL);
    if (node->returns)
        add_call(&calls, IR_HOIST_END, &plan->facts->id);
    else if (is_in_loop && own_contents(node).copies)
        add_call(&calls, IR_HOIST_KEEP, &plan->facts->id);
    int64_t pins = 0;
    FOR_EACH (callee, node->callees)
        pins |= facts_of(*callee)->contents.has_regions ? IR_HOIST_PINS : 0;
    FOR_EACH (access, node->accesses)
        add_call(&calls, access->action | (access->action == IR_HOIST_PASSES ? 0 : pins),
                 access->exact != NULL || access->declared_at >= node->order ? access->exact
                                                                             : access->whole);
    FOR_EACH (callee, node->callees) {
        Facts *facts = facts_of(*callee);
        if (announces_itself(facts)) {
            LIST_APPEND(&plan->callees, facts);
            continue;
        }
        const IrHoistCallList summary = summary_of(facts);
        FOR_EACH (call, summary)
            add_call(&calls, call->action | (call->action == IR_HOIST_HOME ? 0 : pins), NULL);
    }
    return calls;
}

/* A return must end the keeping that its procedure began. */
static bool plan_returns(Plan *plan, IrOutline *node) {
    IrHoistCallList calls = {0};
    if (node->returns)
        add_call(&calls, IR_HOIST_END, &plan->facts->id);
    bool fits = insert(plan, node, calls);
    FOR_EACH (child, node->children)
        fits = fits && plan_returns(plan, *child);
    return fits;
}

static bool plan_as_whole(Plan *plan, IrOutline *node) {
    IrHoistCallList calls = {0};
    sum_up(&calls, node, node);
    const size_t known = plan->insertions.count;
    if (!ends_keeping(calls) && !plan_returns(plan, node)) {
        plan->insertions.count = known;
        add_call(&calls, IR_HOIST_HOME, NULL);
    }
    plan->failure = NULL;
    return insert(plan, node, calls);
}

static bool plan_node(Plan *plan, IrOutline *node, bool is_in_loop) {
    if (node->is_sealed || is_plain_loop(node))
        return plan_as_whole(plan, node);
    const size_t known = plan->insertions.count;
    is_in_loop |= node->kind == IR_OUTLINE_LOOP;
    if (is_region(node))
        LIST_APPEND(&plan->constructs, node->construct);
    if (can_keep(node))
        LIST_APPEND(&plan->keepers, node->construct);
    bool fits = insert(plan, node, own_calls(plan, node, is_in_loop));
    FOR_EACH (part, node->header)
        fits = fits && plan_node(plan, *part, is_in_loop);
    FOR_EACH (child, node->children)
        fits = fits && plan_node(plan, *child, is_in_loop);
    if (fits || !node->accepts_call || contents_of(node).has_regions)
        return fits;
    plan->insertions.count = known;
    return plan_as_whole(plan, node);
}

static bool has_keeping_loop(const IrOutline *node) {
    if (node->kind == IR_OUTLINE_LOOP)
        return contents_of(node).copies;
    FOR_EACH (child, node->children)
        if (has_keeping_loop(*child))
            return true;
    return false;
}

/* Only a goto leads into the outermost sequence from aside, and it ends the keeping. */
static Plan *make_plan(Facts *facts, bool may_be_keeping) {
    Plan *plan = NEW(Plan);
    plan->facts = facts;
    FOR_EACH (item, facts->procedure->body->children) {
        IrOutline *child = *item;
        may_be_keeping |= has_keeping_loop(child);
        if (may_be_keeping && !plan_node(plan, child, false))
            break;
        may_be_keeping &= child->kind != IR_OUTLINE_STATEMENT || child->obstacle == NULL;
    }
    return plan;
}

static const Plan *callee_plan(Facts *facts) {
    if (facts->as_callee == NULL)
        facts->as_callee = make_plan(facts, true);
    return facts->as_callee;
}

static void enlist_callees(const Plan *plan) {
    FOR_EACH (callee, plan->callees) {
        (*callee)->has_caller = true;
        if (!(*callee)->is_callee) {
            (*callee)->is_callee = true;
            enlist_callees(callee_plan(*callee));
        }
    }
}

static void carry_out(const Plan *plan) {
    FOR_EACH (insertion, plan->insertions)
        FOR_EACH (call, insertion->calls)
            LIST_APPEND(&insertion->node->hoist_calls, *call);
    FOR_EACH (construct, plan->keepers)
        (*construct)->keeps_data = true;
    FOR_EACH (construct, plan->constructs) {
        (*construct)->announces_inputs = true;
        FOR_EACH (input, (*construct)->inputs) /* a copy would be made too early */
            if (input->handover == IR_HAND_COPY && input->variable->object != NULL &&
                input->variable->object->may_be_member)
                input->handover = IR_HAND_ADDRESS;
    }
}

/* A caller in another file may count on this copy of the procedure, which is not prepared. */
static void end_keeping_first(const IrProcedure *procedure) {
    IrOutline *first = procedure->body->children.items[0];
    first->hoist_calls.count = 0;
    LIST_APPEND(&first->hoist_calls, (IrHoistCall){IR_HOIST_HOME, NULL});
}

/* ---- Remarks ---- */

static void add_names(GString *names, const IrOutline *node) {
    for (size_t index = 0; can_keep(node) && index < node->construct->items.count; index++) {
        const IrDataItem *item = &node->construct->items.items[index];
        const char *word = arena_format(" %s,", item->name);
        if (could_stay(item) && strstr(names->str, word) == NULL)
            g_string_append(names, word);
    }
    FOR_EACH (callee, node->callees)
        if (facts_of(*callee)->contents.copies)
            add_names(names, (*callee)->body);
    FOR_EACH (part, node->header)
        add_names(names, *part);
    FOR_EACH (child, node->children)
        add_names(names, *child);
}

static const char *own_obstacle(const IrOutline *node) {
    FOR_EACH (callee, node->callees) {
        Facts *facts = facts_of(*callee);
        if (!facts->is_callee && ends_keeping(summary_of(facts)))
            return (*callee)->obstacle == NULL
                       ? arena_format("the call of %s", (*callee)->name)
                       : arena_format("the call of %s (%s)", (*callee)->name, (*callee)->obstacle);
    }
    return node->obstacle;
}

/* The first obstacle that is met whenever the node runs. */
static const IrOutline *sure_obstacle(const IrOutline *node) {
    const IrOutline *found = own_obstacle(node) != NULL ? node : NULL;
    FOR_EACH (callee, node->callees)
        found = found != NULL ? found : sure_obstacle((*callee)->body);
    FOR_EACH (part, node->header)
        found = found != NULL ? found : sure_obstacle(*part);
    FOR_EACH (child, node->children)
        found = found != NULL || node->kind == IR_OUTLINE_BRANCH ? found : sure_obstacle(*child);
    return found;
}

static const char *movement_text(const IrOutline *node) {
    if (ends_keeping(node->hoist_calls))
        return arena_format("Hoisted data goes home before %s",
                            own_obstacle(node) != NULL ? own_obstacle(node) : "this statement");
    FOR_EACH (call, node->hoist_calls)
        if (call->span == NULL)
            return "Hoisted data comes home here: the compiler cannot tell what the host accesses";
    return NULL;
}

static bool report_loop(const Facts *facts, const IrOutline *loop, const char *obstacle) {
    const char *name = facts->procedure->name;
    const IrOutline *stop = obstacle == NULL ? sure_obstacle(loop) : NULL;
    g_autoptr(GString) names = g_string_new("");
    add_names(names, loop);
    g_string_truncate(names, MAX(names->len, 1) - 1);
    if (stop != NULL)
        obstacle = arena_format("%s at line %u may use any data in each iteration",
                                own_obstacle(stop), stop->position.line);
    if (obstacle != NULL)
        remark(name, loop->position, "Copies of%s%s not hoisted out of the host loop: %s",
               names->str, facts->is_managed ? " [if not managed]" : "", obstacle);
    else
        remark(name, loop->position, "Copies of%s hoisted out of the host loop [if not %s]",
               names->str, facts->is_managed ? "managed or already present" : "already present");
    return obstacle == NULL;
}

static void report(const Facts *facts, const IrOutline *node, const char *obstacle, bool is_hoisted,
                   bool is_in_loop) {
    const char *name = facts->procedure->name;
    const IrConstruct *construct = node->construct;
    if (is_hoisted && !facts->is_managed && movement_text(node) != NULL)
        remark(name, node->position, "%s", movement_text(node));
    if (is_in_loop && !facts->is_managed && construct != NULL && has_data(construct) &&
        !can_keep(node) && (construct->kind == IR_DATA || ir_is_compute(construct)))
        remark(name, node->position, "Copies not hoisted out of the host loop: %s",
               construct->async != NULL ? "the construct is asynchronous"
                                        : "host code in the construct may use the host's copy");
    obstacle = obstacle == NULL && node->is_sealed ? node->obstacle : obstacle;
    if (node->kind == IR_OUTLINE_LOOP && !(is_hoisted && is_in_loop) && contents_of(node).copies)
        is_hoisted = report_loop(facts, node, obstacle);
    FOR_EACH (child, node->children)
        report(facts, *child, obstacle, is_hoisted, is_in_loop || node->kind == IR_OUTLINE_LOOP);
}

/* ---- The pass ---- */

static void start_facts(const IrUnit *unit) {
    facts_by_procedure = g_hash_table_new(NULL, NULL);
    FOR_EACH (procedure, unit->procedures) {
        Facts *facts = NEW(Facts);
        const uint64_t id =
            ((uint64_t)g_str_hash(unit->id) << 24) + (uint64_t)(procedure - unit->procedures.items);
        facts->procedure = *procedure;
        facts->is_managed = unit->is_managed;
        facts->id = (IrHostSpan){.address = arena_format("%" PRIu64, id), .size = "0"};
        g_hash_table_insert(facts_by_procedure, *procedure, facts);
    }
    FOR_EACH (procedure, unit->procedures)
        if (facts_of(*procedure)->state == UNSEEN)
            survey(facts_of(*procedure));
    FOR_EACH (procedure, unit->procedures)
        mark_hot((*procedure)->body, false);
}

static bool may_be_called_unseen(const IrProcedure *procedure) {
    return procedure->is_replaceable && has_own_regions(procedure->body);
}

static void choose_callees(Facts *facts) {
    if (!takes_calls(facts->procedure))
        return;
    const bool is_callee = may_be_called_unseen(facts->procedure) && announces_itself(facts);
    const Plan *plan = is_callee ? callee_plan(facts) : make_plan(facts, false);
    facts->is_callee |= is_callee;
    if (plan->failure == NULL)
        enlist_callees(plan);
}

/* Returns why nothing in the procedure is hoisted, or null. */
static const char *prepare(Facts *facts) {
    const IrProcedure *procedure = facts->procedure;
    if (!takes_calls(procedure))
        return arena_format("the procedure is left alone, as %s", procedure->uses_threads
                                                                      ? "it has OpenMP directives"
                                                                      : procedure->obstacle);
    const Plan *plan = facts->is_callee ? callee_plan(facts) : make_plan(facts, false);
    if (plan->failure != NULL)
        return arena_format("no call can be put before line %u", plan->failure->position.line);
    carry_out(plan);
    return NULL;
}

void hoist_data(IrUnit *unit, const PassOptions *options) {
    const bool hoists = !options->never_hoists && ir_targets(unit, IR_ON_GPU);
    start_facts(unit);
    for (size_t index = 0; hoists && index < unit->procedures.count; index++)
        choose_callees(facts_of(unit->procedures.items[index]));
    FOR_EACH (procedure, unit->procedures) {
        Facts *facts = facts_of(*procedure);
        if (hoists)
            report(facts, (*procedure)->body, prepare(facts), facts->has_caller, false);
        if (!facts->is_callee && may_be_called_unseen(*procedure))
            end_keeping_first(*procedure);
    }
    g_hash_table_unref(facts_by_procedure);
}
