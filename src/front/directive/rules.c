/* The rules that concern several clauses of a directive: which exclude each other, which are
 * required, and which hold for a device (OpenACC 3.3, section 2.4). */
#include "front/directive/table.h"

#include "support/severity.h"

typedef uint64_t ClauseSet;
#define OF(name) ((ClauseSet)1 << CLAUSE_##name)

static const ClauseSet level_clauses = OF(GANG) | OF(WORKER) | OF(VECTOR);

static bool is_in(ClauseSet set, const Clause *clause) {
    return (set >> clause->kind & 1U) != 0;
}

/* The kinds that cannot hold together with this clause. */
static ClauseSet excluded_by(const Directive *directive, const Clause *clause) {
    const ClauseSet modes = OF(SEQ) | OF(AUTO) | OF(INDEPENDENT);
    const ClauseSet atomics = OF(READ) | OF(WRITE) | OF(UPDATE) | OF(CAPTURE);
    if (is_in(atomics, clause))
        return atomics;
    if (is_in(level_clauses, clause))
        return directive->kind == DIRECTIVE_ROUTINE ? level_clauses | OF(SEQ) : OF(SEQ);
    if (is_in(modes, clause))
        return clause->kind == CLAUSE_SEQ ? modes | level_clauses : modes;
    if (is_in(OF(TILE) | OF(COLLAPSE), clause))
        return OF(TILE) | OF(COLLAPSE);
    return 0;
}

static bool check_exclusions(const Directive *directive) {
    bool is_valid = true;
    FOR_EACH (clause, directive->clauses) {
        for (const Clause *earlier = directive->clauses.items; earlier < clause; earlier++) {
            if (earlier->devices == clause->devices && earlier->kind != clause->kind &&
                is_in(excluded_by(directive, clause), earlier)) {
                report_error(clause->position, "'%s' cannot be combined with '%s'", clause->name,
                             earlier->name);
                is_valid = false;
            }
        }
    }
    return is_valid;
}

static const struct {
    DirectiveKind directive;
    bool is_tolerated; /* existing programs leave them out */
    ClauseSet one_of;
    const char *names;
} requirements[] = {
    {DIRECTIVE_ENTER_DATA, false, OF(DATA), "'copyin', 'create' or 'attach'"},
    {DIRECTIVE_EXIT_DATA, false, OF(DATA), "'copyout', 'delete' or 'detach'"},
    {DIRECTIVE_UPDATE, false, OF(DATA), "'self', 'host' or 'device'"},
    {DIRECTIVE_HOST_DATA, false, OF(DATA), "'use_device'"},
    {DIRECTIVE_DECLARE, false, OF(DATA), "a data clause"},
    {DIRECTIVE_SET, false, OF(DEVICE_TYPE) | OF(DEVICE_NUM) | OF(DEFAULT_ASYNC),
     "'default_async', 'device_num' or 'device_type'"},
    {DIRECTIVE_DATA, true, OF(DATA) | OF(DEFAULT), "a data clause or 'default'"},
    {DIRECTIVE_ROUTINE, true, OF(GANG) | OF(WORKER) | OF(VECTOR) | OF(SEQ),
     "'gang', 'worker', 'vector' or 'seq'"},
};

static bool check_requirements(const Directive *directive, bool strict) {
    ClauseSet present = 0;
    FOR_EACH (clause, directive->clauses)
        present |= (ClauseSet)1 << clause->kind;
    for (size_t index = 0; index < COUNT_OF(requirements); index++) {
        if (requirements[index].directive != directive->kind ||
            (requirements[index].one_of & present) != 0)
            continue;
        if (!requirements[index].is_tolerated) {
            report_error(directive->position, "'%s' needs %s", directive->form->name,
                         requirements[index].names);
            return false;
        }
        if (strict)
            report_departure(directive->position, "the specification requires %s on '%s'",
                             requirements[index].names, directive->form->name);
    }
    return true;
}

