/* What making a loop parallel takes, and what stands in the way. */
#ifndef GANGWAY_PASSES_LOOPS_PLAN_H
#define GANGWAY_PASSES_LOOPS_PLAN_H

#include "analysis/trace.h"

typedef enum {
    ROLE_PRIVATE, /* a local of the body */
    ROLE_REDUCTION,
    ROLE_LAST_VALUE, /* see IrLoop.last_values */
} RoleKind;

/* What becomes of a variable from outside that the loop assigns. */
typedef struct {
    IrVariable *variable;
    RoleKind kind;
    IrOperator operation;
    bool starts_as_outside; /* a private one: each iteration starts with the outer value */
    bool may_be_carried;    /* such a one: the source would let an iteration see another's value */
    bool writes_through;    /* a private one: each assignment goes to the outer variable too */
    IrStatement *final;     /* a private one: gives the outer variable its value after the loop */
    bool is_scratch;        /* the language lets several iterations assign it */
} Role;

typedef struct {
    const char *obstacle; /* the remark that says why the loop stays sequential, or null */
    LIST(Role) roles;
    IrExpressionList conditions; /* to hold when the scope is entered */
    const char *condition_text;  /* what they test */
} Plan;

typedef struct {
    const Region *region;
    IrStatement *scope; /* where a guard would be evaluated */
    IrStatement *loop;
    IrReductionList listed; /* on the directive that covers the loop */
    IrReductionList outer;  /* of the construct, and of the loops round it */
    bool covers_next;       /* the directive covers the loop inside too */
} PlanRequest;

/* `text` says what the condition tests. */
void add_condition(Plan *plan, const IrExpression *condition, const char *text);

/* For a loop that is parallel only if that can be proven. */
Plan judge_loop(const PlanRequest *request);

/* For one that a directive says is parallel. */
Plan trust_loop(const PlanRequest *request);

/* For a do concurrent: warns of a sure dependence, which may become the plan's obstacle, and of a
 * kernel that is sequential. */
void check_concurrent_plan(const PlanRequest *request, bool may_keep_order, Plan *plan);

/* For a nest with `has_scratch`: gives each iteration a copy of what all of them write, and returns
 * true; or changes nothing. */
bool copy_scratch(const PlanRequest *request);

/* For an implied construct: a scalar that it does not assign is firstprivate, as under parallel. */
void privatize_read_scalars(IrConstruct *construct);

#endif