static bool check_arguments(const Directive *directive) {
    const Clause *types = find_clause(directive, CLAUSE_DEVICE_TYPE);
    if (directive->kind == DIRECTIVE_SET && types != NULL &&
        (types->arguments.count > 1 || types->devices == DEVICE_ANY)) {
        report_error(types->position, "'set' takes one device type");
        return false;
    }
    const Clause *gang = find_clause(directive, CLAUSE_GANG);
    if (directive->kind == DIRECTIVE_ROUTINE && find_argument(gang, 0) != NULL) {
        report_error(gang->position, "'gang' on 'routine' takes only a 'dim:' argument");
        return false;
    }
    return true;
}

bool check_clause_rules(const Directive *directive, bool strict) {
    const bool are_compatible = check_exclusions(directive);
    const bool are_complete = check_requirements(directive, strict);
    return check_arguments(directive) && are_compatible && are_complete;
}

/* The clauses after device_type(*) hold for each device that no other device_type names. */
static bool names_device(const Directive *directive, const Clause *clause, DeviceName device) {
    DeviceNames named = 0;
    FOR_EACH (other, directive->clauses)
        named |= other->devices;
    return (clause->devices & ((named & device) != 0 ? device : DEVICE_ANY | DEVICE_DEFAULT)) != 0;
}

bool clause_applies(const Directive *directive, const Clause *clause, DeviceName device) {
    if (clause->devices != 0)
        return names_device(directive, clause, device);
    FOR_EACH (other, directive->clauses)
        if ((other->kind == clause->kind || is_in(excluded_by(directive, other), clause)) &&
            names_device(directive, other, device))
            return false;
    return true;
}

const Clause *clause_for_device(const Directive *directive, ClauseKind kind, DeviceName device) {
    FOR_EACH (clause, directive->clauses)
        if (clause->kind == kind && clause_applies(directive, clause, device))
            return clause;
    return NULL;
}

const Clause *find_clause(const Directive *directive, ClauseKind kind) {
    FOR_EACH (clause, directive->clauses)
        if (clause->kind == kind)
            return clause;
    return NULL;
}

const Phrase *find_argument(const Clause *clause, Keywords label) {
    if (clause != NULL)
        FOR_EACH (argument, clause->arguments)
            if (argument->label == label)
                return &argument->phrase;
    return NULL;
}

bool directive_is_compute(const Directive *directive) {
    return directive->kind <= DIRECTIVE_SERIAL;
}

DeviceName cpu_device(IrTargets targets) {
    return (targets & IR_TARGET_MULTICORE) != 0 ? DEVICE_MULTICORE : DEVICE_HOST;
}

DeviceName leading_device(IrTargets targets) {
    return (targets & (IR_TARGET_GPU | IR_TARGET_EMULATED)) != 0 ? DEVICE_NVIDIA
                                                                 : cpu_device(targets);
}

static bool holds_for_any(const Directive *directive, ClauseKind kind, IrTargets targets) {
    return clause_for_device(directive, kind, leading_device(targets)) != NULL ||
           ((targets & IR_TARGET_MULTICORE) != 0 &&
            clause_for_device(directive, kind, DEVICE_MULTICORE) != NULL) ||
           ((targets & IR_TARGET_HOST) != 0 &&
            clause_for_device(directive, kind, DEVICE_HOST) != NULL);
}

IrLoopMode loop_mode(const Directive *directive, IrTargets targets) {
    if (holds_for_any(directive, CLAUSE_SEQ, targets))
        return IR_LOOP_SEQ;
    if (holds_for_any(directive, CLAUSE_AUTO, targets))
        return IR_LOOP_AUTO;
    return clause_for_device(directive, CLAUSE_INDEPENDENT, leading_device(targets)) != NULL
               ? IR_LOOP_INDEPENDENT
               : IR_LOOP_DEFAULT;
}

IrLevels directive_levels(const Directive *directive, DeviceName device) {
    return (clause_for_device(directive, CLAUSE_GANG, device) != NULL ? IR_GANG : 0) |
           (clause_for_device(directive, CLAUSE_WORKER, device) != NULL ? IR_WORKER : 0) |
           (clause_for_device(directive, CLAUSE_VECTOR, device) != NULL ? IR_VECTOR : 0);
}
